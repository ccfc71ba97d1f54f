/* Colours a batch's bodies so that no link joins two of one colour, and gives each body and link
 * its lane. The layout follows from the state alone, whatever the kernels and the workers. */
#include "bodies/state.h"

/* Links are sorted by kind, by their two colours and by their points, so that a block's lanes have
 * like work at the same time. Higher colours and counts share the last class. */
enum {
    COLOUR_CLASSES = 12,
    WORLD_CLASS = COLOUR_CLASSES - 1,
    COUNT_CLASSES = 4,
    KIND_CLASSES = COLOUR_CLASSES * COLOUR_CLASSES * COUNT_CLASSES
};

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

static bool note(body_batch *batch, uint32_t a, const twill_body *b, link_source source,
                 link_kind kind, uint32_t points) {
    found_links *found = &batch->found;
    if (found->count == found->room) {
        heap *from = batch->memory.from;
        const uint32_t room = found->room + found->room / 2 + BLOCK;
        if (!RESERVE(from, found->edges, room) || !RESERVE(from, found->sources, room) ||
            !RESERVE(from, found->kinds, room) || !RESERVE(from, found->points, room))
            return false;
        found->room = room;
    }
    found->edges[found->count] = (pile_edge){a, b ? b->slot : NONE, false};
    found->sources[found->count] = source;
    found->kinds[found->count] = (uint8_t)kind;
    found->points[found->count++] = (uint8_t)points;
    return true;
}

static bool find_links(body_batch *batch, twill_body *const *bodies, uint32_t count) {
    bool good = true;
    batch->found.count = 0;
    for (uint32_t k = 0; k < count && good; k++) {
        const twill_body *body = bodies[k];
        if (k + 2 * AHEAD < count) {
            const twill_body *soon = bodies[k + AHEAD / 2];
            fetch(bodies[k + 2 * AHEAD], sizeof *body);
            fetch(bodies[k + AHEAD]->joints, sizeof(twill_joint));
            fetch(soon->joints ? next_joint(soon->joints, soon) : NULL, sizeof(twill_joint));
            fetch(soon->contacts, soon->contact_bytes);
        }
        EACH_CONTACT(body, batch->job.n, contact)
            good &= note(batch, k, contact->other, (link_source){.contact = contact}, LINK_TOUCH,
                         contact->count);
        for (twill_joint *joint = body->joints; joint; joint = next_joint(joint, body))
            if (joint->bodies[0] == body && !joint->broken)
                good &= note(batch, k, joint->bodies[1], (link_source){.joint = joint},
                             (link_kind)joint->type, 0);
    }
    return good;
}

