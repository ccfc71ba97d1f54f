/* Stitches. */
#include "kernels/wide/wide.h"

FORCE_INLINE record_lanes opening(const stitch_block *stitch, const record *points, uint32_t l) {
    record_lanes sum = {zeros3(), zeros()};
    for (int k = 0; k < 3; k++) {
        record_lanes end = fetch(points, stitch->ends[k] + l);
        lanes weight = load(stitch->weights[k] + l);
        sum.xyz = step3(sum.xyz, weight, end.xyz);
        sum.w = add(sum.w, mul(mul(weight, weight), end.w));
    }
    return sum;
}

static void begin_stitches(const cloth_job *job, uint32_t begin, uint32_t end) {
    const substep *s = &job->step;
    EACH_PART(b, l, begin, end) {
        stitch_state *state = &job->stitch_states[b];
        record_lanes open = opening(&job->stitches[b], job->particles.start, l);
        lanes closed = mul(splat(s->sewing), inverse_length(dot3(open.xyz, open.xyz)));
        lanes kept = larger(sub(splat(1), closed), splat(s->stitch_forgiveness));
        vec3_lanes multiplier = load3(&state->multiplier, l);
        mask worth_keeping = less(splat(s->least_force), length3(multiplier));
        store3(&state->gap, l, scale3(kept, open.xyz));
        store3(&state->multiplier, l,
               scale3(keep(worth_keeping, splat(s->stitch_retention)), multiplier));
        store(state->stiffness + l,
              keep(less(zeros(), open.w), quot(splat(s->stitch_penalty), open.w)));
    }
}

FORCE_INLINE vec3_lanes stitch_force(const cloth_job *job, uint32_t b, uint32_t l) {
    const stitch_state *state = &job->stitch_states[b];
    vec3_lanes open = opening(&job->stitches[b], job->particles.points, l).xyz;
    return step3(load3(&state->multiplier, l), load(state->stiffness + l),
                 sub3(load3(&state->gap, l), open));
}

static void pull_stitches(const cloth_job *job, uint32_t begin, uint32_t end) {
    EACH_PART(b, l, begin, end) {
        store3(&job->stitch_states[b].force, l, stitch_force(job, b, l));
    }
}

static void update_stitches(const cloth_job *job, uint32_t begin, uint32_t end) {
    EACH_PART(b, l, begin, end) {
        store3(&job->stitch_states[b].multiplier, l, stitch_force(job, b, l));
    }
}

void WIDE(_stitches)(cloth_kernels *table) {
    table->begin_stitches = begin_stitches;
    table->pull_stitches = pull_stitches;
    table->update_stitches = update_stitches;
}
