/* Finds the triangles that a cast may meet. */
#include "kernels/boxes.h"
#include "kernels/query_kernels.h"

static uint32_t cull(const beam *path, uint32_t block) {
    uint32_t found = 0;
    for (uint32_t l = 0; l < BLOCK; l++) {
        const uint32_t *corners = path->corners + 3 * ((size_t)block * BLOCK + l);
        box own = box_at(mat3_apply(path->axes, record_xyz(path->points[corners[0]])));
        for (uint32_t k = 1; k < 3; k++)
            own = box_with(own, mat3_apply(path->axes, record_xyz(path->points[corners[k]])));
        found |= (uint32_t)boxes_overlap(own, (box){path->low, path->high}) << l;
    }
    return found;
}

void twill_reference_query(query_kernels *table) {
    table->cull = cull;
}
