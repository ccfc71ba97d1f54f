/* Lanes that are one number wide, in plain C. With these, the levels' kernels are their own scalar
 * reference. kernels/lanes/lanes.h says what each operation gives. */
#ifndef TWILL_KERNELS_REFERENCE_LEVEL_LANE_H
#define TWILL_KERNELS_REFERENCE_LEVEL_LANE_H

#include "kernels/real.h"

#define LANES 1U

typedef real lanes;
typedef bool mask;
typedef vec3 vec3_lanes;

typedef struct record_lanes {
    vec3 xyz;
    real w;
} record_lanes;

#define splat(a) ((real)(a))
#define load(from) (*(from))
#define store(to, a) (*(to) = (a))
#define add(a, b) ((a) + (b))
#define sub(a, b) ((a) - (b))
#define mul(a, b) ((a) * (b))
#define quot(a, b) ((a) / (b))
#define root real_sqrt
#define magnitude real_abs
#define larger real_max
#define less(a, b) ((a) < (b))
#define less_equal(a, b) ((a) <= (b))
#define both(m, n) ((m) && (n))
#define but_not(m, n) ((m) && !(n))
#define choose(m, a, b) ((m) ? (a) : (b))
#define keep(m, a) ((m) ? (a) : 0)
#define mask_bits(m) ((uint32_t)(m))

static inline record_lanes join_records(const real *const from[1]) {
    return (record_lanes){{from[0][0], from[0][1], from[0][2]}, from[0][3]};
}

static inline void store_records(record *to, vec3 v, real w) {
    *to = record_of(v, w);
}

#include "kernels/lanes/algebra.h"

#endif
