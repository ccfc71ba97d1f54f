/* 256-bit lanes: AVX2. */
#ifndef TWILL_KERNELS_LANES_256_H
#define TWILL_KERNELS_LANES_256_H

#include <simde/x86/avx.h>

#define OP(name) LANES_OP(simde_mm256_, name)

#ifdef TWILL_DOUBLE
typedef simde__m256d lanes;
#else
typedef simde__m256 lanes;

FORCE_INLINE lanes low_pairs(lanes a, lanes b) {
    return simde_mm256_shuffle_ps(a, b, 0x44);
}

FORCE_INLINE lanes high_pairs(lanes a, lanes b) {
    return simde_mm256_shuffle_ps(a, b, 0xEE);
}

FORCE_INLINE lanes load_quarters(const real *const *from) {
    lanes low = simde_mm256_castps128_ps256(simde_mm_loadu_ps(from[0]));
    return simde_mm256_insertf128_ps(low, simde_mm_loadu_ps(from[4]), 1);
}

FORCE_INLINE void store_quarters(record *to, lanes a) {
    simde_mm_storeu_ps((real *)to, simde_mm256_castps256_ps128(a));
    simde_mm_storeu_ps((real *)(to + 4), simde_mm256_extractf128_ps(a, 1));
}
#endif

#include "kernels/lanes/arithmetic.h"
#include "kernels/lanes/bit_masks.h"

FORCE_INLINE mask less(lanes a, lanes b) {
    return OP(cmp)(a, b, SIMDE_CMP_LT_OQ);
}

FORCE_INLINE mask less_equal(lanes a, lanes b) {
    return OP(cmp)(a, b, SIMDE_CMP_LE_OQ);
}

FORCE_INLINE lanes choose(mask m, lanes a, lanes b) {
    return OP(blendv)(b, a, m);
}

FORCE_INLINE lanes larger(lanes a, lanes b) {
    return OP(max)(a, b);
}

FORCE_INLINE lanes smaller(lanes a, lanes b) {
    return OP(min)(a, b);
}

#endif
