/* The boxes' first three axes go in a tree, and the rest are compared pair by pair. */
#include "collide/convex/broad.h"

#include "kernels/bits.h"

#include <string.h>

enum {
    KEPT = 63,      /* hits that a block of leaves notes. One with more is scanned again. */
    ORDER_AGE = 16, /* searches that one order of the leaves serves */
    GRAIN = 2       /* blocks */
};

/* A leaf of the block in hand, and the later leaves of some block that it overlaps. */
typedef struct hit {
    uint32_t block;
    uint16_t lanes, lane;
} hit;

typedef struct block_hits {
    uint32_t count;
    hit items[KEPT];
} block_hits;

typedef struct broad_memory {
    box_tree tree;
    sited *order;
    block_hits *found; /* for each block of leaves */
    hit *spill;
    uint32_t count, leaf_count, age;
} broad_memory;

typedef struct broad_search {
    broad_memory *memory;
    uint32_t n;
    const real *boxes;
    const contact_kernels *kernels;
} broad_search;

static box box_of(const broad_search *s, uint32_t item) {
    const real *low = s->boxes + (size_t)item * 2 * s->n;
    const real *high = low + s->n;
    return (box){{low[0], low[1], s->n > 2 ? low[2] : 0},
                 {high[0], high[1], s->n > 2 ? high[2] : 0}};
}

static bool overlap_beyond(const broad_search *s, uint32_t first, uint32_t second) {
    const real *a = s->boxes + (size_t)first * 2 * s->n;
    const real *b = s->boxes + (size_t)second * 2 * s->n;
    for (uint32_t i = 3; i < s->n; i++)
        if (a[i] > b[s->n + i] || b[i] > a[s->n + i])
            return false;
    return true;
}

static bool takes_part(const broad_search *s, uint32_t item) {
    return s->boxes[(size_t)item * 2 * s->n] <= s->boxes[((size_t)item * 2 + 1) * s->n];
}

static uint32_t lanes_in(const broad_search *s, uint32_t block, box around) {
    const box_tree *tree = &s->memory->tree;
    const box sweep[2] = {around, around};
    return tree_lanes(tree, 0, block) &
           s->kernels->overlap(&tree->blocks[block], &tree->blocks[block], NULL, sweep);
}

/* The tree whose leaves are the blocks. With one block, that is its first leaf. */
static box_tree upper_tree(const box_tree *tree) {
    box_tree upper = *tree;
    if (upper.level_count == 1)
        upper.counts[0] = 1;
    else
        upper.level_count--;
    for (uint32_t level = 1; level < tree->level_count; level++) {
        upper.counts[level - 1] = tree->counts[level];
        upper.firsts[level - 1] = tree->firsts[level];
    }
    return upper;
}

/* One walk serves all of a block's leaves. Gives how many hits they have, and writes the first
 * `room`. */
static uint32_t scan_block(const broad_search *s, uint32_t block, hit *hits, uint32_t room) {
    const broad_memory *m = s->memory;
    const box_tree upper = upper_tree(&m->tree);
    const box own = box_get(&upper.blocks[upper.firsts[0] + block / BLOCK], block % BLOCK);
    const box sweep[2] = {own, own};
    uint32_t count = 0;
    tree_walk walk;
    twill_tree_walk(&walk, s->kernels, (moving_tree){&upper, &upper, NULL}, sweep, block);
    for (uint32_t other = 0; twill_tree_next(&walk, &other);) {
        const box far = box_get(&upper.blocks[upper.firsts[0] + other / BLOCK], other % BLOCK);
        uint64_t near = other == block ? tree_lanes(&m->tree, 0, block) : lanes_in(s, block, far);
        while (near) {
            const uint32_t lane = take_bit(&near);
            uint32_t lanes = lanes_in(s, other, box_get(&m->tree.blocks[block], lane)) &
                             ~(other == block ? first_bits(lane + 1) : 0);
            for (uint64_t left = s->n > 3 ? lanes : 0; left;) {
                const uint32_t l = take_bit(&left);
                if (!overlap_beyond(s, m->order[block * BLOCK + lane].item,
                                    m->order[other * BLOCK + l].item))
                    lanes ^= 1U << l;
            }
            if (lanes && count++ < room)
                hits[count - 1] = (hit){other, (uint16_t)lanes, (uint16_t)lane};
        }
    }
    return count;
}

