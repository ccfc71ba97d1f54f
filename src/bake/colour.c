/* Smallest-last colouring: peel off a node of least degree until none is left, then colour them in
 * the opposite order. It is linear in the graph, and needs fewer colours than largest first. */
#include "bake/surface.h"

enum {
    REGION = 32768, /* particles, at most */
    PART = 4096     /* particles, at least */
};

/* Keeps `order` sorted by degree as nodes are peeled from its front. `firsts` is where each degree
 * starts. A degree never falls below that of the node being peeled. */
static void peel(const lists *graph, uint32_t count, uint32_t *degrees, uint32_t *order,
                 uint32_t *places, uint32_t *firsts) {
    for (uint32_t n = 0; n < count; n++) {
        degrees[n] = graph->starts[n + 1] - graph->starts[n];
        firsts[degrees[n]]++;
    }
    for (uint32_t d = 1; d < count; d++)
        firsts[d] += firsts[d - 1];
    for (uint32_t n = count; n-- > 0;) {
        places[n] = --firsts[degrees[n]];
        order[places[n]] = n;
    }
    for (uint32_t at = 0; at < count; at++)
        EACH_LINK(other, *graph, order[at]) {
            const uint32_t n = other->item;
            if (degrees[n] <= degrees[order[at]])
                continue;
            const uint32_t front = firsts[degrees[n]--]++;
            order[places[n]] = order[front];
            places[order[front]] = places[n];
            order[front] = n;
            places[n] = front;
        }
}

uint32_t twill_colour_graph(heap *scratch, const lists *graph, uint32_t count, uint32_t *colours) {
    uint32_t *work = TAKE(scratch, uint32_t, 4 * (size_t)count);
    if (!work)
        return 0;
    uint32_t *order = work + count;
    peel(graph, count, work, order, order + count, order + 2 * (size_t)count);

    uint32_t *barred_for = work; /* for each colour, the last node that had a neighbour of it */
    for (uint32_t n = 0; n < count; n++)
        colours[n] = barred_for[n] = NONE;
    uint32_t used = 0;
    for (uint32_t at = count; at-- > 0;) {
        const uint32_t n = order[at];
        EACH_LINK(other, *graph, n) {
            if (colours[other->item] != NONE)
                barred_for[colours[other->item]] = n;
        }
        for (colours[n] = 0; barred_for[colours[n]] == n;)
            colours[n]++;
        used = colours[n] < used ? used : colours[n] + 1;
    }
    twill_heap_give_back(scratch, work);
    return used;
}

static uint32_t region_size(const surface *s) {
    const uint32_t regions = (s->node_count - 1) / REGION + 1;
    return (s->node_count - 1) / regions + 1;
}

/* Each colour reads all the others' points. So a large cloth is cut into regions whose points fit
 * in the cache, and each region has colours of its own. Gives their number, or 0 without memory. */
static uint32_t colour_by_region(surface *s, uint32_t *colours, uint32_t used) {
    const uint32_t size = region_size(s);
    uint32_t *renamed = TAKE(&s->scratch, uint32_t, used);
    uint32_t total = 0;
    for (uint32_t first = 0; renamed && first < s->node_count; first += size) {
        const uint32_t end = s->node_count - first < size ? s->node_count : first + size;
        memset(renamed, 0xFF, used * sizeof *renamed);
        for (uint32_t n = first; n < end; n++)
            renamed[colours[n]] = 0;
        for (uint32_t c = 0; c < used; c++)
            renamed[c] = renamed[c] == NONE ? NONE : total++;
        for (uint32_t n = first; n < end; n++)
            colours[n] = renamed[colours[n]];
    }
    return total;
}

/* Workers take parts of a region, and a cache line that two of them use goes to and fro. So each
 * part has three zones: the nodes that are linked to an earlier part, the inner ones, and those
 * that are linked to a later part. */
