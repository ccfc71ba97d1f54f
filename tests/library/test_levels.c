/* The levels of a mesh: stiff and heavy cloth in one game step, and when they are chosen. */
#include "model/world.h"
#include "support/sample.h"

#define DENSITY 0.2

static swatch sheet, rest;

static void in_one_step(swatch *s) {
    s->settings.multilevel = TWILL_MULTILEVEL_ON;
    s->settings.substeps = 1;
    s->settings.iterations = 8;
}

static void set_bend(double bend) {
    sheet.fabric.bend[0] = sheet.fabric.bend[1] = (float)bend;
}

static void load(uint32_t first, uint32_t count, double each) {
    const float mass = (float)each;
    for (uint32_t v = first; v < first + count; v++)
        assert_done(twill_cloth_set_masses(sheet.cloth, &v, &mass, 1, NULL));
}

static void tumble(uint64_t seed, double noise) {
    static float velocities[3 * SWATCH_MOST];
    const vec3 spin = V3(6 * swatch_random(&seed), 4, 6 * swatch_random(&seed));
    for (uint32_t v = 0; v < sheet.vertex_count; v++) {
        const vec3 u = vec3_cross(spin, swatch_at(&sheet, v));
        float *to = velocities + 3 * (size_t)v;
        to[0] = (float)(u.x + 1 + noise * swatch_random(&seed));
        to[1] = (float)(u.y + noise * swatch_random(&seed));
        to[2] = (float)(u.z + noise * swatch_random(&seed));
    }
    assert_done(twill_cloth_set_velocities(sheet.cloth, velocities, 0, NULL));
}

static twill_world *free_cloth(uint32_t kind, vec3 gravity) {
    swatch_level(&sheet, 9, 0.3, 0);
    sample_roughen(&sheet, 9, kind);
    if (kind & 1)
        assert_done(twill_fabric_preset(&sheet.fabric, "denim", NULL));
    sheet.fabric.drag = sheet.fabric.lift = 0;
    set_bend(kind & 2 ? 1e-2 : 1e-6);
    in_one_step(&sheet);
    twill_world *world = sample_start(&sheet, gravity, 0);
    load(3, kind & 4 ? 1 : 0, 0.05);
    tumble(kind + 1, 0.1);
    return world;
}

static void every_step_of_free_cloth_keeps_its_momentum(void **state) {
    (void)state;
    for (uint32_t kind = 0; kind < 8; kind++) {
        twill_world *world = free_cloth(kind, NOTHING);
        const sample_totals first = sample_add_up(&sheet, 0);
        sample_totals last = first;
        for (uint32_t step = 0; step < 40; step++) {
            swatch_run(world, 1);
            const sample_totals now = sample_add_up(&sheet, 0);
            assert_at(now.momentum, last.momentum, 1e-4 * vec3_length(first.momentum));
            assert_at(now.spin, last.spin, 2e-3 * vec3_length(first.spin));
            last = now;
        }
        assert_at(last.spin, first.spin, 0.01 * vec3_length(first.spin));
        twill_world_destroy(world);
    }
}

static void gravity_gives_free_cloth_momentum_and_no_spin(void **state) {
    (void)state;
    twill_world *world = free_cloth(2, DOWN);
    const sample_totals first = sample_add_up(&sheet, 0);
    swatch_run(world, 30);
    const sample_totals last = sample_add_up(&sheet, 0);
    const vec3 impulse = vec3_scale((real)(DENSITY * 0.3 * 0.3 * 0.5), DOWN);
    assert_at(last.momentum, vec3_add(first.momentum, impulse), 1e-3 * vec3_length(impulse));
    assert_at(last.spin, first.spin, 0.01 * vec3_length(first.spin));
    twill_world_destroy(world);
}

/* `scale` is the energy that is in play. */
static void assert_no_gain(twill_world *world, double gravity, double scale) {
    const double start = sample_add_up(&sheet, gravity).energy;
    double last = start;
    for (uint32_t step = 0; step < 1200; step++) {
        swatch_run(world, 1);
        last = sample_add_up(&sheet, gravity).energy;
        assert_between(last, -HUGE_VAL, start + 0.01 * scale);
    }
    assert_between(last, -HUGE_VAL, start);
    twill_world_destroy(world);
}

