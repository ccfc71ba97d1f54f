/* Between a cloth and its linear system. The including file has chosen the lanes, and gives
 * force_on, which is the force of the sweeps' own balance. */
#ifndef TWILL_KERNELS_WIDE_LEVEL_SYSTEM_H
#define TWILL_KERNELS_WIDE_LEVEL_SYSTEM_H

#include "kernels/wide/level_parts.h"

typedef struct matrix_lanes {
    vec3_lanes x, y, z; /* columns */
} matrix_lanes;

FORCE_INLINE matrix_lanes uniform_matrix(lanes a) {
    return (matrix_lanes){{a, zeros(), zeros()}, {zeros(), a, zeros()}, {zeros(), zeros(), a}};
}

/* m + a b^T */
FORCE_INLINE matrix_lanes plus_outer(matrix_lanes m, vec3_lanes a, vec3_lanes b) {
    return (matrix_lanes){step3(m.x, b.x, a), step3(m.y, b.y, a), step3(m.z, b.z, a)};
}

typedef struct symmetric_lanes {
    vec3_lanes diagonal, mixed;
} symmetric_lanes;

FORCE_INLINE void store_symmetric(symmetric_block *to, uint32_t l, symmetric_lanes m) {
    store3(&to->diagonal, l, m.diagonal);
    store3(&to->mixed, l, m.mixed);
}

/* A particle's own stiffness is the sum of its ties', which is symmetric though they may not be. */
FORCE_INLINE void store_tie(tie_slot *tie, uint32_t l, matrix_lanes m, symmetric_lanes *whole) {
    store3(&tie->columns[0], l, m.x);
    store3(&tie->columns[1], l, m.y);
    store3(&tie->columns[2], l, m.z);
    whole->diagonal = add3(whole->diagonal, (vec3_lanes){m.x.x, m.y.y, m.z.z});
    whole->mixed = add3(whole->mixed, (vec3_lanes){m.y.x, m.z.x, m.z.y});
}

FORCE_INLINE matrix_lanes edge_matrix(const cloth_job *cloth, vec3_lanes own, uint32_t slot,
                                      uint32_t l) {
    const row_slot *row = &cloth->layout.rows[slot];
    vec3_lanes d = sub3(fetch(cloth->particles.points, row->other + l).xyz, own);
    lanes stiffness = load(cloth->rows[slot].stiffness + l);
    lanes pull = sub(mul(stiffness, dot3(d, d)), load(cloth->rows[slot].bias + l));
    lanes across = larger(pull, zeros());
    lanes bend = mul(splat(1 + cloth->step.viscosity), load(row->bend + l));
    lanes along = add(stiffness, stiffness);
    return plus_outer(uniform_matrix(add(across, bend)), scale3(along, d), d);
}

typedef struct yarn_lanes {
    vec3_lanes direction;
    lanes own;    /* the sum of the two sides' weights */
    lanes across; /* stiffness in any direction */
    lanes along;  /* what it has more along the yarn, over the squared length */
} yarn_lanes;

FORCE_INLINE yarn_lanes yarn_at(const real weights[2][BLOCK], uint32_t l, const vec3_lanes d[2],
                                lanes stiffness, lanes bias, lanes crush) {
    vec3_lanes direction = step3(scale3(load(weights[0] + l), d[0]), load(weights[1] + l), d[1]);
    lanes tension = larger(sub(mul(stiffness, dot3(direction, direction)), bias), zeros());
    return (yarn_lanes){direction, add(load(weights[0] + l), load(weights[1] + l)), tension,
                        larger(add(stiffness, stiffness), crush)};
}

