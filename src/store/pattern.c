/* A pattern keeps its source, and its file holds that alone. Loading bakes it again. */
#include "base/error.h"
#include "base/system.h"
#include "store/source.h"
#include "store/store.h"

/* A pattern from release 1.0's file has its vertices only to rounding, and has welded ones at one
 * point. It must still take the snapshots of one that was baked from the mesh. */
static void identify(const twill_pattern_def *def, line_list lines, const twill_pattern_info *info,
                     pattern_source *source) {
    const uint32_t counts[] = {def->vertex_count, def->stitch_count};
    uint64_t hash = twill_hash(HASH_START, counts, sizeof counts);
    for (uint32_t k = 0; k < def->fabric_count; k++) {
        twill_fabric fabric = def->fabrics[k];
        for (uint32_t n = 0; n < FIRST_FABRIC_FIGURES; n++)
            hash = twill_hash(hash, twill_fabric_figure(&fabric, n), sizeof(float));
    }
    if (lines.count > 0)
        hash = twill_hash(hash, lines.counts, lines.count * sizeof *lines.counts);
    double shape = 0;
    double size = 0;
    for (uint32_t v = 0; v < def->vertex_count; v++) {
        const vec3 at = strided_get(def->positions, def->position_stride, v);
        const double parts[3] = {at.x, at.y, at.z};
        const uint64_t scattered = twill_hash(HASH_START, &(uint64_t){v}, 8);
        for (int k = 0; k < 3; k++) {
            shape += ((double)(scattered >> 16 * k & 0xFFFF) / 0x8000 - 1) * parts[k];
            size += fabs(parts[k]);
        }
    }
    const double cell =
        sqrt((double)info->area / (lines.count > 0 ? info->row_count : info->triangle_count));
    source->identity = (pattern_identity){hash, shape / def->vertex_count, info->area};
    source->shape_tolerance = 1e-3 * cell + 2e-7 * size / def->vertex_count;
}

/* The bits of a vertex's floats, as near as the baked pattern has them. */
static void baked_position(const twill_pattern *pattern, uint32_t v, uint32_t bits[3]) {
    const uint32_t p = pattern->particle_of[v];
    const place at =
        p == NONE ? (place){0, 0, 0} : place_add(pattern->origin, record_xyz(pattern->rest[p]));
    const float rounded[3] = {(float)at.x, (float)at.y, (float)at.z};
    memcpy(bits, rounded, sizeof rounded);
}

/* For each float that differs: how many came before it that did not, and the difference. */
static void write_corrections(stream *s, const twill_pattern *pattern,
                              const twill_pattern_def *def) {
    const size_t stride = def->position_stride ? def->position_stride / sizeof(float) : 3;
    uint32_t same = 0;
    for (uint32_t v = 0; v < def->vertex_count; v++) {
        uint32_t baked[3];
        uint32_t given[3];
        baked_position(pattern, v, baked);
        memcpy(given, def->positions + stride * v, sizeof given);
        for (int k = 0; k < 3; k++) {
            if (given[k] != baked[k]) {
                twill_stream_short(s, same);
                twill_stream_short(s, folded(given[k] - baked[k]));
            }
            same = given[k] == baked[k] ? same + 1 : 0;
        }
    }
    twill_stream_short(s, same);
}

static void write_sections(void *object, stream *s) {
    const twill_pattern *pattern = object;
    const pattern_source *source = pattern->source;
    stream corrections = {
        .mode = STREAM_READ, .in = source->bytes, .size = source->correction_bytes};
    uint64_t same = twill_stream_short(&corrections, 0);
    section positions;
    (void)twill_stream_enter(s, "VERT", &positions);
    twill_stream_value(s, pattern->vertex_count, UINT32_MAX);
    for (uint32_t v = 0; v < pattern->vertex_count; v++) {
        uint32_t bits[3];
        baked_position(pattern, v, bits);
        for (int k = 0; k < 3; k++)
            if (same-- == 0) {
                bits[k] += unfolded((uint32_t)twill_stream_short(&corrections, 0));
                same = twill_stream_short(&corrections, 0);
            }
        twill_stream_indices(s, bits, 3, STREAM_ANY);
    }
    twill_stream_close(s, &positions);
    const size_t rest = source->size - source->correction_bytes;
    if (s->out)
        memcpy(s->out + s->at, source->bytes + source->correction_bytes, rest);
    s->at += rest;
}

static void pack(const twill_pattern *pattern, unpacked_source *whole) {
    stream s = {.mode = STREAM_WRITE, .out = pattern->source->bytes};
    write_corrections(&s, pattern, whole->def);
    pattern->source->correction_bytes = s.at;
    twill_transfer_source(whole, &s);
    pattern->source->size = s.at;
}

