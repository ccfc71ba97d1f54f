/* The integrator, through the API: free fall, rest, frame times, damping and starved budgets. */
#include "support/sample.h"

#include <fenv.h>

#ifdef __SSE2__
#include <xmmintrin.h>
#endif

static swatch sheet, twin, ball;

static float uneven_step(uint64_t *seed) {
    return (float)(0.01 * pow(8, swatch_random(seed)));
}

static void free_fall_is_exact_at_any_frame_times(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= 4; seed++) {
        uint64_t random = seed;
        swatch_lay(&sheet, 4, 4, V3(100 * (seed - 1), 0, 0), V3(1, 0, 0), V3(0, 0, 1));
        twill_world *world = sample_start(&sheet, DOWN, 0);
        swatch_throw(&sheet, V3(0, 3, 1));
        while (twill_world_time(world) < 1)
            assert_done(twill_world_step(world, seed == 4 ? 1e-3F : uneven_step(&random), NULL));
        const double t = twill_world_time(world);
        assert_near(swatch_at(&sheet, 0).y, 3 * t - GRAVITY * t * t / 2, 0.01);
        assert_near(swatch_at(&sheet, 0).z, t, 2e-3);
        assert_at(sample_velocity(&sheet, 0), V3(0, 3 - GRAVITY * t, 1), 5e-3);
        twill_world_destroy(world);
    }
}

static void a_swing_does_not_depend_on_the_frame_times(void **state) {
    (void)state;
    uint64_t seed = 2;
    sample_level(&sheet, 12);
    twin = sheet;
    twill_world *even = sample_start(&sheet, DOWN, 12);
    twill_world *uneven = sample_start(&twin, DOWN, 12);
    swatch_run(even, 30);
    while (twill_world_time(uneven) < 0.5 - 1e-6) {
        const float left = (float)(0.5 - twill_world_time(uneven));
        assert_done(twill_world_step(uneven, fminf(uneven_step(&seed), left), NULL));
        assert_between(swatch_health(&twin).mean_strain, 0, 0.01);
    }
    assert_at(swatch_center(&twin), swatch_center(&sheet), 0.02);
    twill_world_destroy(even);
    twill_world_destroy(uneven);
}

/* One rounding of a position, over the shortest step, is already 0.6 m/s. */
static void cloth_at_rest_stays_at_rest_through_hitches(void **state) {
    (void)state;
    const float steps[] = {1e-6F, 0.016F, 0.25F, 0, 1e-4F, 1e-4F, 0.03F, 2, 1e-7F, 0.016F};
    for (uint32_t quality = 0; quality < 3; quality++) {
        sample_upright(&sheet, 12);
        sheet.settings.quality = (twill_quality)quality;
        twill_world *world = sample_start(&sheet, DOWN, 12);
        swatch_run(world, 120);
        for (uint32_t k = 0; k < 2 * COUNT_OF(steps); k++) {
            assert_done(twill_world_step(world, steps[k % COUNT_OF(steps)], NULL));
            assert_near(swatch_lowest(&sheet), -1, 0.02);
            assert_between(swatch_health(&sheet).mean_speed, 0, 0.5);
        }
        twill_world_destroy(world);
    }
}

static void quality_can_change_in_every_frame_without_a_jolt(void **state) {
    (void)state;
    sample_upright(&sheet, 16);
    twill_world *world = sample_start(&sheet, DOWN, 16);
    swatch_run(world, 30);
    uint32_t work[4];
    for (uint32_t frame = 0; frame < 24; frame++) {
        sheet.settings.quality = (twill_quality)(frame * 3 % 4);
        sample_update(&sheet);
        swatch_run(world, 1);
        const twill_health health = swatch_health(&sheet);
        assert_between(health.mean_strain, 0, 0.01);
        assert_between(health.max_speed, 0, 0.2);
        work[sheet.settings.quality] = health.substeps * health.iterations;
    }
    assert_true(work[TWILL_QUALITY_FAST] < work[TWILL_QUALITY_STIFF]);
    assert_true(work[TWILL_QUALITY_STIFF] < work[TWILL_QUALITY_ACCURATE]);
    twill_world_destroy(world);
}

static void a_hard_chain_rests_with_one_residual_at_any_mass(void **state) {
    (void)state;
    double first = 0;
    for (int decade = -3; decade <= 2; decade++) {
        swatch_lay(&sheet, 2, 21, NOTHING, V3(0.05, 0, 0), V3(0, -1, 0));
        sheet.fabric.density = (float)pow(10, decade);
        sheet.fabric.bend[0] = sheet.fabric.bend[1] = 0;
        sheet.settings.substeps = 1;
        sheet.settings.iterations = 10;
        sheet.settings.linear_damping = 1; /* or nothing would stop a sideways swing */
        sheet.settings.multilevel = TWILL_MULTILEVEL_OFF;
        twill_world *world = sample_start(&sheet, DOWN, 2);
        swatch_run(world, 600);
        const double residual = -1 - swatch_lowest(&sheet);
        first = decade == -3 ? residual : first;
        assert_between(swatch_health(&sheet).max_speed, 0, 1e-3);
        assert_near(residual, 0, 0.01);
        assert_near(residual, first, 0.02 * fabs(first) + 2e-6);
        twill_world_destroy(world);
    }
}

