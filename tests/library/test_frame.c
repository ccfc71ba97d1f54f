/* Teleports, and the frame that carries a cloth along. */
#include "support/sample.h"

static swatch sheet, twin, expected;

static void expect_moved(swatch *from, twill_transform by) {
    swatch_mesh(from);
    expected = *from;
    expected.cloth = NULL;
    for (uint32_t v = 0; v < from->vertex_count; v++)
        strided_set(expected.positions, 0, v, sample_apply(by, swatch_at(&expected, v)));
}

/* Two cloths that swing alike, with all the state that a teleport has to turn. */
static twill_world *swing_both(uint32_t kind) {
    sample_level(&sheet, 6);
    sheet.fabric.shear = kind & 1 ? 30 : 0;
    sheet.fabric.damping = 0.3F;
    sheet.settings.tethers = true;
    sheet.settings.multilevel = kind & 2 ? TWILL_MULTILEVEL_ON : TWILL_MULTILEVEL_OFF;
    sheet.stitches[sheet.stitch_count++] = (twill_stitch){30, 32, 33, 0.5F};
    twin = sheet;
    twill_world *world = swatch_world(DOWN);
    float radii[36];
    for (uint32_t v = 0; v < 36; v++)
        radii[v] = 0.02F * (float)v;
    for (swatch *s = &sheet; s; s = s == &sheet ? &twin : NULL) {
        swatch_place(world, s);
        swatch_pin(s, 0, 6);
        assert_done(twill_cloth_set_leash(
            s->cloth, &(twill_leash_def){.size = sizeof(twill_leash_def), .radii = radii}, NULL));
    }
    swatch_run(world, 12);
    return world;
}

static void a_teleport_that_keeps_the_motion_is_not_felt(void **state) {
    (void)state;
    for (uint32_t kind = 0; kind < 4; kind++) {
        twill_world *world = swing_both(kind);
        const twill_transform change = sample_transform(V3(0, 1, 0), 2, V3(40, -7, 3));
        assert_done(twill_cloth_teleport(sheet.cloth, &change, true, NULL));
        for (uint32_t frame = 0; frame < 8; frame++) {
            expect_moved(&twin, change);
            assert_between(sample_distance(&sheet, &expected), 0, frame ? 2e-4 : 2e-5);
            swatch_run(world, 1);
        }
        twill_world_destroy(world);
    }
}

static void a_teleport_that_resets_starts_from_rest(void **state) {
    (void)state;
    twill_world *world = swing_both(0);
    const twill_transform change = sample_transform(V3(0.6, 0, 0.8), 1, V3(0, 3, 0));
    assert_between(swatch_health(&sheet).max_speed, 0.5, 10);
    assert_done(twill_cloth_teleport(sheet.cloth, &change, false, NULL));
    expect_moved(&twin, change);
    assert_between(sample_distance(&sheet, &expected), 0, 1e-5);
    assert_between(swatch_health(&sheet).max_speed, 0, 0);
    swatch_run(world, 1);
    assert_at(swatch_at(&sheet, 0), swatch_at(&expected, 0), 1e-5);
    assert_between(sample_distance(&sheet, &expected), 0, 0.02);
    twill_world_destroy(world);
}

static void cloth_far_from_the_origin_moves_as_it_does_near_it(void **state) {
    (void)state;
    twill_world *world = swing_both(0);
    const twill_transform away = swatch_shift(V3(1e7, 0, -1e7));
    const twill_transform back = swatch_shift(V3(-1e7, 0, 1e7));
    assert_done(twill_cloth_teleport(sheet.cloth, &away, true, NULL));
    swatch_run(world, 20);
    assert_done(twill_cloth_teleport(sheet.cloth, &back, true, NULL));
    assert_between(sample_distance(&sheet, &twin), 0, 1e-6);
    twill_world_destroy(world);
}

static void move_frame(twill_transform to) {
    assert_done(twill_cloth_move_frame(sheet.cloth, &to, NULL));
}

static twill_world *start_free(float linear, float angular) {
    swatch_lay(&sheet, 4, 4, V3(1, 0, 0), V3(0.3, 0, 0), V3(0, 0.3, 0));
    sheet.settings.linear_inertia = linear;
    sheet.settings.angular_inertia = angular;
    twin = sheet;
    twill_world *world = sample_start(&sheet, NOTHING, 0);
    move_frame(swatch_shift(NOTHING));
    return world;
}

