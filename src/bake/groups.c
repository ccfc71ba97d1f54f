#include "bake/groups.h"

#include "bake/graph.h"
#include "base/tuning.h"

#include <string.h>

bool twill_no_links(arena *own, uint32_t block_count, link_table *table) {
    *table = (link_table){.spans = CARVE(own, span, block_count)};
    return table->spans != NULL;
}

/* Counts each particle's rows, and enters them too once the table has its slots. */
static void enter_rows(const level_layout *shape, uint32_t *counts) {
    const link_table *table = &shape->row_ends;
    for (uint32_t row = 0; row < shape->row_count; row++)
        for (int e = 0; e < LOOSE_ENDS; e++) {
            const uint32_t p = index_of(shape->rows[row / BLOCK].ends[e][row % BLOCK]);
            const real weight = shape->rows[row / BLOCK].weights[e][row % BLOCK];
            if (weight == 0)
                continue;
            const uint32_t slot = table->spans[p / BLOCK].first + counts[p]++;
            if (table->refs) {
                table->refs[slot].of[p % BLOCK] = ref_of(row);
                table->weights[slot].of[p % BLOCK] = weight;
            }
        }
}

bool twill_list_row_ends(arena *own, arena *scratch, level_layout *shape) {
    link_table *table = &shape->row_ends;
    const size_t count = (size_t)shape->block_count * BLOCK;
    uint32_t *counts = CARVE(scratch, uint32_t, count);
    if (!counts || !twill_no_links(own, shape->block_count, table))
        return false;
    enter_rows(shape, counts);
    for (uint32_t b = 0; b < shape->block_count; b++) {
        span *slots = &table->spans[b];
        for (uint32_t p = b * BLOCK; p < (b + 1) * BLOCK; p++)
            slots->count = counts[p] > slots->count ? counts[p] : slots->count;
        slots->first = table->slot_count;
        table->slot_count += slots->count;
    }
    table->refs = CARVE(own, ref_block, table->slot_count);
    table->weights = CARVE(own, real_block, table->slot_count);
    if (own->failed)
        return false;
    for (uint32_t slot = 0; slot < table->slot_count; slot++)
        for (uint32_t l = 0; l < BLOCK; l++)
            table->refs[slot].of[l] = ref_of(blocks_for(shape->row_count) * BLOCK);
    memset(counts, 0, count * sizeof *counts);
    enter_rows(shape, counts);
    return true;
}

/* Each appends a particle's neighbours to a list, and gives the list's new end. */

static uint32_t *linked_to(const link_table *table, uint32_t p, uint32_t count, uint32_t *list) {
    const span slots = table->spans[p / BLOCK];
    for (uint32_t slot = slots.first; slot < slots.first + slots.count; slot++)
        if (index_of(table->refs[slot].of[p % BLOCK]) < count)
            *list++ = index_of(table->refs[slot].of[p % BLOCK]);
    return list;
}

static uint32_t *in_rows_with(const level_layout *shape, uint32_t p, uint32_t *list) {
    const span slots = shape->row_ends.spans[p / BLOCK];
    for (uint32_t slot = slots.first; slot < slots.first + slots.count; slot++) {
        const uint32_t row = index_of(shape->row_ends.refs[slot].of[p % BLOCK]);
        for (int e = 0; row < shape->row_count && e < LOOSE_ENDS; e++) {
            const loose_block *rows = &shape->rows[row / BLOCK];
            if (rows->weights[e][row % BLOCK] != 0 && rows->ends[e][row % BLOCK] != ref_of(p))
                *list++ = index_of(rows->ends[e][row % BLOCK]);
        }
    }
    return list;
}

static bool link_particles(arena *from, const level_layout *shape, bool wings, graph *nodes) {
    const uint32_t count = shape->block_count * BLOCK;
    const size_t slots = (size_t)shape->ties.slot_count + (wings ? shape->wings.slot_count : 0);
    const size_t most = slots * BLOCK + (size_t)shape->row_count * LOOSE_ENDS * (LOOSE_ENDS - 1);
    *nodes = (graph){count, CARVE(from, uint32_t, (size_t)count + 1), CARVE(from, uint32_t, most)};
    if (from->failed || most > UINT32_MAX)
        return false;
    uint32_t *list = nodes->links;
    for (uint32_t p = 0; p < count; p++) {
        list = in_rows_with(shape, p, linked_to(&shape->ties, p, count, list));
        list = wings ? linked_to(&shape->wings, p, count, list) : list;
        nodes->starts[p + 1] = (uint32_t)(list - nodes->links);
    }
    return true;
}

