/* Memory that is freed all at once. Running out of it ends the command, with earlier files whole.
 */
#ifndef CLI_POOL_H
#define CLI_POOL_H

#include <stddef.h>

typedef struct pool {
    struct block *first;
} pool;

/* Zeroed memory for `count` items. */
void *pool_alloc(pool *memory, size_t count, size_t size);
#define NEW(memory, type, count) ((type *)pool_alloc(memory, count, sizeof(type)))

/* Makes room for `count` items in an array that may be NULL, and returns where it now is. The
 * room doubles, so adding one item at a time takes linear time. New items are not zeroed. */
void *pool_grow(pool *memory, void *items, size_t count, size_t size);
#define GROW(memory, items, count) ((items) = pool_grow(memory, items, count, sizeof *(items)))

char *pool_text(pool *memory, const char *text);
void pool_free(pool *memory);
_Noreturn void out_of_memory(void);

#endif
