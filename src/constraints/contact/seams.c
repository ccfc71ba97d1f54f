#include "constraints/contact/seams.h"

#include "base/sets.h"

enum {
    MOST_PARTNERS = 8 /* keeps the cost down where hundreds of stitches gather at a point */
};

static bool list_stitches(heap *from, pattern_contact *shared) {
    const twill_pattern *pattern = shared->pattern;
    uint32_t count = pattern->block_count * BLOCK;
    uint32_t *starts = shared->sewn_starts = TAKE(from, uint32_t, count + 2);
    shared->sewn = TAKE(from, uint32_t, 4 * (size_t)pattern->stitch_count);
    if (!starts || !shared->sewn)
        return false;
    for (uint32_t pass = 0; pass < 2; pass++) {
        for (uint32_t i = 0; i < 4 * pattern->stitch_count; i++) {
            const stitch *s = &pattern->stitches[i / 4];
            const uint32_t ends[2] = {s->particle, i & 2 ? s->b : s->a};
            if (pass == 0)
                starts[ends[i & 1] + 2]++;
            else
                shared->sewn[starts[ends[i & 1] + 1]++] = ends[~i & 1];
        }
        for (uint32_t p = 0; pass == 0 && p < count; p++)
            starts[p + 2] += starts[p + 1];
    }
    return true;
}

/* A panel is a piece that triangles join. A parent comes before its children. */
static bool number_panels(heap *from, pattern_contact *shared) {
    const twill_pattern *pattern = shared->pattern;
    uint32_t *parents = shared->panel_of = TAKE(from, uint32_t, padded_count(pattern));
    if (!parents)
        return false;
    for (uint32_t p = 0; p < padded_count(pattern); p++)
        parents[p] = pattern->vertex_of[p] == NONE ? 0 : p;
    for (uint32_t t = 0; t < pattern->triangle_count; t++)
        for (uint32_t k = 1; k < 3; k++)
            join_sets(parents, pattern->triangles[t][0], pattern->triangles[t][k]);
    for (uint32_t p = 0; p < padded_count(pattern); p++)
        parents[p] = parents[p] == p ? shared->panel_count++ : parents[parents[p]];
    return true;
}

bool twill_list_seams(heap *from, pattern_contact *shared) {
    return shared->pattern->stitch_count == 0 ||
           (list_stitches(from, shared) && number_panels(from, shared));
}

/* Past 64 panels some share a bit, and are let through with each other. */
static uint64_t panel_bit(uint32_t panel) {
    return (uint64_t)1 << panel % 64;
}

bool twill_find_open_seams(const twill_cloth *cloth) {
    const twill_pattern *pattern = cloth->pattern;
    const pattern_contact *shared = cloth->contact->shared;
    uint64_t *open_to = cloth->contact->open_to;
    bool any = false;
    for (uint32_t panel = 0; panel < shared->panel_count; panel++)
        open_to[panel] = 0;
    for (uint32_t k = 0; k < pattern->stitch_count; k++) {
        const stitch *s = &pattern->stitches[k];
        const uint32_t own = shared->panel_of[s->particle];
        const uint32_t other = shared->panel_of[s->a];
        if (own == other || stitch_gap(cloth, s) < TUNED(open_seam) * pattern->edge)
            continue;
        open_to[own] |= panel_bit(other);
        open_to[other] |= panel_bit(own);
        any = true;
    }
    return any;
}

/* Whether `b` rests near `a`, or near a particle that is up to `hops` stitches from it. */
static bool rests_near(const pattern_contact *shared, uint32_t a, uint32_t b, uint32_t hops) {
    const record *rest = shared->pattern->rest;
    const real reach = TUNED(seam_reach) * shared->pattern->edge;
    const vec3 apart = vec3_sub(record_xyz(rest[a]), record_xyz(rest[b]));
    const uint32_t first = shared->sewn_starts[a];
    bool found = vec3_dot(apart, apart) < reach * reach;
    for (uint32_t i = first;
         !found && hops > 0 && i < shared->sewn_starts[a + 1] && i < first + MOST_PARTNERS; i++)
        found = rests_near(shared, shared->sewn[i], b, hops - 1);
    return found;
}

/* A pleat is three plies, sewn one to the next and then to a band. */
static bool sewn_near(const pattern_contact *shared, uint32_t a, uint32_t b) {
    const uint32_t *starts = shared->sewn_starts;
    const bool both = starts[b] < starts[b + 1];
    return starts[a] < starts[a + 1] && rests_near(shared, a, b, both ? 3 : 2);
}

bool twill_are_sewn(const pattern_contact *shared, uint32_t a, uint32_t b) {
    return shared->sewn_starts && (sewn_near(shared, a, b) || sewn_near(shared, b, a));
}

static uint32_t add_partners(const pattern_contact *shared, uint32_t a, uint32_t hops,
                             uint32_t *list, uint32_t count) {
    uint32_t at = 0;
    while (at < count && list[at] != a)
        at++;
    if (at == count && count < MOST_SEWN)
        list[count++] = a;
    const uint32_t first = shared->sewn_starts[a];
    for (uint32_t i = first;
         hops > 0 && i < shared->sewn_starts[a + 1] && i < first + MOST_PARTNERS; i++)
        count = add_partners(shared, shared->sewn[i], hops - 1, list, count);
    return count;
}

uint32_t twill_list_sewn(const pattern_contact *shared, uint32_t particle,
                         uint32_t list[MOST_SEWN]) {
    const uint32_t *starts = shared->sewn_starts;
    return starts && starts[particle] < starts[particle + 1]
               ? add_partners(shared, particle, 3, list, 0)
               : 0;
}

/* Panels that overlap buckle as they are drawn edge to edge, and their folds would hold the seam
 * open. So the ends of an open seam pass through both of its panels. */
static bool is_let_through(const cloth_contact *c, uint32_t particle, uint32_t panel) {
    const pattern_contact *shared = c->shared;
    const uint32_t first = shared->sewn_starts[particle];
    const uint32_t own = shared->panel_of[particle];
    for (uint32_t i = first; i < shared->sewn_starts[particle + 1] && i < first + MOST_PARTNERS;
         i++) {
        const uint32_t partner = shared->panel_of[shared->sewn[i]];
        if (c->open_to[own] & panel_bit(partner) && (panel == own || panel == partner))
            return true;
    }
    return false;
}

bool twill_is_let_through(const twill_cloth *cloth, const uint32_t *ends, uint32_t own,
                          uint32_t count) {
    const uint32_t *panel_of = cloth->contact->shared->panel_of;
    for (uint32_t i = 0; cloth->contact->sewing && i < count; i++)
        if (is_let_through(cloth->contact, ends[i], panel_of[ends[i < own ? own : 0]]))
            return true;
    return false;
}
