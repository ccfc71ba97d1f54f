/* Contact's part in a step. */
#include "constraints/contact/contact.h"

#include "base/error.h"
#include "constraints/contact/colliders.h"
#include "constraints/contact/recovery.h"
#include "constraints/contact/rows.h"
#include "constraints/contact/search.h"
#include "constraints/contact/travel.h"
#include "constraints/quick/quick.h"
#include "constraints/rows.h"

#include <float.h>
#include <string.h>

/* Whether it got the memory that its contact needs. */
static bool is_equipped(const twill_cloth *cloth) {
    return cloth->contact && (!cloth->settings.self_contact || cloth->contact->shared->corners);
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
        twill_clear_marks(cloth, CROSSED | THROUGH);
    }
    if (cloth->asleep && cloth->world->contact->collider_count && twill_is_disturbed(cloth))
        twill_cloth_wake(cloth);
}

void twill_contact_begin_step(twill_world *world, team *crew, real dt) {
    (void)dt;
    if (world->contact) {
        world->contact->layers = 0;
        world->contact->changing = world->contact->striking = false;
        if (world->contact->collider_count)
            twill_fit_colliders(world, crew);
    }
    for (uint32_t i = 0; i < world->cloth_count; i++) {
        twill_cloth *cloth = world->cloths[i];
        if (can_touch(cloth))
            (void)twill_contact_of_cloth(cloth);
        if (cloth->contact)
            ready_cloth(cloth);
    }
}

static bool reserve_island(const island *isle, island_contact *rows) {
    heap *own = &isle->memory->heap;
    uint32_t count = rows->particle_count;
    return RESERVE(own, rows->chunks, rows->chunk_count) && RESERVE(own, rows->expected, count) &&
           RESERVE(own, rows->buckets, rows->bucket_count) && RESERVE(own, rows->sets, count) &&
           RESERVE(own, rows->members, count) && RESERVE(own, rows->member_of, count) &&
           (isle->cloth_count == 1 || RESERVE(own, rows->joined, count)) &&
           (!isle->self_contact ||
            (RESERVE(own, rows->rivals, count) && RESERVE(own, rows->order, isle->cloth_count) &&
             twill_tree_reserve(own, &rows->tree, isle->cloth_count)));
}

