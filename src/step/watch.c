/* Notices cloth that gains energy with nothing to drive it. Nothing here feeds the motion. */
#include "constraints/contact/contact.h"
#include "step/step.h"

/* Whatever else the host does wakes the cloth, which starts its watch again. A cloth that touches
 * others may have its energy from them. */
static bool is_driven(const island *isle, const twill_cloth *cloth) {
    const bool blown = cloth->pattern->layout.air && vec3_length(cloth->job.step.wind) > 0;
    const box everywhere = box_grow(box_at((vec3){0, 0, 0}), UNLIMITED);
    return blown || cloth->job.host_forces || (cloth->supported && isle->cloth_count > 1) ||
           twill_collider_travel(cloth, everywhere) > 0;
}

/* Stretch and bending store energy that is not counted, so only the peaks are compared. */
void twill_watch_energy(const island *isle, twill_cloth *cloth, const cloth_motion *motion) {
    const tuning *table = isle->world->tuning;
    energy_watch *watch = &cloth->pace.watch;
    const real work =
        motion->mass * vec3_dot(isle->world->gravity, vec3_sub(motion->center, cloth->pace.center));
    if (watch->time > 0)
        watch->energy += motion->energy - watch->kinetic - work;
    watch->peak = real_max(watch->energy, watch->peak);
    watch->kinetic = motion->energy;
    watch->time += isle->step_dt;
    if (watch->time < table->watch.span)
        return;
    const real negligible = motion->mass * (table->sleep_speed * table->sleep_speed +
                                            vec3_length(isle->world->gravity) * table->watch.lift);
    const bool gained = watch->peak > table->watch.share * motion->energy + negligible;
    watch->gains = gained && !is_driven(isle, cloth) ? watch->gains + 1 : 0;
    watch->peak = watch->energy -= watch->peak;
    watch->time = isle->step_dt;
}
