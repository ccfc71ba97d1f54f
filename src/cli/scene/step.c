/* Steps a scene's world. What happens in a step depends on its number alone, so a resumed run
 * makes the same calls as an unbroken one. */
#include "base/message.h"
#include "base/system.h"
#include "scene/simulation.h"

typedef struct interval {
    double step; /* counted from 0 */
    double from, to;
} interval;

double simulation_time(const simulation *sim) {
    return (double)twill_world_step_count(sim->world) / sim->s->fps;
}

/* The first step that starts at or after a time, allowing for that time's rounding. */
static double step_at(const scene *s, double time) {
    return ceil(time * s->fps - 1e-6);
}

/* What rests is left alone, so that cloth on it can sleep. The first step always moves it, since
 * its keys may not start at zero. */
static bool needs_moving(motion path, const mesh *shape, interval now) {
    if (shape && shape->rig) {
        return true;
    }
    return path.count > 0 && (now.step == 0 || !motion_rests(path, now.from, now.to));
}

/* A vertex that another group still holds, or one welded to it, is pinned again. */
static bool release_pins(const scene *s, const scene_cloth *cloth, twill_cloth *handle,
                         double step) {
    bool released = false;
    bool ok = true;
    for (uint32_t i = 0; ok && i < cloth->pin_count; i++) {
        vertex_list list = cloth->pins[i].vertices;
        if (list.count > 0 && step_at(s, cloth->pins[i].release) == step) {
            ok = accepted(twill_cloth_unpin(handle, list.items, list.count, library_error()));
            released = true;
        }
    }
    for (uint32_t i = 0; ok && released && i < cloth->pin_count; i++) {
        vertex_list list = cloth->pins[i].vertices;
        if (list.count > 0 && step_at(s, cloth->pins[i].release) > step) {
            ok = accepted(twill_cloth_pin(handle, list.items, list.count, library_error()));
        }
    }
    return ok;
}

static bool move_pins(simulation *sim, const scene_cloth *cloth, twill_cloth *handle,
                      interval now) {
    for (uint32_t i = 0; i < cloth->pin_count; i++) {
        const pin_group *group = &cloth->pins[i];
        vertex_list list = group->vertices;
        /* A moving root may carry the cloth, so its pins are told where to be in every step. */
        bool moves = cloth->root.count > 0 || needs_moving(group->path, cloth->source.shape, now);
        if (!moves || list.count == 0 || step_at(sim->s, group->release) <= now.step) {
            continue;
        }
        placed_positions(cloth->source, now.to, motion_at(group->path, now.to), list.items,
                         list.count, sim->scratch);
        if (!accepted(twill_cloth_move_pins(handle, list.items, sim->scratch, 0, list.count,
                                            library_error()))) {
            return fail_in("pins[%u]", i);
        }
    }
    return true;
}

static bool move_leash(simulation *sim, const scene_cloth *cloth, twill_cloth *handle,
                       interval now) {
    const mesh *shape = cloth->source.shape;
    if (!cloth->leash.radii || !needs_moving(cloth->leash.path, shape, now)) {
        return true;
    }
    placed_positions(cloth->source, now.to, motion_at(cloth->leash.path, now.to), NULL,
                     shape->vertex_count, sim->scratch);
    return accepted(twill_cloth_set_pose(handle, sim->scratch, 0, NULL, 0, library_error())) ||
           fail_in("leash");
}

bool move_root(simulation *sim, uint32_t index, double time) {
    motion path = sim->s->cloths[index].root;
    if (path.count == 0) {
        return true;
    }
    twill_transform frame = motion_transform(path, time, motion_pivot(path));
    return accepted(twill_cloth_move_frame(sim->cloths[index].handle, &frame, library_error())) ||
           fail_in("root");
}

static bool move_collider(simulation *sim, uint32_t index, interval now) {
    const scene_collider *c = &sim->s->colliders[index];
    twill_collider *handle = sim->colliders[index];
    if (needs_moving(c->path, NULL, now)) {
        twill_transform next = motion_transform(c->path, now.to, motion_pivot(c->path));
        if (!accepted(twill_collider_move(handle, &next, library_error()))) {
            return false;
        }
    }
    if (!c->source.shape || !c->source.shape->rig) {
        return true;
    }
    collider_positions(c, now.to, sim->scratch);
    return accepted(twill_collider_deform(handle, sim->scratch, 0, library_error()));
}

static bool apply_gravity(simulation *sim, double step) {
    float gravity[3];
    store3(gravity, 0, mul(sim->s->gravity, step < step_at(sim->s, sim->gravity_delay) ? 0 : 1));
    return accepted(twill_world_set_gravity(sim->world, gravity, library_error()));
}

static bool move_everything(simulation *sim, interval now) {
    const scene *s = sim->s;
    for (uint32_t i = 0; i < s->cloth_count; i++) {
        const scene_cloth *cloth = &s->cloths[i];
        twill_cloth *handle = sim->cloths[i].handle;
        if (!release_pins(s, cloth, handle, now.step) || !move_root(sim, i, now.to) ||
            !move_pins(sim, cloth, handle, now) || !move_leash(sim, cloth, handle, now)) {
            return fail_in("cloths[%u]", i);
        }
    }
    for (uint32_t i = 0; i < s->collider_count; i++) {
        if (!move_collider(sim, i, now)) {
            return fail_in("colliders[%u]", i);
        }
    }
    bool falls_now = sim->gravity_delay > 0 && step_at(s, sim->gravity_delay) == now.step;
    return !falls_now || apply_gravity(sim, now.step);
}

static bool take_step(simulation *sim) {
    double start = clock_seconds();
    twill_status status = twill_world_step(sim->world, (float)(1 / sim->s->fps), library_error());
    sim->step_seconds += clock_seconds() - start;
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
    double step = (double)twill_world_step_count(sim->world);
    interval now = {step, step / sim->s->fps, (step + 1) / sim->s->fps};
    return (move_everything(sim, now) && take_step(sim)) ||
           fail_in("%s: frame %.0f", sim->s->name, step + 1);
}

bool simulation_read(simulation *sim) {
    if (!sim->positions) {
        sim->positions = NEW(&sim->memory, float, 3 * sim->vertex_count);
    }
    for (const running_cloth *c = sim->cloths; c < sim->cloths + sim->s->cloth_count; c++) {
        float *positions = sim->positions + 3 * c->first_vertex;
        if (!accepted(twill_cloth_get_positions(c->handle, positions, 0, library_error()))) {
            return false;
        }
    }
    return true;
}

static bool pass_on_warnings(simulation *sim, uint32_t index, const twill_health *health) {
    running_cloth *cloth = &sim->cloths[index];
    const char *name = sim->s->cloths[index].source.shape->name;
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
           a->tethers == b->tethers && a->self_contact == b->self_contact && a->sleep == b->sleep;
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
    return accepted(twill_world_set_wind(sim->world, wind, library_error())) &&
           apply_gravity(sim, (double)twill_world_step_count(sim->world));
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
