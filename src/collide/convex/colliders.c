/* Rigid bodies against colliders. A convex collider becomes a part, and is met as a body is. */
#include "collide/convex/colliders.h"

#include "base/error.h"
#include "base/sort.h"
#include "base/stream.h"
#include "base/tuning.h"

static vec3 point_of(const twill_collider *c, uint32_t vertex) {
    return record_xyz(c->points[0][vertex]);
}

/* Sides are matched by where they are, because a render mesh has several vertices at one point. */
static bool match_sides(twill_collider *c, collider_part *made) {
    const uint32_t count = 3 * c->triangle_count;
    keyed *sides = TAKE(&c->heap, keyed, 2 * (size_t)count);
    made->across = sides ? TAKE(&c->heap, uint32_t, count) : NULL;
    for (uint32_t i = 0; made->across && i < count; i++) {
        sides[i] = (keyed){0, i, 0};
        for (uint32_t k = 0; k < 2; k++) {
            const vec3 end =
                vec3_add(point_of(c, c->triangles[i / 3 * 3 + (i + k) % 3]), (vec3){0});
            const uint64_t hash = twill_hash(HASH_START, &end, sizeof end);
            sides[i].key += hash * (hash >> 32 | 1);
        }
        made->across[i] = NONE;
    }
    if (made->across)
        twill_sort(sides, sides + count, count);
    for (uint32_t i = 0; made->across && i + 1 < count; i++) {
        if (sides[i].key == sides[i + 1].key) {
            made->across[sides[i].item] = sides[i + 1].item;
            made->across[sides[i + 1].item] = sides[i].item;
            i++;
        }
    }
    twill_heap_give_back(&c->heap, sides);
    return made->across != NULL;
}

static twill_status make_hull(twill_collider *c, shape_part *p) {
    const uint32_t count = 3 * c->triangle_count;
    if (c->triangle_count > 2 * MOST_HULL_CORNERS)
        return TWILL_LIMIT_EXCEEDED;
    polytope *hull = TAKE(&c->heap, polytope, 1);
    double *points = TAKE(&c->heap, double, 3 * (size_t)count);
    if (!hull || !points)
        return TWILL_OUT_OF_MEMORY;
    for (size_t k = 0; k < count; k++) {
        const vec3 point = point_of(c, c->triangles[k]);
        points[3 * k] = point.x;
        points[3 * k + 1] = point.y;
        points[3 * k + 2] = point.z;
    }
    double middle[3] = {0};
    const twill_status status =
        twill_polytope_build(&c->heap, 3, points, count, hull, middle, NULL);
    twill_heap_give_back(&c->heap, points);
    p->kind = PART_HULL;
    p->hull = hull;
    vec3_put(p->at, (vec3){(real)middle[0], (real)middle[1], (real)middle[2]});
    return status;
}

static twill_status make_part(twill_collider *c, shape_part *p) {
    p->turn[0] = p->turn[4] = p->turn[8] = 1;
    if (c->shape == TWILL_SHAPE_MESH)
        return TWILL_INVALID_ARGUMENT;
    if (c->shape == TWILL_SHAPE_HULL)
        return make_hull(c, p);
    if (c->shape == TWILL_SHAPE_PLANE) {
        p->kind = PART_PLANE;
        vec3_put(p->half, record_xyz(c->solid.faces[0]));
        vec3_put(p->at, vec3_scale(c->solid.faces[0].w, vec3_at(p->half)));
        return TWILL_OK;
    }
    const bool is_box = c->shape == TWILL_SHAPE_BOX;
    const record first = c->points[0][0];
    const record last = c->points[0][is_box ? 7 : 1];
    p->kind = is_box ? PART_BOX : c->solid.length > 0 ? PART_CAPSULE : PART_SPHERE;
    p->radius = real_min(first.w, last.w);
    p->taper = (last.w - first.w) / 2;
    vec3_put(p->half, vec3_scale(REAL(0.5), vec3_sub(record_xyz(last), record_xyz(first))));
    vec3_put(p->at, vec3_add(record_xyz(first), vec3_at(p->half)));
    return TWILL_OK;
}