static void mark_zones(surface *s, const lists *graph) {
    const uint32_t size = region_size(s);
    uint64_t parts = 1;
    while (2 * parts * PART <= size)
        parts *= 2;
    for (uint32_t n = 0; parts > 1 && n < s->node_count; n++) {
        const uint32_t first = n - n % size;
        uint32_t least = n;
        uint32_t most = n;
        for (int wings = 0; wings < 2; wings++)
            EACH_LINK(other, wings ? s->neighbours : *graph, n) {
                const bool in_region = other->item - first < size;
                least = in_region && other->item < least ? other->item : least;
                most = in_region && other->item > most ? other->item : most;
            }
        const uint32_t part = (uint32_t)((n - first) * parts / size);
        s->nodes[n].zone = 3 * part + ((least - first) * parts / size < part  ? 0
                                       : (most - first) * parts / size > part ? 2
                                                                              : 1);
    }
}

/* Each node's edges and chords. Bending alone does not join two nodes in a sweep. */
static bool list_rows(surface *s, lists *graph) {
    graph->starts = TAKE(&s->scratch, uint32_t, s->node_count + 1);
    graph->links = TAKE(&s->scratch, node_link,
                        s->neighbours.starts[s->node_count] + 2 * (size_t)s->knot_count);
    uint32_t *met = TAKE(&s->scratch, uint32_t, s->node_count);
    if (s->scratch.failed)
        return false;
    for (const knot *k = s->knots; k != s->knots + s->knot_count; k++)
        for (int end = 0; end < 2 && k->rest > 0; end++)
            s->nodes[k[end].node].chord_count++;
    for (uint32_t n = 0, total = 0; n < s->node_count; n++) {
        total += s->nodes[n].chord_count;
        graph->starts[n] = total;
        EACH_LINK(other, s->neighbours, n) {
            if (other->rest > 0)
                graph->links[total++].item = other->item;
        }
        graph->starts[n + 1] = total;
    }
    for (const knot *k = s->knots; k != s->knots + s->knot_count; k++)
        for (int end = 0; end < 2 && k->rest > 0; end++)
            graph->links[--graph->starts[k[end].node]].item = k[1 - end].node;

    /* Two nodes may share several rows. */
    for (uint32_t n = 0, kept = 0, from = 0; n < s->node_count; n++) {
        for (; from < graph->starts[n + 1]; from++)
            if (met[graph->links[from].item] != n + 1) {
                met[graph->links[from].item] = n + 1;
                graph->links[kept++] = graph->links[from];
            }
        graph->starts[n + 1] = kept;
    }
    return true;
}

bool twill_colour(surface *s) {
    lists graph;
    uint32_t *colours = TAKE(&s->scratch, uint32_t, s->node_count);
    if (!list_rows(s, &graph))
        return false;
    const uint32_t used = twill_colour_graph(&s->scratch, &graph, s->node_count, colours);
    s->pattern->info.colour_count = used > 0 ? colour_by_region(s, colours, used) : 0;
    for (uint32_t n = 0; n < s->node_count; n++)
        s->nodes[n].colour = colours[n];
    mark_zones(s, &graph);
    twill_heap_give_back(&s->scratch, graph.links);
    return !s->scratch.failed;
}

static bool any_within(const record_ref *refs, uint32_t begin, uint32_t end) {
    for (uint32_t l = 0; l < BLOCK; l++)
        if (index_of(refs[l]) / BLOCK >= begin && index_of(refs[l]) / BLOCK < end)
            return true;
    return false;
}

static bool block_is_apart(const layout *shape, uint32_t b, uint32_t begin, uint32_t end) {
    const block_plan *plan = &shape->plans[b];
    bool clash = false;
    for (uint32_t k = 0; k < plan->edges.count + plan->chords; k++)
        clash |= any_within(shape->others[plan->edges.first + k].of, begin, end);
    return !clash;
}

bool twill_pattern_is_coloured(const twill_pattern *pattern) {
    for (uint32_t c = 0, begin = 0; c < pattern->info.colour_count;
         begin = pattern->colour_ends[c++])
        for (uint32_t b = begin; b < pattern->colour_ends[c]; b++)
            if (!block_is_apart(&pattern->layout, b, begin, pattern->colour_ends[c]))
                return false;
    return true;
}
