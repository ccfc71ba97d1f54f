#ifndef TWILL_BENCH_NO_PILES_H
#define TWILL_BENCH_NO_PILES_H

#include <twill/twill.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Leaves a world's bodies to plain sweeps and the visit to each whole island. */
void turn_piles_off(twill_world *world);

#ifdef __cplusplus
}
#endif

#endif
