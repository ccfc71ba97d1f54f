/* Fabrics: laboratory figures, presets, the grain and panels. */
#include "support/sample.h"

#include <string.h>

static swatch strip;
static float uvs[6 * 40];

static twill_fabric plain(void) {
    twill_fabric fabric;
    twill_fabric_defaults(&fabric, sizeof fabric);
    return fabric;
}

/* 100 gf/cm is 98.0665 N/m. */
static void fast_figures_become_si(void **state) {
    (void)state;
    twill_fabric fabric = plain();
    const twill_fast_report report = {sizeof report, 250, {2, 5}, {12, 6}, 45, 0.8F};
    assert_done(twill_fabric_from_fast(&fabric, &report, NULL));
    assert_close(fabric.density, 0.25, 1e-6);
    assert_close(fabric.stretch[0], 98.0665 / 0.02, 1e-6);
    assert_close(fabric.stretch[1], 98.0665 / 0.05, 1e-6);
    assert_close(fabric.bend[0], 12e-6, 1e-6);
    assert_close(fabric.bend[1], 6e-6, 1e-6);
    assert_close(fabric.shear, 45, 1e-6);
    assert_close(fabric.thickness, 0.0008, 1e-6);
    assert_near(fabric.friction, plain().friction, 0);
}

/* 1 gf cm^2/cm is 98.0665 uN m, and 1 gf/(cm degree) is 56.188 N/m. */
static void kes_figures_become_si(void **state) {
    (void)state;
    twill_fabric fabric = plain();
    const twill_kes_report report = {sizeof report, 15, {4, 10}, {0.1F, 0.05F}, 0.8F, 0, 0.21F};
    assert_done(twill_fabric_from_kes(&fabric, &report, NULL));
    assert_close(fabric.density, 0.15, 1e-6);
    assert_close(fabric.stretch[0], 490.3325 / 0.04, 1e-6);
    assert_close(fabric.stretch[1], 490.3325 / 0.10, 1e-6);
    assert_close(fabric.bend[0], 9.80665e-6, 1e-6);
    assert_close(fabric.bend[1], 4.903325e-6, 1e-6);
    assert_close(fabric.shear, 0.8 * 56.188, 1e-5);
    assert_near(fabric.thickness, plain().thickness, 0);
    assert_close(fabric.friction, 0.21, 1e-6);
}

static void impossible_figures_are_refused_by_name(void **state) {
    (void)state;
    const float bad[] = {-1, NAN, INFINITY};
    sample_level(&strip, 3);
    twill_fabric *f = &strip.fabric;
    twill_kes_report r;
    const struct {
        float *figure;
        const char *name;
    } figures[] = {{&f->density, "fabric.density"},
                   {&f->stretch[0], "stretch (warp)"},
                   {&f->stretch[1], "stretch (weft)"},
                   {&f->shear, "shear"},
                   {&f->bend[0], "bend (warp)"},
                   {&f->bend[1], "bend (weft)"},
                   {&f->thickness, "thickness"},
                   {&f->friction, "friction"},
                   {&f->damping, "damping"},
                   {&f->drag, "drag"},
                   {&f->lift, "lift"},
                   {&r.weight, "report.weight"},
                   {&r.extension[1], "report.extension (weft)"},
                   {&r.bending[0], "report.bending (warp)"},
                   {&r.shear_rigidity, "report.shear_rigidity"},
                   {&r.thickness, "report.thickness"},
                   {&r.friction, "report.friction"}};
    const twill_pattern_def def = sample_def(&strip);
    twill_pattern *pattern = NULL;
    for (uint32_t k = 0; k < 3 * COUNT_OF(figures); k++) {
        *f = plain();
        r = (twill_kes_report){sizeof r, 15, {4, 10}, {0.1F, 0.05F}, 0.8F, 0, 0};
        *figures[k / 3].figure = bad[k % 3];
        const bool reported = strncmp(figures[k / 3].name, "report", 6) == 0;
        assert_refused(reported ? twill_fabric_from_kes(f, &r, &refusal)
                                : twill_pattern_create(&def, &pattern, &refusal),
                       figures[k / 3].name);
        assert_true(!reported || (f->density == plain().density && f->shear == 0));
    }
    *f = plain();
    f->bend[1] = 1;
    assert_refused(twill_pattern_create(&def, &pattern, &refusal), "needs a woven fabric");
    assert_null(pattern);
}

static void every_preset_bakes_and_hangs(void **state) {
    (void)state;
    uint32_t count = 0;
    for (; twill_fabric_preset_name(count); count++) {
        sample_upright(&strip, 8);
        assert_done(twill_fabric_preset(&strip.fabric, twill_fabric_preset_name(count), NULL));
        twill_world *world = sample_start(&strip, DOWN, 8);
        swatch_run(world, 30);
        assert_near(swatch_lowest(&strip), -1, 0.01);
        twill_world_destroy(world);
    }
    assert_true(count >= 6);
    assert_done(twill_fabric_preset(&strip.fabric, "Cotton", NULL));
    assert_refused(twill_fabric_preset(&strip.fabric, "cottons", &refusal),
                   "the presets are cotton");
}

enum {
    STIFF = 160, /* N/m, of the warp */
    SOFT = 40
};

