/* Builds a scene's world. */
#include "scene/mesh/rig.h"
#include "scene/play/simulation.h"

#include <string.h>

/* Larger than any garment in metres, and than any prop or body. */
static const double largest_likely_cloth = 30;
static const double largest_likely_collider = 500;

static void check_units(context *ctx, placed_mesh source, double largest_likely) {
    bounds box = bounds_of(source.shape->positions, source.shape->vertex_count);
    vec3 size = sub(box.high, box.low);
    double side = greater(size.x, greater(size.y, size.z));
    if (side > largest_likely && source.scale == 1) {
        add_warning(
            ctx,
            "%s is %.0f m across. If it is in millimetres, try scale 0.001; if in centimetres, "
            "0.01",
            source.shape->name, side);
    }
}

twill_cloth_settings settings_of(const scene *s, const scene_cloth *cloth) {
    twill_cloth_settings settings = cloth->settings;
    settings.quality = (twill_quality)s->quality;
    settings.substeps = s->substeps;
    settings.iterations = s->iterations;
    settings.multilevel = (twill_multilevel)s->multilevel;
    settings.contact = (twill_contact_kind)s->contact;
    settings.sleep = s->sleep;
    store3(settings.wind, 0, cloth->wind);
    return settings;
}

/* The pattern is baked where it was modelled, which keeps its precision and lets cloths share. */
static bool place(simulation *sim, const scene_cloth *cloth, twill_cloth *handle) {
    placed_mesh source = cloth->source;
    twill_transform shift = {.rotation[3] = 1};
    store3(shift.translation, 0, source.translate);
    if (!is_zero(source.translate) &&
        !succeeded(sim->ctx, twill_cloth_teleport(handle, &shift, false, &sim->ctx->library))) {
        return refuse_in(sim->ctx, "translate");
    }
    if (!source.shape->rig && !source.shape->rest) {
        return true;
    }
    placed_positions(source, 0, NO_MOVE, NULL, source.shape->vertex_count, sim->scratch);
    return succeeded(sim->ctx,
                     twill_cloth_set_positions(handle, sim->scratch, 0, &sim->ctx->library));
}

static bool launch(simulation *sim, const scene_cloth *cloth, twill_cloth *handle) {
    if (is_zero(cloth->velocity) && is_zero(cloth->spin)) {
        return true;
    }
    const mesh *shape = cloth->source.shape;
    placed_mesh at_origin = {shape, cloth->source.scale, {0, 0, 0}};
    placed_positions(at_origin, 0, NO_MOVE, NULL, shape->vertex_count, sim->scratch);
    vec3 centre = mesh_centre(shape, sim->scratch);
    for (uint32_t i = 0; i < shape->vertex_count; i++) {
        vec3 arm = sub(load3(sim->scratch, i), centre);
        store3(sim->scratch, i, add(cloth->velocity, cross(cloth->spin, arm)));
    }
    return succeeded(sim->ctx,
                     twill_cloth_set_velocities(handle, sim->scratch, 0, &sim->ctx->library)) ||
           refuse_in(sim->ctx, "velocity");
}

/* A vertex in several groups carries their sum. */
static bool add_masses(context *ctx, const scene_cloth *cloth, twill_cloth *handle) {
    if (cloth->mass_count == 0) {
        return true;
    }
    pool scratch = pool_in(ctx);
    uint32_t vertex_count = cloth->source.shape->vertex_count;
    float *masses = NEW(&scratch, float, vertex_count);
    uint32_t *vertices = NEW(&scratch, uint32_t, vertex_count);
    for (const mass_group *g = cloth->masses; g < cloth->masses + cloth->mass_count; g++) {
        for (uint32_t i = 0; i < g->vertices.count; i++) {
            masses[g->vertices.items[i]] += (float)g->add;
        }
    }
    uint32_t count = 0;
    for (uint32_t i = 0; i < vertex_count; i++) {
        if (masses[i] > 0) {
            vertices[count] = i;
            masses[count++] = masses[i];
        }
    }
    bool ok =
        succeeded(ctx, twill_cloth_set_masses(handle, vertices, masses, count, &ctx->library));
    pool_free(&scratch);
    return ok || refuse_in(ctx, "masses");
}

