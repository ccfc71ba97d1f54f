/* The chosen nodes' primitives, with their skins, morph targets and instances. */
#include "scene/base/limits.h"
#include "scene/gltf/reader.h"

#include <stdio.h>
#include <string.h>

/* One primitive on one node, decoded once for all of the node's instances. */
typedef struct source {
    primitive data;
    piece shape;
    rig_morph morph; /* with no `shifts` unless the animation moves its weights */
    uint32_t first_joint, joint_count;
    number_array joints[MAX_INFLUENCES / 4], weights[MAX_INFLUENCES / 4];
} source;

static bool add_skin(gltf_reader *r, const json_t *skin) {
    const json_t *joints = json_object_get(skin, "joints");
    const json_t *index = json_object_get(skin, "inverseBindMatrices");
    number_array binds = {0};
    if (index && !document_array(r->doc, &r->a->scratch, index, 16, &binds)) {
        return false;
    }
    if (index && binds.count < json_array_size(joints)) {
        return refuse(r->ctx, "it has %u inverse bind matrices for %zu joints", binds.count,
                      json_array_size(joints));
    }
    uint32_t first = r->a->skeleton->joint_count;
    for (size_t i = 0; i < json_array_size(joints); i++) {
        const json_t *joint = json_array_get(joints, i);
        const json_t *node = document_item(r->doc, "nodes", joint);
        if (!node) {
            return false;
        }
        uint32_t number = r->rig_numbers[(size_t)json_number_value(joint)];
        if (number == 0) {
            return refuse(r->ctx, "the joint \"%.80s\" is not in the scene",
                          name_or_place(&r->a->scratch, node, "nodes", joint));
        }
        affine bind = binds.values ? AFFINE_IN(binds.values + 16 * i) : NO_CHANGE;
        if (!assembly_add_joint(r->a, (rig_joint){number - 1, bind, first})) {
            return false;
        }
    }
    return true;
}

static bool read_skin(gltf_reader *r, const json_t *index, source *s) {
    const json_t *skin = document_item(r->doc, "skins", index);
    if (!skin) {
        return false;
    }
    size_t number = (size_t)json_number_value(index);
    if (r->first_joints[number] == 0) {
        r->first_joints[number] = r->a->skeleton->joint_count + 1;
        if (!add_skin(r, skin)) {
            return refuse_in(r->ctx, "skins[%zu]", number);
        }
    }
    s->first_joint = r->first_joints[number] - 1;
    s->joint_count = (uint32_t)json_array_size(json_object_get(skin, "joints"));
    for (uint32_t set = 0; set < r->a->out->influences / 4; set++) {
        char joints[32];
        char weights[32];
        (void)snprintf(joints, sizeof joints, "JOINTS_%u", set);
        (void)snprintf(weights, sizeof weights, "WEIGHTS_%u", set);
        if (!primitive_attribute(&s->data, joints, 4, &s->joints[set]) ||
            !primitive_attribute(&s->data, weights, 4, &s->weights[set])) {
            return false;
        }
    }
    return true;
}

static bool add_weights(gltf_reader *r, const source *s, size_t first_vertex) {
    for (uint32_t set = 0; set < r->a->out->influences / 4; set++) {
        const float *joints = s->joints[set].values;
        const float *weights = s->weights[set].values;
        for (size_t k = 0; joints && weights && k < 4 * (size_t)s->shape.vertex_count; k++) {
            if (!(weights[k] > 0)) {
                continue;
            }
            if (!(joints[k] >= 0 && joints[k] < (float)s->joint_count)) {
                return refuse(r->ctx, "vertex %zu follows joint %.0f, but its skin has %u", k / 4,
                              joints[k], s->joint_count);
            }
            assembly_add_weight(r->a, first_vertex + k / 4, s->first_joint + (uint32_t)joints[k],
                                weights[k]);
        }
    }
    return true;
}

/* Weights that never change are applied here, once. */
static bool read_targets(gltf_reader *r, source *s) {
    const rig_node *node = &r->a->skeleton->nodes[s->shape.node];
    const json_t *targets = json_object_get(s->data.json, "targets");
    bool animated = node->tracks[WEIGHTS].count > 0;
    pool *memory = animated ? r->a->memory : s->data.memory;
    size_t floats = 3 * (size_t)s->data.vertex_count;
    if (!document_spend(r->doc, 2.0 * node->target_count)) {
        return false;
    }
    const float **shifts = NEW(memory, const float *, node->target_count);
    for (uint32_t t = 0; t < node->target_count; t++) {
        const json_t *index = json_object_get(json_array_get(targets, t), "POSITION");
        number_array shift = {.count = s->data.vertex_count};
        if (index && (animated || node->own_weights[t] != 0) &&
            !document_array(r->doc, memory, index, 3, &shift)) {
            return refuse_in(r->ctx, "targets[%u]", t);
        }
        if (shift.count != s->data.vertex_count) {
            return refuse(r->ctx, "targets[%u] has %u values for %u vertices", t, shift.count,
                          s->data.vertex_count);
        }
        shifts[t] = shift.values;
    }
    s->morph = (rig_morph){.node = s->shape.node,
                           .vertex_count = s->data.vertex_count,
                           .base = s->data.positions,
                           .shifts = shifts,
                           .place = NO_CHANGE};
    if (animated) {
        s->morph.base =
            memcpy(NEW(memory, float, floats), s->data.positions, floats * sizeof(float));
    } else {
        rig_blend(&s->morph, node, s->data.positions);
        s->morph.shifts = NULL;
    }
    return true;
}

