/* Drag and lift against the flat plate's formulas, and the host's own forces. */
#include "support/sample.h"

#define AIR_DENSITY 1.2

static swatch sheet, twin;

static void blow(twill_world *world, vec3 wind) {
    float vector[3];
    strided_set(vector, 0, 0, wind);
    assert_done(twill_world_set_wind(world, vector, NULL));
}

static void a_level_sheet_falls_at_its_terminal_speed(void **state) {
    (void)state;
    const float densities[] = {0.01F, 0.2F, 0.8F};
    for (uint32_t k = 0; k < COUNT_OF(densities); k++) {
        sample_level(&sheet, 6);
        sample_roughen(&sheet, 6, k);
        sheet.fabric.density = densities[k];
        sheet.fabric.drag = 1.3F;
        twill_world *world = sample_start(&sheet, DOWN, 0);
        swatch_run(world, 80);
        assert_close(sample_velocity(&sheet, 14).y,
                     -sqrt(2 * densities[k] * GRAVITY / (AIR_DENSITY * 1.3)), 0.01);
        twill_world_destroy(world);
    }
}

/* At an angle of attack a, a plate's drag goes as sin a, and its lift as sin a cos a. */
static void drag_lies_along_the_wind_and_lift_across_it(void **state) {
    (void)state;
    for (uint32_t k = 0; k < 12; k++) {
        const double attack = -1.4 + 0.5 * k;
        sample_level(&sheet, 3);
        sheet.fabric.density = 300;
        sheet.fabric.drag = 1.1F;
        sheet.fabric.lift = 0.7F;
        twill_world *world = sample_start(&sheet, NOTHING, 0);
        const vec3 along = V3(cos(attack), sin(attack), 0);
        const vec3 across = V3(-sin(attack), cos(attack), 0);
        blow(world, vec3_scale(30, along));
        swatch_run(world, 1);
        const double scale = 0.5 * AIR_DENSITY * 30 * 30 / 300 * SWATCH_STEP;
        const vec3 gained = sample_velocity(&sheet, 4);
        assert_close(vec3_dot(gained, along), scale * 1.1 * fabs(sin(attack)), 0.01);
        assert_close(vec3_dot(gained, across), scale * 0.7 * sin(attack) * cos(attack), 0.01);
        twill_world_destroy(world);
    }
}

static void lay_flag(swatch *s, float density) {
    swatch_lay(s, 8, 12, NOTHING, V3(0, 0.5, 0), V3(0.8, 0, 0));
    s->fabric.density = density;
    s->fabric.bend[0] = s->fabric.bend[1] = 5e-6F * density;
    s->fabric.drag = 1;
    s->fabric.lift = 0.5F;
}

static void light_cloth_in_a_gale_streams_out_and_stays_whole(void **state) {
    (void)state;
    for (uint32_t quality = 0; quality < 3; quality++) {
        lay_flag(&sheet, 0.02F);
        sheet.settings.quality = (twill_quality)quality;
        twill_world *world = sample_start(&sheet, DOWN, 8);
        blow(world, V3(20, 0, 35));
        vec3 middle = NOTHING;
        for (uint32_t frame = 0; frame < 120; frame++) {
            swatch_run(world, 1);
            middle = vec3_add(middle, swatch_center(&sheet));
            const twill_health health = swatch_health(&sheet);
            assert_between(health.max_speed, 0, 60);
            assert_between(health.mean_strain, 0, frame < 30 ? 0.5 : 0.1);
        }
        assert_near(atan2(middle.z, middle.x), atan2(35, 20), 0.2);
        assert_int_equal(swatch_health(&sheet).recoveries, 0);
        twill_world_destroy(world);
    }
}

static void only_the_relative_wind_counts(void **state) {
    (void)state;
    lay_flag(&sheet, 0.2F);
    twin = sheet;
    twill_world *world = sample_start(&sheet, DOWN, 0);
    twin.settings.wind[2] = 3;
    swatch_place(world, &twin);
    swatch_throw(&twin, V3(0, 0, 3));
    blow(world, V3(1, 0, 2));
    swatch_run(world, 20);
    assert_between(swatch_center(&sheet).z, 0.1, 0.7);
    assert_at(vec3_sub(swatch_center(&twin), swatch_center(&sheet)), V3(0, 0, 1), 1e-3);
    twill_world_destroy(world);
}

static void fabric_with_no_drag_ignores_the_wind(void **state) {
    (void)state;
    sample_upright(&sheet, 4);
    twill_world *world = sample_start(&sheet, NOTHING, 0);
    blow(world, V3(0, 0, 30));
    swatch_run(world, 5);
    assert_near(swatch_center(&sheet).z, 0, 0);
    twill_world_destroy(world);
}

/* The two halves meet along a seam, where welded vertices add their forces. */
static void the_hosts_forces_obey_newtons_law_until_they_are_cleared(void **state) {
    (void)state;
    swatch_lay(&sheet, 2, 2, NOTHING, V3(1, 0, 0), V3(0, 0, 1));
    swatch_extend(&sheet, 2, 2, V3(1, 0, 0), V3(1, 0, 0), V3(0, 0, 1));
    twill_world *world = sample_start(&sheet, NOTHING, 0);
    float forces[8][4] = {{0}};
    for (uint32_t corner = 0; corner < 3 * sheet.triangle_count; corner++)
        forces[sheet.triangles[corner]][1] += 1.0F / 12;
    assert_done(twill_cloth_set_forces(sheet.cloth, forces[0], sizeof forces[0], NULL));
    swatch_run(world, 60);
    assert_close(swatch_health(&sheet).mean_speed, 1 / 0.4, 1e-3);
    assert_close(swatch_center(&sheet).y, 1 / 0.4 / 2, 0.02);
    assert_done(twill_cloth_set_forces(sheet.cloth, NULL, 0, NULL));
    swatch_run(world, 30);
    assert_close(swatch_health(&sheet).max_speed, 1 / 0.4, 0.01);
    twill_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_level_sheet_falls_at_its_terminal_speed),
        cmocka_unit_test(drag_lies_along_the_wind_and_lift_across_it),
        cmocka_unit_test(light_cloth_in_a_gale_streams_out_and_stays_whole),
        cmocka_unit_test(only_the_relative_wind_counts),
        cmocka_unit_test(fabric_with_no_drag_ignores_the_wind),
        cmocka_unit_test(the_hosts_forces_obey_newtons_law_until_they_are_cleared),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
