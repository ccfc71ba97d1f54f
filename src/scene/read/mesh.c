/* Where a cloth's or a collider's mesh comes from: a file or a grid. */
#include "scene/base/file.h"
#include "scene/read/fields.h"

/* Moves each inner vertex by up to `amount` of a cell, and its UVs with it. */
static void jitter_grid(mesh *grid, uint32_t columns, vec3 cell_u, vec3 cell_v, double amount) {
    for (size_t k = 0; k < 3 * (size_t)grid->triangle_count; k++) {
        uint32_t v = grid->triangles[k];
        uint32_t i = v % columns;
        uint32_t j = v / columns;
        if (i > 0 && j > 0 && i + 1 < columns && v + columns < grid->vertex_count) {
            double u = i + amount * scatter(2 * v);
            double w = j + amount * scatter(2 * v + 1);
            store3(grid->positions, v,
                   add(load3(grid->positions, 0), add(mul(cell_u, u), mul(cell_v, w))));
            grid->uvs[2 * k] = (float)(u * norm(cell_u));
            grid->uvs[2 * k + 1] = (float)(w * norm(cell_v));
        }
    }
}

static bool read_grid(scene *s, json_t *value, const mesh **out) {
    uint32_t columns = 32;
    uint32_t rows = 32;
    vec3 corner = {0, 0, 0};
    vec3 u = {1, 0, 0};
    vec3 v = {0, 0, 1};
    double jitter = 0;
    const field fields[] = {{WHOLE("columns", &columns, 2, TWILL_MAX_VERTICES)},
                            {WHOLE("rows", &rows, 2, TWILL_MAX_VERTICES)},
                            {VECTOR("corner", &corner)},
                            {FIELD("u", read_direction, &u)},
                            {FIELD("v", read_direction, &v)},
                            {NUMBER("jitter", &jitter, 0, 0.3)},
                            {END_OF_FIELDS}};
    if (!read_object(s, value, fields)) {
        return false;
    }
    if ((uint64_t)columns * rows > TWILL_MAX_VERTICES) {
        return refuse(s->ctx, "it has more vertices than the limit of %u", TWILL_MAX_VERTICES);
    }
    if (!scene_count_vertices(s, columns * rows)) {
        return false;
    }
    mesh *grid = mesh_grid(&s->memory, columns, rows, corner, u, v);
    if (jitter > 0) {
        jitter_grid(grid, columns, mul(u, 1.0 / (columns - 1)), mul(v, 1.0 / (rows - 1)), jitter);
    }
    *out = scene_keep_mesh(s, grid);
    return true;
}

bool load_requested(scene *s, json_t *object, mesh_request request, const mesh **out) {
    json_t *grid = json_object_get(object, "grid");
    if (grid && (request.path || request.nodes || request.without || request.animation)) {
        return refuse(s->ctx,
                      "\"grid\" takes the place of \"mesh\", and has no nodes or animations");
    }
    if (grid) {
        return read_grid(s, grid, out) || refuse_in(s->ctx, "grid");
    }
    if (!request.path) {
        return refuse(s->ctx, "the key \"mesh\" is missing");
    }
    request.path = path_beside(&s->memory, s->name, request.path);
    return scene_load_mesh(s, &request, out);
}
