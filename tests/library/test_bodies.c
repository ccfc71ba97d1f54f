/* Free bodies and their contacts against theory, in each dimension. */
#include "support/rigid.h"

#include <string.h>

#define EVERY_N(n) for (uint32_t n = 2; (n) <= 6; (n)++)

static double change_of(const float *before, const float *after, uint32_t count) {
    float apart[21];
    for (uint32_t i = 0; i < count; i++)
        apart[i] = after[i] - before[i];
    return rigid_length(apart, count) / rigid_length(before, count);
}

static void a_tumbling_box_keeps_its_momentum_and_energy(void **state) {
    (void)state;
    uint64_t seed = 1;
    EVERY_N(n) {
        twill_world *world = rigid_world(n, VN(0));
        sketch s = rigid_cube(1, VN(0));
        for (uint32_t i = 0; i < 15; i++) {
            s.part.half_size[i % 6] = 0.2F + 0.1F * (float)(i % 6);
            s.state.spin[i] = (float)(3 * swatch_random(&seed));
        }
        const twill_body *body = rigid_add(world, s);
        const twill_body_info before = rigid_info(body);
        swatch_run(world, 600);
        const twill_body_info after = rigid_info(body);
        const twill_body_state now = rigid_state(body);
        assert_between(change_of(before.angular_momentum, after.angular_momentum, 15), 0, 1e-5);
        assert_between(after.kinetic_energy / before.kinetic_energy, 0.999, 1.0002);
        double skew = 0;
        for (uint32_t i = 0; i < n * n; i++) {
            double sum = 0;
            for (uint32_t m = 0; m < n; m++)
                sum += now.rotation[i / n * n + m] * now.rotation[i % n * n + m];
            skew = fmax(skew, fabs(sum - (i / n == i % n)));
        }
        assert_between(skew, 0, 1e-5);
        twill_world_destroy(world);
    }
}

/* Rods, plates and boxes that are all but even, at up to 80 rad in a substep. */
static void a_fast_spin_gains_no_energy(void **state) {
    (void)state;
    const float lengths[] = {30, 9, 1.01F, 0.05F};
    uint64_t seed = 1;
    for (uint32_t trial = 0; trial < 3 * 4 * 8; trial++) {
        const uint32_t n = 3 + trial % 3;
        twill_world *world = rigid_world(n, VN(0));
        sketch s = rigid_slab(0.1F, 0, 0.1F * lengths[trial / 3 % 4], VN(0));
        for (uint32_t i = 0; i < 15; i++)
            s.state.spin[i] = (float)((40 << trial / 12) * swatch_random(&seed));
        const twill_body *body = rigid_add(world, s);
        const double energy = rigid_info(body).kinetic_energy;
        swatch_run(world, 20);
        assert_between(rigid_info(body).kinetic_energy / energy, 0.9, 1.02);
        twill_world_destroy(world);
    }
}

/* Euler's equations give a flip each 4.107 s, as an elliptic integral. */
static void a_box_flips_about_its_middle_axis(void **state) {
    (void)state;
    twill_world *world = rigid_world(3, VN(0));
    sketch s = rigid_cube(1, VN(0));
    memcpy(s.part.half_size, VN(0.5F, 1, 1.5F), sizeof s.part.half_size);
    memcpy(s.state.angular_velocity, VN(0.1F, 5), sizeof s.state.angular_velocity);
    const twill_body *body = rigid_add(world, s);
    double flips[3] = {0};
    double last = 1;
    for (uint32_t step = 0, count = 0; count < 3 && step < 1000; step++) {
        swatch_run(world, 1);
        const double up = rigid_state(body).rotation[4];
        if (up * last < 0)
            flips[count++] = (step + last / (last - up)) / 60;
        last = up;
    }
    assert_between((flips[2] - flips[0]) / 2 / 4.107, 0.995, 1.005);
    twill_world_destroy(world);
}

static void a_collision_keeps_both_momenta(void **state) {
    (void)state;
    EVERY_N(n) {
        twill_world *world = rigid_world(n, VN(0));
        sketch a = rigid_cube(1, VN(-1.5F, 0.4F, 0.2F, -0.1F));
        sketch b = rigid_cube(1, VN(0));
        a.state.velocity[0] = b.mass = 3;
        a.settings.restitution = 0.5F;
        rigid_turn(&a, n, 0, 1, 0.3);
        rigid_turn(&b, n, 0, n - 1, -0.2);
        rigid_add(world, a);
        const twill_body *struck = rigid_add(world, b);
        float before[21];
        float after[21];
        rigid_momentum(world, before);
        swatch_run(world, 20);
        rigid_momentum(world, after);
        assert_between(change_of(before, after, n), 0, 1e-5);
        assert_between(change_of(before + n, after + n, 15), 0, 1e-4);
        assert_between(rigid_state(struck).velocity[0], 0.4, 1.13);
        assert_between(rigid_energy(world, 0), 1.125, 4.5);
        twill_world_destroy(world);
    }
}

