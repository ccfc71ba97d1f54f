/* After the sweeps, follows every pair from `start` to `points`, and changes `points` until none
 * comes too near on the way. Pairs are first pushed apart. Those that still hit an open mesh are
 * held to it. Those that still hit cloth are joined into zones, and all of a zone moves alike,
 * which changes no distance within it. */
#include "constraints/contact/rows.h"
#include "constraints/contact/search.h"
#include "constraints/contact/travel.h"

#include <string.h>

static void mark_moved_dirty(const island *isle) {
    for (uint32_t i = 0; i < isle->cloth_count; i++)
        if (twill_mark_moved_dirty(isle->cloths[i]))
            twill_distrust_dirty(isle->cloths[i]);
}

static void clear_all_dirty(const island *isle) {
    for (uint32_t i = 0; i < isle->cloth_count; i++)
        clear_dirty(isle->cloths[i]);
}

/* Makes each hit's height depend on the points alone, so that it can follow the pushes. */
static void anchor_heights(const island_contact *rows) {
    for (uint32_t i = 0; i < rows->chunk_count; i++) {
        const pair_list *hits = &rows->chunks[i]->pairs;
        for (uint32_t n = 0; n < hits->count; n++) {
            contact_pair *t = &hits->items[n];
            t->slip = vec3_sub(t->slip, pair_point(t, end_count(t)));
        }
    }
}

static bool push_apart(const island *isle, const contact_pair *t) {
    real height = t->height + vec3_dot(t->normal, vec3_add(t->slip, pair_point(t, end_count(t))));
    real target = real_min(t->distance, t->core + TUNED(guard_gap) * t->skin);
    if (height < target && twill_open_pair(isle, t, target - height)) {
        t->cloth->contact->guarded_moves++;
        return true;
    }
    /* A push does not help a pair that turns about its closest points, but a zone will. */
    for (uint32_t e = 0; t->other && e < 4; e++)
        mark_moved(cloth_at(t, e), t->particles[e]);
    return t->other != NULL;
}

/* Moves the particles as the open mesh that they hit moves there. Says whether that changed any. */
static bool hold_to_mesh(const island *isle, const contact_pair *t) {
    const particles *p = &t->cloth->particles;
    if (has_inside(isle->world->contact->colliders[t->body]))
        return false;
    vec3 against = t->slip; /* the mesh's move, reversed, once the start is added */
    for (uint32_t e = 0; e < t->own; e++)
        against = vec3_step(against, t->weights[e], record_xyz(p->start[t->particles[e]]));
    bool changed = false;
    for (uint32_t e = 0; e < t->own; e++) {
        record *point = &p->points[t->particles[e]];
        vec3 held = vec3_sub(record_xyz(p->start[t->particles[e]]), against);
        if (!(point->w > 0 &&
              vec3_length(vec3_sub(held, record_xyz(*point))) > TUNED(least_thickness) * t->skin))
            continue;
        *point = record_of(held, point->w);
        mark_touched(t->cloth, t->particles[e]);
        mark_moved(t->cloth, t->particles[e]);
        changed = true;
    }
    t->cloth->contact->guarded_moves += changed;
    return changed;
}

static uint32_t root_of(member *members, uint32_t at) {
    while (members[at].parent != at)
        at = members[at].parent = members[members[at].parent].parent;
    return at;
}

static uint32_t zone_of(island_contact *rows, twill_cloth *cloth, uint32_t particle) {
    uint32_t *entry = &rows->member_of[cloth->contact->first + particle];
    if (*entry == 0) {
        record point = cloth->particles.points[particle];
        vec3 move = vec3_sub(record_xyz(point), record_xyz(cloth->particles.start[particle]));
        bool pinned = !(point.w > 0);
        real mass = pinned ? 1 : 1 / point.w;
        rows->members[rows->member_count] = (member){
            cloth, particle, rows->member_count, vec3_scale(mass, move), mass, pinned, true};
        *entry = ++rows->member_count;
    }
    return root_of(rows->members, *entry - 1);
}

/* A zone keeps its momentum, unless it has pins to follow. Says whether it grew. */
static bool join(const island *isle, const contact_pair *t) {
    island_contact *rows = contact_of(isle);
    uint32_t root = zone_of(rows, t->cloth, t->particles[0]);
    bool grew = false;
    for (uint32_t e = 1; e < 4; e++) {
        uint32_t other = zone_of(rows, cloth_at(t, e), t->particles[e]);
        if (other == root)
            continue;
        member *a = &rows->members[root];
        member *b = &rows->members[other];
        if (b->pinned && !a->pinned) {
            a->momentum = b->momentum;
            a->mass = b->mass;
            a->pinned = true;
        } else if (a->pinned == b->pinned) {
            a->momentum = vec3_add(a->momentum, b->momentum);
            a->mass += b->mass;
        }
        b->parent = root;
        a->changed = grew = true;
    }
    t->cloth->contact->guarded_moves += grew;
    /* Only pins can make a pair hit within a zone that has moved, and they may force it to cross.
     */
    if (!rows->members[root].changed)
        t->cloth->contact->forced = t->other->contact->forced = true;
    return grew;
}

