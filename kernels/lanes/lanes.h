/* Lanes for the wide kernels. TWILL_LANES, set by the build, is the register width in bits.
 *
 * Each width's header gives LANES, the types `lanes` and `mask`, and these operations. Every one
 * gives in each lane exactly what the scalar expression beside it gives.
 *
 *   splat, load, store                      unaligned
 *   add, sub, mul, quot, root               + - * / real_sqrt
 *   neg, magnitude                          -a, real_abs(a)
 *   larger, smaller                         real_max(a, b), real_min(a, b)
 *   less, less_equal                        a < b, a <= b
 *   both, either, but_not                   m && n, m || n, m && !n
 *   choose, keep                            m ? a : b, m ? a : 0
 *   mask_bits                               lane l in bit l
 *   join_records, store_records             LANES records to x, y, z, w lanes, and back */
#ifndef TWILL_KERNELS_LANES_H
#define TWILL_KERNELS_LANES_H

#include "kernels/real.h"

#define LANES_PASTE_(a, b, c) a##b##c
#define LANES_PASTE(a, b, c) LANES_PASTE_(a, b, c)

/* WIDE(_sweep) is twill_wide256_sweep in the 256-bit build. */
#define WIDE(suffix) LANES_PASTE(twill_, TWILL_WIDE, suffix)

#ifdef TWILL_DOUBLE
#define LANES (TWILL_LANES / 64U)
#define LANES_OP(prefix, name) prefix##name##_pd
#else
#define LANES (TWILL_LANES / 32U)
#define LANES_OP(prefix, name) prefix##name##_ps
#endif

#if TWILL_LANES == 128
#include "kernels/lanes/lanes128.h"
#elif TWILL_LANES == 256
#include "kernels/lanes/lanes256.h"
#elif TWILL_LANES == 512
#include "kernels/lanes/lanes512.h"
#else
#error "TWILL_LANES must be 128, 256 or 512"
#endif

#include "kernels/lanes/algebra.h"

#endif
