/* What the rows of a substep leave behind: cached contacts, marks, and pushes on colliders. */
#include "constraints/contact/recovery.h"
#include "constraints/contact/rows.h"

#include <float.h>

static reaction *reaction_on(const island *isle, twill_cloth *cloth, uint32_t collider) {
    cloth_contact *c = cloth->contact;
    for (uint32_t i = c->reaction_count; i-- > 0;)
        if (c->reactions[i].collider == collider)
            return &c->reactions[i];
    if (!RESERVE(&cloth->heap, c->reactions, blocks_for(c->reaction_count + 1) * BLOCK)) {
        contact_of(isle)->trouble = TWILL_OUT_OF_MEMORY;
        return NULL;
    }
    c->reactions[c->reaction_count] = (reaction){.collider = collider};
    return &c->reactions[c->reaction_count++];
}

/* On the cloth's face, measured from its origin. */
static vec3 contact_point(const contact_pair *t) {
    return vec3_step(pair_point(t, t->own), t->other ? -t->skin / 2 : -t->skin, t->normal);
}

/* The torque is about the cloth's origin until the end of the step. */
static void add_reaction(const island *isle, const contact_pair *t, vec3 point, vec3 force) {
    reaction *sum = reaction_on(isle, t->cloth, t->body);
    if (!sum)
        return;
    vec3 share = vec3_scale(-1 / (real)isle->budget.substeps, force);
    sum->force = vec3_add(sum->force, share);
    sum->torque = vec3_add(sum->torque, vec3_cross(point, share));
}

bool twill_open_pair(const island *isle, const contact_pair *t, real distance) {
    real give = 0;
    real lightest = 0;
    for (uint32_t e = 0; e < end_count(t); e++) {
        real w = cloth_at(t, e)->particles.points[t->particles[e]].w;
        give += t->weights[e] * t->weights[e] * w;
        lightest = real_max(lightest, w);
    }
    if (!(lightest > 0 && distance < FLT_MAX))
        return false;
    vec3 force =
        vec3_scale(distance / real_max(give, TUNED(rows).least_give * lightest), t->normal);
    const uint32_t limit = t->other ? TORN_FREE : RELEASED;
    vec3 moved[4];
    for (uint32_t e = 0; e < end_count(t); e++) {
        const twill_cloth *cloth = cloth_at(t, e);
        const record point = cloth->particles.points[t->particles[e]];
        moved[e] = vec3_step(record_xyz(point), t->weights[e] * point.w, force);
        if (contact_of(isle)->drive != LEFT_ALONE && distance > 0 &&
            twill_would_tear(cloth, t->particles[e], moved[e], limit)) {
            set_marks(cloth, t->particles[e], SLIPS | RELEASED | limit);
            let_through(t);
            return false;
        }
    }
    for (uint32_t e = 0; e < end_count(t); e++) {
        const twill_cloth *cloth = cloth_at(t, e);
        record *point = &cloth->particles.points[t->particles[e]];
        if (point->w > 0) {
            *point = record_of(moved[e], point->w);
            mark_touched(cloth, t->particles[e]);
            mark_moved(cloth, t->particles[e]);
        }
    }
    if (!t->other)
        add_reaction(isle, t, contact_point(t), force);
    return true;
}

static real squared_correction(const twill_cloth *cloth, uint32_t particle) {
    vec3 coast = block_get(&cloth->particles.aims[particle / BLOCK].coast, particle % BLOCK);
    vec3 correction = vec3_sub(record_xyz(cloth->particles.points[particle]), coast);
    return vec3_dot(correction, correction);
}

