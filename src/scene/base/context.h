/* What one scene or mesh owns beside its data: its memory, its last failure and its warnings.
 *
 * A function that fails records why and returns false; each caller on the way out may add where.
 * Only running out of memory does not return. It jumps to run_guarded, and context_free then
 * releases every pool, so whatever else must be released is held by a pool. */
#ifndef SCENE_CONTEXT_H
#define SCENE_CONTEXT_H

#include "scene/base/names.h"

#include <setjmp.h>
#include <twill/scene.h>

#ifdef __GNUC__
#define PRINTF_LIKE(at) __attribute__((format(printf, at, (at) + 1)))
#else
#define PRINTF_LIKE(at)
#endif

enum {
    MESSAGE_SIZE = 2048,
    MAX_WARNINGS = 100,
    WARNING_SIZE = 512
};

/* It starts as zeros, but for what the host supplies. */
typedef struct context {
    twill_allocator allocator;
    void (*on_warning)(void *user, const char *text);
    void *user;
    bool isolate;         /* try a reader in a child process first */
    struct block *blocks; /* of all its pools */
    jmp_buf *escape;
    twill_scene_error failure;
    twill_error library;
    uint32_t warning_count;
    char warnings[MAX_WARNINGS][WARNING_SIZE];
} context;

/* Runs work that takes memory or reads numbers. The host's locale is set aside meanwhile. */
bool run_guarded(context *ctx, bool (*work)(void *user), void *user);
_Noreturn void run_out_of_memory(context *ctx);

/* Records that failure outside run_guarded, and gives false. */
bool lacks_memory(context *ctx);

void set_failure(context *ctx, const char *format, ...) PRINTF_LIKE(2);
void prefix_failure(context *ctx, const char *format, ...) PRINTF_LIKE(2);

/* Macros, so that a static analyser sees that they are false. */
static inline bool failed(void) {
    return false;
}
#define refuse(ctx, ...) (set_failure(ctx, __VA_ARGS__), failed())
#define refuse_in(ctx, ...) (prefix_failure(ctx, __VA_ARGS__), failed())

/* Wraps a call of twill.h: succeeded(ctx, twill_call(..., &ctx->library)). */
bool succeeded(context *ctx, twill_status status);

void add_warning(context *ctx, const char *format, ...) PRINTF_LIKE(2);

/* Adds a name, unless it is there, to a list with commas. A full list ends in "...". */
void list_name(char list[MESSAGE_SIZE], const char *name);

#endif
