/* A scene's rigid bodies and joints, in its world. */
#include "scene/play/simulation.h"

static twill_body_settings body_settings(const scene *s, uint32_t index) {
    twill_body_settings settings = s->bodies[index].settings;
    settings.sleep = s->sleep;
    return settings;
}

static bool set_budget(simulation *sim) {
    return succeeded(sim->ctx, twill_world_set_body_budget(sim->world, sim->s->substeps,
                                                           sim->s->iterations, &sim->ctx->library));
}

static bool start_body(simulation *sim, uint32_t index) {
    const scene_body *body = &sim->s->bodies[index];
    const twill_body_settings settings = body_settings(sim->s, index);
    twill_body_def def;
    twill_body_defaults(&def, sizeof def);
    def.parts = body->parts;
    def.part_count = body->part_count;
    def.mass = body->mass;
    def.density = body->density;
    def.state = &body->state;
    def.settings = &settings;
    return succeeded(sim->ctx,
                     twill_body_create(sim->world, &def, &sim->bodies[index], &sim->ctx->library));
}

static bool start_joint(simulation *sim, uint32_t index) {
    const scene_joint *joint = &sim->s->joints[index];
    twill_joint_def def = joint->def;
    def.a = sim->bodies[joint->a];
    def.b = joint->b == NO_BODY ? NULL : sim->bodies[joint->b];
    def.settings = &joint->settings;
    return succeeded(sim->ctx,
                     twill_joint_create(sim->world, &def, &sim->joints[index], &sim->ctx->library));
}

bool start_bodies(simulation *sim) {
    const scene *s = sim->s;
    sim->bodies = NEW(&sim->memory, twill_body *, s->body_count);
    sim->joints = NEW(&sim->memory, twill_joint *, s->joint_count);
    for (uint32_t i = 0; i < s->body_count; i++) {
        if (!start_body(sim, i)) {
            return refuse_in(s->ctx, "%s: bodies[%u]", s->name, i);
        }
    }
    for (uint32_t i = 0; i < s->joint_count; i++) {
        if (!start_joint(sim, i)) {
            return refuse_in(s->ctx, "%s: joints[%u]", s->name, i);
        }
    }
    return s->body_count == 0 || set_budget(sim);
}

bool reapply_body_settings(simulation *sim) {
    twill_error *error = &sim->ctx->library;
    bool ok = sim->s->body_count == 0 || set_budget(sim);
    for (uint32_t i = 0; ok && i < sim->s->body_count; i++) {
        const twill_body_settings wanted = body_settings(sim->s, i);
        ok = succeeded(sim->ctx, twill_body_set_settings(sim->bodies[i], &wanted, error));
    }
    return ok;
}

/* Groups let go first, so that a vertex which another still holds is pinned again. */
bool switch_body_pins(simulation *sim, const scene_cloth *cloth, twill_cloth *handle, double step) {
    bool switched = false;
    bool ok = true;
    for (uint32_t k = 0; ok && k < 2 * cloth->pin_count; k++) {
        const bool grabbing = k >= cloth->pin_count;
        const pin_group *group = &cloth->pins[grabbing ? k - cloth->pin_count : k];
        if (group->body == NO_BODY) {
            continue;
        }
        const bool switches = span_switches(sim->s, group->held, step);
        switched |= switches;
        if (grabbing == span_holds(sim->s, group->held, step) && (grabbing ? switched : switches)) {
            ok = succeeded(sim->ctx,
                           twill_cloth_pin_to_body(
                               handle, group->vertices.items, group->vertices.count,
                               grabbing ? sim->bodies[group->body] : NULL, &sim->ctx->library));
        }
    }
    return ok;
}

bool read_body_poses(simulation *sim) {
    const uint32_t count = sim->s->body_count;
    twill_body_arrays arrays = {.size = sizeof arrays};
    arrays.positions = sim->positions + 3 * sim->vertex_count;
    arrays.rotations = arrays.positions + (size_t)count * sim->s->dimensions;
    return count == 0 || succeeded(sim->ctx, twill_world_read_bodies(sim->world, 0, count, &arrays,
                                                                     &sim->ctx->library));
}
