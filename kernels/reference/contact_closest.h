/* The closest points of two features. Both functions take the second, third and fourth point,
 * measured from the first. */
#ifndef TWILL_KERNELS_REFERENCE_CONTACT_CLOSEST_H
#define TWILL_KERNELS_REFERENCE_CONTACT_CLOSEST_H

#include "kernels/real.h"

typedef struct closest {
    real weights[4]; /* positive on the first feature, negative on the second */
    vec3 normal;     /* toward the first */
    real distance;
    bool interior;
} closest;

static inline real ratio_or_zero(real a, real b) {
    return 0 < b ? a / b : 0;
}

static inline real clamp_to_unit(real a) {
    return real_min(real_max(a, 0), 1);
}

/* Between interior points the normal is `across`, which stays exact however near they are. */
static inline void set_separation(closest *c, vec3 apart, vec3 across) {
    vec3 direction = c->interior ? across : apart;
    vec3 unit = vec3_unit(direction);
    real along = vec3_dot(unit, apart);
    c->normal = vec3_scale(along < 0 ? -1 : 1, unit);
    c->distance = real_abs(along);
}

/* The point of the segment from `a` along `side` that is nearest to the origin. */
static inline vec3 nearest_on_side(vec3 a, vec3 side, real *share) {
    *share = clamp_to_unit(ratio_or_zero(-vec3_dot(a, side), vec3_dot(side, side)));
    return vec3_step(a, *share, side);
}

static inline closest closest_on_triangle(const vec3 corners[3]) {
    vec3 a = corners[0];
    vec3 ab = vec3_sub(corners[1], a);
    vec3 ac = vec3_sub(corners[2], a);
    vec3 across = vec3_cross(ab, ac);
    real inverse = ratio_or_zero(1, vec3_dot(across, across));
    real v = vec3_dot(vec3_cross(ac, a), across) * inverse;
    real w = vec3_dot(vec3_cross(a, ab), across) * inverse;
    closest c = {.interior = 0 < inverse && 0 <= v && 0 <= w && v + w <= 1};
    vec3 nearest = a;
    if (!c.interior) {
        real share = 0;
        nearest = nearest_on_side(a, ab, &v);
        w = 0;
        vec3 other = nearest_on_side(a, ac, &share);
        if (vec3_dot(other, other) < vec3_dot(nearest, nearest)) {
            nearest = other;
            v = 0;
            w = share;
        }
        other = nearest_on_side(corners[1], vec3_sub(ac, ab), &share);
        if (vec3_dot(other, other) < vec3_dot(nearest, nearest)) {
            nearest = other;
            v = 1 - share;
            w = share;
        }
    }
    c.weights[0] = 1;
    c.weights[1] = (v + w) - 1;
    c.weights[2] = -v;
    c.weights[3] = -w;
    set_separation(&c, vec3_scale(-1, nearest), across);
    return c;
}

static inline closest closest_on_edges(const vec3 ends[3]) {
    vec3 first = ends[0];
    vec3 second = vec3_sub(ends[2], ends[1]);
    vec3 across = vec3_cross(first, second);
    real s = ratio_or_zero(vec3_dot(vec3_cross(ends[1], second), across), vec3_dot(across, across));
    vec3 from = vec3_sub(vec3_scale(clamp_to_unit(s), first), ends[1]);
    real t = ratio_or_zero(vec3_dot(from, second), vec3_dot(second, second));
    closest c = {.interior = 0 < s && s < 1 && 0 < t && t < 1};
    t = clamp_to_unit(t);
    vec3 other = vec3_step(ends[1], t, second);
    s = clamp_to_unit(ratio_or_zero(vec3_dot(other, first), vec3_dot(first, first)));
    c.weights[0] = 1 - s;
    c.weights[1] = s;
    c.weights[2] = t - 1;
    c.weights[3] = -t;
    set_separation(&c, vec3_sub(vec3_scale(s, first), other), across);
    return c;
}

#endif
