/* Finds a batch's islands and piles, and matches the piles' bodies into levels of rigid groups.
 * Only slow contacts join a pile. Impacts and joints never do. */
#include "base/sets.h"
#include "bodies/state.h"

typedef struct graph {
    uint32_t node_count, edge_count;
    pile_edge *edges;
} graph;

static bool find_islands(body_batch *batch, const pile_edge *edges) {
    arena *memory = &batch->memory;
    const uint32_t n = batch->job.n;
    twill_body *const *all = batch->world->bodies->bodies;
    batch->groups.islands = CARVE(memory, uint32_t, slot_count(batch));
    if (memory->failed)
        return false;
    memset(batch->groups.islands, 0xFF, slot_count(batch) * sizeof(uint32_t));
    batch->groups.island_count = batch->groups.wall_count = 0;
    for (uint32_t s = 0; s < slot_count(batch); s++) {
        const twill_body *body = batch->bodies[s];
        if (!body || body->root == body->index)
            continue;
        const twill_body *first = all[body->root];
        if (batch->groups.islands[first->slot] == NONE)
            batch->groups.islands[first->slot] = batch->groups.island_count++;
        batch->groups.islands[s] = batch->groups.islands[first->slot];
    }
    batch->groups.masses =
        CARVE(memory, double, (size_t)batch->groups.island_count *triangle_at(freedoms_of(n), 0));
    batch->groups.wrenches =
        CARVE(memory, double, (size_t)batch->groups.island_count *wrench_reals(n));
    const uint32_t *world_list = batch->list_starts + batch->colour_count;
    batch->groups.walls =
        CARVE(memory, uint32_t, (world_list[1] - world_list[0]) * BLOCK + batch->load_count);
    for (uint32_t e = 0; !memory->failed && e < batch->groups.edge_count; e++) {
        const pile_edge *link = &edges[e];
        if (link->a != NONE && link->b == NONE && batch->groups.islands[link->a] != NONE)
            batch->groups.walls[batch->groups.wall_count++] = e;
    }
    return !memory->failed;
}

typedef struct pile_size {
    double mass, heaviest;
    double length; /* m of all its bodies in a row */
    real low[MOST_N], high[MOST_N];
    real lightness; /* of its heaviest column */
} pile_size;

static void add_to_pile(const body_batch *batch, uint32_t slot, pile_size *pile) {
    const real *fields = body_fields(batch->job.n, &batch->job, slot);
    const real mass = fields[BODY_MASS * BLOCK];
    const real thickness = 1 / batch->traits[(size_t)slot * TRAITS + TRAIT_THINNESS];
    for (uint32_t i = 0; i < batch->job.n; i++) {
        const real at = fields[(BODY_PLACE(batch->job.n) + i) * BLOCK];
        pile->low[i] = pile->mass > 0 ? real_min(pile->low[i], at - thickness) : at - thickness;
        pile->high[i] = pile->mass > 0 ? real_max(pile->high[i], at + thickness) : at + thickness;
    }
    pile->mass += mass;
    pile->length += 2 * thickness;
    pile->heaviest = mass > pile->heaviest ? mass : pile->heaviest;
}

/* A contact has to stop one column of its pile at most. A penalty for all of a wide pile would hold
 * up the bodies that should topple. */
static double heaviest_column(uint32_t n, const pile_size *pile) {
    real extent = 0;
    for (uint32_t i = 0; i < n; i++)
        extent = real_max(extent, pile->high[i] - pile->low[i]);
    const double column = pile->heaviest + pile->mass * extent / pile->length;
    return column < pile->mass ? column : pile->mass;
}

