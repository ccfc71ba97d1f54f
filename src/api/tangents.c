/* Tangents of a cloth's own mesh. They belong to the caller's vertices, which a seam in the UVs
 * keeps apart though they are welded. */
#include "api/given.h"
#include "base/system.h"

/* Adds the triangle's directions of u, weighted by its area in the UVs, to its corners' tangents,
 * and its handedness to their signs. */
static void add_triangle(const twill_cloth *cloth, uint32_t t, float *tangents, size_t stride) {
    const uint32_t *vertices = cloth->given->triangles + 3 * (size_t)t;
    const float *uv = cloth->given->uvs + 6 * (size_t)t;
    const uint32_t *particle_of = cloth->pattern->particle_of;
    const record *points = shown_points(cloth);
    const vec3 first = record_xyz(points[particle_of[vertices[0]]]);
    const vec3 d0 = vec3_sub(record_xyz(points[particle_of[vertices[1]]]), first);
    const vec3 d1 = vec3_sub(record_xyz(points[particle_of[vertices[2]]]), first);
    const real area = (uv[2] - uv[0]) * (uv[5] - uv[1]) - (uv[4] - uv[0]) * (uv[3] - uv[1]);
    const real sign = (real)((area > 0) - (area < 0));
    const vec3 along =
        vec3_scale(sign, vec3_step(vec3_scale(uv[5] - uv[1], d0), uv[1] - uv[3], d1));
    for (uint32_t k = 0; k < 3; k++) {
        const vec3 normal = record_xyz(cloth->particles.points[particle_of[vertices[k]]]);
        const float *sum = wide_item(tangents, stride, vertices[k]);
        put_wide_item(tangents, stride, vertices[k], vec3_add(strided_get(sum, 0, 0), along),
                      sum[3] + sign * vec3_dot(normal, vec3_cross(d0, d1)));
    }
}

twill_status twill_cloth_get_tangents(twill_cloth *cloth, float *tangents, size_t stride,
                                      twill_error *error) {
    REQUIRE(cloth);
    TRY(twill_check_wide_stride("tangents", tangents, stride, error));
    if (!cloth->pattern->rope)
        TRY(twill_unpack_mesh(cloth, error));
    if (!cloth->given || !cloth->given->uvs)
        return REFUSE(error, "cloth has no tangents, since its pattern was given no uvs");
    const twill_pattern *pattern = cloth->pattern;
    const float_mode mode = twill_enter_float_mode();
    twill_cloth_find_normals(cloth, shown_points(cloth));
    for (uint32_t v = 0; v < pattern->vertex_count; v++)
        put_wide_item(tangents, stride, v, (vec3){0, 0, 0}, 0);
    for (uint32_t t = 0; t < pattern->triangle_count; t++)
        add_triangle(cloth, cloth->given->sources[t], tangents, stride);
    for (uint32_t v = 0; v < pattern->vertex_count; v++) {
        const uint32_t p = pattern->particle_of[v];
        const vec3 normal = p == NONE ? (vec3){0, 0, 0} : record_xyz(cloth->particles.points[p]);
        const float *sum = wide_item(tangents, stride, v);
        put_wide_item(tangents, stride, v, tangent_across(normal, strided_get(sum, 0, 0)),
                      sum[3] < 0 ? -1 : 1);
    }
    twill_leave_float_mode(mode);
    return TWILL_OK;
}
