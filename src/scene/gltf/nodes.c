/* The scene's tree of nodes, and one animation of it. */
#include "scene/gltf/reader.h"

#include <stdio.h>
#include <string.h>

const char *name_or_place(pool *memory, const json_t *item, const char *list, const json_t *index) {
    if (document_text(item, "name")[0]) {
        return document_text(item, "name");
    }
    char place[64];
    (void)snprintf(place, sizeof place, "%s[%.0f]", list, json_number_value(index));
    return pool_text(memory, place);
}

/* In floats, as glTF's numbers are. A snapshot knows its meshes by the bits of their positions, so
 * this arithmetic must stay as it is. */
static affine affine_of_floats(const float t[3], const float q[4], const float s[3]) {
    const float x = q[0];
    const float y = q[1];
    const float z = q[2];
    const float w = q[3];
    const float m[9] = {(1 - 2 * (y * y + z * z)) * s[0], 2 * (x * y + z * w) * s[0],
                        2 * (x * z - y * w) * s[0],       2 * (x * y - z * w) * s[1],
                        (1 - 2 * (x * x + z * z)) * s[1], 2 * (y * z + x * w) * s[1],
                        2 * (x * z + y * w) * s[2],       2 * (y * z - x * w) * s[2],
                        (1 - 2 * (x * x + y * y)) * s[2]};
    return (affine){load3(m, 0), load3(m, 1), load3(m, 2), load3(t, 0)};
}

/* Of an axis with no scale: 1, but for the rounding above. */
static float float_length(vec3 axis) {
    const float a[3] = {(float)axis.x, (float)axis.y, (float)axis.z};
    return sqrtf(a[0] * a[0] + a[1] * a[1] + a[2] * a[2]);
}

static bool read_floats(const document *doc, const json_t *node, const char *name, float *values,
                        size_t count) {
    double numbers[16] = {0};
    bool ok = document_numbers(doc, node, name, numbers, count);
    for (size_t i = 0; json_object_get(node, name) && i < count; i++) {
        values[i] = (float)clamp(numbers[i], -TWILL_HARD, TWILL_HARD);
    }
    return ok;
}

/* A quaternion this far from unit length would shear the mesh, so it is scaled first. */
static const double roughly_unit = 1e-4;

static bool read_place(const document *doc, const json_t *node, rig_node *out) {
    float m[16] = {0};
    float t[3] = {0, 0, 0};
    float q[4] = {0, 0, 0, 1};
    float s[3] = {1, 1, 1};
    if (!read_floats(doc, node, "matrix", m, 16) || !read_floats(doc, node, "translation", t, 3) ||
        !read_floats(doc, node, "rotation", q, 4) || !read_floats(doc, node, "scale", s, 3)) {
        return false;
    }
    if (json_object_get(node, "matrix")) {
        *out = rig_node_of(out->parent, AFFINE_IN(m));
        return true;
    }
    quat given = {load3(q, 0), q[3]};
    quat turn = quat_unit(given);
    if (fabs(dot(given.v, turn.v) + given.w * turn.w - 1) > roughly_unit) {
        store3(q, 0, turn.v);
        q[3] = (float)turn.w;
    }
    *out = rig_node_of(out->parent, affine_of_floats(t, q, s));
    out->rotation = turn;
    out->scale = json_object_get(node, "scale")
                     ? load3(s, 0)
                     : (vec3){float_length(out->local.x), float_length(out->local.y),
                              float_length(out->local.z)};
    return true;
}

/* The node's own weights for its morph targets, or else its mesh's, or else zeros. */
static bool read_weights(gltf_reader *r, const json_t *node, rig_node *out) {
    const json_t *index = json_object_get(node, "mesh");
    const json_t *shape = index ? document_item(r->doc, "meshes", index) : NULL;
    const json_t *first = json_array_get(json_object_get(shape, "primitives"), 0);
    size_t count = json_array_size(json_object_get(first, "targets"));
    if (count == 0) {
        return shape || !index;
    }
    if (!document_spend(r->doc, 4.0 * (double)count)) {
        return false;
    }
    double *weights = NEW(r->a->memory, double, count);
    out->target_count = (uint32_t)count;
    out->own_weights = weights;
    out->weights = NEW(r->a->memory, double, count);
    return document_numbers(r->doc, json_object_get(node, "weights") ? node : shape, "weights",
                            weights, count);
}

