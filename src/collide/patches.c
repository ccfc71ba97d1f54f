#include "collide/patches.h"

#include "base/sets.h"
#include "base/sort.h"

#include <string.h>

enum {
    FIT_GRAIN = 16 /* blocks of patches */
};

/* Triangles that lie together in the order, and will be one patch. */
typedef struct run {
    uint32_t first, count;
} run;

typedef struct builder {
    const mesh_view *mesh;
    sited *order;   /* of the triangles */
    uint32_t *sets; /* two for each vertex */
    run *uncut, *runs;
    sited *run_order;
    uint32_t run_count;
    uint8_t *owned_sides; /* for each triangle, bit k if it stands for side k, and 3 + k if alone */
} builder;

static const uint32_t *triangle_at(const builder *b, uint32_t position) {
    return b->mesh->triangles + 3 * (size_t)b->order[position].item;
}

/* Sorts the triangles by the connected piece that they are in. Small pieces all count as one, or a
 * mesh of loose triangles would have a patch for each. */
static void sort_by_piece(const mesh_view *mesh, uint32_t *sets, keyed *pieces) {
    uint32_t *sizes = sets + mesh->vertex_count;
    for (uint32_t v = 0; v < mesh->vertex_count; v++)
        sets[v] = v;
    for (uint32_t i = 0; i < 3 * mesh->triangle_count; i++)
        join_sets(sets, mesh->triangles[i], mesh->triangles[i - i % 3]);
    for (uint32_t t = 0; t < mesh->triangle_count; t++)
        sizes[set_of(sets, mesh->triangles[3 * t])]++;
    for (uint32_t t = 0; t < mesh->triangle_count; t++) {
        const uint32_t piece = set_of(sets, mesh->triangles[3 * t]);
        pieces[t] = (keyed){sizes[piece] < 2 * PATCH_TRIANGLES ? 0 : piece + 1, t, 0};
    }
    twill_sort(pieces, pieces + mesh->triangle_count, mesh->triangle_count);
}

/* Lists the runs that are to be cut into patches, and says how many there are. */
static uint32_t order_triangles(const builder *b, const keyed *pieces, run *runs) {
    const mesh_view *mesh = b->mesh;
    uint32_t count = 0;
    for (uint32_t i = 0, first = 0; i < mesh->triangle_count; i++) {
        const uint32_t t = pieces[i].item;
        vec3 sum = {0, 0, 0};
        for (uint32_t k = 0; k < 3; k++)
            sum = vec3_add(sum, record_xyz(mesh->points[mesh->triangles[3 * t + k]]));
        b->order[i] = (sited){{(float)sum.x, (float)sum.y, (float)sum.z}, t};
        if (i + 1 < mesh->triangle_count && pieces[i + 1].key == pieces[i].key)
            continue;
        twill_tree_order(b->order + first, i + 1 - first, PATCH_TRIANGLES);
        for (; first <= i; first += runs[count++].count)
            runs[count] =
                (run){first, i + 1 - first < PATCH_TRIANGLES ? i + 1 - first : PATCH_TRIANGLES};
    }
    return count;
}

/* The first triangle on each edge stands for it. */
static void share_out_sides(const builder *b, keyed *sides) {
    uint32_t count = 3 * b->mesh->triangle_count;
    for (uint32_t i = 0; i < count; i++) {
        uint64_t from = triangle_at(b, i / 3)[i % 3];
        uint64_t to = triangle_at(b, i / 3)[(i + 1) % 3];
        sides[i] = (keyed){from < to ? from << 32 | to : to << 32 | from, i / 3, i % 3};
    }
    twill_sort(sides, sides + count, count);
    for (uint32_t i = 0; i < count; i++) {
        bool alone = i + 1 == count || sides[i].key != sides[i + 1].key;
        if (i == 0 || sides[i].key != sides[i - 1].key)
            b->owned_sides[sides[i].item] |= (uint8_t)((alone ? 9U : 1U) << sides[i].extra);
    }
}

static uint32_t find(const uint32_t *vertices, uint32_t count, uint32_t vertex) {
    uint32_t at = 0;
    while (at < count && vertices[at] != vertex)
        at++;
    return at;
}

/* Lists a run's vertices, each once, and says how many there are. */
static uint32_t list_vertices(const builder *b, run r, uint32_t vertices[3 * PATCH_TRIANGLES]) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < 3 * r.count; i++) {
        uint32_t vertex = triangle_at(b, r.first + i / 3)[i % 3];
        if (find(vertices, count, vertex) == count)
            vertices[count++] = vertex;
    }
    return count;
}

static bool fits(const builder *b, run r) {
    uint32_t vertices[3 * PATCH_TRIANGLES];
    uint32_t edges = 0;
    for (uint32_t i = 0; i < 3 * r.count; i++)
        edges += b->owned_sides[r.first + i / 3] >> i % 3 & 1U;
    return edges <= FEATURES - FIRST_EDGE && list_vertices(b, r, vertices) <= BLOCK;
}

