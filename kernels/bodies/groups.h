/* Visits to rigid groups of bodies: each level of the piles, and each whole island. Rows inside a
 * group drop out of its visit, so only the world can change an island's momentum. These are scalar
 * at every width. */
#ifndef TWILL_KERNELS_BODIES_GROUPS_H
#define TWILL_KERNELS_BODIES_GROUPS_H

#include "kernels/bodies/spatial.h"
#include "kernels/body_groups.h"

#include <string.h>

static void weigh_blocks(const body_job *job, uint32_t begin, uint32_t end);

/* With one worker, each block is weighed here as it is needed. `ready` is the block that was. */
ALGEBRA const real *weighed(uint32_t n, const body_job *job, uint32_t link, uint32_t *ready) {
    if (job->sums && *ready != link / BLOCK) {
        *ready = link / BLOCK;
        weigh_blocks(job, *ready, *ready + 1);
    }
    return wrench_of(n, job, link);
}

ALGEBRA void add_doubles(uint32_t count, const double *restrict from, double *restrict sum) {
    for (uint32_t i = 0; i < count; i++)
        sum[i] += from[i];
}

/* Gives `out`. */
ALGEBRA const double *place_of(uint32_t n, const body_job *job, uint32_t slot, double *out) {
    EACH(i, n)
        out[i] = body_fields(n, job, slot)[(BODY_PLACE(n) + i) * BLOCK];
    return out;
}

/* Adds each body's residual to its node's, which lie `stride` apart. */
static void gather_residuals(const body_job *job, const uint32_t *nodes, uint32_t stride,
                             double *sums) {
    const uint32_t d = freedoms_of(DIMENSIONS(job));
    for (uint32_t s = 0; s < job->world_slot;) {
        const uint32_t node = nodes[s];
        if (node == NO_NODE) {
            s++;
            continue;
        }
        double own[MOST_FREEDOMS];
        EACH(i, d)
            own[i] = sums[(size_t)node * stride + i];
        for (; s < job->world_slot && nodes[s] == node; s++)
            EACH(i, d)
                own[i] += job->residuals[(size_t)s * padded(d) + i];
        EACH(i, d)
            sums[(size_t)node * stride + i] = own[i];
    }
}

/* For `spread`. The last record is for the bodies that are in no group. */
static void hand_out(const body_job *job, const double *moves, uint32_t stride, uint32_t count) {
    const uint32_t d = freedoms_of(DIMENSIONS(job));
    for (uint32_t k = 0; k <= count; k++)
        EACH(i, d)
            job->residuals[(size_t)k * padded(d) + i] =
                k < count ? (real)moves[(size_t)k * stride + i] : 0;
}

/* Adds each body's M / h^2 to its node's matrix. */
static void gather_masses(const body_job *job, const uint32_t *nodes, double *matrices) {
    const uint32_t n = DIMENSIONS(job);
    const real rate = 1 / (job->dt * job->dt);
    for (uint32_t s = 0; s < job->world_slot; s++) {
        const real *body = body_fields(n, job, s);
        double at[MOST_N];
        if (nodes[s] != NO_NODE)
            gather_mass(n, place_of(n, job, s, at), body[BODY_MASS * BLOCK] * rate,
                        body + BODY_INERTIA(n) * BLOCK,
                        matrices + (size_t)nodes[s] * triangle_at(freedoms_of(n), 0));
    }
}

/* Adds the stiffness in a link's record, and with `pushed` its wrench too. */
static void gather_link(const body_job *job, uint32_t link, uint32_t *ready, double *pushed,
                        double *matrix) {
    const uint32_t n = DIMENSIONS(job);
    const real *wrench = weighed(n, job, link, ready);
    double at[MOST_N];
    place_of(n, job, side_a_of(job, link), at);
    if (pushed)
        gather_wrench(n, at, wrench, pushed);
    gather_stiffness(n, at, wrench + freedoms_of(n), matrix);
}

/* Hands a level's matrices up to the next, and then factors its nodes'. */
ALGEBRA void close_level(uint32_t n, const pile_level *level) {
    const uint32_t size = triangle_at(freedoms_of(n), 0);
    const pile_level *up = level->coarser;
    const double *links = level->matrices + (size_t)level->node_count * size;
    for (uint32_t e = 0; up && e < level->edge_count; e++)
        if (up->targets[e] != NO_NODE)
            add_doubles(size, links + (size_t)e * size,
                        up->matrices + (size_t)up->targets[e] * size);
    for (uint32_t k = 0; k < level->node_count; k++) {
        double *own = level->matrices + (size_t)k * size;
        if (up && up->parents[k] != NO_NODE)
            add_doubles(size, own, up->matrices + (size_t)up->parents[k] * size);
        for (uint32_t s = level->starts[k]; s < level->starts[k + 1]; s++)
            add_doubles(size, links + (size_t)(level->sides[s] / 2) * size, own);
        factor(freedoms_of(n), own);
    }
}