static bool add_node(gltf_reader *r, const json_t *node, rig_node placed, const char *name) {
    size_t count = r->a->skeleton->node_count;
    r->nodes = pool_grow(&r->a->scratch, (void *)r->nodes, count + 1, sizeof(json_t *));
    r->nodes[count] = node;
    return assembly_add_node(r->a, placed, name, json_object_get(node, "mesh") != NULL);
}

static bool add_children(gltf_reader *r, const json_t *list, uint32_t parent) {
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *index = json_array_get(list, i);
        const json_t *node = document_item(r->doc, "nodes", index);
        if (!node) {
            return false;
        }
        size_t number = (size_t)json_number_value(index);
        if (r->rig_numbers[number]) {
            return refuse(r->ctx, "nodes[%zu] is in the scene twice", number);
        }
        r->rig_numbers[number] = r->a->skeleton->node_count + 1;
        rig_node placed = {.parent = parent};
        if (!read_place(r->doc, node, &placed) || !read_weights(r, node, &placed)) {
            return refuse_in(r->ctx, "nodes[%zu]", number);
        }
        if (!add_node(r, node, placed, name_or_place(&r->a->scratch, node, "nodes", index))) {
            return false;
        }
    }
    return true;
}

/* What a file with no scene shows: the nodes that are no other's child. */
static const json_t *orphans(gltf_reader *r) {
    const json_t *nodes = json_object_get(r->doc->root, "nodes");
    size_t count = json_array_size(nodes);
    bool *is_child = NEW(&r->a->scratch, bool, count + 1);
    for (size_t i = 0; i < count; i++) {
        const json_t *children = json_object_get(json_array_get(nodes, i), "children");
        for (size_t k = 0; k < json_array_size(children); k++) {
            is_child[(size_t)clamp(json_number_value(json_array_get(children, k)), 0,
                                   (double)count)] = true;
        }
    }
    json_t *list = hold_json(&r->a->scratch, json_array());
    for (size_t i = 0; i < count; i++) {
        if (!is_child[i] && json_array_append_new(list, json_real((double)i)) != 0) {
            run_out_of_memory(r->ctx);
        }
    }
    return list;
}

bool read_gltf_nodes(gltf_reader *r) {
    const json_t *root = r->doc->root;
    const json_t *chosen = json_object_get(root, "scene");
    const json_t *shown = chosen ? document_item(r->doc, "scenes", chosen)
                                 : json_array_get(json_object_get(root, "scenes"), 0);
    if (chosen && !shown) {
        return false;
    }
    const json_t *tops = shown ? json_object_get(shown, "nodes") : orphans(r);
    r->rig_numbers = NEW(&r->a->scratch, uint32_t, json_array_size(json_object_get(root, "nodes")));
    bool ok =
        (json_array_size(tops) == 1 || add_node(r, NULL, rig_node_of(0, NO_CHANGE), "ROOT")) &&
        add_children(r, tops, 0);
    for (uint32_t i = 0; ok && r->nodes && i < r->a->skeleton->node_count; i++) {
        ok = add_children(r, json_object_get(r->nodes[i], "children"), i);
    }
    return ok;
}

static bool read_times(gltf_reader *r, const json_t *sampler, rig_track *track) {
    pool scratch = pool_in(r->ctx);
    number_array input;
    bool ok = document_array(r->doc, &scratch, json_object_get(sampler, "input"), 1, &input) &&
              document_spend(r->doc, input.count);
    double *times = NEW(r->a->memory, double, ok ? input.count : 0);
    for (uint32_t i = 0; ok && i < input.count; i++) {
        times[i] = input.values[i];
        ok = i == 0 || !(times[i] < times[i - 1]) ||
             refuse(r->ctx, "the time of key %u is before the previous key's", i);
    }
    track->times = times;
    track->count = ok ? input.count : 0;
    pool_free(&scratch);
    return ok;
}