/* Shear's force gives a geometric stiffness of either sign. Its size on each yarn bounds that. */
FORCE_INLINE void tie_corner(const cloth_job *cloth, const corner_slot *c, uint32_t l,
                             vec3_lanes own, tie_slot ties[2], symmetric_lanes *whole) {
    const vec3_lanes d[2] = {sub3(fetch(cloth->particles.points, c->other[0] + l).xyz, own),
                             sub3(fetch(cloth->particles.points, c->other[1] + l).xyz, own)};
    record_lanes k = fetch(cloth->weave_stiffness, c->face + l);
    vec3_lanes bias = fetch(cloth->weave_bias, c->face + l).xyz;
    yarn_lanes u = yarn_at(c->warp, l, d, k.xyz.x, bias.x, k.w);
    yarn_lanes v = yarn_at(c->weft, l, d, k.xyz.y, bias.y, k.w);
    lanes shear = magnitude(sub(mul(k.xyz.z, dot3(u.direction, v.direction)), bias.z));
    vec3_lanes sheared = scale3(k.xyz.z, step3(scale3(u.own, v.direction), v.own, u.direction));
    for (int side = 0; side < 2; side++) {
        lanes a = load(c->warp[side] + l);
        lanes b = load(c->weft[side] + l);
        lanes aa = mul(u.own, a);
        lanes bb = mul(v.own, b);
        matrix_lanes m =
            uniform_matrix(add(mul(add(u.across, shear), aa), mul(add(v.across, shear), bb)));
        m = plus_outer(m, step3(scale3(b, sheared), mul(u.along, aa), u.direction), u.direction);
        m = plus_outer(m, step3(scale3(a, sheared), mul(v.along, bb), v.direction), v.direction);
        store_tie(&ties[side], l, m, whole);
    }
}

/* No pivot can truly be below the inertia. */
FORCE_INLINE symmetric_lanes factors_of(symmetric_lanes m, lanes inertia, mask free) {
    lanes over_x = keep(free, quot(splat(1), larger(m.diagonal.x, inertia)));
    lanes yx = mul(m.mixed.x, over_x);
    lanes zx = mul(m.mixed.y, over_x);
    lanes pivot_y = larger(sub(m.diagonal.y, mul(yx, m.mixed.x)), inertia);
    lanes over_y = keep(free, quot(splat(1), pivot_y));
    lanes coupled = sub(m.mixed.z, mul(zx, m.mixed.x));
    lanes zy = mul(coupled, over_y);
    lanes pivot_z = larger(sub(sub(m.diagonal.z, mul(zx, m.mixed.y)), mul(zy, coupled)), inertia);
    return (symmetric_lanes){{over_x, over_y, keep(free, quot(splat(1), pivot_z))}, {yx, zx, zy}};
}

/* A limit is no row, so the system cannot know its force. A particle that presses on one is held,
 * and left to the sweeps. `side` is 1 where it must stay inside the sphere, and -1 outside. */
FORCE_INLINE mask unless_pressed(mask free, const level_job *job, const sphere_block *spheres,
                                 uint32_t l, real side, vec3_lanes own, vec3_lanes force) {
    vec3_lanes arm = sub3(own, load3(&spheres->center, l));
    lanes radius = load(spheres->radius + l);
    lanes room = mul(splat(side - job->on_limit), mul(radius, radius));
    mask on = less_equal(room, mul(splat(side), dot3(arm, arm)));
    if (side < 0)
        on = both(on, less(zeros(), radius));
    return but_not(free, both(on, less_equal(zeros(), mul(splat(side), dot3(arm, force)))));
}

FORCE_INLINE mask free_to_move(const level_job *job, uint32_t b, uint32_t l, vec3_lanes own,
                               vec3_lanes force) {
    const cloth_job *cloth = job->cloth;
    mask free = less(zeros(), load(cloth->particles.aims[b].inertia + l));
    if (cloth->tethers)
        free = unless_pressed(free, job, &cloth->tethers[b], l, 1, own, force);
    if (cloth->backstops.now)
        free = unless_pressed(free, job, &cloth->backstops.now[b], l, -1, own, force);
    if (cloth->leashes.now)
        free = unless_pressed(free, job, &cloth->leashes.now[b], l, 1, own, force);
    return free;
}

