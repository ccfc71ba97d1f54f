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

/* Takes `value`, as json_object_set_new does. */
static inline void set_member(context *ctx, json_t *object, const char *name, json_t *value) {
    if (json_object_set_new_nocheck(object, name, value) != 0) {
        run_out_of_memory(ctx);
    }
}

#endif
