/* Casts, impulses and the forces on pins. See twill.h for the rules that all calls share. */
#ifndef TWILL_QUERY_H
#define TWILL_QUERY_H

#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A point of a cloth: the weighted mean of three of its vertices. For one vertex v, give
 * {{v, v, v}, {1, 0, 0}}. */
typedef struct twill_spot {
    uint32_t vertices[3];
    float weights[3]; /* 0 to 1; they are scaled to sum to 1 */
} twill_spot;

/* A ray, or a sphere that travels along one. */
typedef struct twill_cast {
    size_t size;
    twill_cloth *cloth; /* the only one to try; NULL for all that are not paused [NULL] */
    float origin[3];    /* m [0, 0, 0] */
    float direction[3]; /* of any length but 0 [0, 0, 1] */
    float distance;     /* m, the farthest that it goes [INFINITY] */
    float radius;       /* m; 0 for a ray [0] */
    uint32_t layers;    /* it meets cloths that share a bit with this [all] */
    uint32_t unused;
} twill_cast;

typedef struct twill_hit {
    size_t size;
    twill_cloth *cloth; /* NULL for a miss, and then the rest is 0 */
    uint32_t triangle;  /* the caller's; on a rope, the vertex at which the segment starts */
    twill_spot spot;    /* with the triangle's vertices in the caller's order */
    float point[3];     /* m, on the mesh, or on a rope's surface */
    float normal[3];    /* of unit length, toward the side that the cast came from */
    float distance;     /* m that the cast went; 0 if it starts in touch */
} twill_hit;

TWILL_API void twill_cast_defaults(twill_cast *cast, size_t size);

/* Finds where a cast first meets cloth or rope, from either side. Set `hit->size` first. */
TWILL_API twill_status twill_world_cast(twill_world *world, const twill_cast *cast, twill_hit *hit,
                                        twill_error *error);

/* Adds `impulse`, in N s, to the cloth's momentum. The spot's own vertices share it by their
 * weights. With a `radius` in m, all that is so near shares it. Pins keep their shares. */
TWILL_API twill_status twill_cloth_apply_impulse(twill_cloth *cloth, const twill_spot *spot,
                                                 const float impulse[3], float radius,
                                                 twill_error *error);

/* Writes the force in N that the cloth put on each of `vertices` at the end of the last step. It is
 * 0 for one that is not pinned, or was not then, and for all until a new, placed or restored cloth
 * is simulated. */
TWILL_API twill_status twill_cloth_get_pin_forces(twill_cloth *cloth, const uint32_t *vertices,
                                                  float *forces, size_t stride, uint32_t count,
                                                  twill_error *error);

#ifdef __cplusplus
}
#endif

#endif