bool twill_collider_admit_bodies(twill_collider *collider) {
    if (collider->part)
        return true;
    collider_part *made = TAKE(&collider->heap, collider_part, 1);
    if (made)
        made->only.turn = made->turn;
    const twill_status status = made ? make_part(collider, &made->only) : TWILL_OUT_OF_MEMORY;
    if (status == TWILL_OUT_OF_MEMORY || (status != TWILL_OK && !match_sides(collider, made))) {
        twill_heap_give_back(&collider->heap, made);
        collider->heap.failed = false;
        return false;
    }
    made->shape = (body_shape){.n = 3, .part_count = status == TWILL_OK, .parts = &made->only};
    twill_shape_measure(&made->shape);
    /* It may have no thickness at all, so the body's sets the scale. */
    made->shape.thickness = TWILL_MAX_COORDINATE;
    collider->part = made;
    return true;
}

static void join_vector(const float *first, const float *higher, float *whole) {
    for (uint32_t i = 0; i < MOST_AXES; i++)
        whole[i] = i < 3 ? first[i] : higher[i - 3];
}

/* No cloth will meet it, but it has a place among those that cloth does, as a point. */
twill_status twill_collider_shape_n(twill_collider *collider, const twill_collider_def *def,
                                    twill_error *error) {
    const uint32_t n = collider->world->dimensions;
    if (def->shape != TWILL_SHAPE_PLANE && def->shape != TWILL_SHAPE_SPHERE &&
        def->shape != TWILL_SHAPE_BOX)
        return REFUSE(error, "shape must be a plane, a sphere or a box in %u dimensions", n);
    float center[MOST_AXES];
    float normal[MOST_AXES];
    float half[MOST_AXES];
    join_vector(def->center, def->higher_center, center);
    join_vector(def->normal, def->higher_normal, normal);
    join_vector(def->half_size, def->higher_half_size, half);
    TRY(twill_check_ranges("center", center, n, -TWILL_MAX_COORDINATE, TWILL_MAX_COORDINATE,
                           error));
    const part_def given = {.kind = def->shape == TWILL_SHAPE_PLANE ? PART_PLANE
                                    : def->shape == TWILL_SHAPE_BOX ? PART_BOX
                                                                    : PART_SPHERE,
                            .radius = def->radius,
                            .half_size = half,
                            .normal = normal,
                            .position = center};
    shape_mass unused;
    collider->part = TAKE(&collider->heap, collider_part, 1);
    if (!collider->part)
        return NO_MEMORY(error, "a collider");
    TRY(twill_shape_build(&collider->heap, n, &given, 1, &collider->part->shape, &unused, error));
    return twill_collider_shape(collider, &(twill_collider_def){.shape = TWILL_SHAPE_SPHERE},
                                error);
}

/* Its origin and its turn in n dimensions. In 2, only the turn about axis 2 is left. */
static void place_collider(uint32_t n, rigid pose, double *at, real *turn) {
    if (n == 2) {
        const quat flat = {{0, 0, pose.turn.v.z}, pose.turn.w};
        pose.turn = flat.v.z == 0 && flat.w == 0 ? (quat){{0, 0, 0}, 1} : quat_unit(flat);
    }
    vec3 rows[3];
    undoing_rows(quat_inverse(pose.turn), rows);
    for (uint32_t i = 0; i < n; i++) {
        real row[MOST_AXES] = {0};
        row[i] = 1;
        if (i < 3)
            vec3_put(row, rows[i]);
        for (uint32_t j = 0; j < n; j++)
            turn[i * n + j] = row[j];
        at[i] = i == 0 ? pose.origin.x : i == 1 ? pose.origin.y : i == 2 ? pose.origin.z : 0;
    }
}

static bool is_near_n(const twill_collider *collider, const double *low, const double *high) {
    const body_shape *shape = &collider->part->shape;
    const uint32_t n = shape->n;
    double at[MOST_AXES];
    real turn[MOST_AXES * MOST_AXES];
    place_collider(n, collider->poses[0], at, turn);
    if (collider_moves(collider))
        return true;
    if (shape->parts->kind == PART_PLANE) {
        double height = 0;
        for (uint32_t i = 0; i < n; i++) {
            double normal = 0;
            for (uint32_t j = 0; j < n; j++)
                normal += turn[i * n + j] * shape->parts->half[j];
            height += normal * ((normal > 0 ? low[i] : high[i]) - at[i]) -
                      (double)shape->parts->half[i] * shape->parts->at[i];
        }
        return height <= 0;
    }
    real ends[2][MOST_AXES];
    twill_shape_bounds(shape, turn, ends[0], ends[1]);
    bool near = true;
    for (uint32_t i = 0; i < n; i++)
        near &= at[i] + ends[0][i] <= high[i] && low[i] <= at[i] + ends[1][i];
    return near;
}

