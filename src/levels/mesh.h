/* The levels of one cloth's mesh, which carry its stiffness and its loads. */
#ifndef TWILL_LEVELS_MESH_H
#define TWILL_LEVELS_MESH_H

#include "levels/cycle.h"

/* Sweeps from one Newton step to the next, in a substep of so many. */
static inline uint32_t newton_spacing(uint32_t iterations) {
    const uint32_t widest = (iterations + LEVELS(least_newtons) - 1) / LEVELS(least_newtons);
    return widest < LEVELS(spacing) ? widest : LEVELS(spacing);
}

/* The most cycles that a Newton step takes, in a substep of `dt` seconds. */
static inline uint32_t newton_cycles(const twill_cloth *cloth, real dt) {
    const real flex = cloth->levels.survey.flex * dt;
    return count_near(LEVELS(least_cycles) + LEVELS(flex_cycles) * real_sqrt(flex),
                      LEVELS(most_cycles));
}

/* Its length over its width. A narrow cloth has many rows in line and few side by side. */
static inline real slenderness(const twill_pattern *pattern) {
    const real cells = pattern->size / pattern->edge;
    return real_max(2 * cells * cells / (real)pattern->triangle_count, 1);
}

/* Gives the cloth its job, if it has none. Gives false when memory runs out. */
bool twill_reserve_mesh_job(twill_cloth *cloth);

/* Moves all of the cloth's points at once toward balance. Takes and clears its loads. */
void twill_newton_step(const island *isle, twill_cloth *cloth);

/* For cloth that nothing holds or touches. */
void twill_restore_momentum(const island *isle, twill_cloth *cloth);

#endif
