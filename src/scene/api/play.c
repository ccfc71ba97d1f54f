/* The public calls on a scene that is loaded. None takes memory from a pool. */
#include "scene/api/api.h"

twill_status twill_scene_step(twill_scene *loaded, uint32_t frames, twill_scene_error *error) {
    REQUIRE(loaded);
    bool ok = true;
    for (uint32_t i = 0; ok && i < frames; i++) {
        ok = simulation_step(&loaded->sim);
    }
    return status_of(&loaded->ctx, ok, error);
}

twill_status twill_scene_check(twill_scene *loaded, twill_scene_error *error) {
    REQUIRE(loaded);
    return status_of(&loaded->ctx, simulation_check(&loaded->sim), error);
}

const char *twill_scene_warning(const twill_scene *loaded, uint32_t index) {
    return loaded && index < loaded->ctx.warning_count ? loaded->ctx.warnings[index] : NULL;
}

twill_status twill_scene_restore(twill_scene *loaded, const void *buffer, size_t size,
                                 twill_scene_error *error) {
    REQUIRE(loaded);
    return status_of(&loaded->ctx, simulation_restore(&loaded->sim, buffer, size), error);
}

twill_status twill_scene_get_info(const twill_scene *loaded, twill_scene_info *info,
                                  twill_scene_error *error) {
    REQUIRE(loaded);
    const simulation *sim = &loaded->sim;
    const twill_scene_info ours = {.size = sizeof ours,
                                   .cloth_count = sim->s->cloth_count,
                                   .collider_count = sim->s->collider_count,
                                   .frames = sim->s->frames,
                                   .fps = sim->s->fps,
                                   .time = simulation_time(sim),
                                   .steps_taken = sim->steps_taken,
                                   .step_seconds = sim->step_seconds,
                                   .last_step_seconds = sim->last_step_seconds,
                                   .hash = twill_world_hash(sim->world),
                                   .body_count = sim->s->body_count,
                                   .joint_count = sim->s->joint_count,
                                   .dimensions = sim->s->dimensions,
                                   .slice_w = sim->s->slice_w};
    return give_struct("info", info, &ours, error);
}

twill_world *twill_scene_world(const twill_scene *loaded) {
    return loaded ? loaded->sim.world : NULL;
}

twill_cloth *twill_scene_cloth(const twill_scene *loaded, uint32_t index) {
    return loaded && index < loaded->description.cloth_count ? loaded->sim.cloths[index].handle
                                                             : NULL;
}

twill_pattern *twill_scene_pattern(const twill_scene *loaded, uint32_t cloth) {
    return twill_scene_cloth(loaded, cloth) ? loaded->sim.cloths[cloth].pattern : NULL;
}

twill_collider *twill_scene_collider(const twill_scene *loaded, uint32_t index) {
    return loaded && index < loaded->description.collider_count ? loaded->sim.colliders[index]
                                                                : NULL;
}

twill_body *twill_scene_body(const twill_scene *loaded, uint32_t index) {
    return loaded && index < loaded->description.body_count ? loaded->sim.bodies[index] : NULL;
}

twill_joint *twill_scene_joint(const twill_scene *loaded, uint32_t index) {
    return loaded && index < loaded->description.joint_count ? loaded->sim.joints[index] : NULL;
}

static twill_status check_cloth(const twill_scene *loaded, uint32_t cloth,
                                twill_scene_error *error) {
    REQUIRE(loaded);
    uint32_t count = loaded->description.cloth_count;
    return cloth < count ? TWILL_OK
                         : wrong_argument(error, "cloth is %u; it must be below %u", cloth, count);
}

twill_status twill_scene_get_mesh(const twill_scene *loaded, uint32_t cloth, twill_mesh_data *data,
                                  twill_scene_error *error) {
    TRY(check_cloth(loaded, cloth, error));
    return give_mesh_data(shown_mesh(&loaded->description.cloths[cloth]), data, error);
}

twill_status twill_scene_get_positions(twill_scene *loaded, uint32_t cloth, float *positions,
                                       size_t stride, twill_scene_error *error) {
    TRY(check_cloth(loaded, cloth, error));
    return status_of(&loaded->ctx, simulation_read_cloth(&loaded->sim, cloth, positions, stride),
                     error);
}
