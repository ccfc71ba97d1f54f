/* The calls on bodies and joints: their forms, their refusals, and what the solver survives. */
#include "support/rigid.h"

#include <stdlib.h>
#include <string.h>

static twill_error refusal;

#define assert_refused(call, words)                                                                \
    do {                                                                                           \
        assert_int_not_equal(call, TWILL_OK);                                                      \
        if (!strstr(refusal.message, words))                                                       \
            fail_msg("\"%s\" lacks \"%s\"", refusal.message, words);                               \
    } while (0)

static twill_status try_body(twill_world *world, sketch s) {
    const twill_body_def def = {sizeof def, &s.part, 1, s.mass, 1000, &s.state, &s.settings};
    twill_body *body = NULL;
    return twill_body_create(world, &def, &body, &refusal);
}

static twill_status try_joint(twill_world *world, joint_sketch s) {
    twill_joint *joint = NULL;
    s.def.settings = &s.settings;
    return twill_joint_create(world, &s.def, &joint, &refusal);
}

#define BAD_BODY(change, words)                                                                    \
    s = rigid_cube(1, VN(0)), (change);                                                            \
    assert_refused(try_body(world, s), words)

static void a_bad_body_is_refused_by_name(void **state) {
    (void)state;
    twill_world *world = rigid_world(4, VN(0));
    sketch s;
    BAD_BODY(s.mass = -1, "mass is -1");
    BAD_BODY((s = rigid_cube(1e4F, VN(0)), s.mass = 0), "density");
    BAD_BODY(s.part.shape = TWILL_SHAPE_MESH, "parts[0].shape");
    BAD_BODY(s.part.half_size[3] = 0, "half_size");
    BAD_BODY(s.part.size = 8, "parts[0].size");
    BAD_BODY(s.state.position[3] = NAN, "state.position");
    BAD_BODY(s.state.spin[5] = 1e6F, "state.spin");
    BAD_BODY(s.state.rotation[0] = 1, "row 1 has length 0");
    BAD_BODY((rigid_turn(&s, 4, 0, 1, 1), s.state.rotation[15] = -1), "mirrors");
    BAD_BODY(s.state.quaternion[3] = 1, "is for 3 dimensions");
    BAD_BODY(s.settings.restitution = 2, "restitution");
    assert_int_equal(twill_world_body_count(world), 0);
    twill_body *body = rigid_add(world, rigid_cube(1, VN(0)));
    assert_refused(twill_body_add_impulse(body, VN(1e6F), NULL, &refusal), "past 100000 m/s");
    assert_refused(twill_body_add_force(body, NULL, NULL, &refusal), "force is NULL");
    assert_refused(twill_world_read_bodies(world, 1, 1,
                                           &(twill_body_arrays){.size = sizeof(twill_body_arrays)},
                                           &refusal),
                   "has 1 bodies");
    assert_between(rigid_fastest(world), 0, 0);
    twill_world_destroy(world);

    twill_world_def def;
    twill_world_defaults(&def, sizeof def);
    def.dimensions = 7;
    assert_refused(twill_world_create(&def, &world, &refusal), "dimensions is 7");
}

#define BAD_JOINT(type, change, words)                                                             \
    s = rigid_link(3, type, a, NULL, VN(1)), (change);                                             \
    assert_refused(try_joint(world, s), words)

static void a_bad_joint_is_refused_with_the_cause(void **state) {
    (void)state;
    twill_world *world = rigid_world(3, VN(0));
    twill_world *other = rigid_world(3, VN(0));
    twill_body *a = rigid_add(world, rigid_cube(1, VN(0)));
    joint_sketch s;
    BAD_JOINT(TWILL_JOINT_POINT, s.def.a = NULL, "a is NULL");
    BAD_JOINT(TWILL_JOINT_POINT, s.def.b = a, "the same body");
    BAD_JOINT(TWILL_JOINT_POINT, s.def.b = rigid_add(other, rigid_cube(1, VN(0))), "another world");
    BAD_JOINT(TWILL_JOINT_POINT, s.settings.max_motor_torque = 1, "no hinge");
    BAD_JOINT(TWILL_JOINT_FIXED, s.settings.break_force = NAN, "break_force");
    BAD_JOINT(TWILL_JOINT_DISTANCE, s.def.anchor_b[0] = 1, "use a point joint");
    BAD_JOINT(TWILL_JOINT_DISTANCE, (s.settings.min_distance = 2, s.settings.max_distance = 1),
              "over max_distance");
    BAD_JOINT(TWILL_JOINT_HINGE, s.def.axes[3] = 0.1F, "not perpendicular");
    BAD_JOINT(TWILL_JOINT_HINGE, s.def.axes[4] = 0, "length 0");
    BAD_JOINT(TWILL_JOINT_HINGE, s.def.hinge_axis[0] = 1, "both set");
    BAD_JOINT(TWILL_JOINT_HINGE, (s.settings.min_angle = 1, s.settings.max_angle = 0),
              "over max_angle");
    BAD_JOINT(TWILL_JOINT_SUBSPACE, s.def.axis_count = 4, "1 to 3");
    assert_int_equal(twill_world_joint_count(world), 0);
    twill_world_destroy(world);
    twill_world_destroy(other);
}

