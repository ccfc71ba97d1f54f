/* Steps, reads, checks and restores a scene's world. */
#include "scene/play/simulation.h"

#include <stdio.h>
#include <time.h>

/* Health is a scalar pass, so it is not taken in every frame. */
enum {
    FRAMES_BETWEEN_CHECKS = 40
};

double clock_seconds(void) {
    struct timespec now;
    (void)clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

double simulation_time(const simulation *sim) {
    return (double)twill_world_step_count(sim->world) / sim->s->fps;
}

static bool take_step(simulation *sim) {
    double start = clock_seconds();
    twill_status status =
        twill_world_step(sim->world, (float)(1 / sim->s->fps), &sim->ctx->library);
    sim->last_step_seconds = clock_seconds() - start;
    sim->step_seconds += sim->last_step_seconds;
    sim->steps_taken++;
    if (status != TWILL_LIMIT_EXCEEDED) {
        return succeeded(sim->ctx, status);
    }
    if (!sim->warned_of_contacts) {
        add_warning(sim->ctx, "frame %u: %s", sim->steps_taken, sim->ctx->library.message);
    }
    sim->warned_of_contacts = true;
    return true;
}

bool simulation_step(simulation *sim) {
    unsigned long long frame = twill_world_step_count(sim->world) + 1;
    if (!drive_step(sim) || !take_step(sim)) {
        return refuse_in(sim->ctx, "%s: frame %llu", sim->s->name, frame);
    }
    bool due = sim->steps_taken % FRAMES_BETWEEN_CHECKS == 0 || sim->steps_taken == sim->s->frames;
    return !due || simulation_check(sim);
}

bool simulation_read_cloth(simulation *sim, uint32_t index, float *positions, size_t stride) {
    const running_cloth *c = &sim->cloths[index];
    twill_error *error = &sim->ctx->library;
    return succeeded(
        sim->ctx,
        c->binding ? twill_binding_apply(c->binding, c->handle, positions, stride, NULL, 0, error)
                   : twill_cloth_get_positions(c->handle, positions, stride, error));
}

bool simulation_read(simulation *sim) {
    for (uint32_t i = 0; i < sim->s->cloth_count; i++) {
        if (!simulation_read_cloth(sim, i, sim->positions + 3 * sim->cloths[i].first_vertex, 0)) {
            return false;
        }
    }
    return read_body_poses(sim);
}

static bool pass_on_warnings(simulation *sim, uint32_t index, const twill_health *health) {
    running_cloth *cloth = &sim->cloths[index];
    const char *mesh_name = sim->s->cloths[index].source.shape->name;
    char numbered[128];
    (void)snprintf(numbered, sizeof numbered, "cloths[%u] (%.80s)", index, mesh_name);
    const char *name = sim->s->cloth_count > 1 ? numbered : mesh_name;
    unsigned long long frame = twill_world_step_count(sim->world);
    if (health->recoveries && !(cloth->warned & TWILL_WARNING_RECOVERED)) {
        add_warning(sim->ctx, "%s, by frame %llu: %u steps were not finite, and were undone", name,
                    frame, health->recoveries);
        cloth->warned |= TWILL_WARNING_RECOVERED;
    }
    for (uint32_t fresh = health->warnings & ~cloth->warned; fresh; fresh &= fresh - 1) {
        char text[256];
        twill_warning lowest = (twill_warning)(fresh & (~fresh + 1));
        if (!succeeded(sim->ctx, twill_cloth_explain(cloth->handle, lowest, text, sizeof text,
                                                     &sim->ctx->library))) {
            return false;
        }
        add_warning(sim->ctx, "%s, at frame %llu: %s", name, frame, text);
    }
    cloth->warned |= health->warnings;
    return true;
}

bool simulation_check(simulation *sim) {
    for (uint32_t i = 0; i < sim->s->cloth_count; i++) {
        twill_health health = {.size = sizeof health};
        if (!succeeded(sim->ctx, twill_cloth_get_health(sim->cloths[i].handle, &health,
                                                        &sim->ctx->library)) ||
            !pass_on_warnings(sim, i, &health)) {
            return false;
        }
        sim->substeps = (uint32_t)greater(sim->substeps, health.substeps);
        sim->iterations = (uint32_t)greater(sim->iterations, health.iterations);
    }
    return true;
}

/* A snapshot holds settings too, but those of the scene and the flags win. */
static bool reapply_settings(simulation *sim) {
    for (uint32_t i = 0; i < sim->s->cloth_count; i++) {
        twill_cloth *handle = sim->cloths[i].handle;
        twill_cloth_settings wanted = settings_of(sim->s, &sim->s->cloths[i]);
        wanted.leash_scale = leash_scale_in(sim->s, &sim->s->cloths[i],
                                            (double)twill_world_step_count(sim->world) - 1);
        if (!succeeded(sim->ctx, twill_cloth_set_settings(handle, &wanted, &sim->ctx->library))) {
            return false;
        }
    }
    float wind[3];
    store3(wind, 0, sim->s->wind);
    return succeeded(sim->ctx, twill_world_set_wind(sim->world, wind, &sim->ctx->library)) &&
           apply_gravity(sim) && reapply_body_settings(sim);
}

static bool restore_at_its_time(simulation *sim, const void *snapshot, size_t size) {
    if (!succeeded(sim->ctx, twill_world_restore(sim->world, snapshot, size, &sim->ctx->library))) {
        return false;
    }
    double saved_time = twill_world_time(sim->world);
    if (fabs(saved_time - simulation_time(sim)) > 1e-5 * saved_time) {
        return refuse(sim->ctx, "it was saved at %.6g fps, and the scene has %.6g",
                      (double)twill_world_step_count(sim->world) / saved_time, sim->s->fps);
    }
    return reapply_settings(sim);
}

/* A snapshot's rate shows only once it is restored, so the state before is kept to go back to. */
bool simulation_restore(simulation *sim, const void *snapshot, size_t size) {
    context *ctx = sim->ctx;
    size_t room = 0;
    if (!succeeded(ctx, twill_world_save(sim->world, NULL, 0, &room, &ctx->library))) {
        return false;
    }
    void *before = host_allocate(&ctx->allocator, room);
    if (!before) {
        return lacks_memory(ctx);
    }
    size_t used = 0;
    bool kept = succeeded(ctx, twill_world_save(sim->world, before, room, &used, &ctx->library));
    bool ok = kept && restore_at_its_time(sim, snapshot, size);
    if (kept && !ok) {
        (void)twill_world_restore(sim->world, before, used, NULL);
    }
    host_release(&ctx->allocator, before, room);
    return ok;
}
