/* Rigid bodies in a GLB. In 2 and 3 dimensions each is a node that moves. Above that what they show
 * changes its shape, so each frame is a mesh of them all, which is shown for that frame alone. */
#include "cli/base/message.h"
#include "cli/output/gltf.h"

enum {
    MOST_POSES = 1 << 24 /* frames times bodies */
};

struct gltf_bodies {
    size_t frames;
    float *translations, *rotations; /* by body, and then by frame */
    int *meshes;                     /* for each frame, or GLTF_NONE */
    int material;
};

static bool are_rigid(const scene *s) {
    return s->dimensions <= 3;
}

bool gltf_begin_bodies(gltf *g, const scene *s) {
    pool *memory = &g->out->memory;
    const size_t frames = (size_t)s->frames + 1;
    if ((double)frames * s->body_count > MOST_POSES) {
        return fail("%s: a GLB's limit is %d for frames times bodies; write .csv",
                    g->out->file.path, MOST_POSES);
    }
    const size_t poses = are_rigid(s) ? frames * s->body_count : 0;
    g->bodies = NEW(memory, struct gltf_bodies, 1);
    *g->bodies =
        (struct gltf_bodies){frames, NEW(memory, float, 3 * poses), NEW(memory, float, 4 * poses),
                             NEW(memory, int, frames), GLTF_NONE};
    return true;
}

/* The short way from the last frame's, as a viewer blends them. */
static void note_rotation(const twill_body_state *state, bool flat, bool first, float *to) {
    const float *r = state->rotation;
    quat q = {load3(state->quaternion, 0), state->quaternion[3]};
    if (flat) {
        q = quat_unit(r[0] > 0 ? (quat){{0, 0, r[2]}, 1 + r[0]} : (quat){{0, 0, 1 - r[0]}, r[2]});
    }
    double sign = !first && dot(q.v, load3(to - 4, 0)) + q.w * to[-1] < 0 ? -1 : 1;
    store3(to, 0, mul(q.v, sign));
    to[3] = (float)(sign * q.w);
}

static int add_frame_mesh(gltf *g, const stage *set) {
    pool scratch = pool_in(command_context());
    float *arrays[3] = {NULL};
    slice all = {.attributes = json_object()};
    for (const surface *face = first_body(set); face < set->surfaces + set->count; face++) {
        for (size_t k = 0; k < 3; k++) {
            GROW(&scratch, arrays[k], 3 * ((size_t)all.vertex_count + face->vertex_count) + 1);
        }
        for (uint32_t v = 0; v < face->vertex_count; v++, all.vertex_count++) {
            store3(arrays[0], all.vertex_count, load3(face->positions, v));
            store3(arrays[1], all.vertex_count, load3(face->normals, v));
            store3(arrays[2], all.vertex_count, face->front);
        }
    }
    int made = GLTF_NONE;
    if (all.vertex_count > 0) {
        if (g->bodies->material == GLTF_NONE) {
            g->bodies->material =
                gltf_add(g, "materials",
                         json_pack("{ss s{sf sf}}", "name", "bodies", "pbrMetallicRoughness",
                                   "metallicFactor", 0.0, "roughnessFactor", 0.9));
        }
        gltf_attribute(g, &all, all.attributes, "POSITION", arrays[0], 3);
        gltf_attribute(g, &all, all.attributes, "NORMAL", arrays[1], 3);
        gltf_attribute(g, &all, all.attributes, "COLOR_0", arrays[2], 3);
        made = gltf_add(g, "meshes",
                        json_pack("{s[{sO si}]}", "primitives", "attributes", all.attributes,
                                  "material", g->bodies->material));
    }
    json_decref(all.attributes);
    pool_free(&scratch);
    return made;
}

bool gltf_sample_bodies(gltf *g, stage *set, const simulation *sim) {
    const struct gltf_bodies *kept = g->bodies;
    if (!are_rigid(sim->s)) {
        bool ok = stage_pose_bodies(&g->out->memory, set, sim, sim->positions);
        kept->meshes[sim->steps_taken] = ok ? add_frame_mesh(g, set) : GLTF_NONE;
        return ok;
    }
    for (size_t i = 0; i < sim->s->body_count; i++) {
        const size_t at = i * kept->frames + sim->steps_taken;
        twill_body_state state = {.size = sizeof state};
        if (!accepted(twill_body_get_state(sim->bodies[i], &state, library_error()))) {
            return false;
        }
        const bool flat = sim->s->dimensions == 2;
        const float *p = state.position;
        store3(kept->translations, at, (vec3){p[0], p[1], flat ? 0 : p[2]});
        note_rotation(&state, flat, sim->steps_taken == 0, kept->rotations + 4 * at);
    }
    return true;
}

static bool add_body(gltf *g, const simulation *sim, uint32_t index, const timeline *line) {
    const struct gltf_bodies *kept = g->bodies;
    const twill_body_state own_space = {.size = sizeof own_space};
    pool scratch = pool_in(command_context());
    surface face = body_surface(sim->s, index);
    bool ok = shape_body(&scratch, sim, index, &own_space, &face);
    if (ok && face.triangle_count > 0) {
        char name[32];
        (void)snprintf(name, sizeof name, "body_%u", index);
        sliced cut = gltf_slices(g, &face, NULL, (looks){0});
        gltf_attribute(g, cut.slices, cut.slices->attributes, "POSITION", face.positions, 3);
        gltf_attribute(g, cut.slices, cut.slices->attributes, "NORMAL", face.normals, 3);
        int node = gltf_child(
            g, json_pack("{ss si}", "name", name, "mesh", gltf_mesh(g, name, cut, 0, 0)));
        gltf_property(g, node, "translation", kept->translations + 3 * kept->frames * index, 3,
                      line);
        gltf_property(g, node, "rotation", kept->rotations + 4 * kept->frames * index, 4, line);
    }
    pool_free(&scratch);
    return ok;
}

bool gltf_finish_bodies(gltf *g, const simulation *sim, const timeline *line) {
    bool ok = true;
    for (uint32_t i = 0; ok && !g->failed && are_rigid(sim->s) && i < sim->s->body_count; i++) {
        ok = add_body(g, sim, i, line);
    }
    for (uint32_t f = 0; !are_rigid(sim->s) && f < line->count; f++) {
        if (g->bodies->meshes[f] == GLTF_NONE) {
            continue;
        }
        int node =
            gltf_child(g, json_pack("{ss si}", "name", "bodies", "mesh", g->bodies->meshes[f]));
        if (line->count > 1) {
            gltf_show_during(g, node, (float)(f / sim->s->fps), (float)((f + 1) / sim->s->fps),
                             f + 1 == line->count);
        }
    }
    return ok;
}
