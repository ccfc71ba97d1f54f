/* Undoes crossings of cloth with cloth.
 *
 * The edges that pass through triangles lie along contours, each between two sheets. For each sheet
 * one face of the other is chosen as the right side, for the whole contour. The ends of its edges
 * that are on the wrong side are drawn back, and the rest keep their contact, so a contour only
 * shrinks. The side follows from, in this order:
 *
 *   - the order that the host has stated;
 *   - the smaller piece that the contour cuts off, which is the one that went through (Baraff,
 *     Witkin and Kass, Untangling Cloth, 2003);
 *   - the move that shortens the contour (Volino and Magnenat-Thalmann, 2006). */
#include "base/sets.h"
#include "base/sort.h"
#include "constraints/contact/recovery.h"
#include "constraints/contact/rows.h"
#include "constraints/contact/seams.h"

/* An edge of `other` through a triangle of `cloth`. */
typedef struct crossing {
    const contact_pair *found;
    uint32_t corners[3], ends[2];
    uint32_t triangle;
    uint32_t beside[2]; /* the triangles at the edge; the second may be NONE */
    uint32_t sheet;     /* of the edge: 0 or 1 */
    vec3 normal;        /* the triangle's */
    real heights[2];    /* of the ends, over it */
} crossing;

/* Sums over one contour. What comes in twos is for the edges of each sheet. */
typedef struct contour {
    real stated[2], cut[2]; /* votes for the other sheet's front */
    vec3 shortening;        /* the move of sheet 0 against sheet 1 */
    real alignment;         /* of the two sheets' normals */
    real count;
    bool sewn; /* a stitch holds it where it is */
} contour;

real twill_outward_side(const twill_pattern *pattern) {
    vec3 middle = {0, 0, 0};
    for (uint32_t t = 0; t < pattern->triangle_count; t++)
        middle = vec3_step(middle, 1 / (real)pattern->triangle_count,
                           record_xyz(pattern->rest[pattern->triangles[t][0]]));
    double volume = 0;
    for (uint32_t t = 0; t < pattern->triangle_count; t++) {
        vec3 arms[3];
        for (uint32_t k = 0; k < 3; k++)
            arms[k] = vec3_sub(record_xyz(pattern->rest[pattern->triangles[t][k]]), middle);
        volume += vec3_dot(vec3_cross(arms[0], arms[1]), arms[2]) / 2;
    }
    return volume < -pattern->info.area * pattern->edge / 4 ? -1 : 1;
}

static uint32_t numbered(const twill_cloth *cloth, uint32_t particle) {
    return cloth->contact->first + particle;
}

/* No two triangles of an island have one number. */
static uint64_t triangle_number(const twill_cloth *cloth, uint32_t triangle) {
    return (uint64_t)cloth->contact->first_triangle + triangle;
}

static void list_beside(const twill_cloth *cloth, crossing *x) {
    const adjacency *all = &cloth->contact->shared->fans;
    uint32_t count = 0;
    x->beside[1] = NONE;
    for (uint32_t i = all->starts[x->ends[0]]; i < all->starts[x->ends[0] + 1] && count < 2; i++) {
        const uint32_t *corners = cloth->pattern->triangles[all->items[i]];
        if (corners[0] == x->ends[1] || corners[1] == x->ends[1] || corners[2] == x->ends[1])
            x->beside[count++] = all->items[i];
    }
}

/* Says whether it counts. */
static bool describe(const contact_pair *found, crossing *x) {
    const patch *own = &patchwork_of(found->cloth)->patches[found->feature / FEATURES];
    const patch *other = &patchwork_of(found->other)->patches[found->other_feature / FEATURES];
    uint32_t all[5];
    for (uint32_t k = 0; k < 3; k++)
        all[k] = x->corners[k] = feature_vertex(own, found->feature, k);
    for (uint32_t k = 0; k < 2; k++)
        all[3 + k] = x->ends[k] = feature_vertex(other, found->other_feature, k);
    if (found->cloth == found->other && twill_is_let_through(found->cloth, all, 3, 5))
        return false;
    x->found = found;
    x->triangle = own->triangles[found->feature % FEATURES - FIRST_TRIANGLE];
    list_beside(found->other, x);
    x->sheet =
        triangle_number(found->other, x->beside[0]) > triangle_number(found->cloth, x->triangle);
    x->normal = vec3_unit(triangle_normal(found->cloth, x->triangle));
    const vec3 corner = vec3_add(start_point(found->cloth, x->corners[0]),
                                 place_sub(found->cloth->origin, found->other->origin));
    for (uint32_t k = 0; k < 2; k++)
        x->heights[k] =
            vec3_dot(x->normal, vec3_sub(start_point(found->other, x->ends[k]), corner));
    return true;
}

