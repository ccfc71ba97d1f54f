/* The surfaces of colliders that are nearest to a cluster's particles. */
#include "kernels/boxes.h"
#include "kernels/quick_kernels.h"
#include "kernels/reference/solid.h"

static real clamped(real a) {
    return real_min(real_max(a, 0), 1);
}

static real inverse_or_zero(real a) {
    return 0 < a ? 1 / a : 0;
}

static uint32_t touch_solid(const probe *from, const solid *shape, real distances[BLOCK],
                            vec3_block *normals) {
    uint32_t lanes = 0;
    for (uint32_t l = 0; l < BLOCK; l++) {
        const vec3 at = block_get(&from->at[0], l);
        vec3 normal = {0, 0, 0};
        distances[l] = leave(shape, at, &normal);
        const real closing =
            real_min(vec3_dot(normal, vec3_sub(block_get(&from->at[1], l), at)), 0);
        const real least = real_max(distances[l] + closing, 0);
        block_set(normals, l, normal);
        lanes |= (uint32_t)(least * least < from->reach[l]) << l;
    }
    return lanes;
}

static real squared_outside(vec3 below, vec3 above) {
    const vec3 out = vec3_max(vec3_max(below, above), (vec3){0, 0, 0});
    return vec3_dot(out, out);
}

static void insert(patch_ranks *ranks, uint32_t l, real score, real patch) {
    for (uint32_t r = NEAR_PATCHES; r-- > 0 && score < ranks->scores[r][l];) {
        const bool shifted = r > 0 && score < ranks->scores[r - 1][l];
        ranks->scores[r][l] = shifted ? ranks->scores[r - 1][l] : score;
        ranks->patches[r][l] = shifted ? ranks->patches[r - 1][l] : patch;
    }
}

/* Several boxes may hold a particle. The one that has it nearest its centre is the likeliest. */
static uint32_t rank_boxes(const probe *from, const box_view *view, uint32_t boxes, bool leaves,
                           patch_ranks *ranks) {
    uint32_t reached = 0;
    for (uint32_t b = 0; b < BLOCK; b++) {
        const box ends[2] = {box_get(view->ends[0], b), box_get(view->ends[1], b)};
        const box at[2] = {box_blend(ends[0], ends[1], view->times[0]),
                           box_blend(ends[0], ends[1], view->times[1])};
        for (uint32_t l = 0; boxes >> b & 1 && l < BLOCK; l++) {
            const vec3 start = block_get(&from->at[0], l);
            const vec3 end = block_get(&from->at[1], l);
            const vec3 below = vec3_sub(at[0].low, start);
            const vec3 above = vec3_sub(start, at[0].high);
            const real now = squared_outside(below, above);
            const real ever = squared_outside(vec3_min(below, vec3_sub(at[1].low, end)),
                                              vec3_min(above, vec3_sub(end, at[1].high)));
            if (!(ever < from->reach[l] && now < ranks->scores[NEAR_PATCHES - 1][l]))
                continue;
            reached |= 1U << b;
            const vec3 twice = vec3_sub(above, below);
            const real middle = real_min(REAL(0.25) * vec3_dot(twice, twice), from->reach[l]);
            if (leaves)
                insert(ranks, l, now + ranks->tie_break * middle, (real)(view->first + b));
        }
    }
    return reached;
}

static uint32_t take_patch(patch_ranks *ranks, real number) {
    uint32_t lanes = 0;
    for (uint32_t r = 0; r < NEAR_PATCHES; r++)
        for (uint32_t l = 0; l < BLOCK; l++)
            if (ranks->patches[r][l] == number) {
                ranks->patches[r][l] = -1;
                lanes |= (uint32_t)(ranks->scores[r][l] < ranks->limits[l]) << l;
            }
    return lanes;
}

static vec3 corner_of(const patch_view *view, uint32_t triangle, uint32_t k) {
    const uint32_t vertex = index_of(view->vertices[view->corners[triangle][k]]);
    const vec3 at = record_xyz(view->ends[0][vertex]);
    return view->time > 0 ? vec3_blend(at, record_xyz(view->ends[1][vertex]), view->time) : at;
}

/* Each `by` is the squared distance to a side, less that to the first corner. Triangles that share
 * the nearest edge or corner tie, and the one that faces the point most squarely tells its side. */
