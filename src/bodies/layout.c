/* Colours a batch's bodies so that no link joins two of one colour, and gives each body and link
 * its lane. The layout follows from the state alone, whatever the kernels and the workers. */
#include "bodies/state.h"

/* Links are sorted by kind, by their two colours and by their points, so that a block's lanes have
 * like work at the same time. Joints are sorted by which side has the lower colour instead of
 * points. Higher colours and counts share the last class. */
enum {
    COLOUR_CLASSES = 12,
    WORLD_CLASS = COLOUR_CLASSES - 1,
    COUNT_CLASSES = 4,
    KIND_CLASSES = COLOUR_CLASSES * COLOUR_CLASSES * COUNT_CLASSES
};

/* The links as they are found, between bodies by their place in the list. */
typedef struct found_links {
    pile_edge *edges;
    void **sources;
    uint32_t count, room;
} found_links;

bool twill_list_sides(arena *memory, const pile_edge *edges, uint32_t count, uint32_t node_count,
                      uint32_t **starts, uint32_t **sides) {
    uint32_t *at = *starts = CARVE(memory, uint32_t, node_count + 1);
    if (!at)
        return false;
    for (uint32_t e = 0; e < count; e++) {
        if (edges[e].a != NONE)
            at[edges[e].a]++;
        if (edges[e].b != NONE)
            at[edges[e].b]++;
    }
    sum_counts(at, node_count + 1);
    uint32_t *listed = *sides = CARVE(memory, uint32_t, at[node_count]);
    for (uint32_t e = count; listed && e-- > 0;) {
        if (edges[e].a != NONE)
            listed[--at[edges[e].a]] = 2 * e;
        if (edges[e].b != NONE)
            listed[--at[edges[e].b]] = 2 * e + 1;
    }
    return !memory->failed;
}

static bool note(body_batch *batch, found_links *found, pile_edge edge, void *source) {
    if (found->count == found->room) {
        const found_links old = *found;
        found->room = old.room ? 2 * old.room : batch->link_count + batch->link_count / 8 + BLOCK;
        found->edges = CARVE(&batch->scratch, pile_edge, found->room);
        found->sources = CARVE(&batch->scratch, void *, found->room);
        if (batch->scratch.failed)
            return false;
        for (uint32_t e = 0; e < old.count; e++) {
            found->edges[e] = old.edges[e];
            found->sources[e] = old.sources[e];
        }
    }
    found->edges[found->count] = edge;
    found->sources[found->count++] = source;
    return true;
}

static uint32_t number_of(const twill_body *body) {
    return body ? body->slot : NONE;
}

static bool find_links(body_batch *batch, twill_body *const *bodies, uint32_t count,
                       found_links *found) {
    for (uint32_t k = 0; k < count; k++) {
        const twill_body *body = bodies[k];
        if (k + 2 * AHEAD < count) {
            const twill_body *soon = bodies[k + AHEAD / 2];
            prefetch(bodies[k + 2 * AHEAD], 1);
            prefetch(bodies[k + AHEAD]->joints, sizeof(twill_joint));
            prefetch(soon->joints ? next_joint(soon->joints, soon) : NULL, sizeof(twill_joint));
            prefetch(soon->contacts, soon->contact_bytes);
        }
        EACH_CONTACT(body, batch->job.n, contact) {
            const pile_edge edge = {k, number_of(other_of(contact)), contact->firm, LINK_TOUCH,
                                    contact->count};
            if (!note(batch, found, edge, contact->data))
                return false;
        }
        for (twill_joint *joint = body->joints; joint; joint = next_joint(joint, body)) {
            if (joint->bodies[0] != body || joint->broken)
                continue;
            const pile_edge edge = {k, number_of(joint->bodies[1]), .kind = (uint8_t)joint->type};
            if (!note(batch, found, edge, joint))
                return false;
        }
    }
    batch->link_count = found->count;
    return true;
}

