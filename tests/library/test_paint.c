/* Fabric that changes while it runs, and the layers of each vertex. */
#include "support/cord.h"
#include "support/ledger.h"

#include <stdlib.h>

static swatch s, twin;
static float factors[SWATCH_MOST];
static uint32_t layers[SWATCH_MOST];

static void paint_all(const swatch *on, twill_paint kind, float factor) {
    assert_done(twill_cloth_paint(on->cloth, kind, &factor, 1, NULL));
}

static void paint_each(twill_paint kind) {
    assert_done(twill_cloth_paint(s.cloth, kind, factors, s.vertex_count, NULL));
}

static void paint_at_random(twill_paint kind, double most, uint64_t seed) {
    for (uint32_t v = 0; v < s.vertex_count; v++)
        factors[v] = (float)pow(most, swatch_random(&seed));
    paint_each(kind);
}

/* A flap in the wind, with a curve in it. */
static void lay_flap(uint32_t kind) {
    swatch_lay(&s, 8, 8, NOTHING, V3(0.2, 0, 0), V3(0, 0, 0.2));
    sample_roughen(&s, 8, 3);
    for (uint32_t v = 0; v < s.vertex_count; v++)
        s.positions[3 * v + 1] = s.positions[3 * v + 2] * s.positions[3 * v + 2];
    s.fabric.shear = kind & 1 ? 20 : 0;
    s.fabric.stretch[0] = s.fabric.stretch[1] = kind & 2 ? 60 : TWILL_HARD;
    s.fabric.bend[0] = s.fabric.bend[1] = 2e-4F;
    s.fabric.drag = 1;
    s.fabric.lift = 0.5F;
    s.settings.wind[1] = 2;
    s.settings.multilevel = kind & 4 ? TWILL_MULTILEVEL_ON : TWILL_MULTILEVEL_AUTO;
}

/* The baker is the independent calculation. A factor that is off at one vertex by a rounding takes
 * the way of factors that vary. */
static void paint_moves_cloth_as_a_baked_fabric_does(void **state) {
    (void)state;
    static const float wet[] = {4, 0.25F, 16, 1, 2, 0.25F};
    for (uint32_t kind = 0; kind < 16; kind++) {
        twill_world *world = swatch_world(DOWN);
        lay_flap(kind);
        twin = s;
        twin.fabric.density *= wet[TWILL_PAINT_DENSITY];
        twin.fabric.shear *= wet[TWILL_PAINT_STRETCH];
        for (int k = 0; k < 2; k++) {
            twin.fabric.stretch[k] *= kind & 2 ? wet[TWILL_PAINT_STRETCH] : 1;
            twin.fabric.bend[k] *= wet[TWILL_PAINT_BEND];
        }
        twin.fabric.drag *= wet[TWILL_PAINT_DRAG];
        twin.fabric.lift *= wet[TWILL_PAINT_LIFT];
        swatch_place(world, &s);
        swatch_place(world, &twin);
        swatch_pin(&s, 0, 16);
        swatch_pin(&twin, 0, 16);
        for (uint32_t which = 0; which < COUNT_OF(wet); which++) {
            for (uint32_t v = 0; v < s.vertex_count; v++)
                factors[v] = wet[which] * (kind & 8 && v == 0 ? 1.000001F : 1);
            paint_each((twill_paint)which);
        }
        const real start = swatch_lowest(&s) + swatch_at(&s, 60).y;
        for (uint32_t frame = 0; frame < 20; frame++) {
            swatch_run(world, 1);
            assert_between(sample_distance(&s, &twin), 0, 3e-4);
        }
        assert_between(swatch_at(&s, 60).y, -1, start - 0.01);
        twill_world_destroy(world);
    }
}

