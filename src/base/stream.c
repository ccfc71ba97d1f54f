#include "base/stream.h"

#include <string.h>

uint64_t twill_hash(uint64_t hash, const void *bytes, size_t count) {
    for (size_t k = 0; k < count; k++)
        hash = (hash ^ ((const uint8_t *)bytes)[k]) * 0x100000001B3ULL;
    return hash;
}

void twill_stream_fail(stream *s, twill_status status, const char *problem) {
    if (s->status == TWILL_OK) {
        s->status = status;
        s->problem = problem;
    }
}

static bool has_room(stream *s, size_t count, size_t item_bytes) {
    if (s->mode != STREAM_WRITE && item_bytes > 0 && count > (s->size - s->at) / item_bytes)
        twill_stream_fail(s, TWILL_BAD_DATA, "ends too soon");
    return s->status == TWILL_OK;
}

/* The caller has checked for room. */
static uint64_t pass(stream *s, uint64_t value, size_t bytes) {
    if (s->mode != STREAM_WRITE) {
        value = 0;
        for (size_t k = 0; k < bytes; k++)
            value |= (uint64_t)s->in[s->at + k] << 8 * k;
    } else if (s->out) {
        for (size_t k = 0; k < bytes; k++)
            s->out[s->at + k] = (uint8_t)(value >> 8 * k);
    }
    s->at += bytes;
    return value;
}

static void refuse_value(stream *s) {
    twill_stream_fail(s, TWILL_BAD_DATA, "holds a value that cannot be right");
}

uint32_t twill_stream_value(stream *s, uint32_t value, uint32_t most) {
    if (!has_room(s, 1, 4))
        return 0;
    value = (uint32_t)pass(s, value, 4);
    if (s->mode != STREAM_WRITE && value > most)
        refuse_value(s);
    return s->status == TWILL_OK ? value : 0;
}

uint32_t twill_stream_count(stream *s, uint32_t count, uint32_t most, size_t item_bytes) {
    count = twill_stream_value(s, count, most);
    return has_room(s, count, item_bytes) ? count : 0;
}

void twill_stream_match(stream *s, uint64_t value, const char *problem) {
    if (has_room(s, 1, 8) && pass(s, value, 8) != value)
        twill_stream_fail(s, TWILL_BAD_DATA, problem);
}

/* Words of 4 bytes are refused from `limit` up, after `mask`. */
static void pass_words(stream *s, void *words, size_t count, uint32_t mask, uint64_t limit) {
    if (!has_room(s, count, 4))
        return;
    if (s->mode == STREAM_WRITE && !s->out) {
        s->at += 4 * count;
        return;
    }
    stream own = *s; /* which the compiler can keep in registers */
    bool sound = true;
    for (size_t k = 0; k < count; k++) {
        uint32_t word = 0;
        if (own.mode == STREAM_WRITE)
            memcpy(&word, (char *)words + 4 * k, 4);
        word = (uint32_t)pass(&own, word, 4);
        sound &= (word & mask) < limit;
        if (own.mode == STREAM_READ)
            memcpy((char *)words + 4 * k, &word, 4);
    }
    s->at = own.at;
    if (!sound && s->mode != STREAM_WRITE)
        refuse_value(s);
}

void twill_stream_indices(stream *s, uint32_t *indices, size_t count, uint64_t limit) {
    pass_words(s, indices, count, UINT32_MAX, limit);
}

void twill_stream_floats(stream *s, float *floats, size_t count) {
    const uint32_t exponent = 0x7F800000;
    pass_words(s, floats, count, exponent, exponent);
}

void twill_stream_doubles(stream *s, double *doubles, size_t count) {
    const uint64_t exponent = 0x7FF0000000000000;
    if (!has_room(s, count, 8))
        return;
    for (size_t k = 0; k < count; k++) {
        uint64_t word = 0;
        if (s->mode == STREAM_WRITE)
            memcpy(&word, doubles + k, 8);
        word = pass(s, word, 8);
        if (s->mode != STREAM_WRITE && (word & exponent) == exponent)
            refuse_value(s);
        if (s->mode == STREAM_READ)
            memcpy(doubles + k, &word, 8);
    }
}

void twill_stream_reals(stream *s, void *reals, size_t count) {
#ifdef TWILL_DOUBLE
    twill_stream_doubles(s, reals, count);
#else
    twill_stream_floats(s, reals, count);
#endif
}
