/* A fabric, in a scene or as a line of text. */
#include "scene/base/file.h"
#include "scene/base/limits.h"
#include "scene/read/fields.h"

#include <stdlib.h>
#include <string.h>

#define HUGE_FIGURE 1e30

bool read_stretch(scene *s, json_t *value, const field *f) {
    if (!json_is_string(value)) {
        return read_float(s, value, f);
    }
    *(float *)f->out = TWILL_HARD;
    return same_ignoring_case(json_string_value(value), "hard") ||
           refuse(s->ctx, "it must be \"hard\" or a number, not \"%.80s\"",
                  json_string_value(value));
}

/* One value for both directions, or [warp, weft]. */
static bool read_pair(scene *s, json_t *value, const field *f) {
    if (json_is_array(value) && json_array_size(value) != 2) {
        return refuse(s->ctx, "it must be one value or [warp, weft]");
    }
    for (size_t i = 0; i < 2; i++) {
        field one = *f;
        one.out = (float *)f->out + i;
        if (!f->item_reader(s, json_is_array(value) ? json_array_get(value, i) : value, &one)) {
            return false;
        }
    }
    return true;
}

#define PAIR(key, reader, to, least)                                                               \
    FIELD(key, read_pair, to), .item_reader = (reader), RANGE(least, HUGE_FIGURE)

/* The keys that the two kinds of lab report share. */
#define REPORT_FIELDS(report)                                                                      \
    {FLOAT("weight", &(report).weight, TINY, HUGE_FIGURE), REQUIRED},                              \
        {PAIR("extension", read_float, (report).extension, 0), REQUIRED},                          \
        {PAIR("bending", read_float, (report).bending, 0), REQUIRED},                              \
        {FLOAT("shear_rigidity", &(report).shear_rigidity, 0, HUGE_FIGURE), REQUIRED}, {           \
        FLOAT("thickness", &(report).thickness, 0, HUGE_FIGURE)                                    \
    }

static bool read_fast(scene *s, json_t *value, const field *f) {
    twill_fast_report report = {.size = sizeof report};
    const field fields[] = {REPORT_FIELDS(report), {END_OF_FIELDS}};
    return read_object(s, value, fields) &&
           succeeded(s->ctx, twill_fabric_from_fast(f->out, &report, &s->ctx->library));
}

static bool read_kes(scene *s, json_t *value, const field *f) {
    twill_kes_report report = {.size = sizeof report};
    const field fields[] = {REPORT_FIELDS(report),
                            {FLOAT("friction", &report.friction, 0, HUGE_FIGURE)},
                            {END_OF_FIELDS}};
    return read_object(s, value, fields) &&
           succeeded(s->ctx, twill_fabric_from_kes(f->out, &report, &s->ctx->library));
}

static bool read_preset(scene *s, json_t *value, const field *f) {
    (void)s;
    if (!json_is_string(value)) {
        return refuse(s->ctx, "it must be a preset's name");
    }
    return succeeded(s->ctx,
                     twill_fabric_preset(f->out, json_string_value(value), &s->ctx->library));
}

bool read_fabric(scene *s, json_t *value, const field *f) {
    twill_fabric *fabric = f->out;
    twill_fabric_defaults(fabric, sizeof *fabric);
    if (json_is_string(value)) {
        return read_preset(s, value, f);
    }
    if (!json_is_object(value)) {
        return refuse(s->ctx, "it must be a preset's name or an object of figures");
    }
    const field fields[] = {{FIELD("preset", read_preset, fabric)},
                            {FIELD("fast", read_fast, fabric)},
                            {FIELD("kes", read_kes, fabric)},
                            {FLOAT("density", &fabric->density, TINY, HUGE_FIGURE)},
                            {PAIR("stretch", read_stretch, fabric->stretch, TINY)},
                            {FLOAT("shear", &fabric->shear, 0, HUGE_FIGURE)},
                            {PAIR("bend", read_float, fabric->bend, 0)},
                            {FLOAT("thickness", &fabric->thickness, TINY, HUGE_FIGURE)},
                            {FLOAT("friction", &fabric->friction, 0, HUGE_FIGURE)},
                            {FLOAT("damping", &fabric->damping, 0, 1)},
                            {FLOAT("drag", &fabric->drag, 0, HUGE_FIGURE)},
                            {FLOAT("lift", &fabric->lift, 0, HUGE_FIGURE)},
                            {END_OF_FIELDS}};
    if (json_object_get(value, "fast") && json_object_get(value, "kes")) {
        return refuse(s->ctx, "give \"fast\" or \"kes\", not both");
    }
    return read_object(s, value, fields);
}

static json_t *word_value(pool *memory, const char *word) {
    char *end;
    double number = strtod(word, &end);
    bool is_number = end != word && !*end && isfinite(number);
    return hold_json(memory,
                     is_number ? json_real(number) : json_string(text_as_utf8(memory, word)));
}

/* Ends `text` at the first `mark`, and returns what follows it, or NULL. */
static char *split_at(char *text, char mark) {
    char *at = strchr(text, mark);
    if (at) {
        *at++ = 0;
    }
    return at;
}

/* "denim,bend=1e-5/2e-6" becomes {"preset": "denim", "bend": [1e-5, 2e-6]}. */
static json_t *figures_as_json(pool *memory, const char *argument) {
    json_t *object = hold_json(memory, json_object());
    for (char *name = text_as_utf8(memory, argument), *next; name; name = next) {
        next = split_at(name, ',');
        name += strspn(name, " ");
        char *warp = split_at(name, '=');
        char *weft = warp ? split_at(warp, '/') : NULL;
        json_t *value = warp ? word_value(memory, warp) : hold_json(memory, json_string(name));
        set_member(memory->ctx, object, warp ? name : "preset",
                   weft ? json_pack("[OO]", value, word_value(memory, weft)) : json_incref(value));
    }
    return object;
}

static json_t *argument_as_json(pool *memory, const char *argument) {
    if (argument[0] == '{') {
        return parse_json(memory, (bytes){pool_text(memory, argument), strlen(argument)});
    }
    if (!has_extension(argument, ".json")) {
        return figures_as_json(memory, argument);
    }
    bytes text;
    return file_read(memory, argument, MAX_SCENE_BYTES, &text) ? parse_json(memory, text) : NULL;
}

bool fabric_from_text(context *ctx, const char *text, twill_fabric *fabric) {
    scene s;
    scene_init(&s, ctx, text);
    json_t *value = argument_as_json(&s.memory, text);
    bool ok = value && read_fabric(&s, value, &(field){.out = fabric});
    pool_free(&s.memory);
    return ok;
}
