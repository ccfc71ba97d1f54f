/* A surface as glTF's primitives: one for each run of a glTF input's parts that share a material,
 * or else one in the surface's own colour. */
#include "cli/base/message.h"
#include "cli/output/gltf.h"
#include "cli/output/report.h"

#include <string.h>

/* What is taken from the input for each vertex. */
enum {
    COLORS,
    NORMALS,
    FIRST_UVS,
    KEPT = FIRST_UVS + 4
};

static const struct {
    const char *name;
    uint32_t width;
} kept[KEPT] = {{"COLOR_0", 4},    {"NORMAL", 3},     {"TEXCOORD_0", 2},
                {"TEXCOORD_1", 2}, {"TEXCOORD_2", 2}, {"TEXCOORD_3", 2}};

static int plain_material(gltf *g, const surface *face) {
    return gltf_add(g, "materials",
                    json_pack("{so sb s{s[ffff] sf sf}}", "name", json_text(face->name),
                              "doubleSided", 1, "pbrMetallicRoughness", "baseColorFactor",
                              face->front.x, face->front.y, face->front.z, 1.0, "metallicFactor",
                              0.0, "roughnessFactor", 0.9));
}

static slice *add_slice(gltf *g, sliced *cut, const surface *face, slice s, int material) {
    pool scratch = pool_in(command_context());
    size_t count = 3 * (size_t)s.triangle_count;
    uint32_t *corners = NEW(&scratch, uint32_t, count);
    for (size_t k = 0; k < count; k++) {
        corners[k] = face->triangles[3 * (size_t)s.first_triangle + k] - s.first_vertex;
    }
    int triangles =
        gltf_accessor(g, (gltf_array){corners, count, 1, GLTF_INDEX, GLTF_TRIANGLE_DATA, false});
    pool_free(&scratch);
    s.attributes = json_object();
    s.primitive = hold_json(&g->out->memory,
                            json_pack("{so si si}", "attributes", s.attributes, "indices",
                                      triangles, "material",
                                      material == GLTF_NONE ? plain_material(g, face) : material));
    GROW(&g->out->memory, cut->slices, (size_t)cut->count + 1);
    cut->slices[cut->count] = s;
    return &cut->slices[cut->count++];
}

void gltf_attribute(gltf *g, const slice *s, json_t *attributes, const char *name,
                    const float *values, uint32_t width) {
    gltf_array array = {values + (size_t)width * s->first_vertex,
                        s->vertex_count,
                        width,
                        GLTF_FLOAT,
                        GLTF_VERTEX_DATA,
                        !strcmp(name, "POSITION")};
    json_object_set_new(attributes, name, json_integer(gltf_accessor(g, array)));
}

/* glTF has one UV for each vertex, so a mesh whose corners disagree gets none. */
static void add_own_uvs(gltf *g, const mesh *shape, const slice *whole) {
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
        gltf_attribute(g, whole, whole->attributes, "TEXCOORD_0", uvs, 2);
    }
    pool_free(&scratch);
}

static const json_t *primitive_of(const document *doc, const mesh_part *part) {
    const json_t *shape = json_array_get(json_object_get(doc->root, "meshes"), part->file_mesh);
    return json_array_get(json_object_get(shape, "primitives"), part->file_primitive);
}

static const json_t *material_of(const document *doc, const mesh_part *part) {
    return json_object_get(primitive_of(doc, part), "material");
}

/* The input's values for every vertex of the mesh, and which of them the present run has. */
typedef struct gathered {
    pool memory;
    float *values[KEPT];
    bool present[KEPT];
} gathered;

static void keep_values(gathered *all, int k, const mesh *shape, const mesh_part *part,
                        number_array from) {
    size_t width = kept[k].width;
    if (!all->values[k]) {
        all->values[k] = NEW(&all->memory, float, width * shape->vertex_count);
        for (size_t i = 0; k == COLORS && i < width * shape->vertex_count; i++) {
            all->values[k][i] = 1;
        }
    }
    for (size_t v = 0; v < from.count; v++) {
        for (size_t i = 0; i < width && i < from.width; i++) {
            double value = from.values[v * from.width + i];
            all->values[k][(part->first_vertex + v) * width + i] =
                (float)(k == COLORS       ? clamp(value, 0, 1)
                        : isfinite(value) ? value
                                          : 0);
        }
    }
    all->present[k] = true;
}

