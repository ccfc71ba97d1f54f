/* What the solver asks of the levels, in the order in which a step asks it. */
#ifndef TWILL_LEVELS_LEVELS_H
#define TWILL_LEVELS_LEVELS_H

#include "base/level_tuning.h"
#include "base/stream.h"
#include "solver/island.h"

/* Before the budget is chosen: decides which cloths use the levels of their mesh. */
void twill_levels_begin_step(const island *isle);

/* What they change in a cloth's budget, apart from the substeps for its bending: the share of its
 * quality's least rate of substeps that it keeps, and the sweeps that it must have. */
static inline real twill_rate_share(const twill_cloth *cloth) {
    const bool exact = cloth->settings.quality == TWILL_QUALITY_ACCURATE;
    return cloth->levels.mesh && !exact ? LEVELS(rate_share) : 1;
}

static inline real twill_least_iterations(const twill_cloth *cloth) {
    return cloth->levels.mesh ? LEVELS(least_sweeps) : 1;
}

/* The constants of a cloth's rows in this step. */
static inline const row_tuning *twill_row_tuning(const twill_cloth *cloth) {
    return cloth->levels.mesh ? &cloth->levels.rows : &cloth->world->tuning->rows;
}

/* Between prediction and the start of the rows: raises their penalty. */
void twill_levels_weigh(const island *isle, twill_cloth *cloth);

/* Before each sweep, and before contact adds its loads. May move `points`, change the multipliers
 * of contacts, and set the gain of a cloth's own to 0 for this sweep. Gives false if contact's
 * multipliers must stay as they are for this sweep too. */
bool twill_levels_correct(const island *isle);

/* Whether that may move the cloth's points between this sweep and the next. */
bool twill_levels_intervene(const island *isle, const twill_cloth *cloth);

/* After the last sweep: gives free cloth back the momentum that the sweeps lost. */
void twill_levels_end_substep(const island *isle);

/* Reports levels that were left out for want of memory. */
twill_status twill_levels_end_step(const twill_world *world, twill_error *error);

/* For snapshots. */
void twill_levels_transfer(twill_world *world, stream *s);

#endif
