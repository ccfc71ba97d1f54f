/* The top of a scene file, and its colliders. */
#include "scene/base/file.h"
#include "scene/base/limits.h"
#include "scene/read/fields.h"

#include <string.h>

bool read_point(scene *s, json_t *value, const field *f) {
    mesh *cloud = f->out;
    vec3 point;
    if (!read_vector(s, value, &(field){VECTOR(f->name, &point)})) {
        return false;
    }
    GROW(&s->memory, cloud->positions, 3 * (size_t)cloud->vertex_count + 3);
    store3(cloud->positions, cloud->vertex_count++, point);
    return true;
}

/* A hull is around its `points`, or around a mesh's vertices. */
static bool finish_source(scene *s, json_t *value, scene_collider *c, mesh_request request,
                          const mesh *cloud) {
    if (c->shape == TWILL_SHAPE_HULL && request.animation) {
        return refuse(s->ctx, "animation: a hull cannot deform; use the type \"mesh\"");
    }
    if (c->shape == TWILL_SHAPE_HULL &&
        (request.path || json_object_get(value, "grid")) == (cloud->vertex_count > 0)) {
        return refuse(s->ctx, "a hull needs \"points\" or \"mesh\", and not both");
    }
    if (cloud->vertex_count) {
        c->source.shape = memcpy(NEW(&s->memory, mesh, 1), cloud, sizeof *cloud);
        return true;
    }
    return c->shape < TWILL_SHAPE_HULL || load_requested(s, value, request, &c->source.shape);
}

static bool read_normal(scene *s, json_t *value, const field *f) {
    scene_collider *c = f->out;
    return read_split_vector(s, value, &(field){SPLIT(f->name, &c->normal, c->higher_normal)}) &&
           (norm(c->normal) + norm(load3(c->higher_normal, 0)) > TINY ||
            refuse(s->ctx, "a direction cannot be zero"));
}

bool read_collider(scene *s, json_t *value, const field *f) {
    (void)f;
    uint32_t type = 0;
    const field type_field = {CHOICE("type", &type, shape_names)};
    if (!read_type(s, value, "a collider", &type_field)) {
        return false;
    }
    if (s->dimensions != 3 && (type == TWILL_SHAPE_CAPSULE || type >= TWILL_SHAPE_HULL)) {
        return refuse(s->ctx, "type: in %u dimensions it must be plane, sphere or box",
                      s->dimensions);
    }
    scene_collider *c = scene_add_collider(s, (twill_shape)type);
    mesh_request request = {0};
    mesh cloud = {.name = "hull"};
    const field radius = {NUMBER("radius", &c->radius, TINY, LARGEST), REQUIRED};
    const field by_type[][9] = {
        {{SPLIT("point", &c->center, c->higher_center)}, {FIELD("normal", read_normal, c)}},
        {{SPLIT("center", &c->center, c->higher_center)}, radius},
        {{VECTOR("a", &c->a), REQUIRED},
         {VECTOR("b", &c->b), REQUIRED},
         radius,
         {NUMBER("radius_b", &c->radius_b, TINY, LARGEST)}},
        {{SPLIT("center", &c->center, c->higher_center)},
         {FIELD("half_size", read_split_vector, &c->half_size), .higher = c->higher_half_size,
          RANGE(0, LARGEST), REQUIRED}},
        {{EACH("points", read_point, &cloud, TWILL_MAX_VERTICES)}, MESH_FIELDS(request, c->source)},
        {MESH_FIELDS(request, c->source)}};
    field fields[17] = {type_field,
                        {NUMBER("friction", &c->friction, 0, LARGEST)},
                        {WHOLE("layers", &c->layers, 0, UINT32_MAX)},
                        {FIELD("keys", read_motion, &c->path)},
                        SPAN_FIELDS("from", "until", &c->present),
                        POP_FIELDS(c)};
    memcpy(fields + 8, by_type[type], sizeof by_type[type]);
    return read_object(s, value, fields) && finish_source(s, value, c, request, &cloud);
}

static bool read_solver(scene *s, json_t *value, const field *f) {
    (void)f;
    const field fields[] = {{CHOICE("quality", &s->quality, quality_names)},
                            {WHOLE("substeps", &s->substeps, 1, TWILL_MAX_SUBSTEPS)},
                            {WHOLE("iterations", &s->iterations, 1, TWILL_MAX_ITERATIONS)},
                            {CHOICE("multilevel", &s->multilevel, multilevel_names)},
                            {CHOICE("contact", &s->contact, contact_names)},
                            {END_OF_FIELDS}};
    return read_object(s, value, fields);
}

