#include "collide/patches.h"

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
    sited *order; /* of the triangles */
    run *runs;
    sited *run_order;
    uint32_t run_count;
    uint8_t *owned_sides; /* for each triangle, bit k if it stands for side k, and 3 + k if alone */
} builder;

static const uint32_t *triangle_at(const builder *b, uint32_t position) {
    return b->mesh->triangles + 3 * (size_t)b->order[position].item;
}

static void order_triangles(const builder *b) {
    const mesh_view *mesh = b->mesh;
    for (uint32_t t = 0; t < mesh->triangle_count; t++) {
        vec3 sum = {0, 0, 0};
        for (uint32_t k = 0; k < 3; k++)
            sum = vec3_add(sum, record_xyz(mesh->points[mesh->triangles[3 * t + k]]));
        b->order[t] = (sited){{(float)sum.x, (float)sum.y, (float)sum.z}, t};
    }
    twill_tree_order(b->order, mesh->triangle_count, PATCH_TRIANGLES);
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
    p->rest = box_at(record_xyz(b->mesh->points[index_of(p->vertices[0])]));
    for (uint32_t slot = 0; slot < BLOCK; slot++)
        p->rest = box_with(p->rest, record_xyz(b->mesh->points[index_of(p->vertices[slot])]));
    uint32_t edge = FIRST_EDGE;
    uint32_t unclaimed = first_bits(p->owned_vertices);
    for (uint32_t t = 0; t < r.count; t++) {
        uint32_t slots[3];
        for (uint32_t k = 0; k < 3; k++)
            slots[k] = find(p->vertices, BLOCK, ref_of(triangle_at(b, r.first + t)[k]));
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
    uint32_t count = b->mesh->triangle_count;
    order_triangles(b);
    share_out_sides(b, sides);
    for (uint32_t first = 0; first < count; first += PATCH_TRIANGLES)
        add_run(b, (run){first, count - first < PATCH_TRIANGLES ? count - first : PATCH_TRIANGLES});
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
    uint32_t most_runs = 4 * (count / PATCH_TRIANGLES + 1);
    builder b = {.mesh = mesh,
                 .order = TAKE(&scratch, sited, count),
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
