/* Between a cloth and the levels, in lanes. */
#include "kernels/wide/balance.h"
#include "kernels/wide/level_parts.h"

FORCE_INLINE lanes tension_at(const cloth_job *cloth, uint32_t b, uint32_t l) {
    const block_plan *plan = &cloth->layout.plans[b];
    lanes tension = zeros();
    for (uint32_t k = 0; k < plan->edges.count; k++)
        tension = larger(load(cloth->rows[plan->edges.first + k].multiplier + l), tension);
    for (uint32_t k = 0; k < plan->corners.count; k++) {
        real yarns[LANES];
        for (uint32_t n = 0; n < LANES; n++)
            yarns[n] =
                corner_tension(cloth, &cloth->layout.corners[plan->corners.first + k], l + n);
        tension = larger(load(yarns), tension);
    }
    return tension;
}

static void weigh(const level_job *job, uint32_t begin, uint32_t end) {
    const level_firmness *firm = &job->firmness;
    const cloth_job *cloth = job->cloth;
    EACH_PART(b, l, begin, end) {
        lanes bending = mul(splat(firm->bending), load(cloth->layout.constants[b].bend + l));
        lanes tension = mul(splat(firm->tension), tension_at(cloth, b, l));
        lanes more = add(add(splat(firm->least), bending), smaller(tension, splat(firm->most)));
        record_lanes start = load_own(cloth->particles.start, b, l);
        store_own(cloth->particles.start, b, l, start.xyz,
                  quot(start.w, add(splat(1), mul(start.w, more))));
    }
}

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

FORCE_INLINE matrix edge_matrix(const level_job *job, vec3_lanes own, uint32_t slot, uint32_t l) {
    const row_slot *row = &job->cloth->layout.rows[slot];
    const row_state *state = &job->cloth->rows[slot];
    vec3_lanes d = sub3(fetch(job->cloth->particles.points, row->other + l).xyz, own);
    lanes stiffness = load(state->stiffness + l);
    lanes across = magnitude(sub(mul(stiffness, dot3(d, d)), load(state->bias + l)));
    lanes bend = mul(splat(job->bend_scale), load(row->bend + l));
    return plus_outer(uniform_matrix(add(across, bend)), scale3(add(stiffness, stiffness), d), d);
}

typedef struct yarn_terms {
    vec3_lanes direction;
    lanes own, across, along;
} yarn_terms;

FORCE_INLINE yarn_terms yarn_at(const real weights[2][BLOCK], uint32_t l, const vec3_lanes d[2],
                                lanes stiffness, lanes bias, lanes crush) {
    vec3_lanes direction = step3(scale3(load(weights[0] + l), d[0]), load(weights[1] + l), d[1]);
    return (yarn_terms){direction, add(load(weights[0] + l), load(weights[1] + l)),
                        magnitude(sub(mul(stiffness, dot3(direction, direction)), bias)),
                        larger(add(stiffness, stiffness), crush)};
}

FORCE_INLINE void tie_corner(const cloth_job *cloth, const corner_slot *c, uint32_t l,
                             vec3_lanes own, tie_slot ties[2], symmetric *whole) {
    const vec3_lanes d[2] = {sub3(fetch(cloth->particles.points, c->other[0] + l).xyz, own),
                             sub3(fetch(cloth->particles.points, c->other[1] + l).xyz, own)};
    record_lanes k = fetch(cloth->weave_stiffness, c->face + l);
    vec3_lanes bias = fetch(cloth->weave_bias, c->face + l).xyz;
    yarn_terms u = yarn_at(c->warp, l, d, k.xyz.x, bias.x, k.w);
    yarn_terms v = yarn_at(c->weft, l, d, k.xyz.y, bias.y, k.w);
    lanes shear = magnitude(sub(mul(k.xyz.z, dot3(u.direction, v.direction)), bias.z));
    vec3_lanes sheared = scale3(k.xyz.z, step3(scale3(u.own, v.direction), v.own, u.direction));
    for (int side = 0; side < 2; side++) {
        lanes a = load(c->warp[side] + l);
        lanes b = load(c->weft[side] + l);
        lanes aa = mul(u.own, a);
        lanes bb = mul(v.own, b);
        matrix m =
            uniform_matrix(add(mul(add(u.across, shear), aa), mul(add(v.across, shear), bb)));
        m = plus_outer(m, step3(scale3(b, sheared), mul(u.along, aa), u.direction), u.direction);
        m = plus_outer(m, step3(scale3(a, sheared), mul(v.along, bb), v.direction), v.direction);
        store_tie(&ties[side], l, m, whole);
    }
}

