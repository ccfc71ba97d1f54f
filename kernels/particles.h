/* A cloth's particles, as every kernel sees them. */
#ifndef TWILL_KERNELS_PARTICLES_H
#define TWILL_KERNELS_PARTICLES_H

#include "kernels/real.h"

#include <string.h>

/* What a block of particles carries from substep to substep, beside their positions. */
typedef struct motion_block {
    vec3_block velocity;
    vec3_block carry; /* what rounding has left out of the position */
    vec3_block lag;   /* the last substep's mean velocity, less its final one */
    vec3_block kick;  /* the last substep's change of velocity, apart from gravity's */
    /* Substeps of backward Euler that are left. Contact sets it on the particles that it pushes,
     * because a method with a memory would bounce them. */
    real touched[BLOCK];
} motion_block;

/* What is fixed for a block of particles during one substep. */
typedef struct aim_block {
    vec3_block coast;    /* where each would go with no row on it */
    real inertia[BLOCK]; /* m/h^2; 0 where pinned or padding */
} aim_block;

/* The sum of the loose rows on one particle: contacts, stitches and whatever else is not in the
 * colouring. They add to it before each sweep, at the positions of that moment. The particle's
 * visit takes it as a force and a stiffness matrix, and clears it. Every w is 0. */
typedef struct particle_load {
    record force;
    record diagonal; /* xx, yy, zz */
    record mixed;    /* xy, xz, yz */
} particle_load;

/* Positions are measured from the cloth's origin, which follows the cloth to keep them small. */
typedef struct particles {
    record *start;  /* at the start of the substep; w is 1/m, and 0 where pinned or padding */
    record *points; /* now; w is h^2/m, and 0 where pinned or padding */
    motion_block *motion;
    aim_block *aims;
    real *masses;         /* kg, pinned or not; 0 for padding */
    particle_load *loads; /* NULL until something needs it */
    uint8_t *loaded;      /* for each block: the bits below; the visit clears this too */
} particles;

/* Whether a block has loads of contact, of rows within the cloth, and of attachments. */
enum {
    LOADED_BY_CONTACT = 1,
    LOADED_WITHIN = 2,
    LOADED_BY_ATTACHMENT = 4
};

static inline void clear_loads(const particles *p, uint32_t block) {
    if (p->loaded && p->loaded[block]) {
        memset(p->loads + (size_t)block * BLOCK, 0, BLOCK * sizeof *p->loads);
        p->loaded[block] = 0;
    }
}

#endif
