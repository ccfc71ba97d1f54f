/* What a cloth reports about itself, and how it recovers from a step that is not finite. */
#include "model/cloth.h"
#include "support/sample.h"

#include <stdlib.h>
#include <string.h>

static swatch sheet, other, twin;

static const char *explained(const swatch *s, twill_warning warning) {
    static char text[512];
    assert_done(twill_cloth_explain(s->cloth, warning, text, sizeof text, NULL));
    assert_true(strlen(text) < 256);
    return text;
}

static void strain_and_speed_are_those_that_were_put_in(void **state) {
    (void)state;
    sample_level(&sheet, 6);
    twill_world *world = sample_start(&sheet, NOTHING, 0);
    for (uint32_t k = 0; k < 3 * sheet.vertex_count; k++)
        sheet.positions[k] *= 1.02F;
    assert_done(twill_cloth_set_positions(sheet.cloth, sheet.positions, 0, NULL));
    float velocities[36][3] = {[7] = {3, 0, 4}, [8] = {0, 1, 0}};
    assert_done(twill_cloth_set_velocities(sheet.cloth, velocities[0], 0, NULL));
    const twill_health health = swatch_health(&sheet);
    assert_close(health.mean_strain, 0.02, 1e-3);
    assert_close(health.max_strain, 0.02, 1e-3);
    assert_close(health.residual, 0.02, 1e-3);
    assert_close(health.max_speed, 5, 1e-6);
    assert_close(health.mean_speed, 6.0 / 36, 1e-6);
    twill_world_destroy(world);
}

static void strain_that_the_fabric_explains_is_no_residual(void **state) {
    (void)state;
    for (uint32_t woven = 0; woven < 2; woven++) {
        sample_upright(&sheet, 8);
        sheet.fabric.stretch[0] = sheet.fabric.stretch[1] = 15;
        sheet.fabric.shear = (float)woven;
        sheet.settings.linear_damping = 10;
        twill_world *world = sample_start(&sheet, DOWN, 8);
        swatch_run(world, 120);
        const twill_health health = swatch_health(&sheet);
        assert_between(health.mean_strain, 0.015, 0.1);
        assert_between(health.residual, 0, 0.002);
        assert_int_equal(health.warnings, 0);
        twill_world_destroy(world);
    }
}

static void a_starved_budget_is_named_and_a_sound_one_is_not(void **state) {
    (void)state;
    for (uint32_t starved = 0; starved < 2; starved++) {
        sample_upright(&sheet, 30);
        sheet.settings.substeps = sheet.settings.iterations = starved;
        sheet.settings.multilevel = TWILL_MULTILEVEL_OFF;
        twill_world *world = sample_start(&sheet, DOWN, 30);
        swatch_run(world, 20);
        assert_int_equal(swatch_health(&sheet).warnings, starved ? TWILL_WARNING_STRETCHED : 0);
        const char *text = explained(&sheet, TWILL_WARNING_STRETCHED);
        assert_true(starved ? strstr(text, "Raise") != NULL : !*text);
        twill_world_destroy(world);
    }
}

