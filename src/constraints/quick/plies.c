/* Finds the particles of cloth that are beside each particle, and makes their rows. A pair belongs
 * to the earlier of its two clusters. */
#include "constraints/quick/rows.h"
#include "constraints/rope.h"

static bool may_meet(const twill_cloth *a, const twill_cloth *b) {
    if (!takes_part(b) || !(is_quick(a) || is_quick(b)))
        return false;
    const real reach = real_sqrt(QUICK(margin) * (a->quick->widest + b->quick->widest));
    const vec3 shift = place_sub(a->origin, b->origin);
    const box own[2] = {box_grow(box_shift(a->quick->trees[0].bounds, shift), reach),
                        box_grow(box_shift(a->quick->trees[1].bounds, shift), reach)};
    return a == b ||
           (a->settings.layers & b->settings.layers &&
            boxes_meet(own, (const box[]){b->quick->trees[0].bounds, b->quick->trees[1].bounds}));
}

void twill_list_partners(const island *isle, uint32_t place_in_island) {
    twill_cloth *cloth = isle->cloths[place_in_island];
    cloth_quick *q = cloth->quick;
    q->partner_count = 0;
    for (uint32_t k = place_in_island; k < isle->cloth_count; k++) {
        if (!may_meet(cloth, isle->cloths[k]))
            continue;
        if (!twill_heap_reserve(&cloth->heap, &q->partners, q->partner_count + 1,
                                sizeof(twill_cloth *))) {
            q->starved = true;
            return;
        }
        q->partners[q->partner_count++] = isle->cloths[k];
    }
}

/* One cluster's search. */
typedef struct ply_search {
    const island *isle;
    twill_cloth *cloth, *other;
    uint32_t index;
    uint32_t clusters_left, pairs_left;
    contact_index last;
    cluster_pair pair;
    row_plan
        idle[MOST_PAIRS]; /* unlikely to press. They go last, where whole lanes can skip them */
    uint32_t idle_count;
} ply_search;

static const quick_contact *recall(const ply_search *s, const row_plan *plan) {
    const quick_contact *contacts = s->cloth->quick->clusters[s->index].contacts;
    for (uint32_t at = s->last.first[plan->lane]; at; at = s->last.next[at - 1])
        if (contacts[at - 1].other == plan->other_particle && contacts[at - 1].body == plan->body)
            return &contacts[at - 1];
    return NULL;
}

static row_plan plan_pair(const ply_search *s, uint32_t lane, uint32_t other_slot) {
    const uint32_t index = other_slot / BLOCK;
    const uint32_t l = other_slot % BLOCK;
    const real frictions[2] = {friction_in(s->cloth, s->index, lane),
                               friction_in(s->other, index, l)};
    const real stretch =
        real_max(s->pair.own->stretch[lane], s->other->quick->clusters[index].pose.stretch[l]);
    return (row_plan){.other = s->other,
                      .lane = lane,
                      .body = CLOTH_BODY | s->other->index,
                      .other_particle = particle_at(s->other, index, l),
                      .firmness = firmness_at(stretch),
                      .friction = frictions[0] == frictions[1]
                                      ? frictions[0]
                                      : real_sqrt(frictions[0] * frictions[1])};
}

/* How far apart a pair is along its normal, at one end of the substep. */
static real height_of(const ply_search *s, const row_plan *plan, uint32_t other_slot,
                      uint32_t end) {
    const cluster_pose *theirs = &s->other->quick->clusters[other_slot / BLOCK].pose;
    const vec3 there = vec3_add(block_get(&theirs->at[end], other_slot % BLOCK), s->pair.shift);
    return vec3_dot(plan->normal, vec3_sub(block_get(&s->pair.own->at[end], plan->lane), there));
}

static bool joins_ropes(const ply_search *s) {
    return s->cloth->pattern->rope && s->other->pattern->rope;
}

/* Beads would slip between each other. So two ropes' particles may close only by the room between
 * their segments, along the normal of those, which keeps the side that it had. Gives false if the
 * segments are nearest at other particles. */
static bool meet_segments(const ply_search *s, row_plan *plan, uint32_t other_slot) {
    rope_gap near = twill_rope_gap(s->cloth, particle_at(s->cloth, s->index, plan->lane), s->other,
                                   plan->other_particle);
    const real radii = rope_radius(s->cloth->pattern) + rope_radius(s->other->pattern);
    if (plan->last && vec3_dot(plan->last->normal, near.normal) < -QUICK(same_side))
        near = (rope_gap){vec3_scale(-1, near.normal), -near.centers};
    plan->normal = near.normal;
    plan->gap = height_of(s, plan, other_slot, 0) - (near.centers - radii);
    return real_abs(near.centers) < UNLIMITED;
}

