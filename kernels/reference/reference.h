/* What the cloth's reference kernels share. */
#ifndef TWILL_KERNELS_REFERENCE_REFERENCE_H
#define TWILL_KERNELS_REFERENCE_REFERENCE_H

#include "kernels/cloth_kernels.h"

/* Every lane l of every block b. */
#define EACH_ITEM(b, l, begin, end)                                                                \
    for (uint32_t b = (begin); (b) < (end); (b)++)                                                 \
        for (uint32_t l = 0; (l) < BLOCK; (l)++)

static inline real inverse_length(real squared) {
    return 1 / real_sqrt(squared + NO_LENGTH);
}

/* Whether the slot holds a row for this lane, and not padding. */
static inline bool is_row(const cloth_job *job, uint32_t slot, uint32_t l) {
    return job->layout.others[slot].of[l] != job->spare;
}

/* What an edge's row carries for its bending weight. sum_bending makes up the difference. */
static inline real carried_bend(const layout *shape, real bend) {
    return shape->woven ? shape->bend_excess * real_max(bend, 0) : bend;
}

/* The bending force from neighbours that share no edge row. */
static inline vec3 wing_force(const cloth_job *job, const record *points, uint32_t b, uint32_t l) {
    const link_table *wings = &job->layout.wings;
    vec3 own = record_xyz(points[b * BLOCK + l]);
    vec3 force = {0, 0, 0};
    for (uint32_t k = 0; k < wings->spans[b].count; k++) {
        uint32_t slot = wings->spans[b].first + k;
        record_ref other = wings->refs[slot].of[l];
        if (other != job->spare)
            force = vec3_step(force, wings->weights[slot].of[l],
                              vec3_sub(record_xyz(points[index_of(other)]), own));
    }
    return force;
}

#endif
