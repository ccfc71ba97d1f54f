/* Finds the surfaces of colliders that are beside each particle. Each search starts from nothing,
 * so no forced move can leave a particle on a wrong side for good. */
#include "constraints/quick/encounter.h"

static bool plain_turn(quat turn) {
    return vec3_dot(turn.v, turn.v) == 0;
}

static nearby describe(const island *isle, const twill_cloth *cloth,
                       const twill_collider *collider) {
    nearby near = {.collider = collider, .bounds = box_grow(box_at((vec3){0, 0, 0}), UNLIMITED)};
    const rigid *ends = collider->poses;
    rigid poses[2];
    for (uint32_t e = 0; e < 2; e++) {
        near.times[e] =
            (real)(isle->substep + e * cloth->quick->stride) / (real)isle->budget.substeps;
        poses[e] = collider_pose(collider, near.times[e]);
        undoing_rows(poses[e].turn, near.turns[e]);
        near.shifts[e] = place_sub(cloth->origin, poses[e].origin);
    }
    near.drift = place_sub(poses[1].origin, poses[0].origin);
    near.turned = !plain_turn(ends[0].turn) || !plain_turn(ends[1].turn);
    near.turning = !same_pose(&(rigid){.turn = ends[0].turn}, &(rigid){.turn = ends[1].turn});
    if (collider->shape != TWILL_SHAPE_PLANE)
        near.bounds = box_union(twill_collider_bounds(collider, near.times[0], cloth->origin),
                                twill_collider_bounds(collider, near.times[1], cloth->origin));
    return near;
}

/* Around a box of the cloth's trees, as far as the search looks ahead. */
static box looked_over(const cloth_quick *q, box start, box end) {
    return box_grow(box_union(start, box_blend(start, end, (real)q->stride)), q->shared->reach);
}

void twill_list_colliders(const island *isle, twill_cloth *cloth) {
    const world_contact *w = isle->world->contact;
    cloth_quick *q = cloth->quick;
    q->collider_count = 0;
    if (!is_quick(cloth) || !w || w->collider_count == 0)
        return;
    const box own = looked_over(q, q->trees[0].bounds, q->trees[1].bounds);
    const box bounds = box_shift(own, place_sub(cloth->origin, (place){0, 0, 0}));
    tree_walk walk;
    twill_tree_walk(&walk, &isle->world->kernels.contact, (moving_tree){&w->tree, &w->tree, NULL},
                    (const box[]){bounds, bounds}, 0);
    for (uint32_t leaf = 0; twill_tree_next(&walk, &leaf);) {
        const twill_collider *collider = w->colliders[w->order[leaf].item];
        if (!(collider->layers & cloth->settings.layers))
            continue;
        if (!RESERVE(&cloth->heap, q->colliders, q->collider_count + 1)) {
            q->starved = true;
            return;
        }
        /* In the order of creation, since the tree's is no part of the state. */
        uint32_t at = q->collider_count++;
        for (; at > 0 && q->colliders[at - 1].collider->index > collider->index; at--)
            q->colliders[at] = q->colliders[at - 1];
        q->colliders[at] = describe(isle, cloth, collider);
    }
}

void twill_offer_touch(const encounter *e, uint32_t lane, vec3 normal, real distance, vec3 move) {
    const nearby *near = e->near;
    cluster *own = e->own;
    if (!own->touches && !RESERVE(&e->cloth->heap, own->touches, TOUCHES * BLOCK)) {
        own->starved = true;
        return;
    }
    if (near->turned)
        move = columns_times(near->turns[1], move);
    if (near->turning) {
        const vec3 foot = vec3_step(block_get(&e->from.at[0], lane), -distance, normal);
        move = vec3_add(move, vec3_sub(columns_times(near->turns[1], foot),
                                       columns_times(near->turns[0], foot)));
    }
    const real stride = (real)e->cloth->quick->stride;
    const vec3 start = block_get(&own->pose.at[0], lane);
    touch made = {.normal = near->turned ? columns_times(near->turns[0], normal) : normal,
                  .move = vec3_scale(1 / stride, vec3_add(move, near->drift)),
                  .from = start,
                  .distance = distance,
                  .collider = near->collider->index};
    const vec3 path = vec3_sub(vec3_sub(block_get(&own->pose.at[1], lane), start), made.move);
    made.urgency = distance + stride * real_min(vec3_dot(made.normal, path), 0);

    touch *held = touches_of(own, lane);
    const uint32_t count = own->touch_counts[lane];
    uint32_t at = 0;
    while (at < count && !(vec3_dot(held[at].normal, made.normal) > 1 - QUICK(tie_break)))
        at++;
    at = at < TOUCHES ? at : TOUCHES - 1;
    if (at < count && !(made.urgency < held[at].urgency))
        return;
    own->touch_counts[lane] = (uint8_t)(count + (at == count));
    own->touching |= 1U << lane;
    for (; at > 0 && made.urgency < held[at - 1].urgency; at--)
        held[at] = held[at - 1];
    held[at] = made;
}

static void touch_solid(const encounter *e) {
    real distances[BLOCK];
    vec3_block normals;
    uint64_t lanes =
        e->kernels->quick.touch_solid(&e->from, &e->near->collider->solid, distances, &normals);
    while (lanes) {
        const uint32_t l = take_bit(&lanes);
        twill_offer_touch(e, l, block_get(&normals, l), distances[l], (vec3){0, 0, 0});
    }
}

