#include "scene/base/vector.h"

bounds bounds_of(const float *positions, size_t count) {
    bounds box = EMPTY_BOUNDS;
    for (size_t i = 0; i < count; i++) {
        include_point(&box, load3(positions, i));
    }
    return box;
}

quat quat_unit(quat q) {
    double length = sqrt(dot(q.v, q.v) + q.w * q.w);
    return length > 0 ? (quat){mul(q.v, 1 / length), q.w / length} : NO_TURN;
}

static quat blend(quat a, quat b, double t) {
    return quat_unit((quat){lerp(a.v, b.v, t), a.w + (b.w - a.w) * t});
}

/* A normalised blend is exact half way, so halving the arc needs no trigonometry. On the 1/1024
 * of it that is left, the blend is off by less than 1e-9 radians. */
quat slerp(quat a, quat b, double t) {
    if (dot(a.v, b.v) + a.w * b.w < 0) {
        b = (quat){mul(b.v, -1), -b.w};
    }
    for (int i = 0; i < 10; i++) {
        quat half = blend(a, b, 0.5);
        t *= 2;
        if (t < 1) {
            b = half;
        } else {
            a = half;
            t -= 1;
        }
    }
    return blend(a, b, t);
}

double scatter(uint32_t index) {
    uint64_t bits = index + 1ULL;
    for (int round = 0; round < 3; round++) {
        bits *= 0x9E3779B97F4A7C15U;
        bits ^= bits >> 32;
    }
    return (double)(uint32_t)bits / INT32_MAX - 1;
}

/* Taylor's series, on an angle within half a turn of zero. */
double sin_turns(double turns) {
    double x = 2 * PI * (turns - floor(turns + 0.5));
    double sum = 1;
    for (int n = 28; n > 0; n -= 2) {
        sum = 1 - sum * x * x / (n * (n + 1));
    }
    return x * sum;
}

double cos_turns(double turns) {
    return sin_turns(turns + 0.25);
}

quat turn_about(vec3 axis, double turns) {
    return (quat){mul(axis, sin_turns(turns / 2)), cos_turns(turns / 2)};
}
