/* The convex hull of a set of points. */
#ifndef TWILL_COLLIDE_HULL_H
#define TWILL_COLLIDE_HULL_H

#include "base/memory.h"
#include "kernels/real.h"

typedef struct hull {
    uint32_t *triangles; /* three points each, anticlockwise from outside */
    uint32_t triangle_count;
    record *faces; /* outward normals; w is the offset. Triangles in one plane share a face. */
    uint32_t face_count;
} hull;

/* Gives TWILL_INVALID_ARGUMENT if the points lie in one plane. The arrays lie in `from`. */
twill_status twill_hull_build(heap *from, const record *points, uint32_t count, hull *made);

#endif
