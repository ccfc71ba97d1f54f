/* A particle's visit: one Newton step on its own position, with its neighbours held still. */
#include "kernels/reference/visit.h"

#include "kernels/reference/reference.h"

/* Across a row, the stiffness is its tension over its length. Without that term a move overshoots
 * sideways. In compression it would be negative, and is left out. Along the row it is twice what is
 * summed here.
 *
 * Telling the visit of only a share of that stiffness over-relaxes it, by as much as the rows
 * outweigh the inertia in each direction. */
static inline balance balance_of(const cloth_job *job, uint32_t b, uint32_t l, real caution) {
    const span rows = swept_rows(job, b, l, 1);
    const vec3 own = record_xyz(job->particles.points[b * BLOCK + l]);
    balance sum = {{0, 0, 0}, 0, {0, 0, 0}, {0, 0, 0}};
    for (uint32_t slot = rows.first; slot < rows.first + rows.count; slot++) {
        if (!is_row(job, slot, l))
            continue;
        const record other = job->particles.points[index_of(job->layout.others[slot].of[l])];
        const vec3 d = vec3_sub(record_xyz(other), own);
        const vec3 s = vec3_scale(job->rows[slot].stiffness[l], d);
        const vec3 squares = {s.x * d.x, s.y * d.y, s.z * d.z};
        const real pull = (squares.x + squares.y) + (squares.z - job->rows[slot].bias[l]);
        sum.force = vec3_step(sum.force, pull, d);
        sum.uniform += real_max(pull, 0);
        sum.diagonal = vec3_add(sum.diagonal, squares);
        sum.mixed = vec3_add(sum.mixed, (vec3){s.x * d.y, s.x * d.z, s.y * d.z});
    }
    const aim_block *aim = &job->particles.aims[b];
    const vec3 force = vec3_step(block_get(&job->bend_forces[b], l), aim->inertia[l],
                                 vec3_sub(block_get(&aim->coast, l), own));
    return (balance){vec3_add(force, sum.force), aim->inertia[l] + caution * sum.uniform,
                     vec3_scale(2 * caution, sum.diagonal), vec3_scale(2 * caution, sum.mixed)};
}

balance twill_reference_balance(const cloth_job *job, uint32_t b, uint32_t l) {
    return balance_of(job, b, l, 1);
}

/* The nearest point to p that is inside the sphere. */
static vec3 limited(vec3 p, const sphere_block *spheres, uint32_t l) {
    vec3 center = block_get(&spheres->center, l);
    vec3 arm = vec3_sub(p, center);
    real squared = vec3_dot(arm, arm);
    real radius = spheres->radius[l];
    bool beyond = radius * radius < squared;
    return beyond ? vec3_step(center, radius * inverse_length(squared), arm) : p;
}

/* Leaves a sphere the way that costs the particle least, which is across its rows. Moved straight
 * out, it would drag them along, and cloth would slide off a backstop many times too fast. */
static vec3 eased_out(vec3 p, const sphere_block *spheres, uint32_t l, balance sum, real inertia) {
    sum.force = vec3_sub(p, block_get(&spheres->center, l));
    const real radius = spheres->radius[l];
    const real lack = radius * radius - vec3_dot(sum.force, sum.force);
    if (!(0 < lack))
        return p;
    const vec3 way = solve_ldlt(&sum, inertia);
    const real slope = vec3_dot(way, sum.force);
    const real root = real_sqrt(slope * slope + lack * vec3_dot(way, way));
    return 0 < slope + root ? vec3_step(p, lack / (slope + root), way) : p;
}

/* Comes back to a sphere in the same way, as far as the plane that touches it, and then straight.
 * Straight all the way, it would come to rest off balance, and be thrown. But a particle with a
 * load does go straight: where a limit overrules a contact, it would slide far to please both. */
static vec3 eased_in(vec3 p, const sphere_block *spheres, uint32_t l, balance sum, real inertia,
                     bool loaded) {
    sum.force = vec3_sub(p, block_get(&spheres->center, l));
    const real radius = spheres->radius[l];
    const real squared = vec3_dot(sum.force, sum.force);
    if (!(radius * radius < squared))
        return p;
    const vec3 way = solve_ldlt(&sum, inertia);
    const real slope = vec3_dot(way, sum.force);
    const real excess = squared - radius * real_sqrt(squared);
    return limited(0 < slope && !loaded ? vec3_step(p, -(excess / slope), way) : p, spheres, l);
}

static void visit_particle(const cloth_job *job, uint32_t b, uint32_t l) {
    const real inertia = job->particles.aims[b].inertia[l];
    if (!(inertia > 0))
        return;
    balance sum = balance_of(job, b, l, job->step.caution);
    bool loaded = false;
    if (job->particles.loaded && job->particles.loaded[b]) {
        const particle_load *load = &job->particles.loads[b * BLOCK + l];
        loaded = 0 < load->diagonal.x + load->diagonal.y + load->diagonal.z;
        sum.force = vec3_add(sum.force, record_xyz(load->force));
        sum.diagonal = vec3_add(sum.diagonal, record_xyz(load->diagonal));
        sum.mixed = vec3_add(sum.mixed, record_xyz(load->mixed));
    }
    vec3 move = solve_ldlt(&sum, inertia);

    /* The trust clamp: a row's direction means nothing farther off than its length. */
    real reach = job->layout.reaches[b].of[l];
    real squared = vec3_dot(move, move);
    if (reach * reach < squared) {
        move = vec3_scale(reach * inverse_length(squared), move);
        job->clamps[b]++;
    }
    record *point = &job->particles.points[b * BLOCK + l];
    vec3 p = vec3_add(record_xyz(*point), move);

    if (job->tethers)
        p = eased_in(p, &job->tethers[b], l, sum, inertia, loaded);
    if (job->backstops.now)
        p = eased_out(p, &job->backstops.now[b], l, sum, inertia);
    if (job->leashes.now)
        p = eased_in(p, &job->leashes.now[b], l, sum, inertia, loaded);
    *point = record_of(p, point->w);
}

static void visit(const cloth_job *job, uint32_t begin, uint32_t end) {
    for (uint32_t b = begin; b < end; b++) {
        for (uint32_t l = 0; l < job->layout.plans[b].live; l++)
            visit_particle(job, b, l);
        clear_loads(&job->particles, b);
    }
}

void twill_reference_visit(cloth_kernels *table) {
    table->visit = visit;
}
