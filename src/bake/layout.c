/* Numbers the particles, and stores their rows in slots. */
#include "bake/surface.h"
#include "base/sort.h"

/* Within a colour, particles keep their Morton order from window to window, for the cache, and are
 * sorted by their numbers of rows within one, so that a block needs little padding. */
enum {
    WINDOW = 768 /* at most */
};

typedef enum slot_kind {
    EDGES,
    CHORDS,
    WINGS,
    FANS,
    CURLS,
    SLOT_KINDS
} slot_kind;

typedef struct slot_counts {
    uint32_t of[SLOT_KINDS];
} slot_counts;

static bool is_wing(const node_link *neighbour) {
    return neighbour->rest == 0 && neighbour->weight != 0;
}

static slot_counts count_rows(const surface *s, uint32_t n) {
    slot_counts counts = {{0}};
    EACH_LINK(neighbour, s->neighbours, n) {
        counts.of[EDGES] += neighbour->rest > 0;
        counts.of[WINGS] += is_wing(neighbour);
    }
    counts.of[CHORDS] = s->nodes[n].chord_count;
    counts.of[FANS] = s->corners.starts[n + 1] - s->corners.starts[n];
    counts.of[CURLS] = s->curls.starts[n + 1] - s->curls.starts[n];
    return counts;
}

/* The few particles that several strands share come first, lest each pad a block of its own. The
 * chords run up and down by turns, so that a block which spans two valences has few kinds. */
static uint64_t sort_key(slot_counts c) {
    const uint64_t valence = c.of[EDGES];
    const uint64_t shared = c.of[CHORDS] > 2;
    const uint64_t chords = valence % 2 ? c.of[CHORDS] > 0 : c.of[CHORDS] == 0;
    return ~(shared << 63 | valence << 32 | chords << 31 | c.of[WINGS]);
}

/* Windows come from halving a zone, so that workers mostly share it at their borders. */
static void sort_windows(keyed *order, keyed *scratch, uint32_t count) {
    const uint64_t blocks = blocks_for(count);
    uint32_t windows = 1;
    while (count > windows * WINDOW)
        windows *= 2;
    for (uint32_t w = 1, first = 0; w <= windows; w++) {
        const uint32_t end = w < windows ? (uint32_t)(blocks * w / windows) * BLOCK : count;
        twill_sort(order + first, scratch, end - first);
        first = end;
    }
}

static bool number_particles(surface *s, keyed *order) {
    twill_pattern *pattern = s->pattern;
    pattern->colour_ends = TAKE(&pattern->heap, uint32_t, pattern->info.colour_count);
    if (!pattern->colour_ends)
        return false;
    for (uint32_t n = 0; n < s->node_count; n++)
        order[n] =
            (keyed){(uint64_t)s->nodes[n].colour << 32 | s->nodes[n].zone, n, s->nodes[n].colour};
    twill_sort(order, order + s->node_count, s->node_count);

    for (uint32_t first = 0, end = 0; first < s->node_count; first = end) {
        const uint32_t colour = order[first].extra;
        while (end < s->node_count && order[end].extra == colour) {
            const uint32_t from = end;
            for (const uint64_t zone = order[end].key;
                 end < s->node_count && order[end].key == zone; end++)
                order[end].key = sort_key(count_rows(s, order[end].item));
            sort_windows(order + from, order + s->node_count, end - from);
        }
        for (uint32_t k = first; k < end; k++)
            s->nodes[order[k].item].particle = padded_count(pattern) + k - first;
        pattern->colour_ends[colour] = pattern->block_count += blocks_for(end - first);
    }
    return true;
}

static bool plan_blocks(surface *s) {
    twill_pattern *pattern = s->pattern;
    layout *shape = &pattern->layout;
    const uint32_t blocks = pattern->block_count;
    slot_counts *most = TAKE(&s->scratch, slot_counts, blocks);
    shape->plans = TAKE(&pattern->heap, block_plan, blocks);
    shape->wings.spans = TAKE(&pattern->heap, span, blocks);
    shape->fans.spans = TAKE(&pattern->heap, span, blocks);
    shape->curls.spans = s->curved ? TAKE(&pattern->heap, span, blocks) : NULL;
    if (!most || pattern->heap.failed)
        return false;

    double used = 0;
    for (uint32_t n = 0; n < s->node_count; n++) {
        const uint32_t b = s->nodes[n].particle / BLOCK;
        const slot_counts counts = count_rows(s, n);
        shape->plans[b].live++;
        for (int kind = 0; kind < SLOT_KINDS; kind++)
            most[b].of[kind] =
                counts.of[kind] > most[b].of[kind] ? counts.of[kind] : most[b].of[kind];
        used += counts.of[EDGES] + counts.of[CHORDS] + counts.of[WINGS];
    }
    for (uint32_t b = 0; b < blocks; b++) {
        shape->plans[b].edges = take_slots(&shape->row_slots, most[b].of[EDGES]);
        shape->plans[b].chords = take_slots(&shape->row_slots, most[b].of[CHORDS]).count;
        shape->plans[b].first_edge = take_slots(&shape->edge_slots, most[b].of[EDGES]).first;
        shape->wings.spans[b] = take_slots(&shape->wings.slot_count, most[b].of[WINGS]);
        shape->fans.spans[b] = take_slots(&shape->fans.slot_count, most[b].of[FANS]);
        if (s->curved)
            shape->curls.spans[b] = take_slots(&shape->curls.slot_count, most[b].of[CURLS]);
    }
    const double slots = (double)shape->row_slots + shape->wings.slot_count;
    pattern->info.lane_occupancy = (float)(used / (BLOCK * slots));
    return true;
}