/* Each takes the lowest colour that no earlier neighbour has. */
static uint32_t *colour_bodies(body_batch *batch, const found_links *found, uint32_t count) {
    uint32_t *starts = NULL;
    uint32_t *sides = NULL;
    uint32_t *colours = CARVE(&batch->scratch, uint32_t, count);
    uint32_t *taken = CARVE(&batch->scratch, uint32_t, count + 1);
    if (!twill_list_sides(&batch->scratch, found->edges, found->count, count, &starts, &sides))
        return NULL;
    batch->colour_count = 0;
    for (uint32_t k = 0; k < count; k++) {
        for (uint32_t s = starts[k]; s < starts[k + 1]; s++) {
            const pile_edge *link = &found->edges[sides[s] / 2];
            const uint32_t other = sides[s] % 2 ? link->a : link->b;
            if (other < k)
                taken[colours[other]] = k + 1;
        }
        while (taken[colours[k]] == k + 1)
            colours[k]++;
        if (colours[k] == batch->colour_count)
            batch->colour_count++;
    }
    return colours;
}

static bool place_bodies(body_batch *batch, twill_body *const *bodies, uint32_t count,
                         const uint32_t *colours, uint32_t *slots) {
    arena *memory = &batch->memory;
    uint32_t *first = batch->colour_blocks = CARVE(memory, uint32_t, batch->colour_count + 1);
    uint32_t *filled = CARVE(memory, uint32_t, batch->colour_count);
    if (memory->failed)
        return false;
    for (uint32_t k = 0; k < count; k++)
        first[colours[k] + 1]++;
    for (uint32_t c = 0; c < batch->colour_count; c++)
        first[c + 1] = first[c] + blocks_for(first[c + 1]);
    batch->block_count = first[batch->colour_count];
    batch->job.world_slot = slot_count(batch);
    /* NOLINTNEXTLINE(bugprone-sizeof-expression): it is an array of pointers */
    batch->bodies = CARVE(memory, twill_body *, slot_count(batch));
    batch->colours = CARVE(memory, uint32_t, batch->block_count);
    uint8_t *live = CARVE(memory, uint8_t, batch->block_count);
    if (memory->failed)
        return false;
    batch->job.live = live;
    batch->load_count = 0;
    for (uint32_t k = 0; k < count; k++) {
        const uint32_t slot = slots[k] = bodies[k]->slot =
            first[colours[k]] * BLOCK + filled[colours[k]]++;
        batch->bodies[slot] = bodies[k];
        batch->colours[slot / BLOCK] = colours[k];
        batch->load_count += bodies[k]->load != NULL;
        live[slot / BLOCK]++;
    }
    return true;
}

static uint32_t class_of(const found_links *found, const uint32_t *colours, uint32_t link) {
    uint32_t classes[2];
    for (uint32_t side = 0; side < 2; side++) {
        const uint32_t body = side ? found->edges[link].b : found->edges[link].a;
        classes[side] = body == NONE                  ? WORLD_CLASS
                        : colours[body] < WORLD_CLASS ? colours[body]
                                                      : WORLD_CLASS - 1;
    }
    const uint32_t low = classes[classes[1] < classes[0]];
    const uint32_t high = classes[classes[1] >= classes[0]];
    const uint32_t points = found->edges[link].points;
    const uint32_t size = points > COUNT_CLASSES ? COUNT_CLASSES - 1
                          : points > 0           ? points - 1
                                                 : classes[1] < classes[0];
    /* Sizes rise and fall in turn, so that a block across two classes has no step in it. */
    return found->edges[link].kind * KIND_CLASSES + (high * COLOUR_CLASSES + low) * COUNT_CLASSES +
           (low % 2 ? size : COUNT_CLASSES - 1 - size);
}

static void place_link(body_batch *batch, pile_edge *edges, uint32_t lane, pile_edge edge) {
    link_block *block = &batch->links[lane / BLOCK];
    edges[lane] = edge;
    block->slots[0][lane % BLOCK] = edge.a == NONE ? batch->job.world_slot : edge.a;
    block->slots[1][lane % BLOCK] = edge.b == NONE ? batch->job.world_slot : edge.b;
}

