/* A linear system on particles and its levels, and the cycle through them. */
#ifndef TWILL_MULTILEVEL_CYCLE_H
#define TWILL_MULTILEVEL_CYCLE_H

#include "base/tuning.h"
#include "model/island.h"

/* A job for a layout, with all its arrays. NULL when memory runs out. */
level_job *twill_make_level_job(arena *from, const level_layout *shape);

/* Each runs a kernel on the island's workers: over some blocks of particles, over all the system's,
 * or over a cloth's, which start at `first_block` in the system. */
void twill_run_on_blocks(const island *isle, const level_job *job, level_kernel *kernel,
                         uint32_t first, uint32_t end);
void twill_run_on_system(const island *isle, const level_job *job, level_kernel *kernel);
void twill_run_on_cloth(const island *isle, level_job *job, level_kernel *kernel,
                        twill_cloth *cloth, uint32_t first_block);

/* Improves the trial move of some blocks. Bending may join their particles, so all move at once. */
void twill_relax_blocks(const island *isle, const level_job *job, uint32_t first, uint32_t end);

/* Brings the forces of the loose rows up to date with the trial move. */
void twill_press_rows(const island *isle, const level_job *job);

/* Sets each particle's `bound` from every `step`th row. */
void twill_bound_rows(const level_job *job, uint32_t step);

/* Finds the groups' centres and, with `couple`, their matrices. */
void twill_place_levels(const island *isle, level_job *job, bool couple);

typedef struct cycle_form {
    uint32_t visits; /* that a level pays to the one above */
    real boost;      /* times the moves that a level hands down */
} cycle_form;

/* Adds to the trial the rigid moves that the levels find for what it leaves unmet. */
void twill_cycle_levels(const island *isle, level_job *job, cycle_form form);

/* The total of each of the first `count` sums. */
void twill_total_sums(const level_job *job, uint32_t count, real *totals);

/* A whole number from 1 to `most`, near to `wanted`. */
static inline uint32_t count_near(real wanted, uint32_t most) {
    return wanted < (real)most ? (uint32_t)real_max(wanted + REAL(0.5), 1) : most;
}

#endif
