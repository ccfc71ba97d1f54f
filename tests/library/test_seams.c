/* Self contact on sewn cloth. */
#include "support/sample.h"

static swatch cloth;

static void place_touching(twill_world *world) {
    cloth.settings.self_contact = true;
    swatch_place(world, &cloth);
}

static void contact_does_not_hold_a_seam_open(void **state) {
    (void)state;
    twill_world *world = swatch_world(DOWN);
    swatch_collider(world, swatch_shape(TWILL_SHAPE_PLANE));
    swatch_lay(&cloth, 10, 10, V3(0, 0.003, 0), V3(0.1, 0, 0), V3(0, 0, 0.1));
    swatch_extend(&cloth, 10, 10, V3(0, 0.003, 0.15), V3(0.1, 0, 0), V3(0, 0, 0.1));
    cloth.fabric.thickness = 0.006F;
    for (uint32_t i = 0; i < 10; i++)
        cloth.stitches[cloth.stitch_count++] = (twill_stitch){100 + i, 90 + i, 90 + i, 0};
    place_touching(world);
    swatch_run(world, 60);
    twill_health health = swatch_health(&cloth);
    assert_between(health.seam_gap, 0, 2e-4);
    assert_between(health.mean_speed, 0, 0.006);
    assert_int_equal(health.warnings & TWILL_WARNING_CROSSED, 0);
    twill_world_destroy(world);
}

/* A pinned panel is folded into two shelves, and a strip below is sewn to the upper one. */
static void a_fold_in_the_way_is_passed_and_reported(void **state) {
    (void)state;
    swatch_lay(&cloth, 10, 20, NOTHING, V3(0.1, 0, 0), V3(0, 0, 0.2));
    swatch_extend(&cloth, 4, 10, V3(0.035, -0.05, 0.045), V3(0.033, 0, 0), V3(0, -0.1, 0));
    for (uint32_t i = 0; i < 4; i++)
        cloth.stitches[cloth.stitch_count++] = (twill_stitch){200 + i, 153 + i, 153 + i, 0};
    twill_world *world = swatch_world(DOWN);
    place_touching(world);
    for (uint32_t v = 100; v < 200; v++) {
        cloth.positions[3 * v + 1] = 0.006F;
        cloth.positions[3 * v + 2] = 0.2F - cloth.positions[3 * v + 2];
    }
    assert_done(twill_cloth_set_positions(cloth.cloth, cloth.positions, 0, NULL));
    swatch_pin(&cloth, 0, 200);
    swatch_run(world, 60);
    const twill_health health = swatch_health(&cloth);
    assert_between(health.seam_gap, 0, 2e-4);
    assert_near(swatch_lowest(&cloth), -0.094, 0.003);
    assert_true(health.warnings & TWILL_WARNING_CROSSED);
    assert_true(count_crossings(swatch_mesh(&cloth), swatch_mesh(&cloth)) > 0);
    twill_world_destroy(world);
}

/* A leaning flap is sewn by its foot to a pinned sheet, and topples on it meanwhile. */
static void a_flap_does_not_fall_through_what_it_is_sewn_to(void **state) {
    (void)state;
    swatch_lay(&cloth, 10, 20, NOTHING, V3(0.1, 0, 0), V3(0, 0, 0.2));
    swatch_extend(&cloth, 6, 12, V3(0.022, 0.03, 0.042), V3(0.056, 0, 0), V3(0, 0.04, 0.1));
    for (uint32_t i = 0; i < 6; i++)
        cloth.stitches[cloth.stitch_count++] = (twill_stitch){200 + i, 42 + i, 42 + i, 0};
    twill_world *world = swatch_world(DOWN);
    place_touching(world);
    swatch_pin(&cloth, 0, 200);
    swatch_run(world, 90);
    const twill_health health = swatch_health(&cloth);
    assert_between(health.seam_gap, 0, 2e-4);
    assert_between(swatch_lowest(&cloth), -0.003, 0);
    assert_true(health.contacts > 0);
    twill_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(contact_does_not_hold_a_seam_open),
        cmocka_unit_test(a_fold_in_the_way_is_passed_and_reported),
        cmocka_unit_test(a_flap_does_not_fall_through_what_it_is_sewn_to),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
