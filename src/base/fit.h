/* The rigid motion that best takes one set of points to another. */
#ifndef TWILL_BASE_FIT_H
#define TWILL_BASE_FIT_H

#include "base/rigid.h"

typedef struct point_pair {
    place from, to;
} point_pair;

typedef struct rigid_fit {
    place from, to; /* the two means */
    double spread;  /* m^2, the mean square of `from` about its mean */
    double change;  /* m^2, the mean square of the moves about theirs */
} rigid_fit;

/* `count` is at least 1. */
rigid_fit twill_fit_means(const point_pair *pairs, uint32_t count);

/* The turn about the means. Where the points leave it open, as on a line, it is the one that keeps
 * the unit vector `up`, and then the smallest. */
quat twill_fit_turn(const point_pair *pairs, uint32_t count, const rigid_fit *fit, vec3 up);

/* The mean square of how far each `to` is from where `change` takes its `from`. */
double twill_misfit(const point_pair *pairs, uint32_t count, rigid change);

/* Along the axis, and as long as the angle in radians, to within 1%. */
vec3 twill_turn_vector(quat turn);

#endif
