/* A pattern's rows, as the kernels read them. A slot holds one row for each particle of a block.
 * Where a particle has fewer rows than its block, the rest have no weight and name a spare record
 * that lies past the last block. */
#ifndef TWILL_KERNELS_LAYOUT_H
#define TWILL_KERNELS_LAYOUT_H

#include "kernels/real.h"

typedef struct real_block {
    real of[BLOCK];
} real_block;

typedef struct ref_block {
    record_ref of[BLOCK];
} ref_block;

/* Consecutive slots. */
typedef struct span {
    uint32_t first, count;
} span;

/* A distance row: an edge, or a chord, which only pulls. Both of its ends hold a copy. */
typedef struct row_slot {
    record_ref other[BLOCK];
    real bend[BLOCK]; /* N/m, the bending weight between the two ends */
} row_slot;

/* For each particle, a weighted list of records. */
typedef struct link_table {
    span *spans; /* for each block; NULL for no table */
    ref_block *refs;
    real_block *weights; /* NULL where every weight is 1 */
    uint32_t slot_count;
} link_table;

/* A particle's corner of a woven triangle. With the other two corners at offsets d0 and d1, the
 * warp vector is U = warp[0] d0 + warp[1] d1, and the weft vector V likewise. */
typedef struct corner_slot {
    record_ref other[2][BLOCK];
    record_ref face[BLOCK];
    real warp[2][BLOCK], weft[2][BLOCK];
} corner_slot;

enum {
    WARP,
    WEFT,
    SHEAR,
    WEAVE_ROWS
};

/* A block of triangles, from their first corners. All is 0 for one that is not woven. */
typedef struct weave_block {
    real warp[2][BLOCK], weft[2][BLOCK];
    real compliance[WEAVE_ROWS][BLOCK]; /* 1/(area modulus) */
    real crush[BLOCK];                  /* N m, the yarns' stiffness in compression */
} weave_block;

/* Half the air's density, times each coefficient. */
typedef struct air_block {
    real drag[BLOCK], lift[BLOCK];
} air_block;

/* One particle from each of a block of strands, with the chord that leads on from it. Every strand
 * ends at a slot that has no chord. */
typedef struct strand_slot {
    record_ref particle[BLOCK];
    uint32_t copies[2][BLOCK]; /* of the chord, each as its row slot times BLOCK plus its lane */
    real lightness[BLOCK];     /* the particle's mass over that of the cloth that it stands for */
    real compliance[BLOCK];    /* m/N */
} strand_slot;

typedef struct strand_table {
    span *spans; /* for each block of strands */
    strand_slot *slots;
    uint32_t block_count, slot_count;
} strand_table;

typedef struct block_plan {
    uint32_t live; /* particles, before the padding */
    span edges;    /* in the row slots; the chords follow them */
    uint32_t chords;
    span corners;
} block_plan;

typedef struct block_constants {
    real bend[BLOCK];  /* N/m, the sum of a particle's bending weights */
    real reach[BLOCK]; /* m, the mean rest length of its edges */
} block_constants;

typedef struct layout {
    block_plan *plans;
    block_constants *constants;
    row_slot *rows;
    real_block *rests;       /* m for each row slot; 0 for padding. No sweep reads them. */
    real_block *compliances; /* m/N for each row slot; NULL where all are hard */
    corner_slot *corners;
    weave_block *weave; /* NULL with nothing woven */
    air_block *air;     /* NULL with no drag or lift */
    link_table wings;   /* particles that bending joins and no edge row does */
    link_table fans;    /* each particle's triangles */
    link_table curls;   /* triangles whose normals give its force of rest curvature */
    strand_table strands;
    const uint32_t *triangles; /* three particles each, padded to whole blocks */
    uint32_t row_slots, corner_slots;
} layout;

/* What a strand names where it has no chord: the row slot after the last, whose state stays 0. */
static inline uint32_t no_chord(const layout *shape) {
    return shape->row_slots * BLOCK;
}

#endif
