/* What the cloth's wide kernels share. Each follows its namesake in reference/, operation for
 * operation; the reasons for the arithmetic are given there. */
#ifndef TWILL_KERNELS_WIDE_WIDE_H
#define TWILL_KERNELS_WIDE_WIDE_H

#include "kernels/lanes/lanes.h"

#include "kernels/cloth_kernels.h"
#include "kernels/prefetch.h"

/* Every part, of LANES lanes from lane l, of every block b. */
#define EACH_PART(b, l, begin, end)                                                                \
    for (uint32_t b = (begin); (b) < (end); (b)++)                                                 \
        for (uint32_t l = 0; (l) < BLOCK; (l) += LANES)

/* The same, without the parts that are all padding. */
#define EACH_LIVE_PART(job, b, l, begin, end)                                                      \
    for (uint32_t b = (begin); (b) < (end); (b)++)                                                 \
        for (uint32_t l = 0; (l) < (job)->layout.plans[b].live; (l) += LANES)

/* A long loop body is split in two, over a batch of slots. Whole, it is too long for the processor
 * to overlap one slot with the next, and needs more registers than there are. */
enum {
    BATCH = 12
};

static inline uint32_t batch_size(uint32_t first, uint32_t end) {
    return end - first < BATCH ? end - first : BATCH;
}

/* A cloth of more particles streams from memory, in more streams than the processor follows by
 * itself. So its kernels ask for the slots that lie this far ahead. */
enum {
    CACHED_PARTICLES = 16384,
    SLOTS_AHEAD = 16,
    BLOCKS_AHEAD = 4
};

static inline bool is_streamed(const cloth_job *job) {
#ifdef __wasm__
    (void)job;
    return false; /* it cannot ask */
#else
    return job->spare > ref_of(CACHED_PARTICLES);
#endif
}

FORCE_INLINE void read_ahead(const void *column, size_t slot_size) {
    read_soon(column, SLOTS_AHEAD * slot_size);
}

FORCE_INLINE void read_block_ahead(const void *block, size_t size) {
    for (size_t at = 0; at < size; at += LINE)
        read_soon(block, BLOCKS_AHEAD * size + at);
}

FORCE_INLINE void read_row_ahead(const ref_block *others, const row_state *state) {
    read_ahead(others, sizeof *others);
    read_ahead(state->stiffness, sizeof *state);
    read_ahead(state->bias, sizeof *state);
}

static inline size_t item_at(uint32_t block, uint32_t lane) {
    return (size_t)block * BLOCK + lane;
}

FORCE_INLINE record_lanes load_own(const record *records, uint32_t block, uint32_t lane) {
    return load_records(records + item_at(block, lane), 1);
}

/* One corner of LANES consecutive triangles. */
FORCE_INLINE record_lanes fetch_corner(const record *records, const layout *shape, size_t triangle,
                                       uint32_t corner) {
    const real *from[LANES];
    EACH_LANE {
        from[l] = (const real *)(records + shape->triangles[3 * (triangle + l) + corner]);
    }
    return join_records(from);
}

FORCE_INLINE lanes carried_bend(const layout *shape, lanes bend, bool woven) {
    return woven ? mul(splat(shape->bend_excess), larger(bend, zeros())) : bend;
}

/* The bending force from neighbours that share no edge row. */
FORCE_INLINE vec3_lanes wing_force(const link_table *wings, const record *points, vec3_lanes own,
                                   uint32_t b, uint32_t l, bool streamed) {
    const ref_block *refs = wings->refs + wings->spans[b].first;
    const real_block *weights = wings->weights + wings->spans[b].first;
    vec3_lanes force = zeros3();
    for (uint32_t k = 0; k < wings->spans[b].count; k++) {
        if (streamed) {
            read_ahead(refs + k, sizeof *refs);
            read_ahead(weights + k, sizeof *weights);
        }
        force = step3(force, load(weights[k].of + l), sub3(fetch(points, refs[k].of + l).xyz, own));
    }
    return force;
}

FORCE_INLINE vec3_lanes apply3(const mat3 *m, vec3_lanes v) {
    return (vec3_lanes){dot3(splat3(m->x), v), dot3(splat3(m->y), v), dot3(splat3(m->z), v)};
}

/* 1 / sqrt(squared + NO_LENGTH) */
FORCE_INLINE lanes inverse_length(lanes squared) {
    return quot(splat(1), root(add(squared, splat(NO_LENGTH))));
}

#endif
