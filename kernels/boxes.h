/* Boxes along the axes, and single points of a source. */
#ifndef TWILL_KERNELS_BOXES_H
#define TWILL_KERNELS_BOXES_H

#include "kernels/contact_kernels.h"

static inline vec3 vec3_blend(vec3 a, vec3 b, real t) {
    return vec3_step(a, t, vec3_sub(b, a));
}

static inline vec3 rows_times(const vec3 rows[3], vec3 a) {
    return (vec3){vec3_dot(rows[0], a), vec3_dot(rows[1], a), vec3_dot(rows[2], a)};
}

static inline vec3 source_point(const point_source *source, uint32_t index) {
    vec3 point = record_xyz(source->from[index]);
    if (source->to)
        point = vec3_blend(point, record_xyz(source->to[index]), source->time);
    if (source->turn)
        point = rows_times(source->turn, point);
    return vec3_add(point, source->shift);
}

static inline box box_at(vec3 point) {
    return (box){point, point};
}

static inline box box_union(box a, box b) {
    return (box){vec3_min(a.low, b.low), vec3_max(a.high, b.high)};
}

static inline box box_with(box a, vec3 point) {
    return box_union(a, box_at(point));
}

static inline box box_grow(box a, real by) {
    vec3 all = {by, by, by};
    return (box){vec3_sub(a.low, all), vec3_add(a.high, all)};
}

static inline box box_shift(box a, vec3 by) {
    return (box){vec3_add(a.low, by), vec3_add(a.high, by)};
}

static inline box box_blend(box a, box b, real t) {
    return (box){vec3_blend(a.low, b.low, t), vec3_blend(a.high, b.high, t)};
}

static inline vec3 box_center(box a) {
    return vec3_scale(REAL(0.5), vec3_add(a.low, a.high));
}

static inline box box_get(const box_block *block, uint32_t lane) {
    return (box){block_get(&block->low, lane), block_get(&block->high, lane)};
}

static inline void box_set(box_block *block, uint32_t lane, box a) {
    block_set(&block->low, lane, a.low);
    block_set(&block->high, lane, a.high);
}

static inline bool boxes_overlap(box a, box b) {
    return (a.low.x <= b.high.x) & (a.low.y <= b.high.y) & (a.low.z <= b.high.z) &
           (b.low.x <= a.high.x) & (b.low.y <= a.high.y) & (b.low.z <= a.high.z);
}

/* Whether on every axis, at one time or the other, a's low side is not above b's high side. */
static inline bool box_reaches(const box a[2], const box b[2]) {
    return (a[0].low.x <= b[0].high.x || a[1].low.x <= b[1].high.x) &&
           (a[0].low.y <= b[0].high.y || a[1].low.y <= b[1].high.y) &&
           (a[0].low.z <= b[0].high.z || a[1].low.z <= b[1].high.z);
}

/* Whether two moving boxes may meet. */
static inline bool boxes_meet(const box a[2], const box b[2]) {
    return box_reaches(a, b) && box_reaches(b, a);
}

#endif
