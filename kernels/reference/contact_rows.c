/* Contact rows with Coulomb friction, as an augmented Lagrangian. */
#include "kernels/bits.h"
#include "kernels/contact_kernels.h"

/* How far a row is from its target, along its normal and across it. */
typedef struct row_error {
    real gap;
    vec3 slip;
} row_error;

typedef struct row_force {
    real normal;
    vec3 tangent;
    real hold; /* the share of the force that would stop the slip which friction can give */
} row_force;

static vec3 across(vec3 normal, vec3 a) {
    return vec3_step(a, -vec3_dot(normal, a), normal);
}

static vec3 weighted_sum(const contact_block *b, uint32_t lane, const record *points) {
    vec3 sum = vec3_scale(b->weights[0][lane], record_xyz(points[index_of(b->points[0][lane])]));
    for (uint32_t e = 1; e < b->ends; e++)
        sum = vec3_step(sum, b->weights[e][lane], record_xyz(points[index_of(b->points[e][lane])]));
    return sum;
}

static void start_row(contact_block *b, uint32_t lane, const record *points,
                      const contact_rule *rule) {
    real give = 0;
    real lightest = 0;
    real spread = 0;
    for (uint32_t e = 0; e < b->ends; e++) {
        real weight = b->weights[e][lane];
        real w = 0 < real_abs(weight) ? points[index_of(b->points[e][lane])].w : 0;
        give += weight * weight * w;
        lightest = real_max(lightest, w);
        spread += 0 < w ? real_abs(weight) : 0;
        b->moving |= (uint64_t)(0 < w) << (BLOCK * e + lane);
    }
    give = real_max(give, rule->least_give * lightest);
    real k = 0 < give ? b->stiffness[lane] / give : 0;
    b->stiffness[lane] = k + real_min(b->spread[lane], rule->most_firm * k);
    b->spread[lane] = spread;

    vec3 normal = block_get(&b->normal, lane);
    vec3 anchor = across(normal, block_get(&b->anchor, lane));
    vec3 offset = vec3_step(block_get(&b->offset, lane), b->clearance[lane], normal);
    offset = vec3_sub(vec3_step(offset, rule->recall, anchor), weighted_sum(b, lane, points));
    vec3 force = vec3_scale(0 < give ? rule->keep : 0, block_get(&b->tangent_force, lane));
    block_set(&b->anchor, lane, anchor);
    block_set(&b->offset, lane, offset);
    block_set(&b->tangent_force, lane, across(normal, force));
    b->normal_force[lane] = real_max(vec3_dot(normal, force), 0);
}

static void start_contacts(contact_block *blocks, uint32_t count, const record *points,
                           const contact_rule *rule) {
    for (contact_block *b = blocks; b < blocks + count; b++)
        for (uint32_t lane = 0; lane < BLOCK; lane++)
            start_row(b, lane, points, rule);
}

static row_error measure(const contact_block *b, uint32_t lane, const record *points) {
    vec3 normal = block_get(&b->normal, lane);
    vec3 error = vec3_add(weighted_sum(b, lane, points), block_get(&b->offset, lane));
    real gap = vec3_dot(normal, error);
    return (row_error){gap, vec3_step(error, -gap, normal)};
}

static row_force force_of(const contact_block *b, uint32_t lane, row_error error) {
    real k = b->stiffness[lane];
    real normal_force = real_max(b->normal_force[lane] - k * error.gap, 0);
    vec3 needed = vec3_step(block_get(&b->tangent_force, lane), -k, error.slip);
    real most = b->friction[lane] * normal_force;
    real size = vec3_length(needed);
    real hold = most < size ? most / size : 0 < most ? 1 : 0;
    return (row_force){normal_force, vec3_scale(hold, needed), hold};
}

/* A row with no force lets go altogether, before its multipliers fade to subnormal numbers. */
static void update(contact_block *b, uint32_t lane, row_force force, real rate) {
    vec3 tangent_force = block_get(&b->tangent_force, lane);
    bool pushes = 0 < force.normal;
    b->normal_force[lane] =
        pushes ? b->normal_force[lane] + rate * (force.normal - b->normal_force[lane]) : 0;
    block_set(&b->tangent_force, lane,
              pushes ? vec3_step(tangent_force, rate, vec3_sub(force.tangent, tangent_force))
                     : (vec3){0, 0, 0});
}

