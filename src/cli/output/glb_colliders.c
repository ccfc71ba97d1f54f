/* Colliders in a GLB, so that the cloth is seen on what it touches. Keys become a node's motion,
 * and an animated character becomes a skin whose joints each hang from the root. */
#include "cli/base/message.h"
#include "cli/output/gltf.h"
#include "cli/output/report.h"
#include "scene/mesh/rig.h"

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

void gltf_property(gltf *g, int node, const char *name, const float *values, uint32_t width,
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
        gltf_channel(g, node, name, line->times, gltf_accessor(g, array), false);
    }
}

static int add_moving_node(gltf *g, json_t *description, track t, const timeline *line) {
    int node = gltf_child(g, description);
    gltf_property(g, node, "translation", t.translations, 3, line);
    gltf_property(g, node, "rotation", t.rotations, 4, line);
    gltf_property(g, node, "scale", t.scales, 3, line);
    return node;
}

/* Without normals, a viewer shades each face flat. */
static sliced write_shape(gltf *g, const scene_collider *c, surface *face) {
    const mesh *shape = c->shape == TWILL_SHAPE_MESH ? c->source.shape : NULL;
    sliced cut = gltf_slices(g, face, shape, (looks){.materials = true, .colors = true});
    surface_find_normals(face);
    gltf_fill_normals(face);
    for (const slice *s = cut.slices; s < cut.slices + cut.count; s++) {
        gltf_attribute(g, s, s->attributes, "POSITION", face->positions, 3);
        if (c->shape != TWILL_SHAPE_BOX && c->shape != TWILL_SHAPE_HULL) {
            gltf_attribute(g, s, s->attributes, "NORMAL", face->normals, 3);
        }
    }
    return cut;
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
    int shape = gltf_mesh(g, face.name, write_shape(g, c, &face), 0, 0);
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
        store_matrix(matrices + 16 * j, skeleton->joints[j].bind);
    }
    return gltf_accessor(g,
                         (gltf_array){matrices, skeleton->joint_count, 16, GLTF_FLOAT, 0, false});
}

/* Four joints and their weights to a set. */
static void add_influences(gltf *g, pool *scratch, const mesh *shape, sliced cut) {
    size_t count = shape->vertex_count;
    uint32_t *pairs = NEW(scratch, uint32_t, 2 * count);
    float *weights = NEW(scratch, float, 4 * count);
    for (uint32_t set = 0; set < shape->influences / 4; set++) {
        for (size_t k = 0; k < 4 * count; k++) {
            size_t from = k / 4 * shape->influences + 4 * set + k % 4;
            pairs[k / 2] = k % 2 ? pairs[k / 2] | shape->joints[from] << 16 : shape->joints[from];
            weights[k] = shape->weights[from];
        }
        for (const slice *s = cut.slices; s < cut.slices + cut.count; s++) {
            char name[32];
            gltf_array joints = {pairs + 2 * (size_t)s->first_vertex,
                                 s->vertex_count,
                                 4,
                                 GLTF_SHORT,
                                 GLTF_VERTEX_DATA,
                                 false};
            (void)snprintf(name, sizeof name, "JOINTS_%u", set);
            json_object_set_new(s->attributes, name, json_integer(gltf_accessor(g, joints)));
            (void)snprintf(name, sizeof name, "WEIGHTS_%u", set);
            gltf_attribute(g, s, s->attributes, name, weights, 4);
        }
    }
}

/* One target of a node, for every vertex of the mesh. */
static void add_node_target(gltf *g, const mesh *shape, sliced cut, uint32_t node,
                            uint32_t target) {
    const rig *skeleton = shape->rig;
    pool scratch = pool_in(command_context());
    float *shifts = NEW(&scratch, float, 3 * (size_t)shape->vertex_count);
    for (const rig_morph *m = skeleton->morphs; m < skeleton->morphs + skeleton->morph_count; m++) {
        for (size_t v = 0; m->node == node && m->shifts[target] && v < m->vertex_count; v++) {
            store3(shifts, m->first_vertex + v,
                   affine_direction(m->place, load3(m->shifts[target], v)));
        }
    }
    for (slice *s = cut.slices; s < cut.slices + cut.count; s++) {
        json_t *attributes = json_object();
        gltf_attribute(g, s, attributes, "POSITION", shifts, 3);
        gltf_add_target(s, attributes);
    }
    pool_free(&scratch);
}

