/* Which side of a collider's triangles is out. */
#include "collide/collider.h"

#include "base/sort.h"
#include "base/stream.h"
#include "base/tuning.h"
#include "kernels/reference/contact_closest.h"

#include <float.h>

static void list_fans(const twill_collider *c) {
    uint32_t count = 3 * c->triangle_count;
    for (uint32_t i = 0; i < count; i++)
        c->fan_starts[c->triangles[i] + 2]++;
    for (uint32_t v = 0; v < c->patchwork.vertex_count; v++)
        c->fan_starts[v + 2] += c->fan_starts[v + 1];
    for (uint32_t i = 0; i < count; i++)
        c->fans[c->fan_starts[c->triangles[i] + 1]++] = i / 3;
}

static vec3 corner_of(const twill_collider *c, uint32_t corner) {
    return record_xyz(c->points[0][c->triangles[corner]]);
}

static uint32_t next_corner(uint32_t corner) {
    return corner % 3 == 2 ? corner - 2 : corner + 1;
}

/* Adding 0 makes the two zeros one. */
static uint64_t hash_point(vec3 point) {
    vec3 plain = vec3_add(point, (vec3){0, 0, 0});
    return twill_hash(HASH_START, &plain, sizeof plain);
}

/* The length of the sides that no side runs back along. Sides are matched by where they are,
 * because a render mesh has several vertices at one point. */
static double rim_length(const twill_collider *c, keyed *sides) {
    uint32_t count = 3 * c->triangle_count;
    for (uint32_t i = 0; i < count; i++) {
        uint64_t from = hash_point(corner_of(c, i));
        uint64_t to = hash_point(corner_of(c, next_corner(i)));
        sides[i] = (keyed){from < to ? 3 * from + to : 3 * to + from, i, from < to};
    }
    twill_sort(sides, sides + count, count);
    double length = 0;
    int32_t balance = 0;
    for (uint32_t i = 0; i < count; i++) {
        balance += sides[i].extra ? 1 : -1;
        if (i + 1 < count && sides[i + 1].key == sides[i].key)
            continue;
        uint32_t corner = sides[i].item;
        if (balance != 0)
            length +=
                vec3_length(vec3_sub(corner_of(c, next_corner(corner)), corner_of(c, corner)));
        balance = 0;
    }
    return length;
}

/* Faces that look inward make a room, which cloth should stay in. */
static bool encloses_solid(const twill_collider *c, keyed *sides) {
    double area = 0;
    double volume = 0;
    for (uint32_t i = 0; i < 3 * c->triangle_count; i += 3) {
        vec3 a = corner_of(c, i);
        vec3 twice = vec3_cross(vec3_sub(corner_of(c, i + 1), a), vec3_sub(corner_of(c, i + 2), a));
        area += vec3_length(twice) / 2;
        volume += vec3_dot(twice, vec3_sub(a, corner_of(c, 0))) / 6;
    }
    double rim = rim_length(c, sides);
    double least_volume = TUNED(world_rounding) * area * sqrt(area);
    return volume > least_volume && rim * rim < TUNED(closed_rim) * area;
}

bool twill_collider_survey(twill_collider *collider) {
    heap *own = &collider->heap;
    collider->fans = TAKE(own, uint32_t, 3 * collider->triangle_count);
    collider->fan_starts = TAKE(own, uint32_t, collider->patchwork.vertex_count + 2);
    keyed *sides = TAKE(own, keyed, 6 * (size_t)collider->triangle_count);
    if (own->failed)
        return false;
    list_fans(collider);
    collider->closed = collider->shape != TWILL_SHAPE_MESH || encloses_solid(collider, sides);
    twill_heap_give_back(own, sides);
    return true;
}

static bool has_vertex(const uint32_t *vertices, uint32_t count, uint32_t vertex) {
    bool found = false;
    for (uint32_t i = 0; i < count; i++)
        found |= vertices[i] == vertex;
    return found;
}

