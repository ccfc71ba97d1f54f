/* A part of a body against a vertex, a segment or a triangle of cloth. */
#define FIXED_AXES 3
#include "collide/convex/approach.h"
#include "collide/convex/flat.h"

/* Of a point that lies on it, or nearly. */
static void find_weights(const cloth_query *query, vec3 point, real weights[3]) {
    const vec3 *c = query->corners;
    weights[0] = 1;
    weights[1] = weights[2] = 0;
    if (query->count == 2) {
        const vec3 along = vec3_sub(c[1], c[0]);
        const real share = vec3_dot(vec3_sub(point, c[0]), along) / vec3_dot(along, along);
        weights[1] = real_min(real_max(share, 0), 1);
        weights[0] = 1 - weights[1];
    } else if (query->count == 3) {
        const vec3 normal = vec3_cross(vec3_sub(c[1], c[0]), vec3_sub(c[2], c[0]));
        real sum = 0;
        for (uint32_t k = 0; k < 3; k++) {
            const vec3 area =
                vec3_cross(vec3_sub(c[(k + 1) % 3], point), vec3_sub(c[(k + 2) % 3], point));
            sum += weights[k] = real_max(vec3_dot(normal, area), 0);
        }
        for (uint32_t k = 0; k < 3; k++)
            weights[k] = sum > 0 ? weights[k] / sum : (real)(k == 0);
    }
}

uint32_t twill_part_meets_cloth(const shape_part *own, const real *turn, const cloth_query *query,
                                cloth_touch *found) {
    const real none[3] = {0};
    const vec3 *corners = query->corners;
    convex body;
    convex cloth = {.turn = {1, 0, 0, 0, 1, 0, 0, 0, 1}};
    flat_hull flat;
    place_part(3, own, none, turn, &body);
    if (query->count < 3) {
        const vec3 half = vec3_scale(REAL(0.5), vec3_sub(corners[query->count - 1], corners[0]));
        flat.part.kind = query->count == 1 ? PART_SPHERE : PART_CAPSULE;
        flat.part.radius = flat.part.taper = 0;
        flat.part.reach = own->reach + vec3_length(half);
        flat.part.hull = NULL;
        vec3_put(flat.part.half, half);
        vec3_put(cloth.at, vec3_add(corners[0], half));
        cloth.part = &flat.part;
    } else if (!make_flat(corners, &flat, &cloth)) {
        return 0;
    }
    meeting m;
    real guess[3];
    m.margin = query->margin;
    m.thickness = query->grain;
    m.hint = guess;
    vec3_put(guess, vec3_sub(vec3_at(body.at), corners[0]));
    vec3_put(m.travel, query->travel);
    if (!twill_meet_3d(&body, &cloth, &m))
        return 0;
    rewind_points(3, &m);
    if (m.points.count > 1)
        twill_thin_out_3d(m.points.items, &m.points.count,
                          CONVEX(same_point) * smaller_reach(&body, &cloth));
    const vec3 normal = vec3_scale(-1, vec3_at(m.normal));
    const vec3 moved = vec3_scale(m.time, query->travel);
    for (uint32_t k = 0; k < m.points.count; k++) {
        const spot *s = &m.points.items[k];
        found[k] = (cloth_touch){.normal = normal, .arm = vec3_at(s->at), .gap = s->gap};
        find_weights(
            query,
            vec3_step(vec3_add(found[k].arm, moved), s->gap - vec3_dot(normal, moved), normal),
            found[k].weights);
    }
    return m.points.count;
}
