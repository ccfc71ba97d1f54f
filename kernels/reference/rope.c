/* A Newton step on a line's positions and tensions together, by LDL^T on its band. */
#include "kernels/reference/reference.h"
#include "kernels/rope_kernels.h"

#include <assert.h>

/* A row of the system, and then of its factors. */
typedef struct band_row {
    real before[BAND];
    real over_pivot, value, answer;
} band_row;

typedef struct segment {
    vec3 direction;
    vec3 slope; /* its vector over its rest length, with what damping adds */
    real length;
    real across; /* N/m, the stiffness that its tension gives it */
} segment;

static_assert(UNKNOWNS * sizeof(band_row) + sizeof(segment) == ROPE_WORK * sizeof(real), "");

typedef struct line {
    const rope_job *job;
    const rope_slot *slots;
    real_block *tensions;
    band_row *rows;
    segment *segments;
    uint32_t count, l;
} line;

static vec3 offset_of(const line *own, const record *points, uint32_t i) {
    return vec3_sub(record_xyz(points[index_of(own->slots[i].particle[own->l])]),
                    record_xyz(points[index_of(own->slots[i - 1].particle[own->l])]));
}

/* In compression the stiffness across a segment is negative. Its size is taken, or a limp line
 * that is pushed would fly apart. */
static void measure(const line *own, uint32_t i) {
    const rope_job *job = own->job;
    const real over_rest = own->slots[i].over_rest[own->l];
    const vec3 d = offset_of(own, job->points, i);
    const real squared = vec3_dot(d, d);
    const real over_length = inverse_length(squared);
    vec3 damped = d;
    if (job->viscosity > 0)
        damped = vec3_step(d, job->viscosity,
                           vec3_sub(d, mat3_apply(job->turn, offset_of(own, job->start, i))));
    own->segments[i] =
        (segment){vec3_scale(over_length, d), vec3_scale(over_rest, damped), squared * over_length,
                  real_abs(own->tensions[i].of[own->l]) * real_min(over_length, over_rest)};
}

/* The force of bending and tension that a segment puts on the particle before it. */
static vec3 pull_of(const line *own, uint32_t i) {
    const segment *s = own->segments + i;
    const vec3 bent =
        vec3_sub(vec3_scale(own->slots[i - 1].hinge[own->l], vec3_sub(s->slope, s[-1].slope)),
                 vec3_scale(own->slots[i].hinge[own->l], vec3_sub(s[1].slope, s->slope)));
    return vec3_step(vec3_scale(own->tensions[i].of[own->l], s->direction),
                     own->slots[i].over_rest[own->l], bent);
}

/* Turns `before` and `value` into the factor's, and gives what is left of the diagonal. */
static real eliminate(band_row *row, real diagonal) {
    real left[BAND];
    EACH_BEFORE(j, BAND) {
        const band_row *column = row - BAND + j;
        left[j] = row->before[j];
        EACH_BEFORE(k, j) {
            left[j] -= left[k] * column->before[k + BAND - j];
        }
        row->before[j] = left[j] * column->over_pivot;
        diagonal -= left[j] * row->before[j];
        row->value -= row->before[j] * column->value;
    }
    return diagonal;
}

/* A pinned particle's pivots are infinite, which takes its rows and columns out. No other pivot can
 * truly be below the inertia, nor a tension's above minus its compliance. Gives the particle's
 * compliance as its diagonal has it. */
static real add_particle(const line *own, uint32_t i, vec3 pulls, real yield_before) {
    const rope_job *job = own->job;
    const rope_slot *slot = own->slots + i;
    const segment *s = own->segments + i;
    const uint32_t l = own->l;
    const particle_load *load = &job->loads[index_of(slot->particle[l])];
    const real inertia = slot->live[l] * load->force.w;
    const real damped = 1 + job->viscosity;
    const real joined = damped * slot->bending[0][l] + (s->across + s[1].across);
    const real uniform = joined + job->rounding * joined;
    const vec3 force = vec3_add(record_xyz(load->force), pulls);
    const real forces[3] = {force.x, force.y, force.z};
    const real diagonal[3] = {load->diagonal.x, load->diagonal.y, load->diagonal.z};
    band_row *rows = own->rows + (size_t)UNKNOWNS * i;
    for (uint32_t k = 0; k < 3; k++) {
        band_row *row = rows + k;
        *row = (band_row){.value = forces[k]};
        row->before[0] = damped * slot->bending[2][l];
        row->before[UNKNOWNS] = damped * slot->bending[1][l] - s->across;
        if (k > 0)
            row->before[BAND - 1] = k == 1 ? load->mixed.x : load->mixed.z;
        if (k > 1)
            row->before[BAND - 2] = load->mixed.y;
        const real pivot = eliminate(row, uniform + diagonal[k]);
        row->over_pivot = 0 < inertia ? 1 / real_max(pivot, inertia) : 0;
    }

    const vec3 n = s->direction;
    const real yield = 0 < inertia ? 1 / (inertia + uniform) : 0;
    const real compliance = job->compliance * slot->rest[l];
    const real give = compliance + job->rounding * (yield + yield_before);
    const real tension = own->tensions[i].of[l];
    rows[3] = (band_row){.before = {0, -n.x, -n.y, -n.z, 0, n.x, n.y, n.z},
                         .value = compliance * tension - (s->length - slot->rest[l])};
    const real pivot = eliminate(&rows[3], -give);
    const bool on = 0 < real_min(real_min(slot->rest[l], s->length), yield + yield_before);
    rows[3].over_pivot = on ? 1 / real_min(pivot, -give) : 0;
    return yield;
}

