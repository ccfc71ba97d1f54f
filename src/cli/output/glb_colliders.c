/* Colliders in a GLB, so that the cloth is seen on what it touches. Keys become a node's motion,
 * and an animated character becomes a skin whose joints each hang from the root. */
#include "cli/base/message.h"
#include "cli/output/gltf.h"
#include "cli/output/report.h"
#include "scene/mesh/rig.h"

typedef struct timeline {
    const scene *s;
    double first_frame;
    uint32_t count;
    int times; /* the accessor */
} timeline;

/* One node's transform at every frame. */
typedef struct track {
    float *translations, *rotations, *scales;
} track;

static track track_create(pool *memory, uint32_t count) {
    return (track){NEW(memory, float, 3 * (size_t)count), NEW(memory, float, 4 * (size_t)count),
                   NEW(memory, float, 3 * (size_t)count)};
}

static void track_set(track t, size_t frame, rigid pose, vec3 scale) {
    store3(t.translations, frame, pose.translation);
    store3(t.rotations + 4 * frame, 0, pose.rotation.v);
    t.rotations[4 * frame + 3] = (float)pose.rotation.w;
    store3(t.scales, frame, scale);
}

static void add_property(gltf *g, int node, const char *name, const float *values, uint32_t width,
                         const timeline *line) {
    json_t *first = json_array();
    for (uint32_t k = 0; k < width; k++) {
        json_array_append_new(first, json_real(clamp(values[k], -TWILL_HARD, TWILL_HARD)));
    }
    json_object_set_new(gltf_item(g, "nodes", node), name, first);
    bool changes = false;
    for (size_t i = width; i < (size_t)line->count * width; i++) {
        changes |= values[i] != values[i - width];
    }
    if (changes) {
        gltf_array array = {values, line->count, width, GLTF_FLOAT, 0, false};
        gltf_channel(g, node, name, line->times, gltf_accessor(g, array));
    }
}

static int add_moving_node(gltf *g, json_t *description, track t, const timeline *line) {
    int node = gltf_child(g, description);
    add_property(g, node, "translation", t.translations, 3, line);
    add_property(g, node, "rotation", t.rotations, 4, line);
    add_property(g, node, "scale", t.scales, 3, line);
    return node;
}

/* Without normals, a viewer shades each face flat. */
static json_t *write_shape(gltf *g, surface *face, bool smooth) {
    json_t *attributes =
        json_pack("{si}", "POSITION", gltf_positions(g, face->positions, face->vertex_count));
    if (smooth) {
        surface_find_normals(face);
        gltf_fill_normals(face);
        json_object_set_new(attributes, "NORMAL",
                            json_integer(gltf_directions(g, face->normals, face->vertex_count)));
    }
    return attributes;
}

/* glTF cannot hide a node, so an absent collider shrinks to nothing. */
static double presence(const scene_collider *c, const timeline *line, uint32_t frame) {
    return span_holds(line->s, c->present, line->first_frame + frame);
}

static void add_rigid(gltf *g, pool *scratch, const scene_collider *c, surface face,
                      const timeline *line) {
    track t = track_create(scratch, line->count);
    for (uint32_t f = 0; f < line->count; f++) {
        rigid pose = motion_at(c->path, (line->first_frame + f) / line->s->fps);
        track_set(t, f, pose, mul((vec3){1, 1, 1}, presence(c, line, f)));
    }
    bool smooth = c->shape != TWILL_SHAPE_BOX && c->shape != TWILL_SHAPE_HULL;
    int shape = gltf_mesh(g, &face, write_shape(g, &face, smooth));
    add_moving_node(g, json_pack("{so si}", "name", json_text(face.name), "mesh", shape), t, line);
}