/* Each takes the lowest colour that no earlier neighbour has. */
static uint32_t *colour_bodies(body_batch *batch, const found_links *found, uint32_t count) {
    uint32_t *starts = NULL;
    uint32_t *sides = NULL;
    uint32_t *colours = CARVE(&batch->memory, uint32_t, count);
    uint32_t *taken = CARVE(&batch->memory, uint32_t, count + 1);
    if (!twill_list_sides(&batch->memory, found->edges, found->count, count, &starts, &sides))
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
    batch->colours = CARVE(memory, uint32_t, slot_count(batch));
    uint8_t *live = CARVE(memory, uint8_t, batch->block_count);
    if (memory->failed)
        return false;
    batch->job.live = live;
    batch->load_count = 0;
    for (uint32_t k = 0; k < count; k++) {
        const uint32_t slot = slots[k] = bodies[k]->slot =
            first[colours[k]] * BLOCK + filled[colours[k]]++;
        batch->bodies[slot] = bodies[k];
        batch->colours[slot] = colours[k];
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
    const uint32_t points = found->points[link];
    const uint32_t size = points > COUNT_CLASSES ? COUNT_CLASSES - 1 : points > 0 ? points - 1 : 0;
    /* Sizes rise and fall in turn, so that a block across two classes has no step in it. */
    return found->kinds[link] * KIND_CLASSES + (high * COLOUR_CLASSES + low) * COUNT_CLASSES +
           (low % 2 ? size : COUNT_CLASSES - 1 - size);
}

static bool place_links(body_batch *batch, const found_links *found, const uint32_t *colours,
                        const uint32_t *slots) {
    arena *memory = &batch->memory;
    uint32_t *next = CARVE(memory, uint32_t, LINK_KINDS * KIND_CLASSES);
    uint16_t *classes = CARVE(memory, uint16_t, found->count);
    if (memory->failed)
        return false;
    bool used[LINK_KINDS] = {false};
    for (uint32_t e = 0; e < found->count; e++) {
        next[classes[e] = (uint16_t)class_of(found, colours, e)]++;
        used[found->kinds[e]] = true;
    }
    batch->link_blocks = 0;
    for (uint32_t kind = 0; kind < LINK_KINDS; kind++) {
        uint32_t lane = batch->link_blocks * BLOCK;
        for (uint32_t c = kind * KIND_CLASSES; used[kind] && c < (kind + 1) * KIND_CLASSES; c++) {
            lane += next[c];
            next[c] = lane - next[c];
        }
        batch->link_blocks = blocks_for(lane);
    }
    batch->groups.edge_count = batch->link_blocks * BLOCK + batch->load_count;
    batch->job.links = batch->links = CARVE(memory, link_block, batch->link_blocks);
    batch->sources = CARVE(memory, link_source, batch->link_blocks * BLOCK);
    batch->groups.edges = CARVE(memory, pile_edge, batch->groups.edge_count);
    if (memory->failed)
        return false;
    for (uint32_t e = 0; e < batch->link_blocks * BLOCK; e++)
        batch->groups.edges[e] = (pile_edge){NONE, NONE, false};
    for (uint32_t e = 0; e < found->count; e++) {
        const uint32_t lane = next[classes[e]]++;
        const pile_edge *link = &found->edges[e];
        link_block *block = &batch->links[lane / BLOCK];
        batch->sources[lane] = found->sources[e];
        batch->groups.edges[lane].a = slots[link->a];
        batch->groups.edges[lane].b = link->b == NONE ? NONE : slots[link->b];
        block->kind = (link_kind)found->kinds[e];
        block->live++;
        if (block->points < found->points[e])
            block->points = found->points[e];
    }
    for (uint32_t s = 0, e = batch->link_blocks * BLOCK; e < batch->groups.edge_count; s++)
        if (batch->bodies[s] && batch->bodies[s]->load)
            batch->groups.edges[e++] = (pile_edge){s, NONE, false};
    return true;
}

/* With no lists, it counts them. Otherwise it fills each from its end. */
static void list_blocks(body_batch *batch, uint32_t *seen) {
    memset(seen, 0xFF, (batch->colour_count + 1) * sizeof *seen);
    for (uint32_t b = batch->link_blocks; b-- > 0;)
        for (uint32_t l = 0; l < 2 * batch->links[b].live; l++) {
            const pile_edge *link = &batch->groups.edges[b * BLOCK + l / 2];
            const uint32_t slot = l % 2 ? link->b : link->a;
            const uint32_t list = slot == NONE ? batch->colour_count : batch->colours[slot];
            if (seen[list] == b)
                continue;
            seen[list] = b;
            if (batch->lists)
                batch->lists[--batch->list_starts[list]] = b;
            else
                batch->list_starts[list]++;
        }
}

static bool make_lists(body_batch *batch) {
    arena *memory = &batch->memory;
    uint32_t *starts = NULL;
    uint32_t *sides = NULL;
    uint32_t *seen = CARVE(memory, uint32_t, batch->colour_count + 1);
    batch->list_starts = CARVE(memory, uint32_t, batch->colour_count + 2);
    batch->lists = NULL;
    if (!batch->crew && batch->load_count == 0)
        batch->job.sums =
            CARVE(memory, real, (size_t)slot_count(batch) * wrench_stride(batch->job.n));
    else
        twill_list_sides(memory, batch->groups.edges, batch->groups.edge_count, slot_count(batch),
                         &starts, &sides);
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

static bool make_room(body_batch *batch) {
    arena *memory = &batch->memory;
    body_job *job = &batch->job;
    const uint32_t n = job->n;
    const size_t records = slot_count(batch) + 1;
    size_t reals = (size_t)batch->groups.edge_count * wrench_stride(n);
    for (uint32_t b = 0; b < batch->link_blocks; b++)
        reals += (size_t)link_fields(n, &batch->links[b]) * BLOCK;
    if (reals > batch->link_room) {
        twill_heap_give_back(memory->from, batch->link_memory);
        batch->link_memory = TAKE(memory->from, real, reals + reals / 8);
        batch->link_room = batch->link_memory ? reals + reals / 8 : 0;
        if (!batch->link_memory)
            return false;
    }
    job->wrenches = batch->link_memory;
    for (uint32_t b = 0; b < batch->link_blocks; b++) {
        batch->links[b].fields = job->wrenches;
        job->wrenches += (size_t)link_fields(n, &batch->links[b]) * BLOCK;
    }
    const bool jointed = batch->link_blocks > 0 && batch->links[0].kind != LINK_TOUCH;
    job->bodies = CARVE(memory, real, (size_t)slot_count(batch) * BODY_FIELDS(n));
    job->traits = batch->traits = CARVE(memory, real, records * TRAITS);
    job->kicks = CARVE(memory, real, records * padded(n));
    job->coasts = CARVE(memory, real, records * padded(freedoms_of(n)));
    job->changes = CARVE(memory, real, records * padded(freedoms_of(n)));
    job->residuals = CARVE(memory, real, records * padded(freedoms_of(n)));
    job->frames = jointed ? CARVE(memory, real, records * 2 * padded(n * n)) : NULL;
    batch->loaded_at = CARVE(memory, real, batch->load_count * freedoms_of(n));
    for (uint32_t i = 0; job->frames && i < 2 * n; i++)
        job->frames[(2 * (records - 1) + i / n) * padded(n * n) + i % n * (n + 1)] = 1;
    return !memory->failed;
}

bool twill_batch_lay_out(body_batch *batch, twill_body *const *bodies, uint32_t count) {
    for (uint32_t k = 0; k < count; k++)
        bodies[k]->slot = k;
    if (!find_links(batch, bodies, count))
        return false;
    const uint32_t *colours = colour_bodies(batch, &batch->found, count);
    uint32_t *slots = CARVE(&batch->memory, uint32_t, count);
    return colours && slots && place_bodies(batch, bodies, count, colours, slots) &&
           place_links(batch, &batch->found, colours, slots) && make_lists(batch) &&
           make_room(batch);
}
