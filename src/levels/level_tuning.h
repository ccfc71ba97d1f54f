/* The levels' tuning constants. level_tuning.c gives each its value, its unit and its reason. */
#ifndef TWILL_LEVELS_LEVEL_TUNING_H
#define TWILL_LEVELS_LEVEL_TUNING_H

#include "kernels/real.h"

typedef struct level_tuning {
    real on_limit, rounding, regularity, boost, fine_boost, bending, tension, burden;
    real retention, forgiveness, gain, warm, penalty;
    uint32_t first_rounds, rounds, spacing, cycles, pre, gpre, visits, normals, post;
} level_tuning;

extern const level_tuning twill_level_tuning;

#define LEVELS(name) (twill_level_tuning.name)

#endif
