/* What the levels' wide kernels on particles share. */
#ifndef TWILL_KERNELS_WIDE_LEVEL_PARTS_H
#define TWILL_KERNELS_WIDE_LEVEL_PARTS_H

#include "kernels/wide/wide.h"

#include "kernels/level_kernels.h"

FORCE_INLINE void store_own(record *records, uint32_t b, uint32_t l, vec3_lanes v, lanes w) {
    store_records(records + item_at(b, l), v, w);
}

FORCE_INLINE vec3_lanes times3(vec3_lanes a, vec3_lanes b) {
    return (vec3_lanes){mul(a.x, b.x), mul(a.y, b.y), mul(a.z, b.z)};
}

FORCE_INLINE vec3_lanes symmetric_apply(vec3_lanes diagonal, vec3_lanes mixed, vec3_lanes v) {
    return add3(times3(diagonal, v), (vec3_lanes){add(mul(mixed.x, v.y), mul(mixed.y, v.z)),
                                                  add(mul(mixed.x, v.x), mul(mixed.z, v.z)),
                                                  add(mul(mixed.y, v.x), mul(mixed.z, v.y))});
}

FORCE_INLINE vec3_lanes loose_force(const level_job *job, uint32_t b, uint32_t l) {
    const link_table *ends = &job->layout->row_ends;
    const span slots = ends->spans[b];
    vec3_lanes force = zeros3();
    for (uint32_t slot = slots.first; slot < slots.first + slots.count; slot++)
        force = step3(force, load(ends->weights[slot].of + l),
                      fetch(job->row_forces, ends->refs[slot].of + l).xyz);
    return force;
}

#endif
