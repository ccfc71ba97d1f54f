/* The root of every tuning constant and tolerance. tuning.c gives each its value, its
 * unit and its reason. None is part of a fabric. */
#ifndef TWILL_BASE_TUNING_H
#define TWILL_BASE_TUNING_H

#include "base/body_tuning.h"
#include "base/contact_tuning.h"
#include "base/level_tuning.h"
#include "base/quick_tuning.h"
#include "kernels/cloth_kernels.h"

/* m/s^2. Scales that must not change with a world's gravity are taken from it. */
#define STANDARD_GRAVITY REAL(9.81)

enum {
    QUALITY_COUNT = 4
};

typedef struct strand_tuning {
    real length, longest, width, slope, turn;
    real length_cost, sharing_cost, clamp_reward, most_sharing, fewest_knots;
} strand_tuning;

typedef struct bake_tuning {
    real weld_distance, least_height, least_mass;
    real hinge_scale, flat_angle, sharpest_fold, sliver_weight;
    real unmixing_caution, worst_reading, uv_distortion, weave_excess, woven_bending;
    strand_tuning strands;
    real air_density, least_tilt;
} bake_tuning;

typedef struct row_tuning {
    real longest_ratio, usual_time, starved_strain;
    real penalty, caution, least_caution, trend, stiff_wings, slack_share, crush, buckling,
        damping_time;
    real leash_substeps, backstop_turn;
    real stitch_penalty, stitch_retention, stitch_time, stitch_reach, stitch_passes,
        stitch_iterations;
    real least_acceleration, least_speed;
} row_tuning;

typedef struct quality_tuning {
    real strain; /* the mean that it stays under */
    real rate;   /* the fewest substeps in a second */
    real fall;   /* substeps in the time that cloth falling its own size passes an edge */
    real flex;   /* substeps in a radian of one particle's bending */
    real iterations, least_iterations, most_iterations; /* at first, and the bounds, at `rate` */
} quality_tuning;

typedef struct pace_tuning {
    real most_rate, sweeps, touched_sweeps, aim, band, foresight, rise_time, peak_time, ease_time,
        woven;
} pace_tuning;

typedef struct watch_tuning {
    real span, share, lift, spans;
} watch_tuning;

typedef struct pop_tuning {
    real usual_step, same_share, most_misfit, slight_turn, least_spread, reach;
} pop_tuning;

typedef struct rope_tuning {
    real rates[QUALITY_COUNT], newtons[QUALITY_COUNT];
    real most_flex, sound_speed, rounding, most_turn, limit_penalty;
    real settled_turn, most_steps, least_share;
    real carried_burden, carried_flex, carried_collider, carried_pair, carried_grip;
    real least_length, sewing_speed;
} rope_tuning;

typedef struct pressure_tuning {
    real strain, penalty, caution, sweeps, rolling, contact, contact_mass, grip;
    real most_strain, least_radius, flat, pin_stiffness;
} pressure_tuning;

typedef struct attachment_tuning {
    real penalty, carried, caution, retention, memory, closing_time, clearance;
} attachment_tuning;

typedef struct cast_tuning {
    real rounding, most_steps;
} cast_tuning;

typedef struct convex_tuning {
    real joggle, standing, coplanar, flattest;
    real rounding, lift, shallow, shrunk, face_slack, widening, upright, parallel, lifted,
        same_point;
    real fast, arrived, heart, rise, same_normal;
} convex_tuning;

typedef struct coupling_tuning {
    uint32_t iterations;
    real cells, most_rate;
    real margin, face_margin, speed_margin, grain, own_share, steepest;
    real retention, rate, recovery, own_penalty, body_penalty, load_penalty, fewest_sharing;
    real deepest, easing_time, heavy_share, firmness;
} coupling_tuning;

typedef struct tuning {
    bake_tuning bake;
    row_tuning rows;
    strand_rule strands;
    quality_tuning qualities[QUALITY_COUNT];
    pace_tuning pace;
    watch_tuning watch;
    pop_tuning pops;
    cast_tuning casts;
    convex_tuning convex;
    coupling_tuning coupling;
    rope_tuning ropes;
    pressure_tuning pressure;
    attachment_tuning attachments;
    contact_tuning contact;
    quick_tuning quick;
    level_tuning levels;
    real island_margin, sleep_speed, sleep_time, resolved_flex;
    real least_arm, slack_leash;
    body_tuning bodies;
} tuning;

/* Only the tuner's build may write to it. */
#ifdef TWILL_TUNABLE
#define TUNING tuning
#else
#define TUNING const tuning
#endif

extern TUNING twill_tuning;

#define TUNED(name) (twill_tuning.contact.name)
#define CONVEX(name) (twill_tuning.convex.name)
#define QUICK(name) (twill_tuning.quick.name)
#define LEVELS(name) (twill_tuning.levels.name)

#endif