/* Where two particles are in the set of tangles, or the empty place where they would be. */
static uint64_t *find_tangle(const island_contact *rows, uint64_t a, uint64_t b, uint64_t *key) {
    *key = a < b ? a << 32 | b : b << 32 | a;
    uint32_t at = (uint32_t)(*key * 0x9E3779B97F4A7C15ULL >> 32) & rows->tangle_mask;
    while (rows->tangles[at] != 0 && rows->tangles[at] != *key)
        at = (at + 1) & rows->tangle_mask;
    return &rows->tangles[at];
}

bool twill_is_tangled(const island_contact *rows, const contact_pair *t) {
    uint64_t key = 0;
    for (uint32_t i = 0; i < t->own; i++)
        for (uint32_t j = t->own; t->cloth->contact->marks[t->particles[i]] & CROSSED && j < 4; j++)
            if (*find_tangle(rows, numbered(t->cloth, t->particles[i]),
                             numbered(t->other, t->particles[j]), &key))
                return true;
    return false;
}

/* Gives false when memory runs out. */
static bool mark_tangles(const island *isle, const crossing *all, uint32_t count) {
    island_contact *rows = contact_of(isle);
    uint32_t size = BLOCK;
    while (size < 12 * count)
        size *= 2;
    if (!RESERVE(&isle->memory->heap, rows->tangles, size))
        return false;
    rows->tangle_mask = size - 1;
    memset(rows->tangles, 0, size * sizeof *rows->tangles);
    for (const crossing *x = all; x < all + count; x++) {
        const contact_pair *t = x->found;
        for (uint32_t k = 0; k < 6; k++) {
            uint64_t key = 0;
            uint64_t *at = find_tangle(rows, numbered(t->cloth, x->corners[k % 3]),
                                       numbered(t->other, x->ends[k / 3]), &key);
            *at = key;
            set_marks(t->cloth, x->corners[k % 3], CROSSED);
            set_marks(t->other, x->ends[k / 3], CROSSED);
        }
        t->cloth->contact->crossings++;
        t->other->contact->crossings += t->other != t->cloth;
    }
    return true;
}

/* Two triangles meet along a piece of a contour, which has a crossing at each end. */
static void join_contours(const crossing *all, uint32_t count, keyed *pieces,
                          uint32_t *contour_of) {
    uint32_t made = 0;
    for (uint32_t i = 0; i < count; i++) {
        contour_of[i] = i;
        const uint64_t a = triangle_number(all[i].found->cloth, all[i].triangle);
        for (uint32_t k = 0; k < 2 && all[i].beside[k] != NONE; k++) {
            const uint64_t b = triangle_number(all[i].found->other, all[i].beside[k]);
            pieces[made++] = (keyed){a < b ? a << 32 | b : b << 32 | a, i, 0};
        }
    }
    twill_sort(pieces, pieces + made, made);
    for (uint32_t i = 1; i < made; i++)
        if (pieces[i].key == pieces[i - 1].key)
            join_sets(contour_of, pieces[i].item, pieces[i - 1].item);
}

/* Joins the particles by stitches, and by the edges that do not go through. `cuts` has a word for
 * each patch. */
static void join_pieces(const twill_cloth *cloth, const crossing *all, uint32_t count,
                        uint32_t *cuts, uint32_t *sets) {
    const patchwork *s = patchwork_of(cloth);
    memset(cuts, 0, s->patch_count * sizeof *cuts);
    for (const crossing *x = all; x < all + count; x++)
        if (x->found->other == cloth)
            cuts[x->found->other_feature / FEATURES] |= 1U << x->found->other_feature % FIRST_EDGE;
    for (uint32_t i = 0; i < s->patch_count; i++) {
        const patch *p = &s->patches[i];
        for (uint64_t left =
                 features_at(p, ALL_LANES) & EDGE_FEATURES & ~((uint64_t)cuts[i] << FIRST_EDGE);
             left;) {
            const uint32_t edge = take_bit(&left);
            join_sets(sets, numbered(cloth, feature_vertex(p, edge, 0)),
                      numbered(cloth, feature_vertex(p, edge, 1)));
        }
    }
    for (uint32_t k = 0; k < cloth->pattern->stitch_count; k++)
        join_sets(sets, numbered(cloth, cloth->pattern->stitches[k].particle),
                  numbered(cloth, cloth->pattern->stitches[k].a));
}

