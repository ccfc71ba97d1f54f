/* Finds the surfaces of colliders that are beside each particle, and makes their rows. Each search
 * starts from nothing, so no forced move can leave a particle on a wrong side for good. */
#include "constraints/quick/rows.h"

static bool plain_turn(quat turn) {
    return vec3_dot(turn.v, turn.v) == 0;
}

static nearby describe(const island *isle, const twill_cloth *cloth,
                       const twill_collider *collider) {
    nearby near = {.collider = collider, .bounds = box_grow(box_at((vec3){0, 0, 0}), UNLIMITED)};
    const rigid *ends = collider->poses;
    rigid poses[2];
    for (uint32_t e = 0; e < 2; e++) {
        near.times[e] = (real)(isle->substep + e) / (real)isle->budget.substeps;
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

void twill_list_colliders(const island *isle, twill_cloth *cloth) {
    const world_contact *w = isle->world->contact;
    cloth_quick *q = cloth->quick;
    q->collider_count = 0;
    if (!is_quick(cloth) || !w || w->collider_count == 0)
        return;
    const box own = box_grow(box_union(q->trees[0].bounds, q->trees[1].bounds), q->shared->reach);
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

/* One cluster against one collider. */
typedef struct encounter {
    twill_cloth *cloth;
    cluster *own;
    const nearby *near;
    const kernel_table *kernels;
    probe from;
    box sweep[2]; /* around the probe, and all that it reaches */
    uint32_t nodes_left;
    bool ranked; /* whether any patch is */
    patch_ranks ranks;
} encounter;

/* Keeps the most urgent surfaces that face different ways. The arguments are in the collider's
 * space, and `move` is what its deforming adds. */
static void offer(const encounter *e, uint32_t lane, vec3 normal, real distance, vec3 move) {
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
    touch made = {near->turned ? columns_times(near->turns[0], normal) : normal,
                  vec3_add(move, near->drift), distance, 0, near->collider->index};
    const vec3 path =
        vec3_sub(block_get(&own->pose.at[1], lane), block_get(&own->pose.at[0], lane));
    made.urgency = distance + real_min(vec3_dot(made.normal, vec3_sub(path, made.move)), 0);

    touch *held = own->touches + (size_t)TOUCHES * lane;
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
        offer(e, l, block_get(&normals, l), distances[l], (vec3){0, 0, 0});
    }
}

static void rank_patches(encounter *e, uint32_t level, uint32_t block) {
    const twill_collider *c = e->near->collider;
    const uint32_t at = c->trees[0].firsts[level] + block;
    const box_view view = {{&c->trees[0].blocks[at], &c->trees[c->deforming].blocks[at]},
                           {e->near->times[0], e->near->times[1]},
                           block * BLOCK};
    e->nodes_left--;
    uint64_t boxes = tree_lanes(&c->trees[0], level, block) &
                     e->kernels->contact.overlap(view.ends[0], view.ends[1],
                                                 c->deforming ? view.times : NULL, e->sweep);
    if (boxes)
        boxes =
            e->kernels->quick.rank_boxes(&e->from, &view, (uint32_t)boxes, level == 0, &e->ranks);
    e->ranked |= level == 0 && boxes;
    while (level > 0 && boxes && e->nodes_left > 0)
        rank_patches(e, level - 1, block * BLOCK + take_bit(&boxes));
}

/* What one particle found in the patches that are nearest to it. */
typedef struct feet_found {
    patch_foot feet[NEAR_PATCHES];
    const patch *patches[NEAR_PATCHES];
    uint32_t count, best;
} feet_found;

/* A patch is tried for all the lanes that rank it, unless they have found a nearer foot. */
static void try_patch(encounter *e, real number, feet_found found[BLOCK]) {
    const twill_collider *c = e->near->collider;
    const patch *p = &c->patchwork.patches[(uint32_t)number];
    const uint32_t lanes = e->kernels->quick.take_patch(&e->ranks, number);
    const patch_view view = {{c->points[0], c->points[c->deforming]},
                             c->deforming ? e->near->times[0] : 0,
                             p->vertices,
                             p->corners + FIRST_TRIANGLE,
                             p->triangle_count};
    patch_foot feet[BLOCK];
    e->kernels->quick.find_feet(&e->from, &view, lanes, QUICK(tie_break), feet);
    for (uint64_t left = lanes; left;) {
        const uint32_t l = take_bit(&left);
        feet_found *f = &found[l];
        f->feet[f->count] = feet[l];
        f->patches[f->count] = p;
        f->best = feet[l].score < f->feet[f->best].score ? f->count : f->best;
        f->count++;
        e->ranks.limits[l] =
            f->feet[f->best].score / QUICK(margin) + 2 * QUICK(tie_break) * e->from.reach[l];
    }
}

static vec3 deforming_move(const nearby *near, const patch *p, const patch_foot *foot) {
    const twill_collider *c = near->collider;
    const real weights[3] = {1 - foot->v - foot->w, foot->v, foot->w};
    vec3 move = {0, 0, 0};
    for (uint32_t k = 0; c->deforming && k < 3; k++) {
        const uint32_t vertex = feature_vertex(p, FIRST_TRIANGLE + foot->triangle, k);
        move =
            vec3_step(move, weights[k],
                      vec3_sub(record_xyz(c->points[1][vertex]), record_xyz(c->points[0][vertex])));
    }
    return vec3_scale(near->times[1] - near->times[0], move);
}

/* A mesh with no inside has only the last substep to say that a particle has been pushed through.
 */
static bool was_pushed_through(const encounter *e, uint32_t lane, vec3 away) {
    const cluster *own = e->own;
    away = e->near->turned ? columns_times(e->near->turns[0], away) : away;
    for (const quick_contact *c = own->contacts; c < own->contacts + own->contact_count; c++)
        if (c->lane == lane && c->body == e->near->collider->index && c->lack >= c->gap &&
            vec3_dot(c->normal, away) < -QUICK(same_side))
            return true;
    return false;
}

/* The nearest foot says which side the particle is on. Another counts if it faces the particle from
 * some other way, as the wall of a corner does. */
static void offer_feet(const encounter *e, uint32_t lane, const feet_found *found) {
    const bool closed = has_inside(e->near->collider);
    vec3 nearest = {0, 0, 0};
    for (uint32_t n = 0; n < found->count; n++) {
        const uint32_t k = n == 0 ? found->best : n == found->best ? 0 : n;
        const patch_foot *foot = &found->feet[k];
        const real distance = vec3_length(foot->apart);
        const vec3 away = distance > 0 ? vec3_scale(1 / distance, foot->apart) : foot->facing;
        const real facing = vec3_dot(away, foot->facing);
        real side = 1;
        if (n == 0) {
            side = (closed ? facing < QUICK(same_side) - 1 : was_pushed_through(e, lane, away)) ? -1
                                                                                                : 1;
            nearest = vec3_scale(side, away);
        } else if (!((closed ? facing : real_abs(facing)) > 1 - QUICK(tie_break) &&
                     vec3_dot(away, nearest) < QUICK(same_side))) {
            continue;
        }
        offer(e, lane, vec3_scale(side, away), side * distance,
              deforming_move(e->near, found->patches[k], foot));
    }
}

static void touch_mesh(encounter *e) {
    real reach = 0;
    for (uint32_t l = 0; l < BLOCK; l++) {
        reach = real_max(e->from.reach[l], reach);
        e->ranks.limits[l] = UNLIMITED;
        for (uint32_t r = 0; r < NEAR_PATCHES; r++) {
            e->ranks.scores[r][l] = UNLIMITED;
            e->ranks.patches[r][l] = -1;
        }
    }
    for (uint32_t end = 0; end < 2; end++)
        e->sweep[end] = box_grow(e->sweep[end], real_sqrt(reach));
    e->ranks.tie_break = QUICK(tie_break);
    e->nodes_left = MOST_NODES;
    e->ranked = false;
    rank_patches(e, e->near->collider->trees[0].level_count - 1, 0);
    if (!e->ranked)
        return;

    feet_found found[BLOCK];
    for (uint32_t l = 0; l < BLOCK; l++)
        found[l].count = found[l].best = 0;
    for (uint32_t r = 0; r < NEAR_PATCHES; r++)
        for (uint32_t l = 0; l < BLOCK; l++)
            if (e->ranks.patches[r][l] >= 0 && e->ranks.scores[r][l] < e->ranks.limits[l])
                try_patch(e, e->ranks.patches[r][l], found);
    for (uint32_t l = 0; l < BLOCK; l++)
        offer_feet(e, l, &found[l]);
}

static real skin_of(const twill_cloth *cloth, uint32_t particle) {
    return thickness_at(cloth->pattern, particle) / 2;
}

/* A particle looks as far as an edge could reach into a collider. One that is inside looks as deep
 * as it was, and after a jump nothing says how deep that may be. */
static void set_reach(const island *isle, encounter *e, uint32_t index) {
    const twill_cloth *cloth = e->cloth;
    const cluster_layout *baked = &cloth->quick->shared->layouts[index];
    const bool lost = isle->substep == 0 && (!cloth->quick->stepped || e->near->collider->fresh);
    const uint32_t live = live_lanes(cloth->quick->shared, index);
    real depths[BLOCK] = {0};
    for (const quick_contact *c = e->own->contacts; c < e->own->contacts + e->own->contact_count;
         c++)
        if (c->body == e->near->collider->index)
            depths[c->lane] = real_max(c->lack - c->gap, depths[c->lane]);
    for (uint32_t l = 0; l < BLOCK; l++) {
        real reach =
            QUICK(reach) * baked->longest[l] + skin_of(cloth, index_of(baked->own[l])) + depths[l];
        if (lost && e->near->collider->shape == TWILL_SHAPE_MESH && has_inside(e->near->collider) &&
            boxes_overlap(e->near->bounds, box_at(block_get(&e->own->pose.at[0], l)))) {
            const vec3 size = vec3_sub(e->near->bounds.high, e->near->bounds.low);
            reach += real_min(real_min(size.x, size.y), size.z) / 2;
        }
        e->from.reach[l] = live >> l & 1 ? reach * reach : -1;
    }
}

static void place_probe(encounter *e, uint32_t index) {
    const nearby *near = e->near;
    for (uint32_t end = 0; end < 2; end++) {
        const vec3_block *at = &e->own->pose.at[end];
        const vec3 shift = near->shifts[end];
        const vec3 rows[3] = {near->turns[end][0], near->turns[end][1], near->turns[end][2]};
        vec3_block moved;
        for (uint32_t l = 0; l < BLOCK; l++)
            block_set(&moved, l, rows_times(rows, vec3_add(block_get(at, l), shift)));
        e->from.at[end] = moved;
        const box own = tree_leaf(&e->cloth->quick->trees[end], index);
        const vec3 sizes[3] = {vec3_abs(rows[0]), vec3_abs(rows[1]), vec3_abs(rows[2])};
        const vec3 center = rows_times(rows, vec3_add(box_center(own), shift));
        const vec3 half = rows_times(sizes, vec3_sub(own.high, box_center(own)));
        e->sweep[end] = (box){vec3_sub(center, half), vec3_add(center, half)};
    }
}

void twill_touch_colliders(const island *isle, twill_cloth *cloth, uint32_t index) {
    const cloth_quick *q = cloth->quick;
    const cluster_layout *baked = &q->shared->layouts[index];
    const box bounds =
        box_grow(box_union(tree_leaf(&q->trees[0], index), tree_leaf(&q->trees[1], index)),
                 q->shared->reach);
    encounter e;
    e.cloth = cloth;
    e.own = &q->clusters[index];
    e.kernels = &isle->world->kernels;
    e.own->touching = 0;
    memset(e.own->touch_counts, 0, BLOCK);
    for (uint32_t i = 0, tried = 0; i < q->collider_count && tried < MOST_COLLIDERS; i++) {
        e.near = &q->colliders[i];
        if (!boxes_overlap(bounds, e.near->bounds))
            continue;
        tried++;
        place_probe(&e, index);
        set_reach(isle, &e, index);
        if (e.near->collider->shape == TWILL_SHAPE_MESH)
            touch_mesh(&e);
        else
            touch_solid(&e);
    }
    for (uint64_t left = live_lanes(q->shared, index); left;) {
        const uint32_t l = take_bit(&left);
        const uint32_t particle = index_of(baked->own[l]);
        const touch *t = e.own->touch_counts[l] ? &e.own->touches[TOUCHES * l] : NULL;
        q->surfaces[particle] = t ? record_of(t->normal, t->distance - skin_of(cloth, particle))
                                  : (record){0, 0, 0, UNLIMITED};
    }
}

static const quick_contact *recall(const cluster *own, const contact_index *index, uint32_t lane,
                                   const touch *t) {
    for (uint32_t at = index->first[lane]; at; at = index->next[at - 1]) {
        const quick_contact *c = &own->contacts[at - 1];
        if (c->body == t->collider && vec3_dot(c->normal, t->normal) > QUICK(same_side))
            return c;
    }
    return NULL;
}

/* The sweeps start with each particle out of the colliders, so that the search for plies sees where
 * a limb will drive it. */
void twill_add_collider_rows(const island *isle, twill_cloth *cloth, uint32_t index) {
    const cloth_quick *q = cloth->quick;
    cluster *own = &q->clusters[index];
    if (!own->touching)
        return;
    const cluster_layout *baked = &q->shared->layouts[index];
    real bulges[BLOCK];
    contact_index last;
    isle->world->kernels.quick.find_bulges(baked, cloth->particles.start, q->surfaces, bulges);
    twill_index_contacts(own, &last);
    for (uint64_t left = own->touching; left;) {
        const uint32_t l = take_bit(&left);
        const uint32_t particle = index_of(baked->own[l]);
        record *point = &cloth->particles.points[particle];
        const real firmness = firmness_at(own->pose.stretch[l]);
        for (uint32_t k = 0; k < own->touch_counts[l] && point->w > 0 && firmness > 0; k++) {
            const touch *t = &own->touches[TOUCHES * l + k];
            const real gap =
                skin_of(cloth, particle) +
                real_max(k == 0 ? bulges[l] : 0,
                         isle->world->contact->colliders[t->collider]->shape == TWILL_SHAPE_MESH
                             ? QUICK(mesh_gap) * baked->longest[l]
                             : 0);
            const vec3 path =
                vec3_sub(vec3_sub(record_xyz(*point), start_of(cloth, particle)), t->move);
            const real height = t->distance + vec3_dot(t->normal, path);
            if (!(real_min(height, t->distance) < gap + (QUICK(margin) - 1) * baked->longest[l]))
                continue;
            const real friction = isle->world->contact->colliders[t->collider]->friction *
                                  particle_fabric(cloth->pattern, particle)->friction;
            const row_plan plan = {NULL,
                                   l,
                                   t->collider,
                                   0,
                                   t->normal,
                                   t->move,
                                   t->distance,
                                   gap,
                                   firmness,
                                   real_sqrt(friction),
                                   recall(own, &last, l, t)};
            const real lack = twill_add_row(isle, cloth, index, &plan) - height;
            if (lack > 0)
                *point =
                    record_of(vec3_step(record_xyz(*point), firmness * lack, t->normal), point->w);
        }
        block_set(&own->pose.at[1], l, record_xyz(*point));
    }
}
