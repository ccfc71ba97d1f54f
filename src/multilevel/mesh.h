/* The levels of one cloth's mesh, which carry its stiffness and its loads. */
#ifndef TWILL_MULTILEVEL_MESH_H
#define TWILL_MULTILEVEL_MESH_H

#include "multilevel/cycle.h"

/* Newton steps in a substep of so many sweeps. */
static inline uint32_t newton_count(uint32_t iterations) {
    const uint32_t least = iterations < LEVELS(least_newtons) ? iterations : LEVELS(least_newtons);
    return iterations / LEVELS(spacing) > least ? iterations / LEVELS(spacing) : least;
}

/* They are spread evenly, from before the first sweep. This counts those before a sweep's end. */
static inline uint32_t newtons_by(const island *isle, uint32_t iteration) {
    const uint32_t iterations = isle->budget.iterations;
    return iteration * newton_count(iterations) / iterations + 1;
}

static inline bool newton_precedes(const island *isle, uint32_t iteration) {
    return iteration == 0 || newtons_by(isle, iteration) > newtons_by(isle, iteration - 1);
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

#endif
