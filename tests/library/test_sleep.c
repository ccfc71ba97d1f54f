/* Cloth sleeps at rest, and wakes for whatever could move it and for nothing else. */
#include "support/sample.h"

#include <string.h>

enum {
    COUNT = 16
};

static swatch sheet, pose;
static twill_collider *ball;
static const float identity[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};

static twill_world *asleep_on_its_pins(void) {
    swatch_lay(&sheet, 4, 4, NOTHING, V3(0.3, 0, 0), V3(0, -0.3, 0));
    sheet.fabric.drag = 1;
    sheet.settings.sleep = true;
    sheet.settings.linear_inertia = 0.5F;
    pose = sheet;
    twill_world *world = sample_start(&sheet, DOWN, 4);
    float radii[COUNT];
    float weights[4 * COUNT];
    for (uint32_t k = 0; k < 4 * COUNT; k++)
        radii[k / 4] = weights[k] = 0.1F;
    const twill_leash_def leash = {.size = sizeof leash, .radii = radii};
    assert_done(twill_cloth_set_leash(sheet.cloth, &leash, NULL));
    assert_done(twill_cloth_set_skin(sheet.cloth, (uint32_t[4 * COUNT]){0}, weights, 1, NULL));
    assert_done(twill_cloth_set_joints(sheet.cloth, identity, 1, NULL));
    assert_done(twill_cloth_set_forces(sheet.cloth, (float[3 * COUNT]){0}, 0, NULL));
    const twill_transform none = swatch_shift(NOTHING);
    assert_done(twill_cloth_move_frame(sheet.cloth, &none, NULL));
    ball = swatch_collider(world, swatch_capsule(V3(0, -0.2, 1), V3(0.3, -0.2, 1), 0.05));
    swatch_run(world, 20);
    assert_false(twill_cloth_asleep(sheet.cloth));
    swatch_run(world, 40);
    assert_true(twill_cloth_asleep(sheet.cloth));
    return world;
}

/* Makes call number `which`, with an argument that is off its present value by `change`. */
static twill_status call(twill_world *world, uint32_t which, float change) {
    const float vectors[3 * COUNT] = {0, 0, change, [47] = change};
    const twill_transform shift = swatch_shift(V3(0, 0, change));
    const twill_transform reach = swatch_shift(change > 0 ? V3(0, 0, -0.96) : V3(0, 0, 5));
    float matrix[16];
    memcpy(matrix, identity, sizeof matrix);
    matrix[14] = 2 * change;
    sheet.settings.wind[2] = 20 * change;
    pose.positions[47] = 2 * change;
    switch (which) {
    case 0:
        return twill_world_set_wind(world, (float[]){0, 0, 20 * change}, NULL);
    case 1:
        return twill_world_set_gravity(world, (float[]){0, -9.81F, 20 * change}, NULL);
    case 2:
        return twill_cloth_move_pins(sheet.cloth, (uint32_t[]){0}, vectors, 0, 1, NULL);
    case 3:
        return twill_cloth_set_forces(sheet.cloth, vectors, 0, NULL);
    case 4:
        return twill_cloth_set_joints(sheet.cloth, matrix, 1, NULL);
    case 5:
        return twill_cloth_set_pose(sheet.cloth, pose.positions, 0, NULL, 0, NULL);
    case 6:
        return twill_cloth_move_frame(sheet.cloth, &shift, NULL);
    case 7:
        return twill_cloth_set_settings(sheet.cloth, &sheet.settings, NULL);
    case 8:
        return twill_collider_move(ball, &reach, NULL);
    case 9:
        return change > 0 ? twill_cloth_unpin(sheet.cloth, (uint32_t[]){0, 1, 2, 3}, 4, NULL)
                          : twill_cloth_pin(sheet.cloth, (uint32_t[]){0}, 1, NULL);
    case 10:
        return change > 0 ? twill_cloth_set_velocities(sheet.cloth, vectors, 0, NULL) : TWILL_OK;
    default:
        return change > 0 ? twill_cloth_teleport(sheet.cloth, &shift, true, NULL) : TWILL_OK;
    }
}

static void a_change_wakes_it_and_the_same_value_again_does_not(void **state) {
    (void)state;
    for (uint32_t which = 0; which < 12; which++) {
        twill_world *world = asleep_on_its_pins();
        const uint64_t hash = twill_world_hash(world);
        assert_done(call(world, which, 0));
        swatch_run(world, 3);
        twill_profile profile = {.size = sizeof profile};
        assert_done(twill_world_get_profile(world, &profile, NULL));
        if (profile.sleeping_cloths != 1 || profile.visits != 0 || twill_world_hash(world) != hash)
            fail_msg("call %u woke it for nothing", which);

        const vec3 before = swatch_at(&sheet, COUNT - 1);
        assert_done(call(world, which, 0.1F));
        swatch_run(world, 6);
        const vec3 moved = vec3_sub(swatch_at(&sheet, COUNT - 1), before);
        if (swatch_health(&sheet).asleep || !(vec3_length(moved) > REAL(1e-4)))
            fail_msg("call %u did not wake it", which);
        twill_world_destroy(world);
    }
}

static void waking_is_no_jolt(void **state) {
    (void)state;
    twill_world *world = asleep_on_its_pins();
    sheet.settings.sleep = false;
    sample_update(&sheet);
    for (uint32_t frame = 0; frame < 60; frame++) {
        swatch_run(world, 1);
        assert_false(twill_cloth_asleep(sheet.cloth));
        assert_between(swatch_health(&sheet).max_speed, 0, 0.005);
    }
    twill_world_destroy(world);
}

/* At each end of its swing it is still for a moment. */
static void a_cloth_that_swings_stays_awake(void **state) {
    (void)state;
    swatch_lay(&sheet, 3, 5, NOTHING, V3(1, 0, 0), V3(0, -2, 0.1));
    sheet.settings.sleep = true;
    twill_world *world = sample_start(&sheet, DOWN, 3);
    for (uint32_t frame = 0; frame < 300; frame++) {
        swatch_run(world, 1);
        assert_false(twill_cloth_asleep(sheet.cloth));
    }
    twill_world_destroy(world);
}

static void it_falls_when_what_it_lies_on_goes(void **state) {
    (void)state;
    for (uint32_t way = 0; way < 3; way++) {
        swatch_level(&sheet, 4, 0.3, 0.001);
        sheet.settings.sleep = true;
        twill_world *world = sample_start(&sheet, DOWN, 0);
        twill_collider *floor = swatch_collider(world, swatch_shape(TWILL_SHAPE_PLANE));
        swatch_run(world, 45);
        assert_true(twill_cloth_asleep(sheet.cloth));
        if (way == 0)
            twill_collider_destroy(floor);
        else if (way == 1)
            assert_done(twill_collider_set_layers(floor, 0, NULL));
        else
            swatch_move(floor, V3(0, -9, 0));
        swatch_run(world, 30);
        assert_close(swatch_highest(&sheet), -GRAVITY / 8, 0.05);
        twill_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_change_wakes_it_and_the_same_value_again_does_not),
        cmocka_unit_test(waking_is_no_jolt),
        cmocka_unit_test(a_cloth_that_swings_stays_awake),
        cmocka_unit_test(it_falls_when_what_it_lies_on_goes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
