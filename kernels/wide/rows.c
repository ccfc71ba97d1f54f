/* The multipliers of edges and chords. Lengths are measured in one loop and used in the next: a
 * single loop is too long for the processor to overlap its square roots. */
#include "kernels/wide/multiplier.h"

enum {
    BATCH = 16
};

FORCE_INLINE row_lanes load_row(const row_state *state, uint32_t l) {
    return (row_lanes){load(state->multiplier + l), load(state->stiffness + l),
                       load(state->bias + l)};
}

FORCE_INLINE lanes compliance_of(const substep *s, const real_block *compliances, uint32_t slot,
                                 uint32_t l, bool chord, bool elastic) {
    if (!elastic)
        return zeros();
    lanes compliance = load(compliances[slot].of + l);
    return chord ? mul(splat(s->chord_give), compliance) : compliance;
}

FORCE_INLINE lanes begin_row(const substep *s, row_state *state, uint32_t l, lanes length,
                             lanes rest, lanes w, lanes compliance, bool chord, bool elastic) {
    lanes multiplier = larger(moved_multiplier(s, load_row(state, l), length), zeros());
    lanes stretch = sub(length, rest);
    lanes error = elastic ? sub(stretch, mul(multiplier, compliance)) : stretch;
    multiplier = retained(s, multiplier);

    mask on = less(zeros(), smaller(w, rest));
    if (chord) {
        mask taut = less(mul(splat(s->chord_slack), rest), length);
        on = both(on, either(less(zeros(), multiplier), taut));
        error = larger(error, zeros());
        stretch = larger(stretch, zeros());
    } else {
        error = larger(error, mul(splat(s->slack_share), error));
    }
    lanes over_rest = quot(splat(1), rest);
    lanes penalty = quot(splat(chord ? s->chord_penalty : s->penalty), w);
    row_lanes r = keep_row(
        on, started_row(s, multiplier, penalty, compliance, rest, stretch, error, elastic));
    store(state->multiplier + l, r.multiplier);
    store(state->stiffness + l, r.stiffness);
    store(state->bias + l, r.bias);
    return keep(on, mul(larger(error, zeros()), over_rest));
}

FORCE_INLINE void update_row(const substep *s, row_state *state, uint32_t l, lanes length,
                             lanes compliance, bool elastic) {
    row_lanes r = load_row(state, l);
    lanes multiplier = larger(moved_multiplier(s, r, length), zeros());
    r = with_multiplier(s, r, multiplier, compliance, elastic);
    store(state->multiplier + l, r.multiplier);
    store(state->bias + l, r.bias);
}

/* Begins or updates the rows of one part of a block. */
FORCE_INLINE void do_part(const cloth_job *job, const substep *s, uint32_t b, uint32_t l,
                          bool beginning, bool elastic) {
    const record *points = beginning ? job->particles.start : job->particles.points;
    const row_slot *slots = job->layout.rows;
    const real_block *compliances = job->layout.compliances;
    row_state *states = job->rows;
    const block_plan plan = job->layout.plans[b];
    const uint32_t first_chord = plan.edges.first + plan.edges.count;
    const uint32_t end = first_chord + (s->chords ? plan.chords : 0);
    const record_lanes own = load_own(points, b, l);
    lanes errors = zeros();

    for (uint32_t first = plan.edges.first; first < end; first += BATCH) {
        const uint32_t count = end - first < BATCH ? end - first : BATCH;
        lanes lengths[BATCH];
        lanes w[BATCH];
        for (uint32_t k = 0; k < count; k++) {
            record_lanes other = fetch(points, slots[first + k].other + l);
            lengths[k] = length3(sub3(other.xyz, own.xyz));
            if (beginning)
                w[k] = add(own.w, other.w);
        }
        for (uint32_t k = 0; k < count; k++) {
            const uint32_t slot = first + k;
            const bool chord = slot >= first_chord;
            lanes compliance = compliance_of(s, compliances, slot, l, chord, elastic);
            lanes rest = load(slots[slot].rest + l);
            if (!beginning)
                update_row(s, states + slot, l, lengths[k], compliance, elastic);
            else if (chord)
                begin_row(s, states + slot, l, lengths[k], rest, w[k], compliance, true, elastic);
            else
                errors = add(errors, begin_row(s, states + slot, l, lengths[k], rest, w[k],
                                               compliance, false, elastic));
        }
    }
    if (beginning)
        store(job->edge_errors[b].of + l, errors);
}

FORCE_INLINE void do_blocks(const cloth_job *job, uint32_t begin, uint32_t end, bool beginning) {
    const substep s = job->step;
    const bool elastic = job->layout.compliances != NULL;
    for (uint32_t b = begin; b < end; b++)
        for (uint32_t l = 0; l < job->layout.plans[b].live; l += LANES) {
            if (elastic)
                do_part(job, &s, b, l, beginning, true);
            else
                do_part(job, &s, b, l, beginning, false);
        }
}

static void begin_rows(const cloth_job *job, uint32_t begin, uint32_t end) {
    do_blocks(job, begin, end, true);
}

static void update_rows(const cloth_job *job, uint32_t begin, uint32_t end) {
    do_blocks(job, begin, end, false);
}

void WIDE(_rows)(cloth_kernels *table) {
    table->begin_rows = begin_rows;
    table->update_rows = update_rows;
}
