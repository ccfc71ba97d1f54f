/* The multipliers of edges and chords. */
#include "kernels/wide/rows.h"

FORCE_INLINE lanes begin_row(const substep *s, row_state *state, uint32_t l, lanes squared,
                             lanes length, lanes rest, lanes w, lanes compliance, bool chord,
                             bool elastic) {
    lanes anchor = anchor_length(length, rest);
    lanes multiplier =
        mul(anchor, larger(moved_multiplier(s, load_row(state, l), squared), zeros()));
    lanes stretch = sub(length, rest);
    lanes error = elastic ? sub(stretch, mul(multiplier, compliance)) : stretch;
    multiplier = retained(s, multiplier);

    mask on = less(zeros(), smaller(w, rest));
    if (chord) {
        lanes taut = sub(length, mul(splat(s->chord_slack), rest));
        on = both(on, less(zeros(), larger(multiplier, taut)));
        stretch = larger(stretch, zeros());
    } else {
        error = larger(error, mul(splat(s->slack_share), error));
    }
    lanes over_anchor = quot(splat(1), anchor);
    lanes penalty = taut_penalty(s, quot(splat(chord ? s->chord_penalty : s->penalty), w),
                                 mul(splat(s->tension_penalty), mul(multiplier, over_anchor)));
    row_lanes r = started_row(s, multiplier, penalty, compliance, rest, stretch, error, elastic);
    r = keep_row(on, squared_row(r, over_anchor));
    store(state->multiplier + l, r.multiplier);
    store(state->stiffness + l, r.stiffness);
    store(state->bias + l, r.bias);
    return keep(on, mul(larger(error, zeros()), over_anchor));
}

FORCE_INLINE void begin_part(const cloth_job *job, const substep *s, uint32_t b, uint32_t l,
                             bool elastic) {
    const record *points = job->particles.start;
    const row_slot *slots = job->layout.rows;
    const real_block *rests = job->layout.rests;
    const real_block *compliances = job->layout.compliances;
    row_state *states = job->rows;
    const row_range rows = rows_of(job, b);
    const record_lanes own = load_own(points, b, l);
    const bool streamed = is_streamed(job);
    lanes errors = zeros();
    for (uint32_t first = rows.first; first < rows.end; first += BATCH) {
        const uint32_t count = batch_size(first, rows.end);
        lanes squared[BATCH];
        lanes length[BATCH];
        lanes w[BATCH];
        for (uint32_t k = 0; k < count; k++) {
            if (streamed) {
                read_row_ahead(slots + first + k, states + first + k);
                read_ahead(rests + first + k, sizeof *rests);
            }
            record_lanes other = fetch(points, slots[first + k].other + l);
            vec3_lanes d = sub3(other.xyz, own.xyz);
            squared[k] = dot3(d, d);
            length[k] = root(squared[k]);
            w[k] = add(own.w, other.w);
        }
        for (uint32_t k = 0, slot = first; k < count; k++, slot++) {
            const bool chord = slot >= rows.first_chord;
            lanes compliance = row_compliance(s, compliances, slot, l, chord, elastic);
            lanes rest = load(rests[slot].of + l);
            if (chord)
                begin_row(s, states + slot, l, squared[k], length[k], rest, w[k], compliance, true,
                          elastic);
            else
                errors = add(errors, begin_row(s, states + slot, l, squared[k], length[k], rest,
                                               w[k], compliance, false, elastic));
        }
    }
    store(job->edge_errors[b].of + l, errors);
}

FORCE_INLINE void update_part(const cloth_job *job, const substep *s, uint32_t b, uint32_t l,
                              bool elastic) {
    const record *points = job->particles.points;
    const row_slot *slots = job->layout.rows;
    const real_block *compliances = job->layout.compliances;
    row_state *states = job->rows;
    const row_range rows = rows_of(job, b);
    const vec3_lanes own = load_own(points, b, l).xyz;
    const mask every = less_equal(zeros(), zeros());
    const bool streamed = is_streamed(job);
    for (uint32_t slot = rows.first; slot < rows.end; slot++) {
        if (streamed)
            read_row_ahead(slots + slot, states + slot);
        vec3_lanes d = sub3(fetch(points, slots[slot].other + l).xyz, own);
        lanes compliance =
            row_compliance(s, compliances, slot, l, slot >= rows.first_chord, elastic);
        update_row(s, states + slot, l, dot3(d, d), compliance, every, elastic);
    }
}

static void begin_rows(const cloth_job *job, uint32_t begin, uint32_t end) {
    const substep s = job->step;
    EACH_LIVE_PART(job, b, l, begin, end) {
        if (job->layout.compliances)
            begin_part(job, &s, b, l, true);
        else
            begin_part(job, &s, b, l, false);
    }
}

static void update_rows(const cloth_job *job, uint32_t begin, uint32_t end) {
    const substep s = job->step;
    EACH_LIVE_PART(job, b, l, begin, end) {
        if (job->layout.compliances)
            update_part(job, &s, b, l, true);
        else
            update_part(job, &s, b, l, false);
    }
}

void WIDE(_rows)(cloth_kernels *table) {
    table->begin_rows = begin_rows;
    table->update_rows = update_rows;
}
