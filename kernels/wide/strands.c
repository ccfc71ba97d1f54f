/* A strand in each lane. */
#include "kernels/wide/wide.h"

typedef struct chord_before {
    vec3_lanes direction;
    lanes tension;
    lanes over_pivot, value;
} chord_before;

typedef struct knot_lanes {
    record_lanes guess;
    vec3_lanes start;
} knot_lanes;

FORCE_INLINE knot_lanes knot_at(const cloth_job *job, uint32_t slot, uint32_t l) {
    const record_ref *refs = job->layout.strands.slots[slot].particle + l;
    return (knot_lanes){fetch(job->strands.guesses, refs), fetch(job->particles.start, refs).xyz};
}

FORCE_INLINE void eliminate(const cloth_job *job, const strand_rule *rule, uint32_t slot,
                            uint32_t l, lanes give, knot_lanes near, knot_lanes far,
                            chord_before *last) {
    const strand_slot *knots = job->layout.strands.slots + slot;
    strand_work *work = job->strands.work + slot;
    const lanes one = splat(1);
    const lanes tension = mul(splat(rule->trust), load(job->tensions[slot].of + l));
    const lanes kept = mul(splat(rule->retention), tension);
    const lanes rest = load(knots->rest + l);
    const lanes before = length3(sub3(far.start, near.start));
    const lanes share = sub(one, mul(splat(rule->reached), load(knots->saturation + l)));
    const lanes compliance = quot(load(knots->compliance + l), share);
    const lanes both_w = add(near.guess.w, far.guess.w);
    const lanes taut = larger(tension, sub(before, mul(splat(rule->slack), rest)));
    const mask on = less(zeros(), smaller(smaller(smaller(rest, share), both_w), taut));

    const vec3_lanes d = sub3(far.guess.xyz, near.guess.xyz);
    const lanes squared = dot3(d, d);
    const lanes over_length = inverse_length(squared);
    const vec3_lanes direction = scale3(over_length, d);
    const lanes length = mul(squared, over_length);
    const lanes yield = mul(before, compliance);
    const lanes explained = add(rest, mul(tension, yield));
    const lanes target = add(explained, mul(splat(rule->forgiveness), sub(before, explained)));
    const lanes miss = smaller(
        larger(add(sub(length, target), mul(sub(tension, kept), yield)), neg(length)), length);

    const lanes w = mul(near.guess.w, load(knots[0].lightness + l));
    const lanes sway =
        quot(one, add(one, mul(mul(splat(rule->tautness), w), add(last->tension, tension))));
    const lanes coupling = mul(w, sub(one, mul(sway, sub(one, dot3(last->direction, direction)))));
    const lanes ratio = mul(coupling, last->over_pivot);
    const lanes diagonal =
        add(mul(give, add(w, mul(far.guess.w, load(knots[1].lightness + l)))), compliance);
    const lanes over_pivot = keep(on, quot(one, sub(diagonal, mul(ratio, coupling))));
    const lanes value = keep(on, mul(add(miss, mul(coupling, last->value)), over_pivot));
    *last = (chord_before){direction, tension, over_pivot, value};

    const lanes firm =
        larger(quot(splat(rule->penalty), both_w), mul(splat(rule->taut_penalty), tension));
    const lanes stiffness =
        quot(mul(firm, mul(over_length, over_length)), add(one, mul(firm, compliance)));
    store(job->tensions[slot].of + l, keep(on, kept));
    store(work->ratio + l, keep(on, ratio));
    store(work->value + l, value);
    store(work->scale + l, keep(on, over_length));
    store(work->stiffness + l, keep(on, mul(splat(REAL(0.5)), stiffness)));
    store(work->target + l, keep(on, mul(target, target)));
}

FORCE_INLINE void raise_tension(const cloth_job *job, uint32_t slot, uint32_t l, lanes change) {
    strand_work *work = job->strands.work + slot;
    real *tensions = job->tensions[slot].of + l;
    const lanes raised = larger(add(load(tensions), mul(load(work->scale + l), change)), zeros());
    const lanes firm = keep(less(zeros(), raised), load(work->stiffness + l));
    store(tensions, raised);
    store(work->stiffness + l, firm);
    store(work->target + l, sub(mul(firm, load(work->target + l)), raised));
}

static void solve_strands(const cloth_job *job, uint32_t begin, uint32_t end) {
    const substep s = job->step;
    const strand_table *strands = &job->layout.strands;
    EACH_PART(b, l, begin, end) {
        const span slots = strands->spans[b];
        const lanes give = splat(strand_give(&s, slots));
        chord_before last = {zeros3(), zeros(), zeros(), zeros()};
        uint32_t slot = slots.first;
        knot_lanes near = knot_at(job, slot, l);

        /* The part's first lane has its longest strand. */
        for (; strands->slots[slot].rest[l] > 0; slot++) {
            const knot_lanes far = knot_at(job, slot + 1, l);
            eliminate(job, &s.strands, slot, l, give, near, far, &last);
            near = far;
        }
        for (lanes carried = zeros(); slot-- > slots.first;) {
            const lanes change = add(load(job->strands.work[slot].value + l), carried);
            raise_tension(job, slot, l, change);
            carried = mul(load(job->strands.work[slot].ratio + l), change);
        }
    }
}

void WIDE(_strands)(cloth_kernels *table) {
    table->solve_strands = solve_strands;
}
