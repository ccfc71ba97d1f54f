/* Whether a point is inside a mesh, and the way out.
 *
 * A ray from the point leaves each part that holds it once more than it enters, so the sum of its
 * signed crossings is the winding number: parts may overlap. A ray through a hole is wrong, so the
 * six along the axes vote. */
#include "collide/collider.h"

#include <float.h>

enum {
    MOST_HITS = 64 /* on one line; a mesh with more layers than that loses the rest */
};

typedef struct line_hit {
    real along;   /* m from the point */
    int32_t sign; /* 1 where the triangle faces along the line */
    uint32_t feature;
    real weights[3];
} line_hit;

/* Through the point, which is the origin of `source`. */
typedef struct line {
    const twill_collider *collider;
    point_source source;
    uint32_t axis;
    line_hit hits[MOST_HITS]; /* in order */
    uint32_t count;
} line;

static const real *coordinates(const patch_pose *pose, uint32_t axis) {
    return axis % 3 == 0 ? pose->at[0].x : axis % 3 == 1 ? pose->at[0].y : pose->at[0].z;
}

static void add_hit(line *l, line_hit hit) {
    if (l->count == MOST_HITS)
        return;
    uint32_t at = l->count++;
    for (; at > 0 && l->hits[at - 1].along > hit.along; at--)
        l->hits[at] = l->hits[at - 1];
    l->hits[at] = hit;
}

/* A line through a side passes just one of the triangles there, as if it lay a hair aside. */
static void try_triangle(line *l, const patch_pose *pose, const uint8_t *slots, uint32_t feature) {
    const real *u = coordinates(pose, l->axis + 1);
    const real *v = coordinates(pose, l->axis + 2);
    line_hit hit = {.feature = feature};
    uint32_t left = 0;
    real sum = 0;
    for (uint32_t k = 0; k < 3; k++) {
        const uint32_t a = slots[(k + 1) % 3];
        const uint32_t b = slots[(k + 2) % 3];
        const real area = u[a] * v[b] - v[a] * u[b];
        left += area != 0 ? area > 0 : v[a] != v[b] ? v[a] > v[b] : u[b] > u[a];
        hit.weights[k] = area;
        sum += area;
    }
    if (left % 3 != 0 || sum == 0)
        return;
    for (uint32_t k = 0; k < 3; k++) {
        hit.weights[k] /= sum;
        hit.along += hit.weights[k] * coordinates(pose, l->axis)[slots[k]];
    }
    hit.sign = left ? 1 : -1;
    add_hit(l, hit);
}

static uint64_t astride(const patch *p, const real *values) {
    uint32_t above = 0;
    for (uint32_t slot = 0; slot < BLOCK; slot++)
        above |= (uint32_t)(values[slot] > 0) << slot;
    return features_at(p, above) & features_at(p, ~above);
}

static void cast(line *l, vec3 point, real time) {
    const twill_collider *c = l->collider;
    const contact_kernels *kernels = &c->world->kernels.contact;
    const vec3 far = {l->axis == 0 ? UNLIMITED : 0, l->axis == 1 ? UNLIMITED : 0,
                      l->axis == 2 ? UNLIMITED : 0};
    const box all = {vec3_sub(point, far), vec3_add(point, far)};
    const box sweep[2] = {all, all};
    const real times[2] = {time, time};
    const point_source sources[2] = {l->source, l->source};
    tree_walk walk;
    twill_tree_walk(&walk, kernels, (moving_tree){&c->trees[0], &c->trees[c->deforming], times},
                    sweep, 0);
    l->count = 0;
    for (uint32_t index = 0; twill_tree_next(&walk, &index);) {
        const patch *p = &c->patchwork.patches[index];
        patch_pose pose;
        kernels->pose_patch(sources, p->vertices, &pose);
        uint64_t left = TRIANGLE_FEATURES & astride(p, coordinates(&pose, l->axis + 1)) &
                        astride(p, coordinates(&pose, l->axis + 2));
        while (left) {
            const uint32_t feature = take_bit(&left);
            try_triangle(l, &pose, p->corners[feature], index * FEATURES + feature);
        }
    }
}

/* Where the ray that goes `way`, 1 or -1, is out of every part; NULL if it starts so. */
static const line_hit *exit_of(const line *l, int32_t way) {
    int32_t winding = 0;
    for (uint32_t i = 0; i < l->count; i++)
        winding += (l->hits[i].along > 0) == (way > 0) ? way * l->hits[i].sign : 0;
    for (uint32_t i = 0; winding > 0 && i < l->count; i++) {
        const line_hit *hit = &l->hits[way > 0 ? i : l->count - 1 - i];
        winding -= (hit->along > 0) == (way > 0) ? way * hit->sign : 0;
        if (winding == 0)
            return hit;
    }
    return NULL;
}

static void describe(const line *l, const line_hit *hit, way_out *out) {
    const patch *p = &l->collider->patchwork.patches[hit->feature / FEATURES];
    vec3 corners[3];
    for (uint32_t k = 0; k < 3; k++) {
        out->vertices[k] = feature_vertex(p, hit->feature, k);
        out->weights[k] = hit->weights[k];
        corners[k] = source_point(&l->source, out->vertices[k]);
    }
    out->normal =
        vec3_unit(vec3_cross(vec3_sub(corners[1], corners[0]), vec3_sub(corners[2], corners[0])));
    out->depth = real_abs(vec3_dot(out->normal, corners[0]));
}

bool twill_collider_holds(const twill_collider *collider, real time, vec3 point, way_out *out) {
    box bounds = collider->trees[0].bounds;
    if (collider->deforming)
        bounds = box_blend(bounds, collider->trees[1].bounds, time);
    if (!boxes_overlap(bounds, box_at(point)))
        return false;
    line l;
    l.collider = collider;
    l.source = collider_source(collider, time, vec3_scale(-1, point));
    real nearest = FLT_MAX;
    uint32_t against = 0;
    for (l.axis = 0; l.axis < 3 && against < 2; l.axis++) {
        cast(&l, point, time);
        for (int32_t way = -1; way <= 1; way += 2) {
            const line_hit *hit = exit_of(&l, way);
            against += !hit;
            if (hit && real_abs(hit->along) < nearest) {
                nearest = real_abs(hit->along);
                describe(&l, hit, out);
            }
        }
    }
    return l.axis == 3 && against < 3;
}
