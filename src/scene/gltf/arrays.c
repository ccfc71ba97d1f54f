/* Accessors, and the attributes and triangles of a primitive. */
#include "scene/base/vector.h"
#include "scene/gltf/document.h"
#include "scene/gltf/draco.h"

#include <string.h>

typedef struct component {
    uint32_t code, size;
    uint32_t unit; /* the largest value of an integer */
    bool has_sign;
} component;

static const component components[] = {{5120, 1, INT8_MAX, true},    {5121, 1, UINT8_MAX, false},
                                       {5122, 2, INT16_MAX, true},   {5123, 2, UINT16_MAX, false},
                                       {5125, 4, UINT32_MAX, false}, {5126, 4, 0, true}};

static bool find_component(const document *doc, const json_t *object, component *found) {
    double code = json_number_value(json_object_get(object, "componentType"));
    for (size_t i = 0; i < sizeof components / sizeof *components; i++) {
        *found = components[i];
        if (found->code == code) {
            return true;
        }
    }
    return refuse(doc->ctx, "its componentType of %g is not one of glTF's", code);
}

static double component_at(const char *at, component type) {
    uint32_t bits = 0;
    for (uint32_t k = 0; k < type.size; k++) {
        bits |= (uint32_t)(unsigned char)at[k] << 8 * k;
    }
    if (type.unit == 0) {
        float value;
        memcpy(&value, &bits, sizeof value);
        return value;
    }
    return type.has_sign && bits > type.unit ? bits - 2 * (type.unit + 1.0) : bits;
}

/* Elements in a buffer view. */
typedef struct run {
    const char *data;
    size_t stride;
    component type;
} run;

static bool find_run(document *doc, const json_t *object, uint32_t count, uint32_t width,
                     run *out) {
    const json_t *index = json_object_get(object, "bufferView");
    bytes view;
    uint32_t offset = 0;
    uint32_t stride = 0;
    if (!document_view(doc, index, &view) || !document_whole(doc, object, "byteOffset", &offset) ||
        !document_whole(doc, document_item(doc, "bufferViews", index), "byteStride", &stride)) {
        return false;
    }
    uint32_t size = width * out->type.size;
    out->stride = stride ? stride : size;
    double end = offset + (count ? (count - 1.0) * (double)out->stride + size : 0);
    if (end > (double)view.size) {
        return refuse(doc->ctx, "it ends at byte %.0f of a buffer view of %zu", end, view.size);
    }
    out->data = view.data + offset;
    return true;
}

static void copy_element(run from, size_t element, const number_array *to, size_t place) {
    for (size_t k = 0; k < to->width; k++) {
        to->values[place * to->width + k] =
            (float)component_at(from.data + element * from.stride + k * from.type.size, from.type);
    }
}

static bool apply_sparse(document *doc, const json_t *sparse, component type,
                         const number_array *out) {
    const json_t *where = json_object_get(sparse, "indices");
    uint32_t count = 0;
    run places;
    run values = {.type = type};
    if (!document_whole(doc, sparse, "count", &count) ||
        !document_spend(doc, (double)count * out->width) ||
        !find_component(doc, where, &places.type) || !find_run(doc, where, count, 1, &places) ||
        !find_run(doc, json_object_get(sparse, "values"), count, out->width, &values)) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        double place = component_at(places.data + i * places.stride, places.type);
        if (!(place >= 0 && place < out->count)) {
            return refuse(doc->ctx, "it sets element %.0f, but there are %u", place, out->count);
        }
        copy_element(values, i, out, (size_t)place);
    }
    return true;
}

/* Fills all but the values. */
static bool describe(const document *doc, const json_t *accessor, uint32_t width, component *type,
                     number_array *out) {
    static const char *const names[] = {"MAT4", "SCALAR", "VEC2", "VEC3", "VEC4"};
    *out = (number_array){.normalized = json_is_true(json_object_get(accessor, "normalized"))};
    const char *name = document_text(accessor, "type");
    for (uint32_t i = 0; i < 5; i++) {
        out->width = strcmp(name, names[i]) != 0 ? out->width : i ? i : 16;
    }
    if (out->width == 0 || (width ? out->width != width : out->width == 16)) {
        return refuse(doc->ctx, "its type is \"%.20s\", where %s is needed", name,
                      width ? names[width % 16] : "a vector");
    }
    bool ok =
        find_component(doc, accessor, type) && document_whole(doc, accessor, "count", &out->count);
    out->unit = type->unit;
    return ok;
}

