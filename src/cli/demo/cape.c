/* A cape on a running figure of capsules. */
#include "cli/demo/figure.h"

enum {
    COLUMNS = 32,
    ROWS = 32
};

/* Round the back of the neck, out over the shoulders, and down in shallow pleats. */
static mesh *cape_mesh(scene *s, uint32_t columns, uint32_t rows) {
    mesh *shape =
        mesh_grid(&s->memory, columns, rows, (vec3){0}, (vec3){0.9, 0, 0}, (vec3){0, 0, 1.1});
    shape->name = "cape";
    for (uint32_t v = 0; v < shape->vertex_count; v++) {
        uint32_t row = v / columns;
        double down = row / (rows - 1.0);
        double over = 1 - (1 - lesser(down / 0.16, 1)) * (1 - lesser(down / 0.16, 1));
        double turns = (v % columns / (columns - 1.0) - 0.5) * (0.5 - 0.14 * over);
        double pleat = 1 + 0.07 * down * cos_turns(13 * turns);
        double wide = (0.11 + 0.17 * over + 0.17 * down) * pleat;
        double deep = (0.075 + 0.085 * over + 0.17 * down) * pleat;
        double height = 1.485 - 1.1 * down + 0.08 * over;
        store3(shape->positions, v,
               (vec3){-wide * sin_turns(turns), height, -deep * cos_turns(turns)});
    }
    return shape;
}

scene_cloth *figure_cape(scene *s, motion chest, uint32_t columns, uint32_t rows) {
    scene_cloth *cape = scene_add_cloth(s, cape_mesh(s, columns, rows));
    cape->warp = (vec3){0, 1, 0};
    cape->root = chest;
    scene_add_pins(s, cape, select_range(s, 0, columns));
    return cape;
}

bool demo_cape(scene *s, void *user) {
    (void)user;
    s->view = (scene_view){.azimuth = 118, .elevation = 14, .follow = true};
    motion paths[BONES];
    figure_run(s, paths);
    for (int i = 0; i < BONES; i++) {
        bone b = bone_at(i);
        scene_collider *capsule = scene_add_collider(s, TWILL_SHAPE_CAPSULE);
        capsule->a = b.joint;
        capsule->b = b.end;
        capsule->radius = b.radius;
        capsule->radius_b = b.end_radius;
        capsule->friction = 0.1;
        capsule->path = paths[i];
    }
    scene_add_collider(s, TWILL_SHAPE_PLANE);

    scene_cloth *cape = figure_cape(s, paths[CHEST], COLUMNS, ROWS);
    cape->settings.tethers = true;
    cape->leash.radii = NEW(&s->memory, float, cape->source.shape->vertex_count);
    for (uint32_t v = 0; v < COLUMNS * ROWS; v++) { /* tight at the shoulders, loose at the hem */
        uint32_t row = v / COLUMNS;
        double down = row / (ROWS - 1.0);
        cape->leash.radii[v] = (float)(0.01 + 1.5 * down * ease(down, 0, 0.4));
    }
    return true;
}
