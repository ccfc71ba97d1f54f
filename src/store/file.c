#include "store/file.h"

#include "base/error.h"

#include <string.h>

enum {
    TAG_BYTES = 8,
    HEAD_BYTES = 24,
    HASH_BYTES = 8
};

twill_status twill_write_file(const format *kind, transfer_function *transfer, void *object,
                              void *buffer, size_t capacity, size_t *bytes, twill_error *error) {
    REQUIRE(bytes);
    stream counted = {.mode = STREAM_WRITE, .at = HEAD_BYTES + HASH_BYTES};
    transfer(object, &counted);
    if (buffer && capacity < counted.at)
        return REFUSE(error, "capacity is %llu, and the %s takes %llu bytes",
                      (unsigned long long)capacity, kind->name, (unsigned long long)counted.at);
    *bytes = counted.at;
    if (!buffer)
        return TWILL_OK;
    stream s = {.mode = STREAM_WRITE, .out = buffer, .at = TAG_BYTES};
    memcpy(buffer, kind->tag, TAG_BYTES);
    twill_stream_value(&s, kind->version, UINT32_MAX);
    twill_stream_value(&s, kind->bits, UINT32_MAX);
    twill_stream_long(&s, counted.at);
    transfer(object, &s);
    twill_stream_long(&s, twill_hash(HASH_START, buffer, s.at));
    return TWILL_OK;
}

twill_status twill_open_file(const format *kind, const void *buffer, size_t bytes, contents *found,
                             twill_error *error) {
    REQUIRE(buffer);
    if (bytes < HEAD_BYTES + HASH_BYTES)
        return FAIL(error, TWILL_BAD_DATA, "the %s is cut short: it has only %u bytes", kind->name,
                    (unsigned)bytes);
    if (memcmp(buffer, kind->tag, TAG_BYTES) != 0)
        return FAIL(error, TWILL_BAD_DATA, "the bytes are not a Twill %s", kind->name);
    stream s = {.mode = STREAM_READ, .in = buffer, .at = TAG_BYTES, .size = bytes};
    const uint32_t version = twill_stream_value(&s, 0, UINT32_MAX);
    const uint32_t bits = twill_stream_value(&s, 0, UINT32_MAX);
    const uint64_t length = twill_stream_long(&s, 0);
    if (version == 0 || version > kind->version)
        return FAIL(error, TWILL_BAD_DATA,
                    "the %s has version %u, and this library reads versions 1 to %u", kind->name,
                    version, kind->version);
    if (length != bytes)
        return FAIL(error, TWILL_BAD_DATA,
                    "the %s is cut short or damaged: it has %llu bytes, not %llu", kind->name,
                    (unsigned long long)bytes, (unsigned long long)length);
    s.at = bytes - HASH_BYTES;
    if (twill_stream_long(&s, 0) != twill_hash(HASH_START, buffer, bytes - HASH_BYTES))
        return FAIL(error, TWILL_BAD_DATA, "the %s is damaged: its checksum is wrong", kind->name);
    if (bits != 32 && bits != 64)
        return FAIL(error, TWILL_BAD_DATA, "the %s has %u-bit precision, which no Twill has",
                    kind->name, bits);
    *found = (contents){kind, version, bits, s.in + HEAD_BYTES, bytes - HEAD_BYTES - HASH_BYTES};
    return TWILL_OK;
}

twill_status twill_read_file(const contents *file, stream_mode mode, transfer_function *transfer,
                             void *object, twill_error *error) {
    stream s = {.mode = mode,
                .in = file->bytes,
                .size = file->size,
                .other_precision = file->bits != 8 * sizeof(real)};
    transfer(object, &s);
    twill_stream_close(&s, &(section){0, file->size});
    return s.status == TWILL_OK ? TWILL_OK
                                : FAIL(error, s.status, "the %s %s", file->kind->name, s.problem);
}
