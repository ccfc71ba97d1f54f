/* The way out for cloth that a collider has entered.
 *
 * The search gives each vertex that is inside, and each triangle that is pierced, the collider's
 * nearest outward normal. Where those agree over a connected region, the collider only pokes
 * through, and they are right. Around a limb that goes right through they point every way, and
 * would hold the cloth on it. All of such a threaded region leaves along the cloth's own normal, to
 * one side: Baraff, Witkin and Kass, Untangling Cloth, 2003. The cloth between the region and the
 * pins cannot have gone through, so that side is the one that moves the region away from the pins,
 * toward a hem. Where that says little, it is the side that the cloth came from. */
#include "constraints/contact/recovery.h"

#include "base/sets.h"

/* Sums over the pairs of one region. */
typedef struct region {
    vec3 outward; /* the collider's normals */
    real facing;  /* those along the cloth's normals */
    real count;
    real hops, squared_hops, facing_hops; /* edges from the nearest pin, and products of that */
    real history, witnesses; /* the sides that its particles came from, and how many know that */
} region;

static vec3 normal_at(const twill_cloth *cloth, uint32_t particle) {
    const adjacency *all = &cloth->contact->shared->fans;
    vec3 sum = {0, 0, 0};
    for (uint32_t i = all->starts[particle]; i < all->starts[particle + 1]; i++)
        sum = vec3_add(sum, triangle_normal(cloth, all->items[i]));
    return vec3_unit(sum);
}

static vec3 cloth_normal(const contact_pair *t) {
    if (t->own == 1)
        return normal_at(t->cloth, t->particles[0]);
    const patch *p = &patchwork_of(t->cloth)->patches[t->feature / FEATURES];
    return vec3_unit(
        triangle_normal(t->cloth, p->triangles[t->feature % FEATURES - FIRST_TRIANGLE]));
}

static real side_of(uint32_t marks) {
    return marks & FORWARD ? REAL(1) : marks & BACKWARD ? REAL(-1) : REAL(0);
}

static void set_side(const twill_cloth *cloth, uint32_t particle, real side) {
    cloth->contact->marks[particle] &= (uint16_t) ~(FORWARD | BACKWARD);
    set_marks(cloth, particle, side < 0 ? BACKWARD : FORWARD);
}

bool twill_bars_way_out(const contact_pair *t) {
    for (uint32_t e = 0; e < t->own; e++) {
        const uint32_t marks = t->cloth->contact->marks[t->particles[e]];
        if (marks & THREADED &&
            side_of(marks) * vec3_dot(t->normal, normal_at(t->cloth, t->particles[e])) <
                TUNED(agreement))
            return true;
    }
    return false;
}

/* Counts the cloth's pairs that lead out of a collider, and lists them if there is a list. */
static uint32_t list_entered(const twill_cloth *cloth, contact_pair **list) {
    uint32_t count = 0;
    for (uint32_t b = 0; b < blocks_for(patchwork_of(cloth)->patch_count); b++) {
        const chunk *part = &cloth->contact->chunks[b];
        for (uint32_t i = 0; part->entered && i < part->pairs.count; i++) {
            if (part->pairs.items[i].other_feature != INSIDE)
                continue;
            if (list)
                list[count] = &part->pairs.items[i];
            count++;
        }
    }
    return count;
}

/* A particle keeps its side for as long as it is suspect. It takes it from its last contact. */
static void mark_suspects(const twill_cloth *cloth, contact_pair *const *pairs, uint32_t count) {
    const cloth_contact *c = cloth->contact;
    twill_clear_marks(cloth, SUSPECT | THREADED);
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t e = 0; e < pairs[i]->own; e++)
            set_marks(cloth, pairs[i]->particles[e], SUSPECT);
    if (!(c->marked & (SUSPECT | RELEASED))) {
        twill_clear_marks(cloth, FORWARD | BACKWARD);
        return;
    }
    for (uint32_t p = 0; p < padded_count(cloth->pattern); p++) {
        if (c->marks[p] & (SUSPECT | RELEASED))
            set_marks(cloth, p, SUSPECT);
        else
            c->marks[p] &= (uint16_t) ~(FORWARD | BACKWARD);
    }
    for (uint32_t i = 0; i < c->cache_count; i++) {
        const cached_contact *m = &c->cache[i];
        if (!(m->body & CLOTH_BODY) && m->other_feature != INSIDE &&
            (c->marks[m->particle] & (SUSPECT | FORWARD | BACKWARD)) == SUSPECT)
            set_side(cloth, m->particle, vec3_dot(m->normal, normal_at(cloth, m->particle)));
    }
}

/* A vertex that is inside joins all its neighbours, and a pierced triangle its corners. */
static void join_regions(const twill_cloth *cloth, contact_pair *const *pairs, uint32_t count,
                         uint32_t *sets) {
    const adjacency *all = &cloth->contact->shared->rings;
    for (uint32_t p = 0; p < padded_count(cloth->pattern); p++)
        sets[p] = p;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t *own = pairs[i]->particles;
        for (uint32_t e = 1; e < pairs[i]->own; e++)
            join_sets(sets, own[0], own[e]);
        for (uint32_t n = all->starts[own[0]]; pairs[i]->own == 1 && n < all->starts[own[0] + 1];
             n++)
            join_sets(sets, own[0], all->items[n]);
    }
}