static bool make_room(document *doc, pool *memory, number_array *out) {
    if (!document_spend(doc, (double)out->count * out->width)) {
        return false;
    }
    out->values = NEW(memory, float, (size_t)out->count * out->width);
    return true;
}

static void normalize(number_array *out) {
    for (size_t i = 0; out->unit && i < (size_t)out->count * out->width; i++) {
        out->values[i] = (float)greater((double)out->values[i] / out->unit, -1);
    }
    out->normalized = true;
}

/* With no buffer view, the elements start as zeros. */
static bool decode(document *doc, pool *memory, const json_t *accessor, uint32_t width,
                   number_array *out) {
    const json_t *sparse = json_object_get(accessor, "sparse");
    run stored = {0};
    if (!describe(doc, accessor, width, &stored.type, out) ||
        (json_object_get(accessor, "bufferView") &&
         !find_run(doc, accessor, out->count, out->width, &stored)) ||
        !make_room(doc, memory, out)) {
        return false;
    }
    for (size_t i = 0; stored.data && i < out->count; i++) {
        copy_element(stored, i, out, i);
    }
    if (sparse && !apply_sparse(doc, sparse, stored.type, out)) {
        return refuse_in(doc->ctx, "sparse");
    }
    if (out->normalized) {
        normalize(out);
    }
    return true;
}

bool document_array(document *doc, pool *memory, const json_t *index, uint32_t width,
                    number_array *out) {
    const json_t *accessor = document_item(doc, "accessors", index);
    return accessor && (decode(doc, memory, accessor, width, out) ||
                        refuse_in(doc->ctx, "accessors[%.0f]", json_number_value(index)));
}

#ifdef TWILL_HAS_DRACO
static const json_t *draco_of(const primitive *p) {
    return document_extension(p->json, "KHR_draco_mesh_compression");
}

static bool unpack_draco(primitive *p) {
    bytes packed;
    if (!document_view(p->doc, json_object_get(draco_of(p), "bufferView"), &packed) ||
        !document_spend(p->doc, (double)packed.size)) {
        return false;
    }
    twill_status status = draco_decode(packed.data, packed.size, &p->draco, &p->vertex_count);
    if (status == TWILL_OUT_OF_MEMORY) {
        return lacks_memory(p->doc->ctx);
    }
    return pool_hold(p->memory, p->draco, draco_release) ||
           refuse(p->doc->ctx, "its KHR_draco_mesh_compression data is damaged");
}

static bool attribute_in_draco(const primitive *p, const char *name, const json_t *index,
                               uint32_t width, number_array *out) {
    const json_t *accessor = document_item(p->doc, "accessors", index);
    uint32_t id = 0;
    component type;
    bool integers = false;
    if (!accessor || !describe(p->doc, accessor, width, &type, out) ||
        !document_whole(p->doc, json_object_get(draco_of(p), "attributes"), name, &id)) {
        return false;
    }
    out->count = p->vertex_count;
    if (!make_room(p->doc, p->memory, out)) {
        return false;
    }
    if (!draco_attribute(p->draco, id, out->width, out->values, &integers)) {
        return refuse(p->doc->ctx, "its KHR_draco_mesh_compression data lacks it");
    }
    out->unit = integers ? out->unit : 0;
    if (out->normalized) {
        normalize(out);
    }
    return true;
}
#endif