static bool read_view(scene *s, json_t *value, const field *f) {
    scene_view *view = f->out;
    const field fields[] = {{NUMBER("azimuth", &view->azimuth, -360, 360)},
                            {NUMBER("elevation", &view->elevation, -90, 90)},
                            {WHOLE("width", &view->width, MIN_PICTURE_SIDE, MAX_PICTURE_SIDE)},
                            {WHOLE("height", &view->height, MIN_PICTURE_SIDE, MAX_PICTURE_SIDE)},
                            {FLAG("follow", &view->follow)},
                            {END_OF_FIELDS}};
    return read_object(s, value, fields);
}

static bool read_slice(scene *s, json_t *value, const field *f) {
    const field fields[] = {{FLOAT("w", f->out, -LARGEST, LARGEST)}, {END_OF_FIELDS}};
    return (s->dimensions == 4 ||
            refuse(s->ctx, "it is for 4 dimensions, and the scene has %u", s->dimensions)) &&
           read_object(s, value, fields);
}

static bool read_cloths(scene *s, json_t *value, const field *f) {
    return (s->dimensions == 3 || json_array_size(value) == 0 ||
            refuse(s->ctx, "cloth needs 3 dimensions, and the scene has %u", s->dimensions)) &&
           read_each(s, value, &(field){EACH(f->name, read_cloth, NULL, MAX_CLOTHS)});
}

static double grid_vertices(const json_t *list) {
    double total = 0;
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *grid = json_object_get(json_array_get(list, i), "grid");
        double count = json_number_value(json_object_get(grid, "columns")) *
                       json_number_value(json_object_get(grid, "rows"));
        total += clamp(count, 0, TWILL_MAX_VERTICES);
    }
    return total;
}

/* A few bytes can ask for gigabytes of grids, so they are counted before any is made. */
static bool check_grids(context *ctx, const json_t *root) {
    return scene_check_vertices(ctx, grid_vertices(json_object_get(root, "cloths")) +
                                         grid_vertices(json_object_get(root, "colliders")));
}

static bool read_top_level(scene *s, json_t *root) {
    /* First, since a newer scene's keys would be reported as unknown. */
    json_t *version = json_object_get(root, "version");
    if (version && json_number_value(version) != SCENE_VERSION) {
        return refuse(s->ctx,
                      "version: it must be the number %d, which is all that this twill reads",
                      SCENE_VERSION);
    }
    const char *schema;
    const field fields[] = {
        {FIELD("$schema", read_text, (void *)&schema)},
        {FIELD("version", read_elsewhere, NULL)},
        {WHOLE("frames", &s->frames, 0, MAX_FRAMES)},
        {NUMBER("fps", &s->fps, MIN_FPS, MAX_FPS)},
        {WHOLE("dimensions", &s->dimensions, 2, TWILL_MAX_DIMENSIONS)},
        {SPLIT("gravity", &s->gravity, s->higher_gravity)},
        {NUMBER("gravity_delay", &s->gravity_delay, 0, LARGEST)},
        {FLOAT("longest_step", &s->longest_step, TWILL_MIN_STEP, TWILL_MAX_STEP)},
        {VECTOR("wind", &s->wind)},
        {FIELD("solver", read_solver, NULL)},
        {FLAG("sleep", &s->sleep)},
        {FIELD("view", read_view, &s->view)},
        {FIELD("slice", read_slice, &s->slice_w)},
        {EACH("bodies", read_body, NULL, MAX_BODIES)},
        {EACH("joints", read_joint, NULL, MAX_BODY_JOINTS)},
        {FIELD("cloths", read_cloths, NULL), .required = !json_object_get(root, "bodies")},
        {EACH("attachments", read_attachment, NULL, MAX_CLOTHS)},
        {EACH("colliders", read_collider, NULL, MAX_COLLIDERS)},
        {END_OF_FIELDS}};
    return check_grids(s->ctx, root) && read_object(s, root, fields) &&
           (s->cloth_count + s->body_count > 0 ||
            refuse(s->ctx, "cloths: there are none, and no bodies"));
}

bool scene_parse(scene *s, bytes text) {
    pool scratch = pool_in(s->ctx);
    json_t *root = parse_json(&scratch, text);
    bool ok = root && read_top_level(s, root);
    pool_free(&scratch);
    return ok || refuse_in(s->ctx, "%s", s->name);
}

bool scene_read_file(scene *s) {
    pool scratch = pool_in(s->ctx);
    bytes text;
    bool ok = file_read(&scratch, s->name, MAX_SCENE_BYTES, &text) && scene_parse(s, text);
    pool_free(&scratch);
    return ok;
}
