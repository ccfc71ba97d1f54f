/* Meshes for the demos, the lab and `verify`. */
#include "scene/mesh/mesh.h"

static mesh *new_mesh(pool *memory, const char *name, uint32_t vertices, size_t triangles) {
    mesh *out = NEW(memory, mesh, 1);
    out->name = name;
    out->vertex_count = vertices;
    out->positions = NEW(memory, float, 3 * (size_t)vertices);
    out->triangles = NEW(memory, uint32_t, 3 * triangles);
    return out;
}

static void add_triangle(mesh *out, uint32_t a, uint32_t b, uint32_t c) {
    uint32_t *corners = &out->triangles[3 * (size_t)out->triangle_count++];
    corners[0] = a;
    corners[1] = b;
    corners[2] = c;
}

mesh *mesh_grid(pool *memory, uint32_t columns, uint32_t rows, vec3 corner, vec3 width,
                vec3 length) {
    mesh *out = new_mesh(memory, "sheet", columns * rows, 2 * (size_t)(columns - 1) * (rows - 1));
    vec3 along_row = mul(width, 1.0 / (columns - 1));
    vec3 along_column = mul(length, 1.0 / (rows - 1));
    for (uint32_t j = 0; j < rows; j++) {
        for (uint32_t i = 0; i < columns; i++) {
            uint32_t a = j * columns + i;
            uint32_t c = a + columns;
            store3(out->positions, a, add(corner, add(mul(along_row, i), mul(along_column, j))));
            if (i + 1 < columns && j + 1 < rows) {
                bool flipped = (i + j) % 2 == 1; /* so that neither diagonal is favoured */
                add_triangle(out, a, c, flipped ? a + 1 : c + 1);
                add_triangle(out, flipped ? c : a, c + 1, a + 1);
            }
        }
    }
    out->uvs = NEW(memory, float, 6 * (size_t)out->triangle_count);
    for (size_t k = 0; columns > 0 && k < 3 * (size_t)out->triangle_count; k++) {
        uint32_t row = out->triangles[k] / columns;
        out->uvs[2 * k] = (float)(out->triangles[k] % columns * norm(along_row));
        out->uvs[2 * k + 1] = (float)(row * norm(along_column));
    }
    return out;
}

/* Vertex n of ring k, counted round and round. */
static uint32_t on_ring(uint32_t k, uint32_t n) {
    return k == 0 ? 0 : 1 + 3 * k * (k - 1) + n % (6 * k);
}

mesh *mesh_disc(pool *memory, double radius, uint32_t rings) {
    mesh *out = new_mesh(memory, "disc", on_ring(rings + 1, 0), 6 * (size_t)rings * rings);
    for (uint32_t k = 1; k <= rings; k++) {
        for (uint32_t n = 0; n < 6 * k; n++) {
            double turns = n / (6.0 * k);
            vec3 direction = {cos_turns(turns), 0, sin_turns(turns)};
            uint32_t inner = n - n / k;
            store3(out->positions, on_ring(k, n), mul(direction, radius * k / rings));
            add_triangle(out, on_ring(k - 1, inner), on_ring(k, n + 1), on_ring(k, n));
            if (n % k != k - 1) {
                add_triangle(out, on_ring(k - 1, inner), on_ring(k - 1, inner + 1),
                             on_ring(k, n + 1));
            }
        }
    }
    return out;
}
