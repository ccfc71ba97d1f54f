/* Sweeps over a particle with many rows, and over the regions of a large cloth. */
#include "model/world.h"
#include "support/sample.h"

#include <stdlib.h>
#include <string.h>

static swatch s;

/* One vertex has more rows than a kernel takes in a batch. */
static uint64_t swing(uint32_t round, cloth_kernels kernels) {
    const uint32_t side = 9 + round;
    sample_level(&s, side);
    sample_roughen(&s, side, round);
    for (uint32_t v = 0; v < 2 * side; v++) {
        const uint32_t spoke[] = {side * side / 2, side * side - 1 - v, v};
        memcpy(s.triangles + 3 * (size_t)s.triangle_count++, spoke, sizeof spoke);
    }
    s.fabric.stretch[0] = s.fabric.stretch[1] = round % 2 ? 3000 : TWILL_HARD;
    s.settings.substeps = 2;
    s.settings.iterations = 2 + round;
    s.settings.multilevel = TWILL_MULTILEVEL_OFF;
    twill_world *world = sample_start(&s, DOWN, side);
    world->kernels.cloth = kernels;
    swatch_run(world, 8);
    const uint64_t state = state_of(world);
    twill_world_destroy(world);
    return state;
}

static void a_hub_gives_the_same_bits_at_every_width(void **state) {
    (void)state;
    const kernel_list list = sample_kernels();
    for (uint32_t round = 0; round < 4; round++) {
        const uint64_t expected = swing(round, list.tables[0].cloth);
        for (uint32_t k = 1; k < list.count; k++)
            assert_int_equal(swing(round, list.tables[k].cloth), expected);
    }
}

enum {
    SIDE = 182
};

static twill_pattern *bake_curtain(void) {
    float(*positions)[3] = calloc((size_t)SIDE * SIDE, sizeof *positions);
    uint32_t(*cells)[6] = calloc((size_t)SIDE * SIDE, sizeof *cells);
    uint32_t top[SIDE];
    twill_pattern_def def;
    twill_pattern_defaults(&def, sizeof def);
    for (uint32_t row = 0, v = 0; row < SIDE; row++)
        for (uint32_t column = 0; column < SIDE; column++, v++) {
            const uint32_t cell[] = {v, v + SIDE, v + 1, v + 1, v + SIDE, v + SIDE + 1};
            positions[v][0] = (float)column / SIDE;
            positions[v][1] = -(float)row / SIDE;
            top[column] = column;
            if (row + 1 < SIDE && column + 1 < SIDE)
                memcpy(cells[row * (SIDE - 1) + column], cell, sizeof cell);
        }
    def.positions = positions[0];
    def.vertex_count = SIDE * SIDE;
    def.triangles = cells[0];
    def.triangle_count = 2 * (SIDE - 1) * (SIDE - 1);
    def.clamped = top;
    def.clamped_count = SIDE;
    twill_pattern *pattern = sample_bake(def);
    free(positions);
    free(cells);
    return pattern;
}

static void a_cloth_of_two_regions_hangs_and_is_the_same_on_threads(void **state) {
    (void)state;
    twill_pattern *pattern = bake_curtain();
    assert_true(twill_pattern_is_coloured(pattern));
    assert_in_range(pattern->info.colour_count, 8, 24);
    uint64_t hashes[2];
    for (uint32_t k = 0; k < 2; k++) {
        twill_world_def def;
        twill_world_defaults(&def, sizeof def);
        def.threads = 1 + 2 * k;
        twill_world *world = NULL;
        twill_cloth *cloth = NULL;
        twill_health health = {.size = sizeof health};
        assert_done(twill_world_create(&def, &world, NULL));
        assert_done(twill_cloth_create(world, pattern, NULL, &cloth, NULL));
        swatch_run(world, 2);
        assert_done(twill_cloth_get_health(cloth, &health, NULL));
        assert_between(health.mean_strain, 0, 0.01);
        assert_between(health.mean_speed, 0, 0.5 * GRAVITY * 2 / 60);
        hashes[k] = twill_world_hash(world);
        twill_world_destroy(world);
    }
    assert_int_equal(hashes[0], hashes[1]);
    twill_pattern_destroy(pattern);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_hub_gives_the_same_bits_at_every_width),
        cmocka_unit_test(a_cloth_of_two_regions_hangs_and_is_the_same_on_threads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
