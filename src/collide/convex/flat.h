/* A triangle as a hull with two facets. */
#ifndef TWILL_COLLIDE_CONVEX_FLAT_H
#define TWILL_COLLIDE_CONVEX_FLAT_H

#include "collide/convex/colliders.h"
#include "collide/convex/convex.h"

typedef struct flat_hull {
    shape_part part;
    polytope hull;
    real corners[9], planes[8], sides[24];
    uint32_t starts[3];
    uint16_t members[6];
} flat_hull;

/* False if it has no area. */
static inline bool make_flat(const vec3 corners[3], flat_hull *f, convex *placed) {
    const vec3 normal =
        vec3_unit(vec3_cross(vec3_sub(corners[1], corners[0]), vec3_sub(corners[2], corners[0])));
    f->hull = (polytope){.corner_count = 3,
                         .facet_count = 2,
                         .corners = f->corners,
                         .planes = f->planes,
                         .sides = f->sides,
                         .starts = f->starts,
                         .side_starts = f->starts,
                         .members = f->members};
    f->part.kind = PART_HULL;
    f->part.radius = f->part.taper = f->part.reach = 0;
    f->part.hull = &f->hull;
    for (size_t k = 0; k < 3; k++) {
        const vec3 edge = vec3_sub(corners[(k + 1) % 3], corners[k]);
        const vec3 side = vec3_unit(vec3_cross(edge, normal));
        vec3_put(f->corners + 3 * k, corners[k]);
        f->part.reach = real_max(f->part.reach, vec3_length(edge));
        f->starts[k] = 3 * (uint32_t)k;
        for (size_t back = 0; back < 2; back++) {
            f->members[3 * back + k] = (uint16_t)k;
            vec3_put(f->sides + 12 * back + 4 * k, side);
            f->sides[12 * back + 4 * k + 3] = vec3_dot(side, corners[k]);
        }
    }
    vec3_put(f->planes, normal);
    f->planes[3] = vec3_dot(normal, corners[0]);
    for (uint32_t i = 0; i < 4; i++)
        f->planes[4 + i] = -f->planes[i];
    *placed = (convex){.part = &f->part, .turn = {1, 0, 0, 0, 1, 0, 0, 0, 1}};
    return vec3_dot(normal, normal) > 0;
}

#endif
