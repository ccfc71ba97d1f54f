#include "base/pool.h"

#include "base/message.h"

#include <stdlib.h>
#include <string.h>

typedef struct block {
    _Alignas(max_align_t) struct block *next;
    struct block *previous;
    size_t bytes;
} block;

void out_of_memory(void) {
    tell("error", "out of memory");
    exit(1);
}

static size_t byte_count(size_t count, size_t size) {
    if (count > SIZE_MAX / 4 / size) {
        out_of_memory();
    }
    return count * size;
}

/* Points the neighbours of a new or moved block at it. */
static void *link_block(pool *memory, block *b) {
    if (b->previous) {
        b->previous->next = b;
    } else {
        memory->first = b;
    }
    if (b->next) {
        b->next->previous = b;
    }
    return b + 1;
}

void *pool_alloc(pool *memory, size_t count, size_t size) {
    size_t bytes = byte_count(count, size);
    block *b = calloc(1, sizeof(block) + bytes);
    if (!b) {
        out_of_memory();
    }
    *b = (block){.next = memory->first, .bytes = bytes};
    return link_block(memory, b);
}

void *pool_grow(pool *memory, void *items, size_t count, size_t size) {
    if (!items) {
        return pool_alloc(memory, count, size);
    }
    size_t bytes = byte_count(count, size);
    block *b = (block *)items - 1;
    if (bytes <= b->bytes) {
        return items;
    }
    bytes = bytes < 2 * b->bytes ? 2 * b->bytes : bytes;
    block *moved = realloc(b, sizeof(block) + bytes);
    if (!moved) {
        out_of_memory();
    }
    moved->bytes = bytes;
    return link_block(memory, moved);
}

char *pool_text(pool *memory, const char *text) {
    size_t bytes = strlen(text) + 1;
    return memcpy(NEW(memory, char, bytes), text, bytes);
}

void pool_free(pool *memory) {
    while (memory->first) {
        block *b = memory->first;
        memory->first = b->next;
        free(b);
    }
}