static void paint_moves_a_rope_as_a_baked_one(void **state) {
    (void)state;
    static const float wet[] = {4, 0.25F, 16, 1, 2};
    twill_world *world = swatch_world(DOWN);
    cord_start(&s);
    cord_extend(&s, 20, NOTHING, V3(1, 0, 0));
    s.settings.wind[2] = 9;
    twin = s;
    twill_rope_def def = cord_def(&s);
    def.stretch = 200;
    def.bend = 0.01F;
    def.drag = 1;
    cord_place(world, &s, def);
    def.density *= wet[TWILL_PAINT_DENSITY];
    def.stretch *= wet[TWILL_PAINT_STRETCH];
    def.bend *= wet[TWILL_PAINT_BEND];
    def.drag *= wet[TWILL_PAINT_DRAG];
    cord_place(world, &twin, def);
    swatch_pin(&s, 0, 2);
    swatch_pin(&twin, 0, 2);
    paint_at_random(TWILL_PAINT_BEND, 9, 1);
    for (uint32_t kind = 0; kind < COUNT_OF(wet); kind++)
        paint_all(&s, (twill_paint)kind, wet[kind]);
    swatch_run(world, 30);
    assert_between(sample_distance(&s, &twin), 0, 1e-4);
    assert_between(swatch_lowest(&s), -2, -0.3);
    twill_world_destroy(world);
}

static void paint_that_is_taken_off_leaves_nothing(void **state) {
    (void)state;
    uint64_t states[2];
    for (uint32_t k = 0; k < 2; k++) {
        lay_flap(3);
        twill_world *world = sample_start(&s, DOWN, 8);
        for (uint32_t kind = 0; k && kind <= TWILL_PAINT_LIFT; kind++) {
            paint_at_random((twill_paint)kind, 5, kind + 1);
            assert_done(twill_cloth_paint(s.cloth, (twill_paint)kind, NULL, 0, NULL));
        }
        swatch_run(world, 10);
        states[k] = state_of(world);
        twill_world_destroy(world);
    }
    assert_int_equal(states[0], states[1]);
}

static void painted_bending_leaves_the_rest_shape_at_rest(void **state) {
    (void)state;
    for (uint32_t kind = 0; kind < 6; kind++) {
        lay_flap(kind & 1);
        if (kind >= 2) {
            const twill_fabric fabric = s.fabric;
            swatch_lay(&s, 9, 9, NOTHING, V3(0.2, 0, 0), V3(0, 0.1, 0.2));
            s.fabric = fabric;
        }
        if (kind >= 4)
            sample_roughen(&s, 9, 5);
        s.fabric.drag = s.fabric.lift = 0;
        s.fabric.bend[0] = s.fabric.bend[1] = 1e-3F;
        twin = s;
        twill_world *world = sample_start(&s, NOTHING, 0);
        swatch_place(world, &twin);
        paint_at_random(TWILL_PAINT_BEND, 10, 7);
        swatch_run(world, 30);
        assert_between(sample_distance(&s, &twin), 0, kind < 2 ? 1e-3 : 2e-5);
        twill_world_destroy(world);
    }
}

/* Under its own weight w for each length, a beam's curvature at x from its tip is w x^2 / 2B. The
 * half at the clamp so gives 15/16 of the tip's drop. */
static void a_strip_bends_by_the_stiffness_of_each_part(void **state) {
    (void)state;
    double drops[2];
    for (uint32_t k = 0; k < 2; k++) {
        swatch_lay(&s, 4, 22, V3(0, 0, -0.005), V3(0.015, 0, 0), V3(0, 0, 0.105));
        s.fabric.bend[0] = s.fabric.bend[1] = 2e-2F;
        s.settings.quality = TWILL_QUALITY_ACCURATE;
        s.settings.linear_damping = 40;
        twill_world *world = sample_start(&s, DOWN, 8);
        for (uint32_t v = 0; v < s.vertex_count; v++)
            factors[v] = k && v / 4 <= 11 ? 0.25F : 1;
        paint_each(TWILL_PAINT_BEND);
        swatch_run(world, 40);
        drops[k] = swatch_at(&s, 86).y;
        twill_world_destroy(world);
    }
    assert_close(drops[1] / drops[0], (4 * 15.0 + 1) / 16, 0.03);
}

