/* Steps, reads, checks, saves and restores a scene's world. */
#include "base/message.h"
#include "base/system.h"
#include "scene/simulation.h"

#include <stdio.h>

double simulation_time(const simulation *sim) {
    return (double)twill_world_step_count(sim->world) / sim->s->fps;
}

static bool take_step(simulation *sim) {
    double start = clock_seconds();
    twill_status status = twill_world_step(sim->world, (float)(1 / sim->s->fps), library_error());
    sim->last_step_seconds = clock_seconds() - start;
    sim->step_seconds += sim->last_step_seconds;
    sim->steps_taken++;
    if (status != TWILL_LIMIT_EXCEEDED) {
        return accepted(status);
    }
    if (!sim->warned_of_contacts && !sim->quiet) {
        warn("frame %u: %s", sim->steps_taken, library_error()->message);
    }
    sim->warned_of_contacts = true;
    return true;
}

bool simulation_step(simulation *sim) {
    unsigned long long frame = twill_world_step_count(sim->world) + 1;
    return (drive_step(sim) && take_step(sim)) || fail_in("%s: frame %llu", sim->s->name, frame);
}

bool simulation_read(simulation *sim) {
    if (!sim->positions) {
        sim->positions = NEW(&sim->memory, float, 3 * sim->vertex_count);
    }
    for (const running_cloth *c = sim->cloths; c < sim->cloths + sim->s->cloth_count; c++) {
        float *positions = sim->positions + 3 * c->first_vertex;
        if (!accepted(c->binding
                          ? twill_binding_apply(c->binding, c->handle, positions, 0, NULL, 0,
                                                library_error())
                          : twill_cloth_get_positions(c->handle, positions, 0, library_error()))) {
            return false;
        }
    }
    return true;
}

static bool pass_on_warnings(simulation *sim, uint32_t index, const twill_health *health) {
    running_cloth *cloth = &sim->cloths[index];
    const char *mesh_name = sim->s->cloths[index].source.shape->name;
    char numbered[128];
    (void)snprintf(numbered, sizeof numbered, "cloths[%u] (%.80s)", index, mesh_name);
    const char *name = sim->s->cloth_count > 1 ? numbered : mesh_name;
    unsigned long long frame = twill_world_step_count(sim->world);
    if (health->recoveries && !(cloth->warned & TWILL_WARNING_RECOVERED)) {
        warn("%s, by frame %llu: %u steps were not finite, and were undone", name, frame,
             health->recoveries);
        cloth->warned |= TWILL_WARNING_RECOVERED;
    }
    for (uint32_t fresh = health->warnings & ~cloth->warned; fresh; fresh &= fresh - 1) {
        char text[256];
        twill_warning lowest = (twill_warning)(fresh & (~fresh + 1));
        if (!accepted(
                twill_cloth_explain(cloth->handle, lowest, text, sizeof text, library_error()))) {
            return false;
        }
        warn("%s, at frame %llu: %s", name, frame, text);
    }
    cloth->warned |= health->warnings;
    return true;
}

bool simulation_check(simulation *sim) {
    for (uint32_t i = 0; i < sim->s->cloth_count; i++) {
        twill_health health = {.size = sizeof health};
        if (!accepted(twill_cloth_get_health(sim->cloths[i].handle, &health, library_error())) ||
            (!sim->quiet && !pass_on_warnings(sim, i, &health))) {
            return false;
        }
        sim->substeps = (uint32_t)greater(sim->substeps, health.substeps);
        sim->iterations = (uint32_t)greater(sim->iterations, health.iterations);
    }
    return true;
}

bool simulation_save(simulation *sim, bytes *snapshot) {
    if (!accepted(twill_world_save(sim->world, NULL, 0, &snapshot->size, library_error()))) {
        return false;
    }
    snapshot->data = NEW(&sim->memory, char, snapshot->size + 1);
    return accepted(twill_world_save(sim->world, snapshot->data, snapshot->size, &snapshot->size,
                                     library_error()));
}

static bool same_settings(const twill_cloth_settings *a, const twill_cloth_settings *b) {
    return a->quality == b->quality && a->substeps == b->substeps &&
           a->iterations == b->iterations && a->multilevel == b->multilevel &&
           a->linear_damping == b->linear_damping && a->linear_inertia == b->linear_inertia &&
           a->angular_inertia == b->angular_inertia && a->layers == b->layers &&
           is_zero(sub(load3(a->wind, 0), load3(b->wind, 0))) && a->tethers == b->tethers &&
           a->self_contact == b->self_contact && a->sleep == b->sleep;
}

/* A snapshot holds settings too, but those of the scene and the flags win. */
static bool reapply_settings(simulation *sim) {
    for (uint32_t i = 0; i < sim->s->cloth_count; i++) {
        twill_cloth *handle = sim->cloths[i].handle;
        twill_cloth_settings wanted = settings_of(sim->s, &sim->s->cloths[i]);
        twill_cloth_settings saved = {.size = sizeof saved};
        if (!accepted(twill_cloth_get_settings(handle, &saved, library_error())) ||
            (!same_settings(&saved, &wanted) &&
             !accepted(twill_cloth_set_settings(handle, &wanted, library_error())))) {
            return false;
        }
    }
    float wind[3];
    store3(wind, 0, sim->s->wind);
    return accepted(twill_world_set_wind(sim->world, wind, library_error())) && apply_gravity(sim);
}

bool simulation_restore(simulation *sim, bytes snapshot) {
    if (!accepted(twill_world_restore(sim->world, snapshot.data, snapshot.size, library_error()))) {
        return false;
    }
    double saved_time = twill_world_time(sim->world);
    if (fabs(saved_time - simulation_time(sim)) > 1e-5 * saved_time) {
        return fail("it was saved at %.6g fps, and the scene has %.6g",
                    (double)twill_world_step_count(sim->world) / saved_time, sim->s->fps);
    }
    return reapply_settings(sim);
}
