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
    bool skips_grazes; /* leaves out boxes that meet only along an edge or at a corner */
} touch_query;

/* Only b may be a plane. */
void twill_shapes_touch(const placed_shape *a, const placed_shape *b, const touch_query *query);

/* Takes the place of twill_collider_shape in a world of other than 3 dimensions. */
twill_status twill_collider_shape_n(twill_collider *collider, const twill_collider_def *def,
                                    twill_error *error);

/* Once for a collider, before the two calls below, and on one thread. False if memory ran out. */
bool twill_collider_admit_bodies(twill_collider *collider);

/* Whether a box in the world, of at least 3 axes, may meet a collider during the step. */
bool twill_collider_near(const twill_collider *collider, const double *low, const double *high);

/* With a collider of any kind as b, where it is at the share `time` of the step. `travel` is
 * a's own, and the collider's up to the share `until` is taken from it. */
void twill_collider_touch(const placed_shape *a, const twill_collider *b, real time, real until,
                          const touch_query *query);

/* A vertex, a segment or a triangle of cloth, measured from a shape's origin. */
typedef struct cloth_query {
    vec3 corners[3];
    uint32_t count;
    vec3 travel; /* m, of the shape against it */
    real margin; /* m */
    real grain;  /* m, which stands for the pair's thickness */
} cloth_query;

typedef struct cloth_touch {
    real weights[3]; /* of the corners */
    vec3 normal;     /* toward the cloth */
    vec3 arm;        /* from the shape's origin to its surface */
    real gap;
} cloth_touch;

enum {
    MOST_CLOTH_TOUCHES = 4
};

/* In 3D, with one part of a shape that has this turn. Gives how many points it wrote. */
uint32_t twill_part_meets_cloth(const shape_part *own, const real *turn, const cloth_query *query,
                                cloth_touch *found);

#endif
