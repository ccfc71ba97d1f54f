/* What the levels keep for a cloth. All of it follows from the cloth, so no snapshot holds it. */
#ifndef TWILL_LEVELS_STATE_H
#define TWILL_LEVELS_STATE_H

#include "levels/level_tuning.h"
#include "solver/island.h"

enum {
    MOST_LEVELS = 24
};

typedef struct cloth_levels {
    level_job job;
    group_level levels[MOST_LEVELS];
    uint32_t level_count;
    bool used;            /* in this step, or between steps in the last */
    uint32_t surveyed_at; /* the count of load changes that the next two were found for */
    bool pinned;
    real burden; /* kg that its free particles carry beside their fabric */
} cloth_levels;

/* Gives the cloth its levels. When memory runs out, gives false and leaves the cloth as it was. */
bool twill_build_levels(twill_cloth *cloth);

/* Runs a kernel of the cloth's levels on the island's workers, over blocks of particles. */
void twill_run_on_particles(const island *isle, twill_cloth *cloth, level_kernel *kernel);

/* The total of each of the first `count` sums. */
void twill_total_sums(const twill_cloth *cloth, uint32_t count, real *totals);

/* One Newton step on all of the cloth's points at once, of at most `cycles` cycles. */
void twill_newton_step(const island *isle, twill_cloth *cloth, uint32_t cycles);

#endif
