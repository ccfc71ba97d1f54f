/* 512-bit lanes: AVX-512 F and DQ. */
#ifndef TWILL_KERNELS_LANES_512_H
#define TWILL_KERNELS_LANES_512_H

#include <simde/x86/avx512/add.h>
#include <simde/x86/avx512/andnot.h>
#include <simde/x86/avx512/cast.h>
#include <simde/x86/avx512/cmp.h>
#include <simde/x86/avx512/div.h>
#include <simde/x86/avx512/extract.h>
#include <simde/x86/avx512/insert.h>
#include <simde/x86/avx512/loadu.h>
#include <simde/x86/avx512/max.h>
#include <simde/x86/avx512/min.h>
#include <simde/x86/avx512/mov.h>
#include <simde/x86/avx512/mul.h>
#include <simde/x86/avx512/set1.h>
#include <simde/x86/avx512/sqrt.h>
#include <simde/x86/avx512/storeu.h>
#include <simde/x86/avx512/sub.h>
#include <simde/x86/avx512/unpackhi.h>
#include <simde/x86/avx512/unpacklo.h>
#include <simde/x86/avx512/xor.h>

#define OP(name) LANES_OP(simde_mm512_, name)

#ifdef TWILL_DOUBLE
typedef simde__m512d lanes;
typedef simde__mmask8 mask;
#define COMPARE simde_mm512_cmp_pd_mask
#else
typedef simde__m512 lanes;
typedef simde__mmask16 mask;
#define COMPARE simde_mm512_cmp_ps_mask

FORCE_INLINE lanes low_pairs(lanes a, lanes b) {
    return simde_mm512_castpd_ps(
        simde_mm512_unpacklo_pd(simde_mm512_castps_pd(a), simde_mm512_castps_pd(b)));
}

FORCE_INLINE lanes high_pairs(lanes a, lanes b) {
    return simde_mm512_castpd_ps(
        simde_mm512_unpackhi_pd(simde_mm512_castps_pd(a), simde_mm512_castps_pd(b)));
}

FORCE_INLINE lanes load_quarters(const real *const *from) {
    lanes a = simde_mm512_castps128_ps512(simde_mm_loadu_ps(from[0]));
    a = simde_mm512_insertf32x4(a, simde_mm_loadu_ps(from[4]), 1);
    a = simde_mm512_insertf32x4(a, simde_mm_loadu_ps(from[8]), 2);
    return simde_mm512_insertf32x4(a, simde_mm_loadu_ps(from[12]), 3);
}

FORCE_INLINE void store_quarters(record *to, lanes a) {
    simde_mm_storeu_ps((real *)to, simde_mm512_castps512_ps128(a));
    simde_mm_storeu_ps((real *)(to + 4), simde_mm512_extractf32x4_ps(a, 1));
    simde_mm_storeu_ps((real *)(to + 8), simde_mm512_extractf32x4_ps(a, 2));
    simde_mm_storeu_ps((real *)(to + 12), simde_mm512_extractf32x4_ps(a, 3));
}
#endif

#include "kernels/lanes/arithmetic.h"

FORCE_INLINE mask less(lanes a, lanes b) {
    return COMPARE(a, b, SIMDE_CMP_LT_OQ);
}

FORCE_INLINE mask less_equal(lanes a, lanes b) {
    return COMPARE(a, b, SIMDE_CMP_LE_OQ);
}

FORCE_INLINE mask both(mask m, mask n) {
    return (mask)(m & n);
}

FORCE_INLINE mask either(mask m, mask n) {
    return (mask)(m | n);
}

FORCE_INLINE mask but_not(mask m, mask n) {
    return (mask)(m & ~n);
}

FORCE_INLINE lanes choose(mask m, lanes a, lanes b) {
    return OP(mask_mov)(b, m, a);
}

FORCE_INLINE lanes keep(mask m, lanes a) {
    return OP(maskz_mov)(m, a);
}

FORCE_INLINE uint32_t mask_bits(mask m) {
    return m;
}

FORCE_INLINE lanes larger(lanes a, lanes b) {
    return OP(max)(a, b);
}

FORCE_INLINE lanes smaller(lanes a, lanes b) {
    return OP(min)(a, b);
}

#endif
