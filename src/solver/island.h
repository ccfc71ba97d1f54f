/* Cloths that take their substeps together. Those with self contact form one island, and every
 * other cloth is an island alone. Islands run side by side, so they write to nothing shared. */
#ifndef TWILL_SOLVER_ISLAND_H
#define TWILL_SOLVER_ISLAND_H

#include "parallel/team.h"
#include "solver/world.h"

typedef struct budget {
    uint32_t substeps, iterations;
} budget;

typedef struct island {
    twill_world *world;
    twill_cloth **cloths; /* in the world's order */
    uint32_t cloth_count;
    bool self_contact;
    team *crew; /* NULL where this island has one worker to itself */
    uint32_t worker;
    budget budget;
    real step_dt;     /* s, of the whole step */
    real dt;          /* s, of one substep */
    uint32_t substep; /* from 0 */
} island;

/* Marks a phase for the profile and the host's profiler. Phases do not nest. */
void twill_phase_begin(const island *isle, twill_phase phase);
void twill_phase_end(const island *isle, twill_phase phase);

#endif
