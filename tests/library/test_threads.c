/* Any number of workers, scheduled in any way, gives the state that one gives. */
#include "parallel/team.h"
#include "support/ledger.h"
#include "support/wardrobe.h"

#include <fenv.h>
#include <pthread.h>
#include <stdlib.h>

static wardrobe large_wardrobe(uint32_t threads) {
    wardrobe w = wardrobe_defaults();
    w.large = true;
    w.def.threads = threads;
    return w;
}

static uint64_t on_one_thread(void) {
    static uint64_t state;
    state = state ? state : wardrobe_outcome(large_wardrobe(1));
    return state;
}

static void its_own_threads_give_the_same_state(void **state) {
    (void)state;
    const uint32_t counts[] = {2, 3, 8};
    for (uint32_t k = 0; k < COUNT_OF(counts); k++) {
        ledger accounts = {0};
        wardrobe w = large_wardrobe(counts[k]);
        w.def.allocator = ledger_allocator(&accounts);
        assert_int_equal(wardrobe_outcome(w), on_one_thread());
        assert_int_equal(accounts.live_bytes, 0);
    }
}

typedef enum schedule {
    INSIDE_START,
    BACKWARDS_INSIDE_START,
    INSIDE_WAIT,
    ON_ONE_OTHER_THREAD,
    ON_A_THREAD_EACH,
    SCHEDULES
} schedule;

enum {
    TASKS = 3
};

typedef struct host {
    schedule order;
    twill_task *task;
    void *context;
    uint32_t started, waited, thread_count;
    shared_u32 next, lost_modes;
    pthread_t threads[TASKS];
} host;

/* The host's threads round their own way, and must find it so after a task. */
static void *run_tasks(void *user) {
    host *h = user;
    fesetround(FE_UPWARD);
    for (uint32_t k = shared_add(&h->next, 1); k < TASKS; k = shared_add(&h->next, 1))
        h->task(h->context, h->order == BACKWARDS_INSIDE_START ? TASKS - 1 - k : k);
    volatile float tiny = 1e-20F;
    shared_add(&h->lost_modes, 1 + tiny == 1);
    fesetround(FE_TONEAREST);
    return NULL;
}

static void *start(void *user, twill_task *task, void *context, uint32_t count) {
    host *h = user;
    assert_int_equal(count, TASKS);
    h->task = task;
    h->context = context;
    h->started++;
    shared_store(&h->next, 0);
    h->thread_count = h->order == ON_A_THREAD_EACH ? TASKS : h->order == ON_ONE_OTHER_THREAD;
    for (uint32_t k = 0; k < h->thread_count; k++)
        assert_int_equal(pthread_create(&h->threads[k], NULL, run_tasks, h), 0);
    if (h->order < INSIDE_WAIT)
        run_tasks(h);
    return &h->started;
}

static void wait_for(void *user, void *started) {
    host *h = user;
    assert_ptr_equal(started, &h->started);
    h->waited++;
    if (h->order == INSIDE_WAIT)
        run_tasks(h);
    for (uint32_t k = 0; k < h->thread_count; k++)
        pthread_join(h->threads[k], NULL);
}

static void a_host_may_run_the_tasks_in_any_way(void **state) {
    (void)state;
    for (int order = 0; order < SCHEDULES; order++) {
        host h = {.order = (schedule)order};
        wardrobe w = large_wardrobe(TASKS + 1);
        w.def.jobs = (twill_jobs){start, wait_for, &h};
        assert_int_equal(wardrobe_outcome(w), on_one_thread());
        assert_int_equal(h.started, WARDROBE_FRAMES);
        assert_int_equal(h.waited, WARDROBE_FRAMES);
        assert_int_equal(shared_load(&h.lost_modes), 0);
    }
}

typedef struct match {
    wardrobe w;
    uint64_t state;
} match;

static void *play_match(void *user) {
    match *m = user;
    wardrobe_open(&m->w);
    wardrobe_play(&m->w, WARDROBE_FRAMES);
    m->state = state_of(m->w.world);
    free(save_pattern(m->w.patterns[SLEEVE]).bytes);
    wardrobe_empty(&m->w);
    return NULL;
}

