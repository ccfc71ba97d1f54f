/* The five joints against theory, in each dimension. */
#include "support/rigid.h"

#define EVERY_N(n) for (uint32_t n = 2; (n) <= 6; (n)++)

/* 1 kg and 1 m, along axis 0 from the origin. */
static twill_body *add_arm(twill_world *world) {
    return rigid_add(world, rigid_slab(0.1F, 0, 1, VN(0.5F)));
}

/* How far a body has turned out of the plane of its first `free_axes` axes. */
static double off_plane(uint32_t n, const twill_body *body, uint32_t free_axes) {
    const twill_body_state now = rigid_state(body);
    double most = 0;
    for (uint32_t i = 0; i < n * n; i++)
        if (i % n >= free_axes)
            most = fmax(most, fabs((double)now.rotation[i] - (i / n == i % n)));
    return most;
}

static void a_chain_bears_a_thousand_times_a_link(void **state) {
    (void)state;
    for (uint32_t n = 2; n <= 4; n++) {
        twill_world *world = rigid_world(n, VN(0, -(float)G));
        twill_joint *joints[20];
        twill_body *last = NULL;
        for (uint32_t k = 0; k < 20; k++) {
            sketch s = rigid_slab(0.1F, 0, 0.5F, VN(0.5F * (float)k + 0.25F));
            s.mass = k == 19 ? 1000 : 1;
            twill_body *link = rigid_add(world, s);
            joints[k] = rigid_join(
                world, rigid_link(n, TWILL_JOINT_POINT, link, last, VN(0.5F * (float)k)));
            last = link;
        }
        double stretch = 0;
        double gained = 0;
        double lowest = 0;
        for (uint32_t step = 0; step < 180; step++) {
            double gaps = 0;
            swatch_run(world, 1);
            for (uint32_t k = 0; k < 20; k++)
                gaps += rigid_joint_state(joints[k]).distance;
            stretch = fmax(stretch, gaps / 10);
            gained = fmax(gained, rigid_energy(world, G) / (1000 * G * 10));
            lowest = fmin(lowest, rigid_state(last).position[1]);
        }
        assert_between(stretch, 0, 0.015);
        assert_between(gained, 0, 0.005);
        assert_between(lowest, -9.9, -9.7);
        twill_world_destroy(world);
    }
}

static void joints_keep_both_momenta(void **state) {
    (void)state;
    for (uint32_t n = 2; n <= 5; n++) {
        twill_world *world = rigid_world(n, VN(0));
        twill_body *last = NULL;
        uint64_t seed = n;
        for (uint32_t k = 0; k < 6; k++) {
            sketch s = rigid_slab(0.3F, 0, 0.5F, VN((float)k));
            for (uint32_t i = 0; i < 6; i++)
                s.state.velocity[i] = s.state.spin[i] = (float)swatch_random(&seed);
            twill_body *body = rigid_add(world, s);
            joint_sketch link =
                rigid_link(n, (twill_joint_type)((k + 4) % 5), body, last, VN((float)k - 0.5F));
            link.def.anchor_b[0] = (float)k - 1;
            if (last)
                rigid_join(world, link);
            last = body;
        }
        float before[21];
        float after[21];
        rigid_momentum(world, before);
        const double energy = rigid_energy(world, 0);
        swatch_run(world, 120);
        rigid_momentum(world, after);
        for (uint32_t i = 0; i < 21; i++)
            after[i] -= before[i];
        assert_between(rigid_length(after, 21) / rigid_length(before, 21), 0, 1e-4);
        assert_between(rigid_energy(world, 0) / energy, 0.2, 1);
        twill_world_destroy(world);
    }
}

static void a_pendulum_keeps_its_period(void **state) {
    (void)state;
    twill_world *world = rigid_world(3, VN(1, -10));
    twill_body *bob = rigid_add(world, rigid_ball(0.01F, VN(0, -1)));
    rigid_join(world, rigid_link(3, TWILL_JOINT_DISTANCE, bob, NULL, VN(0, -1)));
    const double swing = atan(0.1);
    const double period = 2 * acos(-1) / sqrt(sqrt(101)) * (1 + swing * swing / 16);
    swatch_run(world, 255);
    assert_between(rigid_state(bob).position[0] / swing - (1 - cos(2 * acos(-1) * 4.25 / period)),
                   -0.03, 0.03);
    twill_world_destroy(world);
}

