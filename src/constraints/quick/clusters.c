/* Cuts a pattern into clusters, and finds the particles that are too near in it to meet. */
#include "bake/rope.h"
#include "constraints/contact/recovery.h"
#include "constraints/quick/state.h"

enum {
    WIDEST_SEARCH = 6, /* edges from a particle */
    MOST_NEIGHBOURS = 160
};

/* What the build needs for a while. */
typedef struct workshop {
    clustering *made;
    const twill_pattern *pattern;
    uint32_t *sewn, *sewn_starts; /* the particles that each is stitched to */
    uint32_t *seen;               /* for each particle, 1 more than the last that reached it */
    cluster_pose *poses;          /* at rest */
    uint32_t mask_count;
} workshop;

/* Turns counts at starts[2...] into the places at which each list is filled, at starts[1...]. */
static void sum_counts(uint32_t *starts, uint32_t count) {
    for (uint32_t p = 0; p < count; p++)
        starts[p + 2] += starts[p + 1];
}

static void list_stitches(const workshop *w) {
    for (uint32_t filling = 0; filling < 2; filling++) {
        for (uint32_t i = 0; i < 2 * w->pattern->stitch_count; i++) {
            const stitch *s = &w->pattern->stitches[i / 2];
            const uint32_t ends[2] = {s->particle, i % 2 ? s->b : s->a};
            for (uint32_t e = 0; e < 2 && (i % 2 ? s->t > 0 : s->t < 1); e++) {
                if (filling)
                    w->sewn[w->sewn_starts[ends[e] + 1]++] = ends[1 - e];
                else
                    w->sewn_starts[ends[e] + 2]++;
            }
        }
        if (!filling)
            sum_counts(w->sewn_starts, padded_count(w->pattern));
    }
}

static real rest_length(const twill_pattern *pattern, uint32_t triangle, uint32_t side) {
    const uint32_t *t = pattern->triangles[triangle];
    return pattern->sides ? pattern->sides[triangle][side]
                          : vec3_length(vec3_sub(record_xyz(pattern->rest[t[side]]),
                                                 record_xyz(pattern->rest[t[(side + 1) % 3]])));
}

static void lay_out_particle(const workshop *w, uint32_t p, cluster_layout *baked, uint32_t l) {
    const twill_pattern *pattern = w->pattern;
    uint32_t count = 0;
    real shortest = UNLIMITED;
    baked->own[l] = ref_of(p);
    for (uint32_t k = 0; k < RING; k++)
        baked->ring[k][l] = ref_of(p);
    for (uint32_t f = w->made->fans.starts[p]; f < w->made->fans.starts[p + 1]; f++)
        for (uint32_t side = 0; side < 3 && count < RING; side++) {
            const uint32_t *t = pattern->triangles[w->made->fans.items[f]];
            const uint32_t next = t[side] == p             ? t[(side + 1) % 3]
                                  : t[(side + 1) % 3] == p ? t[side]
                                                           : p;
            const real length = rest_length(pattern, w->made->fans.items[f], side);
            baked->longest[l] = real_max(length, baked->longest[l]);
            shortest = real_min(length, shortest);
            uint32_t k = 0;
            while (k <= count && baked->ring[k][l] != ref_of(next))
                k++;
            if (k <= count)
                continue;
            baked->ring[count][l] = ref_of(next);
            baked->over_rests[count++][l] = 1 / (length * length + NO_LENGTH);
        }
    for (uint32_t after = 0; pattern->rope && after < 2; after++) {
        const real length = rope_rest(pattern->rope, p, after);
        if (length == 0)
            continue;
        baked->longest[l] = real_max(length, baked->longest[l]);
        shortest = real_min(length, shortest);
        baked->ring[count][l] = ref_of(p + 2 * after - 1);
        baked->over_rests[count++][l] = 1 / (length * length);
    }
    const real thickness = thickness_at(pattern, p);
    const real gap = real_max(QUICK(ply_gap) * real_sqrt(shortest * baked->longest[l]),
                              real_min(thickness, (WIDEST_SEARCH - 2) * shortest));
    baked->share[l] = QUICK(spread) / (real)count;
    baked->plump[l] = gap * gap / 2;
    w->made->reach = real_max(baked->longest[l] + thickness / 2, w->made->reach);
}

