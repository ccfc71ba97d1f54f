/* Vectors in lanes, at any width. Each mirrors its vec3_ namesake, operation for operation. */
#ifndef TWILL_KERNELS_LANES_ALGEBRA_H
#define TWILL_KERNELS_LANES_ALGEBRA_H

#include "kernels/bits.h"

#if defined(__clang__)
#define EACH_LANE _Pragma("unroll") for (uint32_t l = 0; l < LANES; l++)
#elif defined(__GNUC__)
#define EACH_LANE _Pragma("GCC unroll 16") for (uint32_t l = 0; l < LANES; l++)
#else
#define EACH_LANE for (uint32_t l = 0; l < LANES; l++)
#endif

FORCE_INLINE lanes zeros(void) {
    return splat(0);
}

FORCE_INLINE bool any(mask m) {
    return mask_bits(m) != 0;
}

FORCE_INLINE uint32_t mask_count(mask m) {
    return count_bits(mask_bits(m));
}

/* The records that LANES references name. */
FORCE_INLINE record_lanes fetch(const record *records, const record_ref *refs) {
    const real *from[LANES];
#ifdef __GNUC__
    /* Hides where `refs` points. gcc would keep each lane's offset in a register, and spill. */
    __asm__("" : "+r"(refs));
#endif
    EACH_LANE {
        from[l] = (const real *)records + refs[l];
    }
    return join_records(from);
}

/* The references themselves, rounded to reals. */
FORCE_INLINE lanes load_refs(const record_ref *refs) {
    real values[LANES];
    EACH_LANE {
        values[l] = (real)(int32_t)refs[l];
    }
    return load(values);
}

/* LANES records that lie `step` records apart. */
FORCE_INLINE record_lanes load_records(const record *first, size_t step) {
    const real *from[LANES];
    EACH_LANE {
        from[l] = (const real *)(first + l * step);
    }
    return join_records(from);
}

FORCE_INLINE vec3_lanes splat3(vec3 a) {
    return (vec3_lanes){splat(a.x), splat(a.y), splat(a.z)};
}

FORCE_INLINE vec3_lanes zeros3(void) {
    return (vec3_lanes){zeros(), zeros(), zeros()};
}

FORCE_INLINE vec3_lanes load3(const vec3_block *block, uint32_t lane) {
    return (vec3_lanes){load(block->x + lane), load(block->y + lane), load(block->z + lane)};
}

FORCE_INLINE void store3(vec3_block *block, uint32_t lane, vec3_lanes a) {
    store(block->x + lane, a.x);
    store(block->y + lane, a.y);
    store(block->z + lane, a.z);
}

FORCE_INLINE vec3_lanes add3(vec3_lanes a, vec3_lanes b) {
    return (vec3_lanes){add(a.x, b.x), add(a.y, b.y), add(a.z, b.z)};
}

FORCE_INLINE vec3_lanes sub3(vec3_lanes a, vec3_lanes b) {
    return (vec3_lanes){sub(a.x, b.x), sub(a.y, b.y), sub(a.z, b.z)};
}

FORCE_INLINE vec3_lanes scale3(lanes s, vec3_lanes a) {
    return (vec3_lanes){mul(s, a.x), mul(s, a.y), mul(s, a.z)};
}

/* a + s b */
FORCE_INLINE vec3_lanes step3(vec3_lanes a, lanes s, vec3_lanes b) {
    return add3(a, scale3(s, b));
}

FORCE_INLINE lanes dot3(vec3_lanes a, vec3_lanes b) {
    return add(add(mul(a.x, b.x), mul(a.y, b.y)), mul(a.z, b.z));
}

FORCE_INLINE vec3_lanes cross3(vec3_lanes a, vec3_lanes b) {
    return (vec3_lanes){sub(mul(a.y, b.z), mul(a.z, b.y)), sub(mul(a.z, b.x), mul(a.x, b.z)),
                        sub(mul(a.x, b.y), mul(a.y, b.x))};
}

FORCE_INLINE lanes length3(vec3_lanes a) {
    return root(dot3(a, a));
}

/* a > 0 ? 1 / a : 0 */
FORCE_INLINE lanes inverse_or_zero(lanes a) {
    return keep(less(zeros(), a), quot(splat(1), a));
}

FORCE_INLINE vec3_lanes unit3(vec3_lanes a) {
    return scale3(inverse_or_zero(length3(a)), a);
}

FORCE_INLINE vec3_lanes choose3(mask m, vec3_lanes a, vec3_lanes b) {
    return (vec3_lanes){choose(m, a.x, b.x), choose(m, a.y, b.y), choose(m, a.z, b.z)};
}

FORCE_INLINE vec3_lanes keep3(mask m, vec3_lanes a) {
    return (vec3_lanes){keep(m, a.x), keep(m, a.y), keep(m, a.z)};
}

#endif