static void a_step_too_long_for_the_fabric_gets_a_remedy_that_works(void **state) {
    (void)state;
    swatch_lay(&sheet, 5, 21, NOTHING, V3(0.02, 0, 0), V3(0, 0, 0.1));
    assert_done(twill_fabric_preset(&sheet.fabric, "denim", NULL));
    sheet.settings.substeps = 1;
    sheet.settings.iterations = 16;
    sheet.settings.multilevel = TWILL_MULTILEVEL_OFF;
    twill_world *world = sample_start(&sheet, DOWN, 10);
    swatch_run(world, 2);
    const char *text = explained(&sheet, TWILL_WARNING_UNRESOLVED);
    assert_non_null(strstr(text, "times too long"));
    const char *remedy = strstr(text, "at least ");
    assert_non_null(remedy);
    const uint32_t asked = (uint32_t)strtoul(remedy + strlen("at least "), NULL, 10);
    const uint32_t tried[] = {asked - 1, asked, 0};
    for (uint32_t k = 0; k < COUNT_OF(tried); k++) {
        sheet.settings.substeps = tried[k];
        sheet.settings.quality = TWILL_QUALITY_ACCURATE;
        sample_update(&sheet);
        swatch_run(world, 1);
        assert_int_equal(swatch_health(&sheet).warnings & TWILL_WARNING_UNRESOLVED,
                         k == 0 ? TWILL_WARNING_UNRESOLVED : 0);
    }
    char cut[8];
    sheet.settings.substeps = 1;
    sample_update(&sheet);
    swatch_run(world, 1);
    assert_done(twill_cloth_explain(sheet.cloth, TWILL_WARNING_UNRESOLVED, cut, sizeof cut, NULL));
    assert_int_equal(strlen(cut), sizeof cut - 1);
    twill_world_destroy(world);
}

static void a_violent_step_counts_its_clamped_moves(void **state) {
    (void)state;
    sample_upright(&sheet, 12);
    sheet.settings.substeps = 1;
    sheet.settings.pop_distance = 0;
    twill_world *world = sample_start(&sheet, DOWN, 1);
    swatch_run(world, 1);
    assert_int_equal(swatch_health(&sheet).clamped_moves, 0);
    assert_done(
        twill_cloth_move_pins(sheet.cloth, (uint32_t[]){0}, (float[]){0, 5, 0}, 0, 1, NULL));
    swatch_run(world, 1);
    assert_true(swatch_health(&sheet).clamped_moves > 0);
    twill_world_destroy(world);
}

/* Nothing in the API can put in a NaN, so this reaches inside. */
static void poison(twill_cloth *cloth, uint32_t vertex, real with) {
    const uint32_t p = cloth->pattern->particle_of[vertex];
    cloth->particles.motion[p / BLOCK].velocity.y[p % BLOCK] = with;
}

static twill_world *on_a_floor(swatch *s, uint32_t kind, double height) {
    swatch_level(s, 6, 0.2, height);
    if (kind & 1)
        assert_done(twill_fabric_preset(&s->fabric, "cotton", NULL));
    s->settings.self_contact = kind & 2;
    s->settings.multilevel = kind & 4 ? TWILL_MULTILEVEL_ON : TWILL_MULTILEVEL_OFF;
    twill_world *world = sample_start(s, DOWN, 1);
    swatch_collider(world, swatch_shape(TWILL_SHAPE_PLANE));
    return world;
}

static void assert_restorable(twill_world *world) {
    const saved snapshot = save_world(world);
    if (twill_world_restore(world, snapshot.bytes, snapshot.size, &refusal) != TWILL_OK)
        fail_msg("%s", refusal.message);
    free(snapshot.bytes);
}

static void a_step_that_is_not_finite_is_undone_for_that_cloth_alone(void **state) {
    (void)state;
    for (uint32_t kind = 0; kind < 16; kind++) {
        twill_world *apart = on_a_floor(&twin, kind, 0.001);
        twill_world *world = on_a_floor(&sheet, kind, 0.001);
        other = sheet;
        for (uint32_t v = 0; v < other.vertex_count; v++)
            other.positions[3 * v] += 1;
        swatch_place(world, &other);
        swatch_run(world, 5);
        static swatch before;
        swatch_mesh(&other);
        before = other;
        before.cloth = NULL;
        poison(other.cloth, 14, kind & 8 ? INFINITY : NAN);
        swatch_run(world, 1);

        const twill_health health = swatch_health(&other);
        assert_int_equal(health.warnings, TWILL_WARNING_RECOVERED);
        assert_between(health.max_speed + health.penetration, 0, 0);
        assert_between(sample_distance(&other, &before), 0, 0);
        assert_non_null(strstr(explained(&other, TWILL_WARNING_RECOVERED), "put back"));
        assert_restorable(world);

        swatch_run(world, 5);
        swatch_run(apart, 11);
        assert_int_equal(swatch_health(&other).warnings, 0);
        assert_int_equal(swatch_health(&other).recoveries, 1);
        assert_between(sample_distance(&other, &before), 0, 1e-3);
        assert_int_equal(swatch_health(&sheet).recoveries, 0);
        assert_between(sample_distance(&sheet, &twin), 0, kind & 2 ? 1e-4 : 0);
        twill_world_destroy(world);
        twill_world_destroy(apart);
    }
}

