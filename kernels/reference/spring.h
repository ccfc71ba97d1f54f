/* One spring of a fabric: an edge or a yarn. It is given by its squared length over its squared
 * rest length, and its pull is its force over its length. `stiffness` is the fabric's, and `most`
 * is what the sweeps can bear. */
#ifndef TWILL_KERNELS_REFERENCE_SPRING_H
#define TWILL_KERNELS_REFERENCE_SPRING_H

#include "kernels/reference/reference.h"

static inline real halved(real a) {
    return REAL(0.5) * a;
}

/* In compression it has the lower stiffness `slack`, because springs that are hard both ways lock
 * a drape. */
static inline real hard_pull(real squared, real most, real slack) {
    const real strain = halved(squared - 1);
    return real_max(most * strain, slack * strain);
}

/* Hooke's law, where that is the softer. */
static inline real elastic_pull(real squared, real most, real slack, real stiffness) {
    const real stretch = 1 - 1 / real_sqrt(real_max(squared, 1));
    return real_min(hard_pull(squared, most, slack), stiffness * stretch);
}

static inline real tensile_strain(real squared) {
    return real_max(halved(squared - 1), 0);
}

/* The share of its strain that the fabric would not have. */
static inline real unmet_share(real most, real stiffness) {
    return most < stiffness ? 1 - most / stiffness : 0;
}

/* Internal damping, as a stiffness against one substep's change. It gets what the spring leaves. */
static inline real dashpot(const substep *s, real most, real stiffness) {
    return real_min(s->viscosity * stiffness, real_max(most - stiffness, 0));
}

#endif
