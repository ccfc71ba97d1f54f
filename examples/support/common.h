/* What the examples share: stopping on an error, a grid mesh, and an OBJ file to look at. */
#ifndef EXAMPLES_COMMON_H
#define EXAMPLES_COMMON_H

#include <twill/twill.h>

#include <stdio.h>
#include <stdlib.h>

#define FRAME_SECONDS (1.0F / 60)

/* Pass `&failure` to a call, and its status to `check`, which prints the message and exits. */
extern twill_error failure;
void check(twill_status status);

/* Exits unless the example's own result is as it should be. */
static inline void expect(bool holds, const char *what) {
    if (!holds) {
        fprintf(stderr, "Expected %s\n", what);
        exit(EXIT_FAILURE);
    }
}

/* Vertex j * columns + i is at place(u, v), with u along i and v along j, from 0 to 1. */
typedef struct grid {
    uint32_t vertex_count, triangle_count;
    float (*points)[3];
    uint32_t *triangles;
} grid;

typedef void grid_place(float u, float v, float point[3]);

grid grid_create(uint32_t columns, uint32_t rows, grid_place *place);
void grid_destroy(grid *mesh);

/* A pattern's definition with this mesh and fabric, and defaults for the rest. */
twill_pattern_def grid_pattern_def(const grid *mesh, const twill_fabric *fabric);

/* Bakes the mesh and adds one cloth of it to the world. */
twill_cloth *grid_cloth(const grid *mesh, const twill_fabric *fabric, twill_world *world,
                        const twill_cloth_settings *settings);

/* Writes the meshes as one OBJ file. With a NULL path it does nothing. */
void grids_save(const grid *meshes, uint32_t count, const char *path);

twill_fabric preset(const char *name);
twill_health health_of(const twill_cloth *cloth);

#endif
