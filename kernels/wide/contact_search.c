/* Bounds and culling in lanes. */
#include "kernels/lanes/lanes.h"

#include "kernels/bits.h"
#include "kernels/contact_kernels.h"

FORCE_INLINE vec3_lanes smaller3(vec3_lanes a, vec3_lanes b) {
    return (vec3_lanes){smaller(a.x, b.x), smaller(a.y, b.y), smaller(a.z, b.z)};
}

FORCE_INLINE vec3_lanes larger3(vec3_lanes a, vec3_lanes b) {
    return (vec3_lanes){larger(a.x, b.x), larger(a.y, b.y), larger(a.z, b.z)};
}

FORCE_INLINE vec3_lanes blend3(vec3_lanes a, vec3_lanes b, real t) {
    return step3(a, splat(t), sub3(b, a));
}

static void bound_patches(const record *points, const patch_refs *refs, box_block *boxes) {
    for (uint32_t lane = 0; lane < BLOCK; lane += LANES) {
        vec3_lanes low = fetch(points, refs->slots[0] + lane).xyz;
        vec3_lanes high = low;
        for (uint32_t slot = 1; slot < BLOCK; slot++) {
            vec3_lanes point = fetch(points, refs->slots[slot] + lane).xyz;
            low = smaller3(low, point);
            high = larger3(high, point);
        }
        store3(&boxes->low, lane, low);
        store3(&boxes->high, lane, high);
    }
}

FORCE_INLINE void fetch_sides(const record *points, const record_ref corners[3][BLOCK],
                              uint32_t lane, vec3_lanes sides[2]) {
    vec3_lanes first = fetch(points, corners[0] + lane).xyz;
    sides[0] = sub3(fetch(points, corners[1] + lane).xyz, first);
    sides[1] = sub3(fetch(points, corners[2] + lane).xyz, first);
}

static void bound_normals(const record *start, const record *end, const triangle_refs *refs,
                          box_block *boxes) {
    for (uint32_t lane = 0; lane < BLOCK; lane += LANES) {
        vec3_lanes low = splat3((vec3){1, 1, 1});
        vec3_lanes high = splat3((vec3){-1, -1, -1});
        for (uint32_t t = 0; t < PATCH_TRIANGLES; t++) {
            vec3_lanes a[2];
            vec3_lanes b[2];
            fetch_sides(start, refs->corners[t], lane, a);
            fetch_sides(end, refs->corners[t], lane, b);
            vec3_lanes first = unit3(cross3(a[0], a[1]));
            vec3_lanes middle = unit3(add3(cross3(a[0], b[1]), cross3(b[0], a[1])));
            vec3_lanes last = unit3(cross3(b[0], b[1]));
            low = smaller3(smaller3(smaller3(low, first), middle), last);
            high = larger3(larger3(larger3(high, first), middle), last);
        }
        store3(&boxes->low, lane, low);
        store3(&boxes->high, lane, high);
    }
}

FORCE_INLINE mask reaches(const vec3_lanes low[2], const vec3_lanes high[2]) {
    return both(both(either(less_equal(low[0].x, high[0].x), less_equal(low[1].x, high[1].x)),
                     either(less_equal(low[0].y, high[0].y), less_equal(low[1].y, high[1].y))),
                either(less_equal(low[0].z, high[0].z), less_equal(low[1].z, high[1].z)));
}

FORCE_INLINE void load_sides(const vec3_block *start, const vec3_block *end, uint32_t lane,
                             const real *times, vec3_lanes sides[2]) {
    vec3_lanes from = load3(start, lane);
    vec3_lanes to = load3(end, lane);
    sides[0] = times ? blend3(from, to, times[0]) : from;
    sides[1] = times ? blend3(from, to, times[1]) : to;
}

FORCE_INLINE uint32_t overlap_at(const box_block *start, const box_block *end, const real *times,
                                 const box sweep[2]) {
    vec3_lanes low[2] = {splat3(sweep[0].low), splat3(sweep[1].low)};
    vec3_lanes high[2] = {splat3(sweep[0].high), splat3(sweep[1].high)};
    uint32_t bits = 0;
    for (uint32_t lane = 0; lane < BLOCK; lane += LANES) {
        vec3_lanes sides[2];
        load_sides(&start->low, &end->low, lane, times, sides);
        mask from_below = reaches(sides, high);
        load_sides(&start->high, &end->high, lane, times, sides);
        bits |= mask_bits(both(from_below, reaches(low, sides))) << lane;
    }
    return bits;
}

