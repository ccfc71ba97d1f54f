/* Asks for memory that will soon be used. */
#ifndef TWILL_KERNELS_PREFETCH_H
#define TWILL_KERNELS_PREFETCH_H

#include "kernels/real.h"

#include <stddef.h>

enum {
    LINE = 64 /* bytes */
};

FORCE_INLINE void read_soon(const void *from, size_t offset) {
#ifdef __GNUC__
    __builtin_prefetch((const char *)from + offset);
#else
    (void)from;
    (void)offset;
#endif
}

/* `object` may be NULL. */
FORCE_INLINE void prefetch(const void *object, size_t bytes) {
    for (size_t at = 0; object && at < bytes; at += LINE)
        read_soon(object, at);
}

#endif
