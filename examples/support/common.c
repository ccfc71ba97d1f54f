#include "common.h"

twill_error failure;

void check(twill_status status) {
    if (status != TWILL_OK) {
        fprintf(stderr, "%s\n", failure.message);
        exit(EXIT_FAILURE);
    }
}

grid grid_create(uint32_t columns, uint32_t rows, grid_place *place) {
    grid mesh = {columns * rows, 2 * (columns - 1) * (rows - 1), NULL, NULL};
    mesh.points = malloc(mesh.vertex_count * sizeof *mesh.points);
    mesh.triangles = malloc(3 * sizeof *mesh.triangles * mesh.triangle_count);
    expect(mesh.points && mesh.triangles, "enough memory for the mesh");
    uint32_t *corner = mesh.triangles;
    for (uint32_t j = 0; j < rows; j++)
        for (uint32_t i = 0; i < columns; i++) {
            const uint32_t a = j * columns + i, b = a + 1, c = a + columns, d = c + 1;
            place((float)i / (float)(columns - 1), (float)j / (float)(rows - 1), mesh.points[a]);
            /* Diagonals alternate, so that the cloth has no favourite way to fold. */
            const uint32_t cell[2][6] = {{a, c, d, a, d, b}, {a, c, b, b, c, d}};
            for (uint32_t k = 0; k < 6 && i + 1 < columns && j + 1 < rows; k++)
                *corner++ = cell[(i + j) % 2][k];
        }
    return mesh;
}

void grid_destroy(grid *mesh) {
    free(mesh->points);
    free(mesh->triangles);
}

twill_pattern_def grid_pattern_def(const grid *mesh, const twill_fabric *fabric) {
    twill_pattern_def def;
    twill_pattern_defaults(&def, sizeof def);
    def.positions = mesh->points[0];
    def.vertex_count = mesh->vertex_count;
    def.triangles = mesh->triangles;
    def.triangle_count = mesh->triangle_count;
    def.fabrics = fabric;
    return def;
}

twill_cloth *grid_cloth(const grid *mesh, const twill_fabric *fabric, twill_world *world,
                        const twill_cloth_settings *settings) {
    const twill_pattern_def def = grid_pattern_def(mesh, fabric);
    twill_pattern *pattern;
    twill_cloth *cloth;
    check(twill_pattern_create(&def, &pattern, &failure));
    check(twill_cloth_create(world, pattern, settings, &cloth, &failure));
    twill_pattern_destroy(pattern); /* the cloth keeps it alive */
    return cloth;
}

void grids_save(const grid *meshes, uint32_t count, const char *path) {
    if (!path)
        return;
    FILE *file = fopen(path, "w");
    expect(file != NULL, "a path that can be written");
    uint32_t first = 1;
    for (const grid *mesh = meshes; mesh < meshes + count; first += mesh++->vertex_count) {
        for (uint32_t i = 0; i < mesh->vertex_count; i++)
            fprintf(file, "v %f %f %f\n", mesh->points[i][0], mesh->points[i][1],
                    mesh->points[i][2]);
        for (uint32_t i = 0; i < mesh->triangle_count; i++) {
            const uint32_t *t = &mesh->triangles[3 * i];
            fprintf(file, "f %u %u %u\n", first + t[0], first + t[1], first + t[2]);
        }
    }
    expect(!ferror(file) && fclose(file) == 0, "room for the OBJ file");
}

twill_fabric preset(const char *name) {
    twill_fabric fabric = {.size = sizeof fabric};
    check(twill_fabric_preset(&fabric, name, &failure));
    return fabric;
}

twill_health health_of(const twill_cloth *cloth) {
    twill_health health = {.size = sizeof health};
    check(twill_cloth_get_health(cloth, &health, &failure));
    return health;
}
