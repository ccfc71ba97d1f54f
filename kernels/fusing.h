/* Whether a set of kernels was compiled to round a multiply and an add as one. */
#ifndef TWILL_KERNELS_FUSING_H
#define TWILL_KERNELS_FUSING_H

#include "kernels/real.h"

/* Small enough that its square is lost beside 1, and large enough not to be lost itself. */
#define FUSING_PROBE ((real)(sizeof(real) == 4 ? 0x1p-20 : 0x1p-40))

bool twill_reference_fuses(void);
#ifdef WIDE
bool WIDE(_fuses)(void);
#endif

#endif
