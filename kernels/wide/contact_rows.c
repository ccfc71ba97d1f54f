/* Contact rows, one in each lane. */
#include "kernels/lanes/lanes.h"

#include "kernels/bits.h"
#include "kernels/contact_kernels.h"

typedef struct row_error {
    lanes gap;
    vec3_lanes slip;
} row_error;

typedef struct row_force {
    lanes normal;
    vec3_lanes tangent;
    lanes hold;
} row_force;

FORCE_INLINE vec3_lanes across(vec3_lanes normal, vec3_lanes a) {
    return step3(a, neg(dot3(normal, a)), normal);
}

FORCE_INLINE vec3_lanes weighted_sum(const contact_block *b, uint32_t lane, const record *points) {
    vec3_lanes sum = scale3(load(b->weights[0] + lane), fetch(points, b->points[0] + lane).xyz);
    for (uint32_t e = 1; e < b->ends; e++)
        sum = step3(sum, load(b->weights[e] + lane), fetch(points, b->points[e] + lane).xyz);
    return sum;
}

FORCE_INLINE void start_rows(contact_block *b, uint32_t lane, const record *points,
                             const contact_rule *rule) {
    lanes give = zeros();
    lanes lightest = zeros();
    lanes spread = zeros();
    for (uint32_t e = 0; e < b->ends; e++) {
        lanes weight = load(b->weights[e] + lane);
        lanes w = keep(less(zeros(), magnitude(weight)), fetch(points, b->points[e] + lane).w);
        give = add(give, mul(mul(weight, weight), w));
        lightest = larger(lightest, w);
        spread = add(spread, keep(less(zeros(), w), magnitude(weight)));
        b->moving |= (uint64_t)mask_bits(less(zeros(), w)) << (BLOCK * e + lane);
    }
    give = larger(give, mul(splat(rule->least_give), lightest));
    mask moves = less(zeros(), give);
    lanes k = keep(moves, quot(load(b->stiffness + lane), give));
    store(b->stiffness + lane,
          add(k, smaller(load(b->spread + lane), mul(splat(rule->most_firm), k))));
    store(b->spread + lane, spread);

    vec3_lanes normal = load3(&b->normal, lane);
    vec3_lanes anchor = across(normal, load3(&b->anchor, lane));
    vec3_lanes offset = step3(load3(&b->offset, lane), load(b->clearance + lane), normal);
    offset = sub3(step3(offset, splat(rule->recall), anchor), weighted_sum(b, lane, points));
    vec3_lanes force = scale3(keep(moves, splat(rule->keep)), load3(&b->tangent_force, lane));
    store3(&b->anchor, lane, anchor);
    store3(&b->offset, lane, offset);
    store3(&b->tangent_force, lane, across(normal, force));
    store(b->normal_force + lane, larger(dot3(normal, force), zeros()));
}

static void start_contacts(contact_block *blocks, uint32_t count, const record *points,
                           const contact_rule *rule) {
    for (contact_block *b = blocks; b < blocks + count; b++)
        for (uint32_t lane = 0; lane < BLOCK; lane += LANES)
            start_rows(b, lane, points, rule);
}

FORCE_INLINE row_error measure(const contact_block *b, uint32_t lane, const record *points) {
    vec3_lanes normal = load3(&b->normal, lane);
    vec3_lanes error = add3(weighted_sum(b, lane, points), load3(&b->offset, lane));
    lanes gap = dot3(normal, error);
    return (row_error){gap, step3(error, neg(gap), normal)};
}

FORCE_INLINE row_force force_of(const contact_block *b, uint32_t lane, row_error error) {
    lanes k = load(b->stiffness + lane);
    lanes normal_force = larger(sub(load(b->normal_force + lane), mul(k, error.gap)), zeros());
    vec3_lanes needed = step3(load3(&b->tangent_force, lane), neg(k), error.slip);
    lanes most = mul(load(b->friction + lane), normal_force);
    lanes size = length3(needed);
    lanes hold = choose(less(most, size), quot(most, size), keep(less(zeros(), most), splat(1)));
    return (row_force){normal_force, scale3(hold, needed), hold};
}

/* Lanes outside `which` keep their grip. */
FORCE_INLINE void update(contact_block *b, uint32_t lane, row_force force, real rate, mask which) {
    vec3_lanes tangent_force = load3(&b->tangent_force, lane);
    lanes normal_force = load(b->normal_force + lane);
    mask pushes = less(zeros(), force.normal);
    store(b->normal_force + lane,
          keep(pushes, add(normal_force, mul(splat(rate), sub(force.normal, normal_force)))));
    vec3_lanes moved =
        keep3(pushes, step3(tangent_force, splat(rate), sub3(force.tangent, tangent_force)));
    store3(&b->tangent_force, lane, choose3(which, moved, tangent_force));
}

