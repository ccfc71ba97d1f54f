/* Bounds and culling. Two things are apart only if they are apart the same way at both ends of the
 * substep, so motion that they share costs nothing. */
#include "kernels/bits.h"
#include "kernels/boxes.h"

static void bound_patches(const record *points, const patch_refs *refs, box_block *boxes) {
    for (uint32_t lane = 0; lane < BLOCK; lane++) {
        box bounds = box_at(record_xyz(points[index_of(refs->slots[0][lane])]));
        for (uint32_t slot = 1; slot < BLOCK; slot++)
            bounds = box_with(bounds, record_xyz(points[index_of(refs->slots[slot][lane])]));
        box_set(boxes, lane, bounds);
    }
}

/* Between the two times a normal is a quadratic, and these are its control points. */
static void control_normals(const record *start, const record *end,
                            const record_ref corners[3][BLOCK], uint32_t lane, vec3 normals[3]) {
    vec3 sides[2][2];
    for (uint32_t t = 0; t < 2; t++) {
        const record *points = t ? end : start;
        for (uint32_t k = 0; k < 2; k++)
            sides[t][k] = vec3_sub(record_xyz(points[index_of(corners[k + 1][lane])]),
                                   record_xyz(points[index_of(corners[0][lane])]));
    }
    normals[0] = vec3_cross(sides[0][0], sides[0][1]);
    normals[1] =
        vec3_add(vec3_cross(sides[0][0], sides[1][1]), vec3_cross(sides[1][0], sides[0][1]));
    normals[2] = vec3_cross(sides[1][0], sides[1][1]);
}

static void bound_normals(const record *start, const record *end, const triangle_refs *refs,
                          box_block *boxes) {
    for (uint32_t lane = 0; lane < BLOCK; lane++) {
        box bounds = {{1, 1, 1}, {-1, -1, -1}};
        for (uint32_t t = 0; t < PATCH_TRIANGLES; t++) {
            vec3 normals[3];
            control_normals(start, end, refs->corners[t], lane, normals);
            for (uint32_t i = 0; i < 3; i++)
                bounds = box_with(bounds, vec3_unit(normals[i]));
        }
        box_set(boxes, lane, bounds);
    }
}

static uint32_t overlap(const box_block *start, const box_block *end, const real *times,
                        const box sweep[2]) {
    uint32_t lanes = 0;
    for (uint32_t lane = 0; lane < BLOCK; lane++) {
        box from = box_get(start, lane);
        box to = box_get(end, lane);
        box moving[2] = {times ? box_blend(from, to, times[0]) : from,
                         times ? box_blend(from, to, times[1]) : to};
        lanes |= (uint32_t)boxes_meet(moving, sweep) << lane;
    }
    return lanes;
}

static void pose_patch(const point_source sources[2], const record_ref refs[BLOCK],
                       patch_pose *pose) {
    for (uint32_t t = 0; t < 2; t++) {
        for (uint32_t lane = 0; lane < BLOCK; lane++) {
            vec3 point = source_point(&sources[t], index_of(refs[lane]));
            pose->points[t][lane] = record_of(point, 0);
            block_set(&pose->at[t], lane, point);
        }
    }
}

static void limit_prism(const vec3 corners[3], const real *reaches, prism_block *prisms, uint32_t t,
                        uint32_t lane) {
    for (uint32_t k = 0; k < PRISM_LIMITS; k++) {
        uint32_t a = k < FACE ? k : FACE;
        vec3 axis = block_get(&prisms->axes[a], lane);
        real from = vec3_dot(axis, corners[a % 3]);
        real to = vec3_dot(axis, corners[(a + 1) % 3]);
        real opposite = vec3_dot(axis, corners[(a + 2) % 3]);
        real least = real_min(from, to);
        real reach = reaches[k * BLOCK + lane];
        prisms->high[k][t][lane] = real_max(real_max(from, to), opposite) + reach;
        prisms->low[k][t][lane] = (k < FACE ? least : real_min(least, opposite)) - reach;
    }
    box bounds = box_with(box_with(box_at(corners[0]), corners[1]), corners[2]);
    box_set(&prisms->boxes[t], lane, box_grow(bounds, reaches[FACE * BLOCK + lane]));
}

static void make_prisms(const patch_pose *pose, const record_ref *corners, const real *reaches,
                        prism_block *prisms) {
    for (uint32_t lane = 0; lane < BLOCK; lane++) {
        vec3 at[2][3];
        for (uint32_t t = 0; t < 2; t++)
            for (uint32_t k = 0; k < 3; k++)
                at[t][k] = record_xyz(pose->points[t][index_of(corners[k * BLOCK + lane])]);
        vec3 sides[3];
        for (uint32_t k = 0; k < 3; k++)
            sides[k] = vec3_sub(at[0][(k + 1) % 3], at[0][k]);
        vec3 normal = vec3_unit(vec3_cross(sides[0], sides[1]));
        for (uint32_t k = 0; k < 3; k++)
            block_set(&prisms->axes[k], lane, vec3_unit(vec3_cross(sides[k], normal)));
        block_set(&prisms->axes[3], lane, normal);
        prisms->plane[lane] = vec3_dot(normal, at[0][0]);
        limit_prism(at[0], reaches, prisms, 0, lane);
        limit_prism(at[1], reaches, prisms, 1, lane);
    }
}

