/* Saving and loading a pattern. The order of the calls below is the format. Loading checks every
 * count and index, so that no bytes can make a step read outside its arrays. */
#include "bake/pattern.h"
#include "base/error.h"
#include "base/stream.h"
#include "base/system.h"
#include "store/store.h"

static const format pattern_format = {"pattern", "TWILLPAT", 1};

typedef struct file {
    twill_pattern *pattern;
    stream *s;
} file;

static bool loading(const file *f) {
    return f->s->mode == STREAM_READ;
}

static void expect(const file *f, bool sound) {
    if (!sound)
        twill_stream_fail(f->s, TWILL_BAD_DATA, "does not hold together");
}

/* A saved pattern may be in use on other threads, so only loading writes to it. */
static uint32_t number(const file *f, uint32_t *field, uint32_t most) {
    const uint32_t value = twill_stream_value(f->s, *field, most);
    if (loading(f))
        *field = value;
    return value;
}

/* On loading, makes the array once, if the bytes that are left could fill half of it. Gives false
 * after any failure. */
static bool array(const file *f, void *pointer, size_t count, size_t item_size) {
    stream *s = f->s;
    void *made = NULL;
    memcpy(&made, pointer, sizeof made);
    if (!loading(f) || made || s->status != TWILL_OK)
        return s->status == TWILL_OK;
    if (count / 2 > (s->size - s->at) / item_size)
        twill_stream_fail(s, TWILL_BAD_DATA, "ends too soon");
    else if (!twill_heap_reserve(&f->pattern->heap, pointer, count, item_size))
        twill_stream_fail(s, TWILL_OUT_OF_MEMORY, "needs more memory than there is");
    return s->status == TWILL_OK;
}

#define ARRAY(f, items, count) array(f, &(items), count, sizeof *(items))
#define REALS(f, items, count)                                                                     \
    (ARRAY(f, items, count) ? STREAM_ITEMS((f)->s, items, count) : (void)0)

static bool present(const file *f, const void *optional) {
    return twill_stream_value(f->s, optional != NULL, 1) != 0;
}

static void indices(const file *f, uint32_t **items, size_t count, uint64_t limit) {
    if (ARRAY(f, *items, count))
        twill_stream_indices(f->s, *items, count, limit);
}

static void refs(const file *f, record_ref *block, uint32_t spare) {
    twill_stream_indices(f->s, block, BLOCK, ref_of(spare) + 1);
    for (uint32_t l = 0; l < BLOCK; l++)
        expect(f, block[l] == ref_of(index_of(block[l])));
}

/* Only the count is stored, since each span starts where the last one ended. */
static void slots(const file *f, span *taken, uint32_t *total) {
    const uint32_t most_slots = 1U << 27;
    number(f, &taken->count, most_slots - (loading(f) ? *total : 0));
    if (loading(f)) {
        taken->first = *total;
        *total += taken->count;
    }
}

static void transfer_links(const file *f, link_table *links, uint32_t spare, bool weighted) {
    if (!ARRAY(f, links->spans, f->pattern->block_count))
        return;
    for (uint32_t b = 0; b < f->pattern->block_count; b++)
        slots(f, &links->spans[b], &links->slot_count);
    for (uint32_t k = 0; ARRAY(f, links->refs, links->slot_count) && k < links->slot_count; k++)
        refs(f, links->refs[k].of, spare);
    if (weighted)
        REALS(f, links->weights, links->slot_count);
}

static void transfer_plans(const file *f, layout *shape) {
    for (uint32_t b = 0;
         ARRAY(f, shape->plans, f->pattern->block_count) && b < f->pattern->block_count; b++) {
        block_plan *plan = &shape->plans[b];
        span chords = {0, plan->chords};
        expect(f, number(f, &plan->live, BLOCK) > 0);
        slots(f, &plan->edges, &shape->row_slots);
        slots(f, &chords, &shape->row_slots);
        slots(f, &plan->corners, &shape->corner_slots);
        if (loading(f))
            plan->chords = chords.count;
    }
}

