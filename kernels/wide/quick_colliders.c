/* See reference/quick_colliders.c. */
#include "kernels/wide/wide.h"

#include "kernels/bits.h"
#include "kernels/quick_kernels.h"
#include "kernels/wide/solid.h"

FORCE_INLINE lanes clamped(lanes a, lanes most) {
    return smaller(larger(a, zeros()), most);
}

static uint32_t touch_solid(const probe *from, const solid *shape, real distances[BLOCK],
                            vec3_block *normals) {
    uint32_t bits = 0;
    for (uint32_t l = 0; l < BLOCK; l += LANES) {
        const vec3_lanes at = load3(&from->at[0], l);
        vec3_lanes normal;
        const lanes distance = leave(shape, at, &normal);
        const lanes closing = smaller(dot3(normal, sub3(load3(&from->at[1], l), at)), zeros());
        const lanes least = larger(add(distance, closing), zeros());
        store(distances + l, distance);
        store3(normals, l, normal);
        bits |= mask_bits(less(mul(least, least), load(from->reach + l))) << l;
    }
    return bits;
}

FORCE_INLINE vec3_lanes blend3(vec3_lanes a, vec3_lanes b, real t) {
    return step3(a, splat(t), sub3(b, a));
}

FORCE_INLINE vec3_lanes larger3(vec3_lanes a, vec3_lanes b) {
    return (vec3_lanes){larger(a.x, b.x), larger(a.y, b.y), larger(a.z, b.z)};
}

FORCE_INLINE vec3_lanes smaller3(vec3_lanes a, vec3_lanes b) {
    return (vec3_lanes){smaller(a.x, b.x), smaller(a.y, b.y), smaller(a.z, b.z)};
}

FORCE_INLINE lanes squared_outside(vec3_lanes below, vec3_lanes above) {
    const vec3_lanes out = larger3(larger3(below, above), zeros3());
    return dot3(out, out);
}

FORCE_INLINE void insert(patch_ranks *ranks, uint32_t l, mask wanted, lanes score, lanes patch) {
    for (uint32_t r = NEAR_PATCHES; r-- > 0;) {
        const uint32_t up = r > 0 ? r - 1 : 0;
        const lanes held = load(ranks->scores[r] + l);
        const lanes before = load(ranks->scores[up] + l);
        const mask here = both(wanted, less(score, held));
        const mask shifted = less(score, r > 0 ? before : score);
        store(ranks->scores[r] + l, choose(here, choose(shifted, before, score), held));
        store(ranks->patches[r] + l,
              choose(here, choose(shifted, load(ranks->patches[up] + l), patch),
                     load(ranks->patches[r] + l)));
    }
}

static uint32_t rank_boxes(const probe *from, const box_view *view, uint32_t boxes, bool leaves,
                           patch_ranks *ranks) {
    box_block at[2];
    for (uint32_t l = 0; l < BLOCK; l += LANES)
        for (uint32_t e = 0; e < 2; e++) {
            const box_block *const *ends = view->ends;
            store3(&at[e].low, l,
                   blend3(load3(&ends[0]->low, l), load3(&ends[1]->low, l), view->times[e]));
            store3(&at[e].high, l,
                   blend3(load3(&ends[0]->high, l), load3(&ends[1]->high, l), view->times[e]));
        }
    uint32_t reached = 0;
    for (uint64_t left = boxes; left;) {
        const uint32_t b = take_bit(&left);
        for (uint32_t l = 0; l < BLOCK; l += LANES) {
            const vec3_lanes start = load3(&from->at[0], l);
            const vec3_lanes end = load3(&from->at[1], l);
            const vec3_lanes below = sub3(splat3(block_get(&at[0].low, b)), start);
            const vec3_lanes above = sub3(start, splat3(block_get(&at[0].high, b)));
            const lanes now = squared_outside(below, above);
            const lanes ever =
                squared_outside(smaller3(below, sub3(splat3(block_get(&at[1].low, b)), end)),
                                smaller3(above, sub3(end, splat3(block_get(&at[1].high, b)))));
            const lanes reach = load(from->reach + l);
            const mask wanted =
                both(less(ever, reach), less(now, load(ranks->scores[NEAR_PATCHES - 1] + l)));
            if (!any(wanted))
                continue;
            reached |= 1U << b;
            if (!leaves)
                break;
            const vec3_lanes twice = sub3(above, below);
            const lanes middle = smaller(mul(splat(REAL(0.25)), dot3(twice, twice)), reach);
            insert(ranks, l, wanted, add(now, mul(splat(ranks->tie_break), middle)),
                   splat((real)(view->first + b)));
        }
    }
    return reached;
}

