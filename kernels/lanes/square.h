/* Transposes LANES registers as a square matrix. The including file has included its lanes. */
#ifndef TWILL_KERNELS_LANES_SQUARE_H
#define TWILL_KERNELS_LANES_SQUARE_H

#ifdef TWILL_DOUBLE

FORCE_INLINE void transpose_square(const lanes from[LANES], lanes to[LANES]) {
    real rows[LANES][LANES];
    real column[LANES];
    for (uint32_t r = 0; r < LANES; r++)
        store(rows[r], from[r]);
    for (uint32_t c = 0; c < LANES; c++) {
        for (uint32_t r = 0; r < LANES; r++)
            column[r] = rows[r][c];
        to[c] = load(column);
    }
}

#else

#if TWILL_LANES == 512
#include <simde/x86/avx512/shuffle.h>
#endif

/* Transposes the 128-bit quarters of every fourth register, in place. */
FORCE_INLINE void swap_quarters(lanes *a) {
#if TWILL_LANES == 256
    const lanes low = simde_mm256_permute2f128_ps(a[0], a[4], 0x20);
    a[4] = simde_mm256_permute2f128_ps(a[0], a[4], 0x31);
    a[0] = low;
#elif TWILL_LANES == 512
    const lanes low[2] = {simde_mm512_shuffle_f32x4(a[0], a[4], 0x44),
                          simde_mm512_shuffle_f32x4(a[8], a[12], 0x44)};
    const lanes high[2] = {simde_mm512_shuffle_f32x4(a[0], a[4], 0xEE),
                           simde_mm512_shuffle_f32x4(a[8], a[12], 0xEE)};
    a[0] = simde_mm512_shuffle_f32x4(low[0], low[1], 0x88);
    a[4] = simde_mm512_shuffle_f32x4(low[0], low[1], 0xDD);
    a[8] = simde_mm512_shuffle_f32x4(high[0], high[1], 0x88);
    a[12] = simde_mm512_shuffle_f32x4(high[0], high[1], 0xDD);
#else
    (void)a;
#endif
}

FORCE_INLINE void transpose_square(const lanes from[LANES], lanes to[LANES]) {
    for (uint32_t r = 0; r < LANES; r += 4) {
        const record_lanes four = transpose(from[r], from[r + 1], from[r + 2], from[r + 3]);
        to[r] = four.xyz.x;
        to[r + 1] = four.xyz.y;
        to[r + 2] = four.xyz.z;
        to[r + 3] = four.w;
    }
    for (uint32_t r = 0; r < 4; r++)
        swap_quarters(to + r);
}

#endif

#endif
