/* The tuning table, by name. A program that links knobs.c steps with the values that it sets. */
#ifndef TWILL_BENCH_KNOBS_H
#define TWILL_BENCH_KNOBS_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

size_t knob_count(void);
const char *knob_name(size_t index);
double knob_value(size_t index);
void knob_set(size_t index, double value);

#ifdef __cplusplus
}
#endif

#endif