/* The first texture of a material that is drawn with the first UVs, and has a transform. */
static const json_t *find_uv_transform(json_t *object) {
    const json_t *found = document_extension(object, "KHR_texture_transform");
    if (found) {
        return json_number_value(json_object_get(object, "texCoord")) == 0 ? found : NULL;
    }
    for (void *at = json_object_iter(object); at && !found;
         at = json_object_iter_next(object, at)) {
        found = find_uv_transform(json_object_iter_value(at));
    }
    return found;
}

/* Quantised UVs have their scale and offset in the material's textures. glTF's v runs down. */
static bool read_uvs(gltf_reader *r, json_t *material, source *s) {
    number_array uvs;
    if (!primitive_attribute(&s->data, "TEXCOORD_0", 2, &uvs)) {
        return false;
    }
    bool quantized = uvs.unit && document_lists(r->doc, "extensionsUsed", "KHR_mesh_quantization");
    const json_t *restore = quantized ? find_uv_transform(material) : NULL;
    double offset[2] = {0, 0};
    double scale[2] = {1, 1};
    if (!document_numbers(r->doc, restore, "offset", offset, 2) ||
        !document_numbers(r->doc, restore, "scale", scale, 2)) {
        return false;
    }
    for (size_t k = 0; k < 2 * (size_t)uvs.count; k++) {
        double value = offset[k % 2] + scale[k % 2] * uvs.values[k];
        uvs.values[k] = (float)(k % 2 ? 1 - value : value);
    }
    s->shape.uvs = uvs.values;
    return true;
}

static bool read_surface(gltf_reader *r, source *s) {
    const json_t *index = json_object_get(s->data.json, "material");
    json_t *material = index ? document_item(r->doc, "materials", index) : NULL;
    number_array colors;
    if ((index && !material) || !read_uvs(r, material, s) ||
        !primitive_colors(&s->data, "COLOR_0", &colors)) {
        return false;
    }
    for (size_t v = 0; v < colors.count; v++) {
        colors.values[v] = colors.values[v * colors.width];
    }
    s->shape.paint = colors.values;
    s->shape.material = document_text(material, "name");
    s->shape.vertex_count = s->data.vertex_count;
    s->shape.positions = s->data.positions;
    return primitive_triangles(&s->data, &s->shape.triangles, &s->shape.triangle_count);
}

static bool add_instance(gltf_reader *r, source *s, affine place) {
    rig *skeleton = r->a->skeleton;
    affine whole = affine_compose(skeleton->placed[s->shape.node], place);
    s->shape.mirrored = s->joint_count == 0 && affine_mirrors(whole);
    uint32_t first;
    if (!assembly_add_piece(r->a, &s->shape, &first) || !add_weights(r, s, first)) {
        return false;
    }
    for (size_t v = first; v < r->a->out->vertex_count; v++) {
        store3(skeleton->bound_positions, v,
               affine_point(place, load3(skeleton->bound_positions, v)));
    }
    if (s->morph.shifts) {
        s->morph.first_vertex = first;
        s->morph.place = place;
        GROW(r->a->memory, skeleton->morphs, (size_t)skeleton->morph_count + 1);
        skeleton->morphs[skeleton->morph_count++] = s->morph;
    }
    double per_vertex = 16.0 + (s->morph.shifts ? skeleton->nodes[s->shape.node].target_count : 0);
    double work = per_vertex * s->shape.vertex_count + 9.0 * s->shape.triangle_count;
    return document_spend(r->doc, work + 64) && assembly_end_piece(r->a, &s->shape);
}

