/* A shape as triangles on three axes. */
#ifndef TWILL_COLLIDE_CONVEX_SLICE_H
#define TWILL_COLLIDE_CONVEX_SLICE_H

#include "collide/convex/shape.h"

/* The caller's arrays, which may be NULL. Triangles past the capacity are only counted. */
typedef struct triangle_sink {
    float *positions, *normals;
    uint32_t capacity, count;
} triangle_sink;

/* As twill_body_get_triangles describes. What it takes from `scratch` stays there. */
twill_status twill_shape_slice(heap *scratch, const placed_shape *placed, double w, uint32_t detail,
                               triangle_sink *sink, twill_error *error);

#endif