static void substitute(const line *own) {
    for (size_t r = (size_t)UNKNOWNS * (own->count - ROPE_MARGIN);
         r-- > (size_t)UNKNOWNS * ROPE_MARGIN;) {
        band_row *row = own->rows + r;
        const real answer = row->answer += row->value * row->over_pivot;
        EACH_BEFORE(j, BAND) {
            row[j - BAND].answer -= row->before[j] * answer;
        }
    }
}

static vec3 move_of(const line *own, uint32_t i) {
    const band_row *rows = own->rows + (size_t)UNKNOWNS * i;
    return (vec3){rows[0].answer, rows[1].answer, rows[2].answer};
}

/* About the largest angle by which the step turns a segment. */
static real largest_turn(const line *own) {
    real worst = 0;
    for (uint32_t i = ROPE_MARGIN + 1; i < own->count - ROPE_MARGIN; i++) {
        const segment *s = own->segments + i;
        const real over_rest = own->slots[i].over_rest[own->l];
        const vec3 aside = vec3_cross(vec3_sub(move_of(own, i), move_of(own, i - 1)), s->direction);
        const real scale = over_rest / real_max(s->length * over_rest, 1);
        worst = real_max(scale * scale * vec3_dot(aside, aside), worst);
    }
    return real_sqrt(worst);
}

/* The loads are linear, so the next step can go on from them. */
static void move_particle(const rope_job *job, uint32_t p, vec3 move) {
    particle_load *load = &job->loads[p];
    const record d = load->diagonal;
    const record m = load->mixed;
    const mat3 stiffness = {{d.x, m.x, m.y}, {m.x, d.y, m.z}, {m.y, m.z, d.z}};
    load->force =
        record_of(vec3_sub(record_xyz(load->force), mat3_apply(stiffness, move)), load->force.w);
    job->points[p] = record_of(vec3_add(record_xyz(job->points[p]), move), job->points[p].w);
}

/* The move is cut to what the linear model holds for. The tensions are not, since they are what
 * keeps the next one short. Says whether the step was small enough to be the last. */
static bool take_step(const line *own) {
    const uint32_t end = own->count - ROPE_MARGIN;
    memset(own->rows, 0, BAND * sizeof *own->rows);
    memset(own->segments, 0, sizeof *own->segments);
    for (uint32_t i = 1; i < own->count; i++)
        measure(own, i);
    vec3 pull = {0, 0, 0};
    real yield = 0;
    for (uint32_t i = ROPE_MARGIN; i < end; i++) {
        const vec3 next = pull_of(own, i + 1);
        yield = add_particle(own, i, vec3_sub(next, pull), yield);
        pull = next;
    }
    substitute(own);
    const real turn = largest_turn(own);
    const real share = own->job->most_turn / real_max(turn, own->job->most_turn);
    for (uint32_t i = ROPE_MARGIN; i < end; i++) {
        const band_row *row = own->rows + (size_t)UNKNOWNS * i + 3;
        real *tension = &own->tensions[i].of[own->l];
        *tension = row->over_pivot < 0 ? *tension + row->answer : 0;
        if (0 < own->slots[i].live[own->l])
            move_particle(own->job, index_of(own->slots[i].particle[own->l]),
                          vec3_scale(share, move_of(own, i)));
    }
    return !(own->job->settled_turn < turn);
}

static void solve(const rope_job *job, uint32_t begin, uint32_t end) {
    for (uint32_t k = begin * BLOCK; k < end * BLOCK && k < job->line_count; k++) {
        const span slots = job->spans[k / BLOCK];
        band_row *rows = (void *)(job->work + (size_t)slots.first * ROPE_WORK * job->work_lanes);
        const line own = {job,
                          job->slots + slots.first,
                          job->tensions + slots.first,
                          rows,
                          (void *)(rows + (size_t)UNKNOWNS * slots.count),
                          slots.count,
                          k % BLOCK};
        for (uint32_t taken = 0; taken < job->most_steps && !take_step(&own);)
            taken++;
    }
}

void twill_reference_rope(rope_kernels *table) {
    table->solve = solve;
}
