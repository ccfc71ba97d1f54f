/* Between a cloth and the levels, in lanes. */
#include "kernels/wide/balance.h"
#include "kernels/wide/level_parts.h"

typedef struct matrix {
    vec3_lanes x, y, z;
} matrix;

typedef struct symmetric {
    vec3_lanes diagonal, mixed;
} symmetric;

FORCE_INLINE matrix uniform_matrix(lanes a) {
    return (matrix){{a, zeros(), zeros()}, {zeros(), a, zeros()}, {zeros(), zeros(), a}};
}

FORCE_INLINE matrix plus_outer(matrix m, vec3_lanes a, vec3_lanes b) {
    return (matrix){step3(m.x, b.x, a), step3(m.y, b.y, a), step3(m.z, b.z, a)};
}

FORCE_INLINE symmetric plus_uniform(symmetric m, lanes a) {
    return (symmetric){add3(m.diagonal, (vec3_lanes){a, a, a}), m.mixed};
}

FORCE_INLINE void store_tie(tie_slot *tie, uint32_t l, matrix m, symmetric *whole) {
    store3(&tie->columns[0], l, m.x);
    store3(&tie->columns[1], l, m.y);
    store3(&tie->columns[2], l, m.z);
    whole->diagonal = add3(whole->diagonal, (vec3_lanes){m.x.x, m.y.y, m.z.z});
    whole->mixed = add3(whole->mixed, (vec3_lanes){m.y.x, m.z.x, m.z.y});
}

FORCE_INLINE matrix edge_matrix(const level_job *job, vec3_lanes own, uint32_t slot, uint32_t edge,
                                uint32_t l) {
    const row_state *state = &job->cloth->rows[slot];
    vec3_lanes d =
        sub3(fetch(job->cloth->particles.points, job->cloth->layout.others[slot].of + l).xyz, own);
    lanes stiffness = load(state->stiffness + l);
    const layout *shape = &job->cloth->layout;
    lanes scale = splat(job->bend_scale);
    lanes bend = load(shape->bends[edge].of + l);
    lanes pull = sub(mul(stiffness, dot3(d, d)), load(state->bias + l));
    lanes across =
        add(magnitude(sub(pull, mul(scale, carried_bend(shape, bend, shape->woven != NULL)))),
            mul(scale, bend));
    return plus_outer(uniform_matrix(across), scale3(add(stiffness, stiffness), d), d);
}

FORCE_INLINE symmetric tie_up(const level_job *job, uint32_t b, uint32_t l, vec3_lanes own,
                              symmetric whole) {
    const layout *shape = &job->cloth->layout;
    const block_plan *plan = &shape->plans[b];
    tie_slot *tie = job->ties + job->layout->ties.spans[b].first;
    for (uint32_t k = 0; k < plan->edges.count; k++, tie++)
        store_tie(tie, l, edge_matrix(job, own, plan->edges.first + k, plan->first_edge + k, l),
                  &whole);
    lanes bend = zeros();
    for (uint32_t k = 0; k < shape->wings.spans[b].count; k++)
        bend = add(bend, load(shape->wings.weights[shape->wings.spans[b].first + k].of + l));
    whole = plus_uniform(whole, mul(splat(job->bend_scale), bend));
    return (symmetric){scale3(splat(1 + job->rounding), whole.diagonal), whole.mixed};
}

FORCE_INLINE lanes over_pivot(lanes pivot, lanes inertia, mask free) {
    return keep(free, quot(splat(1), larger(pivot, inertia)));
}

FORCE_INLINE symmetric factors_of(symmetric m, lanes inertia, mask free) {
    lanes over_x = over_pivot(m.diagonal.x, inertia, free);
    lanes yx = mul(m.mixed.x, over_x);
    lanes zx = mul(m.mixed.y, over_x);
    lanes over_y = over_pivot(sub(m.diagonal.y, mul(yx, m.mixed.x)), inertia, free);
    lanes coupled = sub(m.mixed.z, mul(zx, m.mixed.x));
    lanes zy = mul(coupled, over_y);
    lanes pivot_z = sub(sub(m.diagonal.z, mul(zx, m.mixed.y)), mul(zy, coupled));
    return (symmetric){{over_x, over_y, over_pivot(pivot_z, inertia, free)}, {yx, zx, zy}};
}

FORCE_INLINE void store_symmetric(symmetric_block *to, uint32_t l, symmetric m) {
    store3(&to->diagonal, l, m.diagonal);
    store3(&to->mixed, l, m.mixed);
}

FORCE_INLINE void start_system(system_block *block, uint32_t l, symmetric ground, symmetric whole,
                               lanes inertia, mask free, vec3_lanes force) {
    store_symmetric(&block->ground, l, ground);
    store_symmetric(&block->whole, l, whole);
    store_symmetric(&block->factors, l,
                    factors_of(plus_uniform(whole, load(block->bound + l)), inertia, free));
    store(block->free + l, keep(free, splat(1)));
    store3(&block->force, l, keep3(free, force));
    store3(&block->move, l, zeros3());
    store3(&block->heading, l, zeros3());
    store3(&block->heading_load, l, zeros3());
}

