/* A render mesh that follows a cloth. */
#ifndef TWILL_API_BINDING_H
#define TWILL_API_BINDING_H

#include "model/world.h"

struct twill_binding {
    heap heap;
    twill_pattern *pattern;
    uint32_t vertex_count;
    bound_block *blocks;
    sum_block *tangents; /* in each vertex's frame, with their signs; or NULL */
    float *blends;       /* or NULL */
};

#endif
