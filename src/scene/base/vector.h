/* Geometry in double. Nothing here calls libm but for sqrt, which rounds alike everywhere, so a
 * scene gives the library the same bits on every machine. */
#ifndef SCENE_VECTOR_H
#define SCENE_VECTOR_H

#include "scene/base/names.h"

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define PI 3.14159265358979323846

typedef struct vec3 {
    double x, y, z;
} vec3;

typedef struct quat {
    vec3 v;
    double w;
} quat;

/* A rotation, then a translation. */
typedef struct rigid {
    quat rotation;
    vec3 translation;
} rigid;

typedef struct bounds {
    vec3 low, high;
} bounds;

#define NO_TURN ((quat){{0, 0, 0}, 1})
#define NO_MOVE ((rigid){{{0, 0, 0}, 1}, {0, 0, 0}})
#define EMPTY_BOUNDS ((bounds){{HUGE_VAL, HUGE_VAL, HUGE_VAL}, {-HUGE_VAL, -HUGE_VAL, -HUGE_VAL}})

static inline vec3 load3(const float *array, size_t index) {
    return (vec3){array[3 * index], array[3 * index + 1], array[3 * index + 2]};
}

static inline void store3(float *array, size_t index, vec3 a) {
    array[3 * index] = (float)a.x;
    array[3 * index + 1] = (float)a.y;
    array[3 * index + 2] = (float)a.z;
}

static inline vec3 add(vec3 a, vec3 b) {
    return (vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline vec3 sub(vec3 a, vec3 b) {
    return (vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline vec3 mul(vec3 a, double s) {
    return (vec3){a.x * s, a.y * s, a.z * s};
}

static inline vec3 lerp(vec3 a, vec3 b, double t) {
    return add(a, mul(sub(b, a), t));
}

static inline double dot(vec3 a, vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline vec3 cross(vec3 a, vec3 b) {
    return (vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double norm(vec3 a) {
    return sqrt(dot(a, a));
}

static inline bool is_zero(vec3 a) {
    return a.x == 0 && a.y == 0 && a.z == 0;
}

/* Zero stays zero. */
static inline vec3 unit(vec3 a) {
    double length = norm(a);
    return length > 0 ? mul(a, 1 / length) : a;
}

/* A unit vector at right angles to a unit vector, as near to x as it can be. */
static inline vec3 across(vec3 a) {
    vec3 other = fabs(a.x) < 0.9 ? (vec3){1, 0, 0} : (vec3){0, 0, 1};
    return unit(sub(other, mul(a, dot(a, other))));
}

static inline double lesser(double a, double b) {
    return a < b ? a : b;
}

static inline double greater(double a, double b) {
    return a > b ? a : b;
}

static inline double clamp(double a, double low, double high) {
    return lesser(greater(a, low), high);
}

static inline void include_point(bounds *box, vec3 p) {
    box->low = (vec3){lesser(p.x, box->low.x), lesser(p.y, box->low.y), lesser(p.z, box->low.z)};
    box->high =
        (vec3){greater(p.x, box->high.x), greater(p.y, box->high.y), greater(p.z, box->high.z)};
}

static inline vec3 middle(bounds box) {
    return lerp(box.low, box.high, 0.5);
}

static inline vec3 rotate(quat q, vec3 a) {
    vec3 twice = mul(cross(q.v, a), 2);
    return add(a, add(mul(twice, q.w), cross(q.v, twice)));
}

static inline vec3 transform(rigid by, vec3 a) {
    return add(rotate(by.rotation, a), by.translation);
}

/* b, then a. */
static inline quat compose(quat a, quat b) {
    return (quat){add(add(mul(b.v, a.w), mul(a.v, b.w)), cross(a.v, b.v)),
                  a.w * b.w - dot(a.v, b.v)};
}

static inline rigid rigid_compose(rigid a, rigid b) {
    return (rigid){compose(a.rotation, b.rotation), transform(a, b.translation)};
}

static inline rigid rigid_inverse(rigid a) {
    quat back = {mul(a.rotation.v, -1), a.rotation.w};
    return (rigid){back, mul(rotate(back, a.translation), -1)};
}

static inline bool same_rigid(rigid a, rigid b) {
    return is_zero(sub(a.translation, b.translation)) && a.rotation.w == b.rotation.w &&
           is_zero(sub(a.rotation.v, b.rotation.v));
}

bounds bounds_of(const float *positions, size_t count);

/* Zero becomes no turn. */
quat quat_unit(quat q);

/* Turns at a steady rate, the shorter way round. */
quat slerp(quat a, quat b, double t);

/* A number from -1 to 1 that looks random, and is always the same for the same index. */
double scatter(uint32_t index);

/* The sine and cosine of an angle given in whole turns. */
double sin_turns(double turns);
double cos_turns(double turns);
quat turn_about(vec3 axis, double turns);

#endif