static void spin(swatch *s, vec3 velocity, vec3 rate) {
    float velocities[3 * SWATCH_MOST];
    const vec3 center = swatch_center(s);
    for (uint32_t v = 0; v < s->vertex_count; v++)
        strided_set(velocities, 0, v,
                    vec3_add(velocity, vec3_cross(rate, vec3_sub(swatch_at(s, v), center))));
    assert_done(twill_cloth_set_velocities(s->cloth, velocities, 0, NULL));
}

/* The root of the kinetic energy about `velocity`, with mass in proportion to area. */
static real spin_speed(swatch *s, vec3 velocity) {
    real sum = 0;
    for (const uint32_t *t = s->triangles; t != s->triangles + 3 * s->triangle_count; t += 3) {
        const vec3 origin = swatch_at(&ball, t[0]);
        const real area = vec3_length(vec3_cross(vec3_sub(swatch_at(&ball, t[1]), origin),
                                                 vec3_sub(swatch_at(&ball, t[2]), origin)));
        for (uint32_t k = 0; k < 3; k++) {
            const vec3 relative = vec3_sub(sample_velocity(s, t[k]), velocity);
            sum += area * vec3_dot(relative, relative);
        }
    }
    return real_sqrt(sum);
}

static void internal_damping_does_not_slow_rigid_motion(void **state) {
    (void)state;
    for (uint32_t kind = 0; kind < 4; kind++) {
        swatch_ball(&sheet, 4, 0.2);
        twill_fabric_defaults(&sheet.fabric, sizeof sheet.fabric);
        twill_cloth_defaults(&sheet.settings, sizeof sheet.settings);
        sheet.fabric.bend[0] = sheet.fabric.bend[1] = 1e-3F;
        sheet.fabric.stretch[0] = sheet.fabric.stretch[1] = kind & 1 ? 500 : TWILL_HARD;
        sheet.fabric.shear = kind & 2 ? 100 : 0;
        sheet.settings.quality = TWILL_QUALITY_ACCURATE;
        ball = twin = sheet;
        twin.fabric.damping = 1;
        twill_world *world = sample_start(&sheet, NOTHING, 0);
        swatch_place(world, &twin);
        const vec3 velocity = V3(2, 0, -1);
        spin(&sheet, velocity, V3(1, 3, 2));
        spin(&twin, velocity, V3(1, 3, 2));
        const real before = spin_speed(&twin, velocity);
        swatch_run(world, 60);
        assert_at(swatch_center(&twin), velocity, 0.01);
        assert_close(spin_speed(&twin, velocity), spin_speed(&sheet, velocity), 0.02);
        assert_close(spin_speed(&twin, velocity), before, 0.05);
        twill_world_destroy(world);
    }
}

static void internal_damping_stills_a_vibration(void **state) {
    (void)state;
    double speeds[2] = {0, 0};
    for (uint32_t damped = 0; damped < 2; damped++) {
        swatch_lay(&sheet, 3, 8, NOTHING, V3(0.04, 0, 0), V3(0, 0, 0.14));
        sheet.fabric.bend[0] = sheet.fabric.bend[1] = 4e-3F;
        sheet.fabric.damping = (float)damped;
        sheet.settings.quality = TWILL_QUALITY_ACCURATE;
        twill_world *world = sample_start(&sheet, DOWN, 6);
        swatch_run(world, 20);
        for (uint32_t frame = 0; frame < 10; frame++) {
            swatch_run(world, 1);
            speeds[damped] += swatch_health(&sheet).max_speed;
        }
        twill_world_destroy(world);
    }
    assert_between(speeds[1] / speeds[0], 0, 0.3);
}

static void linear_damping_is_an_exponential_decay(void **state) {
    (void)state;
    sample_level(&sheet, 3);
    sheet.settings.linear_damping = 2;
    twill_world *world = sample_start(&sheet, NOTHING, 0);
    swatch_throw(&sheet, V3(0, 1, 0));
    swatch_run(world, 60);
    assert_close(sample_velocity(&sheet, 4).y, exp(-2), 0.04);
    assert_close(swatch_center(&sheet).y, (1 - exp(-2)) / 2, 0.04);
    twill_world_destroy(world);
}

