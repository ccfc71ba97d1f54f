/* Shares loops among a step's workers. One worker leads and runs the step's code; the others join
 * each loop if and when they can, so nothing waits for a worker that has not started. */
#ifndef TWILL_PARALLEL_TEAM_H
#define TWILL_PARALLEL_TEAM_H

#include "base/memory.h"

typedef struct team team;

/* Does items `begin` to `end`. The result must not depend on where ranges are cut or who runs
 * them. `worker` is below the world's thread count, and no two run under one number at once. */
typedef void range_work(void *context, uint32_t begin, uint32_t end, uint32_t worker);

/* Returns when all `count` items are done. Ranges are cut at multiples of `grain`, which should be
 * a few microseconds of work. With no team, or a single grain, the caller does it all as `worker`.
 * Only the leader may call this with a team, and not from inside another loop. */
void twill_team_for(team *crew, uint32_t worker, uint32_t count, uint32_t grain, range_work *work,
                    void *context);

/* The same for even work on data that stays in the workers' caches. An item then costs another
 * worker over twice as much as its usual one, so that is helped only if it is far behind. */
void twill_team_split(team *crew, uint32_t worker, uint32_t count, uint32_t grain, range_work *work,
                      void *context);

/* The same for long items of unequal cost, which are handed out one at a time. */
void twill_team_each(team *crew, uint32_t worker, uint32_t count, range_work *work, void *context);

/* A team of `size` workers, which runs on the host's jobs, or on threads of its own if `jobs` has
 * no functions. NULL where memory or threads run out. */
team *twill_team_create(heap *from, uint32_t size, const twill_jobs *jobs);

/* Stops its threads; its memory goes with the heap. Accepts NULL. */
void twill_team_stop(team *crew);

/* Runs `lead` on whichever worker is first, while the others serve its loops. Every worker is in
 * the library's floating-point mode meanwhile. */
void twill_team_run(team *crew, void (*lead)(void *context, uint32_t worker), void *context);

#endif
