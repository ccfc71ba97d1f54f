/* From two patches down to pairs of features. A feature is passed over if all its vertices stay
 * beyond one limit of a triangle's prism. */
#include "collide/search.h"
#include "collide/travel.h"

enum {
    POSE_RECORDS = sizeof(patch_pose) / sizeof(record)
};

static void make_prisms(encounter *e) {
    const meeting *m = e->meeting;
    record_ref corners[3 * BLOCK];
    real reaches[PRISM_LIMITS * BLOCK];
    for (uint32_t k = 0; k < PRISM_LIMITS; k++)
        for (uint32_t t = 0; t < BLOCK; t++)
            reaches[k * BLOCK + t] = m->reaches[k];
    for (uint64_t rim = e->patch->rim; rim;) {
        uint32_t side = take_bit(&rim);
        reaches[side % 3 * BLOCK + side / 3] = m->reaches[FACE];
    }
    for (uint32_t k = 0; k < 3; k++)
        for (uint32_t t = 0; t < BLOCK; t++)
            corners[k * BLOCK + t] = ref_of(e->patch->corners[FIRST_TRIANGLE + t][k]);
    twill_pose_own_patch(e);
    e->kernels->make_prisms(&e->poses[0], corners, reaches, &e->prisms);
    e->prisms_made = true;
}

static void follow(encounter *e, const pair_queue *queue, uint32_t count, bool edges) {
    approach_block found;
    uint32_t lanes = (edges ? e->kernels->approach_edges : e->kernels->approach_triangles)(
        e->poses, &queue->pairs, count, edges ? &e->meeting->edge_rule : &e->meeting->vertex_rule,
        &found);
    if (e->search->goal == FIND_ROWS) {
        if (found.tight && !has_inside(e->meeting->collider))
            distrust(e->chunk->cloth, e->index);
        /* Where an edge is nearest at its end, a vertex and a triangle make the row. */
        lanes &= edges ? found.interior : ALL_LANES;
    }
    if (lanes)
        twill_add_pairs(e, queue, &found, lanes);
}