/* Two balls of 1 kg and radius 1, at (1, 0, 0) and (3, 2, 0). */
static void a_compound_is_read_in_its_own_space(void **state) {
    (void)state;
    twill_world *world = rigid_world(3, VN(0));
    sketch s = rigid_ball(1, VN(5, 6, 7));
    twill_part parts[2] = {s.part, s.part};
    memcpy(parts[0].position, VN(1), sizeof s.part.position);
    memcpy(parts[1].position, VN(3, 2), sizeof s.part.position);
    memcpy(s.state.quaternion, VN(0, 0.6F, 0, 0.8F), sizeof s.state.quaternion);
    s.state.angular_velocity[1] = 2;
    twill_body *body = NULL;
    const twill_body_def def = {sizeof def, parts, 2, 2, 0, &s.state, NULL};
    assert_done(twill_body_create(world, &def, &body, NULL));
    const twill_body_info info = rigid_info(body);
    twill_body_state now = rigid_state(body);
    float matrix[16];
    const twill_body_arrays arrays = {.size = sizeof arrays, .matrices = matrix};
    assert_done(twill_world_read_bodies(world, 0, 1, &arrays, NULL));
    const float *inertia = VN(4.8F, 0, 0, 0, 2.8F, 2, 0, 2, 2.8F);
    const float *rotation = VN(0.28F, 0, 0.96F, 0, 1, 0, -0.96F, 0, 0.28F);
    for (uint32_t i = 0; i < 9; i++) {
        assert_between(info.inertia[i] - inertia[i], -1e-5, 1e-5);
        assert_between(info.center[i % 3] - VN(2, 1)[i % 3], -1e-6, 1e-6);
        assert_between(now.rotation[i] - rotation[i], -1e-6, 1e-6);
        assert_between(matrix[i % 3 * 4 + i / 3] - rotation[i], -1e-6, 1e-6);
        assert_between(matrix[12 + i % 3] - s.state.position[i % 3], -1e-5, 1e-5);
        assert_between(now.quaternion[i % 4] - s.state.quaternion[i % 4], -1e-6, 1e-6);
        assert_between(now.spin[i % 3] - VN(0, -2)[i % 3], -1e-5, 1e-5);
    }
    memcpy(now.quaternion, VN(0, 0, 0, 1), sizeof now.quaternion);
    now.angular_velocity[2] = 3;
    assert_done(twill_body_set_state(body, &now, NULL));
    assert_between(rigid_state(body).rotation[0], 0.99999, 1.00001);
    assert_between(rigid_state(body).spin[0], 2.9999, 3.0001);
    memcpy(now.quaternion, VN(1), sizeof now.quaternion);
    assert_refused(twill_body_set_state(body, &now, &refusal), "differ");
    twill_world_destroy(world);
}

static void rows_that_cannot_be_met_stay_calm(void **state) {
    (void)state;
    twill_world *world = rigid_floored(3, 0.5F);
    twill_collider *press = swatch_collider(world, swatch_box(V3(0, 3, 0), V3(1, 1, 1)));
    twill_body *torn = rigid_add(world, rigid_cube(1, VN(5, 5)));
    rigid_add(world, rigid_cube(1, VN(0, 0.5F)));
    rigid_add(world, rigid_cube(1, VN(0, 1.5F)));
    for (uint32_t side = 0; side < 2; side++) {
        joint_sketch s = rigid_link(3, TWILL_JOINT_DISTANCE, torn, NULL, VN(4.5F + (float)side, 5));
        memcpy(s.def.anchor_b, VN(10 * (float)side, 5), sizeof s.def.anchor_b);
        s.settings.max_distance = 4;
        rigid_join(world, s);
    }
    for (uint32_t step = 0; step < 300; step++) {
        swatch_move(press, V3(0, -0.002 * (step < 100 ? step : step < 200 ? 100 : 0), 0));
        swatch_run(world, 1);
        assert_between(rigid_fastest(world), 0, step < 200 ? 1 : 8);
    }
    assert_between(rigid_state(twill_world_body(world, 2)).position[1], 1.49, 1.51);
    twill_world_destroy(world);
}

