/* Every tuning constant of quick contact. quick_tuning.inc gives each value with its reason. */
#ifndef TWILL_BASE_QUICK_TUNING_H
#define TWILL_BASE_QUICK_TUNING_H

#include "base/contact_tuning.h"

typedef struct quick_budget {
    real collider_rate, cloth_rate, sewn_rate; /* substeps in a second */
    real search_rate;                          /* searches for colliders in a second */
    uint32_t fewest, most;                     /* sweeps in a substep */
} quick_budget;

typedef struct quick_tuning {
    quick_budget budgets[4]; /* by twill_quality */
    real mesh_gap;
    real spread, ply_gap, margin;
    real collider_penalty, ply_penalty;
    real ease_share, ease_speed;
    real give_way, let_go;
    real patience, flare;
    real same_side, tie_break;
} quick_tuning;

#endif
