/* A cloth's "rope", which takes the place of its mesh and its fabric. */
#include "scene/read/fields.h"

static bool read_line(scene *s, json_t *value, const field *f) {
    mesh *shape = f->out;
    GROW(&s->memory, shape->lines, (size_t)shape->line_count + 1);
    return read_whole(
        s, value,
        &(field){WHOLE(f->name, &shape->lines[shape->line_count++], 2, TWILL_MAX_VERTICES)});
}

static bool read_figures(scene *s, json_t *value, twill_rope_def *rope, mesh *shape) {
    twill_rope_defaults(rope, sizeof *rope);
    const field fields[] = {
        {EACH("points", read_point, shape, TWILL_MAX_VERTICES), REQUIRED},
        {EACH("lines", read_line, shape, TWILL_MAX_VERTICES)},
        {FLOAT("density", &rope->density, TINY, LARGEST)},
        {FLOAT("radius", &rope->radius, TINY, LARGEST)},
        {FIELD("stretch", read_stretch, &rope->stretch), RANGE(TINY, TWILL_HARD)},
        {FLOAT("bend", &rope->bend, 0, LARGEST)},
        {FLOAT("friction", &rope->friction, 0, LARGEST)},
        {FLOAT("damping", &rope->damping, 0, 1)},
        {FLOAT("drag", &rope->drag, 0, LARGEST)},
        {END_OF_FIELDS}};
    if (!read_object(s, value, fields) || !scene_count_vertices(s, shape->vertex_count)) {
        return false;
    }
    if (shape->vertex_count < 2) {
        return refuse(s->ctx, "points: a rope needs at least 2");
    }
    if (shape->line_count == 0) {
        shape->lines = NEW(&s->memory, uint32_t, 1);
        shape->lines[shape->line_count++] = shape->vertex_count;
    }
    double total = 0;
    for (uint32_t k = 0; k < shape->line_count; k++) {
        total += shape->lines[k];
    }
    return total == shape->vertex_count ||
           refuse(s->ctx, "lines: they have %.0f points in all, and \"points\" has %u", total,
                  shape->vertex_count);
}

bool load_rope(scene *s, json_t *object, scene_cloth *cloth) {
    static const char *const of_meshes[] = {
        "mesh", "grid",     "nodes", "without",  "animation",    "fabric",      "panels",
        "warp", "flat_uvs", "weld",  "stitches", "sewing_speed", "render_mesh", "pressure"};
    for (size_t k = 0; k < sizeof of_meshes / sizeof *of_meshes; k++) {
        if (json_object_get(object, of_meshes[k])) {
            return refuse(s->ctx, "\"%s\" is for a mesh, and cannot go with \"rope\"",
                          of_meshes[k]);
        }
    }
    mesh *shape = NEW(&s->memory, mesh, 1);
    shape->name = "rope";
    if (!read_figures(s, json_object_get(object, "rope"), &cloth->rope, shape)) {
        return refuse_in(s->ctx, "rope");
    }
    cloth->source.shape = shape;
    return true;
}
