/* Cloths and colliders that step together. */
#ifndef TWILL_MODEL_WORLD_H
#define TWILL_MODEL_WORLD_H

#include "kernels/kernels.h"
#include "model/cloth.h"
#include "parallel/team.h"

enum {
    PHASE_COUNT = TWILL_PHASE_FINISH + 1
};

/* What one worker led in the last step. Its size keeps neighbours off its cache lines. */
typedef struct worker_profile {
    double seconds[PHASE_COUNT], began;
    uint32_t calls[PHASE_COUNT];
    uint64_t visits;
} worker_profile;

struct twill_world {
    heap heap;
    shared_u32 allocator_lock; /* for every heap in this world */
    kernel_table kernels;
    twill_isa isa;
    const tuning *tuning;
    uint32_t threads;
    team *crew; /* NULL with one thread */
    uint32_t dimensions;
    vec3 gravity, wind;
    real higher_gravity[3]; /* on axes 3 to 5 */
    double time;
    uint64_t step_count;
    real longest_step; /* s */
    real skipped_time; /* s by which the last step was cut short */
    uint64_t last_id;  /* the highest that any of its objects has had */
    twill_cloth **cloths;
    uint32_t cloth_count;
    struct attachment_set *attachments;
    uint32_t attachment_count;
    struct world_contact *contact; /* belongs to contact, and lies in this world's heap */
    struct world_bodies *bodies;   /* NULL until it has had one */
    budget body_budget;            /* as the host set it */

    /* Formed again in each step. There is room for one island for each cloth, and then for each
     * worker. */
    struct island *islands;
    uint32_t island_count, island_capacity;
    twill_cloth **sorted;     /* the cloths, island by island */
    struct island **schedule; /* the islands, in the order in which they run */
    struct island_search *search;

    twill_profiler profiler;
    bool timing;
    worker_profile *profiles; /* for each worker */
    double step_seconds;
};

static inline const quality_tuning *quality_of(const twill_cloth *cloth) {
    return &cloth->world->tuning->qualities[cloth->settings.quality];
}

static inline real gravity_on(const twill_world *world, uint32_t axis) {
    const real first[3] = {world->gravity.x, world->gravity.y, world->gravity.z};
    return axis < 3 ? first[axis] : world->higher_gravity[axis - 3];
}

/* Fills the table, or gives false if that kernel cannot run here. */
bool twill_fill_kernels(twill_isa isa, kernel_table *table);

#endif