static void scan_blocks(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    const broad_search *s = context;
    block_hits *found = s->memory->found;
    (void)worker;
    for (uint32_t block = begin; block < end; block++)
        found[block].count = scan_block(s, block, found[block].items, KEPT);
}

static void fit(const broad_search *s, uint32_t count, uint32_t leaf_count) {
    broad_memory *m = s->memory;
    bool keeps = m->count == count && m->leaf_count == leaf_count && ++m->age < ORDER_AGE;
    for (uint32_t k = 0; keeps && leaf_count < count && k < leaf_count; k++)
        keeps = takes_part(s, m->order[k].item);
    if (!keeps) {
        m->count = count;
        m->leaf_count = m->age = 0;
        for (uint32_t k = 0; k < count; k++) {
            const vec3 at = box_center(box_of(s, k));
            if (takes_part(s, k))
                m->order[m->leaf_count++] = (sited){{(float)at.x, (float)at.y, (float)at.z}, k};
        }
        twill_tree_order(m->order, leaf_count, BLOCK);
    }
    for (uint32_t k = 0; k < leaf_count; k++)
        box_set(&m->tree.blocks[k / BLOCK], k % BLOCK, box_of(s, m->order[k].item));
    twill_tree_fit(&m->tree);
}

/* With no `partners` it counts each box's in `starts`. Otherwise it fills each list from its end.
 */
static bool list_partners(heap *from, const broad_search *s, uint32_t *starts, uint32_t *partners) {
    broad_memory *m = s->memory;
    for (uint32_t block = 0; block < blocks_for(m->leaf_count); block++) {
        const uint32_t count = m->found[block].count;
        const hit *hits = m->found[block].items;
        if (count > KEPT) {
            if (!RESERVE(from, m->spill, count))
                return false;
            scan_block(s, block, m->spill, count);
            hits = m->spill;
        }
        for (const hit *h = hits; h < hits + count; h++) {
            const uint32_t own = m->order[block * BLOCK + h->lane].item;
            for (uint64_t lanes = h->lanes; lanes;) {
                const uint32_t other = m->order[h->block * BLOCK + take_bit(&lanes)].item;
                const uint32_t first = own < other ? own : other;
                if (partners)
                    partners[--starts[first]] = own + other - first;
                else
                    starts[first]++;
            }
        }
    }
    return true;
}

/* Shell's sort: nearly every list is short. */
static void sort_partners(uint32_t *items, uint32_t count) {
    for (uint32_t gap = count / 8 | 1;; gap = gap / 3 | 1) {
        for (uint32_t k = gap; k < count; k++) {
            const uint32_t held = items[k];
            uint32_t at = k;
            for (; at >= gap && items[at - gap] > held; at -= gap)
                items[at] = items[at - gap];
            items[at] = held;
        }
        if (gap == 1)
            return;
    }
}

bool twill_broad_search(heap *from, broad_phase *broad, uint32_t n, const real *boxes,
                        uint32_t count, const contact_kernels *kernels, team *crew,
                        uint32_t worker) {
    if (!RESERVE(from, broad->memory, 1) || !RESERVE(from, broad->starts, count + 1))
        return false;
    broad_memory *m = broad->memory;
    broad_search s = {m, n, boxes, kernels};
    uint32_t *starts = memset(broad->starts, 0, (count + 1) * sizeof *starts);
    uint32_t leaf_count = 0;
    for (uint32_t k = 0; k < count; k++)
        leaf_count += takes_part(&s, k);
    if (leaf_count < 2)
        return true;
    if (!RESERVE(from, m->order, leaf_count) || !RESERVE(from, m->found, blocks_for(leaf_count)) ||
        !twill_tree_reserve(from, &m->tree, leaf_count))
        return false;
    fit(&s, count, leaf_count);
    twill_team_for(crew, worker, blocks_for(leaf_count), GRAIN, scan_blocks, &s);
    if (!list_partners(from, &s, starts, NULL))
        return false;
    uint64_t total = 0;
    for (uint32_t k = 0; k <= count; k++)
        starts[k] = (uint32_t)(total += starts[k]);
    if (total >= UINT32_MAX || !RESERVE(from, broad->partners, (size_t)total + 1) ||
        !list_partners(from, &s, starts, broad->partners))
        return false;
    for (uint32_t k = 0; k < count; k++)
        sort_partners(broad->partners + starts[k], starts[k + 1] - starts[k]);
    return true;
}