/* A strip's strain is the weight below over its stiffness. */
static void a_strip_that_gets_wet_stretches_by_hookes_law(void **state) {
    (void)state;
    swatch_lay(&s, 4, 21, NOTHING, V3(0.15, 0, 0), V3(0, -1, 0));
    s.fabric.stretch[0] = s.fabric.stretch[1] = 200;
    s.fabric.shear = 50;
    s.settings.linear_damping = 20;
    s.settings.quality = TWILL_QUALITY_ACCURATE;
    twill_world *world = sample_start(&s, DOWN, 4);
    swatch_run(world, 40);
    const double dry = 0.2 * GRAVITY / (2 * 200);
    assert_close(-1 - swatch_at(&s, 81).y, dry, 0.03);
    for (uint32_t v = 0; v < s.vertex_count; v++)
        factors[v] = 1 - 3 * s.positions[3 * v + 1];
    paint_each(TWILL_PAINT_DENSITY);
    paint_all(&s, TWILL_PAINT_STRETCH, 0.5F);
    swatch_run(world, 90);
    assert_close(-1 - swatch_at(&s, 81).y, 2 * dry * (1 + 2), 0.03);
    twill_world_destroy(world);
}

/* Weight is all that changes, so cloth that hangs at rest has no reason to move. */
static void a_sudden_change_of_weight_gives_no_jolt(void **state) {
    (void)state;
    sample_upright(&s, 24);
    s.settings.linear_damping = 3;
    twill_world *world = sample_start(&s, DOWN, 24);
    swatch_run(world, 60);
    for (uint32_t k = 0; k < 2; k++) {
        paint_all(&s, TWILL_PAINT_DENSITY, k ? 1 : 20);
        for (uint32_t frame = 0; frame < 40; frame++) {
            swatch_run(world, 1);
            assert_between(vec3_length(sample_velocity(&s, 24 * 24 - 12)), 0, 0.02);
        }
    }
    twill_world_destroy(world);
}

static void added_mass_stays_through_a_change_of_density(void **state) {
    (void)state;
    sample_level(&s, 5);
    twill_world *world = sample_start(&s, NOTHING, 0);
    paint_all(&s, TWILL_PAINT_DENSITY, 2);
    assert_done(twill_cloth_set_masses(s.cloth, (uint32_t[]){7}, (float[]){0.5F}, 1, NULL));
    paint_all(&s, TWILL_PAINT_DENSITY, 3);
    swatch_throw(&s, V3(2, 0, 0));
    assert_close(swatch_health(&s).kinetic_energy, (3 * 0.2 + 0.5) * 2, 1e-3);
    twill_world_destroy(world);
}

static void painted_friction_stops_a_sheet_by_coulombs_law(void **state) {
    (void)state;
    for (uint32_t k = 0; k < 4; k++) {
        swatch_level(&s, 6, 0.3, 0.001);
        s.settings.contact = k & 1 ? TWILL_CONTACT_QUICK : TWILL_CONTACT_EXACT;
        twill_world *world = sample_start(&s, DOWN, 0);
        swatch_collider(world, swatch_shape(TWILL_SHAPE_PLANE));
        swatch_run(world, 10);
        const float factor = k & 2 ? 4 : 0.25F;
        paint_all(&s, TWILL_PAINT_FRICTION, factor);
        swatch_throw(&s, V3(3, 0, 0));
        swatch_run(world, 15);
        assert_close(3 - sample_velocity(&s, 14).x, 0.4 * sqrtf(factor) * GRAVITY / 4, 0.05);
        twill_world_destroy(world);
    }
}

static twill_collider_def table_of(uint32_t shape) {
    twill_collider_def def = shape == 0   ? swatch_shape(TWILL_SHAPE_PLANE)
                             : shape == 1 ? swatch_box(V3(0, -0.5, 0), V3(1, 0.5, 1))
                                          : swatch_ball(&twin, 8, 3);
    for (uint32_t v = 0; shape == 2 && v < twin.vertex_count; v++)
        twin.positions[3 * v + 1] = twin.positions[3 * v + 1] / 6 - 0.5F;
    def.layers = 2;
    return def;
}