static void add_run(builder *b, run r) {
    if (!fits(b, r)) {
        add_run(b, (run){r.first, r.count / 2});
        add_run(b, (run){r.first + r.count / 2, r.count - r.count / 2});
        return;
    }
    sited *site = &b->run_order[b->run_count];
    *site = (sited){{0, 0, 0}, b->run_count};
    for (uint32_t i = 0; i < 3 * r.count; i++)
        site->at[i % 3] += b->order[r.first + i / 3].at[i % 3] / (float)r.count;
    b->runs[b->run_count++] = r;
}

static void add_feature(patch *p, uint32_t feature, uint32_t a, uint32_t b, uint32_t c) {
    p->corners[feature][0] = (uint8_t)a;
    p->corners[feature][1] = (uint8_t)b;
    p->corners[feature][2] = (uint8_t)c;
    uint32_t slots = 1U << a | 1U << b | 1U << c;
    for (uint32_t four = 0; four < 4; four++)
        for (uint32_t set = 1; slots >> 4 * four & 15 && set < 16; set++)
            p->touching[four][set] |= slots >> 4 * four & set ? bit(feature) : 0;
}

/* The vertices that no earlier patch has become this one's, and take the first slots. */
static void place_vertices(patchwork *s, uint32_t index, const uint32_t *vertices, uint32_t count) {
    patch *p = &s->patches[index];
    for (uint32_t i = 0; i < count; i++) {
        if (s->feature_of[vertices[i]] != NONE)
            continue;
        uint32_t slot = p->owned_vertices++;
        s->feature_of[vertices[i]] = index * FEATURES + slot;
        p->vertices[slot] = ref_of(vertices[i]);
        add_feature(p, slot, slot, slot, slot);
    }
    p->vertex_count = p->owned_vertices;
    for (uint32_t i = 0; i < count; i++)
        if (s->feature_of[vertices[i]] / FEATURES != index)
            p->vertices[p->vertex_count++] = ref_of(vertices[i]);
    for (uint32_t slot = 0; slot < BLOCK; slot++) {
        p->vertices[slot] = p->vertices[slot < count ? slot : 0];
        s->refs[index / BLOCK].slots[slot][index % BLOCK] = p->vertices[slot];
    }
}

static void make_patch(const builder *b, run r, patchwork *s, uint32_t index) {
    uint32_t vertices[3 * PATCH_TRIANGLES];
    place_vertices(s, index, vertices, list_vertices(b, r, vertices));
    patch *p = &s->patches[index];
    p->triangle_count = r.count;
    uint32_t edge = FIRST_EDGE;
    uint32_t unclaimed = first_bits(p->owned_vertices);
    for (uint32_t t = 0; t < r.count; t++) {
        uint32_t slots[3];
        for (uint32_t k = 0; k < 3; k++)
            slots[k] = find(p->vertices, BLOCK, ref_of(triangle_at(b, r.first + t)[k]));
        p->triangles[t] = b->order[r.first + t].item;
        add_feature(p, FIRST_TRIANGLE + t, slots[0], slots[1], slots[2]);
        for (uint32_t k = 0; k < 3; k++) {
            vec3 side =
                vec3_sub(record_xyz(b->mesh->points[triangle_at(b, r.first + t)[k]]),
                         record_xyz(b->mesh->points[triangle_at(b, r.first + t)[(k + 1) % 3]]));
            p->longest = real_max(p->longest, vec3_length(side));
            bool owned = b->owned_sides[r.first + t] >> k & 1;
            p->rim |= (uint64_t)(b->owned_sides[r.first + t] >> (3 + k) & 1) << (BLOCK * k + t);
            p->edges[t][k] = (uint8_t)(owned ? edge : NO_FEATURE);
            if (owned)
                add_feature(p, edge++, slots[k], slots[(k + 1) % 3], slots[(k + 1) % 3]);
            p->standing |= (uint64_t)(unclaimed >> slots[k] & 1) << (BLOCK * k + t);
            unclaimed &= ~(1U << slots[k]);
        }
    }
}

static bool reserve(heap *from, uint32_t vertex_count, uint32_t patch_count, patchwork *s) {
    *s = (patchwork){vertex_count, patch_count, TAKE(from, patch, patch_count),
                     TAKE(from, patch_refs, blocks_for(patch_count)),
                     TAKE(from, uint32_t, vertex_count)};
    if (!s->patches || !s->refs || !s->feature_of) {
        twill_patches_release(from, s);
        return false;
    }
    memset(s->feature_of, 0xFF, vertex_count * sizeof *s->feature_of);
    return true;
}

static bool build(heap *from, builder *b, keyed *sides, patchwork *made) {
    sort_by_piece(b->mesh, b->sets, sides);
    const uint32_t count = order_triangles(b, sides, b->uncut);
    share_out_sides(b, sides);
    for (uint32_t i = 0; i < count; i++)
        add_run(b, b->uncut[i]);
    twill_tree_order(b->run_order, b->run_count, 1);
    if (!reserve(from, b->mesh->vertex_count, b->run_count, made))
        return false;
    for (uint32_t i = 0; i < b->run_count; i++)
        make_patch(b, b->runs[b->run_order[i].item], made, i);
    return true;
}