static uint32_t overlap(const box_block *start, const box_block *end, const real *times,
                        const box sweep[2]) {
    return times ? overlap_at(start, end, times, sweep) : overlap_at(start, end, NULL, sweep);
}

static void pose_patch(const point_source sources[2], const record_ref refs[BLOCK],
                       patch_pose *pose) {
    for (uint32_t t = 0; t < 2; t++) {
        const point_source *source = &sources[t];
        for (uint32_t lane = 0; lane < BLOCK; lane += LANES) {
            vec3_lanes point = fetch(source->from, refs + lane).xyz;
            if (source->to)
                point = blend3(point, fetch(source->to, refs + lane).xyz, source->time);
            if (source->turn)
                point = (vec3_lanes){dot3(splat3(source->turn[0]), point),
                                     dot3(splat3(source->turn[1]), point),
                                     dot3(splat3(source->turn[2]), point)};
            point = add3(point, splat3(source->shift));
            store_records(pose->points[t] + lane, point, zeros());
            store3(&pose->at[t], lane, point);
        }
    }
}

FORCE_INLINE void limit_prisms(const vec3_lanes corners[3], const real *reaches,
                               prism_block *prisms, uint32_t t, uint32_t lane) {
    for (uint32_t k = 0; k < PRISM_LIMITS; k++) {
        uint32_t a = k < FACE ? k : FACE;
        vec3_lanes axis = load3(&prisms->axes[a], lane);
        lanes from = dot3(axis, corners[a % 3]);
        lanes to = dot3(axis, corners[(a + 1) % 3]);
        lanes opposite = dot3(axis, corners[(a + 2) % 3]);
        lanes least = smaller(from, to);
        lanes reach = load(reaches + k * BLOCK + lane);
        store(prisms->high[k][t] + lane, add(larger(larger(from, to), opposite), reach));
        store(prisms->low[k][t] + lane, sub(k < FACE ? least : smaller(least, opposite), reach));
    }
    lanes reach = load(reaches + FACE * BLOCK + lane);
    vec3_lanes all = {reach, reach, reach};
    store3(&prisms->boxes[t].low, lane,
           sub3(smaller3(smaller3(corners[0], corners[1]), corners[2]), all));
    store3(&prisms->boxes[t].high, lane,
           add3(larger3(larger3(corners[0], corners[1]), corners[2]), all));
}

static void make_prisms(const patch_pose *pose, const record_ref *corners, const real *reaches,
                        prism_block *prisms) {
    for (uint32_t lane = 0; lane < BLOCK; lane += LANES) {
        vec3_lanes at[2][3];
        for (uint32_t t = 0; t < 2; t++)
            for (uint32_t k = 0; k < 3; k++)
                at[t][k] = fetch(pose->points[t], corners + k * BLOCK + lane).xyz;
        vec3_lanes sides[3] = {sub3(at[0][1], at[0][0]), sub3(at[0][2], at[0][1]),
                               sub3(at[0][0], at[0][2])};
        vec3_lanes normal = unit3(cross3(sides[0], sides[1]));
        for (uint32_t k = 0; k < 3; k++)
            store3(&prisms->axes[k], lane, unit3(cross3(sides[k], normal)));
        store3(&prisms->axes[3], lane, normal);
        store(prisms->plane + lane, dot3(normal, at[0][0]));
        limit_prisms(at[0], reaches, prisms, 0, lane);
        limit_prisms(at[1], reaches, prisms, 1, lane);
    }
}

FORCE_INLINE vec3_lanes product3(vec3_lanes a, vec3 b) {
    return (vec3_lanes){mul(a.x, splat(b.x)), mul(a.y, splat(b.y)), mul(a.z, splat(b.z))};
}

FORCE_INLINE lanes sum3(vec3_lanes a) {
    return add(add(a.x, a.y), a.z);
}

