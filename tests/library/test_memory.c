/* The host's allocator: all memory comes from it, a steady step needs none, and it may refuse. */
#include "support/ledger.h"
#include "support/wardrobe.h"

#include <stdlib.h>
#include <string.h>

static swatch sheet;

static size_t pattern_bytes(const twill_pattern *pattern) {
    twill_pattern_info info = {.size = sizeof info};
    assert_done(twill_pattern_get_info(pattern, &info, NULL));
    return info.bytes;
}

static wardrobe on_ledger(ledger *accounts) {
    wardrobe w = wardrobe_defaults();
    w.def.allocator = ledger_allocator(accounts);
    return w;
}

static void the_bytes_that_it_reports_are_those_that_it_holds(void **state) {
    (void)state;
    ledger accounts = {0};
    wardrobe w = on_ledger(&accounts);
    w.def.threads = 2;
    wardrobe_open(&w);
    wardrobe_play(&w, WARDROBE_FRAMES);
    twill_binding_destroy(w.binding);
    w.binding = NULL;
    twill_profile profile = {.size = sizeof profile};
    assert_done(twill_world_get_profile(w.world, &profile, NULL));
    for (uint32_t k = 0; k < WARDROBE_PATTERNS; k++)
        profile.bytes += pattern_bytes(w.patterns[k]);
    assert_int_equal(accounts.live_bytes, profile.bytes);
    wardrobe_close(&w);
    assert_int_equal(accounts.live_bytes, 0);
}

static void steady_frames_and_rollbacks_allocate_nothing(void **state) {
    (void)state;
    ledger accounts = {0};
    wardrobe w = on_ledger(&accounts);
    w.large = true;
    w.def.threads = 2;
    wardrobe_open(&w);
    const saved start = save_world(w.world);
    wardrobe_play(&w, WARDROBE_FRAMES);
    const uint32_t requests = accounts.requests;
    assert_done(twill_world_restore(w.world, start.bytes, start.size, NULL));
    wardrobe_play(&w, WARDROBE_FRAMES);
    assert_int_equal(accounts.requests, requests);
    free(start.bytes);
    wardrobe_close(&w);
}

static void cloth_that_touches_nothing_allocates_nothing_after_its_first_step(void **state) {
    (void)state;
    ledger accounts = {0};
    const twill_world_def def = on_ledger(&accounts).def;
    twill_world *world = NULL;
    assert_done(twill_world_create(&def, &world, NULL));
    sample_level(&sheet, 16);
    swatch_place(world, &sheet);
    swatch_pin(&sheet, 0, 16);
    swatch_run(world, 1);
    const uint32_t requests = accounts.requests;
    swatch_run(world, 60);
    assert_int_equal(accounts.requests, requests);
    twill_world_destroy(world);
}

static void a_pattern_and_a_cloth_take_under_600_bytes_a_particle(void **state) {
    (void)state;
    sample_level(&sheet, 34);
    sample_roughen(&sheet, 34, 1);
    const size_t pattern = sample_info(sample_def(&sheet)).bytes;
    twill_world *world = sample_start(&sheet, DOWN, 34);
    swatch_run(world, 1);
    assert_between((double)(pattern + swatch_health(&sheet).bytes) / sheet.vertex_count, 100,
                   600.0 * twill_precision() / 32);
    twill_world_destroy(world);
}

enum {
    MOST_CALLS = 100,
    FRAMES = 2
};

typedef struct trial {
    ledger accounts;
    bool recording;
    uint64_t states[MOST_CALLS]; /* before each call, when nothing is refused */
    uint32_t calls, refusals;
    bool in_a_step;
} trial;

static bool review(wardrobe *w, twill_status status, bool stepped) {
    trial *t = w->user;
    if (status == TWILL_OK) {
        assert_true(++t->calls < MOST_CALLS);
        if (t->recording)
            t->states[t->calls] = state_of(w->world);
        return false;
    }
    assert_int_equal(status, TWILL_OUT_OF_MEMORY);
    assert_non_null(strstr(w->error.message, "memory"));
    t->in_a_step |= stepped;
    if (!t->in_a_step)
        assert_int_equal(w->world ? state_of(w->world) : 0, t->states[t->calls]);
    t->accounts.last_refused = 0;
    t->refusals++;
    t->calls += stepped;
    return !stepped;
}

