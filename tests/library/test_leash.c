/* Leashes and backstops around a pose, which is given or skinned. */
#include "support/sample.h"

enum {
    SIDE = 7,
    COUNT = SIDE * SIDE
};

static swatch sheet, twin, pose;

static void fill(float *lengths, float with) {
    for (uint32_t v = 0; v < COUNT; v++)
        lengths[v] = with;
}

static void set_leash(const swatch *s, const float *radii, const float *backstop_radii,
                      const float *backstop_distances) {
    const twill_leash_def def = {.size = sizeof def,
                                 .radii = radii,
                                 .backstop_radii = backstop_radii,
                                 .backstop_distances = backstop_distances};
    assert_done(twill_cloth_set_leash(s->cloth, &def, NULL));
}

static twill_world *start(vec3 gravity) {
    sample_level(&sheet, SIDE);
    pose = sheet;
    return sample_start(&sheet, gravity, 0);
}

static void cloth_falls_to_the_end_of_its_leash_and_rests(void **state) {
    (void)state;
    twill_world *world = start(DOWN);
    float radii[COUNT];
    fill(radii, 0.1F);
    set_leash(&sheet, radii, NULL, NULL);
    swatch_run(world, 6);
    assert_close(swatch_lowest(&sheet), -GRAVITY * 0.01 / 2, 0.1);
    swatch_run(world, 4);
    for (uint32_t frame = 0; frame < 30; frame++) {
        swatch_run(world, 1);
        assert_between(swatch_highest(&sheet), -0.1001, -0.095);
    }
    assert_near(swatch_highest(&sheet), -0.1, 1e-4);
    assert_between(swatch_health(&sheet).max_speed, 0, 1e-3);

    assert_done(twill_cloth_set_leash(sheet.cloth, NULL, NULL));
    swatch_run(world, 30);
    assert_close(swatch_highest(&sheet), -0.1 - GRAVITY / 8, 0.04);
    twill_world_destroy(world);
}

/* A chain of 16 masses, under the same limits and stepped explicitly every 2 us, sags 0.440 m. */
static void a_curtain_on_a_leash_hangs_as_a_chain_does(void **state) {
    (void)state;
    static float radii[SWATCH_MOST];
    sample_level(&sheet, 16);
    sheet.settings.linear_damping = 4;
    twill_world *world = sample_start(&sheet, DOWN, 16);
    for (uint32_t v = 0; v < sheet.vertex_count; v++)
        radii[v] = 0.5F;
    set_leash(&sheet, radii, NULL, NULL);
    swatch_run(world, 180);
    assert_near(swatch_lowest(&sheet), -0.440, 0.005);
    twill_world_destroy(world);
}

/* m: the height of the middle, plus that which the kinetic energy would lift it by. */
static double energy_height(swatch *s, double area) {
    return swatch_center(s).y +
           swatch_health(s).kinetic_energy / (s->fabric.density * area * GRAVITY);
}

/* A leash that stands still does no work, on limp cloth or on a plate. */
static void cloth_that_falls_on_to_its_leash_gains_no_energy(void **state) {
    (void)state;
    static float radii[SWATCH_MOST];
    uint64_t seed = 1;
    for (uint32_t k = 0; k < 12; k++) {
        const uint32_t side = 10 + k;
        const double size = 0.55 + 0.25 * swatch_random(&seed);
        const double slope = 0.5 + 0.5 * swatch_random(&seed);
        const bool plate = k % 4 == 3;
        swatch_lay(&sheet, side, side, V3(0, 0, 0), V3(size, 0, 0),
                   V3(0, size * sin(slope), size * cos(slope)));
        sheet.settings.quality = k % 2 ? TWILL_QUALITY_DEFAULT : TWILL_QUALITY_STIFF;
        if (plate)
            sheet.fabric.bend[0] = sheet.fabric.bend[1] = 0.1F;
        twill_world *world = sample_start(&sheet, DOWN, plate ? 1 : side);
        const double radius = size * (0.3 + 0.2 * swatch_random(&seed));
        for (uint32_t v = 0; v < sheet.vertex_count; v++)
            radii[v] = (float)radius;
        set_leash(&sheet, radii, NULL, NULL);
        const double first = energy_height(&sheet, size * size);
        for (uint32_t frame = 0; frame < 45; frame++) {
            swatch_run(world, 1);
            assert_between(energy_height(&sheet, size * size) - first, -size, 0.01 * size);
        }
        twill_world_destroy(world);
    }
}

static void shake_pose(uint32_t frame) {
    sample_level(&pose, SIDE);
    const twill_transform by = sample_transform(V3(0.6, 0, 0.8), sin(0.3 * frame) * frame / 40,
                                                V3(0.005 * frame * frame, 0, 0));
    for (uint32_t v = 0; v < COUNT; v++)
        strided_set(pose.positions, 0, v, sample_apply(by, swatch_at(&pose, v)));
}