static bool keep_source(twill_pattern *pattern, twill_pattern_def def, line_list lines,
                        v1_order order) {
    pattern_source *source = pattern->source = TAKE(&pattern->heap, pattern_source, 1);
    unpacked_source whole = {&def, &order, NULL, TAKE(&pattern->heap, uint32_t, def.vertex_count),
                             &lines};
    if (!source || !whole.last_corners)
        return false;
    def.fabrics = def.fabrics ? def.fabrics : &twill_default_fabric;
    identify(&def, lines, &pattern->info, source);
    pack(pattern, &whole);
    source->bytes = TAKE(&pattern->heap, uint8_t, source->size);
    if (!source->bytes)
        return false;
    pack(pattern, &whole);
    source->hash = twill_hash(HASH_START, source->bytes, source->size);
    source->hash = twill_hash(source->hash, &pattern->origin, sizeof pattern->origin);
    source->hash = twill_hash(source->hash, pattern->rest, padded_count(pattern) * sizeof(record));
    twill_heap_give_back(&pattern->heap, whole.last_corners);
    pattern->info.bytes = pattern->heap.bytes;
    if (order.particle_of)
        pattern->info.grain_fallbacks = order.grain_fallbacks;
    return true;
}

static twill_status make(const twill_pattern_def *def, line_list lines, v1_order order,
                         twill_pattern **pattern, twill_error *error) {
    twill_pattern *made = NULL;
    TRY(lines.count > 0 ? twill_bake_rope(def, lines, &made, error)
                        : twill_bake(def, &twill_tuning.bake, &made, error));
    const float_mode mode = twill_enter_float_mode();
    const bool kept = keep_source(made, *def, lines, order);
    twill_leave_float_mode(mode);
    if (!kept) {
        twill_pattern_release(made);
        return NO_MEMORY(error, "the pattern");
    }
    *pattern = made;
    return TWILL_OK;
}

twill_status twill_make_pattern(const twill_pattern_def *def, line_list lines,
                                twill_pattern **pattern, twill_error *error) {
    return make(def, lines, (v1_order){0}, pattern, error);
}

twill_status twill_write_pattern(const twill_pattern *pattern, void *buffer, size_t capacity,
                                 size_t *bytes, twill_error *error) {
    const float_mode mode = twill_enter_float_mode();
    const twill_status status = twill_write_file(&twill_pattern_format, write_sections,
                                                 (void *)pattern, buffer, capacity, bytes, error);
    twill_leave_float_mode(mode);
    return status;
}

twill_status twill_unpack_source(const void *buffer, size_t bytes, heap *scratch,
                                 v1_pattern *pattern, line_list *lines, twill_error *error) {
    contents file;
    TRY(twill_open_file(&twill_pattern_format, buffer, bytes, &file, error));
    if (file.version > 1) {
        unpacked_source source = {&pattern->def, &pattern->order, scratch, NULL, lines};
        return twill_read_file(&file, STREAM_READ, twill_transfer_source, &source, error);
    }
    v1_file old = {file.bytes, file.size, file.bits, TWILL_OK, NULL};
    const float_mode mode = twill_enter_float_mode();
    twill_v1_read_pattern(&old, &twill_default_fabric, scratch, pattern);
    twill_leave_float_mode(mode);
    return old.status == TWILL_OK ? TWILL_OK
                                  : FAIL(error, old.status, "the pattern %s", old.problem);
}

static twill_status bake_stored(const v1_pattern *source, line_list lines, twill_pattern **pattern,
                                twill_error *error) {
    twill_error cause;
    const twill_status status = make(&source->def, lines, source->order, pattern, &cause);
    if (status == TWILL_OUT_OF_MEMORY)
        return NO_MEMORY(error, "the pattern");
    return status == TWILL_OK
               ? TWILL_OK
               : FAIL(error, TWILL_BAD_DATA, "the pattern cannot be baked: %s", cause.message);
}

twill_status twill_read_pattern(const void *buffer, size_t bytes, const twill_pattern_def *defaults,
                                twill_pattern **pattern, twill_error *error) {
    heap scratch = twill_heap(&defaults->allocator, NULL);
    v1_pattern source = {.def = *defaults};
    line_list lines = {0};
    twill_status status = twill_unpack_source(buffer, bytes, &scratch, &source, &lines, error);
    if (status == TWILL_OK)
        status = bake_stored(&source, lines, pattern, error);
    twill_heap_release(&scratch);
    return status;
}
