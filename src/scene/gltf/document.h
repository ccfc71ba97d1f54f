/* A glTF 2.0 file as it is stored: its JSON, and the arrays that the JSON describes.
 *
 * Jansson parses the JSON, and Draco and meshoptimizer decode what they compressed. No glTF library
 * stands between: Assimp rewrites what it reads, and TinyGLTF 2.7, as Debian builds it, refuses
 * both kinds of compression. Nothing is checked until it is used. */
#ifndef SCENE_DOCUMENT_H
#define SCENE_DOCUMENT_H

#include "scene/base/json.h"
#include "scene/base/text.h"

typedef struct document {
    context *ctx;
    pool *memory;
    const char *path;
    json_t *root;
    bytes chunk;            /* a GLB's own buffer */
    bytes *buffers, *views; /* each is loaded when it is first used */
    double allowance;       /* of numbers that may still be decoded */
} document;

/* All that it takes is in `memory`. */
bool document_open(document *doc, pool *memory, const char *path);
bool document_parse(document *doc, pool *memory, const char *path, bytes contents);

/* The top-level list's item that the number `index` refers to. NULL after a failure. */
json_t *document_item(const document *doc, const char *list, const json_t *index);

/* A member that is a whole number below 2^32. `value` is left alone if it is absent. */
bool document_whole(const document *doc, const json_t *object, const char *name, uint32_t *value);

/* The same for a list of `count` numbers. */
bool document_numbers(const document *doc, const json_t *object, const char *name, double *values,
                      size_t count);

/* A member's text, or "". */
const char *document_text(const json_t *object, const char *name);
json_t *document_extension(const json_t *object, const char *name);
bool document_lists(const document *doc, const char *list, const char *name);

/* The file that a URI names, or NULL if it holds its own data. */
const char *document_file(const document *doc, pool *memory, const char *uri);
bool document_uri(const document *doc, pool *memory, const char *uri, bytes *contents);
bool document_view(document *doc, const json_t *index, bytes *contents);

/* Counts decoding against the allowance, since a few bytes can describe billions of numbers. */
bool document_spend(document *doc, double numbers);

/* An accessor's elements, as the numbers that they stand for. */
typedef struct number_array {
    float *values;
    uint32_t count, width;
    uint32_t unit; /* the stored integer that would be 1 if normalised; 0 for floats */
    bool normalized;
} number_array;

bool document_array(document *doc, pool *memory, const json_t *index, uint32_t width,
                    number_array *out);

/* One of a mesh's primitives, with its Draco data decoded. */
typedef struct primitive {
    document *doc;
    pool *memory;
    const json_t *json;
    struct draco_mesh *draco; /* or NULL */
    uint32_t vertex_count;    /* 0 if it has no positions */
    float *positions;
} primitive;

bool primitive_open(primitive *p, document *doc, pool *memory, const json_t *json);

/* A value for each vertex, of `width` numbers, or of any width for 0. `out->values` is NULL if it
 * has no such attribute. */
bool primitive_attribute(const primitive *p, const char *name, uint32_t width, number_array *out);

/* A colour set, whose integers count as normalised even in a file that does not say so. */
bool primitive_colors(const primitive *p, const char *name, number_array *out);

/* Strips and fans become triangles. Points and lines give none. */
bool primitive_triangles(const primitive *p, const uint32_t **triangles, uint32_t *count);

#endif