/* The places of a node's copies in its own space: one, unless it is instanced. */
static bool read_instances(gltf_reader *r, pool *memory, const json_t *node, affine **places,
                           uint32_t *count) {
    static const char *const names[] = {"TRANSLATION", "ROTATION", "SCALE"};
    const json_t *attributes =
        json_object_get(document_extension(node, "EXT_mesh_gpu_instancing"), "attributes");
    number_array parts[3] = {0};
    *count = 1;
    for (int k = 0; k < 3; k++) {
        const json_t *index = json_object_get(attributes, names[k]);
        if (index && !document_array(r->doc, memory, index, k == ROTATION ? 4 : 3, &parts[k])) {
            return refuse_in(r->ctx, "%s", names[k]);
        }
        *count = index ? parts[k].count : *count;
    }
    for (int k = 0; k < 3; k++) {
        if (parts[k].values && parts[k].count != *count) {
            return refuse(r->ctx, "%s has %u values for %u instances", names[k], parts[k].count,
                          *count);
        }
    }
    if (*count > MAX_JOINTS) {
        return refuse(r->ctx, "there are more instances than the limit of %d", MAX_JOINTS);
    }
    *places = NEW(memory, affine, *count);
    for (size_t i = 0; i < *count; i++) {
        const float *q = parts[ROTATION].values;
        (*places)[i] = affine_of_parts(
            parts[TRANSLATION].values ? load3(parts[TRANSLATION].values, i) : (vec3){0, 0, 0},
            q ? quat_unit((quat){load3(q + 4 * i, 0), q[4 * i + 3]}) : NO_TURN,
            parts[SCALE].values ? load3(parts[SCALE].values, i) : (vec3){1, 1, 1});
    }
    return true;
}

/* One with no positions is not drawn. */
static bool add_primitive(gltf_reader *r, pool *scratch, const json_t *json, piece shape) {
    const json_t *node = r->nodes[shape.node];
    const json_t *skin = json_object_get(node, "skin");
    source s = {.shape = shape};
    affine *places;
    uint32_t count;
    if (!document_spend(r->doc, 64) || !primitive_open(&s.data, r->doc, scratch, json)) {
        return false;
    }
    if (s.data.vertex_count == 0) {
        return true;
    }
    bool ok = read_surface(r, &s) && read_targets(r, &s) && (!skin || read_skin(r, skin, &s)) &&
              read_instances(r, scratch, node, &places, &count);
    for (uint32_t i = 0; ok && i < count; i++) {
        ok = add_instance(r, &s, places[i]);
    }
    return ok;
}

static const json_t *mesh_on(const gltf_reader *r, uint32_t node) {
    const assembly_node *info = &r->a->nodes[node];
    return info->chosen && info->has_mesh
               ? document_item(r->doc, "meshes", json_object_get(r->nodes[node], "mesh"))
               : NULL;
}

static bool add_mesh(gltf_reader *r, uint32_t node) {
    const json_t *index = json_object_get(r->nodes[node], "mesh");
    const json_t *primitives = json_object_get(mesh_on(r, node), "primitives");
    size_t count = json_array_size(primitives);
    for (uint32_t k = 0; k < count; k++) {
        pool scratch = pool_in(r->ctx);
        const char *whole = name_or_place(&scratch, mesh_on(r, node), "meshes", index);
        size_t room = strlen(whole) + 16;
        char *name = NEW(&scratch, char, room);
        (void)snprintf(name, room, count > 1 ? "%s-%u" : "%s", whole, k);
        piece shape = {.node = node,
                       .name = name,
                       .file_mesh = (uint32_t)json_number_value(index),
                       .file_primitive = k};
        bool ok = add_primitive(r, &scratch, json_array_get(primitives, k), shape);
        pool_free(&scratch);
        if (!ok) {
            return refuse_in(r->ctx, "%.80s: primitives[%u]", r->a->nodes[node].name, k);
        }
    }
    return true;
}

/* Each set of weights adds four joints to a vertex. */
static bool count_influences(gltf_reader *r, uint32_t node) {
    const json_t *primitives = json_object_get(mesh_on(r, node), "primitives");
    uint32_t *influences = &r->a->out->influences;
    size_t count = json_object_get(r->nodes[node], "skin") ? json_array_size(primitives) : 0;
    for (size_t k = 0; k < count;) {
        char name[32];
        (void)snprintf(name, sizeof name, "WEIGHTS_%u", *influences / 4);
        if (!json_object_get(json_object_get(json_array_get(primitives, k), "attributes"), name)) {
            k++;
        } else if ((*influences += 4) > MAX_INFLUENCES) {
            return refuse(r->ctx, "a vertex has more joints than the limit of %d", MAX_INFLUENCES);
        }
    }
    return document_spend(r->doc, 64.0 * (double)count);
}

bool read_gltf_pieces(gltf_reader *r) {
    uint32_t count = r->a->skeleton->node_count;
    r->first_joints =
        NEW(&r->a->scratch, uint32_t, json_array_size(json_object_get(r->doc->root, "skins")));
    bool ok = true;
    for (uint32_t node = 0; ok && node < count; node++) {
        ok = count_influences(r, node);
    }
    for (uint32_t node = 0; ok && node < count; node++) {
        ok = add_mesh(r, node);
    }
    return ok;
}