static bool read_attribute(const primitive *p, const char *name, uint32_t width,
                           number_array *out) {
    const json_t *index = json_object_get(json_object_get(p->json, "attributes"), name);
    *out = (number_array){0};
#ifdef TWILL_HAS_DRACO
    if (index && json_object_get(json_object_get(draco_of(p), "attributes"), name)) {
        return attribute_in_draco(p, name, index, width, out) || refuse_in(p->doc->ctx, "%s", name);
    }
#endif
    return !index || document_array(p->doc, p->memory, index, width, out) ||
           refuse_in(p->doc->ctx, "%s", name);
}

bool primitive_open(primitive *p, document *doc, pool *memory, const json_t *json) {
    *p = (primitive){.doc = doc, .memory = memory, .json = json};
#ifdef TWILL_HAS_DRACO
    if (draco_of(p) && !unpack_draco(p)) {
        return false;
    }
#endif
    number_array positions;
    if (!read_attribute(p, "POSITION", 3, &positions)) {
        return false;
    }
    if (p->draco && positions.count != p->vertex_count) {
        return refuse(doc->ctx, "it has %u positions for %u vertices", positions.count,
                      p->vertex_count);
    }
    p->positions = positions.values;
    p->vertex_count = positions.count;
    return true;
}

bool primitive_attribute(const primitive *p, const char *name, uint32_t width, number_array *out) {
    return read_attribute(p, name, width, out) &&
           (!out->values || out->count == p->vertex_count ||
            refuse(p->doc->ctx, "%s has %u values for %u vertices", name, out->count,
                   p->vertex_count));
}

bool primitive_colors(const primitive *p, const char *name, number_array *out) {
    bool ok = primitive_attribute(p, name, 0, out);
    if (ok && out->values && !out->normalized) {
        normalize(out);
    }
    return ok;
}

/* A float holds every index below the limit on vertices exactly. */
static bool read_indices(const primitive *p, uint32_t **indices, uint32_t *count) {
    const json_t *index = json_object_get(p->json, "indices");
    number_array listed = {.count = p->vertex_count};
    if (index && !document_array(p->doc, p->memory, index, 1, &listed)) {
        return refuse_in(p->doc->ctx, "indices");
    }
    *count = listed.count;
    *indices = NEW(p->memory, uint32_t, listed.count);
    for (uint32_t i = 0; i < listed.count; i++) {
        (*indices)[i] = listed.values ? (uint32_t)clamp(listed.values[i], 0, UINT32_MAX) : i;
    }
    return true;
}

enum {
    TRIANGLES = 4,
    STRIP = 5,
    FAN = 6
};

bool primitive_triangles(const primitive *p, const uint32_t **triangles, uint32_t *count) {
    uint32_t mode = TRIANGLES;
    uint32_t *indices = NULL;
    uint32_t listed = 0;
    *count = 0;
    if (!document_whole(p->doc, p->json, "mode", &mode) ||
        (mode > FAN && !refuse(p->doc->ctx, "its mode of %u is not one of glTF's", mode))) {
        return false;
    }
    if (mode < TRIANGLES) {
        return true;
    }
#ifdef TWILL_HAS_DRACO
    if (p->draco) {
        *count = draco_triangle_count(p->draco);
        *triangles = indices = NEW(p->memory, uint32_t, 3 * (size_t)*count);
        draco_triangles(p->draco, indices);
        return true;
    }
#endif
    if (!read_indices(p, &indices, &listed)) {
        return false;
    }
    if (mode == TRIANGLES || listed < 3 || listed - 2 > TWILL_MAX_TRIANGLES) {
        *triangles = indices;
        *count = listed / 3;
        return mode == TRIANGLES || listed < 3 ||
               refuse(p->doc->ctx, "it is past the limit of %u triangles", TWILL_MAX_TRIANGLES);
    }
    *count = listed - 2;
    uint32_t *corners = NEW(p->memory, uint32_t, 3 * (size_t)*count);
    for (size_t t = 0; t < *count; t++) {
        size_t odd = mode == STRIP ? t % 2 : 0;
        corners[3 * t] = indices[mode == STRIP ? t + odd : 0];
        corners[3 * t + 1] = indices[t + 1 - odd];
        corners[3 * t + 2] = indices[t + 2];
    }
    *triangles = corners;
    return true;
}