static void pad_links(heap *from, link_table *links, record_ref spare, bool weighted) {
    links->refs = TAKE(from, ref_block, links->slot_count);
    links->weights = weighted ? TAKE(from, real_block, links->slot_count) : NULL;
    for (uint32_t slot = 0; links->refs && slot < links->slot_count; slot++)
        fill_refs(links->refs[slot].of, spare);
}

/* Makes every slot, with nothing but padding in it. */
static bool pad_slots(const surface *s) {
    twill_pattern *pattern = s->pattern;
    layout *shape = &pattern->layout;
    const record_ref spare = ref_of(padded_count(pattern));
    const record_ref no_face = ref_of(blocks_for(s->face_count) * BLOCK);
    bool woven = false;
    bool isotropic = false;
    for (const face *f = s->faces; f != s->faces + s->face_count; f++)
        *(is_woven(s, f) ? &woven : &isotropic) = true;
    shape->reaches = TAKE(&pattern->heap, real_block, pattern->block_count);
    shape->others = TAKE(&pattern->heap, ref_block, shape->row_slots);
    shape->scales = TAKE(&pattern->heap, real_block, shape->edge_slots);
    shape->bends = TAKE(&pattern->heap, real_block, shape->edge_slots);
    if (isotropic && (woven || pattern->scales.stretch_speed > 0))
        shape->springs = TAKE(&pattern->heap, real_block, shape->edge_slots);
    shape->bend_excess = s->tuning->woven_bending;
    if (woven)
        shape->woven = TAKE(&pattern->heap, woven_slot, shape->edge_slots);
    pad_links(&pattern->heap, &shape->wings, spare, true);
    pad_links(&pattern->heap, &shape->fans, no_face, false);
    if (s->curved)
        pad_links(&pattern->heap, &shape->curls, no_face, true);
    if (pattern->heap.failed)
        return false;
    for (uint32_t slot = 0; slot < shape->row_slots; slot++)
        fill_refs(shape->others[slot].of, spare);
    for (uint32_t slot = 0; woven && slot < shape->edge_slots; slot++)
        for (int k = 0; k < 2; k++)
            fill_refs(shape->woven[slot].sides[k], side_number(index_of(no_face), 0));
    return true;
}

static void put_edge(const surface *s, uint32_t n, uint32_t k, const node_link *row) {
    twill_pattern *pattern = s->pattern;
    const layout *shape = &pattern->layout;
    const block_plan *plan = &shape->plans[s->nodes[n].particle / BLOCK];
    const uint32_t edge = plan->first_edge + k;
    const uint32_t l = s->nodes[n].particle % BLOCK;
    shape->others[plan->edges.first + k].of[l] = ref_of(s->nodes[row->item].particle);
    shape->scales[edge].of[l] = 1 / (row->rest * row->rest);
    shape->bends[edge].of[l] = row->weight;
    if (shape->springs)
        shape->springs[edge].of[l] = row->spring;
    pattern->scales.strain_rows += row->spring > 0;
    pattern->info.row_count += row->spring > 0 && n < row->item;
    for (int at = 0; at < 2 && row->sides[at]; at++) {
        const uint32_t side = row->sides[at] - 1;
        woven_slot *slot = &shape->woven[edge];
        slot->sides[at][l] = side_number(side / 3, side % 3);
        slot->most[l] =
            real_max(s->faces[side / 3].saturation * reduced_mass(s, n, row->item), slot->most[l]);
    }
}

static void put_link(const link_table *links, uint32_t slot, uint32_t l, uint32_t index,
                     real weight) {
    links->refs[slot].of[l] = ref_of(index);
    if (links->weights)
        links->weights[slot].of[l] = weight;
}

