#include "collide/neighbours.h"

#include "base/sort.h"
#include "base/tuning.h"

#include <string.h>

/* What the triangles at one vertex add up to. */
typedef struct fan {
    real angle;
    uint32_t rims; /* sides that no side runs back along */
} fan;

/* The series of 2 asin(c/2). It is 1% short at a right angle. */
static real angle_between(vec3 a, vec3 b) {
    real chord = vec3_length(vec3_sub(vec3_unit(a), vec3_unit(b)));
    real squared = chord * chord;
    return chord * (1 + squared * (REAL(1.0 / 24) + squared * REAL(3.0 / 640)));
}

static uint32_t corner_after(const mesh_view *mesh, uint32_t corner, uint32_t steps) {
    return mesh->triangles[corner - corner % 3 + (corner + steps) % 3];
}

static void sum_fans(const mesh_view *mesh, keyed *sides, fan *fans) {
    uint32_t count = 3 * mesh->triangle_count;
    for (uint32_t i = 0; i < count; i++) {
        uint64_t from = mesh->triangles[i];
        uint64_t to = corner_after(mesh, i, 1);
        vec3 here = record_xyz(mesh->points[from]);
        fans[from].angle +=
            angle_between(vec3_sub(record_xyz(mesh->points[to]), here),
                          vec3_sub(record_xyz(mesh->points[corner_after(mesh, i, 2)]), here));
        sides[i] = (keyed){from < to ? from << 32 | to : to << 32 | from, i, from < to};
    }
    twill_sort(sides, sides + count, count);
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        while (end < count && sides[end].key == sides[first].key)
            end++;
        if (end - first == 2 && sides[first].extra != sides[first + 1].extra)
            continue;
        /* Where three triangles meet, or two that face opposite ways, there is no plain rim. */
        uint32_t rims = end - first == 1 ? 1 : 3;
        fans[sides[first].key >> 32].rims += rims;
        fans[(uint32_t)sides[first].key].rims += rims;
    }
}

/* Patches are cut by position, so one may hold parts of two plies. */
static bool is_one_piece(const patch *p) {
    uint32_t reached = 1;
    for (uint32_t round = 0; round < p->triangle_count; round++) {
        for (uint64_t left = features_at(p, reached) & TRIANGLE_FEATURES; left;) {
            const uint8_t *slots = p->corners[take_bit(&left)];
            reached |= 1U << slots[0] | 1U << slots[1] | 1U << slots[2];
        }
    }
    return reached == first_bits(p->vertex_count);
}

static bool is_plain(const patch *p, const fan *fans) {
    bool plain = is_one_piece(p);
    for (uint32_t slot = 0; slot < p->vertex_count; slot++) {
        fan f = fans[index_of(p->vertices[slot])];
        plain &= f.rims == 0 || (f.rims == 2 && f.angle < TUNED(notch_angle));
    }
    return plain;
}

/* Says whether there was room. */
static bool add_neighbour(neighbourhood *around, uint32_t other) {
    uint32_t at = 0;
    if (is_neighbour(around, other, &at))
        return true;
    if (around->patches[BLOCK - 2] != NONE)
        return false;
    memmove(around->patches + at + 1, around->patches + at, (BLOCK - 1 - at) * sizeof other);
    around->patches[at] = other;
    return true;
}

/* The uses of one vertex. Each has a patch, and whether that is plain. */
static void join_at_vertex(const keyed *uses, uint32_t count, neighbourhood *around) {
    for (uint32_t i = 0; i < count; i++) {
        neighbourhood *own = &around[uses[i].item];
        for (uint32_t j = 0; j < count && own->plain; j++)
            own->plain = uses[j].extra && add_neighbour(own, uses[j].item);
    }
}

static void join_patches(const patchwork *s, const fan *fans, keyed *uses, neighbourhood *around) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < s->patch_count; i++) {
        const patch *p = &s->patches[i];
        memset(around[i].patches, 0xFF, sizeof around[i].patches);
        around[i].plain = is_plain(p, fans);
        for (uint32_t slot = 0; slot < p->vertex_count; slot++)
            uses[count++] = (keyed){p->vertices[slot], i, around[i].plain};
    }
    twill_sort(uses, uses + count, count);
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        while (end < count && uses[end].key == uses[first].key)
            end++;
        join_at_vertex(uses + first, end - first, around);
    }
}

static void list_corners(const patchwork *s, triangle_refs *corners) {
    for (uint32_t i = 0; i < s->patch_count; i++) {
        const patch *p = &s->patches[i];
        for (uint32_t t = 0; t < PATCH_TRIANGLES; t++)
            for (uint32_t k = 0; k < 3; k++)
                corners[i / BLOCK].corners[t][k][i % BLOCK] =
                    ref_of(feature_vertex(p, FIRST_TRIANGLE + t % p->triangle_count, k));
    }
}

bool twill_neighbours_build(heap *from, const mesh_view *mesh, const patchwork *s,
                            neighbours *made) {
    made->around = TAKE(from, neighbourhood, s->patch_count);
    made->corners = TAKE(from, triangle_refs, blocks_for(s->patch_count));
    heap scratch = twill_heap(&from->allocator, from->lock);
    fan *fans = TAKE(&scratch, fan, mesh->vertex_count);
    keyed *sorted = TAKE(&scratch, keyed, 6 * (size_t)mesh->triangle_count);
    bool built = made->around && made->corners && !scratch.failed;
    if (built) {
        sum_fans(mesh, sorted, fans);
        join_patches(s, fans, sorted, made->around);
        list_corners(s, made->corners);
    }
    twill_heap_release(&scratch);
    return built;
}
