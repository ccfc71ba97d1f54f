/* Stitches. A distance row of no length has no direction, so a stitch is three linear rows. */
#include "kernels/reference/reference.h"

/* The weighted sum of the ends; w is the sum of the inverse masses times the squared weights. */
static record opening(const stitch_block *stitch, const record *points, uint32_t l) {
    record sum = {0, 0, 0, 0};
    for (int k = 0; k < 3; k++) {
        record end = points[index_of(stitch->ends[k][l])];
        real weight = stitch->weights[k][l];
        sum = record_of(vec3_step(record_xyz(sum), weight, record_xyz(end)),
                        sum.w + weight * weight * end.w);
    }
    return sum;
}

/* The gap to hold is the present one, less a share, but by no more than the sewing speed allows. */
static void begin_stitches(const cloth_job *job, uint32_t begin, uint32_t end) {
    const substep *s = &job->step;
    EACH_ITEM(b, l, begin, end) {
        stitch_state *state = &job->stitch_states[b];
        record open = opening(&job->stitches[b], job->particles.start, l);
        vec3 gap = record_xyz(open);
        real kept =
            real_max(1 - s->sewing * inverse_length(vec3_dot(gap, gap)), s->stitch_forgiveness);
        vec3 multiplier = block_get(&state->multiplier, l);
        bool worth_keeping = s->least_force < vec3_length(multiplier);
        block_set(&state->gap, l, vec3_scale(kept, gap));
        block_set(&state->multiplier, l,
                  vec3_scale(worth_keeping ? s->stitch_retention : 0, multiplier));
        state->stiffness[l] = open.w > 0 ? s->stitch_penalty / open.w : 0;
    }
}

static vec3 stitch_force(const cloth_job *job, uint32_t b, uint32_t l) {
    const stitch_state *state = &job->stitch_states[b];
    vec3 open = record_xyz(opening(&job->stitches[b], job->particles.points, l));
    return vec3_step(block_get(&state->multiplier, l), state->stiffness[l],
                     vec3_sub(block_get(&state->gap, l), open));
}

static void pull_stitches(const cloth_job *job, uint32_t begin, uint32_t end) {
    EACH_ITEM(b, l, begin, end) {
        block_set(&job->stitch_states[b].force, l, stitch_force(job, b, l));
    }
}

static void update_stitches(const cloth_job *job, uint32_t begin, uint32_t end) {
    EACH_ITEM(b, l, begin, end) {
        block_set(&job->stitch_states[b].multiplier, l, stitch_force(job, b, l));
    }
}

void twill_reference_stitches(cloth_kernels *table) {
    table->begin_stitches = begin_stitches;
    table->pull_stitches = pull_stitches;
    table->update_stitches = update_stitches;
}
