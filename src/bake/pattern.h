/* A baked mesh. Particles are numbered by colour, in blocks; a colour's last block is padded. */
#ifndef TWILL_BAKE_PATTERN_H
#define TWILL_BAKE_PATTERN_H

#include "base/memory.h"
#include "base/rigid.h"

#define NONE UINT32_MAX

/* Holds `particle` on (1 - t) a + t b. */
typedef struct stitch {
    uint32_t particle, a, b;
    real t;
} stitch;

struct twill_pattern {
    heap heap;
    shared_u32 holders;
    uint32_t vertex_count;
    uint32_t *particle_of; /* for each vertex; NONE if it is unused */
    uint32_t *vertex_of;   /* each particle's first vertex; NONE for padding */
    uint32_t block_count;  /* there are BLOCK times as many particles, with padding */
    place origin;
    record *rest; /* the start pose, measured from `origin`; w is the mass */

    uint32_t triangle_count;
    uint32_t (*triangles)[3]; /* particles; wound alike where possible, and in Morton order */
    twill_fabric *fabrics;
    uint32_t fabric_count;
    uint32_t *particle_fabrics; /* NULL with a single fabric */
    stitch *stitches;
    uint32_t stitch_count;

    real edge; /* m, a typical edge: the root of twice the mean triangle area */
    real size; /* m, the longest side of the bounding box */
};

static inline const twill_fabric *particle_fabric(const twill_pattern *pattern, uint32_t particle) {
    return pattern->fabrics + (pattern->particle_fabrics ? pattern->particle_fabrics[particle] : 0);
}

#endif
