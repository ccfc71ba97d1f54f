/* The order of the calls below is version 1 of a pattern. */
#include "store/v1/dump.h"

enum {
    MOST_VERTICES = 1 << 22,
    MOST_TRIANGLES = 1 << 23,
    STRETCH_SPEED = 3 /* in the scales; 0 if all fabrics are hard */
};

static const uint8_t *take_indices(v1_file *file, uint64_t count, uint32_t limit) {
    const uint8_t *indices = take_words(file, count);
    for (size_t k = 0; file->status == TWILL_OK && k < count; k++)
        expect(file, word_at(indices, k) < limit, "does not hold together");
    return indices;
}

/* Every `stride`th word, `count` times. */
static uint64_t total(const v1_file *file, const uint8_t *words, size_t first, size_t stride,
                      uint32_t count) {
    uint64_t sum = 0;
    for (size_t k = 0; file->status == TWILL_OK && k < count; k++)
        sum += word_at(words, first + stride * k);
    return sum < NONE ? sum : NONE;
}

static void find_mesh(pattern_dump *d) {
    v1_file *file = d->file;
    const uint32_t particles = d->block_count * BLOCK;
    d->vertex_count = take_word(file, MOST_VERTICES);
    d->particle_of = take_words(file, d->vertex_count);
    d->unused_count = take_word(file, d->vertex_count);
    d->unused = take_reals(file, 3ULL * d->unused_count);
    d->rest = take_reals(file, 4ULL * particles);
    d->triangles = take_indices(file, 3ULL * BLOCK * blocks_for(d->triangle_count), particles);
    d->sides = take_word(file, 1) ? take_reals(file, 3ULL * d->triangle_count) : NULL;
    take_words(file, take_word(file, d->block_count)); /* the colours */
    d->clamped_count = take_word(file, MOST_VERTICES);
    d->clamped = take_indices(file, d->clamped_count, particles);
    d->stitch_count = take_word(file, MOST_VERTICES);
    d->stitches = file->bytes;
    for (uint32_t k = 0; file->status == TWILL_OK && k < d->stitch_count; k++) {
        take_indices(file, 3, particles);
        take_reals(file, 1);
    }
    d->fabric_count = take_word(file, MOST_TRIANGLES);
    d->fabrics = take_words(file, 11ULL * d->fabric_count);
    if (d->fabric_count > 1)
        d->particle_fabrics = take_indices(file, particles, d->fabric_count);
}

static uint64_t take_slot_counts(v1_file *file, uint32_t blocks) {
    return total(file, take_words(file, blocks), 0, 1, blocks);
}

static void find_rows(pattern_dump *d) {
    v1_file *file = d->file;
    const uint32_t blocks = d->block_count;
    const uint64_t faces = (uint64_t)blocks_for(d->triangle_count) * BLOCK;
    d->plans = take_words(file, 4ULL * blocks);
    const uint64_t rows = total(file, d->plans, 1, 4, blocks) + total(file, d->plans, 2, 4, blocks);
    const uint64_t corners = total(file, d->plans, 3, 4, blocks);
    expect(file, rows < NONE / BLOCK, "does not hold together");
    d->row_slots = (uint32_t)rows;
    take_reals(file, 2ULL * BLOCK * blocks);
    d->rows = take_bytes(file, rows * slot_bytes(d));
    take_reals(file, rows * BLOCK); /* rest lengths */
    take_words(file, corners * 3 * BLOCK);
    take_reals(file, corners * 4 * BLOCK);
    if (file->status == TWILL_OK && real_at(file, d->scales, STRETCH_SPEED) > 0)
        d->compliances = take_reals(file, rows * BLOCK);
    d->weave = corners > 0 ? take_reals(file, 8 * faces) : NULL;
    d->air = take_word(file, 1) ? take_reals(file, 2 * faces) : NULL;
    d->wing_counts = file->bytes;
    const uint64_t wings = take_slot_counts(file, blocks);
    d->wing_ends = take_words(file, wings * BLOCK);
    d->wing_weights = take_reals(file, wings * BLOCK);
    take_words(file, take_slot_counts(file, blocks) * BLOCK); /* fans */
    if (take_word(file, 1))
        take_bytes(file, take_slot_counts(file, blocks) * slot_bytes(d)); /* curls */
    const uint64_t strands = take_slot_counts(file, take_word(file, MOST_VERTICES));
    take_words(file, strands * 3 * BLOCK);
    take_reals(file, strands * 2 * BLOCK);
}

void twill_v1_find_parts(pattern_dump *dump) {
    v1_file *file = dump->file;
    dump->block_count = take_word(file, MOST_VERTICES / 8);
    dump->triangle_count = take_word(file, MOST_TRIANGLES);
    dump->origin = take_words(file, 6);
    dump->scales = take_reals(file, 7);
    take_words(file, 1);
    dump->dropped_triangles = take_word(file, MOST_TRIANGLES - dump->triangle_count);
    take_words(file, 1);
    dump->grain_fallbacks = take_word(file, MOST_TRIANGLES);
    take_words(file, 4);
    find_mesh(dump);
    find_rows(dump);
    expect(file, file->size == 0, "has bytes left over");
    expect(file, dump->triangle_count > 0 && dump->fabric_count > 0, "does not hold together");
}
