/* A render mesh that follows a cloth. Each of its vertices is kept in the frame of the nearest
 * triangle. The frame's third axis is the smooth normal, so the mesh does not crack at edges. */
#include "api/binding.h"

#include "api/given.h"
#include "api/sized.h"
#include "base/system.h"
#include "kernels/boxes.h"
#include "kernels/reference/contact_closest.h"

/* A binary tree over the triangles, which are in Morton order. Node n has children 2n and 2n + 1.
 */
typedef struct search {
    const twill_pattern *pattern;
    box *boxes;
    uint32_t first_leaf;
    vec3 *normals; /* of the particles, at rest */
} search;

static vec3 corner_of(const twill_pattern *pattern, uint32_t t, uint32_t k) {
    return record_xyz(pattern->rest[pattern->triangles[t][k]]);
}

static void prepare(search *s) {
    const twill_pattern *pattern = s->pattern;
    for (uint32_t t = 0; t < s->first_leaf; t++)
        s->boxes[s->first_leaf + t] =
            (box){{UNLIMITED, UNLIMITED, UNLIMITED}, {-UNLIMITED, -UNLIMITED, -UNLIMITED}};
    for (uint32_t t = 0; t < pattern->triangle_count; t++) {
        const vec3 origin = corner_of(pattern, t, 0);
        const vec3 area = vec3_cross(vec3_sub(corner_of(pattern, t, 1), origin),
                                     vec3_sub(corner_of(pattern, t, 2), origin));
        for (uint32_t k = 0; k < 3; k++) {
            s->boxes[s->first_leaf + t] =
                box_with(s->boxes[s->first_leaf + t], corner_of(pattern, t, k));
            s->normals[pattern->triangles[t][k]] =
                vec3_add(s->normals[pattern->triangles[t][k]], area);
        }
    }
    for (size_t n = s->first_leaf - 1; n > 0; n--)
        s->boxes[n] = box_union(s->boxes[2 * n], s->boxes[2 * n + 1]);
}

static real distance_to(box b, vec3 p) {
    return vec3_length(
        vec3_max(vec3_max(vec3_sub(b.low, p), vec3_sub(p, b.high)), (vec3){0, 0, 0}));
}

static closest closest_to(const twill_pattern *pattern, uint32_t t, vec3 p) {
    const vec3 corners[3] = {vec3_sub(corner_of(pattern, t, 0), p),
                             vec3_sub(corner_of(pattern, t, 1), p),
                             vec3_sub(corner_of(pattern, t, 2), p)};
    return closest_on_triangle(corners);
}

static uint32_t nearest_triangle(const search *s, vec3 p) {
    uint32_t stack[32] = {1};
    uint32_t depth = 1;
    uint32_t best = 0;
    real best_distance = closest_to(s->pattern, best, p).distance;
    while (depth > 0) {
        const uint32_t n = stack[--depth];
        if (!(distance_to(s->boxes[n], p) < best_distance))
            continue;
        if (n < s->first_leaf) {
            const uint32_t left = 2 * n;
            const uint32_t nearer =
                left + (distance_to(s->boxes[left + 1], p) < distance_to(s->boxes[left], p));
            stack[depth++] = nearer ^ 1;
            stack[depth++] = nearer;
        } else if (n - s->first_leaf < s->pattern->triangle_count) {
            const real distance = closest_to(s->pattern, n - s->first_leaf, p).distance;
            best = distance < best_distance ? n - s->first_leaf : best;
            best_distance = real_min(distance, best_distance);
        }
    }
    return best;
}

/* Gives the frame's third axis, and sets the weights of the corners' normals in it. On a crease the
 * smooth normal can lie in the triangle, which leaves no frame; then one corner's normal serves. */
static vec3 choose_up(const search *s, uint32_t t, vec3 face, real weights[3]) {
    vec3 normals[3];
    vec3 up = {0, 0, 0};
    uint32_t best = 0;
    for (uint32_t k = 0; k < 3; k++) {
        normals[k] = vec3_unit(s->normals[s->pattern->triangles[t][k]]);
        up = vec3_step(up, weights[k], normals[k]);
        best = vec3_dot(normals[k], face) > vec3_dot(normals[best], face) ? k : best;
    }
    if (2 * vec3_dot(vec3_unit(up), face) >= vec3_dot(normals[best], face))
        return vec3_unit(up);
    for (uint32_t k = 0; k < 3; k++)
        weights[k] = (real)(k == best);
    return normals[best];
}

