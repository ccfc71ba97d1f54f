/* The levels across contacts, and what an engine needs of both kinds of levels. */
#include "constraints/contact/state.h"
#include "model/world.h"
#include "support/ledger.h"
#include "support/sample.h"

#include <stdlib.h>

#define GAP 0.002

enum {
    PLIES = 16,
    SIDE = 4
};

static swatch plies[PLIES], scrap;

static void lay_ply(swatch *s, uint32_t side, double size, double height, uint64_t seed) {
    swatch_level(s, side, size, height);
    sample_roughen(s, side, seed);
    s->settings.self_contact = true;
    s->settings.multilevel = TWILL_MULTILEVEL_ON;
    s->settings.substeps = 1;
    s->settings.iterations = 16;
}

static void pile_up(twill_world *world, uint32_t count, uint32_t side, double drop) {
    for (uint32_t k = 0; k < count; k++) {
        lay_ply(&plies[k], side, 0.2, GAP / 2 + drop + 1.02 * GAP * k, k + 1);
        swatch_place(world, &plies[k]);
    }
}

static twill_collider *add_floor(twill_world *world) {
    return swatch_collider(world, swatch_shape(TWILL_SHAPE_PLANE));
}

static void assert_stands(uint32_t count, double speed) {
    for (uint32_t k = 0; k < count; k++) {
        assert_close(swatch_center(&plies[k]).y, GAP * (k + 0.5), 0.05);
        assert_between(swatch_health(&plies[k]).mean_speed, 0, speed);
    }
}

static void a_stack_lands_stops_and_weighs_on_the_floor(void **state) {
    (void)state;
    twill_world *world = swatch_world(DOWN);
    twill_collider *floor = add_floor(world);
    pile_up(world, PLIES, SIDE, 0.05);
    for (uint32_t step = 0; step < 35; step++) {
        swatch_run(world, 1);
        const island_contact *rows = contact_of(world->islands);
        for (uint32_t row = 0; row < rows->row_count; row++)
            assert_true(rows->blocks[row / BLOCK].normal_force[row % BLOCK] >= 0);
    }
    assert_stands(PLIES, 0.005);
    float force[3];
    assert_done(twill_collider_get_force(floor, force, NULL, NULL));
    assert_close(force[1], -PLIES * 0.2 * 0.2 * 0.2 * GRAVITY, 0.05);
    twill_world_destroy(world);
}

static void a_squashed_stack_swells_and_is_not_thrown(void **state) {
    (void)state;
    twill_world *world = swatch_world(DOWN);
    add_floor(world);
    for (uint32_t k = 0; k < PLIES; k++) {
        lay_ply(&plies[k], SIDE, 0.2, GAP / 2 + 0.5 * GAP * k, k + 1);
        swatch_place(world, &plies[k]);
    }
    for (uint32_t step = 0; step < 50; step++) {
        swatch_run(world, 1);
        assert_between(swatch_health(&plies[PLIES - 1]).mean_speed, 0, 0.2);
    }
    assert_stands(PLIES, 0.005);
    twill_world_destroy(world);
}

static void auto_joins_only_a_deep_stack(void **state) {
    (void)state;
    for (uint32_t count = 3; count <= PLIES; count += PLIES - 3) {
        twill_world *world = swatch_world(DOWN);
        add_floor(world);
        pile_up(world, count, SIDE, 0);
        for (uint32_t k = 0; k < count; k++) {
            plies[k].settings.multilevel = TWILL_MULTILEVEL_AUTO;
            plies[k].settings.substeps = plies[k].settings.iterations = 0;
            sample_update(&plies[k]);
        }
        swatch_run(world, 20);
        assert_int_equal(swatch_health(&plies[0]).multilevel, count == PLIES);
        assert_stands(count, 0.005);
        twill_world_destroy(world);
    }
}

/* Counts the particles of the patch, and of all cloths, that any pass of a step joins. */
static uint32_t patch_joined, all_joined;
static level_kernel *linearise_stack;

