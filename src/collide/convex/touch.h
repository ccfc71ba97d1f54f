/* The narrow phase: where two shapes touch, or soon will. These functions keep no state, allocate
 * nothing and write only to their arguments, so any worker may call them. */
#ifndef TWILL_COLLIDE_CONVEX_TOUCH_H
#define TWILL_COLLIDE_CONVEX_TOUCH_H

#include "collide/convex/shape.h"

enum {
    MOST_TOUCH_POINTS = 32 /* a manifold has at most 2^(n-1) */
};

/* On the world's axes. gap = normal . ((a.at + arm_a) - (b.at + arm_b)), below 0 for an overlap. */
typedef struct touch_point {
    real arm_a[MOST_AXES], arm_b[MOST_AXES]; /* from each shape's origin to its surface */
    real gap;
    real moves[3]; /* for a collider only: how far its point travels in the whole step */
} touch_point;

typedef struct manifold {
    uint32_t part_a, part_b; /* for a mesh, part_b counts its manifolds with that part of a */
    uint32_t count;          /* at least 1 */
    real normal[MOST_AXES];  /* pushes a away from b */
    touch_point points[MOST_TOUCH_POINTS];
} manifold;

/* A point is found if its gap is under `margin` now, or comes under it as a moves by `travel`
 * against b. The manifold of a pair that is still apart is that of the place where they will meet,
 * with the gaps as they are now. So a fast body is stopped by what is on its way, and by nothing
 * that it only passes. Add to `margin` what turning may close. */
typedef struct touch_query {
    real margin;        /* m */
    const real *travel; /* m; NULL for none */
    const real *hint;   /* this pair's last normal, which saves work on hulls; or NULL */
    void (*found)(void *context, const manifold *touch); /* in an order that the inputs fix */
    void *context;
} touch_query;

/* Only b may be a plane. */
void twill_shapes_touch(const placed_shape *a, const placed_shape *b, const touch_query *query);

/* Once for a collider, before the two calls below, and on one thread. False if memory ran out. */
bool twill_collider_admit_bodies(twill_collider *collider);

/* Whether a box in the world may meet a collider during the step. */
bool twill_collider_near(const twill_collider *collider, const double low[3], const double high[3]);

/* In 3D, with a collider of any kind as b, where it is at the share `time` of the step. `travel` is
 * a's own, and the collider's up to the share `until` is taken from it. */
void twill_collider_touch(const placed_shape *a, const twill_collider *b, real time, real until,
                          const touch_query *query);

#endif
