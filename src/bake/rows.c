/* Merges every edge row and bending term at a node into one link for each neighbour. */
#include "bake/surface.h"

/* Builds lists one node at a time, with at most one link to each item. */
typedef struct merger {
    heap *scratch;
    lists *into;
    uint32_t *places; /* for each item: where its newest link is, counted from 1 */
    uint32_t first, count;
} merger;

static merger start_merger(surface *s, lists *into, uint32_t item_count) {
    into->starts = TAKE(&s->scratch, uint32_t, s->node_count + 1);
    into->links = TAKE(&s->scratch, node_link, 1);
    return (merger){&s->scratch, into, TAKE(&s->scratch, uint32_t, item_count), 0, 0};
}

/* The caller has reserved room. */
static node_link *link_to(merger *m, uint32_t item) {
    if (m->places[item] <= m->first) {
        m->into->links[m->count++] = (node_link){.item = item};
        m->places[item] = m->count;
    }
    return &m->into->links[m->places[item] - 1];
}

static bool make_room(merger *m, size_t more) {
    return RESERVE(m->scratch, m->into->links, m->count + more);
}

static void end_node(merger *m, uint32_t n) {
    m->into->starts[n + 1] = m->first = m->count;
}

/* The terms, and each node's list of those that it is in, in rising order. Both ends of a link
 * then add the same products in the same order, and get the same weight. */
typedef struct term_index {
    bend_term *terms;
    uint32_t *starts, *members;
} term_index;

static bool index_terms(surface *s, term_index *index) {
    uint32_t count = 0;
    index->starts = TAKE(&s->scratch, uint32_t, s->node_count + 1);
    for (uint32_t f = 0; f < s->face_count && RESERVE(&s->scratch, index->terms, count + 3); f++)
        count += twill_bend_terms(s, f, index->terms + count);
    if (s->scratch.failed)
        return false;
    for (uint32_t t = 0; t < count; t++)
        for (uint32_t k = 0; k < index->terms[t].node_count; k++)
            index->starts[index->terms[t].nodes[k]]++;
    for (uint32_t n = 1; n <= s->node_count; n++)
        index->starts[n] += index->starts[n - 1];
    index->members = TAKE(&s->scratch, uint32_t, index->starts[s->node_count]);
    if (!index->members)
        return false;
    for (uint32_t t = count; t-- > 0;)
        for (uint32_t k = 0; k < index->terms[t].node_count; k++)
            index->members[--index->starts[index->terms[t].nodes[k]]] = t * TERM_NODES + k;
    s->pattern->info.row_count += count;
    return true;
}

/* An isotropic face gives each of its edges a spring of stretch times area over length squared. A
 * row takes the pulls of two woven faces, so an edge with more gets another row. */
static void add_side(const surface *s, merger *m, uint32_t number, uint32_t other) {
    const face *f = &s->faces[number / 3];
    const uint32_t side = number % 3;
    node_link *edge = link_to(m, f->nodes[other]);
    const real length = s->def->grain == TWILL_GRAIN_FLAT
                            ? vec2_length(side_of(f, side))
                            : vec3_length(vec3_sub(s->nodes[f->nodes[side]].position,
                                                   s->nodes[f->nodes[next_corner(side)]].position));
    if (is_woven(s, f)) {
        if (edge->sides[1]) {
            m->places[edge->item] = 0;
            edge = link_to(m, f->nodes[other]);
        }
        edge->sides[edge->sides[0] != 0] = number + 1;
    } else {
        const real stretch = real_min(fabric_of(s, f)->stretch[WARP], RIGID);
        edge->spring = real_min(edge->spring + stretch * (f->area / (length * length)), RIGID);
    }
    edge->rest = real_max(edge->rest, length);
}

static bool link_edges(const surface *s, merger *m, uint32_t n) {
    if (!make_room(m, 2 * (size_t)(s->corners.starts[n + 1] - s->corners.starts[n])))
        return false;
    EACH_LINK(corner, s->corners, n) {
        const uint32_t k = corner->item % 3;
        add_side(s, m, corner->item, next_corner(k));
        add_side(s, m, corner->item - k + previous_corner(k), previous_corner(k));
    }
    return true;
}

static bool link_terms(const term_index *index, merger *nodes, merger *faces, uint32_t n) {
    const size_t count = index->starts[n + 1] - index->starts[n];
    if (!make_room(nodes, count * TERM_NODES) || !make_room(faces, count * TERM_FACES))
        return false;
    for (uint32_t at = index->starts[n]; at < index->starts[n + 1]; at++) {
        const bend_term *term = &index->terms[index->members[at] / TERM_NODES];
        const real own = term->weights[index->members[at] % TERM_NODES];
        for (uint32_t k = 0; k < term->node_count; k++)
            if (term->nodes[k] != n)
                link_to(nodes, term->nodes[k])->weight -= own * term->weights[k];
        for (uint32_t k = 0; k < term->face_count; k++)
            link_to(faces, term->faces[k])->weight += own * term->curls[k];
    }
    return true;
}

bool twill_link_rows(surface *s) {
    term_index index = {0};
    merger nodes = start_merger(s, &s->neighbours, s->node_count);
    merger faces = start_merger(s, &s->curls, s->face_count);
    if (s->scratch.failed || !index_terms(s, &index))
        return false;
    for (uint32_t n = 0; n < s->node_count; n++) {
        if (!link_edges(s, &nodes, n) || !link_terms(&index, &nodes, &faces, n))
            return false;
        end_node(&nodes, n);
        end_node(&faces, n);
    }
    s->curved = faces.count > 0;
    twill_heap_give_back(&s->scratch, index.terms);
    twill_heap_give_back(&s->scratch, index.members);
    return true;
}
