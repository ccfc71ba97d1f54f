/* Any bytes give a sound mesh or a message, and the mesh's materials can be written. An input is a
 * glTF file, or a GLB's JSON and buffer with a zero between, which survives more kinds of edit. */
#include "cli/base/message.h"
#include "cli/output/gltf.h"
#include "fuzz.h"
#include "scene/gltf/reader.h"

#include <string.h>

enum {
    ALLOWANCE = 200000 /* keeps each run short, and reaches that limit */
};

static bytes contents;

static char *put_word(char *at, size_t word) {
    for (int k = 0; k < 4; k++) {
        *at++ = (char)(word >> 8 * k);
    }
    return at;
}

static bytes as_file(pool *memory, const uint8_t *data, size_t size) {
    const uint8_t *zero = memchr(data, 0, size);
    bytes file = {NEW(memory, char, size + 32), size};
    if (!zero || data[0] != '{') {
        memcpy(file.data, data, size);
        return file;
    }
    size_t text = (size_t)(zero - data);
    size_t padded = (text + 3) / 4 * 4;
    file.size = 28 + padded + size - text - 1;
    char *at = put_word(put_word(put_word(file.data, 0x46546C67), 2), file.size);
    at = (char *)memcpy(put_word(put_word(at, padded), 0x4E4F534A), data, text) + padded;
    memcpy(put_word(put_word(at, size - text - 1), 0x004E4942), zero + 1, size - text - 1);
    return file;
}

static bool names_a_file(const document *doc, const char *list) {
    const json_t *items = json_object_get(doc->root, list);
    for (size_t i = 0; i < json_array_size(items); i++) {
        const char *uri = document_text(json_array_get(items, i), "uri");
        if (uri[0] && document_file(doc, doc->memory, uri)) {
            return true;
        }
    }
    return false;
}

static bool open_input(document *doc, pool *memory) {
    bytes copy = {memcpy(NEW(memory, char, contents.size + 1), contents.data, contents.size),
                  contents.size};
    bool ok = document_parse(doc, memory, "input", copy) &&
              ((!names_a_file(doc, "buffers") && !names_a_file(doc, "images")) ||
               fail("no other file is to be read"));
    doc->allowance = ALLOWANCE;
    return ok;
}

static bool read_input(assembly *a) {
    document doc;
    return open_input(&doc, &a->scratch) && read_document(a, &doc);
}

static void check_mesh(const mesh *m) {
    for (size_t k = 0; k < 3 * (size_t)m->vertex_count; k++) {
        REQUIRE(isfinite(m->positions[k]) && isfinite(rest_positions(m)[k]));
        REQUIRE(!m->paint || (m->paint[k / 3] >= 0 && m->paint[k / 3] <= 1));
    }
    for (size_t k = 0; k < 3 * (size_t)m->triangle_count; k++) {
        REQUIRE(m->triangles[k] < m->vertex_count);
    }
    for (int step = 0; m->rig && step < 3; step++) {
        rig_pose(m->rig, 0.37 * step);
        for (size_t k = 0; k < (size_t)m->influences * m->vertex_count; k++) {
            REQUIRE(m->joints[k] < m->rig->joint_count && m->weights[k] >= 0 && m->weights[k] <= 1);
        }
    }
}

static void write_looks(const mesh *m, bool cloth) {
    static context told;
    output out = {.memory = pool_in(command_context()), .file.path = "output"};
    gltf_source from = {.copied = hold_json(&out.memory, json_object())};
    gltf g = {.out = &out,
              .root = hold_json(&out.memory, json_object()),
              .told = &told,
              .sources = &from};
    g.failed = true; /* so that no bytes are written */
    surface face = {.name = m->name,
                    .vertex_count = m->vertex_count,
                    .triangle_count = m->triangle_count,
                    .positions = m->positions};
    surface_connect(&out.memory, &face, m->triangles);
    REQUIRE(open_input(&from.doc, &out.memory));
    sliced cut = gltf_slices(&g, &face, m, (looks){cloth, true, true});
    uint32_t triangles = 0;
    for (uint32_t i = 0; i < cut.count; i++) {
        triangles += cut.slices[i].triangle_count;
    }
    REQUIRE(triangles == m->triangle_count);
    pool_free(&out.memory);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    pool memory = pool_in(command_context());
    contents = as_file(&memory, data, size);
    for (int animated = 0; animated < 2; animated++) {
        mesh m = {.name = "input"};
        failure_set("%s", "");
        if (asset_load(&memory, read_input, &(mesh_request){.animation = animated ? "Move" : NULL},
                       &m)) {
            check_mesh(&m);
            write_looks(&m, animated);
        } else {
            REQUIRE(failure_text()[0]);
        }
    }
    pool_free(&memory);
    return 0;
}
