#include "base/memory.h"

#include "base/error.h"
#include "base/system.h"

#include <stdlib.h>
#include <string.h>

enum {
    ALIGNMENT = 64
};

/* Fills the ALIGNMENT bytes before the memory that is given out. */
typedef struct allocation {
    struct allocation *older, *newer;
    void *raw; /* what the allocator returned */
    size_t bytes;
} allocation;

static allocation *header_of(void *memory) {
    return (allocation *)((char *)memory - ALIGNMENT);
}

static void lock(const heap *h) {
    while (h->lock && !shared_replace(h->lock, 0, 1))
        twill_yield();
}

static void unlock(const heap *h) {
    if (h->lock)
        shared_store(h->lock, 0);
}

twill_status twill_check_allocator(const twill_allocator *allocator, twill_error *error) {
    if (allocator && !allocator->allocate != !allocator->release)
        return REFUSE(error, "allocator needs both allocate and release, or neither");
    return TWILL_OK;
}

heap twill_heap(const twill_allocator *allocator, shared_u32 *shared_lock) {
    heap h = {0};
    h.lock = shared_lock;
    if (allocator)
        h.allocator = *allocator;
    return h;
}

static allocation *allocate(const heap *h, size_t bytes) {
    const twill_allocator *host = &h->allocator;
    char *raw = host->allocate ? host->allocate(host->user, bytes + ALIGNMENT, ALIGNMENT)
                               : malloc(bytes + ALIGNMENT + ALIGNMENT);
    if (!raw)
        return NULL;
    size_t skip = host->allocate ? 0 : ALIGNMENT - (uintptr_t)raw % ALIGNMENT;
    allocation *a = (allocation *)(raw + skip);
    *a = (allocation){.older = h->newest, .raw = raw, .bytes = bytes};
    return a;
}

void *twill_heap_take(heap *from, size_t count, size_t item_size) {
    lock(from);
    allocation *a = count <= SIZE_MAX / 2 / item_size ? allocate(from, count * item_size) : NULL;
    if (a) {
        if (from->newest)
            from->newest->newer = a;
        from->newest = a;
        from->bytes += a->bytes + ALIGNMENT;
    } else {
        from->failed = true;
    }
    unlock(from);
    return a ? memset((char *)a + ALIGNMENT, 0, count * item_size) : NULL;
}

static void release(const heap *h, allocation *a) {
    if (h->allocator.release)
        h->allocator.release(h->allocator.user, a->raw, a->bytes + ALIGNMENT);
    else
        free(a->raw);
}

void twill_heap_give_back(heap *to, void *memory) {
    if (!memory)
        return;
    allocation *a = header_of(memory);
    lock(to);
    if (a->older)
        a->older->newer = a->newer;
    if (a->newer)
        a->newer->older = a->older;
    else
        to->newest = a->older;
    to->bytes -= a->bytes + ALIGNMENT;
    release(to, a);
    unlock(to);
}

bool twill_heap_reserve(heap *from, void *array_pointer, size_t count, size_t item_size) {
    void *old = NULL;
    memcpy(&old, array_pointer, sizeof old);
    size_t held = old ? header_of(old)->bytes / item_size : 0;
    if (old && held >= count)
        return true;
    size_t roomy = held + held / 2;
    void *grown = twill_heap_take(from, count > roomy ? count : roomy, item_size);
    if (!grown)
        return false;
    if (old)
        memcpy(grown, old, held * item_size);
    twill_heap_give_back(from, old);
    memcpy(array_pointer, &grown, sizeof grown);
    return true;
}

void twill_heap_release(heap *all) {
    heap h = *all;
    all->newest = NULL;
    all->bytes = 0;
    while (h.newest) {
        allocation *a = h.newest;
        h.newest = a->older;
        release(&h, a);
    }
}
