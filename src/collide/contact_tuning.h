/* Every tuning constant of contact. contact_tuning.c gives each value with its reason. */
#ifndef TWILL_COLLIDE_CONTACT_TUNING_H
#define TWILL_COLLIDE_CONTACT_TUNING_H

#include "kernels/contact_kernels.h"
#include "solver/island.h"

typedef struct contact_tuning {
    budget on_colliders[4], on_cloth[4]; /* by twill_quality */
    real closing_step, impact_substeps[4], impact_sweeps[4];
    real search_again, search_all;
    real budget_step, most_substeps;

    contact_rule rows;
    real collider_penalty, feature_penalty, cloth_penalty;
    real edge_gap, ply_edge_gap, firmness, ply_firmness, impact;
    real ease_share, ease_speed;
    real touched_substeps, rest_speed;

    real least_thickness;
    real solid_margin, mesh_margin, ply_margin, widest_margin;
    real edge_margin, ply_edge_margin;
    real crease_gap, mean_share, ply_sweep_penalty, thin_ply, thin_radius, chord_sag;
    real rest_gap, rest_reach, seam_gap, seam_reach;
    real notch_angle, plain_turn;
    real row_stop, overshoot, still, safe_gap, side_reach;
    uint32_t advances;

    real same_contact, other_side;
    real ridge_slope, behind;
    uint32_t widest_fan;
    real closed_rim;

    real guard_stop, guard_give, guard_gap, least_gap, rebound_gap;
    uint32_t guard_passes;

    real world_rounding;
    uint32_t steps_between_orders;
} contact_tuning;

extern const contact_tuning twill_contact_tuning;
#define TUNED(name) (twill_contact_tuning.name)

#endif
