/* See reference/attachments.c. */
#include "kernels/wide/wide.h"

#include "kernels/attachment_kernels.h"

FORCE_INLINE vec3_lanes spot_of(const attachment_block *b, uint32_t l, const record *points,
                                uint32_t side) {
    vec3_lanes sum = zeros3();
    for (uint32_t k = 0; k < 3; k++)
        sum = step3(sum, load(b->weights[side][k] + l), fetch(points, b->corners[side][k] + l).xyz);
    return sum;
}

static void pull(attachment_block *blocks, uint32_t count, const record *const points[2],
                 real rate) {
    for (uint32_t row = 0; row < count; row += LANES) {
        attachment_block *b = &blocks[row / BLOCK];
        const uint32_t l = row % BLOCK;
        const vec3_lanes error = add3(
            sub3(spot_of(b, l, points[0], 0), spot_of(b, l, points[1], 1)), load3(&b->offset, l));
        const lanes stiffness = load(b->stiffness + l);
        const vec3_lanes old = load3(&b->multiplier, l);
        const vec3_lanes trial = step3(old, stiffness, error);
        const lanes over_trial = inverse_length(dot3(trial, trial));
        const lanes share =
            larger(sub(splat(1), mul(mul(stiffness, load(b->length + l)), over_trial)), zeros());
        const vec3_lanes force = scale3(share, trial);
        if (0 < rate)
            store3(&b->multiplier, l, step3(old, splat(rate), sub3(force, old)));
        const vec3_lanes n = scale3(over_trial, trial);
        const lanes across = mul(stiffness, share);
        const vec3_lanes along = scale3(keep(less(zeros(), share), sub(stiffness, across)), n);
        store_records(b->forces + l, force, zeros());
        store_records(b->diagonals + l,
                      (vec3_lanes){add(mul(along.x, n.x), across), add(mul(along.y, n.y), across),
                                   add(mul(along.z, n.z), across)},
                      zeros());
        store_records(b->mixed + l,
                      (vec3_lanes){mul(along.x, n.y), mul(along.x, n.z), mul(along.y, n.z)},
                      zeros());
    }
}

void WIDE(_attachments)(attachment_kernels *table) {
    table->pull = pull;
}
