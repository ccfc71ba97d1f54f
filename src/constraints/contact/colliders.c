/* The colliders through one step: where they go, and which cloths that disturbs. */
#include "constraints/contact/colliders.h"

#include "constraints/contact/contact.h"

enum {
    STEPS_BETWEEN_ORDERS = 64 /* of the tree, which changes no bits */
};

static const place world_origin = {0, 0, 0};

static bool has_changed(const twill_collider *c) {
    vec3 shift = place_sub(c->poses[1].origin, c->poses[0].origin);
    vec3 turn = vec3_sub(c->poses[1].turn.v, c->poses[0].turn.v);
    return c->fresh || c->deforming || vec3_dot(shift, shift) + vec3_dot(turn, turn) > 0;
}

static bool can_strike(const twill_collider *c) {
    return c->triangle_count > 0 && !c->deforming && !c->fresh && has_changed(c);
}

/* Around all that a collider passes through in this step. */
static box path_bounds(const twill_collider *c) {
    if (c->shape == TWILL_SHAPE_PLANE)
        return box_grow(box_at((vec3){0, 0, 0}), REAL(1e30));
    box path = twill_collider_bounds(c, 0, world_origin);
    if (has_changed(c))
        path = box_union(path, twill_collider_bounds(c, 1, world_origin));
    box own = box_union(c->trees[0].bounds, c->trees[c->deforming].bounds);
    real arm = vec3_length(vec3_max(vec3_abs(own.low), vec3_abs(own.high)));
    quat turn = quat_mul(c->poses[1].turn, quat_inverse(c->poses[0].turn));
    real bulge = arm * real_max(1 - real_abs(turn.w), 0);
    real farthest = vec3_length(vec3_max(vec3_abs(path.low), vec3_abs(path.high)));
    return box_grow(path, bulge + TUNED(world_rounding) * farthest);
}

void twill_fit_colliders(twill_world *world, team *crew) {
    world_contact *w = world->contact;
    for (uint32_t i = 0; i < w->collider_count; i++) {
        w->layers |= w->colliders[i]->layers;
        w->changing |= has_changed(w->colliders[i]) && !w->colliders[i]->fresh;
        w->striking |= can_strike(w->colliders[i]);
        if (w->colliders[i]->deforming)
            twill_collider_fit(w->colliders[i], 1, crew);
    }
    if (w->order_age >= STEPS_BETWEEN_ORDERS) {
        for (uint32_t i = 0; i < w->collider_count; i++) {
            vec3 at = box_center(path_bounds(w->colliders[i]));
            w->order[i] = (sited){{(float)at.x, (float)at.y, (float)at.z}, i};
        }
        twill_tree_order(w->order, w->collider_count, BLOCK);
        w->order_age = 0;
    }
    w->order_age++;
    (void)twill_tree_reserve(&world->heap, &w->tree, w->collider_count); /* it has the room */
    for (uint32_t i = 0; i < w->collider_count; i++)
        box_set(&w->tree.blocks[i / BLOCK], i % BLOCK, path_bounds(w->colliders[w->order[i].item]));
    twill_tree_fit(&w->tree);
}

static bool plane_is_near(const twill_collider *plane, box bounds) {
    record face = plane->solid.faces[0];
    vec3 normal = quat_rotate(plane->poses[1].turn, record_xyz(face));
    vec3 center = box_center(bounds);
    return vec3_dot(normal, place_sub(place_of(center), plane->poses[1].origin)) - face.w <=
           vec3_dot(vec3_abs(normal), vec3_sub(bounds.high, center));
}

/* Around the cloth as it is before the step. */
static box bounds_in_world(const twill_cloth *cloth) {
    cloth_contact *c = cloth->contact;
    if (!c->bounded)
        twill_patches_fit(patchwork_of(cloth), cloth->particles.start,
                          &cloth->world->kernels.contact, NULL, 0, &c->trees[0]);
    c->bounded = true;
    return box_grow(box_shift(c->trees[0].bounds, place_sub(cloth->origin, world_origin)),
                    c->shared->thickness);
}

bool twill_is_disturbed(const twill_cloth *cloth) {
    const world_contact *w = cloth->world->contact;
    const cloth_contact *c = cloth->contact;
    for (uint32_t i = 0; i < c->reaction_count; i++)
        if (has_changed(w->colliders[c->reactions[i].collider]))
            return true;
    return twill_change_is_near(cloth, bounds_in_world(cloth));
}

