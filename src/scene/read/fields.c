#include "scene/read/fields.h"

#include "scene/base/limits.h"

#include <string.h>

static const char *kind_of(const json_t *value) {
    static const char *const kinds[] = {"an object", "a list", "text",  "a number",
                                        "a number",  "true",   "false", "null"};
    return kinds[json_typeof(value)];
}

static bool wrong_kind(context *ctx, const json_t *value, const char *wanted) {
    return refuse(ctx, "it must be %s, not %s", wanted, kind_of(value));
}

static bool check_key(context *ctx, const char *name, const field *fields) {
    for (const field *f = fields; f->name; f++) {
        if (!strcmp(f->name, name)) {
            return true;
        }
    }
    char known[MESSAGE_SIZE] = "";
    for (const field *f = fields; f->name; f++) {
        list_name(known, f->name);
    }
    return refuse(ctx, "unknown key \"%.80s\"; the keys here are: %s", name, known);
}

bool read_object(scene *s, json_t *object, const field *fields) {
    if (!json_is_object(object)) {
        return wrong_kind(s->ctx, object, "an object");
    }
    for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at)) {
        if (!check_key(s->ctx, json_object_iter_key(at), fields)) {
            return false;
        }
    }
    for (const field *f = fields; f->name; f++) {
        json_t *value = json_object_get(object, f->name);
        if (!value && f->required) {
            return refuse(s->ctx, "the key \"%s\" is missing", f->name);
        }
        if (value && !f->read(s, value, f)) {
            return refuse_in(s->ctx, "%s", f->name);
        }
    }
    return true;
}

/* Before the parser, whose stack grows with the depth, and which takes up to 250 bytes for a value.
 * Each value but the outermost follows a comma or an opening bracket. */
static bool check_limits(context *ctx, const char *c) {
    bool quoted = false;
    int line = 1;
    int values = 0;
    for (int depth = 0; *c; c++) {
        line += *c == '\n';
        if (quoted && *c == '\\' && c[1]) {
            c++;
        } else if (*c == '"') {
            quoted = !quoted;
        } else if (!quoted) {
            depth += (*c == '[' || *c == '{') - (*c == ']' || *c == '}');
            values += *c == '[' || *c == '{' || *c == ',';
        }
        if (values > MAX_SCENE_VALUES) {
            return refuse(ctx, "line %d: there are more values than the limit of %d", line,
                          MAX_SCENE_VALUES);
        }
        if (depth > MAX_SCENE_NESTING) {
            return refuse(ctx, "line %d: the nesting is deeper than the limit of %d", line,
                          MAX_SCENE_NESTING);
        }
    }
    return true;
}

static const char *hint_for(const json_error_t *error) {
    if (json_error_code(error) == json_error_invalid_utf8) {
        return "; save the file as UTF-8";
    }
    if (strstr(error->text, "invalid escape")) {
        return "; write / or \\\\ in a path";
    }
    if (strstr(error->text, "near '/'") || strstr(error->text, "near '#'")) {
        return "; JSON has no comments";
    }
    bool closes = strstr(error->text, "near '}'") || strstr(error->text, "near ']'");
    return closes ? "; is there a comma too many?" : "";
}

json_t *parse_json(pool *memory, bytes text) {
    if (!text_decode(memory, &text) || !check_limits(memory->ctx, text.data)) {
        return NULL;
    }
    json_error_t error;
    json_t *root =
        json_loadb(text.data, text.size, JSON_REJECT_DUPLICATES | JSON_DECODE_INT_AS_REAL, &error);
    if (!root) {
        (void)refuse_json(memory->ctx, &error, hint_for(&error));
    }
    return pool_hold(memory, root, release_json);
}

static bool read_number(context *ctx, const json_t *value, double *number, const field *range) {
    if (!json_is_number(value)) {
        return wrong_kind(ctx, value, "a number");
    }
    *number = json_number_value(value);
    if (*number < range->low) {
        return range->low == TINY
                   ? refuse(ctx, "it is %.10g, and must be above 0", *number)
                   : refuse(ctx, "it is %.10g, and must be at least %.10g", *number, range->low);
    }
    return *number <= range->high ||
           refuse(ctx, "it is %.10g, and the limit is %.10g", *number, range->high);
}

bool read_numbers(context *ctx, json_t *value, double *numbers, size_t count, const field *range) {
    if (json_array_size(value) != count) {
        return refuse(ctx, "it must be a list of %zu numbers", count);
    }
    for (size_t i = 0; i < count; i++) {
        if (!read_number(ctx, json_array_get(value, i), &numbers[i], range)) {
            return refuse_in(ctx, "[%zu]", i);
        }
    }
    return true;
}

bool read_double(scene *s, json_t *value, const field *f) {
    (void)s;
    return read_number(s->ctx, value, f->out, f);
}

