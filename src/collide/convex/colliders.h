/* A collider as rigid bodies meet it. */
#ifndef TWILL_COLLIDE_CONVEX_COLLIDERS_H
#define TWILL_COLLIDE_CONVEX_COLLIDERS_H

#include "collide/collider.h"
#include "collide/convex/touch.h"

typedef struct collider_part {
    body_shape shape; /* with no parts, if it is met triangle by triangle */
    shape_part only;
    real turn[9];
    uint32_t *across; /* for each side of a triangle, one of another that lies along it, or NONE */
} collider_part;

/* How far a point of a collider's space goes between two shares of the step, if it moves by `own`
 * in that space in the whole step. */
vec3 twill_collider_carries(const twill_collider *collider, vec3 point, vec3 own, real from,
                            real to);

/* twill_collider_touch for a collider that is met triangle by triangle. */
void twill_triangles_touch(const placed_shape *a, const twill_collider *b, real time, real until,
                           const touch_query *query);

static inline vec3 vec3_at(const real *v) {
    return (vec3){v[0], v[1], v[2]};
}

static inline void vec3_put(real *to, vec3 v) {
    to[0] = v.x;
    to[1] = v.y;
    to[2] = v.z;
}

static inline bool collider_moves(const twill_collider *collider) {
    return collider->deforming || !same_pose(&collider->poses[0], &collider->poses[1]);
}

#endif