/* The last four rows sink into a table, and hang from the rest, down to a floor that they meet. */
static void vertices_pass_through_colliders_of_other_layers(void **state) {
    (void)state;
    for (uint32_t k = 0; k < 6; k++) {
        swatch_level(&s, 11, 0.5, 0.02);
        s.settings.contact = k & 1 ? TWILL_CONTACT_QUICK : TWILL_CONTACT_EXACT;
        s.settings.linear_damping = 3;
        s.fabric.friction = 4;
        twill_world *world = sample_start(&s, DOWN, 0);
        swatch_collider(world, table_of(k / 2));
        twill_collider_def floor = swatch_shape(TWILL_SHAPE_PLANE);
        floor.transform.translation[1] = -0.1F;
        floor.layers = 4;
        swatch_collider(world, floor);
        swatch_run(world, 20);
        assert_between(swatch_lowest(&s), -0.015, 0.02);
        for (uint32_t v = 0; v < s.vertex_count; v++)
            layers[v] = v / 11 < 7 ? 6 : 4;
        assert_done(twill_cloth_set_vertex_layers(s.cloth, layers, NULL));
        swatch_run(world, 60);
        assert_near(swatch_lowest(&s), -0.1, 0.01);
        for (uint32_t v = 0; v < 77; v++)
            assert_between(swatch_at(&s, v).y, k < 4 ? -0.001 : -0.015, 0.03);
        assert_int_equal(swatch_health(&s).warnings, 0);
        assert_done(twill_cloth_set_vertex_layers(s.cloth, NULL, NULL));
        swatch_run(world, 60);
        assert_between(swatch_lowest(&s), k < 4 ? -0.002 : -0.015, 0.02);
        twill_world_destroy(world);
    }
}

static void play(twill_world *world, uint32_t frame) {
    const twill_paint kind = (twill_paint)(frame % 6);
    if (frame < 6)
        paint_at_random(kind, 4, frame + 1);
    else if (frame < 12)
        paint_all(&s, kind, frame < 9 ? 3 : 1);
    for (uint32_t v = 0; v < s.vertex_count; v++)
        layers[v] = v % 8 < frame % 5 ? 0 : 1;
    if (frame % 3 == 2)
        assert_done(twill_cloth_set_vertex_layers(s.cloth, frame < 9 ? layers : NULL, NULL));
    swatch_run(world, 1);
}

static twill_world *start_play(uint32_t kind) {
    lay_flap(kind);
    s.settings.contact = kind & 1 ? TWILL_CONTACT_EXACT : TWILL_CONTACT_QUICK;
    twill_world *world = sample_start(&s, DOWN, 8);
    swatch_collider(world, swatch_box(V3(0, -0.502, 0), V3(1, 0.5, 1)));
    assert_done(twill_cloth_set_masses(s.cloth, (uint32_t[]){60}, (float[]){1e-3F}, 1, NULL));
    return world;
}

static void a_snapshot_of_any_frame_has_the_paint(void **state) {
    (void)state;
    enum {
        FRAMES = 15
    };
    for (uint32_t kind = 2; kind < 8; kind += 5) {
        saved frames[FRAMES];
        twill_world *world = start_play(kind);
        for (uint32_t frame = 0; frame < FRAMES; frame++) {
            play(world, frame);
            frames[frame] = save_world(world);
        }
        const uint64_t last = state_of(world);
        for (uint32_t k = 0; k < FRAMES; k++) {
            if (k % 2) {
                twill_world_destroy(world);
                world = start_play(kind);
            }
            assert_done(twill_world_restore(world, frames[k].bytes, frames[k].size, NULL));
            for (uint32_t frame = k + 1; frame < FRAMES; frame++)
                play(world, frame);
            assert_int_equal(state_of(world), last);
            free(frames[k].bytes);
        }
        twill_world_destroy(world);
    }
}

static void any_paint_is_stable(void **state) {
    (void)state;
    for (uint32_t kind = 0; kind < 8; kind++) {
        lay_flap(kind & 5);
        twill_world *world = sample_start(&s, DOWN, 8);
        for (uint32_t frame = 0; frame < 30; frame++) {
            paint_at_random((twill_paint)(frame % 6), kind & 2 ? 999 : 10, 100 * kind + frame + 1);
            swatch_run(world, 1);
            assert_between(vec3_length(swatch_at(&s, 60)), 0, 0.5);
        }
        assert_int_equal(swatch_health(&s).recoveries, 0);
        twill_world_destroy(world);
    }
}

