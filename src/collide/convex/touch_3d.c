/* The narrow phase, compiled for three dimensions. */
#define FIXED_AXES 3
#include "collide/convex/approach.h"

bool twill_meet_3d(convex *a, const convex *b, meeting *m) {
    return meet(3, a, b, m);
}

void twill_clip_pair_3d(const convex *a, const convex *b, uint32_t facet_of_b, meeting *m) {
    clip_pair(3, a, b, false, facet_of_b, 0, m);
}

void twill_thin_out_3d(spot *items, uint32_t *count, real same) {
    thin_out(3, items, count, same);
}

void twill_shapes_touch_3d(const placed_shape *a, const placed_shape *b, const touch_query *query) {
    touch_shapes(3, a, b, query);
}

void twill_shape_bounds_3d(const body_shape *shape, const real *turn, real *low, real *high) {
    bound_shape(3, shape, turn, low, high);
}
