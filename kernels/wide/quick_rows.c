/* See reference/quick_rows.c. */
#include "kernels/wide/wide.h"

#include "kernels/bits.h"
#include "kernels/quick_kernels.h"

typedef struct row_force {
    lanes push;
    vec3_lanes grip;
    lanes hold;
} row_force;

FORCE_INLINE vec3_lanes ends_at(const record *const *ends) {
    const real *from[LANES];
    EACH_LANE {
        from[l] = (const real *)ends[l];
    }
    return join_records(from).xyz;
}

FORCE_INLINE row_force force_of(const quick_block *b, uint32_t l, lanes gap, vec3_lanes slip) {
    const lanes push = larger(sub(load(b->push + l), mul(load(b->stiffness + l), gap)), zeros());
    const vec3_lanes needed = step3(load3(&b->grip, l), neg(load(b->traction + l)), slip);
    const lanes hold = smaller(
        quot(mul(load(b->friction + l), push), add(length3(needed), splat(NO_LENGTH))), splat(1));
    return (row_force){push, scale3(hold, needed), hold};
}

static uint32_t press_rows(quick_block *b, uint32_t count, real rate) {
    uint32_t pressing = 0;
    for (uint32_t l = 0; l < count; l += LANES) {
        const vec3_lanes n = load3(&b->normal, l);
        const vec3_lanes error =
            add3(sub3(ends_at(b->ends[0] + l), ends_at(b->ends[1] + l)), load3(&b->offset, l));
        const lanes gap = dot3(n, error);
        const lanes stiffness = load(b->stiffness + l);
        const lanes push = load(b->push + l);
        const mask engaged = either(less(zeros(), push), less(mul(stiffness, gap), zeros()));
        store(b->gap + l, gap);
        if (!any(engaged))
            continue;
        const vec3_lanes slip = step3(error, neg(gap), n);
        if (0 < rate) {
            const row_force now = force_of(b, l, gap, slip);
            const mask pushes = less(zeros(), now.push);
            const vec3_lanes grip = load3(&b->grip, l);
            store(b->push + l, keep(pushes, add(push, mul(splat(rate), sub(now.push, push)))));
            store3(&b->grip, l,
                   choose3(engaged, keep3(pushes, step3(grip, splat(rate), sub3(now.grip, grip))),
                           grip));
        }
        const row_force force = force_of(b, l, gap, slip);
        const lanes sideways = mul(mul(load(b->caution + l), load(b->traction + l)), force.hold);
        const vec3_lanes along = scale3(sub(mul(load(b->caution + l), stiffness), sideways), n);
        store_records(b->forces + l, step3(force.grip, force.push, n), zeros());
        store_records(b->diagonals + l,
                      (vec3_lanes){add(mul(along.x, n.x), sideways),
                                   add(mul(along.y, n.y), sideways),
                                   add(mul(along.z, n.z), sideways)},
                      zeros());
        store_records(b->mixed + l,
                      (vec3_lanes){mul(along.x, n.y), mul(along.x, n.z), mul(along.y, n.z)},
                      zeros());
        pressing |= mask_bits(engaged) << l;
    }
    return pressing & first_bits(count);
}

void WIDE(_quick_rows)(quick_kernels *table) {
    table->press_rows = press_rows;
}