bool twill_patches_build(heap *from, const mesh_view *mesh, patchwork *made) {
    heap scratch = twill_heap(&from->allocator, from->lock);
    uint32_t count = mesh->triangle_count;
    /* Five triangles always fit, so a run is cut into four at most. */
    uint32_t most_runs = 4 * (count / PATCH_TRIANGLES + count / (2 * PATCH_TRIANGLES) + 1);
    builder b = {.mesh = mesh,
                 .order = TAKE(&scratch, sited, count),
                 .sets = TAKE(&scratch, uint32_t, 2 * (size_t)mesh->vertex_count),
                 .uncut = TAKE(&scratch, run, most_runs),
                 .runs = TAKE(&scratch, run, most_runs),
                 .run_order = TAKE(&scratch, sited, most_runs),
                 .owned_sides = TAKE(&scratch, uint8_t, count)};
    keyed *sides = TAKE(&scratch, keyed, 6 * (size_t)count);
    bool built = !scratch.failed && build(from, &b, sides, made);
    twill_heap_release(&scratch);
    return built;
}

void twill_patches_release(heap *to, patchwork *s) {
    twill_heap_give_back(to, s->patches);
    twill_heap_give_back(to, s->refs);
    twill_heap_give_back(to, s->feature_of);
    *s = (patchwork){0};
}

bool twill_patches_of_edges(heap *from, uint32_t vertex_count, const uint32_t *ends, uint32_t count,
                            patchwork *made) {
    if (!reserve(from, vertex_count, count, made))
        return false;
    for (uint32_t i = 0; i < count; i++, ends += 2) {
        place_vertices(made, i, ends, ends[0] == ends[1] ? 1 : 2);
        if (ends[0] != ends[1])
            add_feature(&made->patches[i], FIRST_EDGE, 0, 1, 1);
    }
    return true;
}

bool twill_fans_build(heap *from, const mesh_view *mesh, adjacency *made) {
    const uint32_t count = 3 * mesh->triangle_count;
    made->items = TAKE(from, uint32_t, count);
    made->starts = TAKE(from, uint32_t, mesh->vertex_count + 2);
    if (!made->items || !made->starts)
        return false;
    for (uint32_t i = 0; i < count; i++)
        made->starts[mesh->triangles[i] + 2]++;
    for (uint32_t v = 0; v < mesh->vertex_count; v++)
        made->starts[v + 2] += made->starts[v + 1];
    for (uint32_t i = 0; i < count; i++)
        made->items[made->starts[mesh->triangles[i] + 1]++] = i / 3;
    return true;
}

/* Counts each edge at both its ends, or lists it there once they are counted. */
static void visit_edges(const patchwork *s, const adjacency *rings) {
    for (const patch *p = s->patches; p < s->patches + s->patch_count; p++) {
        for (uint64_t left = features_at(p, ALL_LANES) & EDGE_FEATURES; left;) {
            const uint32_t edge = take_bit(&left);
            for (uint32_t k = 0; k < 2; k++) {
                if (rings->items)
                    rings->items[rings->starts[feature_vertex(p, edge, k) + 1]++] =
                        feature_vertex(p, edge, !k);
                else
                    rings->starts[feature_vertex(p, edge, k) + 2]++;
            }
        }
    }
}

bool twill_rings_build(heap *from, const patchwork *s, adjacency *made) {
    *made = (adjacency){NULL, TAKE(from, uint32_t, s->vertex_count + 2)};
    if (!made->starts)
        return false;
    visit_edges(s, made);
    for (uint32_t v = 0; v < s->vertex_count; v++)
        made->starts[v + 2] += made->starts[v + 1];
    made->items = TAKE(from, uint32_t, made->starts[s->vertex_count + 1]);
    if (made->items)
        visit_edges(s, made);
    return made->items != NULL;
}

void twill_list_corners(const patchwork *s, triangle_refs *corners) {
    for (uint32_t i = 0; i < s->patch_count; i++) {
        const patch *p = &s->patches[i];
        for (uint32_t t = 0; t < PATCH_TRIANGLES; t++)
            for (uint32_t k = 0; k < 3; k++)
                corners[i / BLOCK].corners[t][k][i % BLOCK] =
                    ref_of(feature_vertex(p, FIRST_TRIANGLE + t % p->triangle_count, k));
    }
}

typedef struct fitting {
    const patchwork *patchwork;
    const record *points;
    const contact_kernels *kernels;
    box_tree *tree;
} fitting;

static void fit_blocks(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    (void)worker;
    const fitting *f = context;
    for (uint32_t b = begin; b < end; b++)
        f->kernels->bound_patches(f->points, &f->patchwork->refs[b], &f->tree->blocks[b]);
}

void twill_patches_fit(const patchwork *s, const record *points, const contact_kernels *kernels,
                       team *crew, uint32_t worker, box_tree *tree) {
    fitting f = {s, points, kernels, tree};
    twill_team_for(crew, worker, blocks_for(s->patch_count), FIT_GRAIN, fit_blocks, &f);
    twill_tree_fit(tree);
}