static void energy_does_not_grow_in_twenty_seconds(void **state) {
    (void)state;
    twill_world *world = free_cloth(2, NOTHING);
    assert_no_gain(world, 0, sample_add_up(&sheet, 0).energy);
    for (uint32_t stiff = 0; stiff < 2; stiff++) {
        sample_level(&sheet, 9);
        sample_roughen(&sheet, 9, 3);
        set_bend(stiff ? 1 : 1e-5);
        in_one_step(&sheet);
        world = sample_start(&sheet, DOWN, 9);
        load(80, !stiff, 5);
        assert_no_gain(world, GRAVITY, GRAVITY * (stiff ? DENSITY / 2 : 5));
    }
}

/* It overhangs its clamp by 0.1 m in `cells` cells, and weight x length^3 is its bend. */
static twill_world *clamp_strip(uint32_t cells, bool auto_budget) {
    const double cell = 0.1 / cells;
    const uint32_t across = cells / 4 + 1;
    swatch_lay(&sheet, across, cells + 2, V3(0, 0, -cell), V3(0.025, 0, 0), V3(0, 0, 0.1 + cell));
    set_bend(DENSITY * GRAVITY * 1e-3);
    if (!auto_budget)
        in_one_step(&sheet);
    sheet.settings.linear_damping = 12;
    uint32_t clamped[64];
    for (uint32_t v = 0; v < 2 * across; v++)
        clamped[v] = v;
    twill_pattern_def def = sample_def(&sheet);
    def.clamped = clamped;
    def.clamped_count = 2 * across;
    twill_world *world = swatch_world(DOWN);
    sample_place(world, &sheet, def);
    return world;
}

/* The heavy elastica drops by 0.12456 of its reach. */
static void a_stiff_strip_droops_as_theory_says(void **state) {
    (void)state;
    for (uint32_t kind = 0; kind < 3; kind++) {
        twill_world *world = clamp_strip(kind ? 32 : 12, kind == 2);
        swatch_run(world, 45);
        const vec3 tip = swatch_at(&sheet, sheet.vertex_count - 2);
        assert_close(-tip.y / tip.z, 0.12456, 0.12);
        assert_between(swatch_health(&sheet).substeps, 1, 2);
        assert_int_equal(swatch_health(&sheet).warnings, 0);
        twill_world_destroy(world);
    }
}

/* A banner of 1 m, whole or in two stitched halves, with a bar 1,000 times its own mass. */
static twill_world *hang_banner(bool stitched, bool woven) {
    swatch_lay(&sheet, 4, stitched ? 10 : 19, NOTHING, V3(0.2, 0, 0), V3(0, 0, stitched ? 0.5 : 1));
    if (stitched)
        swatch_extend(&sheet, 4, 10, V3(0, 0, 0.501), V3(0.2, 0, 0), V3(0, 0, 0.5));
    for (uint32_t k = 0; stitched && k < 4; k++)
        sheet.stitches[sheet.stitch_count++] = (twill_stitch){40 + k, 36 + k, 36 + (k ^ 1), 0};
    sheet.fabric.shear = woven ? 50 : 0;
    in_one_step(&sheet);
    twill_world *world = sample_start(&sheet, DOWN, 4);
    load(sheet.vertex_count - 4, 4, 10);
    return world;
}

/* A pendulum of 1 m that starts level passes the bottom after 1.854 sqrt(l/g), at frame 35.5. */
static void a_heavy_bar_swings_as_a_pendulum(void **state) {
    (void)state;
    for (uint32_t kind = 0; kind < 3; kind++) {
        twill_world *world = hang_banner(kind == 1, kind == 2);
        for (uint32_t step = 1; step <= 71; step++) {
            swatch_run(world, 1);
            const vec3 bar = swatch_at(&sheet, sheet.vertex_count - 2);
            assert_near(hypot(bar.y, bar.z), 1, 0.01);
            if (step == 35 || step == 36)
                assert_between(step == 35 ? bar.z : -bar.z, 0, 0.07);
        }
        /* Nothing holds the four weights level, so it is their centre that comes back up. */
        double height = 0;
        for (uint32_t k = 1; k <= 4; k++)
            height += swatch_at(&sheet, sheet.vertex_count - k).y / 4;
        assert_between(height, -0.06, 0);
        twill_world_destroy(world);
    }
}

/* The bar is four weights. Thrown apart, they jerk the slack cloth between them again and again. */
static void weights_that_snap_cloth_taut_gain_no_energy(void **state) {
    (void)state;
    static float velocities[3 * SWATCH_MOST];
    for (uint32_t kind = 0; kind < 3; kind++) {
        twill_world *world = hang_banner(kind == 1, kind == 2);
        sheet.settings.substeps = 4;
        assert_done(twill_cloth_set_settings(sheet.cloth, &sheet.settings, NULL));
        for (uint32_t k = 1; k <= 4; k++)
            strided_set(velocities, 0, sheet.vertex_count - k, V3(0, k % 2 ? 3 : -3, 0));
        assert_done(twill_cloth_set_velocities(sheet.cloth, velocities, 0, NULL));
        const double start = sample_add_up(&sheet, GRAVITY).energy;
        for (uint32_t step = 0; step < 240; step++) {
            swatch_run(world, 1);
            assert_between(sample_add_up(&sheet, GRAVITY).energy - start, -2 * 40 * GRAVITY,
                           0.1 * 40 * GRAVITY);
        }
        twill_world_destroy(world);
    }
}