/* For each particle, 1 more than the edges between it and the nearest pin; 0 if there is no way. */
static void count_hops(const twill_cloth *cloth, uint32_t *hops, uint32_t *queue) {
    const adjacency *rings = &cloth->contact->shared->rings;
    uint32_t count = 0;
    for (uint32_t p = 0; p < padded_count(cloth->pattern); p++)
        if (is_pinned(cloth, p))
            hops[queue[count++] = p] = 1;
    for (uint32_t n = 0; n < count; n++)
        for (uint32_t i = rings->starts[queue[n]]; i < rings->starts[queue[n] + 1]; i++)
            if (hops[rings->items[i]] == 0)
                hops[queue[count++] = rings->items[i]] = hops[queue[n]] + 1;
}

static void add_to_region(const contact_pair *t, const uint32_t *all_hops, region *r) {
    const real facing = vec3_dot(t->normal, cloth_normal(t));
    real hops = 0;
    for (uint32_t e = 0; e < t->own; e++)
        hops += t->weights[e] * (real)all_hops[t->particles[e]];
    r->hops += hops;
    r->squared_hops += hops * hops;
    r->facing_hops += facing * hops;
    r->outward = vec3_add(r->outward, t->normal);
    r->facing += facing;
    r->count++;
    for (uint32_t e = 0; e < t->own; e++) {
        const real side = side_of(t->cloth->contact->marks[t->particles[e]]);
        r->history += side;
        r->witnesses += real_abs(side);
    }
}

/* How the normals' facing rises toward the pins, from -count to count. A region that is less than
 * an edge long says little. */
static real facing_to_pins(const region *r) {
    const real mean = r->hops / r->count;
    return (mean * r->facing - r->facing_hops) /
           real_sqrt(real_max(r->squared_hops / r->count - mean * mean, 1));
}

/* An open mesh's normals may face either way, so only history counts there, if there is any. */
static void lead_out(contact_pair *t, const region *r, bool closed) {
    const real agreed = TUNED(agreement) * r->count;
    const real history = r->witnesses > 0 ? r->history / r->witnesses : 0;
    const real shape = r->facing + facing_to_pins(r) / TUNED(agreement);
    const real side = (closed || history == 0 ? shape + agreed * history : history) < 0 ? -1 : 1;
    const bool threaded =
        !closed || real_max(real_abs(r->facing), vec3_length(r->outward)) < agreed;
    const vec3 along = vec3_scale(side, cloth_normal(t));
    const real size = vec3_length(t->normal);
    t->normal = threaded || !(size > TUNED(agreement)) ? along : vec3_scale(1 / size, t->normal);
    t->untangling = threaded;
    if (threaded)
        t->height = t->distance = real_min(t->distance, -t->cloth->pattern->edge);
    for (uint32_t e = 0; e < t->own; e++) {
        set_side(t->cloth, t->particles[e], side);
        set_marks(t->cloth, t->particles[e], threaded ? THREADED : 0);
    }
}

/* The pairs are all on one collider. */
static void choose_for_collider(const island *isle, contact_pair *const *pairs, uint32_t count,
                                region *regions, uint32_t *region_of, const uint32_t *hops) {
    const twill_cloth *cloth = pairs[0]->cloth;
    uint32_t *sets = contact_of(isle)->sets;
    join_regions(cloth, pairs, count, sets);
    for (uint32_t i = 0; i < count; i++) {
        regions[i] = (region){.count = 0};
        region_of[set_of(sets, pairs[i]->particles[0])] = i;
    }
    for (uint32_t i = 0; i < count; i++)
        add_to_region(pairs[i], hops, &regions[region_of[set_of(sets, pairs[i]->particles[0])]]);
    const bool closed = has_inside(isle->world->contact->colliders[pairs[0]->body]);
    for (uint32_t i = 0; i < count; i++)
        lead_out(pairs[i], &regions[region_of[set_of(sets, pairs[i]->particles[0])]], closed);
}

void twill_choose_ways_out(const island *isle, twill_cloth *cloth) {
    island_contact *rows = contact_of(isle);
    cloth_contact *c = cloth->contact;
    const uint32_t count = list_entered(cloth, NULL);
    c->pierced = 0;
    if (count == 0) {
        mark_suspects(cloth, NULL, 0);
        return;
    }
    twill_arena_rewind(&rows->room);
    /* NOLINTBEGIN(bugprone-sizeof-expression): these are arrays of pointers */
    contact_pair **all = CARVE(&rows->room, contact_pair *, count);
    contact_pair **some = CARVE(&rows->room, contact_pair *, count);
    /* NOLINTEND(bugprone-sizeof-expression) */
    region *regions = CARVE(&rows->room, region, count);
    uint32_t *region_of = CARVE(&rows->room, uint32_t, padded_count(cloth->pattern));
    uint32_t *hops = CARVE(&rows->room, uint32_t, padded_count(cloth->pattern));
    if (rows->room.failed) {
        rows->trouble = TWILL_OUT_OF_MEMORY;
        return;
    }
    list_entered(cloth, all);
    mark_suspects(cloth, all, count);
    for (uint32_t i = 0; i < count; i++)
        c->pierced += all[i]->distance < -all[i]->skin;
    count_hops(cloth, hops, rows->sets);
    for (const body_pair *m = c->body_pairs; m < c->body_pairs + c->body_pair_count; m++) {
        uint32_t found = 0;
        for (uint32_t i = 0; i < count; i++)
            if (all[i]->body == m->body)
                some[found++] = all[i];
        if (found)
            choose_for_collider(isle, some, found, regions, region_of, hops);
    }
}