/* Gives each lane's edge, between slots. */
static pile_edge *place_links(body_batch *batch, const found_links *found, const uint32_t *colours,
                              const uint32_t *slots) {
    uint32_t *next = CARVE(&batch->scratch, uint32_t, LINK_KINDS * KIND_CLASSES);
    uint16_t *classes = CARVE(&batch->scratch, uint16_t, found->count);
    if (batch->scratch.failed)
        return NULL;
    bool used[LINK_KINDS] = {false};
    for (uint32_t e = 0; e < found->count; e++) {
        next[classes[e] = (uint16_t)class_of(found, colours, e)]++;
        used[found->edges[e].kind] = true;
    }
    uint32_t blocks = 0;
    for (uint32_t kind = 0; kind < LINK_KINDS; kind++) {
        uint32_t lane = blocks * BLOCK;
        for (uint32_t c = kind * KIND_CLASSES; used[kind] && c < (kind + 1) * KIND_CLASSES; c++) {
            lane += next[c];
            next[c] = lane - next[c];
        }
        blocks = blocks_for(lane);
    }
    const uint32_t edge_count = batch->groups.edge_count = blocks * BLOCK + batch->load_count;
    batch->job.link_blocks = blocks;
    batch->job.links = batch->links = CARVE(&batch->memory, link_block, blocks_for(edge_count));
    pile_edge *edges = CARVE(&batch->scratch, pile_edge, edge_count);
    if (!batch->links || !edges)
        return NULL;
    for (uint32_t e = 0; e < found->count; e++) {
        const uint32_t lane = next[classes[e]]++;
        pile_edge edge = found->edges[e];
        link_block *block = &batch->links[lane / BLOCK];
        edge.a = slots[edge.a];
        edge.b = edge.b == NONE ? NONE : slots[edge.b];
        place_link(batch, edges, lane, edge);
        block->sources[lane % BLOCK] = found->sources[e];
        block->kind = (link_kind)edge.kind;
        block->counts[lane % BLOCK] = edge.points;
        block->live++;
        if (block->points < edge.points)
            block->points = edge.points;
    }
    for (uint32_t b = 0; b < blocks; b++)
        for (uint32_t l = batch->links[b].live; l < BLOCK; l++)
            place_link(batch, edges, b * BLOCK + l, (pile_edge){.a = NONE, .b = NONE});
    for (uint32_t s = 0, e = blocks * BLOCK; e < edge_count; s++)
        if (batch->bodies[s] && batch->bodies[s]->load)
            place_link(batch, edges, e++, (pile_edge){.a = s, .b = NONE});
    return edges;
}

/* With no lists, it counts them. Otherwise it fills each from its end. */
static void list_blocks(body_batch *batch, uint32_t *seen) {
    memset(seen, 0xFF, (batch->colour_count + 1) * sizeof *seen);
    for (uint32_t b = batch->job.link_blocks; b-- > 0;)
        for (uint32_t l = 0; l < 2 * batch->links[b].live; l++) {
            const uint32_t slot = batch->links[b].slots[l % 2][l / 2];
            const uint32_t list =
                slot == batch->job.world_slot ? batch->colour_count : batch->colours[slot / BLOCK];
            if (seen[list] == b)
                continue;
            seen[list] = b;
            if (batch->lists)
                batch->lists[--batch->list_starts[list]] = b;
            else
                batch->list_starts[list]++;
        }
}

static bool sums_as_it_goes(const body_batch *batch) {
    return !batch->crew && batch->load_count == 0;
}

static bool make_lists(body_batch *batch, const pile_edge *edges) {
    arena *memory = &batch->memory;
    uint32_t *starts = NULL;
    uint32_t *sides = NULL;
    uint32_t *seen = CARVE(memory, uint32_t, batch->colour_count + 1);
    batch->list_starts = CARVE(memory, uint32_t, batch->colour_count + 2);
    batch->lists = NULL;
    if (!sums_as_it_goes(batch))
        twill_list_sides(memory, edges, batch->groups.edge_count, slot_count(batch), &starts,
                         &sides);
    if (memory->failed)
        return false;
    batch->job.starts = starts;
    batch->job.sides = sides;
    list_blocks(batch, seen);
    sum_counts(batch->list_starts, batch->colour_count + 2);
    batch->lists = CARVE(memory, uint32_t, batch->list_starts[batch->colour_count + 1]);
    if (batch->lists)
        list_blocks(batch, seen);
    return !memory->failed;
}

