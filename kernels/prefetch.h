/* Asks for memory that will soon be used. */
#ifndef TWILL_KERNELS_PREFETCH_H
#define TWILL_KERNELS_PREFETCH_H

#include "kernels/real.h"

#include <stddef.h>

enum {
    LINE = 64 /* bytes */
};

/* `object` may be NULL. */
FORCE_INLINE void prefetch(const void *object, size_t bytes) {
#ifdef __GNUC__
    for (size_t at = 0; object && at < bytes; at += LINE)
        __builtin_prefetch((const char *)object + at);
#else
    (void)object;
    (void)bytes;
#endif
}

#endif
