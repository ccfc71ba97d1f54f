/* What a search does with a manifold's points. */
#ifndef TWILL_BODIES_POINTS_H
#define TWILL_BODIES_POINTS_H

#include "bodies/state.h"
#include "kernels/lanes/lanes1.h"

#define UNROLLED
#include "kernels/bodies/algebra.h"

/* Each old point that acted hands what it has to the nearest new one. */
FORCE_INLINE void inherit(uint32_t n, body_contact *old, body_contact *made) {
    old->data[MANIFOLD_DRIFT(n)] = -1; /* it is spent */
    for (uint32_t p = 0; p < old->count; p++) {
        const real *from = contact_point(old, n, p);
        if (!(dot_n(n, from + POINT_FORCE(n), old->data) > 0))
            continue;
        real *to = contact_point(made, n, 0);
        real nearest = FLT_MAX;
        for (uint32_t q = 0; made->count > 1 && q < made->count; q++) {
            real *point = contact_point(made, n, q);
            real apart[MOST_N];
            for (uint32_t i = 0; i < n; i++)
                apart[i] = point[POINT_ARM + i] - from[POINT_ARM + i];
            if (dot_n(n, apart, apart) < nearest) {
                nearest = dot_n(n, apart, apart);
                to = point;
            }
        }
        real slip[MOST_N];
        const real old_gap = point_gap(n, old, from);
        for (uint32_t i = 0; i < n; i++)
            slip[i] = from[POINT_OFFSET(n) + i] - old_gap * old->data[i];
        const real lack = point_gap(n, made, to) - dot_n(n, slip, made->data);
        for (uint32_t i = 0; i < n; i++) {
            to[POINT_FORCE(n) + i] += from[POINT_FORCE(n) + i];
            to[POINT_OFFSET(n) + i] = slip[i] + lack * made->data[i];
        }
        to[POINT_REBOUND] = real_max(to[POINT_REBOUND], from[POINT_REBOUND]);
    }
}

/* Whether some point touches and is slow, as start_touch will judge each of them. */
FORCE_INLINE bool is_firm(uint32_t n, const body_rule *rule, const twill_body *a,
                          body_contact *contact) {
    const twill_body *b = other_of(contact);
    const real near = rule->near * pair_thickness(a, b);
    for (uint32_t p = 0; p < contact->count; p++) {
        const real *point = contact_point(contact, n, p);
        if (point[POINT_REBOUND] > 0 || !(point_gap(n, contact, point) < near ||
                                          dot_n(n, point + POINT_FORCE(n), contact->data) > 0))
            continue;
        real arm_b[MOST_N];
        real swung[2][MOST_N];
        real squared = 0;
        for (uint32_t i = 0; i < n; i++)
            arm_b[i] = point[POINT_ARM + i] + contact->data[MANIFOLD_SHIFT(n) + i];
        swing(n, a->spin, point + POINT_ARM, swung[0]);
        swing(n, b->spin, arm_b, swung[1]);
        for (uint32_t i = 0; i < n; i++) {
            const real speed = a->velocity[i] - b->velocity[i] + (swung[0][i] - swung[1][i]);
            squared += speed * speed;
        }
        if (squared < rule->slow_speed * rule->slow_speed)
            return true;
    }
    return false;
}

#endif
