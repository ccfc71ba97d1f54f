/* The arithmetic of a cast. */
#ifndef TWILL_KERNELS_QUERY_KERNELS_H
#define TWILL_KERNELS_QUERY_KERNELS_H

#include "kernels/cloth_kernels.h"

/* A box around a cast's path, on axes of its own. */
typedef struct beam {
    const record *points;
    const uint32_t *corners; /* three particles for each item, padded to whole blocks */
    mat3 axes;
    vec3 low, high;
} beam;

typedef struct query_kernels {
    /* A bit for each item of a block whose own box on those axes meets the beam's. */
    uint32_t (*cull)(const beam *path, uint32_t block);
} query_kernels;

void twill_reference_query(query_kernels *table);
#ifdef TWILL_WIDE
void WIDE(_query)(query_kernels *table);
#endif

#endif
