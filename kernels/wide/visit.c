/* A block's visit. Particles of one colour share no row, so a few parts are summed first and then
 * solved together, which hides the latency of the solve's three divisions. */
#include "kernels/wide/balance.h"

enum {
    GROUP = 4
};

typedef struct pending {
    balance sum;
    record_lanes own;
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

FORCE_INLINE vec3_lanes limited(vec3_lanes p, const sphere_block *spheres, uint32_t l,
                                bool inside) {
    vec3_lanes center = load3(&spheres->center, l);
    vec3_lanes arm = sub3(p, center);
    lanes squared = dot3(arm, arm);
    lanes radius = load(spheres->radius + l);
    mask beyond = inside ? less(mul(radius, radius), squared) : less(squared, mul(radius, radius));
    return choose3(beyond, step3(center, mul(radius, inverse_length(squared)), arm), p);
}

FORCE_INLINE void sum_part(const cloth_job *job, uint32_t b, uint32_t l, pending *part) {
    part->block = b;
    part->lane = l;
    part->own = load_own(job->particles.points, b, l);
    balance sum = balance_of(job, part->own.xyz, b, l);
    if (job->particles.loaded && job->particles.loaded[b]) {
        const particle_load *loads = job->particles.loads + item_at(b, l);
        sum.force = add3(sum.force, load_records(&loads->force, 3).xyz);
        sum.diagonal = add3(sum.diagonal, load_records(&loads->diagonal, 3).xyz);
        sum.mixed = add3(sum.mixed, load_records(&loads->mixed, 3).xyz);
    }
    part->sum = sum;
}

FORCE_INLINE void move_part(const cloth_job *job, const pending *part, vec3_lanes move) {
    const uint32_t b = part->block;
    const uint32_t l = part->lane;
    mask free = less(zeros(), load(job->particles.aims[b].inertia + l));
    lanes share = splat(job->step.relaxation);
    lanes reach = mul(splat(job->step.trust), load(job->layout.constants[b].reach + l));
    lanes squared = dot3(move, move);
    mask clamped = both(free, less(mul(reach, reach), squared));
    if (any(clamped)) {
        share = choose(clamped, mul(share, mul(reach, inverse_length(squared))), share);
        job->clamps[b] += mask_count(clamped);
    }
    vec3_lanes p = step3(part->own.xyz, share, move);

    if (job->tethers)
        p = limited(p, &job->tethers[b], l, true);
    if (job->backstops.now)
        p = limited(p, &job->backstops.now[b], l, false);
    if (job->leashes.now)
        p = limited(p, &job->leashes.now[b], l, true);
    store_records(job->particles.points + item_at(b, l), choose3(free, p, part->own.xyz),
                  part->own.w);
}

static void solve_parts(const cloth_job *job, const pending *parts, uint32_t count) {
    vec3_lanes moves[GROUP];
    for (uint32_t k = 0; k < count; k++)
        moves[k] = solve_ldlt(&parts[k].sum,
                              load(job->particles.aims[parts[k].block].inertia + parts[k].lane));
    for (uint32_t k = 0; k < count; k++)
        move_part(job, parts + k, moves[k]);
}

static void visit(const cloth_job *job, uint32_t begin, uint32_t end) {
    pending parts[GROUP];
    uint32_t count = 0;
    for (uint32_t b = begin; b < end; b++) {
        for (uint32_t l = 0; l < job->layout.plans[b].live; l += LANES) {
            sum_part(job, b, l, &parts[count++]);
            if (count == GROUP) {
                solve_parts(job, parts, count);
                count = 0;
            }
        }
        clear_loads(&job->particles, b);
    }
    solve_parts(job, parts, count);
}

void WIDE(_visit)(cloth_kernels *table) {
    table->visit = visit;
}
