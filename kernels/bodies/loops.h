/* Loops over axes and planes. A file that fixes n defines UNROLLED before it includes this. */
#ifndef TWILL_KERNELS_BODIES_LOOPS_H
#define TWILL_KERNELS_BODIES_LOOPS_H

#include "kernels/body_layout.h"

#if defined(UNROLLED) && defined(__GNUC__) && !defined(__clang__) && defined(__OPTIMIZE__) &&      \
    !defined(TWILL_NO_FORCED_INLINE)
#define UNROLL _Pragma("GCC unroll 32")
#else
#define UNROLL
#endif

/* Where n is not fixed, inlining gains nothing and takes long to compile. */
#ifdef UNROLLED
#define ALGEBRA FORCE_INLINE
#else
#define ALGEBRA static inline
#endif

/* gcc cannot see that a loop to n fills what the next loop to n reads. */
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif

/* NOLINTBEGIN(bugprone-macro-parentheses): i and j are names */
#define EACH(i, count) UNROLL for (uint32_t i = 0; i < (count); i++)
#define EACH_PLANE(i, j, n)                                                                        \
    EACH(i, n)                                                                                     \
        EACH(j, n)                                                                                 \
            if (i < j)
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