static uint32_t take_patch(patch_ranks *ranks, real number) {
    uint32_t bits = 0;
    for (uint32_t r = 0; r < NEAR_PATCHES; r++)
        for (uint32_t l = 0; l < BLOCK; l += LANES) {
            const lanes held = load(ranks->patches[r] + l);
            const mask same = less_equal(magnitude(sub(held, splat(number))), zeros());
            store(ranks->patches[r] + l, choose(same, splat(-1), held));
            bits |= mask_bits(both(same, less(load(ranks->scores[r] + l), load(ranks->limits + l))))
                    << l;
        }
    return bits;
}

FORCE_INLINE vec3_lanes corner_of(const record *points, const uint8_t (*corners)[3], uint32_t k) {
    const real *from[LANES];
    EACH_LANE {
        from[l] = (const real *)(points + corners[l][k]);
    }
    return join_records(from).xyz;
}

typedef struct triangle_block {
    vec3_block a, ab, ac, facing;
    real bb[BLOCK], bc[BLOCK], cc[BLOCK], far[BLOCK];
    real over_bb[BLOCK], over_cc[BLOCK], over_far[BLOCK], over_area[BLOCK];
} triangle_block;

static void pose_triangles(const patch_view *view, triangle_block *t) {
    record points[BLOCK];
    for (uint32_t l = 0; l < BLOCK; l += LANES) {
        vec3_lanes at = fetch(view->ends[0], view->vertices + l).xyz;
        if (view->time > 0)
            at = blend3(at, fetch(view->ends[1], view->vertices + l).xyz, view->time);
        store_records(points + l, at, zeros());
    }
    for (uint32_t l = 0; l < view->triangle_count; l += LANES) {
        const vec3_lanes a = corner_of(points, view->corners + l, 0);
        const vec3_lanes ab = sub3(corner_of(points, view->corners + l, 1), a);
        const vec3_lanes ac = sub3(corner_of(points, view->corners + l, 2), a);
        const vec3_lanes across = cross3(ab, ac);
        const lanes over = inverse_or_zero(length3(across));
        const lanes far = dot3(sub3(ac, ab), sub3(ac, ab));
        store3(&t->a, l, a);
        store3(&t->ab, l, ab);
        store3(&t->ac, l, ac);
        store3(&t->facing, l, scale3(over, across));
        store(t->bb + l, dot3(ab, ab));
        store(t->bc + l, dot3(ab, ac));
        store(t->cc + l, dot3(ac, ac));
        store(t->far + l, far);
        store(t->over_bb + l, inverse_or_zero(dot3(ab, ab)));
        store(t->over_cc + l, inverse_or_zero(dot3(ac, ac)));
        store(t->over_far + l, inverse_or_zero(far));
        store(t->over_area + l, mul(over, over));
    }
}

typedef struct feet_block {
    vec3_block apart;
    real v[BLOCK], w[BLOCK], score[BLOCK];
} feet_block;

