/* Version 2 of a pattern. The order of the calls below is the format. Baking checks the values. */
#include "store/source.h"

const format twill_pattern_format = {"pattern", "TWILLPAT", 2, 32};

float *twill_fabric_figure(twill_fabric *fabric, uint32_t index) {
    float *const figures[FABRIC_FIGURES] = {
        &fabric->density,    &fabric->stretch[WARP], &fabric->stretch[WEFT], &fabric->shear,
        &fabric->bend[WARP], &fabric->bend[WEFT],    &fabric->thickness,     &fabric->friction,
        &fabric->damping,    &fabric->drag,          &fabric->lift};
    return figures[index];
}

/* Gives the array that is written, or room for the one that is read; NULL after a failure. */
static void *array(stream *s, const unpacked_source *source, const void *given, size_t count,
                   size_t item_size) {
    if (s->mode == STREAM_WRITE)
        return (void *)given;
    void *made = s->status == TWILL_OK ? twill_heap_take(source->scratch, count, item_size) : NULL;
    return twill_stream_need(s, made != NULL) ? made : NULL;
}

static uint32_t *transfer_indices(stream *s, const unpacked_source *source, const uint32_t *given,
                                  size_t count, uint32_t limit) {
    uint32_t *indices = array(s, source, given, count, sizeof *given);
    twill_stream_narrow(s, indices, count, limit);
    return indices;
}

static void transfer_positions(stream *s, const unpacked_source *source) {
    twill_pattern_def *def = source->def;
    def->vertex_count = twill_stream_count(s, 0, TWILL_MAX_VERTICES, 3 * sizeof(float));
    float *positions = array(s, source, NULL, def->vertex_count, 3 * sizeof(float));
    twill_stream_floats(s, positions, 3 * (size_t)def->vertex_count);
    def->positions = positions;
}

/* Each corner is its difference from one of the eight before it, times 8, plus which. On most
 * meshes that takes a byte. */
static void transfer_corners(stream *s, uint32_t *corners, size_t count, uint32_t vertex_count) {
    uint32_t recent[8] = {0};
    for (size_t k = 0; k < count && s->status == TWILL_OK; k++) {
        uint64_t code = UINT64_MAX;
        for (uint32_t n = 0; s->mode == STREAM_WRITE && n < 8; n++) {
            const uint64_t tried = (uint64_t)folded(corners[k] - recent[n]) << 3 | n;
            code = tried < code ? tried : code;
        }
        code = twill_stream_short(s, code);
        const uint32_t vertex = recent[code & 7] + unfolded((uint32_t)(code >> 3));
        recent[k % 8] = vertex;
        if (vertex >= vertex_count)
            twill_stream_fail(s, TWILL_BAD_DATA, "has a triangle with no such vertex");
        else if (s->mode == STREAM_READ)
            corners[k] = vertex;
    }
}

static void transfer_mesh(stream *s, const unpacked_source *source) {
    twill_pattern_def *def = source->def;
    def->triangle_count = twill_stream_count(s, def->triangle_count, TWILL_MAX_TRIANGLES, 3);
    uint32_t *corners = array(s, source, def->triangles, def->triangle_count, 3 * sizeof *corners);
    transfer_corners(s, corners, 3 * (size_t)def->triangle_count, def->vertex_count);
    def->triangles = corners;
    def->clamped_count = twill_stream_count(s, def->clamped_count, UINT32_MAX, 1);
    def->clamped = transfer_indices(s, source, def->clamped, def->clamped_count, def->vertex_count);
    twill_stream_flag(s, &def->weld);
}

static void transfer_fabrics(stream *s, const unpacked_source *source) {
    twill_pattern_def *def = source->def;
    section figures;
    def->fabric_count = twill_stream_count(s, def->fabric_count, TWILL_MAX_TRIANGLES,
                                           FIRST_FABRIC_FIGURES * sizeof(float));
    twill_fabric *fabrics = array(s, source, def->fabrics, def->fabric_count, sizeof *fabrics);
    for (uint32_t k = 0; k < def->fabric_count && twill_stream_enter(s, "FIGS", &figures); k++) {
        if (s->mode == STREAM_READ)
            fabrics[k] = twill_default_fabric;
        for (uint32_t n = 0; n < FABRIC_FIGURES && twill_stream_more(s); n++)
            twill_stream_floats(s, twill_fabric_figure(&fabrics[k], n), 1);
        twill_stream_close(s, &figures);
    }
    def->fabrics = fabrics;
    if (twill_stream_value(s, def->triangle_fabrics && def->fabric_count > 1, 1))
        def->triangle_fabrics = transfer_indices(s, source, def->triangle_fabrics,
                                                 def->triangle_count, def->fabric_count);
}

/* Most corners have the UV of their vertex's last corner. So each triangle has a byte, with a bit
 * for each corner whose UV is new, and only those follow it. */
