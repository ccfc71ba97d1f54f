/* The bodies that a cloth is near, and the space in which it meets each. */
#include "constraints/contact/search.h"

static real drop_in_substep(const island *isle) {
    return vec3_length(isle->world->gravity) * isle->dt * isle->dt;
}

static real solid_margin(const island *isle, const twill_cloth *cloth) {
    return TUNED(margin) * cloth->pattern->edge + drop_in_substep(isle);
}

static real pair_margin(const island *isle, const twill_cloth *cloth, real least) {
    return real_min(least + drop_in_substep(isle), TUNED(closing_step) * cloth->pattern->edge);
}

static real mesh_margin(const island *isle, const twill_cloth *cloth) {
    return pair_margin(isle, cloth, TUNED(mesh_margin) * cloth->pattern->edge);
}

static approach_rule rule_for(search_goal goal, real gap, real margin) {
    approach_rule rule = {.overshoot = TUNED(overshoot), .advances = TUNED(advances)};
    if (goal == FIND_ROWS) {
        rule.stop = gap / 2; /* a row takes its normal there, before the path crosses */
        rule.give = REAL(0.5);
        rule.reach = gap + margin;
        rule.still = TUNED(still) * gap;
        rule.safe = TUNED(safe_gap) * gap;
    } else if (goal == FIND_HITS) {
        rule.stop = TUNED(guard_stop) * gap;
        rule.give = TUNED(still);
    }
    return rule;
}

static real reach_of(const approach_rule *rule) {
    return real_max(rule->stop, rule->reach);
}

/* Beyond a triangle's side, its neighbour is usually nearer, so the reach is shorter there. */
static void set_rules(body_pair *m, const twill_cloth *cloth, approach_rule rule, real edge_reach) {
    m->vertex_rule = m->edge_rule = rule;
    m->edge_rule.reach = real_min(real_max(edge_reach, rule.safe), rule.reach);
    real side = real_max(TUNED(side_margin) * cloth->pattern->edge, real_max(rule.safe, rule.stop));
    for (uint32_t k = 0; k < FACE; k++)
        m->reaches[k] = real_min(side, reach_of(&rule));
    m->reaches[FACE] = reach_of(&rule);
    m->reaches[CLOSE_FACE] = reach_of(&m->edge_rule);
}

static body_pair *next_body_pair(const search *s, twill_cloth *cloth) {
    cloth_contact *c = cloth->contact;
    if (RESERVE(&cloth->heap, c->body_pairs, c->body_pair_count + 1))
        return &c->body_pairs[c->body_pair_count];
    contact_of(s->isle)->trouble = TWILL_OUT_OF_MEMORY;
    return NULL;
}

static void keep_if_near(cloth_contact *c, const body_pair *m) {
    const box own[2] = {c->trees[0].bounds, c->trees[1].bounds};
    c->body_pair_count += boxes_meet(own, m->bounds);
}

/* In double, for the cloth may be far from the collider's origin. */
static place origin_in_collider(place origin, rigid pose, const vec3 rows[3]) {
    place d = {origin.x - pose.origin.x, origin.y - pose.origin.y, origin.z - pose.origin.z};
    return (place){rows[0].x * d.x + rows[0].y * d.y + rows[0].z * d.z,
                   rows[1].x * d.x + rows[1].y * d.y + rows[1].z * d.z,
                   rows[2].x * d.x + rows[2].y * d.y + rows[2].z * d.z};
}

static void set_space(body_pair *m, const twill_cloth *cloth) {
    place origins[2];
    for (uint32_t t = 0; t < 2; t++) {
        rigid pose = collider_pose(m->collider, m->times[t]);
        undoing_rows(pose.turn, m->turns[t]);
        m->turned |= vec3_dot(pose.turn.v, pose.turn.v) > 0;
        origins[t] = origin_in_collider(cloth->origin, pose, m->turns[t]);
    }
    m->base = place_sub(origins[0], (place){0, 0, 0});
    m->drift = place_sub(origins[1], origins[0]);
    m->solid = m->collider->solid;
    m->solid.shift = m->base;
    m->solid.end = vec3_sub(m->solid.end, m->base);
}

static void meet_collider(const search *s, twill_cloth *cloth, const twill_collider *collider) {
    body_pair *m = next_body_pair(s, cloth);
    if (!m)
        return;
    const island *isle = s->isle;
    cloth_contact *c = cloth->contact;
    real skin = c->shared->thickness / 2;
    real substeps = (real)isle->budget.substeps;
    *m =
        (body_pair){.collider = collider,
                    .body = collider->index,
                    .times = {(real)isle->substep / substeps, (real)(isle->substep + 1) / substeps},
                    .solid_rule = rule_for(s->goal, skin, solid_margin(isle, cloth))};
    real margin = mesh_margin(isle, cloth);
    set_rules(m, cloth, rule_for(s->goal, skin + collider->most_radius, margin),
              collider->most_radius + TUNED(edge_gap) * skin + margin);
    real reach = collider->shape == TWILL_SHAPE_MESH ? m->reaches[FACE] : reach_of(&m->solid_rule);
    for (uint32_t t = 0; t < 2; t++)
        m->bounds[t] =
            collider->shape == TWILL_SHAPE_PLANE
                ? c->trees[t].bounds
                : box_grow(twill_collider_bounds(collider, m->times[t], cloth->origin), reach);
    uint32_t before = c->body_pair_count;
    keep_if_near(c, m);
    if (c->body_pair_count == before)
        return;
    set_space(m, cloth);
    if (collider->shape == TWILL_SHAPE_MESH)
        c->deviation_limit = mesh_margin(isle, cloth);
}

