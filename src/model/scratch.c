#include "model/scratch.h"

#include "model/cloth.h"

static size_t guess_count(const twill_pattern *pattern) {
    return padded_count(pattern) + BLOCK;
}

/* In records. The strands and the triangles are never at work together. A block of zeros follows
 * the triangles', beyond the strands'. */
static size_t shared_count(const twill_pattern *pattern) {
    const size_t strands = guess_count(pattern) + pattern->layout.strands.slot_count *
                                                      (sizeof(strand_work) / sizeof(record));
    const size_t faces = (size_t)blocks_for(pattern->triangle_count) * BLOCK;
    return strands > faces ? strands : faces;
}

bool twill_scratch_reserve(heap *from, cloth_scratch *scratch, const twill_pattern *pattern) {
    return RESERVE(from, scratch->rows, pattern->layout.row_slots) &&
           RESERVE(from, scratch->bend_forces, pattern->block_count) &&
           RESERVE(from, scratch->aims, pattern->block_count) &&
           RESERVE(from, scratch->good, padded_count(pattern)) &&
           RESERVE(from, scratch->shared, shared_count(pattern) + BLOCK);
}

void twill_scratch_clear(const cloth_scratch *scratch, const twill_pattern *pattern) {
    memset(scratch->rows, 0, pattern->layout.row_slots * sizeof(row_state));
    memset(scratch->bend_forces, 0, pattern->block_count * sizeof(vec3_block));
    memset(scratch->shared, 0, (shared_count(pattern) + BLOCK) * sizeof(record));
}

void twill_scratch_use(const cloth_scratch *scratch, twill_cloth *cloth) {
    const size_t face_blocks = blocks_for(cloth->pattern->triangle_count);
    record *end = scratch->shared + shared_count(cloth->pattern);
    cloth_job *job = &cloth->job;
    cloth->good = scratch->good;
    cloth->particles.aims = scratch->aims;
    job->rows = scratch->rows;
    job->bend_forces = scratch->bend_forces;
    job->strands.guesses = scratch->shared;
    job->strands.work = (strand_work *)(scratch->shared + guess_count(cloth->pattern));
    job->faces = end - face_blocks * BLOCK;
    job->side_pulls = (vec3_block *)end - face_blocks;
}
