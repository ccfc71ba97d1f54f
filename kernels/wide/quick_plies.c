/* See reference/quick_plies.c. */
#include "kernels/wide/wide.h"

#include "kernels/bits.h"
#include "kernels/quick_kernels.h"

typedef struct symmetric {
    vec3_lanes diagonal, mixed;
} symmetric;

FORCE_INLINE vec3_lanes times(const symmetric *m, vec3_lanes v) {
    return (vec3_lanes){dot3((vec3_lanes){m->diagonal.x, m->mixed.x, m->mixed.y}, v),
                        dot3((vec3_lanes){m->mixed.x, m->diagonal.y, m->mixed.z}, v),
                        dot3((vec3_lanes){m->mixed.y, m->mixed.z, m->diagonal.z}, v)};
}

FORCE_INLINE lanes minor_of(lanes a, lanes b, lanes c, lanes d) {
    return sub(mul(a, b), mul(c, d));
}

FORCE_INLINE symmetric adjugate(const symmetric *m) {
    const vec3_lanes d = m->diagonal;
    const vec3_lanes o = m->mixed;
    return (symmetric){
        {minor_of(d.y, d.z, o.z, o.z), minor_of(d.x, d.z, o.y, o.y), minor_of(d.x, d.y, o.x, o.x)},
        {minor_of(o.y, o.z, o.x, d.z), minor_of(o.x, o.z, o.y, d.y), minor_of(o.x, o.y, o.z, d.x)}};
}

static void pose_cluster(const cluster_layout *cluster, const record *start, const record *end,
                         cluster_pose *pose) {
    for (uint32_t l = 0; l < BLOCK; l += LANES) {
        const vec3_lanes own = fetch(start, cluster->own + l).xyz;
        symmetric sum = {zeros3(), zeros3()};
        lanes stretch = zeros();
        for (uint32_t k = 0; k < RING; k++) {
            const vec3_lanes e = sub3(fetch(start, cluster->ring[k] + l).xyz, own);
            const vec3_lanes squares = {mul(e.x, e.x), mul(e.y, e.y), mul(e.z, e.z)};
            sum.diagonal = add3(sum.diagonal, squares);
            sum.mixed = add3(sum.mixed, (vec3_lanes){mul(e.x, e.y), mul(e.x, e.z), mul(e.y, e.z)});
            stretch = larger(mul(dot3(e, e), load(cluster->over_rests[k] + l)), stretch);
        }
        const lanes plump = load(cluster->plump + l);
        const vec3_lanes d = scale3(load(cluster->share + l), sum.diagonal);
        const vec3_lanes o = scale3(load(cluster->share + l), sum.mixed);
        const lanes mean = mul(splat(REAL(0.5)), add(add(d.x, d.y), d.z));
        const lanes spread =
            sub(add(mul(splat(REAL(0.5)), dot3(d, d)), dot3(o, o)), mul(mean, mean));
        store3(&pose->at[0], l, own);
        store3(&pose->at[1], l, fetch(end, cluster->own + l).xyz);
        store(pose->shape[0] + l, add(d.x, plump));
        store(pose->shape[1] + l, add(d.y, plump));
        store(pose->shape[2] + l, add(d.z, plump));
        store(pose->shape[3] + l, o.x);
        store(pose->shape[4] + l, o.y);
        store(pose->shape[5] + l, o.z);
        store(pose->widest + l, add(add(mean, root(larger(spread, zeros()))), plump));
        store(pose->stretch + l, stretch);
    }
}

FORCE_INLINE mask within(lanes from, lanes to, real low[2], real high[2]) {
    return both(either(less_equal(splat(low[0]), from), less_equal(splat(low[1]), to)),
                either(less_equal(from, splat(high[0])), less_equal(to, splat(high[1]))));
}

static uint32_t lanes_in_sweep(const cluster_pair *pair, vec3_block at[2]) {
    const box *s = pair->sweep;
    uint32_t bits = 0;
    for (uint32_t l = 0; l < BLOCK; l += LANES) {
        const vec3_lanes a = add3(load3(&pair->other->at[0], l), splat3(pair->shift));
        const vec3_lanes b = add3(load3(&pair->other->at[1], l), splat3(pair->shift));
        const mask x =
            within(a.x, b.x, (real[]){s[0].low.x, s[1].low.x}, (real[]){s[0].high.x, s[1].high.x});
        const mask y =
            within(a.y, b.y, (real[]){s[0].low.y, s[1].low.y}, (real[]){s[0].high.y, s[1].high.y});
        const mask z =
            within(a.z, b.z, (real[]){s[0].low.z, s[1].low.z}, (real[]){s[0].high.z, s[1].high.z});
        store3(&at[0], l, a);
        store3(&at[1], l, b);
        bits |= mask_bits(both(both(x, y), z)) << l;
    }
    return bits;
}

/* Pairs that are near enough for their shapes to be tried, in the order of the result. */
typedef struct shortlist {
    uint8_t own[BLOCK * BLOCK + BLOCK], other[BLOCK * BLOCK + BLOCK];
    uint32_t count;
} shortlist;