static json_t *add_joints(gltf *g, pool *scratch, const scene_collider *c, const timeline *line) {
    const rig *skeleton = c->source.shape->rig;
    track *tracks = NEW(scratch, track, skeleton->joint_count);
    for (uint32_t j = 0; j < skeleton->joint_count; j++) {
        tracks[j] = track_create(scratch, line->count);
    }
    for (uint32_t f = 0; f < line->count; f++) {
        double time = (line->first_frame + f) / line->s->fps;
        rigid keyed = motion_at(c->path, time);
        rig_pose(skeleton, time);
        for (uint32_t j = 0; j < skeleton->joint_count; j++) {
            vec3 scale;
            rigid pose = affine_split(skeleton->placed[skeleton->joints[j].node], &scale);
            vec3 placed = add(mul(pose.translation, c->source.scale), c->source.translate);
            pose = (rigid){compose(keyed.rotation, pose.rotation), transform(keyed, placed)};
            track_set(tracks[j], f, pose, mul(scale, c->source.scale * presence(c, line, f)));
        }
    }
    json_t *nodes = json_array();
    for (uint32_t j = 0; j < skeleton->joint_count; j++) {
        json_array_append_new(nodes,
                              json_integer(add_moving_node(g, json_object(), tracks[j], line)));
    }
    return nodes;
}

static int add_binds(gltf *g, pool *scratch, const rig *skeleton) {
    float *matrices = NEW(scratch, float, 16 * (size_t)skeleton->joint_count);
    for (size_t j = 0; j < skeleton->joint_count; j++) {
        affine bind = skeleton->joints[j].bind;
        const vec3 columns[] = {bind.x, bind.y, bind.z, bind.origin};
        for (size_t k = 0; k < 4; k++) {
            store3(matrices + 16 * j + 4 * k, 0, columns[k]);
        }
        matrices[16 * j + 15] = 1;
    }
    return gltf_accessor(g,
                         (gltf_array){matrices, skeleton->joint_count, 16, GLTF_FLOAT, 0, false});
}

static void add_skinned(gltf *g, pool *scratch, const scene_collider *c, surface face,
                        const timeline *line) {
    const mesh *shape = c->source.shape;
    size_t count = shape->vertex_count;
    uint32_t *pairs = NEW(scratch, uint32_t, 2 * count);
    for (size_t i = 0; i < 2 * count; i++) {
        pairs[i] = shape->joints[2 * i] | shape->joints[2 * i + 1] << 16;
    }
    face.positions = shape->rig->bound_positions;
    json_t *attributes = write_shape(g, &face, true);
    gltf_array joints = {pairs, count, 4, GLTF_SHORT, GLTF_VERTEX_DATA, false};
    gltf_array weights = {shape->weights, count, 4, GLTF_FLOAT, GLTF_VERTEX_DATA, false};
    json_object_set_new(attributes, "JOINTS_0", json_integer(gltf_accessor(g, joints)));
    json_object_set_new(attributes, "WEIGHTS_0", json_integer(gltf_accessor(g, weights)));
    int binds = add_binds(g, scratch, shape->rig);
    int skin = gltf_add(g, "skins",
                        json_pack("{si so}", "inverseBindMatrices", binds, "joints",
                                  add_joints(g, scratch, c, line)));
    int body = gltf_mesh(g, &face, attributes);
    int node =
        gltf_add(g, "nodes",
                 json_pack("{so si si}", "name", json_text(face.name), "mesh", body, "skin", skin));
    json_array_append_new(json_object_get(gltf_item(g, "scenes", 0), "nodes"), json_integer(node));
}

void gltf_colliders(gltf *g, const stage *set, double first_frame, uint32_t count, int times) {
    timeline line = {set->s, first_frame, count, times};
    for (uint32_t i = 0; i < set->s->collider_count && !g->failed; i++) {
        const scene_collider *c = &set->s->colliders[i];
        const surface *face = &set->surfaces[set->s->cloth_count + i];
        pool scratch = pool_in(command_context());
        if (c->shape == TWILL_SHAPE_MESH && c->source.shape->rig) {
            add_skinned(g, &scratch, c, *face, &line);
        } else if (face->triangle_count > 0) {
            add_rigid(g, &scratch, c, *face, &line);
        }
        pool_free(&scratch);
    }
}
