/* A crowd does not fit in the cache, and half of what its step touches is scratch. So each worker
 * steps its small islands in memory of its own, which is still there from the island before. */
#include "bodies/hosts.h"
#include "step/step.h"

/* Blocks: of a cloth whose scratch stays in the cache, and of a world that does as a whole. The
 * bits do not depend on it. */
enum {
    CACHED_BLOCKS = 256
};

static island_memory *memory_of(const twill_world *world, uint32_t worker) {
    return world->islands[world->island_capacity - 1 - worker].memory;
}

bool twill_begin_lending(const twill_world *world) {
    uint64_t blocks = 0;
    for (uint32_t k = 0; k < world->cloth_count && blocks <= CACHED_BLOCKS; k++)
        blocks += is_idle(world->cloths[k]) ? 0 : world->cloths[k]->pattern->block_count;
    if (blocks <= CACHED_BLOCKS)
        return false;
    for (uint32_t worker = 0; worker < world->threads; worker++)
        memory_of(world, worker)->served = NULL;
    return true;
}

/* The forces on pins are read from the scratch later, and with tethers from all of it. */
static bool lend_scratch(island_memory *memory, twill_cloth *cloth) {
    const twill_pattern *pattern = cloth->pattern;
    if (cloth->asleep || pattern->rope || cloth->settings.tethers ||
        pattern->block_count > CACHED_BLOCKS)
        return false;
    if (memory->served != pattern) {
        memory->served = NULL;
        if (!twill_scratch_reserve(&memory->heap, &memory->scratch, pattern) ||
            !RESERVE(&memory->heap, memory->loads, padded_count(pattern)))
            return false;
        twill_scratch_clear(&memory->scratch, pattern);
        memory->served = pattern;
    }
    twill_scratch_use(&memory->scratch, cloth);
    return true;
}

static void return_scratch(const island_memory *memory, twill_cloth *cloth) {
    twill_scratch_use(&cloth->scratch, cloth);
    for (uint32_t b = 0; b < cloth->pattern->block_count; b++) {
        if (!cloth->pins[b])
            continue;
        const span rows = rows_of(&cloth->job, b);
        memcpy(cloth->scratch.rows + rows.first, memory->scratch.rows + rows.first,
               rows.count * sizeof(row_state));
        cloth->scratch.bend_forces[b] = memory->scratch.bend_forces[b];
    }
}

void twill_step_on_loan(island *isle, void (*step)(island *first)) {
    if (isle->next || guests_of(isle)) {
        step(isle);
        return;
    }
    island_memory *own = isle->memory;
    isle->memory = memory_of(isle->world, isle->worker);
    twill_cloth *cloth = isle->cloths[0];
    const bool lent = isle->cloth_count == 1 && lend_scratch(isle->memory, cloth);
    particle_load *loads = lent ? cloth->particles.loads : NULL;
    if (loads)
        cloth->particles.loads = isle->memory->loads;
    step(isle);
    if (loads)
        cloth->particles.loads = loads;
    if (lent)
        return_scratch(isle->memory, cloth);
    isle->memory = own;
}
