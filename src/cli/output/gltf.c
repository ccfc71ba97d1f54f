#include "cli/output/gltf.h"

#include "cli/base/message.h"
#include "cli/output/report.h"

#include <stdlib.h>
#include <string.h>

static json_t *list_in(json_t *object, const char *name) {
    if (!json_object_get(object, name)) {
        json_object_set_new(object, name, json_array());
    }
    return json_object_get(object, name);
}

static int append(json_t *list, json_t *item) {
    if (json_array_append_new(list, item) != 0) {
        out_of_memory();
    }
    return (int)json_array_size(list) - 1;
}

int gltf_add(gltf *g, const char *list, json_t *item) {
    return append(list_in(g->root, list), item);
}

json_t *gltf_item(const gltf *g, const char *list, int index) {
    return json_array_get(json_object_get(g->root, list), (size_t)index);
}

/* Describes the next `size` bytes of the buffer, which is kept to whole words. */
static int add_view(gltf *g, size_t size, int target) {
    json_t *view = json_pack("{si sI sI}", "buffer", 0, "byteOffset", (json_int_t)g->buffer_size,
                             "byteLength", (json_int_t)size);
    if (target) {
        json_object_set_new(view, "target", json_integer(target));
    }
    g->buffer_size += (size + 3) / 4 * 4;
    if (!g->failed && g->buffer_size > UINT32_MAX) {
        failure_set("%s: it is past a GLB's limit of 4 GiB; write .pc2", g->out->file.path);
        g->failed = true;
    }
    return gltf_add(g, "bufferViews", view);
}

int gltf_view(gltf *g, const void *words, size_t count, int target) {
    int view = add_view(g, 4 * count, target);
    g->failed = g->failed || !file_write_words(&g->out->spool, words, count);
    return view;
}

int gltf_bytes(gltf *g, bytes data) {
    int view = add_view(g, data.size, 0);
    g->failed = g->failed || !file_write(&g->out->spool, data.data, data.size) ||
                !file_write(&g->out->spool, "\0\0", (4 - data.size % 4) % 4);
    return view;
}

static void add_range(json_t *accessor, gltf_array array) {
    const float *values = array.data;
    for (size_t k = 0; k < array.width; k++) {
        double least = HUGE_VAL;
        double most = -HUGE_VAL;
        for (size_t i = 0; i < array.count; i++) {
            least = lesser(values[i * array.width + k], least);
            most = greater(values[i * array.width + k], most);
        }
        append(list_in(accessor, "min"), json_real(clamp(least, -TWILL_HARD, TWILL_HARD)));
        append(list_in(accessor, "max"), json_real(clamp(most, -TWILL_HARD, TWILL_HARD)));
    }
}

int gltf_accessor(gltf *g, gltf_array array) {
    static const char *const types[] = {"MAT4", "SCALAR", "VEC2", "VEC3", "VEC4"};
    size_t words = array.count * array.width / (array.component == GLTF_SHORT ? 2 : 1);
    json_t *accessor =
        json_pack("{si si sI ss}", "bufferView", gltf_view(g, array.data, words, array.target),
                  "componentType", array.component, "count", (json_int_t)array.count, "type",
                  types[array.width % 16]);
    if (array.ranged) {
        add_range(accessor, array);
    }
    return gltf_add(g, "accessors", accessor);
}

int gltf_child(gltf *g, json_t *node) {
    int index = gltf_add(g, "nodes", node);
    append(list_in(gltf_item(g, "nodes", 0), "children"), json_integer(index));
    return index;
}

void gltf_channel(gltf *g, int node, const char *property, int times, int values, bool stepped) {
    if (!gltf_item(g, "animations", 0)) {
        gltf_add(g, "animations", json_pack("{ss}", "name", "twill"));
    }
    json_t *animation = gltf_item(g, "animations", 0);
    int sampler = append(list_in(animation, "samplers"),
                         json_pack("{si si ss*}", "input", times, "output", values, "interpolation",
                                   stepped ? "STEP" : NULL));
    append(list_in(animation, "channels"), json_pack("{si s{si ss}}", "sampler", sampler, "target",
                                                     "node", node, "path", property));
}

void gltf_fill_normals(surface *face) {
    for (uint32_t i = 0; i < face->vertex_count; i++) {
        if (!(fabs(norm(load3(face->normals, i)) - 1) < 1e-4)) {
            store3(face->normals, i, (vec3){0, 1, 0});
        }
    }
}

static bool copy_buffer(const gltf *g) {
    char block[1 << 16];
    for (uint64_t at = 0; at < g->buffer_size; at += sizeof block) {
        size_t size = (size_t)lesser(sizeof block, (double)(g->buffer_size - at));
        if (!spool_read(g->out, at, block, size) || !file_write(&g->out->file, block, size)) {
            return false;
        }
    }
    return true;
}

bool gltf_write(gltf *g) {
    const new_file *file = &g->out->file;
    if (g->failed || !file_flush(&g->out->spool)) {
        return false;
    }
    gltf_add(g, "buffers", json_pack("{sI}", "byteLength", (json_int_t)g->buffer_size));
    char *text = json_dumps(g->root, JSON_COMPACT | JSON_REAL_PRECISION(9));
    if (!text) {
        out_of_memory();
    }
    size_t length = strlen(text);
    size_t padded = (length + 3) / 4 * 4;
    uint64_t total = 28 + padded + g->buffer_size;
    const uint32_t head[] = {0x46546C67, 2, (uint32_t)total, (uint32_t)padded, 0x4E4F534A};
    const uint32_t buffer_head[] = {(uint32_t)g->buffer_size, 0x004E4942};
    bool ok = (total <= UINT32_MAX || fail("%s: it is past a GLB's limit of 4 GiB", file->path)) &&
              file_write_words(file, head, 5) && file_write(file, text, length) &&
              file_write(file, "   ", padded - length) && file_write_words(file, buffer_head, 2) &&
              copy_buffer(g);
    free(text);
    return ok;
}
