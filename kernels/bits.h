/* Sets that are held as the bits of a word. */
#ifndef TWILL_KERNELS_BITS_H
#define TWILL_KERNELS_BITS_H

#include <stdint.h>

#if defined(_MSC_VER) && !defined(__clang__)
#include <intrin.h>
#endif

/* `bits` must not be 0. */
static inline uint32_t lowest_bit(uint64_t bits) {
#if defined(_MSC_VER) && !defined(__clang__)
    unsigned long at = 0;
    if (_BitScanForward(&at, (unsigned long)bits))
        return at;
    _BitScanForward(&at, (unsigned long)(bits >> 32));
    return at + 32;
#else
    return (uint32_t)__builtin_ctzll(bits);
#endif
}

/* Removes the lowest member of a set that is not empty, and gives it. */
static inline uint32_t take_bit(uint64_t *bits) {
    uint32_t at = lowest_bit(*bits);
    *bits &= *bits - 1;
    return at;
}

static inline uint32_t count_bits(uint32_t bits) {
    bits -= bits >> 1 & 0x55555555U;
    bits = (bits & 0x33333333U) + (bits >> 2 & 0x33333333U);
    return ((bits + (bits >> 4)) & 0x0F0F0F0FU) * 0x01010101U >> 24;
}

static inline uint64_t bit(uint32_t at) {
    return (uint64_t)1 << at;
}

/* `count` is below 32. */
static inline uint32_t first_bits(uint32_t count) {
    return (1U << count) - 1;
}

#endif