static void separate_worlds_share_patterns_and_step_at_once(void **state) {
    (void)state;
    wardrobe owner = large_wardrobe(2);
    wardrobe_open(&owner);
    wardrobe_empty(&owner);
    match matches[3];
    pthread_t threads[COUNT_OF(matches)];
    for (uint32_t k = 0; k < COUNT_OF(matches); k++) {
        matches[k].w = owner;
        assert_int_equal(pthread_create(&threads[k], NULL, play_match, &matches[k]), 0);
    }
    for (uint32_t k = 0; k < COUNT_OF(matches); k++)
        pthread_join(threads[k], NULL);
    for (uint32_t k = 0; k < COUNT_OF(matches); k++)
        assert_int_equal(matches[k].state, on_one_thread());
    wardrobe_close(&owner);
}

/* Cloths of many sizes, so that some are split and some run side by side, beside a pile. */
static uint64_t crowd_on(uint32_t threads) {
    static swatch s;
    twill_world_def def = large_wardrobe(threads).def;
    twill_world *world = NULL;
    assert_done(twill_world_create(&def, &world, NULL));
    swatch_collider(world, swatch_shape(TWILL_SHAPE_PLANE));
    for (uint32_t k = 0; k < 24; k++) {
        const bool piled = k % 2;
        swatch_level(&s, k == 4 ? 34 : piled ? 4 : 3 + k / 2, 0.2, piled ? 0.0012 * k : 0.003);
        s.settings.self_contact = piled;
        s.settings.iterations = 4;
        s.settings.multilevel = k % 3 ? TWILL_MULTILEVEL_AUTO : TWILL_MULTILEVEL_ON;
        swatch_place(world, &s);
    }
    swatch_run(world, 4);
    const uint64_t state = state_of(world);
    twill_world_destroy(world);
    return state;
}

static void a_crowd_gives_the_same_state(void **state) {
    (void)state;
    const uint64_t expected = crowd_on(1);
    assert_int_equal(crowd_on(2), expected);
    assert_int_equal(crowd_on(5), expected);
    assert_int_equal(crowd_on(TWILL_MAX_THREADS), expected);
}

enum {
    WORKERS = 4,
    MOST_ITEMS = 600
};

typedef struct tally {
    team *crew;
    uint32_t grain, faults;
    uint32_t visits[MOST_ITEMS];
    uint32_t ranges[WORKERS]; /* which a sanitizer shows two threads under one number by */
} tally;

static void count_visits(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    tally *t = context;
    t->ranges[worker]++;
    for (uint32_t k = begin; k < end; k++)
        t->visits[k] += begin % t->grain == 0 ? 1 : 2;
}

static void lead_loops(void *context, uint32_t worker) {
    tally *t = context;
    uint64_t seed = 1;
    for (int loop = 0; loop < 2000; loop++) {
        const uint32_t count = (uint32_t)(fabs(swatch_random(&seed)) * MOST_ITEMS);
        t->grain = 1 + (uint32_t)(fabs(swatch_random(&seed)) * 20);
        (loop % 3 ? twill_team_for : twill_team_split)(t->crew, worker, count, t->grain,
                                                       count_visits, t);
        for (uint32_t k = 0; k < MOST_ITEMS; t->visits[k++] = 0)
            t->faults += t->visits[k] != (k < count);
    }
}

static void a_loop_does_each_item_once_and_cuts_at_grains(void **state) {
    (void)state;
    heap own = twill_heap(NULL, NULL);
    tally t = {.crew = twill_team_create(&own, WORKERS, &(twill_jobs){0})};
    assert_non_null(t.crew);
    twill_team_run(t.crew, lead_loops, &t);
    twill_team_stop(t.crew);
    twill_heap_release(&own);
    assert_int_equal(t.faults, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(its_own_threads_give_the_same_state),
        cmocka_unit_test(a_host_may_run_the_tasks_in_any_way),
        cmocka_unit_test(separate_worlds_share_patterns_and_step_at_once),
        cmocka_unit_test(a_crowd_gives_the_same_state),
        cmocka_unit_test(a_loop_does_each_item_once_and_cuts_at_grains),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