bool read_float(scene *s, json_t *value, const field *f) {
    (void)s;
    double number;
    if (!read_number(s->ctx, value, &number, f)) {
        return false;
    }
    *(float *)f->out = (float)number;
    return true;
}

bool read_whole(scene *s, json_t *value, const field *f) {
    (void)s;
    double number;
    if (!read_number(s->ctx, value, &number, f)) {
        return false;
    }
    *(uint32_t *)f->out = (uint32_t)number;
    return number == floor(number) ||
           refuse(s->ctx, "it is %.10g, and must be a whole number", number);
}

bool read_flag(scene *s, json_t *value, const field *f) {
    (void)s;
    *(bool *)f->out = json_is_true(value);
    return json_is_boolean(value) || wrong_kind(s->ctx, value, "true or false");
}

bool read_vector(scene *s, json_t *value, const field *f) {
    (void)s;
    double v[3] = {0};
    bool ok = read_numbers(s->ctx, value, v, 3, f);
    *(vec3 *)f->out = (vec3){v[0], v[1], v[2]};
    return ok;
}

bool read_direction(scene *s, json_t *value, const field *f) {
    return read_vector(s, value, &(field){VECTOR(f->name, f->out)}) &&
           (norm(*(vec3 *)f->out) > TINY || refuse(s->ctx, "a direction cannot be zero"));
}

bool read_choice(scene *s, json_t *value, const field *f) {
    (void)s;
    return json_is_string(value) ? choose(s->ctx, json_string_value(value), f->names, f->out)
                                 : wrong_kind(s->ctx, value, "text");
}

bool read_text(scene *s, json_t *value, const field *f) {
    if (!json_is_string(value)) {
        return wrong_kind(s->ctx, value, "text");
    }
    *(const char **)f->out = pool_text(&s->memory, json_string_value(value));
    return true;
}

bool read_names(scene *s, json_t *value, const field *f) {
    const char **names = NEW(&s->memory, const char *, json_array_size(value) + 2);
    *(const char *const **)f->out = names;
    if (!json_is_array(value)) {
        return read_text(s, value, &(field){.out = (void *)names});
    }
    for (size_t i = 0; i < json_array_size(value); i++) {
        if (!read_text(s, json_array_get(value, i), &(field){.out = (void *)&names[i]})) {
            return refuse_in(s->ctx, "[%zu]", i);
        }
    }
    return true;
}

bool read_elsewhere(scene *s, json_t *value, const field *f) {
    (void)s;
    (void)value;
    (void)f;
    return true;
}

bool read_each(scene *s, json_t *value, const field *f) {
    if (!json_is_array(value)) {
        return wrong_kind(s->ctx, value, "a list");
    }
    size_t count = json_array_size(value);
    if ((double)count > f->high) {
        return refuse(s->ctx, "there are %zu, and the limit is %.0f", count, f->high);
    }
    for (size_t i = 0; i < count; i++) {
        if (!f->item_reader(s, json_array_get(value, i), f)) {
            return refuse_in(s->ctx, "[%zu]", i);
        }
    }
    return true;
}

bool read_span_end(scene *s, json_t *value, const field *f) {
    span *when = f->out;
    return read_double(s, value, &(field){NUMBER(f->name, &when->until, when->from, LARGEST)});
}

bool read_rotation(scene *s, json_t *value, const field *f) {
    (void)s;
    double q[4];
    if (!read_numbers(s->ctx, value, q, 4, &(field){RANGE(-LARGEST, LARGEST)})) {
        return false;
    }
    *(quat *)f->out = quat_unit((quat){{q[0], q[1], q[2]}, q[3]});
    return q[0] != 0 || q[1] != 0 || q[2] != 0 || q[3] != 0 ||
           refuse(s->ctx, "a quaternion cannot be zero");
}

static bool read_key(scene *s, json_t *value, const field *f) {
    motion *path = f->out;
    key k = {.rotate = NO_TURN};
    const field fields[] = {{NUMBER("time", &k.time, -LARGEST, LARGEST), REQUIRED},
                            {SPLIT("translate", &k.translate, NULL)},
                            {FIELD("rotate", read_rotation, &k.rotate)},
                            {SPLIT("pivot", &k.pivot, NULL)},
                            {END_OF_FIELDS}};
    if (!read_object(s, value, fields)) {
        return false;
    }
    if (path->count && k.time < path->keys[path->count - 1].time) {
        return refuse(s->ctx, "time: it is %g, which is before the previous key's", k.time);
    }
    GROW(&s->memory, path->keys, (size_t)path->count + 1);
    path->keys[path->count++] = k;
    return true;
}

bool read_motion(scene *s, json_t *value, const field *f) {
    return read_each(s, value, &(field){EACH(f->name, read_key, f->out, LARGEST)});
}
