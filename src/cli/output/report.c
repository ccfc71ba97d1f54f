#include "cli/output/report.h"

#include "cli/base/message.h"

#include <inttypes.h>

json_t *json_text(const char *text) {
    pool scratch = pool_in(command_context());
    json_t *value = json_string(text_as_utf8(&scratch, text));
    pool_free(&scratch);
    return value;
}

double step_milliseconds(const simulation *sim) {
    return sim->steps_taken ? 1e3 * sim->step_seconds / sim->steps_taken : 0;
}

/* JSON has no NaN or infinity. */
static json_t *number(double value) {
    return isfinite(value) ? json_real(value) : json_null();
}

static json_t *vector(vec3 v) {
    return json_pack("[ooo]", number(v.x), number(v.y), number(v.z));
}

static json_t *numbers(const float *values, uint32_t count) {
    json_t *list = json_array();
    for (uint32_t i = 0; i < count; i++) {
        json_array_append_new(list, number(values[i]));
    }
    return list;
}

static bool add_joint(json_t *list, const simulation *sim, uint32_t index) {
    const uint32_t n = sim->s->dimensions;
    twill_joint_state state = {.size = sizeof state};
    if (!accepted(twill_joint_get_state(sim->joints[index], &state, library_error()))) {
        return false;
    }
    json_array_append_new(
        list, json_pack("{ss so so so so}", "type", joint_names[sim->s->joints[index].def.type],
                        "force", numbers(state.force, n), "torque",
                        numbers(state.torque, planes_in(n)), "angle", number(state.angle),
                        "broken_at", state.broken ? number(state.broken_at) : json_null()));
    return true;
}

/* Outside 3D the torque is a bivector, about the pivot of its keys. */
static bool add_collider_n(json_t *list, const simulation *sim, uint32_t index) {
    const uint32_t n = sim->s->dimensions;
    float force[TWILL_MAX_DIMENSIONS];
    float torque[TWILL_MAX_PLANES];
    if (!accepted(
            twill_collider_get_wrench(sim->colliders[index], force, torque, library_error()))) {
        return false;
    }
    json_array_append_new(
        list, json_pack("{ss so so}", "type", shape_names[sim->s->colliders[index].shape], "force",
                        numbers(force, n), "torque", numbers(torque, planes_in(n))));
    return true;
}

static vec3 centre_of(const scene_collider *c) {
    if (c->source.shape) {
        return c->source.translate;
    }
    return c->shape == TWILL_SHAPE_CAPSULE ? lerp(c->a, c->b, 0.5) : c->center;
}

static bool add_collider(json_t *list, const simulation *sim, uint32_t index) {
    const scene_collider *c = &sim->s->colliders[index];
    float force[3];
    float torque[3];
    if (!accepted(
            twill_collider_get_force(sim->colliders[index], force, torque, library_error()))) {
        return false;
    }
    /* The library's torque is about the pivot. */
    quat turn = motion_at(c->path, simulation_time(sim)).rotation;
    vec3 arm = rotate(turn, sub(motion_pivot(c->path), centre_of(c)));
    json_array_append_new(list,
                          json_pack("{ss so so}", "type", shape_names[c->shape], "force",
                                    vector(load3(force, 0)), "torque",
                                    vector(add(load3(torque, 0), cross(arm, load3(force, 0))))));
    return true;
}

static bool add_cloth(json_t *list, const simulation *sim, uint32_t index) {
    twill_health health = {.size = sizeof health};
    twill_pattern_info info = {.size = sizeof info};
    if (!accepted(twill_cloth_get_health(sim->cloths[index].handle, &health, library_error())) ||
        !accepted(twill_pattern_get_info(sim->cloths[index].pattern, &info, library_error()))) {
        return false;
    }
    const struct {
        const char *name;
        double value;
    } counts[] = {{"vertices", info.vertex_count},
                  {"particles", info.particle_count},
                  {"triangles", info.triangle_count},
                  {"contacts", health.contacts},
                  {"crossings", health.crossings},
                  {"pierced", health.pierced},
                  {"pops", health.pops}},
      figures[] = {{"area", info.area},
                   {"mass", info.mass},
                   {"mean_strain", health.mean_strain},
                   {"max_strain", health.max_strain},
                   {"mean_speed", health.mean_speed},
                   {"max_speed", health.max_speed},
                   {"kinetic_energy", health.kinetic_energy},
                   {"penetration", health.penetration},
                   {"seam_gap", health.seam_gap}};
    json_t *cloth =
        json_pack("{so sb sb}", "name", json_text(sim->s->cloths[index].source.shape->name),
                  "multilevel", health.multilevel, "asleep", health.asleep);
    for (size_t i = 0; i < sizeof counts / sizeof *counts; i++) {
        json_object_set_new(cloth, counts[i].name, json_integer((json_int_t)counts[i].value));
    }
    for (size_t i = 0; i < sizeof figures / sizeof *figures; i++) {
        json_object_set_new(cloth, figures[i].name, number(figures[i].value));
    }
    json_array_append_new(list, cloth);
    return true;
}

