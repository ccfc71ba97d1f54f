/* Finds edges that pass through triangles, and pulls them back. It goes by the shape of the cloth
 * alone, so it mends a crossing however that came about.
 *
 * The crossed edges cut a cloth into regions, and the smaller of two is on the wrong side (Baraff,
 * Witkin and Kass, 2003). Where they cut nothing off, the line of the crossing is made shorter
 * (Volino and Magnenat-Thalmann, 2006). */
#include "constraints/quick/rows.h"

#include "base/sets.h"

enum {
    TURNS = 8 /* steps in which every cluster is looked at once */
};

/* A particle and its neighbours, measured from some point. The particle comes last. */
typedef struct star {
    twill_cloth *cloth;
    uint32_t particles[RING + 1];
    vec3 at[RING + 1];
    vec3 shift; /* from the cloth's space */
} star;

static void find_star(twill_cloth *cloth, uint32_t particle, vec3 shift, star *s) {
    const uint32_t slot = cloth->quick->shared->slot_of[particle];
    const cluster_layout *baked = &cloth->quick->shared->layouts[slot / BLOCK];
    s->cloth = cloth;
    s->shift = shift;
    for (uint32_t k = 0; k <= RING; k++) {
        s->particles[k] = k < RING ? index_of(baked->ring[k][slot % BLOCK]) : particle;
        s->at[k] = vec3_add(start_of(cloth, s->particles[k]), shift);
    }
}

static real lowest_along(const star *s, vec3 direction) {
    real lowest = vec3_dot(direction, s->at[RING]);
    for (uint32_t k = 0; k < RING; k++)
        lowest = real_min(vec3_dot(direction, s->at[k]), lowest);
    return lowest;
}

static bool same_crossing(const crossing *a, const crossing *b) {
    return a->triangle == b->triangle && a->ends[0] == b->ends[0] && a->ends[1] == b->ends[1] &&
           a->cloths[0] == b->cloths[0] && a->cloths[1] == b->cloths[1];
}

static void note(twill_cloth *cloth, cluster *own, crossing found) {
    for (uint32_t i = 0; i < own->crossing_count; i++)
        if (same_crossing(&own->crossings[i], &found))
            return;
    if (!RESERVE(&cloth->heap, own->crossings, MOST_CROSSINGS))
        own->starved = true;
    else if (own->crossing_count < MOST_CROSSINGS)
        own->crossings[own->crossing_count++] = found;
}

static bool pierces(vec3 from, vec3 to, const vec3 corners[3]) {
    const vec3 along = vec3_sub(to, from);
    uint32_t left = 0;
    for (uint32_t k = 0; k < 3; k++)
        left +=
            vec3_dot(vec3_cross(vec3_sub(corners[k], from), vec3_sub(corners[(k + 1) % 3], from)),
                     along) > 0;
    return left % 3 == 0;
}

static bool is_corner(const uint32_t corners[3], uint32_t particle) {
    return corners[0] == particle || corners[1] == particle || corners[2] == particle;
}

/* At a seam the panels may lap. */
static bool is_beside(const clustering *shared, const uint32_t corners[3], uint32_t particle) {
    bool sewn = false;
    for (uint32_t k = 0; k < 3 && shared->pattern->stitch_count > 0; k++)
        sewn |= twill_are_neighbours(shared, corners[k], particle);
    return sewn || is_corner(corners, particle);
}

/* The edges of one star against the triangles of another. */
static void cross_stars(twill_cloth *cloth, cluster *own, const star *edges, const star *faces) {
    const clustering *shared = faces->cloth->quick->shared;
    const uint32_t *starts = shared->fans.starts + faces->particles[RING];
    const uint32_t center = edges->particles[RING];
    for (uint32_t f = starts[0]; f < starts[1] && f < starts[0] + WIDEST_FAN; f++) {
        const uint32_t *t = shared->pattern->triangles[shared->fans.items[f]];
        const vec3 corners[3] = {vec3_add(start_of(faces->cloth, t[0]), faces->shift),
                                 vec3_add(start_of(faces->cloth, t[1]), faces->shift),
                                 vec3_add(start_of(faces->cloth, t[2]), faces->shift)};
        const vec3 normal =
            vec3_cross(vec3_sub(corners[1], corners[0]), vec3_sub(corners[2], corners[0]));
        const bool front = vec3_dot(normal, vec3_sub(edges->at[RING], corners[0])) > 0;
        for (uint32_t k = 0; k < RING; k++) {
            const uint32_t end = edges->particles[k];
            if ((vec3_dot(normal, vec3_sub(edges->at[k], corners[0])) > 0) == front ||
                !pierces(edges->at[RING], edges->at[k], corners) ||
                (edges->cloth == faces->cloth &&
                 (is_beside(shared, t, center) || is_beside(shared, t, end))))
                continue;
            note(cloth, own,
                 (crossing){{edges->cloth, faces->cloth},
                            {center < end ? center : end, center < end ? end : center},
                            shared->fans.items[f],
                            NONE,
                            0});
        }
    }
}

