/* `twill run`, and the scene that it makes of a bare mesh. */
#include "base/message.h"
#include "commands.h"

#include <string.h>

static bool add_body(const options *given, scene *s, const mesh_request *request) {
    const mesh *shape;
    if (!scene_load_mesh(s, request, &shape)) {
        return false;
    }
    if (shape->triangle_count > 0) {
        scene_collider *body = scene_add_collider(s, TWILL_SHAPE_MESH);
        body->source = (placed_mesh){shape, isnan(given->scale) ? 1 : given->scale, {0, 0, 0}};
    }
    return true;
}

static bool add_colliders(const options *given, scene *s) {
    const char *left_out[MAX_NAMES + 2] = {given->cloth};
    memcpy((void *)(left_out + 1), (const void *)given->without, sizeof given->without);
    mesh_request character = {.path = given->argument,
                              .without = left_out,
                              .animation = given->animation,
                              .may_be_empty = true};
    if ((given->cloth && !add_body(given, s, &character)) ||
        (given->body && !add_body(given, s, &(mesh_request){.path = given->body}))) {
        return false;
    }
    if (!isnan(given->floor)) {
        scene_collider *plane = scene_add_collider(s, TWILL_SHAPE_PLANE);
        plane->normal = scene_up(s);
        plane->center = mul(plane->normal, given->floor);
    }
    return true;
}

static bool load_bare_mesh(const options *given, scene *s) {
    const char *const cloth_node[] = {given->cloth, NULL};
    mesh_request request = {.path = given->argument,
                            .nodes = given->cloth ? cloth_node : NULL,
                            .without = given->without[0] ? given->without : NULL,
                            .animation = given->animation};
    const mesh *shape;
    if (!scene_load_mesh(s, &request, &shape)) {
        return false;
    }
    if (given->up != NOT_GIVEN) {
        s->gravity = mul((vec3){given->up == 0, given->up == 1, given->up == 2}, -norm(s->gravity));
    }
    scene_cloth *cloth = scene_add_cloth(s, shape);
    cloth->source.scale = isnan(given->scale) ? 1 : given->scale;
    cloth->warp = given->warp;
    cloth->flat_uvs = given->flat_uvs;
    cloth->settings.self_contact = given->self_contact;
    cloth->settings.tethers = given->tethers;
    cloth->settings.linear_damping =
        isnan(given->linear_damping) ? 0 : (float)given->linear_damping;
    if (!isnan(given->pin)) {
        scene_add_pins(s, cloth, select_top(s, shape, given->pin));
    }
    bool held = cloth->pin_count > 0 || !isnan(given->leash) || !isnan(given->floor);
    if (!held && !given->body && !given->cloth && given->frames > 0) {
        warn("nothing holds %s, so it will fall; try --pin top, --body or --floor", shape->name);
    }
    mesh_request fine = {.path = given->render_mesh};
    return (!fine.path || scene_load_mesh(s, &fine, &cloth->render_mesh)) &&
           (isnan(given->leash) || scene_set_leash(s, cloth, given->leash, shape->paint != NULL)) &&
           add_colliders(given, s);
}

bool load_input(const options *given, scene *s) {
    scene_init(s, given->argument);
    return has_extension(given->argument, ".json") ? scene_read_file(s) : load_bare_mesh(given, s);
}

outcome command_run(const options *given) {
    if (!given->argument) {
        failure_set("run needs a scene (.json) or a mesh (%s)", mesh_formats());
        return WRONG_CALL;
    }
    if (given->mesh_flag && has_extension(given->argument, ".json")) {
        failure_set("--%s is for a bare mesh; a scene has keys for that", given->mesh_flag);
        return WRONG_CALL;
    }
    scene s;
    bool ok = load_input(given, &s) && run_scene(given, &s);
    pool_free(&s.memory);
    return ok ? DONE : FAILED;
}
