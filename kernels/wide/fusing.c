#include "kernels/lanes/lanes.h"

#include "kernels/fusing.h"

/* As reference/fusing.c, on lanes. */
bool WIDE(_fuses)(void) {
    volatile real above = 1 + FUSING_PROBE, below = 1 - FUSING_PROBE, one = 1;
    real left[LANES];
    store(left, sub(mul(splat(above), splat(below)), splat(one)));
    return left[0] != 0;
}
