/* The pull to the pose, local damping, and the limits on what cloth feels of its frame. */
#include "support/sample.h"

#define TURN 6.283185307179586

static swatch sheet, twin;
static float frequencies[SWATCH_MOST], pose[3 * SWATCH_MOST];

static void pull(const swatch *s, float frequency) {
    for (uint32_t v = 0; frequency >= 0 && v < s->vertex_count; v++)
        frequencies[v] = frequency;
    const twill_leash_def leash = {.size = sizeof leash, .frequencies = frequencies};
    assert_done(twill_cloth_set_leash(s->cloth, &leash, NULL));
}

static void run_for(twill_world *world, double seconds, double rate) {
    for (long frame = 0; frame < lround(seconds * rate); frame++)
        assert_done(twill_world_step(world, (float)(1 / rate), NULL));
}

static void a_pull_sags_by_its_frequency_alone(void **state) {
    (void)state;
    static const float all[] = {0.7F, 1.5F, 4, 11, 30, 3};
    static const double rates[] = {24, 60, 200};
    for (uint32_t k = 0; k < 2 * COUNT_OF(all); k++) {
        const double omega = TURN * all[k / 2];
        sample_level(&sheet, 5 + k % 4);
        sample_roughen(&sheet, 5 + k % 4, k);
        if (k % 5 == 0)
            swatch_extend(&sheet, 3, 3, V3(2, 0, 0), V3(0.2, 0, 0), V3(0, 0, 0.2));
        sheet.fabric.density = k % 2 ? 0.02F : 3;
        sheet.fabric.shear = k % 3 ? 0 : 30;
        sheet.settings.quality = (twill_quality)(k % 3);
        sheet.settings.multilevel = k % 4 == 3 ? TWILL_MULTILEVEL_ON : TWILL_MULTILEVEL_AUTO;
        sheet.settings.linear_damping = (float)fmin(omega, 10);
        twill_world *world = sample_start(&sheet, DOWN, 0);
        pull(&sheet, all[k / 2]);
        run_for(world, 3, rates[k % 3]);
        assert_close(swatch_lowest(&sheet), -GRAVITY / (omega * omega), 0.01);
        assert_close(swatch_highest(&sheet), -GRAVITY / (omega * omega), 0.01);
        twill_world_destroy(world);
    }
}

/* In its own plane, where the fabric's stiff rows would drag on sweeps that had not converged. */
static void a_pulled_sheet_swings_at_its_frequency(void **state) {
    (void)state;
    for (uint32_t k = 1; k <= 4; k++) {
        const double omega = TURN * 0.5 * k;
        sample_level(&sheet, 4 * k);
        twill_world *world = sample_start(&sheet, NOTHING, 0);
        const real middle = swatch_center(&sheet).x;
        pull(&sheet, 0.5F * (float)k);
        swatch_throw(&sheet, V3(0.1 * omega, 0, 0));
        for (uint32_t frame = 1; frame <= 240 / k; frame++) {
            run_for(world, 1.0 / 120, 120);
            assert_near(swatch_center(&sheet).x - middle, 0.1 * sin(omega * frame / 120), 0.004);
        }
        twill_world_destroy(world);
    }
}

/* With a force on each vertex in proportion to its own stiffness, a sheet hangs level. Springs that
 * were painted on the wrong vertices would tilt or dent it. */
static void a_painted_pull_is_each_vertexs_own(void **state) {
    (void)state;
    static float forces[3 * 25];
    sample_level(&sheet, 5);
    sheet.settings.linear_damping = 8;
    twill_world *world = sample_start(&sheet, NOTHING, 0);
    double areas[25] = {0};
    for (uint32_t k = 0; k < 3 * sheet.triangle_count; k++)
        areas[sheet.triangles[k]] += 0.25 * 0.25 / 6;
    for (uint32_t v = 0; v < 25; v++) {
        frequencies[v] = (float)(1 + v * 7 % 4);
        forces[3 * v + 1] = (float)(0.05 * 0.2 * areas[v] * pow(TURN * frequencies[v], 2));
    }
    pull(&sheet, -1);
    assert_done(twill_cloth_set_forces(sheet.cloth, forces, 0, NULL));
    swatch_run(world, 300);
    assert_near(swatch_lowest(&sheet), 0.05, 1e-3);
    assert_near(swatch_highest(&sheet), 0.05, 1e-3);

    /* A new leash takes the pull away. */
    pull(&sheet, 0);
    swatch_run(world, 60);
    assert_between(swatch_highest(&sheet), 0.3, 100);
    twill_world_destroy(world);
}