static void a_motor_keeps_its_speed_or_its_torque(void **state) {
    (void)state;
    EVERY_N(n) {
        twill_world *world = rigid_world(n, VN(0, -(float)G, 2, -1));
        twill_body *arm = add_arm(world);
        joint_sketch s = rigid_link(n, TWILL_JOINT_HINGE, arm, NULL, VN(0));
        s.settings.motor_speed = 8;
        s.settings.max_motor_torque = 50;
        twill_joint *hinge = rigid_join(world, s);
        swatch_run(world, 30);
        const double angle = rigid_joint_state(hinge).angle;
        swatch_run(world, 60);
        assert_between(rigid_joint_state(hinge).angle - angle, 7.98, 8.02);
        assert_between(off_plane(n, arm, 2), 0, 0.002);

        s.settings.motor_speed = -50;
        s.settings.max_motor_torque = 1;
        assert_done(twill_joint_set_settings(hinge, &s.settings, NULL));
        assert_done(twill_world_set_gravity_n(world, VN(0), NULL));
        swatch_run(world, 10);
        const double spin = rigid_state(arm).spin[0];
        swatch_run(world, 60);
        assert_between((spin - rigid_state(arm).spin[0]) * (1 + 0.0025) / 3, 0.98, 1.03);
        assert_between(rigid_joint_state(hinge).torque[0], -1.001, -0.999);
        twill_world_destroy(world);
    }
}

static void an_arm_rests_on_its_limit(void **state) {
    (void)state;
    EVERY_N(n) {
        twill_world *world = rigid_world(n, VN(0, n % 2 ? -10 : 10));
        joint_sketch s = rigid_link(n, TWILL_JOINT_HINGE, add_arm(world), NULL, VN(0));
        s.settings.min_angle = -0.5F;
        s.settings.max_angle = 0.5F;
        const twill_joint *hinge = rigid_join(world, s);
        const double side = n % 2 ? -1 : 1;
        swatch_run(world, 120);
        assert_between(side * rigid_joint_state(hinge).angle, 0.5, 0.502);
        assert_between(-side * rigid_joint_state(hinge).torque[0] / (5 * cos(0.5)), 0.99, 1.01);
        twill_world_destroy(world);
    }
}

static void a_hinge_axis_is_right_handed(void **state) {
    (void)state;
    uint64_t seed = 5;
    for (uint32_t trial = 0; trial < 8; trial++) {
        twill_world *world = rigid_world(3, VN(0));
        twill_body *body = rigid_add(world, rigid_cube(1, VN(0)));
        joint_sketch s = rigid_link(3, TWILL_JOINT_POINT, body, NULL, VN(0));
        s.def.type = TWILL_JOINT_HINGE;
        for (uint32_t i = 0; i < 3; i++)
            s.def.hinge_axis[i] = (float)swatch_random(&seed);
        s.settings.motor_speed = (float)rigid_length(s.def.hinge_axis, 3);
        s.settings.max_motor_torque = INFINITY;
        rigid_join(world, s);
        swatch_run(world, 20);
        for (uint32_t i = 0; i < 3; i++)
            assert_between(rigid_state(body).angular_velocity[i] - s.def.hinge_axis[i], -1e-3,
                           1e-3);
        twill_world_destroy(world);
    }
}

static void a_weld_holds_and_a_rope_goes_taut(void **state) {
    (void)state;
    EVERY_N(n) {
        twill_world *world = rigid_world(n, VN(0, -10));
        twill_body *arm = add_arm(world);
        twill_body *ball = rigid_add(world, rigid_ball(0.05F, VN(-5, -0.5F)));
        const twill_joint *weld =
            rigid_join(world, rigid_link(n, TWILL_JOINT_FIXED, arm, NULL, VN(0)));
        joint_sketch s = rigid_link(n, TWILL_JOINT_DISTANCE, ball, NULL, VN(-5, -0.5F));
        s.def.anchor_b[0] = -5;
        s.settings.min_distance = 0;
        s.settings.max_distance = 1;
        const twill_joint *rope = rigid_join(world, s);
        swatch_run(world, 12);
        assert_between(rigid_state(ball).velocity[1], -2.001, -1.999);
        swatch_run(world, 108);
        assert_between(rigid_joint_state(rope).distance, 1, 1.002);
        assert_between(rigid_state(arm).position[1], -0.002, 0);
        assert_between(rigid_joint_state(weld).force[1], 9.99, 10.01);
        assert_between(rigid_joint_state(weld).torque[0], 4.99, 5.01);
        twill_world_destroy(world);
    }
}