static void no_vertex_leaves_its_leash_in_violent_motion(void **state) {
    (void)state;
    for (uint32_t kind = 0; kind < 4; kind++) {
        twill_world *world = start(DOWN);
        sheet.settings.tethers = kind & 1;
        sheet.settings.multilevel = kind & 2 ? TWILL_MULTILEVEL_ON : TWILL_MULTILEVEL_OFF;
        sample_update(&sheet);
        float radii[COUNT];
        for (uint32_t v = 0; v < COUNT; v++)
            radii[v] = v < SIDE ? 0 : v == 30 ? INFINITY : 0.004F * (float)v;
        set_leash(&sheet, radii, NULL, NULL);
        for (uint32_t frame = 1; frame <= 40; frame++) {
            shake_pose(frame);
            assert_done(twill_cloth_set_pose(sheet.cloth, pose.positions, 0, NULL, 0, NULL));
            swatch_run(world, 1);
            for (uint32_t v = 0; v < COUNT; v++)
                assert_at(swatch_at(&sheet, v), swatch_at(&pose, v), radii[v] + 1e-5);
        }
        assert_between(sample_distance(&sheet, &pose), 0.05, 1);
        twill_world_destroy(world);
    }
}

static void a_leash_that_is_never_taut_changes_nothing(void **state) {
    (void)state;
    twill_world *world = start(DOWN);
    twin = pose;
    swatch_place(world, &twin);
    swatch_pin(&sheet, 0, 2);
    swatch_pin(&twin, 0, 2);
    float radii[COUNT];
    fill(radii, 3);
    set_leash(&sheet, radii, NULL, NULL);
    swatch_run(world, 30);
    assert_between(sample_distance(&sheet, &twin), 0, 0);
    twill_world_destroy(world);
}

/* The sheet's normal is +y, so its backstops lie under it unless the host's normals say otherwise.
 */
static void a_backstop_holds_cloth_at_its_distance_behind_the_pose(void **state) {
    (void)state;
    for (uint32_t kind = 0; kind < 4; kind++) {
        const bool flipped = kind & 1;
        const real way = kind & 2 ? 1 : -1;
        twill_world *world = start(V3(0, way * GRAVITY, 0));
        float radii[COUNT];
        float distances[COUNT];
        float normals[COUNT][3] = {{0}};
        fill(radii, 5);
        fill(distances, 0.03F);
        set_leash(&sheet, NULL, radii, distances);
        for (uint32_t v = 0; v < COUNT; v++)
            normals[v][1] = -2;
        assert_done(twill_cloth_set_pose(sheet.cloth, pose.positions, 0,
                                         flipped ? normals[0] : NULL, 0, NULL));
        swatch_run(world, 30);
        const bool held = flipped == (way > 0);
        assert_close(swatch_center(&sheet).y, way * (held ? 0.03 : GRAVITY / 8), 0.03);
        twill_world_destroy(world);
    }
}

static void a_backstop_that_moves_pushes_the_cloth_ahead(void **state) {
    (void)state;
    twill_world *world = start(DOWN);
    float radii[COUNT];
    fill(radii, 0.5F);
    set_leash(&sheet, NULL, radii, NULL);
    for (uint32_t frame = 1; frame <= 20; frame++) {
        for (uint32_t v = 0; v < COUNT; v++)
            pose.positions[3 * v + 1] = 0.001F * (float)(frame * frame);
        assert_done(twill_cloth_set_pose(sheet.cloth, pose.positions, 0, NULL, 0, NULL));
        swatch_run(world, 1);
        assert_between(sample_distance(&sheet, &pose), 0, 1e-3);
    }
    twill_world_destroy(world);
}

static bool stays(twill_world *world, uint32_t vertex) {
    const vec3 before = swatch_at(&sheet, vertex);
    swatch_run(world, 3);
    return vec3_length(vec3_sub(swatch_at(&sheet, vertex), before)) < REAL(1e-6);
}

static void the_hosts_pins_and_the_leashs_do_not_undo_each_other(void **state) {
    (void)state;
    twill_world *world = start(DOWN);
    float radii[COUNT];
    fill(radii, INFINITY);
    radii[0] = radii[1] = radii[2] = radii[3] = 0;
    swatch_pin(&sheet, 0, 1);
    swatch_pin(&sheet, 3, 1);
    set_leash(&sheet, radii, NULL, NULL);
    swatch_pin(&sheet, 1, 1);
    assert_done(twill_cloth_unpin(sheet.cloth, (uint32_t[]){3}, 1, NULL));
    assert_true(stays(world, 2) && stays(world, 3));
    assert_done(twill_cloth_set_leash(sheet.cloth, NULL, NULL));
    assert_true(stays(world, 0) && stays(world, 1));
    assert_true(!stays(world, 2) && !stays(world, 3));
    twill_world_destroy(world);
}

enum {
    JOINTS = 5
};

