/* Vertices on convex solids. A patch owns fewer than half of its vertices, so those of several
 * patches wait until they fill the lanes. */
#include "constraints/contact/search.h"

/* A round collider that is larger than the triangles meets only their vertices, each from as far as
 * the triangles there would cut into it. An edge with the slope g, over a surface that curves away
 * by s along it, dips by g^2 / 2s; its other end answers for what lies past its middle. A triangle
 * dips up to 4/3 as far as its edges, and a little more is for rows that give. */
static real sag_at(const contact_pair *t, vec3 axis, real radius) {
    const adjacency *rings = &t->cloth->contact->shared->rings;
    const record *points = t->cloth->particles.start;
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

/* `at` is the vertex in the pair's space, and `longest` its patch's longest edge. */
static void allow_for_sag(const body_pair *m, vec3 at, real longest, contact_pair *t) {
    const solid *s = &m->solid;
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
    const real along = vec3_dot(vec3_sub(at, s->end), s->axis);
    const bool on_shaft = longest / 2 < along && along < s->length - longest / 2;
    const vec3 axis = !on_shaft   ? (vec3){0, 0, 0}
                      : m->turned ? columns_times(m->turns[1], s->axis)
                                  : s->axis;
    const real radius = s->radius + s->taper * real_min(real_max(along, 0), s->length);
    t->skin = real_max(t->skin, sag_at(t, axis, radius));
}

void twill_flush_vertices(narrow_phase *e) {
    const body_pair *m = e->body_pair;
    vertex_queue *queue = &e->vertices;
    twill_cloth *cloth = e->chunk->cloth;
    const uint32_t count = queue->count;
    if (count == 0)
        return;
    queue->count = 0;
    patch_pose pose;
    approach_block found;
    for (uint32_t lane = count; lane < BLOCK; lane++)
        queue->refs[lane] = queue->refs[0];
    e->kernels->pose_patch(e->own_sources, queue->refs, &pose);
    uint64_t lanes = e->kernels->approach_solid(&pose, &m->solid, count, &m->solid_rule, &found);
    pair_list *list = &e->chunk->pairs;
    if (!lanes || !room_for(e, list, BLOCK))
        return;
    const bool round = m->solid.face_count == 0 && e->search->goal == FIND_ROWS;
    while (lanes) {
        const uint32_t lane = take_bit(&lanes);
        const uint32_t feature = queue->features[lane];
        const bool inside = found.distance[lane] < 0;
        contact_pair *t = &list->items[list->count++];
        prefetch(&cloth->contact->first_cached[feature], 1);
        start_collider_pair(cloth, feature, m->body, t);
        t->particles[0] = index_of(queue->refs[lane]);
        t->other_feature = inside ? INSIDE : ON_SOLID;
        t->normal = block_get(&found.normal, lane);
        t->slip = block_get(&found.slip, lane);
        t->height = found.height[lane];
        t->distance = found.distance[lane];
        set_collider_gap(t, m->collider);
        leave_pair_space(m, t);
        if (round)
            allow_for_sag(m, block_get(&pose.at[0], lane),
                          patchwork_of(cloth)->patches[feature / FEATURES].longest, t);
        e->inside |= (uint32_t)(inside && feature / FEATURES == e->index) << feature % FEATURES;
        e->chunk->entered |= inside;
    }
}

void twill_queue_vertices(narrow_phase *e) {
    vertex_queue *queue = &e->vertices;
    for (uint64_t left = first_bits(e->patch->owned_vertices) & ~e->passing; left;) {
        const uint32_t slot = take_bit(&left);
        queue->refs[queue->count] = e->patch->vertices[slot];
        queue->features[queue->count] = e->index * FEATURES + slot;
        if (++queue->count == BLOCK)
            twill_flush_vertices(e);
    }
}