FORCE_INLINE void try_triangles(const triangle_block *t, uint32_t l, vec3 point, real tie_break,
                                feet_block *feet) {
    const lanes one = splat(1);
    const vec3_lanes ap = sub3(splat3(point), load3(&t->a, l));
    const vec3_lanes ab = load3(&t->ab, l);
    const vec3_lanes ac = load3(&t->ac, l);
    const lanes bb = load(t->bb + l);
    const lanes bc = load(t->bc + l);
    const lanes cc = load(t->cc + l);
    const lanes s = dot3(ab, ap);
    const lanes r = dot3(ac, ap);
    const lanes q = add(sub(r, s), sub(bb, bc));
    const lanes on_b = clamped(mul(s, load(t->over_bb + l)), one);
    const lanes on_c = clamped(mul(r, load(t->over_cc + l)), one);
    const lanes on_far = clamped(mul(q, load(t->over_far + l)), one);
    const lanes by_b = mul(on_b, sub(mul(on_b, bb), add(s, s)));
    const lanes by_c = mul(on_c, sub(mul(on_c, cc), add(r, r)));
    const lanes by_far =
        add(sub(bb, add(s, s)), mul(on_far, sub(mul(on_far, load(t->far + l)), add(q, q))));
    const mask c_wins = less(by_c, by_b);
    const mask far_wins = less(by_far, smaller(by_c, by_b));
    const lanes over_v = mul(sub(mul(cc, s), mul(bc, r)), load(t->over_area + l));
    const lanes over_w = mul(sub(mul(bb, r), mul(bc, s)), load(t->over_area + l));
    const mask over = both(less(zeros(), smaller(over_v, over_w)), less(add(over_v, over_w), one));
    const lanes v =
        choose(over, over_v, choose(far_wins, sub(one, on_far), choose(c_wins, zeros(), on_b)));
    const lanes w = choose(over, over_w, choose(far_wins, on_far, keep(c_wins, on_c)));
    const vec3_lanes facing = load3(&t->facing, l);
    const lanes height = dot3(facing, ap);
    const vec3_lanes apart =
        choose3(over, scale3(height, facing), sub3(sub3(ap, scale3(v, ab)), scale3(w, ac)));
    const lanes squared = dot3(apart, apart);
    store3(&feet->apart, l, apart);
    store(feet->v + l, v);
    store(feet->w + l, w);
    store(feet->score + l, add(squared, mul(splat(tie_break), sub(squared, mul(height, height)))));
}

static void find_feet(const probe *from, const patch_view *view, uint32_t lanes_wanted,
                      real tie_break, patch_foot feet[BLOCK]) {
    triangle_block triangles;
    feet_block tried;
    tried.score[0] = 0;
    pose_triangles(view, &triangles);
    for (uint64_t left = lanes_wanted; left;) {
        const uint32_t p = take_bit(&left);
        for (uint32_t l = 0; l < view->triangle_count; l += LANES)
            try_triangles(&triangles, l, block_get(&from->at[0], p), tie_break, &tried);
        uint32_t best = 0;
        real least = tried.score[0];
        for (uint32_t t = 1; t < view->triangle_count; t++) {
            best = tried.score[t] < least ? t : best;
            least = real_min(tried.score[t], least);
        }
        feet[p] = (patch_foot){block_get(&tried.apart, best),
                               block_get(&triangles.facing, best),
                               tried.v[best],
                               tried.w[best],
                               least,
                               best};
    }
}

static uint32_t find_bulges(const cluster_layout *cluster, const record *start,
                            const record *surfaces, real steep, real bulges[BLOCK]) {
    uint32_t pierced = 0;
    for (uint32_t l = 0; l < BLOCK; l += LANES) {
        const vec3_lanes own = fetch(start, cluster->own + l).xyz;
        const record_lanes here = fetch(surfaces, cluster->own + l);
        lanes most = zeros();
        for (uint32_t k = 0; k < RING; k++) {
            const record_lanes next = fetch(surfaces, cluster->ring[k] + l);
            const vec3_lanes edge = sub3(fetch(start, cluster->ring[k] + l).xyz, own);
            const lanes rise = mul(splat(REAL(0.25)), dot3(sub3(next.xyz, here.xyz), edge));
            most = larger(smaller(sub(add(rise, rise), next.w), rise), most);
            const mask apart =
                less(mul(splat(steep * steep), dot3(edge, edge)), mul(mul(splat(4), rise), rise));
            pierced |= mask_bits(both(apart, less(larger(add(here.w, next.w), zeros()), rise)))
                       << l;
        }
        store(bulges + l, smaller(most, mul(splat(REAL(0.5)), load(cluster->longest + l))));
    }
    return pierced;
}

void WIDE(_quick_colliders)(quick_kernels *table) {
    table->touch_solid = touch_solid;
    table->rank_boxes = rank_boxes;
    table->take_patch = take_patch;
    table->find_feet = find_feet;
    table->find_bulges = find_bulges;
}
