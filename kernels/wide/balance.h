/* The force and stiffness matrix of the particles in one part of a block. */
#ifndef TWILL_KERNELS_WIDE_BALANCE_H
#define TWILL_KERNELS_WIDE_BALANCE_H

#include "kernels/wide/rows.h"

typedef struct balance {
    vec3_lanes force;
    lanes uniform;
    vec3_lanes diagonal, mixed;
} balance;

FORCE_INLINE void add_outer(balance *sum, vec3_lanes a, vec3_lanes b) {
    sum->diagonal = add3(sum->diagonal, (vec3_lanes){mul(a.x, b.x), mul(a.y, b.y), mul(a.z, b.z)});
    sum->mixed = add3(sum->mixed, (vec3_lanes){mul(a.x, b.y), mul(a.x, b.z), mul(a.y, b.z)});
}

/* What a visit does with its rows, beside adding them. */
typedef struct row_errand {
    vec3_lanes *others; /* gets the far ends of the first BATCH rows; or NULL */
    bool update_later, elastic;
} row_errand;

FORCE_INLINE void update_later(const cloth_job *job, const substep *s, uint32_t b, uint32_t l,
                               uint32_t first, uint32_t count, const lanes *squared, bool elastic) {
    const row_slot *slots = job->layout.rows;
    const real_block *compliances = job->layout.compliances;
    row_state *states = job->rows;
    const uint32_t first_chord = rows_of(job, b).first_chord;
    for (uint32_t slot = first; slot < first + count; slot++) {
        const mask due = leads_to(slots + slot, b, l, true);
        if (any(due))
            update_row(s, states + slot, l, squared[slot - first],
                       row_compliance(s, compliances, slot, l, slot >= first_chord, elastic), due,
                       elastic);
    }
}

FORCE_INLINE void add_rows(balance *sum, const cloth_job *job, const substep *s, vec3_lanes own,
                           uint32_t b, uint32_t l, row_errand errand) {
    const row_range rows = rows_of(job, b);
    const record *points = job->particles.points;
    const lanes bend_scale = splat(1 + s->viscosity);
    const bool streamed = is_streamed(job);
    for (uint32_t first = rows.first; first < rows.end; first += BATCH) {
        const uint32_t count = batch_size(first, rows.end);
        const row_slot *slots = job->layout.rows + first;
        const row_state *states = job->rows + first;
        vec3_lanes spare[BATCH];
        vec3_lanes *others = errand.others && first == rows.first ? errand.others : spare;
        lanes squared[BATCH];
        for (uint32_t k = 0; k < count; k++) {
            if (streamed) {
                read_row_ahead(slots + k, states + k);
                read_ahead(slots[k].bend, sizeof *slots);
                if (errand.elastic)
                    read_ahead(job->layout.compliances + first + k, sizeof(real_block));
            }
            others[k] = fetch(points, slots[k].other + l).xyz;
            const vec3_lanes d = sub3(others[k], own);
            squared[k] = dot3(d, d);
        }
        if (errand.update_later)
            update_later(job, s, b, l, first, count, squared, errand.elastic);
        for (uint32_t k = 0; k < count; k++) {
            const vec3_lanes d = sub3(others[k], own);
            const lanes stiffness = load(states[k].stiffness + l);
            const lanes pull = sub(mul(stiffness, squared[k]), load(states[k].bias + l));
            const lanes across = larger(pull, zeros());
            const lanes total = first + k < rows.first_chord
                                    ? add(pull, mul(bend_scale, load(slots[k].bend + l)))
                                    : across;
            sum->force = step3(sum->force, total, d);
            sum->uniform = add(sum->uniform, across);
            add_outer(sum, scale3(stiffness, d), d);
        }
    }
    sum->diagonal = add3(sum->diagonal, sum->diagonal);
    sum->mixed = add3(sum->mixed, sum->mixed);
}

typedef struct yarn {
    lanes pull, across, along;
} yarn;

FORCE_INLINE yarn yarn_of(vec3_lanes direction, lanes stiffness, lanes bias, lanes crush) {
    lanes squared = dot3(direction, direction);
    lanes tension = larger(sub(mul(stiffness, squared), bias), zeros());
    lanes crushed = mul(mul(splat(REAL(0.5)), crush), smaller(sub(squared, splat(1)), zeros()));
    return (yarn){add(tension, crushed), tension, larger(add(stiffness, stiffness), crush)};
}

/* A corner's share, in terms of its U and V. */
typedef struct corner_terms {
    lanes u, v, uniform, uu, vv, uv;
} corner_terms;

