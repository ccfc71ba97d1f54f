/* Saving and loading. Each object has one function that passes its fields through a stream in
 * order, and that function serves all three directions, so they cannot disagree.
 *
 * A load runs it twice. STREAM_CHECK validates the bytes and may reserve memory, but changes no
 * state. STREAM_READ then overwrites the object, and cannot fail. Values are little-endian. */
#ifndef TWILL_BASE_STREAM_H
#define TWILL_BASE_STREAM_H

#include "base/rigid.h"

typedef enum stream_mode {
    STREAM_WRITE,
    STREAM_CHECK,
    STREAM_READ
} stream_mode;

typedef struct stream {
    stream_mode mode;
    uint8_t *out; /* NULL only counts the bytes */
    const uint8_t *in;
    size_t at, size;
    twill_status status; /* after a failure, calls do nothing and give 0 */
    const char *problem;
} stream;

/* Keeps the first failure. `problem` is a literal that ends the sentence "the snapshot ...". */
void twill_stream_fail(stream *s, twill_status status, const char *problem);

/* Gives `value` when writing, and otherwise the stored one, which must be at most `most`. Use it
 * for counts and flags that steer what follows, and assign the result only under STREAM_READ. */
uint32_t twill_stream_value(stream *s, uint32_t value, uint32_t most);

/* The same for a count of items that each take `item_bytes` or more of what is left. */
uint32_t twill_stream_count(stream *s, uint32_t count, uint32_t most, size_t item_bytes);

/* A value that must be the same on loading. */
void twill_stream_match(stream *s, uint64_t value, const char *problem);

/* Arrays, which STREAM_CHECK does not touch. Numbers must be finite; indices below `limit`. */
void twill_stream_reals(stream *s, void *reals, size_t count);
void twill_stream_floats(stream *s, float *floats, size_t count);
void twill_stream_doubles(stream *s, double *doubles, size_t count);
void twill_stream_indices(stream *s, uint32_t *indices, size_t count, uint64_t limit);
#define STREAM_ANY ((uint64_t)1 << 32)

/* `count` items of a type that is made of reals alone. */
#define STREAM_ITEMS(s, items, count)                                                              \
    twill_stream_reals(s, items, (size_t)(count) * sizeof *(items) / sizeof(real))

/* Gives the flag in the stream, and sets it under STREAM_READ. */
bool twill_stream_flag(stream *s, bool *flag);

/* A pose whose rotation must be of unit length. */
void twill_stream_rigid(stream *s, rigid *pose);

/* Runs `transfer` so that it reads under STREAM_CHECK too. `object` must then be a copy. */
typedef void transfer_function(void *object, stream *s);
void twill_stream_ahead(stream *s, transfer_function *transfer, void *object);

/* A saved object: a tag of 8 bytes, the version, the bits in a real, the whole length in 8 bytes,
 * the object's fields, and the hash of all that. */
typedef struct format {
    const char *name;
    char tag[9];
    uint32_t version;
} format;

/* As twill_world_save. */
twill_status twill_stream_save(const format *kind, transfer_function *transfer, void *object,
                               void *buffer, size_t capacity, size_t *bytes, twill_error *error);

/* Checks all that surrounds the fields, and reads them. An object that is thrown away on failure
 * needs no check first. */
twill_status twill_stream_load(const format *kind, transfer_function *transfer, void *object,
                               bool check_first, const void *buffer, size_t bytes,
                               twill_error *error);

/* The checksum, and the state hash. It takes 8 bytes at a time, since a host that rolls back pays
 * for it in every frame. Start with HASH_START. */
#define HASH_START 0xCBF29CE484222325ULL
uint64_t twill_hash(uint64_t hash, const void *bytes, size_t count);

#endif
