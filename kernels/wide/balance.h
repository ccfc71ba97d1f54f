/* The force and stiffness matrix of the particles in one part of a block.
 *
 * Each kind of row is measured in one loop and added in the next. A single loop is too long for the
 * processor to overlap its square roots, and needs more registers than there are. */
#ifndef TWILL_KERNELS_WIDE_BALANCE_H
#define TWILL_KERNELS_WIDE_BALANCE_H

#include "kernels/wide/wide.h"

enum {
    BATCH = 12
};

typedef struct balance {
    vec3_lanes force;
    lanes uniform;
    vec3_lanes diagonal, mixed;
} balance;

static inline uint32_t batch_size(uint32_t first, uint32_t end) {
    return end - first < BATCH ? end - first : BATCH;
}

FORCE_INLINE void add_outer(balance *sum, vec3_lanes a, vec3_lanes b) {
    sum->diagonal = add3(sum->diagonal, (vec3_lanes){mul(a.x, b.x), mul(a.y, b.y), mul(a.z, b.z)});
    sum->mixed = add3(sum->mixed, (vec3_lanes){mul(a.x, b.y), mul(a.x, b.z), mul(a.y, b.z)});
}

typedef struct measured {
    vec3_lanes d;
    lanes inverse;
} measured;

FORCE_INLINE measured measure_vector(vec3_lanes d) {
    return (measured){d, inverse_length(dot3(d, d))};
}

FORCE_INLINE void add_rows(balance *sum, const cloth_job *job, vec3_lanes own, uint32_t b,
                           uint32_t l) {
    const block_plan plan = job->layout.plans[b];
    const uint32_t first_chord = plan.edges.first + plan.edges.count;
    const uint32_t end = first_chord + (job->step.chords ? plan.chords : 0);
    const record *points = job->particles.points;
    const lanes bend_scale = splat(1 + job->step.viscosity);
    for (uint32_t first = plan.edges.first; first < end; first += BATCH) {
        const uint32_t count = batch_size(first, end);
        const row_slot *slots = job->layout.rows + first;
        const row_state *states = job->rows + first;
        measured rows[BATCH];
        for (uint32_t k = 0; k < count; k++)
            rows[k] = measure_vector(sub3(fetch(points, slots[k].other + l).xyz, own));
        for (uint32_t k = 0; k < count; k++) {
            lanes inverse = rows[k].inverse;
            lanes stiffness = load(states[k].stiffness + l);
            lanes pull = sub(stiffness, mul(load(states[k].bias + l), inverse));
            lanes across = larger(pull, zeros());
            pull = first + k < first_chord ? add(pull, mul(bend_scale, load(slots[k].bend + l)))
                                           : across;
            sum->force = step3(sum->force, pull, rows[k].d);
            sum->uniform = add(sum->uniform, across);
            lanes along = mul(sub(stiffness, across), mul(inverse, inverse));
            add_outer(sum, scale3(along, rows[k].d), rows[k].d);
        }
    }
}

typedef struct yarn {
    lanes pull, across, along;
} yarn;

FORCE_INLINE yarn yarn_of(lanes inverse, lanes stiffness, lanes bias, lanes crush) {
    lanes tension = larger(sub(stiffness, mul(bias, inverse)), zeros());
    lanes pull = add(tension, mul(crush, smaller(sub(splat(1), inverse), zeros())));
    return (yarn){pull, tension,
                  mul(sub(larger(stiffness, crush), tension), mul(inverse, inverse))};
}

/* A corner's share, in terms of its U and V. */
typedef struct corner_terms {
    lanes u, v, uniform, uu, vv, uv;
} corner_terms;

FORCE_INLINE corner_terms terms_of(const cloth_job *job, const corner_slot *c, uint32_t l,
                                   const measured *u, const measured *v) {
    record_lanes stiffness = fetch(job->weave_stiffness, c->face + l);
    vec3_lanes bias = fetch(job->weave_bias, c->face + l).xyz;
    yarn warp = yarn_of(u->inverse, stiffness.xyz.x, bias.x, stiffness.w);
    yarn weft = yarn_of(v->inverse, stiffness.xyz.y, bias.y, stiffness.w);
    lanes shear = sub(mul(stiffness.xyz.z, dot3(u->d, v->d)), bias.z);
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

FORCE_INLINE void add_corners(balance *sum, const cloth_job *job, vec3_lanes own, uint32_t b,
                              uint32_t l) {
    const span corners = job->layout.plans[b].corners;
    const uint32_t end = corners.first + corners.count;
    for (uint32_t first = corners.first; first < end; first += BATCH) {
        const uint32_t count = batch_size(first, end);
        const corner_slot *c = job->layout.corners + first;
        measured u[BATCH];
        measured v[BATCH];
        corner_terms t[BATCH];
        for (uint32_t k = 0; k < count; k++) {
            vec3_lanes d0 = sub3(fetch(job->particles.points, c[k].other[0] + l).xyz, own);
            vec3_lanes d1 = sub3(fetch(job->particles.points, c[k].other[1] + l).xyz, own);
            u[k] = measure_vector(
                step3(scale3(load(c[k].warp[0] + l), d0), load(c[k].warp[1] + l), d1));
            v[k] = measure_vector(
                step3(scale3(load(c[k].weft[0] + l), d0), load(c[k].weft[1] + l), d1));
        }
        for (uint32_t k = 0; k < count; k++)
            t[k] = terms_of(job, c + k, l, u + k, v + k);
        for (uint32_t k = 0; k < count; k++) {
            sum->force = step3(step3(sum->force, t[k].u, u[k].d), t[k].v, v[k].d);
            sum->uniform = add(sum->uniform, t[k].uniform);
            add_outer(sum, step3(scale3(t[k].uu, u[k].d), t[k].uv, v[k].d), u[k].d);
            add_outer(sum, step3(scale3(t[k].vv, v[k].d), t[k].uv, u[k].d), v[k].d);
        }
    }
}

FORCE_INLINE balance balance_of(const cloth_job *job, vec3_lanes own, uint32_t b, uint32_t l) {
    const aim_block *aim = &job->particles.aims[b];
    lanes inertia = load(aim->inertia + l);
    lanes bend_scale = splat(1 + job->step.viscosity);
    vec3_lanes wings = wing_force(&job->layout.wings, job->particles.points, own, b, l);
    balance sum = {
        .force = step3(scale3(inertia, sub3(load3(&aim->coast, l), own)), bend_scale, wings),
        .uniform = add(inertia, mul(bend_scale, load(job->layout.constants[b].bend + l))),
        .diagonal = zeros3(),
        .mixed = zeros3(),
    };
    if (job->bend_forces)
        sum.force = add3(sum.force, load3(&job->bend_forces[b], l));
    add_rows(&sum, job, own, b, l);
    add_corners(&sum, job, own, b, l);
    return sum;
}

#endif
