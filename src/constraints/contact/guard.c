/* After the sweeps, follows every pair from `start` to `points`, and changes `points` until none
 * comes too near on the way. Each pass searches what has moved. The first passes push all the hits
 * so far apart, along their normals. The rest join what still hits into impact zones, and all of a
 * zone moves alike, which changes no distance within it. What hits in the last pass is let through.
 */
#include "constraints/contact/recovery.h"
#include "constraints/contact/rows.h"
#include "constraints/contact/search.h"
#include "constraints/contact/travel.h"

static real clearance_of(const hit *h) {
    return h->offset + vec3_dot(h->pair.normal, pair_point(&h->pair, end_count(&h->pair)));
}

static bool is_worth_a_push(const hit *h) {
    return -clearance_of(h) >
           TUNED(guard_stop) / 10 * real_min(h->pair.distance - h->pair.core, h->pair.skin);
}

/* An edge or a triangle that slides over a ridge as it tilts can end clear at the point that hit,
 * and cut the ridge elsewhere. The hit is then taken to be at its lowest corner. */
static void move_to_lowest(hit *h) {
    contact_pair *t = &h->pair;
    const record *points = t->cloth->particles.points;
    uint32_t lowest = 0;
    for (uint32_t e = 1; e < t->own; e++)
        if (vec3_dot(t->normal, vec3_sub(record_xyz(points[t->particles[e]]),
                                         record_xyz(points[t->particles[lowest]]))) < 0)
            lowest = e;
    for (uint32_t e = 0; e < t->own; e++)
        t->weights[e] = (real)(e == lowest);
}

static hit hit_of(const contact_pair *t) {
    const real clearance = t->height + vec3_dot(t->normal, t->slip) - guarded_gap(t);
    hit h = {*t, clearance - vec3_dot(t->normal, pair_point(t, end_count(t)))};
    if (!t->other && !is_worth_a_push(&h))
        move_to_lowest(&h);
    return h;
}

/* Adds what the search found to the island's hits. */
static void gather_hits(const island *isle, bool last) {
    island_contact *rows = contact_of(isle);
    for (uint32_t i = 0; i < rows->chunk_count; i++) {
        for (uint32_t n = 0; n < rows->chunks[i].pairs.count; n++) {
            const contact_pair *t = &rows->chunks[i].pairs.items[n];
            if (last || pair_marks(t) & (t->other ? TORN_FREE : RELEASED | THREADED))
                let_through(t);
            else if (RESERVE(&isle->memory->heap, rows->hits, rows->hit_count + 1))
                rows->hits[rows->hit_count++] = hit_of(t);
            else
                rows->trouble = TWILL_OUT_OF_MEMORY;
        }
    }
}

/* Says whether that moved it by much. */
static bool push_apart(const island *isle, const hit *h) {
    return is_worth_a_push(h) && twill_open_pair(isle, &h->pair, -clearance_of(h));
}

static void push_all_apart(const island *isle, uint32_t first_new) {
    const island_contact *rows = contact_of(isle);
    bool moved = true;
    for (uint32_t sweep = 0; moved && sweep < 2 * TUNED(push_passes); sweep++) {
        moved = false;
        for (uint32_t i = rows->hit_count; i-- > 0;)
            moved |= push_apart(isle, &rows->hits[i]);
    }
    /* One that no push could help is looked at again, and ends in a zone. */
    for (const hit *h = rows->hits + first_new; h < rows->hits + rows->hit_count; h++)
        for (uint32_t e = 0; e < end_count(&h->pair); e++)
            if (h->pair.other && !is_pinned(cloth_at(&h->pair, e), h->pair.particles[e]))
                mark_moved(cloth_at(&h->pair, e), h->pair.particles[e]);
}

static uint32_t root_of(member *members, uint32_t at) {
    while (members[at].parent != at)
        at = members[at].parent = members[members[at].parent].parent;
    return at;
}

static uint32_t zone_of(island_contact *rows, twill_cloth *cloth, uint32_t particle) {
    uint32_t *entry = &rows->member_of[cloth->contact->first + particle];
    if (*entry == 0) {
        const record point = cloth->particles.points[particle];
        const bool pinned = !(point.w > 0);
        rows->members[rows->member_count] =
            (member){.cloth = cloth,
                     .particle = particle,
                     .parent = rows->member_count,
                     .move = vec3_sub(record_xyz(point), start_point(cloth, particle)),
                     .mass = pinned ? 1 : 1 / point.w,
                     .lead = pinned ? LED_BY_PINS : LED_BY_NOTHING,
                     .changed = true};
        *entry = ++rows->member_count;
    }
    return root_of(rows->members, *entry - 1);
}

/* Gives the zone of all of a pair's particles. It keeps their momentum, unless some are led. */
static member *join(island_contact *rows, const contact_pair *t) {
    const uint32_t root = zone_of(rows, t->cloth, t->particles[0]);
    member *a = &rows->members[root];
    for (uint32_t e = 1; e < end_count(t); e++) {
        member *b = &rows->members[zone_of(rows, cloth_at(t, e), t->particles[e])];
        if (b == a)
            continue;
        if (b->lead > a->lead) {
            a->move = b->move;
            a->mass = b->mass;
            a->lead = b->lead;
        } else if (b->lead == a->lead) {
            a->mass += b->mass;
            a->move = vec3_blend(a->move, b->move, b->mass / a->mass);
        }
        b->parent = root;
        a->changed = true;
    }
    return a;
}

