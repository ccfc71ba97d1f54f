/* A sequentially consistent 32-bit atomic. MSVC's C compiler has no stable <stdatomic.h>. */
#ifndef TWILL_BASE_ATOMIC_H
#define TWILL_BASE_ATOMIC_H

#include <stdbool.h>
#include <stdint.h>

#if defined(_MSC_VER) && !defined(__clang__)
#include <intrin.h>

typedef volatile long shared_u32;

static inline uint32_t shared_load(shared_u32 *at) {
    return (uint32_t)_InterlockedOr(at, 0);
}

static inline void shared_store(shared_u32 *at, uint32_t value) {
    _InterlockedExchange(at, (long)value);
}

static inline uint32_t shared_add(shared_u32 *at, uint32_t value) {
    return (uint32_t)_InterlockedExchangeAdd(at, (long)value);
}

static inline bool shared_replace(shared_u32 *at, uint32_t expected, uint32_t value) {
    return _InterlockedCompareExchange(at, (long)value, (long)expected) == (long)expected;
}

#else
#include <stdatomic.h>

typedef _Atomic uint32_t shared_u32;

static inline uint32_t shared_load(shared_u32 *at) {
    return atomic_load(at);
}

static inline void shared_store(shared_u32 *at, uint32_t value) {
    atomic_store(at, value);
}

/* Gives the value from before. */
static inline uint32_t shared_add(shared_u32 *at, uint32_t value) {
    return atomic_fetch_add(at, value);
}

static inline bool shared_replace(shared_u32 *at, uint32_t expected, uint32_t value) {
    return atomic_compare_exchange_strong(at, &expected, value);
}
#endif

#endif
