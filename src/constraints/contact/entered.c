/* What has entered what at the start of a substep: vertices inside a mesh, and edges through
 * triangles. */
#include "constraints/contact/search.h"

/* How far a point of the collider moves in the substep. */
static vec3 move_of(const narrow_phase *e, uint32_t vertex) {
    return vec3_sub(source_point(&e->other_sources[1], vertex),
                    source_point(&e->other_sources[0], vertex));
}

static vec3 own_move(const narrow_phase *e, uint32_t slot) {
    return vec3_sub(record_xyz(e->poses[0].points[1][slot]),
                    record_xyz(e->poses[0].points[0][slot]));
}

bool twill_lead_out(narrow_phase *e, uint32_t slot, contact_pair *t) {
    const body_pair *m = e->body_pair;
    twill_pose_own_patch(e);
    way_out out;
    if (e->passing >> slot & 1 ||
        !twill_collider_holds(m->collider, m->times[0],
                              vec3_add(block_get(&e->poses[0].at[0], slot), m->base), &out))
        return false;
    twill_start_collider_pair(e, slot, t);
    t->other_feature = INSIDE;
    t->normal = out.normal;
    t->height = t->distance = -out.depth;
    t->slip = own_move(e, slot);
    for (uint32_t k = 0; k < 3; k++)
        t->slip = vec3_step(t->slip, -out.weights[k], move_of(e, out.vertices[k]));
    leave_pair_space(m, t);
    e->inside |= 1U << slot;
    e->chunk->entered = true;
    return true;
}

void twill_add_inside_pairs(narrow_phase *e) {
    const cloth_contact *c = e->chunk->cloth->contact;
    const bool unknown =
        e->search->isle->substep == 0 && (c->fresh || e->body_pair->collider->fresh);
    pair_list *list = &e->chunk->pairs;
    if (e->search->goal != FIND_ROWS || !(unknown || c->marked & SUSPECT) ||
        !room_for(e, list, BLOCK))
        return;
    for (uint32_t slot = 0; slot < e->patch->owned_vertices; slot++)
        if (unknown || c->marks[index_of(e->patch->vertices[slot])] & SUSPECT)
            list->count += twill_lead_out(e, slot, &list->items[list->count]);
}

/* Where an edge goes through a triangle. */
typedef struct passage {
    real weights[3]; /* of the corners */
    real heights[2]; /* of the ends, along `normal` */
    vec3 normal;
} passage;

static bool passes_through(vec3 from, vec3 to, const vec3 corners[3], passage *found) {
    const vec3 arms[3] = {vec3_sub(corners[0], from), vec3_sub(corners[1], from),
                          vec3_sub(corners[2], from)};
    const vec3 along = vec3_sub(to, from);
    real *sides = found->weights;
    for (uint32_t k = 0; k < 3; k++)
        sides[k] = vec3_dot(vec3_cross(arms[(k + 1) % 3], arms[(k + 2) % 3]), along);
    if (!((sides[0] >= 0 && sides[1] >= 0 && sides[2] >= 0) ||
          (sides[0] <= 0 && sides[1] <= 0 && sides[2] <= 0)))
        return false;
    found->normal = vec3_unit(vec3_cross(vec3_sub(arms[1], arms[0]), vec3_sub(arms[2], arms[0])));
    found->heights[0] = -vec3_dot(found->normal, arms[0]);
    found->heights[1] = found->heights[0] + vec3_dot(found->normal, along);
    /* An edge in the triangle's plane is off it by rounding alone. */
    const real least = TUNED(world_rounding) * (vec3_length(from) + vec3_length(arms[0]));
    const real sum = sides[0] + sides[1] + sides[2];
    if (!(real_min(found->heights[0], found->heights[1]) < -least &&
          real_max(found->heights[0], found->heights[1]) > least && sum != 0))
        return false;
    for (uint32_t k = 0; k < 3; k++)
        sides[k] /= sum;
    return true;
}

/* A triangle has one pair, at the edge that sticks out farthest, with the mean of all their
 * normals. The core of a round collider has no normal. */
static void add_piercing(narrow_phase *e, uint32_t triangle, const uint32_t ends[2],
                         const passage *found) {
    const twill_collider *collider = e->body_pair->collider;
    contact_pair *t = &e->piercings[triangle];
    if (!(e->pierced >> triangle & 1)) {
        twill_start_collider_pair(e, FIRST_TRIANGLE + triangle, t);
        e->piercing_counts[triangle] = 0;
        e->pierced |= 1U << triangle;
    }
    const vec3 outward = collider->triangle_count
                             ? twill_collider_surroundings(collider, ends, 2, found->normal).outward
                             : (vec3){0, 0, 0};
    const real depth =
        real_abs(found->heights[vec3_dot(outward, found->normal) * found->heights[1] > 0]);
    t->normal = vec3_add(t->normal, outward);
    e->piercing_counts[triangle]++;
    if (-depth > t->height)
        return;
    t->height = t->distance = -depth;
    const real share = found->heights[0] / (found->heights[0] - found->heights[1]);
    t->slip = vec3_scale(-1, vec3_blend(move_of(e, ends[0]), move_of(e, ends[1]), share));
    for (uint32_t k = 0; k < 3; k++) {
        t->weights[k] = found->weights[k];
        t->slip = vec3_step(t->slip, t->weights[k],
                            own_move(e, e->patch->corners[FIRST_TRIANGLE + triangle][k]));
    }
}

void twill_try_crossing(narrow_phase *e, uint32_t triangle, uint32_t edge) {
    if (e->passing && features_at(e->patch, e->passing) & bit(FIRST_TRIANGLE + triangle))
        return;
    const patch *other = e->held_patches[e->held_count];
    const record *theirs = e->poses[e->held_count].points[0];
    vec3 corners[3];
    for (uint32_t k = 0; k < 3; k++)
        corners[k] =
            record_xyz(e->poses[0].points[0][e->patch->corners[FIRST_TRIANGLE + triangle][k]]);
    passage found;
    if (!passes_through(record_xyz(theirs[other->corners[edge][0]]),
                        record_xyz(theirs[other->corners[edge][1]]), corners, &found))
        return;
    pair_list *list = &e->chunk->pairs;
    const uint32_t ends[2] = {feature_vertex(other, edge, 0), feature_vertex(other, edge, 1)};
    if (e->body_pair->collider)
        add_piercing(e, triangle, ends, &found);
    else if (room_for(e, list, 1))
        list->items[list->count++] =
            (contact_pair){.cloth = e->chunk->cloth,
                           .other = e->body_pair->other,
                           .feature = e->index * FEATURES + FIRST_TRIANGLE + triangle,
                           .other_feature = e->held[e->held_count] * FEATURES + edge};
}

void twill_add_piercings(narrow_phase *e) {
    pair_list *list = &e->chunk->pairs;
    for (uint64_t left = e->pierced; left && room_for(e, list, 1);) {
        const uint32_t triangle = take_bit(&left);
        contact_pair *t = &list->items[list->count++];
        *t = e->piercings[triangle];
        t->other_feature = INSIDE;
        t->cached = find_cached(t->cloth->contact, t->feature, t->body, INSIDE);
        t->normal = vec3_scale(1 / e->piercing_counts[triangle], t->normal);
        leave_pair_space(e->body_pair, t);
        e->chunk->entered = true;
    }
    e->pierced = 0;
}
