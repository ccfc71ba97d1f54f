/* A tree of boxes with BLOCK children at each node. Its shape follows from the order of its leaves
 * alone, so it is never rebuilt, only fitted again. */
#ifndef TWILL_COLLIDE_TREE_H
#define TWILL_COLLIDE_TREE_H

#include "base/memory.h"
#include "kernels/boxes.h"

#define TREE_LEVELS 8U

/* Level 0 holds the leaves' boxes. Each higher level has a box for each block of the one below. */
typedef struct box_tree {
    box_block *blocks;
    uint32_t level_count;
    uint32_t counts[TREE_LEVELS]; /* boxes */
    uint32_t firsts[TREE_LEVELS]; /* the level's first block */
    box bounds;
} box_tree;

/* Something to be put in order by where it is. */
typedef struct sited {
    float at[3];
    uint32_t item;
} sited;

/* Makes each run of `run` items compact, and each run of twice as many, and so on. */
void twill_tree_order(sited *items, uint32_t count, uint32_t run);

/* `count` is at least 1. On failure the tree is left as it was. */
bool twill_tree_reserve(heap *from, box_tree *tree, uint32_t count);

/* Fits the higher levels around level 0. */
void twill_tree_fit(box_tree *tree);

/* The lanes in use in a block of a level. */
static inline uint32_t tree_lanes(const box_tree *tree, uint32_t level, uint32_t block) {
    uint32_t left = tree->counts[level] - block * BLOCK;
    return left < BLOCK ? (1U << left) - 1 : ALL_LANES;
}

static inline box tree_leaf(const box_tree *tree, uint32_t leaf) {
    return box_get(&tree->blocks[leaf / BLOCK], leaf % BLOCK);
}

/* One tree at two times. With `times`, only the part of its way between those two shares counts. */
typedef struct moving_tree {
    const box_tree *start, *end;
    const real *times;
} moving_tree;

/* A walk over the leaves that a moving box may meet, in rising order. */
typedef struct tree_walk {
    const contact_kernels *kernels;
    moving_tree tree;
    box sweep[2];
    uint32_t least; /* leaves before this are passed over */
    uint32_t level;
    uint32_t blocks[TREE_LEVELS];
    uint64_t lanes[TREE_LEVELS]; /* that are still to be visited */
} tree_walk;

void twill_tree_walk(tree_walk *walk, const contact_kernels *kernels, moving_tree tree,
                     const box sweep[2], uint32_t least);
bool twill_tree_next(tree_walk *walk, uint32_t *leaf);

static inline void moving_leaf(moving_tree tree, uint32_t leaf, box sweep[2]) {
    box from = tree_leaf(tree.start, leaf);
    box to = tree_leaf(tree.end, leaf);
    sweep[0] = tree.times ? box_blend(from, to, tree.times[0]) : from;
    sweep[1] = tree.times ? box_blend(from, to, tree.times[1]) : to;
}

#endif
