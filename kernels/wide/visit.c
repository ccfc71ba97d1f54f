/* A block's visit. Particles of one colour share no row, so a few parts are summed first and then
 * solved together, which hides the latency of the solve's three divisions. */
#include "kernels/wide/balance.h"

enum {
    GROUP = LANES < BLOCK ? 4 : 2
};

typedef struct pending {
    balance sum;
    record_lanes own;
    lanes loaded; /* over 0 where a loose row acts */
    uint32_t block, lane;
} pending;

FORCE_INLINE vec3_lanes solve_ldlt(const balance *b, lanes inertia) {
    lanes over_x = quot(splat(1), add(b->diagonal.x, b->uniform));
    lanes yx = mul(b->mixed.x, over_x);
    lanes zx = mul(b->mixed.y, over_x);
    lanes pivot_y = sub(add(b->diagonal.y, b->uniform), mul(yx, b->mixed.x));
    lanes over_y = quot(splat(1), larger(pivot_y, inertia));
    lanes coupling = sub(b->mixed.z, mul(zx, b->mixed.x));
    lanes zy = mul(coupling, over_y);
    lanes pivot_z =
        sub(sub(add(b->diagonal.z, b->uniform), mul(zx, b->mixed.y)), mul(zy, coupling));
    lanes fy = sub(b->force.y, mul(yx, b->force.x));
    lanes z =
        quot(sub(sub(b->force.z, mul(zx, b->force.x)), mul(zy, fy)), larger(pivot_z, inertia));
    lanes y = sub(mul(fy, over_y), mul(zy, z));
    return (vec3_lanes){sub(sub(mul(b->force.x, over_x), mul(yx, y)), mul(zx, z)), y, z};
}

FORCE_INLINE vec3_lanes limited(vec3_lanes p, const sphere_block *spheres, uint32_t l) {
    vec3_lanes center = load3(&spheres->center, l);
    vec3_lanes arm = sub3(p, center);
    lanes squared = dot3(arm, arm);
    lanes radius = load(spheres->radius + l);
    mask beyond = less(mul(radius, radius), squared);
    return any(beyond)
               ? choose3(beyond, step3(center, mul(radius, inverse_length(squared)), arm), p)
               : p;
}

FORCE_INLINE vec3_lanes eased_out(vec3_lanes p, const sphere_block *spheres, uint32_t l,
                                  balance sum, lanes inertia) {
    sum.force = sub3(p, load3(&spheres->center, l));
    const lanes radius = load(spheres->radius + l);
    const lanes lack = sub(mul(radius, radius), dot3(sum.force, sum.force));
    const mask inside = less(zeros(), lack);
    if (!any(inside))
        return p;
    const vec3_lanes way = solve_ldlt(&sum, inertia);
    const lanes slope = dot3(way, sum.force);
    const lanes rate = add(slope, root(add(mul(slope, slope), mul(lack, dot3(way, way)))));
    return choose3(both(inside, less(zeros(), rate)), step3(p, quot(lack, rate), way), p);
}

FORCE_INLINE vec3_lanes eased_in(vec3_lanes p, const sphere_block *spheres, const pending *part,
                                 lanes inertia) {
    const uint32_t l = part->lane;
    balance sum = part->sum;
    sum.force = sub3(p, load3(&spheres->center, l));
    const lanes radius = load(spheres->radius + l);
    const lanes squared = dot3(sum.force, sum.force);
    const mask beyond = less(mul(radius, radius), squared);
    if (!any(beyond))
        return p;
    const vec3_lanes way = solve_ldlt(&sum, inertia);
    const lanes slope = dot3(way, sum.force);
    const lanes excess = sub(squared, mul(radius, root(squared)));
    const mask moved = but_not(both(beyond, less(zeros(), slope)), less(zeros(), part->loaded));
    return limited(choose3(moved, step3(p, neg(quot(excess, slope)), way), p), spheres, l);
}

FORCE_INLINE void sum_part(const cloth_job *job, const substep *s, uint32_t b, uint32_t l,
                           pending *part, bool streamed) {
    if (l == 0 && streamed) {
        read_block_ahead(job->particles.points + item_at(b, 0), BLOCK * sizeof(record));
        read_block_ahead(job->particles.aims + b, sizeof(aim_block));
        read_block_ahead(job->layout.reaches + b, sizeof(real_block));
        read_block_ahead(job->bend_forces + b, sizeof(vec3_block));
    }
    part->block = b;
    part->lane = l;
    part->own = load_own(job->particles.points, b, l);
    balance sum = balance_of(job, part->own.xyz, b, l, s->caution, streamed);
    part->loaded = zeros();
    if (job->particles.loaded && job->particles.loaded[b]) {
        const particle_load *loads = job->particles.loads + item_at(b, l);
        sum.force = add3(sum.force, load_records(&loads->force, 3).xyz);
        const vec3_lanes diagonal = load_records(&loads->diagonal, 3).xyz;
        part->loaded = add(add(diagonal.x, diagonal.y), diagonal.z);
        sum.diagonal = add3(sum.diagonal, diagonal);
        sum.mixed = add3(sum.mixed, load_records(&loads->mixed, 3).xyz);
    }
    part->sum = sum;
}

FORCE_INLINE void move_part(const cloth_job *job, const pending *part, vec3_lanes move) {
    const uint32_t b = part->block;
    const uint32_t l = part->lane;
    const lanes inertia = load(job->particles.aims[b].inertia + l);
    mask free = less(zeros(), inertia);
    lanes reach = load(job->layout.reaches[b].of + l);
    lanes squared = dot3(move, move);
    mask clamped = both(free, less(mul(reach, reach), squared));
    if (any(clamped)) {
        move = choose3(clamped, scale3(mul(reach, inverse_length(squared)), move), move);
        job->clamps[b] += mask_count(clamped);
    }
    vec3_lanes p = add3(part->own.xyz, move);

    if (job->tethers)
        p = eased_in(p, &job->tethers[b], part, inertia);
    if (job->backstops.now)
        p = eased_out(p, &job->backstops.now[b], l, part->sum, inertia);
    if (job->leashes.now)
        p = eased_in(p, &job->leashes.now[b], part, inertia);
    p = choose3(free, p, part->own.xyz);
    store_records(job->particles.points + item_at(b, l), p, part->own.w);
}

FORCE_INLINE void solve_parts(const cloth_job *job, const pending *parts, uint32_t count) {
    vec3_lanes moves[GROUP];
    for (uint32_t k = 0; k < count; k++)
        moves[k] = solve_ldlt(&parts[k].sum,
                              load(job->particles.aims[parts[k].block].inertia + parts[k].lane));
    for (uint32_t k = 0; k < count; k++)
        move_part(job, parts + k, moves[k]);
}

FORCE_INLINE void visit_blocks(const cloth_job *job, uint32_t begin, uint32_t end, bool streamed) {
    const substep s = job->step;
    pending parts[GROUP];
    for (uint32_t b = begin, l = 0; b < end;) {
        uint32_t count = 0;
        for (; count < GROUP && b < end; count++) {
            sum_part(job, &s, b, l, &parts[count], streamed);
            l += LANES;
            if (l >= job->layout.plans[b].live) {
                clear_loads(&job->particles, b++);
                l = 0;
            }
        }
        solve_parts(job, parts, count);
    }
}

static void visit(const cloth_job *job, uint32_t begin, uint32_t end) {
    if (is_streamed(job))
        visit_blocks(job, begin, end, true);
    else
        visit_blocks(job, begin, end, false);
}

void WIDE(_visit)(cloth_kernels *table) {
    table->visit = visit;
}
