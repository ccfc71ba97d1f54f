/* Contact's part in a step. */
#include "constraints/contact/contact.h"

#include "base/error.h"
#include "constraints/contact/rows.h"
#include "constraints/contact/search.h"
#include "constraints/contact/travel.h"
#include "constraints/quick/quick.h"
#include "constraints/rows.h"

#include <float.h>
#include <string.h>

static const place world_origin = {0, 0, 0};

static bool has_changed(const twill_collider *c) {
    vec3 shift = place_sub(c->poses[1].origin, c->poses[0].origin);
    vec3 turn = vec3_sub(c->poses[1].turn.v, c->poses[0].turn.v);
    return c->fresh || c->deforming || vec3_dot(shift, shift) + vec3_dot(turn, turn) > 0;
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

static void fit_colliders(twill_world *world, team *crew) {
    world_contact *w = world->contact;
    for (uint32_t i = 0; i < w->collider_count; i++) {
        w->layers |= w->colliders[i]->layers;
        if (w->colliders[i]->deforming)
            twill_collider_fit(w->colliders[i], 1, crew);
    }
    if (w->order_age >= TUNED(steps_between_orders)) {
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

static bool is_disturbed(const twill_cloth *cloth) {
    const twill_world *world = cloth->world;
    const world_contact *w = world->contact;
    cloth_contact *c = cloth->contact;
    for (uint32_t i = 0; i < c->reaction_count; i++)
        if (has_changed(w->colliders[c->reactions[i].collider]))
            return true;
    if (!c->bounded)
        twill_patches_fit(patchwork_of(cloth), cloth->particles.start, &world->kernels.contact,
                          NULL, 0, &c->trees[0]);
    c->bounded = true;
    box bounds = box_shift(c->trees[0].bounds, place_sub(cloth->origin, world_origin));
    bounds = box_grow(bounds, c->shared->thickness);
    return twill_change_is_near(cloth, bounds);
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

static bool can_touch(const twill_cloth *cloth) {
    const world_contact *w = cloth->world->contact;
    return !is_quick(cloth) &&
           (cloth->settings.self_contact || (w && w->layers & cloth->settings.layers));
}

static void ready_cloth(twill_cloth *cloth) {
    cloth_contact *c = cloth->contact;
    if (!can_touch(cloth) && c->reaction_count > 0)
        twill_cloth_wake(cloth);
    if (c->jumps != cloth->jumps || cloth->recovered || !can_touch(cloth))
        twill_start_afresh(c);
    c->jumps = cloth->jumps;
    c->fresh |= c->layers != cloth->settings.layers;
    c->surveyed &= c->layers == cloth->settings.layers;
    c->layers = cloth->settings.layers;
    if (!cloth->settings.self_contact) {
        c->surveyed = c->crowded = false;
        c->crossings = c->first_crossings = 0;
    }
    if (cloth->asleep && cloth->world->contact->collider_count && is_disturbed(cloth))
        twill_cloth_wake(cloth);
}

void twill_contact_begin_step(twill_world *world, team *crew, real dt) {
    (void)dt;
    if (world->contact) {
        world->contact->layers = 0;
        if (world->contact->collider_count)
            fit_colliders(world, crew);
    }
    for (uint32_t i = 0; i < world->cloth_count; i++) {
        twill_cloth *cloth = world->cloths[i];
        if (cloth->contact || (can_touch(cloth) && twill_contact_of_cloth(cloth)))
            ready_cloth(cloth);
    }
}

/* Substeps in a second that keep plies from body pair too fast for their cells. */
static real impact_rate(const island *isle) {
    real rate = 0;
    for (uint32_t i = 0; i < isle->cloth_count; i++) {
        const twill_cloth *cloth = isle->cloths[i];
        if (cloth->contact)
            rate = real_max(cloth->contact->closing / cloth->pattern->edge, rate);
    }
    return rate / TUNED(closing_step);
}

budget twill_contact_budget(const island *isle, twill_quality quality) {
    const cloth_contact *c = isle->cloths[0]->contact;
    if (!c || !can_touch(isle->cloths[0]) || !(isle->self_contact || c->near || c->fresh))
        return (budget){0, 0};
    budget least = isle->self_contact ? TUNED(on_cloth)[quality] : TUNED(on_colliders)[quality];
    real calm = (real)least.substeps;
    budget most = TUNED(on_impact)[quality];
    real wanted = real_min(impact_rate(isle) * TUNED(budget_step), (real)most.substeps);
    if (wanted > calm)
        least.iterations =
            (uint32_t)real_max((real)least.iterations * calm / wanted, (real)most.iterations);
    real substeps = real_max(wanted, calm) * isle->step_dt / TUNED(budget_step);
    least.substeps = (uint32_t)real_min(real_max(substeps + REAL(0.75), 1), TUNED(most_substeps));
    return least;
}

static bool reserve_island(const island *isle, island_contact *rows) {
    heap *own = &isle->memory->heap;
    uint32_t count = rows->particle_count;
    /* NOLINTNEXTLINE(bugprone-sizeof-expression): it is an array of pointers */
    return RESERVE(own, rows->chunks, rows->chunk_count) &&
           RESERVE(own, rows->buckets, rows->bucket_count) &&
           (isle->cloth_count == 1 || RESERVE(own, rows->joined, count)) &&
           (!isle->self_contact ||
            (RESERVE(own, rows->winners, count) && RESERVE(own, rows->members, count) &&
             RESERVE(own, rows->member_of, count) && RESERVE(own, rows->order, isle->cloth_count) &&
             twill_tree_reserve(own, &rows->tree, isle->cloth_count)));
}

static void number_island(const island *isle, island_contact *rows) {
    rows->particle_count = rows->chunk_count = rows->bucket_count = 0;
    for (uint32_t i = 0; i < isle->cloth_count; i++) {
        isle->cloths[i]->contact->first = rows->particle_count;
        rows->particle_count += padded_count(isle->cloths[i]->pattern);
        rows->chunk_count += blocks_for(patchwork_of(isle->cloths[i])->patch_count);
    }
    uint32_t workers = isle->crew ? isle->world->threads : 1;
    rows->bucket_size = BLOCK * blocks_for((rows->particle_count + workers - 1) / workers);
    for (uint32_t i = 0; i < isle->cloth_count; i++) {
        isle->cloths[i]->contact->first_bucket = rows->bucket_count;
        rows->bucket_count += (padded_count(isle->cloths[i]->pattern) - 1) / rows->bucket_size + 1;
    }
}

static void order_cloths(const island *isle, const island_contact *rows) {
    for (uint32_t i = 0; i < isle->cloth_count; i++) {
        place at = isle->cloths[i]->origin;
        rows->order[i] = (sited){{(float)at.x, (float)at.y, (float)at.z}, i};
    }
    twill_tree_order(rows->order, isle->cloth_count, BLOCK);
}

static void open_island(const island *isle) {
    if (isle->memory->contact)
        isle->memory->contact->active = false;
    for (uint32_t i = 0; i < isle->cloth_count; i++)
        if (!isle->cloths[i]->contact || !can_touch(isle->cloths[i]))
            return;
    if (!RESERVE(&isle->memory->heap, isle->memory->contact, 1)) {
        isle->memory->starved = true;
        return;
    }
    island_contact *rows = isle->memory->contact;
    number_island(isle, rows);
    rows->active = reserve_island(isle, rows);
    if (!rows->active) {
        rows->trouble = TWILL_OUT_OF_MEMORY;
        return;
    }
    if (isle->self_contact)
        order_cloths(isle, rows);
    rows->closing[0] = rows->closing[1] = 0;
    chunk **next = rows->chunks;
    for (uint32_t i = 0; i < isle->cloth_count; i++) {
        twill_cloth *cloth = isle->cloths[i];
        cloth_contact *c = cloth->contact;
        for (uint32_t b = 0; b < blocks_for(patchwork_of(cloth)->patch_count); b++)
            *next++ = &c->chunks[b];
        for (uint32_t p = 0; p < padded_count(cloth->pattern); p += rows->bucket_size)
            rows->buckets[c->first_bucket + p / rows->bucket_size].cloth = cloth;
        c->reaction_count = c->guarded_moves = 0;
        c->bounded = false;
        c->stepped = true;
    }
}

/* Notes what the first rows say about how self contact began. */
static void survey_rows(const island *isle, const island_contact *rows) {
    bool unknown = false;
    for (uint32_t i = 0; i < isle->cloth_count; i++) {
        cloth_contact *c = isle->cloths[i]->contact;
        unknown |= !c->surveyed;
        c->crowded &= c->surveyed;
    }
    for (uint32_t row = 0; unknown && row < rows->row_count; row++) {
        const contact_pair *t = rows->pairs[row];
        if (t->other && t->distance < TUNED(rest_gap) * t->skin) {
            t->cloth->contact->crowded |= !t->cloth->contact->surveyed;
            t->other->contact->crowded |= !t->other->contact->surveyed;
        }
    }
    for (uint32_t i = 0; i < isle->cloth_count; i++)
        isle->cloths[i]->contact->surveyed = true;
}

static void begin_substep(const island *isle) {
    if (isle->substep == 0)
        open_island(isle);
    island_contact *rows = contact_of(isle);
    if (!rows)
        return;
    rows->update_due = false;
    twill_phase_begin(isle, TWILL_PHASE_BROAD);
    for (uint32_t i = 0; i < isle->cloth_count; i++) {
        const twill_cloth *cloth = isle->cloths[i];
        memcpy(cloth->contact->expected, cloth->particles.points,
               padded_count(cloth->pattern) * sizeof(record));
        twill_patches_fit(patchwork_of(cloth), cloth->particles.start,
                          &isle->world->kernels.contact, isle->crew, isle->worker,
                          &cloth->contact->trees[0]);
    }
    if (isle->self_contact && isle->substep == 0)
        twill_find_crossings(isle);
    bool some = twill_mark_travelled(isle);
    twill_search(&(search){isle, FIND_ROWS, .colliders = true, .cloths = isle->self_contact,
                           .only_dirty = some});
    twill_phase_end(isle, TWILL_PHASE_BROAD);
    twill_phase_begin(isle, TWILL_PHASE_NARROW);
    twill_start_rows(isle);
    if (isle->self_contact && isle->substep == 0)
        survey_rows(isle, rows);
    twill_phase_end(isle, TWILL_PHASE_NARROW);
}

/* The pass that loads the rows also moves their multipliers, so an update only asks for that. */
static void update(const island *isle) {
    if (contact_of(isle))
        contact_of(isle)->update_due = true;
}

static void load(const island *isle) {
    island_contact *rows = contact_of(isle);
    if (!rows || rows->row_count == 0)
        return;
    twill_phase_begin(isle, TWILL_PHASE_CONTACT);
    twill_load_rows(isle, !rows->update_due);
    rows->update_due = false;
    twill_phase_end(isle, TWILL_PHASE_CONTACT);
}

/* Moves the torques from the cloth's origin to each collider's, at the mean of the substeps' ends.
 */
static void close_step(const twill_cloth *cloth, const island_contact *rows, uint32_t substeps) {
    real time = (real)(substeps + 1) / (real)(2 * substeps);
    cloth_contact *c = cloth->contact;
    for (uint32_t i = 0; i < c->reaction_count; i++) {
        reaction *p = &c->reactions[i];
        rigid pose = collider_pose(cloth->world->contact->colliders[p->collider], time);
        p->torque =
            vec3_add(p->torque, vec3_cross(place_sub(cloth->origin, pose.origin), p->force));
    }
    c->fresh = false;
    c->near = c->row_count > 0;
    real closing = rows->closing[0] > 0 ? rows->closing[1] / rows->closing[0] : 0;
    c->closing = real_min(closing, TWILL_MAX_COORDINATE);
}

static void end_substep(const island *isle) {
    if (!contact_of(isle))
        return;
    twill_phase_begin(isle, TWILL_PHASE_CONTACT);
    twill_finish_rows(isle);
    twill_cache_rows(isle);
    twill_phase_end(isle, TWILL_PHASE_CONTACT);
    twill_phase_begin(isle, TWILL_PHASE_GUARD);
    bool needed = twill_needs_guard(isle);
    twill_keep_pairs(isle);
    if (needed)
        twill_guard(isle);
    twill_phase_end(isle, TWILL_PHASE_GUARD);
    for (uint32_t i = 0; isle->substep + 1 == isle->budget.substeps && i < isle->cloth_count; i++)
        close_step(isle->cloths[i], contact_of(isle), isle->budget.substeps);
}

const row_kind twill_contact_rows = {begin_substep, load, update, end_substep,
                                     twill_contact_transfer};

static void arrive(twill_collider *c) {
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

/* A wild cloth must not hand the host a force that is no number. */
static void drop_unless_finite(reaction *p) {
    if (!(vec3_dot(p->force, p->force) + vec3_dot(p->torque, p->torque) < FLT_MAX))
        p->force = p->torque = (vec3){0, 0, 0};
}

twill_status twill_contact_end_step(twill_world *world, twill_error *error) {
    const world_contact *w = world->contact;
    for (uint32_t i = 0; w && i < w->collider_count; i++)
        arrive(w->colliders[i]);
    twill_status status = TWILL_OK;
    for (uint32_t i = 0; i < world->cloth_count; i++) {
        cloth_contact *c = world->cloths[i]->contact;
        if (!c || !w) {
            status = can_touch(world->cloths[i]) ? TWILL_OUT_OF_MEMORY : status;
            continue;
        }
        for (uint32_t n = 0; n < c->reaction_count; n++) {
            twill_collider *collider = w->colliders[c->reactions[n].collider];
            drop_unless_finite(&c->reactions[n]);
            collider->force = vec3_add(collider->force, c->reactions[n].force);
            collider->torque = vec3_add(collider->torque, c->reactions[n].torque);
        }
    }
    for (uint32_t i = 0; i < world->island_count; i++) {
        island_memory *own = world->islands[i].memory;
        status = own->starved ? TWILL_OUT_OF_MEMORY : status;
        own->starved = false;
        if (own->contact && own->contact->trouble != TWILL_OK) {
            status = own->contact->trouble;
            own->contact->trouble = TWILL_OK;
        }
    }
    if (status == TWILL_LIMIT_EXCEEDED)
        return FAIL(error, status, "there were more than %u contacts, and the rest were left out",
                    TWILL_MAX_CONTACTS);
    if (status != TWILL_OK)
        return NO_MEMORY(error, "contacts, so some were left out");
    return TWILL_OK;
}