static bool find_piles(body_batch *batch, const pile_edge *edges) {
    uint32_t *sets = CARVE(&batch->scratch, uint32_t, slot_count(batch));
    uint32_t *piles = batch->piles = CARVE(&batch->memory, uint32_t, slot_count(batch));
    if (!sets || !piles)
        return false;
    for (uint32_t s = 0; s < slot_count(batch); s++)
        sets[s] = s;
    for (uint32_t e = 0; e < batch->groups.edge_count; e++)
        if (edges[e].firm)
            join_sets(sets, edges[e].a, edges[e].b);
    batch->pile_count = 0;
    for (uint32_t s = 0; s < slot_count(batch); s++) {
        const uint32_t first = set_of(sets, s);
        if (first != s)
            piles[s] = piles[first] = piles[first] ? piles[first] : ++batch->pile_count;
    }
    batch->pile_sizes = CARVE(&batch->memory, pile_size, batch->pile_count + 1);
    return batch->pile_sizes != NULL;
}

void twill_batch_weigh_piles(const body_batch *batch) {
    const uint32_t *piles = batch->piles;
    pile_size *sizes = batch->pile_sizes;
    if (batch->pile_count == 0)
        return;
    memset(sizes, 0, (batch->pile_count + 1) * sizeof *sizes);
    for (uint32_t s = 0; s < slot_count(batch); s++)
        if (piles[s])
            add_to_pile(batch, s, &sizes[piles[s]]);
    for (uint32_t k = 1; k <= batch->pile_count; k++)
        sizes[k].lightness = (real)(1 / heaviest_column(batch->job.n, &sizes[k]));
    for (uint32_t s = 0; s < slot_count(batch); s++)
        if (piles[s])
            batch->traits[(size_t)s * TRAITS + TRAIT_PILE] = sizes[piles[s]].lightness;
}

static bool has_firm_edge(const graph *g) {
    for (uint32_t e = 0; e < g->edge_count; e++)
        if (g->edges[e].firm)
            return true;
    return false;
}

/* Pairs nodes over firm edges, and adds each that is left over to a neighbour's pair. One with no
 * firm edge is a group by itself if it is to be kept. Gives the number of groups. */
static uint32_t match(const graph *g, bool keep_whole_piles, uint32_t *groups) {
    uint32_t count = 0;
    memset(groups, 0xFF, g->node_count * sizeof *groups);
    for (uint32_t e = 0; e < g->edge_count; e++) {
        const pile_edge *link = &g->edges[e];
        if (link->firm && groups[link->a] == NONE && groups[link->b] == NONE)
            groups[link->a] = groups[link->b] = count++;
    }
    for (uint32_t e = 0; e < g->edge_count; e++) {
        const pile_edge *link = &g->edges[e];
        if (link->firm && groups[link->a] == NONE)
            groups[link->a] = groups[link->b];
        else if (link->firm && groups[link->b] == NONE)
            groups[link->b] = groups[link->a];
    }
    for (uint32_t k = 0; keep_whole_piles && k < g->node_count; k++)
        if (groups[k] == NONE)
            groups[k] = count++;
    return count;
}

static uint32_t through(const uint32_t *map, uint32_t item) {
    return item == NONE ? NONE : map[item];
}

/* The edges between groups, one for each pair. `merged` gets each fine edge's, or NONE. */
static bool merge_edges(arena *memory, const graph *fine, const uint32_t *groups, graph *coarse,
                        uint32_t *merged) {
    uint32_t *heads = CARVE(memory, uint32_t, 2 * coarse->node_count);
    if (!heads)
        return false;
    uint32_t *latest = heads + coarse->node_count;
    memset(heads, 0xFF, 2 * sizeof *heads * coarse->node_count);
    uint32_t count = 0;
    /* `merged` first chains the edges of each lower group. */
    for (uint32_t e = fine->edge_count; e-- > 0;) {
        const uint32_t a = through(groups, fine->edges[e].a);
        const uint32_t b = through(groups, fine->edges[e].b);
        merged[e] = NONE;
        if (a != b && a != NONE && b != NONE) {
            merged[e] = heads[a < b ? a : b];
            heads[a < b ? a : b] = e;
            count++;
        }
    }
    pile_edge *edges = coarse->edges = CARVE(memory, pile_edge, count);
    coarse->edge_count = 0;
    for (uint32_t low = 0; edges && low < coarse->node_count; low++)
        for (uint32_t e = heads[low], next = 0; e != NONE; e = next) {
            const uint32_t high = groups[fine->edges[e].a] + groups[fine->edges[e].b] - low;
            if (latest[high] == NONE || edges[latest[high]].a != low)
                edges[latest[high] = coarse->edge_count++] = (pile_edge){.a = low, .b = high};
            edges[latest[high]].firm |= fine->edges[e].firm;
            next = merged[e];
            merged[e] = latest[high];
        }
    return !memory->failed;
}