/* Loose cloth that feels a share of the acceleration is left behind by that share of the way. */
static void cloth_feels_its_share_of_the_frames_acceleration(void **state) {
    (void)state;
    for (uint32_t quarters = 0; quarters <= 4; quarters++) {
        twill_world *world = start_free((float)quarters / 4, 1);
        double time = 0;
        for (uint32_t frame = 0; frame < 60; frame++) {
            const float dt = frame % 2 ? 0.01F : 0.03F;
            time += dt;
            move_frame(swatch_shift(V3(0, 0, 5 * time * time)));
            assert_done(twill_world_step(world, dt, NULL));
        }
        const double carried = (1 - quarters / 4.0) * 5 * time * time;
        assert_near(swatch_center(&sheet).z, carried, 1e-3);

        /* The frame stops, since it is no longer moved. */
        swatch_run(world, 10);
        assert_near(swatch_center(&sheet).z, carried, 1e-3);
        twill_world_destroy(world);
    }
}

static void with_no_inertia_cloth_rides_a_frame_that_turns(void **state) {
    (void)state;
    for (uint32_t felt = 0; felt < 2; felt++) {
        twill_world *world = start_free((float)felt, (float)felt);
        twill_transform root = swatch_shift(NOTHING);
        for (uint32_t frame = 1; frame <= 60; frame++) {
            root = sample_transform(V3(0, 0.8, 0.6), 0.001 * frame * frame, V3(0.05 * frame, 0, 0));
            move_frame(root);
            swatch_run(world, 1);
        }
        expect_moved(&twin, felt ? swatch_shift(NOTHING) : root);
        assert_between(sample_distance(&sheet, &expected), 0, 0.03);
        twill_world_destroy(world);
    }
}

/* A pendulum in a frame that accelerates leans by the share that it feels, over gravity. */
static void a_hanging_cloth_leans_by_what_it_feels_and_its_pins_never_lag(void **state) {
    (void)state;
    swatch_lay(&sheet, 2, 6, NOTHING, V3(0.2, 0, 0), V3(0, -0.5, 0));
    sheet.fabric.bend[0] = sheet.fabric.bend[1] = 0;
    sheet.settings.linear_inertia = 0.4F;
    twill_world *world = sample_start(&sheet, DOWN, 2);
    move_frame(swatch_shift(NOTHING));
    double lean = 0;
    for (uint32_t frame = 1; frame <= 210; frame++) {
        const float z = (float)(2.5 * frame * frame / 3600);
        const float pins[2][3] = {{0, 0, z}, {0.2F, 0, z}};
        move_frame(swatch_shift(V3(0, 0, z)));
        assert_done(twill_cloth_move_pins(sheet.cloth, (uint32_t[]){0, 1}, pins[0], 0, 2, NULL));
        swatch_run(world, 1);
        assert_near(swatch_at(&sheet, 0).z, z, 1e-5);
        lean += (z - swatch_at(&sheet, 10).z) / 0.5 / 210;
    }
    assert_close(lean, sin(atan(0.4 * 5 / GRAVITY)), 0.06);
    twill_world_destroy(world);
}

static void a_teleport_takes_the_frame_along(void **state) {
    (void)state;
    twill_world *world = start_free(0, 0);
    const twill_transform change = sample_transform(V3(0, 1, 0), 1.5, V3(50, 0, 0));
    twill_transform root = swatch_shift(NOTHING);
    for (uint32_t frame = 1; frame <= 20; frame++) {
        if (frame == 10)
            assert_done(twill_cloth_teleport(sheet.cloth, &change, true, NULL));
        const vec3 along = V3(0.1 * frame, 0, 0);
        root = frame < 10 ? swatch_shift(along)
                          : sample_transform(V3(0, 1, 0), 1.5, sample_apply(change, along));
        move_frame(root);
        swatch_run(world, 1);
    }
    expect_moved(&twin, root);
    assert_between(sample_distance(&sheet, &expected), 0, 1e-3);
    twill_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_teleport_that_keeps_the_motion_is_not_felt),
        cmocka_unit_test(a_teleport_that_resets_starts_from_rest),
        cmocka_unit_test(cloth_far_from_the_origin_moves_as_it_does_near_it),
        cmocka_unit_test(cloth_feels_its_share_of_the_frames_acceleration),
        cmocka_unit_test(with_no_inertia_cloth_rides_a_frame_that_turns),
        cmocka_unit_test(a_hanging_cloth_leans_by_what_it_feels_and_its_pins_never_lag),
        cmocka_unit_test(a_teleport_takes_the_frame_along),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