/* The animated morph targets of all the nodes, in a row. Returns how many, and lists the weight of
 * each, which rig_pose sets. */
static uint32_t add_targets(gltf *g, pool *scratch, const mesh *shape, sliced cut,
                            const double ***weights) {
    const rig *skeleton = shape->rig;
    uint32_t count = 0;
    for (const rig_morph *m = skeleton->morphs; m < skeleton->morphs + skeleton->morph_count; m++) {
        const rig_node *node = &skeleton->nodes[m->node];
        bool first_of_node = m == skeleton->morphs || m[-1].node != m->node;
        for (uint32_t t = 0; first_of_node && t < node->target_count && !g->failed; t++) {
            add_node_target(g, shape, cut, m->node, t);
            *weights = pool_grow(scratch, (void *)*weights, (size_t)count + 1, sizeof(double *));
            (*weights)[count++] = &node->weights[t];
        }
    }
    return count;
}

/* The mesh was written at the first frame's weights, so these count from those. */
static void animate_targets(gltf *g, pool *scratch, const rig *skeleton, int node,
                            const double **weights, size_t count, const timeline *line) {
    float *values = NEW(scratch, float, count * line->count);
    for (size_t f = 0; f < line->count; f++) {
        rig_pose(skeleton, (line->first_frame + (double)f) / line->s->fps);
        for (size_t t = 0; t < count; t++) {
            values[f * count + t] = (float)*weights[t];
        }
    }
    for (size_t k = count * line->count; k-- > 0;) {
        values[k] -= values[k % count];
    }
    gltf_channel(
        g, node, "weights", line->times,
        gltf_accessor(g, (gltf_array){values, count * line->count, 1, GLTF_FLOAT, 0, false}),
        false);
}

static void add_skinned(gltf *g, pool *scratch, const scene_collider *c, surface face,
                        const timeline *line) {
    const mesh *shape = c->source.shape;
    rig_pose(shape->rig, line->first_frame / line->s->fps);
    face.positions = shape->rig->bound_positions;
    sliced cut = write_shape(g, c, &face);
    add_influences(g, scratch, shape, cut);
    const double **weights = NULL;
    uint32_t targets = line->count > 1 && shape->rig->morph_count > 0
                           ? add_targets(g, scratch, shape, cut, &weights)
                           : 0;
    int binds = add_binds(g, scratch, shape->rig);
    int skin = gltf_add(g, "skins",
                        json_pack("{si so}", "inverseBindMatrices", binds, "joints",
                                  add_joints(g, scratch, c, line)));
    int body = gltf_mesh(g, face.name, cut, 0, targets);
    int node =
        gltf_add(g, "nodes",
                 json_pack("{so si si}", "name", json_text(face.name), "mesh", body, "skin", skin));
    json_array_append_new(json_object_get(gltf_item(g, "scenes", 0), "nodes"), json_integer(node));
    if (targets > 0) {
        animate_targets(g, scratch, shape->rig, node, weights, targets, line);
    }
}

void gltf_colliders(gltf *g, const stage *set, const timeline *line) {
    for (uint32_t i = 0; i < set->s->collider_count && !g->failed; i++) {
        const scene_collider *c = &set->s->colliders[i];
        const surface *face = &set->surfaces[set->s->cloth_count + i];
        pool scratch = pool_in(command_context());
        if (c->shape == TWILL_SHAPE_MESH && c->source.shape->rig) {
            add_skinned(g, &scratch, c, *face, line);
        } else if (face->triangle_count > 0) {
            add_rigid(g, &scratch, c, *face, line);
        }
        pool_free(&scratch);
    }
}