/* The ellipsoids cover the cloth, so there are rows wherever it crosses. Those are tried that are
 * pressed deep or lie by a known crossing, and the rest in turn. */
void twill_find_quick_crossings(const island *isle, twill_cloth *cloth, uint32_t index) {
    cluster *own = &cloth->quick->clusters[index];
    const bool due =
        !cloth->quick->stepped || own->suspect || (isle->world->step_count + index) % TURNS == 0;
    own->crossing_count = 0;
    for (uint32_t row = 0; row < own->row_count && own->crossing_count < MOST_CROSSINGS; row++) {
        const row_group *group = &own->groups[row / BLOCK];
        const row_ends *ends = &group->ends[row % BLOCK];
        if (!(ends->body & CLOTH_BODY))
            continue;
        twill_cloth *other = isle->world->cloths[ends->body & ~CLOTH_BODY];
        if (!due && QUICK(margin) * ends->target > ends->gap &&
            !other->quick->clusters[other->quick->shared->slot_of[ends->other] / BLOCK].suspect)
            continue;
        const vec3 normal = block_get(&group->lanes.normal, row % BLOCK);
        star a;
        star b;
        find_star(cloth, particle_at(cloth, index, ends->lane), (vec3){0, 0, 0}, &a);
        find_star(other, ends->other, place_sub(other->origin, cloth->origin), &b);
        if (lowest_along(&a, normal) + lowest_along(&b, vec3_scale(-1, normal)) > 0)
            continue;
        cross_stars(cloth, own, &a, &b);
        cross_stars(cloth, own, &b, &a);
    }
}

static void start_marks(twill_cloth *cloth) {
    cloth_quick *q = cloth->quick;
    if (q->marked)
        return;
    q->marked = true;
    memset(q->marks, 0, padded_count(cloth->pattern));
    memset(q->cuts, 0, padded_count(cloth->pattern));
}

static void cut_edge(crossing *c) {
    cloth_quick *q = c->cloths[0]->quick;
    start_marks(c->cloths[0]);
    start_marks(c->cloths[1]);
    bool known = false;
    for (uint32_t e = 0; e < 2; e++) {
        const uint32_t slot = q->shared->slot_of[c->ends[e]];
        q->clusters[slot / BLOCK].suspect = true;
        for (uint32_t k = 0; k < RING; k++)
            if (q->shared->layouts[slot / BLOCK].ring[k][slot % BLOCK] == ref_of(c->ends[1 - e])) {
                known |= q->cuts[c->ends[e]] >> k & 1;
                q->cuts[c->ends[e]] |= (uint8_t)(1U << k);
            }
    }
    q->figures.crossings += !known;
}

/* A region with a pin outweighs any without. */
static void find_regions(twill_cloth *cloth) {
    cloth_quick *q = cloth->quick;
    const uint32_t count = padded_count(cloth->pattern);
    for (uint32_t p = 0; p < count; p++) {
        q->regions[p] = p;
        q->region_sizes[p] = 0;
    }
    for (uint32_t slot = 0; slot < cloth->pattern->info.particle_count; slot++) {
        const cluster_layout *baked = &q->shared->layouts[slot / BLOCK];
        const uint32_t p = index_of(baked->own[slot % BLOCK]);
        for (uint32_t k = 0; k < RING; k++)
            if (!(q->cuts[p] >> k & 1))
                join_sets(q->regions, p, index_of(baked->ring[k][slot % BLOCK]));
    }
    for (uint32_t p = 0; p < count; p++) {
        const uint32_t root = q->regions[p] = set_of(q->regions, p);
        q->region_sizes[root] = (q->region_sizes[root] + 1) | (is_pinned(cloth, p) ? 1U << 31 : 0);
    }
}

static void corners_of(const crossing *c, vec3 corners[3]) {
    const uint32_t *t = c->cloths[1]->pattern->triangles[c->triangle];
    const vec3 shift = place_sub(c->cloths[1]->origin, c->cloths[0]->origin);
    for (uint32_t k = 0; k < 3; k++)
        corners[k] = vec3_add(start_of(c->cloths[1], t[k]), shift);
}

