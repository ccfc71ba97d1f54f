/* Turns the pairs that were found into pairs. */
#include "constraints/contact/recovery.h"
#include "constraints/contact/seams.h"
#include "constraints/contact/search.h"

static void set_collider_gap(contact_pair *t, const twill_collider *collider) {
    const twill_pattern *pattern = t->cloth->pattern;
    t->skin = thickness_at(pattern, t->particles[0]) / 2 * (t->own > 1 ? TUNED(edge_gap) : 1);
    t->friction = real_sqrt(friction_at(t->cloth, t->particles[0]) * collider->friction);
    t->core = 0;
}

void twill_start_collider_pair(const narrow_phase *e, uint32_t feature, contact_pair *t) {
    static const contact_pair blank = {.weights = {1}, .cached = NONE};
    *t = blank;
    t->cloth = e->chunk->cloth;
    t->feature = e->index * FEATURES + feature;
    t->body = e->body_pair->body;
    t->own = (uint8_t)corner_count(feature);
    for (uint32_t k = 0; k < t->own; k++)
        t->particles[k] =
            index_of(e->patch->vertices[t->own == 1 ? feature : e->patch->corners[feature][k]]);
    set_collider_gap(t, e->body_pair->collider);
}

/* A round collider that is larger than the triangles meets only their vertices, each from as far as
 * the triangles there would cut into it. An edge with the slope g, over a surface that curves away
 * by s along it, dips by g^2 / 2s; its other end answers for what lies past its middle. A triangle
 * dips up to 4/3 as far as its edges, and a little more is for rows that give. */
static real sag_at(const narrow_phase *e, const contact_pair *t, vec3 axis, real radius) {
    const adjacency *rings = &t->cloth->contact->shared->rings;
    const record *points = e->chunk->cloth->particles.start;
    const uint32_t own = t->particles[0];
    real most = 0;
    for (uint32_t i = rings->starts[own]; i < rings->starts[own + 1]; i++) {
        const vec3 edge = vec3_sub(record_xyz(points[rings->items[i]]), record_xyz(points[own]));
        const real slope = vec3_dot(edge, t->normal);
        const real along = vec3_dot(edge, axis);
        const real across =
            real_max(vec3_dot(edge, edge) - along * along - slope * slope, NO_LENGTH);
        const real fall = real_min(real_max(-slope * radius, 0), across / 2);
        most = real_max(fall * fall / across, most);
    }
    return REAL(0.75) * most / radius;
}

static void allow_for_sag(const narrow_phase *e, contact_pair *t) {
    const body_pair *m = e->body_pair;
    const solid *s = &m->solid;
    const real longest = e->patch->longest;
    if (m->collider->least_radius < longest)
        return;
    const real most = longest * longest / (5 * m->collider->least_radius);
    if (most < t->skin)
        return;
    /* A vertex that stays well clear is not worth the sum. */
    if (t->height + real_min(vec3_dot(t->normal, t->slip), 0) > REAL(1.25) * most) {
        t->skin = most;
        return;
    }
    const real along =
        vec3_dot(vec3_sub(block_get(&e->poses[0].at[0], t->feature % FEATURES), s->end), s->axis);
    const bool on_shaft = longest / 2 < along && along < s->length - longest / 2;
    const vec3 axis = !on_shaft   ? (vec3){0, 0, 0}
                      : m->turned ? columns_times(m->turns[1], s->axis)
                                  : s->axis;
    const real radius = s->radius + s->taper * real_min(real_max(along, 0), s->length);
    t->skin = real_max(t->skin, sag_at(e, t, axis, radius));
}

void twill_add_solid_pairs(narrow_phase *e) {
    const body_pair *m = e->body_pair;
    if (e->patch->owned_vertices == 0)
        return;
    twill_pose_own_patch(e);
    approach_block found;
    uint64_t lanes = e->kernels->approach_solid(&e->poses[0], &m->solid, e->patch->owned_vertices,
                                                &m->solid_rule, &found);
    lanes &= ~(uint64_t)e->passing;
    pair_list *list = &e->chunk->pairs;
    if (!lanes || !room_for(e, list, BLOCK))
        return;
    while (lanes) {
        uint32_t slot = take_bit(&lanes);
        contact_pair *t = &list->items[list->count++];
        twill_start_collider_pair(e, slot, t);
        t->normal = block_get(&found.normal, slot);
        t->slip = block_get(&found.slip, slot);
        t->height = found.height[slot];
        t->distance = found.distance[slot];
        t->other_feature = t->distance < 0 ? INSIDE : ON_SOLID;
        e->inside |= (uint32_t)(t->distance < 0) << slot;
        e->chunk->entered |= t->distance < 0;
        leave_pair_space(m, t);
        if (m->solid.face_count == 0 && e->search->goal == FIND_ROWS)
            allow_for_sag(e, t);
    }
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

void twill_reduce_pairs(pair_list *list, uint32_t first, uint32_t (*winners)[2]) {
    contact_pair *items = list->items;
    for (uint32_t i = first; i < list->count; i++)
        winners[items[i].group][0] = winners[items[i].group][1] = NONE;
    for (uint32_t rank = 0; rank < 2; rank++) {
        for (uint32_t i = first; i < list->count; i++) {
            uint32_t *won = winners[items[i].group];
            if ((rank == 0 || from_another_side(&items[i], &items[won[0]])) &&
                (won[rank] == NONE || items[i].order < items[won[rank]].order))
                won[rank] = i;
        }
    }
    uint32_t kept = first;
    for (uint32_t i = first; i < list->count; i++) {
        const uint32_t *won = winners[items[i].group];
        items[i].nearest = won[0] == i;
        if (won[0] == i || won[1] == i || items[i].cached != NONE)
            items[kept++] = items[i];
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
    uint32_t winners[FEATURES][2];
    if (e->search->goal == FIND_ROWS)
        twill_reduce_pairs(list, first, winners);
    if (!e->body_pair->collider)
        return;
    uint32_t kept = first;
    for (uint32_t i = first; i < list->count; i++)
        if (complete_on_collider(e, &list->items[i]))
            list->items[kept++] = list->items[i];
    list->count = kept;
}
