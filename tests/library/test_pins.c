/* Pins that are added, moved and released between steps, and masses that cloth carries. */
#include "support/sample.h"

static swatch sheet, rest;

static void move_pin(uint32_t vertex, vec3 to) {
    float position[3];
    strided_set(position, 0, 0, to);
    assert_done(twill_cloth_move_pins(sheet.cloth, &vertex, position, 0, 1, NULL));
}

static void a_pin_arrives_at_the_end_of_the_step_and_stays(void **state) {
    (void)state;
    for (uint32_t substeps = 1; substeps < 9; substeps += 3) {
        sample_upright(&sheet, 5);
        sheet.settings.substeps = substeps;
        twill_world *world = sample_start(&sheet, DOWN, 1);
        vec3 at = NOTHING;

        /* It goes far enough for the cloth's origin to move several times. */
        for (uint32_t frame = 1; frame <= 60; frame++) {
            const vec3 before = at;
            at = V3(0.003 * frame * frame, 0.1 * sin(0.2 * frame), 0);
            move_pin(0, at);
            swatch_run(world, 1);
            assert_at(swatch_at(&sheet, 0), at, 2e-6);
            assert_at(sample_velocity(&sheet, 0), vec3_scale(60, vec3_sub(at, before)), 1e-3);
        }
        swatch_run(world, 5);
        assert_at(swatch_at(&sheet, 0), at, 2e-6);
        assert_at(sample_velocity(&sheet, 0), NOTHING, 0);
        twill_world_destroy(world);
    }
}

static void a_falling_cloth_is_caught_where_it_is(void **state) {
    (void)state;
    sample_upright(&sheet, 8);
    rest = sheet;
    twill_world *world = sample_start(&sheet, DOWN, 0);
    swatch_run(world, 12);
    const vec3 caught = swatch_at(&sheet, 3);
    swatch_pin(&sheet, 0, 8);
    swatch_run(world, 60);
    assert_at(swatch_at(&sheet, 3), caught, 0);
    assert_between(sample_stretch(&sheet, &rest), 0, 0.01);
    twill_world_destroy(world);
}

static void a_released_cloth_keeps_its_velocity(void **state) {
    (void)state;
    sample_level(&sheet, 4);
    rest = sheet;
    twill_world *world = sample_start(&sheet, NOTHING, 16);
    uint32_t all[16];
    for (uint32_t v = 0; v < 16; v++) {
        all[v] = v;
        move_pin(v, vec3_add(swatch_at(&rest, v), V3(0.02, 0.01, 0)));
    }
    swatch_run(world, 1);
    assert_done(twill_cloth_unpin(sheet.cloth, all, 16, NULL));
    swatch_run(world, 29);
    assert_at(swatch_at(&sheet, 0), V3(0.6, 0.3, 0), 1e-3);
    twill_world_destroy(world);
}

static void a_hanging_cloth_that_is_released_falls_freely(void **state) {
    (void)state;
    sample_upright(&sheet, 8);
    twill_world *world = sample_start(&sheet, DOWN, 8);
    swatch_run(world, 60);
    const real height = swatch_center(&sheet).y;
    assert_done(twill_cloth_unpin(sheet.cloth, (uint32_t[]){0, 1, 2, 3, 4, 5, 6, 7}, 8, NULL));
    swatch_run(world, 30);
    assert_close(height - swatch_center(&sheet).y, GRAVITY / 8, 0.04);
    twill_world_destroy(world);
}

/* The stretch of a strip is the load over its width and its stiffness. */
static void added_masses_load_the_cloth_until_they_are_taken_off(void **state) {
    (void)state;
    swatch_lay(&sheet, 3, 11, NOTHING, V3(0.1, 0, 0), V3(0, -0.5, 0));
    sheet.fabric.stretch[0] = sheet.fabric.stretch[1] = 200;
    sheet.fabric.shear = 20;
    sheet.settings.linear_damping = 20;
    sheet.settings.quality = TWILL_QUALITY_ACCURATE;
    twill_world *world = sample_start(&sheet, DOWN, 3);
    const uint32_t hem[] = {30, 31, 32};
    const float masses[2][3] = {{0.01F, 0.02F, 0.01F}, {0, 0, 0}};
    const double own_weight = 0.2 * GRAVITY * 0.5 * 0.5 / 2 / 200;
    for (uint32_t k = 0; k < 2; k++) {
        assert_done(twill_cloth_set_masses(sheet.cloth, hem, masses[k], 3, NULL));
        swatch_run(world, 60);
        const double load = 2 * masses[k][1] * GRAVITY / 0.1;
        assert_close(-0.5 - swatch_at(&sheet, 31).y, own_weight + 0.5 * load / 200, 0.03);
    }
    twill_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pin_arrives_at_the_end_of_the_step_and_stays),
        cmocka_unit_test(a_falling_cloth_is_caught_where_it_is),
        cmocka_unit_test(a_released_cloth_keeps_its_velocity),
        cmocka_unit_test(a_hanging_cloth_that_is_released_falls_freely),
        cmocka_unit_test(added_masses_load_the_cloth_until_they_are_taken_off),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
