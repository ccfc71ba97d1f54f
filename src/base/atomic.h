/* A sequentially consistent 32-bit atomic. MSVC's C compiler has no stable <stdatomic.h>. */
#ifndef TWILL_BASE_ATOMIC_H
#define TWILL_BASE_ATOMIC_H

#include <stdbool.h>
#include <stdint.h>

#ifdef _MSC_VER
#include <intrin.h>

typedef volatile long shared_u32;

/* A plain read, so that waiting workers share the cache line. Every write below is a full barrier,
 * so it only has to keep later reads after it. */
static inline uint32_t shared_load(shared_u32 *at) {
    const uint32_t value = (uint32_t)__iso_volatile_load32((const volatile int *)at);
#if defined(_M_ARM64) || defined(_M_ARM64EC)
    __dmb(_ARM64_BARRIER_ISH);
#elif defined(__clang__)
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
#else
    _ReadWriteBarrier();
#endif
    return value;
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
