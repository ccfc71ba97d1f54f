/* Every tuning constant of contact. contact_tuning.inc gives each value with its reason. */
#ifndef TWILL_BASE_CONTACT_TUNING_H
#define TWILL_BASE_CONTACT_TUNING_H

#include "kernels/contact_kernels.h"

typedef struct budget {
    uint32_t substeps, iterations;
} budget;

typedef struct contact_tuning {
    budget on_colliders[4], on_cloth[4], on_impact[4]; /* by twill_quality */
    real closing_step, driven_weight, calming_time;

    contact_rule rows;
    real ply_keep, ply_recall, collider_penalty, cloth_penalty, driven_penalty, grip_penalty;
    real impact, mean_share, ease_speed;
    real touched_substeps;

    real least_thickness, crease_gap, edge_gap, ply_edge_gap;
    real rest_gap, fold_reach, seam_reach, open_seam;

    real margin, side_margin, mesh_margin;
    real overshoot, still;
    uint32_t advances;
    real flat_turn, plain_turn, safe_gap, search_again;
    real same_contact, ridge_slope;

    real guard_stop;
    uint32_t push_passes, last_pass, last_calm_pass, most_met;

    real release_strain, bearable_tension, slip_stretch, parting_stretch, agreement;

    real world_rounding;
} contact_tuning;

#endif