static void transfer_strands(const file *f, layout *shape) {
    strand_table *table = &shape->strands;
    number(f, &table->block_count, TWILL_MAX_VERTICES);
    for (uint32_t b = 0; ARRAY(f, table->spans, table->block_count) && b < table->block_count; b++)
        slots(f, &table->spans[b], &table->slot_count);
    for (uint32_t k = 0; ARRAY(f, table->slots, table->slot_count) && k < table->slot_count; k++) {
        strand_slot *slot = &table->slots[k];
        refs(f, slot->particle, padded_count(f->pattern));
        for (int end = 0; end < 2; end++)
            twill_stream_indices(f->s, slot->copies[end], BLOCK, (uint64_t)no_chord(shape) + 1);
        STREAM_ITEMS(f->s, &slot->lightness, 1);
        STREAM_ITEMS(f->s, &slot->compliance, 1);
    }
}

static void transfer_layout(const file *f, layout *shape) {
    const uint32_t spare = padded_count(f->pattern);
    const uint32_t face_blocks = blocks_for(f->pattern->triangle_count);
    transfer_plans(f, shape);
    REALS(f, shape->constants, f->pattern->block_count);
    for (uint32_t k = 0; ARRAY(f, shape->rows, shape->row_slots) && k < shape->row_slots; k++) {
        refs(f, shape->rows[k].other, spare);
        STREAM_ITEMS(f->s, &shape->rows[k].bend, 1);
    }
    REALS(f, shape->rests, shape->row_slots);
    for (uint32_t k = 0; ARRAY(f, shape->corners, shape->corner_slots) && k < shape->corner_slots;
         k++) {
        refs(f, shape->corners[k].other[0], spare);
        refs(f, shape->corners[k].other[1], spare);
        refs(f, shape->corners[k].face, face_blocks * BLOCK);
        STREAM_ITEMS(f->s, &shape->corners[k].warp, 1);
        STREAM_ITEMS(f->s, &shape->corners[k].weft, 1);
    }
    if (f->pattern->scales.stretch_speed > 0)
        REALS(f, shape->compliances, shape->row_slots);
    if (shape->corner_slots > 0)
        REALS(f, shape->weave, face_blocks);
    if (present(f, shape->air))
        REALS(f, shape->air, face_blocks);
    transfer_links(f, &shape->wings, spare, true);
    transfer_links(f, &shape->fans, face_blocks * BLOCK, false);
    if (present(f, shape->curls.spans))
        transfer_links(f, &shape->curls, face_blocks * BLOCK, true);
    transfer_strands(f, shape);
}

static void transfer_fabrics(const file *f) {
    twill_pattern *pattern = f->pattern;
    expect(f, number(f, &pattern->fabric_count, TWILL_MAX_TRIANGLES) > 0);
    for (uint32_t k = 0;
         ARRAY(f, pattern->fabrics, pattern->fabric_count) && k < pattern->fabric_count; k++) {
        twill_fabric *fabric = &pattern->fabrics[k];
        float *const figures[] = {
            &fabric->density,    &fabric->stretch[WARP], &fabric->stretch[WEFT], &fabric->shear,
            &fabric->bend[WARP], &fabric->bend[WEFT],    &fabric->thickness,     &fabric->friction,
            &fabric->damping,    &fabric->drag,          &fabric->lift};
        if (loading(f))
            *fabric = twill_default_fabric;
        for (size_t n = 0; n < sizeof figures / sizeof *figures; n++)
            twill_stream_floats(f->s, figures[n], 1);
        expect(f, twill_check_fabric("fabric", fabric, NULL) == TWILL_OK);
    }
    if (pattern->fabric_count > 1)
        indices(f, &pattern->particle_fabrics, padded_count(pattern), pattern->fabric_count);
}

