/* The kernels of rigid bodies, for any width of lanes and any n. The including file has included
 * its lanes, and defines DIMENSIONS(job), and FILL as the name of the function that lists them. */
#ifndef TWILL_KERNELS_BODIES_KERNELS_H
#define TWILL_KERNELS_BODIES_KERNELS_H

#include "kernels/bodies/groups.h"
#include "kernels/bodies/joint.h"
#include "kernels/bodies/motion.h"
#include "kernels/bodies/touch.h"

#define ON_BODIES(name, first)                                                                     \
    static void name##_kernel(void *context, uint32_t begin, uint32_t end, uint32_t worker) {      \
        const body_job *job = context;                                                             \
        (void)worker;                                                                              \
        for (uint32_t b = (first) + begin; b < (first) + end; b++)                                 \
            for (uint32_t l = 0; l < job->live[b]; l += LANES)                                     \
                name##_bodies(DIMENSIONS(job), job, (b)*BLOCK + l);                                \
    }

ON_BODIES(predict, 0)
ON_BODIES(visit, job->first_slot / BLOCK)
ON_BODIES(resist, 0)
ON_BODIES(spread, 0)
ON_BODIES(finish, 0)

FORCE_INLINE link_part part_of(const link_block *block, uint32_t lane) {
    return (link_part){block->fields + lane,
                       block->sources + lane,
                       {block->slots[0] + lane, block->slots[1] + lane},
                       block->kind,
                       block->points,
                       block->moving >> lane};
}

/* The manifolds that the same lanes have in the next block. */
static inline void prefetch_manifolds(uint32_t n, const body_job *job, uint32_t b, uint32_t lane) {
    const link_block *next = &job->links[b + 1];
    for (uint32_t l = 0; b + 1 < job->link_blocks && next->points > 0 && l < LANES; l++)
        prefetch(next->sources[lane + l],
                 (MANIFOLD_REALS(n) + next->points * POINT_REALS(n)) * sizeof(real) + 48);
}

static void start_kernel(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    const body_job *job = context;
    (void)worker;
    for (uint32_t b = begin; b < end; b++)
        for (uint32_t l = 0; l < job->links[b].live; l += LANES) {
            const link_part link = part_of(&job->links[b], l);
            prefetch_manifolds(DIMENSIONS(job), job, b, l);
            if (link.kind == LINK_TOUCH)
                start_touch(DIMENSIONS(job), job, &link);
            else
                start_joint(DIMENSIONS(job), job, &link);
        }
}

FORCE_INLINE mask has_colour(const link_part *link, uint32_t side, uint32_t colour) {
    const lanes off = sub(get(link->fields, LINK_COLOURS + side), splat((real)colour));
    return less_equal(magnitude(off), zeros());
}

/* A lane with neither side goes to the spare record before the sums. */
ALGEBRA void add_to_sums(uint32_t n, const body_job *job, const link_part *link, uint32_t on_a,
                         uint32_t on_b, const lanes *wrench) {
    const uint32_t all = (1U << LANES) - 1;
    const uint32_t spare = job->first_slot - 1;
    const uint32_t *slots = link->slots[on_b == all];
    uint32_t mixed[LANES];
    real *to[LANES];
    if (on_a != all && on_b != all) {
        for (uint32_t l = 0; l < LANES; l++)
            mixed[l] = (on_a | on_b) >> l & 1 ? link->slots[on_b >> l & 1][l] : spare;
        slots = mixed;
    }
    EACH(l, LANES)
        to[l] = job->sums - wrench_stride(n) + (size_t)(slots[l] - spare) * wrench_stride(n);
    add_apart(to, wrench_reals(n), wrench);
}

/* A lane that has no side of the colour may write a wrench too, but nothing reads it. */
static void weigh_blocks(const body_job *job, uint32_t begin, uint32_t end) {
    const uint32_t n = DIMENSIONS(job);
    const uint32_t stride = wrench_stride(n);
    for (uint32_t at = begin; at < end; at++) {
        const uint32_t b = job->blocks ? job->blocks[at] : at;
        for (uint32_t l = 0; l < job->links[b].live; l += LANES) {
            const link_part link = part_of(&job->links[b], l);
            const mask on_a = has_colour(&link, 0, job->colour);
            const mask on_b = has_colour(&link, 1, job->colour);
            if (job->colour < WEIGH_PILES && !any(either(on_a, on_b)))
                continue;
            lanes wrench[MOST_WRENCH];
            clear(LANES > 4 ? stride : padded(wrench_reals(n)), wrench);
            if (link.kind == LINK_TOUCH)
                weigh_touch(n, job, &link, on_b, wrench);
            else
                weigh_joint(n, job, &link, on_b, wrench);
            EACH(i, freedoms_of(n))
                wrench[i] = choose(on_b, neg(wrench[i]), wrench[i]);
            if (!job->sums || job->colour >= WEIGH_PILES) {
                scatter(wrench_of(n, job, b * BLOCK + l), stride, wrench_reals(n), wrench);
                continue;
            }
            add_to_sums(n, job, &link, mask_bits(on_a), mask_bits(on_b), wrench);
        }
    }
}

static void weigh_kernel(void *job, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    weigh_blocks(job, begin, end);
}

static void update_kernel(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    const body_job *job = context;
    (void)worker;
    const uint32_t n = DIMENSIONS(job);
    const uint32_t d = freedoms_of(n);
    const uint32_t stride = wrench_stride(n);
    for (uint32_t b = begin; b < end; b++)
        for (uint32_t l = 0; l < job->links[b].live; l += LANES) {
            const link_part link = part_of(&job->links[b], l);
            lanes wrenches[2][MOST_FREEDOMS];
            EACH(side, 2)
                clear(d, wrenches[side]);
            if (link.kind == LINK_TOUCH)
                update_touch(n, job, &link, wrenches);
            else
                update_joint(n, job, &link, wrenches);
            if (!job->gives_wrenches)
                continue;
            EACH(i, d)
                wrenches[1][i] = neg(wrenches[1][i]);
            real own[LANES * 2 * (MOST_FREEDOMS + 3)];
            real *to = job->sums ? own : wrench_of(n, job, b * BLOCK + l);
            EACH(side, 2)
                scatter(to + side * padded(d), job->sums ? 2 * padded(d) : stride, d,
                        wrenches[side]);
            for (uint32_t m = 0; job->sums && m < LANES; m++)
                EACH(side, 2)
                    EACH(q, padded(d) / 4)
                        add_four(job->residuals + (size_t)link.slots[side][m] * padded(d) + 4 * q,
                                 own + (2 * m + side) * padded(d) + 4 * q);
        }
}

static void settle_kernel(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    const body_job *job = context;
    (void)worker;
    for (uint32_t b = begin; b < end; b++)
        for (uint32_t l = 0; l < job->links[b].live; l += LANES) {
            const link_part link = part_of(&job->links[b], l);
            prefetch_manifolds(DIMENSIONS(job), job, b, l);
            if (link.kind == LINK_TOUCH)
                settle_touch(DIMENSIONS(job), job, &link);
            else
                settle_joint(DIMENSIONS(job), job, &link);
        }
}

void FILL(body_kernels *table) {
    *table = (body_kernels){predict_kernel, start_kernel,    weigh_kernel,  visit_kernel,
                            update_kernel,  resist_kernel,   spread_kernel, settle_kernel,
                            finish_kernel,  assemble_kernel, piles_kernel,  islands_kernel};
}

#endif
