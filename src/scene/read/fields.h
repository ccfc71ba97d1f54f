/* Reads a JSON object by a table of its keys. For the scene readers alone. */
#ifndef SCENE_FIELDS_H
#define SCENE_FIELDS_H

#include "scene/base/json.h"
#include "scene/scene.h"

typedef struct field field;
typedef bool field_reader(scene *s, json_t *value, const field *f);

struct field {
    const char *name;
    field_reader *read;
    void *out;
    double low, high; /* of a number, or of a list's length */
    bool required;
    const char *const *names;  /* for read_choice */
    field_reader *item_reader; /* for read_each */
    float *higher;             /* for read_split_vector: axes 3 to 5, or NULL if they must be 0 */
};

#define LARGEST ((double)TWILL_MAX_COORDINATE)
#define TINY 1e-30 /* as a lower limit: above zero */

/* Rows of a table. Each expands to designators, so that more can follow: {NUMBER(...), REQUIRED}.
 */
#define FIELD(key, reader, to) .name = (key), .read = (reader), .out = (to)
#define RANGE(least, most) .low = (least), .high = (most)
#define NUMBER(key, to, least, most) FIELD(key, read_double, to), RANGE(least, most)
#define FLOAT(key, to, least, most) FIELD(key, read_float, to), RANGE(least, most)
#define WHOLE(key, to, least, most) FIELD(key, read_whole, to), RANGE(least, most)
#define VECTOR(key, to) FIELD(key, read_vector, to), RANGE(-LARGEST, LARGEST)
#define AXES(key, to) FIELD(key, read_axes, to), RANGE(-LARGEST, LARGEST)
#define SPLIT(key, to, more)                                                                       \
    FIELD(key, read_split_vector, to), .higher = (more), RANGE(-LARGEST, LARGEST)
#define FLAG(key, to) FIELD(key, read_flag, to)
#define CHOICE(key, to, list) FIELD(key, read_choice, to), .names = (list)
#define EACH(key, reader, to, most)                                                                \
    FIELD(key, read_each, to), .item_reader = (reader), RANGE(0, most)
#define REQUIRED .required = true
#define END_OF_FIELDS .name = NULL

/* Refuses unknown and missing keys, then reads those present in the table's order. */
bool read_object(scene *s, json_t *object, const field *fields);

/* Decodes and parses. The pool holds the result, which is NULL after a failure. */
json_t *parse_json(pool *memory, bytes text);

bool read_numbers(context *ctx, json_t *value, double *numbers, size_t count, const field *range);

field_reader read_double, read_float, read_whole, read_flag, read_vector, read_choice, read_each;
field_reader read_direction; /* a vec3 that is not zero */
field_reader read_text;      /* a const char * in the scene's pool */
field_reader read_names;     /* one name or a list: a const char ** that ends with NULL */
field_reader read_elsewhere; /* only allows the key */
field_reader read_point;     /* adds a vertex to a mesh */
field_reader read_stretch;   /* a float above 0, or "hard" */
field_reader read_span_end, read_motion, read_fabric;
field_reader read_attachment;
field_reader read_cloth, read_collider, read_body, read_joint; /* each adds one to the scene */
field_reader read_rotation;                                    /* a quat */
field_reader read_axes, read_split_vector; /* a number for each dimension: floats, or a vec3 */
field_reader read_body_number;             /* of a body that has been read */

/* At most TWILL_MAX_PLANES. */
bool read_floats(scene *s, json_t *value, float *out, uint32_t count, const field *range);

/* Reads an object's "type", which decides its other keys. `what` is such as "a body". */
bool read_type(scene *s, json_t *value, const char *what, const field *type);

/* Each refuses what it does not find so. `instead` is the key to use in other dimensions. */
bool needs_3d(const scene *s, const char *instead);
bool at_most_one(context *ctx, const json_t *object, const char *first, const char *second);

/* Two keys for the start and the end of a span. The end is checked against the start. */
#define SPAN_FIELDS(start, end, to)                                                                \
    {NUMBER(start, &(to)->from, 0, LARGEST)}, {                                                    \
        FIELD(end, read_span_end, to)                                                              \
    }

/* The keys of a cloth or a collider that say what counts as a pop. */
#define POP_FIELDS(of)                                                                             \
    {FLOAT("pop_distance", &(of)->pop_distance, 0, LARGEST)}, {                                    \
        FLOAT("pop_angle", &(of)->pop_angle, 0, LARGEST)                                           \
    }

/* The keys that name a mesh. */
#define REQUEST_FIELDS(request)                                                                    \
    {FIELD("mesh", read_text, &(request).path)}, {FIELD("grid", read_elsewhere, NULL)},            \
        {FIELD("nodes", read_names, &(request).nodes)}, {                                          \
        FIELD("without", read_names, &(request).without)                                           \
    }

/* Those, and the keys that animate and place it. */
#define MESH_FIELDS(request, source)                                                               \
    REQUEST_FIELDS(request), {FIELD("animation", read_text, &(request).animation)},                \
        {NUMBER("scale", &(source).scale, TINY, LARGEST)}, {                                       \
        VECTOR("translate", &(source).translate)                                                   \
    }
bool load_requested(scene *s, json_t *object, mesh_request request, const mesh **out);

/* In place of that, for a cloth that has the key "rope". */
bool load_rope(scene *s, json_t *object, scene_cloth *cloth);

#endif