/* Its inputs are made beforehand, since the test's own arithmetic would feel the mode. Velocities
 * and forces this small are subnormal as soon as they are multiplied. */
static uint64_t state_in_mode(void (*set_mode)(bool on)) {
    static float tiny[3 * 36];
    const twill_transform turn = {{1e-39F, 0.1F, 0}, {0.1F, 0.2F, 0.3F, 0.9F}};
    for (uint32_t k = 0; k < COUNT_OF(tiny); k++)
        tiny[k] = k % 2 ? 1e-37F : 1e-40F;
    sample_level(&sheet, 6);
    sample_roughen(&sheet, 6, 1);
    const twill_fast_report report = {sizeof report, 161.8F, {1.4F, 4.9F}, {7.6F, 3.9F}, 33, 0.7F};
    twill_world *world = swatch_world(V3(0, -1e-38F, 1));
    set_mode(true);
    assert_done(twill_fabric_from_fast(&sheet.fabric, &report, NULL));
    swatch_place(world, &sheet);
    swatch_pin(&sheet, 0, 2);
    assert_done(twill_world_set_wind(world, (float[]){1e-40F, 0, 0}, NULL));
    assert_done(twill_cloth_set_velocities(sheet.cloth, tiny, 0, NULL));
    assert_done(twill_cloth_set_forces(sheet.cloth, tiny, 0, NULL));
    assert_done(twill_cloth_teleport(sheet.cloth, &turn, true, NULL));
    swatch_run(world, 5);
    const uint64_t state = state_of(world);
    set_mode(false);
    twill_world_destroy(world);
    return state;
}

static void usual_mode(bool on) {
    (void)on;
}

static void round_upward(bool on) {
    assert_int_equal(fegetround(), on ? FE_TONEAREST : FE_UPWARD);
    fesetround(on ? FE_UPWARD : FE_TONEAREST);
}

#ifdef __SSE2__
static void flush_to_zero(bool on) {
    const unsigned both_ways = 0x8040;
    assert_int_equal(_mm_getcsr() & both_ways, on ? 0 : both_ways);
    _mm_setcsr(_mm_getcsr() ^ both_ways);
}
#endif

static void the_hosts_floating_point_mode_is_ignored_and_kept(void **state) {
    (void)state;
    const uint64_t usual = state_in_mode(usual_mode);
    assert_int_equal(state_in_mode(round_upward), usual);
#ifdef __SSE2__
    assert_int_equal(state_in_mode(flush_to_zero), usual);
#endif
}

static void too_few_sweeps_give_soft_cloth_and_no_explosion(void **state) {
    (void)state;
    for (uint32_t kind = 0; kind < 24; kind++) {
        swatch_lay(&sheet, 5, 100, NOTHING, V3(0.04, 0, 0), V3(0, 0, 1));
        sample_roughen(&sheet, 5, kind);
        if (kind % 3)
            assert_done(
                twill_fabric_preset(&sheet.fabric, kind % 3 == 1 ? "denim" : "leather", NULL));
        sheet.settings.substeps = 1;
        sheet.settings.iterations = 1U << (kind / 3 % 4);
        sheet.settings.multilevel = kind < 12 ? TWILL_MULTILEVEL_OFF : TWILL_MULTILEVEL_AUTO;
        twill_world *world = sample_start(&sheet, DOWN, 5);
        for (uint32_t frames = 10; frames <= 240; frames += 10) {
            swatch_run(world, 10);

            /* No faster than a whip's end, no farther than free fall, and hardly above its pins. */
            const double t = frames / 60.0;
            assert_between(swatch_health(&sheet).max_speed, 0, 30);
            assert_between(swatch_lowest(&sheet), -1.1 * GRAVITY * t * t / 2, 0);
            assert_between(swatch_highest(&sheet), 0, 0.3);
        }
        assert_int_equal(swatch_health(&sheet).recoveries, 0);
        twill_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(free_fall_is_exact_at_any_frame_times),
        cmocka_unit_test(a_swing_does_not_depend_on_the_frame_times),
        cmocka_unit_test(cloth_at_rest_stays_at_rest_through_hitches),
        cmocka_unit_test(quality_can_change_in_every_frame_without_a_jolt),
        cmocka_unit_test(a_hard_chain_rests_with_one_residual_at_any_mass),
        cmocka_unit_test(too_few_sweeps_give_soft_cloth_and_no_explosion),
        cmocka_unit_test(internal_damping_does_not_slow_rigid_motion),
        cmocka_unit_test(internal_damping_stills_a_vibration),
        cmocka_unit_test(linear_damping_is_an_exponential_decay),
        cmocka_unit_test(the_hosts_floating_point_mode_is_ignored_and_kept),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
