/* Whether a collider's triangles enclose a solid, and how its surface lies. */
#include "collide/collider.h"

#include "base/sets.h"
#include "base/sort.h"
#include "base/stream.h"
#include "base/tuning.h"

enum {
    MOST_PROBES = 1024, /* rim sides that are tested for lying in another part */
    WIDEST_FAN = 32     /* triangles that are looked at around one vertex */
};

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

/* What the survey works in. */
typedef struct survey {
    const twill_collider *collider;
    keyed *sides;    /* twice three for each triangle */
    uint32_t *parts; /* for each triangle, another that it is joined to, or itself */
    real *rims;      /* m, for the triangle that stands for each part */
} survey;

/* Joins triangles into parts, and leaves at the front of `sides` those that no side runs back
 * along. Sides are matched by where they are, because a render mesh has several vertices at one
 * point. */
static uint32_t find_rims(const survey *s) {
    const twill_collider *c = s->collider;
    const uint32_t count = 3 * c->triangle_count;
    keyed *sides = s->sides;
    for (uint32_t i = 0; i < count; i++) {
        uint64_t from = hash_point(corner_of(c, i));
        uint64_t to = hash_point(corner_of(c, next_corner(i)));
        sides[i] = (keyed){from < to ? 3 * from + to : 3 * to + from, i, from < to};
        s->parts[i / 3] = i / 3;
    }
    twill_sort(sides, sides + count, count);
    uint32_t rims = 0;
    int32_t balance = 0;
    for (uint32_t i = 0; i < count; i++) {
        balance += sides[i].extra ? 1 : -1;
        if (i + 1 < count && sides[i + 1].key == sides[i].key) {
            join_sets(s->parts, sides[i].item / 3, sides[i + 1].item / 3);
            continue;
        }
        if (balance != 0)
            sides[rims++] = sides[i];
        balance = 0;
    }
    return rims;
}

/* The sum over the parts of the squared length of rim that no other part covers. */
static double open_rims(const survey *s) {
    const twill_collider *c = s->collider;
    const uint32_t count = find_rims(s);
    bool covered = false;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t corner = s->sides[i].item;
        const vec3 from = corner_of(c, corner);
        const vec3 side = vec3_sub(corner_of(c, next_corner(corner)), from);
        const vec3 next = vec3_sub(corner_of(c, next_corner(next_corner(corner))), from);
        const vec3 middle = vec3_step(from, REAL(0.5), side);
        const vec3 above =
            vec3_step(middle, vec3_length(side) / 16, vec3_unit(vec3_cross(side, next)));
        way_out unused;
        if (i % (1 + count / MOST_PROBES) == 0)
            covered = twill_collider_holds(c, 0, above, &unused);
        s->rims[set_of(s->parts, corner / 3)] += covered ? 0 : vec3_length(side);
    }
    double sum = 0;
    for (uint32_t t = 0; t < c->triangle_count; t++)
        sum += (double)s->rims[t] * s->rims[t];
    return sum;
}

/* A body with open eyes and neck has under 1 of squared rim for each unit of area. A bowl has 6,
 * and a tube 20 radii long has 1.3. Faces that look inward make a room, which cloth stays in. */
static bool encloses_solid(const survey *s) {
    const twill_collider *c = s->collider;
    const vec3 center = box_center(c->trees[0].bounds);
    double area = 0;
    double volume = 0;
    for (uint32_t i = 0; i < 3 * c->triangle_count; i += 3) {
        vec3 a = corner_of(c, i);
        vec3 twice = vec3_cross(vec3_sub(corner_of(c, i + 1), a), vec3_sub(corner_of(c, i + 2), a));
        area += vec3_length(twice) / 2;
        volume += vec3_dot(twice, vec3_sub(a, center)) / 6;
    }
    return volume > TUNED(world_rounding) * area * sqrt(area) && open_rims(s) < area;
}

bool twill_collider_survey(twill_collider *collider) {
    heap *own = &collider->heap;
    const uint32_t count = collider->triangle_count;
    const mesh_view mesh = {collider->points[0], collider->patchwork.vertex_count,
                            collider->triangles, count};
    heap scratch = twill_heap(&own->allocator, own->lock);
    survey s = {.collider = collider};
    s.sides = TAKE(&scratch, keyed, 6 * (size_t)count);
    s.parts = TAKE(&scratch, uint32_t, count);
    s.rims = TAKE(&scratch, real, count);
    const bool room = !scratch.failed && twill_fans_build(own, &mesh, &collider->fans);
    if (room)
        collider->closed = collider->shape != TWILL_SHAPE_MESH || encloses_solid(&s);
    twill_heap_release(&scratch);
    return room;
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
    uint32_t first = collider->fans.starts[vertices[0]];
    uint32_t last = collider->fans.starts[vertices[0] + 1];
    uint32_t stride = 1 + (last - first) / WIDEST_FAN;
    surroundings around = {{0, 0, 0}, 0};
    vec3 outward = {0, 0, 0};
    for (uint32_t i = first; i < last; i += count == 1 ? stride : 1) {
        const uint32_t *t = collider->triangles + 3 * (size_t)collider->fans.items[i];
        if (!has_vertex(t, 3, vertices[count - 1]) || !has_vertex(t, 3, vertices[count / 2]))
            continue;
        uint32_t k = t[0] == vertices[0] ? 0 : t[1] == vertices[0] ? 1 : 2;
        vec3 spokes[2];
        for (uint32_t s = 0; s < 2; s++) {
            spokes[s] = vec3_unit(vec3_sub(record_xyz(points[t[(k + 1 + s) % 3]]), here));
            around.rise = real_max(around.rise, vec3_dot(direction, spokes[s]));
        }
        vec3 normal = vec3_cross(spokes[0], spokes[1]);
        outward = vec3_add(outward, count == 1 ? normal : vec3_unit(normal));
    }
    around.outward = vec3_unit(outward);
    return around;
}
