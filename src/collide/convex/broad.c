/* The boxes' first three axes go in a tree, and the rest are compared pair by pair. */
#include "collide/convex/broad.h"

#include <string.h>

enum {
    KEPT = 15,      /* partners that a leaf notes. One with more is walked again. */
    ORDER_AGE = 16, /* searches that one order of the leaves serves */
    GRAIN = 32      /* leaves */
};

typedef struct partners {
    uint32_t count, items[KEPT];
} partners;

typedef struct broad_memory {
    box_tree tree;
    sited *order;
    partners *found; /* for each leaf, among the later ones */
    box_pair *unsorted;
    uint32_t *starts;
    uint32_t count, age;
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

/* Gives how many partners a leaf has, and writes the first `room`. */
static uint32_t walk_leaf(const broad_search *s, uint32_t leaf, uint32_t *items, uint32_t room) {
    const broad_memory *m = s->memory;
    const box own = tree_leaf(&m->tree, leaf);
    const box sweep[2] = {own, own};
    uint32_t count = 0;
    tree_walk walk;
    twill_tree_walk(&walk, s->kernels, (moving_tree){&m->tree, &m->tree, NULL}, sweep, leaf);
    for (uint32_t other = 0; twill_tree_next(&walk, &other);) {
        if (other == leaf || !overlap_beyond(s, m->order[leaf].item, m->order[other].item))
            continue;
        if (count < room)
            items[count] = m->order[other].item;
        count++;
    }
    return count;
}

static void walk_leaves(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    const broad_search *s = context;
    (void)worker;
    for (uint32_t leaf = begin; leaf < end; leaf++)
        s->memory->found[leaf].count = walk_leaf(s, leaf, s->memory->found[leaf].items, KEPT);
}

static void fit(const broad_search *s, uint32_t count) {
    broad_memory *m = s->memory;
    if (m->count != count || ++m->age == ORDER_AGE) {
        for (uint32_t k = 0; k < count; k++) {
            const vec3 at = box_center(box_of(s, k));
            m->order[k] = (sited){{(float)at.x, (float)at.y, (float)at.z}, k};
        }
        twill_tree_order(m->order, count, BLOCK);
        m->count = count;
        m->age = 0;
    }
    for (uint32_t k = 0; k < count; k++)
        box_set(&m->tree.blocks[k / BLOCK], k % BLOCK, box_of(s, m->order[k].item));
    twill_tree_fit(&m->tree);
}

/* A stable sort by one side. */
static void sort_pairs(const broad_memory *m, const box_pair *from, uint32_t count, bool by_a,
                       box_pair *to) {
    memset(m->starts, 0, (m->count + 1) * sizeof *m->starts);
    for (uint32_t p = 0; p < count; p++)
        m->starts[(by_a ? from[p].a : from[p].b) + 1]++;
    for (uint32_t k = 0; k < m->count; k++)
        m->starts[k + 1] += m->starts[k];
    for (uint32_t p = 0; p < count; p++)
        to[m->starts[by_a ? from[p].a : from[p].b]++] = from[p];
}

bool twill_broad_search(heap *from, broad_phase *broad, uint32_t n, const real *boxes,
                        uint32_t count, const contact_kernels *kernels, team *crew,
                        uint32_t worker) {
    broad->pair_count = 0;
    if (count < 2)
        return true;
    if (!broad->memory)
        broad->memory = TAKE(from, broad_memory, 1);
    broad_memory *m = broad->memory;
    if (!m || !RESERVE(from, m->order, count) || !RESERVE(from, m->found, count) ||
        !RESERVE(from, m->starts, count + 1) || !twill_tree_reserve(from, &m->tree, count))
        return false;
    broad_search s = {m, n, boxes, kernels};
    fit(&s, count);
    twill_team_for(crew, worker, count, GRAIN, walk_leaves, &s);
    uint64_t total = 0;
    for (uint32_t leaf = 0; leaf < count; leaf++)
        total += m->found[leaf].count;
    if (total >= UINT32_MAX || !RESERVE(from, broad->pairs, (size_t)total + 1) ||
        !RESERVE(from, m->unsorted, (size_t)total + 1))
        return false;
    for (uint32_t leaf = 0; leaf < count; leaf++) {
        const uint32_t own = m->order[leaf].item;
        const uint32_t *items = m->found[leaf].items;
        if (m->found[leaf].count > KEPT) {
            walk_leaf(&s, leaf, m->starts, count);
            items = m->starts;
        }
        for (uint32_t k = 0; k < m->found[leaf].count; k++)
            broad->pairs[broad->pair_count++] =
                own < items[k] ? (box_pair){own, items[k]} : (box_pair){items[k], own};
    }
    sort_pairs(m, broad->pairs, broad->pair_count, false, m->unsorted);
    sort_pairs(m, m->unsorted, broad->pair_count, true, broad->pairs);
    return true;
}