static void store_load(contact_block *b, uint32_t lane, row_force force) {
    vec3 n = block_get(&b->normal, lane);
    real k = b->stiffness[lane] * b->spread[lane];
    real sideways = k * force.hold;
    vec3 along = vec3_scale(k - sideways, n);
    vec3 whole = vec3_step(force.tangent, force.normal, n);
    block_set(&b->total, lane, vec3_add(block_get(&b->total, lane), whole));
    b->forces[lane] = record_of(whole, 0);
    b->diagonals[lane] =
        (record){along.x * n.x + sideways, along.y * n.y + sideways, along.z * n.z + sideways, 0};
    b->mixed[lane] = (record){along.x * n.y, along.x * n.z, along.y * n.z, 0};
}

/* A row keeps its stiffness for as long as it has a multiplier, even with no force. Otherwise
 * resting plies would part and meet for ever. */
static bool engaged(const contact_block *b, uint32_t lane, row_error error) {
    return 0 < b->normal_force[lane] || b->stiffness[lane] * error.gap < 0;
}

static void press_contacts(contact_block *blocks, uint32_t count, const record *points, real rate) {
    for (contact_block *b = blocks; b < blocks + count; b++) {
        b->pressing = 0;
        for (uint32_t lane = 0; lane < BLOCK; lane++) {
            row_error error = measure(b, lane, points);
            if (!engaged(b, lane, error))
                continue;
            if (0 < rate)
                update(b, lane, force_of(b, lane, error), rate);
            store_load(b, lane, force_of(b, lane, error));
            b->pressing |= 1U << lane;
        }
    }
}

static void add_scaled(record *sum, real scale, record a) {
    *sum = (record){sum->x + scale * a.x, sum->y + scale * a.y, sum->z + scale * a.z,
                    sum->w + scale * a.w};
}

static void load_contacts(const contact_block *blocks, const contact_ends *ends, uint32_t count,
                          uint32_t first, const particles *cloth) {
    for (uint32_t i = 0; i < count; i++) {
        const contact_block *b = &blocks[ends[i].block];
        for (uint64_t left = ends[i].ends; left;) {
            uint32_t end = take_bit(&left);
            uint32_t lane = end % BLOCK;
            if (!(b->pressing >> lane & 1))
                continue;
            uint32_t particle = index_of(b->points[end / BLOCK][lane]) - first;
            real weight = b->weights[end / BLOCK][lane];
            particle_load *sum = &cloth->loads[particle];
            add_scaled(&sum->force, weight, b->forces[lane]);
            add_scaled(&sum->diagonal, real_abs(weight), b->diagonals[lane]);
            add_scaled(&sum->mixed, real_abs(weight), b->mixed[lane]);
            cloth->loaded[particle / BLOCK] = 1;
        }
    }
}

static void finish_contacts(contact_block *blocks, uint32_t count, const record *points,
                            const contact_rule *rule) {
    for (contact_block *b = blocks; b < blocks + count; b++) {
        b->pressing = 0;
        for (uint32_t lane = 0; lane < BLOCK; lane++) {
            row_error error = measure(b, lane, points);
            row_force force = force_of(b, lane, error);
            update(b, lane, force, rule->rate);
            vec3 anchor = vec3_step(error.slip, 1 - rule->recall, block_get(&b->anchor, lane));
            block_set(&b->anchor, lane, 1 <= force.hold ? anchor : (vec3){0, 0, 0});
            b->clearance[lane] = error.gap;
            b->pressing |= (uint32_t)(0 < b->normal_force[lane]) << lane;
        }
    }
}

void twill_reference_contact(contact_kernels *table) {
    twill_reference_contact_search(table);
    twill_reference_contact_approach(table);
    table->start_contacts = start_contacts;
    table->press_contacts = press_contacts;
    table->load_contacts = load_contacts;
    table->finish_contacts = finish_contacts;
}
