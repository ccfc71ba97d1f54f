/* Every tuning constant of contact. contact_tuning.inc gives each value with its reason. */
#ifndef TWILL_BASE_CONTACT_TUNING_H
#define TWILL_BASE_CONTACT_TUNING_H

#include "kernels/contact_kernels.h"

typedef struct budget {
    uint32_t substeps, iterations;
} budget;

typedef struct contact_tuning {
    budget on_colliders[4], on_cloth[4], on_impact[4]; /* by twill_quality */
    real budget_step, most_substeps, closing_step;

    contact_rule rows;
    real collider_penalty, cloth_penalty, least_penalty;
    real impact, mean_share;
    real ease_share, ease_speed, rebound_gap;
    real touched_substeps, rest_speed, slack_share;

    real least_thickness, crease_gap, edge_gap, ply_edge_gap;
    real thin_radius, chord_sag;
    real rest_gap, rest_reach, seam_gap, seam_reach, open_seam;

    real solid_margin, mesh_margin;
    real ply_margin, ply_edge_margin, thin_ply, widest_margin, side_reach;
    real row_stop, overshoot, still;
    uint32_t advances;
    real flat_turn, plain_turn, notch_angle;
    real safe_gap, search_again, search_all;

    real same_contact, other_side;
    real ridge_slope, behind;

    real guard_stop, guard_give, guard_gap, least_gap;
    uint32_t guard_passes, holding_passes;

    real world_rounding;
    uint32_t steps_between_orders;
} contact_tuning;

#endif
