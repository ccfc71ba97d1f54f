/* Every tuning constant of rigid bodies. body_tuning.inc gives each value with its reason. */
#ifndef TWILL_BASE_BODY_TUNING_H
#define TWILL_BASE_BODY_TUNING_H

#include "kernels/body_kernels.h"

typedef struct body_tuning {
    body_rule rule;
    real rate, search_rate; /* substeps, and searches for contacts, in a second */
    uint32_t iterations;
    real margin, speed_margin, drift, same_side;
    real level_share;
    real sleep_speed, sleep_time;
    real skew;
} body_tuning;

#endif
