/* The container, the JSON and the extensions. */
#include "scene/gltf/document.h"

#include "scene/base/file.h"
#include "scene/base/limits.h"

#include <math.h>
#include <string.h>

enum {
    GLB_HEADER = 12,
    CHUNK_HEADER = 8
};

static size_t word_at(const char *at) {
    const unsigned char *b = (const unsigned char *)at;
    return b[0] | (size_t)b[1] << 8 | (size_t)b[2] << 16 | (size_t)b[3] << 24;
}

/* The first chunk is the JSON, and the second, if it is binary, the buffer. */
static bool split_glb(document *doc, bytes file, bytes *text) {
    if (file.size < GLB_HEADER + CHUNK_HEADER) {
        return refuse(doc->ctx, "it is cut short");
    }
    if (word_at(file.data + 4) != 2) {
        return refuse(doc->ctx, "it is a GLB of version %zu, and only 2 is read",
                      word_at(file.data + 4));
    }
    bytes chunks[2] = {0};
    for (size_t at = GLB_HEADER, i = 0; i < 2 && at + CHUNK_HEADER <= file.size; i++) {
        size_t size = word_at(file.data + at);
        if (memcmp(file.data + at + 4, i == 0 ? "JSON" : "BIN", 4) != 0) {
            break;
        }
        if (size > file.size - at - CHUNK_HEADER) {
            return refuse(doc->ctx, "it is cut short: a chunk has %zu of its %zu bytes",
                          file.size - at - CHUNK_HEADER, size);
        }
        chunks[i] = (bytes){file.data + at + CHUNK_HEADER, size};
        at += CHUNK_HEADER + (size + 3) / 4 * 4;
    }
    if (!chunks[0].data) {
        return refuse(doc->ctx, "its first chunk is not JSON");
    }
    text->size = strnlen(chunks[0].data, chunks[0].size); /* some writers pad it with zeros */
    text->data = memcpy(NEW(doc->memory, char, text->size + 1), chunks[0].data, text->size);
    doc->chunk = chunks[1];
    return true;
}

static bool parse_text(document *doc, bytes text) {
    pool scratch = pool_in(doc->ctx);
    bool ok = text_decode(&scratch, &text);
    json_error_t error;
    if (ok) {
        doc->root = json_loads(text_as_utf8(&scratch, text.data),
                               JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL, &error);
        ok = pool_hold(doc->memory, doc->root, release_json) || refuse_json(doc->ctx, &error, "");
    }
    pool_free(&scratch);
    return ok;
}

bool document_lists(const document *doc, const char *list, const char *name) {
    const json_t *names = json_object_get(doc->root, list);
    for (size_t i = 0; i < json_array_size(names); i++) {
        const char *listed = json_string_value(json_array_get(names, i));
        if (listed && !strcmp(listed, name)) {
            return true;
        }
    }
    return false;
}

/* A name that ends in _ stands for a family. Those change only how a mesh is lit and shaded. */
static const char *const supported[] = {"KHR_mesh_quantization",
                                        "EXT_mesh_gpu_instancing",
#ifdef TWILL_HAS_DRACO
                                        "KHR_draco_mesh_compression",
#endif
#ifdef TWILL_HAS_MESHOPT
                                        "EXT_meshopt_compression",
#endif
                                        "KHR_materials_",
                                        "KHR_texture_",
                                        "EXT_texture_",
                                        "MSFT_texture_",
                                        "KHR_lights_",
                                        "EXT_lights_"};

static bool is_supported(const char *name) {
    for (size_t i = 0; i < sizeof supported / sizeof *supported; i++) {
        size_t length = strlen(supported[i]);
        if (!strncmp(name, supported[i], length + (supported[i][length - 1] != '_'))) {
            return true;
        }
    }
    return false;
}

static bool check_requirements(const document *doc) {
    const json_t *version = json_object_get(json_object_get(doc->root, "asset"), "version");
    const char *text = json_is_string(version) ? json_string_value(version) : "none";
    if (text[0] != '2' && floor(json_number_value(version)) != 2) {
        return refuse(doc->ctx, "its asset.version is %.20s, and only glTF 2 is read", text);
    }
    const json_t *required = json_object_get(doc->root, "extensionsRequired");
    for (size_t i = 0; i < json_array_size(required); i++) {
        const char *name = json_string_value(json_array_get(required, i));
        if (name && !is_supported(name)) {
            return refuse(doc->ctx,
                          "it requires the extension %.80s, which this build does not support",
                          name);
        }
    }
    return true;
}

bool document_parse(document *doc, pool *memory, const char *path, bytes contents) {
    *doc = (document){
        .ctx = memory->ctx, .memory = memory, .path = path, .allowance = MAX_GLTF_NUMBERS};
    bool binary = contents.size >= 4 && !memcmp(contents.data, "glTF", 4);
    bytes text = contents;
    if ((binary && !split_glb(doc, contents, &text)) || !parse_text(doc, text) ||
        !check_requirements(doc)) {
        return false;
    }
    doc->buffers = NEW(memory, bytes, json_array_size(json_object_get(doc->root, "buffers")));
    doc->views = NEW(memory, bytes, json_array_size(json_object_get(doc->root, "bufferViews")));
    return true;
}

bool document_open(document *doc, pool *memory, const char *path) {
    bytes contents;
    return file_read(memory, path, MAX_MESH_BYTES, &contents) &&
           document_parse(doc, memory, path, contents);
}

static bool is_whole(const json_t *value) {
    double number = json_number_value(value);
    return json_is_number(value) && number >= 0 && number <= UINT32_MAX && number == floor(number);
}

json_t *document_item(const document *doc, const char *list, const json_t *index) {
    const json_t *items = json_object_get(doc->root, list);
    if (!is_whole(index)) {
        set_failure(doc->ctx, "an index into \"%s\" is missing, or is not a whole number", list);
        return NULL;
    }
    json_t *item = json_array_get(items, (size_t)json_number_value(index));
    if (!json_is_object(item)) {
        set_failure(doc->ctx, "it uses %s[%.0f], which is not among the %zu that it has", list,
                    json_number_value(index), json_array_size(items));
        return NULL;
    }
    return item;
}

bool document_whole(const document *doc, const json_t *object, const char *name, uint32_t *value) {
    const json_t *member = json_object_get(object, name);
    if (is_whole(member)) {
        *value = (uint32_t)json_number_value(member);
    }
    return !member || is_whole(member) ||
           refuse(doc->ctx, "%s must be a whole number from 0 to %u", name, UINT32_MAX);
}

bool document_numbers(const document *doc, const json_t *object, const char *name, double *values,
                      size_t count) {
    const json_t *list = json_object_get(object, name);
    bool ok = json_array_size(list) == count;
    for (size_t i = 0; ok && i < count; i++) {
        ok = json_is_number(json_array_get(list, i));
        values[i] = json_number_value(json_array_get(list, i));
    }
    return !list || ok || refuse(doc->ctx, "%s must be a list of %zu numbers", name, count);
}

const char *document_text(const json_t *object, const char *name) {
    const char *text = json_string_value(json_object_get(object, name));
    return text ? text : "";
}

json_t *document_extension(const json_t *object, const char *name) {
    return json_object_get(json_object_get(object, "extensions"), name);
}

bool document_spend(document *doc, double numbers) {
    doc->allowance -= numbers;
    return doc->allowance >= 0 ||
           refuse(doc->ctx, "it holds more numbers than the limit of %d", MAX_GLTF_NUMBERS);
}
