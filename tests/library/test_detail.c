/* Level of detail: the leash's scale, cloth that only follows its pose, resets, and moments between
 * two steps. */
#include "support/sample.h"

#include <stdlib.h>

enum {
    SIDE = 7,
    COUNT = SIDE * SIDE
};

static swatch cape, rest, twin;
static float pose[3 * COUNT], radii[COUNT];

/* A level sheet whose first row has a leash of no length. */
static void dress(twill_world *world, swatch *s, float radius) {
    swatch_place(world, s);
    for (uint32_t v = 0; v < COUNT; v++)
        radii[v] = v < SIDE ? 0 : radius;
    const twill_leash_def leash = {.size = sizeof leash, .radii = radii};
    assert_done(twill_cloth_set_leash(s->cloth, &leash, NULL));
}

static twill_world *lay_cape(vec3 gravity) {
    sample_level(&cape, SIDE);
    rest = cape;
    memcpy(pose, rest.positions, sizeof pose);
    return swatch_world(gravity);
}

static void give_pose(twill_transform by) {
    for (uint32_t v = 0; v < COUNT; v++)
        strided_set(pose, 0, v, sample_apply(by, strided_get(rest.positions, 0, v)));
    assert_done(twill_cloth_set_pose(cape.cloth, pose, 0, NULL, 0, NULL));
}

static real off_pose(void) {
    real most = 0;
    for (uint32_t v = 0; v < COUNT; v++)
        most = real_max(vec3_length(vec3_sub(swatch_at(&cape, v), strided_get(pose, 0, v))), most);
    return most;
}

static real fastest_against(vec3 velocity) {
    real most = 0;
    for (uint32_t v = 0; v < COUNT; v++)
        most = real_max(vec3_length(vec3_sub(sample_velocity(&cape, v), velocity)), most);
    return most;
}

static void scale_to(float scale) {
    cape.settings.leash_scale = scale;
    sample_update(&cape);
}

static uint64_t visits_of(const twill_world *world) {
    twill_profile profile = {.size = sizeof profile};
    assert_done(twill_world_get_profile(world, &profile, NULL));
    return profile.visits;
}

static void a_scale_is_the_same_as_other_radii(void **state) {
    (void)state;
    for (uint32_t k = 0; k < 2; k++) {
        const float scale = k ? 2 : 0.25F;
        twill_world *world = lay_cape(DOWN);
        twin = cape;
        cape.settings.leash_scale = scale;
        dress(world, &cape, 0.2F);
        dress(world, &twin, 0.2F * scale);
        swatch_run(world, 40);
        assert_between(sample_distance(&cape, &twin), 0, 0);
        assert_close(off_pose(), 0.2 * scale, 0.02);
        twill_world_destroy(world);
    }
}

/* The scale is switched at once, on a runner. Cloth may then move against the runner at the reel's
 * speed, and a corner may flick, but it must never be snapped: that would be 80 m/s. */
static void cloth_goes_to_its_pose_and_back_without_a_jolt(void **state) {
    (void)state;
    const float lengths[] = {0.3F, 10, INFINITY};
    for (uint32_t k = 0; k < 6; k++) {
        const double speed = k % 2 ? 14 : 0;
        twill_world *world = lay_cape(DOWN);
        cape.settings.local_damping = 4;
        cape.settings.substeps = k % 2 ? 0 : 4;
        cape.settings.linear_inertia = k < 3 ? 1 : 0.3F;
        cape.settings.leash_scale = 0;
        dress(world, &cape, lengths[k % 3]);
        real hung = 0;
        for (uint32_t frame = 0; frame < 330; frame++) {
            const twill_transform at = swatch_shift(V3(speed * frame / 60, 0, 0));
            give_pose(at);
            assert_done(twill_cloth_move_frame(cape.cloth, &at, NULL));
            scale_to(frame >= 10 && frame < 200 ? 1 : 0);
            swatch_run(world, 1);
            if (frame > 0)
                assert_between(fastest_against(V3(speed, 0, 0)), 0, frame == 10 ? 0.2 : 5);
            hung = frame == 199 ? off_pose() : hung;
            if (frame >= 200)
                assert_between(off_pose(), 0, fmax(hung - (frame - 199) / 60.0, 0) + 1e-4);
            if (frame < 10 || frame > 300)
                assert_int_equal(visits_of(world), 0);
        }
        assert_close(hung, k % 3 ? sqrt(2) : 0.3, 0.03);
        assert_int_equal(swatch_health(&cape).pops, 0);
        twill_world_destroy(world);
    }
}

