/* A particle's visit: one Newton step on its own position, with its neighbours held still. */
#include "kernels/reference/visit.h"

#include "kernels/reference/reference.h"
#include "kernels/reference/rows.h"

/* Adds the symmetric part of a b^T. The caller makes sure that nothing else is left. */
static void add_outer(balance *sum, vec3 a, vec3 b) {
    sum->diagonal = vec3_add(sum->diagonal, (vec3){a.x * b.x, a.y * b.y, a.z * b.z});
    sum->mixed = vec3_add(sum->mixed, (vec3){a.x * b.y, a.x * b.z, a.y * b.z});
}

static vec3 offset_to(const cloth_job *job, record_ref other, vec3 own) {
    return vec3_sub(record_xyz(job->particles.points[index_of(other)]), own);
}

/* Across the row, the stiffness is its tension over its length. Without that term a move
 * overshoots sideways. In compression it would be negative, and is left out. Along the row it is
 * twice what is added here. */
static inline void add_row(balance *sum, const cloth_job *job, vec3 own, uint32_t slot, uint32_t l,
                           bool chord, bool update) {
    vec3 d = offset_to(job, job->layout.rows[slot].other[l], own);
    real squared = vec3_dot(d, d);
    if (update)
        update_row(job, squared, slot, l, chord);
    real stiffness = job->rows[slot].stiffness[l];
    real pull = stiffness * squared - job->rows[slot].bias[l];
    real across = real_max(pull, 0);
    real bend = (1 + job->step.viscosity) * job->layout.rows[slot].bend[l];
    sum->force = vec3_step(sum->force, chord ? across : pull + bend, d);
    sum->uniform += across;
    add_outer(sum, vec3_scale(stiffness, d), d);
}

typedef struct yarn {
    real pull;   /* force over length */
    real across; /* stiffness across the yarn */
    real along;  /* what the stiffness along it has more, over the squared length */
} yarn;

/* Real yarns buckle, so compression meets only a small, fixed stiffness. */
static yarn yarn_of(vec3 direction, real stiffness, real bias, real crush) {
    real squared = vec3_dot(direction, direction);
    real tension = real_max(stiffness * squared - bias, 0);
    real pull = tension + REAL(0.5) * crush * real_min(squared - 1, 0);
    return (yarn){pull, tension, real_max(stiffness + stiffness, crush)};
}

static void add_corner(balance *sum, const cloth_job *job, vec3 own, const corner_slot *c,
                       uint32_t l) {
    vec3 d0 = offset_to(job, c->other[0][l], own);
    vec3 d1 = offset_to(job, c->other[1][l], own);
    vec3 u = vec3_step(vec3_scale(c->warp[0][l], d0), c->warp[1][l], d1);
    vec3 v = vec3_step(vec3_scale(c->weft[0][l], d0), c->weft[1][l], d1);
    record stiffness = job->weave_stiffness[index_of(c->face[l])];
    record bias = job->weave_bias[index_of(c->face[l])];
    yarn warp = yarn_of(u, stiffness.x, bias.x, stiffness.w);
    yarn weft = yarn_of(v, stiffness.y, bias.y, stiffness.w);
    real shear = stiffness.z * vec3_dot(u, v) - bias.z;

    /* Moving this particle by p changes U by -a p and V by -b p. */
    real a = c->warp[0][l] + c->warp[1][l];
    real b = c->weft[0][l] + c->weft[1][l];
    real aa = a * a;
    real bb = b * b;
    real ab = a * b;
    sum->force = vec3_step(sum->force, warp.pull * a + shear * b, u);
    sum->force = vec3_step(sum->force, weft.pull * b + shear * a, v);
    sum->uniform += warp.across * aa + weft.across * bb + real_abs((shear + shear) * ab);
    real uv = stiffness.z * ab;
    add_outer(sum, vec3_step(vec3_scale(warp.along * aa + stiffness.z * bb, u), uv, v), u);
    add_outer(sum, vec3_step(vec3_scale(weft.along * bb + stiffness.z * aa, v), uv, u), v);
}

static bool leads_later(const cloth_job *job, uint32_t slot, uint32_t b, uint32_t l) {
    return job->layout.rows[slot].other[l] > ref_of(b * BLOCK);
}

