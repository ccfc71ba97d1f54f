/* A cape on a running figure of capsules: colliders, skinning, a leash, tethers and wind.
 * `cape out.obj` saves the last frame. */
#include "common.h"
#include "figure.h"

#include <math.h>

enum {
    COLUMNS = 32,
    ROWS = 32,
    VERTICES = COLUMNS * ROWS,
    FRAMES = 180
};

/* The whole cape is skinned to one joint, the chest. Its collar has a leash of no length, which
 * holds it on the animation; lower down the leash is longer and the cloth is free. */
static void fasten(twill_cloth *cape) {
    static uint32_t joints[VERTICES][4];
    static float weights[VERTICES][4], radii[VERTICES];
    for (uint32_t i = 0; i < VERTICES; i++) {
        const uint32_t row = i / COLUMNS;
        weights[i][0] = 1;
        radii[i] = 0.8F * (float)row / (ROWS - 1);
    }
    twill_leash_def leash;
    twill_leash_defaults(&leash, sizeof leash);
    leash.radii = radii;
    check(twill_cloth_set_leash(cape, &leash, &failure));
    check(twill_cloth_set_skin(cape, joints[0], weights[0], 1, &failure));
}

int main(int argc, char **argv) {
    twill_world_def def;
    twill_world_defaults(&def, sizeof def);
    def.wind[0] = 1.5F;
    twill_world *world;
    check(twill_world_create(&def, &world, &failure));

    twill_collider *bones[FIGURE_BONES];
    for (uint32_t i = 0; i < FIGURE_BONES; i++) {
        twill_collider_def capsule;
        twill_collider_defaults(&capsule, sizeof capsule);
        figure_capsule(i, &capsule);
        check(twill_collider_create(world, &capsule, &bones[i], &failure));
    }

    grid mesh = grid_create(COLUMNS, ROWS, figure_cape);
    const twill_fabric wool = preset("wool");
    twill_cloth_settings settings;
    twill_cloth_defaults(&settings, sizeof settings);
    settings.tethers = true;
    twill_cloth *cape = grid_cloth(&mesh, &wool, world, &settings);
    fasten(cape);

    twill_transform pose[FIGURE_BONES];
    float strain = 0, penetration = 0;
    for (int frame = 1; frame <= FRAMES; frame++) {
        /* Say where everything is at the end of the step. Twill moves it there smoothly. */
        figure_pose((float)frame * FRAME_SECONDS, pose);
        for (uint32_t i = 0; i < FIGURE_BONES; i++)
            check(twill_collider_move(bones[i], &pose[i], &failure));
        float chest[16];
        figure_matrix(&pose[FIGURE_CHEST], chest);
        check(twill_cloth_set_joints(cape, chest, 1, &failure));
        check(twill_world_step(world, FRAME_SECONDS, &failure));

        const twill_health health = health_of(cape);
        strain = fmaxf(strain, health.mean_strain);
        penetration = fmaxf(penetration, health.penetration);
    }

    check(twill_cloth_get_positions(cape, mesh.points[0], 0, &failure));
    const float collar = mesh.points[COLUMNS / 2][2], hem = mesh.points[VERTICES - COLUMNS / 2][2];
    printf("After %.1f m the hem flies %.2f m behind the collar. At worst the mean strain was "
           "%.2f%% and the penetration %.1f mm.\n",
           collar, collar - hem, 100 * strain, 1000 * penetration);
    expect(collar > 7 && collar - hem > 0.2F, "the cape to fly behind the runner");
    expect(strain < 0.01F, "under 1% mean strain");
    grids_save(&mesh, 1, argc > 1 ? argv[1] : NULL);
    grid_destroy(&mesh);
    twill_world_destroy(world);
    return 0;
}
