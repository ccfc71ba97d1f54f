#include "base/tuning.h"

static const tuning table = {
    .bake =
        {
            .weld_distance = REAL(1e-4),
            .least_height = REAL(1e-5),
            .least_mass = REAL(0.05),
            .hinge_scale = REAL(1.13),
            .flat_angle = REAL(2e-4),
            .sharpest_fold = REAL(0.8),
            .sliver_weight = 40,
            .uv_distortion = 2,
            .crush = REAL(0.25),
            .strands =
                {
                    .length = REAL(2.5),
                    .longest = 7,
                    .width = REAL(0.45),
                    .slope = REAL(0.3),
                    .woven_slope = REAL(0.12),
                    .turn = REAL(0.7),
                    .length_cost = REAL(0.025),
                    .sharing_cost = REAL(0.15),
                    .clamp_reward = REAL(0.1),
                    .most_sharing = 4,
                    .fewest_knots = 5,
                },
            .air_density = REAL(1.2),
            /* The sine of the angle from a triangle to a render vertex's normal. A flatter frame
             * would magnify the cloth's motion over twenty times. */
            .least_tilt = REAL(0.05),
        },
    .rows =
        {
            .history = REAL(0.327),
            .longest_ratio = 4,
            .warm_start = 0,
            .slack_share = REAL(0.5),
            .penalty = REAL(0.82),
            .chord_penalty = REAL(0.6),
            .yarn_penalty = REAL(0.55),
            .shear_penalty = REAL(0.55),
            .stitch_penalty = 4,
            .tension_penalty = REAL(1.5),
            .yarn_tension_penalty = 6,
            .starved_strain = REAL(0.2),
            .fewest_iterations = 3,
            .retention = REAL(0.78),
            .forgiveness = REAL(0.8),
            .gain = REAL(0.96),
            .least_acceleration = REAL(1e-9),
            .relaxation = REAL(1.3),
            .trust = 1,
            .damping_time = REAL(0.2),
            .chord_slack = REAL(0.9),
            .chord_share = REAL(0.9),
            .strand_lead = REAL(0.5),
            .strand_gain = REAL(1.3),
            .strand_tautness = REAL(4.5),
            .strand_give = REAL(0.2),
            .solver_modulus = 1,
            .least_chord_share = REAL(0.1),
            /* Substeps of backward Euler after a leash or a backstop acts, so that it does not
               bounce. */
            .leash_substeps = 3,
            /* A cosine. A backstop whose normal turns more in one step jumps, since its straight
             * path would cut through the cloth. */
            .backstop_turn = REAL(0.9),
        },
    .qualities =
        {
            {REAL(0.05), 60, 960, 0, REAL(0.05), 3, 3, 16},
            {REAL(0.01), 120, 7680, 0, REAL(0.15), 8, 3, 32},
            {REAL(0.001), 120, 7680, 0, REAL(0.15), 12, 4, 96},
            {REAL(0.001), 240, 61440, 3, REAL(0.3), 16, 16, 64},
        },
    .pace =
        {
            .raise_at = REAL(0.6),
            .lower_at = REAL(0.45),
            .patience = REAL(0.04),
            .foresight = REAL(0.03),
            .falling = REAL(0.95),
            .easing = REAL(0.85),
        },
    .sleep_speed = REAL(0.004),
    .sleep_time = REAL(0.5),
    .resolved_flex = 5,
};

const tuning *twill_tuning(void) {
    return &table;
}
