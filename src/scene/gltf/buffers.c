/* Where the bytes are: URIs, buffers and buffer views. */
#include "scene/base/file.h"
#include "scene/base/limits.h"
#include "scene/gltf/document.h"

#include <ctype.h>
#include <netinet/in.h>
#include <resolv.h> /* for its base64 decoder alone */
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#ifdef TWILL_HAS_MESHOPT
#include <meshoptimizer.h>
#endif

const char *document_file(const document *doc, pool *memory, const char *uri) {
    if (!strncasecmp(uri, "data:", 5)) {
        return NULL;
    }
    char *name = pool_text(memory, uri);
    char *to = name;
    for (const char *c = uri; *c; c++, to++) {
        *to = *c;
        if (*c == '%' && isxdigit((unsigned char)c[1]) && isxdigit((unsigned char)c[2])) {
            *to = (char)strtol((char[]){c[1], c[2], 0}, NULL, 16);
            c += 2;
        }
    }
    *to = 0;
    return path_beside(memory, doc->path, name);
}

bool document_uri(const document *doc, pool *memory, const char *uri, bytes *contents) {
    const char *path = document_file(doc, memory, uri);
    if (path) {
        return strstr(uri, "://")
                   ? refuse(doc->ctx, "%.200s: it is an address, and only files are read", uri)
                   : file_read(memory, path, MAX_MESH_BYTES, contents);
    }
    const char *text = strstr(uri, ";base64,");
    size_t room = strlen(uri);
    contents->data = NEW(memory, char, room);
    int size =
        text ? b64_pton(text + strlen(";base64,"), (unsigned char *)contents->data, room) : -1;
    contents->size = (size_t)size;
    return size >= 0 || refuse(doc->ctx, "its data URI is not base64");
}

static bool load_buffer(document *doc, const json_t *index, bytes *contents) {
    const json_t *buffer = document_item(doc, "buffers", index);
    if (!buffer) {
        return false;
    }
    size_t number = (size_t)json_number_value(index);
    const char *uri = document_text(buffer, "uri");
    *contents = doc->buffers[number];
    if (contents->data) {
        return true;
    }
    *contents = doc->chunk;
    if (!uri[0] && (number > 0 || !doc->chunk.data)) {
        return refuse(doc->ctx, "buffers[%zu] has no data", number);
    }
    if (uri[0] && (!document_uri(doc, doc->memory, uri, contents) ||
                   !document_spend(doc, (double)contents->size / 16))) {
        return refuse_in(doc->ctx, "buffers[%zu]", number);
    }
    doc->buffers[number] = *contents;
    return true;
}

/* Of a view, or of the extension that holds its compressed form. */
static bool slice(document *doc, const json_t *view, bytes *contents) {
    bytes buffer;
    uint32_t offset = 0;
    uint32_t length = 0;
    if (!document_whole(doc, view, "byteOffset", &offset) ||
        !document_whole(doc, view, "byteLength", &length) ||
        !load_buffer(doc, json_object_get(view, "buffer"), &buffer)) {
        return false;
    }
    if ((uint64_t)offset + length > buffer.size) {
        return refuse(doc->ctx, "it ends at byte %llu of a buffer of %zu",
                      (unsigned long long)offset + length, buffer.size);
    }
    *contents = (bytes){buffer.data + offset, length};
    return true;
}

#ifdef TWILL_HAS_MESHOPT
/* The decoders assert the sizes that the extension's specification asks for. */
static bool decode_mode(const char *mode, void *out, size_t count, size_t stride, bytes packed) {
    const unsigned char *in = (const unsigned char *)packed.data;
    if (!strcmp(mode, "ATTRIBUTES")) {
        return stride > 0 && stride <= 256 && stride % 4 == 0 &&
               meshopt_decodeVertexBuffer(out, count, stride, in, packed.size) == 0;
    }
    if (stride != 2 && stride != 4) {
        return false;
    }
    if (!strcmp(mode, "TRIANGLES")) {
        return count % 3 == 0 &&
               meshopt_decodeIndexBuffer(out, count, stride, in, packed.size) == 0;
    }
    return !strcmp(mode, "INDICES") &&
           meshopt_decodeIndexSequence(out, count, stride, in, packed.size) == 0;
}

static bool undo_filter(const char *filter, void *data, size_t count, size_t stride) {
    if (!strcmp(filter, "OCTAHEDRAL") && (stride == 4 || stride == 8)) {
        meshopt_decodeFilterOct(data, count, stride);
    } else if (!strcmp(filter, "QUATERNION") && stride == 8) {
        meshopt_decodeFilterQuat(data, count, stride);
    } else if (!strcmp(filter, "EXPONENTIAL") && stride % 4 == 0) {
        meshopt_decodeFilterExp(data, count, stride);
    } else {
        return !filter[0] || !strcmp(filter, "NONE");
    }
    return true;
}

static bool load_view(document *doc, const json_t *view, bytes *contents) {
    const json_t *how = document_extension(view, "EXT_meshopt_compression");
    if (!how) {
        return slice(doc, view, contents);
    }
    bytes packed;
    uint32_t count = 0;
    uint32_t stride = 0;
    if (!slice(doc, how, &packed) || !document_whole(doc, how, "count", &count) ||
        !document_whole(doc, how, "byteStride", &stride) ||
        !document_spend(doc, (double)count * stride / 4)) {
        return false;
    }
    contents->size = (size_t)count * stride;
    contents->data = NEW(doc->memory, char, contents->size);
    return (decode_mode(document_text(how, "mode"), contents->data, count, stride, packed) &&
            undo_filter(document_text(how, "filter"), contents->data, count, stride)) ||
           refuse(doc->ctx, "its EXT_meshopt_compression data is damaged");
}
#else
static bool load_view(document *doc, const json_t *view, bytes *contents) {
    return slice(doc, view, contents);
}
#endif

bool document_view(document *doc, const json_t *index, bytes *contents) {
    const json_t *view = document_item(doc, "bufferViews", index);
    if (!view) {
        return false;
    }
    size_t number = (size_t)json_number_value(index);
    *contents = doc->views[number];
    if (!contents->data && !load_view(doc, view, contents)) {
        return refuse_in(doc->ctx, "bufferViews[%zu]", number);
    }
    doc->views[number] = *contents;
    return true;
}