static void transfer_uvs(stream *s, const unpacked_source *source) {
    twill_pattern_def *def = source->def;
    const size_t uv_bytes = 2 * sizeof(float);
    float *uvs = array(s, source, def->uvs, 3 * (size_t)def->triangle_count, uv_bytes);
    uint32_t *last = array(s, source, source->last_corners, def->vertex_count, sizeof *last);
    if (s->status != TWILL_OK)
        return;
    memset(last, 0xFF, def->vertex_count * sizeof *last);
    for (uint32_t first = 0; first < 3 * def->triangle_count; first += 3) {
        const uint32_t *vertices = def->triangles + first;
        uint32_t new_ones = 0;
        for (size_t k = 0; s->mode == STREAM_WRITE && k < 3; k++)
            if (last[vertices[k]] == NONE || memcmp((void *)(uvs + 2 * (size_t)last[vertices[k]]),
                                                    (void *)(uvs + 2 * (first + k)), uv_bytes) != 0)
                new_ones |= 1U << k;
        twill_stream_narrow(s, &new_ones, 1, 8);
        for (size_t k = 0; k < 3; k++) {
            if (new_ones >> k & 1)
                twill_stream_floats(s, uvs + 2 * (first + k), 2);
            else if (s->mode == STREAM_READ && last[vertices[k]] != NONE)
                memcpy(uvs + 2 * (first + k), uvs + 2 * (size_t)last[vertices[k]], uv_bytes);
        }
        for (uint32_t k = 0; k < 3; k++)
            last[vertices[k]] = first + k;
    }
    def->uvs = uvs;
}

static void transfer_grain(stream *s, const unpacked_source *source) {
    twill_pattern_def *def = source->def;
    def->grain = (twill_grain)twill_stream_value(s, (uint32_t)def->grain, TWILL_GRAIN_FLAT);
    twill_stream_floats(s, def->warp, 3);
    if (twill_stream_value(s, def->uvs != NULL, 1))
        transfer_uvs(s, source);
}

static void transfer_stitches(stream *s, const unpacked_source *source) {
    twill_pattern_def *def = source->def;
    twill_stream_floats(s, &def->sewing_speed, 1);
    def->stitch_count = twill_stream_count(s, def->stitch_count, TWILL_MAX_VERTICES, 16);
    twill_stitch *stitches = array(s, source, def->stitches, def->stitch_count, sizeof *stitches);
    for (uint32_t k = 0; stitches && k < def->stitch_count; k++) {
        twill_stream_indices(s, &stitches[k].vertex, 1, def->vertex_count);
        twill_stream_indices(s, &stitches[k].a, 1, def->vertex_count);
        twill_stream_indices(s, &stitches[k].b, 1, def->vertex_count);
        twill_stream_floats(s, &stitches[k].t, 1);
    }
    def->stitches = stitches;
}

static void transfer_lines(stream *s, const unpacked_source *source) {
    line_list *lines = source->lines;
    lines->count = twill_stream_count(s, lines->count, TWILL_MAX_VERTICES, 1);
    lines->counts =
        transfer_indices(s, source, lines->counts, lines->count, source->def->vertex_count + 1);
}

static void transfer_order(stream *s, const unpacked_source *source) {
    v1_order *order = source->order;
    const uint32_t count = source->def->vertex_count;
    order->fingerprint = twill_stream_long(s, order->fingerprint);
    order->block_count = twill_stream_value(s, order->block_count, TWILL_MAX_VERTICES);
    order->row_slots = twill_stream_value(s, order->row_slots, UINT32_MAX);
    order->weave_blocks = twill_stream_value(s, order->weave_blocks, UINT32_MAX);
    order->grain_fallbacks = twill_stream_value(s, order->grain_fallbacks, TWILL_MAX_TRIANGLES);
    order->particle_of = array(s, source, order->particle_of, count, sizeof(uint32_t));
    twill_stream_indices(s, order->particle_of, count, STREAM_ANY);
    order->masses = array(s, source, order->masses, count, sizeof(double));
    twill_stream_doubles(s, order->masses, count);
}

void twill_transfer_source(void *object, stream *s) {
    static const struct {
        const char *tag;
        void (*transfer)(stream *s, const unpacked_source *source);
    } parts[] = {{"MESH", transfer_mesh},
                 {"FABR", transfer_fabrics},
                 {"GRAI", transfer_grain},
                 {"SEAM", transfer_stitches}};
    const unpacked_source *source = object;
    section part;
    if (s->mode == STREAM_READ && twill_stream_enter(s, "VERT", &part)) {
        transfer_positions(s, source);
        twill_stream_close(s, &part);
    }
    for (size_t k = 0;
         k < sizeof parts / sizeof *parts && twill_stream_enter(s, parts[k].tag, &part); k++) {
        parts[k].transfer(s, source);
        twill_stream_close(s, &part);
    }
    if (twill_stream_open(s, "ROPE", source->lines->count > 0, &part)) {
        transfer_lines(s, source);
        twill_stream_close(s, &part);
    }
    if (twill_stream_open(s, "REL1", source->order->particle_of != NULL, &part)) {
        transfer_order(s, source);
        twill_stream_close(s, &part);
    }
}