static void add_pair(ply_search *s, uint32_t other_index, const near_pair *found) {
    const uint32_t other_slot = other_index * BLOCK + found->other;
    row_plan plan = plan_pair(s, found->lane, other_slot);
    if (s->other != s->cloth && is_fastened(s->other, plan.other_particle) &&
        is_fastened(s->cloth, particle_at(s->cloth, s->index, plan.lane)))
        return;
    plan.last = recall(s, &plan);

    /* Deep in each other, the shapes no longer say which side is which. */
    const bool lost = plan.last && found->overlap < 1 &&
                      vec3_dot(plan.last->normal, found->normal) < QUICK(same_side);
    plan.normal = lost ? plan.last->normal : found->normal;
    plan.gap = lost ? plan.last->gap : found->gap;
    if (joins_ropes(s) && !meet_segments(s, &plan, other_slot))
        return;
    plan.height = height_of(s, &plan, other_slot, 0);
    if (plan.last || height_of(s, &plan, other_slot, 1) < plan.gap)
        twill_add_row(s->isle, s->cloth, s->index, &plan);
    else
        s->idle[s->idle_count++] = plan;
}

/* Two calm clusters are searched only in a step's first substep. After it, what pressed goes on. */
static bool goes_on(const ply_search *s, uint32_t other_index) {
    return s->isle->substep > 0 && !joins_ropes(s) && s->cloth->quick->clusters[s->index].calm &&
           s->other->quick->clusters[other_index].calm;
}

static void carry_pairs(ply_search *s) {
    const cluster *own = &s->cloth->quick->clusters[s->index];
    for (uint32_t n = 0; n < own->contact_count && s->pairs_left > 0; n++) {
        const quick_contact *c = &own->contacts[n];
        if (c->body != (CLOTH_BODY | s->other->index))
            continue;
        const uint32_t other_slot = s->other->quick->shared->slot_of[c->other];
        if (!goes_on(s, other_slot / BLOCK))
            continue;
        row_plan plan = plan_pair(s, c->lane, other_slot);
        plan.last = c;
        plan.normal = c->normal;
        plan.gap = c->gap;
        plan.height = height_of(s, &plan, other_slot, 0);
        twill_add_row(s->isle, s->cloth, s->index, &plan);
        s->pairs_left--;
    }
}

static const uint16_t *allowed_pairs(const ply_search *s, uint32_t other_index,
                                     uint16_t room[BLOCK]) {
    const clustering *shared = s->cloth->quick->shared;
    for (uint32_t m = shared->mask_starts[s->index];
         s->other == s->cloth && m < shared->mask_starts[s->index + 1]; m++)
        if (shared->masks[m].cluster == other_index)
            return shared->masks[m].allowed;
    const uint32_t own = live_lanes(shared, s->index);
    const uint32_t theirs = live_lanes(s->other->quick->shared, other_index);
    for (uint32_t l = 0; l < BLOCK; l++)
        room[l] = (uint16_t)(theirs >> l & 1 ? own : 0);
    return room;
}

static void meet_cluster(ply_search *s, uint32_t other_index) {
    const cloth_quick *q = s->cloth->quick;
    const cluster *theirs = &s->other->quick->clusters[other_index];
    const real reach = real_sqrt(QUICK(margin) * (q->clusters[s->index].widest + theirs->widest));
    uint16_t room[BLOCK];
    near_pair found[MOST_PAIRS];
    s->pair.other = &theirs->pose;
    s->pair.allowed = allowed_pairs(s, other_index, room);
    for (uint32_t e = 0; e < 2; e++)
        s->pair.sweep[e] = box_grow(tree_leaf(&q->trees[e], s->index), reach);
    const uint32_t count =
        s->isle->world->kernels.quick.meet_clusters(&s->pair, found, s->pairs_left);
    s->pairs_left -= count;
    s->clusters_left--;
    for (uint32_t i = 0; i < count; i++)
        add_pair(s, other_index, &found[i]);
}

void twill_add_ply_rows(const island *isle, twill_cloth *cloth, uint32_t index) {
    const cloth_quick *q = cloth->quick;
    const cluster *own = &q->clusters[index];
    ply_search s;
    s.isle = isle;
    s.cloth = cloth;
    s.index = index;
    s.clusters_left = MOST_CLUSTERS;
    s.pairs_left = MOST_PAIRS;
    s.idle_count = 0;
    s.pair = (cluster_pair){.own = &own->pose, .margin = QUICK(margin)};
    twill_index_contacts(own, &s.last);
    for (uint32_t k = 0; k < q->partner_count; k++) {
        s.other = q->partners[k];
        s.pair.shift = place_sub(s.other->origin, cloth->origin);
        const cloth_quick *theirs = s.other->quick;
        const real reach = real_sqrt(QUICK(margin) * (own->widest + theirs->widest));
        box sweep[2];
        for (uint32_t e = 0; e < 2; e++)
            sweep[e] = box_grow(
                box_shift(tree_leaf(&q->trees[e], index), vec3_scale(-1, s.pair.shift)), reach);
        if (isle->substep > 0 && own->calm)
            carry_pairs(&s);
        tree_walk walk;
        twill_tree_walk(&walk, &isle->world->kernels.contact,
                        (moving_tree){&theirs->trees[0], &theirs->trees[1], NULL}, sweep,
                        s.other == cloth ? index : 0);
        for (uint32_t leaf = 0;
             s.clusters_left > 0 && s.pairs_left > 0 && twill_tree_next(&walk, &leaf);)
            if (!goes_on(&s, leaf))
                meet_cluster(&s, leaf);
    }
    q->clusters[index].capped |= s.clusters_left == 0 || s.pairs_left == 0;
    for (uint32_t i = 0; i < s.idle_count; i++)
        twill_add_row(isle, cloth, index, &s.idle[i]);
}