FORCE_INLINE symmetric_lanes tie_up(const level_job *job, uint32_t b, uint32_t l, vec3_lanes own,
                                    symmetric_lanes whole) {
    const cloth_job *cloth = job->cloth;
    const block_plan *plan = &cloth->layout.plans[b];
    const span wings = cloth->layout.wings.spans[b];
    tie_slot *tie = job->ties + job->system[b].ties.first;
    for (uint32_t k = 0; k < plan->edges.count; k++)
        store_tie(tie++, l, edge_matrix(cloth, own, plan->edges.first + k, l), &whole);
    for (uint32_t k = 0; k < plan->corners.count; k++, tie += 2)
        tie_corner(cloth, &cloth->layout.corners[plan->corners.first + k], l, own, tie, &whole);
    lanes bend = zeros();
    for (uint32_t k = 0; k < wings.count; k++)
        bend = add(bend, load(cloth->layout.wings.weights[wings.first + k].of + l));
    bend = mul(splat(1 + cloth->step.viscosity), bend);
    whole.diagonal = add3(whole.diagonal, (vec3_lanes){bend, bend, bend});
    whole.diagonal = scale3(splat(1 + job->rounding), whole.diagonal);
    return whole;
}

static void linearise(const level_job *job, uint32_t begin, uint32_t end) {
    const particles *p = &job->cloth->particles;
    EACH_LANE_GROUP(b, l, begin, end) {
        system_block *block = &job->system[b];
        vec3_lanes own = records_at(p->points, b, l).xyz;
        lanes inertia = load(p->aims[b].inertia + l);
        vec3_lanes force = force_on(job->cloth, own, b, l);
        symmetric_lanes ground = {{inertia, inertia, inertia}, zeros3()};
        if (p->loaded && p->loaded[b]) {
            const particle_load *loads = p->loads + (size_t)b * BLOCK + l;
            force = add3(force, load_records(&loads->force, 3).xyz);
            ground.diagonal = add3(ground.diagonal, load_records(&loads->diagonal, 3).xyz);
            ground.mixed = load_records(&loads->mixed, 3).xyz;
        }
        mask free = free_to_move(job, b, l, own, force);
        symmetric_lanes whole = tie_up(job, b, l, own, ground);
        store_symmetric(&block->ground, l, ground);
        store_symmetric(&block->whole, l, whole);
        store_symmetric(&block->factors, l, factors_of(whole, inertia, free));
        store(block->free + l, keep(free, splat(1)));
        store3(&block->force, l, keep3(free, force));
        store3(&block->move, l, zeros3());
        store3(&block->heading, l, zeros3());
        store3(&block->heading_load, l, zeros3());
        set_records(job->trial, b, l, zeros3(), zeros());
    }
    for (uint32_t b = begin; b < end; b++)
        clear_loads(p, b);
}

static void apply_move(const level_job *job, uint32_t begin, uint32_t end) {
    record *points = job->cloth->particles.points;
    EACH_LANE_GROUP(b, l, begin, end) {
        record_lanes own = records_at(points, b, l);
        vec3_lanes moved = step3(own.xyz, splat(job->stride), load3(&job->system[b].move, l));
        set_records(points, b, l, moved, own.w);
    }
}

static void measure_slope(const level_job *job, uint32_t begin, uint32_t end) {
    EACH_LANE_GROUP(b, l, begin, end) {
        const system_block *block = &job->system[b];
        vec3_lanes own = records_at(job->cloth->particles.points, b, l).xyz;
        lanes work = dot3(force_on(job->cloth, own, b, l), load3(&block->move, l));
        store(job->sums[b].of[SUM_WORK] + l, keep(free_lanes(block, l), work));
    }
}

/* Tension over length, in N/m, of the yarns at one corner. Multipliers lie by block, and a block
 * of zeros would not follow them, so padding is left out here. */
