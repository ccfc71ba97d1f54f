/* Tethers keep each vertex within its distance along the cloth from the nearest pin. */
#include "model/cloth.h"
#include "support/sample.h"

static swatch sheet, twin;

/* Fabric so soft that only the tethers hold it. */
static twill_world *start_limp(void) {
    sheet.fabric.stretch[0] = sheet.fabric.stretch[1] = 1e-4F;
    sheet.fabric.bend[0] = sheet.fabric.bend[1] = 0;
    sheet.settings.tethers = true;
    sheet.settings.linear_damping = 5;
    return sample_start(&sheet, V3(0, -100, 0), 0);
}

static real distance_between(swatch *s, uint32_t a, uint32_t b) {
    return vec3_length(vec3_sub(swatch_at(s, a), swatch_at(s, b)));
}

/* Reads the lengths from inside, since cloth need not hang at the end of every tether. One that is
 * too short would pucker the cloth, and one that is a little long does no harm. */
static void assert_lengths(swatch *flat, uint32_t pin, double least) {
    twill_world *world = start_limp();
    swatch_pin(&sheet, pin, 1);
    swatch_run(world, 1);
    for (uint32_t v = 0; v < sheet.vertex_count; v++) {
        const uint32_t p = sheet.cloth->pattern->particle_of[v];
        const real straight = distance_between(flat, v, pin);
        assert_between(sheet.cloth->job.tethers[p / BLOCK].radius[p % BLOCK], least * straight,
                       1.04 * straight);
    }
    twill_world_destroy(world);
}

static void they_are_straight_lines_on_the_sheet_laid_flat(void **state) {
    (void)state;
    static swatch flat;
    for (uint32_t seed = 0; seed < 20; seed++) {
        sample_level(&flat, 21);
        sample_roughen(&flat, 21, seed);
        sheet = flat;
        assert_lengths(&flat, 23 * seed, 0.9999);
        sheet = flat;
        for (float *p = sheet.positions; p != sheet.positions + 3 * sheet.vertex_count; p += 3)
            strided_set(p, 0, 0, V3(p[0], 0.2 - 0.2 * cos(5.0 * p[2]), 0.2 * sin(5.0 * p[2])));
        assert_lengths(&flat, 23 * seed, 0.99);
    }
}

static void they_go_round_a_corner_and_not_across_the_gap(void **state) {
    (void)state;
    swatch_lay(&sheet, 11, 3, NOTHING, V3(1, 0, 0), V3(0, 0, 0.2));
    swatch_extend(&sheet, 3, 9, V3(0.8, 0, 0.2), V3(0.2, 0, 0), V3(0, 0, 0.8));
    twill_world *world = start_limp();
    swatch_pin(&sheet, 22, 1);
    swatch_run(world, 30);
    assert_close(distance_between(&sheet, 22, 33 + 24), 0.8 + 0.8, 0.01);
    twill_world_destroy(world);
}

static void they_follow_the_pins_as_those_change(void **state) {
    (void)state;
    swatch_lay(&sheet, 3, 11, NOTHING, V3(0.1, 0, 0), V3(0, -1, 0));
    twill_world *world = start_limp();
    swatch_pin(&sheet, 0, 3);
    swatch_run(world, 20);
    assert_near(swatch_at(&sheet, 31).y, -1, 1e-3);

    swatch_pin(&sheet, 24, 3);
    assert_done(twill_cloth_unpin(sheet.cloth, (uint32_t[]){0, 1, 2}, 3, NULL));
    swatch_run(world, 60);
    assert_near(distance_between(&sheet, 1, 25), 0.8, 0.01);
    assert_near(distance_between(&sheet, 31, 25), 0.2, 0.01);

    const float raised[3][3] = {{0, 5, 0}, {0.05F, 5, 0}, {0.1F, 5, 0}};
    assert_done(
        twill_cloth_move_pins(sheet.cloth, (uint32_t[]){24, 25, 26}, raised[0], 0, 3, NULL));
    swatch_run(world, 1);
    assert_between(distance_between(&sheet, 1, 25), 0, 0.801);

    swatch_run(world, 60);
    sheet.settings.tethers = false;
    sample_update(&sheet);
    swatch_run(world, 10);
    assert_between(distance_between(&sheet, 1, 25), 1, 3);
    twill_world_destroy(world);
}

static void a_piece_with_no_pin_has_none(void **state) {
    (void)state;
    swatch_lay(&sheet, 3, 3, NOTHING, V3(0.1, 0, 0), V3(0, -0.1, 0));
    swatch_extend(&sheet, 3, 3, V3(1, 0, 0), V3(0.1, 0, 0), V3(0, 0, 0.1));
    sheet.settings.tethers = true;
    twill_world *world = sample_start(&sheet, DOWN, 3);
    swatch_run(world, 30);
    assert_close(swatch_at(&sheet, 13).y, -GRAVITY / 8, 0.02);
    twill_world_destroy(world);
}

static void they_hold_a_curtain_that_would_stretch(void **state) {
    (void)state;
    real hems[2];
    for (uint32_t on = 0; on < 2; on++) {
        sample_upright(&sheet, 30);
        sheet.settings.substeps = sheet.settings.iterations = 1;
        sheet.settings.multilevel = TWILL_MULTILEVEL_OFF;
        sheet.fabric.stretch[0] = sheet.fabric.stretch[1] = 10;
        sheet.settings.linear_damping = 10;
        sheet.settings.tethers = on;
        twill_world *world = sample_start(&sheet, DOWN, 30);
        swatch_run(world, 30);
        hems[on] = swatch_lowest(&sheet);
        twill_world_destroy(world);
    }
    assert_between(hems[0], -10, -1.02);
    assert_near(hems[1], -1, 1e-3);
}

/* They only limit, so they must not hold up a cloth that swings. */
static void they_leave_a_swing_as_it_was(void **state) {
    (void)state;
    sample_level(&sheet, 10);
    sheet.settings.quality = TWILL_QUALITY_ACCURATE;
    twin = sheet;
    twin.settings.tethers = true;
    twill_world *world = sample_start(&sheet, DOWN, 10);
    swatch_place(world, &twin);
    swatch_pin(&twin, 0, 10);
    swatch_run(world, 25);
    assert_between(swatch_lowest(&sheet), -1, -0.7);
    assert_between(sample_distance(&sheet, &twin), 0, 0.04);
    twill_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(they_are_straight_lines_on_the_sheet_laid_flat),
        cmocka_unit_test(they_go_round_a_corner_and_not_across_the_gap),
        cmocka_unit_test(they_follow_the_pins_as_those_change),
        cmocka_unit_test(a_piece_with_no_pin_has_none),
        cmocka_unit_test(they_hold_a_curtain_that_would_stretch),
        cmocka_unit_test(they_leave_a_swing_as_it_was),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