static bool gather(gathered *all, document *doc, const mesh *shape, const mesh_part *part) {
    pool scratch = pool_in(command_context());
    primitive p;
    bool ok = primitive_open(&p, doc, &scratch, primitive_of(doc, part)) &&
              (p.vertex_count == part->vertex_count || fail("it has changed"));
    for (int k = 0; ok && k < KEPT; k++) {
        number_array from;
        ok = k == COLORS ? primitive_colors(&p, kept[k].name, &from)
                         : primitive_attribute(&p, kept[k].name, kept[k].width, &from);
        if (ok && from.values) {
            keep_values(all, k, shape, part, from);
        }
    }
    pool_free(&scratch);
    return ok;
}

/* Vertices at one point share a normal, unless the input has a hard edge there. */
static void keep_hard_edges(surface *face, const float *normals) {
    const double same_direction = 0.99;
    for (uint32_t v = 0; normals && v < face->vertex_count; v++) {
        if (dot(unit(load3(normals, v)), unit(load3(normals, face->twins[v]))) < same_direction) {
            face->twins[v] = v;
        }
    }
}

static bool cut_by_material(gltf *g, sliced *cut, surface *face, const mesh *shape, document *doc,
                            looks style) {
    gathered all = {.memory = pool_in(command_context())};
    const mesh_part *end = shape->parts + shape->part_count;
    bool ok = true;
    for (const mesh_part *first = shape->parts, *part = first; ok && part < end;) {
        ok = gather(&all, doc, shape, part++);
        const json_t *material = material_of(doc, first);
        if (!ok || (part < end && json_equal(material, material_of(doc, part)))) {
            continue;
        }
        slice run = {.first_vertex = first->first_vertex,
                     .vertex_count = (part < end ? part->first_vertex : shape->vertex_count) -
                                     first->first_vertex,
                     .first_triangle = first->first_triangle,
                     .triangle_count = (part < end ? part->first_triangle : shape->triangle_count) -
                                       first->first_triangle};
        if (run.triangle_count > 0) {
            const slice *s = add_slice(
                g, cut, face, run,
                material ? gltf_copy_material(g, doc->path, material, style.cloth) : GLTF_NONE);
            for (int k = 0; k < KEPT; k++) {
                if (all.present[k] && k != NORMALS && (k != COLORS || (material && style.colors))) {
                    gltf_attribute(g, s, s->attributes, kept[k].name, all.values[k], kept[k].width);
                }
            }
        }
        memset(all.present, 0, sizeof all.present);
        first = part;
    }
    keep_hard_edges(face, style.cloth ? NULL : all.values[NORMALS]);
    pool_free(&all.memory);
    return ok;
}

sliced gltf_slices(gltf *g, surface *face, const mesh *shape, looks style) {
    sliced cut = {0};
    const char *path = shape && style.materials ? shape->gltf_path : NULL;
    document *doc = path ? gltf_input(g, path) : NULL;
    bool dressed = false;
    for (uint32_t i = 0; doc && i < shape->part_count; i++) {
        dressed |= material_of(doc, &shape->parts[i]) != NULL;
    }
    if (dressed && cut_by_material(g, &cut, face, shape, doc, style)) {
        return cut;
    }
    if (dressed || (path && !doc)) {
        add_warning(g->told, "%s: the materials of %s are left out: %s", g->out->file.path, path,
                    failure_text());
    }
    cut = (sliced){0};
    const slice *whole = add_slice(
        g, &cut, face,
        (slice){.vertex_count = face->vertex_count, .triangle_count = face->triangle_count},
        GLTF_NONE);
    if (shape && style.cloth) {
        add_own_uvs(g, shape, whole);
    }
    return cut;
}

void gltf_add_target(slice *s, json_t *target) {
    if (!json_object_get(s->primitive, "targets")) {
        json_object_set_new(s->primitive, "targets", json_array());
    }
    json_array_append_new(json_object_get(s->primitive, "targets"), target);
}

int gltf_mesh(gltf *g, const char *name, sliced cut, uint32_t first_target, uint32_t target_count) {
    json_t *primitives = json_array();
    for (const slice *s = cut.slices; s < cut.slices + cut.count; s++) {
        json_t *copy = json_copy(s->primitive);
        const json_t *all = json_object_get(s->primitive, "targets");
        if (all) {
            json_t *some = json_array();
            for (uint32_t t = 0; t < target_count; t++) {
                json_array_append(some, json_array_get(all, first_target + t));
            }
            json_object_set_new(copy, "targets", some);
        }
        json_array_append_new(primitives, copy);
    }
    return gltf_add(g, "meshes",
                    json_pack("{so so}", "name", json_text(name), "primitives", primitives));
}