/* A strip that hangs 1 m along -y, with UVs that a matrix makes from x and y. */
static twill_pattern_def lay_strip(float ux, float uy, float vx, float vy) {
    swatch_lay(&strip, 3, 11, NOTHING, V3(0.2, 0, 0), V3(0, -1, 0));
    strip.fabric.stretch[0] = STIFF;
    strip.fabric.stretch[1] = SOFT;
    strip.fabric.shear = 10;
    strip.settings.quality = TWILL_QUALITY_ACCURATE;
    strip.settings.linear_damping = 20;
    for (uint32_t corner = 0; corner < 3 * strip.triangle_count; corner++) {
        const float *p = strip.positions + 3 * strip.triangles[corner];
        uvs[2 * corner] = ux * p[0] + uy * p[1];
        uvs[2 * corner + 1] = vx * p[0] + vy * p[1];
    }
    twill_pattern_def def = sample_def(&strip);
    def.uvs = uvs;
    return def;
}

static double hanging_length(twill_pattern_def def) {
    twill_world *world = swatch_world(DOWN);
    sample_place(world, &strip, def);
    swatch_pin(&strip, 0, 3);
    swatch_run(world, 60);
    const double length = -swatch_at(&strip, 31).y;
    twill_world_destroy(world);
    return length;
}

/* Under its own weight a strip grows by density g length^2 over twice its stiffness. */
static void assert_hangs_by(twill_pattern_def def, double stiffness, uint32_t fallbacks) {
    assert_int_equal(sample_info(def).grain_fallbacks, fallbacks);
    assert_close(hanging_length(def) - 1, 0.2 * GRAVITY / (2 * stiffness), 0.05);
}

static void the_grain_comes_from_a_direction(void **state) {
    (void)state;
    twill_pattern_def def = lay_strip(0, 1, 1, 0);
    def.grain = TWILL_GRAIN_DIRECTION;
    assert_hangs_by(def, SOFT, 0);
    def = lay_strip(0, 0, 0, 0);
    def.uvs = NULL;
    memcpy(def.warp, (float[]){0, 3, 5}, sizeof def.warp);
    assert_hangs_by(def, STIFF, 0);
}

static void the_grain_comes_from_uvs_of_any_scale_and_hand(void **state) {
    (void)state;
    assert_hangs_by(lay_strip(0, 1, -1, 0), STIFF, 0);
    assert_hangs_by(lay_strip(0, 0.01F, 0.015F, 0), STIFF, 0);
    assert_hangs_by(lay_strip(30, 0, 0, 30), SOFT, 0);
}

static void useless_uvs_fall_back_on_the_direction_and_say_so(void **state) {
    (void)state;
    assert_hangs_by(lay_strip(0, 0, 0, 0), SOFT, 40);
    assert_hangs_by(lay_strip(0, 1, 0, 1), SOFT, 40);
    assert_hangs_by(lay_strip(0, 1, 10, 0), SOFT, 40);
    const twill_pattern_def def = lay_strip(0, 1, 1, 0);
    memset(uvs, 0, 2 * 6 * sizeof *uvs);
    assert_int_equal(sample_info(def).grain_fallbacks, 2);
}

static void a_flat_pattern_is_the_grain_and_the_rest_shape(void **state) {
    (void)state;
    twill_pattern_def def = lay_strip(0, 0.9F, 1, 0);
    def.grain = TWILL_GRAIN_FLAT;
    assert_close(sample_info(def).area, 0.9 * 0.2, 1e-5);
    assert_close(hanging_length(def) - 0.9, 0.2 * GRAVITY * 0.81 / (2 * STIFF), 0.05);
}

/* The upper half carries the lower one's weight as well as its own. */
static void panels_of_one_cloth_keep_their_own_fabrics(void **state) {
    (void)state;
    twill_pattern_def def = lay_strip(0, 1, 1, 0);
    twill_fabric fabrics[2] = {strip.fabric, strip.fabric};
    fabrics[1].density = 0.6F;
    fabrics[1].stretch[0] = 60;
    uint32_t panels[40];
    for (uint32_t t = 0; t < 40; t++)
        panels[t] = t >= 20;
    def.fabrics = fabrics;
    def.fabric_count = 2;
    def.triangle_fabrics = panels;
    const double upper = (0.6 * 0.25 + 0.2 * 0.125) * GRAVITY / STIFF;
    const double lower = 0.6 * 0.125 * GRAVITY / 60;
    assert_close(hanging_length(def) - 1, upper + lower, 0.05);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fast_figures_become_si),
        cmocka_unit_test(kes_figures_become_si),
        cmocka_unit_test(impossible_figures_are_refused_by_name),
        cmocka_unit_test(every_preset_bakes_and_hangs),
        cmocka_unit_test(the_grain_comes_from_a_direction),
        cmocka_unit_test(the_grain_comes_from_uvs_of_any_scale_and_hand),
        cmocka_unit_test(useless_uvs_fall_back_on_the_direction_and_say_so),
        cmocka_unit_test(a_flat_pattern_is_the_grain_and_the_rest_shape),
        cmocka_unit_test(panels_of_one_cloth_keep_their_own_fabrics),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
