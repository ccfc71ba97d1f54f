/* A towel is folded in thirds and comes to rest: self contact, friction, and pins that move and
 * let go. `towel out.obj` saves the last frame. */
#include "common.h"

#include <math.h>

enum {
    COLUMNS = 43,
    ROWS = 28,
    CARRY_FRAMES = 90,
    PAUSE_FRAMES = 15,
    REST_FRAMES = 90
};

#define PI 3.14159265F

static void flat(float u, float v, float point[3]) {
    point[0] = 0.7F * u;
    point[1] = 0.002F;
    point[2] = 0.45F * v;
}

static void run(twill_world *world, int frames) {
    for (int frame = 0; frame < frames; frame++)
        check(twill_world_step(world, FRAME_SECONDS, &failure));
}

/* Grips the hem at `column`, carries it over an arch, and lets go `reach` away and `landing` up. */
static void fold(twill_world *world, twill_cloth *towel, grid *mesh, uint32_t column, float reach,
                 float landing) {
    uint32_t hem[ROWS];
    for (uint32_t row = 0; row < ROWS; row++)
        hem[row] = row * COLUMNS + column;
    check(twill_cloth_get_positions(towel, mesh->points[0], 0, &failure));
    check(twill_cloth_pin(towel, hem, ROWS, &failure));

    for (int frame = 1; frame <= CARRY_FRAMES; frame++) {
        const float done = (1 - cosf(PI * (float)frame / CARRY_FRAMES)) / 2;
        float targets[ROWS][3];
        for (uint32_t row = 0; row < ROWS; row++) {
            const float *start = mesh->points[hem[row]];
            targets[row][0] = start[0] + reach * (1 - cosf(PI * done)) / 2;
            targets[row][1] = start[1] + 0.12F * sinf(PI * done) + landing * done;
            targets[row][2] = start[2];
        }
        check(twill_cloth_move_pins(towel, hem, targets[0], 0, ROWS, &failure));
        run(world, 1);
    }
    run(world, PAUSE_FRAMES);
    check(twill_cloth_unpin(towel, hem, ROWS, &failure));
}

int main(int argc, char **argv) {
    twill_world_def def;
    twill_world_defaults(&def, sizeof def);
    twill_world *world;
    check(twill_world_create(&def, &world, &failure));

    twill_collider_def table;
    twill_collider_defaults(&table, sizeof table);
    table.shape = TWILL_SHAPE_PLANE;
    table.friction = 0.8F;
    twill_collider *collider;
    check(twill_collider_create(world, &table, &collider, &failure));

    twill_fabric fabric;
    twill_fabric_defaults(&fabric, sizeof fabric);
    fabric.density = 0.45F;
    fabric.bend[0] = fabric.bend[1] = 5e-6F;
    fabric.thickness = 0.004F;
    fabric.friction = 0.8F;
    twill_cloth_settings settings;
    twill_cloth_defaults(&settings, sizeof settings);
    settings.self_contact = true;
    grid mesh = grid_create(COLUMNS, ROWS, flat);
    twill_cloth *towel = grid_cloth(&mesh, &fabric, world, &settings);

    fold(world, towel, &mesh, 0, 0.41F, 0.012F);
    fold(world, towel, &mesh, COLUMNS - 1, -0.41F, 0.018F);
    run(world, REST_FRAMES);

    check(twill_cloth_get_positions(towel, mesh.points[0], 0, &failure));
    float top = 0;
    for (uint32_t i = 0; i < mesh.vertex_count; i++)
        top = fmaxf(top, mesh.points[i][1]);
    const float speed = health_of(towel).mean_speed;
    printf("The folded towel is %.1f mm high, and moves at %.1f mm/s.\n", 1000 * top, 1000 * speed);
    expect(top > 0.009F && top < 0.035F, "three plies that lie flat on each other");
    expect(speed < 0.006F, "the towel to be at rest");
    grids_save(&mesh, 1, argc > 1 ? argv[1] : NULL);
    grid_destroy(&mesh);
    twill_world_destroy(world);
    return 0;
}
