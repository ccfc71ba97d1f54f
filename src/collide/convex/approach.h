/* Follows two parts to where they meet, and does so for each pair of two shapes' parts. */
#ifndef TWILL_COLLIDE_CONVEX_APPROACH_H
#define TWILL_COLLIDE_CONVEX_APPROACH_H

#include "collide/convex/pair.h"

enum {
    MOST_ADVANCES = 12
};

/* A pair that has passed is held apart by the plane that lies along its path. */
static inline void lean_along_path(uint32_t n, const convex *a, const convex *b, const real *before,
                                   meeting *m) {
    const real parts = dot(n, m->normal, m->travel);
    const real closed = -dot(n, before, m->travel);
    EACH_AXIS(i) m->normal[i] = (closed * m->normal[i] + parts * before[i]) / (closed + parts);
    m->points.count = 0;
    if (normalise(n, m->normal) > 0) {
        real point[ROOM] = {0};
        support(n, a, -1, m->normal, point);
        add_core_point(n, a, b, point, gap_along(n, a, b, m->normal), m);
    }
    m->gap = least_gap(&m->points);
}

/* Moves a along its travel to where the two meet, if it is fast, and finds their points there. */
static inline bool meet(uint32_t n, convex *a, const convex *b, meeting *m) {
    const real fast = CONVEX(fast) * m->thickness;
    const bool follow = b->part->kind != PART_PLANE && dot(n, m->travel, m->travel) > fast * fast;
    real before[ROOM] = {0};
    m->time = 0;
    for (uint32_t round = 0; meet_here(n, a, b, m); round++) {
        const real closing = -dot(n, m->normal, m->travel);
        if (round > 0 && closing < 0)
            lean_along_path(n, a, b, before, m);
        if (!follow || round == MOST_ADVANCES || closing <= 0 ||
            m->gap <= CONVEX(arrived) * m->thickness || m->gap >= (1 - m->time) * closing)
            return true;
        const real share = (m->gap - CONVEX(arrived) * m->thickness / 2) / closing;
        m->time += share;
        step(n, a->at, share, m->travel, a->at);
        scale(n, 1, m->normal, before);
    }
    return false;
}

/* Drops the points that stay clear, and takes the rest back to where a is now. */
static inline void rewind_points(uint32_t n, meeting *m) {
    const real along = dot(n, m->normal, m->travel);
    uint32_t kept = 0;
    for (uint32_t k = 0; k < m->points.count; k++) {
        spot s = m->points.items[k];
        s.gap -= m->time * along;
        step(n, s.at, -m->time, m->travel, s.at);
        if (s.gap + real_min(along, 0) <= m->margin)
            m->points.items[kept++] = s;
    }
    m->points.count = kept;
}

/* Whether two boxes overlap by no more than a sliver along two of a's axes. */
static inline bool only_graze(uint32_t n, const convex *a, const convex *b, real thickness) {
    if (a->part->kind != PART_BOX || b->part->kind != PART_BOX)
        return false;
    real centre[ROOM] = {0};
    uint32_t clear = 0;
    to_own(n, a, b->at, centre);
    EACH_AXIS(i) {
        real axis[ROOM] = {0};
        real own[ROOM] = {0};
        EACH_AXIS(j) axis[j] = a->turn[j * AXES + i];
        turn_back(n, b->turn, axis, own);
        real gap = real_abs(centre[i]) - a->part->half[i];
        EACH_AXIS(j) gap -= real_abs(own[j]) * b->part->half[j];
        clear += gap > -CONVEX(widening) * thickness;
    }
    return clear > 1;
}

/* `b_origin` is measured from a's, as the points are, and `moved` is how far a went to meet b. */
static inline void fill_manifold(uint32_t n, const spot *points, const real *moved,
                                 const real *b_origin, manifold *out) {
    const real along = dot(n, out->normal, moved);
    for (uint32_t k = 0; k < out->count; k++) {
        touch_point *to = &out->points[k];
        to->gap = points[k].gap;
        to->moves[0] = to->moves[1] = to->moves[2] = 0;
        EACH_AXIS(i) {
            to->arm_a[i] = points[k].at[i];
            to->arm_b[i] =
                points[k].at[i] + moved[i] - (to->gap + along) * out->normal[i] - b_origin[i];
        }
    }
}

