/* The rows of edges, as a substep starts. */
#include "kernels/wide/spring.h"

/* Which of the layout's optional arrays there are. */
typedef struct row_form {
    bool springs, woven;
} row_form;

FORCE_INLINE void gather_sides(const cloth_job *job, const woven_slot *slot, uint32_t first_lane,
                               real pulls[LANES]) {
    const real *sides = (const real *)job->side_pulls;
    const uint32_t *first = slot->sides[0] + first_lane;
    const uint32_t *second = slot->sides[1] + first_lane;
    EACH_LANE {
        pulls[l] = sides[first[l]] + sides[second[l]];
    }
}

typedef struct edge_lanes {
    lanes squared, w;
    real woven[LANES];
} edge_lanes;

FORCE_INLINE lanes begin_row(const cloth_job *job, const substep *s, row_state *state,
                             uint32_t edge, uint32_t l, const edge_lanes *found, row_form form) {
    const layout *shape = &job->layout;
    const lanes scale = load(shape->scales[edge].of + l);
    const lanes squared = mul(scale, found->squared);
    const mask on = less(zeros(), smaller(found->w, scale));
    const lanes most = quot(splat(s->penalty), found->w);
    const lanes change = mul(splat(s->trend), sub(squared, load(job->old_squares[edge].of + l)));
    const lanes expected = add(squared, change);
    const lanes damped = splat(1 + s->viscosity);
    store(job->old_squares[edge].of + l, squared);

    lanes bound = zeros();
    lanes pull = zeros();
    lanes error = zeros();
    if (form.springs) {
        const lanes stiffness = load(shape->springs[edge].of + l);
        const lanes viscous = dashpot(s, most, stiffness);
        bound = smaller(most, stiffness);
        pull = add(elastic_pull(expected, most, mul(splat(s->slack_share), bound), stiffness),
                   mul(viscous, halved(change)));
        bound = add(bound, viscous);
        error = mul(unmet_share(most, stiffness), tensile_strain(squared));
    } else if (!form.woven) {
        bound = most;
        pull = hard_pull(expected, most, mul(splat(s->slack_share), most));
        error = tensile_strain(squared);
    }
    if (form.woven) {
        bound = add(bound, smaller(most, mul(damped, load(shape->woven[edge].most + l))));
        pull = add(pull, load(found->woven));
    }
    const lanes half = halved(bound);
    pull = add(pull, mul(damped, carried_bend(shape, load(shape->bends[edge].of + l), form.woven)));
    store(state->stiffness + l, keep(on, mul(half, scale)));
    store(state->bias + l, keep(on, sub(mul(half, expected), pull)));
    return keep(on, error);
}

FORCE_INLINE void read_edge_ahead(const cloth_job *job, uint32_t edge, row_form form) {
    read_ahead(job->layout.scales + edge, sizeof(real_block));
    read_ahead(job->layout.bends + edge, sizeof(real_block));
    read_ahead(job->old_squares + edge, sizeof(real_block));
    for (size_t at = 0; form.woven && at < sizeof(woven_slot); at += LINE)
        read_soon(job->layout.woven + edge, SLOTS_AHEAD * sizeof(woven_slot) + at);
}

FORCE_INLINE void begin_part(const cloth_job *job, const substep *s, uint32_t b, uint32_t l,
                             row_form form) {
    const block_plan plan = job->layout.plans[b];
    const record *start = job->particles.start;
    const record_lanes own = load_own(start, b, l);
    const bool streamed = is_streamed(job);
    lanes errors = zeros();
    for (uint32_t first = 0; first < plan.edges.count; first += BATCH) {
        const uint32_t count = batch_size(first, plan.edges.count);
        const uint32_t edge = plan.first_edge + first;
        const ref_block *others = job->layout.others + plan.edges.first + first;
        row_state *states = job->rows + plan.edges.first + first;
        edge_lanes found[BATCH];
        for (uint32_t k = 0; k < count; k++) {
            if (streamed) {
                read_row_ahead(others + k, states + k);
                read_edge_ahead(job, edge + k, form);
            }
            if (form.woven)
                gather_sides(job, job->layout.woven + edge + k, l, found[k].woven);
            const record_lanes other = fetch(start, others[k].of + l);
            const vec3_lanes d = sub3(other.xyz, own.xyz);
            found[k].squared = dot3(d, d);
            found[k].w = add(own.w, other.w);
        }
        for (uint32_t k = 0; k < count; k++)
            errors = add(errors, begin_row(job, s, states + k, edge + k, l, found + k, form));
    }
    store(job->edge_errors[b].of + l, errors);
}

static void begin_rows(const cloth_job *job, uint32_t begin, uint32_t end) {
    const substep s = job->step;
    EACH_LIVE_PART(job, b, l, begin, end) {
        if (job->layout.springs)
            begin_part(job, &s, b, l, (row_form){true, job->layout.woven != NULL});
        else if (job->layout.woven)
            begin_part(job, &s, b, l, (row_form){false, true});
        else
            begin_part(job, &s, b, l, (row_form){false, false});
    }
}

void WIDE(_rows)(cloth_kernels *table) {
    table->begin_rows = begin_rows;
}