/* One loop over all the sets, because the end of each could not be predicted. */
FORCE_INLINE void follow_waiting(encounter *e, uint32_t own_count) {
    pairing_list *list = &e->waiting[own_count - 1];
    const uint32_t own_at = own_count == 3 ? 1 : 0;
    const uint32_t other_at = own_count == 3 ? 0 : own_count;
    pairing *next = list->items;
    const pairing *end = list->items + list->count;
    pair_queue queue;
    if (next < end)
        queue.pairs = (pair_block){0};
    while (next < end) {
        uint32_t lane = 0;
        for (; lane < BLOCK && next < end; lane++) {
            pairing now = *next;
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
        follow(e, &queue, lane, own_count == 2);
    }
    list->count = 0;
}

void twill_flush_pairs(encounter *e) {
    follow_waiting(e, 1);
    follow_waiting(e, 2);
    follow_waiting(e, 3);
    e->held_count = 1;
}

static void add_pairing(pairing_list *list, uint32_t own, uint32_t pose, uint64_t others) {
    list->items[list->count] = (pairing){others, own, pose};
    list->count += (uint32_t)(others != 0) & (own != NO_FEATURE);
}

/* For each of the patch's slots, the other patch's features that have the same vertex. */
static void find_shared(const patch *own, const patch *other, uint64_t shared[BLOCK]) {
    static const uint32_t bits[BLOCK] = {1,   2,   4,    8,    16,   32,   64,    128,
                                         256, 512, 1024, 2048, 4096, 8192, 16384, 32768};
    for (uint32_t slot = 0; slot < own->vertex_count; slot++) {
        uint32_t same = 0;
        for (uint32_t s = 0; s < BLOCK; s++)
            same |= other->vertices[s] == own->vertices[slot] ? bits[s] : 0;
        shared[slot] = features_at(other, same);
    }
}

static bool crosses(vec3 from, vec3 to, const vec3 corners[3]) {
    vec3 a = vec3_sub(corners[0], from);
    vec3 b = vec3_sub(corners[1], from);
    vec3 c = vec3_sub(corners[2], from);
    vec3 along = vec3_sub(to, from);
    vec3 normal = vec3_cross(vec3_sub(b, a), vec3_sub(c, a));
    real near_end = vec3_dot(normal, a);
    real far_end = vec3_dot(normal, vec3_sub(a, along));
    /* An edge in the triangle's plane is off it by rounding alone. */
    real least = TUNED(world_rounding) * vec3_length(normal) * (vec3_length(from) + vec3_length(a));
    if (!(real_min(near_end, far_end) < -least && real_max(near_end, far_end) > least))
        return false;
    real sides[3] = {vec3_dot(vec3_cross(a, b), along), vec3_dot(vec3_cross(b, c), along),
                     vec3_dot(vec3_cross(c, a), along)};
    return (sides[0] >= 0 && sides[1] >= 0 && sides[2] >= 0) ||
           (sides[0] <= 0 && sides[1] <= 0 && sides[2] <= 0);
}

static void add_crossings(encounter *e, const patch *other, uint32_t triangle, uint64_t edges) {
    const record *theirs = e->poses[e->held_count].points[0];
    vec3 corners[3];
    for (uint32_t k = 0; k < 3; k++)
        corners[k] = record_xyz(e->poses[0].points[0][e->patch->corners[triangle][k]]);
    chunk *part = e->chunk;
    while (edges) {
        uint32_t edge = take_bit(&edges);
        const uint8_t *ends = other->corners[edge];
        if (crosses(record_xyz(theirs[ends[0]]), record_xyz(theirs[ends[1]]), corners) &&
            twill_touches_reserve(&part->cloth->heap, &part->touches, 1, &part->trouble))
            part->touches.items[part->touches.count++] =
                (touch){.cloth = part->cloth,
                        .other = e->meeting->other,
                        .feature = e->index * FEATURES + triangle,
                        .other_feature = e->held[e->held_count] * FEATURES + edge};
    }
}

/* The features of the other patch that may come within reach of a triangle. */
static uint64_t near_features(const patch *other, const prism_sides *sides) {
    uint64_t near =
        features_at(other, ~sides->below[FACE]) & features_at(other, ~sides->above[FACE]);
    near &= ~EDGE_FEATURES | (features_at(other, ~sides->below[CLOSE_FACE]) &
                              features_at(other, ~sides->above[CLOSE_FACE]));
    for (uint32_t k = 0; k < 3; k++)
        near &= features_at(other, ~sides->above[k]);
    return near;
}

static void meet_triangle(encounter *e, const patch *other, uint32_t t, const prism_sides *sides,
                          uint64_t near, const uint64_t shared[BLOCK]) {
    const uint8_t *parts = e->patch->parts[t];
    const uint8_t *slots = e->patch->corners[FIRST_TRIANGLE + t];
    uint64_t apart = ~(shared[slots[0]] | shared[slots[1]] | shared[slots[2]]);
    if (e->search->goal == FIND_CROSSINGS) {
        add_crossings(e, other, FIRST_TRIANGLE + t, near & apart & EDGE_FEATURES);
        return;
    }
    uint32_t pose = e->held_count;
    add_pairing(&e->waiting[2], FIRST_TRIANGLE + t, pose, near & apart & VERTEX_FEATURES);
    uint64_t at_side[3];
    for (uint32_t k = 0; k < 3; k++)
        at_side[k] = near & features_at(other, ~sides->below[k]);
    /* Within one patch, a pair must not be found from both of its features. */
    bool same = other == e->patch && e->meeting->other == e->chunk->cloth;
    for (uint32_t k = 0; k < 3; k++) {
        uint64_t edges = at_side[k] & ~(shared[slots[k]] | shared[slots[(k + 1) % 3]]);
        add_pairing(&e->waiting[1], parts[k], pose,
                    edges & UINT64_MAX << (same ? parts[k] % FEATURES : FIRST_EDGE));
        uint64_t triangles = at_side[k] & at_side[(k + 2) % 3] & ~shared[slots[k]];
        add_pairing(&e->waiting[0], parts[3 + k], pose, triangles & (same ? 0 : TRIANGLE_FEATURES));
    }
}

void twill_meet_patch(encounter *e, uint32_t other, const box sweep[2]) {
    if (!e->prisms_made)
        make_prisms(e);
    uint32_t triangles = first_bits(e->patch->triangle_count) &
                         e->kernels->overlap(&e->prisms.boxes[0], &e->prisms.boxes[1], NULL, sweep);
    if (!triangles)
        return;
    const patch *theirs = &e->other_patchwork->patches[other];
    patch_pose *pose = &e->poses[e->held_count];
    e->kernels->pose_patch(e->other_sources, theirs->vertices, pose);
    prism_sides sides[BLOCK];
    uint64_t left = e->kernels->cull(&e->prisms, triangles, pose, sides);
    if (!left)
        return;
    e->held[e->held_count] = other;
    uint64_t shared[BLOCK] = {0};
    e->held_patches[e->held_count] = theirs;
    const box rests[2][2] = {{e->patch->rest, e->patch->rest}, {theirs->rest, theirs->rest}};
    if (e->meeting->other == e->chunk->cloth && boxes_meet(rests[0], rests[1]))
        find_shared(e->patch, theirs, shared);
    /* Vertices meet a solid as a whole. */
    uint64_t wanted =
        e->meeting->collider && e->meeting->solid.face_count ? ~TRIANGLE_FEATURES : UINT64_MAX;
    while (left) {
        uint32_t t = take_bit(&left);
        uint64_t near = wanted & near_features(theirs, &sides[t]);
        meet_triangle(e, theirs, t, &sides[t], near, shared);
    }
    if (++e->held_count == HELD_POSES)
        twill_flush_pairs(e);
}