static void assemble_kernel(const body_job *job, const body_groups *groups) {
    const uint32_t n = DIMENSIONS(job);
    const uint32_t size = triangle_at(freedoms_of(n), 0);
    const pile_level *finest = groups->finest;
    for (const pile_level *level = finest; level; level = level->coarser)
        memset(level->matrices, 0, sizeof(double) * size * (level->node_count + level->edge_count));
    memset(groups->masses, 0, sizeof(double) * size * groups->island_count);
    gather_masses(job, groups->islands, groups->masses);
    if (finest)
        gather_masses(job, finest->parents, finest->matrices);
    for (uint32_t e = 0, ready = NO_NODE; finest && e < groups->edge_count; e++)
        if (finest->targets[e] != NO_NODE)
            gather_link(job, e, &ready, NULL, finest->matrices + (size_t)finest->targets[e] * size);
    for (const pile_level *level = finest; level; level = level->coarser)
        close_level(n, level);
}

/* Each group starts from its parent's move, and is visited once. */
ALGEBRA void visit_level(uint32_t n, const pile_level *level) {
    const uint32_t d = freedoms_of(n);
    const uint32_t size = triangle_at(d, 0);
    const pile_level *up = level->coarser;
    for (uint32_t k = 0; k < level->node_count; k++) {
        const uint32_t parent = up ? up->parents[k] : NO_NODE;
        EACH(i, d)
            level->moves[(size_t)k * d + i] =
                parent == NO_NODE ? 0 : up->moves[(size_t)parent * d + i];
    }
    for (uint32_t k = 0; k < level->node_count; k++) {
        double x[MOST_FREEDOMS];
        EACH(i, d)
            x[i] = level->residuals[(size_t)k * d + i];
        for (uint32_t s = level->starts[k]; s < level->starts[k + 1]; s++) {
            const uint32_t e = level->sides[s] / 2;
            const uint32_t other = level->edges[e].a + level->edges[e].b - k;
            add_product(d, level->matrices + (size_t)(level->node_count + e) * size,
                        level->moves + (size_t)other * d, x);
        }
        substitute(d, level->matrices + (size_t)k * size, x);
        EACH(i, d)
            level->moves[(size_t)k * d + i] = x[i];
    }
}

static void piles_kernel(const body_job *job, const body_groups *groups) {
    const uint32_t n = DIMENSIONS(job);
    const uint32_t d = freedoms_of(n);
    const pile_level *finest = groups->finest;
    const pile_level *level = finest;
    memset(finest->residuals, 0, sizeof(double) * d * finest->node_count);
    gather_residuals(job, finest->parents, d, finest->residuals);
    for (; level->coarser; level = level->coarser) {
        const pile_level *up = level->coarser;
        memset(up->residuals, 0, sizeof(double) * d * up->node_count);
        for (uint32_t k = 0; k < level->node_count; k++)
            if (up->parents[k] != NO_NODE)
                add_doubles(d, level->residuals + (size_t)k * d,
                            up->residuals + (size_t)up->parents[k] * d);
    }
    for (; level; level = level->finer)
        visit_level(n, level);
    hand_out(job, finest->moves, d, finest->node_count);
}

static void islands_kernel(const body_job *job, const body_groups *groups) {
    const uint32_t n = DIMENSIONS(job);
    const uint32_t d = freedoms_of(n);
    const uint32_t size = triangle_at(d, 0);
    for (uint32_t k = 0; k < groups->island_count; k++) {
        double *own = groups->wrenches + (size_t)k * wrench_reals(n);
        memset(own, 0, d * sizeof(double));
        memcpy(own + d, groups->masses + (size_t)k * size, size * sizeof(double));
    }
    gather_residuals(job, groups->islands, wrench_reals(n), groups->wrenches);
    for (uint32_t w = 0, ready = NO_NODE; w < groups->wall_count; w++) {
        const uint32_t s = side_a_of(job, groups->walls[w]);
        double *own = groups->wrenches + (size_t)groups->islands[s] * wrench_reals(n);
        gather_link(job, groups->walls[w], &ready, own, own + d);
    }
    for (uint32_t k = 0; k < groups->island_count; k++) {
        double *own = groups->wrenches + (size_t)k * wrench_reals(n);
        factor(d, own + d);
        substitute(d, own + d, own);
    }
    hand_out(job, groups->wrenches, wrench_reals(n), groups->island_count);
}

#endif