static void a_ball_rises_to_the_square_of_its_restitution(void **state) {
    (void)state;
    EVERY_N(n) {
        const float restitution = 0.4F + 0.1F * (float)n;
        twill_world *world = rigid_floored(n, 0.6F);
        sketch s = rigid_ball(0.1F, VN(0, 2.1F));
        s.settings.restitution = restitution;
        rigid_add(world, s);
        swatch_run(world, 55);
        assert_between((rigid_energy(world, G) / G - 0.1) / (2 * restitution * restitution), 0.96,
                       1.02);
        twill_world_destroy(world);
    }
}

static void friction_stops_holds_and_rolls(void **state) {
    (void)state;
    for (uint32_t n = 2; n <= 5; n++) {
        const float across = n > 2 ? 0.6F : 0;
        const float along = n > 2 ? 0.8F : 1;
        twill_world *world = rigid_floored(n, 0.25F);
        sketch slab = rigid_slab(1, 1, 0.2F, VN(0, 0.1F));
        sketch ball = rigid_ball(0.2F, VN(5, 0.2F));
        slab.settings.friction = ball.settings.friction = 1;
        slab.state.velocity[0] = ball.state.velocity[0] = 5 * along;
        slab.state.velocity[2] = ball.state.velocity[2] = 5 * across;
        const twill_body *slid = rigid_add(world, slab);
        const twill_body *rolled = rigid_add(world, ball);
        swatch_run(world, 80);
        assert_between(rigid_state(slid).position[0] / along / (25 / G), 0.98, 1.02);
        assert_between(rigid_state(rolled).velocity[0] / along / (5.0 * (n + 2) / (n + 4)), 0.998,
                       1.002);
        assert_done(twill_world_set_gravity_n(world, VN(4.5F * along, -10, 4.5F * across), NULL));
        swatch_run(world, 30);
        const double held = rigid_state(slid).position[0];
        swatch_run(world, 120);
        assert_between(rigid_state(slid).position[0] - held, -1e-4, 1e-4);
        twill_world_destroy(world);
    }
}

static void forces_impulses_and_damping_follow_newton(void **state) {
    (void)state;
    EVERY_N(n) {
        twill_world *world = rigid_world(n, VN(0, -10));
        sketch s = rigid_cube(1, VN(0));
        s.mass = 6;
        s.settings.gravity_scale = 0;
        twill_body *body = rigid_add(world, s);
        assert_done(twill_body_add_force(body, VN(0, 360), VN(0.5F), NULL));
        assert_done(twill_body_add_torque(body, VN(-120), NULL));
        swatch_run(world, 2);
        assert_between(rigid_state(body).velocity[1], 0.9999, 1.0001);
        assert_between(rigid_state(body).spin[0], 0.9999, 1.0001);
        twill_body_state now = rigid_state(body);
        now.position[1] += 1;
        assert_done(twill_body_add_impulse(body, VN(-3), now.position, NULL));
        assert_done(twill_body_add_angular_impulse(body, VN(1), NULL));
        assert_between(rigid_state(body).velocity[0], -0.5001, -0.4999);
        assert_between(rigid_state(body).spin[0], 4.999, 5.001);
        s.settings.linear_damping = 1;
        s.settings.angular_damping = 2;
        assert_done(twill_body_set_settings(body, &s.settings, NULL));
        swatch_run(world, 60);
        assert_between(rigid_state(body).velocity[1] / exp(-1), 0.999, 1.001);
        assert_between(rigid_state(body).spin[0] / (5 * exp(-2)), 0.999, 1.001);
        twill_world_destroy(world);
    }
}

static void a_fast_ball_is_stopped_by_a_thin_plate(void **state) {
    (void)state;
    twill_world *world = rigid_world(3, VN(0));
    sketch shot = rigid_ball(0.01F, VN(-7));
    shot.state.velocity[0] = 300;
    const twill_body *ball = rigid_add(world, shot);
    const twill_body *plate = rigid_add(world, rigid_slab(1, 0, 0.01F, VN(0)));
    swatch_run(world, 4);
    assert_between(rigid_state(plate).position[0] - rigid_state(ball).position[0], 0.01, 0.5);
    assert_between(rigid_state(plate).velocity[0], 149, 155);
    twill_world_destroy(world);
}

static void only_shared_layers_meet(void **state) {
    (void)state;
    twill_world *world = rigid_floored(3, 0.5F);
    sketch s = rigid_cube(1, VN(0, 0.5F));
    s.settings.layers = 3;
    rigid_add(world, s);
    s.state.position[1] = 1.5F;
    s.settings.layers = 6;
    twill_body *upper = rigid_add(world, s);
    swatch_run(world, 30);
    assert_between(rigid_state(upper).position[1], 1.495, 1.5);
    s.settings.layers = 4;
    assert_done(twill_body_set_settings(upper, &s.settings, NULL));
    swatch_run(world, 90);
    assert_between(rigid_state(upper).position[1], 0.495, 0.5);
    twill_world_destroy(world);
}

