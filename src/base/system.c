#if !defined(_WIN32) && !defined(__APPLE__)
#define _POSIX_C_SOURCE 200809L /* NOLINT: POSIX gives it this name */
#endif

#include "base/system.h"

#ifdef _MSC_VER
#include <intrin.h>
#endif
#ifdef _WIN32
#include <windows.h>
#else
#include <sched.h>
#include <time.h>
#endif

#if defined(__x86_64__) || (defined(_M_X64) && !defined(_M_ARM64EC))

#include <emmintrin.h>

float_mode twill_enter_float_mode(void) {
    const unsigned all_traps_masked = 0x1F80;
    float_mode saved = _mm_getcsr();
    _mm_setcsr(all_traps_masked);
    return saved;
}

void twill_leave_float_mode(float_mode saved) {
    _mm_setcsr((unsigned)saved);
}

void twill_pause(void) {
    _mm_pause();
}

#ifdef _MSC_VER
#ifdef __clang__
__attribute__((target("xsave")))
#endif
static bool
has_features(unsigned saved_registers, unsigned features) {
    const int saves_state = 1 << 27;
    int found[4];
    __cpuid(found, 0);
    if (found[0] < 7)
        return false;
    __cpuid(found, 1);
    if (!(found[2] & saves_state) || (_xgetbv(0) & saved_registers) != saved_registers)
        return false;
    __cpuidex(found, 7, 0);
    return ((unsigned)found[1] & features) == features;
}

bool twill_has_avx2(void) {
    return has_features(0x06, 1U << 5);
}

bool twill_has_avx512(void) {
    return has_features(0xE6, 1U << 16 | 1U << 17 | 1U << 30 | 1U << 31);
}
#else
bool twill_has_avx2(void) {
    __builtin_cpu_init();
    return __builtin_cpu_supports("avx2");
}

bool twill_has_avx512(void) {
    __builtin_cpu_init();
    return __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
           __builtin_cpu_supports("avx512vl");
}
#endif

#else

#if defined(__aarch64__) && defined(__GNUC__)
float_mode twill_enter_float_mode(void) {
    float_mode saved = 0;
    __asm__ volatile("mrs %0, fpcr" : "=r"(saved));
    twill_leave_float_mode(0);
    return saved;
}

void twill_leave_float_mode(float_mode saved) {
    __asm__ volatile("msr fpcr, %0" : : "r"(saved) : "memory");
}
#elif defined(_MSC_VER)
#include <float.h>

float_mode twill_enter_float_mode(void) {
    unsigned saved = 0;
    _controlfp_s(&saved, 0, 0);
    twill_leave_float_mode(_DN_SAVE | _RC_NEAR);
    return saved;
}

void twill_leave_float_mode(float_mode saved) {
    unsigned now = 0;
    _controlfp_s(&now, (unsigned)saved, _MCW_DN | _MCW_RC);
}
#else
#include <fenv.h>

/* Standard C reaches the rounding mode alone. WebAssembly has no other mode. */
float_mode twill_enter_float_mode(void) {
    float_mode saved = (float_mode)fegetround();
    (void)fesetround(FE_TONEAREST);
    return saved;
}

void twill_leave_float_mode(float_mode saved) {
    (void)fesetround((int)saved);
}
#endif

/* On Arm, yield does nothing on a core with one thread, while isb waits about as x86's pause does.
 */
void twill_pause(void) {
#if defined(__aarch64__) && defined(__GNUC__)
    __asm__ volatile("isb" : : : "memory");
#elif defined(_M_ARM64) || defined(_M_ARM64EC)
    __isb(_ARM64_BARRIER_SY);
#endif
}

bool twill_has_avx2(void) {
    return false;
}

bool twill_has_avx512(void) {
    return false;
}

#endif

#ifdef _WIN32
double twill_clock(void) {
    LARGE_INTEGER now;
    LARGE_INTEGER rate;
    QueryPerformanceCounter(&now);
    QueryPerformanceFrequency(&rate);
    return (double)now.QuadPart / (double)rate.QuadPart;
}

void twill_yield(void) {
    SwitchToThread();
}
#else
double twill_clock(void) {
    struct timespec now = {0};
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

void twill_yield(void) {
    sched_yield();
}
#endif