FORCE_INLINE lanes corner_tension(const cloth_job *cloth, const corner_slot *c, uint32_t l) {
    real tensions[LANES];
    for (uint32_t k = l; k < l + LANES; k++) {
        const uint32_t face = index_of(c->face[k]);
        const real a = c->warp[0][k] + c->warp[1][k];
        const real b = c->weft[0][k] + c->weft[1][k];
        vec3 pulls = {0, 0, 0};
        if (c->other[0][k] != cloth->spare)
            pulls = block_get(&cloth->weave_multipliers[face / BLOCK], face % BLOCK);
        tensions[k - l] = (pulls.x + pulls.y) * (a * a + b * b);
    }
    return load(tensions);
}

static void weigh(const level_job *job, uint32_t begin, uint32_t end) {
    const cloth_job *cloth = job->cloth;
    EACH_LANE_GROUP(b, l, begin, end) {
        const block_plan *plan = &cloth->layout.plans[b];
        const block_constants *constants = &cloth->layout.constants[b];
        lanes tension = zeros();
        for (uint32_t k = 0; k < plan->edges.count; k++)
            tension = larger(load(cloth->rows[plan->edges.first + k].multiplier + l), tension);
        for (uint32_t k = 0; k < plan->corners.count; k++)
            tension = larger(
                corner_tension(cloth, &cloth->layout.corners[plan->corners.first + k], l), tension);
        lanes more = add(add(mul(splat(job->firmness.bending), load(constants->bend + l)),
                             mul(splat(job->firmness.tension), tension)),
                         splat(job->firmness.least));
        record_lanes start = records_at(cloth->particles.start, b, l);
        set_records(cloth->particles.start, b, l, start.xyz,
                    quot(start.w, add(splat(1), mul(start.w, more))));
    }
}

FORCE_INLINE void store_sums(level_sums *sums, int first, uint32_t l, vec3_lanes v) {
    store(sums->of[first] + l, v.x);
    store(sums->of[first + 1] + l, v.y);
    store(sums->of[first + 2] + l, v.z);
}

static void measure_drift(const level_job *job, uint32_t begin, uint32_t end) {
    const particles *p = &job->cloth->particles;
    EACH_LANE_GROUP(b, l, begin, end) {
        level_sums *sums = &job->sums[b];
        vec3_lanes own = records_at(p->points, b, l).xyz;
        lanes inertia = load(p->aims[b].inertia + l);
        vec3_lanes arm = sub3(own, splat3(job->center));
        vec3_lanes moment = scale3(inertia, arm);
        vec3_lanes back = sub3(load3(&p->aims[b].coast, l), own);
        store(sums->of[SUM_MASS] + l, inertia);
        store_sums(sums, SUM_ARM, l, moment);
        store_sums(sums, SUM_SQUARES, l, times3(moment, arm));
        store_sums(sums, SUM_PRODUCTS, l,
                   (vec3_lanes){mul(moment.x, arm.y), mul(moment.x, arm.z), mul(moment.y, arm.z)});
        store_sums(sums, SUM_SHIFT, l, scale3(inertia, back));
        store_sums(sums, SUM_TURN, l, cross3(moment, back));
    }
}

static void move_rigidly(const level_job *job, uint32_t begin, uint32_t end) {
    record *points = job->cloth->particles.points;
    EACH_LANE_GROUP(b, l, begin, end) {
        record_lanes own = records_at(points, b, l);
        vec3_lanes arm = sub3(own.xyz, splat3(job->center));
        vec3_lanes move = add3(splat3(job->shift), cross3(splat3(job->turn), arm));
        set_records(points, b, l, add3(own.xyz, keep3(less(zeros(), own.w), move)), own.w);
    }
}

static void fill_system_kernels(level_kernels *table) {
    table->weigh = weigh;
    table->linearise = linearise;
    table->apply_move = apply_move;
    table->measure_slope = measure_slope;
    table->measure_drift = measure_drift;
    table->move_rigidly = move_rigidly;
}

#endif