static void a_heavy_fabric_is_a_burden_too(void **state) {
    (void)state;
    swatch_lay(&sheet, 4, 20, NOTHING, V3(0.2, 0, 0), V3(0, 0, 1));
    twill_fabric fabrics[2] = {sheet.fabric, sheet.fabric};
    fabrics[1].density *= 5000;
    uint32_t chosen[6 * 19] = {0};
    for (uint32_t t = 6 * 18; t < 6 * 19; t++)
        chosen[t] = 1;
    twill_pattern_def def = sample_def(&sheet);
    def.fabrics = fabrics;
    def.fabric_count = 2;
    def.triangle_fabrics = chosen;
    twill_world *world = swatch_world(DOWN);
    sample_place(world, &sheet, def);
    swatch_pin(&sheet, 0, 4);
    swatch_run(world, 35);
    assert_true(swatch_health(&sheet).multilevel);
    assert_near(swatch_lowest(&sheet), -1, 0.02);
    twill_world_destroy(world);
}

static void pins_that_pull_cloth_apart_do_not_break_it(void **state) {
    (void)state;
    sample_level(&sheet, 7);
    in_one_step(&sheet);
    sheet.settings.linear_damping = 5;
    twill_world *world = sample_start(&sheet, DOWN, 7);
    const uint32_t corner = 48;
    const float goal[3] = {1.5F, 0, 1.5F};
    swatch_pin(&sheet, corner, 1);
    assert_done(twill_cloth_move_pins(sheet.cloth, &corner, goal, 0, 1, NULL));
    swatch_run(world, 200);
    assert_int_equal(swatch_health(&sheet).recoveries, 0);
    assert_between(swatch_health(&sheet).max_speed, 0, 0.1);
    twill_world_destroy(world);
}

static void assert_rests_on(twill_collider *collider, double mass, double speed) {
    float force[3];
    assert_done(twill_collider_get_force(collider, force, NULL, NULL));
    assert_close(force[1], -mass * GRAVITY, 0.05);
    assert_between(swatch_health(&sheet).mean_speed, 0, speed);
    assert_between(swatch_health(&sheet).penetration, 0, 2e-4);
}

static void a_plate_lands_on_its_edge_and_lies_still(void **state) {
    (void)state;
    swatch_lay(&sheet, 12, 12, V3(0, 0.05, 0), V3(0.3, 0.1, 0), V3(0, 0, 0.3));
    set_bend(1e-2);
    in_one_step(&sheet);
    twill_world *world = sample_start(&sheet, DOWN, 0);
    twill_collider *floor = swatch_collider(world, swatch_shape(TWILL_SHAPE_PLANE));
    swatch_run(world, 45);
    assert_near(swatch_highest(&sheet), 0.001, 1e-4);
    assert_rests_on(floor, DENSITY * 0.3 * hypot(0.3, 0.1), 1e-3);
    twill_world_destroy(world);
}

/* Half of a strip of 1 m, less a quarter turn, hangs on each side. */
static void weights_hang_from_a_strip_over_a_bar(void **state) {
    (void)state;
    swatch_lay(&sheet, 3, 31, V3(0, 0.102, -0.5), V3(0.1, 0, 0), V3(0, 0, 1));
    in_one_step(&sheet);
    sheet.settings.linear_damping = 5;
    twill_world *world = sample_start(&sheet, DOWN, 0);
    twill_collider *bar = swatch_collider(world, swatch_capsule(V3(-1, 0, 0), V3(1, 0, 0), 0.1));
    load(0, 3, 2);
    load(90, 3, 2);
    swatch_run(world, 200);
    assert_near(swatch_lowest(&sheet), -(0.5 - 1.5708 * 0.101), 0.01);
    assert_rests_on(bar, 12.02, 0.02);
    twill_world_destroy(world);
}

static bool uses_levels(twill_world *world) {
    swatch_run(world, 1);
    return swatch_health(&sheet).multilevel;
}