static void lay_out(const workshop *w, sited *order) {
    const twill_pattern *pattern = w->pattern;
    uint32_t count = 0;
    for (uint32_t p = 0; p < padded_count(pattern); p++)
        if (pattern->vertex_of[p] != NONE)
            order[count++] = (sited){
                {(float)pattern->rest[p].x, (float)pattern->rest[p].y, (float)pattern->rest[p].z},
                p};
    twill_tree_order(order, count, BLOCK);
    for (uint32_t slot = w->made->count * BLOCK; slot-- > 0;) {
        const uint32_t p = order[slot < count ? slot : slot - slot % BLOCK].item;
        w->made->slot_of[p] = slot;
        w->made->fabrics[slot / BLOCK].skin[slot % BLOCK] = thickness_at(pattern, p) / 2;
        w->made->fabrics[slot / BLOCK].friction[slot % BLOCK] =
            particle_fabric(pattern, p)->friction;
        w->made->refs[slot / BLOCK / BLOCK].slots[slot % BLOCK][slot / BLOCK % BLOCK] = ref_of(p);
        lay_out_particle(w, p, &w->made->layouts[slot / BLOCK], slot % BLOCK);
    }
}

static cluster_mask *mask_of(workshop *w, uint32_t own, uint32_t other) {
    clustering *made = w->made;
    for (uint32_t m = made->mask_starts[own]; m < w->mask_count; m++)
        if (made->masks[m].cluster == other)
            return &made->masks[m];
    if (!RESERVE(&made->heap, made->masks, w->mask_count + 1))
        return NULL;
    cluster_mask *mask = &made->masks[w->mask_count++];
    mask->cluster = other;
    for (uint32_t l = 0; l < BLOCK; l++)
        mask->allowed[l] =
            (uint16_t)(live_lanes(made, other) >> l & 1
                           ? live_lanes(made, own) & (own == other ? first_bits(l) : ALL_LANES)
                           : 0);
    return mask;
}

/* A particle that a walk along the edges has reached. */
typedef struct reached {
    uint32_t particle, edges;
    bool sewn; /* the walk crossed a seam, so the rest shape says nothing of how near it is */
} reached;

typedef struct walk {
    reached queue[MOST_NEIGHBOURS];
    uint32_t count, from;
} walk;

static void reach(const workshop *w, walk *all, reached next) {
    if (w->seen[next.particle] == all->from + 1 || all->count == MOST_NEIGHBOURS)
        return;
    w->seen[next.particle] = all->from + 1;
    all->queue[all->count++] = next;
    for (uint32_t i = w->sewn_starts[next.particle]; i < w->sewn_starts[next.particle + 1]; i++)
        reach(w, all, (reached){w->sewn[i], next.edges, true});
}

static bool near_at_rest(const workshop *w, uint32_t a, uint32_t b) {
    const uint32_t slots[2] = {w->made->slot_of[a], w->made->slot_of[b]};
    const vec3 d = vec3_sub(record_xyz(w->pattern->rest[a]), record_xyz(w->pattern->rest[b]));
    const real products[SYMMETRIC] = {d.x * d.x,     d.y * d.y,     d.z * d.z,
                                      2 * d.x * d.y, 2 * d.x * d.z, 2 * d.y * d.z};
    real extent = 0; /* along d, times its length; both squared */
    for (uint32_t k = 0; k < SYMMETRIC; k++)
        extent += products[k] * (w->poses[slots[0] / BLOCK].shape[k][slots[0] % BLOCK] +
                                 w->poses[slots[1] / BLOCK].shape[k][slots[1] % BLOCK]);
    return vec3_dot(d, d) * vec3_dot(d, d) <= QUICK(margin) * extent;
}

