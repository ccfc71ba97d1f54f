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

static inline row with_multiplier(const substep *s, row r, real multiplier, real compliance) {
    real share = 1 - r.stiffness * (s->undamped * compliance);
    return (row){multiplier, r.stiffness, r.bias - share * (multiplier - r.multiplier)};
}

/* What a row keeps of its multiplier for the next substep. */
static inline real retained(const substep *s, real multiplier) {
    return s->least_force < real_abs(multiplier) ? s->retention * multiplier : 0;
}

/* The row starts `stretch` past its rest value, of which its multiplier does not explain `error`.
 * Aiming to remove only part of the error lets the multiplier be kept without the cloth shaking.
 * Damping is a dashpot beside the spring, which makes a stiffer spring whose rest value has moved
 * toward the stretched one. */
static inline row started_row(const substep *s, real multiplier, real penalty, real compliance,
                              real rest, real stretch, real error) {
    real share = 1 / (1 + penalty * (s->undamped * compliance));
    real stiffness = share * penalty;
    real target = rest + (s->undamped * s->forgiveness * error + (1 - s->undamped) * stretch);
    return (row){multiplier, stiffness, stiffness * target - share * multiplier};
}

#endif
