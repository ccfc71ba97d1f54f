/* The narrow phase in any dimension, and casts. */
#include "collide/convex/approach.h"

enum {
    MOST_CAST_STEPS = 64
};

void twill_shapes_touch(const placed_shape *a, const placed_shape *b, const touch_query *query) {
    if (a->shape->n == 3)
        twill_shapes_touch_3d(a, b, query);
    else
        touch_shapes(a->shape->n, a, b, query);
}

void twill_shape_bounds(const body_shape *shape, const real *turn, real *low, real *high) {
    if (shape->n == 3)
        twill_shape_bounds_3d(shape, turn, low, high);
    else
        bound_shape(shape->n, shape, turn, low, high);
}

/* The plane at the nearest point cannot be crossed any sooner, so the ball goes to that plane. */
static bool cast_at_part(uint32_t n, const convex *target, const double *from,
                         const real *direction, real radius, shape_hit *hit) {
    const shape_part dot_part = {.kind = PART_SPHERE, .reach = target->part->reach};
    const real near = CONVEX(rounding) * (target->part->reach + radius);
    convex point = {.part = &dot_part};
    double distance = -2.0 * (target->part->reach + radius);
    EACH_AXIS(i) distance += (target->at[i] - from[i]) * direction[i];
    distance = distance > 0 ? distance : 0;
    parting found = {0};
    scale(n, -1, direction, found.normal);
    for (uint32_t round = 0; round < MOST_CAST_STEPS && distance <= hit->distance; round++) {
        EACH_AXIS(i) point.at[i] = (real)(from[i] + distance * direction[i]);
        const bool apart = find_nearest(n, &point, target, 0, 8 * near, &found);
        const real gap = found.gap - radius - target->part->radius;
        if (!apart || gap <= near) {
            hit->distance = (real)distance;
            scale(n, 1, found.normal, hit->normal);
            return true;
        }
        const real closing = -dot(n, found.normal, direction);
        if (!(closing * 4 * (target->part->reach + radius) > gap))
            return false;
        distance += gap / closing;
    }
    return false;
}

bool twill_shape_cast(const placed_shape *target, const double *from, const real *direction,
                      real radius, shape_hit *hit) {
    const uint32_t n = target->shape->n;
    const real none[MOST_AXES] = {0};
    double start[MOST_AXES] = {0};
    double along = 0;
    double aside = 0;
    EACH_AXIS(i) {
        start[i] = from[i] - target->at[i];
        along += start[i] * direction[i];
    }
    EACH_AXIS(i) aside += (start[i] - along * direction[i]) * (start[i] - along * direction[i]);
    const double within = target->shape->reach + radius + CONVEX(rounding) * fabs(along);
    bool found = false;
    for (uint32_t k = 0; k < target->shape->part_count && aside <= within * within; k++) {
        convex c;
        place_part(n, &target->shape->parts[k], none, target->turn, &c);
        if (cast_at_part(n, &c, start, direction, radius, hit)) {
            hit->part = k;
            found = true;
        }
    }
    return found;
}
