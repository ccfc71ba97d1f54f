/* A baked mesh. Particles are numbered by colour, in blocks; a colour's last block is padded. */
#ifndef TWILL_BAKE_PATTERN_H
#define TWILL_BAKE_PATTERN_H

#include "bake/fabric.h"
#include "base/memory.h"
#include "base/rigid.h"
#include "base/tuning.h"
#include "kernels/cloth_kernels.h"
#include "kernels/level_layout.h"

#define NONE UINT32_MAX

/* N/m or N m. It stands for TWILL_HARD, and leaves room for the products that it is in. */
#define RIGID REAL(1e15)

/* Holds `particle` on (1 - t) a + t b. */
typedef struct stitch {
    uint32_t particle, a, b;
    real t;
} stitch;

/* What the choice of a budget needs to know. */
typedef struct pattern_scales {
    real flex;            /* 1/s, the median frequency of one particle's bending */
    real shear_penalty;   /* 1/s^2, at which woven faces have their shear stiffness; or 0 */
    real stretch_speed;   /* m/s, of sound in the softest fabric; 0 if all are hard */
    real bending_length;  /* m, from the mean of bend over density */
    real damping;         /* the mean over the area */
    real sewing_speed;    /* m/s */
    uint32_t strain_rows; /* how many terms the sums of strain errors have */
} pattern_scales;

struct twill_pattern {
    heap heap;
    shared_u32 holders;
    twill_pattern_info info;
    struct pattern_source *source; /* belongs to the store, and lies in this heap */
    uint32_t vertex_count;
    uint32_t *particle_of; /* for each vertex; NONE if it is unused */
    uint32_t *vertex_of;   /* each particle's first vertex; NONE for padding */
    vec3 *unused;          /* the unused vertices, in order, measured from `origin` */
    uint32_t block_count;  /* there are BLOCK times as many particles, with padding */
    uint32_t *colour_ends; /* the block after each colour's last */
    place origin;
    record *rest; /* the start pose, measured from `origin`; w is the mass */
    layout layout;
    level_layout levels;
    struct rope_layout *rope; /* NULL for a mesh */

    uint32_t triangle_count;
    uint32_t (*triangles)[3]; /* particles; wound alike where possible, and in Morton order */
    real (
        *sides)[3]; /* rest lengths from each corner to the next; NULL if the start pose has them */
    twill_fabric *fabrics;
    uint32_t fabric_count;
    uint32_t *particle_fabrics; /* NULL with a single fabric */
    uint32_t *piece_of; /* the first particle that faces and stitches join each to; NULL if all */
    uint32_t *clamped;
    uint32_t clamped_count;
    stitch *stitches;
    stitch_block *stitch_blocks;
    uint32_t stitch_count;

    real edge; /* m, a typical edge: the root of twice the mean triangle area */
    real size; /* m, the longest side of the bounding box */
    pattern_scales scales;
};

static inline const twill_fabric *particle_fabric(const twill_pattern *pattern, uint32_t particle) {
    return pattern->fabrics + (pattern->particle_fabrics ? pattern->particle_fabrics[particle] : 0);
}

static inline uint32_t padded_count(const twill_pattern *pattern) {
    return pattern->block_count * BLOCK;
}

/* Checks and bakes a definition. It and its fabrics have this library's sizes. */
twill_status twill_bake(const twill_pattern_def *def, const bake_tuning *constants,
                        twill_pattern **pattern, twill_error *error);

/* An empty pattern with one holder, or NULL. */
twill_pattern *twill_pattern_new(const twill_allocator *allocator);

/* Fills in what follows from the rest of a baked pattern. */
void twill_pattern_complete(twill_pattern *pattern);

void twill_pattern_hold(twill_pattern *pattern);
void twill_pattern_release(twill_pattern *pattern);

real twill_cube_root(real x);

/* Whether no row joins two particles of one colour. */
bool twill_pattern_is_coloured(const twill_pattern *pattern);

/* The multiple of a power of two, about half of `size`, that is nearest to `center`. Moving an
 * origin by such a step seldom rounds the positions that are measured from it. */
place twill_round_origin(place center, real size);

#endif
