/* Sorting by a total order, which qsort does not promise, and the spatial key that goes with it. */
#ifndef TWILL_BASE_SORT_H
#define TWILL_BASE_SORT_H

#include <stddef.h>
#include <stdint.h>

typedef struct keyed {
    uint64_t key;
    uint32_t item, extra;
} keyed;

/* Stable, in linear time. `scratch` holds `count` items. */
void twill_sort(keyed *items, keyed *scratch, size_t count);

/* Interleaves the low 21 bits of each. */
uint64_t twill_morton(uint32_t x, uint32_t y, uint32_t z);

#endif
