#include "base/sort.h"

#include <string.h>

enum {
    FEW = 48,
    DIGITS = 256
};

static void insertion_sort(keyed *items, size_t count) {
    for (size_t i = 1; i < count; i++) {
        keyed moving = items[i];
        size_t j = i;
        for (; j > 0 && items[j - 1].key > moving.key; j--)
            items[j] = items[j - 1];
        items[j] = moving;
    }
}

static void sort_by_byte(const keyed *from, keyed *to, size_t count, unsigned shift) {
    size_t next[DIGITS + 1] = {0};
    for (size_t i = 0; i < count; i++)
        next[(from[i].key >> shift) % DIGITS + 1]++;
    for (size_t d = 1; d < DIGITS; d++)
        next[d] += next[d - 1];
    for (size_t i = 0; i < count; i++)
        to[next[(from[i].key >> shift) % DIGITS]++] = from[i];
}

void twill_sort(keyed *items, keyed *scratch, size_t count) {
    if (count <= FEW) {
        insertion_sort(items, count);
        return;
    }
    uint64_t differing = 0;
    for (size_t i = 1; i < count; i++)
        differing |= items[i].key ^ items[0].key;
    keyed *from = items;
    keyed *to = scratch;
    for (unsigned shift = 0; shift < 64; shift += 8) {
        if ((differing >> shift) % DIGITS == 0)
            continue;
        sort_by_byte(from, to, count, shift);
        keyed *sorted = to;
        to = from;
        from = sorted;
    }
    if (from != items)
        memcpy(items, from, count * sizeof *items);
}

static uint64_t spread(uint64_t v) {
    v &= 0x1FFFFF;
    v = (v | v << 32) & 0x1F00000000FFFF;
    v = (v | v << 16) & 0x1F0000FF0000FF;
    v = (v | v << 8) & 0x100F00F00F00F00F;
    v = (v | v << 4) & 0x10C30C30C30C30C3;
    return (v | v << 2) & 0x1249249249249249;
}

uint64_t twill_morton(uint32_t x, uint32_t y, uint32_t z) {
    return spread(x) | spread(y) << 1 | spread(z) << 2;
}