static void give_pose(const swatch *s, const swatch *rest, twill_transform by) {
    for (uint32_t v = 0; v < s->vertex_count; v++)
        strided_set(pose, 0, v, sample_apply(by, strided_get(rest->positions, 0, v)));
    assert_done(twill_cloth_set_pose(s->cloth, pose, 0, NULL, 0, NULL));
}

static void the_firmest_pull_holds_a_curtain_on_a_pose_that_spins(void **state) {
    (void)state;
    sample_level(&sheet, 12);
    twin = sheet;
    twill_world *world = sample_start(&sheet, DOWN, 1);
    pull(&sheet, TWILL_MAX_FREQUENCY);
    for (uint32_t frame = 1; frame <= 40; frame++) {
        give_pose(&sheet, &twin, sample_transform(V3(0, 0.6, 0.8), 0.002 * frame * frame, NOTHING));
        swatch_run(world, 1);
        for (uint32_t v = 0; v < 144; v += 13)
            assert_at(swatch_at(&sheet, v), strided_get(pose, 0, v), 1e-4);
    }
    twill_world_destroy(world);
}

static void move_frame(const swatch *s, twill_transform to) {
    assert_done(twill_cloth_move_frame(s->cloth, &to, NULL));
}

/* The frame, or else the pose, goes at 3 m/s. The sheet starts 2 m/s faster, and falls. */
static void local_damping_decays_at_its_rate_in_any_step(void **state) {
    (void)state;
    for (uint32_t k = 0; k < 8; k++) {
        const double rate = k & 1 ? 25 : 140;
        const double damping = k & 2 ? 1.5 : 6;
        sample_level(&sheet, 4);
        sheet.settings.local_damping = (float)damping;
        twin = sheet;
        twill_world *world = sample_start(&sheet, DOWN, 0);
        if (k & 4)
            pull(&sheet, 0);
        else
            move_frame(&sheet, swatch_shift(NOTHING));
        real height = 0;
        for (uint32_t frame = 1; frame <= 5 * rate; frame++) {
            const twill_transform at = swatch_shift(V3(3 * frame / rate, 0, 0));
            if (k & 4)
                give_pose(&sheet, &twin, at);
            else
                move_frame(&sheet, at);
            if (frame == 2)
                swatch_throw(&sheet, V3(5, 0, 0));
            run_for(world, 1 / rate, rate);
            if (frame >= 2)
                assert_near(sample_velocity(&sheet, 5).x,
                            3 + 2 * exp(-damping * (frame - 1) / rate), 0.003);
            height = frame == 4 * rate ? swatch_center(&sheet).y : height;
        }
        assert_close(height - swatch_center(&sheet).y, GRAVITY / damping, 0.015);
        twill_world_destroy(world);
    }
}

/* A stiff flap that hangs from a hinge, which its root takes round a circle. */
static twill_world *hang_flap(swatch *s, double radius) {
    swatch_lay(s, 2, 5, V3(-0.1, 0, radius), V3(0.2, 0, 0), V3(0, -0.2, 0));
    s->fabric.bend[0] = s->fabric.bend[1] = 0;
    s->settings.local_damping = 5;
    return sample_start(s, DOWN, 2);
}

