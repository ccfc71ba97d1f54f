/* Stitches close at their speed, and then hold. */
#include "support/sample.h"

static swatch panels;

/* Two upright panels, one `gap` under the other. The lower one's top edge is sewn to the hem. */
static void lay_panels(uint32_t lower_columns, double gap) {
    swatch_lay(&panels, 6, 6, NOTHING, V3(0.5, 0, 0), V3(0, -0.5, 0));
    swatch_extend(&panels, lower_columns, 6, V3(0, -0.5 - gap, 0), V3(0.5, 0, 0), V3(0, -0.5, 0));
    for (uint32_t i = 0; i < lower_columns; i++) {
        const float along = 5 * (float)i / (float)(lower_columns - 1);
        const uint32_t a = along < 5 ? (uint32_t)along : 4;
        panels.stitches[panels.stitch_count++] =
            (twill_stitch){36 + i, 30 + a, 31 + a, along - (float)a};
    }
}

static real widest_stitch(void) {
    real widest = 0;
    for (const twill_stitch *s = panels.stitches; s != panels.stitches + panels.stitch_count; s++) {
        const vec3 a = swatch_at(&panels, s->a);
        const vec3 goal = vec3_step(a, s->t, vec3_sub(swatch_at(&panels, s->b), a));
        widest = real_max(widest, vec3_length(vec3_sub(swatch_at(&panels, s->vertex), goal)));
    }
    assert_near(swatch_health(&panels).seam_gap, widest, 1e-6);
    return widest;
}

static void a_seam_closes_at_the_sewing_speed_and_carries_its_load(void **state) {
    (void)state;
    for (uint32_t kind = 0; kind < 8; kind++) {
        lay_panels(kind & 1 ? 9 : 6, 0.3);
        panels.fabric.shear = kind & 2 ? 30 : 0;
        twill_pattern_def def = sample_def(&panels);
        def.sewing_speed = kind & 4 ? 1.2F : 0.4F;
        twill_world *world = swatch_world(DOWN);
        sample_place(world, &panels, def);
        swatch_pin(&panels, 0, 6);
        const uint32_t halfway = (uint32_t)(0.15 / def.sewing_speed * 60);
        swatch_run(world, halfway);
        assert_near(widest_stitch(), 0.3 - def.sewing_speed * (double)halfway / 60, 0.02);
        swatch_run(world, halfway + 10);
        assert_between(widest_stitch(), 0, 0.01);
        swatch_run(world, 90);
        assert_between(widest_stitch(), 0, 2e-3);
        assert_near(swatch_lowest(&panels), -1, 0.02);
        twill_world_destroy(world);
    }
}

static void sewing_does_not_push_loose_panels_anywhere(void **state) {
    (void)state;
    lay_panels(6, 0.2);
    twill_world *world = sample_start(&panels, NOTHING, 0);
    const vec3 before = swatch_center(&panels);
    swatch_run(world, 90);
    assert_between(widest_stitch(), 0, 2e-3);
    assert_at(swatch_center(&panels), before, 0.01);
    twill_world_destroy(world);
}

static void a_seam_holds_in_a_swing(void **state) {
    (void)state;
    lay_panels(9, 0);
    twill_pattern_def def = sample_def(&panels);
    def.weld = false;
    twill_world *world = swatch_world(V3(0, 0, GRAVITY));
    sample_place(world, &panels, def);
    swatch_pin(&panels, 0, 6);
    for (uint32_t frame = 0; frame < 90; frame++) {
        swatch_run(world, 1);
        assert_between(widest_stitch(), 0, 0.005);
    }
    twill_world_destroy(world);
}

static void stitches_that_can_do_nothing_do_no_harm(void **state) {
    (void)state;
    sample_upright(&panels, 4);
    const twill_stitch idle[] = {
        {0, 3, 3, 0}, {9, 9, 9, 0.5F}, {10, 10, 11, 0}, {5, 4, 6, 0.5F}, {5, 4, 6, 0.5F}};
    for (uint32_t k = 0; k < COUNT_OF(idle); k++)
        panels.stitches[panels.stitch_count++] = idle[k];
    twill_world *world = sample_start(&panels, DOWN, 4);
    swatch_run(world, 60);
    assert_near(widest_stitch(), 1, 1e-6);
    assert_near(swatch_lowest(&panels), -1, 0.005);
    assert_between(swatch_health(&panels).max_speed, 0, 0.01);
    twill_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_seam_closes_at_the_sewing_speed_and_carries_its_load),
        cmocka_unit_test(sewing_does_not_push_loose_panels_anywhere),
        cmocka_unit_test(a_seam_holds_in_a_swing),
        cmocka_unit_test(stitches_that_can_do_nothing_do_no_harm),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