surroundings twill_collider_surroundings(const twill_collider *collider, const uint32_t *vertices,
                                         uint32_t count, vec3 direction) {
    const record *points = collider->points[collider->deforming];
    vec3 here = record_xyz(points[vertices[0]]);
    uint32_t first = collider->fan_starts[vertices[0]];
    uint32_t last = collider->fan_starts[vertices[0] + 1];
    uint32_t stride = 1 + (last - first) / TUNED(widest_fan);
    surroundings around = {0, 0, 0};
    vec3 outward = {0, 0, 0};
    for (uint32_t i = first; i < last; i += count == 1 ? stride : 1) {
        const uint32_t *t = collider->triangles + 3 * (size_t)collider->fans[i];
        if (!has_vertex(t, 3, vertices[count - 1]) || !has_vertex(t, 3, vertices[count / 2]))
            continue;
        uint32_t k = t[0] == vertices[0] ? 0 : t[1] == vertices[0] ? 1 : 2;
        vec3 spokes[2];
        for (uint32_t s = 0; s < 2; s++) {
            spokes[s] = vec3_unit(vec3_sub(record_xyz(points[t[(k + 1 + s) % 3]]), here));
            around.rise = real_max(around.rise, vec3_dot(direction, spokes[s]));
            around.fall = real_max(around.fall, -vec3_dot(direction, spokes[s]));
        }
        vec3 normal = vec3_cross(spokes[0], spokes[1]);
        outward = vec3_add(outward, count == 1 ? normal : vec3_unit(normal));
    }
    around.facing = vec3_dot(direction, vec3_unit(outward));
    return around;
}

typedef struct descent {
    const twill_collider *collider;
    point_source source; /* measures from the point */
    foot *nearest;
} descent;

static void try_patch(const descent *d, uint32_t index) {
    const patch *p = &d->collider->patchwork.patches[index];
    for (uint32_t f = FIRST_TRIANGLE; f < FIRST_TRIANGLE + p->triangle_count; f++) {
        foot tried = {.feature = index * FEATURES + f};
        vec3 corners[3];
        for (uint32_t k = 0; k < 3; k++) {
            tried.vertices[k] = feature_vertex(p, f, k);
            corners[k] = source_point(&d->source, tried.vertices[k]);
        }
        closest c = closest_on_triangle(corners);
        if (!(c.distance < d->nearest->distance))
            continue;
        for (uint32_t k = 0; k < 3; k++)
            tried.weights[k] = -c.weights[k + 1];
        tried.normal = c.normal;
        tried.distance = c.distance;
        *d->nearest = tried;
    }
}

static real distance_to_box(const descent *d, uint32_t block, uint32_t lane) {
    const twill_collider *c = d->collider;
    box b = box_get(&c->trees[0].blocks[block], lane);
    if (c->deforming)
        b = box_blend(b, box_get(&c->trees[1].blocks[block], lane), d->source.time);
    b = box_shift(b, d->source.shift);
    return vec3_length(vec3_max(vec3_max(b.low, vec3_scale(-1, b.high)), (vec3){0, 0, 0}));
}

/* Visits the nearest child first, so that most of the others can be passed over. */
static void descend(const descent *d, uint32_t level, uint32_t block) {
    const box_tree *tree = &d->collider->trees[0];
    real distances[BLOCK];
    for (uint32_t lane = 0; lane < BLOCK; lane++)
        distances[lane] = tree_lanes(tree, level, block) >> lane & 1
                              ? distance_to_box(d, tree->firsts[level] + block, lane)
                              : FLT_MAX;
    for (;;) {
        uint32_t next = 0;
        for (uint32_t lane = 1; lane < BLOCK; lane++)
            next = distances[lane] < distances[next] ? lane : next;
        if (!(distances[next] < d->nearest->distance))
            return;
        distances[next] = FLT_MAX;
        if (level == 0)
            try_patch(d, block * BLOCK + next);
        else
            descend(d, level - 1, block * BLOCK + next);
    }
}

bool twill_collider_holds(const twill_collider *collider, real time, vec3 point, foot *nearest) {
    box bounds = collider->trees[0].bounds;
    if (collider->deforming)
        bounds = box_blend(bounds, collider->trees[1].bounds, time);
    if (!boxes_overlap(bounds, box_at(point)))
        return false;
    *nearest = (foot){.feature = NONE, .distance = FLT_MAX};
    descent d = {collider, collider_source(collider, time, vec3_scale(-1, point)), nearest};
    descend(&d, collider->trees[0].level_count - 1, 0);
    uint32_t vertices[3];
    uint32_t count = 0;
    for (uint32_t k = 0; k < 3; k++)
        if (nearest->weights[k] > TUNED(world_rounding))
            vertices[count++] = nearest->vertices[k];
    return count > 0 &&
           twill_collider_surroundings(collider, vertices, count, nearest->normal).facing < 0;
}
