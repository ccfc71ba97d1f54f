/* Which patches of a cloth are one plain piece of surface.
 *
 * Such a piece cannot meet itself while all its triangles face much the same way, so a patch in the
 * middle of one need not be searched against its neighbours. */
#ifndef TWILL_COLLIDE_NEIGHBOURS_H
#define TWILL_COLLIDE_NEIGHBOURS_H

#include "collide/patches.h"

/* A patch and those that share a vertex with it. */
typedef struct neighbourhood {
    uint32_t patches[BLOCK]; /* in order, and then NONE */
    bool plain; /* they are all listed, and have no notch whose sides could overlap without turning
                 */
} neighbourhood;

typedef struct neighbours {
    neighbourhood *around;  /* for each patch */
    triangle_refs *corners; /* for each block of patches */
} neighbours;

/* False if memory ran out. What was taken is in `made` all the same. */
bool twill_neighbours_build(heap *from, const mesh_view *mesh, const patchwork *s,
                            neighbours *made);

/* For patches that are asked about in rising order. `at` starts at 0. */
static inline bool is_neighbour(const neighbourhood *around, uint32_t other, uint32_t *at) {
    while (around->patches[*at] < other)
        ++*at;
    return around->patches[*at] == other;
}

#endif
