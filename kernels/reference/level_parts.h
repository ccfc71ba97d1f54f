/* What the levels' reference kernels on particles share. */
#ifndef TWILL_KERNELS_REFERENCE_LEVEL_PARTS_H
#define TWILL_KERNELS_REFERENCE_LEVEL_PARTS_H

#include "kernels/level_kernels.h"
#include "kernels/reference/reference.h"

static inline vec3 vec3_times(vec3 a, vec3 b) {
    return (vec3){a.x * b.x, a.y * b.y, a.z * b.z};
}

static inline vec3 vec3_if(bool kept, vec3 a) {
    return kept ? a : (vec3){0, 0, 0};
}

/* A symmetric matrix times a vector. */
static inline vec3 symmetric_apply(vec3 diagonal, vec3 mixed, vec3 v) {
    return vec3_add(vec3_times(diagonal, v),
                    (vec3){mixed.x * v.y + mixed.y * v.z, mixed.x * v.x + mixed.z * v.z,
                           mixed.y * v.x + mixed.z * v.y});
}

/* The force of the loose rows on a particle, when they were last pressed. */
static inline vec3 loose_force(const level_job *job, uint32_t b, uint32_t l) {
    const link_table *ends = &job->layout->row_ends;
    vec3 force = {0, 0, 0};
    for (uint32_t k = 0; k < ends->spans[b].count; k++) {
        const uint32_t slot = ends->spans[b].first + k;
        force = vec3_step(force, ends->weights[slot].of[l],
                          record_xyz(job->row_forces[index_of(ends->refs[slot].of[l])]));
    }
    return force;
}

#endif
