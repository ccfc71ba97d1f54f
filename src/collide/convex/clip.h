/* The points of a manifold: one part's facet is cut down to the other's, and a few are kept. */
#ifndef TWILL_COLLIDE_CONVEX_CLIP_H
#define TWILL_COLLIDE_CONVEX_CLIP_H

#include "collide/convex/convex.h"

enum {
    MOST_SPOTS = ROOM == 3 ? 64 : 192,
    OWN_SIDES = 32 /* bits of a mask; the rest are for the sides that cut */
};

typedef struct spot {
    real at[ROOM];
    real gap;
} spot;

/* The corners of a convex set. Up to 3D they run around it. Above, two that lie on n - 2 of the
 * same sides make an edge. */
typedef struct spots {
    uint32_t count;
    spot items[MOST_SPOTS];
    uint64_t masks[MOST_SPOTS];
} spots;

static inline bool has_facets(const shape_part *p) {
    return p->kind == PART_BOX || p->kind == PART_HULL;
}

/* A box's facet 2 i is on the high side of axis i, and 2 i + 1 on the low. */
static inline real facet_plane(uint32_t n, const shape_part *p, uint32_t facet, real *normal) {
    if (p->kind == PART_HULL) {
        const real *plane = p->hull->planes + (size_t)facet * (AXES + 1);
        scale(n, 1, plane, normal);
        return plane[AXES];
    }
    EACH_AXIS(i) normal[i] = i != facet / 2 ? 0 : REAL(facet % 2 ? -1 : 1);
    return p->half[facet / 2];
}

/* Of those at the farthest corner along a direction in its own space, the one that faces it best.
 */
static inline uint32_t facing_facet(uint32_t n, const shape_part *p, const real *direction) {
    uint32_t best = 0;
    if (p->kind == PART_BOX) {
        EACH_AXIS(i) best = real_abs(direction[i]) > real_abs(direction[best]) ? i : best;
        return 2 * best + (direction[best] < 0);
    }
    const polytope *hull = p->hull;
    const uint32_t corner = farthest_corner(n, hull, direction);
    real most = -FAR;
    for (uint32_t f = 0; f < hull->facet_count; f++) {
        const real facing = dot(n, direction, hull->planes + (size_t)f * (AXES + 1));
        if (facing <= most)
            continue;
        real score = facing - 2;
        for (uint32_t m = hull->starts[f]; m < hull->starts[f + 1]; m++)
            score = hull->members[m] == corner ? facing : score;
        best = score > most ? f : best;
        most = real_max(score, most);
    }
    return best;
}

/* The facet or segment of a core that faces a unit direction of the world. */
static inline void list_feature(uint32_t n, const convex *c, const real *direction, spots *out) {
    const shape_part *p = c->part;
    real own[ROOM] = {0};
    real point[ROOM] = {0};
    turn_back(n, c->turn, direction, own);
    if (!has_facets(p)) {
        out->count = p->kind == PART_CAPSULE ? 2 : 1;
        for (uint32_t k = 0; k < out->count; k++) {
            const real end = k ? -1 : 1;
            EACH_AXIS(i)
            point[i] = end * p->half[i] + (real_abs(p->taper) + end * p->taper) * own[i];
            to_world(n, c, point, out->items[k].at);
            out->masks[k] = UINT32_MAX;
        }
        return;
    }
    const uint32_t facet = facing_facet(n, p, own);
    if (p->kind == PART_BOX) {
        out->count = 1U << AXES >> 1;
        for (uint32_t k = 0; k < out->count; k++) {
            /* A Gray code runs around a square. */
            const uint32_t code = k ^ k >> 1;
            const uint32_t axis = facet / 2;
            const uint32_t low =
                (code >> axis << 1 | facet % 2) << axis | (code & ((1U << axis) - 1));
            out->masks[k] = 0;
            EACH_AXIS(i) {
                point[i] = low >> i & 1 ? -p->half[i] : p->half[i];
                out->masks[k] |= (uint64_t)(i != axis) << (2 * i + (low >> i & 1));
            }
            to_world(n, c, point, out->items[k].at);
        }
        return;
    }
    const uint32_t first = p->hull->starts[facet];
    const uint32_t count = p->hull->starts[facet + 1] - first;
    out->count = count < MOST_SPOTS / 2 ? count : MOST_SPOTS / 2;
    for (uint32_t k = 0; k < out->count; k++) {
        const uint32_t m = first + (count == out->count ? k : k * count / out->count);
        to_world(n, c, p->hull->corners + (size_t)p->hull->members[m] * AXES, out->items[k].at);
        out->masks[k] = AXES > 3 ? p->hull->masks[m] : 0;
    }
}

