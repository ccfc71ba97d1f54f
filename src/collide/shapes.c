/* Turns a collider's definition into its geometry. */
#include "collide/collider.h"

#include "base/error.h"
#include "collide/hull.h"

#include <string.h>

static twill_status no_memory(twill_error *error) {
    return NO_MEMORY(error, "a collider");
}

static vec3 vector_of(const float v[3]) {
    return strided_get(v, 0, 0);
}

static twill_status make_plane(twill_collider *c, const twill_collider_def *def,
                               twill_error *error) {
    TRY(twill_check_vector("center", def->center, error));
    TRY(twill_check_vector("normal", def->normal, error));
    vec3 normal = vector_of(def->normal);
    if (!(vec3_dot(normal, normal) > REAL(1e-30)))
        return REFUSE(error, "normal has no length");
    record *face = TAKE(&c->heap, record, 1);
    if (!face)
        return no_memory(error);
    normal = vec3_unit(normal);
    *face = record_of(normal, vec3_dot(normal, vector_of(def->center)));
    c->solid = (solid){.faces = face, .face_count = 1};
    return TWILL_OK;
}

static solid capsule_of(record a, record b) {
    vec3 between = vec3_sub(record_xyz(b), record_xyz(a));
    solid s = {.end = record_xyz(a), .length = vec3_length(between), .radius = a.w};
    s.axis = vec3_unit(between);
    s.taper = s.length > 0 ? (b.w - a.w) / s.length : 0;
    s.lean = s.taper / real_sqrt(1 - s.taper * s.taper);
    vec3 up = real_abs(s.axis.y) < REAL(0.7) ? (vec3){0, 1, 0} : (vec3){1, 0, 0};
    s.sideways = vec3_unit(vec3_step(up, -vec3_dot(up, s.axis), s.axis));
    return s;
}

static twill_status make_round(twill_collider *c, record a, record b, twill_error *error) {
    /* One end may swallow the other. */
    real length = vec3_length(vec3_sub(record_xyz(b), record_xyz(a)));
    bool sphere = !(real_abs(b.w - a.w) < REAL(0.9999) * length);
    if (sphere)
        a = b = a.w < b.w ? b : a;
    const uint32_t ends[2] = {0, !sphere};
    c->points[0] = TAKE(&c->heap, record, 2);
    if (!c->points[0] || !twill_patches_of_edges(&c->heap, 2, ends, 1, &c->patchwork))
        return no_memory(error);
    c->points[0][0] = a;
    c->points[0][1] = b;
    c->least_radius = real_min(a.w, b.w);
    c->most_radius = real_max(a.w, b.w);
    c->solid = capsule_of(a, b);
    return TWILL_OK;
}

static twill_status make_sphere(twill_collider *c, const twill_collider_def *def,
                                twill_error *error) {
    TRY(twill_check_vector("center", def->center, error));
    TRY(twill_check_range("radius", def->radius, 0, TWILL_MAX_COORDINATE, error));
    record ball = record_of(vector_of(def->center), def->radius);
    return make_round(c, ball, ball, error);
}

static twill_status make_capsule(twill_collider *c, const twill_collider_def *def,
                                 twill_error *error) {
    TRY(twill_check_vector("a", def->a, error));
    TRY(twill_check_vector("b", def->b, error));
    TRY(twill_check_range("radius", def->radius, 0, TWILL_MAX_COORDINATE, error));
    TRY(twill_check_range("radius_b", def->radius_b, 0, TWILL_MAX_COORDINATE, error));
    return make_round(c, record_of(vector_of(def->a), def->radius),
                      record_of(vector_of(def->b), def->radius_b > 0 ? def->radius_b : def->radius),
                      error);
}