static void bodies_that_start_inside_each_other_part_gently(void **state) {
    (void)state;
    twill_world *world = rigid_floored(3, 0.5F);
    for (uint32_t k = 0; k < 8; k++)
        rigid_add(world, k % 2 ? rigid_cube(1, VN(0.05F * (float)k, 0.3F))
                               : rigid_ball(0.5F, VN(0, 0.3F, 0.05F * (float)k)));
    for (uint32_t step = 0; step < 240; step++) {
        swatch_run(world, 1);
        assert_between(rigid_fastest(world), 0, 8);
    }
    for (uint32_t k = 0; k < 8; k++)
        assert_between(rigid_state(twill_world_body(world, k)).position[1], 0.49, 4);
    twill_world_destroy(world);
}

static void any_length_of_step_keeps_a_stack(void **state) {
    (void)state;
    twill_world *world = rigid_floored(3, 0.5F);
    const twill_body *top = NULL;
    uint64_t seed = 2;
    for (uint32_t k = 0; k < 5; k++)
        top = rigid_add(world, rigid_cube(0.5F, VN(1e4F, 0.3F + 0.6F * (float)k)));
    for (uint32_t step = 0; step < 200; step++)
        assert_done(twill_world_step(world, (float)pow(10, 1.3 * swatch_random(&seed) - 2), NULL));
    assert_between(rigid_state(top).position[1], 2.24, 2.251);
    assert_between(rigid_state(top).position[0], 9999.99, 10000.01);
    twill_world_destroy(world);
}

typedef struct ration {
    uint32_t left;
    size_t out;
} ration;

static void *allocate(void *user, size_t size, size_t alignment) {
    ration *r = user;
    if (r->left-- == 0)
        return NULL;
    r->out += size;
    char *raw = malloc(size + 2 * alignment);
    char *given = raw + 2 * alignment - (uintptr_t)raw % alignment;
    memcpy(given - sizeof raw, &raw, sizeof raw);
    return given;
}

static void release(void *user, void *memory, size_t size) {
    char *raw = NULL;
    memcpy(&raw, (char *)memory - sizeof raw, sizeof raw);
    ((ration *)user)->out -= size;
    free(raw);
}

static void any_allocation_may_fail(void **state) {
    (void)state;
    for (uint32_t which = 0, failures = 1; failures > 0; which++) {
        ration r = {UINT32_MAX, 0};
        twill_world_def def;
        twill_world *world = NULL;
        twill_world_defaults(&def, sizeof def);
        def.allocator = (twill_allocator){.allocate = allocate, .release = release, .user = &r};
        assert_done(twill_world_create(&def, &world, NULL));
        rigid_floor(world, 0.5F);
        r.left = which;
        failures = 0;
        for (uint32_t k = 0; k < 3; k++) {
            sketch s = rigid_cube(1, VN(0, 0.5F + (float)k));
            s.settings.events = true;
            while (try_body(world, s) != TWILL_OK)
                failures++;
        }
        failures += try_joint(world, rigid_link(3, TWILL_JOINT_POINT, twill_world_body(world, 2),
                                                NULL, VN(0))) != TWILL_OK;
        for (uint32_t step = 0; step < 3; step++)
            failures += twill_world_step(world, SWATCH_STEP, &refusal) != TWILL_OK;
        assert_between(failures, r.left > which, r.left > which);
        assert_between(rigid_fastest(world), 0, 0.5);
        twill_world_destroy(world);
        assert_int_equal(r.out, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bad_body_is_refused_by_name),
        cmocka_unit_test(a_bad_joint_is_refused_with_the_cause),
        cmocka_unit_test(a_compound_is_read_in_its_own_space),
        cmocka_unit_test(rows_that_cannot_be_met_stay_calm),
        cmocka_unit_test(bodies_that_start_inside_each_other_part_gently),
        cmocka_unit_test(any_length_of_step_keeps_a_stack),
        cmocka_unit_test(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
