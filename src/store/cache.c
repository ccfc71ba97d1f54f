/* The cache of a snapshot: what else must come back for the bits of never having stopped. Only a
 * library that was built from the same source reads it, so it can change freely with the solver. */
#include "constraints/contact/contact.h"
#include "constraints/quick/quick.h"
#include "constraints/rows.h"
#include "multilevel/levels.h"
#include "store/snapshot.h"
#include "store/source.h"

#include <twill_revision.h>

uint64_t twill_cache_stamp(const twill_world *world) {
    uint64_t stamp = twill_hash(HASH_START, &(uint64_t){TWILL_REVISION}, sizeof(uint64_t));
    stamp = twill_hash(stamp, &(uint64_t){sizeof(real)}, sizeof(uint64_t));
    for (uint32_t k = 0; k < world->cloth_count; k++)
        stamp = twill_hash(stamp, &world->cloths[k]->pattern->source->hash, sizeof(uint64_t));
    return stamp;
}

static void transfer_count(stream *s, uint32_t *count) {
    twill_stream_indices(s, count, 1, STREAM_ANY);
}

static void transfer_rows(stream *s, const twill_pattern *pattern, cloth_job *job) {
    STREAM_ITEMS(s, job->old_squares, pattern->layout.edge_slots);
    STREAM_ITEMS(s, job->old_values,
                 pattern->layout.weave ? blocks_for(pattern->triangle_count) : 0);
    STREAM_ITEMS(s, job->tensions, pattern->layout.strands.slot_count);
    twill_stream_indices(s, job->clamps, pattern->block_count, STREAM_ANY);
}

/* The durable masses are differences, which round. */
static void transfer_cloth(stream *s, twill_cloth *cloth) {
    const twill_pattern *pattern = cloth->pattern;
    STREAM_ITEMS(s, cloth->particles.motion, pattern->block_count);
    STREAM_ITEMS(s, cloth->particles.masses, padded_count(pattern));
    STREAM_ITEMS(s, cloth->job.inverse_masses, pattern->block_count);
    transfer_rows(s, pattern, &cloth->job);
    STREAM_ITEMS(s, &cloth->pace, 1);
    STREAM_ITEMS(s, &cloth->track, 1);
    transfer_count(s, &cloth->budget.substeps);
    transfer_count(s, &cloth->budget.iterations);
    transfer_count(s, &cloth->jumps);
    twill_stream_flag(s, &cloth->supported);
    twill_stream_flag(s, &cloth->support_unknown);
}

void twill_transfer_cache(stream *s, twill_world *world) {
    for (uint32_t k = 0; k < world->cloth_count; k++)
        transfer_cloth(s, world->cloths[k]);
    for (uint32_t k = 0; k < count_colliders(world); k++)
        STREAM_ITEMS(s, &world->contact->colliders[k]->track, 1);
    STREAM_ITEMS(s, &world->skipped_time, 1);
    for (const row_kind *const *kind = twill_row_kinds; *kind; kind++)
        if ((*kind)->save)
            (*kind)->save(world, s);
    twill_levels_transfer(world, s);
    twill_transfer_body_cache(s, world);
    twill_transfer_coupling_cache(s, world);
}

static void start_cloth_cold(twill_cloth *cloth) {
    twill_cloth_forget_forces(cloth);
    memset(cloth->job.clamps, 0, cloth->pattern->block_count * sizeof *cloth->job.clamps);
    cloth->pace = (cloth_pace){.rest_time = cloth->pace.rest_time};
    const cloth_motion motion = twill_cloth_motion(cloth);
    if (motion.finite) {
        cloth->pace.center = motion.center;
        cloth->pace.spin = motion.spin;
    }
    cloth->track = (track){.unknown = 1};
    cloth->budget = (budget){0, 0};
    cloth->levels.used = cloth->levels.mesh = false;
    cloth->supported = false;
    cloth->support_unknown = cloth->asleep;
    twill_contact_start_afresh(cloth);
    twill_quick_start_afresh(cloth);
    twill_start_coupling_cold(cloth);
}

void twill_start_cold(twill_world *world) {
    for (uint32_t k = 0; k < world->cloth_count; k++)
        start_cloth_cold(world->cloths[k]);
    for (uint32_t k = 0; k < count_colliders(world); k++)
        world->contact->colliders[k]->track = (track){.unknown = 1};
    world->skipped_time = 0;
    twill_start_bodies_cold(world);
}
