/* Real meshes split their seams and mix their winding. Drawn as they are, they would show creases
 * and patches of the wrong side that the cloth does not have. */
#include "cli/render/surface.h"

#include <stdlib.h>
#include <string.h>

typedef struct sorted {
    uint32_t key[3];
    uint32_t index;
} sorted;

static int compare(const void *left, const void *right) {
    const sorted *a = left;
    const sorted *b = right;
    for (int k = 0; k < 3; k++) {
        if (a->key[k] != b->key[k]) {
            return a->key[k] < b->key[k] ? -1 : 1;
        }
    }
    return (a->index > b->index) - (a->index < b->index);
}

static bool same_key(const sorted *a, const sorted *b) {
    return memcmp(a->key, b->key, sizeof a->key) == 0;
}

static void find_twins(pool *scratch, surface *face) {
    sorted *points = NEW(scratch, sorted, face->vertex_count);
    for (uint32_t i = 0; i < face->vertex_count; i++) {
        float position[3];
        store3(position, 0, add(load3(face->positions, i), (vec3){0, 0, 0})); /* -0 becomes 0 */
        memcpy(points[i].key, position, sizeof position);
        points[i].index = i;
    }
    qsort(points, face->vertex_count, sizeof *points, compare);
    for (uint32_t i = 0, first = 0; i < face->vertex_count; i++) {
        first = same_key(&points[i], &points[first]) ? first : i;
        face->twins[points[i].index] = points[first].index;
    }
}

static uint32_t next_corner(uint32_t corner) {
    return corner % 3 == 2 ? corner - 2 : corner + 1;
}

/* For the edge that starts at each corner, the corner that starts it in the next triangle. */
static uint32_t *pair_edges(pool *scratch, const surface *face) {
    uint32_t count = 3 * face->triangle_count;
    sorted *edges = NEW(scratch, sorted, count);
    uint32_t *other = NEW(scratch, uint32_t, count);
    for (uint32_t k = 0; k < count; k++) {
        uint32_t a = face->twins[face->triangles[k]];
        uint32_t b = face->twins[face->triangles[next_corner(k)]];
        edges[k] = (sorted){{a < b ? a : b, a < b ? b : a, 0}, k};
        other[k] = k;
    }
    qsort(edges, count, sizeof *edges, compare);
    for (uint32_t k = 0; k + 1 < count; k++) {
        if (same_key(&edges[k], &edges[k + 1])) {
            other[edges[k].index] = edges[k + 1].index;
            other[edges[k + 1].index] = edges[k].index;
            k++;
        }
    }
    return other;
}

/* Gives each triangle joined to the first in the queue a sign of 1 or -1. Returns their number. */
static uint32_t spread_signs(const surface *face, const uint32_t *other, int *signs,
                             uint32_t *queue) {
    uint32_t count = 1;
    signs[queue[0]] = 1;
    for (uint32_t head = 0; head < count; head++) {
        for (uint32_t k = 3 * queue[head]; k < 3 * queue[head] + 3; k++) {
            uint32_t neighbour = other[k] / 3;
            if (signs[neighbour] == 0) {
                bool clash =
                    face->twins[face->triangles[k]] == face->twins[face->triangles[other[k]]];
                signs[neighbour] = clash ? -signs[k / 3] : signs[k / 3];
                queue[count++] = neighbour;
            }
        }
    }
    return count;
}

/* Each piece keeps the winding that most of its triangles have. */
static void orient(pool *scratch, surface *face) {
    const uint32_t *other = pair_edges(scratch, face);
    int *signs = NEW(scratch, int, face->triangle_count);
    uint32_t *piece = NEW(scratch, uint32_t, face->triangle_count);
    for (uint32_t t = 0; t < face->triangle_count; t++) {
        piece[0] = t;
        uint32_t count = signs[t] ? 0 : spread_signs(face, other, signs, piece);
        int vote = 0;
        for (uint32_t i = 0; i < count; i++) {
            vote += signs[piece[i]];
        }
        for (uint32_t i = 0; i < count; i++) {
            uint32_t *corners = &face->triangles[3 * (size_t)piece[i]];
            if ((signs[piece[i]] < 0) != (vote < 0)) {
                uint32_t swapped = corners[1];
                corners[1] = corners[2];
                corners[2] = swapped;
            }
        }
    }
}

void surface_connect(pool *memory, surface *face, const uint32_t *triangles) {
    size_t corners = 3 * (size_t)face->triangle_count;
    face->triangles = memcpy(NEW(memory, uint32_t, corners), triangles, corners * sizeof(uint32_t));
    face->twins = NEW(memory, uint32_t, face->vertex_count);
    face->normals = NEW(memory, float, 3 * (size_t)face->vertex_count);
    pool scratch = pool_in(memory->ctx);
    find_twins(&scratch, face);
    orient(&scratch, face);
    pool_free(&scratch);
}

void surface_find_normals(surface *face) {
    float *normals = face->normals;
    memset(normals, 0, 3 * (size_t)face->vertex_count * sizeof(float));
    for (size_t t = 0; t < face->triangle_count; t++) {
        vec3 area = area_vector(face->positions, &face->triangles[3 * t]);
        for (size_t k = 3 * t; k < 3 * t + 3; k++) {
            uint32_t vertex = face->twins[face->triangles[k]];
            store3(normals, vertex, add(load3(normals, vertex), area));
        }
    }
    for (uint32_t i = 0; i < face->vertex_count; i++) {
        store3(normals, i, unit(load3(normals, face->twins[i])));
    }
}
