/* Ropes against theory: the catenary, beams, Hooke's law, the capstan and drag. */
#include "support/cord.h"

#include <stdlib.h>

static swatch rope, other;

static void settle(twill_world *world, swatch *s, float damping, uint32_t steps) {
    s->settings.linear_damping = damping;
    sample_update(s);
    swatch_run(world, steps);
}

/* With a span of 1 m and z = 1 / 2a, the length is sinh(z) / z and each pin is pulled in by w a. */
static void a_rope_hangs_as_a_catenary(void **state) {
    (void)state;
    for (uint32_t k = 1; k <= 3; k++) {
        const double z = 0.6 * k;
        const double length = sinh(z) / z;
        const double drop = sqrt(length * length - 1) / 2;
        twill_world *world = swatch_world(DOWN);
        cord_start(&rope);
        cord_extend(&rope, 21, NOTHING, V3(0.5, -drop, 0));
        rope.vertex_count--;
        cord_extend(&rope, 21, V3(0.5, -drop, 0), V3(1, 0, 0));
        cord_place(world, &rope, cord_def(&rope));
        swatch_pin(&rope, 0, 1);
        swatch_pin(&rope, 40, 1);
        settle(world, &rope, 5, 240);
        const double weight = 0.05 * GRAVITY;
        assert_close(-swatch_lowest(&rope), (cosh(z) - 1) / (2 * z), 0.005);
        assert_at(cord_pin_force(&rope, 0, 1), V3(weight / (2 * z), -weight * length / 2, 0),
                  0.003);
        twill_world_destroy(world);
    }
}

static void a_stiff_rod_droops_as_a_beam(void **state) {
    (void)state;
    const uint32_t cells[] = {8, 30, 100};
    for (uint32_t k = 0; k < COUNT_OF(cells); k++) {
        twill_world *world = swatch_world(DOWN);
        cord_start(&rope);
        cord_extend(&rope, cells[k] + 2, V3(-0.5 / cells[k], 0, 0), V3(0.5, 0, 0));
        twill_rope_def def = cord_def(&rope);
        def.bend = 0.4F;
        def.clamped = (uint32_t[]){0, 1};
        def.clamped_count = 2;
        cord_place(world, &rope, def);
        settle(world, &rope, 30, 90);
        assert_close(-swatch_lowest(&rope), 0.05 * GRAVITY * pow(0.5, 4) / (8 * 0.4), 0.025);
        assert_close(cord_pin_force(&rope, 0, 2).y, -0.05 * GRAVITY * (0.5 + 0.5 / cells[k]), 0.05);
        twill_world_destroy(world);
    }
}

static void a_load_stretches_it_by_hookes_law(void **state) {
    (void)state;
    const float stretches[] = {500, 50000, TWILL_HARD};
    for (uint32_t k = 0; k < COUNT_OF(stretches); k++) {
        twill_world *world = swatch_world(DOWN);
        cord_start(&rope);
        cord_extend(&rope, 30, NOTHING, V3(0, -2, 0));
        twill_rope_def def = cord_def(&rope);
        def.stretch = stretches[k];
        cord_place(world, &rope, def);
        swatch_pin(&rope, 0, 1);
        cord_load(&rope, 29, 10);
        settle(world, &rope, 8, 180);
        const double expected = 2 * 10.05 * GRAVITY / stretches[k];
        assert_near(-swatch_lowest(&rope) - 2, expected, 0.01 * expected + 2e-4);
        assert_close(cord_pin_force(&rope, 0, 1).y, -10.1 * GRAVITY, 0.005);
        twill_world_destroy(world);
    }
}

/* Weight across it and drag balance where w sin a = rho c r u^2 cos^2 a. */
static void it_leans_in_the_wind(void **state) {
    (void)state;
    twill_world *world = swatch_world(DOWN);
    cord_start(&rope);
    cord_extend(&rope, 12, NOTHING, V3(0, -1, 0));
    twill_rope_def def = cord_def(&rope);
    def.drag = 1.2F;
    rope.settings.wind[0] = 8;
    cord_place(world, &rope, def);
    swatch_pin(&rope, 0, 1);
    settle(world, &rope, 4, 300);
    const vec3 tip = swatch_at(&rope, 11);
    assert_close(0.05 * GRAVITY * tip.x, 1.2 * 1.2 * 0.004 * 64 * tip.y * tip.y, 0.01);
    twill_world_destroy(world);
}

