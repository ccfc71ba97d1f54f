/* Makes pairs of the features that the kernels found near each other, and thins them. */
#include "constraints/contact/recovery.h"
#include "constraints/contact/seams.h"
#include "constraints/contact/search.h"

void twill_start_collider_pair(const narrow_phase *e, uint32_t feature, contact_pair *t) {
    start_collider_pair(e->chunk->cloth, e->index * FEATURES + feature, e->body_pair->body, t);
    for (uint32_t k = 0; k < t->own; k++)
        t->particles[k] =
            index_of(e->patch->vertices[t->own == 1 ? feature : e->patch->corners[feature][k]]);
    set_collider_gap(t, e->body_pair->collider);
}

static bool is_tangled(const island *isle, const contact_pair *t) {
    return t->cloth->contact->crossings && t->other->contact->crossings &&
           twill_is_tangled(contact_of(isle), t);
}

/* Narrows the gap between parts of one cloth that are neighbours. Says whether they need a row. */
static bool limit_own_gap(contact_pair *t, search_goal goal) {
    const twill_pattern *pattern = t->cloth->pattern;
    vec3 apart = {0, 0, 0};
    for (uint32_t i = 0; i < 4; i++)
        apart = vec3_step(apart, t->weights[i], record_xyz(pattern->rest[t->particles[i]]));
    real rest = vec3_length(apart);
    const bool folded = rest < TUNED(fold_reach) * pattern->edge && !lies_flat(t) &&
                        t->distance > (1 - TUNED(still) / 2) * t->skin;
    t->friction = folded ? 0 : t->friction;
    /* Plies that lie on each other in the rest shape are not neighbours. */
    t->skin =
        real_min(t->skin, real_max(TUNED(rest_gap) * rest, TUNED(least_thickness) * pattern->edge));
    if (goal == FIND_ROWS && t->order > real_max(TUNED(rest_gap) * rest, t->skin))
        return false;
    return !twill_is_let_through(t->cloth, t->particles, t->own, 4);
}

/* Flat triangles follow a crease only so closely, and plies that lie nearer than that snag. */
static real crease_gap(const twill_cloth *cloth, uint32_t feature) {
    return TUNED(crease_gap) * cloth->pattern->edge * cloth->contact->turns[feature / FEATURES];
}

/* Says whether the pair counts. */
static bool set_cloth_gap(const search *s, contact_pair *t) {
    const search_goal goal = s->goal;
    const twill_pattern *own = t->cloth->pattern;
    const twill_pattern *other = t->other->pattern;
    t->skin = (thickness_at(own, t->particles[0]) + thickness_at(other, t->particles[3])) / 2;
    t->skin = real_max(t->skin, real_max(crease_gap(t->cloth, t->feature),
                                         crease_gap(t->other, t->other_feature)));
    t->skin *= t->own > 1 ? TUNED(ply_edge_gap) : 1;
    t->core = 0;
    t->friction =
        real_sqrt(friction_at(t->cloth, t->particles[0]) * friction_at(t->other, t->particles[3]));
    if (t->cloth == t->other && !limit_own_gap(t, goal))
        return false;
    /* At a crossing, only a vertex that is on the right side is kept there. */
    return t->distance > 0 &&
           (!is_tangled(s->isle, t) || (goal == FIND_ROWS && t->own == 1 && t->interior &&
                                        !(t->cloth->contact->marks[t->particles[0]] & THROUGH)));
}

/* One side of a pair. */
typedef struct party {
    twill_cloth *cloth;
    uint32_t body;
    const patch *patch;
    uint32_t feature;
} party;

/* The kernels put a vertex first. With `reversed` it is the second party's. */
static void read_pair(party first, party second, const approach_block *found, uint32_t lane,
                      bool reversed, contact_pair *t) {
    uint32_t own = corner_count(first.feature);
    real sign = reversed ? -1 : 1;
    t->cloth = first.cloth;
    t->other = second.cloth;
    t->feature = first.feature;
    t->body = second.body;
    t->other_feature = second.feature;
    t->own = (uint8_t)own;
    for (uint32_t i = 0; i < 4; i++) {
        t->particles[i] = i < own ? feature_vertex(first.patch, first.feature, i)
                                  : feature_vertex(second.patch, second.feature, i - own);
        t->weights[i] = sign * found->weights[(i + reversed) % 4][lane];
    }
    t->normal = vec3_scale(sign, block_get(&found->normal, lane));
    t->slip = vec3_scale(sign, block_get(&found->slip, lane));
    t->height = found->height[lane];
    t->distance = found->distance[lane];
    t->order = found->order[lane];
    t->untangling = false;
    t->interior = found->interior >> lane & 1;
    t->cached =
        own > 1 ? find_cached(t->cloth->contact, t->feature, t->body, t->other_feature) : NONE;
}

