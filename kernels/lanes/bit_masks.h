/* Masks for the widths that keep them in an ordinary register, as all ones or all zeros. */
#ifndef TWILL_KERNELS_LANES_BIT_MASKS_H
#define TWILL_KERNELS_LANES_BIT_MASKS_H

typedef lanes mask;

FORCE_INLINE mask both(mask m, mask n) {
    return OP(and)(m, n);
}

FORCE_INLINE mask either(mask m, mask n) {
    return OP(or)(m, n);
}

FORCE_INLINE mask but_not(mask m, mask n) {
    return OP(andnot)(n, m);
}

FORCE_INLINE lanes keep(mask m, lanes a) {
    return OP(and)(m, a);
}

FORCE_INLINE uint32_t mask_bits(mask m) {
#if defined(SIMDE_WASM_SIMD128_NATIVE) && !defined(TWILL_DOUBLE)
    return (uint32_t)wasm_i32x4_bitmask((v128_t)m); /* SIMDe gathers them one by one */
#else
    return (uint32_t)OP(movemask)(m);
#endif
}

#endif
