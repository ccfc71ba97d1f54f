/* A mesh collider that follows joints. */
#include "support/swatch.h"

#include <stdlib.h>
#include <string.h>

static swatch cloth, body;
static uint32_t joints[4 * SWATCH_MOST];
static float weights[4 * SWATCH_MOST];

/* A ball whose top follows joint 1. The weights sum to 2. */
static twill_collider_def skinned_ball(void) {
    twill_collider_def def = swatch_ball(&body, 4, 0.125);
    for (size_t v = 0; v < body.vertex_count; v++) {
        joints[4 * v + 2] = 1;
        weights[4 * v + 2] = 1 + 8 * body.positions[3 * v + 1];
        weights[4 * v] = 2 - weights[4 * v + 2];
    }
    def.joints = joints;
    def.weights = weights;
    def.joint_count = 2;
    return def;
}

static void pose(twill_collider *collider, bool by_joints, uint32_t step) {
    const float lift = 0.002F * (float)step;
    const float lean = 0.004F * (float)step;
    const float matrices[2][16] = {{[0] = 1, [5] = 1, [10] = 1, [15] = 1},
                                   {[0] = 1, [4] = lean, [5] = 1, [10] = 1, [13] = lift, [15] = 1}};
    static float posed[3 * SWATCH_MOST];
    memcpy(posed, body.positions, sizeof posed);
    for (size_t v = 0; v < body.vertex_count; v++) {
        posed[3 * v] += weights[4 * v + 2] / 2 * lean * posed[3 * v + 1];
        posed[3 * v + 1] += weights[4 * v + 2] / 2 * lift;
    }
    assert_done(by_joints ? twill_collider_set_joints(collider, matrices[0], 2, NULL)
                          : twill_collider_deform(collider, posed, 0, NULL));
}

static twill_world *dressed(twill_contact_kind kind, twill_collider **collider) {
    twill_world *world = swatch_world(V3(0, -9.81, 0));
    *collider = swatch_collider(world, skinned_ball());
    swatch_level(&cloth, 7, 0.15, 0.14);
    cloth.settings.contact = kind;
    swatch_place(world, &cloth);
    return world;
}

static void cloth_rides_on_it_as_on_the_mesh_that_a_host_skins(void **state) {
    (void)state;
    for (uint32_t kind = 0; kind < 2; kind++) {
        vec3 centers[2];
        for (uint32_t by_joints = 0; by_joints < 2; by_joints++) {
            twill_collider *collider = NULL;
            twill_world *world = dressed((twill_contact_kind)kind, &collider);
            for (uint32_t step = 1; step <= 30; step++) {
                pose(collider, by_joints, step);
                swatch_run(world, 1);
            }
            centers[by_joints] = swatch_center(&cloth);
            assert_between(swatch_highest(&cloth), 0.125 + 0.055, 0.125 + 0.08);
            twill_world_destroy(world);
        }
        assert_between(vec3_length(vec3_sub(centers[0], centers[1])), 0, 2e-3);
    }
}

static void a_snapshot_holds_its_pose_and_the_next(void **state) {
    (void)state;
    twill_collider *collider = NULL;
    twill_world *world = dressed(TWILL_CONTACT_QUICK, &collider);
    size_t bytes = 0;
    swatch_run(world, 8);
    pose(collider, true, 4);
    assert_done(twill_world_save(world, NULL, 0, &bytes, NULL));
    void *saved = malloc(bytes);
    assert_done(twill_world_save(world, saved, bytes, &bytes, NULL));
    swatch_run(world, 3);
    const uint64_t unbroken = twill_world_hash(world);
    twill_world_destroy(world);
    world = dressed(TWILL_CONTACT_EXACT, &collider);
    assert_done(twill_world_restore(world, saved, bytes, NULL));
    free(saved);
    swatch_run(world, 3);
    assert_int_equal(twill_world_hash(world), unbroken);
    twill_world_destroy(world);
}

static void assert_refused(twill_status status, const twill_error *error, const char *words) {
    assert_int_equal(status, TWILL_INVALID_ARGUMENT);
    assert_non_null(strstr(error->message, words));
}

static void bad_skins_and_poses_are_refused_by_name(void **state) {
    (void)state;
    twill_collider *collider = NULL;
    twill_collider *other = NULL;
    twill_world *world = dressed(TWILL_CONTACT_QUICK, &collider);
    twill_error error;
    float matrices[32] = {0};
    twill_collider_def def = skinned_ball();
    def.joint_count = 1;
    assert_refused(twill_collider_create(world, &def, &other, &error), &error, "joints[2]");
    def.joint_count = 2;
    def.shape = TWILL_SHAPE_HULL;
    assert_refused(twill_collider_create(world, &def, &other, &error), &error, "only a mesh");
    def.shape = TWILL_SHAPE_MESH;
    weights[12] = weights[14] = 0;
    assert_refused(twill_collider_create(world, &def, &other, &error), &error, "vertex 3");
    assert_refused(twill_collider_set_joints(collider, matrices, 1, &error), &error, "has 2");
    matrices[17] = NAN;
    assert_refused(twill_collider_set_joints(collider, matrices, 2, &error), &error, "[17]");
    other = swatch_collider(world, swatch_as_mesh(&body));
    assert_refused(twill_collider_set_joints(other, matrices, 2, &error), &error, "no skin");
    cloth.settings.contact = (twill_contact_kind)2;
    assert_refused(twill_cloth_set_settings(cloth.cloth, &cloth.settings, &error), &error,
                   "contact is 2");
    twill_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cloth_rides_on_it_as_on_the_mesh_that_a_host_skins),
        cmocka_unit_test(a_snapshot_holds_its_pose_and_the_next),
        cmocka_unit_test(bad_skins_and_poses_are_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
