/* From two patches down to pairs of features. A feature is passed over if all its vertices stay
 * beyond one limit of a triangle's prism. */
#include "constraints/contact/search.h"
#include "constraints/contact/travel.h"

enum {
    POSE_RECORDS = sizeof(patch_pose) / sizeof(record)
};

static void make_prisms(narrow_phase *e) {
    const body_pair *m = e->body_pair;
    record_ref corners[3 * BLOCK];
    real reaches[PRISM_LIMITS * BLOCK];
    for (uint32_t k = 0; k < PRISM_LIMITS; k++)
        for (uint32_t t = 0; t < BLOCK; t++)
            reaches[k * BLOCK + t] = m->reaches[k];
    for (uint64_t rim = e->patch->rim; rim;)
        reaches[take_bit(&rim)] = m->reaches[FACE];
    for (uint32_t k = 0; k < 3; k++)
        for (uint32_t t = 0; t < BLOCK; t++)
            corners[k * BLOCK + t] = ref_of(e->patch->corners[FIRST_TRIANGLE + t][k]);
    twill_pose_own_patch(e);
    e->kernels->make_prisms(&e->poses[0], corners, reaches, &e->prisms);
    e->prisms_made = true;
}

/* A vertex over one triangle is also near the borders of the next. Gives the lanes that are not
 * hidden like that, to save making pairs that would lose. */
static uint32_t drop_hidden(narrow_phase *e, const pair_queue *queue, const approach_block *found,
                            uint32_t lanes) {
    for (uint32_t borders = 0; borders < 2; borders++) {
        for (uint64_t left = lanes & (borders ? ~found->interior : found->interior); left;) {
            uint32_t lane = take_bit(&left);
            uint32_t vertex = index_of(queue->pairs.points[0][lane]);
            uint32_t *faced = &e->faced[vertex / POSE_RECORDS];
            uint32_t slot = vertex % POSE_RECORDS;
            facing *best = &e->faces[vertex / POSE_RECORDS][slot];
            facing now = {block_get(&found->normal, lane), found->order[lane]};
            bool behind = *faced >> slot & 1 && best->order <= now.order;
            if (borders)
                lanes &= ~((uint32_t)(behind && vec3_dot(best->normal, now.normal) > 0) << lane);
            else if (!behind)
                *best = now;
            *faced |= (borders ^ 1) << slot;
        }
    }
    return lanes;
}

static void follow(narrow_phase *e, const pair_queue *queue, uint32_t count, uint32_t own_count) {
    bool edges = own_count == 2;
    approach_block found;
    uint32_t lanes = (edges ? e->kernels->approach_edges : e->kernels->approach_triangles)(
        e->poses, &queue->pairs, count,
        edges ? &e->body_pair->edge_rule : &e->body_pair->vertex_rule, &found);
    if (e->search->goal == FIND_ROWS) {
        if (found.tight && !has_inside(e->body_pair->collider))
            distrust(e->chunk->cloth, e->index);
        /* Where an edge is nearest at its end, a vertex and a triangle make the row. */
        if (edges)
            lanes &= found.interior;
        else if (own_count == 1 || e->body_pair->other)
            lanes = drop_hidden(e, queue, &found, lanes);
    }
    if (lanes)
        twill_add_pairs(e, queue, &found, lanes);
}