static void move_zones(const island_contact *rows) {
    for (uint32_t i = 0; i < rows->member_count; i++) {
        const member *m = &rows->members[i];
        const member *zone = &rows->members[root_of(rows->members, i)];
        record *point = &m->cloth->particles.points[m->particle];
        if (!zone->changed)
            continue;
        mark_moved(m->cloth, m->particle);
        if (!(point->w > 0))
            continue;
        vec3 start = record_xyz(m->cloth->particles.start[m->particle]);
        *point = record_of(vec3_step(start, 1 / zone->mass, zone->momentum), point->w);
        mark_touched(m->cloth, m->particle);
    }
    for (uint32_t i = 0; i < rows->member_count; i++)
        rows->members[i].changed = false;
}

static bool for_each_hit(const island *isle, bool (*act)(const island *, const contact_pair *)) {
    const island_contact *rows = contact_of(isle);
    bool acted = false;
    for (uint32_t i = 0; i < rows->chunk_count; i++)
        for (uint32_t n = 0; n < rows->chunks[i]->pairs.count; n++)
            acted |= act(isle, &rows->chunks[i]->pairs.items[n]);
    return acted;
}

static bool meets_open_mesh(const island *isle) {
    for (uint32_t i = 0; i < isle->cloth_count; i++) {
        const cloth_contact *c = isle->cloths[i]->contact;
        for (uint32_t n = 0; n < c->body_pair_count; n++)
            if (c->body_pairs[n].collider && !has_inside(c->body_pairs[n].collider))
                return true;
    }
    return false;
}

/* The patches stay dirty, so that the zones look at all that has moved. */
static void hold_to_meshes(const island *isle) {
    bool changed = true;
    for (uint32_t pass = 0; changed && pass < TUNED(holding_passes); pass++) {
        mark_moved_dirty(isle);
        twill_search(&(search){isle, FIND_HITS, .colliders = true, .only_dirty = true});
        anchor_heights(contact_of(isle));
        changed = for_each_hit(isle, hold_to_mesh);
    }
}

/* Every pass joins zones or is the last, so this ends. */
static void move_in_zones(const island *isle) {
    island_contact *rows = contact_of(isle);
    const search s = {isle, FIND_HITS, .cloths = true, .only_dirty = true};
    for (;;) {
        mark_moved_dirty(isle);
        twill_search(&s);
        clear_all_dirty(isle);
        if (!for_each_hit(isle, join))
            break;
        move_zones(rows);
    }
    for (const member *m = rows->members; m < rows->members + rows->member_count; m++)
        rows->member_of[m->cloth->contact->first + m->particle] = 0;
    rows->member_count = 0;
}

/* A feature on a collider's triangles has rows for only a few of them, and may slide past those. */
static bool needs_guarding(const twill_cloth *cloth) {
    const cloth_contact *c = cloth->contact;
    bool needed = twill_mark_unproven(cloth);
    for (uint32_t i = 0; i < c->cache_count; i++)
        if (!(c->cache[i].body & CLOTH_BODY) && c->cache[i].other_feature < INSIDE)
            mark_moved(cloth, c->cache[i].particle);
    return twill_mark_moved_dirty(cloth) || needed;
}

bool twill_needs_guard(const island *isle) {
    bool needed = false;
    for (uint32_t i = 0; i < isle->cloth_count; i++)
        needed |= needs_guarding(isle->cloths[i]);
    return needed;
}

void twill_guard(const island *isle) {
    bool needed = true;
    for (uint32_t pass = 0; needed && pass < TUNED(guard_passes); pass++) {
        mark_moved_dirty(isle);
        twill_search(&(search){isle, FIND_HITS, true, isle->self_contact, true});
        anchor_heights(contact_of(isle));
        clear_all_dirty(isle);
        needed = for_each_hit(isle, push_apart);
    }
    if (needed && meets_open_mesh(isle))
        hold_to_meshes(isle);
    if (needed && isle->self_contact)
        move_in_zones(isle);
    /* The last pass's moves count as travel, which is saved. No mark outlasts the substep. */
    mark_moved_dirty(isle);
}
