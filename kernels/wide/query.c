/* Finds the triangles that a cast may meet. */
#include "kernels/wide/wide.h"

#include "kernels/query_kernels.h"

FORCE_INLINE mask overlaps(lanes a, lanes b, lanes c, real low, real high) {
    return both(less_equal(smaller(smaller(a, b), c), splat(high)),
                less_equal(splat(low), larger(larger(a, b), c)));
}

static uint32_t cull(const beam *path, uint32_t block) {
    const layout items = {.triangles = path->corners};
    uint32_t found = 0;
    for (uint32_t l = 0; l < BLOCK; l += LANES) {
        vec3_lanes p[3];
        for (uint32_t k = 0; k < 3; k++)
            p[k] =
                apply3(&path->axes, fetch_corner(path->points, &items, item_at(block, l), k).xyz);
        const mask across = both(overlaps(p[0].x, p[1].x, p[2].x, path->low.x, path->high.x),
                                 overlaps(p[0].y, p[1].y, p[2].y, path->low.y, path->high.y));
        const mask along = overlaps(p[0].z, p[1].z, p[2].z, path->low.z, path->high.z);
        found |= mask_bits(both(across, along)) << l;
    }
    return found;
}

void WIDE(_query)(query_kernels *table) {
    table->cull = cull;
}
