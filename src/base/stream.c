#include "base/stream.h"

#include "base/error.h"

#include <float.h>
#include <string.h>

static void store_word(uint8_t *at, uint32_t word) {
    const uint8_t bytes[4] = {(uint8_t)word, (uint8_t)(word >> 8), (uint8_t)(word >> 16),
                              (uint8_t)(word >> 24)};
    memcpy(at, bytes, 4);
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

uint64_t twill_stream_long(stream *s, uint64_t value) {
    return has_room(s, 1, 8) ? pass(s, value, 8) : 0;
}

uint64_t twill_stream_short(stream *s, uint64_t value) {
    uint64_t read = 0;
    for (unsigned shift = 0; shift < 64 && has_room(s, 1, 1); shift += 7) {
        const uint64_t byte = pass(s, (value >> shift & 127) | (value >> shift > 127 ? 128 : 0), 1);
        read |= (byte & 127) << shift;
        if (byte < 128)
            return read;
    }
    refuse_value(s);
    return 0;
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

void twill_stream_narrow(stream *s, uint32_t *indices, size_t count, uint32_t limit) {
    const size_t bytes = limit <= 1U << 8 ? 1 : limit <= 1U << 16 ? 2 : 4;
    if (!has_room(s, count, bytes))
        return;
    for (size_t k = 0; k < count; k++) {
        const uint64_t index = pass(s, s->mode == STREAM_WRITE ? indices[k] : 0, bytes);
        if (s->mode != STREAM_WRITE && index >= limit)
            refuse_value(s);
        if (s->mode == STREAM_READ)
            indices[k] = (uint32_t)index;
    }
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

static void convert_reals(stream *s, real *reals, size_t count) {
    const size_t bytes = sizeof(real) == 4 ? 8 : 4;
    for (size_t k = 0; has_room(s, count - k, bytes) && k < count; k++) {
        const uint64_t word = pass(s, 0, bytes);
        double wide = 0;
        float narrow = 0;
        memcpy(&wide, &word, sizeof wide);
        memcpy(&narrow, &(uint32_t){(uint32_t)word}, sizeof narrow);
        const double value = bytes == 8 ? wide : narrow;
        if (!(fabs(value) <= FLT_MAX))
            refuse_value(s);
        else if (s->mode == STREAM_READ)
            reals[k] = (real)value;
    }
}

void twill_stream_reals(stream *s, void *reals, size_t count) {
    if (s->other_precision)
        convert_reals(s, reals, count);
    else if (sizeof(real) == sizeof(double))
        twill_stream_doubles(s, reals, count);
    else
        twill_stream_floats(s, reals, count);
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

static void transfer_place(void *object, stream *s) {
    place *at = object;
    twill_stream_doubles(s, (double *)at, 3);
    if (s->mode == STREAM_READ && !(fabs(at->x) + fabs(at->y) + fabs(at->z) < 1e30))
        refuse_value(s);
}

void twill_stream_place(stream *s, place *at) {
    place copy = *at;
    twill_stream_ahead(s, transfer_place, &copy);
    if (s->mode == STREAM_READ)
        *at = copy;
}

void twill_stream_rigid(stream *s, rigid *pose) {
    quat turn = pose->turn;
    twill_stream_place(s, &pose->origin);
    twill_stream_ahead(s, transfer_turn, &turn);
    if (s->mode == STREAM_READ)
        pose->turn = turn;
}

enum {
    TAG_BYTES = 4,
    LENGTH_BYTES = 8
};

bool twill_stream_open(stream *s, const char *tag, bool present, section *opened) {
    const uint32_t word = load_word((const uint8_t *)tag);
    if (s->mode != STREAM_WRITE)
        present = s->size - s->at >= TAG_BYTES + LENGTH_BYTES && load_word(s->in + s->at) == word;
    if (!present || s->status != TWILL_OK)
        return false;
    pass(s, word, TAG_BYTES);
    const uint64_t length = pass(s, 0, LENGTH_BYTES);
    *opened = (section){s->at, s->size};
    if (s->mode != STREAM_WRITE && length > s->size - s->at)
        twill_stream_fail(s, TWILL_BAD_DATA, "ends too soon");
    else if (s->mode != STREAM_WRITE)
        s->size = s->at + (size_t)length;
    return s->status == TWILL_OK;
}

bool twill_stream_enter(stream *s, const char *tag, section *opened) {
    if (!twill_stream_open(s, tag, true, opened))
        twill_stream_fail(s, TWILL_BAD_DATA, "lacks a section, or has one from a later release");
    return s->status == TWILL_OK;
}

void twill_stream_close(stream *s, const section *opened) {
    if (s->mode == STREAM_WRITE) {
        stream head = {.mode = STREAM_WRITE, .out = s->out, .at = opened->start - LENGTH_BYTES};
        pass(&head, s->at - opened->start, LENGTH_BYTES);
    } else if (s->at != s->size) {
        twill_stream_fail(s, TWILL_BAD_DATA, "has bytes left over, perhaps from a later release");
    }
    s->size = opened->outer_size;
}

void twill_stream_skip(stream *s) {
    s->at = s->size;
}

bool twill_stream_need(stream *s, bool reserved) {
    if (!reserved)
        twill_stream_fail(s, TWILL_OUT_OF_MEMORY, "needs more memory than there is");
    return s->status == TWILL_OK;
}