static void carry_flap(const swatch *s, twill_transform root, double radius, bool framed) {
    float pins[6];
    for (uint32_t v = 0; v < 2; v++)
        strided_set(pins, 0, v, sample_apply(root, V3(0.2 * v - 0.1, 0, radius)));
    assert_done(twill_cloth_move_pins(s->cloth, (const uint32_t[]){0, 1}, pins, 0, 2, NULL));
    if (framed)
        move_frame(s, root);
}

/* From the middle of the hinge to that of the hem, on the root's axes. */
static vec3 hang_of(swatch *s, double angle) {
    const vec3 drop = vec3_sub(vec3_add(swatch_at(s, 8), swatch_at(s, 9)),
                               vec3_add(swatch_at(s, 0), swatch_at(s, 1)));
    return sample_apply(sample_transform(V3(0, 1, 0), -angle, NOTHING), vec3_scale(0.5F, drop));
}

/* It leans out by the pull of the circle, and trails by nothing. Damping against the world would
 * drag it back by 45 degrees. */
static void cloth_that_is_damped_locally_does_not_trail_on_a_circle(void **state) {
    (void)state;
    for (uint32_t framed = 0; framed < 2; framed++) {
        twill_world *world = hang_flap(&sheet, 4);
        double angle = 0;
        for (uint32_t frame = 0; frame < 240; frame++) {
            angle += fmin(frame / 30.0, 1) * 0.5 / 60;
            carry_flap(&sheet, sample_transform(V3(0, 1, 0), angle, NOTHING), 4, framed);
            swatch_run(world, 1);
        }
        const vec3 hang = hang_of(&sheet, angle);
        assert_near(hang.x, 0, 5e-4);
        assert_close(hang.z / -hang.y, 0.5 * 0.5 * 4 / GRAVITY, 0.04);
        twill_world_destroy(world);
    }
}

static void with_nothing_to_go_by_local_damping_leaves_rigid_motion(void **state) {
    (void)state;
    sample_level(&sheet, 6);
    sheet.fabric.bend[0] = sheet.fabric.bend[1] = 0;
    sheet.settings.local_damping = 8;
    twill_world *world = sample_start(&sheet, NOTHING, 0);
    uint64_t seed = 5;
    for (uint32_t v = 0; v < 36; v++) {
        const vec3 at = strided_get(sheet.positions, 0, v);
        strided_set(pose, 0, v, V3(2 + at.z, 0.3 * swatch_random(&seed), -at.x));
    }
    assert_done(twill_cloth_set_velocities(sheet.cloth, pose, 0, NULL));
    const sample_totals before = sample_add_up(&sheet, 0);
    swatch_run(world, 60);
    const sample_totals after = sample_add_up(&sheet, 0);
    assert_at(after.momentum, before.momentum, 1e-5);
    assert_at(after.spin, before.spin, 0.02 * vec3_length(before.spin));
    for (uint32_t v = 0; v < 36; v++)
        assert_near(sample_velocity(&sheet, v).y, after.momentum.y / after.mass, 0.08);
    twill_world_destroy(world);
}

/* Seen from the root, a flap that is taken far past a limit must hang as one that is kept at it. */
static vec3 hang_behind(double speed, double spin, bool limited, uint32_t kind) {
    swatch_lay(&sheet, 2, 5, V3(-0.1, 0, 0.3), V3(0.2, 0, 0), V3(0, -0.2, 0));
    sheet.fabric.bend[0] = sheet.fabric.bend[1] = 0;
    sheet.fabric.drag = kind == 0 ? 1 : 0;
    sheet.settings.linear_damping = kind == 1 ? 2 : 0;
    sheet.settings.linear_inertia = sheet.settings.angular_inertia = kind == 2 ? 0.5F : 1;
    sheet.settings.local_damping = 4;
    sheet.settings.speed_limit = limited ? 2 : 0;
    sheet.settings.spin_limit = limited ? 2.5F : 0;
    twill_world *world = sample_start(&sheet, DOWN, 2);
    double angle = 0;
    double way = 0;
    for (uint32_t frame = 0; frame < 200; frame++) {
        angle += fmin(frame / 40.0, 1) * spin / 60;
        way += fmin(frame / 40.0, 1) * speed / 60;
        carry_flap(&sheet, sample_transform(V3(0, 1, 0), angle, V3(0, 0, way)), 0.3, true);
        swatch_run(world, 1);
    }
    assert_int_equal(swatch_health(&sheet).pops, 0);
    const vec3 hang = hang_of(&sheet, angle);
    twill_world_destroy(world);
    return hang;
}