/* The animation cuts in the step before the scale rises, in that step, or in the one after. */
static void a_jump_of_the_pose_is_not_taken_for_its_speed(void **state) {
    (void)state;
    for (uint32_t cut = 4; cut <= 6; cut++) {
        twill_world *world = lay_cape(NOTHING);
        cape.settings.leash_scale = 0;
        dress(world, &cape, 1);
        for (uint32_t frame = 0; frame < 20; frame++) {
            give_pose(frame < cut ? swatch_shift(V3(0, 0, 0.05 * frame))
                                  : swatch_shift(V3(cut, 0, 0.05 * frame)));
            scale_to(frame >= 5 ? 1 : 0);
            swatch_run(world, 1);
            assert_between(off_pose(), 0, 1e-3);
        }
        assert_true(visits_of(world) > 0);
        twill_world_destroy(world);
    }
}

static void a_reset_starts_on_the_pose_at_its_speed(void **state) {
    (void)state;
    for (uint32_t k = 0; k < 4; k++) {
        const double speed = k & 1 ? 4 : 25;
        twill_world *world = lay_cape(DOWN);
        cape.settings.contact = k & 2 ? TWILL_CONTACT_QUICK : TWILL_CONTACT_EXACT;
        cape.settings.self_contact = true;
        dress(world, &cape, 2);
        swatch_run(world, 25);
        assert_between(off_pose(), 0.5, 2);
        assert_done(twill_world_set_gravity(world, (const float[]){0, 0, 0}, NULL));
        for (uint32_t frame = 0; frame < 12; frame++) {
            give_pose(sample_transform(V3(0, 1, 0), 2, V3(50, 0, speed * frame / 60)));
            if (frame == 0) {
                assert_done(twill_cloth_reset(cape.cloth, NULL));
                assert_between(off_pose(), 0, 1e-5);
                assert_between(fastest_against(NOTHING), 0, 0);
            }
            swatch_run(world, 1);
            assert_between(off_pose(), 0, 1e-3);
        }
        assert_true(visits_of(world) > 0);
        assert_between(fastest_against(V3(0, 0, speed)), 0, 0.01);
        twill_world_destroy(world);
    }
}

static void cloth_that_follows_its_pose_touches_nothing_and_can_sleep(void **state) {
    (void)state;
    twill_world *world = lay_cape(DOWN);
    cape.settings.self_contact = cape.settings.sleep = true;
    twin = cape;
    swatch_lay(&twin, 4, 4, V3(0.3, 0.01, 0.3), V3(0.4, 0, 0), V3(0, 0, 0.4));
    twin.settings = cape.settings;
    dress(world, &cape, 0.001F);
    swatch_place(world, &twin);
    swatch_run(world, 90);
    assert_true(twill_cloth_asleep(twin.cloth));
    scale_to(0);
    swatch_run(world, 40);
    assert_between(swatch_highest(&twin), -3, -1);
    assert_true(twill_cloth_asleep(cape.cloth));
    give_pose(swatch_shift(V3(0, 0.1, 0)));
    swatch_run(world, 1);
    assert_false(twill_cloth_asleep(cape.cloth));
    assert_between(off_pose(), 0, 1e-6);

    /* With no leash there is no pose to follow. It goes on at 6 m/s. */
    assert_done(twill_cloth_set_leash(cape.cloth, NULL, NULL));
    swatch_run(world, 6);
    assert_near(swatch_center(&cape).y, 0.1 + 6 * 0.1 - GRAVITY * 0.1 * 0.1 / 2, 0.01);
    twill_world_destroy(world);
}

