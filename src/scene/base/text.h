/* Text as people save it. */
#ifndef SCENE_TEXT_H
#define SCENE_TEXT_H

#include "scene/base/pool.h"

#include <stdbool.h>
#include <stdint.h>

/* A file's contents. A zero follows the last byte. */
typedef struct bytes {
    char *data;
    size_t size;
} bytes;

/* Makes UTF-8 without a byte-order mark, with \n for every kind of line end. Fails on binary data.
 */
bool text_decode(pool *memory, bytes *text);

/* A copy that is valid UTF-8: any other byte is read as Latin-1. */
char *text_as_utf8(pool *memory, const char *text);

bool same_ignoring_case(const char *a, const char *b);
bool has_extension(const char *path, const char *extension);

/* The index of `name`, in any case, in a list that ends with NULL. Failing, it lists the names. */
bool choose(context *ctx, const char *name, const char *const *names, uint32_t *index);

/* Adds to a hash that starts as 0. */
uint64_t hash_bytes(uint64_t hash, const void *data, size_t size);

#endif
