/* What surrounds a saved object: a tag of 8 bytes, the version, the bits in a real, the whole
 * length in 8 bytes, the object's sections, and the hash of all that. */
#ifndef TWILL_STORE_FILE_H
#define TWILL_STORE_FILE_H

#include "base/stream.h"

typedef struct format {
    const char *name;
    char tag[9];
    uint32_t version; /* that is written; every older one is read */
    uint32_t bits;
} format;

/* The sections of a file. */
typedef struct contents {
    const format *kind;
    uint32_t version, bits;
    const uint8_t *bytes;
    size_t size;
} contents;

/* As twill_world_save. */
twill_status twill_write_file(const format *kind, transfer_function *transfer, void *object,
                              void *buffer, size_t capacity, size_t *bytes, twill_error *error);

/* Checks all that surrounds the sections. */
twill_status twill_open_file(const format *kind, const void *buffer, size_t bytes, contents *found,
                             twill_error *error);

/* One pass of `transfer` over all the sections. */
twill_status twill_read_file(const contents *file, stream_mode mode, transfer_function *transfer,
                             void *object, twill_error *error);

#endif
