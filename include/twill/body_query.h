/* What to draw for a rigid body, and casts against bodies. See body.h for vectors, and twill.h for
 * the rules that all calls share. */
#ifndef TWILL_BODY_QUERY_H
#define TWILL_BODY_QUERY_H

#include "body.h"

#ifdef __cplusplus
extern "C" {
#endif

/* How a body is brought into three dimensions, which are the world's axes 0 to 2. In 4D it is cut
 * by a hyperplane. Above that it casts its shadow, and in 2D it is given some depth. */
typedef struct twill_slice {
    size_t size;
    const twill_body_state *state; /* the pose to show it in [NULL, for where it is] */
    const float
        *view;       /* n x n: a rotation of the whole world, which comes first [NULL, for none] */
    float w;         /* m: in 4D, where the hyperplane crosses axis 3 [0] */
    uint32_t detail; /* 1 to 64: the steps in a quarter turn around a round part [8] */
} twill_slice;

TWILL_API void twill_slice_defaults(twill_slice *slice, size_t size);

/* Writes how many triangles the body shows to `count`, and up to `capacity` of them to `positions`
 * and `normals`: nine floats each, anticlockwise from outside. Each part gives a closed surface, or
 * none. `slice` may be NULL for the defaults, and so may either array. */
TWILL_API twill_status twill_body_get_triangles(const twill_body *body, const twill_slice *slice,
                                                float *positions, float *normals, uint32_t capacity,
                                                uint32_t *count, twill_error *error);

/* A ray, or a ball that travels along one. */
typedef struct twill_body_cast {
    size_t size;
    const twill_body *ignored; /* such as the one that it starts in [NULL] */
    float origin[6];           /* m [0] */
    float direction[6];        /* of any length but 0 [along axis 0] */
    float distance;            /* m, the farthest that it goes [INFINITY] */
    float radius;              /* m; 0 for a ray [0] */
    uint32_t layers;           /* it meets bodies that share a bit with this [all] */
    uint32_t unused;
} twill_body_cast;

typedef struct twill_body_hit {
    size_t size;
    twill_body *body; /* NULL for a miss, and then the rest is 0 */
    uint32_t part;
    float point[6];  /* m, on its surface; or the origin, if the cast starts in touch */
    float normal[6]; /* of unit length, out of it */
    float distance;  /* m that the cast went; 0 if it starts in touch */
} twill_body_hit;

TWILL_API void twill_body_cast_defaults(twill_body_cast *cast, size_t size);

/* Finds where a cast first meets a body. Set `hit->size` first. */
TWILL_API twill_status twill_world_cast_bodies(const twill_world *world,
                                               const twill_body_cast *cast, twill_body_hit *hit,
                                               twill_error *error);

/* As twill_collider_get_force, as a vector and a bivector of the world's dimensions. */
TWILL_API twill_status twill_collider_get_wrench(const twill_collider *collider, float *force,
                                                 float *torque, twill_error *error);

#ifdef __cplusplus
}
#endif

#endif
