/* The levels' tuning constants. level_tuning.inc gives each its value, its unit and its reason. */
#ifndef TWILL_BASE_LEVEL_TUNING_H
#define TWILL_BASE_LEVEL_TUNING_H

#include "kernels/real.h"

typedef struct level_tuning {
    uint32_t mesh_rounds, stack_rounds, rounds, mesh_visits, stack_visits;
    real pair_reach, mesh_boost, stack_boost, rounding, regularity, on_limit;

    uint32_t least_newtons, spacing, cycles_per_coupling, most_cycles;
    real least_cycles, flex_cycles, accuracy, unsettled, spare_cycles;
    real lost_history, burden, bending, contact_flex, contact_burden;

    real slow_speed, near_gap, overlap_share, upright, stuck_share;
    real ease_speed, stack_penalty, caution, least_stack_cycles, ply_cycles, overlap_cycles;
    uint32_t most_stack_cycles;

    real least_flex, rate_share, least_sweeps;
    real substep_cost, newton_cost, cycle_cost, cycle_share, load_sweeps, sweep_plies, deep_share;
} level_tuning;

#endif
