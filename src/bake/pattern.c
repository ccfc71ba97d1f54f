/* A pattern's life, and what follows from its baked data. */
#include "bake/pattern.h"

#include "bake/groups.h"
#include "base/error.h"

#include <string.h>

twill_pattern *twill_pattern_new(const twill_allocator *allocator) {
    heap own = twill_heap(allocator, NULL);
    twill_pattern *pattern = TAKE(&own, twill_pattern, 1);
    if (pattern) {
        pattern->heap = own;
        shared_store(&pattern->holders, 1);
    }
    return pattern;
}

void twill_pattern_hold(twill_pattern *pattern) {
    shared_add(&pattern->holders, 1);
}

void twill_pattern_release(twill_pattern *pattern) {
    if (pattern && shared_add(&pattern->holders, UINT32_MAX) == 1)
        twill_heap_release(&pattern->heap);
}

static double nearest_multiple(double value, double step) {
    const double steps = value / step;
    const double whole = 4503599627370496.0; /* 2^52: every double from here up is whole */
    if (!(steps > -whole && steps < whole))
        return value;
    return step * (double)(int64_t)(steps + (steps < 0 ? -0.5 : 0.5));
}

place twill_round_origin(place center, real size) {
    double step = 1.0 / (1 << 30);
    while (4 * step <= size && step < TWILL_MAX_COORDINATE)
        step *= 2;
    return (place){nearest_multiple(center.x, step), nearest_multiple(center.y, step),
                   nearest_multiple(center.z, step)};
}

static void block_stitches(twill_pattern *pattern) {
    for (uint32_t k = 0; k < pattern->stitch_count; k++) {
        const stitch *from = &pattern->stitches[k];
        stitch_block *block = &pattern->stitch_blocks[k / BLOCK];
        const uint32_t ends[3] = {from->particle, from->a, from->b};
        const real weights[3] = {1, from->t - 1, -from->t};
        for (int e = 0; e < 3; e++) {
            block->ends[e][k % BLOCK] = ref_of(ends[e]);
            block->weights[e][k % BLOCK] = weights[e];
        }
    }
}

static uint32_t first_of_piece(uint32_t *firsts, uint32_t p) {
    while (firsts[p] != p)
        p = firsts[p] = firsts[firsts[p]];
    return p;
}

static void join_pieces(uint32_t *firsts, uint32_t a, uint32_t b) {
    a = first_of_piece(firsts, a);
    b = first_of_piece(firsts, b);
    firsts[a > b ? a : b] = a > b ? b : a;
}

static void find_pieces(twill_pattern *pattern) {
    uint32_t *firsts = TAKE(&pattern->heap, uint32_t, padded_count(pattern));
    if (!firsts)
        return;
    for (uint32_t p = 0; p < padded_count(pattern); p++)
        firsts[p] = pattern->vertex_of[p] == NONE ? 0 : p;
    for (uint32_t t = 0; t < pattern->triangle_count; t++)
        for (int k = 1; k < 3; k++)
            join_pieces(firsts, pattern->triangles[t][0], pattern->triangles[t][k]);
    for (uint32_t k = 0; k < pattern->stitch_count; k++)
        join_pieces(firsts, pattern->stitches[k].particle, pattern->stitches[k].a);
    bool several = false;
    for (uint32_t p = 0; p < padded_count(pattern); p++) {
        firsts[p] = first_of_piece(firsts, p);
        several = several || firsts[p] > 0;
    }
    if (several)
        pattern->piece_of = firsts;
    else
        twill_heap_give_back(&pattern->heap, firsts);
}

void twill_pattern_complete(twill_pattern *pattern) {
    twill_pattern_info *info = &pattern->info;
    pattern->vertex_of = TAKE(&pattern->heap, uint32_t, padded_count(pattern));
    pattern->stitch_blocks = TAKE(&pattern->heap, stitch_block, blocks_for(pattern->stitch_count));
    if (pattern->heap.failed)
        return;
    memset(pattern->vertex_of, 0xFF, padded_count(pattern) * sizeof(uint32_t));
    for (uint32_t v = 0; v < pattern->vertex_count; v++) {
        const uint32_t particle = pattern->particle_of[v];
        if (particle == NONE)
            continue;
        if (pattern->vertex_of[particle] == NONE) {
            pattern->vertex_of[particle] = v;
            info->particle_count++;
        } else {
            info->welded_vertices++;
        }
    }
    block_stitches(pattern);
    if (!pattern->rope) {
        find_pieces(pattern);
        twill_bake_levels(pattern);
    }
    pattern->layout.triangles = pattern->triangles[0];
    info->size = sizeof *info;
    info->vertex_count = pattern->vertex_count;
    info->triangle_count = pattern->triangle_count;
    info->bytes = pattern->heap.bytes;
}
