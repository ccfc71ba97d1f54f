/* A scene's rigid bodies, and the vectors of n numbers that they use. */
#include "scene/base/limits.h"
#include "scene/read/fields.h"

#include <string.h>

enum {
    COMPOUND = TWILL_SHAPE_HULL,
    MOST_TURNS = 1000,
    MOST_HULL_POINTS = 65536,
    SHAPE_KEYS = 4
};

/* From TWILL_SHAPE_SPHERE on. A part cannot be the last. */
static const char *const body_names[] = {"sphere", "capsule", "box", "hull", "compound", NULL};
static const char *const part_names[] = {"sphere", "capsule", "box", "hull", NULL};

bool read_floats(scene *s, json_t *value, float *out, uint32_t count, const field *range) {
    double numbers[TWILL_MAX_PLANES] = {0};
    bool ok = read_numbers(s->ctx, value, numbers, count, range);
    for (uint32_t i = 0; i < count; i++) {
        out[i] = (float)numbers[i];
    }
    return ok;
}

bool read_axes(scene *s, json_t *value, const field *f) {
    return read_floats(s, value, f->out, s->dimensions, f);
}

bool read_split_vector(scene *s, json_t *value, const field *f) {
    double v[TWILL_MAX_DIMENSIONS] = {0};
    if (!read_numbers(s->ctx, value, v, s->dimensions, f)) {
        return false;
    }
    *(vec3 *)f->out = (vec3){v[0], v[1], v[2]};
    for (uint32_t i = 3; i < TWILL_MAX_DIMENSIONS; i++) {
        if (f->higher) {
            f->higher[i - 3] = (float)v[i];
        } else if (v[i] != 0) {
            return refuse(s->ctx, "it is %g on axis %u, and keys move only on axes 0 to 2", v[i],
                          i);
        }
    }
    return true;
}

bool needs_3d(const scene *s, const char *instead) {
    return s->dimensions == 3 ||
           refuse(s->ctx, "it is for 3 dimensions, and the scene has %u; use \"%s\"", s->dimensions,
                  instead);
}

bool at_most_one(context *ctx, const json_t *object, const char *first, const char *second) {
    return !json_object_get(object, first) || !json_object_get(object, second) ||
           refuse(ctx, "give \"%s\" or \"%s\", and not both", first, second);
}

static bool read_bivector(scene *s, json_t *value, const field *f) {
    return read_floats(s, value, f->out, planes_in(s->dimensions), f);
}

static bool read_axial(scene *s, json_t *value, const field *f) {
    return needs_3d(s, "plane_spin") && read_axes(s, value, f);
}

static bool read_quaternion(scene *s, json_t *value, const field *f) {
    quat q = NO_TURN;
    float *out = f->out;
    if (!needs_3d(s, "turns") || !read_rotation(s, value, &(field){.out = &q})) {
        return false;
    }
    store3(out, 0, q.v);
    out[3] = (float)q.w;
    return true;
}

static bool read_turn(scene *s, json_t *value, const field *f) {
    const size_t n = s->dimensions;
    double *rows = f->out;
    double turn[3] = {0};
    if (!read_numbers(s->ctx, value, turn, 3, &(field){RANGE(-LARGEST, LARGEST)})) {
        return false;
    }
    for (int k = 0; k < 2; k++) {
        if (turn[k] < 0 || turn[k] >= (double)n || turn[k] != floor(turn[k]) ||
            turn[0] == turn[1]) {
            return refuse(s->ctx, "a turn is [i, j, angle], with two different axes from 0 to %zu",
                          n - 1);
        }
    }
    const double cosine = cos_turns(turn[2] / (2 * PI));
    const double sine = sin_turns(turn[2] / (2 * PI));
    double *from = rows + (size_t)turn[0] * n;
    double *to = rows + (size_t)turn[1] * n;
    for (size_t c = 0; c < n; c++) {
        const double x = from[c];
        from[c] = cosine * x - sine * to[c];
        to[c] = sine * x + cosine * to[c];
    }
    return true;
}

static bool read_turns(scene *s, json_t *value, const field *f) {
    const size_t n = s->dimensions;
    double rows[TWILL_MAX_DIMENSIONS * TWILL_MAX_DIMENSIONS] = {0};
    for (size_t i = 0; i < n; i++) {
        rows[i * n + i] = 1;
    }
    bool ok = read_each(s, value, &(field){EACH(f->name, read_turn, rows, MOST_TURNS)});
    for (size_t k = 0; k < n * n; k++) {
        ((float *)f->out)[k] = (float)rows[k];
    }
    return ok;
}

#define POSE_FIELDS(of)                                                                            \
    {AXES("position", (of)->position)}, {FIELD("turns", read_turns, (of)->rotation)}, {            \
        FIELD("rotation", read_quaternion, (of)->quaternion)                                       \
    }

/* A part while it is read. */
typedef struct draft {
    twill_part *part;
    float *points;
    mesh_request request;
    double scale;
} draft;

static bool read_corner(scene *s, json_t *value, const field *f) {
    draft *d = f->out;
    size_t first = (size_t)d->part->point_count++ * s->dimensions;
    GROW(&s->memory, d->points, first + s->dimensions);
    return read_axes(s, value, &(field){AXES(f->name, d->points + first)});
}