/* Around a cloth's whole path and all that it can reach, in the world. */
static box reach_in_world(const island *isle, const twill_cloth *cloth) {
    const cloth_contact *c = cloth->contact;
    vec3 origin = place_sub(cloth->origin, (place){0, 0, 0});
    box all = box_shift(box_union(c->trees[0].bounds, c->trees[1].bounds), origin);
    return box_grow(all, c->shared->thickness + solid_margin(isle, cloth) +
                             TUNED(world_rounding) * vec3_length(origin));
}

/* Lists in `found` the bodies that a cloth reaches, in the order of their creation, whatever the
 * order of the tree. */
static uint32_t find_bodies(const island *isle, twill_cloth *cloth, const box_tree *tree,
                            const sited *order) {
    cloth_contact *c = cloth->contact;
    box all = reach_in_world(isle, cloth);
    const box sweep[2] = {all, all};
    tree_walk walk;
    twill_tree_walk(&walk, &isle->world->kernels.contact, (moving_tree){tree, tree, NULL}, sweep,
                    0);
    uint32_t count = 0;
    for (uint32_t leaf = 0; twill_tree_next(&walk, &leaf);) {
        if (!RESERVE(&cloth->heap, c->found, count + 1)) {
            contact_of(isle)->trouble = TWILL_OUT_OF_MEMORY;
            break;
        }
        uint32_t at = count++;
        for (; at > 0 && c->found[at - 1] > order[leaf].item; at--)
            c->found[at] = c->found[at - 1];
        c->found[at] = order[leaf].item;
    }
    return count;
}

static void meet_cloth(const search *s, twill_cloth *cloth, twill_cloth *other) {
    body_pair *m = next_body_pair(s, cloth);
    if (!m)
        return;
    real gap = (cloth->contact->shared->thickness + other->contact->shared->thickness) / 2;
    real scale = real_max(gap, TUNED(margin) * cloth->pattern->edge);
    real margin = pair_margin(s->isle, cloth, TUNED(margin) * scale);
    set_rules(m, cloth, rule_for(s->goal, gap, margin),
              TUNED(ply_edge_gap) * gap + TUNED(side_margin) * scale);
    m->collider = NULL;
    m->other = other;
    m->body = CLOTH_BODY | other->index;
    m->base = place_sub(cloth->origin, other->origin);
    m->drift = (vec3){0, 0, 0};
    m->turned = false;
    for (uint32_t t = 0; t < 2; t++)
        m->bounds[t] = box_grow(box_shift(other->contact->trees[t].bounds, vec3_scale(-1, m->base)),
                                m->reaches[FACE]);
    keep_if_near(cloth->contact, m);
}

static void fit_cloths(const island *isle) {
    island_contact *rows = contact_of(isle);
    for (uint32_t i = 0; i < isle->cloth_count; i++)
        box_set(&rows->tree.blocks[i / BLOCK], i % BLOCK,
                reach_in_world(isle, isle->cloths[rows->order[i].item]));
    twill_tree_fit(&rows->tree);
}

static void list_body_pairs(const search *s, twill_cloth *cloth) {
    const island *isle = s->isle;
    const world_contact *w = isle->world->contact;
    const island_contact *rows = contact_of(isle);
    cloth_contact *c = cloth->contact;
    c->body_pair_count = 0;
    c->deviation_limit = solid_margin(isle, cloth);
    uint32_t found =
        s->colliders && w->collider_count ? find_bodies(isle, cloth, &w->tree, w->order) : 0;
    for (uint32_t i = 0; i < found; i++)
        if (w->colliders[c->found[i]]->layers & cloth->settings.layers)
            meet_collider(s, cloth, w->colliders[c->found[i]]);
    bool both_ways = s->only_dirty || s->goal == FIND_CROSSINGS;
    found = s->cloths ? find_bodies(isle, cloth, &rows->tree, rows->order) : 0;
    for (uint32_t i = 0; i < found; i++) {
        twill_cloth *other = isle->cloths[c->found[i]];
        if (other == cloth || ((both_ways || other->index > cloth->index) &&
                               other->settings.layers & cloth->settings.layers))
            meet_cloth(s, cloth, other);
    }
}

bool twill_list_body_pairs(const search *s) {
    if (s->cloths)
        fit_cloths(s->isle);
    bool any = false;
    for (uint32_t i = 0; i < s->isle->cloth_count; i++) {
        list_body_pairs(s, s->isle->cloths[i]);
        any |= s->isle->cloths[i]->contact->body_pair_count > 0;
    }
    return any;
}