static bool is_in_zone(const island_contact *rows, const contact_pair *t) {
    bool any = false;
    for (uint32_t e = 0; e < t->own; e++)
        any |= rows->member_of[t->cloth->contact->first + t->particles[e]] != 0;
    return any;
}

/* A zone slides on a collider that has an inside. It moves with an open mesh, for cloth that has
 * passed through one may never be brought back. */
static void follow_collider(const hit *h, bool closed, member *zone) {
    const contact_pair *t = &h->pair;
    vec3 start = {0, 0, 0};
    for (uint32_t e = 0; e < t->own; e++)
        start = vec3_step(start, t->weights[e], start_point(t->cloth, t->particles[e]));
    const real overlap = -(h->offset + vec3_dot(t->normal, vec3_add(start, zone->move)));
    const vec3 own_move = vec3_sub(pair_point(t, t->own), start);
    zone->move = closed ? vec3_step(zone->move, real_max(overlap, 0), t->normal)
                        : vec3_sub(own_move, t->slip);
    zone->lead = LED_BY_COLLIDER;
    zone->changed = true;
}

static void join_zones(const island *isle) {
    island_contact *rows = contact_of(isle);
    for (const hit *h = rows->hits; h < rows->hits + rows->hit_count; h++) {
        const contact_pair *t = &h->pair;
        const bool closed = !t->other && has_inside(isle->world->contact->colliders[t->body]);
        if (closed && !is_in_zone(rows, t)) {
            push_apart(isle, h);
            continue;
        }
        member *zone = join(rows, t);
        if (!t->other && zone->lead != LED_BY_PINS)
            follow_collider(h, closed, zone);
        /* Only pins can make a pair hit within a zone that has moved. */
        if (!zone->changed)
            let_through(t);
    }
}

/* Puts back each particle that its zone would tear from the cloth. Says whether there was any. */
static bool leave_torn_behind(const island_contact *rows) {
    bool any = false;
    for (const member *m = rows->members; m < rows->members + rows->member_count; m++) {
        record *point = &m->cloth->particles.points[m->particle];
        const record moved = *point;
        *point = record_of(m->was, moved.w);
        if (twill_would_tear(m->cloth, m->particle, record_xyz(moved), TORN_FREE)) {
            set_marks(m->cloth, m->particle, SLIPS | RELEASED | TORN_FREE);
            any = true;
        } else {
            *point = moved;
        }
    }
    return any;
}

static void move_zones(const island_contact *rows) {
    member *const end = rows->members + rows->member_count;
    for (member *m = rows->members; m < end; m++) {
        const member *zone = &rows->members[root_of(rows->members, m->parent)];
        record *point = &m->cloth->particles.points[m->particle];
        m->was = record_xyz(*point);
        if (!zone->changed || m->cloth->contact->marks[m->particle] & TORN_FREE)
            continue;
        mark_moved(m->cloth, m->particle);
        if (!(point->w > 0))
            continue;
        *point = record_of(vec3_add(start_point(m->cloth, m->particle), zone->move), point->w);
        mark_touched(m->cloth, m->particle);
    }
    for (member *m = rows->members; m < end; m++)
        m->changed = false;
    /* One that stays behind may leave a neighbour torn in turn. */
    for (uint32_t pass = 0; rows->drive != LEFT_ALONE && pass < TUNED(last_pass); pass++)
        if (!leave_torn_behind(rows))
            break;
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

/* Leaves dirty only the patches that a pass has moved. Says whether there are any. */
static bool follow_moves(const island *isle) {
    bool any = false;
    for (uint32_t i = 0; i < isle->cloth_count; i++) {
        clear_dirty(isle->cloths[i]);
        if (twill_mark_moved_dirty(isle->cloths[i])) {
            twill_distrust_dirty(isle->cloths[i]);
            any = true;
        }
    }
    return any;
}

void twill_guard(const island *isle) {
    island_contact *rows = contact_of(isle);
    const uint32_t last = rows->drive != LEFT_ALONE ? TUNED(last_pass) : TUNED(last_calm_pass);
    rows->hit_count = 0;
    uint32_t pass = 0;
    do {
        const bool pushing = pass < TUNED(push_passes);
        const uint32_t first = rows->hit_count = pushing ? rows->hit_count : 0;
        twill_search(&(search){isle, FIND_HITS, true, isle->self_contact, true});
        gather_hits(isle, pass == last);
        for (uint32_t i = first; i < rows->hit_count; i++)
            rows->hits[i].pair.cloth->contact->guarded_moves++;
        if (first == rows->hit_count)
            break;
        if (pushing) {
            push_all_apart(isle, first);
        } else {
            join_zones(isle);
            move_zones(rows);
        }
        pass++;
    } while (follow_moves(isle));
    rows->jammed |= pass > TUNED(push_passes);
    for (const member *m = rows->members; m < rows->members + rows->member_count; m++)
        rows->member_of[m->cloth->contact->first + m->particle] = 0;
    rows->member_count = 0;
}