static inline balance balance_of(const cloth_job *job, uint32_t b, uint32_t l, bool update_later) {
    const block_plan *plan = &job->layout.plans[b];
    const aim_block *aim = &job->particles.aims[b];
    vec3 own = record_xyz(job->particles.points[b * BLOCK + l]);
    real bend_scale = 1 + job->step.viscosity;

    /* The zeros that padding adds to a sum change it only if it is -0, and m (y - p) never is. */
    balance sum = {.force = vec3_scale(aim->inertia[l], vec3_sub(block_get(&aim->coast, l), own)),
                   .uniform = aim->inertia[l] + bend_scale * job->layout.constants[b].bend[l]};
    sum.force = vec3_step(sum.force, bend_scale, wing_force(job, job->particles.points, b, l));
    if (job->bend_forces)
        sum.force = vec3_add(sum.force, block_get(&job->bend_forces[b], l));

    const row_range rows = rows_of(job, b);
    for (uint32_t slot = rows.first; slot < rows.end; slot++)
        if (is_row(job, slot, l))
            add_row(&sum, job, own, slot, l, slot >= rows.first_chord,
                    update_later && leads_later(job, slot, b, l));
    sum.diagonal = vec3_add(sum.diagonal, sum.diagonal);
    sum.mixed = vec3_add(sum.mixed, sum.mixed);
    for (uint32_t k = 0; k < plan->corners.count; k++) {
        const corner_slot *corner = &job->layout.corners[plan->corners.first + k];
        if (corner->other[0][l] != job->spare)
            add_corner(&sum, job, own, corner, l);
    }
    return sum;
}

balance twill_reference_balance(const cloth_job *job, uint32_t b, uint32_t l) {
    return balance_of(job, b, l, false);
}

/* The nearest point to p that is inside the sphere, or outside it. */
static vec3 limited(vec3 p, const sphere_block *spheres, uint32_t l, bool inside) {
    vec3 center = block_get(&spheres->center, l);
    vec3 arm = vec3_sub(p, center);
    real squared = vec3_dot(arm, arm);
    real radius = spheres->radius[l];
    bool beyond = inside ? radius * radius < squared : squared < radius * radius;
    return beyond ? vec3_step(center, radius * inverse_length(squared), arm) : p;
}

static void visit_particle(const cloth_job *job, uint32_t b, uint32_t l) {
    balance sum = balance_of(job, b, l, job->update_later);
    if (!(job->particles.aims[b].inertia[l] > 0))
        return;
    if (job->particles.loaded && job->particles.loaded[b]) {
        const particle_load *load = &job->particles.loads[b * BLOCK + l];
        sum.force = vec3_add(sum.force, record_xyz(load->force));
        sum.diagonal = vec3_add(sum.diagonal, record_xyz(load->diagonal));
        sum.mixed = vec3_add(sum.mixed, record_xyz(load->mixed));
    }
    vec3 move = solve_ldlt(&sum, job->particles.aims[b].inertia[l]);

    /* The trust clamp: a row's direction means nothing farther off than its length. */
    real share = job->step.relaxation;
    real reach = job->step.trust * job->layout.constants[b].reach[l];
    real squared = vec3_dot(move, move);
    if (reach * reach < squared) {
        share = share * (reach * inverse_length(squared));
        job->clamps[b]++;
    }
    record *point = &job->particles.points[b * BLOCK + l];
    vec3 p = vec3_step(record_xyz(*point), share, move);

    if (job->tethers)
        p = limited(p, &job->tethers[b], l, true);
    if (job->backstops.now)
        p = limited(p, &job->backstops.now[b], l, false);
    if (job->leashes.now)
        p = limited(p, &job->leashes.now[b], l, true);
    *point = record_of(p, point->w);
}

static void update_earlier(const cloth_job *job, uint32_t b, uint32_t l) {
    const row_range rows = rows_of(job, b);
    const vec3 own = record_xyz(job->particles.points[b * BLOCK + l]);
    for (uint32_t slot = rows.first; slot < rows.end; slot++)
        if (!leads_later(job, slot, b, l))
            update_row(job, squared_length(job, own, slot, l), slot, l, slot >= rows.first_chord);
}

static void visit(const cloth_job *job, uint32_t begin, uint32_t end) {
    for (uint32_t b = begin; b < end; b++) {
        for (uint32_t l = 0; l < job->layout.plans[b].live; l++) {
            visit_particle(job, b, l);
            if (job->update_earlier)
                update_earlier(job, b, l);
        }
        clear_loads(&job->particles, b);
    }
}

void twill_reference_visit(cloth_kernels *table) {
    table->visit = visit;
}