static vec3 normal_of(const vec3 corners[3]) {
    return vec3_unit(
        vec3_cross(vec3_sub(corners[1], corners[0]), vec3_sub(corners[2], corners[0])));
}

/* The side of the triangle that the host wants the edge on, or 0. */
static real stated_side(const crossing *c) {
    const uint32_t edge = c->cloths[0]->settings.layer_order;
    const uint32_t face = c->cloths[1]->settings.layer_order;
    const real outward = c->cloths[1]->quick->shared->outward;
    return edge == 0 || face == 0 || edge == face ? 0 : edge > face ? outward : -outward;
}

static void choose_mover(crossing *c) {
    const cloth_quick *q = c->cloths[0]->quick;
    const uint32_t roots[2] = {q->regions[c->ends[0]], q->regions[c->ends[1]]};
    const uint32_t sizes[2] = {q->region_sizes[roots[0]], q->region_sizes[roots[1]]};
    const real stated = stated_side(c);
    if (roots[0] == roots[1] && stated == 0)
        return;
    vec3 corners[3];
    corners_of(c, corners);
    const real first =
        vec3_dot(normal_of(corners), vec3_sub(start_of(c->cloths[0], c->ends[0]), corners[0])) > 0
            ? 1
            : -1;
    c->mover = stated != 0            ? first == stated
               : sizes[0] == sizes[1] ? roots[0] < roots[1]
                                      : sizes[1] < sizes[0];
    c->side = c->mover ? first : -first;
    if (roots[0] != roots[1])
        q->marks[roots[c->mover]] |= MISPLACED;
}

/* A crossing is left alone if the other cloth is being pulled out of it. */
static void mark_tangle(crossing *c) {
    const uint32_t *t = c->cloths[1]->pattern->triangles[c->triangle];
    uint8_t *edge = c->cloths[0]->quick->marks;
    uint8_t *face = c->cloths[1]->quick->marks;
    const uint32_t *regions = c->cloths[0]->quick->regions;
    if (regions[c->ends[0]] != regions[c->ends[1]] ||
        (face[t[0]] | face[t[1]] | face[t[2]]) & MISPLACED)
        return;
    c->side = c->mover == NONE ? 1 : c->side;
    for (uint32_t k = 0; k < 3; k++) {
        face[t[k]] |= TANGLED;
        edge[c->ends[k % 2]] |= TANGLED;
    }
}

static void each_crossing(const island *isle, void (*work)(crossing *c)) {
    for (uint32_t k = 0; k < isle->cloth_count; k++) {
        const cloth_quick *q = isle->cloths[k]->quick;
        for (uint32_t i = 0; q && q->active && i < q->shared->count; i++)
            for (uint32_t n = 0; n < q->clusters[i].crossing_count; n++)
                work(&q->clusters[i].crossings[n]);
    }
}

static bool is_marked(const twill_cloth *cloth) {
    return takes_part(cloth) && cloth->quick->marked;
}

void twill_choose_sides(const island *isle) {
    for (uint32_t k = 0; k < isle->cloth_count; k++)
        for (uint32_t i = 0;
             takes_part(isle->cloths[k]) && i < isle->cloths[k]->quick->shared->count; i++)
            isle->cloths[k]->quick->clusters[i].suspect = false;
    each_crossing(isle, cut_edge);
    for (uint32_t k = 0; k < isle->cloth_count; k++)
        if (is_marked(isle->cloths[k]))
            find_regions(isle->cloths[k]);
    each_crossing(isle, choose_mover);
    for (uint32_t k = 0; k < isle->cloth_count; k++) {
        const cloth_quick *q = isle->cloths[k]->quick;
        for (uint32_t p = 0;
             is_marked(isle->cloths[k]) && p < padded_count(isle->cloths[k]->pattern); p++)
            q->marks[p] = q->marks[q->regions[p]];
    }
    each_crossing(isle, mark_tangle);
}

static uint32_t marks_of(const twill_cloth *cloth, uint32_t particle) {
    return cloth->quick->marked ? cloth->quick->marks[particle] : 0;
}

/* Rows there would hold the cloth on the wrong side. */
static void drop_rows(const island *isle, const twill_cloth *cloth, uint32_t index) {
    const cluster *own = &cloth->quick->clusters[index];
    for (uint32_t row = 0; row < own->row_count; row++) {
        row_group *group = &own->groups[row / BLOCK];
        const row_ends *ends = &group->ends[row % BLOCK];
        if (!(ends->body & CLOTH_BODY))
            continue;
        const uint32_t a = marks_of(cloth, particle_at(cloth, index, ends->lane));
        const uint32_t b = marks_of(isle->world->cloths[ends->body & ~CLOTH_BODY], ends->other);
        if ((a | b) & MISPLACED || a & b & TANGLED)
            group->lanes.stiffness[row % BLOCK] = group->lanes.push[row % BLOCK] = 0;
    }
}

