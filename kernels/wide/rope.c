/* A Newton step on lines, one in each lane. */
#include "kernels/wide/wide.h"

#include "kernels/rope_kernels.h"

typedef struct band_row {
    lanes before[BAND];
    lanes over_pivot, value, answer;
} band_row;

typedef struct segment {
    vec3_lanes direction, slope;
    lanes length, across;
} segment;

typedef struct line {
    const rope_job *job;
    const rope_slot *slots;
    real_block *tensions;
    band_row *rows;
    segment *segments;
    uint32_t count, l;
} line;

typedef struct load_lanes {
    record_lanes force;
    vec3_lanes diagonal, mixed;
} load_lanes;

FORCE_INLINE load_lanes fetch_loads(const rope_job *job, const record_ref *own_refs) {
    record_ref refs[LANES];
    for (uint32_t k = 0; k < LANES; k++)
        refs[k] = 3 * own_refs[k];
    return (load_lanes){fetch(&job->loads->force, refs), fetch(&job->loads->diagonal, refs).xyz,
                        fetch(&job->loads->mixed, refs).xyz};
}

FORCE_INLINE vec3_lanes offset_of(const line *own, const record *points, uint32_t i) {
    return sub3(fetch(points, own->slots[i].particle + own->l).xyz,
                fetch(points, own->slots[i - 1].particle + own->l).xyz);
}

static void measure(const line *own, uint32_t i) {
    const rope_job *job = own->job;
    const lanes over_rest = load(own->slots[i].over_rest + own->l);
    const vec3_lanes d = offset_of(own, job->points, i);
    const lanes squared = dot3(d, d);
    const lanes over_length = inverse_length(squared);
    vec3_lanes damped = d;
    if (job->viscosity > 0)
        damped = step3(d, splat(job->viscosity),
                       sub3(d, apply3(&job->turn, offset_of(own, job->start, i))));
    own->segments[i] = (segment){
        scale3(over_length, d), scale3(over_rest, damped), mul(squared, over_length),
        mul(magnitude(load(own->tensions[i].of + own->l)), smaller(over_length, over_rest))};
}

FORCE_INLINE vec3_lanes pull_of(const line *own, uint32_t i) {
    const segment *s = own->segments + i;
    const vec3_lanes bent =
        sub3(scale3(load(own->slots[i - 1].hinge + own->l), sub3(s->slope, s[-1].slope)),
             scale3(load(own->slots[i].hinge + own->l), sub3(s[1].slope, s->slope)));
    return step3(scale3(load(own->tensions[i].of + own->l), s->direction),
                 load(own->slots[i].over_rest + own->l), bent);
}

FORCE_INLINE lanes eliminate(band_row *row, lanes diagonal) {
    lanes left[BAND];
    EACH_BEFORE(j, BAND) {
        const band_row *column = row - BAND + j;
        left[j] = row->before[j];
        EACH_BEFORE(k, j) {
            left[j] = sub(left[j], mul(left[k], column->before[k + BAND - j]));
        }
        row->before[j] = mul(left[j], column->over_pivot);
        diagonal = sub(diagonal, mul(left[j], row->before[j]));
        row->value = sub(row->value, mul(row->before[j], column->value));
    }
    return diagonal;
}

FORCE_INLINE void start_row(band_row *row, lanes value) {
    EACH_BEFORE(j, BAND) {
        row->before[j] = zeros();
    }
    row->value = value;
    row->answer = zeros();
}

FORCE_INLINE lanes add_particle(const line *own, uint32_t i, vec3_lanes pulls, lanes yield_before) {
    const rope_job *job = own->job;
    const rope_slot *slot = own->slots + i;
    const segment *s = own->segments + i;
    const uint32_t l = own->l;
    const load_lanes loaded = fetch_loads(job, slot->particle + l);
    const vec3_lanes stiffness = loaded.diagonal;
    const vec3_lanes mixed = loaded.mixed;
    const lanes inertia = mul(load(slot->live + l), loaded.force.w);
    const mask free = less(zeros(), inertia);
    const lanes damped = splat(1 + job->viscosity);
    const lanes joined = add(mul(damped, load(slot->bending[0] + l)), add(s->across, s[1].across));
    const lanes uniform = add(joined, mul(splat(job->rounding), joined));
    const vec3_lanes force = add3(loaded.force.xyz, pulls);
    const lanes forces[3] = {force.x, force.y, force.z};
    const lanes diagonal[3] = {stiffness.x, stiffness.y, stiffness.z};
    band_row *rows = own->rows + (size_t)UNKNOWNS * i;
    for (uint32_t k = 0; k < 3; k++) {
        band_row *row = rows + k;
        start_row(row, forces[k]);
        row->before[0] = mul(damped, load(slot->bending[2] + l));
        row->before[UNKNOWNS] = sub(mul(damped, load(slot->bending[1] + l)), s->across);
        if (k > 0)
            row->before[BAND - 1] = k == 1 ? mixed.x : mixed.z;
        if (k > 1)
            row->before[BAND - 2] = mixed.y;
        const lanes pivot = eliminate(row, add(uniform, diagonal[k]));
        row->over_pivot = keep(free, quot(splat(1), larger(pivot, inertia)));
    }

    const lanes n[3] = {s->direction.x, s->direction.y, s->direction.z};
    const lanes rest = load(slot->rest + l);
    const lanes yield = keep(free, quot(splat(1), add(inertia, uniform)));
    const lanes compliance = mul(splat(job->compliance), rest);
    const lanes give = add(compliance, mul(splat(job->rounding), add(yield, yield_before)));
    start_row(&rows[3], sub(mul(compliance, load(own->tensions[i].of + l)), sub(s->length, rest)));
    for (uint32_t k = 0; k < 3; k++) {
        rows[3].before[1 + k] = neg(n[k]);
        rows[3].before[1 + UNKNOWNS + k] = n[k];
    }
    const lanes pivot = eliminate(&rows[3], neg(give));
    const mask on = less(zeros(), smaller(smaller(rest, s->length), add(yield, yield_before)));
    rows[3].over_pivot = keep(on, quot(splat(1), smaller(pivot, neg(give))));
    return yield;
}

