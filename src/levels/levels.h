/* What the solver asks of the levels. The calls are listed in the order in which a step makes them.
 */
#ifndef TWILL_LEVELS_LEVELS_H
#define TWILL_LEVELS_LEVELS_H

#include "base/stream.h"
#include "solver/island.h"

/* Decides which cloths use the levels, and lowers the budget where they replace substeps. */
void twill_levels_begin_step(island *isle);

/* Changes the constants of a substep that twill_plan_substep has set. */
void twill_levels_plan(twill_cloth *cloth);

/* Between prediction and the start of the rows: raises their penalty. */
void twill_levels_weigh(const island *isle, twill_cloth *cloth);

/* After contact has started its rows. */
void twill_levels_begin_substep(const island *isle);

/* Before each sweep, and before contact adds its loads. May move `points`. */
void twill_levels_correct(const island *isle);

/* After the last sweep: gives free cloth back the momentum that the sweeps lost. */
void twill_levels_end_substep(const island *isle);

/* In this step, or between steps in the last. */
bool twill_levels_used(const twill_cloth *cloth);

/* For snapshots, after the cloths and contact. */
void twill_levels_transfer(twill_world *world, stream *s);

#endif