/* The way to move the edge so that the line of the crossing shortens in the triangles beside it. */
static vec3 shortening(const crossing *c, vec3 normal) {
    const twill_cloth *cloth = c->cloths[0];
    const clustering *shared = cloth->quick->shared;
    const uint32_t *starts = shared->fans.starts + c->ends[0];
    const vec3 from = start_of(cloth, c->ends[0]);
    const vec3 edge = vec3_sub(start_of(cloth, c->ends[1]), from);
    const real rise = vec3_dot(edge, normal);
    vec3 sum = {0, 0, 0};
    for (uint32_t f = starts[0]; f < starts[1] && f < starts[0] + WIDEST_FAN; f++) {
        const uint32_t *t = cloth->pattern->triangles[shared->fans.items[f]];
        if (!is_corner(t, c->ends[1]))
            continue;
        const vec3 arm =
            vec3_sub(start_of(cloth, t[0] + t[1] + t[2] - c->ends[0] - c->ends[1]), from);
        const vec3 line = vec3_unit(vec3_step(vec3_scale(rise, arm), -vec3_dot(arm, normal), edge));
        sum = vec3_add(sum, vec3_step(vec3_scale(rise, line), -vec3_dot(edge, line), normal));
    }
    return vec3_unit(sum);
}

static void pull(const island *isle, const crossing *c) {
    twill_cloth *own = c->cloths[0];
    vec3 corners[3];
    corners_of(c, corners);
    const vec3 normal = vec3_scale(c->side, normal_of(corners));
    const vec3 ends[2] = {start_of(own, c->ends[0]), start_of(own, c->ends[1])};
    const real heights[2] = {vec3_dot(normal, vec3_sub(ends[0], corners[0])),
                             vec3_dot(normal, vec3_sub(ends[1], corners[0]))};
    const uint32_t end = c->mover != NONE ? c->mover : real_abs(heights[1]) < real_abs(heights[0]);
    if (c->mover == NONE && !(heights[0] * heights[1] < 0))
        return;
    uint32_t nearest = 0;
    real least = UNLIMITED;
    for (uint32_t k = 0; k < 3; k++) {
        const vec3 apart = vec3_sub(corners[k], ends[end]);
        nearest = vec3_dot(apart, apart) < least ? k : nearest;
        least = real_min(vec3_dot(apart, apart), least);
    }
    const uint32_t slot = own->quick->shared->slot_of[c->ends[end]];
    const cluster_layout *baked = &own->quick->shared->layouts[slot / BLOCK];
    if (own->quick->clusters[slot / BLOCK].row_count >= MOST_ROWS)
        return;
    const row_plan plan = {
        .other = c->cloths[1],
        .lane = slot % BLOCK,
        .body = CLOTH_BODY | c->cloths[1]->index,
        .other_particle = c->cloths[1]->pattern->triangles[c->triangle][nearest],
        .normal = c->mover != NONE ? normal : shortening(c, normal),
        .height = c->mover != NONE ? heights[end] : 0,
        .gap = real_sqrt(2 * baked->plump[slot % BLOCK]),
        .firmness = firmness_at(own->quick->clusters[slot / BLOCK].pose.stretch[slot % BLOCK])};
    twill_add_row(isle, own, slot / BLOCK, &plan);
}

void twill_add_untangling_rows(const island *isle) {
    bool any = false;
    for (uint32_t k = 0; k < isle->cloth_count; k++)
        any |= is_marked(isle->cloths[k]);
    if (!any)
        return;
    for (uint32_t k = 0; k < isle->cloth_count; k++)
        if (takes_part(isle->cloths[k]))
            for (uint32_t i = 0; i < isle->cloths[k]->quick->shared->count; i++)
                drop_rows(isle, isle->cloths[k], i);
    for (uint32_t k = 0; k < isle->cloth_count; k++) {
        const cloth_quick *q = isle->cloths[k]->quick;
        for (uint32_t i = 0; q && q->active && i < q->shared->count; i++)
            for (uint32_t n = 0; n < q->clusters[i].crossing_count; n++)
                if (q->clusters[i].crossings[n].side != 0)
                    pull(isle, &q->clusters[i].crossings[n]);
    }
}
