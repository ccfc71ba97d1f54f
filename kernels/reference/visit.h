/* One particle's force and stiffness matrix, and the move that balances them. */
#ifndef TWILL_KERNELS_REFERENCE_VISIT_H
#define TWILL_KERNELS_REFERENCE_VISIT_H

#include "kernels/cloth_kernels.h"

/* The matrix is `uniform` times the identity, plus the symmetric part. */
typedef struct balance {
    vec3 force;
    real uniform;
    vec3 diagonal; /* xx, yy, zz */
    vec3 mixed;    /* xy, xz, yz */
} balance;

/* LDL^T, not cofactors: beside one very stiff row a determinant cancels to nonsense. No pivot can
 * truly be below the inertia, so rounding is not allowed to take it there. */
static inline vec3 solve_ldlt(const balance *b, real inertia) {
    real over_x = 1 / (b->diagonal.x + b->uniform);
    real yx = b->mixed.x * over_x;
    real zx = b->mixed.y * over_x;
    real over_y = 1 / real_max(b->diagonal.y + b->uniform - yx * b->mixed.x, inertia);
    real coupling = b->mixed.z - zx * b->mixed.x;
    real zy = coupling * over_y;
    real pivot_z = real_max(b->diagonal.z + b->uniform - zx * b->mixed.y - zy * coupling, inertia);
    real fy = b->force.y - yx * b->force.x;
    real z = (b->force.z - zx * b->force.x - zy * fy) / pivot_z;
    real y = fy * over_y - zy * z;
    return (vec3){b->force.x * over_x - yx * y - zx * z, y, z};
}

/* Everything that acts on the particle in lane `l` of block `b`, but its loads. */
balance twill_reference_balance(const cloth_job *job, uint32_t b, uint32_t l);

#endif