typedef struct builder {
    arena *own, *scratch;
    level_layout *shape;
    graph coupled;        /* of the level below: all that the matrix joins, */
    graph adjacent;       /* those that may be matched, */
    const record *places; /* and where they are */
} builder;

/* Numbers the groups by colour. `order` gets one group under each new number. */
static bool colour_level(const builder *b, const graph *coupled, grouping *order,
                         level_shape *level) {
    grouping colours;
    *order = (grouping){coupled->count, CARVE(b->scratch, uint32_t, coupled->count), NULL, NULL};
    if (!order->group_of || !twill_colour_nodes(b->scratch, coupled, &colours))
        return false;
    for (uint32_t g = 0; g < coupled->count; g++)
        order->group_of[colours.members[g]] = g;
    level->count = coupled->count;
    level->colour_count = colours.count;
    level->colour_ends = CARVE(b->own, uint32_t, colours.count);
    if (!level->colour_ends)
        return false;
    memcpy(level->colour_ends, colours.starts + 1, colours.count * sizeof(uint32_t));
    return twill_list_members(b->scratch, coupled->count, order);
}

/* Makes a level of the groups, whose graph of matching is `joined`, and moves up to it. Above the
 * first level, any groups that are coupled may be matched. */
static bool add_level(builder *b, grouping *groups, const record *centers, const graph *joined,
                      level_shape *level) {
    const graph below = b->coupled;
    graph coupled = *joined;
    grouping order;
    record *places = CARVE(b->scratch, record, groups->count);
    if (below.links != b->adjacent.links && !twill_join_graph(b->scratch, &below, groups, &coupled))
        return false;
    if (!places || !colour_level(b, &coupled, &order, level) ||
        !twill_join_graph(b->own, &coupled, &order, &b->coupled))
        return false;
    for (uint32_t n = 0; n < below.count; n++)
        if (groups->group_of[n] != NO_GROUP)
            groups->group_of[n] = order.group_of[groups->group_of[n]];
    /* A group that is a whole piece needs no level above it. */
    for (uint32_t g = 0; g < groups->count; g++)
        if (coupled.starts[g + 1] - coupled.starts[g] > 1)
            places[order.group_of[g]] = centers[g];
    b->places = places;
    b->adjacent = b->coupled;
    if (!twill_list_members(b->own, below.count, groups))
        return false;
    level->member_starts = groups->starts;
    level->members = groups->members;
    level->link_starts = b->coupled.starts;
    level->links = b->coupled.links;
    level->link_sums = CARVE(b->own, uint32_t, level->link_starts[level->count]);
    return level->link_sums != NULL;
}

static bool join_particles(const builder *b, const uint32_t *group_of) {
    const size_t count = (size_t)b->shape->block_count * BLOCK;
    b->shape->group_of = CARVE(b->own, uint32_t, count);
    return b->shape->group_of && memcpy(b->shape->group_of, group_of, count * sizeof *group_of);
}

static void join_groups(const level_shape *below, const level_shape *level,
                        const uint32_t *group_of) {
    for (uint32_t g = 0; g < below->count; g++)
        for (uint32_t k = below->link_starts[g]; k < below->link_starts[g + 1]; k++)
            if (group_of[g] != NO_GROUP)
                below->link_sums[k] = link_between(level, group_of[g], group_of[below->links[k]]);
}

bool twill_build_groups(arena *own, arena *scratch, const record *places, uint32_t first_rounds,
                        level_layout *shape) {
    builder b = {.own = own, .scratch = scratch, .shape = shape, .places = places};
    if (!link_particles(scratch, shape, false, &b.adjacent))
        return false;
    b.coupled = b.adjacent;
    if (shape->wings.slot_count > 0 && !link_particles(scratch, shape, true, &b.coupled))
        return false;
    for (shape->level_count = 0; shape->level_count < MOST_LEVELS; shape->level_count++) {
        const bool first = shape->level_count == 0;
        level_shape *level = &shape->levels[shape->level_count];
        grouping groups;
        graph joined;
        record *centers = NULL;
        if (!twill_match(scratch, &b.adjacent, b.places, first ? first_rounds : LEVELS(rounds),
                         &groups, &centers, &joined))
            return false;
        if (groups.count == 0)
            break;
        if (!add_level(&b, &groups, centers, &joined, level) ||
            (first && !join_particles(&b, groups.group_of)))
            return false;
        if (!first)
            join_groups(level - 1, level, groups.group_of);
    }
    return true;
}
