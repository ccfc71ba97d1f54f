/* Jansson's values, held by a pool. */
#ifndef SCENE_JSON_H
#define SCENE_JSON_H

#include "scene/base/pool.h"

#include <jansson.h>

static inline void release_json(void *value) {
    json_decref(value);
}

/* For a value that was just made, so NULL means that memory ran out. */
static inline json_t *hold_json(pool *memory, json_t *value) {
    if (!value) {
        run_out_of_memory(memory->ctx);
    }
    return pool_hold(memory, value, release_json);
}

/* Records why a text did not parse, and gives false. */
static inline bool refuse_json(context *ctx, const json_error_t *error, const char *hint) {
    if (!error->text[0] || json_error_code(error) == json_error_out_of_memory) {
        run_out_of_memory(ctx);
    }
    return refuse(ctx, "line %d, column %d: %s%s", error->line, error->column, error->text, hint);
}

/* Takes `value`, as json_object_set_new does. */
static inline void set_member(context *ctx, json_t *object, const char *name, json_t *value) {
    if (json_object_set_new_nocheck(object, name, value) != 0) {
        run_out_of_memory(ctx);
    }
}

#endif
