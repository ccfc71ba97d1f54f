/* The manifold of two parts. The best facet is tried first, since most contacts that last are on
 * one. Any other normal comes from the search for the nearest points. */
#ifndef TWILL_COLLIDE_CONVEX_PAIR_H
#define TWILL_COLLIDE_CONVEX_PAIR_H

#include "collide/convex/clip.h"
#include "collide/convex/nearest.h"
#include "collide/convex/touch.h"

enum {
    MOST_TRIES = 2048 /* facets times corners. With more, only the facet at the guess is tried. */
};

typedef struct meeting {
    real margin, thickness; /* m */
    real travel[ROOM];      /* m, of a against b */
    const real *hint;

    real time; /* the share of its travel that a has been moved by */
    real normal[ROOM], gap;
    spots points; /* on a's surface */
} meeting;

static inline real smaller_reach(const convex *a, const convex *b) {
    return real_min(a->part->reach, b->part->reach);
}

/* Whether a gap along a normal stays over the margin for the rest of the way. */
static inline bool stays_clear(uint32_t n, const meeting *m, const real *normal, real gap) {
    return gap + real_min((1 - m->time) * dot(n, normal, m->travel), 0) > m->margin;
}

/* Adds a point of a's core, with the gap between the cores. */
static inline void add_core_point(uint32_t n, const convex *a, const convex *b, const real *point,
                                  real gap, meeting *m) {
    spot made;
    step(n, point, -a->part->radius, m->normal, made.at);
    made.gap = gap - a->part->radius - b->part->radius;
    add_spot(&m->points, &made, 0);
}

/* Some unit vector that is across `u`, and across `v` too if there is room. */
static inline void any_across(uint32_t n, const real *u, const real *v, real *out) {
    real rows[2][ROOM] = {{0}};
    scale(n, 1, u, rows[0]);
    normalise(n, rows[0]);
    step(n, v, -dot(n, v, rows[0]), rows[0], rows[1]);
    if (AXES == 2 || !(normalise(n, rows[1]) > CONVEX(lift) * real_sqrt(dot(n, v, v))))
        scale(n, 0, v, rows[1]);
    uint32_t axis = 1;
    EACH_AXIS(i) {
        if (rows[0][i] * rows[0][i] + rows[1][i] * rows[1][i] <
            rows[0][axis] * rows[0][axis] + rows[1][axis] * rows[1][axis])
            axis = i;
    }
    EACH_AXIS(i)
    out[i] = (real)(i == axis) - rows[0][axis] * rows[0][i] - rows[1][axis] * rows[1][i];
    normalise(n, out);
}

static inline real clamp_unit(real x) {
    return real_min(real_max(x, -1), 1);
}

/* Spheres and capsules. Their cores are at + s u and at + t v, with s and t from -1 to 1. */
static inline void meet_rounds(uint32_t n, const convex *a, const convex *b, meeting *m) {
    real u[ROOM] = {0};
    real v[ROOM] = {0};
    real from[ROOM] = {0};
    real point[ROOM] = {0};
    if (a->part->kind == PART_CAPSULE)
        turn_by(n, a->turn, a->part->half, u);
    if (b->part->kind == PART_CAPSULE)
        turn_by(n, b->turn, b->part->half, v);
    step(n, a->at, -1, b->at, from);
    const real uu = dot(n, u, u);
    const real vv = dot(n, v, v);
    const real uv = dot(n, u, v);
    const real uf = dot(n, u, from);
    const real vf = dot(n, v, from);
    const real skew = uu * vv - uv * uv;
    real s = skew > CONVEX(rounding) * uu * vv ? clamp_unit((uv * vf - vv * uf) / skew) : 0;
    const real t = vv > 0 ? clamp_unit((vf + s * uv) / vv) : 0;
    s = uu > 0 ? clamp_unit((t * uv - uf) / uu) : 0;
    EACH_AXIS(i) m->normal[i] = from[i] + s * u[i] - t * v[i];
    const real gap = normalise(n, m->normal);
    if (!(gap > CONVEX(rounding) * smaller_reach(a, b)))
        any_across(n, u, v, m->normal);
    m->gap = gap - a->part->radius - b->part->radius;
    step(n, a->at, s, u, point);
    add_core_point(n, a, b, point, gap, m);
    for (uint32_t end = 0; end < 2 && skew < CONVEX(parallel) * uu * vv; end++) {
        const real s_end = clamp_unit(((end ? uv : -uv) - uf) / uu);
        const real t_end = clamp_unit((vf + s_end * uv) / vv);
        step(n, a->at, s_end, u, point);
        add_core_point(
            n, a, b, point,
            gap + (s_end - s) * dot(n, m->normal, u) - (t_end - t) * dot(n, m->normal, v), m);
    }
}

