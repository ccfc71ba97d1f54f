/* Disjoint sets. Each item names another of its set, and the lowest names itself. */
#ifndef TWILL_BASE_SETS_H
#define TWILL_BASE_SETS_H

#include <stdint.h>

static inline uint32_t set_of(uint32_t *parents, uint32_t item) {
    while (parents[item] != item)
        item = parents[item] = parents[parents[item]];
    return item;
}

static inline void join_sets(uint32_t *parents, uint32_t first, uint32_t second) {
    const uint32_t a = set_of(parents, first);
    const uint32_t b = set_of(parents, second);
    parents[a > b ? a : b] = a > b ? b : a;
}

#endif
