/* Time and counts for each phase of the last step, and the host's profiler. */
#include "base/error.h"
#include "base/system.h"
#include "collide/collide.h"
#include "solver/island.h"

const char *twill_phase_name(twill_phase phase) {
    static const char *const names[PHASE_COUNT] = {
        "prepare", "predict", "broad", "narrow", "contact", "levels", "sweep", "guard", "finish"};
    return (unsigned)phase < PHASE_COUNT ? names[phase] : NULL;
}

void twill_phase_begin(const island *isle, twill_phase phase) {
    const twill_world *world = isle->world;
    if (world->profiler.begin)
        world->profiler.begin(world->profiler.user, twill_phase_name(phase), isle->worker);
    if (world->timing)
        world->profiles[isle->worker].began = twill_clock();
}

void twill_phase_end(const island *isle, twill_phase phase) {
    const twill_world *world = isle->world;
    worker_profile *profile = &world->profiles[isle->worker];
    profile->calls[phase]++;
    if (world->timing)
        profile->seconds[phase] += twill_clock() - profile->began;
    if (world->profiler.end)
        world->profiler.end(world->profiler.user, twill_phase_name(phase), isle->worker);
}

twill_status twill_world_get_profile(const twill_world *world, twill_profile *profile,
                                     twill_error *error) {
    REQUIRE(world);
    TRY(twill_check_size("profile", profile, sizeof *profile, error));
    *profile = (twill_profile){.size = sizeof *profile,
                               .step_seconds = world->step_seconds,
                               .cloths = world->cloth_count,
                               .contacts = twill_contact_count(world),
                               .bytes = world->heap.bytes + twill_contact_bytes(world)};
    for (const worker_profile *p = world->profiles; p != world->profiles + world->threads; p++) {
        profile->visits += p->visits;
        for (int phase = 0; phase < PHASE_COUNT; phase++) {
            profile->phase_seconds[phase] += p->seconds[phase];
            profile->phase_calls[phase] += p->calls[phase];
        }
    }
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
    return TWILL_OK;
}
