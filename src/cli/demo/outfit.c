/* A skinned figure runs in a skirt and a cape. Nothing is tuned: the cloth is pinned at its top,
 * and meets the body's own mesh, itself and the other garment. */
#include "cli/demo/figure.h"

enum {
    AROUND = 56,
    DOWN = 16,
    CAPE_COLUMNS = 26,
    CAPE_ROWS = 26
};

/* From the waist to the knee, in soft flutes. The last column is welded to the first. */
static mesh *fluted_skirt(scene *s) {
    mesh *shape =
        mesh_grid(&s->memory, AROUND + 1, DOWN, (vec3){0}, (vec3){1.6, 0, 0}, (vec3){0, 0, 0.55});
    shape->name = "skirt";
    for (uint32_t v = 0; v < shape->vertex_count; v++) {
        uint32_t row = v / (AROUND + 1);
        double down = row / (DOWN - 1.0);
        double turns = (double)(v % (AROUND + 1) % AROUND) / AROUND;
        double flare = down * (1.7 - 0.7 * down);
        double flute = 1 + 0.13 * down * cos_turns(8 * turns);
        store3(shape->positions, v,
               (vec3){(0.126 + 0.17 * flare) * flute * sin_turns(turns), 1.04 - 0.52 * down,
                      0.02 * down + (0.093 + 0.16 * flare) * flute * cos_turns(turns)});
    }
    return shape;
}

bool demo_outfit(scene *s, void *user) {
    (void)user;
    s->view = (scene_view){.azimuth = 112, .elevation = 14, .follow = true};
    motion paths[BONES];
    figure_run(s, paths);
    scene_add_collider(s, TWILL_SHAPE_MESH)->source.shape = figure_mesh(s, paths);
    scene_add_collider(s, TWILL_SHAPE_PLANE);

    scene_cloth *cape = figure_cape(s, paths[CHEST], CAPE_COLUMNS, CAPE_ROWS);
    cape->settings.self_contact = true;
    cape->settings.layer_order = 2;
    scene_add_pins(s, cape, select_range(s, CAPE_COLUMNS, 2 * CAPE_COLUMNS)); /* to the shoulders */

    scene_cloth *skirt = scene_add_cloth(s, fluted_skirt(s));
    skirt->warp = (vec3){0, 1, 0};
    skirt->color = (vec3){0.2, 0.5, 0.52};
    skirt->settings.self_contact = true;
    skirt->settings.layer_order = 1;
    skirt->root = paths[PELVIS];
    scene_add_pins(s, skirt, select_range(s, 0, AROUND + 1));
    return true;
}