static void transfer_figures(const file *f) {
    twill_pattern *pattern = f->pattern;
    twill_pattern_info *info = &pattern->info;
    pattern_scales *scales = &pattern->scales;
    real *const reals[] = {&pattern->edge,         &pattern->size,          &scales->flex,
                           &scales->stretch_speed, &scales->bending_length, &scales->damping,
                           &scales->sewing_speed};
    uint32_t *const counts[] = {&scales->strain_rows, &info->dropped_triangles,
                                &info->non_manifold_edges, &info->grain_fallbacks,
                                &info->row_count};
    twill_stream_doubles(f->s, (double *)&pattern->origin, 3);
    for (size_t k = 0; k < sizeof reals / sizeof *reals; k++) {
        twill_stream_reals(f->s, reals[k], 1);
        expect(f, *reals[k] >= 0);
    }
    for (size_t k = 0; k < sizeof counts / sizeof *counts; k++)
        number(f, counts[k], UINT32_MAX);
    twill_stream_floats(f->s, &info->lane_occupancy, 1);
    twill_stream_floats(f->s, &info->area, 1);
    twill_stream_floats(f->s, &info->mass, 1);
    expect(f, pattern->edge > 0 && pattern->size > 0 && scales->strain_rows > 0);
}

static void transfer_mesh(const file *f) {
    twill_pattern *pattern = f->pattern;
    const size_t padded_triangles = (size_t)blocks_for(pattern->triangle_count) * BLOCK;
    indices(f, &pattern->particle_of, number(f, &pattern->vertex_count, TWILL_MAX_VERTICES),
            STREAM_ANY);
    number(f, &pattern->info.unused_vertices, pattern->vertex_count);
    REALS(f, pattern->unused, pattern->info.unused_vertices);
    REALS(f, pattern->rest, padded_count(pattern));
    if (ARRAY(f, pattern->triangles, padded_triangles))
        twill_stream_indices(f->s, (uint32_t *)pattern->triangles, 3 * padded_triangles,
                             padded_count(pattern));
    if (present(f, pattern->sides))
        REALS(f, pattern->sides, pattern->triangle_count);
    indices(f, &pattern->colour_ends, number(f, &pattern->info.colour_count, pattern->block_count),
            pattern->block_count + 1);
    indices(f, &pattern->clamped, number(f, &pattern->clamped_count, TWILL_MAX_VERTICES),
            padded_count(pattern));
    number(f, &pattern->stitch_count, TWILL_MAX_VERTICES);
    for (uint32_t k = 0;
         ARRAY(f, pattern->stitches, pattern->stitch_count) && k < pattern->stitch_count; k++) {
        number(f, &pattern->stitches[k].particle, padded_count(pattern) - 1);
        number(f, &pattern->stitches[k].a, padded_count(pattern) - 1);
        number(f, &pattern->stitches[k].b, padded_count(pattern) - 1);
        twill_stream_reals(f->s, &pattern->stitches[k].t, 1);
    }
}

static bool is_live(const twill_pattern *pattern, uint32_t p) {
    return p < padded_count(pattern) && p % BLOCK < pattern->layout.plans[p / BLOCK].live;
}

/* Each strand ends within its block's slots, and none is longer than the one in the lane before. */
static bool strands_end(const layout *shape, span taken) {
    const strand_slot *slots = shape->strands.slots + taken.first;
    bool sound = taken.count > 0;
    for (uint32_t k = 0; k < taken.count; k++)
        for (uint32_t l = 0; l < BLOCK; l++) {
            const bool ended = slots[k].copies[0][l] == no_chord(shape);
            sound &= ended == (slots[k].copies[1][l] == no_chord(shape));
            sound &= ended || (k + 1 < taken.count &&
                               (k == 0 || slots[k - 1].copies[0][l] != no_chord(shape)) &&
                               (l == 0 || slots[k].copies[0][l - 1] != no_chord(shape)));
        }
    return sound;
}