static patch_foot foot_on(const patch_view *view, uint32_t triangle, vec3 point, real tie_break) {
    const vec3 a = corner_of(view, triangle, 0);
    const vec3 ab = vec3_sub(corner_of(view, triangle, 1), a);
    const vec3 ac = vec3_sub(corner_of(view, triangle, 2), a);
    const vec3 ap = vec3_sub(point, a);
    const real over_area = inverse_or_zero(vec3_length(vec3_cross(ab, ac)));
    const real bb = vec3_dot(ab, ab);
    const real bc = vec3_dot(ab, ac);
    const real cc = vec3_dot(ac, ac);
    const real far = vec3_dot(vec3_sub(ac, ab), vec3_sub(ac, ab));
    const real s = vec3_dot(ab, ap);
    const real r = vec3_dot(ac, ap);
    const real q = (r - s) + (bb - bc);
    patch_foot foot = {.facing = vec3_scale(over_area, vec3_cross(ab, ac)),
                       .v = (cc * s - bc * r) * (over_area * over_area),
                       .w = (bb * r - bc * s) * (over_area * over_area),
                       .triangle = triangle};
    const real height = vec3_dot(foot.facing, ap);
    foot.apart = vec3_scale(height, foot.facing);
    if (!(0 < real_min(foot.v, foot.w) && foot.v + foot.w < 1)) {
        const real on_b = clamped(s * inverse_or_zero(bb));
        const real on_c = clamped(r * inverse_or_zero(cc));
        const real on_far = clamped(q * inverse_or_zero(far));
        const real by_b = on_b * (on_b * bb - (s + s));
        const real by_c = on_c * (on_c * cc - (r + r));
        const bool far_wins =
            (bb - (s + s)) + on_far * (on_far * far - (q + q)) < real_min(by_c, by_b);
        foot.v = far_wins ? 1 - on_far : by_c < by_b ? 0 : on_b;
        foot.w = far_wins ? on_far : by_c < by_b ? on_c : 0;
        foot.apart = vec3_sub(vec3_sub(ap, vec3_scale(foot.v, ab)), vec3_scale(foot.w, ac));
    }
    const real squared = vec3_dot(foot.apart, foot.apart);
    foot.score = squared + tie_break * (squared - height * height);
    return foot;
}

static void find_feet(const probe *from, const patch_view *view, uint32_t lanes, real tie_break,
                      patch_foot feet[BLOCK]) {
    for (uint32_t l = 0; l < BLOCK; l++)
        for (uint32_t t = 0; lanes >> l & 1 && t < view->triangle_count; t++) {
            const patch_foot tried = foot_on(view, t, block_get(&from->at[0], l), tie_break);
            if (t == 0 || tried.score < feet[l].score)
                feet[l] = tried;
        }
}

/* Between two points whose normals differ by dn, a ridge rises over the edge e by dn.e / 4, and a
 * ball by half of that. A neighbour that has more clearance than it needs makes up for some. */
static uint32_t find_bulges(const cluster_layout *cluster, const record *start,
                            const record *surfaces, real steep, real bulges[BLOCK]) {
    uint32_t pierced = 0;
    for (uint32_t l = 0; l < BLOCK; l++) {
        const uint32_t own = index_of(cluster->own[l]);
        real most = 0;
        for (uint32_t k = 0; k < RING; k++) {
            const uint32_t next = index_of(cluster->ring[k][l]);
            const vec3 edge = vec3_sub(record_xyz(start[next]), record_xyz(start[own]));
            const vec3 turn = vec3_sub(record_xyz(surfaces[next]), record_xyz(surfaces[own]));
            const real rise = REAL(0.25) * vec3_dot(turn, edge);
            most = real_max(real_min(rise + rise - surfaces[next].w, rise), most);
            const bool apart = steep * steep * vec3_dot(edge, edge) < 4 * rise * rise;
            pierced |= (uint32_t)(apart && real_max(surfaces[own].w + surfaces[next].w, 0) < rise)
                       << l;
        }
        bulges[l] = real_min(most, REAL(0.5) * cluster->longest[l]);
    }
    return pierced;
}

void twill_reference_quick_colliders(quick_kernels *table) {
    table->touch_solid = touch_solid;
    table->rank_boxes = rank_boxes;
    table->take_patch = take_patch;
    table->find_feet = find_feet;
    table->find_bulges = find_bulges;
}
