/* The broad phase: which of many boxes in n dimensions overlap. */
#ifndef TWILL_COLLIDE_CONVEX_BROAD_H
#define TWILL_COLLIDE_CONVEX_BROAD_H

#include "collide/tree.h"
#include "parallel/team.h"

/* It starts as zeros. What it keeps between searches saves time, and never changes an answer. */
typedef struct broad_phase {
    /* The answer: the later boxes that box a overlaps are partners[starts[a]] to
     * partners[starts[a + 1] - 1], in order. */
    uint32_t *starts, *partners;
    struct broad_memory *memory;
} broad_phase;

/* `boxes` has 2 n reals for each: its low corner, then its high one. One whose first side is below
 * 0 is left out. `from` is the same heap each time, and `crew` may be NULL. False if memory ran
 * out, and then there is no answer. */
bool twill_broad_search(heap *from, broad_phase *broad, uint32_t n, const real *boxes,
                        uint32_t count, const contact_kernels *kernels, team *crew,
                        uint32_t worker);

#endif