static void a_stack_sleeps_until_something_disturbs_it(void **state) {
    (void)state;
    for (uint32_t cause = 0; cause < 6; cause++) {
        twill_world *world = rigid_world(3, VN(0, -10));
        twill_collider *floor = rigid_floor(world, 0.5F);
        twill_body *cubes[3];
        for (uint32_t k = 0; k < 3; k++) {
            sketch s = rigid_cube(1, VN(0, 0.5F + (float)k));
            s.settings.sleep = true;
            cubes[k] = rigid_add(world, s);
        }
        swatch_run(world, 60);
        const uint64_t hash = twill_world_hash(world);
        swatch_run(world, 5);
        assert_true(rigid_info(cubes[2]).asleep && twill_world_hash(world) == hash);
        float force[3];
        assert_done(twill_collider_get_force(floor, force, NULL, NULL));
        assert_between(force[1], -30.1, -29.9);
        if (cause == 0)
            twill_body_destroy(cubes[0]);
        else if (cause == 1)
            twill_collider_destroy(floor);
        else if (cause == 2)
            swatch_move(floor, V3(0, -0.2, 0));
        else if (cause == 3)
            assert_done(twill_world_set_gravity_n(world, VN(0, 10), NULL));
        else if (cause == 4)
            assert_done(twill_body_add_impulse(cubes[0], VN(0, 9), NULL, NULL));
        else
            rigid_add(world, rigid_ball(0.1F, VN(0, 3.2F)));
        swatch_run(world, 10);
        assert_false(rigid_info(cubes[2]).asleep);
        if (cause < 5)
            assert_between(fabs(rigid_state(cubes[2]).position[1] - 2.5), 0.1, 0.5);
        twill_world_destroy(world);
    }
}

static void a_bounce_begins_and_ends_once(void **state) {
    (void)state;
    twill_world *world = rigid_world(3, VN(0, -10));
    const twill_collider *floor = rigid_floor(world, 0.5F);
    sketch s = rigid_ball(0.1F, VN(1, 0.9F));
    s.settings.restitution = 0.8F;
    rigid_add(world, s);
    s.settings.events = true;
    s.state.position[0] = 2;
    const twill_body *watched = rigid_add(world, s);
    twill_body_contact events[4];
    uint32_t total = 0;
    for (uint32_t step = 0, count = 0; step < 40; step++, total += count) {
        swatch_run(world, 1);
        assert_done(twill_world_get_body_events(world, events + total, sizeof *events, 4 - total,
                                                &count, NULL));
        assert_in_range(total + count, 0, 2);
    }
    assert_int_equal(total, 2);
    assert_true(events[0].touch == TWILL_TOUCH_BEGAN && events[1].touch == TWILL_TOUCH_ENDED);
    assert_true(events[0].body == watched && events[0].collider == floor && !events[0].other_body);
    assert_between(events[0].speed, 3.9, 4.1);
    assert_between(events[0].position[0], 1.999, 2.001);
    assert_between(events[0].normal[1], 0.999, 1.001);
    swatch_run(world, 240);
    assert_done(twill_world_get_body_contacts(world, events, sizeof *events, 4, &total, NULL));
    assert_int_equal(total, 2);
    assert_between(events[1].force[1], 9.99, 10.01);
    assert_between(events[1].depth, 0, 1e-3);
    twill_world_destroy(world);
}

static void a_moving_floor_carries_a_box(void **state) {
    (void)state;
    twill_world *world = rigid_world(3, VN(0, -10));
    twill_collider *floor = swatch_collider(world, swatch_box(V3(0, -1, 0), V3(5, 1, 5)));
    const twill_body *box = rigid_add(world, rigid_slab(1, 1, 0.2F, VN(0, 0.1F)));
    for (uint32_t step = 1; step <= 60; step++) {
        swatch_move(floor, V3(step / 60.0, step / 120.0, 0));
        swatch_run(world, 1);
    }
    assert_between(rigid_state(box).velocity[0], 0.999, 1.001);
    assert_between(rigid_state(box).position[1], 0.598, 0.601);
    twill_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tumbling_box_keeps_its_momentum_and_energy),
        cmocka_unit_test(a_fast_spin_gains_no_energy),
        cmocka_unit_test(a_box_flips_about_its_middle_axis),
        cmocka_unit_test(a_collision_keeps_both_momenta),
        cmocka_unit_test(a_ball_rises_to_the_square_of_its_restitution),
        cmocka_unit_test(friction_stops_holds_and_rolls),
        cmocka_unit_test(forces_impulses_and_damping_follow_newton),
        cmocka_unit_test(a_fast_ball_is_stopped_by_a_thin_plate),
        cmocka_unit_test(only_shared_layers_meet),
        cmocka_unit_test(a_stack_sleeps_until_something_disturbs_it),
        cmocka_unit_test(a_bounce_begins_and_ends_once),
        cmocka_unit_test(a_moving_floor_carries_a_box),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