FORCE_INLINE void store_loads(contact_block *b, uint32_t lane, row_force force) {
    vec3_lanes n = load3(&b->normal, lane);
    lanes k = mul(load(b->stiffness + lane), load(b->spread + lane));
    lanes sideways = mul(k, force.hold);
    vec3_lanes along = scale3(sub(k, sideways), n);
    vec3_lanes diagonal = {add(mul(along.x, n.x), sideways), add(mul(along.y, n.y), sideways),
                           add(mul(along.z, n.z), sideways)};
    vec3_lanes mixed = {mul(along.x, n.y), mul(along.x, n.z), mul(along.y, n.z)};
    vec3_lanes whole = step3(force.tangent, force.normal, n);
    store3(&b->total, lane, add3(load3(&b->total, lane), whole));
    store_records(b->forces + lane, whole, zeros());
    store_records(b->diagonals + lane, diagonal, zeros());
    store_records(b->mixed + lane, mixed, zeros());
}

/* A part of a block in which some rows push. */
typedef struct engaged_part {
    row_error error;
    mask engaged;
    contact_block *block;
    uint32_t lane;
} engaged_part;

enum {
    PRESS_BATCH = 4 /* blocks */
};

/* Each stage is a long chain, and whether a part is engaged could not be predicted. So a few blocks
 * go through each stage together. */
static void press_batch(contact_block *blocks, uint32_t count, const record *points, real rate) {
    engaged_part parts[PRESS_BATCH * BLOCK / LANES];
    engaged_part *end = parts;
    for (contact_block *b = blocks; b < blocks + count; b++) {
        uint32_t pressing = 0;
        for (uint32_t lane = 0; lane < BLOCK; lane += LANES) {
            const row_error error = measure(b, lane, points);
            const mask engaged = either(less(zeros(), load(b->normal_force + lane)),
                                        less(mul(load(b->stiffness + lane), error.gap), zeros()));
            *end = (engaged_part){error, engaged, b, lane};
            end += any(engaged);
            pressing |= mask_bits(engaged) << lane;
        }
        b->pressing = pressing;
    }
    for (const engaged_part *p = parts; 0 < rate && p < end; p++)
        update(p->block, p->lane, force_of(p->block, p->lane, p->error), rate, p->engaged);
    for (const engaged_part *p = parts; p < end; p++)
        store_loads(p->block, p->lane, force_of(p->block, p->lane, p->error));
}

static void press_contacts(contact_block *blocks, uint32_t count, const record *points, real rate) {
    for (uint32_t first = 0; first < count; first += PRESS_BATCH)
        press_batch(blocks + first, count - first < PRESS_BATCH ? count - first : PRESS_BATCH,
                    points, rate);
}

/* The four fields are one register. */
FORCE_INLINE void add_scaled(record *sum, real scale, const record *a) {
#ifdef TWILL_DOUBLE
    *sum = (record){sum->x + scale * a->x, sum->y + scale * a->y, sum->z + scale * a->z,
                    sum->w + scale * a->w};
#else
    simde__m128 part = simde_mm_mul_ps(simde_mm_set1_ps(scale), simde_mm_loadu_ps((const real *)a));
    simde_mm_storeu_ps((real *)sum, simde_mm_add_ps(simde_mm_loadu_ps((real *)sum), part));
#endif
}

static void load_contacts(const contact_block *blocks, const contact_ends *ends, uint32_t count,
                          uint32_t first, const particles *cloth) {
    particle_load *loads = cloth->loads;
    uint8_t *loaded = cloth->loaded;
    for (uint32_t i = 0; i < count; i++) {
        const contact_block *b = &blocks[ends[i].block];
        for (uint64_t left = ends[i].ends & b->pressing * 0x0001000100010001ULL; left;) {
            uint32_t end = take_bit(&left);
            uint32_t lane = end % BLOCK;
            uint32_t particle = index_of(b->points[end / BLOCK][lane]) - first;
            real weight = b->weights[end / BLOCK][lane];
            add_scaled(&loads[particle].force, weight, &b->forces[lane]);
            add_scaled(&loads[particle].diagonal, real_abs(weight), &b->diagonals[lane]);
            add_scaled(&loads[particle].mixed, real_abs(weight), &b->mixed[lane]);
            if (!loaded[particle / BLOCK]) /* workers share this cache line */
                loaded[particle / BLOCK] = 1;
        }
    }
}

static void finish_contacts(contact_block *blocks, uint32_t count, const record *points,
                            const contact_rule *rule) {
    mask all = less(zeros(), splat(1));
    for (contact_block *b = blocks; b < blocks + count; b++) {
        b->pressing = 0;
        for (uint32_t lane = 0; lane < BLOCK; lane += LANES) {
            row_error error = measure(b, lane, points);
            row_force force = force_of(b, lane, error);
            update(b, lane, force, rule->rate, all);
            vec3_lanes anchor = step3(error.slip, splat(1 - rule->recall), load3(&b->anchor, lane));
            store3(&b->anchor, lane, keep3(less_equal(splat(1), force.hold), anchor));
            store(b->clearance + lane, error.gap);
            b->pressing |= mask_bits(less(zeros(), load(b->normal_force + lane))) << lane;
        }
    }
}

void WIDE(_contact)(contact_kernels *table) {
    WIDE(_contact_search)(table);
    WIDE(_contact_approach)(table);
    table->start_contacts = start_contacts;
    table->press_contacts = press_contacts;
    table->load_contacts = load_contacts;
    table->finish_contacts = finish_contacts;
}
