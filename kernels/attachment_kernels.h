/* The rows of attachments, as an augmented Lagrangian. */
#ifndef TWILL_KERNELS_ATTACHMENT_KERNELS_H
#define TWILL_KERNELS_ATTACHMENT_KERNELS_H

#include "kernels/cloth_kernels.h"

/* Each row keeps (first spot - second spot + offset) within `length` of 0. A spare lane has no
 * stiffness. */
typedef struct attachment_block {
    record_ref corners[2][3][BLOCK];
    real weights[2][3][BLOCK];
    vec3_block multiplier; /* N, on the second spot */
    real carried[BLOCK];   /* kg, whose weight is its largest force of late */

    /* Set for each substep. */
    vec3_block offset;
    real length[BLOCK];
    real stiffness[BLOCK]; /* N/m */

    record forces[BLOCK], diagonals[BLOCK], mixed[BLOCK]; /* a particle_load, on the second spot */
} attachment_block;

typedef struct attachment_kernels {
    /* Finds the loads of `count` rows at these points, after moving their multipliers by the share
     * `rate` of the way to their forces. */
    void (*pull)(attachment_block *blocks, uint32_t count, const record *const points[2],
                 real rate);
} attachment_kernels;

void twill_reference_attachments(attachment_kernels *table);
#ifdef TWILL_WIDE
void WIDE(_attachments)(attachment_kernels *table);
#endif

#endif
