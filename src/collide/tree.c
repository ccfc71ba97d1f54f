#include "collide/tree.h"

#include "kernels/bits.h"

static bool comes_before(const sited *a, const sited *b, uint32_t axis) {
    return a->at[axis] < b->at[axis] || (a->at[axis] == b->at[axis] && a->item < b->item);
}

static void swap(sited *a, sited *b) {
    sited held = *a;
    *a = *b;
    *b = held;
}

static uint32_t longest_axis(const sited *items, uint32_t count) {
    box bounds = box_at((vec3){items[0].at[0], items[0].at[1], items[0].at[2]});
    for (uint32_t i = 1; i < count; i++)
        bounds = box_with(bounds, (vec3){items[i].at[0], items[i].at[1], items[i].at[2]});
    vec3 size = vec3_sub(bounds.high, bounds.low);
    return size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
}

/* Moves the `front` least items to the front. Scrambled pivots keep sorted input from being slow.
 */
static void select_front(sited *items, uint32_t count, uint32_t front, uint32_t axis) {
    uint32_t scramble = count;
    while (count > 1) {
        scramble = scramble * 1664525U + 1013904223U;
        swap(&items[((uint64_t)scramble * count) >> 32], &items[count - 1]);
        uint32_t below = 0;
        for (uint32_t i = 0; i + 1 < count; i++)
            if (comes_before(&items[i], &items[count - 1], axis))
                swap(&items[i], &items[below++]);
        swap(&items[below], &items[count - 1]);
        if (below == front)
            return;
        if (front < below) {
            count = below;
        } else {
            items += below + 1;
            count -= below + 1;
            front -= below + 1;
        }
    }
}

void twill_tree_order(sited *items, uint32_t count, uint32_t run) {
    while (count > run) {
        uint32_t front = run;
        while (2 * front < count)
            front *= 2;
        select_front(items, count, front, longest_axis(items, count));
        twill_tree_order(items + front, count - front, run);
        count = front;
    }
}

bool twill_tree_reserve(heap *from, box_tree *tree, uint32_t count) {
    box_tree shaped = {.blocks = tree->blocks};
    uint32_t blocks = 0;
    do {
        shaped.counts[shaped.level_count] = count;
        shaped.firsts[shaped.level_count++] = blocks;
        count = blocks_for(count);
        blocks += count;
    } while (count > 1);
    if (!RESERVE(from, shaped.blocks, blocks))
        return false;
    *tree = shaped;
    return true;
}

static box block_bounds(const box_tree *tree, uint32_t level, uint32_t block) {
    const box_block *boxes = &tree->blocks[tree->firsts[level] + block];
    uint32_t left = tree->counts[level] - block * BLOCK;
    box bounds = box_get(boxes, 0);
    for (uint32_t lane = 1; lane < left && lane < BLOCK; lane++)
        bounds = box_union(bounds, box_get(boxes, lane));
    return bounds;
}

void twill_tree_fit(box_tree *tree) {
    for (uint32_t level = 1; level < tree->level_count; level++)
        for (uint32_t i = 0; i < tree->counts[level]; i++)
            box_set(&tree->blocks[tree->firsts[level] + i / BLOCK], i % BLOCK,
                    block_bounds(tree, level - 1, i));
    tree->bounds = block_bounds(tree, tree->level_count - 1, 0);
}

static void enter(tree_walk *walk, uint32_t level, uint32_t block) {
    const box_tree *start = walk->tree.start;
    uint32_t at = start->firsts[level] + block;
    uint32_t lanes = tree_lanes(start, level, block) &
                     walk->kernels->overlap(&start->blocks[at], &walk->tree.end->blocks[at],
                                            walk->tree.times, walk->sweep);
    uint32_t least = walk->least >> (4 * level);
    if (least / BLOCK == block)
        lanes &= ~first_bits(least % BLOCK);
    walk->level = level;
    walk->blocks[level] = block;
    walk->lanes[level] = lanes;
}

void twill_tree_walk(tree_walk *walk, const contact_kernels *kernels, moving_tree tree,
                     const box sweep[2], uint32_t least) {
    walk->kernels = kernels;
    walk->tree = tree;
    walk->sweep[0] = sweep[0];
    walk->sweep[1] = sweep[1];
    walk->least = least;
    enter(walk, tree.start->level_count - 1, 0);
}

bool twill_tree_next(tree_walk *walk, uint32_t *leaf) {
    while (walk->level < walk->tree.start->level_count) {
        uint32_t level = walk->level;
        if (!walk->lanes[level]) {
            walk->level++;
            continue;
        }
        uint32_t child = walk->blocks[level] * BLOCK + take_bit(&walk->lanes[level]);
        if (level == 0) {
            *leaf = child;
            return true;
        }
        enter(walk, level - 1, child);
    }
    return false;
}
