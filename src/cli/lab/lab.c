#include "cli/lab/lab.h"

#include "cli/base/file.h"
#include "cli/base/message.h"

/* Faster than this, in m/s, a specimen has not settled. */
static const double resting_speed = 0.002;

scene_cloth *lab_specimen(lab *bench, const mesh *shape, vec3 warp, double damping) {
    scene_cloth *specimen = scene_add_cloth(bench->s, shape);
    specimen->fabric = bench->fabric;
    specimen->warp = warp;
    specimen->settings.linear_damping = (float)damping;
    return specimen;
}

static bool build(scene *s, void *user) {
    lab *bench = user;
    bench->s = s;
    s->frames = 150;
    s->quality = TWILL_QUALITY_ACCURATE;
    bench->set_up(bench);
    return true;
}

bool lab_settle(lab *bench, void (*set_up)(lab *bench)) {
    bench->set_up = set_up;
    scene_source source = {.name = bench->flags.argument, .build = build, .user = bench};
    if (!play(&bench->flags, source, &bench->loaded) || !read_positions(bench->loaded)) {
        return false;
    }
    for (uint32_t i = 0; i < bench->s->cloth_count; i++) {
        twill_health health = {.size = sizeof health};
        if (!accepted(twill_cloth_get_health(bench->loaded->sim.cloths[i].handle, &health,
                                             library_error()))) {
            return false;
        }
        if (health.mean_speed > resting_speed) {
            add_warning(bench->s->ctx, "%s still moves at %.3f m/s; give it more --frames",
                        bench->s->cloths[i].source.shape->name, health.mean_speed);
        }
    }
    return files_commit();
}

outcome command_lab(const options *given) {
    static const char *const names[] = {"drape", "cantilever", "tension", NULL};
    static bool (*const rigs[])(lab *) = {lab_drape, lab_cantilever, lab_tension};
    uint32_t choice;
    if (!choose(command_context(), given->argument ? given->argument : "", names, &choice)) {
        failure_prefix("lab needs a rig");
        return WRONG_CALL;
    }
    lab bench = {.flags = *given, .cells = given->cells == NOT_GIVEN ? 20 : given->cells};
    bool ok = parse_fabric_flag(given->fabric ? given->fabric : "cotton", &bench.fabric) &&
              rigs[choice](&bench);
    twill_scene_destroy(bench.loaded);
    return ok ? DONE : FAILED;
}