static void cache_row(const island *isle, const contact_pair *t, const contact_block *b,
                      uint32_t lane) {
    cloth_contact *c = t->cloth->contact;
    vec3 force = vec3_step(block_get(&b->tangent_force, lane), b->normal_force[lane], t->normal);
    vec3 point = contact_point(t);
    vec3 anchor = block_get(&b->anchor, lane);
    if (!(vec3_dot(force, force) + vec3_dot(point, point) + vec3_dot(anchor, anchor) < FLT_MAX))
        return;
    if (c->cache_count == c->cache_capacity) {
        if (!RESERVE(&t->cloth->heap, c->cache, 2 * c->cache_count + 4 * BLOCK)) {
            contact_of(isle)->trouble = TWILL_OUT_OF_MEMORY;
            return;
        }
        c->cache_capacity = 2 * c->cache_count + 4 * BLOCK;
    }
    uint32_t nearest = 0;
    real jolt = 0;
    for (uint32_t e = 0; e < end_count(t); e++) {
        nearest = t->weights[e] > t->weights[nearest] ? e : nearest;
        mark_touched(cloth_at(t, e), t->particles[e]);
        jolt = real_max(jolt, squared_correction(cloth_at(t, e), t->particles[e]));
    }
    real most = TUNED(impact) * isle->dt * isle->dt;
    c->cache[c->cache_count++] = (cached_contact){
        .normal = t->normal,
        .force = force,
        .anchor = anchor,
        .position = place_sub(place_add(t->cloth->origin, point), (place){0, 0, 0}),
        .lasting = jolt > most * most ? most / real_sqrt(jolt) : 1,
        .feature = t->feature,
        .body = t->body,
        .other_feature = t->other_feature,
        .particle = t->particles[nearest]};
    /* At rest the sweeps' mean is what holds the cloth, even if the last has not converged. */
    vec3 mean = vec3_scale(1 / (real)contact_of(isle)->load_count, block_get(&b->total, lane));
    if (!t->other)
        add_reaction(
            isle, t, point,
            vec3_blend(force, mean, TUNED(mean_share) * c->cache[c->cache_count - 1].lasting));
}

/* However hard it is pressed, cloth stays outside a collider, or no deeper than it started. */
static real keep_outside(const island *isle, const contact_pair *t, real height) {
    real least = guarded_gap(t);
    if (t->other || t->untangling || height >= least)
        return height;
    /* Another row may have moved the same particles already. */
    vec3 moved = pair_point(t, t->own);
    for (uint32_t e = 0; e < t->own; e++)
        moved = vec3_step(moved, -t->weights[e],
                          record_xyz(t->cloth->contact->expected[t->particles[e]]));
    height = t->height + vec3_dot(t->normal, vec3_add(t->slip, moved));
    return height < least && twill_open_pair(isle, t, least - height) ? least : height;
}

/* A few sweeps overshoot an impact, and the cloth would bounce. It goes back to the collider, but
 * by no more than the row has pushed it. */
static void take_back_rebound(const island *isle, const contact_pair *t, real clearance,
                              real force) {
    real excess = clearance - TUNED(still) * t->skin;
    if (excess > 0 && end_count(t) == 1)
        twill_open_pair(isle, t,
                        -real_min(excess, force * t->cloth->particles.points[t->particles[0]].w));
}

/* Plies that slide fast lose their rows too. A lone vertex on a solid is safe at any speed. */
static real closing_speed(const island *isle, const contact_pair *t) {
    if (t->other)
        return vec3_length(t->slip) / isle->dt;
    const bool counts = isle->self_contact || t->other_feature < INSIDE;
    return counts ? TUNED(driven_weight) * real_max(-vec3_dot(t->normal, t->slip), 0) / isle->dt
                  : 0;
}

void twill_cache_rows(const island *isle) {
    island_contact *rows = contact_of(isle);
    for (uint32_t i = 0; i < isle->cloth_count; i++) {
        cloth_contact *c = isle->cloths[i]->contact;
        twill_unlink_cache(c);
        c->cache_count = c->row_count = c->pressed_count = 0;
        c->penetration = 0;
    }
    for (uint32_t row = 0; row < rows->row_count; row++) {
        const contact_block *b = &rows->blocks[row / BLOCK];
        const contact_pair *t = rows->pairs[row];
        uint32_t lane = row % BLOCK;
        cloth_contact *c = t->cloth->contact;
        c->row_count++;
        if (!(b->pressing >> lane & 1) && t->other_feature != INSIDE)
            continue;
        take_back_rebound(isle, t, b->clearance[lane], b->normal_force[lane]);
        real height = keep_outside(isle, t, row_target(t, isle->dt) + b->clearance[lane]);
        c->penetration = real_max(t->skin + t->core - height, c->penetration);
        cache_row(isle, t, b, lane);
        c->pressed_count += b->pressing >> lane & 1;
        if (t->other && t->other != t->cloth)
            t->other->contact->pressed_count++;
        const real closing = closing_speed(isle, t);
        rows->closing[0] += closing * closing;
        rows->closing[1] += closing * closing * closing;
    }
    for (uint32_t i = 0; i < isle->cloth_count; i++)
        twill_link_cache(isle->cloths[i]->contact);
}
