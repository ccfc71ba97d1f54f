/* From lines of vertices to a pattern. */
#include "bake/rope.h"

#include "base/error.h"
#include "base/sort.h"
#include "base/system.h"
#include "kernels/boxes.h"

typedef struct rope_baker {
    const twill_pattern_def *def;
    line_list lines;
    twill_pattern *pattern;
    keyed *order;  /* each line's first vertex and its count, the longest first */
    bool *clamped; /* for each vertex */
} rope_baker;

static vec3 given_at(const twill_pattern_def *def, uint32_t v) {
    return strided_get(def->positions, def->position_stride, v);
}

static twill_status check_figures(const twill_fabric *f, twill_error *error) {
    TRY(twill_check_range("density", f->density, 1e-9F, 1e6F, error));
    TRY(twill_check_range("radius", f->thickness / 2, 1e-6F, 1e3F, error));
    TRY(twill_check_range("stretch", f->stretch[0], 1e-9F, INFINITY, error));
    TRY(twill_check_range("bend", f->bend[0], 0, 1e9F, error));
    TRY(twill_check_range("friction", f->friction, 0, 1e3F, error));
    TRY(twill_check_range("damping", f->damping, 0, 1, error));
    return twill_check_range("drag", f->drag, 0, 1e3F, error);
}

static twill_status check_lines(const twill_pattern_def *def, line_list lines, twill_error *error) {
    uint64_t total = 0;
    for (uint32_t k = 0; k < lines.count; k++) {
        if (lines.counts[k] < 2)
            return REFUSE(error, "lines[%u] is %u; it must be at least 2", k, lines.counts[k]);
        total += lines.counts[k];
    }
    if (total != def->vertex_count)
        return REFUSE(error, "lines has %llu vertices in all, and vertex_count is %u",
                      (unsigned long long)total, def->vertex_count);
    for (uint32_t k = 0, first = 0; k < lines.count; first += lines.counts[k++])
        for (uint32_t v = first + 1; v < first + lines.counts[k]; v++)
            if (!(vec3_length(vec3_sub(given_at(def, v), given_at(def, v - 1))) >
                  twill_tuning.ropes.least_length))
                return REFUSE(error, "positions[%u] and [%u] are neighbours at one point", v - 1,
                              v);
    return TWILL_OK;
}

static twill_status check_def(const twill_pattern_def *def, line_list lines, twill_error *error) {
    TRY(twill_check_allocator(&def->allocator, error));
    if (def->vertex_count < 2)
        return REFUSE(error, "vertex_count is %u; it must be at least 2", def->vertex_count);
    if (def->vertex_count > TWILL_MAX_VERTICES)
        return FAIL(error, TWILL_LIMIT_EXCEEDED, "vertex_count is %u; the limit is %u",
                    def->vertex_count, TWILL_MAX_VERTICES);
    if (def->fabric_count != 1 || def->triangle_count > 0 || def->stitch_count > 0 || def->uvs)
        return REFUSE(error, "a rope has parts of a mesh");
    TRY(twill_check_vectors("positions", def->positions, def->position_stride, def->vertex_count,
                            error));
    TRY(twill_check_indices("clamped", def->clamped, def->clamped_count, def->vertex_count, error));
    TRY(check_figures(def->fabrics, error));
    return check_lines(def, lines, error);
}

static bool take_particles(const rope_baker *b) {
    twill_pattern *pattern = b->pattern;
    layout *shape = &pattern->layout;
    heap *own = &pattern->heap;
    const uint32_t blocks = pattern->block_count = blocks_for(b->def->vertex_count);
    pattern->vertex_count = b->def->vertex_count;
    pattern->fabric_count = pattern->info.colour_count = 1;
    shape->row_slots = shape->edge_slots = 2 * blocks;
    pattern->fabrics = TAKE(own, twill_fabric, 1);
    pattern->particle_of = TAKE(own, uint32_t, pattern->vertex_count);
    pattern->colour_ends = TAKE(own, uint32_t, 1);
    pattern->rest = TAKE(own, record, padded_count(pattern));
    pattern->triangles = twill_heap_take(own, 1, sizeof *pattern->triangles);
    pattern->clamped = TAKE(own, uint32_t, b->def->clamped_count);
    shape->plans = TAKE(own, block_plan, blocks);
    shape->others = TAKE(own, ref_block, shape->row_slots);
    shape->scales = TAKE(own, real_block, shape->edge_slots);
    shape->bends = TAKE(own, real_block, shape->edge_slots);
    shape->wings.spans = shape->fans.spans = TAKE(own, span, blocks);
    return !own->failed;
}