/* Matches again and again until few enough edges are left. */
static bool coarsen(body_batch *batch, const graph *fine, pile_level *level, graph *made) {
    const real most =
        batch->world->tuning->bodies.level_share *
        (real)(fine->edge_count < fine->node_count ? fine->edge_count : fine->node_count);
    graph last = *fine;
    do {
        arena *memory = level->parents ? &batch->scratch : &batch->memory;
        uint32_t *groups = CARVE(memory, uint32_t, last.node_count);
        uint32_t *merged = CARVE(memory, uint32_t, last.edge_count);
        if (memory->failed)
            return false;
        made->node_count = match(&last, level->parents != NULL, groups);
        if (!merge_edges(&batch->scratch, &last, groups, made, merged))
            return false;
        if (level->parents) {
            for (uint32_t k = 0; k < fine->node_count; k++)
                level->parents[k] = through(groups, level->parents[k]);
            for (uint32_t e = 0; e < fine->edge_count; e++)
                level->targets[e] = through(merged, level->targets[e]);
        } else {
            level->parents = groups;
            level->targets = merged;
        }
        last = *made;
    } while ((real)last.edge_count > most && has_firm_edge(&last));
    return true;
}

static bool fill_level(body_batch *batch, const graph *fine, const graph *made, pile_level *level) {
    arena *memory = &batch->memory;
    const uint32_t d = freedoms_of(batch->job.n);
    level->node_count = made->node_count;
    level->edge_count = made->edge_count;
    level->edges = CARVE(memory, pile_edge, made->edge_count);
    if (!level->edges)
        return false;
    memcpy(level->edges, made->edges, made->edge_count * sizeof *made->edges);
    /* What is in no group stands still on this level, as the world does. */
    for (uint32_t e = 0; e < fine->edge_count; e++) {
        const uint32_t a = through(level->parents, fine->edges[e].a);
        const uint32_t b = through(level->parents, fine->edges[e].b);
        level->targets[e] = a == b      ? NONE
                            : a == NONE ? b
                            : b == NONE ? a
                                        : level->node_count + level->targets[e];
    }
    level->matrices =
        CARVE(memory, double, (size_t)(level->node_count + level->edge_count) * triangle_at(d, 0));
    level->residuals = CARVE(memory, double, (size_t)level->node_count *d);
    level->moves = CARVE(memory, double, (size_t)level->node_count *d);
    return twill_list_sides(memory, level->edges, level->edge_count, level->node_count,
                            &level->starts, &level->sides);
}

bool twill_batch_group(body_batch *batch, pile_edge *edges) {
    batch->groups.finest = NULL;
    if (!find_islands(batch, edges) || !find_piles(batch, edges))
        return false;
    graph fine = {slot_count(batch), batch->groups.edge_count, edges};
    for (pile_level *finer = NULL; has_firm_edge(&fine);) {
        pile_level *level = CARVE(&batch->memory, pile_level, 1);
        graph made = {0};
        if (!level || !coarsen(batch, &fine, level, &made) ||
            !fill_level(batch, &fine, &made, level))
            return false;
        level->finer = finer;
        *(finer ? &finer->coarser : &batch->groups.finest) = level;
        finer = level;
        fine = made;
    }
    return true;
}