/* In the order of their particles, so that a slot's rows tend to lead the same way. `order` is
 * scratch. */
static void put_neighbours(const surface *s, uint32_t n, uint32_t b, uint32_t l, keyed *order) {
    const layout *shape = &s->pattern->layout;
    const node_link *links = s->neighbours.links + s->neighbours.starts[n];
    const uint32_t count = s->neighbours.starts[n + 1] - s->neighbours.starts[n];
    for (uint32_t k = 0; k < count; k++)
        order[k] = (keyed){s->nodes[links[k].item].particle, k, 0};
    twill_sort(order, order + count, count);

    uint32_t edge = 0;
    uint32_t wing = shape->wings.spans[b].first;
    real bend = 0;
    for (uint32_t k = 0; k < count; k++) {
        const node_link *neighbour = links + order[k].item;
        if (neighbour->rest > 0)
            put_edge(s, n, edge++, neighbour);
        else if (is_wing(neighbour))
            put_link(&shape->wings, wing++, l, s->nodes[neighbour->item].particle,
                     neighbour->weight);
        bend += neighbour->weight;
    }
    s->nodes[n].bend = real_max(bend, 0);
}

static void put_faces(const surface *s, uint32_t n, uint32_t b, uint32_t l) {
    const layout *shape = &s->pattern->layout;
    uint32_t fan = 0;
    real reach = 0;
    EACH_LINK(corner, s->corners, n) {
        const face *f = &s->faces[corner->item / 3];
        const uint32_t k = corner->item % 3;
        put_link(&shape->fans, shape->fans.spans[b].first + fan++, l, corner->item / 3, 1);
        reach += vec2_length(side_of(f, k)) + vec2_length(side_of(f, previous_corner(k)));
    }
    shape->reaches[b].of[l] = reach / (real)(2 * fan);
    uint32_t curl = 0;
    EACH_LINK(bent, s->curls, n) {
        put_link(&shape->curls, shape->curls.spans[b].first + curl++, l, bent->item, bent->weight);
    }
}

static void put_triangle(const surface *s, uint32_t index) {
    twill_pattern *pattern = s->pattern;
    const face *f = &s->faces[index];
    const twill_fabric *fabric = fabric_of(s, f);
    const uint32_t l = index % BLOCK;
    for (uint32_t k = 0; k < 3; k++) {
        pattern->triangles[index][k] = s->nodes[f->nodes[k]].particle;
        if (pattern->sides)
            pattern->sides[index][k] = vec2_length(side_of(f, k));
    }
    if (pattern->layout.air) {
        pattern->layout.air[index / BLOCK].drag[l] = s->tuning->air_density / 2 * fabric->drag;
        pattern->layout.air[index / BLOCK].lift[l] = s->tuning->air_density / 2 * fabric->lift;
    }
    if (pattern->layout.weave && is_woven(s, f)) {
        twill_weave_face(s, index);
        pattern->scales.strain_rows += 2;
        pattern->info.row_count += WEAVE_ROWS;
    }
}

static bool put_triangles(const surface *s) {
    twill_pattern *pattern = s->pattern;
    const uint32_t blocks = blocks_for(s->face_count);
    bool airy = false;
    for (uint32_t f = 0; f < s->face_count; f++)
        airy |= fabric_of(s, &s->faces[f])->drag > 0 || fabric_of(s, &s->faces[f])->lift > 0;
    pattern->triangle_count = s->face_count;
    pattern->triangles =
        twill_heap_take(&pattern->heap, (size_t)blocks * BLOCK, sizeof *pattern->triangles);
    if (s->def->grain == TWILL_GRAIN_FLAT)
        pattern->sides = twill_heap_take(&pattern->heap, s->face_count, sizeof *pattern->sides);
    if (airy)
        pattern->layout.air = TAKE(&pattern->heap, air_block, blocks);
    if (pattern->layout.woven)
        pattern->layout.weave = TAKE(&pattern->heap, weave_block, blocks);
    if (pattern->heap.failed)
        return false;
    for (uint32_t f = 0; f < s->face_count; f++)
        put_triangle(s, f);
    return true;
}

bool twill_lay_out(surface *s) {
    keyed *order = TAKE(&s->scratch, keyed, 2 * (size_t)s->node_count);
    if (!order || !number_particles(s, order) || !plan_blocks(s) || !pad_slots(s) ||
        !put_triangles(s))
        return false;
    for (uint32_t n = 0; n < s->node_count; n++) {
        const uint32_t particle = s->nodes[n].particle;
        put_neighbours(s, n, particle / BLOCK, particle % BLOCK, order);
        put_faces(s, n, particle / BLOCK, particle % BLOCK);
    }
    return true;
}
