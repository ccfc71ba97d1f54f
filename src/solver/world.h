/* Cloths and colliders that step together. */
#ifndef TWILL_SOLVER_WORLD_H
#define TWILL_SOLVER_WORLD_H

#include "kernels/kernels.h"
#include "solver/cloth.h"

struct twill_world {
    heap heap;
    shared_u32 allocator_lock; /* for every heap in this world */
    kernel_table kernels;
    uint32_t threads;
    vec3 gravity;
    twill_cloth **cloths;
    uint32_t cloth_count;
    struct world_contact *contact; /* belongs to collide/, and lies in this world's heap */
};

#endif
