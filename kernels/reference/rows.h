/* The update of an edge's or a chord's multiplier, which the visit makes as well as update_rows. */
#ifndef TWILL_KERNELS_REFERENCE_ROWS_H
#define TWILL_KERNELS_REFERENCE_ROWS_H

#include "kernels/reference/multiplier.h"

static inline row load_row(const row_state *state, uint32_t l) {
    return (row){state->multiplier[l], state->stiffness[l], state->bias[l]};
}

static inline real row_compliance(const cloth_job *job, uint32_t slot, uint32_t l, bool chord) {
    if (!job->layout.compliances)
        return 0;
    real compliance = job->layout.compliances[slot].of[l];
    return chord ? job->step.chord_give * compliance : compliance;
}

static inline real squared_length(const cloth_job *job, vec3 own, uint32_t slot, uint32_t l) {
    record other = job->particles.points[index_of(job->layout.rows[slot].other[l])];
    vec3 d = vec3_sub(record_xyz(other), own);
    return vec3_dot(d, d);
}

static inline void update_row(const cloth_job *job, real squared, uint32_t slot, uint32_t l,
                              bool chord) {
    row r = load_row(&job->rows[slot], l);
    real multiplier = real_max(moved_multiplier(&job->step, r, squared), 0);
    r = with_multiplier(&job->step, r, multiplier, row_compliance(job, slot, l, chord),
                        squared + squared);
    job->rows[slot].multiplier[l] = r.multiplier;
    job->rows[slot].bias[l] = r.bias;
}

#endif
