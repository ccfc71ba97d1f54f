#include "scene/base/context.h"

#include <locale.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#ifdef __APPLE__
#include <xlocale.h>
#endif

bool lacks_memory(context *ctx) {
    ctx->failure = (twill_scene_error){TWILL_OUT_OF_MEMORY, "out of memory"};
    return false;
}

static bool run_or_escape(context *ctx, bool (*work)(void *user), void *user) {
    jmp_buf escape;
    if (setjmp(escape)) {
        ctx->escape = NULL;
        return lacks_memory(ctx);
    }
    ctx->escape = &escape;
    bool ok = work(user);
    ctx->escape = NULL;
    return ok;
}

bool run_guarded(context *ctx, bool (*work)(void *user), void *user) {
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain) {
        return lacks_memory(ctx);
    }
    locale_t hosts = uselocale(plain);
    bool ok = run_or_escape(ctx, work, user);
    (void)uselocale(hosts);
    freelocale(plain);
    return ok;
}

void run_out_of_memory(context *ctx) {
    longjmp(*ctx->escape, 1);
}

void set_failure(context *ctx, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    ctx->failure.status = TWILL_BAD_DATA;
    (void)vsnprintf(ctx->failure.message, sizeof ctx->failure.message, format, arguments);
    va_end(arguments);
}

void prefix_failure(context *ctx, const char *format, ...) {
    char place[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(place, sizeof place, format, arguments);
    va_end(arguments);
    twill_scene_error cause = ctx->failure;
    set_failure(ctx, cause.message[0] == '[' ? "%s%s" : "%s: %s", place, cause.message);
    ctx->failure.status = cause.status;
}

bool succeeded(context *ctx, twill_status status) {
    if (status != TWILL_OK) {
        set_failure(ctx, "%s", ctx->library.message);
        ctx->failure.status = status;
    }
    return status == TWILL_OK;
}

void add_warning(context *ctx, const char *format, ...) {
    if (ctx->warning_count == MAX_WARNINGS) {
        return;
    }
    char *text = ctx->warnings[ctx->warning_count++];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, WARNING_SIZE, format, arguments);
    va_end(arguments);
    if (ctx->warning_count == MAX_WARNINGS) {
        (void)snprintf(text, WARNING_SIZE, "there are more warnings, which are not shown");
    }
    if (ctx->on_warning) {
        ctx->on_warning(ctx->user, text);
    }
}

void list_name(char list[MESSAGE_SIZE], const char *name) {
    size_t used = strlen(list);
    for (const char *at = strstr(list, name); at && *at; at = strstr(at + 1, name)) {
        const char *end = at + strlen(name);
        if (end == at || ((at == list || at[-1] == ' ') && (!*end || *end == ','))) {
            return;
        }
    }
    int length = snprintf(list + used, MESSAGE_SIZE - used, "%s%s", used ? ", " : "", name);
    if (length < 0 || (size_t)length >= MESSAGE_SIZE - used) {
        memcpy(list + MESSAGE_SIZE - sizeof "...", "...", sizeof "...");
    }
}