/* Bits 0, 1 and 2 of a corner's number say whether it is on the high side in x, y and z. */
static twill_status make_box(twill_collider *c, const twill_collider_def *def, twill_error *error) {
    static const uint32_t edges[24] = {0, 1, 2, 3, 4, 5, 6, 7, 0, 2, 1, 3,
                                       4, 6, 5, 7, 0, 4, 1, 5, 2, 6, 3, 7};
    static const uint32_t triangles[36] = {0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5, 0, 1, 5, 0, 5, 4,
                                           2, 6, 7, 2, 7, 3, 0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6};
    static const vec3 axes[3] = {{0, 1, 0}, {1, 0, 0}, {0, 0, 1}};
    TRY(twill_check_vector("center", def->center, error));
    for (uint32_t k = 0; k < 3; k++)
        TRY(twill_check_range("half_size", def->half_size[k], 0, TWILL_MAX_COORDINATE, error));
    record *faces = TAKE(&c->heap, record, 6);
    c->points[0] = TAKE(&c->heap, record, 8);
    c->triangles = TAKE(&c->heap, uint32_t, 36);
    if (c->heap.failed || !twill_patches_of_edges(&c->heap, 8, edges, 12, &c->patchwork))
        return no_memory(error);
    vec3 center = vector_of(def->center);
    vec3 half = vector_of(def->half_size);
    for (uint32_t i = 0; i < 8; i++) {
        vec3 out = {i & 1 ? half.x : -half.x, i & 2 ? half.y : -half.y, i & 4 ? half.z : -half.z};
        c->points[0][i] = record_of(vec3_add(center, out), 0);
    }
    for (uint32_t f = 0; f < 6; f++) {
        vec3 normal = vec3_scale(f & 1 ? -1 : 1, axes[f / 2]);
        faces[f] = record_of(normal, vec3_dot(normal, center) + vec3_dot(axes[f / 2], half));
    }
    memcpy(c->triangles, triangles, sizeof triangles);
    c->triangle_count = 12;
    c->solid = (solid){.faces = faces, .face_count = 6};
    return TWILL_OK;
}

static twill_status copy_points(twill_collider *c, const twill_collider_def *def, uint32_t least,
                                twill_error *error) {
    if (def->vertex_count < least)
        return REFUSE(error, "vertex_count is %u; this shape needs %u or more", def->vertex_count,
                      least);
    if (def->vertex_count > TWILL_MAX_VERTICES)
        return FAIL(error, TWILL_LIMIT_EXCEEDED, "vertex_count is %u; the limit is %u",
                    def->vertex_count, TWILL_MAX_VERTICES);
    TRY(twill_check_vectors("positions", def->positions, def->position_stride, def->vertex_count,
                            error));
    c->points[0] = TAKE(&c->heap, record, def->vertex_count);
    if (!c->points[0])
        return no_memory(error);
    for (uint32_t i = 0; i < def->vertex_count; i++)
        c->points[0][i] = record_of(strided_get(def->positions, def->position_stride, i), 0);
    return TWILL_OK;
}

static twill_status cut_into_patches(twill_collider *c, uint32_t vertex_count, twill_error *error) {
    mesh_view mesh = {c->points[0], vertex_count, c->triangles, c->triangle_count};
    return twill_patches_build(&c->heap, &mesh, &c->patchwork) ? TWILL_OK : no_memory(error);
}

static twill_status make_hull(twill_collider *c, const twill_collider_def *def,
                              twill_error *error) {
    TRY(copy_points(c, def, 4, error));
    hull made = {0};
    twill_status status = twill_hull_build(&c->heap, c->points[0], def->vertex_count, &made);
    if (status == TWILL_INVALID_ARGUMENT)
        return REFUSE(error, "positions lie in one plane, so their hull has no inside; use a mesh");
    if (status != TWILL_OK)
        return no_memory(error);
    c->triangles = made.triangles;
    c->triangle_count = made.triangle_count;
    c->solid = (solid){.faces = made.faces, .face_count = made.face_count};
    return cut_into_patches(c, def->vertex_count, error);
}