/* The lanes and the records take the place of all that is in the scratch. */
static bool make_room(body_batch *batch) {
    body_job *job = &batch->job;
    const uint32_t n = job->n;
    const size_t records = slot_count(batch) + 1;
    const bool jointed = job->link_blocks > 0 && batch->links[0].kind != LINK_TOUCH;
    batch->positions = jointed ? CARVE(&batch->memory, double, records *n) : NULL;
    const bool sums = sums_as_it_goes(batch);
    uint32_t widest = 0; /* blocks of one colour */
    for (const uint32_t *at = batch->colour_blocks; at < batch->colour_blocks + batch->colour_count;
         at++)
        widest = at[1] - at[0] > widest ? at[1] - at[0] : widest;
    const struct {
        real **array;
        size_t reals;
    } cleared[] = {{&job->bodies, (size_t)slot_count(batch) * BODY_FIELDS(n)},
                   {&batch->traits, records * TRAITS},
                   {&job->kicks, records * padded(n)},
                   {&job->coasts, records * padded(freedoms_of(n))},
                   {&job->changes, records * padded(freedoms_of(n))},
                   {&job->residuals, records * padded(freedoms_of(n))},
                   {&job->frames, jointed ? records * 2 * padded(n * n) : 0},
                   {&job->sums, sums ? ((size_t)widest * BLOCK + 1) * wrench_stride(n) : 0},
                   {&batch->loaded_at, (size_t)batch->load_count * freedoms_of(n)}};
    const size_t count = sizeof cleared / sizeof *cleared;
    size_t reals = (size_t)(sums ? BLOCK : batch->groups.edge_count) * wrench_stride(n);
    for (uint32_t b = 0; b < job->link_blocks; b++)
        reals += (size_t)link_fields(n, &batch->links[b]) * BLOCK;
    for (size_t k = 0; k < count; k++)
        reals += (cleared[k].reals + BLOCK - 1) / BLOCK * BLOCK;

    /* What is growing gets room for a few more steps like the last. */
    const size_t bytes = reals * sizeof(real);
    const size_t gain =
        batch->lane_bytes && bytes > batch->lane_bytes ? bytes - batch->lane_bytes : 0;
    batch->lane_bytes = bytes;
    real *next = twill_arena_reuse(&batch->scratch, bytes,
                                   bytes / 64 + (gain < bytes / 64 ? 8 * gain : bytes / 8));
    if (!next || batch->memory.failed)
        return false;
    for (size_t k = 0; k < count; k++) {
        *cleared[k].array =
            cleared[k].reals ? memset(next, 0, cleared[k].reals * sizeof(real)) : NULL;
        next += (cleared[k].reals + BLOCK - 1) / BLOCK * BLOCK;
    }
    for (uint32_t b = 0; b < job->link_blocks; b++) {
        batch->links[b].fields = next;
        next += (size_t)link_fields(n, &batch->links[b]) * BLOCK;
    }
    job->wrenches = next;
    if (sums)
        job->sums += wrench_stride(n);
    job->traits = batch->traits;
    for (uint32_t i = 0; job->frames && i < 2 * n; i++)
        job->frames[(2 * (records - 1) + i / n) * padded(n * n) + i % n * (n + 1)] = 1;
    return true;
}

bool twill_batch_lay_out(body_batch *batch, twill_body *const *bodies, uint32_t count) {
    found_links found = {0};
    twill_arena_rewind(&batch->scratch);
    const size_t taken = batch->memory.taken;
    twill_arena_rewind(&batch->memory);
    if (batch->memory.least > 0)
        batch->memory.least = taken + taken / 8; /* a pile grows slowly */
    batch->fresh = true;
    for (uint32_t k = 0; k < count; k++)
        bodies[k]->slot = k;
    if (!find_links(batch, bodies, count, &found))
        return false;
    const uint32_t *colours = colour_bodies(batch, &found, count);
    uint32_t *slots = CARVE(&batch->scratch, uint32_t, count);
    if (!colours || !slots || !place_bodies(batch, bodies, count, colours, slots))
        return false;
    pile_edge *edges = place_links(batch, &found, colours, slots);
    return edges && make_lists(batch, edges) && twill_batch_group(batch, edges) && make_room(batch);
}
