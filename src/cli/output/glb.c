/* Each cloth as a mesh with a morph target for each frame. */
#include "cli/base/limits.h"
#include "cli/base/message.h"
#include "cli/output/gltf.h"
#include "cli/output/report.h"

#include <string.h>

typedef struct morphed_cloth {
    float *positions, *normals; /* of the start pose, which each target is added to */
    int mesh, node;
} morphed_cloth;

typedef struct glb {
    gltf g;
    stage set;
    morphed_cloth *cloths;
    double first_frame;
} glb;

static bool check_size(const output *out, const simulation *sim) {
    double frames = sim->s->frames;
    if (frames > MAX_GLB_FRAMES) {
        return fail("%s: a GLB's limit is %d frames; write .pc2", out->file.path, MAX_GLB_FRAMES);
    }
    if (frames * sim->s->cloth_count > MAX_GLB_TARGETS) {
        return fail("%s: a GLB's limit is %d for frames times cloths; write .pc2", out->file.path,
                    MAX_GLB_TARGETS);
    }
    return (frames + 1) * 24 * (double)sim->vertex_count < UINT32_MAX ||
           fail("%s: it would pass a GLB's limit of 4 GiB; write .pc2", out->file.path);
}

static bool begin_glb(output *out, const simulation *sim) {
    if (!check_size(out, sim) || !file_create_scratch(out->file.path, &out->spool)) {
        return false;
    }
    glb *file = out->state = NEW(&out->memory, glb, 1);
    file->set = stage_create(&out->memory, sim->s);
    file->cloths = NEW(&out->memory, morphed_cloth, sim->s->cloth_count);
    file->first_frame = (double)twill_world_step_count(sim->world);
    out->json = json_pack("{s{ss ss+} si s[{s[i]}] s[{ss}]}", "asset", "version", "2.0",
                          "generator", "twill ", twill_version(), "scene", 0, "scenes", "nodes", 0,
                          "nodes", "name", "twill");
    file->g = (gltf){.out = out, .root = out->json};
    if (scene_up(sim->s).z > 0.99) { /* glTF has y up */
        json_object_set_new(gltf_item(&file->g, "nodes", 0), "rotation",
                            json_pack("[ffff]", -sqrt(0.5), 0.0, 0.0, sqrt(0.5)));
    }
    return true;
}

/* glTF has one UV for each vertex, so a mesh whose corners disagree gets none. */
static void add_uvs(gltf *g, const mesh *shape, json_t *attributes) {
    pool scratch = pool_in(command_context());
    float *uvs = NEW(&scratch, float, 2 * (size_t)shape->vertex_count);
    bool *seen = NEW(&scratch, bool, shape->vertex_count);
    bool agree = shape->uvs != NULL;
    for (size_t k = 0; agree && k < 3 * (size_t)shape->triangle_count; k++) {
        size_t v = shape->triangles[k];
        float u = shape->uvs[2 * k];
        float down = 1 - shape->uvs[2 * k + 1];
        agree = isfinite(u + down) && (!seen[v] || (uvs[2 * v] == u && uvs[2 * v + 1] == down));
        uvs[2 * v] = u;
        uvs[2 * v + 1] = down;
        seen[v] = true;
    }
    if (agree) {
        gltf_array array = {uvs, shape->vertex_count, 2, GLTF_FLOAT, GLTF_VERTEX_DATA, false};
        json_object_set_new(attributes, "TEXCOORD_0", json_integer(gltf_accessor(g, array)));
    }
    pool_free(&scratch);
}

static json_t *write_pose(gltf *g, const surface *face) {
    int positions = gltf_positions(g, face->positions, face->vertex_count);
    int normals = gltf_directions(g, face->normals, face->vertex_count);
    return json_pack("{si si}", "POSITION", positions, "NORMAL", normals);
}

static void add_start_pose(glb *file, uint32_t index) {
    gltf *g = &file->g;
    const surface *face = &file->set.surfaces[index];
    morphed_cloth *cloth = &file->cloths[index];
    size_t size = 3 * (size_t)face->vertex_count * sizeof(float);
    cloth->positions = memcpy(NEW(&g->out->memory, char, size), face->positions, size);
    cloth->normals = memcpy(NEW(&g->out->memory, char, size), face->normals, size);
    json_t *attributes = write_pose(g, face);
    add_uvs(g, shown_mesh(&file->set.s->cloths[index]), attributes);
    cloth->mesh = gltf_mesh(g, face, attributes);
    cloth->node =
        gltf_child(g, json_pack("{so si}", "name", json_text(face->name), "mesh", cloth->mesh));
}

static void add_target(glb *file, uint32_t index) {
    const surface *face = &file->set.surfaces[index];
    const morphed_cloth *cloth = &file->cloths[index];
    for (size_t i = 0; i < 3 * (size_t)face->vertex_count; i++) {
        face->positions[i] -= cloth->positions[i];
        face->normals[i] -= cloth->normals[i];
    }
    json_t *primitives = json_object_get(gltf_item(&file->g, "meshes", cloth->mesh), "primitives");
    json_t *primitive = json_array_get(primitives, 0);
    if (!json_object_get(primitive, "targets")) {
        json_object_set_new(primitive, "targets", json_array());
    }
    json_array_append_new(json_object_get(primitive, "targets"), write_pose(&file->g, face));
}

static bool sample_glb(output *out, const simulation *sim) {
    glb *file = out->state;
    stage_pose_cloths(&file->set, sim->positions);
    for (uint32_t i = 0; i < sim->s->cloth_count; i++) {
        gltf_fill_normals(&file->set.surfaces[i]);
        (sim->steps_taken == 0 ? add_start_pose : add_target)(file, i);
    }
    return !file->g.failed;
}

/* At frame f, target f - 1 has weight 1 and the others 0. Written in full, that would grow with
 * the square of the frames. */
static int add_weights(gltf *g, uint32_t frames) {
    uint32_t *places = NEW(&g->out->memory, uint32_t, frames);
    float *ones = NEW(&g->out->memory, float, frames);
    for (uint32_t i = 0; i < frames; i++) {
        places[i] = (i + 1) * frames + i;
        ones[i] = 1;
    }
    int place_view = gltf_view(g, places, frames, 0);
    int one_view = gltf_view(g, ones, frames, 0);
    return gltf_add(g, "accessors",
                    json_pack("{si si ss s{si s{si si} s{si}}}", "componentType", GLTF_FLOAT,
                              "count", (int)((frames + 1) * frames), "type", "SCALAR", "sparse",
                              "count", (int)frames, "indices", "bufferView", place_view,
                              "componentType", GLTF_INDEX, "values", "bufferView", one_view));
}

static bool finish_glb(output *out, const simulation *sim) {
    glb *file = out->state;
    gltf *g = &file->g;
    uint32_t frames = sim->s->frames;
    int times = GLTF_NONE;
    if (frames > 0) {
        float *seconds = NEW(&out->memory, float, frames + 1);
        for (uint32_t i = 0; i <= frames; i++) {
            seconds[i] = (float)(i / sim->s->fps);
        }
        times = gltf_accessor(g, (gltf_array){seconds, frames + 1, 1, GLTF_FLOAT, 0, true});
        int weights = add_weights(g, frames);
        for (uint32_t i = 0; i < sim->s->cloth_count; i++) {
            gltf_channel(g, file->cloths[i].node, "weights", times, weights);
        }
    }
    gltf_colliders(g, &file->set, file->first_frame, frames + 1, times);
    return gltf_write(g);
}

const output_format glb_format = {".glb", begin_glb, sample_glb, finish_glb};