/* Gives how far the heavier end has gone. */
static real slip_over_bar(float light, float heavy) {
    twill_world *world = swatch_world(DOWN);
    cord_start(&rope);
    cord_extend(&rope, 20, V3(0.056, -0.28, 0), V3(0.056, -0.014, 0));
    for (uint32_t k = 0; k < 13; k++) {
        const double angle = acos(-1) * k / 12;
        strided_set(rope.positions, 0, rope.vertex_count++,
                    V3(0.056 * cos(angle), 0.056 * sin(angle), 0));
    }
    cord_extend(&rope, 20, V3(-0.056, -0.014, 0), V3(-0.056, -0.28, 0));
    cord_place(world, &rope, cord_def(&rope));
    cord_load(&rope, 0, heavy);
    cord_load(&rope, 52, light);
    twill_collider_def bar = swatch_capsule(V3(0, 0, -1), V3(0, 0, 1), 0.05);
    bar.friction = 0.4F;
    swatch_collider(world, bar);
    swatch_run(world, 30);
    const real slip = -REAL(0.28) - swatch_at(&rope, 0).y;
    twill_world_destroy(world);
    return slip;
}

/* Half a turn holds a ratio of exp(0.4 pi), which is 3.5. At 5 it slides by 0.2 m. */
static void a_bar_holds_it_as_a_capstan(void **state) {
    (void)state;
    assert_between(slip_over_bar(1, 2.5F), 0, 0.02);
    assert_between(slip_over_bar(20, 20), 0, 0.02);
    assert_between(slip_over_bar(1, 5), 0.13, 0.25);
}

static void lay_line(twill_world *world) {
    cord_lay(world, &rope, 41, V3(-0.5, 0, 0), V3(0.5, 0, 0));
    swatch_pin(&rope, 0, 1);
    swatch_pin(&rope, 40, 1);
    rope.settings.self_contact = true;
    sample_update(&rope);
}

static void a_rope_rests_on_another_at_their_radii(void **state) {
    (void)state;
    uint64_t seed = 3;
    for (uint32_t k = 0; k < 4; k++) {
        const double x = 0.05 * swatch_random(&seed);
        const double z = 0.005 * swatch_random(&seed);
        twill_world *world = swatch_world(DOWN);
        lay_line(world);
        cord_lay(world, &other, 41, V3(x, 0.05, z - 0.5), V3(x, 0.05, z + 0.5));
        other.settings.self_contact = true;
        settle(world, &other, 3, 120);
        assert_between(swatch_highest(&other) - swatch_at(&rope, 20).y, 0.006, 0.012);
        assert_close(cord_pin_force(&rope, 0, 41).y, -2 * 0.05 * GRAVITY, 0.15);
        twill_world_destroy(world);
    }
}

static void a_line_holds_up_a_cloth(void **state) {
    (void)state;
    for (uint32_t quick = 0; quick < 2; quick++) {
        twill_world *world = swatch_world(DOWN);
        lay_line(world);
        swatch_level(&other, 15, 0.5, 0.05);
        other.settings.self_contact = true;
        other.settings.contact = (twill_contact_kind)quick;
        swatch_place(world, &other);
        settle(world, &other, 3, 90);
        assert_between(swatch_at(&other, 112).y, 0, 0.04);
        assert_between(swatch_lowest(&other), -0.26, -0.15);
        twill_world_destroy(world);
    }
}

/* The root's matrix turns the chain about z, and a stiff pull takes the rope along. */
static void bones_drive_it_and_are_read_back(void **state) {
    (void)state;
    twill_world *world = swatch_world(NOTHING);
    cord_lay(world, &rope, 5, NOTHING, V3(0.4, 0, 0));
    const twill_leash_def leash = {.size = sizeof leash,
                                   .radii = (float[]){0, 1, 1, 1, 1},
                                   .frequencies = (float[]){5, 5, 5, 5, 5}};
    const uint32_t joints[20] = {0};
    const float weights[20] = {[0] = 1, [4] = 1, [8] = 1, [12] = 1, [16] = 1};
    const float matrix[16] = {cosf(0.3F),  sinf(0.3F), 0,        0,
                              -sinf(0.3F), cosf(0.3F), [10] = 1, [15] = 1};
    assert_done(twill_cloth_set_leash(rope.cloth, &leash, NULL));
    assert_done(twill_cloth_set_skin(rope.cloth, joints, weights, 1, NULL));
    assert_done(twill_cloth_set_joints(rope.cloth, matrix, 1, NULL));
    settle(world, &rope, 20, 60);
    float turns[5][4];
    assert_done(twill_cloth_get_rotations(rope.cloth, NULL, turns[0], 0, NULL));
    for (uint32_t v = 0; v < 5; v++) {
        assert_at(strided_get(turns[v], 0, 0), V3(0, 0, sin(0.15)), 1e-3);
        assert_near(turns[v][3], cos(0.15), 1e-3);
    }

    /* A twist of the root about the rope is handed down it. */
    assert_done(twill_cloth_get_rotations(rope.cloth, (float[]){1, 0, 0, 0}, turns[0], 0, NULL));
    assert_at(strided_get(turns[4], 0, 0), V3(cos(0.15), sin(0.15), 0), 1e-3);
    twill_world_destroy(world);
}

