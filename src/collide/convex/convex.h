/* Vectors of n reals, and a part as it lies in the world.
 *
 * A file that defines FIXED_AXES before it includes this gets all of it for that n alone. */
#ifndef TWILL_COLLIDE_CONVEX_CONVEX_H
#define TWILL_COLLIDE_CONVEX_CONVEX_H

#include "base/tuning.h"
#include "collide/convex/shape.h"

#include <string.h>

#ifdef FIXED_AXES
#define AXES ((void)n, (uint32_t)FIXED_AXES)
#define ROOM FIXED_AXES
#else
#define AXES n
#define ROOM MOST_AXES
/* gcc cannot see that a loop to n fills what the next loop to n reads. */
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif
#endif

/* NOLINTNEXTLINE(bugprone-macro-parentheses): i is a name */
#define EACH_AXIS(i) for (uint32_t i = 0; i < AXES && i < ROOM; i++)

#define FAR REAL(1e15) /* m; its square is finite */

static inline real dot(uint32_t n, const real *a, const real *b) {
    real sum = a[0] * b[0];
    for (uint32_t i = 1; i < AXES && i < ROOM; i++)
        sum += a[i] * b[i];
    return sum;
}

/* out = s a */
static inline void scale(uint32_t n, real s, const real *a, real *out) {
    EACH_AXIS(i) out[i] = s * a[i];
}

/* out = a + s b */
static inline void step(uint32_t n, const real *a, real s, const real *b, real *out) {
    EACH_AXIS(i) out[i] = a[i] + s * b[i];
}

static inline real squared_distance(uint32_t n, const real *a, const real *b) {
    real between[ROOM] = {0};
    step(n, a, -1, b, between);
    return dot(n, between, between);
}

/* Gives the length that it had. One of none is left as it is, and gives 0. */
static inline real normalise(uint32_t n, real *a) {
    const real squared = dot(n, a, a);
    if (!(squared > REAL(1e-30)))
        return 0;
    const real length = real_sqrt(squared);
    scale(n, 1 / length, a, a);
    return length;
}

/* `out` is not `a`. */
static inline void turn_by(uint32_t n, const real *turn, const real *a, real *out) {
    EACH_AXIS(i) out[i] = dot(n, turn + (size_t)i * AXES, a);
}

/* Each of `out` is stored once: clang 14 gets a loop wrong that vectorises several stores to one
 * place. */
static inline void turn_back(uint32_t n, const real *turn, const real *a, real *out) {
    EACH_AXIS(j) {
        real sum = a[0] * turn[j];
        for (uint32_t i = 1; i < AXES && i < ROOM; i++)
            sum += a[i] * turn[i * AXES + j];
        out[j] = sum;
    }
}

/* A part on the world's axes, measured from some place near it. */
typedef struct convex {
    const shape_part *part;
    real at[ROOM], turn[ROOM * ROOM];
} convex;

/* `origin` is its shape's. */
static inline void place_part(uint32_t n, const shape_part *p, const real *origin, const real *turn,
                              convex *out) {
    out->part = p;
    if (p->plain) {
        EACH_AXIS(i) out->at[i] = origin[i];
        memcpy(out->turn, turn, sizeof(real) * AXES * AXES);
        return;
    }
    turn_by(n, turn, p->at, out->at);
    step(n, out->at, 1, origin, out->at);
    EACH_AXIS(i) turn_back(n, p->turn, turn + (size_t)i * AXES, out->turn + (size_t)i * AXES);
}

static inline void to_world(uint32_t n, const convex *c, const real *own, real *out) {
    turn_by(n, c->turn, own, out);
    step(n, out, 1, c->at, out);
}

static inline void to_own(uint32_t n, const convex *c, const real *point, real *out) {
    real from[ROOM] = {0};
    step(n, point, -1, c->at, from);
    turn_back(n, c->turn, from, out);
}

static inline uint32_t farthest_corner(uint32_t n, const polytope *hull, const real *direction) {
    uint32_t best = 0;
    real most = -FAR;
    for (uint32_t c = 0; c < hull->corner_count; c++) {
        const real along = dot(n, direction, hull->corners + (size_t)c * AXES);
        best = along > most ? c : best;
        most = real_max(along, most);
    }
    return best;
}

/* The point of a core that is farthest along a unit direction, both in the part's own space. */
static inline void own_support(uint32_t n, const shape_part *p, const real *direction, real *out) {
    if (p->kind == PART_BOX) {
        EACH_AXIS(i) out[i] = direction[i] < 0 ? -p->half[i] : p->half[i];
    } else if (p->kind == PART_HULL) {
        scale(n, 1, p->hull->corners + (size_t)farthest_corner(n, p->hull, direction) * AXES, out);
    } else {
        const real end = dot(n, direction, p->half) + p->taper < 0 ? -1 : 1;
        EACH_AXIS(i)
        out[i] = end * p->half[i] + (real_abs(p->taper) + end * p->taper) * direction[i];
    }
}

/* How far along that direction it lies. */
static inline real own_extent(uint32_t n, const shape_part *p, const real *direction) {
    real most = p->kind == PART_HULL ? -FAR : 0;
    if (p->kind == PART_BOX) {
        EACH_AXIS(i) most += real_abs(direction[i]) * p->half[i];
    } else if (p->kind == PART_HULL) {
        for (uint32_t c = 0; c < p->hull->corner_count; c++)
            most = real_max(dot(n, direction, p->hull->corners + (size_t)c * AXES), most);
    } else {
        most = real_abs(dot(n, direction, p->half) + p->taper) + real_abs(p->taper);
    }
    return most;
}

/* That point on the world's axes, along `sign` times the direction. */
static inline void support(uint32_t n, const convex *c, real sign, const real *direction,
                           real *out) {
    real own[ROOM] = {0};
    real point[ROOM] = {0};
    turn_back(n, c->turn, direction, own);
    scale(n, sign, own, own);
    own_support(n, c->part, own, point);
    to_world(n, c, point, out);
}

/* How far a's core is beyond b's, along a unit direction. */
static inline real gap_along(uint32_t n, const convex *a, const convex *b, const real *direction) {
    real own[2][ROOM] = {{0}};
    real between[ROOM] = {0};
    turn_back(n, a->turn, direction, own[0]);
    turn_back(n, b->turn, direction, own[1]);
    scale(n, -1, own[0], own[0]);
    step(n, a->at, -1, b->at, between);
    return dot(n, direction, between) - own_extent(n, a->part, own[0]) -
           own_extent(n, b->part, own[1]);
}

#endif
