/* Cantilevers against the heavy elastica, on regular and irregular meshes. */
#include "support/sample.h"

enum {
    COLUMNS = 7,
    CELLS = 12
};

static swatch s;

/* The tip's drop over its reach, for a weight of `load` times bend over length cubed. Shoots from
 * the free tip for the slope there that makes the strip level at its clamp. */
static double elastica(double load) {
    const int steps = 2000;
    double low = 0;
    double high = 1.57;
    double drop = 0;
    double reach = 0;
    for (int round = 0; round < 40; round++) {
        double angle = (low + high) / 2;
        double curvature = 0;
        drop = reach = 0;
        for (int k = 0; k < steps; k++) {
            curvature += load * (k + 0.5) / steps * cos(angle) / steps;
            drop += sin(angle);
            reach += cos(angle);
            angle -= curvature / steps;
        }
        *(angle > 0 ? &high : &low) = (low + high) / 2;
    }
    return drop / reach;
}

static float bend_for(double load) {
    return (float)(0.2 * GRAVITY * 1e-3 / load);
}

/* A strip along z that overhangs its clamp by 0.1 m. The clamp's edge and the tip stay straight. */
static double droop(twill_fabric fabric, bool along_warp, double jitter) {
    const double cell = 0.1 / CELLS;
    uint32_t clamped[2 * COLUMNS];
    uint64_t seed = 4;
    swatch_lay(&s, COLUMNS, CELLS + 2, V3(0, 0, -cell), V3(0.05, 0, 0), V3(0, 0, 0.1 + cell));
    for (uint32_t v = 0; v < s.vertex_count - COLUMNS; v++) {
        if (v < COUNT_OF(clamped)) {
            clamped[v] = v;
        } else if (v % COLUMNS % (COLUMNS - 1) != 0) {
            s.positions[3 * (size_t)v] += (float)(jitter * cell * swatch_random(&seed));
            s.positions[3 * (size_t)v + 2] += (float)(jitter * cell * swatch_random(&seed));
        }
    }
    s.fabric = fabric;
    s.settings.quality = TWILL_QUALITY_ACCURATE;
    s.settings.linear_damping = 14;
    twill_pattern_def def = sample_def(&s);
    def.clamped = clamped;
    def.clamped_count = COUNT_OF(clamped);
    def.warp[0] = along_warp ? 0 : 1;
    def.warp[2] = along_warp ? 1 : 0;
    twill_world *world = swatch_world(DOWN);
    sample_place(world, &s, def);
    swatch_run(world, 50);
    const vec3 tip = swatch_at(&s, s.vertex_count - COLUMNS / 2 - 1);
    twill_world_destroy(world);
    return -tip.y / tip.z;
}

static void isotropic_strips_droop_as_the_elastica(void **state) {
    (void)state;
    twill_fabric fabric;
    twill_fabric_defaults(&fabric, sizeof fabric);
    for (int k = 0; k < 4; k++) {
        const double load = k / 2 ? 3 : 50;
        fabric.bend[0] = fabric.bend[1] = bend_for(load);
        assert_close(droop(fabric, true, k % 2 ? 0.2 : 0), elastica(load), 0.1);
    }
}

static void a_stiff_warp_does_not_stiffen_the_weft_of_an_irregular_mesh(void **state) {
    (void)state;
    twill_fabric fabric;
    twill_fabric_defaults(&fabric, sizeof fabric);
    fabric.stretch[0] = fabric.stretch[1] = 5000;
    fabric.shear = 30;
    fabric.bend[0] = bend_for(3);
    fabric.bend[1] = bend_for(30);
    for (int k = 0; k < 2; k++) {
        assert_close(droop(fabric, true, 0.3 * k), elastica(3), 0.1);
        assert_close(droop(fabric, false, 0.3 * k), elastica(30), 0.1);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(isotropic_strips_droop_as_the_elastica),
        cmocka_unit_test(a_stiff_warp_does_not_stiffen_the_weft_of_an_irregular_mesh),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
