/* A row's force is what lies outside a ball, so one formula serves a joint and a string. */
#include "kernels/attachment_kernels.h"
#include "kernels/reference/reference.h"

typedef struct row_force {
    vec3 trial; /* N, that it would have with no length */
    real over_trial;
    real share; /* of that, which it has */
} row_force;

static vec3 spot_of(const attachment_block *b, uint32_t l, const record *points, uint32_t side) {
    vec3 sum = {0, 0, 0};
    for (uint32_t k = 0; k < 3; k++)
        sum = vec3_step(sum, b->weights[side][k][l],
                        record_xyz(points[index_of(b->corners[side][k][l])]));
    return sum;
}

static row_force force_of(const attachment_block *b, uint32_t l, vec3 error) {
    const vec3 trial = vec3_step(block_get(&b->multiplier, l), b->stiffness[l], error);
    const real over_trial = inverse_length(vec3_dot(trial, trial));
    return (row_force){trial, over_trial,
                       real_max(1 - b->stiffness[l] * b->length[l] * over_trial, 0)};
}

static void pull(attachment_block *blocks, uint32_t count, const record *const points[2],
                 real rate) {
    for (uint32_t row = 0; row < count; row++) {
        attachment_block *b = &blocks[row / BLOCK];
        const uint32_t l = row % BLOCK;
        const vec3 error =
            vec3_add(vec3_sub(spot_of(b, l, points[0], 0), spot_of(b, l, points[1], 1)),
                     block_get(&b->offset, l));
        const row_force f = force_of(b, l, error);
        const vec3 force = vec3_scale(f.share, f.trial);
        if (0 < rate) {
            const vec3 old = block_get(&b->multiplier, l);
            block_set(&b->multiplier, l, vec3_step(old, rate, vec3_sub(force, old)));
        }
        const vec3 n = vec3_scale(f.over_trial, f.trial);
        const real across = b->stiffness[l] * f.share;
        const vec3 along = vec3_scale(0 < f.share ? b->stiffness[l] - across : 0, n);
        b->forces[l] = record_of(force, 0);
        b->diagonals[l] =
            (record){along.x * n.x + across, along.y * n.y + across, along.z * n.z + across, 0};
        b->mixed[l] = (record){along.x * n.y, along.x * n.z, along.y * n.z, 0};
    }
}

void twill_reference_attachments(attachment_kernels *table) {
    table->pull = pull;
}
