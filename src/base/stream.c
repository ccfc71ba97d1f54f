#include "base/stream.h"

#include "base/error.h"

#include <string.h>

/* Compilers turn each of these into one move. */
static uint32_t load_word(const uint8_t *at) {
    return at[0] | (uint32_t)at[1] << 8 | (uint32_t)at[2] << 16 | (uint32_t)at[3] << 24;
}

static void store_word(uint8_t *at, uint32_t word) {
    const uint8_t bytes[4] = {(uint8_t)word, (uint8_t)(word >> 8), (uint8_t)(word >> 16),
                              (uint8_t)(word >> 24)};
    memcpy(at, bytes, 4);
}

/* One to one in the hash and in the word, so a change to a single word always shows. */
static uint64_t mixed(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * 0x9E3779B97F4A7C15ULL;
    return hash ^ hash >> 32;
}

uint64_t twill_hash(uint64_t hash, const void *bytes, size_t count) {
    const uint8_t *at = bytes;
    for (; count >= 8; count -= 8, at += 8)
        hash = mixed(hash, load_word(at) | (uint64_t)load_word(at + 4) << 32);
    for (; count > 0; count--)
        hash = mixed(hash, *at++);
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
    const size_t bytes = 4 * count;
    uint8_t *own = words;
    uint32_t largest = 0;
    if (s->mode != STREAM_WRITE) {
        const uint8_t *in = s->in + s->at;
        for (size_t k = 0; k < bytes; k += 4)
            largest = (load_word(in + k) & mask) > largest ? load_word(in + k) & mask : largest;
        for (size_t k = 0, end = s->mode == STREAM_READ ? bytes : 0; k < end; k += 4)
            memcpy(own + k, &(uint32_t){load_word(in + k)}, 4);
        if (count > 0 && largest >= limit)
            refuse_value(s);
    } else if (s->out) {
        uint8_t *out = s->out + s->at;
        for (size_t k = 0; k < bytes; k += 4) {
            uint32_t word = 0;
            memcpy(&word, own + k, 4);
            store_word(out + k, word);
        }
    }
    s->at += bytes;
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

bool twill_stream_flag(stream *s, bool *flag) {
    const bool value = twill_stream_value(s, *flag, 1) != 0;
    if (s->mode == STREAM_READ)
        *flag = value;
    return value;
}

void twill_stream_ahead(stream *s, transfer_function *transfer, void *object) {
    const stream_mode mode = s->mode;
    s->mode = mode == STREAM_CHECK ? STREAM_READ : mode;
    transfer(object, s);
    s->mode = mode;
}

static void transfer_turn(void *object, stream *s) {
    quat *turn = object;
    STREAM_ITEMS(s, turn, 1);
    if (s->mode == STREAM_READ &&
        !(real_abs(vec3_dot(turn->v, turn->v) + turn->w * turn->w - 1) < REAL(0.01)))
        refuse_value(s);
}

void twill_stream_rigid(stream *s, rigid *pose) {
    quat turn = pose->turn;
    twill_stream_doubles(s, (double *)&pose->origin, 3);
    twill_stream_ahead(s, transfer_turn, &turn);
    if (s->mode == STREAM_READ)
        pose->turn = turn;
}

enum {
    TAG_BYTES = 8,
    HEAD_BYTES = 24,
    HASH_BYTES = 8
};

twill_status twill_stream_save(const format *kind, transfer_function *transfer, void *object,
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
    pass(&s, kind->version, 4);
    pass(&s, 8 * sizeof(real), 4);
    pass(&s, counted.at, 8);
    transfer(object, &s);
    pass(&s, twill_hash(HASH_START, buffer, s.at), HASH_BYTES);
    return TWILL_OK;
}

static twill_status check_wrapping(const format *kind, const void *buffer, size_t bytes,
                                   twill_error *error) {
    if (bytes < HEAD_BYTES + HASH_BYTES)
        return FAIL(error, TWILL_BAD_DATA, "the %s is cut short: it has only %u bytes", kind->name,
                    (unsigned)bytes);
    if (memcmp(buffer, kind->tag, TAG_BYTES) != 0)
        return FAIL(error, TWILL_BAD_DATA, "the bytes are not a Twill %s", kind->name);
    stream s = {.mode = STREAM_READ, .in = buffer, .at = TAG_BYTES};
    const uint32_t version = (uint32_t)pass(&s, 0, 4);
    const uint32_t precision = (uint32_t)pass(&s, 0, 4);
    const uint64_t length = pass(&s, 0, 8);
    if (version != kind->version)
        return FAIL(error, TWILL_BAD_DATA,
                    "the %s has version %u, and this library reads version %u", kind->name, version,
                    kind->version);
    if (length != bytes)
        return FAIL(error, TWILL_BAD_DATA,
                    "the %s is cut short or damaged: it has %llu bytes, not %llu", kind->name,
                    (unsigned long long)bytes, (unsigned long long)length);
    s.at = bytes - HASH_BYTES;
    if (pass(&s, 0, HASH_BYTES) != twill_hash(HASH_START, buffer, bytes - HASH_BYTES))
        return FAIL(error, TWILL_BAD_DATA, "the %s is damaged: its checksum is wrong", kind->name);
    if (precision != 8 * sizeof(real))
        return FAIL(error, TWILL_BAD_DATA, "the %s has %u-bit precision, and this library has %u",
                    kind->name, precision, (unsigned)(8 * sizeof(real)));
    return TWILL_OK;
}

twill_status twill_stream_load(const format *kind, transfer_function *transfer, void *object,
                               bool check_first, const void *buffer, size_t bytes,
                               twill_error *error) {
    REQUIRE(buffer);
    TRY(check_wrapping(kind, buffer, bytes, error));
    for (int turn = check_first ? STREAM_CHECK : STREAM_READ; turn <= STREAM_READ; turn++) {
        stream s = {
            .mode = (stream_mode)turn, .in = buffer, .at = HEAD_BYTES, .size = bytes - HASH_BYTES};
        transfer(object, &s);
        if (s.at != s.size)
            twill_stream_fail(&s, TWILL_BAD_DATA, "has bytes left over");
        if (s.status != TWILL_OK)
            return FAIL(error, s.status, "the %s %s", kind->name, s.problem);
    }
    return TWILL_OK;
}