static inline void add_spot(spots *to, const spot *item, uint64_t mask) {
    if (to->count < MOST_SPOTS) {
        to->masks[to->count] = mask;
        to->items[to->count++] = *item;
    }
}

/* Where an edge crosses a side. Each end's `gap` is its height over the side. */
static inline void add_crossing(uint32_t n, spots *to, const spot *in, const spot *out,
                                uint64_t mask) {
    spot made = *in;
    const real share = in->gap / (in->gap - out->gap);
    EACH_AXIS(i) made.at[i] += share * (out->at[i] - in->at[i]);
    add_spot(to, &made, mask);
}

static inline bool share_an_edge(uint32_t n, uint64_t shared) {
    for (uint32_t k = 3; k < AXES; k++)
        shared &= shared - 1;
    return shared != 0;
}

/* Writes what is below a side to `to`. False if that is all, and then it writes nothing. */
static inline bool cut(uint32_t n, spots *from, const real *side, real offset, uint64_t mark,
                       spots *to) {
    bool above = false;
    for (uint32_t k = 0; k < from->count; k++) {
        from->items[k].gap = dot(n, side, from->items[k].at) - offset;
        above |= from->items[k].gap > 0;
    }
    if (!above)
        return false;
    to->count = 0;
    for (uint32_t k = 0; k < from->count; k++) {
        const spot *here = &from->items[k];
        if (here->gap > 0)
            continue;
        if (AXES > 3 || from->count < 3) {
            add_spot(to, here, from->masks[k]);
            for (uint32_t j = 0; j < from->count; j++) {
                const uint64_t shared = AXES > 3 ? from->masks[k] & from->masks[j] : 1;
                if (from->items[j].gap > 0 && share_an_edge(n, shared))
                    add_crossing(n, to, here, &from->items[j], shared | mark);
            }
            continue;
        }
        const spot *last = &from->items[k ? k - 1 : from->count - 1];
        const spot *next = &from->items[k + 1 < from->count ? k + 1 : 0];
        if (last->gap > 0)
            add_crossing(n, to, here, last, 0);
        add_spot(to, here, 0);
        if (next->gap > 0)
            add_crossing(n, to, here, next, 0);
    }
    return true;
}

/* The points of `other`'s core that lie over a facet of `base`, seen along `outward`, with their
 * heights over it. The facet is made `wider` all round. */
