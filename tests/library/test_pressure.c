/* Pressure against theory: Laplace's law, a rolling shell, and the push on a lid. */
#include "support/cord.h"

static swatch ball;

static void inflate(twill_world *world, float pressure) {
    ball.settings.pressure = pressure;
    swatch_place(world, &ball);
}

static void lay_floor(twill_world *world) {
    swatch_collider(world, swatch_shape(TWILL_SHAPE_PLANE));
}

static void a_ball_that_is_dropped_stays_round_and_comes_to_rest(void **state) {
    (void)state;
    const float pressures[] = {500, 20000, 300000};
    for (uint32_t k = 0; k < 2 * COUNT_OF(pressures); k++) {
        twill_world *world = swatch_world(DOWN);
        cord_ball(&ball, 9, 0.15, V3(0, 0.25, 0));
        const double volume = cord_volume(&ball);
        ball.settings.contact = (twill_contact_kind)(k % 2);
        ball.settings.linear_damping = 1;
        inflate(world, pressures[k / 2]);
        lay_floor(world);
        swatch_throw(&ball, V3(0.1, 0, 0.05));
        swatch_run(world, 240);
        assert_between(cord_volume(&ball) / volume, 0.99, 1.03);
        assert_between(vec3_length(sample_velocity(&ball, 4 * 18 + 4)), 0, 0.02);
        twill_world_destroy(world);
    }
}

/* Tension is p r / 2, and a yarn's modulus is for each metre of its rest width. */
static void an_elastic_ball_swells_by_laplaces_law_however_it_is_wound(void **state) {
    (void)state;
    for (uint32_t flipped = 0; flipped < 2; flipped++) {
        twill_world *world = swatch_world(NOTHING);
        cord_ball(&ball, 10, 0.15, NOTHING);
        for (size_t t = 0; flipped && t < ball.triangle_count; t++) {
            const uint32_t first = ball.triangles[3 * t];
            ball.triangles[3 * t] = ball.triangles[3 * t + 1];
            ball.triangles[3 * t + 1] = first;
        }
        const double volume = cord_volume(&ball);
        ball.fabric.stretch[0] = ball.fabric.stretch[1] = 200;
        ball.fabric.shear = 100;
        inflate(world, 200);
        swatch_run(world, 60);
        const double scale = cbrt(cord_volume(&ball) / volume);
        assert_close(200 * (scale - 1), 200 * 0.15 * scale * scale / 2, 0.05);

        /* Far past the pressure at which it would burst, its tension is half the modulus. */
        ball.settings.pressure = 1e6F;
        sample_update(&ball);
        swatch_run(world, 60);
        assert_close(cbrt(cord_volume(&ball) / volume), 2, 0.05);
        assert_at(swatch_center(&ball), NOTHING, 0.02);
        twill_world_destroy(world);
    }
}

/* A thin shell gets 3/5 of the pull, less the rolling resistance. */
static void a_firm_ball_rolls_as_a_shell(void **state) {
    (void)state;
    twill_world *world = swatch_world(V3(2, -GRAVITY, 0));
    cord_ball(&ball, 14, 0.15, V3(0, 0.151, 0));
    inflate(world, 50000);
    lay_floor(world);
    swatch_run(world, 60);
    assert_close(swatch_center(&ball).x, 0.6 * (2 - 0.015 * GRAVITY) / 2, 0.1);
    twill_world_destroy(world);
}

/* With one half pinned, the other pulls on it by the pressure on the ring between them. */
static void the_gas_pulls_on_a_rim_by_its_area(void **state) {
    (void)state;
    twill_world *world = swatch_world(NOTHING);
    cord_ball(&ball, 11, 0.15, NOTHING);
    inflate(world, 200000);
    swatch_pin(&ball, 0, 6 * 22);
    swatch_pin(&ball, 11 * 22, 1);
    swatch_run(world, 40);
    const double ring = 0.15 * sin(acos(-1) * 5.5 / 12);
    assert_close(-cord_pin_force(&ball, 5 * 22, 22).z,
                 200000 * 11 * sin(acos(-1) / 11) * ring * ring, 0.03);
    twill_world_destroy(world);
}

/* Between plates 2 h apart, a ball's flat faces have about the area pi (r^2 - h^2). */
static void a_tyres_pressure_bears_a_load_on_its_flat_face(void **state) {
    (void)state;
    for (uint32_t quick = 0; quick < 2; quick++) {
        twill_world *world = swatch_world(NOTHING);
        cord_ball(&ball, 13, 0.15, V3(0, 0.152, 0));
        ball.settings.contact = (twill_contact_kind)quick;
        inflate(world, 250000);
        lay_floor(world);
        twill_collider *plate = swatch_collider(world, swatch_box(V3(0, 0.41, 0), V3(1, 0.1, 1)));
        for (uint32_t step = 0; step < 60; step++) {
            swatch_move(plate, V3(0, -0.002 * fmin(step, 30), 0));
            swatch_run(world, 1);
        }
        float force[3];
        assert_done(twill_collider_get_force(plate, force, NULL, NULL));
        assert_close(force[1], 250000 * acos(-1) * (0.15 * 0.15 - 0.124 * 0.124), 0.3);
        twill_world_destroy(world);
    }
}

static void bounce(twill_world *world) {
    cord_ball(&ball, 5, 0.15, V3(0, 0.17, 0));
    inflate(world, 3000);
    lay_floor(world);
}

static void it_repeats_to_the_bit(void **state) {
    (void)state;
    cord_check_repeats(bounce, 8);
}

static void an_open_mesh_is_refused_with_its_open_edges(void **state) {
    (void)state;
    twill_world *world = swatch_world(DOWN);
    swatch_level(&ball, 5, 1, 0);
    swatch_place(world, &ball);
    const uint64_t before = state_of(world);
    ball.settings.pressure = 100;
    assert_refused(twill_cloth_set_settings(ball.cloth, &ball.settings, &refusal), "16 open edges");
    ball.settings.pressure = -1;
    assert_refused(twill_cloth_set_settings(ball.cloth, &ball.settings, &refusal), "pressure is");
    assert_int_equal(state_of(world), before);

    cord_ball(&ball, 4, 1, NOTHING);
    ball.triangle_count--;
    ball.settings.pressure = 100;
    twill_pattern *pattern = sample_bake(sample_def(&ball));
    assert_refused(twill_cloth_create(world, pattern, &ball.settings, &ball.cloth, &refusal),
                   "3 open edges");
    twill_pattern_destroy(pattern);
    twill_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_ball_that_is_dropped_stays_round_and_comes_to_rest),
        cmocka_unit_test(an_elastic_ball_swells_by_laplaces_law_however_it_is_wound),
        cmocka_unit_test(a_firm_ball_rolls_as_a_shell),
        cmocka_unit_test(the_gas_pulls_on_a_rim_by_its_area),
        cmocka_unit_test(a_tyres_pressure_bears_a_load_on_its_flat_face),
        cmocka_unit_test(it_repeats_to_the_bit),
        cmocka_unit_test(an_open_mesh_is_refused_with_its_open_edges),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
