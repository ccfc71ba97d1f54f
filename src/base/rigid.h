/* Rigid motions. Translations are in double, so that a world can be far larger than a cloth. */
#ifndef TWILL_BASE_RIGID_H
#define TWILL_BASE_RIGID_H

#include "kernels/real.h"
#include "twill/twill.h"

/* A place in the world. */
typedef struct place {
    double x, y, z;
} place;

typedef struct quat {
    vec3 v;
    real w;
} quat;

typedef struct rigid {
    place origin;
    quat turn; /* of unit length */
} rigid;

static inline place place_add(place a, vec3 offset) {
    return (place){a.x + offset.x, a.y + offset.y, a.z + offset.z};
}

static inline vec3 place_sub(place a, place b) {
    return (vec3){(real)(a.x - b.x), (real)(a.y - b.y), (real)(a.z - b.z)};
}

static inline place place_of(vec3 v) {
    return (place){v.x, v.y, v.z};
}

static inline quat quat_unit(quat q) {
    real inverse = 1 / real_sqrt(vec3_dot(q.v, q.v) + q.w * q.w);
    return (quat){vec3_scale(inverse, q.v), inverse * q.w};
}

static inline quat quat_inverse(quat q) {
    return (quat){vec3_scale(-1, q.v), q.w};
}

/* b first, then a. */
static inline quat quat_mul(quat a, quat b) {
    vec3 v = vec3_step(vec3_step(vec3_cross(a.v, b.v), a.w, b.v), b.w, a.v);
    return (quat){v, a.w * b.w - vec3_dot(a.v, b.v)};
}

static inline vec3 quat_rotate(quat q, vec3 p) {
    vec3 twice = vec3_scale(2, vec3_cross(q.v, p));
    return vec3_add(vec3_step(p, q.w, twice), vec3_cross(q.v, twice));
}

/* The share `t` of the short way from a to b. */
static inline quat quat_blend(quat a, quat b, real t) {
    real toward = vec3_dot(a.v, b.v) + a.w * b.w < 0 ? -t : t;
    return quat_unit(
        (quat){vec3_step(vec3_scale(1 - t, a.v), toward, b.v), (1 - t) * a.w + toward * b.w});
}

/* quat_rotate in double, since the place may be far from the world's origin. */
static inline place moved_place(rigid change, place p) {
    const double q[4] = {change.turn.v.x, change.turn.v.y, change.turn.v.z, change.turn.w};
    const double scale = 2 / (q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3]);
    const place t = {scale * (q[1] * p.z - q[2] * p.y), scale * (q[2] * p.x - q[0] * p.z),
                     scale * (q[0] * p.y - q[1] * p.x)};
    return (place){change.origin.x + (p.x + q[3] * t.x + (q[1] * t.z - q[2] * t.y)),
                   change.origin.y + (p.y + q[3] * t.y + (q[2] * t.x - q[0] * t.z)),
                   change.origin.z + (p.z + q[3] * t.z + (q[0] * t.y - q[1] * t.x))};
}

/* `pose` first, then `change`. */
static inline rigid moved_pose(rigid change, rigid pose) {
    return (rigid){moved_place(change, pose.origin), quat_unit(quat_mul(change.turn, pose.turn))};
}

static inline rigid inverse_pose(rigid pose) {
    const rigid back = {{0, 0, 0}, quat_inverse(pose.turn)};
    return (rigid){moved_place(back, (place){-pose.origin.x, -pose.origin.y, -pose.origin.z}),
                   back.turn};
}

static inline rigid rigid_of(const twill_transform *transform) {
    const float *t = transform->translation;
    const float *q = transform->rotation;
    return (rigid){{t[0], t[1], t[2]}, quat_unit((quat){{q[0], q[1], q[2]}, q[3]})};
}

static inline bool same_pose(const rigid *a, const rigid *b) {
    return a->origin.x == b->origin.x && a->origin.y == b->origin.y && a->origin.z == b->origin.z &&
           a->turn.v.x == b->turn.v.x && a->turn.v.y == b->turn.v.y && a->turn.v.z == b->turn.v.z &&
           a->turn.w == b->turn.w;
}

#endif