/* A sphere and a box, either way round. */
static inline void meet_ball_and_box(uint32_t n, const convex *a, const convex *b, meeting *m) {
    const convex *cube = a->part->kind == PART_BOX ? a : b;
    const real *half = cube->part->half;
    real centre[ROOM] = {0};
    real out[ROOM] = {0};
    to_own(n, cube, cube == a ? b->at : a->at, centre);
    uint32_t axis = 0;
    EACH_AXIS(i) {
        out[i] = centre[i] - real_min(real_max(centre[i], -half[i]), half[i]);
        axis = real_abs(centre[i]) - half[i] > real_abs(centre[axis]) - half[axis] ? i : axis;
    }
    real gap = normalise(n, out);
    if (gap == 0) {
        gap = real_abs(centre[axis]) - half[axis];
        out[axis] = centre[axis] < 0 ? -1 : 1;
    }
    scale(n, cube == a ? -1 : 1, out, out);
    turn_by(n, cube->turn, out, m->normal);
    step(n, cube == a ? b->at : a->at, cube == a ? gap : 0, m->normal, centre);
    m->gap = gap - a->part->radius - b->part->radius;
    add_core_point(n, a, b, centre, gap, m);
}

static inline void meet_plane(uint32_t n, const convex *a, const convex *b, meeting *m) {
    const shape_part *p = a->part;
    spots *all = &m->points;
    real down[ROOM] = {0};
    real point[ROOM] = {0};
    turn_by(n, b->turn, b->part->half, m->normal);
    scale(n, -1, m->normal, down);
    const real level = dot(n, m->normal, b->at);
    if (p->kind == PART_HULL) {
        const real within = m->margin + real_max(dot(n, down, m->travel), 0);
        for (size_t c = 0; c < p->hull->corner_count; c++) {
            to_world(n, a, p->hull->corners + c * AXES, point);
            const real gap = dot(n, m->normal, point) - level;
            if (all->count == MOST_SPOTS)
                thin_out(n, all->items, &all->count, 0);
            if (gap <= within)
                add_core_point(n, a, b, point, gap, m);
        }
    } else {
        list_feature(n, a, down, all);
        for (spot *s = all->items; s < all->items + all->count; s++) {
            step(n, s->at, p->radius, down, s->at);
            s->gap = dot(n, m->normal, s->at) - level;
        }
    }
    m->gap = least_gap(all);
}

/* The facet of `base` that `other`'s core is farthest beyond, and how far. `sign` times `guess`
 * points from one to the other. */
static inline real best_facet(uint32_t n, const convex *base, const convex *other, real sign,
                              const real *guess, uint32_t *facet) {
    const shape_part *p = base->part;
    const shape_part *q = other->part;
    real centre[ROOM] = {0};
    real rows[ROOM * ROOM]; /* base's axes, in other's space */
    real own[ROOM] = {0};
    real point[ROOM] = {0};
    real most = -FAR;
    if (!has_facets(p))
        return most;
    to_own(n, base, other->at, centre);
    EACH_AXIS(i) {
        EACH_AXIS(j) own[j] = base->turn[j * AXES + i];
        turn_back(n, other->turn, own, rows + (size_t)i * AXES);
    }
    uint32_t first = 0;
    uint32_t end = p->kind == PART_BOX ? AXES : p->hull->facet_count;
    if (q->kind == PART_HULL && end * q->hull->corner_count > MOST_TRIES && p->kind == PART_HULL) {
        scale(n, sign, guess, point);
        turn_back(n, base->turn, point, own);
        first = facing_facet(n, p, own);
        end = first + 1;
    }
    uint32_t best = first;
    for (uint32_t f = first; f < end; f++) {
        real gap = 0;
        if (p->kind == PART_BOX) {
            scale(n, centre[f] < 0 ? 1 : -1, rows + (size_t)f * AXES, own);
            gap = real_abs(centre[f]) - p->half[f];
        } else {
            const real *plane = p->hull->planes + (size_t)f * (AXES + 1);
            turn_back(n, rows, plane, own);
            scale(n, -1, own, own);
            gap = dot(n, plane, centre) - plane[AXES];
        }
        gap -= own_extent(n, q, own);
        best = gap > most ? f : best;
        most = real_max(gap, most);
    }
    *facet = p->kind == PART_BOX ? 2 * best + (centre[best] < 0) : best;
    return most;
}

