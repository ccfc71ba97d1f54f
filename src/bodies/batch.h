/* A batch is some whole islands of bodies, laid out in lanes for one step. Bodies that touch no
 * cloth make one batch. An island of cloth can drive another, in its own substeps and sweeps:
 *
 *     twill_batch_begin_step
 *     each substep:  twill_batch_begin_substep
 *                    each iteration:  (set the loads)  twill_batch_sweep
 *                    twill_batch_end_substep
 *     twill_batch_end_step
 *
 * A body's `load`, if it has one when the step begins, is wrench_reals(n) reals: a force and a
 * torque about its centre, as they are at its present move, and then the lower triangle of their
 * stiffness by rows. Each sweep reads it afresh. */
#ifndef TWILL_BODIES_BATCH_H
#define TWILL_BODIES_BATCH_H

#include "model/body.h"

typedef struct body_batch body_batch;

/* NULL if memory ran out. It keeps its memory from step to step, in `from`, and holds no state. */
body_batch *twill_batch_create(heap *from, twill_world *world);

/* What bodies need in a step of `dt` seconds. */
budget twill_body_budget(const twill_world *world, real dt);

/* `bodies` are awake, in the world's order, and include all that have the same `root` as one of
 * them. If they and their links are `unchanged` since its last step, the batch keeps its layout,
 * which is the one that it would find again. `start` is the time since the world's step began.
 * False if memory ran out, and then the other calls do nothing. */
bool twill_batch_begin_step(body_batch *batch, twill_body *const *bodies, uint32_t count,
                            bool unchanged, real start, team *crew, uint32_t worker);
void twill_batch_begin_substep(body_batch *batch, real dt);

/* Moves the multipliers unless it is the substep's first; then the piles, the colours and the
 * islands. */
void twill_batch_sweep(body_batch *batch);

/* Moves the multipliers once more, and then the bodies. Those with a load are up to date after it.
 */
void twill_batch_end_substep(body_batch *batch);

/* Brings all the bodies, contacts and joints up to date. Colliders get their forces later, on one
 * thread, so batches may run side by side. */
void twill_batch_end_step(body_batch *batch);

/* A move is n + k reals: a shift, and a turn about the centre on the world's axes. A body's move in
 * this substep is `coast`, which it would make with no rows, plus `change`, which may be written.
 */
const real *twill_batch_coast(const body_batch *batch, const twill_body *body);
real *twill_batch_change(const body_batch *batch, const twill_body *body);

#endif