FORCE_INLINE corner_terms terms_of(const cloth_job *job, const corner_slot *c, uint32_t l,
                                   vec3_lanes u, vec3_lanes v) {
    record_lanes stiffness = fetch(job->weave_stiffness, c->face + l);
    vec3_lanes bias = fetch(job->weave_bias, c->face + l).xyz;
    yarn warp = yarn_of(u, stiffness.xyz.x, bias.x, stiffness.w);
    yarn weft = yarn_of(v, stiffness.xyz.y, bias.y, stiffness.w);
    lanes shear = sub(mul(stiffness.xyz.z, dot3(u, v)), bias.z);
    lanes a = add(load(c->warp[0] + l), load(c->warp[1] + l));
    lanes b = add(load(c->weft[0] + l), load(c->weft[1] + l));
    lanes aa = mul(a, a);
    lanes bb = mul(b, b);
    lanes ab = mul(a, b);
    return (corner_terms){
        .u = add(mul(warp.pull, a), mul(shear, b)),
        .v = add(mul(weft.pull, b), mul(shear, a)),
        .uniform = add(add(mul(warp.across, aa), mul(weft.across, bb)),
                       magnitude(mul(add(shear, shear), ab))),
        .uu = add(mul(warp.along, aa), mul(stiffness.xyz.z, bb)),
        .vv = add(mul(weft.along, bb), mul(stiffness.xyz.z, aa)),
        .uv = mul(stiffness.xyz.z, ab),
    };
}

/* A slot is asked for first, and the triangles that it names once it has arrived. */
FORCE_INLINE void read_corners_ahead(const cloth_job *job, uint32_t slot) {
    const corner_slot *c = job->layout.corners + slot;
    for (size_t at = 0; at < sizeof *c; at += LINE)
        read_soon(c, SLOTS_AHEAD * sizeof *c + at);
    if (slot + FACES_AHEAD >= job->layout.corner_slots)
        return;
    for (uint32_t l = 0; l < BLOCK; l++) {
        read_soon(job->weave_stiffness + index_of(c[FACES_AHEAD].face[l]), 0);
        read_soon(job->weave_bias + index_of(c[FACES_AHEAD].face[l]), 0);
    }
}

FORCE_INLINE void add_corners(balance *sum, const cloth_job *job, vec3_lanes own, uint32_t b,
                              uint32_t l) {
    const span corners = job->layout.plans[b].corners;
    const uint32_t end = corners.first + corners.count;
    const bool streamed = l == 0 && is_streamed(job);
    for (uint32_t first = corners.first; first < end; first += BATCH) {
        const uint32_t count = batch_size(first, end);
        const corner_slot *c = job->layout.corners + first;
        vec3_lanes u[BATCH];
        vec3_lanes v[BATCH];
        corner_terms t[BATCH];
        for (uint32_t k = 0; k < count; k++) {
            if (streamed)
                read_corners_ahead(job, first + k);
            vec3_lanes d0 = sub3(fetch(job->particles.points, c[k].other[0] + l).xyz, own);
            vec3_lanes d1 = sub3(fetch(job->particles.points, c[k].other[1] + l).xyz, own);
            u[k] = step3(scale3(load(c[k].warp[0] + l), d0), load(c[k].warp[1] + l), d1);
            v[k] = step3(scale3(load(c[k].weft[0] + l), d0), load(c[k].weft[1] + l), d1);
        }
        for (uint32_t k = 0; k < count; k++)
            t[k] = terms_of(job, c + k, l, u[k], v[k]);
        for (uint32_t k = 0; k < count; k++) {
            sum->force = step3(step3(sum->force, t[k].u, u[k]), t[k].v, v[k]);
            sum->uniform = add(sum->uniform, t[k].uniform);
            add_outer(sum, step3(scale3(t[k].uu, u[k]), t[k].uv, v[k]), u[k]);
            add_outer(sum, step3(scale3(t[k].vv, v[k]), t[k].uv, u[k]), v[k]);
        }
    }
}

FORCE_INLINE balance balance_with(const cloth_job *job, const substep *s, vec3_lanes own,
                                  uint32_t b, uint32_t l, row_errand errand) {
    const aim_block *aim = &job->particles.aims[b];
    lanes inertia = load(aim->inertia + l);
    lanes bend_scale = splat(1 + s->viscosity);
    vec3_lanes wings =
        wing_force(&job->layout.wings, job->particles.points, own, b, l, is_streamed(job));
    balance sum = {
        .force = step3(scale3(inertia, sub3(load3(&aim->coast, l), own)), bend_scale, wings),
        .uniform = add(inertia, mul(bend_scale, load(job->layout.constants[b].bend + l))),
        .diagonal = zeros3(),
        .mixed = zeros3(),
    };
    if (job->bend_forces)
        sum.force = add3(sum.force, load3(&job->bend_forces[b], l));
    add_rows(&sum, job, s, own, b, l, errand);
    add_corners(&sum, job, own, b, l);
    return sum;
}

FORCE_INLINE balance balance_of(const cloth_job *job, vec3_lanes own, uint32_t b, uint32_t l) {
    return balance_with(job, &job->step, own, b, l, (row_errand){0});
}

#endif
