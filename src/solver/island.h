/* Cloths that take their substeps together. Those with self contact form one island, and every
 * other cloth is an island alone. Islands run side by side, so they write to nothing shared. */
#ifndef TWILL_SOLVER_ISLAND_H
#define TWILL_SOLVER_ISLAND_H

#include "parallel/team.h"
#include "solver/world.h"

typedef struct island {
    twill_world *world;
    twill_cloth **cloths; /* in the world's order */
    uint32_t cloth_count;
    bool self_contact;
    team *crew; /* NULL where this island has one worker to itself */
    uint32_t worker;
    budget budget;
    real step_dt;                /* s, of the whole step */
    real dt;                     /* s, of one substep */
    uint32_t substep, iteration; /* from 0 */
} island;

/* Marks a phase for the profile and the host's profiler. Phases do not nest. */
void twill_phase_begin(const island *isle, twill_phase phase);
void twill_phase_end(const island *isle, twill_phase phase);

/* Runs a kernel of one of its cloths over `count` blocks from `first`, on the island's workers. */
void twill_run_kernel(const island *isle, twill_cloth *cloth, cloth_kernel *kernel, uint32_t first,
                      uint32_t count);

/* The same, over all of its blocks of particles. */
void twill_run_on_particles(const island *isle, twill_cloth *cloth, cloth_kernel *kernel);

/* Does some work on every cloth. Many run side by side; a few take the workers in turn. */
typedef void cloth_work(const island *isle, twill_cloth *cloth);
void twill_each_cloth(const island *isle, twill_phase phase, cloth_work *work);

/* Adds the stitches to the particles' loads. */
void twill_load_stitches(const island *isle, twill_cloth *cloth);

/* Takes one step, unless every cloth is asleep. */
void twill_step_island(island *isle);

/* For each cloth: before the first substep, the constants of one substep, and after the last. */
void twill_begin_cloth_step(const island *isle, twill_cloth *cloth);
void twill_plan_substep(const island *isle, twill_cloth *cloth);
void twill_end_cloth_step(const island *isle, twill_cloth *cloth);

/* The substeps that one cloth asks for, apart from contact. */
uint32_t twill_own_substeps(const island *isle, const twill_cloth *cloth);

/* The largest budget that its cloths and its contact ask for. */
budget twill_choose_budget(const island *isle);

/* Follows the strain with the iterations that the next step will ask for. */
void twill_adapt_budget(const island *isle, twill_cloth *cloth);

#endif