static bool add_leash(simulation *sim, const scene_cloth *cloth, twill_cloth *handle) {
    if (!cloth->leash.radii) {
        return true;
    }
    twill_leash_def def;
    twill_leash_defaults(&def, sizeof def);
    def.radii = cloth->leash.radii;
    def.frequencies = list_frequencies(cloth, sim->spare);
    if (cloth->leash.backstop_radius > 0) {
        size_t count = cloth->source.shape->vertex_count;
        for (size_t i = 0; i < count; i++) {
            sim->scratch[i] = (float)cloth->leash.backstop_radius;
            sim->scratch[count + i] = (float)cloth->leash.backstop_distance;
        }
        def.backstop_radii = sim->scratch;
        def.backstop_distances = sim->scratch + count;
    }
    return succeeded(sim->ctx, twill_cloth_set_leash(handle, &def, &sim->ctx->library)) ||
           refuse_in(sim->ctx, "leash");
}

static bool bind_render_mesh(simulation *sim, const scene_cloth *cloth, running_cloth *running) {
    const mesh *fine = cloth->render_mesh;
    if (!fine) {
        return true;
    }
    mesh unposed = {.positions =
                        cloth->source.shape->rest && fine->rest ? fine->rest : fine->positions};
    placed_positions((placed_mesh){&unposed, cloth->source.scale, {0, 0, 0}}, 0, NO_MOVE, NULL,
                     fine->vertex_count, sim->scratch);
    return succeeded(sim->ctx, twill_binding_create(running->pattern, sim->scratch, 0, NULL, 0,
                                                    fine->vertex_count, &running->binding,
                                                    &sim->ctx->library)) ||
           refuse_in(sim->ctx, "render_mesh");
}

static bool start_cloth(simulation *sim, uint32_t index) {
    const scene_cloth *cloth = &sim->s->cloths[index];
    running_cloth *running = &sim->cloths[index];
    twill_cloth_settings settings = settings_of(sim->s, cloth);
    if (!bake_cloth(sim, index) ||
        !succeeded(sim->ctx, twill_cloth_create(sim->world, running->pattern, &settings,
                                                &running->handle, &sim->ctx->library))) {
        return false;
    }
    if (running->owns_pattern) {
        check_units(sim->ctx, cloth->source, largest_likely_cloth);
    }
    running->first_vertex = sim->vertex_count;
    sim->vertex_count += shown_mesh(cloth)->vertex_count;
    twill_cloth *handle = running->handle;
    twill_cloth_set_user(handle, running);
    return place(sim, cloth, handle) && launch(sim, cloth, handle) &&
           add_masses(sim->ctx, cloth, handle) && add_leash(sim, cloth, handle) &&
           move_root(sim->ctx, cloth, handle, 0, 0) && bind_render_mesh(sim, cloth, running);
}

static bool start_collider(simulation *sim, uint32_t index) {
    const scene_collider *c = &sim->s->colliders[index];
    vec3 origin = motion_pivot(c->path);
    twill_collider_def def;
    twill_collider_defaults(&def, sizeof def);
    def.shape = c->shape;
    store3(def.center, 0, sub(c->center, origin));
    const bool higher = !is_zero(load3(c->higher_normal, 0));
    store3(def.normal, 0, higher ? c->normal : unit(c->normal));
    memcpy(def.higher_center, c->higher_center, sizeof def.higher_center);
    memcpy(def.higher_normal, c->higher_normal, sizeof def.higher_normal);
    memcpy(def.higher_half_size, c->higher_half_size, sizeof def.higher_half_size);
    store3(def.a, 0, sub(c->a, origin));
    store3(def.b, 0, sub(c->b, origin));
    store3(def.half_size, 0, c->half_size);
    def.radius = (float)c->radius;
    def.radius_b = (float)c->radius_b;
    def.transform = transform_of(motion_at(c->path, 0), origin);
    def.friction = (float)c->friction;
    def.layers = c->layers;
    def.pop_distance = c->pop_distance;
    def.pop_angle = c->pop_angle;
    if (c->source.shape) {
        describe_collider_mesh(sim, c, &def);
        check_units(sim->ctx, c->source, largest_likely_collider);
    }
    twill_collider **handle = &sim->colliders[index];
    if (!succeeded(sim->ctx, twill_collider_create(sim->world, &def, handle, &sim->ctx->library))) {
        return false;
    }
    twill_collider_set_user(*handle, (void *)handle);
    return true;
}