void twill_add_pairs(narrow_phase *e, const pair_queue *queue, const approach_block *found,
                     uint32_t lanes) {
    const body_pair *m = e->body_pair;
    chunk *part = e->chunk;
    for (uint64_t left = lanes; left;) {
        uint32_t lane = take_bit(&left);
        uint32_t index = e->held[queue->poses[lane]];
        party own = {part->cloth, CLOTH_BODY | part->cloth->index, e->patch,
                     e->index * FEATURES + queue->own[lane]};
        party other = {m->other, m->body, &e->other_patchwork->patches[index],
                       index * FEATURES + queue->others[lane]};
        uint32_t corners = corner_count(own.feature);
        bool shared = m->other && corners != 2 && e->search->goal == FIND_ROWS;
        pair_list *list = shared ? &part->vertex_pairs : &part->pairs;
        contact_pair *t = room_for(e, list, 1);
        if (!t)
            return;
        if (m->other && corners == 3)
            read_pair(other, own, found, lane, false, t);
        else
            read_pair(own, other, found, lane, corners == 3, t);
        t->group = shared ? t->cloth->contact->first + t->particles[0] : queue->own[lane];
        list->count += !m->other || set_cloth_gap(e->search, t);
    }
}

/* A second row is for a contact from another side. Beyond a feature's border that is only certain
 * if it faces the other way: it could be the same surface, seen from further along. */
static bool from_another_side(const contact_pair *t, const contact_pair *first) {
    return vec3_dot(t->normal, first->normal) < (t->interior ? TUNED(same_contact) : 0);
}

void twill_rank_pairs(const pair_list *list, uint32_t first, uint32_t rank, rivalry *groups) {
    for (uint32_t i = first; i < list->count; i++) {
        const contact_pair *t = &list->items[i];
        const contact_pair **won = groups[t->group].winners;
        if ((rank == 0 || (t != won[0] && from_another_side(t, won[0]))) &&
            (!won[rank] || t->order < won[rank]->order))
            won[rank] = t;
    }
}

void twill_keep_winners(pair_list *list, uint32_t first, const rivalry *groups) {
    uint32_t kept = first;
    for (uint32_t i = first; i < list->count; i++) {
        contact_pair *t = &list->items[i];
        const contact_pair *const *won = groups[t->group].winners;
        t->nearest = won[0] == t;
        if (won[0] == t || won[1] == t || t->cached != NONE)
            list->items[kept++] = *t;
    }
    list->count = kept;
}

static bool has_end_inside(const narrow_phase *e, const contact_pair *t) {
    const cloth_contact *c = t->cloth->contact;
    if (features_at(e->patch, e->inside | e->passing) & bit(t->feature % FEATURES))
        return true;
    for (uint32_t i = 0; c->inside && t->own > 1 && i < t->own; i++)
        if (find_cached(c, c->shared->patchwork.feature_of[t->particles[i]], t->body, INSIDE) !=
            NONE)
            return true;
    return false;
}

static surroundings surroundings_of(const twill_collider *collider, const contact_pair *t) {
    uint32_t vertices[3] = {t->particles[3]};
    uint32_t count = 0;
    for (uint32_t i = t->own; i < 4; i++)
        if (t->weights[i] < -TUNED(world_rounding))
            vertices[count++] = t->particles[i];
    return twill_collider_surroundings(collider, vertices, count ? count : 1, t->normal);
}

/* Says whether a pair on a collider's triangles counts, and may change it. */
static bool faces_cloth(narrow_phase *e, contact_pair *t) {
    const twill_collider *collider = e->body_pair->collider;
    bool for_rows = e->search->goal == FIND_ROWS;
    if (!collider->closed && (t->own == 1 || !for_rows))
        return true;
    surroundings around = surroundings_of(collider, t);
    if (!collider->closed || vec3_dot(around.outward, t->normal) > -TUNED(ridge_slope))
        return !for_rows || t->own == 1 || t->cached != NONE || around.rise < TUNED(ridge_slope);
    return for_rows && t->nearest && t->own == 1 && twill_lead_out(e, t->feature % FEATURES, t);
}

static bool complete_on_collider(narrow_phase *e, contact_pair *t) {
    const twill_collider *collider = e->body_pair->collider;
    if (has_end_inside(e, t) || (collider->triangle_count && !faces_cloth(e, t)))
        return false;
    if (t->other_feature == INSIDE)
        return true;
    set_collider_gap(t, collider);
    for (uint32_t i = t->own; collider->most_radius > 0 && i < 4; i++)
        t->core -= t->weights[i] * collider->points[0][t->particles[i]].w;
    leave_pair_space(e->body_pair, t);
    return true;
}

void twill_complete_pairs(narrow_phase *e, uint32_t first) {
    pair_list *list = &e->chunk->pairs;
    if (e->search->goal == FIND_ROWS) {
        rivalry groups[FEATURES];
        for (uint32_t i = first; i < list->count; i++)
            groups[list->items[i].group] = (rivalry){{NULL, NULL}};
        twill_rank_pairs(list, first, 0, groups);
        twill_rank_pairs(list, first, 1, groups);
        twill_keep_winners(list, first, groups);
    }
    if (!e->body_pair->collider)
        return;
    uint32_t kept = first;
    for (uint32_t i = first; i < list->count; i++)
        if (complete_on_collider(e, &list->items[i]))
            list->items[kept++] = list->items[i];
    list->count = kept;
}
