/* Moves, holds and pushes all that the scene gives a time. What happens in a step depends on its
 * number alone, so a resumed run makes the same calls as an unbroken one. */
#include "scene/base/context.h"
#include "scene/play/simulation.h"

#include <string.h>

typedef struct interval {
    double step; /* counted from 0 */
    double from, to;
} interval;

/* What rests is left alone, so that cloth on it can sleep. The first step always moves it, since
 * its keys may not start at zero. */
static bool needs_moving(motion path, interval now) {
    return path.count > 0 && (now.step == 0 || !motion_rests(path, now.from, now.to));
}

static bool moves_on(const scene_cloth *cloth, motion path, interval now) {
    return cloth->source.shape->rig || needs_moving(path, now) || needs_moving(cloth->root, now);
}

static rigid carried_by(const scene_cloth *cloth, motion path, double time) {
    return rigid_compose(motion_at(cloth->root, time), motion_at(path, time));
}

/* A vertex that another group still holds, or one welded to it, is pinned again. */
static bool switch_pins(const scene *s, const scene_cloth *cloth, twill_cloth *handle,
                        double step) {
    bool switched = false;
    bool ok = true;
    for (uint32_t i = 0; ok && i < cloth->pin_count; i++) {
        const pin_group *group = &cloth->pins[i];
        if (group->body == NO_BODY && !is_always(group->held) &&
            span_switches(s, group->held, step)) {
            ok = span_holds(s, group->held, step) ||
                 succeeded(s->ctx, twill_cloth_unpin(handle, group->vertices.items,
                                                     group->vertices.count, &s->ctx->library));
            switched = true;
        }
    }
    for (uint32_t i = 0; ok && switched && i < cloth->pin_count; i++) {
        vertex_list list = cloth->pins[i].vertices;
        ok = cloth->pins[i].body != NO_BODY || !span_holds(s, cloth->pins[i].held, step) ||
             succeeded(s->ctx, twill_cloth_pin(handle, list.items, list.count, &s->ctx->library));
    }
    return ok;
}

/* Grabbed vertices go on from where they are, which any jump of the root has already changed. */
static bool aim_grabbed(simulation *sim, const scene_cloth *cloth, twill_cloth *handle,
                        const pin_group *group, interval now) {
    rigid before = rigid_compose(motion_jump(cloth->root, now.from, now.to),
                                 carried_by(cloth, group->path, now.from));
    rigid change = rigid_compose(carried_by(cloth, group->path, now.to), rigid_inverse(before));
    if (!succeeded(sim->ctx,
                   twill_cloth_get_positions(handle, sim->spare, 0, &sim->ctx->library))) {
        return false;
    }
    for (uint32_t i = 0; i < group->vertices.count; i++) {
        store3(sim->scratch, i, transform(change, load3(sim->spare, group->vertices.items[i])));
    }
    return true;
}

static bool move_pins(simulation *sim, const scene_cloth *cloth, twill_cloth *handle,
                      interval now) {
    for (uint32_t i = 0; i < cloth->pin_count; i++) {
        const pin_group *group = &cloth->pins[i];
        vertex_list list = group->vertices;
        if (group->body != NO_BODY || !moves_on(cloth, group->path, now) ||
            !span_holds(sim->s, group->held, now.step)) {
            continue;
        }
        if (group->held.from == 0) {
            placed_positions(cloth->source, now.to, carried_by(cloth, group->path, now.to),
                             list.items, list.count, sim->scratch);
        }
        if ((group->held.from > 0 && !aim_grabbed(sim, cloth, handle, group, now)) ||
            !succeeded(sim->ctx, twill_cloth_move_pins(handle, list.items, sim->scratch, 0,
                                                       list.count, &sim->ctx->library))) {
            return refuse_in(sim->ctx, "pins[%u]", i);
        }
    }
    return true;
}

static bool move_leash(simulation *sim, const scene_cloth *cloth, twill_cloth *handle,
                       interval now) {
    if (!cloth->leash.radii || !moves_on(cloth, cloth->leash.path, now)) {
        return true;
    }
    placed_positions(cloth->source, now.to, carried_by(cloth, cloth->leash.path, now.to), NULL,
                     cloth->source.shape->vertex_count, sim->scratch);
    return succeeded(sim->ctx,
                     twill_cloth_set_pose(handle, sim->scratch, 0, NULL, 0, &sim->ctx->library)) ||
           refuse_in(sim->ctx, "leash");
}

