/* Stores the strands in blocks, and their chords among the rows. */
#include "bake/surface.h"
#include "base/sort.h"

/* Lists the strands, longest first, so that a block needs little padding. An entry has a strand's
 * first knot and its number of knots. */
static keyed *list_strands(surface *s, uint32_t *count) {
    keyed *list = TAKE(&s->scratch, keyed, s->knot_count + 1);
    for (uint32_t k = 0, first = 0; list && k < s->knot_count; k++)
        if (s->knots[k].rest == 0) {
            list[(*count)++] = (keyed){~(uint64_t)(k - first), first, k + 1 - first};
            first = k + 1;
        }
    if (list)
        twill_sort(list, list + *count, *count);
    return list;
}

/* The node's count of chords runs down as they are stored. `works` has a place for each row. */
static void put_chord(const surface *s, uint32_t n, uint32_t other, uint32_t work,
                      uint32_t *works) {
    const layout *shape = &s->pattern->layout;
    const uint32_t particle = s->nodes[n].particle;
    const span edges = shape->plans[particle / BLOCK].edges;
    const uint32_t slot = edges.first + edges.count + --s->nodes[n].chord_count;
    shape->others[slot].of[particle % BLOCK] = ref_of(s->nodes[other].particle);
    works[slot * BLOCK + particle % BLOCK] = work;
}

static void put_strand(const surface *s, const keyed *strand, uint32_t first, uint32_t l,
                       uint32_t *works) {
    const knot *knots = s->knots + strand->item;
    strand_slot *slots = s->pattern->layout.strands.slots + first;
    for (uint32_t k = 0; k < strand->extra; k++) {
        slots[k].particle[l] = ref_of(s->nodes[knots[k].node].particle);
        slots[k].lightness[l] = 1 / knots[k].weight;
        if (k + 1 == strand->extra)
            break;
        const size_t bytes = (first + k) * sizeof(strand_work) + offsetof(strand_work, stiffness);
        const uint32_t work = (uint32_t)(bytes / sizeof(real)) + l;
        put_chord(s, knots[k].node, knots[k + 1].node, work, works);
        put_chord(s, knots[k + 1].node, knots[k].node, work, works);
        slots[k].saturation[l] = knots[k].saturation;
        slots[k].rest[l] = knots[k].rest;
        slots[k].compliance[l] = knots[k].compliance;
    }
}

static void list_copies(twill_pattern *pattern, const uint32_t *works) {
    strand_table *table = &pattern->layout.strands;
    for (uint32_t b = 0, count = 0; b < pattern->block_count; b++) {
        const block_plan *plan = &pattern->layout.plans[b];
        const uint32_t first = plan->edges.first + plan->edges.count;
        for (uint32_t at = first * BLOCK; at < (first + plan->chords) * BLOCK; at++)
            if (works[at])
                table->copies[count++] = (chord_copy){2 * at - at % BLOCK, works[at]};
        table->copy_starts[b + 1] = count;
    }
}

bool twill_lay_out_strands(surface *s) {
    twill_pattern *pattern = s->pattern;
    strand_table *table = &pattern->layout.strands;
    uint32_t count = 0;
    const keyed *list = list_strands(s, &count);
    table->block_count = blocks_for(count);
    table->spans = TAKE(&pattern->heap, span, table->block_count);
    if (!list || !table->spans)
        return false;
    for (uint32_t b = 0; b < table->block_count; b++)
        table->spans[b] = take_slots(&table->slot_count, list[(size_t)b * BLOCK].extra);
    table->slots = TAKE(&pattern->heap, strand_slot, table->slot_count);
    table->copies = TAKE(&pattern->heap, chord_copy, 2 * (size_t)(s->knot_count - count));
    table->copy_starts = TAKE(&pattern->heap, uint32_t, pattern->block_count + 1);
    uint32_t *works = TAKE(&s->scratch, uint32_t, (size_t)pattern->layout.row_slots * BLOCK);
    if (!works || pattern->heap.failed)
        return false;
    for (strand_slot *slot = table->slots; slot != table->slots + table->slot_count; slot++)
        fill_refs(slot->particle, ref_of(padded_count(pattern)));
    for (uint32_t k = 0; k < count; k++)
        put_strand(s, &list[k], table->spans[k / BLOCK].first, k % BLOCK, works);
    list_copies(pattern, works);
    return true;
}