static void number_island(const island *isle, island_contact *rows) {
    rows->particle_count = rows->chunk_count = rows->bucket_count = 0;
    for (uint32_t i = 0, triangles = 0; i < isle->cloth_count; i++) {
        isle->cloths[i]->contact->first_triangle = triangles;
        triangles += isle->cloths[i]->pattern->triangle_count;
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
        if (!is_equipped(isle->cloths[i]) || !can_touch(isle->cloths[i]))
            return;
    if (!RESERVE(&isle->memory->heap, isle->memory->contact, 1)) {
        isle->memory->starved = true;
        return;
    }
    island_contact *rows = isle->memory->contact;
    rows->room.from = &isle->memory->heap;
    number_island(isle, rows);
    rows->active = reserve_island(isle, rows);
    if (!rows->active) {
        rows->trouble = TWILL_OUT_OF_MEMORY;
        return;
    }
    if (isle->self_contact)
        order_cloths(isle, rows);
    rows->closing[0] = rows->closing[1] = 0;
    rows->jammed = false;
    rows->drive = LEFT_ALONE;
    chunk *next = rows->chunks;
    for (uint32_t i = 0; i < isle->cloth_count; i++) {
        twill_cloth *cloth = isle->cloths[i];
        cloth_contact *c = cloth->contact;
        c->expected = rows->expected + c->first;
        c->chunks = next;
        for (uint32_t b = 0; b < blocks_for(patchwork_of(cloth)->patch_count); b++, next++) {
            next->cloth = cloth;
            next->block = b;
        }
        for (uint32_t p = 0; p < padded_count(cloth->pattern); p += rows->bucket_size)
            rows->buckets[c->first_bucket + p / rows->bucket_size].cloth = cloth;
        c->reaction_count = c->guarded_moves = 0;
        const drive own = twill_drive_of(cloth);
        rows->drive = own > rows->drive ? own : rows->drive;
        c->forced |= c->capped;
        c->bounded = c->capped = false;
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
        if (t->other && !t->untangling && t->distance < TUNED(rest_gap) * t->skin) {
            t->cloth->contact->crowded |= !t->cloth->contact->surveyed;
            t->other->contact->crowded |= !t->other->contact->surveyed;
        }
    }
    for (uint32_t i = 0; i < isle->cloth_count; i++)
        isle->cloths[i]->contact->surveyed = true;
}

/* An arena that has grown becomes one piece at its next use. Doing that at once leaves no request
 * for a later step that needs no more. */
static void gather_room(island_contact *rows) {
    if (rows->room.used == 0)
        return;
    twill_arena_rewind(&rows->room);
    if (!CARVE(&rows->room, char, 1))
        rows->trouble = TWILL_OUT_OF_MEMORY;
    twill_arena_rewind(&rows->room);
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
        if (isle->substep == 0 || rows->drive != LEFT_ALONE)
            twill_mark_overstretched(isle, cloth);
        memcpy(cloth->contact->expected, cloth->particles.points,
               padded_count(cloth->pattern) * sizeof(record));
        twill_patches_fit(patchwork_of(cloth), cloth->particles.start,
                          &isle->world->kernels.contact, isle->crew, isle->worker,
                          &cloth->contact->trees[0]);
    }
    rows->untangling.count = 0;
    if (isle->self_contact)
        twill_find_crossings(isle);
    bool some = twill_mark_travelled(isle);
    twill_search(&(search){isle, FIND_ROWS, .colliders = true, .cloths = isle->self_contact,
                           .only_dirty = some});
    twill_phase_end(isle, TWILL_PHASE_BROAD);
    twill_phase_begin(isle, TWILL_PHASE_NARROW);
    for (uint32_t i = 0; i < isle->cloth_count; i++)
        twill_choose_ways_out(isle, isle->cloths[i]);
    gather_room(rows);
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

/* Strands hold up cloth that hangs from pins, and a lone vertex on a solid is safe at any speed. */
static void note_nearness(const island *isle) {
    const island_contact *rows = contact_of(isle);
    bool leaning = true;
    for (uint32_t row = 0; leaning && row < rows->row_count; row++)
        leaning = rows->pairs[row]->other_feature == ON_SOLID;
    for (uint32_t i = 0; i < isle->cloth_count; i++) {
        const twill_cloth *cloth = isle->cloths[i];
        cloth->contact->near =
            cloth->contact->row_count > 0 && !(leaning && cloth->levels.survey.pin_count > 1);
    }
}

/* Moves the torques from the cloth's origin to each collider's, at the mean of the substeps' ends.
 */
static void close_step(const island *isle, const twill_cloth *cloth) {
    const uint32_t substeps = isle->budget.substeps;
    real time = (real)(substeps + 1) / (real)(2 * substeps);
    cloth_contact *c = cloth->contact;
    for (uint32_t i = 0; i < c->reaction_count; i++) {
        reaction *p = &c->reactions[i];
        rigid pose = collider_pose(cloth->world->contact->colliders[p->collider], time);
        p->torque =
            vec3_add(p->torque, vec3_cross(place_sub(cloth->origin, pose.origin), p->force));
    }
    c->fresh = c->capped;
    /* In a jam, a pair may be forced to no distance at all, and is then let go without a mark. */
    c->forced |=
        contact_of(isle)->drive != LEFT_ALONE && (contact_of(isle)->jammed || c->crossings > 0);
    twill_note_violence(isle, cloth);
}

static void end_substep(const island *isle) {
    if (!contact_of(isle))
        return;
    twill_phase_begin(isle, TWILL_PHASE_CONTACT);
    twill_finish_rows(isle);
    twill_cache_rows(isle);
    /* The guard's searches use the pairs' memory again. */
    if (isle->substep + 1 == isle->budget.substeps)
        note_nearness(isle);
    twill_phase_end(isle, TWILL_PHASE_CONTACT);
    twill_phase_begin(isle, TWILL_PHASE_GUARD);
    bool needed = twill_needs_guard(isle);
    twill_keep_pairs(isle);
    if (needed)
        twill_guard(isle);
    twill_phase_end(isle, TWILL_PHASE_GUARD);
    for (uint32_t i = 0; isle->substep + 1 == isle->budget.substeps && i < isle->cloth_count; i++)
        close_step(isle, isle->cloths[i]);
}

const row_kind twill_contact_rows = {begin_substep, load, update, end_substep,
                                     twill_contact_transfer};

/* A wild cloth must not hand the host a force that is no number. */
static void drop_unless_finite(reaction *p) {
    if (!(vec3_dot(p->force, p->force) + vec3_dot(p->torque, p->torque) < FLT_MAX))
        p->force = p->torque = (vec3){0, 0, 0};
}

twill_status twill_contact_end_step(twill_world *world, twill_error *error) {
    const world_contact *w = world->contact;
    for (uint32_t i = 0; w && i < w->collider_count; i++)
        twill_end_collider_step(w->colliders[i]);
    twill_status status = TWILL_OK;
    for (uint32_t i = 0; i < world->cloth_count; i++) {
        cloth_contact *c = world->cloths[i]->contact;
        if (!is_equipped(world->cloths[i]) && can_touch(world->cloths[i]))
            status = TWILL_OUT_OF_MEMORY;
        for (uint32_t n = 0; c && w && n < c->reaction_count; n++) {
            twill_collider *collider = w->colliders[c->reactions[n].collider];
            drop_unless_finite(&c->reactions[n]);
            collider->force = vec3_add(collider->force, c->reactions[n].force);
            collider->torque = vec3_add(collider->torque, c->reactions[n].torque);
        }
    }
    for (uint32_t i = 0; i < world->island_capacity; i++) {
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
