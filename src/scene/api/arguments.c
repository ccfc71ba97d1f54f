/* Errors and structs, across the public interface. */
#include "scene/api/api.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

twill_status wrong_argument(twill_scene_error *error, const char *format, ...) {
    if (error) {
        va_list arguments;
        va_start(arguments, format);
        error->status = TWILL_INVALID_ARGUMENT;
        (void)vsnprintf(error->message, sizeof error->message, format, arguments);
        va_end(arguments);
    }
    return TWILL_INVALID_ARGUMENT;
}

twill_status no_memory(twill_scene_error *error) {
    if (error) {
        *error = (twill_scene_error){TWILL_OUT_OF_MEMORY, "out of memory"};
    }
    return TWILL_OUT_OF_MEMORY;
}

twill_status status_of(const context *ctx, bool ok, twill_scene_error *error) {
    if (!ok && error) {
        *error = ctx->failure;
    }
    return ok ? TWILL_OK : ctx->failure.status;
}

static size_t size_of(const void *sized) {
    return *(const size_t *)sized;
}

static twill_status check_size(const char *name, const void *theirs, const void *ours,
                               twill_scene_error *error) {
    if (!theirs) {
        return wrong_argument(error, "%s is NULL", name);
    }
    size_t size = size_of(theirs);
    if (size <= sizeof size || size > size_of(ours) || size % sizeof size != 0) {
        return wrong_argument(error,
                              "%s.size is %zu, and this library's is %zu; set it with the defaults "
                              "function or sizeof",
                              name, size, size_of(ours));
    }
    return TWILL_OK;
}

static void copy_members(void *to, const void *from, size_t size) {
    memcpy((size_t *)to + 1, (const size_t *)from + 1, size - sizeof size);
}

twill_status take_struct(const char *name, const void *theirs, void *ours,
                         twill_scene_error *error) {
    TRY(check_size(name, theirs, ours, error));
    copy_members(ours, theirs, size_of(theirs));
    return TWILL_OK;
}

twill_status give_struct(const char *name, void *theirs, const void *ours,
                         twill_scene_error *error) {
    TRY(check_size(name, theirs, ours, error));
    copy_members(theirs, ours, size_of(theirs));
    return TWILL_OK;
}

void give_defaults(void *theirs, size_t size, const void *ours) {
    if (theirs && size >= sizeof size) {
        memset(theirs, 0, size);
        *(size_t *)theirs = size;
        copy_members(theirs, ours, size < size_of(ours) ? size : size_of(ours));
    }
}

twill_status check_allocator(const twill_allocator *allocator, twill_scene_error *error) {
    return !allocator->allocate == !allocator->release
               ? TWILL_OK
               : wrong_argument(error, "allocator needs both of its functions, or neither");
}
