/* Each cloth as a mesh with a morph target for each frame. A viewer's GPU holds only so many
 * targets of one mesh, so a long run is a row of meshes, each shown for its own span of frames. */
#include "cli/base/limits.h"
#include "cli/base/message.h"
#include "cli/output/gltf.h"
#include "cli/output/report.h"

#include <string.h>

/* three.js keeps each target in a layer of one texture. Desktop GPUs have 2,048 layers, and WebGL 2
 * promises 256. */
enum {
    MOST_IN_ONE_MESH = 2000,
    SPAN_FRAMES = 200
};

typedef struct morphed_cloth {
    float *positions, *normals; /* of the start pose, which each target is added to */
    sliced cut;
} morphed_cloth;

typedef struct glb {
    gltf g;
    stage set;
    morphed_cloth *cloths;
    uint32_t slice_count;
    double first_frame;
} glb;

static bool check_size(const output *out, const simulation *sim) {
    double frames = sim->s->frames;
    if (frames > MAX_GLB_FRAMES) {
        return fail("%s: a GLB's limit is %d frames; write .pc2", out->file.path, MAX_GLB_FRAMES);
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
    file->g = (gltf){.out = out, .root = out->json, .told = sim->ctx};
    if (scene_up(sim->s).z > 0.99) { /* glTF has y up */
        json_object_set_new(gltf_item(&file->g, "nodes", 0), "rotation",
                            json_pack("[ffff]", -sqrt(0.5), 0.0, 0.0, sqrt(0.5)));
    }
    return gltf_begin_bodies(&file->g, sim->s);
}

static void write_pose(gltf *g, const surface *face, const slice *s, json_t *attributes) {
    gltf_attribute(g, s, attributes, "POSITION", face->positions, 3);
    gltf_attribute(g, s, attributes, "NORMAL", face->normals, 3);
}

/* A scene's own colour wins over the input's materials. With a leash, vertex colours are paint. */
static void add_start_pose(glb *file, uint32_t index) {
    gltf *g = &file->g;
    surface *face = &file->set.surfaces[index];
    const scene_cloth *source = &file->set.s->cloths[index];
    morphed_cloth *cloth = &file->cloths[index];
    size_t size = 3 * (size_t)face->vertex_count * sizeof(float);
    cloth->positions = memcpy(NEW(&g->out->memory, char, size), face->positions, size);
    cloth->normals = memcpy(NEW(&g->out->memory, char, size), face->normals, size);
    looks style = {.cloth = true,
                   .materials = source->color.x < 0,
                   .colors = !source->leash.radii || source->render_mesh};
    cloth->cut = gltf_slices(g, face, face->shape, style);
    for (const slice *s = cloth->cut.slices; s < cloth->cut.slices + cloth->cut.count; s++) {
        write_pose(g, face, s, s->attributes);
    }
    file->slice_count += cloth->cut.count;
}

static void add_target(glb *file, uint32_t index) {
    const surface *face = &file->set.surfaces[index];
    const morphed_cloth *cloth = &file->cloths[index];
    for (size_t i = 0; i < 3 * (size_t)face->vertex_count; i++) {
        face->positions[i] -= cloth->positions[i];
        face->normals[i] -= cloth->normals[i];
    }
    for (slice *s = cloth->cut.slices; s < cloth->cut.slices + cloth->cut.count; s++) {
        json_t *target = json_object();
        write_pose(&file->g, face, s, target);
        gltf_add_target(s, target);
    }
}

static bool sample_glb(output *out, const simulation *sim) {
    glb *file = out->state;
    stage_pose_cloths(&file->set, sim->positions);
    for (uint32_t i = 0; i < sim->s->cloth_count; i++) {
        gltf_fill_normals(&file->set.surfaces[i]);
        (sim->steps_taken == 0 ? add_start_pose : add_target)(file, i);
    }
    return gltf_sample_bodies(&file->g, &file->set, sim) && !file->g.failed &&
           ((double)sim->s->frames * file->slice_count <= MAX_GLB_TARGETS ||
            fail("%s: a GLB's limit is %d for frames times cloths, counting "
                 "each material; write .pc2",
                 out->file.path, MAX_GLB_TARGETS));
}

/* The frames from `first` to `last`. Frame 0 is the start pose, and has no target. */
typedef struct frame_span {
    uint32_t first, last;
    const float *seconds; /* of every frame */
} frame_span;

static uint32_t target_count(frame_span frames) {
    return frames.last - frames.first + (frames.first > 0);
}

static int add_times(gltf *g, const float *seconds, size_t count) {
    return gltf_accessor(g, (gltf_array){seconds, count, 1, GLTF_FLOAT, 0, true});
}

/* At each frame its own target has weight 1 and the others 0. Written in full, that would grow with
 * the square of the frames. */
static int add_weights(gltf *g, frame_span frames) {
    uint32_t count = target_count(frames);
    uint32_t keys = frames.last - frames.first + 1;
    uint32_t *places = NEW(&g->out->memory, uint32_t, count);
    float *ones = NEW(&g->out->memory, float, count);
    for (uint32_t i = 0; i < count; i++) {
        places[i] = (i + keys - count) * count + i;
        ones[i] = 1;
    }
    int place_view = gltf_view(g, places, count, 0);
    int one_view = gltf_view(g, ones, count, 0);
    return gltf_add(g, "accessors",
                    json_pack("{si si ss s{si s{si si} s{si}}}", "componentType", GLTF_FLOAT,
                              "count", (int)(keys * count), "type", "SCALAR", "sparse", "count",
                              (int)count, "indices", "bufferView", place_view, "componentType",
                              GLTF_INDEX, "values", "bufferView", one_view));
}

/* glTF cannot hide a node, so outside its span it shrinks to nothing. */
void gltf_show_during(gltf *g, int node, float from, float until, bool stays) {
    const float times[] = {0, from, until};
    const float scales[] = {0, 0, 0, 1, 1, 1, 0, 0, 0};
    size_t skipped = from == 0;
    size_t count = 3 - skipped - stays;
    gltf_channel(
        g, node, "scale", add_times(g, times + skipped, count),
        gltf_accessor(g, (gltf_array){scales + 3 * skipped, count, 3, GLTF_FLOAT, 0, false}), true);
    if (from > 0) {
        json_object_set_new(gltf_item(g, "nodes", node), "scale", json_pack("[iii]", 0, 0, 0));
    }
}

static void add_span(glb *file, frame_span frames, uint32_t end) {
    gltf *g = &file->g;
    int times = end ? add_times(g, frames.seconds + frames.first, frames.last - frames.first + 1)
                    : GLTF_NONE;
    int weights = end ? add_weights(g, frames) : GLTF_NONE;
    for (uint32_t i = 0; i < file->set.s->cloth_count; i++) {
        const char *name = file->set.surfaces[i].name;
        int shape = gltf_mesh(g, name, file->cloths[i].cut, frames.last - target_count(frames),
                              target_count(frames));
        int node = gltf_child(g, json_pack("{so si}", "name", json_text(name), "mesh", shape));
        if (end > 0) {
            gltf_channel(g, node, "weights", times, weights, false);
        }
        if (frames.last - frames.first < end) {
            gltf_show_during(g, node, frames.seconds[frames.first], frames.seconds[frames.last],
                             frames.last == end);
        }
    }
}

static bool finish_glb(output *out, const simulation *sim) {
    glb *file = out->state;
    gltf *g = &file->g;
    uint32_t end = sim->s->frames;
    float *seconds = NEW(&out->memory, float, end + 1);
    for (uint32_t i = 0; i <= end; i++) {
        seconds[i] = (float)(i / sim->s->fps);
    }
    uint32_t length = end > MOST_IN_ONE_MESH ? SPAN_FRAMES : MOST_IN_ONE_MESH;
    for (uint32_t first = 0; sim->s->cloth_count > 0 && (first == 0 || first < end);
         first += length) {
        add_span(file, (frame_span){first, (uint32_t)lesser(first + length, end), seconds}, end);
    }
    int times = end && sim->s->collider_count + sim->s->body_count ? add_times(g, seconds, end + 1)
                                                                   : GLTF_NONE;
    const timeline line = {sim->s, file->first_frame, end + 1, times};
    gltf_colliders(g, &file->set, &line);
    return gltf_finish_bodies(g, sim, &line) && gltf_write(g);
}

const output_format glb_format = {".glb", begin_glb, sample_glb, finish_glb};
