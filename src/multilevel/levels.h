/* What the solver asks of the levels, in the order in which a step asks it. */
#ifndef TWILL_MULTILEVEL_LEVELS_H
#define TWILL_MULTILEVEL_LEVELS_H

#include "base/stream.h"
#include "base/tuning.h"
#include "model/island.h"

/* Before the budget is chosen: decides which cloths use the levels of their mesh. */
void twill_levels_begin_step(const island *isle);

/* What they change in a cloth's budget, apart from the substeps for its bending: the share of its
 * quality's least rate of substeps that it keeps, and the sweeps that it must have. */
static inline real twill_rate_share(const twill_cloth *cloth) {
    const bool exact = cloth->settings.quality == TWILL_QUALITY_ACCURATE;
    return cloth->levels.mesh && !exact ? LEVELS(rate_share) : 1;
}

static inline real twill_least_iterations(const twill_cloth *cloth) {
    if (cloth->settings.pressure > 0)
        return twill_tuning.pressure.sweeps;
    return cloth->levels.mesh ? LEVELS(least_sweeps) : 1;
}

/* Sweeps in a step that would hold the cloth's burden within its quality's strain. */
real twill_load_sweeps(const island *isle, const twill_cloth *cloth);

/* The substeps that one cloth asks for, apart from contact. */
uint32_t twill_own_substeps(const island *isle, const twill_cloth *cloth);

/* Gives what they add to the penalty of a cloth's rows in this substep, and sets `carried_mass`. */
real twill_levels_weigh(const island *isle, twill_cloth *cloth);

/* Whether firm rows may move their multipliers after this sweep. */
bool twill_levels_allow_update(const island *isle);

/* Before each sweep, and before rows add their loads. May move `points`, and the multipliers of
 * contacts. */
void twill_levels_correct(const island *isle);

/* After the last sweep: a push on cloth that takes Newton steps has reached all of it. */
void twill_levels_end_substep(const island *isle);

/* Reports levels that were left out for want of memory. */
twill_status twill_levels_end_step(const twill_world *world, twill_error *error);

/* For snapshots. */
void twill_levels_transfer(twill_world *world, stream *s);

#endif