FORCE_INLINE symmetric tie_up(const level_job *job, uint32_t b, uint32_t l, vec3_lanes own,
                              symmetric whole) {
    const layout *shape = &job->cloth->layout;
    const block_plan *plan = &shape->plans[b];
    tie_slot *tie = job->ties + job->layout->ties.spans[b].first;
    for (uint32_t k = 0; k < plan->edges.count; k++, tie++)
        store_tie(tie, l, edge_matrix(job, own, plan->edges.first + k, l), &whole);
    for (uint32_t k = 0; k < plan->corners.count; k++, tie += 2)
        tie_corner(job->cloth, &shape->corners[plan->corners.first + k], l, own, tie, &whole);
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
        vec3_lanes force = add3(balance_of(job->cloth, own, b, l).force, loose_force(job, b, l));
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
        balance sum = balance_of(job->cloth, load_own(p->points, b, l).xyz, b, l);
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

FORCE_INLINE void store_sums(level_sums *sums, int first, uint32_t l, vec3_lanes v) {
    store(sums->of[first] + l, v.x);
    store(sums->of[first + 1] + l, v.y);
    store(sums->of[first + 2] + l, v.z);
}

static void measure_drift(const level_job *job, uint32_t begin, uint32_t end) {
    const substep *s = &job->cloth->step;
    const particles *p = &job->cloth->particles;
    EACH_PART(b, l, begin, end) {
        level_sums *sums = &job->sums[b];
        vec3_lanes own = load_own(p->points, b, l).xyz;
        lanes inertia = load(p->aims[b].inertia + l);
        vec3_lanes arm = sub3(own, splat3(job->center));
        vec3_lanes moment = scale3(inertia, arm);
        vec3_lanes back = sub3(load3(&p->aims[b].coast, l), own);
        const motion_block *motion = &p->motion[b];
        mask touched = less(zeros(), load(motion->touched + l));
        lanes h = mul(choose(touched, splat(1), splat(1 - s->history)), splat(s->dt));
        vec3_lanes travel = sub3(load_own(p->start, b, l).xyz, own);
        vec3_lanes glide = scale3(h, load3(&motion->velocity, l));
        vec3_lanes kick = scale3(h, load3(&motion->kick, l));
        vec3_lanes lost = add3(cross3(arm, sub3(back, kick)), cross3(travel, sub3(glide, kick)));
        store(sums->of[SUM_MASS] + l, inertia);
        store_sums(sums, SUM_ARM, l, moment);
        store_sums(sums, SUM_SQUARES, l, times3(moment, arm));
        store_sums(sums, SUM_PRODUCTS, l,
                   (vec3_lanes){mul(moment.x, arm.y), mul(moment.x, arm.z), mul(moment.y, arm.z)});
        store_sums(sums, SUM_SHIFT, l, scale3(inertia, back));
        store_sums(sums, SUM_TURN, l, scale3(inertia, lost));
        store_sums(sums, SUM_TRAVEL, l, scale3(inertia, travel));
        store_sums(sums, SUM_GLIDE, l, scale3(inertia, glide));
    }
}

static void move_rigidly(const level_job *job, uint32_t begin, uint32_t end) {
    record *points = job->cloth->particles.points;
    EACH_PART(b, l, begin, end) {
        record_lanes own = load_own(points, b, l);
        vec3_lanes arm = sub3(own.xyz, splat3(job->center));
        vec3_lanes move = add3(splat3(job->shift), cross3(splat3(job->turn), arm));
        store_own(points, b, l, choose3(less(zeros(), own.w), add3(own.xyz, move), own.xyz), own.w);
    }
}

void WIDE(_level_cloth)(level_kernels *table) {
    table->weigh = weigh;
    table->linearise = linearise;
    table->linearise_stack = linearise_stack;
    table->level_guess = level_guess;
    table->apply_move = apply_move;
    table->measure_drift = measure_drift;
    table->move_rigidly = move_rigidly;
}