/* Gives each particle the size of its piece. A pin cannot have gone through, so it counts for more
 * than all the rest. */
static void size_pieces(const island *isle, const crossing *all, uint32_t count, uint32_t *cuts,
                        real *sizes) {
    const island_contact *rows = contact_of(isle);
    for (uint32_t p = 0; p < rows->particle_count; p++)
        rows->sets[p] = p;
    for (uint32_t i = 0; i < isle->cloth_count; i++) {
        const twill_cloth *cloth = isle->cloths[i];
        if (cloth->contact->crossings == 0)
            continue;
        join_pieces(cloth, all, count, cuts, rows->sets);
        const uint32_t padded = padded_count(cloth->pattern);
        for (uint32_t p = 0; p < padded; p++)
            sizes[set_of(rows->sets, numbered(cloth, p))] += is_pinned(cloth, p) ? (real)padded : 1;
        for (uint32_t p = numbered(cloth, 0); p < numbered(cloth, padded); p++)
            sizes[p] = sizes[set_of(rows->sets, p)];
    }
}

/* The move of the edge that shortens the contour in one triangle beside it. */
static vec3 shortening(const crossing *x, uint32_t triangle, vec3 normal) {
    const twill_cloth *cloth = x->found->other;
    const uint32_t *corners = cloth->pattern->triangles[triangle];
    const vec3 first = start_point(cloth, x->ends[0]);
    const vec3 edge = vec3_sub(start_point(cloth, x->ends[1]), first);
    const vec3 third = vec3_sub(
        start_point(cloth, corners[0] ^ corners[1] ^ corners[2] ^ x->ends[0] ^ x->ends[1]), first);
    vec3 along = vec3_unit(vec3_cross(x->normal, normal));
    if (vec3_dot(vec3_cross(edge, along), vec3_cross(edge, third)) < 0)
        along = vec3_scale(-1, along);
    const real rise = x->heights[1] - x->heights[0];
    const vec3 move = vec3_step(vec3_scale(rise, along), -vec3_dot(edge, along), x->normal);
    return vec3_scale((rise < 0 ? REAL(-1) : REAL(1)) / vec3_length(edge), move);
}

/* The side of the triangle that the edge's cloth belongs on by the host's order, or 0. */
static real stated_side(const contact_pair *t) {
    const uint32_t own = t->cloth->settings.layer_order;
    const uint32_t other = t->other->settings.layer_order;
    const real outward = t->cloth->contact->shared->outward;
    return own == 0 || other == 0 || own == other ? 0 : other > own ? outward : -outward;
}

static void add_to_contour(const crossing *x, const real *sizes, contour *c) {
    const twill_cloth *cloth = x->found->other;
    const real first = sizes[numbered(cloth, x->ends[0])];
    const real second = sizes[numbered(cloth, x->ends[1])];
    c->sewn |= cloth == x->found->cloth && (is_stitched(cloth->contact->shared, x->ends[0]) ||
                                            is_stitched(cloth->contact->shared, x->ends[1]));
    c->stated[x->sheet] += stated_side(x->found);
    c->cut[x->sheet] += (x->heights[0] > 0 ? REAL(1) : REAL(-1)) * (1 / second - 1 / first);
    for (uint32_t k = 0; k < 2 && x->beside[k] != NONE; k++) {
        const vec3 normal = vec3_unit(triangle_normal(cloth, x->beside[k]));
        c->shortening =
            vec3_step(c->shortening, x->sheet ? -1 : 1, shortening(x, x->beside[k], normal));
        c->alignment += vec3_dot(normal, x->normal);
        c->count++;
    }
}

/* Of two sheets that face alike, one belongs in front of the other if that belongs behind it. */
static real vote(const contour *c, const real votes[2], uint32_t sheet) {
    return votes[sheet] - c->alignment / c->count * votes[!sheet];
}

/* The weights of the point where the edge goes through. */
static void weigh_corners(const crossing *x, real *weights) {
    const contact_pair *t = x->found;
    const vec3 through =
        vec3_add(vec3_blend(start_point(t->other, x->ends[0]), start_point(t->other, x->ends[1]),
                            x->heights[0] / (x->heights[0] - x->heights[1])),
                 place_sub(t->other->origin, t->cloth->origin));
    real sum = 0;
    for (uint32_t k = 0; k < 3; k++) {
        const vec3 a = vec3_sub(start_point(t->cloth, x->corners[(k + 1) % 3]), through);
        const vec3 b = vec3_sub(start_point(t->cloth, x->corners[(k + 2) % 3]), through);
        sum += weights[k] = vec3_length(vec3_cross(a, b));
    }
    for (uint32_t k = 0; k < 3; k++)
        weights[k] = sum > 0 ? -weights[k] / sum : REAL(-1.0 / 3);
}