/* A particle looks as far as an edge could reach into a collider, or as deep as it was inside. */
static void set_reach(encounter *e, uint32_t index) {
    const clustering *shared = e->cloth->quick->shared;
    const cluster *own = e->own;
    const uint32_t passing =
        passing_lanes(e->cloth, shared->layouts[index].own, BLOCK, e->near->collider->layers);
    const uint32_t looking = live_lanes(shared, index) & ~own->held & ~passing;
    real depths[BLOCK] = {0};
    for (uint32_t n = 0; n < own->contact_count && !(own->contacts[n].body & CLOTH_BODY); n++) {
        const quick_contact *c = &own->contacts[n];
        if (c->body == e->near->collider->index)
            depths[c->lane] = real_max(c->lack - c->gap, depths[c->lane]);
    }
    for (uint32_t l = 0; l < BLOCK; l++) {
        const real reach =
            (QUICK(mesh_gap) + QUICK(margin) - 1) * shared->layouts[index].longest[l] +
            shared->fabrics[index].skin[l] + depths[l];
        e->from.reach[l] = looking >> l & 1 ? reach * reach : -1;
    }
}

static void place_probe(encounter *e, const box bounds[2]) {
    const nearby *near = e->near;
    const cluster_pose *pose = &e->own->pose;
    for (uint32_t end = 0; end < 2; end++) {
        const real ahead = (real)(end * e->cloth->quick->stride);
        const vec3 shift = near->shifts[end];
        const vec3 rows[3] = {near->turns[end][0], near->turns[end][1], near->turns[end][2]};
        vec3_block moved;
        for (uint32_t l = 0; l < BLOCK; l++) {
            const vec3 at =
                vec3_blend(block_get(&pose->at[0], l), block_get(&pose->at[1], l), ahead);
            block_set(&moved, l, rows_times(rows, vec3_add(at, shift)));
        }
        e->from.at[end] = moved;
        const box own = box_blend(bounds[0], bounds[1], ahead);
        const vec3 sizes[3] = {vec3_abs(rows[0]), vec3_abs(rows[1]), vec3_abs(rows[2])};
        const vec3 center = rows_times(rows, vec3_add(box_center(own), shift));
        const vec3 half = rows_times(sizes, vec3_abs(vec3_sub(own.high, box_center(own))));
        e->sweep[end] = (box){vec3_sub(center, half), vec3_add(center, half)};
    }
}

static bool may_touch(const nearby *near, box bounds) {
    if (near->collider->shape != TWILL_SHAPE_PLANE)
        return boxes_overlap(bounds, near->bounds);
    const record face = near->collider->solid.faces[0];
    const vec3 center = box_center(bounds);
    bool reached = false;
    for (uint32_t end = 0; end < 2; end++) {
        const vec3 normal = columns_times(near->turns[end], record_xyz(face));
        reached |= vec3_dot(normal, vec3_add(center, near->shifts[end])) - face.w <
                   vec3_dot(vec3_abs(normal), vec3_sub(bounds.high, center));
    }
    return reached;
}

static void search(const island *isle, twill_cloth *cloth, uint32_t index) {
    const cloth_quick *q = cloth->quick;
    const box ends[2] = {tree_leaf(&q->trees[0], index), tree_leaf(&q->trees[1], index)};
    const box bounds = looked_over(q, ends[0], ends[1]);
    encounter e;
    e.cloth = cloth;
    e.own = &q->clusters[index];
    e.kernels = &isle->world->kernels;
    for (uint32_t i = 0, tried = 0; i < q->collider_count; i++) {
        e.near = &q->colliders[i];
        if (!may_touch(e.near, bounds))
            continue;
        if (tried++ == MOST_COLLIDERS) {
            e.own->capped = true;
            return;
        }
        place_probe(&e, ends);
        set_reach(&e, index);
        if (e.near->collider->shape != TWILL_SHAPE_MESH) {
            touch_solid(&e);
            continue;
        }
        if (isle->substep == 0 && has_inside(e.near->collider))
            twill_audit_mesh(&e, isle->world->step_count + index);
        twill_touch_mesh(&e);
    }
}

/* Between searches, each surface goes on as a plane at the speed that it had. */
static void follow(cluster *own, uint64_t lanes) {
    while (lanes) {
        const uint32_t l = take_bit(&lanes);
        const vec3 at = block_get(&own->pose.at[0], l);
        for (touch *t = touches_of(own, l); t < touches_of(own, l) + own->touch_counts[l]; t++) {
            t->distance += vec3_dot(t->normal, vec3_sub(vec3_sub(at, t->from), t->move));
            t->from = at;
        }
    }
}

void twill_touch_colliders(const island *isle, twill_cloth *cloth, uint32_t index) {
    const cloth_quick *q = cloth->quick;
    cluster *own = &q->clusters[index];
    if (q->searching)
        own->touching &= own->held;
    follow(own, own->touching);
    if (!q->searching)
        return;
    for (uint32_t l = 0; l < BLOCK; l++)
        own->touch_counts[l] = own->touching >> l & 1 ? own->touch_counts[l] : 0;
    search(isle, cloth, index);
    if (isle->substep == 0)
        own->doubted =
            ((own->held & ~own->doubted ? ALL_LANES : own->doubted) & ~own->asked) | own->held;
    for (uint64_t left = live_lanes(q->shared, index); left;) {
        const uint32_t l = take_bit(&left);
        const touch *t = own->touch_counts[l] ? touches_of(own, l) : NULL;
        q->surfaces[particle_at(cloth, index, l)] =
            t ? record_of(t->normal, t->distance - q->shared->fabrics[index].skin[l])
              : (record){0, 0, 0, UNLIMITED};
    }
}
