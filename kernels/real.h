/* The number type, the two ways that vectors are stored, and scalar vector algebra. */
#ifndef TWILL_KERNELS_REAL_H
#define TWILL_KERNELS_REAL_H

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef TWILL_DOUBLE
typedef double real;
#define real_sqrt sqrt
#define real_abs fabs
#else
typedef float real;
#define real_sqrt sqrtf
#define real_abs fabsf
#endif

#define REAL(x) ((real)(x))

/* With forced inlining, a sanitized kernel takes several times as long to compile. The sanitized
 * builds define TWILL_NO_FORCED_INLINE. */
#if defined(_MSC_VER)
#define FORCE_INLINE static __forceinline
#elif defined(__OPTIMIZE__) && !defined(TWILL_NO_FORCED_INLINE)
#define FORCE_INLINE static inline __attribute__((always_inline))
#else
#define FORCE_INLINE static inline
#endif

/* Items in a block, on every processor. A narrower kernel takes a block in several parts, so the
 * layout and the saved state do not depend on the kernel. */
#define BLOCK 16U

typedef struct vec3 {
    real x, y, z;
} vec3;

/* Whatever is fetched by index is a record, which one load brings in whole. */
typedef struct record {
    real x, y, z, w;
} record;

/* Whatever is read in order is stored by block. */
typedef struct vec3_block {
    real x[BLOCK], y[BLOCK], z[BLOCK];
} vec3_block;

/* A record's place in its array, counted in reals, which an address mode can scale. */
typedef uint32_t record_ref;

static inline record_ref ref_of(uint32_t index) {
    return 4 * index;
}

static inline uint32_t index_of(record_ref ref) {
    return ref / 4;
}

static inline uint32_t blocks_for(uint32_t count) {
    return (count + BLOCK - 1) / BLOCK;
}

/* Against a constant, gcc compares and branches where it would otherwise take one instruction. Rows
 * go slack at random, so those branches would double the reference's time. */
FORCE_INLINE real not_constant(real value) {
#if defined(__GNUC__) && !defined(__clang__) && defined(__SSE2__)
    if (__builtin_constant_p(value))
        __asm__("" : "+x"(value));
#endif
    return value;
}

/* Not fmax and fmin: these name the result for NaN and for zeros of either sign. */
FORCE_INLINE real real_max(real a, real b) {
    b = not_constant(b);
    return a > b ? a : b;
}

FORCE_INLINE real real_min(real a, real b) {
    b = not_constant(b);
    return a < b ? a : b;
}

static inline vec3 vec3_add(vec3 a, vec3 b) {
    return (vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline vec3 vec3_sub(vec3 a, vec3 b) {
    return (vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline vec3 vec3_scale(real s, vec3 a) {
    return (vec3){s * a.x, s * a.y, s * a.z};
}

/* a + s b */
static inline vec3 vec3_step(vec3 a, real s, vec3 b) {
    return vec3_add(a, vec3_scale(s, b));
}

static inline real vec3_dot(vec3 a, vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline vec3 vec3_cross(vec3 a, vec3 b) {
    return (vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline real vec3_length(vec3 a) {
    return real_sqrt(vec3_dot(a, a));
}

/* 0 for a vector of no length. */
static inline vec3 vec3_unit(vec3 a) {
    real length = vec3_length(a);
    return vec3_scale(length > 0 ? 1 / length : 0, a);
}

static inline vec3 vec3_min(vec3 a, vec3 b) {
    return (vec3){real_min(a.x, b.x), real_min(a.y, b.y), real_min(a.z, b.z)};
}

static inline vec3 vec3_max(vec3 a, vec3 b) {
    return (vec3){real_max(a.x, b.x), real_max(a.y, b.y), real_max(a.z, b.z)};
}

static inline vec3 record_xyz(record r) {
    return (vec3){r.x, r.y, r.z};
}

static inline record record_of(vec3 v, real w) {
    return (record){v.x, v.y, v.z, w};
}

static inline vec3 block_get(const vec3_block *block, uint32_t lane) {
    return (vec3){block->x[lane], block->y[lane], block->z[lane]};
}

static inline void block_set(vec3_block *block, uint32_t lane, vec3 v) {
    block->x[lane] = v.x;
    block->y[lane] = v.y;
    block->z[lane] = v.z;
}

#endif
