/* Writes a render mesh as it follows its cloth, blended with the host's skinning. */
#include "api/binding.h"
#include "api/given.h"
#include "api/sized.h"
#include "base/system.h"
#include "kernels/boxes.h"

/* One block of the mesh, as the cloth alone would have it. */
typedef struct followed {
    vec3_block position, normal, tangent;
} followed;

/* Reads nothing where the cloth has it all, since the host need not have skinned that. */
static vec3 blended(const float *skinned, size_t stride, uint32_t v, vec3 own, real share) {
    return share < 1 ? vec3_blend(strided_get(skinned, stride, v), own, share) : own;
}

static void write_vertex(const twill_binding *binding, place origin, const followed *from,
                         uint32_t v, real share, const twill_render_mesh *mesh) {
    const uint32_t l = v % BLOCK;
    const vec3 at = in_world(origin, block_get(&from->position, l));
    strided_set(mesh->positions, mesh->position_stride, v,
                blended(mesh->positions, mesh->position_stride, v, at, share));
    vec3 normal = block_get(&from->normal, l);
    if (mesh->normals && share < 1) {
        const vec3 mean = vec3_unit(blended(mesh->normals, mesh->normal_stride, v, normal, share));
        normal = vec3_dot(mean, mean) > 0 ? mean : normal;
    }
    if (mesh->normals)
        strided_set(mesh->normals, mesh->normal_stride, v, normal);
    if (!mesh->tangents)
        return;
    float *tangent = wide_item(mesh->tangents, mesh->tangent_stride, v);
    const vec3 along = blended(tangent, 0, 0, block_get(&from->tangent, l), share);
    put_wide_item(tangent, 0, 0, tangent_across(normal, along), binding->tangents[v / BLOCK].w[l]);
}

/* With `painted` false, the cloth has all of every vertex. */
static twill_status write_mesh(const twill_binding *binding, twill_cloth *cloth, bool painted,
                               real share, const twill_render_mesh *mesh, twill_error *error) {
    REQUIRE(binding);
    REQUIRE(cloth);
    TRY(twill_check_stride("positions", mesh->positions, mesh->position_stride, error));
    if (mesh->normals)
        TRY(twill_check_stride("normals", mesh->normals, mesh->normal_stride, error));
    if (mesh->tangents)
        TRY(twill_check_wide_stride("tangents", mesh->tangents, mesh->tangent_stride, error));
    if (mesh->tangents && !binding->tangents)
        return REFUSE(error, "tangents is not NULL, but the binding was made without any");
    if (cloth->pattern != binding->pattern)
        return REFUSE(error, "cloth is not of the pattern that the binding was made for");
    const float_mode mode = twill_enter_float_mode();
    twill_cloth_find_normals(cloth, shown_points(cloth));
    followed block;
    follow_job job = {shown_points(cloth), cloth->particles.points, NULL, &block.tangent};
    for (uint32_t v = 0; v < binding->vertex_count; v++) {
        if (v % BLOCK == 0) {
            job.bound_tangent = mesh->tangents ? &binding->tangents[v / BLOCK].xyz : NULL;
            cloth->world->kernels.cloth.follow(&job, &binding->blocks[v / BLOCK], &block.position,
                                               &block.normal);
        }
        const real own = painted && binding->blends ? share * binding->blends[v] : share;
        if (own > 0)
            write_vertex(binding, cloth->origin, &block, v, own, mesh);
    }
    twill_leave_float_mode(mode);
    return TWILL_OK;
}

twill_status twill_binding_apply(const twill_binding *binding, twill_cloth *cloth, float *positions,
                                 size_t position_stride, float *normals, size_t normal_stride,
                                 twill_error *error) {
    twill_render_mesh mesh = {.position_stride = position_stride, .normal_stride = normal_stride};
    mesh.positions = positions;
    mesh.normals = normals;
    return write_mesh(binding, cloth, false, 1, &mesh, error);
}

twill_status twill_binding_blend(const twill_binding *binding, twill_cloth *cloth, float share,
                                 const twill_render_mesh *mesh, twill_error *error) {
    twill_render_mesh whole = {0};
    TRY(TAKE_SIZED("mesh", mesh, &whole, error));
    TRY(twill_check_range("share", share, 0, 1, error));
    return write_mesh(binding, cloth, true, share, &whole, error);
}
