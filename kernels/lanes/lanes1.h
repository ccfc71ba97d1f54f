/* One lane: the scalar expressions that define the operations of lanes.h. The reference kernels of
 * rigid bodies are built on these, and so is scalar code that needs their algebra. */
#ifndef TWILL_KERNELS_LANES_1_H
#define TWILL_KERNELS_LANES_1_H

#include "kernels/real.h"

#define LANES 1U

typedef real lanes;
typedef bool mask;

/* clang-format off */
FORCE_INLINE lanes splat(real a) { return a; }
FORCE_INLINE lanes zeros(void) { return 0; }
FORCE_INLINE lanes load(const real *from) { return *from; }
FORCE_INLINE void store(real *to, lanes a) { *to = a; }
FORCE_INLINE lanes add(lanes a, lanes b) { return a + b; }
FORCE_INLINE lanes sub(lanes a, lanes b) { return a - b; }
FORCE_INLINE lanes mul(lanes a, lanes b) { return a * b; }
FORCE_INLINE lanes quot(lanes a, lanes b) { return a / b; }
FORCE_INLINE lanes root(lanes a) { return real_sqrt(a); }
FORCE_INLINE lanes neg(lanes a) { return -a; }
FORCE_INLINE lanes magnitude(lanes a) { return real_abs(a); }
FORCE_INLINE lanes larger(lanes a, lanes b) { return real_max(a, b); }
FORCE_INLINE lanes smaller(lanes a, lanes b) { return real_min(a, b); }
FORCE_INLINE mask less(lanes a, lanes b) { return a < b; }
FORCE_INLINE mask less_equal(lanes a, lanes b) { return a <= b; }
FORCE_INLINE mask both(mask m, mask n) { return m && n; }
FORCE_INLINE mask either(mask m, mask n) { return m || n; }
FORCE_INLINE mask but_not(mask m, mask n) { return m && !n; }
FORCE_INLINE uint32_t mask_bits(mask m) { return m; }
FORCE_INLINE bool any(mask m) { return m; }
FORCE_INLINE lanes choose(mask m, lanes a, lanes b) { return m ? a : b; }
FORCE_INLINE lanes keep(mask m, lanes a) { return m ? a : 0; }
/* clang-format on */

#endif