static vec3 vec3_product(vec3 a, vec3 b) {
    return (vec3){a.x * b.x, a.y * b.y, a.z * b.z};
}

static real vec3_sum(vec3 a) {
    return a.x + a.y + a.z;
}

static uint32_t overlap_prisms(const prism_block *prisms, const box sweep[2]) {
    uint32_t lanes = overlap(&prisms->boxes[0], &prisms->boxes[1], NULL, sweep);
    for (uint32_t lane = 0; lane < BLOCK; lane++) {
        vec3 normal = block_get(&prisms->axes[FACE], lane);
        bool over = true;
        bool under = true;
        for (uint32_t t = 0; t < 2; t++) {
            vec3 a = vec3_product(normal, sweep[t].low);
            vec3 b = vec3_product(normal, sweep[t].high);
            over = over && prisms->high[FACE][t][lane] < vec3_sum(vec3_min(a, b));
            under = under && vec3_sum(vec3_max(a, b)) < prisms->low[FACE][t][lane];
        }
        lanes &= ~((uint32_t)(over || under) << lane);
    }
    return lanes;
}

static void sort_vertices(const prism_block *prisms, uint32_t triangle, uint32_t k,
                          const patch_pose *other, prism_sides *sides) {
    vec3 axis = block_get(&prisms->axes[k < FACE ? k : FACE], triangle);
    uint32_t above = 0;
    uint32_t below = 0;
    for (uint32_t lane = 0; lane < BLOCK; lane++) {
        real start = vec3_dot(axis, block_get(&other->at[0], lane));
        real end = vec3_dot(axis, block_get(&other->at[1], lane));
        bool over = prisms->high[k][0][triangle] < start && prisms->high[k][1][triangle] < end;
        bool under = start < prisms->low[k][0][triangle] && end < prisms->low[k][1][triangle];
        above |= (uint32_t)over << lane;
        below |= (uint32_t)under << lane;
    }
    sides->above[k] = above;
    sides->below[k] = below;
}

static uint32_t in_front(const prism_block *prisms, uint32_t triangle, const patch_pose *other) {
    vec3 normal = block_get(&prisms->axes[FACE], triangle);
    uint32_t front = 0;
    for (uint32_t lane = 0; lane < BLOCK; lane++)
        front |=
            (uint32_t)(prisms->plane[triangle] < vec3_dot(normal, block_get(&other->at[0], lane)))
            << lane;
    return front;
}

static uint32_t cull(const prism_block *prisms, uint32_t triangles, const patch_pose *other,
                     prism_sides sides[BLOCK]) {
    uint32_t kept = 0;
    for (uint64_t left = triangles; left;) {
        uint32_t t = take_bit(&left);
        sort_vertices(prisms, t, FACE, other, &sides[t]);
        sort_vertices(prisms, t, CLOSE_FACE, other, &sides[t]);
        sides[t].front = in_front(prisms, t, other);
        bool apart = sides[t].above[FACE] == ALL_LANES || sides[t].below[FACE] == ALL_LANES;
        for (uint32_t k = 0; k < 3 && !apart; k++) {
            sort_vertices(prisms, t, k, other, &sides[t]);
            apart = sides[t].above[k] == ALL_LANES;
        }
        kept |= (uint32_t)!apart << t;
    }
    return kept;
}

static void measure_patches(const record *from, const record *to, const patch_refs *refs,
                            real farthest[BLOCK]) {
    for (uint32_t lane = 0; lane < BLOCK; lane++) {
        real squared = 0;
        for (uint32_t slot = 0; slot < BLOCK; slot++) {
            uint32_t i = index_of(refs->slots[slot][lane]);
            vec3 move = vec3_sub(record_xyz(to[i]), record_xyz(from[i]));
            squared = real_max(squared, vec3_dot(move, move));
        }
        farthest[lane] = real_sqrt(squared);
    }
}

void twill_reference_contact_search(contact_kernels *table) {
    table->bound_patches = bound_patches;
    table->bound_normals = bound_normals;
    table->overlap = overlap;
    table->pose_patch = pose_patch;
    table->make_prisms = make_prisms;
    table->overlap_prisms = overlap_prisms;
    table->cull = cull;
    table->measure_patches = measure_patches;
}
