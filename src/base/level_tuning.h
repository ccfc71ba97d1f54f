/* The levels' tuning constants. level_tuning.c gives each its value, its unit and its reason. */
#ifndef TWILL_BASE_LEVEL_TUNING_H
#define TWILL_BASE_LEVEL_TUNING_H

#include "kernels/real.h"

typedef struct level_tuning {
    uint32_t mesh_rounds, stack_rounds, rounds, visits;
    real boost, rounding, regularity, on_limit;

    uint32_t spacing, least_newtons, steps_per_coupling, most_cycles;
    real least_cycles, flex_cycles, accuracy;
    real burden, bending, tension, most_tension;
    real retention, forgiveness, gain, slack_share, relaxation;
    real warm_start, warm_flex, least_flex;

    real slow_speed, near_gap, overlap_share, upright;
    real stack_penalty, stack_boost, caution, least_stack_cycles, ply_cycles, later_cycles;
    uint32_t most_stack_cycles, gate;

    real substep_cost, newton_cost, cycle_cost, load_sweeps, sweep_plies, deep_share;
} level_tuning;

extern const level_tuning twill_level_tuning;

#define LEVELS(name) (twill_level_tuning.name)

#endif
