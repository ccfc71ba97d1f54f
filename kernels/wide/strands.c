/* A strand in each lane. A chord's state lies among its particles' rows, so it moves lane by lane.
 */
#include "kernels/wide/multiplier.h"

typedef struct chord_before {
    vec3_lanes direction;
    lanes multiplier;
    lanes over_pivot, value;
} chord_before;

FORCE_INLINE row_lanes gather_rows(const row_state *rows, const uint32_t *copies) {
    real multiplier[LANES];
    real stiffness[LANES];
    real bias[LANES];
    EACH_LANE {
        const row_state *state = &rows[copies[l] / BLOCK];
        multiplier[l] = state->multiplier[copies[l] % BLOCK];
        stiffness[l] = state->stiffness[copies[l] % BLOCK];
        bias[l] = state->bias[copies[l] % BLOCK];
    }
    return (row_lanes){load(multiplier), load(stiffness), load(bias)};
}

FORCE_INLINE void eliminate(const cloth_job *job, const substep *s, uint32_t slot, uint32_t l,
                            lanes give, record_lanes near, record_lanes far, chord_before *last) {
    const strand_slot *knots = job->layout.strands.slots + slot;
    strand_work *work = job->strand_work + slot;
    const row_lanes r = gather_rows(job->rows, knots->copies[0] + l);

    const vec3_lanes d = sub3(far.xyz, near.xyz);
    const lanes squared = dot3(d, d);
    const lanes over_length = inverse_length(squared);
    const vec3_lanes direction = scale3(over_length, d);
    const lanes compliance = mul(splat(s->chord_give), load(knots->compliance + l));
    const lanes share = spring_share(s, r, compliance, add(squared, squared));
    const lanes excess = sub(sub(mul(r.stiffness, squared), r.bias), r.multiplier);
    const lanes length = mul(squared, over_length);
    const lanes whole = quot(mul(mul(share, over_length), excess), add(r.stiffness, r.stiffness));
    const lanes miss = smaller(larger(whole, neg(length)), length);

    const lanes one = splat(1);
    const lanes w = mul(near.w, load(knots[0].lightness + l));
    const lanes tension = add(last->multiplier, r.multiplier);
    const lanes sway = quot(one, add(one, mul(mul(splat(s->strand_tautness), w), tension)));
    const lanes coupling = mul(w, sub(one, mul(sway, sub(one, dot3(last->direction, direction)))));
    const lanes ratio = mul(coupling, last->over_pivot);
    const lanes diagonal = add(mul(give, add(w, mul(far.w, load(knots[1].lightness + l)))),
                               mul(splat(s->undamped), compliance));
    const mask on = less(zeros(), r.stiffness);
    const lanes over_pivot = keep(on, quot(one, sub(diagonal, mul(ratio, coupling))));
    const lanes value = keep(on, mul(add(miss, mul(coupling, last->value)), over_pivot));
    *last = (chord_before){direction, r.multiplier, over_pivot, value};

    store(work->ratio + l, keep(on, ratio));
    store(work->value + l, value);
    store(work->scale + l, mul(splat(s->strand_gain), over_length));
    store(work->share + l, share);
    store(work->multiplier + l, r.multiplier);
    store(work->bias + l, r.bias);
}

FORCE_INLINE void raise_tension(const cloth_job *job, uint32_t slot, uint32_t first_lane,
                                lanes tension) {
    const strand_slot *knots = job->layout.strands.slots + slot;
    const strand_work *work = job->strand_work + slot;
    const uint32_t none = no_chord(&job->layout);
    const lanes old = load(work->multiplier + first_lane);
    const lanes raised = larger(add(old, mul(load(work->scale + first_lane), tension)), zeros());
    real multiplier[LANES];
    real bias[LANES];
    store(multiplier, raised);
    store(bias, sub(load(work->bias + first_lane),
                    mul(load(work->share + first_lane), sub(raised, old))));
    row_state *rows = job->rows;
    EACH_LANE {
        const uint32_t near = knots->copies[0][first_lane + l];
        const uint32_t far = knots->copies[1][first_lane + l];
        if (near == none)
            continue;
        rows[near / BLOCK].multiplier[near % BLOCK] = multiplier[l];
        rows[far / BLOCK].multiplier[far % BLOCK] = multiplier[l];
        rows[near / BLOCK].bias[near % BLOCK] = bias[l];
        rows[far / BLOCK].bias[far % BLOCK] = bias[l];
    }
}

static void solve_strands(const cloth_job *job, uint32_t begin, uint32_t end) {
    const substep s = job->step;
    const strand_table *strands = &job->layout.strands;
    EACH_PART(b, l, begin, end) {
        const span slots = strands->spans[b];
        const lanes give = splat(strand_give(&s, slots));
        chord_before last = {zeros3(), zeros(), zeros(), zeros()};
        uint32_t slot = slots.first;
        record_lanes near = fetch(job->guesses, strands->slots[slot].particle + l);

        /* The part's first lane has its longest strand. */
        for (; strands->slots[slot].copies[0][l] != no_chord(&job->layout); slot++) {
            const record_lanes far = fetch(job->guesses, strands->slots[slot + 1].particle + l);
            eliminate(job, &s, slot, l, give, near, far, &last);
            near = far;
        }
        for (lanes carried = zeros(); slot-- > slots.first;) {
            const lanes tension = add(load(job->strand_work[slot].value + l), carried);
            raise_tension(job, slot, l, tension);
            carried = mul(load(job->strand_work[slot].ratio + l), tension);
        }
    }
}

void WIDE(_strands)(cloth_kernels *table) {
    table->solve_strands = solve_strands;
}