static inline void clip_to_facet(uint32_t n, const convex *base, uint32_t facet,
                                 const convex *other, const real *outward, real wider, spots *out) {
    const shape_part *p = base->part;
    real normal[ROOM] = {0};
    real view[ROOM] = {0};
    real side[ROOM] = {0};
    const real level = facet_plane(n, p, facet, normal);
    turn_back(n, base->turn, outward, view);
    const real facing = dot(n, normal, view);
    out->count = 0;
    if (!(facing > CONVEX(upright)))
        return;
    const real slant = 1 / facing;
    spots spare;
    spots *now = out;
    scale(n, -1, outward, side);
    list_feature(n, other, side, now);
    for (uint32_t k = 0; k < now->count; k++)
        to_own(n, base, now->items[k].at, now->items[k].at);
    const bool is_box = p->kind == PART_BOX;
    const uint32_t first = is_box ? 0 : p->hull->side_starts[facet];
    const uint32_t end = is_box ? 2 * AXES : p->hull->side_starts[facet + 1];
    for (uint32_t s = first, cuts = 0; s < end && now->count > 0; s++) {
        if (is_box && s / 2 == facet / 2)
            continue;
        real offset = is_box ? facet_plane(n, p, s, side) : p->hull->sides[s * (AXES + 1) + AXES];
        if (!is_box)
            scale(n, 1, p->hull->sides + (size_t)s * (AXES + 1), side);
        const real lean = slant * dot(n, side, view);
        step(n, side, -lean, normal, side);
        offset += wider - lean * level;
        spots *next = now == out ? &spare : out;
        if (cut(n, now, side, offset, (uint64_t)1 << (OWN_SIDES + cuts % OWN_SIDES), next)) {
            now = next;
            cuts++;
        }
    }
    out->count = now->count;
    for (uint32_t k = 0; k < out->count; k++) {
        const spot own = now->items[k];
        out->items[k].gap = slant * (dot(n, normal, own.at) - level);
        to_world(n, base, own.at, out->items[k].at);
    }
}

static inline real least_gap(const spots *all) {
    real least = FAR;
    for (uint32_t k = 0; k < all->count; k++)
        least = real_min(least, all->items[k].gap);
    return least;
}

/* In 3D, how far a point is outside the segment or triangle of those that are kept. */
static inline real area_gained(const spot *kept, uint32_t count, const real *point) {
    vec3 to[3];
    for (uint32_t k = 0; k < 3; k++) {
        const real *at = kept[k < count ? k : 0].at;
        to[k] = (vec3){at[0] - point[0], at[1] - point[1], at[2] - point[2]};
    }
    const vec3 first = vec3_cross(to[0], to[1]);
    if (count == 2)
        return vec3_dot(first, first);
    const vec3 whole = vec3_cross(vec3_sub(to[1], to[0]), vec3_sub(to[2], to[0]));
    return -real_min(real_min(vec3_dot(whole, first), vec3_dot(whole, vec3_cross(to[1], to[2]))),
                     vec3_dot(whole, vec3_cross(to[2], to[0])));
}

/* Keeps at most 2^(n-1): a deep one at the rim, and then those that spread them most. Points within
 * `same` of each other are one. */
static inline void thin_out(uint32_t n, spot *items, uint32_t *count, real same) {
    const uint32_t most = 1U << AXES >> 1;
    const bool crowded = *count > most;
    real apart[MOST_SPOTS]; /* squared, from those that are kept; at first, from the middle */
    real middle[ROOM] = {0};
    real least = FAR;
    real width = 0;
    for (uint32_t k = 0; crowded && k < *count; k++) {
        step(n, middle, 1 / (real)*count, items[k].at, middle);
        least = real_min(least, items[k].gap);
    }
    for (uint32_t k = 0; k < *count; k++) {
        apart[k] = crowded ? real_sqrt(squared_distance(n, middle, items[k].at)) : 0;
        width = real_max(width, 2 * apart[k]);
    }
    uint32_t kept = 0;
    for (; kept < most && kept < *count; kept++) {
        uint32_t best = *count;
        real top = -FAR;
        for (uint32_t k = kept; k < *count; k++) {
            if (kept > 0 && !(apart[k] > same * same))
                continue;
            real score = CONVEX(face_slack) * apart[k] - items[k].gap;
            if (crowded && kept > 0) {
                const real weight = width / (width + CONVEX(lifted) * (items[k].gap - least));
                score = weight * weight *
                        (AXES == 3 && kept > 1 ? area_gained(items, kept, items[k].at) : apart[k]);
            }
            best = score > top ? k : best;
            top = real_max(score, top);
        }
        if (best == *count)
            break;
        const spot chosen = items[best];
        items[best] = items[kept];
        apart[best] = apart[kept];
        items[kept] = chosen;
        for (uint32_t k = kept + 1; k < *count; k++)
            apart[k] = real_min(kept ? apart[k] : FAR, squared_distance(n, chosen.at, items[k].at));
    }
    *count = kept;
}

#endif
