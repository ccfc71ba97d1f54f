/* Smallest-last colouring: peel off a node of least degree until none is left, then colour them in
 * the opposite order. It is linear in the graph, and needs fewer colours than largest first. */

enum {
    REGION = 32768 /* particles, at most */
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

static uint32_t colour_graph(heap *scratch, const lists *graph, uint32_t count, uint32_t *colours) {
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

/* Each colour reads all the others' points. So a large cloth is cut into regions whose points fit
 * in the cache, and each region has colours of its own. */
static void colour_by_region(surface *s, uint32_t *colours, uint32_t used) {
    const uint32_t regions = (s->node_count - 1) / REGION + 1;
    const uint32_t size = (s->node_count - 1) / regions + 1;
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
}

static bool colour_nodes(surface *s) {
    uint32_t *colours = TAKE(&s->scratch, uint32_t, s->node_count);
    if (!colours)
        return false;
    const uint32_t used = colour_graph(&s->scratch, &s->neighbours, s->node_count, colours);
    if (used > 0)
        colour_by_region(s, colours, used);
    for (uint32_t n = 0; n < s->node_count; n++)
        s->nodes[n].colour = colours[n];
    return !s->scratch.failed;
}