bool move_root(context *ctx, const scene_cloth *cloth, twill_cloth *handle, double from,
               double to) {
    if (cloth->root.count == 0) {
        return true;
    }
    rigid jump = motion_jump(cloth->root, from, to);
    twill_transform change = transform_of(jump, (vec3){0, 0, 0});
    twill_transform frame = transform_of(motion_at(cloth->root, to), motion_pivot(cloth->root));
    return ((same_rigid(jump, NO_MOVE) ||
             succeeded(ctx,
                       twill_cloth_teleport(handle, &change, cloth->keep_motion, &ctx->library))) &&
            succeeded(ctx, twill_cloth_move_frame(handle, &frame, &ctx->library))) ||
           refuse_in(ctx, "root");
}

/* A vertex in several groups gets their sum. */
static bool switch_forces(simulation *sim, const scene_cloth *cloth, twill_cloth *handle,
                          double step) {
    bool switched = false;
    for (uint32_t g = 0; g < cloth->force_count; g++) {
        switched |= span_switches(sim->s, cloth->forces[g].acts, step);
    }
    if (!switched) {
        return true;
    }
    float *sums = NULL;
    memset(sim->scratch, 0, 3 * sizeof(float) * cloth->source.shape->vertex_count);
    for (const force_group *g = cloth->forces; g < cloth->forces + cloth->force_count; g++) {
        for (uint32_t i = 0; i < g->vertices.count && span_holds(sim->s, g->acts, step); i++) {
            sums = sim->scratch;
            store3(sums, g->vertices.items[i], add(load3(sums, g->vertices.items[i]), g->force));
        }
    }
    return succeeded(sim->ctx, twill_cloth_set_forces(handle, sums, 0, &sim->ctx->library)) ||
           refuse_in(sim->ctx, "forces");
}

static bool move_by_keys(context *ctx, motion path, twill_collider *handle, interval now) {
    rigid jump = motion_jump(path, now.from, now.to);
    vec3 origin = motion_pivot(path);
    twill_transform landed = transform_of(rigid_compose(jump, motion_at(path, now.from)), origin);
    twill_transform next = transform_of(motion_at(path, now.to), origin);
    return (same_rigid(jump, NO_MOVE) ||
            succeeded(ctx, twill_collider_teleport(handle, &landed, &ctx->library))) &&
           succeeded(ctx, twill_collider_move(handle, &next, &ctx->library));
}

/* An absent collider stays in the world on no layer, so that any snapshot fits the scene. */
static bool move_collider(simulation *sim, uint32_t index, interval now) {
    const scene_collider *c = &sim->s->colliders[index];
    twill_collider *handle = sim->colliders[index];
    uint32_t layers = span_holds(sim->s, c->present, now.step) ? c->layers : 0;
    if (!succeeded(sim->ctx, twill_collider_set_layers(handle, layers, &sim->ctx->library)) ||
        (needs_moving(c->path, now) && !move_by_keys(sim->ctx, c->path, handle, now))) {
        return false;
    }
    return !c->source.shape || !c->source.shape->rig || pose_collider_mesh(sim, index, now.to);
}

static span falling(const simulation *sim) {
    return (span){sim->gravity_delay, HUGE_VAL};
}

bool apply_gravity(simulation *sim) {
    float gravity[TWILL_MAX_DIMENSIONS];
    bool falls = span_holds(sim->s, falling(sim), (double)twill_world_step_count(sim->world));
    store3(gravity, 0, falls ? sim->s->gravity : (vec3){0, 0, 0});
    store3(gravity, 1, falls ? load3(sim->s->higher_gravity, 0) : (vec3){0, 0, 0});
    return succeeded(sim->ctx, twill_world_set_gravity_n(sim->world, gravity, &sim->ctx->library));
}

bool drive_step(simulation *sim) {
    const scene *s = sim->s;
    double step = (double)twill_world_step_count(sim->world);
    interval now = {step, step / s->fps, (step + 1) / s->fps};
    for (uint32_t i = 0; i < s->cloth_count; i++) {
        const scene_cloth *cloth = &s->cloths[i];
        twill_cloth *handle = sim->cloths[i].handle;
        if (!switch_pins(s, cloth, handle, step) || !switch_body_pins(sim, cloth, handle, step) ||
            !move_root(sim->ctx, cloth, handle, now.from, now.to) ||
            !move_pins(sim, cloth, handle, now) || !move_leash(sim, cloth, handle, now) ||
            !switch_forces(sim, cloth, handle, step) || !drive_controls(sim, cloth, handle, step)) {
            return refuse_in(sim->ctx, "cloths[%u]", i);
        }
    }
    for (uint32_t i = 0; i < s->collider_count; i++) {
        if (!move_collider(sim, i, now)) {
            return refuse_in(sim->ctx, "colliders[%u]", i);
        }
    }
    return !span_switches(s, falling(sim), step) || apply_gravity(sim);
}