static void place_particles(const rope_baker *b) {
    twill_pattern *pattern = b->pattern;
    const uint32_t count = pattern->vertex_count;
    box bounds = box_at(given_at(b->def, 0));
    for (uint32_t v = 0; v < count; v++)
        bounds = box_with(bounds, given_at(b->def, v));
    const vec3 extent = vec3_sub(bounds.high, bounds.low);
    pattern->size = real_max(extent.x, real_max(extent.y, extent.z));
    pattern->origin = twill_round_origin(place_of(box_center(bounds)), pattern->size);
    pattern->colour_ends[0] = pattern->block_count;
    *pattern->fabrics = *b->def->fabrics;
    for (uint32_t k = 0; k < b->def->clamped_count; k++)
        b->clamped[b->def->clamped[k]] = true;
    for (uint32_t v = 0; v < count; v++) {
        const uint32_t slot = 2 * (v / BLOCK);
        block_plan *plan = &pattern->layout.plans[v / BLOCK];
        *plan = (block_plan){plan->live + 1, {slot, 2}, 0, slot};
        pattern->particle_of[v] = v;
        pattern->rest[v] = record_of(place_sub(place_of(given_at(b->def, v)), pattern->origin), 0);
        if (b->clamped[v])
            pattern->clamped[pattern->clamped_count++] = v;
    }
    for (size_t k = 0; k < (size_t)pattern->layout.row_slots * BLOCK; k++)
        pattern->layout.others[k / BLOCK].of[k % BLOCK] = ref_of(padded_count(pattern));
}

static bool take_lines(const rope_baker *b) {
    heap *own = &b->pattern->heap;
    const uint32_t blocks = blocks_for(b->lines.count);
    rope_layout *rope = b->pattern->rope = TAKE(own, rope_layout, 1);
    span *spans = TAKE(own, span, blocks);
    if (own->failed)
        return false;
    for (uint32_t k = 0, first = 0; k < b->lines.count; first += b->lines.counts[k++])
        b->order[k] = (keyed){~(uint64_t)b->lines.counts[k], first, b->lines.counts[k]};
    twill_sort(b->order, b->order + b->lines.count, b->lines.count);
    *rope = (rope_layout){.line_count = b->lines.count, .spans = spans};
    for (size_t k = 0; k < blocks; k++) {
        spans[k] = (span){rope->slot_count, b->order[k * BLOCK].extra + 2 * ROPE_MARGIN};
        rope->slot_count += spans[k].count;
    }
    rope->slots = TAKE(own, rope_slot, rope->slot_count);
    rope->places = TAKE(own, uint32_t, b->def->vertex_count);
    rope->segments = TAKE(own, uint32_t, 3 * (size_t)padded_count(b->pattern));
    for (size_t k = 0; rope->slots && k < blocks; k++)
        for (size_t at = 0; at < (size_t)spans[k].count * BLOCK; at++)
            rope->slots[spans[k].first + at / BLOCK].particle[at % BLOCK] =
                ref_of(b->order[k * BLOCK].item);
    return !own->failed;
}

/* The segment that leads to `v`. Gives its length. */
static real put_segment(const rope_baker *b, uint32_t v) {
    twill_pattern *pattern = b->pattern;
    const real rest = vec3_length(vec3_sub(given_at(b->def, v), given_at(b->def, v - 1)));
    uint32_t *corners = pattern->rope->segments + 3 * (size_t)pattern->rope->segment_count++;
    corners[0] = v - 1;
    corners[1] = corners[2] = v;
    for (uint32_t k = 0; k < 2; k++) {
        const uint32_t own = v - k;
        const uint32_t slot = 2 * (own / BLOCK) + k;
        pattern->layout.others[slot].of[own % BLOCK] = ref_of(corners[k]);
        pattern->layout.scales[slot].of[own % BLOCK] = 1 / (rest * rest);
        pattern->rest[own].w += pattern->fabrics->density * rest / 2;
    }
    return rest;
}

