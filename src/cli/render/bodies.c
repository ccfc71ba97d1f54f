/* Rigid bodies as surfaces. The library gives their triangles. */
#include "cli/render/surface.h"

#include <string.h>

static const vec3 body_colors[] = {{0.93, 0.72, 0.30}, {0.30, 0.55, 0.75}, {0.42, 0.66, 0.50},
                                   {0.85, 0.47, 0.33}, {0.60, 0.50, 0.72}, {0.45, 0.70, 0.74},
                                   {0.80, 0.55, 0.62}};

surface body_surface(const scene *s, uint32_t index) {
    vec3 color = s->bodies[index].color;
    color = color.x >= 0 ? color : body_colors[index % (sizeof body_colors / sizeof *body_colors)];
    color = (vec3){color.x * color.x, color.y * color.y, color.z * color.z};
    return (surface){.name = "body", .front = color, .back = color};
}

bool shape_body(pool *memory, const simulation *sim, uint32_t index, const twill_body_state *state,
                surface *face) {
    twill_slice cut;
    twill_slice_defaults(&cut, sizeof cut);
    cut.state = state;
    cut.w = sim->s->slice_w;
    cut.detail = sim->s->body_count <= 50 ? cut.detail : 3; /* each of many is small */
    for (uint32_t room = face->triangle_count;; room = face->triangle_count) {
        GROW(memory, face->positions, 9 * (size_t)room + 1);
        GROW(memory, face->normals, 9 * (size_t)room + 1);
        if (!succeeded(memory->ctx, twill_body_get_triangles(
                                        sim->bodies[index], &cut, face->positions, face->normals,
                                        room, &face->triangle_count, &memory->ctx->library))) {
            return refuse_in(memory->ctx, "%s: bodies[%u]", sim->s->name, index);
        }
        if (face->triangle_count <= room) {
            break;
        }
    }
    face->vertex_count = 3 * face->triangle_count;
    GROW(memory, face->triangles, (size_t)face->vertex_count + 1);
    for (uint32_t k = 0; k < face->vertex_count; k++) {
        face->triangles[k] = k;
    }
    return true;
}

bool stage_pose_bodies(pool *memory, stage *set, const simulation *sim, const float *positions) {
    const size_t n = set->s->dimensions;
    const uint32_t count = set->s->body_count;
    const float *places = positions + 3 * sim->vertex_count;
    bool ok = true;
    for (uint32_t i = 0; ok && i < count; i++) {
        twill_body_state state = {.size = sizeof state};
        memcpy(state.position, places + i * n, n * sizeof(float));
        memcpy(state.rotation, places + count * n + i * n * n, n * n * sizeof(float));
        ok = shape_body(memory, sim, i, &state, &first_body(set)[i]);
    }
    return ok;
}