static void list_near(const cluster_pair *pair, const vec3_block *at, uint64_t others,
                      shortlist *list) {
    const cluster_pose *own = pair->own;
    uint32_t count = 0;
    while (others) {
        const uint32_t j = take_bit(&others);
        const vec3_lanes from = splat3(block_get(&at[0], j));
        const vec3_lanes to = splat3(block_get(&at[1], j));
        const lanes widest = splat(pair->other->widest[j]);
        uint64_t near = 0;
        for (uint32_t l = 0; l < BLOCK; l += LANES) {
            const vec3_lanes d0 = sub3(load3(&own->at[0], l), from);
            const vec3_lanes d1 = sub3(load3(&own->at[1], l), to);
            const lanes reach = mul(splat(pair->margin), add(load(own->widest + l), widest));
            near |= mask_bits(less(smaller(dot3(d0, d1), dot3(d1, d1)), reach)) << l;
        }
        for (near &= pair->allowed[j]; near; count++) {
            list->own[count] = (uint8_t)take_bit(&near);
            list->other[count] = (uint8_t)j;
        }
    }
    list->count = count;
}

FORCE_INLINE record_lanes pick(const record records[BLOCK], const uint8_t *places) {
    const real *from[LANES];
    EACH_LANE {
        from[l] = (const real *)(records + places[l]);
    }
    return join_records(from);
}

/* A pose, stored to be fetched. */
typedef struct pose_records {
    record of[3][BLOCK];
} pose_records;

static void list_records(const vec3_block *at, const cluster_pose *pose, pose_records *r) {
    for (uint32_t l = 0; l < BLOCK; l += LANES) {
        const vec3_lanes rest = {load(pose->shape[2] + l), load(pose->shape[3] + l),
                                 load(pose->shape[4] + l)};
        store_records(r->of[0] + l, load3(&at[0], l), load(pose->shape[0] + l));
        store_records(r->of[1] + l, load3(&at[1], l), load(pose->shape[1] + l));
        store_records(r->of[2] + l, rest, load(pose->shape[5] + l));
    }
}

typedef struct pair_lanes {
    vec3_block normal;
    real gap[BLOCK], overlap[BLOCK];
} pair_lanes;

FORCE_INLINE uint32_t try_pairs(const pose_records both_sides[2], const uint8_t *own,
                                const uint8_t *other, real margin, pair_lanes *found) {
    const record_lanes a0 = pick(both_sides[0].of[0], own);
    const record_lanes b0 = pick(both_sides[1].of[0], other);
    const record_lanes a1 = pick(both_sides[0].of[1], own);
    const record_lanes b1 = pick(both_sides[1].of[1], other);
    const record_lanes a2 = pick(both_sides[0].of[2], own);
    const record_lanes b2 = pick(both_sides[1].of[2], other);
    const vec3_lanes rest = add3(a2.xyz, b2.xyz);
    const symmetric sum = {{add(a0.w, b0.w), add(a1.w, b1.w), rest.x},
                           {rest.y, rest.z, add(a2.w, b2.w)}};
    const lanes scale = quot(splat(1), add(add(sum.diagonal.x, sum.diagonal.y), sum.diagonal.z));
    const symmetric unit = {scale3(scale, sum.diagonal), scale3(scale, sum.mixed)};
    const symmetric inverse = adjugate(&unit);
    const lanes over = quot(
        scale, times(&unit, (vec3_lanes){inverse.diagonal.x, inverse.mixed.x, inverse.mixed.y}).x);

    const vec3_lanes d = sub3(a0.xyz, b0.xyz);
    const vec3_lanes move = sub3(sub3(a1.xyz, b1.xyz), d);
    const vec3_lanes away = times(&inverse, d);
    const vec3_lanes turning = times(&inverse, move);
    const lanes a = add(mul(over, dot3(move, turning)), splat(NO_LENGTH));
    const lanes b = mul(over, dot3(move, away));
    const lanes c = mul(over, dot3(d, away));
    const lanes early = root(larger(sub(mul(b, b), mul(a, sub(c, splat(1)))), zeros()));
    const lanes t = smaller(larger(quot(neg(add(b, early)), a), zeros()), splat(1));
    const vec3_lanes normal = unit3(step3(away, t, turning));
    const lanes gap = root(dot3(normal, times(&sum, normal)));
    store3(&found->normal, 0, normal);
    store(found->gap, gap);
    store(found->overlap, c);
    return mask_bits(
        both(less(add(c, mul(t, add(add(b, b), mul(t, a)))), splat(margin)), less(zeros(), gap)));
}

static uint32_t meet_clusters(const cluster_pair *pair, near_pair *found, uint32_t room) {
    vec3_block at[2];
    shortlist list;
    list_near(pair, at, lanes_in_sweep(pair, at), &list);
    if (list.count == 0)
        return 0;
    pose_records both_sides[2];
    list_records(pair->own->at, pair->own, &both_sides[0]);
    list_records(at, pair->other, &both_sides[1]);
    memset(list.own + list.count, list.own[0], LANES);
    memset(list.other + list.count, list.other[0], LANES);
    uint32_t count = 0;
    for (uint32_t first = 0; first < list.count && count < room; first += LANES) {
        pair_lanes tried;
        uint64_t bits =
            try_pairs(both_sides, list.own + first, list.other + first, pair->margin, &tried);
        if (list.count - first < LANES)
            bits &= first_bits(list.count - first);
        while (bits && count < room) {
            const uint32_t l = take_bit(&bits);
            found[count++] =
                (near_pair){block_get(&tried.normal, l), tried.gap[l], tried.overlap[l],
                            list.own[first + l], list.other[first + l]};
        }
    }
    return count;
}

void WIDE(_quick_plies)(quick_kernels *table) {
    table->pose_cluster = pose_cluster;
    table->meet_clusters = meet_clusters;
}
