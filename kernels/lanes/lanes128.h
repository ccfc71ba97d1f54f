/* 128-bit lanes: SSE2, and through SIMDe, NEON, WebAssembly and any other processor. */
#ifndef TWILL_KERNELS_LANES_128_H
#define TWILL_KERNELS_LANES_128_H

#include <simde/x86/sse2.h>

#define OP(name) LANES_OP(simde_mm_, name)

#ifdef TWILL_DOUBLE
typedef simde__m128d lanes;
#else
typedef simde__m128 lanes;

#ifdef SIMDE_WASM_SIMD128_NATIVE
/* clang sees through SIMDe's shuffles, and fills a half that is not used with copies of byte 0.
 * Browsers then shuffle byte by byte. It leaves WebAssembly's own shuffles alone. */
FORCE_INLINE lanes low_pairs(lanes a, lanes b) {
    return (lanes)wasm_i64x2_shuffle(a, b, 0, 2);
}

FORCE_INLINE lanes high_pairs(lanes a, lanes b) {
    return (lanes)wasm_i64x2_shuffle(a, b, 1, 3);
}
#else
FORCE_INLINE lanes low_pairs(lanes a, lanes b) {
    return simde_mm_movelh_ps(a, b);
}

FORCE_INLINE lanes high_pairs(lanes a, lanes b) {
    return simde_mm_movehl_ps(b, a);
}
#endif

FORCE_INLINE lanes load_quarters(const real *const *from) {
    return simde_mm_loadu_ps(from[0]);
}

FORCE_INLINE void store_quarters(record *to, lanes a) {
    simde_mm_storeu_ps((real *)to, a);
}
#endif

#include "kernels/lanes/arithmetic.h"
#include "kernels/lanes/bit_masks.h"

FORCE_INLINE mask less(lanes a, lanes b) {
    return OP(cmplt)(a, b);
}

FORCE_INLINE mask less_equal(lanes a, lanes b) {
    return OP(cmple)(a, b);
}

FORCE_INLINE lanes choose(mask m, lanes a, lanes b) {
    return OP(or)(OP(and)(m, a), OP(andnot)(m, b));
}

/* The x86 instructions, and WebAssembly's pseudo ones, are exactly compare and select. Others
 * differ for NaN and signed zeros. */
FORCE_INLINE lanes larger(lanes a, lanes b) {
#ifdef SIMDE_X86_SSE2_NATIVE
    return OP(max)(a, b);
#elif defined(SIMDE_WASM_SIMD128_NATIVE) && !defined(TWILL_DOUBLE)
    return (lanes)wasm_f32x4_pmax((v128_t)b, (v128_t)a);
#else
    return choose(less(b, a), a, b);
#endif
}

FORCE_INLINE lanes smaller(lanes a, lanes b) {
#ifdef SIMDE_X86_SSE2_NATIVE
    return OP(min)(a, b);
#elif defined(SIMDE_WASM_SIMD128_NATIVE) && !defined(TWILL_DOUBLE)
    return (lanes)wasm_f32x4_pmin((v128_t)b, (v128_t)a);
#else
    return choose(less(a, b), a, b);
#endif
}

#endif