static void cloth_feels_no_more_than_its_limits(void **state) {
    (void)state;
    for (uint32_t kind = 0; kind < 3; kind++) {
        const vec3 running = hang_behind(2, 0, false, kind);
        const vec3 turning = hang_behind(0, 2.5, false, kind);
        assert_between(running.z, -0.2, kind == 2 ? 1e-3 : -0.05);
        assert_between(turning.z, 0.015, 0.06);
        assert_at(hang_behind(40, 0, true, kind), running, 0.003);
        assert_at(hang_behind(0, 9, true, kind), turning, 0.006);
        assert_between(hang_behind(0, 9, false, kind).z, 0.15, 0.2);
        assert_at(hang_behind(1.5, 2, true, kind), hang_behind(1.5, 2, false, kind), 0);
    }
}

static void bad_values_are_refused_by_name(void **state) {
    (void)state;
    static const struct {
        const char *name;
        size_t offset;
    } fields[] = {{"local_damping", offsetof(twill_cloth_settings, local_damping)},
                  {"speed_limit", offsetof(twill_cloth_settings, speed_limit)},
                  {"spin_limit", offsetof(twill_cloth_settings, spin_limit)},
                  {"leash_scale", offsetof(twill_cloth_settings, leash_scale)},
                  {"reel_speed", offsetof(twill_cloth_settings, reel_speed)}};
    const float bad[] = {-1, NAN, INFINITY};
    sample_level(&sheet, 4);
    twill_world *world = sample_start(&sheet, DOWN, 0);
    assert_refused(twill_cloth_reset(sheet.cloth, &refusal), "leash");
    assert_refused(twill_cloth_set_moment(sheet.cloth, 0.5F, &refusal), "interpolate");
    assert_refused(twill_cloth_reset(NULL, &refusal), "cloth");
    assert_refused(twill_cloth_set_moment(NULL, 0, &refusal), "cloth");
    pull(&sheet, 2);
    const uint64_t before = state_of(world);
    for (uint32_t k = 0; k < COUNT_OF(bad); k++) {
        for (uint32_t f = 0; f < COUNT_OF(fields); f++) {
            twill_cloth_settings settings = sheet.settings;
            memcpy((char *)&settings + fields[f].offset, &bad[k], sizeof(float));
            assert_refused(twill_cloth_set_settings(sheet.cloth, &settings, &refusal),
                           fields[f].name);
        }
        frequencies[7] = bad[k];
        const twill_leash_def leash = {.size = sizeof leash, .frequencies = frequencies};
        assert_refused(twill_cloth_set_leash(sheet.cloth, &leash, &refusal), "frequencies[7]");
        assert_refused(twill_cloth_set_moment(sheet.cloth, bad[k], &refusal), "moment is");
    }
    assert_int_equal(state_of(world), before);
    twill_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pull_sags_by_its_frequency_alone),
        cmocka_unit_test(a_pulled_sheet_swings_at_its_frequency),
        cmocka_unit_test(a_painted_pull_is_each_vertexs_own),
        cmocka_unit_test(the_firmest_pull_holds_a_curtain_on_a_pose_that_spins),
        cmocka_unit_test(local_damping_decays_at_its_rate_in_any_step),
        cmocka_unit_test(cloth_that_is_damped_locally_does_not_trail_on_a_circle),
        cmocka_unit_test(with_nothing_to_go_by_local_damping_leaves_rigid_motion),
        cmocka_unit_test(cloth_feels_no_more_than_its_limits),
        cmocka_unit_test(bad_values_are_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
