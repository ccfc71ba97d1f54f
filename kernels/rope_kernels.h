/* A Newton step on whole lines of particles. docs/ropes.md has the method.
 *
 * A line takes one lane. Each of its particles has four unknowns: its move, and the change of
 * tension in the segment that leads to it. In that order, the system is a band. */
#ifndef TWILL_KERNELS_ROPE_KERNELS_H
#define TWILL_KERNELS_ROPE_KERNELS_H

#include "kernels/cloth_kernels.h"

enum {
    UNKNOWNS = 4,
    BAND = 2 * UNKNOWNS, /* entries before the diagonal: bending reaches back two particles */
    ROPE_MARGIN = 2,     /* empty slots at each end of a span */
    ROPE_WORK = UNKNOWNS * (BAND + 3) + 8 /* reals of scratch, for each slot and lane */
};

/* A loop over part of the band, which gcc would not unroll by itself. */
#if defined(__GNUC__) && !defined(__clang__) && !defined(TWILL_NO_FORCED_INLINE)
#define EACH_BEFORE(j, end) _Pragma("GCC unroll 8") for (int j = 0; (j) < (end); (j)++)
#else
/* NOLINTNEXTLINE(bugprone-macro-parentheses): j is a name */
#define EACH_BEFORE(j, end) for (int j = 0; (j) < (end); (j)++)
#endif

/* One particle from each of a block of lines, with the segment that leads to it. Past a line's
 * ends, a slot has zeros and names some particle of the block. */
typedef struct rope_slot {
    record_ref particle[BLOCK];
    real live[BLOCK];       /* 1 */
    real rest[BLOCK];       /* m; 0 at a line's first particle */
    real over_rest[BLOCK];  /* 1/m */
    real hinge[BLOCK];      /* N m for each radian that the line turns here */
    real bending[3][BLOCK]; /* N/m: the matrix's entries for itself and the two particles before */
} rope_slot;

typedef struct rope_job {
    const rope_slot *slots;
    const span *spans; /* for each block of lines */
    uint32_t line_count;
    uint32_t work_lanes; /* that `work` has for each slot; a wide kernel needs BLOCK */
    real *work;
    real_block *tensions; /* N, for each slot */

    const record *start;
    record *points;
    particle_load *loads; /* with the inertia, which is also in force.w */
    real compliance;      /* 1/N */
    real viscosity;
    mat3 turn;
    real rounding;       /* the share of the diagonal that is added to it */
    real most_turn;      /* rad, about, of a segment in one step */
    real settled_turn;   /* a line takes steps until one turns it by no more than this, */
    uint32_t most_steps; /* or it has taken so many */
} rope_job;

/* Moves the `points` and the `tensions` of those blocks of lines. */
typedef void rope_kernel(const rope_job *job, uint32_t begin, uint32_t end);

typedef struct rope_kernels {
    rope_kernel *solve;
} rope_kernels;

void twill_reference_rope(rope_kernels *table);
#ifdef TWILL_WIDE
void WIDE(_rope)(rope_kernels *table);
#endif

#endif