static void matrix_of(twill_transform by, real scale, float matrix[16]) {
    const vec3 axes[4] = {{scale, 0, 0}, {0, scale, 0}, {0, 0, scale}, {0, 0, 0}};
    const vec3 origin = sample_apply(by, NOTHING);
    for (uint32_t k = 0; k < 4; k++) {
        const vec3 to = sample_apply(by, axes[k]);
        strided_set(matrix, 16, k, k < 3 ? vec3_sub(to, origin) : to);
        matrix[4 * k + 3] = (float)(k == 3);
    }
}

static void joints_give_the_linear_blend_of_their_matrices(void **state) {
    (void)state;
    uint64_t seed = 3;
    swatch_lay(&sheet, SIDE, SIDE, V3(5, 2, -3), V3(1, 0, 0), V3(0, -1, 0.3));
    pose = twin = sheet;
    twill_world *world = sample_start(&sheet, DOWN, 0);
    uint32_t joints[4 * COUNT];
    float weights[4 * COUNT];
    for (uint32_t k = 0; k < 4 * COUNT; k++) {
        joints[k] = (uint32_t)(fabs(swatch_random(&seed)) * (JOINTS - 0.01));
        weights[k] = (float)fabs(3 * swatch_random(&seed));
    }
    set_leash(&sheet, (float[COUNT]){0}, NULL, NULL);
    assert_done(twill_cloth_set_skin(sheet.cloth, joints, weights, JOINTS, NULL));
    for (uint32_t frame = 0; frame < 4; frame++) {
        twill_transform bones[JOINTS];
        float matrices[JOINTS][16];
        for (uint32_t j = 0; j < JOINTS; j++) {
            bones[j] = sample_transform(V3(0.6, 0.8, 0), swatch_random(&seed),
                                        V3(10 * frame, swatch_random(&seed), j));
            matrix_of(bones[j], REAL(1.1), matrices[j]);
        }
        for (uint32_t v = 0; v < COUNT; v++) {
            vec3 sum = NOTHING;
            real total = 0;
            const vec3 scaled = vec3_scale(REAL(1.1), swatch_at(&twin, v));
            for (uint32_t k = 4 * v; k < 4 * v + 4; k++) {
                sum = vec3_step(sum, weights[k], sample_apply(bones[joints[k]], scaled));
                total += weights[k];
            }
            strided_set(pose.positions, 0, v, vec3_scale(1 / total, sum));
        }
        assert_done(twill_cloth_set_joints(sheet.cloth, matrices[0], JOINTS, NULL));
        swatch_run(world, 1);
        assert_between(sample_distance(&sheet, &pose), 0, 1e-4);
    }
    twill_world_destroy(world);
}

static void backstops_turn_with_the_joints(void **state) {
    (void)state;
    twill_world *world = start(NOTHING);
    float radii[COUNT];
    float weights[4 * COUNT] = {0};
    fill(radii, 5);
    for (uint32_t v = 0; v < COUNT; v++)
        weights[4 * v] = 1;
    const twill_transform over = sample_transform(V3(1, 0, 0), 2, NOTHING);
    const vec3 normal = sample_apply(over, V3(0, 1, 0));
    float matrix[16];
    float gravity[3];
    matrix_of(over, 1, matrix);
    set_leash(&sheet, NULL, radii, NULL);
    assert_done(twill_cloth_set_skin(sheet.cloth, (uint32_t[4 * COUNT]){0}, weights, 1, NULL));
    assert_done(twill_cloth_teleport(sheet.cloth, &over, false, NULL));
    strided_set(gravity, 0, 0, vec3_scale(-10, normal));
    assert_done(twill_world_set_gravity(world, gravity, NULL));
    for (uint32_t frame = 0; frame < 20; frame++) {
        if (frame >= 10)
            assert_done(twill_cloth_set_joints(sheet.cloth, matrix, 1, NULL));
        swatch_run(world, 1);
        assert_near(vec3_dot(swatch_center(&sheet), normal), 0, 1e-3);
    }
    twill_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cloth_falls_to_the_end_of_its_leash_and_rests),
        cmocka_unit_test(a_curtain_on_a_leash_hangs_as_a_chain_does),
        cmocka_unit_test(cloth_that_falls_on_to_its_leash_gains_no_energy),
        cmocka_unit_test(no_vertex_leaves_its_leash_in_violent_motion),
        cmocka_unit_test(a_leash_that_is_never_taut_changes_nothing),
        cmocka_unit_test(a_backstop_holds_cloth_at_its_distance_behind_the_pose),
        cmocka_unit_test(a_backstop_that_moves_pushes_the_cloth_ahead),
        cmocka_unit_test(the_hosts_pins_and_the_leashs_do_not_undo_each_other),
        cmocka_unit_test(joints_give_the_linear_blend_of_their_matrices),
        cmocka_unit_test(backstops_turn_with_the_joints),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
