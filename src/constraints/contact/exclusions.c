/* Bakes the pairs of a pattern's own features that never meet: those with a common vertex, and
 * those that a stitch holds together. Also finds the patches that are one plain piece of surface,
 * which cannot meet itself while all its triangles face much the same way. */
#include "base/sort.h"
#include "constraints/contact/seams.h"

typedef struct baker {
    heap scratch;
    const pattern_contact *shared;
    const contact_kernels *kernels;
    box_tree tree; /* around the rest shape */
    keyed *pairs;  /* of patches that may have an exclusion, both ways round */
    uint32_t count;
    bool *plain;      /* for each patch */
    uint32_t *listed; /* for each patch, 1 more than the last that it was listed with */
} baker;

/* The series of 2 asin(c/2). It is 1% short at a right angle. */
static real angle_between(vec3 a, vec3 b) {
    real chord = vec3_length(vec3_sub(vec3_unit(a), vec3_unit(b)));
    real squared = chord * chord;
    return chord * (1 + squared * (REAL(1.0 / 24) + squared * REAL(3.0 / 640)));
}

/* Whether the triangles at a particle are one fan, all wound alike, that is closed or has no notch
 * whose sides could overlap without turning. A rim that turns inward by 15 degrees at each vertex
 * cannot close within three patches. The sides of a notch in a seam do not meet in any case. */
static bool is_plain_at(const pattern_contact *shared, uint32_t particle) {
    const twill_pattern *pattern = shared->pattern;
    const uint32_t *first = shared->fans.items + shared->fans.starts[particle];
    const uint32_t count = shared->fans.starts[particle + 1] - shared->fans.starts[particle];
    uint32_t sides[BLOCK][2];
    if (count > BLOCK)
        return false;
    real angle = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t *corners = pattern->triangles[first[i]];
        const uint32_t k = corners[0] == particle ? 0 : corners[1] == particle ? 1 : 2;
        sides[i][0] = corners[(k + 1) % 3];
        sides[i][1] = corners[(k + 2) % 3];
        const vec3 here = record_xyz(pattern->rest[particle]);
        angle += angle_between(vec3_sub(record_xyz(pattern->rest[sides[i][0]]), here),
                               vec3_sub(record_xyz(pattern->rest[sides[i][1]]), here));
    }
    uint32_t joined = 0;
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t j = 0; j < count; j++) {
            joined += sides[i][1] == sides[j][0];
            if (i != j && (sides[i][0] == sides[j][0] || sides[i][1] == sides[j][1]))
                return false;
        }
    return joined == count || (joined + 1 == count && (angle < REAL(195 * 3.14159265 / 180) ||
                                                       is_stitched(shared, particle)));
}

/* Patches are cut by position, so one may hold parts of two plies. */
static bool is_plain(const pattern_contact *shared, const patch *p) {
    uint32_t reached = 1;
    for (uint32_t round = 0; round < p->triangle_count; round++) {
        for (uint64_t left = features_at(p, reached) & TRIANGLE_FEATURES; left;) {
            const uint8_t *slots = p->corners[take_bit(&left)];
            reached |= 1U << slots[0] | 1U << slots[1] | 1U << slots[2];
        }
    }
    bool plain = reached == first_bits(p->vertex_count);
    for (uint32_t slot = 0; plain && slot < p->vertex_count; slot++)
        plain = is_plain_at(shared, index_of(p->vertices[slot]));
    return plain;
}

static void list_near(baker *b, uint32_t index, box around) {
    const box sweep[2] = {around, around};
    tree_walk walk;
    twill_tree_walk(&walk, b->kernels, (moving_tree){&b->tree, &b->tree, NULL}, sweep, 0);
    for (uint32_t other = 0; twill_tree_next(&walk, &other);) {
        if (b->listed[other] == index + 1 ||
            !RESERVE(&b->scratch, b->pairs, 2 * ((size_t)b->count + 2)))
            continue;
        b->listed[other] = index + 1;
        b->pairs[b->count++].key = (uint64_t)index << 32 | other;
        b->pairs[b->count++].key = (uint64_t)other << 32 | index;
    }
}

static void list_pairs(baker *b, uint32_t index) {
    const twill_pattern *pattern = b->shared->pattern;
    const patch *p = &b->shared->patchwork.patches[index];
    for (uint32_t slot = 0; slot < p->vertex_count; slot++) {
        const uint32_t particle = index_of(p->vertices[slot]);
        list_near(b, index, box_at(record_xyz(pattern->rest[particle])));
        uint32_t sewn[MOST_SEWN];
        for (uint32_t n = twill_list_sewn(b->shared, particle, sewn); n-- > 0;)
            list_near(b, index,
                      box_grow(box_at(record_xyz(pattern->rest[sewn[n]])),
                               TUNED(seam_reach) * pattern->edge));
    }
}

/* Says whether anything is excluded. */
static bool fill_exclusion(const baker *from, uint32_t index, exclusion *x) {
    const pattern_contact *shared = from->shared;
    uint32_t common = 0;
    const patch *own = &shared->patchwork.patches[index];
    const patch *other = &shared->patchwork.patches[x->patch];
    uint32_t any = 0;
    for (uint32_t i = 0; i < own->vertex_count; i++) {
        const uint32_t a = index_of(own->vertices[i]);
        for (uint32_t j = 0; j < other->vertex_count; j++) {
            const uint32_t b = index_of(other->vertices[j]);
            common += a == b;
            if (a == b || twill_are_sewn(shared, a, b))
                x->slots[i] |= (uint16_t)(1U << j);
        }
        any |= x->slots[i];
    }
    /* Two that have only a corner in common could be folded over each other there. */
    const real turn = common > 1 ? TUNED(plain_turn) : common ? TUNED(flat_turn) * 2 : 0;
    x->smooth = from->plain[index] && from->plain[x->patch] ? turn * turn : 0;
    return any != 0;
}

static bool keep_exclusions(heap *from, const baker *b, pattern_contact *shared) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < b->count; i++) {
        const uint32_t index = (uint32_t)(b->pairs[i].key >> 32);
        exclusion x = {.patch = (uint32_t)b->pairs[i].key};
        if ((i > 0 && b->pairs[i].key == b->pairs[i - 1].key) || !fill_exclusion(b, index, &x))
            continue;
        if (!RESERVE(from, shared->exclusions, count + 1))
            return false;
        shared->exclusions[count++] = x;
        shared->exclusion_starts[index + 1] = count; /* each patch has one with itself */
    }
    return true;
}

bool twill_list_exclusions(heap *from, const contact_kernels *kernels, pattern_contact *shared) {
    const patchwork *s = &shared->patchwork;
    baker b = {
        .scratch = twill_heap(&from->allocator, from->lock), .shared = shared, .kernels = kernels};
    b.listed = TAKE(&b.scratch, uint32_t, s->patch_count);
    b.plain = TAKE(&b.scratch, bool, s->patch_count);
    bool made = b.listed && b.plain && twill_tree_reserve(&b.scratch, &b.tree, s->patch_count) &&
                RESERVE(from, shared->exclusion_starts, s->patch_count + 1);
    if (made)
        twill_patches_fit(s, shared->pattern->rest, kernels, NULL, 0, &b.tree);
    for (uint32_t i = 0; made && i < s->patch_count; i++) {
        b.plain[i] = is_plain(shared, &s->patches[i]);
        list_pairs(&b, i);
        made = !b.scratch.failed;
    }
    if (made)
        twill_sort(b.pairs, b.pairs + b.count, b.count);
    made = made && keep_exclusions(from, &b, shared);
    twill_heap_release(&b.scratch);
    return made;
}
