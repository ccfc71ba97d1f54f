/* A sheet of four triangles, 1 m square, swings down from one edge. */
#include <stdio.h>
#include <twill/twill.h>

int main(void) {
    float points[] = {0, 0, 0, 1, 0, 0, 0, 0, 0.5F, 1, 0, 0.5F, 0, 0, 1, 1, 0, 1};
    const uint32_t triangles[] = {0, 2, 1, 1, 2, 3, 2, 4, 3, 3, 4, 5}, pins[] = {0, 1};

    twill_pattern_def mesh;
    twill_pattern_defaults(&mesh, sizeof mesh);
    mesh.positions = points;
    mesh.vertex_count = 6;
    mesh.triangles = triangles;
    mesh.triangle_count = 4;
    twill_world_def scene;
    twill_world_defaults(&scene, sizeof scene);

    twill_error error;
    twill_pattern *pattern = NULL;
    twill_world *world = NULL;
    twill_cloth *cloth = NULL;
    bool failed = twill_pattern_create(&mesh, &pattern, &error) ||
                  twill_world_create(&scene, &world, &error) ||
                  twill_cloth_create(world, pattern, NULL, &cloth, &error) ||
                  twill_cloth_pin(cloth, pins, 2, &error);

    for (int frame = 1; frame <= 30 && !failed; frame++) {
        failed = twill_world_step(world, 1.0F / 60, &error) ||
                 twill_cloth_get_positions(cloth, points, 0, &error);
        printf("frame %d: a corner is at y = %.2f m\n", frame, points[3 * 5 + 1]);
    }
    if (failed)
        fprintf(stderr, "%s\n", error.message);
    twill_world_destroy(world);
    twill_pattern_destroy(pattern);
    return failed;
}