static twill_status make_mesh(twill_collider *c, const twill_collider_def *def,
                              twill_error *error) {
    if (def->triangle_count > TWILL_MAX_TRIANGLES)
        return FAIL(error, TWILL_LIMIT_EXCEEDED, "triangle_count is %u; the limit is %u",
                    def->triangle_count, TWILL_MAX_TRIANGLES);
    TRY(copy_points(c, def, 3, error));
    size_t count = 3 * (size_t)def->triangle_count;
    TRY(twill_check_indices("triangles", def->triangles, count, def->vertex_count, error));
    c->triangles = TAKE(&c->heap, uint32_t, count);
    c->points[1] = TAKE(&c->heap, record, def->vertex_count);
    if (c->heap.failed)
        return no_memory(error);
    for (size_t i = 0; i < count; i += 3) {
        const uint32_t *t = def->triangles + i;
        if (t[0] != t[1] && t[1] != t[2] && t[2] != t[0])
            memcpy(c->triangles + 3 * (size_t)c->triangle_count++, t, 3 * sizeof *t);
    }
    if (c->triangle_count == 0)
        return REFUSE(error, "triangles has none with three different vertices");
    return cut_into_patches(c, def->vertex_count, error);
}

static twill_status make(twill_collider *c, const twill_collider_def *def, twill_error *error) {
    switch (def->shape) {
    case TWILL_SHAPE_PLANE:
        return make_plane(c, def, error);
    case TWILL_SHAPE_SPHERE:
        return make_sphere(c, def, error);
    case TWILL_SHAPE_CAPSULE:
        return make_capsule(c, def, error);
    case TWILL_SHAPE_BOX:
        return make_box(c, def, error);
    case TWILL_SHAPE_HULL:
        return make_hull(c, def, error);
    case TWILL_SHAPE_MESH:
        return make_mesh(c, def, error);
    }
    return REFUSE(error, "shape is %d, which is not a twill_shape", (int)def->shape);
}

twill_status twill_collider_shape(twill_collider *collider, const twill_collider_def *def,
                                  twill_error *error) {
    twill_collider *c = collider;
    TRY(make(c, def, error));
    c->shape = def->shape;
    for (uint32_t which = 0; which < 2 && c->points[which]; which++)
        if (!twill_tree_reserve(&c->heap, &c->trees[which], c->patchwork.patch_count))
            return no_memory(error);
    if (c->points[0])
        twill_collider_fit(c, 0, NULL);
    if (c->triangle_count && !twill_collider_survey(c))
        return no_memory(error);
    return TWILL_OK;
}

void twill_collider_fit(twill_collider *collider, uint32_t which, team *crew) {
    twill_patches_fit(&collider->patchwork, collider->points[which],
                      &collider->world->kernels.contact, crew, 0, &collider->trees[which]);
}

void twill_collider_arrive(twill_collider *collider) {
    collider->poses[0] = collider->poses[1];
    if (collider->deforming) {
        memcpy(collider->points[0], collider->points[1],
               collider->patchwork.vertex_count * sizeof(record));
        twill_collider_fit(collider, 0, NULL);
    }
    collider->deforming = false;
    collider->fresh = true;
}

box twill_collider_bounds(const twill_collider *collider, real time, place origin) {
    rigid pose = collider_pose(collider, time);
    vec3 shift = place_sub(pose.origin, origin);
    if (collider->triangle_count == 0) {
        box ends[2];
        for (uint32_t k = 0; k < 2; k++) {
            record end = collider->points[0][k];
            ends[k] = box_grow(box_at(quat_rotate(pose.turn, record_xyz(end))), end.w);
        }
        return box_shift(box_union(ends[0], ends[1]), shift);
    }
    box own = collider->trees[0].bounds;
    if (collider->deforming)
        own = box_blend(own, collider->trees[1].bounds, time);
    vec3 rows[3];
    undoing_rows(pose.turn, rows);
    vec3 center = vec3_add(columns_times(rows, box_center(own)), shift);
    for (uint32_t k = 0; k < 3; k++)
        rows[k] = vec3_abs(rows[k]);
    vec3 half = columns_times(rows, vec3_sub(own.high, box_center(own)));
    return (box){vec3_sub(center, half), vec3_add(center, half)};
}
