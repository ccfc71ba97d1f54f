/* The parts of a step. step.c puts them in order. */
#ifndef TWILL_STEP_STEP_H
#define TWILL_STEP_STEP_H

#include "model/island.h"

twill_status twill_take_step(twill_world *world, real dt, twill_error *error);

/* Moves the cloths that only follow their pose, after choosing which do. */
void twill_choose_details(twill_world *world, real dt);

/* Carries along the cloths and colliders that the host has made to jump in this step. */
void twill_carry_pops(twill_world *world, real dt);

/* Makes room for the islands of so many cloths. Gives false when memory runs out. */
bool twill_reserve_islands(twill_world *world, uint32_t cloth_count);
void twill_release_islands(twill_world *world);

/* Puts each cloth that is not paused in one island, with all that it can touch in `dt` seconds. */
void twill_form_islands(twill_world *world, real dt);

/* A box of the world around all that the cloth can reach in this step. */
box twill_cloth_reach(const twill_cloth *cloth, real dt);

/* The world's workers, or NULL if there is too little work to share. */
team *twill_crew_for_step(const twill_world *world);

/* Fills the world's `schedule`. Gives how many islands, at its start, need all the workers. */
uint32_t twill_schedule_islands(twill_world *world);

/* Says whether the world is so large that its workers should lend their memory in this step. */
bool twill_begin_lending(const twill_world *world);

/* Steps an island that has one worker, in as much of that worker's memory as it can use. */
void twill_step_on_loan(island *isle, void (*step)(island *first));

/* For each cloth: before the first substep, the constants of one substep, and after the last. */
void twill_begin_cloth_step(const island *isle, twill_cloth *cloth);
void twill_plan_substep(const island *isle, twill_cloth *cloth);
void twill_end_cloth_step(const island *isle, twill_cloth *cloth);

/* Whether its bending is so stiff that wings which are held still for a substep would slow it. */
bool twill_wings_lag(const island *isle, const twill_cloth *cloth);

/* After a step, and before the cloth's centre is brought up to date. */
void twill_watch_energy(const island *isle, twill_cloth *cloth, const cloth_motion *motion);

/* The largest budget that its cloths and its contact ask for. */
budget twill_choose_budget(const island *isle);

/* The share of the last substep that BDF2's prediction carries on. */
#define BDF2_HISTORY REAL(1.0 / 3)

/* 1/s^2: the penalty that so many sweeps can bear, in a substep of `dt` seconds. */
static inline real penalty_for(const island *isle, real iterations, real dt) {
    const real reach = iterations / ((1 - BDF2_HISTORY) * dt);
    return isle->world->tuning->rows.penalty * reach * reach;
}

/* That of a cloth's rows in this substep. */
real twill_choose_penalty(const island *isle, const twill_cloth *cloth);

/* Follows the strain with the penalty that the next step will ask for. */
void twill_adapt_budget(const island *isle, twill_cloth *cloth);

/* Sets the job's `carry_` terms for this step. Each gives false if they would do nothing. */
bool twill_follow_frame(twill_cloth *cloth, real dt);
bool twill_damp_without_frame(twill_cloth *cloth, real dt);

/* The share of a velocity that local damping leaves in a step. */
real twill_kept_by_damping(const twill_cloth *cloth, real dt);

#endif
