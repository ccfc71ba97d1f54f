#include "lab/lab.h"

#include "base/file.h"
#include "base/message.h"

/* Faster than this, in m/s, a specimen has not settled. */
static const double resting_speed = 0.002;

scene_cloth *lab_specimen(lab *bench, const mesh *shape, vec3 warp, double damping) {
    scene_cloth *specimen = scene_add_cloth(&bench->s, shape);
    specimen->fabric = bench->fabric;
    specimen->warp = warp;
    specimen->settings.linear_damping = (float)damping;
    return specimen;
}

bool lab_settle(lab *bench) {
    options_apply(&bench->flags, &bench->s);
    if (!play(&bench->flags, &bench->s, &bench->sim) || !simulation_read(&bench->sim)) {
        return false;
    }
    for (uint32_t i = 0; i < bench->s.cloth_count; i++) {
        twill_health health = {.size = sizeof health};
        if (!accepted(
                twill_cloth_get_health(bench->sim.cloths[i].handle, &health, library_error()))) {
            return false;
        }
        if (health.mean_speed > resting_speed) {
            warn("%s still moves at %.3f m/s; give it more --frames",
                 bench->s.cloths[i].source.shape->name, health.mean_speed);
        }
    }
    return files_commit();
}

outcome command_lab(const options *given) {
    static const char *const names[] = {"drape", "cantilever", "tension", NULL};
    static bool (*const rigs[])(lab *) = {lab_drape, lab_cantilever, lab_tension};
    uint32_t choice;
    if (!choose(given->argument ? given->argument : "", names, &choice)) {
        failure_prefix("lab needs a rig");
        return WRONG_CALL;
    }
    lab bench = {.flags = *given, .cells = given->cells == NOT_GIVEN ? 20 : given->cells};
    scene_init(&bench.s, names[choice]);
    bench.s.frames = 150;
    bench.s.quality = TWILL_QUALITY_ACCURATE;
    bool ok = fabric_from_argument(given->fabric ? given->fabric : "cotton", &bench.fabric) &&
              rigs[choice](&bench);
    simulation_stop(&bench.sim);
    pool_free(&bench.s.memory);
    return ok ? DONE : FAILED;
}
