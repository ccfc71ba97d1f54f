/* Which patches of a cloth are one plain piece of surface.
 *
 * Such a piece cannot meet itself while all its triangles face much the same way. That is most
 * pairs of patches that are near each other, and they need no search. */
#ifndef TWILL_COLLIDE_NEIGHBOURS_H
#define TWILL_COLLIDE_NEIGHBOURS_H

#include "collide/patches.h"

/* The patches that share a vertex with one, and itself; the rest are NONE. Empty for a patch at a
 * notch, where two sides could overlap without turning. */
typedef struct neighbourhood {
    uint32_t patches[BLOCK];
} neighbourhood;

typedef struct neighbours {
    neighbourhood *around;  /* for each patch */
    triangle_refs *corners; /* for each block of patches */
} neighbours;

/* False if memory ran out. What was taken is in `made` all the same. */
bool twill_neighbours_build(heap *from, const mesh_view *mesh, const patchwork *s,
                            neighbours *made);

static inline bool is_neighbour(const neighbourhood *around, uint32_t other) {
    uint32_t found = 0;
    for (uint32_t i = 0; i < BLOCK; i++)
        found |= around->patches[i] == other;
    return found;
}

#endif
