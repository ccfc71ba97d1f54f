#include "scene/base/pool.h"

#include <stdlib.h>
#include <string.h>

/* A block is in its pool's list and in its context's. */
enum {
    OF_POOL,
    OF_CONTEXT,
    LISTS
};

typedef struct block {
    _Alignas(max_align_t) struct block *next[LISTS];
    struct block *previous[LISTS];
    size_t bytes;
    void (*release)(void *object); /* of the object that the block points to, or NULL */
} block;

void *host_allocate(const twill_allocator *from, size_t size) {
    if (!from->allocate) {
        return calloc(1, size);
    }
    void *memory = from->allocate(from->user, size, _Alignof(max_align_t));
    return memory ? memset(memory, 0, size) : NULL;
}

void host_release(const twill_allocator *from, void *memory, size_t size) {
    if (from->release) {
        from->release(from->user, memory, size);
    } else {
        free(memory);
    }
}

static size_t byte_count(context *ctx, size_t count, size_t size) {
    if (count > SIZE_MAX / 4 / size) {
        run_out_of_memory(ctx);
    }
    return count * size;
}

/* Points the neighbours of a new or moved block at it. */
static void *link_block(pool *memory, block *b) {
    block **heads[LISTS] = {&memory->first, &memory->ctx->blocks};
    for (int list = 0; list < LISTS; list++) {
        *(b->previous[list] ? &b->previous[list]->next[list] : heads[list]) = b;
        if (b->next[list]) {
            b->next[list]->previous[list] = b;
        }
    }
    return b + 1;
}

static block *new_block(pool *memory, size_t size) {
    block *b = host_allocate(&memory->ctx->allocator, sizeof(block) + size);
    if (b) {
        *b = (block){.next = {memory->first, memory->ctx->blocks}, .bytes = size};
        link_block(memory, b);
    }
    return b;
}

void *pool_alloc(pool *memory, size_t count, size_t size) {
    block *b = new_block(memory, byte_count(memory->ctx, count, size));
    if (!b) {
        run_out_of_memory(memory->ctx);
    }
    return b + 1;
}

static block *resize(const twill_allocator *from, block *b, size_t size) {
    if (!from->allocate) {
        return realloc(b, sizeof(block) + size);
    }
    block *moved = host_allocate(from, sizeof(block) + size);
    if (moved) {
        memcpy(moved, b, sizeof(block) + b->bytes);
        host_release(from, b, sizeof(block) + b->bytes);
    }
    return moved;
}

void *pool_grow(pool *memory, void *items, size_t count, size_t size) {
    if (!items) {
        return pool_alloc(memory, count, size);
    }
    size_t wanted = byte_count(memory->ctx, count, size);
    block *b = (block *)items - 1;
    if (wanted <= b->bytes) {
        return items;
    }
    wanted = wanted < 2 * b->bytes ? 2 * b->bytes : wanted;
    block *moved = resize(&memory->ctx->allocator, b, wanted);
    if (!moved) {
        run_out_of_memory(memory->ctx);
    }
    moved->bytes = wanted;
    return link_block(memory, moved);
}

char *pool_text(pool *memory, const char *text) {
    size_t size = strlen(text) + 1;
    return memcpy(NEW(memory, char, size), text, size);
}

void *pool_hold(pool *memory, void *object, void (*release)(void *object)) {
    if (!object) {
        return NULL;
    }
    block *b = new_block(memory, sizeof object);
    if (!b) {
        release(object);
        run_out_of_memory(memory->ctx);
    }
    b->release = release;
    *(void **)(b + 1) = object;
    return object;
}

static void free_block(context *ctx, block *b) {
    block *before = b->previous[OF_CONTEXT];
    block *after = b->next[OF_CONTEXT];
    *(before ? &before->next[OF_CONTEXT] : &ctx->blocks) = after;
    if (after) {
        after->previous[OF_CONTEXT] = before;
    }
    if (b->release) {
        b->release(*(void **)(b + 1));
    }
    host_release(&ctx->allocator, b, sizeof(block) + b->bytes);
}

void pool_free(pool *memory) {
    while (memory->first) {
        block *b = memory->first;
        memory->first = b->next[OF_POOL];
        free_block(memory->ctx, b);
    }
}

void context_free(context *ctx) {
    for (block *b = ctx->blocks, *next; b; b = next) {
        next = b->next[OF_CONTEXT];
        free_block(ctx, b);
    }
}
