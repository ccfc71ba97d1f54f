/* The narrow phase, compiled for three dimensions. */
#define FIXED_AXES 3
#include "collide/convex/approach.h"

void twill_shapes_touch_3d(const placed_shape *a, const placed_shape *b, const touch_query *query) {
    touch_shapes(3, a, b, query);
}

void twill_shape_bounds_3d(const body_shape *shape, const real *turn, real *low, real *high) {
    bound_shape(3, shape, turn, low, high);
}