static void a_cloth_that_lies_on_a_failed_one_stays_finite(void **state) {
    (void)state;
    for (uint32_t kind = 2; kind < 8; kind += 4) {
        twill_world *world = on_a_floor(&sheet, kind, 0.001);
        swatch_level(&other, 5, 0.15, 0.003);
        other.settings = sheet.settings;
        swatch_place(world, &other);
        swatch_run(world, 5);
        poison(sheet.cloth, 14, NAN);
        for (uint32_t frame = 0; frame < 4; frame++) {
            swatch_run(world, 1);
            assert_restorable(world);
            assert_between(swatch_lowest(&other), 0.002, 0.004);
        }
        assert_int_equal(swatch_health(&sheet).recoveries, 1);
        twill_world_destroy(world);
    }
}

static float extreme(uint64_t *seed) {
    const double pick = swatch_random(seed);
    return (float)copysign(pow(10, 9 - 12 * pow(fabs(pick), 3)), pick);
}

/* Whatever the API accepts, what comes out is finite, and can be saved and restored. */
static void the_wildest_legal_inputs_leave_it_finite(void **state) {
    (void)state;
    uint64_t seed = 11;
    for (uint32_t trial = 0; trial < 48; trial++) {
        twill_world *world = on_a_floor(&sheet, trial % 8, 0.01);
        sheet.settings.substeps = 2;
        sheet.settings.iterations = 4;
        sample_update(&sheet);
        for (uint32_t frame = 0; frame < 4; frame++) {
            float wild[36 * 3];
            for (uint32_t k = 0; k < COUNT_OF(wild); k++)
                wild[k] = extreme(&seed);
            twill_cloth *cloth = sheet.cloth;
            const uint32_t way = trial / 8;
            assert_done(way == 0   ? twill_cloth_set_forces(cloth, wild, 0, NULL)
                        : way == 1 ? twill_cloth_set_velocities(cloth, wild, 0, NULL)
                        : way == 2 ? twill_cloth_set_positions(cloth, wild, 0, NULL)
                        : way == 3 ? twill_world_set_wind(world, wild, NULL)
                        : way == 4
                            ? twill_world_set_gravity(world, wild, NULL)
                            : twill_cloth_move_pins(cloth, (uint32_t[]){0}, wild, 0, 1, NULL));
            const float steps[] = {SWATCH_STEP, TWILL_MAX_STEP, TWILL_MIN_STEP, 1};
            assert_done(twill_world_step(world, steps[frame], NULL));
            assert_true(isfinite(swatch_center(&sheet).x + swatch_center(&sheet).y));
            assert_restorable(world);
        }
        twill_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(strain_and_speed_are_those_that_were_put_in),
        cmocka_unit_test(strain_that_the_fabric_explains_is_no_residual),
        cmocka_unit_test(a_starved_budget_is_named_and_a_sound_one_is_not),
        cmocka_unit_test(a_step_too_long_for_the_fabric_gets_a_remedy_that_works),
        cmocka_unit_test(a_violent_step_counts_its_clamped_moves),
        cmocka_unit_test(a_step_that_is_not_finite_is_undone_for_that_cloth_alone),
        cmocka_unit_test(a_cloth_that_lies_on_a_failed_one_stays_finite),
        cmocka_unit_test(the_wildest_legal_inputs_leave_it_finite),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