static void bind_vertex(const search *s, const twill_render_mesh *rest, uint32_t v,
                        const twill_binding *made) {
    const twill_pattern *pattern = s->pattern;
    bound_block *bound = &made->blocks[v / BLOCK];
    const uint32_t l = v % BLOCK;
    const vec3 p = place_sub(place_of(strided_get(rest->positions, rest->position_stride, v)),
                             pattern->origin);
    const float *tangent =
        rest->tangents ? wide_item(rest->tangents, rest->tangent_stride, v) : NULL;
    vec3 along = {1, 0, 0};
    const uint32_t t = nearest_triangle(s, p);
    const closest near = closest_to(pattern, t, p);
    const vec3 origin = corner_of(pattern, t, 0);
    const vec3 d0 = vec3_sub(corner_of(pattern, t, 1), origin);
    const vec3 d1 = vec3_sub(corner_of(pattern, t, 2), origin);
    real weights[3] = {-near.weights[1], -near.weights[2], -near.weights[3]};
    vec3 position = {weights[1], weights[2], 0};
    vec3 facing = {0, 0, 1};
    const vec3 up = choose_up(s, t, vec3_cross(d0, d1), weights);
    for (uint32_t k = 0; k < 3; k++) {
        bound->corners[k][l] = ref_of(pattern->triangles[t][k]);
        bound->weights[k][l] = weights[k];
    }

    /* With a crease at every corner there is still no frame, and the vertex stays on the cloth. */
    const mat3 cofactors = {vec3_cross(d1, up), vec3_cross(up, d0), vec3_cross(d0, d1)};
    const real volume = vec3_dot(cofactors.z, up);
    if (real_abs(volume) > twill_tuning.bake.least_tilt * vec3_length(cofactors.z)) {
        position = vec3_scale(1 / volume, mat3_apply(cofactors, vec3_sub(p, origin)));
        if (rest->normals) {
            const vec3 normal = vec3_unit(strided_get(rest->normals, rest->normal_stride, v));
            facing = vec3_scale(1 / volume, mat3_apply(cofactors, normal));
        }
        if (tangent)
            along = vec3_scale(1 / volume,
                               mat3_apply(cofactors, vec3_unit(strided_get(tangent, 0, 0))));
    }
    if (tangent) {
        block_set(&made->tangents[v / BLOCK].xyz, l, along);
        made->tangents[v / BLOCK].w[l] = tangent[3] < 0 ? -1 : 1;
    }
    block_set(&bound->position, l, position);
    block_set(&bound->normal, l, facing);
}

static twill_status check_mesh(const twill_render_mesh *rest, const float *blends, uint32_t count,
                               twill_error *error) {
    if (count > TWILL_MAX_VERTICES)
        return FAIL(error, TWILL_LIMIT_EXCEEDED, "vertex_count is %u; the limit is %u", count,
                    TWILL_MAX_VERTICES);
    TRY(twill_check_vectors("positions", rest->positions, rest->position_stride, count, error));
    if (rest->normals)
        TRY(twill_check_vectors("normals", rest->normals, rest->normal_stride, count, error));
    if (rest->tangents) {
        const size_t stride = rest->tangent_stride ? rest->tangent_stride : 4 * sizeof(float);
        TRY(twill_check_wide_stride("tangents", rest->tangents, stride, error));
        TRY(twill_check_vectors("tangents", rest->tangents, stride, count, error));
        for (uint32_t v = 0; v < count; v++)
            if (!(real_abs(wide_item(rest->tangents, stride, v)[3]) <= TWILL_MAX_COORDINATE))
                return REFUSE(error, "tangents[%u] has the sign %g; it must be 1 or -1", v,
                              (double)wide_item(rest->tangents, stride, v)[3]);
    }
    return twill_check_ranges("blends", blends, count, 0, 1, error);
}

twill_status twill_binding_create_mesh(twill_pattern *pattern, const twill_render_mesh *rest,
                                       const float *blends, uint32_t vertex_count,
                                       twill_binding **binding, twill_error *error) {
    REQUIRE(pattern);
    REQUIRE(binding);
    if (pattern->rope)
        return REFUSE(error, "pattern is a rope; skin its mesh by twill_cloth_get_rotations");
    twill_render_mesh whole = {0};
    TRY(TAKE_SIZED("rest", rest, &whole, error));
    TRY(check_mesh(&whole, blends, vertex_count, error));

    heap own = twill_heap(&pattern->heap.allocator, NULL);
    search s = {.pattern = pattern, .first_leaf = 1};
    while (s.first_leaf < pattern->triangle_count)
        s.first_leaf *= 2;
    twill_binding *made = TAKE(&own, twill_binding, 1);
    twill_binding parts = {.pattern = pattern, .vertex_count = vertex_count};
    parts.blocks = TAKE(&own, bound_block, blocks_for(vertex_count));
    parts.tangents = whole.tangents ? TAKE(&own, sum_block, blocks_for(vertex_count)) : NULL;
    parts.blends = blends ? TAKE(&own, float, vertex_count) : NULL;
    s.boxes = TAKE(&own, box, 2 * (size_t)s.first_leaf);
    s.normals = TAKE(&own, vec3, padded_count(pattern));
    if (own.failed) {
        twill_heap_release(&own);
        return NO_MEMORY(error, "the binding");
    }
    const float_mode mode = twill_enter_float_mode();
    prepare(&s);
    for (uint32_t v = 0; v < vertex_count; v++)
        bind_vertex(&s, &whole, v, &parts);
    twill_leave_float_mode(mode);
    if (blends)
        memcpy(parts.blends, blends, vertex_count * sizeof *blends);
    twill_heap_give_back(&own, s.boxes);
    twill_heap_give_back(&own, s.normals);
    twill_pattern_hold(pattern);
    parts.heap = own;
    *made = parts;
    *binding = made;
    return TWILL_OK;
}

twill_status twill_binding_create(twill_pattern *pattern, const float *positions,
                                  size_t position_stride, const float *normals,
                                  size_t normal_stride, uint32_t vertex_count,
                                  twill_binding **binding, twill_error *error) {
    const twill_render_mesh rest = {
        sizeof rest, (float *)positions, position_stride, (float *)normals, normal_stride, NULL, 0};
    return twill_binding_create_mesh(pattern, &rest, NULL, vertex_count, binding, error);
}

void twill_binding_destroy(twill_binding *binding) {
    if (!binding)
        return;
    twill_pattern_destroy(binding->pattern);
    twill_heap_release(&binding->heap);
}
