#include "kernels/fusing.h"

/* (1 + e)(1 - e) rounds to 1, so only a product that is not rounded leaves anything. The inputs are
 * volatile, so that the sum is done as the kernels' sums are, and not by the compiler. */
bool twill_reference_fuses(void) {
    volatile real above = 1 + FUSING_PROBE, below = 1 - FUSING_PROBE, one = 1;
    const real a = above, b = below, c = one;
    return a * b - c != 0;
}
