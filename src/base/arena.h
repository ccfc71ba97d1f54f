/* Memory that is taken in many pieces and given back at once. An arena that is rewound and used
 * again soon stops allocating. */
#ifndef TWILL_BASE_ARENA_H
#define TWILL_BASE_ARENA_H

#include "base/memory.h"

/* It starts as zeros, but for `from`. */
typedef struct arena {
    heap *from;
    struct arena_chunk *newest;
    size_t used;  /* bytes of the newest chunk */
    size_t held;  /* bytes of all chunks */
    size_t taken; /* bytes of all pieces */
    size_t least; /* bytes of the next chunk */
    bool failed;  /* since it was last rewound or released: check once after many pieces */
} arena;

/* Zeroed, and aligned to 64 bytes. NULL, with `failed` set, when memory runs out. */
void *twill_arena_take(arena *from, size_t count, size_t item_size);
#define CARVE(from, type, count) ((type *)twill_arena_take(from, count, sizeof(type)))

/* Forgets every piece, and keeps room for as many again. */
void twill_arena_rewind(arena *all);

/* Forgets every piece, and gives one of `bytes` that is not cleared. If it has to grow for that, it
 * takes `spare` more. NULL, with `failed` set, when memory runs out. */
void *twill_arena_reuse(arena *all, size_t bytes, size_t spare);

/* Gives everything back to the heap. */
void twill_arena_release(arena *all);

#endif