/* A lane is padding in every part, or is a corner of a triangle. Code tests only one part. */
static bool corner_is_whole(const twill_pattern *pattern, const corner_slot *corner) {
    bool sound = true;
    for (uint32_t l = 0; l < BLOCK; l++) {
        const uint32_t a = index_of(corner->other[0][l]);
        const uint32_t b = index_of(corner->other[1][l]);
        const uint32_t face = index_of(corner->face[l]);
        sound &= a == padded_count(pattern)
                     ? b == a && face == blocks_for(pattern->triangle_count) * BLOCK
                     : is_live(pattern, a) && is_live(pattern, b) && face < pattern->triangle_count;
    }
    return sound;
}

static bool holds_together(const twill_pattern *pattern) {
    bool sound = true;
    uint32_t unused = 0;
    uint32_t end = 0;
    for (uint32_t v = 0; v < pattern->vertex_count; v++) {
        unused += pattern->particle_of[v] == NONE;
        sound &= pattern->particle_of[v] == NONE || is_live(pattern, pattern->particle_of[v]);
    }
    for (uint32_t t = 0; t < pattern->triangle_count; t++)
        for (uint32_t k = 0; k < 3; k++)
            sound &= is_live(pattern, pattern->triangles[t][k]) &&
                     pattern->triangles[t][k] != pattern->triangles[t][(k + 1) % 3];
    for (uint32_t k = 0; k < pattern->stitch_count; k++) {
        const stitch *s = &pattern->stitches[k];
        sound &= is_live(pattern, s->particle) && is_live(pattern, s->a) && is_live(pattern, s->b);
    }
    for (uint32_t k = 0; k < pattern->layout.corner_slots; k++)
        sound &= corner_is_whole(pattern, &pattern->layout.corners[k]);
    for (uint32_t c = 0; c < pattern->info.colour_count; end = pattern->colour_ends[c++])
        sound &= pattern->colour_ends[c] > end;
    for (uint32_t b = 0; b < pattern->layout.strands.block_count; b++)
        sound &= strands_end(&pattern->layout, pattern->layout.strands.spans[b]);
    return sound && unused == pattern->info.unused_vertices && end == pattern->block_count &&
           twill_pattern_is_coloured(pattern);
}

static void complete(const file *f) {
    twill_pattern *pattern = f->pattern;
    expect(f, holds_together(pattern));
    if (f->s->status != TWILL_OK)
        return;
    twill_pattern_complete(pattern);
    if (pattern->heap.failed) {
        twill_stream_fail(f->s, TWILL_OUT_OF_MEMORY, "needs more memory than there is");
        return;
    }
    for (uint32_t p = 0; p < padded_count(pattern); p++)
        expect(f, is_live(pattern, p) ? pattern->vertex_of[p] != NONE && pattern->rest[p].w > 0
                                      : pattern->rest[p].w == 0);
}

static void transfer_pattern(void *object, stream *s) {
    const file f = {object, s};
    twill_pattern *pattern = object;
    expect(&f, number(&f, &pattern->block_count, TWILL_MAX_VERTICES / 8) > 0);
    expect(&f, number(&f, &pattern->triangle_count, TWILL_MAX_TRIANGLES) > 0);
    transfer_figures(&f);
    transfer_mesh(&f);
    transfer_fabrics(&f);
    transfer_layout(&f, &pattern->layout);
    if (loading(&f) && s->status == TWILL_OK)
        complete(&f);
}

twill_status twill_write_pattern(const twill_pattern *pattern, void *buffer, size_t capacity,
                                 size_t *bytes, twill_error *error) {
    return twill_stream_save(&pattern_format, transfer_pattern, (void *)pattern, buffer, capacity,
                             bytes, error);
}

twill_status twill_read_pattern(const void *buffer, size_t bytes, const twill_allocator *allocator,
                                twill_pattern **pattern, twill_error *error) {
    twill_pattern *made = twill_pattern_new(allocator);
    if (!made)
        return NO_MEMORY(error, "the pattern");
    const float_mode mode = twill_enter_float_mode();
    const twill_status status =
        twill_stream_load(&pattern_format, transfer_pattern, made, false, buffer, bytes, error);
    twill_leave_float_mode(mode);
    if (status == TWILL_OK)
        *pattern = made;
    else
        twill_pattern_release(made);
    return status;
}
