/* Quick contact's rows, with Coulomb friction, as an augmented Lagrangian. */
#include "kernels/quick_kernels.h"

typedef struct row_force {
    real push;
    vec3 grip;
    real hold; /* the share of the force that would stop the slip which friction can give */
} row_force;

static row_force force_of(const quick_block *b, uint32_t l, real gap, vec3 slip) {
    const real push = real_max(b->push[l] - b->stiffness[l] * gap, 0);
    const vec3 needed = vec3_step(block_get(&b->grip, l), -b->traction[l], slip);
    const real hold = real_min(b->friction[l] * push / (vec3_length(needed) + NO_LENGTH), 1);
    return (row_force){push, vec3_scale(hold, needed), hold};
}

/* A row with no force lets go altogether, before its multipliers fade to subnormal numbers. */
static void update(quick_block *b, uint32_t l, row_force now, real rate) {
    const vec3 grip = block_get(&b->grip, l);
    const bool pushes = 0 < now.push;
    b->push[l] = pushes ? b->push[l] + rate * (now.push - b->push[l]) : 0;
    block_set(&b->grip, l,
              pushes ? vec3_step(grip, rate, vec3_sub(now.grip, grip)) : (vec3){0, 0, 0});
}

static void store_load(quick_block *b, uint32_t l, row_force force) {
    const vec3 n = block_get(&b->normal, l);
    const real sideways = b->caution[l] * b->traction[l] * force.hold;
    const vec3 along = vec3_scale(b->caution[l] * b->stiffness[l] - sideways, n);
    b->forces[l] = record_of(vec3_step(force.grip, force.push, n), 0);
    b->diagonals[l] =
        (record){along.x * n.x + sideways, along.y * n.y + sideways, along.z * n.z + sideways, 0};
    b->mixed[l] = (record){along.x * n.y, along.x * n.z, along.y * n.z, 0};
}

/* A row keeps its stiffness for as long as it has a multiplier, even with no force. Otherwise
 * resting plies would part and meet for ever. */
static uint32_t press_rows(quick_block *b, uint32_t count, real rate) {
    uint32_t pressing = 0;
    for (uint32_t l = 0; l < count; l++) {
        const vec3 n = block_get(&b->normal, l);
        const vec3 apart = vec3_sub(record_xyz(*b->ends[0][l]), record_xyz(*b->ends[1][l]));
        const vec3 error = vec3_add(apart, block_get(&b->offset, l));
        const real gap = b->gap[l] = vec3_dot(n, error);
        if (!(0 < b->push[l] || b->stiffness[l] * gap < 0))
            continue;
        const vec3 slip = vec3_step(error, -gap, n);
        if (0 < rate)
            update(b, l, force_of(b, l, gap, slip), rate);
        store_load(b, l, force_of(b, l, gap, slip));
        pressing |= 1U << l;
    }
    return pressing;
}

void twill_reference_quick_rows(quick_kernels *table) {
    table->press_rows = press_rows;
}
