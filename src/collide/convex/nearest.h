/* The distance between two cores, or the depth of their overlap, from their supports alone.
 *
 * This is GJK, with Wolfe's method for the simplex, which is the same in every dimension. */
#ifndef TWILL_COLLIDE_CONVEX_NEAREST_H
#define TWILL_COLLIDE_CONVEX_NEAREST_H

#include "collide/convex/convex.h"

enum {
    MOST_SUPPORTS = 48,
    MOST_DESCENTS = 6
};

typedef struct parting {
    real normal[ROOM]; /* toward a */
    real gap;          /* between the cores */
    real point[ROOM];  /* on a's */
    bool flat;         /* the normal is that of a facet of their difference */
} parting;

/* Points of a less points of b. */
typedef struct simplex {
    uint32_t count;
    double points[ROOM + 1][ROOM], weights[ROOM + 1];
    real on_a[ROOM + 1][ROOM];
} simplex;

static inline double long_dot(uint32_t n, const double *a, const double *b) {
    double sum = 0;
    EACH_AXIS(i) sum += a[i] * b[i];
    return sum;
}

/* The point of the simplex's span that is nearest the origin. False if the simplex is flat. */
static inline bool project_origin(uint32_t n, const simplex *s, double *weights, double *nearest) {
    double edges[ROOM][ROOM];
    double inverses[ROOM];
    double leans[ROOM][ROOM];
    const uint32_t count = s->count - 1;
    EACH_AXIS(i) nearest[i] = s->points[0][i];
    for (uint32_t k = 0; k < count && k < ROOM; k++) {
        EACH_AXIS(i) edges[k][i] = s->points[k + 1][i] - s->points[0][i];
        const double whole = long_dot(n, edges[k], edges[k]);
        for (uint32_t j = 0; j < k; j++) {
            leans[k][j] = long_dot(n, edges[k], edges[j]) * inverses[j];
            EACH_AXIS(i) edges[k][i] -= leans[k][j] * edges[j][i];
        }
        const double left = long_dot(n, edges[k], edges[k]);
        if (!(left > 1e-14 * whole))
            return false;
        inverses[k] = 1 / left;
        weights[k + 1] = -long_dot(n, nearest, edges[k]) * inverses[k];
        EACH_AXIS(i) nearest[i] += weights[k + 1] * edges[k][i];
    }
    weights[0] = 1;
    for (uint32_t k = count; k-- > 0;) {
        for (uint32_t j = 0; j < k; j++)
            weights[j + 1] -= leans[k][j] * weights[k + 1];
        weights[0] -= weights[k + 1];
    }
    return true;
}

/* Walks toward that point, and drops each corner whose weight runs out on the way. */
static inline bool settle(uint32_t n, simplex *s, double *nearest) {
    for (;;) {
        double aims[ROOM + 1];
        if (!project_origin(n, s, aims, nearest))
            return false;
        double share = 1;
        uint32_t spent = s->count;
        for (uint32_t k = 0; k < s->count; k++) {
            if (aims[k] < 0 && s->weights[k] < share * (s->weights[k] - aims[k])) {
                share = s->weights[k] / (s->weights[k] - aims[k]);
                spent = k;
            }
        }
        for (uint32_t k = 0; k < s->count; k++)
            s->weights[k] += share * (aims[k] - s->weights[k]);
        if (spent == s->count)
            return true;
        const uint32_t last = --s->count;
        s->weights[spent] = s->weights[last];
        EACH_AXIS(i) {
            s->points[spent][i] = s->points[last][i];
            s->on_a[spent][i] = s->on_a[last][i];
        }
    }
}

/* With a moved by `lift` along out->normal, which comes in as a guess. False if the cores are
 * within `least` of each other, and then `out` is as it was. */
static inline bool find_nearest(uint32_t n, const convex *a, const convex *b, real lift, real least,
                                parting *out) {
    const real noise = CONVEX(rounding) * real_min(a->part->reach, b->part->reach);
    simplex s;
    s.count = 0;
    real normal[ROOM] = {0};
    scale(n, 1, out->normal, normal);
    double distance = FAR;
    for (uint32_t round = 0; round < MOST_SUPPORTS; round++) {
        real on_b[ROOM] = {0};
        double along = 0;
        support(n, a, -1, normal, s.on_a[s.count]);
        support(n, b, 1, normal, on_b);
        EACH_AXIS(i) {
            s.points[s.count][i] = (double)s.on_a[s.count][i] - on_b[i] + lift * out->normal[i];
            along += s.points[s.count][i] * normal[i];
        }
        if (distance - along <= noise)
            break;
        s.weights[s.count] = s.count == 0;
        s.count++;
        double nearest[ROOM];
        if (!settle(n, &s, nearest))
            break;
        const double before = distance;
        distance = sqrt(long_dot(n, nearest, nearest));
        if (s.count > AXES || !(distance > least))
            return false;
        const double inverse = 1 / distance;
        EACH_AXIS(i) normal[i] = (real)(nearest[i] * inverse);
        if (!(distance < before))
            break;
    }
    out->flat = s.count == AXES;
    out->gap = (real)distance - lift * dot(n, normal, out->normal);
    EACH_AXIS(i) {
        double sum = 0;
        for (uint32_t k = 0; k < s.count; k++)
            sum += s.weights[k] * s.on_a[k][i];
        out->point[i] = (real)sum;
        out->normal[i] = normal[i];
    }
    return true;
}

/* Descent finds the nearest dip, which need not be the least overlap. Smaller copies of the two are
 * apart, and their normal is seldom far from the right one. A triangle has no middle to shrink to.
 */
static inline void guess_from_within(uint32_t n, const convex *a, const convex *b, parting *out) {
    convex small[2] = {*a, *b};
    for (convex *c = small; c < small + 2; c++)
        for (uint32_t k = 0; k < AXES * AXES && !(c->part->hull && !c->part->hull->cells); k++)
            c->turn[k] *= CONVEX(shrunk);
    parting guess = *out;
    if (!find_nearest(n, &small[0], &small[1], 0, 0, &guess))
        return;
    guess.gap = gap_along(n, a, b, guess.normal);
    if (guess.gap > out->gap)
        *out = guess;
}

/* out->normal and out->gap come in as a direction and the gap along it. Cores that overlap are
 * drawn just clear along it; their normal there is a direction of less overlap, and so on. */
static inline void find_parting(uint32_t n, const convex *a, const convex *b, bool known,
                                parting *out) {
    const real clear = CONVEX(lift) * real_min(a->part->reach, b->part->reach) +
                       CONVEX(rounding) * (a->part->reach + b->part->reach);
    /* A pair that was met before, and just about touches along its old normal, needs only descent.
     */
    if (!known || out->gap > clear || out->gap < -CONVEX(shallow) * clear) {
        if (find_nearest(n, a, b, 0, clear / 4, out))
            return;
        guess_from_within(n, a, b, out);
    }
    support(n, a, -1, out->normal, out->point);
    for (uint32_t round = 0; round < MOST_DESCENTS; round++) {
        const real before = out->gap;
        if (!find_nearest(n, a, b, clear - before, 0, out) || out->gap < before + clear / 64 ||
            (out->flat && before > -CONVEX(shallow) * clear))
            return;
    }
}

#endif
