/* Memory that is freed all at once. These calls never return NULL: see context.h. */
#ifndef SCENE_POOL_H
#define SCENE_POOL_H

#include "scene/base/context.h"

typedef struct pool {
    context *ctx;
    struct block *first;
} pool;

static inline pool pool_in(context *ctx) {
    return (pool){ctx, NULL};
}

/* Zeroed memory for `count` items. */
void *pool_alloc(pool *memory, size_t count, size_t size);
#define NEW(memory, type, count) ((type *)pool_alloc(memory, count, sizeof(type)))

/* Makes room for `count` items in an array that may be NULL, and returns where it now is. The
 * room doubles, so adding one item at a time takes linear time. New items are not zeroed. */
void *pool_grow(pool *memory, void *items, size_t count, size_t size);
#define GROW(memory, items, count) ((items) = pool_grow(memory, items, count, sizeof *(items)))

char *pool_text(pool *memory, const char *text);

/* Gives another library's object, which may be NULL, to the pool, and returns it. */
void *pool_hold(pool *memory, void *object, void (*release)(void *object));
void pool_free(pool *memory);

/* Frees what is left of all its pools, which cannot be used again. */
void context_free(context *ctx);

/* Zeroed memory from the host's allocator or the system's. NULL when there is none. */
void *host_allocate(const twill_allocator *from, size_t size);
void host_release(const twill_allocator *from, void *memory, size_t size);

#endif
