/* The scene that is made of one mesh file. */
#include "scene/scene.h"

static bool add_body(scene *s, const twill_bare_mesh *bare, const mesh_request *request) {
    const mesh *shape;
    if (!scene_load_mesh(s, request, &shape)) {
        return false;
    }
    if (shape->triangle_count > 0) {
        scene_add_collider(s, TWILL_SHAPE_MESH)->source =
            (placed_mesh){shape, bare->scale, {0, 0, 0}};
    }
    return true;
}

static const char *const *all_but_the_body(scene *s, const twill_bare_mesh *bare) {
    size_t count = 0;
    while (bare->without && bare->without[count]) {
        count++;
    }
    const char **names = NEW(&s->memory, const char *, count + 2);
    for (size_t i = 0; i <= count; i++) {
        names[i] = i == 0 ? bare->cloth : bare->without[i - 1];
    }
    return names;
}

static bool add_colliders(scene *s, const twill_bare_mesh *bare) {
    mesh_request character = {.path = s->name,
                              .without = all_but_the_body(s, bare),
                              .animation = bare->animation,
                              .may_be_empty = true};
    if ((bare->cloth && !add_body(s, bare, &character)) ||
        (bare->body && !add_body(s, bare, &(mesh_request){.path = bare->body}))) {
        return false;
    }
    if (!isnan(bare->floor)) {
        scene_collider *plane = scene_add_collider(s, TWILL_SHAPE_PLANE);
        plane->normal = scene_up(s);
        plane->center = mul(plane->normal, bare->floor);
    }
    return true;
}

bool scene_read_bare_mesh(scene *s, const twill_bare_mesh *bare) {
    const char *const cloth_node[] = {bare->cloth, NULL};
    mesh_request request = {.path = s->name,
                            .nodes = bare->cloth ? cloth_node : NULL,
                            .without = bare->without && bare->without[0] ? bare->without : NULL,
                            .animation = bare->animation};
    const mesh *shape;
    if (!scene_load_mesh(s, &request, &shape)) {
        return false;
    }
    if (bare->up != 1) {
        s->gravity = mul((vec3){bare->up == 0, 0, bare->up == 2}, -norm(s->gravity));
    }
    scene_cloth *cloth = scene_add_cloth(s, shape);
    cloth->source.scale = bare->scale;
    cloth->warp = (vec3){bare->warp[0], bare->warp[1], bare->warp[2]};
    cloth->flat_uvs = bare->flat_uvs;
    cloth->settings.self_contact = bare->self_contact;
    cloth->settings.tethers = bare->tethers;
    cloth->settings.linear_damping = (float)bare->linear_damping;
    if (!isnan(bare->pin)) {
        scene_add_pins(s, cloth, select_top(s, shape, bare->pin));
    }
    mesh_request fine = {.path = bare->render_mesh};
    return (!fine.path || scene_load_mesh(s, &fine, &cloth->render_mesh)) &&
           (isnan(bare->leash) || scene_set_leash(s, cloth, bare->leash, shape->paint != NULL)) &&
           add_colliders(s, bare);
}