static void substitute(const line *own) {
    for (size_t r = (size_t)UNKNOWNS * (own->count - ROPE_MARGIN);
         r-- > (size_t)UNKNOWNS * ROPE_MARGIN;) {
        band_row *row = own->rows + r;
        const lanes answer = row->answer = add(row->answer, mul(row->value, row->over_pivot));
        EACH_BEFORE(j, BAND) {
            row[j - BAND].answer = sub(row[j - BAND].answer, mul(row->before[j], answer));
        }
    }
}

FORCE_INLINE vec3_lanes move_of(const line *own, uint32_t i) {
    const band_row *rows = own->rows + (size_t)UNKNOWNS * i;
    return (vec3_lanes){rows[0].answer, rows[1].answer, rows[2].answer};
}

FORCE_INLINE lanes largest_turn(const line *own) {
    lanes worst = zeros();
    for (uint32_t i = ROPE_MARGIN + 1; i < own->count - ROPE_MARGIN; i++) {
        const segment *s = own->segments + i;
        const lanes over_rest = load(own->slots[i].over_rest + own->l);
        const vec3_lanes aside = cross3(sub3(move_of(own, i), move_of(own, i - 1)), s->direction);
        const lanes scale = quot(over_rest, larger(mul(s->length, over_rest), splat(1)));
        worst = larger(mul(mul(scale, scale), dot3(aside, aside)), worst);
    }
    return root(worst);
}

FORCE_INLINE void move_particles(const line *own, uint32_t i, vec3_lanes move, mask going) {
    const rope_job *job = own->job;
    const record_ref *own_refs = own->slots[i].particle + own->l;
    const load_lanes loaded = fetch_loads(job, own_refs);
    const vec3_lanes d = loaded.diagonal;
    const vec3_lanes m = loaded.mixed;
    const vec3_lanes spent = {dot3((vec3_lanes){d.x, m.x, m.y}, move),
                              dot3((vec3_lanes){m.x, d.y, m.z}, move),
                              dot3((vec3_lanes){m.y, m.z, d.z}, move)};
    const record_lanes point = fetch(job->points, own_refs);
    record forces[LANES];
    record points[LANES];
    store_records(forces, sub3(loaded.force.xyz, spent), loaded.force.w);
    store_records(points, add3(point.xyz, move), point.w);
    const uint32_t moving =
        mask_bits(both(going, less(zeros(), load(own->slots[i].live + own->l))));
    for (uint32_t k = 0; k < LANES; k++)
        if (moving >> k & 1) {
            job->loads[index_of(own_refs[k])].force = forces[k];
            job->points[index_of(own_refs[k])] = points[k];
        }
}

/* Only the lanes that are `going` change. Gives those that need another step. */
static mask take_step(const line *own, mask going) {
    const uint32_t end = own->count - ROPE_MARGIN;
    memset(own->rows, 0, BAND * sizeof *own->rows);
    memset(own->segments, 0, sizeof *own->segments);
    for (uint32_t i = 1; i < own->count; i++)
        measure(own, i);
    vec3_lanes pull = zeros3();
    lanes yield = zeros();
    for (uint32_t i = ROPE_MARGIN; i < end; i++) {
        const vec3_lanes next = pull_of(own, i + 1);
        yield = add_particle(own, i, sub3(next, pull), yield);
        pull = next;
    }
    substitute(own);
    const lanes turn = largest_turn(own);
    const lanes most = splat(own->job->most_turn);
    const lanes share = quot(most, larger(turn, most));
    for (uint32_t i = ROPE_MARGIN; i < end; i++) {
        const band_row *row = own->rows + (size_t)UNKNOWNS * i + 3;
        real *tension = own->tensions[i].of + own->l;
        const lanes raised = keep(less(row->over_pivot, zeros()), add(load(tension), row->answer));
        store(tension, choose(going, raised, load(tension)));
        move_particles(own, i, scale3(share, move_of(own, i)), going);
    }
    return both(going, less(splat(own->job->settled_turn), turn));
}

static void solve(const rope_job *job, uint32_t begin, uint32_t end) {
    for (uint32_t k = begin * BLOCK; k < end * BLOCK && k < job->line_count; k += LANES) {
        const span slots = job->spans[k / BLOCK];
        band_row *rows = (void *)(job->work + (size_t)slots.first * ROPE_WORK * job->work_lanes);
        const line own = {job,
                          job->slots + slots.first,
                          job->tensions + slots.first,
                          rows,
                          (void *)(rows + (size_t)UNKNOWNS * slots.count),
                          slots.count,
                          k % BLOCK};
        mask going = less(zeros(), load(own.slots[ROPE_MARGIN].live + own.l));
        for (uint32_t taken = 0; taken < job->most_steps && any(going); taken++)
            going = take_step(&own, going);
    }
}

void WIDE(_rope)(rope_kernels *table) {
    table->solve = solve;
}