static void a_subspace_frees_only_its_axes(void **state) {
    (void)state;
    EVERY_N(n)
    for (uint32_t count = 1; count<n; count += n> 4 ? 2 : 1) {
        twill_world *world = rigid_world(n, VN(1, 1, 1, 1, 1, 1));
        sketch cube = rigid_cube(0.2F, VN(0));
        for (uint32_t p = 0; p < 15; p++)
            cube.state.spin[p] = 1;
        twill_body *body = rigid_add(world, cube);
        joint_sketch s = rigid_link(n, TWILL_JOINT_SUBSPACE, body, NULL, VN(0));
        s.def.axis_count = count;
        for (uint32_t k = 0; k < count; k++)
            s.def.axes[k * n + k] = 2;
        rigid_join(world, s);
        swatch_run(world, 60);
        const twill_body_state now = rigid_state(body);
        assert_between(now.velocity[0], 0.999, 1.001);
        assert_between(rigid_length(now.velocity + count, n - count), 0, 1e-3);
        assert_between(now.spin[0] - (count > 1), -0.02, 0.02);
        assert_between(off_plane(n, body, count), 0, 1e-3);
        twill_world_destroy(world);
    }
}

static void a_joint_breaks_at_its_rating(void **state) {
    (void)state;
    for (uint32_t trial = 0; trial < 8; trial++) {
        const uint32_t n = 3 + trial / 4;
        const bool weak = trial % 2;
        twill_world *world = rigid_world(n, VN(0, -10));
        twill_body *arm = add_arm(world);
        joint_sketch s = trial & 2 ? rigid_link(n, TWILL_JOINT_FIXED, arm, NULL, VN(0))
                                   : rigid_link(n, TWILL_JOINT_POINT, arm, NULL, VN(0.5F, 0.05F));
        *(trial & 2 ? &s.settings.break_torque : &s.settings.break_force) =
            (weak ? 0.9F : 1.1F) * (trial & 2 ? 5.0F : 10.0F);
        const twill_joint *joint = rigid_join(world, s);
        uint32_t reports = 0;
        for (uint32_t step = 0, count = 0; step < 60; step++, reports += count) {
            twill_joint *broken = NULL;
            swatch_run(world, 1);
            assert_done(twill_world_get_broken_joints(world, &broken, 1, &count, NULL));
            assert_ptr_equal(broken, count ? joint : NULL);
        }
        assert_between(reports, weak, weak);
        assert_int_equal(rigid_joint_state(joint).broken, reports);
        assert_between(rigid_state(arm).velocity[1], weak ? -10 : -1e-3, weak ? -9 : 1e-3);
        assert_between(rigid_joint_state(joint).broken_at, weak * 1e-3, 0.1);
        twill_world_destroy(world);
    }
}

static void jointed_bodies_touch_once_the_joint_is_gone(void **state) {
    (void)state;
    twill_world *world = rigid_world(3, VN(0));
    twill_body *a = rigid_add(world, rigid_ball(0.5F, VN(0.8F)));
    twill_body *b = rigid_add(world, rigid_ball(0.5F, VN(0)));
    twill_joint *rail = rigid_join(world, rigid_link(3, TWILL_JOINT_SUBSPACE, a, b, VN(0)));
    swatch_run(world, 30);
    assert_between(rigid_fastest(world), 0, 1e-5);
    twill_joint_destroy(rail);
    swatch_run(world, 30);
    assert_between(rigid_state(a).position[0] - rigid_state(b).position[0], 0.99, 1.6);
    twill_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_chain_bears_a_thousand_times_a_link),
        cmocka_unit_test(joints_keep_both_momenta),
        cmocka_unit_test(a_pendulum_keeps_its_period),
        cmocka_unit_test(a_motor_keeps_its_speed_or_its_torque),
        cmocka_unit_test(an_arm_rests_on_its_limit),
        cmocka_unit_test(a_hinge_axis_is_right_handed),
        cmocka_unit_test(a_weld_holds_and_a_rope_goes_taut),
        cmocka_unit_test(a_subspace_frees_only_its_axes),
        cmocka_unit_test(a_joint_breaks_at_its_rating),
        cmocka_unit_test(jointed_bodies_touch_once_the_joint_is_gone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
