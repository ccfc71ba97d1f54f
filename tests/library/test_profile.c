/* The profile of a step, and the hooks for a host's profiler. */
#include "support/wardrobe.h"

#include <string.h>

enum {
    THREADS = 3,
    PHASES = TWILL_PHASE_FINISH + 1
};

/* The hooks run on the workers, so they only count. */
typedef struct zones {
    const char *open[THREADS];
    uint32_t faults[THREADS];
    uint32_t closed[THREADS][PHASES];
} zones;

static void begin(void *user, const char *name, uint32_t worker) {
    zones *z = user;
    z->faults[worker] += z->open[worker] != NULL;
    z->open[worker] = name;
}

static void end(void *user, const char *name, uint32_t worker) {
    zones *z = user;
    z->faults[worker] += z->open[worker] != name;
    z->open[worker] = NULL;
    for (uint32_t phase = 0; phase < PHASES; phase++)
        z->closed[worker][phase] += strcmp(name, twill_phase_name((twill_phase)phase)) == 0;
}

static twill_profile profile_of(const twill_world *world) {
    twill_profile profile = {.size = sizeof profile};
    assert_done(twill_world_get_profile(world, &profile, NULL));
    return profile;
}

static void hooks_come_in_pairs_and_agree_with_the_counts(void **state) {
    (void)state;
    zones z = {0};
    wardrobe w = wardrobe_defaults();
    w.large = true;
    w.def.threads = THREADS;
    w.def.profiler = (twill_profiler){begin, end, &z};
    wardrobe_open(&w);
    wardrobe_play(&w, 3);
    memset(z.closed, 0, sizeof z.closed);
    wardrobe_play(&w, 4);
    const twill_profile profile = profile_of(w.world);
    for (uint32_t phase = 0; phase < PHASES; phase++) {
        uint32_t closed = 0;
        for (uint32_t worker = 0; worker < THREADS; worker++) {
            closed += z.closed[worker][phase];
            assert_int_equal(z.faults[worker], 0);
            assert_null(z.open[worker]);
        }
        assert_true(closed > 0);
        assert_int_equal(profile.phase_calls[phase], closed);
        assert_between(profile.phase_seconds[phase], 0, 0);
    }
    assert_null(twill_phase_name((twill_phase)PHASES));
    wardrobe_close(&w);
}

static void the_phases_lie_within_the_step_and_timing_changes_nothing(void **state) {
    (void)state;
    wardrobe w = wardrobe_defaults();
    w.def.timing = true;
    wardrobe_open(&w);
    wardrobe_play(&w, WARDROBE_FRAMES);
    const twill_profile profile = profile_of(w.world);
    double total = 0;
    for (uint32_t phase = 0; phase < PHASES; phase++) {
        assert_true(profile.phase_seconds[phase] >= 0);
        total += profile.phase_seconds[phase];
    }
    assert_between(total, 1e-9, profile.step_seconds);
    assert_int_equal(state_of(w.world), wardrobe_outcome(wardrobe_defaults()));
    wardrobe_close(&w);
}

static void counts_follow_from_the_cloths_and_their_budgets(void **state) {
    (void)state;
    static swatch s;
    twill_world *world = swatch_world(DOWN);
    assert_int_equal(profile_of(world).particles, 0);
    sample_level(&s, 9);
    s.settings.substeps = 3;
    s.settings.iterations = 7;
    s.settings.multilevel = TWILL_MULTILEVEL_OFF;
    const twill_pattern_info info = sample_info(sample_def(&s));
    for (uint32_t k = 0; k < 3; k++) {
        s.settings.paused = k == 2;
        swatch_place(world, &s);
    }
    swatch_run(world, 2);
    const twill_profile profile = profile_of(world);
    assert_int_equal(profile.cloths, 3);
    assert_int_equal(profile.sleeping_cloths, 1);
    assert_int_equal(profile.particles, 3 * 81);
    assert_int_equal(profile.rows, 3 * info.row_count);
    assert_int_equal(profile.colours, info.colour_count);
    assert_int_equal(profile.contacts, 0);
    assert_int_equal(profile.visits, 2 * 81 * 3 * 7);
    assert_int_equal(profile.phase_calls[TWILL_PHASE_SWEEP], 2 * 3 * 7);
    assert_close(profile.lane_occupancy, info.lane_occupancy, 1e-6);
    twill_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hooks_come_in_pairs_and_agree_with_the_counts),
        cmocka_unit_test(the_phases_lie_within_the_step_and_timing_changes_nothing),
        cmocka_unit_test(counts_follow_from_the_cloths_and_their_budgets),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
