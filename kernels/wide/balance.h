/* The force and stiffness matrix of the particles in one part of a block. */
#ifndef TWILL_KERNELS_WIDE_BALANCE_H
#define TWILL_KERNELS_WIDE_BALANCE_H

#include "kernels/wide/wide.h"

typedef struct balance {
    vec3_lanes force;
    lanes uniform;
    vec3_lanes diagonal, mixed;
} balance;

FORCE_INLINE balance balance_of(const cloth_job *job, vec3_lanes own, uint32_t b, uint32_t l,
                                real caution, bool streamed) {
    const span rows = swept_rows(job, b, l, LANES);
    const record *points = job->particles.points;
    const ref_block *others = job->layout.others + rows.first;
    const row_state *states = job->rows + rows.first;
    balance sum = {zeros3(), zeros(), zeros3(), zeros3()};
    for (uint32_t k = 0; k < rows.count; k++) {
        if (streamed)
            read_row_ahead(others + k, states + k);
        const vec3_lanes d = sub3(fetch(points, others[k].of + l).xyz, own);
        const vec3_lanes s = scale3(load(states[k].stiffness + l), d);
        const vec3_lanes squares = {mul(s.x, d.x), mul(s.y, d.y), mul(s.z, d.z)};
        const lanes pull = add(add(squares.x, squares.y), sub(squares.z, load(states[k].bias + l)));
        sum.force = step3(sum.force, pull, d);
        sum.uniform = add(sum.uniform, larger(pull, zeros()));
        sum.diagonal = add3(sum.diagonal, squares);
        sum.mixed = add3(sum.mixed, (vec3_lanes){mul(s.x, d.y), mul(s.x, d.z), mul(s.y, d.z)});
    }
    const aim_block *aim = &job->particles.aims[b];
    const lanes inertia = load(aim->inertia + l);
    const vec3_lanes force =
        step3(load3(&job->bend_forces[b], l), inertia, sub3(load3(&aim->coast, l), own));
    return (balance){add3(force, sum.force), add(inertia, mul(splat(caution), sum.uniform)),
                     scale3(splat(2 * caution), sum.diagonal),
                     scale3(splat(2 * caution), sum.mixed)};
}

#endif