static void a_ray_meets_its_surface(void **state) {
    (void)state;
    twill_world *world = swatch_world(NOTHING);
    cord_lay(world, &rope, 5, V3(-0.25, 0, 1), V3(0.15, 0, 1));
    twill_cast cast;
    twill_cast_defaults(&cast, sizeof cast);
    twill_hit hit = {.size = sizeof hit};
    assert_done(twill_world_cast(world, &cast, &hit, NULL));
    assert_int_equal(hit.triangle, 2);
    assert_near(hit.distance, 0.996, 1e-5);
    twill_world_destroy(world);
}

/* Lines of unlike lengths, more than fill a block, on a ball. They come from a saved pattern. */
static void grow_hair(twill_world *world) {
    uint32_t lines[19];
    uint32_t roots[19];
    uint64_t seed = 1;
    cord_start(&rope);
    for (uint32_t k = 0; k < COUNT_OF(lines); k++) {
        const vec3 out = vec3_unit(V3(cos(k), 0.8 + 0.3 * swatch_random(&seed), sin(k)));
        roots[k] = rope.vertex_count;
        lines[k] = 2 + k % 7;
        cord_extend(&rope, lines[k], vec3_scale(REAL(0.11), out), vec3_scale(REAL(0.3), out));
    }
    twill_rope_def def = cord_def(&rope);
    def.lines = lines;
    def.clamped = roots;
    def.line_count = def.clamped_count = COUNT_OF(lines);
    def.bend = 1e-5F;
    def.damping = def.drag = 0.5F;
    rope.settings.self_contact = true;
    twill_pattern *pattern = NULL;
    assert_done(twill_pattern_create_rope(&def, &pattern, NULL));
    const saved file = save_pattern(pattern);
    twill_pattern_destroy(pattern);
    assert_done(twill_pattern_load(file.bytes, file.size, NULL, &pattern, NULL));
    assert_done(twill_cloth_create(world, pattern, &rope.settings, &rope.cloth, NULL));
    twill_pattern_destroy(pattern);
    free(file.bytes);
    swatch_collider(world, swatch_capsule(NOTHING, V3(0, -0.1, 0), 0.1));
}

static void hair_repeats_to_the_bit(void **state) {
    (void)state;
    cord_check_repeats(grow_hair, 12);
}

static void bad_ropes_are_refused(void **state) {
    (void)state;
    twill_pattern *pattern = NULL;
    cord_start(&rope);
    cord_extend(&rope, 4, NOTHING, V3(1, 0, 0));
    twill_rope_def def = cord_def(&rope);
    def.radius = NAN;
    assert_refused(twill_pattern_create_rope(&def, &pattern, &refusal), "radius");
    def = cord_def(&rope);
    def.lines = (uint32_t[]){3, 1};
    def.line_count = 2;
    assert_refused(twill_pattern_create_rope(&def, &pattern, &refusal), "lines[1]");
    def = cord_def(&rope);
    rope.positions[3] = 0;
    assert_refused(twill_pattern_create_rope(&def, &pattern, &refusal), "at one point");
    assert_null(pattern);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_rope_hangs_as_a_catenary),
        cmocka_unit_test(a_stiff_rod_droops_as_a_beam),
        cmocka_unit_test(a_load_stretches_it_by_hookes_law),
        cmocka_unit_test(it_leans_in_the_wind),
        cmocka_unit_test(a_bar_holds_it_as_a_capstan),
        cmocka_unit_test(a_rope_rests_on_another_at_their_radii),
        cmocka_unit_test(a_line_holds_up_a_cloth),
        cmocka_unit_test(bones_drive_it_and_are_read_back),
        cmocka_unit_test(a_ray_meets_its_surface),
        cmocka_unit_test(hair_repeats_to_the_bit),
        cmocka_unit_test(bad_ropes_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
