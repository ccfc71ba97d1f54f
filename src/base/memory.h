/* All memory comes from a heap, which wraps the host's allocator and remembers what it gave out.
 * An object owns a heap and frees everything with one call, so a failed build leaks nothing. */
#ifndef TWILL_BASE_MEMORY_H
#define TWILL_BASE_MEMORY_H

#include "base/atomic.h"
#include "twill/twill.h"

typedef struct heap {
    twill_allocator allocator;
    struct allocation *newest;
    shared_u32 *lock; /* taken around the allocator, where workers share it; or NULL */
    size_t bytes;
    bool failed; /* since it was last cleared by its owner: check once after many allocations */
} heap;

twill_status twill_check_allocator(const twill_allocator *allocator, twill_error *error);

/* An empty heap. `allocator` may be NULL. */
heap twill_heap(const twill_allocator *allocator, shared_u32 *lock);

/* Zeroed, and aligned to 64 bytes. NULL, with `failed` set, when memory runs out. */
void *twill_heap_take(heap *from, size_t count, size_t item_size);
#define TAKE(from, type, count) ((type *)twill_heap_take(from, count, sizeof(type)))

/* Accepts NULL. */
void twill_heap_give_back(heap *to, void *memory);

/* Makes *array, which may be NULL, hold at least `count` items, keeping its contents and zeroing
 * the rest. It grows by half at least. On failure it is left as it was. */
bool twill_heap_reserve(heap *from, void *array_pointer, size_t count, size_t item_size);
#define RESERVE(from, array, count) twill_heap_reserve(from, &(array), count, sizeof *(array))

/* Frees everything. The heap may itself lie in memory that it gave out. */
void twill_heap_release(heap *all);

#endif
