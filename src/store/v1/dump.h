/* Where the parts of a pattern's file lie. */
#ifndef TWILL_STORE_V1_DUMP_H
#define TWILL_STORE_V1_DUMP_H

#include "store/v1/frozen.h"

/* A slot has one row for each particle of a block: 16 words that are four times the particles at
 * their far ends, and 16 reals. */
typedef struct pattern_dump {
    v1_file *file;
    uint32_t block_count, triangle_count, vertex_count, unused_count, clamped_count, stitch_count;
    uint32_t fabric_count, row_slots, dropped_triangles, grain_fallbacks;
    const uint8_t *origin;           /* three doubles */
    const uint8_t *scales;           /* seven reals */
    const uint8_t *particle_of;      /* a word for each vertex */
    const uint8_t *unused;           /* x, y, z from the origin */
    const uint8_t *rest;             /* for each particle, the same and its mass */
    const uint8_t *triangles;        /* three particles each */
    const uint8_t *sides;            /* three rest lengths each; NULL unless it was cut flat */
    const uint8_t *clamped;          /* particles */
    const uint8_t *stitches;         /* three particles and a real each */
    const uint8_t *fabrics;          /* eleven floats each */
    const uint8_t *particle_fabrics; /* NULL with one fabric */
    const uint8_t *plans;       /* for each block: live lanes; slots of edges, chords, corners */
    const uint8_t *rows;        /* slots, with bending weights */
    const uint8_t *compliances; /* 16 reals for each row slot, or NULL */
    const uint8_t *weave;       /* eight reals for each triangle, in blocks; or NULL */
    const uint8_t *air;         /* two likewise, or NULL */
    const uint8_t *wing_counts, *wing_ends, *wing_weights; /* slots that only bend */
} pattern_dump;

/* Finds the parts, and checks their sizes and the mesh's indices. */
void twill_v1_find_parts(pattern_dump *dump);

static inline size_t slot_bytes(const pattern_dump *dump) {
    return (size_t)BLOCK * (4 + dump->file->bits / 8);
}

/* One of the `width` reals of a triangle. 0 if the array is missing. */
static inline double triangle_real(const pattern_dump *dump, const uint8_t *blocks, size_t width,
                                   uint32_t t, size_t which) {
    return blocks ? real_at(dump->file, blocks, (t / BLOCK * width + which) * BLOCK + t % BLOCK)
                  : 0;
}

/* Gives each triangle of `def` its fabric. `vertex_of` has each particle's first vertex. */
void twill_v1_find_fabrics(const pattern_dump *dump, const uint32_t *vertex_of, heap *scratch,
                           twill_pattern_def *def);

#endif
