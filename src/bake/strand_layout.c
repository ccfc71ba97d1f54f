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

/* Gives the copy's place. The node's count of chords runs down as they are stored. */
static uint32_t put_chord(const surface *s, uint32_t n, uint32_t other) {
    const layout *shape = &s->pattern->layout;
    const uint32_t particle = s->nodes[n].particle;
    const span edges = shape->plans[particle / BLOCK].edges;
    const uint32_t slot = edges.first + edges.count + --s->nodes[n].chord_count;
    shape->others[slot].of[particle % BLOCK] = ref_of(s->nodes[other].particle);
    return copy_number(slot, particle % BLOCK);
}

static void put_strand(const surface *s, const knot *knots, uint32_t count, strand_slot *slots,
                       uint32_t l) {
    for (uint32_t k = 0; k < count; k++) {
        slots[k].particle[l] = ref_of(s->nodes[knots[k].node].particle);
        slots[k].lightness[l] = 1 / knots[k].weight;
        if (k + 1 == count)
            break;
        slots[k].copies[0][l] = put_chord(s, knots[k].node, knots[k + 1].node);
        slots[k].copies[1][l] = put_chord(s, knots[k + 1].node, knots[k].node);
        slots[k].saturation[l] = knots[k].saturation;
        slots[k].rest[l] = knots[k].rest;
        slots[k].compliance[l] = knots[k].compliance;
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
    if (!table->slots)
        return false;
    for (strand_slot *slot = table->slots; slot != table->slots + table->slot_count; slot++) {
        fill_refs(slot->particle, ref_of(padded_count(pattern)));
        fill_refs(slot->copies[0], no_chord(&pattern->layout));
        fill_refs(slot->copies[1], no_chord(&pattern->layout));
    }
    for (uint32_t k = 0; k < count; k++)
        put_strand(s, s->knots + list[k].item, list[k].extra,
                   table->slots + table->spans[k / BLOCK].first, k % BLOCK);
    return true;
}