static bool exclude_neighbours(workshop *w, uint32_t slot) {
    const cluster_layout *layouts = w->made->layouts;
    walk all;
    all.count = 0;
    all.from = index_of(layouts[slot / BLOCK].own[slot % BLOCK]);
    reach(w, &all, (reached){all.from, 0, false});
    for (uint32_t i = 0; i < all.count; i++) {
        const reached at = all.queue[i];
        const uint32_t other = w->made->slot_of[at.particle];
        const bool near =
            at.edges <= 1 || (at.sewn ? at.edges <= 2 : near_at_rest(w, all.from, at.particle));
        if (!near)
            continue;
        for (uint32_t k = 0; k < RING && at.edges < WIDEST_SEARCH; k++)
            reach(w, &all,
                  (reached){index_of(layouts[other / BLOCK].ring[k][other % BLOCK]), at.edges + 1,
                            at.sewn});
        if (other < slot)
            continue;
        cluster_mask *mask = mask_of(w, slot / BLOCK, other / BLOCK);
        if (!mask)
            return false;
        mask->allowed[other % BLOCK] &= (uint16_t) ~(1U << slot % BLOCK);
    }
    return true;
}

static bool build(workshop *w, const quick_kernels *kernels) {
    const twill_pattern *pattern = w->pattern;
    const uint32_t padded = padded_count(pattern);
    clustering *made = w->made;
    heap *own = &made->heap;
    made->layouts = TAKE(own, cluster_layout, made->count);
    made->fabrics = TAKE(own, cluster_fabric, made->count);
    made->refs = TAKE(own, patch_refs, blocks_for(made->count));
    made->slot_of = TAKE(own, uint32_t, padded);
    made->mask_starts = TAKE(own, uint32_t, made->count + 1);
    sited *order = TAKE(own, sited, padded);
    w->sewn = TAKE(own, uint32_t, 4 * (size_t)pattern->stitch_count + 1);
    w->sewn_starts = TAKE(own, uint32_t, padded + 2);
    w->seen = TAKE(own, uint32_t, padded);
    w->poses = TAKE(own, cluster_pose, made->count);
    const mesh_view mesh = {pattern->rest, padded, pattern->triangles[0], pattern->triangle_count};
    if (own->failed || !twill_fans_build(own, &mesh, &made->fans))
        return false;
    made->outward = twill_outward_side(pattern);
    list_stitches(w);
    lay_out(w, order);
    for (uint32_t i = 0; i < made->count; i++)
        kernels->pose_cluster(&made->layouts[i], pattern->rest, pattern->rest, &w->poses[i]);
    for (uint32_t slot = 0; slot < pattern->info.particle_count; slot++) {
        if (!exclude_neighbours(w, slot))
            return false;
        made->mask_starts[slot / BLOCK + 1] = w->mask_count;
    }
    void *scratch[] = {order, w->sewn, w->sewn_starts, w->seen, w->poses};
    for (size_t i = 0; i < sizeof scratch / sizeof *scratch; i++)
        twill_heap_give_back(own, scratch[i]);
    return true;
}

clustering *twill_make_clusters(twill_world *world, const twill_pattern *pattern) {
    heap own = twill_heap(&world->heap.allocator, &world->allocator_lock);
    clustering *made = TAKE(&own, clustering, 1);
    if (!made)
        return NULL;
    *made = (clustering){
        .pattern = pattern, .heap = own, .count = blocks_for(pattern->info.particle_count)};
    if (build(&(workshop){.made = made, .pattern = pattern}, &world->kernels.quick))
        return made;
    twill_heap_release(&made->heap);
    return NULL;
}

bool twill_are_neighbours(const clustering *shared, uint32_t a, uint32_t b) {
    const uint32_t slots[2] = {shared->slot_of[a], shared->slot_of[b]};
    const uint32_t first = slots[slots[1] < slots[0]];
    const uint32_t second = slots[slots[1] >= slots[0]];
    for (uint32_t m = shared->mask_starts[first / BLOCK];
         m < shared->mask_starts[first / BLOCK + 1]; m++)
        if (shared->masks[m].cluster == second / BLOCK)
            return !(shared->masks[m].allowed[second % BLOCK] >> first % BLOCK & 1);
    return false;
}