/* Sets the points from a facet of a or of b, along m->normal. */
static inline void clip_pair(uint32_t n, const convex *a, const convex *b, bool on_a,
                             uint32_t facet, real wider, meeting *m) {
    real outward[ROOM] = {0};
    scale(n, on_a ? -1 : 1, m->normal, outward);
    clip_to_facet(n, on_a ? a : b, facet, on_a ? b : a, outward, wider, &m->points);
    for (spot *s = m->points.items; s < m->points.items + m->points.count; s++) {
        step(n, s->at, on_a ? s->gap : -a->part->radius, m->normal, s->at);
        s->gap -= a->part->radius + b->part->radius;
    }
}

/* How squarely a part's best facet faces along `sign` times the normal. */
static inline real squareness(uint32_t n, const convex *c, real sign, const real *normal,
                              uint32_t *facet) {
    real own[ROOM] = {0};
    real plane[ROOM] = {0};
    if (!has_facets(c->part))
        return -1;
    turn_back(n, c->turn, normal, own);
    scale(n, sign, own, own);
    *facet = facing_facet(n, c->part, own);
    facet_plane(n, c->part, *facet, plane);
    return dot(n, own, plane);
}

/* Whether some point is as deep as the pair. None is left deeper, as a widened facet makes some. */
static inline bool reaches_depth(meeting *m, real slack) {
    for (spot *s = m->points.items; s < m->points.items + m->points.count; s++)
        s->gap = real_max(s->gap, m->gap);
    return least_gap(&m->points) <= m->gap + slack;
}

/* Any other pair. False if they stay clear. */
static inline bool meet_cores(uint32_t n, const convex *a, const convex *b, meeting *m) {
    const real radii = a->part->radius + b->part->radius;
    const real slack = CONVEX(face_slack) * smaller_reach(a, b);
    parting found = {0};
    if (m->hint)
        scale(n, 1, m->hint, found.normal);
    else
        step(n, a->at, -1, b->at, found.normal);
    if (normalise(n, found.normal) == 0)
        found.normal[1] = 1;
    found.gap = gap_along(n, a, b, found.normal);
    if (stays_clear(n, m, found.normal, found.gap - radii))
        return false;
    uint32_t facets[2] = {0};
    const real over_b = best_facet(n, b, a, 1, found.normal, &facets[0]);
    const real over_a = best_facet(n, a, b, -1, found.normal, &facets[1]);
    bool on_a = over_a > over_b + slack / 2 || !has_facets(b->part);
    const real over = on_a ? over_a : over_b;
    if (over > -FAR) {
        real own[ROOM] = {0};
        facet_plane(n, on_a ? a->part : b->part, facets[on_a], own);
        scale(n, on_a ? -1 : 1, own, own);
        turn_by(n, on_a ? a->turn : b->turn, own, m->normal);
        m->gap = over - radii;
        if (stays_clear(n, m, m->normal, m->gap))
            return false;
        const bool shallow = over > -CONVEX(shallow) * CONVEX(lift) * smaller_reach(a, b);
        if (shallow && found.gap <= over + slack) {
            clip_pair(n, a, b, on_a, facets[on_a], CONVEX(widening) * smaller_reach(a, b), m);
            if (reaches_depth(m, slack))
                return true;
        }
    }
    if (over > found.gap) {
        found.gap = over;
        scale(n, 1, m->normal, found.normal);
    }
    find_parting(n, a, b, m->hint != NULL, &found);
    scale(n, 1, found.normal, m->normal);
    m->gap = found.gap - radii;
    m->points.count = 0;
    if (stays_clear(n, m, m->normal, m->gap))
        return false;
    if (a->part->kind != PART_SPHERE && b->part->kind != PART_SPHERE && over > -FAR) {
        on_a = squareness(n, a, -1, m->normal, &facets[1]) >
               squareness(n, b, 1, m->normal, &facets[0]);
        clip_pair(n, a, b, on_a, facets[on_a], slack / 16, m);
    }
    if (!reaches_depth(m, slack)) {
        m->points.count -= m->points.count == MOST_SPOTS;
        add_core_point(n, a, b, found.point, found.gap, m);
    }
    return true;
}

static inline bool meet_here(uint32_t n, const convex *a, const convex *b, meeting *m) {
    const uint32_t kinds = 1U << a->part->kind | 1U << b->part->kind;
    m->points.count = 0;
    if (b->part->kind == PART_PLANE)
        meet_plane(n, a, b, m);
    else if (kinds < 1U << PART_BOX && b->part->taper == 0)
        meet_rounds(n, a, b, m);
    else if (kinds == (1U << PART_SPHERE | 1U << PART_BOX))
        meet_ball_and_box(n, a, b, m);
    else
        return meet_cores(n, a, b, m);
    return !stays_clear(n, m, m->normal, m->gap);
}

#endif
