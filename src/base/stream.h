/* Saving and loading. Each object has one function that passes its fields through a stream in
 * order, and that function serves all three directions, so they cannot disagree.
 *
 * A load runs it twice. STREAM_CHECK validates the bytes and may reserve memory, but changes no
 * state. STREAM_READ then overwrites the object, and cannot fail. Values are little-endian. */
#ifndef TWILL_BASE_STREAM_H
#define TWILL_BASE_STREAM_H

#include "base/hash.h"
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
    bool other_precision; /* the reals that are read are not of this library's size */
    twill_status status;  /* after a failure, calls do nothing and give 0 */
    const char *problem;
} stream;

/* Keeps the first failure. `problem` is a literal that ends the sentence "the snapshot ...". */
void twill_stream_fail(stream *s, twill_status status, const char *problem);

/* Gives `value` when writing, and otherwise the stored one, which must be at most `most`. Use it
 * for counts and flags that steer what follows, and assign the result only under STREAM_READ. */
uint32_t twill_stream_value(stream *s, uint32_t value, uint32_t most);

/* The same for a count of items that each take `item_bytes` or more of what is left. */
uint32_t twill_stream_count(stream *s, uint32_t count, uint32_t most, size_t item_bytes);

/* The same for any number of 8 bytes. */
uint64_t twill_stream_long(stream *s, uint64_t value);

/* And for one that is mostly small: 7 bits to a byte, lowest first, with 128 added if more follow.
 */
uint64_t twill_stream_short(stream *s, uint64_t value);

/* A value that must be the same on loading. */
void twill_stream_match(stream *s, uint64_t value, const char *problem);

/* Arrays, which STREAM_CHECK does not touch. Numbers must be finite; indices below `limit`. */
void twill_stream_reals(stream *s, void *reals, size_t count);
void twill_stream_floats(stream *s, float *floats, size_t count);
void twill_stream_doubles(stream *s, double *doubles, size_t count);
void twill_stream_indices(stream *s, uint32_t *indices, size_t count, uint64_t limit);
#define STREAM_ANY ((uint64_t)1 << 32)

/* Indices in 1 byte if `limit` is at most 256, in 2 if it is at most 65,536, and otherwise in 4. */
void twill_stream_narrow(stream *s, uint32_t *indices, size_t count, uint32_t limit);

/* `count` items of a type that is made of reals alone. */
#define STREAM_ITEMS(s, items, count)                                                              \
    twill_stream_reals(s, items, (size_t)(count) * sizeof *(items) / sizeof(real))

/* Gives the flag in the stream, and sets it under STREAM_READ. */
bool twill_stream_flag(stream *s, bool *flag);

/* A place that a float can hold, and a pose whose rotation must also be of unit length. */
void twill_stream_place(stream *s, place *at);
void twill_stream_rigid(stream *s, rigid *pose);

/* Runs `transfer` so that it reads under STREAM_CHECK too. `object` must then be a copy. */
typedef void transfer_function(void *object, stream *s);
void twill_stream_ahead(stream *s, transfer_function *transfer, void *object);

/* A section is a tag of 4 letters, the length of its contents in 8 bytes, and those. */
typedef struct section {
    size_t start, outer_size;
} section;

/* Writing opens the section if it is `present`. Reading opens it if it comes next, so a section
 * that a later release adds is simply absent from older files. Close it if this gives true. */
bool twill_stream_open(stream *s, const char *tag, bool present, section *opened);

/* The same for one that must be there. */
bool twill_stream_enter(stream *s, const char *tag, section *opened);

/* Refuses contents that have not been read or skipped. */
void twill_stream_close(stream *s, const section *opened);
void twill_stream_skip(stream *s);

/* Whether to go on to a field that older files lack, at the end of a section. */
static inline bool twill_stream_more(const stream *s) {
    return s->status == TWILL_OK && (s->mode == STREAM_WRITE || s->at < s->size);
}

/* A difference that wraps round, as 0, -1, 1, -2, ... become 0, 1, 2, 3, ...; and back. */
static inline uint32_t folded(uint32_t difference) {
    return difference << 1 ^ (0 - (difference >> 31));
}

static inline uint32_t unfolded(uint32_t code) {
    return code >> 1 ^ (0 - (code & 1));
}

/* Fails unless the memory was there. Gives whether the stream is still good. */
bool twill_stream_need(stream *s, bool reserved);

#endif
