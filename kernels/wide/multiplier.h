/* One augmented-Lagrangian row in each lane. Rows that are not `elastic` have no compliance and no
 * damping, and skip the terms that would multiply by 1 or add 0. */
#ifndef TWILL_KERNELS_WIDE_MULTIPLIER_H
#define TWILL_KERNELS_WIDE_MULTIPLIER_H

#include "kernels/wide/wide.h"

typedef struct row_lanes {
    lanes multiplier, stiffness, bias;
} row_lanes;

FORCE_INLINE lanes moved_multiplier(const substep *s, row_lanes r, lanes value) {
    lanes excess = sub(sub(mul(r.stiffness, value), r.bias), r.multiplier);
    return add(r.multiplier, mul(splat(s->gain), excess));
}

FORCE_INLINE lanes spring_share(const substep *s, row_lanes r, lanes compliance, lanes slope) {
    lanes spring = mul(mul(r.stiffness, slope), mul(splat(s->undamped), compliance));
    return larger(sub(splat(1), spring), zeros());
}

FORCE_INLINE row_lanes with_multiplier(const substep *s, row_lanes r, lanes multiplier,
                                       lanes compliance, lanes slope, bool elastic) {
    lanes change = sub(multiplier, r.multiplier);
    if (elastic)
        change = mul(spring_share(s, r, compliance, slope), change);
    return (row_lanes){multiplier, r.stiffness, sub(r.bias, change)};
}

FORCE_INLINE lanes retained(const substep *s, lanes multiplier) {
    return keep(less(splat(s->least_force), magnitude(multiplier)),
                mul(splat(s->retention), multiplier));
}

FORCE_INLINE lanes taut_penalty(const substep *s, lanes penalty, lanes tension) {
    return smaller(larger(penalty, tension), mul(splat(s->most_penalty), penalty));
}

FORCE_INLINE row_lanes started_row(const substep *s, lanes multiplier, lanes penalty,
                                   lanes compliance, lanes rest, lanes stretch, lanes error,
                                   bool elastic) {
    lanes forgiven = mul(splat(s->undamped * s->forgiveness), error);
    if (!elastic)
        return (row_lanes){multiplier, penalty, sub(mul(penalty, add(rest, forgiven)), multiplier)};
    lanes share = quot(splat(1), add(splat(1), mul(penalty, mul(splat(s->undamped), compliance))));
    lanes stiffness = mul(share, penalty);
    lanes target = add(rest, add(forgiven, mul(splat(1 - s->undamped), stretch)));
    return (row_lanes){multiplier, stiffness, sub(mul(stiffness, target), mul(share, multiplier))};
}

FORCE_INLINE row_lanes squared_row(row_lanes r, lanes over_a) {
    lanes half = mul(splat(REAL(0.5)), r.stiffness);
    return (row_lanes){mul(r.multiplier, over_a), mul(half, mul(over_a, over_a)),
                       sub(mul(r.bias, over_a), half)};
}

FORCE_INLINE lanes anchor_length(lanes length, lanes rest) {
    return larger(length, mul(splat(REAL(0.5)), rest));
}

FORCE_INLINE row_lanes keep_row(mask on, row_lanes r) {
    return (row_lanes){keep(on, r.multiplier), keep(on, r.stiffness), keep(on, r.bias)};
}

#endif