/* Adds a part, and writes the keys of its type to `fields`. */
static void start_part(scene *s, scene_body *body, uint32_t type, draft *d, field *fields) {
    GROW(&s->memory, body->parts, (size_t)body->part_count + 1);
    twill_part *part = &body->parts[body->part_count++];
    twill_part_defaults(part, sizeof *part);
    part->shape = (twill_shape)(TWILL_SHAPE_SPHERE + type);
    *d = (draft){.part = part, .scale = 1};
    const field radius = {FLOAT("radius", &part->radius, TINY, LARGEST), REQUIRED};
    const field by_type[][SHAPE_KEYS] = {
        {radius},
        {{AXES("a", part->a), REQUIRED}, {AXES("b", part->b), REQUIRED}, radius},
        {{FIELD("half_size", read_axes, part->half_size), RANGE(TINY, LARGEST), REQUIRED}},
        {{EACH("points", read_corner, d, MOST_HULL_POINTS)},
         {FIELD("mesh", read_text, (void *)&d->request.path)},
         {NUMBER("scale", &d->scale, TINY, LARGEST)}}};
    memcpy(fields, by_type[type], sizeof by_type[type]);
}

static bool finish_part(scene *s, json_t *value, draft *d) {
    twill_part *part = d->part;
    if (!part || part->shape != TWILL_SHAPE_HULL) {
        return true;
    }
    if (!d->request.path == !json_object_get(value, "points")) {
        return refuse(s->ctx, "a hull needs \"points\" or \"mesh\", and not both");
    }
    const float *given = d->points;
    if (d->request.path) {
        const mesh *shape = NULL;
        if (!needs_3d(s, "points") || !load_requested(s, value, d->request, &shape)) {
            return refuse_in(s->ctx, "mesh");
        }
        given = shape->positions;
        part->point_count = shape->vertex_count;
        d->points = NEW(&s->memory, float, 3 * (size_t)shape->vertex_count);
    }
    for (size_t k = 0; k < (size_t)part->point_count * s->dimensions; k++) {
        d->points[k] = (float)clamp(given[k] * d->scale, -TWILL_HARD, TWILL_HARD);
    }
    part->points = d->points;
    return true;
}

bool read_type(scene *s, json_t *value, const char *what, const field *type) {
    json_t *given = json_object_get(value, "type");
    if (!given) {
        return refuse(s->ctx, "%s must be an object with the key \"type\"", what);
    }
    return read_choice(s, given, type) || refuse_in(s->ctx, "type");
}

static bool read_part(scene *s, json_t *value, const field *f) {
    uint32_t type = 0;
    draft d = {0};
    field fields[4 + SHAPE_KEYS] = {{CHOICE("type", &type, part_names)}};
    if (!read_type(s, value, "a part", fields)) {
        return false;
    }
    start_part(s, f->out, type, &d, fields + 4);
    const field pose[] = {POSE_FIELDS(d.part)};
    memcpy(fields + 1, pose, sizeof pose);
    return read_object(s, value, fields) && at_most_one(s->ctx, value, "turns", "rotation") &&
           finish_part(s, value, &d);
}

bool read_body(scene *s, json_t *value, const field *f) {
    (void)f;
    twill_body_def def;
    twill_body_defaults(&def, sizeof def);
    GROW(&s->memory, s->bodies, (size_t)s->body_count + 1);
    scene_body *body = &s->bodies[s->body_count++];
    *body = (scene_body){.density = def.density, .color = {-1, 0, 0}};
    twill_body_state *state = &body->state;
    twill_body_settings *settings = &body->settings;
    twill_body_state_defaults(state, sizeof *state);
    twill_body_settings_defaults(settings, sizeof *settings);
    uint32_t type = 0;
    const field common[] = {
        {CHOICE("type", &type, body_names)},
        POSE_FIELDS(state),
        {AXES("velocity", state->velocity)},
        {FIELD("plane_spin", read_bivector, state->spin), RANGE(-LARGEST, LARGEST)},
        {FIELD("spin", read_axial, state->angular_velocity), RANGE(-LARGEST, LARGEST)},
        {FLOAT("mass", &body->mass, TINY, TWILL_MAX_MASS)},
        {FLOAT("density", &body->density, TINY, TWILL_MAX_FORCE)},
        {FLOAT("friction", &settings->friction, 0, LARGEST)},
        {FLOAT("restitution", &settings->restitution, 0, 1)},
        {FLOAT("linear_damping", &settings->linear_damping, 0, LARGEST)},
        {FLOAT("angular_damping", &settings->angular_damping, 0, LARGEST)},
        {FLOAT("gravity_scale", &settings->gravity_scale, -LARGEST, LARGEST)},
        {WHOLE("layers", &settings->layers, 0, UINT32_MAX)},
        {FIELD("color", read_vector, &body->color), RANGE(0, 1)}};
    if (!read_type(s, value, "a body", common)) {
        return false;
    }
    field fields[sizeof common / sizeof *common + SHAPE_KEYS] = {{END_OF_FIELDS}};
    field *own = fields + sizeof common / sizeof *common;
    draft d = {0};
    memcpy(fields, common, sizeof common);
    if (type == COMPOUND) {
        *own = (field){EACH("parts", read_part, body, TWILL_MAX_PARTS), REQUIRED};
    } else {
        start_part(s, body, type, &d, own);
    }
    return read_object(s, value, fields) && at_most_one(s->ctx, value, "mass", "density") &&
           at_most_one(s->ctx, value, "turns", "rotation") &&
           at_most_one(s->ctx, value, "plane_spin", "spin") && finish_part(s, value, &d) &&
           (body->part_count > 0 || refuse(s->ctx, "parts: there are none"));
}

bool read_body_number(scene *s, json_t *value, const field *f) {
    const uint32_t *number = f->out;
    if (!read_whole(s, value, &(field){WHOLE(f->name, f->out, 0, UINT32_MAX)})) {
        return false;
    }
    return *number < s->body_count ||
           refuse(s->ctx, "there is no body %u: the scene has %u, numbered from 0", *number,
                  s->body_count);
}