static size_t most_vertices(const scene *s) {
    double most = 0;
    for (uint32_t at = 0; at < s->cloth_count; at++) {
        const scene_cloth *cloth = &s->cloths[at];
        most = greater(most, cloth->source.shape->vertex_count);
        most = greater(most, shown_mesh(cloth)->vertex_count);
        for (uint32_t g = 0; g < cloth->pin_count; g++) {
            most = greater(most, cloth->pins[g].vertices.count);
        }
    }
    for (uint32_t i = 0; i < s->collider_count; i++) {
        const mesh *shape = s->colliders[i].source.shape;
        most = greater(most, shape ? shape->vertex_count : 0);
        most = greater(most, shape && shape->rig ? 6.0 * shape->rig->joint_count : 0);
    }
    return (size_t)most;
}

static double widest_stitch(const mesh *shape, const twill_stitch *stitches, uint32_t count) {
    double widest = 0;
    for (uint32_t i = 0; i < count; i++) {
        twill_stitch s = stitches[i];
        vec3 target = lerp(load3(shape->positions, s.a), load3(shape->positions, s.b), s.t);
        widest = greater(widest, norm(sub(target, load3(shape->positions, s.vertex))));
    }
    return widest;
}

/* Loose panels would fall off the body before their seams had closed. */
static double sewing_time(const scene *s) {
    double longest = 0;
    for (uint32_t at = 0; at < s->cloth_count; at++) {
        const scene_cloth *cloth = &s->cloths[at];
        const mesh *shape = cloth->source.shape;
        double widest = greater(widest_stitch(shape, shape->stitches, shape->stitch_count),
                                widest_stitch(shape, cloth->stitches, cloth->stitch_count));
        longest = greater(longest, widest * cloth->source.scale / cloth->sewing_speed);
    }
    return longest;
}

bool simulation_start(simulation *sim, const scene *s, twill_world_def def) {
    *sim = (simulation){.ctx = s->ctx, .memory = pool_in(s->ctx), .s = s, .threads = def.threads};
    sim->cloths = NEW(&sim->memory, running_cloth, s->cloth_count);
    sim->colliders = NEW(&sim->memory, twill_collider *, s->collider_count);
    sim->scratch = NEW(&sim->memory, float, 3 * most_vertices(s));
    sim->spare = NEW(&sim->memory, float, 3 * most_vertices(s));
    sim->gravity_delay = s->gravity_delay < 0 ? sewing_time(s) : s->gravity_delay;
    store3(def.wind, 0, s->wind);
    def.longest_step = s->longest_step;
    def.dimensions = s->dimensions;
    if (!succeeded(s->ctx, twill_world_create(&def, &sim->world, &s->ctx->library)) ||
        !apply_gravity(sim) || !start_bodies(sim)) {
        return false;
    }
    for (uint32_t i = 0; i < s->cloth_count; i++) {
        if (!start_cloth(sim, i)) {
            return refuse_in(s->ctx, "%s: cloths[%u] (%s)", s->name, i,
                             s->cloths[i].source.shape->name);
        }
    }
    for (uint32_t i = 0; i < s->attachment_count; i++) {
        const scene_attachment *set = &s->attachments[i];
        if (!succeeded(s->ctx, twill_cloth_attach(sim->cloths[set->cloths[0]].handle,
                                                  sim->cloths[set->cloths[1]].handle, set->pairs,
                                                  set->count, &s->ctx->library))) {
            return refuse_in(s->ctx, "%s: attachments[%u]", s->name, i);
        }
    }
    for (uint32_t i = 0; i < s->collider_count; i++) {
        if (!start_collider(sim, i)) {
            return refuse_in(s->ctx, "%s: colliders[%u]", s->name, i);
        }
    }
    sim->positions = NEW(&sim->memory, float, pose_floats(sim));
    return true;
}

void simulation_stop(simulation *sim) {
    twill_world_destroy(sim->world);
    for (uint32_t i = 0; sim->cloths && i < sim->s->cloth_count; i++) {
        twill_binding_destroy(sim->cloths[i].binding);
        if (sim->cloths[i].owns_pattern) {
            twill_pattern_destroy(sim->cloths[i].pattern);
        }
    }
    pool_free(&sim->memory);
    *sim = (simulation){0};
}
