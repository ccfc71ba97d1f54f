/* The multipliers of edges and chords. They only pull: in compression an edge meets its penalty
 * alone, because edges that are hard both ways lock a drape. */
#include "kernels/reference/rows.h"

#include "kernels/reference/reference.h"

static void store_row(row_state *state, uint32_t l, row r) {
    state->multiplier[l] = r.multiplier;
    state->stiffness[l] = r.stiffness;
    state->bias[l] = r.bias;
}

/* Makes the last substep's final update, then starts the row again. Gives its strain error. */
static real begin_row(const cloth_job *job, record own, uint32_t slot, uint32_t l, bool chord) {
    const substep *s = &job->step;
    record other = job->particles.start[index_of(job->layout.rows[slot].other[l])];
    real rest = job->layout.rests[slot].of[l];
    real compliance = row_compliance(job, slot, l, chord);
    vec3 d = vec3_sub(record_xyz(other), record_xyz(own));
    real length = vec3_length(d);
    real anchor = anchor_length(length, rest);
    real multiplier =
        anchor * real_max(moved_multiplier(s, load_row(&job->rows[slot], l), vec3_dot(d, d)), 0);
    real stretch = length - rest;
    real error = stretch - multiplier * compliance;
    multiplier = retained(s, multiplier);

    bool on = own.w + other.w > 0;
    if (chord) {
        on = on && real_max(multiplier, length - s->chord_slack * rest) > 0;
        stretch = real_max(stretch, 0);
    } else {
        error = real_max(error, s->slack_share * error);
    }
    real over_anchor = 1 / anchor;
    real penalty = taut_penalty(s, (chord ? s->chord_penalty : s->penalty) / (own.w + other.w),
                                s->tension_penalty * (multiplier * over_anchor));
    row started = started_row(s, multiplier, penalty, compliance, rest, stretch, error);
    store_row(&job->rows[slot], l, on ? squared_row(started, over_anchor) : (row){0, 0, 0});
    return on ? real_max(error, 0) * over_anchor : 0;
}

static void begin_rows(const cloth_job *job, uint32_t begin, uint32_t end) {
    for (uint32_t b = begin; b < end; b++) {
        const row_range rows = rows_of(job, b);
        for (uint32_t l = 0; l < job->layout.plans[b].live; l++) {
            record own = job->particles.start[b * BLOCK + l];
            real errors = 0;
            for (uint32_t slot = rows.first; slot < rows.first_chord; slot++)
                if (is_row(job, slot, l))
                    errors += begin_row(job, own, slot, l, false);
            for (uint32_t slot = rows.first_chord; slot < rows.end; slot++)
                if (is_row(job, slot, l))
                    begin_row(job, own, slot, l, true);
            job->edge_errors[b].of[l] = errors;
        }
    }
}

static void update_rows(const cloth_job *job, uint32_t begin, uint32_t end) {
    for (uint32_t b = begin; b < end; b++) {
        const row_range rows = rows_of(job, b);
        for (uint32_t l = 0; l < job->layout.plans[b].live; l++) {
            vec3 own = record_xyz(job->particles.points[b * BLOCK + l]);
            for (uint32_t slot = rows.first; slot < rows.end; slot++)
                if (is_row(job, slot, l))
                    update_row(job, squared_length(job, own, slot, l), slot, l,
                               slot >= rows.first_chord);
        }
    }
}

void twill_reference_rows(cloth_kernels *table) {
    table->begin_rows = begin_rows;
    table->update_rows = update_rows;
}
