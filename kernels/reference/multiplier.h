/* One augmented-Lagrangian row, of any kind. With value C, multiplier m and penalty k, and a true
 * compliance c, its force is (m + k (C - target)) / (1 + k c), kept as stiffness C - bias. */
#ifndef TWILL_KERNELS_REFERENCE_MULTIPLIER_H
#define TWILL_KERNELS_REFERENCE_MULTIPLIER_H

#include "kernels/cloth_kernels.h"

typedef struct row {
    real multiplier, stiffness, bias;
} row;

/* The multiplier, moved toward the force that the row gives at `value`. */
static inline real moved_multiplier(const substep *s, row r, real value) {
    return r.multiplier + s->gain * (r.stiffness * value - r.bias - r.multiplier);
}

/* The share of a change of the multiplier that reaches the force. `slope` is how fast the value
 * grows with the stretch, times the force of a unit multiplier. */
static inline real spring_share(const substep *s, row r, real compliance, real slope) {
    return real_max(1 - r.stiffness * slope * (s->undamped * compliance), 0);
}

static inline row with_multiplier(const substep *s, row r, real multiplier, real compliance,
                                  real slope) {
    real share = compliance > 0 ? spring_share(s, r, compliance, slope) : 1;
    return (row){multiplier, r.stiffness, r.bias - share * (multiplier - r.multiplier)};
}

/* What a row keeps of its multiplier for the next substep. */
static inline real retained(const substep *s, real multiplier) {
    return s->least_force < real_abs(multiplier) ? s->retention * multiplier : 0;
}

/* The penalty grows with a row's `tension`, but only so far: where pins hold a row stretched, each
 * would feed the other until both overflowed. */
static inline real taut_penalty(const substep *s, real penalty, real tension) {
    return real_min(real_max(penalty, tension), s->most_penalty * penalty);
}

/* The row starts `stretch` past its rest value, of which its multiplier does not explain `error`.
 * Aiming to remove only part of the error lets the multiplier be kept without the cloth shaking.
 * Damping is a dashpot beside the spring, which makes a stiffer spring whose rest value has moved
 * toward the stretched one. */
static inline row started_row(const substep *s, real multiplier, real penalty, real compliance,
                              real rest, real stretch, real error) {
    real share = compliance > 0 ? 1 / (1 + penalty * (s->undamped * compliance)) : 1;
    real stiffness = share * penalty;
    real target = rest + (s->undamped * s->forgiveness * error + (1 - s->undamped) * stretch);
    return (row){multiplier, stiffness, stiffness * target - share * multiplier};
}

/* Within a substep a length l is taken as (l^2 + a^2) / 2a, where a is near its length at the
 * start. That is exact at rest, and leaves the sweeps no root and no division. This turns a row on
 * l, with a force, into one on l^2, with a force over a. */
static inline row squared_row(row r, real over_a) {
    real half = REAL(0.5) * r.stiffness;
    return (row){r.multiplier * over_a, half * (over_a * over_a), r.bias * over_a - half};
}

/* The `a` above. It stays clear of 0. */
static inline real anchor_length(real length, real rest) {
    return real_max(length, REAL(0.5) * rest);
}

#endif
