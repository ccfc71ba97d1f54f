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

/* For each particle, a weighted list of records. */
typedef struct link_table {
    span *spans; /* for each block; NULL for no table */
    ref_block *refs;
    real_block *weights; /* NULL where every weight is 1 */
    uint32_t slot_count;
} link_table;

/* What an edge's row needs from the woven triangles beside it. */
typedef struct woven_slot {
    uint32_t sides[2][BLOCK]; /* see side_number; one past the last block's for none */
    real most[BLOCK];         /* N/m: with this much, the row is as stiff as they can be */
} woven_slot;

/* The place of side k of a triangle, counted in reals, in an array with a vec3_block for each block
 * of triangles. Side k runs from corner k to the next. */
static inline uint32_t side_number(uint32_t triangle, uint32_t k) {
    return (3 * (triangle / BLOCK) + k) * BLOCK + triangle % BLOCK;
}

enum {
    WARP,
    WEFT,
    SHEAR,
    WEAVE_ROWS
};

/* A block of triangles. With the other two corners at offsets d0 and d1 from the first, the warp
 * vector is U = warp[0] d0 + warp[1] d1, and the weft vector V likewise. All is 0 for a triangle
 * that is not woven. */
typedef struct weave_block {
    real warp[2][BLOCK], weft[2][BLOCK];
    real stiffness[WEAVE_ROWS][BLOCK]; /* N m: area times modulus */
    real inertia[WEAVE_ROWS][BLOCK];   /* kg m^2: the most stiffness, over the substep's penalty */
} weave_block;

/* Half the air's density, times each coefficient. */
typedef struct air_block {
    real drag[BLOCK], lift[BLOCK];
} air_block;

/* One particle from each of a block of strands, with the chord that leads on from it. Every strand
 * ends at a slot that has no chord. */
typedef struct strand_slot {
    record_ref particle[BLOCK];
    real lightness[BLOCK];  /* the particle's mass over that of the cloth that it stands for */
    real rest[BLOCK];       /* m */
    real compliance[BLOCK]; /* m/N */
    real saturation[BLOCK]; /* s^2: the fabric's compliance times a particle's mass */
} strand_slot;

/* A chord at one of its ends. The places are counted in reals, in arrays of row_state and of
 * strand_work. */
typedef struct chord_copy {
    uint32_t row, work;
} chord_copy;

typedef struct strand_table {
    span *spans; /* for each block of strands */
    strand_slot *slots;
    uint32_t block_count, slot_count;
    chord_copy *copies;    /* in the order of the rows */
    uint32_t *copy_starts; /* for each block of particles, and one more */
} strand_table;

typedef struct block_plan {
    uint32_t live; /* particles, before the padding */
    span edges;    /* in the row slots; the chords follow them */
    uint32_t chords;
    uint32_t first_edge; /* in the arrays that have slots for edges alone */
} block_plan;

typedef struct layout {
    block_plan *plans;
    real_block *reaches; /* m, the mean rest length of each particle's edges */
    ref_block *others;   /* the far end of each edge and chord; both ends hold a copy of a row */

    /* For each slot of edges. No sweep reads these. */
    real_block *scales;  /* 1/m^2, over the squared rest length; 0 for padding */
    real_block *bends;   /* N/m, the bending weight between the two ends */
    real_block *springs; /* N/m of isotropic fabric; NULL where all is hard, or all is woven */
    real bend_excess;    /* see carried_bend */
    woven_slot *woven;   /* NULL with nothing woven */

    weave_block *weave; /* NULL with nothing woven */
    air_block *air;     /* NULL with no drag or lift */
    link_table wings;   /* particles that bending joins and no edge row does */
    link_table fans;    /* each particle's triangles */
    link_table curls;   /* triangles whose normals give its force of rest curvature */
    strand_table strands;
    const uint32_t *triangles; /* three particles each, padded to whole blocks */
    uint32_t row_slots, edge_slots;
} layout;

#endif