static inline void touch_shapes(uint32_t n, const placed_shape *a, const placed_shape *b,
                                const touch_query *query) {
    const real none[ROOM] = {0};
    real origin[ROOM] = {0};
    meeting m;
    m.margin = query->margin;
    m.thickness = real_min(a->shape->thickness, b->shape->thickness);
    m.hint = query->hint;
    scale(n, 1, query->travel ? query->travel : none, m.travel);
    EACH_AXIS(i) origin[i] = (real)(b->at[i] - a->at[i]);
    if (b->shape->parts[0].kind == PART_PLANE) {
        /* Its own origin may be far along it, where a float is too coarse. */
        convex plane;
        place_part(n, b->shape->parts, none, b->turn, &plane);
        turn_by(n, plane.turn, plane.part->half, m.normal);
        double level = 0;
        EACH_AXIS(i) level += (b->at[i] - a->at[i] + plane.at[i]) * m.normal[i];
        EACH_AXIS(i) origin[i] = (real)(level * m.normal[i] - plane.at[i]);
    }
    const real way = m.margin + real_sqrt(dot(n, m.travel, m.travel));
    for (uint32_t j = 0; j < b->shape->part_count; j++) {
        convex second;
        place_part(n, &b->shape->parts[j], origin, b->turn, &second);
        for (uint32_t k = 0; k < a->shape->part_count; k++) {
            convex first;
            real vector[ROOM] = {0};
            const real within = way + a->shape->parts[k].reach + second.part->reach;
            turn_by(n, a->turn, a->shape->parts[k].at, vector);
            if (squared_distance(n, vector, second.at) > within * within)
                continue;
            place_part(n, &a->shape->parts[k], none, a->turn, &first);
            if ((query->skips_grazes && only_graze(n, &first, &second, m.thickness)) ||
                !meet(n, &first, &second, &m))
                continue;
            rewind_points(n, &m);
            if (m.points.count > 1)
                thin_out(n, m.points.items, &m.points.count,
                         CONVEX(same_point) *
                             real_min(m.thickness, smaller_reach(&first, &second)));
            manifold made;
            made.part_a = k;
            made.part_b = j;
            made.count = m.points.count;
            real b_origin[ROOM] = {0};
            EACH_AXIS(i) b_origin[i] = (real)(b->at[i] - a->at[i]);
            scale(n, 1, m.normal, made.normal);
            scale(n, m.time, m.travel, vector);
            fill_manifold(n, m.points.items, vector, b_origin, &made);
            if (made.count > 0)
                query->found(query->context, &made);
        }
    }
}

static inline void bound_shape(uint32_t n, const body_shape *shape, const real *turn, real *low,
                               real *high) {
    const real none[ROOM] = {0};
    for (uint32_t k = 0; k < shape->part_count; k++) {
        const shape_part *p = &shape->parts[k];
        convex c;
        place_part(n, p, none, turn, &c);
        EACH_AXIS(i) {
            const real *axis = c.turn + (size_t)i * AXES;
            real up = real_abs(dot(n, axis, p->half)) + p->radius + 2 * real_abs(p->taper);
            if (p->kind == PART_BOX) {
                up = 0;
                EACH_AXIS(j) up += real_abs(axis[j]) * p->half[j];
            }
            real down = -up;
            for (size_t v = 0; p->kind == PART_HULL && v < p->hull->corner_count; v++) {
                const real along = dot(n, axis, p->hull->corners + v * AXES);
                up = real_max(up, along);
                down = real_min(down, along);
            }
            low[i] = real_min(k ? low[i] : FAR, c.at[i] + down);
            high[i] = real_max(k ? high[i] : -FAR, c.at[i] + up);
        }
    }
}

/* touch_3d.c has the one copy for three dimensions. */
#ifdef FIXED_AXES
bool twill_meet_3d(convex *a, const convex *b, meeting *m);
void twill_clip_pair_3d(const convex *a, const convex *b, uint32_t facet_of_b, meeting *m);
void twill_thin_out_3d(spot *items, uint32_t *count, real same);
#endif
void twill_shapes_touch_3d(const placed_shape *a, const placed_shape *b, const touch_query *query);
void twill_shape_bounds_3d(const body_shape *shape, const real *turn, real *low, real *high);

#endif