static void count_joined(const level_job *job, uint32_t begin, uint32_t end) {
    for (uint32_t p = begin * BLOCK; p < end * BLOCK; p++) {
        const bool joined = job->layout->group_of[job->first_block * BLOCK + p] != NO_GROUP;
        all_joined += joined;
        patch_joined += joined && job->cloth == &scrap.cloth->job;
    }
    linearise_stack(job, begin, end);
}

static void step_and_count(twill_world *world) {
    patch_joined = all_joined = 0;
    linearise_stack = world->kernels.levels.linearise_stack;
    world->kernels.levels.linearise_stack = count_joined;
    swatch_run(world, 1);
    world->kernels.levels.linearise_stack = linearise_stack;
}

/* One is thrown down, and the other skims the top ply, near enough to have contact rows. */
static void a_thrown_patch_is_not_joined_until_it_rests(void **state) {
    (void)state;
    for (uint32_t skims = 0; skims < 2; skims++) {
        twill_world *world = swatch_world(DOWN);
        add_floor(world);
        pile_up(world, 5, SIDE, 0);
        swatch_run(world, 10);
        lay_ply(&scrap, 3, 0.05, 5.55 * GAP + (skims ? 0 : 0.1), 9);
        swatch_place(world, &scrap);
        swatch_throw(&scrap, skims ? V3(0.9, 0, 0) : V3(0, -1.5, 0));
        uint32_t fast_steps = 0;
        uint32_t steps_with_rows = 0;
        for (; swatch_health(&scrap).mean_speed > 0.45; fast_steps++) {
            step_and_count(world);
            assert_int_equal(patch_joined, 0);
            assert_true(all_joined >= 5 * SIDE * SIDE);
            steps_with_rows += swatch_health(&scrap).contacts > 0;
        }
        assert_true(fast_steps >= 3 && steps_with_rows > 0);
        swatch_run(world, 20);
        step_and_count(world);
        assert_true(patch_joined >= scrap.vertex_count);
        assert_near(swatch_center(&scrap).y, 5.5 * GAP, 0.2 * GAP);
        twill_world_destroy(world);
    }
}

static void plies_that_fall_together_are_not_joined(void **state) {
    (void)state;
    twill_world *world = swatch_world(DOWN);
    pile_up(world, 4, SIDE, 0);
    scrap.cloth = plies[0].cloth;
    for (uint32_t step = 0; step < 5; step++) {
        step_and_count(world);
        assert_true(contact_of(world->islands)->row_count > 0);
        assert_int_equal(all_joined, 0);
    }
    twill_world_destroy(world);
}

/* With no collider, a slow ply that meets a stack shares its momentum with all of it. */
static void a_free_stack_keeps_its_momentum(void **state) {
    (void)state;
    twill_world *world = swatch_world(NOTHING);
    pile_up(world, 8, SIDE, 0);
    swatch_throw(&plies[7], V3(0, -0.08, 0));
    scrap.cloth = plies[0].cloth;
    uint32_t joined = 0;
    for (uint32_t step = 0; step < 10; step++) {
        step_and_count(world);
        joined += all_joined;
    }
    assert_true(joined >= 8 * SIDE * SIDE);
    double mean = 0;
    for (uint32_t k = 0; k < 8; k++)
        for (uint32_t v = 0; v < SIDE * SIDE; v++) {
            const twill_cloth *cloth = plies[k].cloth;
            mean += cloth->particles.masses[cloth->pattern->particle_of[v]] *
                    sample_velocity(&plies[k], v).y / (8 * 0.2 * 0.2 * 0.2);
        }
    assert_close(mean, -0.08 / 8, 0.05);
    twill_world_destroy(world);
}