static void run_trial(trial *t, uint32_t first_refused, uint32_t last_refused) {
    t->accounts = (ledger){.first_refused = first_refused, .last_refused = last_refused};
    t->calls = t->refusals = 0;
    t->in_a_step = false;
    wardrobe w = on_ledger(&t->accounts);
    w.def.threads = 2;
    w.review = review;
    w.user = t;
    wardrobe_open(&w);
    wardrobe_play(&w, FRAMES);
    if (!t->in_a_step)
        assert_int_equal(state_of(w.world), t->states[t->calls]);
    for (uint32_t k = 0; k < CURTAIN; k++) {
        sheet.cloth = w.cloths[k];
        assert_between(swatch_health(&sheet).max_speed, 0, 10);
    }
    wardrobe_close(&w);
    assert_int_equal(t->accounts.live_bytes, 0);
}

/* A refused call must change nothing and work when it is made again. A step goes on without some
 * contacts or without the levels, but must say so. */
static void each_allocation_may_fail(void **state) {
    (void)state;
    static trial t = {.recording = true};
    run_trial(&t, 0, 0);
    t.recording = false;
    const uint32_t requests = t.accounts.requests;
    assert_true(requests > 100);
    for (uint32_t k = 1; k <= requests; k++) {
        run_trial(&t, k, k % 2 ? k : UINT32_MAX);
        assert_true(t.refusals <= 1);
    }
}

static void each_allocation_of_a_restore_may_fail(void **state) {
    (void)state;
    wardrobe later = wardrobe_defaults();
    wardrobe_open(&later);
    wardrobe_play(&later, 3);
    const saved snapshot = save_world(later.world);
    wardrobe_play(&later, 4);
    for (uint32_t k = 1;; k++) {
        ledger accounts = {0};
        wardrobe w = on_ledger(&accounts);
        wardrobe_open(&w);
        const uint64_t before = state_of(w.world);
        accounts.first_refused = accounts.last_refused = accounts.requests + k;
        const twill_status status =
            twill_world_restore(w.world, snapshot.bytes, snapshot.size, &refusal);
        accounts.last_refused = 0;
        if (status != TWILL_OK) {
            assert_fails(status, TWILL_OUT_OF_MEMORY, "memory");
            assert_int_equal(state_of(w.world), before);
            assert_done(twill_world_restore(w.world, snapshot.bytes, snapshot.size, NULL));
        }
        wardrobe_play(&w, 4);
        assert_int_equal(state_of(w.world), state_of(later.world));
        wardrobe_close(&w);
        assert_int_equal(accounts.live_bytes, 0);
        if (status == TWILL_OK) {
            assert_true(k > 5);
            break;
        }
    }
    free(snapshot.bytes);
    wardrobe_close(&later);
}

static void each_allocation_of_a_load_may_fail(void **state) {
    (void)state;
    wardrobe w = wardrobe_defaults();
    wardrobe_open(&w);
    const saved file = save_pattern(w.patterns[SLEEVE]);
    twill_pattern *pattern = NULL;
    ledger accounts;
    const twill_allocator allocator = ledger_allocator(&accounts);
    for (uint32_t k = 1; !pattern; k++) {
        accounts = (ledger){.first_refused = k, .last_refused = k};
        const twill_status status =
            twill_pattern_load(file.bytes, file.size, &allocator, &pattern, &refusal);
        if (accounts.requests >= k)
            assert_fails(status, TWILL_OUT_OF_MEMORY, "memory");
        assert_int_equal(accounts.live_bytes, pattern ? pattern_bytes(pattern) : 0);
    }
    twill_pattern_destroy(pattern);
    free(file.bytes);
    wardrobe_close(&w);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_bytes_that_it_reports_are_those_that_it_holds),
        cmocka_unit_test(steady_frames_and_rollbacks_allocate_nothing),
        cmocka_unit_test(cloth_that_touches_nothing_allocates_nothing_after_its_first_step),
        cmocka_unit_test(a_pattern_and_a_cloth_take_under_600_bytes_a_particle),
        cmocka_unit_test(each_allocation_may_fail),
        cmocka_unit_test(each_allocation_of_a_restore_may_fail),
        cmocka_unit_test(each_allocation_of_a_load_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
