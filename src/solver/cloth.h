/* One moving instance of a pattern. */
#ifndef TWILL_SOLVER_CLOTH_H
#define TWILL_SOLVER_CLOTH_H

#include "bake/pattern.h"
#include "kernels/particles.h"

struct twill_cloth {
    heap heap;
    twill_world *world;
    twill_pattern *pattern;
    uint32_t index; /* in the world's list, which keeps the order of creation */
    twill_cloth_settings settings;
    place origin; /* changes only between steps */
    particles particles;
    uint32_t jumps; /* counts teleports and new positions, after which contacts are stale */
    bool asleep;
    struct cloth_contact *contact; /* belongs to collide/, and lies in this cloth's heap */
};

/* Makes `loads` and `loaded`, if they are not there yet. */
bool twill_cloth_reserve_loads(twill_cloth *cloth);

void twill_cloth_wake(twill_cloth *cloth);

#endif