bool twill_change_is_near(const twill_cloth *cloth, box bounds) {
    const twill_world *world = cloth->world;
    const world_contact *w = world->contact;
    const box sweep[2] = {bounds, bounds};
    tree_walk walk;
    twill_tree_walk(&walk, &world->kernels.contact, (moving_tree){&w->tree, &w->tree, NULL}, sweep,
                    0);
    for (uint32_t leaf = 0; twill_tree_next(&walk, &leaf);) {
        const twill_collider *collider = w->colliders[w->order[leaf].item];
        if (collider->layers & cloth->settings.layers && has_changed(collider) &&
            (collider->shape != TWILL_SHAPE_PLANE || plane_is_near(collider, bounds)))
            return true;
    }
    return false;
}

drive twill_drive_of(const twill_cloth *cloth) {
    const box moves = twill_pin_moves(cloth);
    if (vec3_length(vec3_sub(moves.high, moves.low)) >
            TUNED(still) * cloth->contact->shared->thickness ||
        (cloth->world->contact->changing && twill_change_is_near(cloth, bounds_in_world(cloth))))
        return SQUEEZED;
    return vec3_dot(moves.low, moves.low) + vec3_dot(moves.high, moves.high) > 0 ||
                   cloth->job.leashes.now
               ? CARRIED
               : LEFT_ALONE;
}

real twill_collider_travel(const twill_cloth *cloth, box bounds) {
    const world_contact *w = cloth->world->contact;
    if (!w || w->collider_count == 0)
        return 0;
    const box sweep[2] = {bounds, bounds};
    tree_walk walk;
    twill_tree_walk(&walk, &cloth->world->kernels.contact, (moving_tree){&w->tree, &w->tree, NULL},
                    sweep, 0);
    real most = 0;
    for (uint32_t leaf = 0; twill_tree_next(&walk, &leaf);) {
        const twill_collider *c = w->colliders[w->order[leaf].item];
        if (!(c->layers & cloth->settings.layers) || !has_changed(c))
            continue;
        const box own =
            c->shape == TWILL_SHAPE_PLANE ? box_at((vec3){0, 0, 0}) : c->trees[0].bounds;
        const box next = c->deforming ? c->trees[1].bounds : own;
        const quat turn = quat_mul(c->poses[1].turn, quat_inverse(c->poses[0].turn));
        const real arm = vec3_length(vec3_max(vec3_abs(own.low), vec3_abs(own.high)));
        const vec3 growth = vec3_max(vec3_abs(vec3_sub(next.low, own.low)),
                                     vec3_abs(vec3_sub(next.high, own.high)));
        most = real_max(vec3_length(place_sub(c->poses[1].origin, c->poses[0].origin)) +
                            2 * arm * vec3_length(turn.v) + vec3_length(growth),
                        most);
    }
    return most;
}

real twill_striking_speed(const island *isle, const twill_cloth *cloth) {
    const world_contact *w = isle->world->contact;
    if (!w->striking)
        return 0;
    const box bounds = bounds_in_world(cloth);
    const box sweep[2] = {bounds, bounds};
    const vec3 drift =
        vec3_scale(isle->step_dt, block_get(&cloth->particles.motion[0].velocity, 0));
    tree_walk walk;
    twill_tree_walk(&walk, &isle->world->kernels.contact, (moving_tree){&w->tree, &w->tree, NULL},
                    sweep, 0);
    real most = 0;
    for (uint32_t leaf = 0; twill_tree_next(&walk, &leaf);) {
        const twill_collider *c = w->colliders[w->order[leaf].item];
        bool touches = false;
        for (uint32_t i = 0; i < cloth->contact->reaction_count; i++)
            touches |= cloth->contact->reactions[i].collider == c->index;
        if (touches || !(c->layers & cloth->settings.layers) || !can_strike(c))
            continue;
        const box path = tree_leaf(&w->tree, leaf);
        const box both = {vec3_max(path.low, bounds.low), vec3_min(path.high, bounds.high)};
        const vec3 arm = place_sub(place_of(box_center(both)), c->poses[0].origin);
        const vec3 turned =
            quat_rotate(quat_mul(c->poses[1].turn, quat_inverse(c->poses[0].turn)), arm);
        const vec3 move =
            vec3_add(vec3_sub(turned, arm), place_sub(c->poses[1].origin, c->poses[0].origin));
        most = real_max(vec3_length(vec3_sub(move, drift)), most);
    }
    return most / isle->step_dt;
}

void twill_end_collider_step(twill_collider *c) {
    c->poses[0] = c->poses[1];
    if (c->deforming) {
        record *points = c->points[0];
        box_tree tree = c->trees[0];
        c->points[0] = c->points[1];
        c->trees[0] = c->trees[1];
        c->points[1] = points;
        c->trees[1] = tree;
    }
    c->deforming = c->fresh = false;
    c->force = c->torque = (vec3){0, 0, 0};
}