static json_t *cloth_number(const simulation *sim, const twill_cloth *cloth) {
    return cloth ? json_integer((running_cloth *)twill_cloth_user(cloth) - sim->cloths) : NULL;
}

static json_t *body_number(const simulation *sim, const twill_body *body) {
    for (uint32_t k = 0; body && k < twill_world_body_count(sim->world); k++) {
        if (sim->bodies[k] == body) {
            return json_integer(k);
        }
    }
    return NULL;
}

static json_t *describe_contact(const simulation *sim, const twill_contact *c) {
    twill_collider **collider =
        c->collider ? (twill_collider **)twill_collider_user(c->collider) : NULL;
    return json_pack("{so sI so* so* so* so so so}", "cloth", cloth_number(sim, c->cloth), "vertex",
                     (json_int_t)c->vertex, "collider",
                     collider ? json_integer(collider - sim->colliders) : NULL, "other_cloth",
                     cloth_number(sim, c->other_cloth), "body", body_number(sim, c->body),
                     "position", vector(load3(c->position, 0)), "normal",
                     vector(load3(c->normal, 0)), "force", vector(load3(c->force, 0)));
}

static bool add_contacts(json_t *report, const simulation *sim) {
    const size_t size = sizeof(twill_contact);
    uint32_t count = 0;
    if (!accepted(twill_world_get_contacts(sim->world, NULL, size, 0, &count, library_error()))) {
        return false;
    }
    pool scratch = pool_in(command_context());
    twill_contact *contacts = NEW(&scratch, twill_contact, count);
    bool ok = accepted(
        twill_world_get_contacts(sim->world, contacts, size, count, &count, library_error()));
    json_t *list = json_array();
    for (uint32_t i = 0; ok && i < count; i++) {
        json_array_append_new(list, describe_contact(sim, &contacts[i]));
    }
    json_object_set_new(report, "contacts", list);
    pool_free(&scratch);
    return ok;
}

bool report_write(const new_file *file, const simulation *sim, const float *step_times,
                  bool with_contacts) {
    char hash[17];
    (void)snprintf(hash, sizeof hash, "%016" PRIx64, twill_world_hash(sim->world));
    json_t *warnings = json_array();
    json_t *cloths = json_array();
    json_t *colliders = json_array();
    json_t *report = json_pack(
        "{si ss si si si si sf sf ss so so so}", "version", 1, "isa",
        twill_isa_name(twill_world_isa(sim->world)), "threads", (int)sim->threads, "substeps",
        (int)sim->substeps, "iterations", (int)sim->iterations, "frames", (int)sim->steps_taken,
        "time", simulation_time(sim), "step_ms", step_milliseconds(sim), "hash", hash, "warnings",
        warnings, "cloths", cloths, "colliders", colliders);
    if (!report) {
        out_of_memory();
    }
    for (uint32_t i = 0; i < sim->ctx->warning_count; i++) {
        json_array_append_new(warnings, json_text(sim->ctx->warnings[i]));
    }
    json_t *times = json_array();
    for (uint32_t i = 0; i < sim->steps_taken; i++) {
        json_array_append_new(times, number(1e3 * step_times[i]));
    }
    json_object_set_new(report, "each_step_ms", times);
    bool ok = !with_contacts || add_contacts(report, sim);
    for (uint32_t i = 0; ok && i < sim->s->cloth_count; i++) {
        ok = add_cloth(cloths, sim, i);
    }
    for (uint32_t i = 0; ok && i < sim->s->collider_count; i++) {
        ok = (sim->s->dimensions == 3 ? add_collider : add_collider_n)(colliders, sim, i);
    }
    json_t *joints = json_array();
    json_object_set_new(report, "joints", joints);
    for (uint32_t i = 0; ok && i < sim->s->joint_count; i++) {
        ok = add_joint(joints, sim, i);
    }
    (void)json_dumpf(report, file->stream, JSON_INDENT(2) | JSON_REAL_PRECISION(9));
    (void)fputc('\n', file->stream);
    json_decref(report);
    return ok && file_flush(file);
}
