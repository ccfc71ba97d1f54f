#include "base/arena.h"

#include <string.h>

enum {
    ALIGNMENT = 64
};

/* Fills the first ALIGNMENT bytes of its chunk. */
typedef struct arena_chunk {
    struct arena_chunk *older;
    size_t bytes;
} arena_chunk;

static bool add_chunk(arena *to, size_t bytes) {
    const size_t roomy = to->least > to->held / 8 ? to->least : to->held / 8;
    bytes = ALIGNMENT + (bytes > roomy ? bytes : roomy);
    const bool failed_before = to->from->failed;
    arena_chunk *chunk = twill_heap_take(to->from, bytes, 1);
    to->from->failed = failed_before;
    if (!chunk)
        return false;
    *chunk = (arena_chunk){to->newest, bytes};
    to->newest = chunk;
    to->used = ALIGNMENT;
    to->held += bytes;
    to->least = 0;
    return true;
}

void *twill_arena_take(arena *from, size_t count, size_t item_size) {
    from->failed = from->failed || count > SIZE_MAX / 4 / item_size;
    if (from->failed)
        return NULL;
    const size_t bytes = (count * item_size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (!from->newest || bytes > from->newest->bytes - from->used)
        from->failed = !add_chunk(from, bytes);
    if (from->failed)
        return NULL;
    char *piece = (char *)from->newest + from->used;
    from->used += bytes;
    from->taken += bytes;
    return memset(piece, 0, bytes);
}

void twill_arena_rewind(arena *all) {
    if (all->newest && all->newest->older) {
        const size_t held = all->held;
        const bool failed = all->failed;
        twill_arena_release(all);
        all->least = failed ? 0 : held + held / 2;
    }
    all->least = all->failed ? 0 : all->least;
    all->used = ALIGNMENT;
    all->taken = 0;
    all->failed = false;
}

void *twill_arena_reuse(arena *all, size_t bytes, size_t spare) {
    const size_t held = all->held;
    if (!all->newest || all->newest->older || held < ALIGNMENT + bytes) {
        twill_arena_release(all);
        all->failed = !add_chunk(all, bytes + spare > held ? bytes + spare : held);
    }
    all->used = all->held;
    return all->failed ? NULL : (char *)all->newest + ALIGNMENT;
}

void twill_arena_release(arena *all) {
    while (all->newest) {
        arena_chunk *chunk = all->newest;
        all->newest = chunk->older;
        twill_heap_give_back(all->from, chunk);
    }
    *all = (arena){.from = all->from};
}