static void a_moment_lies_between_the_steps_and_changes_nothing(void **state) {
    (void)state;
    twill_world *world = lay_cape(DOWN);
    twin = cape;
    cape.settings.interpolate = true;
    dress(world, &cape, 2);
    dress(world, &twin, 2);
    assert_done(twill_cloth_set_moment(cape.cloth, 0, NULL));
    assert_between(sample_distance(&cape, &twin), 0, 0);
    for (uint32_t frame = 0; frame < 30; frame++) {
        const twill_transform away =
            sample_transform(V3(0, 1, 0), frame % 7 ? 0 : 1, V3(frame, 0, 0));
        const real moment = (real)(frame % 5) / 4;
        const vec3 before = sample_apply(away, swatch_at(&twin, 40));
        swatch_run(world, 1);
        assert_between(sample_distance(&cape, &twin), 0, 0);
        assert_done(twill_cloth_teleport(cape.cloth, &away, true, NULL));
        assert_done(twill_cloth_teleport(twin.cloth, &away, true, NULL));
        assert_done(twill_cloth_set_moment(cape.cloth, (float)moment, NULL));
        assert_at(swatch_at(&cape, 40),
                  vec3_step(before, moment, vec3_sub(swatch_at(&twin, 40), before)), 1e-4);
        float low[3];
        float high[3];
        assert_done(twill_cloth_get_bounds(cape.cloth, low, high, NULL));
        assert_near(low[1], swatch_lowest(&cape), 0);
    }
    twill_world_destroy(world);
}

static void play(twill_world *world, uint32_t frame) {
    const twill_transform at = sample_transform(V3(0, 1, 0), 0.04 * frame, V3(0.1 * frame, 0, 0));
    give_pose(at);
    assert_done(twill_cloth_move_frame(cape.cloth, &at, NULL));
    if (frame == 30)
        assert_done(twill_cloth_reset(cape.cloth, NULL));
    scale_to(frame < 8 ? 1 : frame < 22 ? 0 : 0.7F);
    swatch_run(world, 1);
}

static twill_world *start_play(bool plain) {
    twill_world *world = lay_cape(DOWN);
    cape.settings.interpolate = true;
    cape.settings.local_damping = cape.settings.speed_limit = cape.settings.spin_limit = 2;
    cape.fabric.drag = 1;
    dress(world, &cape, 0.15F);
    const twill_leash_def leash = {
        .size = sizeof leash, .radii = radii, .backstop_radii = radii, .frequencies = radii};
    assert_done(twill_cloth_set_leash(cape.cloth, plain ? NULL : &leash, NULL));
    return world;
}

static void a_snapshot_of_any_frame_goes_on_to_the_bit(void **state) {
    (void)state;
    enum {
        FRAMES = 36
    };
    saved frames[FRAMES];
    vec3 shown[FRAMES];
    twill_world *world = start_play(false);
    for (uint32_t frame = 0; frame < FRAMES; frame++) {
        play(world, frame);
        frames[frame] = save_world(world);
        assert_done(twill_cloth_set_moment(cape.cloth, 0.4F, NULL));
        shown[frame] = swatch_at(&cape, 30);
    }
    const uint64_t last = state_of(world);
    for (uint32_t k = 0; k < FRAMES; k++) {
        if (k % 2) {
            twill_world_destroy(world);
            world = start_play(true);
        }
        assert_done(twill_world_restore(world, frames[k].bytes, frames[k].size, NULL));
        assert_done(twill_cloth_set_moment(cape.cloth, 0.4F, NULL));
        assert_at(swatch_at(&cape, 30), shown[k], 0);
        for (uint32_t frame = k + 1; frame < FRAMES; frame++)
            play(world, frame);
        assert_int_equal(state_of(world), last);
        free(frames[k].bytes);
    }
    twill_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_scale_is_the_same_as_other_radii),
        cmocka_unit_test(cloth_goes_to_its_pose_and_back_without_a_jolt),
        cmocka_unit_test(a_jump_of_the_pose_is_not_taken_for_its_speed),
        cmocka_unit_test(a_reset_starts_on_the_pose_at_its_speed),
        cmocka_unit_test(cloth_that_follows_its_pose_touches_nothing_and_can_sleep),
        cmocka_unit_test(a_moment_lies_between_the_steps_and_changes_nothing),
        cmocka_unit_test(a_snapshot_of_any_frame_goes_on_to_the_bit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