static void auto_leaves_plain_cloth_exactly_as_it_is_without_levels(void **state) {
    (void)state;
    sample_level(&sheet, 24);
    rest = sheet;
    rest.settings.multilevel = TWILL_MULTILEVEL_OFF;
    twill_world *chosen = sample_start(&sheet, DOWN, 24);
    twill_world *plain = sample_start(&rest, DOWN, 24);
    for (uint32_t step = 0; step < 20; step++) {
        assert_false(uses_levels(chosen));
        swatch_run(plain, 1);
    }
    assert_between(sample_distance(&sheet, &rest), 0, 0);
    assert_int_equal(swatch_health(&sheet).bytes, swatch_health(&rest).bytes);
    twill_world_destroy(chosen);
    twill_world_destroy(plain);
}

static void auto_follows_the_masses_and_the_settings(void **state) {
    (void)state;
    sample_level(&sheet, 16);
    twill_world *world = sample_start(&sheet, DOWN, 16);
    load(255, 1, 0.01);
    assert_false(uses_levels(world));
    load(255, 1, 100);
    assert_true(uses_levels(world));
    sheet.settings.substeps = 2;
    sample_update(&sheet);
    assert_false(uses_levels(world));
    sheet.settings.substeps = 0;
    sheet.settings.tethers = true;
    sample_update(&sheet);
    assert_false(uses_levels(world));
    sheet.settings.tethers = false;
    sample_update(&sheet);
    assert_true(uses_levels(world));
    load(255, 1, 0);
    assert_false(uses_levels(world));
    swatch_run(world, 30);
    assert_between(swatch_health(&sheet).mean_strain, 0, 0.01);
    twill_world_destroy(world);
}

static void assert_sound(const level_shape *level, uint32_t below) {
    assert_true(level->count > 0 && 2 * level->count <= below);
    for (uint32_t colour = 0, g = 0; colour < level->colour_count; colour++)
        for (const uint32_t first = g; g < level->colour_ends[colour]; g++)
            for (uint32_t k = level->link_starts[g]; k < level->link_starts[g + 1]; k++) {
                const uint32_t other = level->links[k];
                assert_true(other == g || other < first || other >= level->colour_ends[colour]);
                assert_int_equal(level->links[link_between(level, other, g)], g);
            }
}

static void baked_groups_are_coloured_and_end_with_one_for_each_piece(void **state) {
    (void)state;
    for (uint32_t seed = 0; seed < 12; seed++) {
        const uint32_t side = 2 + 2 * seed;
        sample_level(&sheet, side);
        sample_roughen(&sheet, side, seed);
        sheet.fabric.shear = seed % 2 ? 50 : 0;
        for (uint32_t piece = 0; piece < seed % 3; piece++)
            swatch_extend(&sheet, 3 + seed, 4, V3(2 + 2 * piece, 0, 0), V3(1, 0, 0), V3(0, 1, 0));
        twill_pattern *pattern = sample_bake(sample_def(&sheet));
        const level_layout *shape = &pattern->levels;
        assert_int_equal(shape->levels->member_starts[shape->levels->count], sheet.vertex_count);
        uint32_t whole = 0;
        for (uint32_t depth = 0, below = sheet.vertex_count; depth < shape->level_count; depth++) {
            const level_shape *level = &shape->levels[depth];
            assert_sound(level, below);
            for (uint32_t g = 0; g < level->count; g++)
                whole += level->link_starts[g + 1] - level->link_starts[g] == 1;
            below = level->count;
        }
        assert_int_equal(whole, 1 + seed % 3);
        twill_pattern_destroy(pattern);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_step_of_free_cloth_keeps_its_momentum),
        cmocka_unit_test(gravity_gives_free_cloth_momentum_and_no_spin),
        cmocka_unit_test(energy_does_not_grow_in_twenty_seconds),
        cmocka_unit_test(a_stiff_strip_droops_as_theory_says),
        cmocka_unit_test(a_heavy_bar_swings_as_a_pendulum),
        cmocka_unit_test(weights_that_snap_cloth_taut_gain_no_energy),
        cmocka_unit_test(a_heavy_fabric_is_a_burden_too),
        cmocka_unit_test(pins_that_pull_cloth_apart_do_not_break_it),
        cmocka_unit_test(a_plate_lands_on_its_edge_and_lies_still),
        cmocka_unit_test(weights_hang_from_a_strip_over_a_bar),
        cmocka_unit_test(auto_leaves_plain_cloth_exactly_as_it_is_without_levels),
        cmocka_unit_test(auto_follows_the_masses_and_the_settings),
        cmocka_unit_test(baked_groups_are_coloured_and_end_with_one_for_each_piece),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