static bool read_track(gltf_reader *r, const json_t *sampler, rig_track *track, bool of_weights) {
    static const char *const kinds[] = {"LINEAR", "STEP", "CUBICSPLINE", NULL};
    const char *name = document_text(sampler, "interpolation");
    uint32_t kind = KEYS_LINEAR;
    number_array output;
    if ((name[0] && !choose(r->ctx, name, kinds, &kind)) || !read_times(r, sampler, track) ||
        !document_array(r->doc, r->a->memory, json_object_get(sampler, "output"),
                        of_weights ? 1 : track->width, &output)) {
        return false;
    }
    track->kind = (key_kind)kind;
    track->values = output.values;
    double needed =
        (double)track->count * (kind == KEYS_CUBIC ? 3 : 1) * (of_weights ? track->width : 1);
    return output.count == needed ||
           refuse(r->ctx, "it has %u values where its keys need %.0f", output.count, needed);
}

/* A channel whose target is not in the scene, or is an extension's, moves nothing here. */
static bool read_channel(gltf_reader *r, const json_t *animation, const json_t *channel) {
    static const char *const paths[TRACKS] = {"translation", "rotation", "scale", "weights"};
    const json_t *target = json_object_get(channel, "target");
    const json_t *index = json_object_get(target, "node");
    uint32_t sampler = UINT32_MAX;
    if (!document_whole(r->doc, channel, "sampler", &sampler) ||
        (index && !document_item(r->doc, "nodes", index))) {
        return false;
    }
    uint32_t number = index ? r->rig_numbers[(size_t)json_number_value(index)] : 0;
    for (int path = 0; number > 0 && path < TRACKS; path++) {
        rig_node *node = &r->a->skeleton->nodes[number - 1];
        uint32_t width = (uint32_t[TRACKS]){3, 4, 3, node->target_count}[path];
        if (width > 0 && !strcmp(document_text(target, "path"), paths[path])) {
            const json_t *keys = json_array_get(json_object_get(animation, "samplers"), sampler);
            node->tracks[path].width = width;
            return keys ? read_track(r, keys, &node->tracks[path], path == WEIGHTS)
                        : refuse(r->ctx, "its sampler is not in the animation");
        }
    }
    return true;
}

bool read_gltf_animation(gltf_reader *r) {
    const json_t *animations = json_object_get(r->doc->root, "animations");
    uint32_t count = (uint32_t)json_array_size(animations);
    const char **names = NEW(&r->a->scratch, const char *, count);
    for (uint32_t i = 0; i < count; i++) {
        names[i] = document_text(json_array_get(animations, i), "name");
    }
    uint32_t index = 0;
    if (!assembly_find_animation(r->a, names, count, &index)) {
        return false;
    }
    const json_t *animation = json_array_get(animations, index);
    const json_t *channels = json_object_get(animation, "channels");
    for (size_t i = 0; i < json_array_size(channels); i++) {
        if (!read_channel(r, animation, json_array_get(channels, i))) {
            return refuse_in(r->ctx, "animations[%u]: channels[%zu]", index, i);
        }
    }
    return true;
}

/* So that no output is written over one of them. */
static void list_side_files(gltf_reader *r, const char *list) {
    const json_t *items = json_object_get(r->doc->root, list);
    mesh *out = r->a->out;
    for (size_t i = 0; i < json_array_size(items); i++) {
        const char *uri = document_text(json_array_get(items, i), "uri");
        const char *path = uri[0] ? document_file(r->doc, r->a->memory, uri) : NULL;
        if (path) {
            out->side_files = pool_grow(r->a->memory, (void *)out->side_files,
                                        (size_t)out->side_file_count + 1, sizeof path);
            out->side_files[out->side_file_count++] = path;
        }
    }
}

bool read_document(assembly *a, document *doc) {
    gltf_reader r = {.ctx = a->ctx, .a = a, .doc = doc};
    a->out->gltf_path = pool_text(a->memory, doc->path);
    list_side_files(&r, "buffers");
    list_side_files(&r, "images");
    return read_gltf_nodes(&r) && assembly_choose(a) &&
           (!a->request->animation || read_gltf_animation(&r)) && read_gltf_pieces(&r);
}

bool read_gltf(assembly *a) {
    document doc;
    return document_open(&doc, &a->scratch, a->request->path) && read_document(a, &doc);
}