/* A stack, and a stiff, loaded sheet that is large enough to be split among workers. */
static twill_world *both_kinds(twill_world_def def, uint32_t side) {
    twill_world *world = NULL;
    assert_done(twill_world_create(&def, &world, NULL));
    add_floor(world);
    pile_up(world, 6, side, 0.002);
    swatch_lay(&scrap, 3 * side, 3 * side, V3(1, 2, 0), V3(1, 0, 0), V3(0, 0, 1));
    scrap.fabric.bend[0] = scrap.fabric.bend[1] = 1e-3F;
    swatch_place(world, &scrap);
    swatch_pin(&scrap, 0, 3 * side);
    const uint32_t corner = scrap.vertex_count - 1;
    const float mass = 300;
    assert_done(twill_cloth_set_masses(scrap.cloth, &corner, &mass, 1, NULL));
    return world;
}

static twill_world_def default_world(void) {
    twill_world_def def;
    twill_world_defaults(&def, sizeof def);
    return def;
}

static uint64_t outcome(twill_world *world, uint32_t steps) {
    swatch_run(world, steps);
    assert_true(swatch_health(&scrap).multilevel);
    const uint64_t hash = state_of(world);
    twill_world_destroy(world);
    return hash;
}

static void threads_and_lanes_change_no_bit(void **state) {
    (void)state;
    twill_world_def def = default_world();
    const uint64_t expected = outcome(both_kinds(def, 11), 3);
    def.threads = 3;
    assert_true(outcome(both_kinds(def, 11), 3) == expected);
    def.threads = 2;
    def.isa = TWILL_ISA_SCALAR;
    assert_true(outcome(both_kinds(def, 11), 3) == expected);
}

static void a_restored_world_goes_on_alike(void **state) {
    (void)state;
    twill_world *world = both_kinds(default_world(), SIDE);
    swatch_run(world, 4);
    const saved snapshot = save_world(world);
    const uint64_t expected = outcome(world, 4);
    world = both_kinds(default_world(), SIDE);
    assert_done(twill_world_restore(world, snapshot.bytes, snapshot.size, NULL));
    assert_true(swatch_health(&scrap).multilevel);
    assert_true(outcome(world, 4) == expected);
    free(snapshot.bytes);
}

static void a_steady_step_allocates_nothing(void **state) {
    (void)state;
    ledger accounts = {0};
    twill_world_def def = default_world();
    def.allocator = ledger_allocator(&accounts);
    twill_world *world = both_kinds(def, SIDE);
    swatch_run(world, 60);
    const uint32_t requests = accounts.requests;
    swatch_run(world, 30);
    assert_int_equal(accounts.requests, requests);
    twill_world_destroy(world);
    assert_int_equal(accounts.live_bytes, 0);
}

static void a_step_without_memory_says_so_and_the_next_recovers(void **state) {
    (void)state;
    uint32_t named = 0;
    for (uint32_t skipped = 1;; skipped += 5) {
        ledger accounts = {0};
        twill_world_def def = default_world();
        def.allocator = ledger_allocator(&accounts);
        twill_world *world = both_kinds(def, 3);
        accounts.first_refused = accounts.last_refused = accounts.requests + skipped;
        const twill_status status = twill_world_step(world, SWATCH_STEP, &refusal);
        const bool refused = accounts.requests >= accounts.first_refused;
        assert_int_equal(status, refused ? TWILL_OUT_OF_MEMORY : TWILL_OK);
        named += refused && strstr(refusal.message, "levels");
        accounts.first_refused = accounts.last_refused = 0;
        outcome(world, 1);
        assert_int_equal(accounts.live_bytes, 0);
        if (!refused)
            break;
    }
    assert_true(named > 10);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_stack_lands_stops_and_weighs_on_the_floor),
        cmocka_unit_test(a_squashed_stack_swells_and_is_not_thrown),
        cmocka_unit_test(auto_joins_only_a_deep_stack),
        cmocka_unit_test(a_thrown_patch_is_not_joined_until_it_rests),
        cmocka_unit_test(plies_that_fall_together_are_not_joined),
        cmocka_unit_test(a_free_stack_keeps_its_momentum),
        cmocka_unit_test(threads_and_lanes_change_no_bit),
        cmocka_unit_test(a_restored_world_goes_on_alike),
        cmocka_unit_test(a_steady_step_allocates_nothing),
        cmocka_unit_test(a_step_without_memory_says_so_and_the_next_recovers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