static uint32_t overlap_prisms(const prism_block *prisms, const box sweep[2]) {
    uint32_t apart = 0;
    for (uint32_t lane = 0; lane < BLOCK; lane += LANES) {
        vec3_lanes normal = load3(&prisms->axes[FACE], lane);
        mask over[2];
        mask under[2];
        for (uint32_t t = 0; t < 2; t++) {
            vec3_lanes a = product3(normal, sweep[t].low);
            vec3_lanes b = product3(normal, sweep[t].high);
            over[t] = less(load(prisms->high[FACE][t] + lane), sum3(smaller3(a, b)));
            under[t] = less(sum3(larger3(a, b)), load(prisms->low[FACE][t] + lane));
        }
        apart |= mask_bits(either(both(over[0], over[1]), both(under[0], under[1]))) << lane;
    }
    return overlap_at(&prisms->boxes[0], &prisms->boxes[1], NULL, sweep) & ~apart;
}

/* The other patch's vertices along one axis, at both times. */
typedef struct projection {
    lanes start[BLOCK / LANES], end[BLOCK / LANES];
} projection;

FORCE_INLINE projection project(const prism_block *prisms, uint32_t triangle, uint32_t k,
                                const patch_pose *other) {
    vec3_lanes axis = splat3(block_get(&prisms->axes[k], triangle));
    projection along;
    for (uint32_t part = 0; part < BLOCK / LANES; part++) {
        along.start[part] = dot3(axis, load3(&other->at[0], part * LANES));
        along.end[part] = dot3(axis, load3(&other->at[1], part * LANES));
    }
    return along;
}

FORCE_INLINE void sort_vertices(const prism_block *prisms, uint32_t triangle, uint32_t k,
                                const projection *along, prism_sides *sides) {
    uint32_t above = 0;
    uint32_t below = 0;
    for (uint32_t part = 0; part < BLOCK / LANES; part++) {
        above |= mask_bits(both(less(splat(prisms->high[k][0][triangle]), along->start[part]),
                                less(splat(prisms->high[k][1][triangle]), along->end[part])))
                 << part * LANES;
        below |= mask_bits(both(less(along->start[part], splat(prisms->low[k][0][triangle])),
                                less(along->end[part], splat(prisms->low[k][1][triangle]))))
                 << part * LANES;
    }
    sides->above[k] = above;
    sides->below[k] = below;
}

/* The faces go first and then the sides, each without a branch that depends on the answer. */
static uint32_t cull(const prism_block *prisms, uint32_t triangles, const patch_pose *other,
                     prism_sides sides[BLOCK]) {
    uint32_t kept = triangles;
    for (uint64_t left = triangles; left;) {
        uint32_t t = take_bit(&left);
        projection along = project(prisms, t, FACE, other);
        sort_vertices(prisms, t, FACE, &along, &sides[t]);
        sort_vertices(prisms, t, CLOSE_FACE, &along, &sides[t]);
        sides[t].front = 0;
        for (uint32_t part = 0; part < BLOCK / LANES; part++)
            sides[t].front |= mask_bits(less(splat(prisms->plane[t]), along.start[part]))
                              << part * LANES;
        kept &= ~((((sides[t].above[FACE] + 1) | (sides[t].below[FACE] + 1)) >> BLOCK) << t);
    }
    for (uint64_t left = kept; left;) {
        uint32_t t = take_bit(&left);
        uint32_t carries = 0;
        for (uint32_t k = 0; k < 3; k++) {
            projection along = project(prisms, t, k, other);
            sort_vertices(prisms, t, k, &along, &sides[t]);
            carries |= sides[t].above[k] + 1;
        }
        kept &= ~((carries >> BLOCK) << t);
    }
    return kept;
}

static void measure_patches(const record *from, const record *to, const patch_refs *refs,
                            real farthest[BLOCK]) {
    for (uint32_t lane = 0; lane < BLOCK; lane += LANES) {
        lanes squared = zeros();
        for (uint32_t slot = 0; slot < BLOCK; slot++) {
            const record_ref *slots = refs->slots[slot] + lane;
            vec3_lanes move = sub3(fetch(to, slots).xyz, fetch(from, slots).xyz);
            squared = larger(squared, dot3(move, move));
        }
        store(farthest + lane, root(squared));
    }
}

void WIDE(_contact_search)(contact_kernels *table) {
    table->bound_patches = bound_patches;
    table->bound_normals = bound_normals;
    table->overlap = overlap;
    table->pose_patch = pose_patch;
    table->make_prisms = make_prisms;
    table->overlap_prisms = overlap_prisms;
    table->cull = cull;
    table->measure_patches = measure_patches;
}