/* One loop over all the sets, because the end of each could not be predicted. */
FORCE_INLINE void follow_waiting(narrow_phase *e, uint32_t own_count) {
    candidate_list *list = &e->waiting[own_count - 1];
    const uint32_t own_at = own_count == 3 ? 1 : 0;
    const uint32_t other_at = own_count == 3 ? 0 : own_count;
    candidate_set *next = list->items;
    const candidate_set *end = list->items + list->count;
    pair_queue queue;
    if (next < end)
        queue.pairs = (pair_block){0};
    while (next < end) {
        uint32_t lane = 0;
        for (; lane < BLOCK && next < end; lane++) {
            candidate_set now = *next;
            uint32_t feature = take_bit(&now.others);
            next->others = now.others;
            next += now.others == 0;
            const uint8_t *theirs = e->held_patches[now.pose]->corners[feature];
            for (uint32_t k = 0; k < own_count; k++)
                queue.pairs.points[own_at + k][lane] = ref_of(e->patch->corners[now.own][k]);
            for (uint32_t k = 0; k < 4 - own_count; k++)
                queue.pairs.points[other_at + k][lane] =
                    ref_of(now.pose * POSE_RECORDS + theirs[k]);
            queue.poses[lane] = (uint8_t)now.pose;
            queue.own[lane] = (uint8_t)now.own;
            queue.others[lane] = (uint8_t)feature;
        }
        follow(e, &queue, lane, own_count);
    }
    list->count = 0;
}

void twill_flush_pairs(narrow_phase *e) {
    memset(e->faced, 0, sizeof e->faced);
    follow_waiting(e, 1);
    follow_waiting(e, 2);
    follow_waiting(e, 3);
    e->held_count = 1;
}

/* Gives the place for the next. Whether a set is empty could not be predicted. */
static candidate_set *add_candidates(candidate_set *next, uint32_t own, uint32_t pose,
                                     uint64_t others) {
    *next = (candidate_set){others, own, pose};
    return next + ((others != 0) & (own != NO_FEATURE));
}

/* The patch, and one that it is near. */
typedef struct patch_pair {
    const patch *own, *other;
    uint32_t pose; /* of the other */
    bool same;
    prism_sides sides[BLOCK];
    uint64_t excluded[BLOCK]; /* for each own slot, the other's features that it never meets */
} patch_pair;

static uint64_t not_all(const patch_pair *c, uint32_t slots) {
    return features_at(c->other, ~slots);
}

static uint64_t excluded_by(const patch_pair *c, uint32_t t) {
    const uint8_t *slots = c->own->corners[FIRST_TRIANGLE + t];
    return c->excluded[slots[0]] | c->excluded[slots[1]] | c->excluded[slots[2]];
}

static uint64_t edges_near(const patch_pair *c, uint32_t t) {
    const prism_sides *s = &c->sides[t];
    return EDGE_FEATURES & not_all(c, s->above[CLOSE_FACE]) & not_all(c, s->below[CLOSE_FACE]) &
           not_all(c, s->above[0]) & not_all(c, s->above[1]) & not_all(c, s->above[2]);
}

static void find_crossings(narrow_phase *e, const patch_pair *c, uint64_t triangles) {
    while (triangles) {
        const uint32_t t = take_bit(&triangles);
        const uint32_t front = c->sides[t].front;
        uint64_t edges = features_at(c->other, front) & not_all(c, front) & EDGE_FEATURES;
        edges = edges ? edges & edges_near(c, t) & ~excluded_by(c, t) : 0;
        while (edges)
            twill_try_crossing(e, t, take_bit(&edges));
    }
}

/* Gives the triangles that edges may come near too. */
static uint32_t pair_triangles(const patch_pair *c, uint64_t triangles, candidate_list *list) {
    candidate_set *next = list->items + list->count;
    uint32_t close = 0;
    while (triangles) {
        uint32_t t = take_bit(&triangles);
        const prism_sides *s = &c->sides[t];
        uint32_t beyond = s->above[0] | s->above[1] | s->above[2] | s->above[FACE] | s->below[FACE];
        uint64_t vertices = first_bits(c->other->owned_vertices) & ~(beyond | excluded_by(c, t));
        next = add_candidates(next, FIRST_TRIANGLE + t, c->pose, vertices);
        uint32_t apart = (s->above[CLOSE_FACE] + 1) | (s->below[CLOSE_FACE] + 1);
        close |= (uint32_t)(apart <= ALL_LANES) << t % BLOCK;
    }
    list->count = (uint32_t)(next - list->items);
    return close;
}

