/* What the parts of this folder share. None of it may come from the solver. */
#ifndef TWILL_STORE_V1_FROZEN_H
#define TWILL_STORE_V1_FROZEN_H

#include "base/hash.h"
#include "base/sort.h"
#include "store/v1/v1.h"

#include <string.h>

#define BLOCK 16U
#define NONE UINT32_MAX

enum {
    WARP,
    WEFT
};

static inline uint32_t blocks_for(uint32_t count) {
    return (count + BLOCK - 1) / BLOCK;
}

static inline uint64_t pair_key(uint64_t a, uint64_t b) {
    return a < b ? a << 32 | b : b << 32 | a;
}

static inline uint64_t hash_fabrics(uint64_t hash, const twill_pattern_def *def) {
    for (const twill_fabric *f = def->fabrics; f != def->fabrics + def->fabric_count; f++) {
        const float figures[] = {f->stretch[WARP], f->stretch[WEFT], f->shear,    f->bend[WARP],
                                 f->bend[WEFT],    f->thickness,     f->friction, f->damping,
                                 f->drag,          f->lift};
        hash = twill_hash(hash, figures, sizeof figures);
    }
    return hash;
}

typedef struct v1_stitch {
    uint32_t ends[3]; /* particles */
    float t;
} v1_stitch;

/* A figure that several triangles add to, and the size against which its error counts. */
typedef struct v1_sum {
    double value, scale;
} v1_sum;

typedef struct v1_link {
    v1_sum bend, spring; /* N/m */
    bool hard;
    int hard_sides;
} v1_link;

typedef struct v1_triangle {
    double compliances[3], drag, lift;
    bool certain; /* of its fabric */
} v1_triangle;

/* What the triangles' fabrics left in a pattern's file. */
typedef struct v1_traces {
    v1_sum *masses;          /* for each vertex */
    uint32_t *first_fabrics; /* for each vertex, that of its first triangle */
    v1_triangle *triangles;
    v1_link *links;
    keyed *keys; /* of the links' vertices, in order */
    size_t link_count;
} v1_traces;

/* The first two give false when memory runs out. */
typedef struct v1_baker {
    bool (*find_order)(const twill_pattern_def *def, v1_order *made);
    /* Corrects `choices`, which are the definition's triangle_fabrics. */
    bool (*find_panels)(const twill_pattern_def *def, v1_traces *traces, uint32_t *choices);
    uint64_t (*hash_stitches)(uint64_t hash, const v1_stitch *stitches, uint32_t count);
    uint64_t (*hash_shape)(const twill_collider_def *def);
} v1_baker;

extern const v1_baker twill_v1_float_baker, twill_v1_double_baker;

static inline const v1_baker *baker_of(const v1_file *file) {
    return file->bits == 64 ? &twill_v1_double_baker : &twill_v1_float_baker;
}

/* Keeps the first failure. Gives whether there has been none. */
static inline bool expect(v1_file *file, bool sound, const char *problem) {
    if (!sound && file->status == TWILL_OK) {
        file->status = TWILL_BAD_DATA;
        file->problem = problem;
    }
    return file->status == TWILL_OK;
}

static inline bool have_memory(v1_file *file, bool enough) {
    if (!enough && file->status == TWILL_OK) {
        file->status = TWILL_OUT_OF_MEMORY;
        file->problem = "needs more memory than there is";
    }
    return file->status == TWILL_OK;
}

/* Each takes the next items off the file, and gives their place. It may be read only while the
 * file's status is good. */
static inline const uint8_t *take_bytes(v1_file *file, uint64_t count) {
    const uint8_t *at = file->bytes;
    if (expect(file, count <= file->size, "ends too soon")) {
        file->bytes += count;
        file->size -= (size_t)count;
    }
    return at;
}

static inline const uint8_t *take_words(v1_file *file, uint64_t count) {
    return take_bytes(file, 4 * count);
}

static inline const uint8_t *take_reals(v1_file *file, uint64_t count) {
    return take_bytes(file, file->bits / 8 * count);
}

static inline uint32_t word_at(const uint8_t *words, size_t index) {
    const uint8_t *at = words + 4 * index;
    return at[0] | (uint32_t)at[1] << 8 | (uint32_t)at[2] << 16 | (uint32_t)at[3] << 24;
}

static inline uint64_t long_at(const uint8_t *longs, size_t index) {
    return word_at(longs, 2 * index) | (uint64_t)word_at(longs, 2 * index + 1) << 32;
}

static inline float float_at(const uint8_t *floats, size_t index) {
    float value = 0;
    memcpy(&value, &(uint32_t){word_at(floats, index)}, sizeof value);
    return value;
}

static inline double double_at(const uint8_t *doubles, size_t index) {
    double value = 0;
    memcpy(&value, &(uint64_t){long_at(doubles, index)}, sizeof value);
    return value;
}

static inline double real_at(const v1_file *file, const uint8_t *reals, size_t index) {
    return file->bits == 64 ? double_at(reals, index) : float_at(reals, index);
}

/* 0 after a failure. */
static inline uint32_t take_word(v1_file *file, uint32_t most) {
    const uint8_t *at = take_words(file, 1);
    if (file->status != TWILL_OK)
        return 0;
    return expect(file, word_at(at, 0) <= most, "holds a value that cannot be right")
               ? word_at(at, 0)
               : 0;
}

#endif
