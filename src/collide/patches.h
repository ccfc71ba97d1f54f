/* A triangle mesh cut into patches, which are the leaves of its tree.
 *
 * A feature is a vertex, a triangle or an edge. One patch owns each, so that each pair of features
 * is met once. A patch numbers its features so that a set of them is one word, and a feature's
 * number in the whole surface is FEATURES times its patch plus that. */
#ifndef TWILL_COLLIDE_PATCHES_H
#define TWILL_COLLIDE_PATCHES_H

#include "bake/pattern.h"
#include "collide/tree.h"
#include "kernels/bits.h"
#include "parallel/team.h"

enum {
    FIRST_TRIANGLE = 16,
    FIRST_EDGE = 32,
    FEATURES = 64,
    NO_FEATURE = 255
};

#define VERTEX_FEATURES 0x000000000000FFFFULL
#define TRIANGLE_FEATURES 0x00000000FFFF0000ULL
#define EDGE_FEATURES 0xFFFFFFFF00000000ULL

/* The corners and sides of triangles are held in sets as bit BLOCK k + t, for the kth of triangle
 * t. */
typedef struct patch {
    record_ref vertices[BLOCK]; /* the owned ones first; spare slots repeat the first */
    uint64_t touching[4][16]; /* for each four slots, the features that use any of a set of them */
    uint8_t corners[FEATURES][3];        /* each feature's slots; a shorter one repeats its last */
    uint8_t edges[PATCH_TRIANGLES][3];   /* that a triangle's sides stand for, or NO_FEATURE */
    uint32_t triangles[PATCH_TRIANGLES]; /* their numbers in the mesh */
    uint32_t vertex_count, owned_vertices, triangle_count;
    uint64_t standing; /* the corners that stand for the owned vertices */
    uint64_t rim;      /* the sides that are in no other triangle */
    real longest;      /* m, its longest edge when it was built */
} patch;

typedef struct patchwork {
    uint32_t vertex_count, patch_count;
    patch *patches;
    patch_refs *refs;     /* for each block of patches */
    uint32_t *feature_of; /* each vertex's; NONE if it is in no triangle */
} patchwork;

typedef struct mesh_view {
    const record *points;
    uint32_t vertex_count;
    const uint32_t *triangles; /* three vertices each */
    uint32_t triangle_count;   /* at least 1 */
} mesh_view;

/* What is at vertex v is items[starts[v]] to items[starts[v + 1] - 1]. */
typedef struct adjacency {
    uint32_t *items, *starts;
} adjacency;

/* They list the triangles at each vertex, and its neighbours. False if memory ran out; what was
 * taken is in `made` all the same. */
bool twill_fans_build(heap *from, const mesh_view *mesh, adjacency *made);
bool twill_rings_build(heap *from, const patchwork *s, adjacency *made);

/* False if memory ran out, with nothing kept. */
bool twill_patches_build(heap *from, const mesh_view *mesh, patchwork *made);
void twill_patches_release(heap *to, patchwork *s);

/* A patch for each edge, and no triangles. An edge from a vertex to itself is that vertex alone. */
bool twill_patches_of_edges(heap *from, uint32_t vertex_count, const uint32_t *ends, uint32_t count,
                            patchwork *made);

/* `corners` has room for each block of patches. */
void twill_list_corners(const patchwork *s, triangle_refs *corners);

/* Fits a tree, reserved for this surface, around its patches. */
void twill_patches_fit(const patchwork *s, const record *points, const contact_kernels *kernels,
                       team *crew, uint32_t worker, box_tree *tree);

static inline uint32_t corner_count(uint32_t feature) {
    uint32_t local = feature % FEATURES;
    return local < FIRST_TRIANGLE ? 1 : local < FIRST_EDGE ? 3 : 2;
}

static inline uint32_t feature_vertex(const patch *p, uint32_t feature, uint32_t corner) {
    return index_of(p->vertices[p->corners[feature % FEATURES][corner]]);
}

/* The features that use any of a set of slots. */
static inline uint64_t features_at(const patch *p, uint32_t slots) {
    return p->touching[0][slots & 15] | p->touching[1][slots >> 4 & 15] |
           p->touching[2][slots >> 8 & 15] | p->touching[3][slots >> 12 & 15];
}

#endif
