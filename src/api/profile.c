/* Time and counts for each phase of the last step. */
#include "api/sized.h"
#include "constraints/contact/contact.h"
#include "constraints/quick/quick.h"
#include "model/body.h"
#include "model/island.h"

static void measure(const twill_world *world, twill_profile *profile) {
    *profile = (twill_profile){.size = sizeof *profile,
                               .step_seconds = world->step_seconds,
                               .cloths = world->cloth_count,
                               .contacts = twill_contact_count(world),
                               .bytes = world->heap.bytes + twill_contact_bytes(world) +
                                        twill_quick_bytes(world)};
    for (const worker_profile *p = world->profiles; p != world->profiles + world->threads; p++) {
        profile->visits += p->visits;
        for (int phase = 0; phase < PHASE_COUNT; phase++) {
            profile->phase_seconds[phase] += p->seconds[phase];
            profile->phase_calls[phase] += p->calls[phase];
        }
    }
    for (uint32_t k = 0; k < world->island_capacity; k++)
        profile->bytes += world->islands[k].memory->heap.bytes;
    for (uint32_t k = 0; k < body_count_of(world); k++)
        profile->bytes += world->bodies->bodies[k]->heap.bytes;
    double occupied = 0;
    for (uint32_t k = 0; k < world->cloth_count; k++) {
        const twill_cloth *cloth = world->cloths[k];
        const twill_pattern_info *info = &cloth->pattern->info;
        profile->sleeping_cloths += is_idle(cloth);
        profile->colours =
            info->colour_count > profile->colours ? info->colour_count : profile->colours;
        profile->particles += info->particle_count;
        profile->rows += info->row_count;
        profile->bytes += cloth->heap.bytes;
        occupied += (double)info->lane_occupancy * info->particle_count;
    }
    profile->lane_occupancy =
        profile->particles ? (float)(occupied / (double)profile->particles) : 0;
}

twill_status twill_world_get_profile(const twill_world *world, twill_profile *profile,
                                     twill_error *error) {
    REQUIRE(world);
    TRY(CHECK_SIZED("profile", profile, error));
    twill_profile whole;
    measure(world, &whole);
    twill_give_sized(profile, &whole);
    return TWILL_OK;
}