/* A hinge stands for half of each segment beside it, but for none that a clamp holds straight. */
static void put_hinge(const rope_baker *b, uint32_t v, rope_slot *at, uint32_t l) {
    const real held[2] = {b->clamped[v] && b->clamped[v - 1] && !b->clamped[v + 1] ? 0 : 1,
                          b->clamped[v] && b->clamped[v + 1] && !b->clamped[v - 1] ? 0 : 1};
    const real length = (held[0] * at[0].rest[l] + held[1] * at[1].rest[l]) / 2;
    const real weights[3] = {at[0].over_rest[l], -(at[0].over_rest[l] + at[1].over_rest[l]),
                             at[1].over_rest[l]};
    at->hinge[l] = b->pattern->fabrics->bend[0] / length;
    for (int row = 0; row < 3; row++)
        for (int column = 0; column <= row; column++)
            at[row - 1].bending[row - column][l] += at->hinge[l] * weights[row] * weights[column];
}

/* Gives its length. */
static double put_line(const rope_baker *b, uint32_t index) {
    rope_layout *rope = b->pattern->rope;
    const keyed line = b->order[index];
    const uint32_t first = rope->spans[index / BLOCK].first + ROPE_MARGIN;
    const uint32_t l = index % BLOCK;
    rope_slot *slots = rope->slots + first;
    double length = 0;
    for (uint32_t i = 0; i < line.extra; i++) {
        rope->places[line.item + i] = (first + i) * BLOCK + l;
        slots[i].particle[l] = ref_of(line.item + i);
        slots[i].live[l] = 1;
        if (i == 0)
            continue;
        slots[i].rest[l] = put_segment(b, line.item + i);
        slots[i].over_rest[l] = 1 / slots[i].rest[l];
        length += slots[i].rest[l];
    }
    for (uint32_t i = 1; i + 1 < line.extra; i++)
        put_hinge(b, line.item + i, slots + i, l);
    return length;
}

static void sum_up(twill_pattern *pattern, real length) {
    const twill_fabric *fabric = pattern->fabrics;
    rope_layout *rope = pattern->rope;
    const real speed = twill_tuning.ropes.sound_speed;
    const real edge = pattern->edge = length / (real)rope->segment_count;
    const real heft = (real)fabric->bend[0] / fabric->density;
    rope->compliance = 1 / real_min(fabric->stretch[0], fabric->density * speed * speed);
    pattern->scales.flex = real_sqrt(6 * heft) / (edge * edge);
    pattern->scales.bending_length = twill_cube_root(heft / STANDARD_GRAVITY);
    pattern->scales.damping = fabric->damping;
    pattern->scales.strain_rows = 2 * rope->segment_count;
    pattern->info.row_count = rope->segment_count;
    pattern->info.row_count += fabric->bend[0] > 0 ? rope->segment_count - rope->line_count : 0;
    pattern->info.lane_occupancy =
        (float)pattern->vertex_count /
        (float)((size_t)BLOCK *
                (rope->slot_count - 2 * ROPE_MARGIN * blocks_for(rope->line_count)));
    pattern->info.area = (float)(REAL(3.14159265359) * fabric->thickness * length);
    pattern->info.mass = (float)(fabric->density * length);
}

static bool build(const rope_baker *b) {
    twill_pattern *pattern = b->pattern;
    if (!take_particles(b) || !take_lines(b))
        return false;
    place_particles(b);
    double total = 0;
    for (uint32_t k = 0; k < b->lines.count; k++) {
        const double length = put_line(b, k);
        pattern->size = real_max((real)length, pattern->size);
        total += length;
    }
    sum_up(pattern, (real)total);
    pattern->scales.sewing_speed = twill_tuning.ropes.sewing_speed;
    twill_pattern_complete(pattern);
    return !pattern->heap.failed;
}

twill_status twill_bake_rope(const twill_pattern_def *def, line_list lines, twill_pattern **pattern,
                             twill_error *error) {
    TRY(check_def(def, lines, error));
    heap scratch = twill_heap(&def->allocator, NULL);
    rope_baker b = {def, lines, twill_pattern_new(&def->allocator), NULL, NULL};
    b.order = TAKE(&scratch, keyed, 2 * (size_t)lines.count);
    b.clamped = TAKE(&scratch, bool, def->vertex_count);
    const float_mode mode = twill_enter_float_mode();
    const bool built = b.pattern && !scratch.failed && build(&b);
    twill_leave_float_mode(mode);
    twill_heap_release(&scratch);
    if (!built) {
        twill_pattern_release(b.pattern);
        return NO_MEMORY(error, "the pattern");
    }
    *pattern = b.pattern;
    return TWILL_OK;
}