static void the_same_paint_lets_cloth_sleep_and_bad_paint_changes_nothing(void **state) {
    (void)state;
    sample_upright(&s, 4);
    s.settings.sleep = true;
    twill_world *world = sample_start(&s, DOWN, 4);
    for (uint32_t frame = 0; frame < 90; frame++) {
        swatch_run(world, 1);
        paint_at_random(TWILL_PAINT_DENSITY, 2, 1);
        assert_done(twill_cloth_set_vertex_layers(s.cloth, layers, NULL));
    }
    assert_true(twill_cloth_asleep(s.cloth));
    const uint64_t before = state_of(world);
    const float bad[] = {0, -1, NAN, INFINITY, 1001};
    for (uint32_t k = 0; k < COUNT_OF(bad); k++) {
        factors[9] = bad[k];
        assert_refused(twill_cloth_paint(s.cloth, k ? TWILL_PAINT_BEND : TWILL_PAINT_DENSITY,
                                         factors, 16, &refusal),
                       "factors[9]");
    }
    assert_refused(twill_cloth_paint(s.cloth, TWILL_PAINT_BEND, factors, 5, &refusal), "count");
    assert_refused(twill_cloth_paint(s.cloth, TWILL_PAINT_BEND, NULL, 1, &refusal), "factors");
    assert_refused(twill_cloth_paint(s.cloth, (twill_paint)6, factors, 1, &refusal), "kind");
    assert_refused(twill_cloth_paint(NULL, TWILL_PAINT_BEND, factors, 1, &refusal), "cloth");
    assert_refused(twill_cloth_set_vertex_layers(NULL, layers, &refusal), "cloth");
    assert_int_equal(state_of(world), before);
    paint_all(&s, TWILL_PAINT_DENSITY, 2);
    assert_false(twill_cloth_asleep(s.cloth));
    twill_world_destroy(world);
}

static void paint_that_finds_no_memory_changes_nothing(void **state) {
    (void)state;
    twill_status status = TWILL_OUT_OF_MEMORY;
    for (uint32_t refused = 1; status != TWILL_OK; refused++) {
        ledger accounts = {0};
        twill_world_def def;
        twill_world_defaults(&def, sizeof def);
        def.allocator = ledger_allocator(&accounts);
        twill_world *world = NULL;
        assert_done(twill_world_create(&def, &world, NULL));
        lay_flap(3);
        swatch_place(world, &s);
        for (uint32_t v = 0; v < s.vertex_count; v++)
            factors[v] = (float)(1 + v % 3);
        const uint64_t before = state_of(world);
        accounts.first_refused = accounts.last_refused = accounts.requests + refused;
        status = twill_cloth_paint(s.cloth, TWILL_PAINT_BEND, factors, s.vertex_count, NULL);
        assert_int_equal(status, state_of(world) == before ? TWILL_OUT_OF_MEMORY : TWILL_OK);
        assert_true(status != TWILL_OK || accounts.requests < accounts.first_refused);
        accounts.first_refused = accounts.last_refused = 0;
        paint_each(TWILL_PAINT_BEND);
        swatch_run(world, 1);
        assert_int_equal(swatch_health(&s).recoveries, 0);
        twill_world_destroy(world);
        assert_int_equal(accounts.live_bytes, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(paint_moves_cloth_as_a_baked_fabric_does),
        cmocka_unit_test(paint_moves_a_rope_as_a_baked_one),
        cmocka_unit_test(paint_that_is_taken_off_leaves_nothing),
        cmocka_unit_test(painted_bending_leaves_the_rest_shape_at_rest),
        cmocka_unit_test(a_strip_bends_by_the_stiffness_of_each_part),
        cmocka_unit_test(a_strip_that_gets_wet_stretches_by_hookes_law),
        cmocka_unit_test(a_sudden_change_of_weight_gives_no_jolt),
        cmocka_unit_test(added_mass_stays_through_a_change_of_density),
        cmocka_unit_test(painted_friction_stops_a_sheet_by_coulombs_law),
        cmocka_unit_test(vertices_pass_through_colliders_of_other_layers),
        cmocka_unit_test(a_snapshot_of_any_frame_has_the_paint),
        cmocka_unit_test(paint_that_finds_no_memory_changes_nothing),
        cmocka_unit_test(any_paint_is_stable),
        cmocka_unit_test(the_same_paint_lets_cloth_sleep_and_bad_paint_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
