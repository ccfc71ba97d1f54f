/* What the levels' kernels on particles share. The including file has chosen the lanes. */
#ifndef TWILL_KERNELS_WIDE_LEVEL_PARTS_H
#define TWILL_KERNELS_WIDE_LEVEL_PARTS_H

#include "kernels/level_kernels.h"

/* Every LANES lanes, from lane l, of every block b. */
#define EACH_LANE_GROUP(b, l, begin, end)                                                          \
    for (uint32_t b = (begin); (b) < (end); (b)++)                                                 \
        for (uint32_t l = 0; (l) < BLOCK; (l) += LANES)

FORCE_INLINE record_lanes records_at(const record *records, uint32_t b, uint32_t l) {
    return load_records(records + (size_t)b * BLOCK + l, 1);
}

FORCE_INLINE void set_records(record *records, uint32_t b, uint32_t l, vec3_lanes v, lanes w) {
    store_records(records + (size_t)b * BLOCK + l, v, w);
}

FORCE_INLINE vec3_lanes times3(vec3_lanes a, vec3_lanes b) {
    return (vec3_lanes){mul(a.x, b.x), mul(a.y, b.y), mul(a.z, b.z)};
}

FORCE_INLINE mask free_lanes(const system_block *block, uint32_t l) {
    return less(zeros(), load(block->free + l));
}

#endif