/* m by which a point of the collider may stray from the straight line between its ends. */
static real swing_of(const twill_collider *collider, real reach) {
    const quat change = quat_mul(collider->poses[1].turn, quat_inverse(collider->poses[0].turn));
    return reach * vec3_dot(change.v, change.v);
}

bool twill_collider_near(const twill_collider *collider, const double *low, const double *high) {
    if (collider->world->dimensions != 3)
        return is_near_n(collider, low, high);
    const place middle = {(low[0] + high[0]) / 2, (low[1] + high[1]) / 2, (low[2] + high[2]) / 2};
    const vec3 half = place_sub((place){high[0], high[1], high[2]}, middle);
    const bool moves = collider_moves(collider);
    if (collider->shape == TWILL_SHAPE_PLANE) {
        const record face = collider->solid.faces[0];
        bool near = false;
        for (uint32_t k = 0; k <= (uint32_t)moves; k++) {
            const vec3 normal = quat_rotate(collider->poses[k].turn, record_xyz(face));
            near |= vec3_dot(normal, place_sub(middle, collider->poses[k].origin)) - face.w <=
                    vec3_dot(vec3_abs(normal), half);
        }
        return near;
    }
    box bounds = twill_collider_bounds(collider, 0, middle);
    if (moves) {
        const box own = collider->trees[0].bounds;
        const real reach = vec3_length(vec3_max(vec3_abs(own.low), vec3_abs(own.high)));
        bounds = box_grow(box_union(bounds, twill_collider_bounds(collider, 1, middle)),
                          swing_of(collider, reach));
    }
    return boxes_overlap(bounds, (box){vec3_scale(-1, half), half});
}

vec3 twill_collider_carries(const twill_collider *collider, vec3 point, vec3 own, real from,
                            real to) {
    const rigid start = collider_pose(collider, from);
    const rigid end = collider_pose(collider, to);
    const vec3 turned = vec3_sub(quat_rotate(end.turn, vec3_step(point, to - from, own)),
                                 quat_rotate(start.turn, point));
    return vec3_add(place_sub(end.origin, start.origin), turned);
}

typedef struct relay {
    const twill_collider *collider;
    const touch_query *query;
    quat back;
    real time, until;
    uint32_t n;
} relay;

static void add_moves(void *context, const manifold *touch) {
    const relay *r = context;
    manifold moving = *touch;
    for (touch_point *p = moving.points; p < moving.points + moving.count; p++) {
        p->arm_b[2] = r->n > 2 ? p->arm_b[2] : 0;
        const vec3 way = twill_collider_carries(
            r->collider, quat_rotate(r->back, vec3_at(p->arm_b)), (vec3){0}, r->time, r->until);
        vec3_put(p->moves, vec3_scale(1 / (r->until - r->time), way));
    }
    r->query->found(r->query->context, &moving);
}

void twill_collider_touch(const placed_shape *a, const twill_collider *b, real time, real until,
                          const touch_query *query) {
    if (!b->part)
        return;
    if (b->part->shape.part_count == 0) {
        twill_triangles_touch(a, b, time, until, query);
        return;
    }
    const bool moves = collider_moves(b) && until > time;
    const rigid pose = moves ? collider_pose(b, time) : b->poses[0];
    const uint32_t n = a->shape->n;
    double at[MOST_AXES];
    real turn[MOST_AXES * MOST_AXES];
    place_collider(n, pose, at, turn);
    const placed_shape other = {&b->part->shape, at, turn};
    if (!moves) {
        twill_shapes_touch(a, &other, query);
        return;
    }
    relay r = {b, query, quat_inverse(pose.turn), time, until, n};
    const place centre = {a->at[0], a->at[1], n > 2 ? a->at[2] : pose.origin.z};
    const vec3 here = quat_rotate(r.back, place_sub(centre, pose.origin));
    real travel[MOST_AXES] = {0};
    vec3_put(travel, twill_collider_carries(b, here, (vec3){0}, time, until));
    for (uint32_t i = 0; i < n; i++)
        travel[i] = (query->travel ? query->travel[i] : 0) - travel[i];
    const real turned = 2 * vec3_length(quat_mul(collider_pose(b, until).turn, r.back).v);
    const touch_query against = {
        query->margin + turned * a->shape->reach, travel, query->hint, add_moves, &r, false};
    twill_shapes_touch(a, &other, &against);
}