FORCE_INLINE mask presses_on(const level_job *job, const sphere_block *spheres, uint32_t l,
                             real side, vec3_lanes own, vec3_lanes force) {
    vec3_lanes arm = sub3(own, load3(&spheres->center, l));
    lanes radius = load(spheres->radius + l);
    lanes room = mul(splat(side - job->on_limit), mul(radius, radius));
    mask presses = both(less_equal(room, mul(splat(side), dot3(arm, arm))),
                        less_equal(zeros(), mul(splat(side), dot3(arm, force))));
    return side > 0 ? presses : both(presses, less(zeros(), radius));
}

FORCE_INLINE mask unless_limited(mask free, const level_job *job, uint32_t b, uint32_t l,
                                 vec3_lanes own, vec3_lanes force) {
    const cloth_job *cloth = job->cloth;
    if (cloth->tethers)
        free = but_not(free, presses_on(job, &cloth->tethers[b], l, 1, own, force));
    if (cloth->backstops.now)
        free = but_not(free, presses_on(job, &cloth->backstops.now[b], l, -1, own, force));
    if (cloth->leashes.now)
        free = but_not(free, presses_on(job, &cloth->leashes.now[b], l, 1, own, force));
    return free;
}

static void linearise(const level_job *job, uint32_t begin, uint32_t end) {
    const particles *p = &job->cloth->particles;
    EACH_PART(b, l, begin, end) {
        vec3_lanes own = load_own(p->points, b, l).xyz;
        lanes inertia = load(p->aims[b].inertia + l);
        vec3_lanes force =
            add3(balance_of(job->cloth, own, b, l, 1, false).force, loose_force(job, b, l));
        symmetric ground = {{inertia, inertia, inertia}, zeros3()};
        if (p->loaded && p->loaded[b]) {
            const particle_load *loads = p->loads + item_at(b, l);
            force = add3(force, load_records(&loads->force, 3).xyz);
            ground.diagonal = add3(ground.diagonal, load_records(&loads->diagonal, 3).xyz);
            ground.mixed = load_records(&loads->mixed, 3).xyz;
        }
        mask free = unless_limited(less(zeros(), inertia), job, b, l, own, force);
        start_system(&job->system[b], l, ground, tie_up(job, b, l, own, ground), inertia, free,
                     force);
    }
}

static void linearise_stack(const level_job *job, uint32_t begin, uint32_t end) {
    const particles *p = &job->cloth->particles;
    EACH_PART(b, l, begin, end) {
        const uint32_t at = job->first_block + b;
        record_lanes chief = load_own(job->normals, at, l);
        vec3_lanes normal = chief.xyz;
        lanes inertia = load(p->aims[b].inertia + l);
        balance sum = balance_of(job->cloth, load_own(p->points, b, l).xyz, b, l, 1, false);
        if (p->loaded && p->loaded[b])
            sum.force = add3(sum.force, load_records(&p->loads[item_at(b, l)].force, 3).xyz);
        lanes rows = add(sub(sum.uniform, inertia),
                         dot3(normal, symmetric_apply(sum.diagonal, sum.mixed, normal)));
        lanes all = add(add(inertia, mul(splat(job->caution), magnitude(rows))), splat(NO_LENGTH));
        vec3_lanes force = sub3(scale3(mul(quot(inertia, all), dot3(normal, sum.force)), normal),
                                loose_force(job, at, l));
        symmetric ground = {{inertia, inertia, inertia}, zeros3()};
        start_system(&job->system[at], l, ground, ground, inertia, less(zeros(), chief.w), force);
    }
}

static void level_guess(const level_job *job, uint32_t begin, uint32_t end) {
    const particles *p = &job->cloth->particles;
    const vec3_lanes down = splat3(job->down);
    EACH_PART(b, l, begin, end) {
        record_lanes own = load_own(p->points, b, l);
        vec3_lanes coast =
            add3(load3(&p->aims[b].coast, l), load_own(job->shifts, job->first_block + b, l).xyz);
        vec3_lanes guess = step3(coast, dot3(down, sub3(own.xyz, coast)), down);
        mask stacked = less(zeros(), load_own(job->normals, job->first_block + b, l).w);
        store_own(p->points, b, l, choose3(stacked, guess, own.xyz), own.w);
    }
}

static void apply_move(const level_job *job, uint32_t begin, uint32_t end) {
    record *points = job->cloth->particles.points;
    EACH_PART(b, l, begin, end) {
        record_lanes own = load_own(points, b, l);
        vec3_lanes move = load3(&job->system[job->first_block + b].move, l);
        store_own(points, b, l, add3(own.xyz, move), own.w);
    }
}

void WIDE(_level_cloth)(level_kernels *table) {
    table->linearise = linearise;
    table->linearise_stack = linearise_stack;
    table->level_guess = level_guess;
    table->apply_move = apply_move;
}
