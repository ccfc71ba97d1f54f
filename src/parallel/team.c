#include "parallel/team.h"

#include "base/system.h"
#include "parallel/pool.h"

enum {
    CACHE_LINE = 128,
    BITES = 4,
    SPINS = 512
};

typedef struct counter {
    shared_u32 value;
    char apart[CACHE_LINE - sizeof(shared_u32)];
} counter;

/* Chunks of one worker's share of a loop. */
typedef struct share_counter {
    shared_u32 unclaimed;
    shared_u32 kept; /* with no more than these left, whoever is at work on it finishes it alone */
    char apart[CACHE_LINE - 2 * sizeof(shared_u32)];
} share_counter;

/* How a loop is handed out. */
typedef struct sharing {
    uint32_t bites; /* a worker claims one part in so many of what is left of a share */
    bool keeps_end; /* of each share, for its owner */
} sharing;

typedef struct loop {
    range_work *work;
    void *context;
    uint32_t count, chunk_size, chunks;
} loop;

struct team {
    counter unfinished; /* chunks of the loop */
    counter has_leader, done;
    counter bites;

    /* Each worker's share of a loop is the same part of it every time, so its data stays in that
     * worker's cache. One that has finished takes from the others' shares. */
    share_counter *shares;

    /* A worker reads this only after it has claimed a chunk, which keeps the loop from ending. */
    loop loop;

    uint32_t size;
    twill_jobs jobs;
    pool *own_threads;
    void (*lead)(void *context, uint32_t worker);
    void *context;
};

team *twill_team_create(heap *from, uint32_t size, const twill_jobs *jobs) {
    team *crew = TAKE(from, team, 1);
    share_counter *shares = TAKE(from, share_counter, size);
    if (!crew || !shares)
        return NULL;
    crew->shares = shares;
    crew->size = size;
    crew->jobs = *jobs;
    if (jobs->start)
        return crew;
    crew->own_threads = twill_pool_create(from, size - 1, &crew->jobs);
    return crew->own_threads ? crew : NULL;
}

void twill_team_stop(team *crew) {
    if (crew && crew->own_threads)
        twill_pool_stop(crew->own_threads);
}

/* A worker that only spins takes the processor from the one that it is waiting for. */
static void wait_a_little(uint32_t *waits) {
    if (*waits < SPINS) {
        ++*waits;
        twill_pause();
    } else {
        twill_yield();
    }
}

static uint32_t share_end(const team *crew, uint32_t share) {
    return (uint32_t)(((uint64_t)crew->loop.chunks * share + crew->size - 1) / crew->size);
}

static void take_chunks(team *crew, uint32_t worker) {
    uint32_t taken = 0;
    for (uint32_t k = 0; k < crew->size; k++) {
        const uint32_t share = (worker + k) % crew->size;
        shared_u32 *unclaimed = &crew->shares[share].unclaimed;
        if (k > 0 && shared_load(unclaimed) <= shared_load(&crew->shares[share].kept))
            continue;
        for (uint32_t left = shared_load(unclaimed); left > 0; left = shared_load(unclaimed)) {
            const uint32_t bite = (left - 1) / shared_load(&crew->bites.value) + 1;
            if (!shared_replace(unclaimed, left, left - bite))
                continue;
            const loop *now = &crew->loop;
            const uint32_t begin = (share_end(crew, share + 1) - left) * now->chunk_size;
            const uint32_t end = begin + bite * now->chunk_size;
            now->work(now->context, begin, end < now->count ? end : now->count, worker);
            taken += bite;
        }
    }
    if (taken > 0)
        shared_add(&crew->unfinished.value, 0U - taken);
}

static void share_loop(team *crew, uint32_t worker, uint32_t count, uint32_t chunk_size,
                       sharing how, range_work *work, void *context) {
    if (!crew || count <= chunk_size) {
        if (count > 0)
            work(context, 0, count, worker);
        return;
    }
    if (shared_load(&crew->bites.value) != how.bites)
        shared_store(&crew->bites.value, how.bites);
    crew->loop = (loop){work, context, count, chunk_size, (count - 1) / chunk_size + 1};
    shared_store(&crew->unfinished.value, crew->loop.chunks);
    for (uint32_t share = crew->size; share-- > 0;) {
        const uint32_t chunks = share_end(crew, share + 1) - share_end(crew, share);
        shared_store(&crew->shares[share].kept, how.keeps_end ? chunks / 3 : 0);
        shared_store(&crew->shares[share].unclaimed, chunks);
    }
    take_chunks(crew, worker);
    for (uint32_t waits = 0; shared_load(&crew->unfinished.value) > 0;)
        wait_a_little(&waits);
}

void twill_team_for(team *crew, uint32_t worker, uint32_t count, uint32_t grain, range_work *work,
                    void *context) {
    share_loop(crew, worker, count, grain, (sharing){BITES, false}, work, context);
}

void twill_team_split(team *crew, uint32_t worker, uint32_t count, uint32_t grain, range_work *work,
                      void *context) {
    share_loop(crew, worker, count, grain, (sharing){BITES, true}, work, context);
}

void twill_team_each(team *crew, uint32_t worker, uint32_t count, range_work *work, void *context) {
    share_loop(crew, worker, count, 1, (sharing){UINT32_MAX, false}, work, context);
}

static void take_part(team *crew, uint32_t worker, bool leading) {
    const float_mode mode = twill_enter_float_mode();
    if (leading || shared_replace(&crew->has_leader.value, 0, 1)) {
        crew->lead(crew->context, worker);
        shared_store(&crew->done.value, 1);
    }
    for (uint32_t waits = 0; !shared_load(&crew->done.value);) {
        if (shared_load(&crew->shares[worker].unclaimed) > 0) {
            take_chunks(crew, worker);
            waits = 0;
        } else {
            wait_a_little(&waits);
        }
    }
    twill_leave_float_mode(mode);
}

static void run_task(void *context, uint32_t index) {
    take_part(context, index + 1, false);
}

/* A host may run a task inside `start`. If that task waited for the caller to lead, it would wait
 * for ever, so it leads instead. */
void twill_team_run(team *crew, void (*lead)(void *context, uint32_t worker), void *context) {
    const bool caller_leads = crew->own_threads != NULL;
    crew->lead = lead;
    crew->context = context;
    shared_store(&crew->has_leader.value, caller_leads);
    shared_store(&crew->done.value, 0);
    void *started = crew->jobs.start(crew->jobs.user, run_task, crew, crew->size - 1);
    take_part(crew, 0, caller_leads);
    crew->jobs.wait(crew->jobs.user, started);
}
