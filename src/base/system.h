/* What the library asks of the operating system and the processor, apart from threads. */
#ifndef TWILL_BASE_SYSTEM_H
#define TWILL_BASE_SYSTEM_H

#include <stdbool.h>
#include <stdint.h>

/* Engines often leave flush-to-zero on, and it differs between processors. Whatever computes state
 * does so between these two calls: round to nearest, subnormals kept, no traps. */
typedef uint64_t float_mode;
float_mode twill_enter_float_mode(void);
void twill_leave_float_mode(float_mode saved);

/* Whether both the processor and the system support it. */
bool twill_has_avx2(void);
bool twill_has_avx512(void);

/* Seconds from a fixed moment. Only profiles read it. */
double twill_clock(void);

void twill_yield(void);

/* One turn of a busy wait. */
void twill_pause(void);

#endif