static void pair_edges(const patch_pair *c, uint64_t triangles, candidate_list *list) {
    candidate_set *next = list->items + list->count;
    while (triangles) {
        uint32_t t = take_bit(&triangles);
        const uint8_t *slots = c->own->corners[FIRST_TRIANGLE + t];
        uint64_t near = edges_near(c, t);
        for (uint32_t k = 0; k < 3; k++) {
            uint32_t own = c->own->edges[t][k];
            uint64_t edges = near & not_all(c, c->sides[t].below[k]) &
                             ~(c->excluded[slots[k]] | c->excluded[slots[(k + 1) % 3]]);
            /* Within one patch, a pair must not be found from both of its edges. */
            next = add_candidates(next, own, c->pose,
                                  edges & UINT64_MAX << (c->same ? own % FEATURES : 0));
        }
    }
    list->count = (uint32_t)(next - list->items);
}

/* A vertex lies between the limits of the two sides that meet there. */
static void pair_vertices(const patch_pair *c, uint64_t triangles, candidate_list *list) {
    candidate_set *next = list->items + list->count;
    uint64_t corners = c->own->standing & (triangles | triangles << BLOCK | triangles << 2 * BLOCK);
    while (corners) {
        uint32_t corner = take_bit(&corners);
        uint32_t k = corner / BLOCK;
        uint32_t before = k == 0 ? 2 : k - 1;
        uint32_t slot = c->own->corners[FIRST_TRIANGLE + corner % BLOCK][k];
        const prism_sides *s = &c->sides[corner % BLOCK];
        uint64_t near = not_all(c, s->above[FACE]) & not_all(c, s->below[FACE]) &
                        not_all(c, s->above[k]) & not_all(c, s->below[k]) &
                        not_all(c, s->above[before]) & not_all(c, s->below[before]);
        next = add_candidates(next, slot, c->pose, TRIANGLE_FEATURES & near & ~c->excluded[slot]);
    }
    list->count = (uint32_t)(next - list->items);
}

void twill_meet_patch(narrow_phase *e, uint32_t other, const box sweep[2], const exclusion *x) {
    prefetch(e->other_patchwork->patches[other].vertices, sizeof e->patch->vertices);
    if (!e->prisms_made)
        make_prisms(e);
    uint32_t triangles = e->triangles & e->kernels->overlap_prisms(&e->prisms, sweep);
    if (!triangles)
        return;
    const body_pair *m = e->body_pair;
    patch_pair c;
    c.own = e->patch;
    c.other = &e->other_patchwork->patches[other];
    c.pose = e->held_count;
    c.same = c.other == c.own && m->other == e->chunk->cloth;
    prefetch(c.other->touching, sizeof(patch) - offsetof(patch, touching));
    e->kernels->pose_patch(e->other_sources, c.other->vertices, &e->poses[c.pose]);
    uint64_t left = e->kernels->cull(&e->prisms, triangles, &e->poses[c.pose], c.sides);
    if (!left)
        return;
    e->held[c.pose] = other;
    e->held_patches[c.pose] = c.other;
    memset(c.excluded, 0, sizeof c.excluded);
    for (uint32_t slot = 0; x && slot < c.own->vertex_count; slot++)
        c.excluded[slot] = features_at(c.other, x->slots[slot]);
    if (e->search->goal == FIND_CROSSINGS || (e->search->goal == FIND_ROWS && m->collider))
        find_crossings(e, &c, left);
    if (e->search->goal == FIND_CROSSINGS)
        return;
    pair_edges(&c, pair_triangles(&c, left, &e->waiting[2]), &e->waiting[1]);
    /* Vertices meet a solid as a whole. */
    if (!c.same && !(m->collider && m->collider->shape != TWILL_SHAPE_MESH))
        pair_vertices(&c, left, &e->waiting[0]);
    if (++e->held_count == HELD_POSES)
        twill_flush_pairs(e);
}
