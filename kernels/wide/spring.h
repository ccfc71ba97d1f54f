/* One spring in each lane. */
#ifndef TWILL_KERNELS_WIDE_SPRING_H
#define TWILL_KERNELS_WIDE_SPRING_H

#include "kernels/wide/wide.h"

FORCE_INLINE lanes halved(lanes a) {
    return mul(splat(REAL(0.5)), a);
}

FORCE_INLINE lanes hard_pull(lanes squared, lanes most, lanes slack) {
    const lanes strain = halved(sub(squared, splat(1)));
    return larger(mul(most, strain), mul(slack, strain));
}

FORCE_INLINE lanes elastic_pull(lanes squared, lanes most, lanes slack, lanes stiffness) {
    const lanes stretch = sub(splat(1), quot(splat(1), root(larger(squared, splat(1)))));
    return smaller(hard_pull(squared, most, slack), mul(stiffness, stretch));
}

FORCE_INLINE lanes tensile_strain(lanes squared) {
    return larger(halved(sub(squared, splat(1))), zeros());
}

FORCE_INLINE lanes unmet_share(lanes most, lanes stiffness) {
    return keep(less(most, stiffness), sub(splat(1), quot(most, stiffness)));
}

FORCE_INLINE lanes dashpot(const substep *s, lanes most, lanes stiffness) {
    return smaller(mul(splat(s->viscosity), stiffness), larger(sub(most, stiffness), zeros()));
}

#endif