static contact_pair draw_back(const crossing *x, const contour *c) {
    twill_cloth *cloth = x->found->other;
    /* A tangle that is its own mirror image would balance for ever, so the move leans a little. */
    const vec3 lean = {REAL(0.003), REAL(0.002), REAL(0.001)};
    const vec3 shorter =
        vec3_scale(x->sheet ? -1 : 1, vec3_unit(vec3_add(vec3_unit(c->shortening), lean)));
    real side = vote(c, c->stated, x->sheet);
    side = side != 0 ? side : vote(c, c->cut, x->sheet);
    /* One edge over another at a fold has too short a contour to say. Its nearer end goes back. */
    side = side == 0 && c->count <= 4 ? x->heights[0] + x->heights[1] : side;
    const bool known = side != 0;
    side = (known ? side : vec3_dot(shorter, x->normal)) < 0 ? -1 : 1;
    const uint32_t end = side * x->heights[0] > 0;
    contact_pair t = {
        .cloth = cloth,
        .other = x->found->cloth,
        .feature = patchwork_of(cloth)->feature_of[x->ends[end]],
        .body = CLOTH_BODY | x->found->cloth->index,
        .other_feature = x->found->feature,
        .particles = {x->ends[end], x->corners[0], x->corners[1], x->corners[2]},
        .weights = {1},
        .normal = known ? vec3_scale(side, x->normal) : shorter,
        .height = -real_abs(x->heights[end]),
        .distance = -real_abs(x->heights[end]),
        .skin =
            (cloth->contact->shared->thickness + x->found->cloth->contact->shared->thickness) / 2,
        .cached = NONE,
        .own = 1,
        .untangling = true};
    weigh_corners(x, t.weights + 1);
    t.slip = pair_point(&t, 4);
    for (uint32_t e = 0; e < 4; e++)
        t.slip = vec3_step(t.slip, -t.weights[e], start_point(cloth_at(&t, e), t.particles[e]));
    set_marks(cloth, x->ends[end], THROUGH);
    return t;
}

void twill_untangle(const island *isle) {
    island_contact *rows = contact_of(isle);
    uint32_t count = 0;
    for (uint32_t i = 0; i < rows->chunk_count; i++)
        count += rows->chunks[i].pairs.count;
    if (count == 0)
        return;
    arena *room = &rows->room;
    twill_arena_rewind(room);
    crossing *all = CARVE(room, crossing, count);
    contour *contours = CARVE(room, contour, count);
    uint32_t *contour_of = CARVE(room, uint32_t, count);
    keyed *pieces = CARVE(room, keyed, 4 * (size_t)count);
    uint32_t *cuts = CARVE(room, uint32_t, (size_t)rows->chunk_count * BLOCK);
    real *sizes = CARVE(room, real, rows->particle_count);
    if (room->failed) {
        rows->trouble = TWILL_OUT_OF_MEMORY;
        return;
    }
    count = 0;
    for (uint32_t i = 0; i < rows->chunk_count; i++)
        for (uint32_t n = 0; n < rows->chunks[i].pairs.count; n++)
            count += describe(&rows->chunks[i].pairs.items[n], &all[count]);
    if (!mark_tangles(isle, all, count)) {
        rows->trouble = TWILL_OUT_OF_MEMORY;
        return;
    }
    join_contours(all, count, pieces, contour_of);
    size_pieces(isle, all, count, cuts, sizes);
    for (uint32_t i = 0; i < count; i++)
        add_to_contour(&all[i], sizes, &contours[set_of(contour_of, i)]);
    if (!twill_pairs_reserve(&isle->memory->heap, &rows->untangling, count, &rows->trouble))
        return;
    for (uint32_t i = 0; i < count; i++) {
        const contour *c = &contours[set_of(contour_of, i)];
        for (uint32_t k = 0; c->sewn && k < 2; k++)
            set_marks(all[i].found->other, all[i].ends[k], THROUGH);
        if (!c->sewn)
            rows->untangling.items[rows->untangling.count++] = draw_back(&all[i], c);
    }
}
