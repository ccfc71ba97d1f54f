/* Copies bodies and joints into a batch's lanes, and back. The kernels reach the manifolds. */
#include "bodies/state.h"
#include "collide/collider.h"
#include "kernels/lanes/lanes1.h"

#define UNROLLED
#include "kernels/bodies/access.h"

enum {
    GRAIN = 4 /* blocks */
};

/* Far enough to be no bound, and near enough for a penalty times it to be a number. */
#define NO_BOUND REAL(1e9)

FORCE_INLINE void copy_in(real *fields, uint32_t first, uint32_t count, const real *from) {
    for (uint32_t i = 0; i < count; i++)
        fields[(first + i) * BLOCK] = from[i];
}

FORCE_INLINE void copy_out(const real *fields, uint32_t first, uint32_t count, real *to) {
    for (uint32_t i = 0; i < count; i++)
        to[i] = fields[(first + i) * BLOCK];
}

/* An empty lane holds a body at rest, so that a wide kernel meets only numbers. */
FORCE_INLINE void pack_body(uint32_t n, const body_batch *batch, uint32_t slot) {
    const twill_body *body = batch->bodies[slot];
    real *fields = body_fields(n, &batch->job, slot);
    if (slot + AHEAD < slot_count(batch))
        prefetch_body(n, batch->bodies[slot + AHEAD]);
    if (!body) {
        put(fields, BODY_MASS, 1);
        put(fields, BODY_ROTOR(n), 1);
        for (uint32_t i = 0; i < n; i++) {
            put(fields, BODY_MOMENTS + i, 1);
            put(fields, BODY_FRAME(n) + i * (n + 1), 1);
        }
        return;
    }
    put(fields, BODY_MASS, body->mass);
    put(fields, BODY_DAMPING, body->settings.linear_damping);
    put(fields, BODY_DAMPING + 1, body->settings.angular_damping);
    put(fields, BODY_FALL, body->fall);
    copy_in(fields, BODY_MOMENTS, n, body->moments);
    copy_in(fields, BODY_ROTOR(n), body_state_reals(n), body->rotor);
    copy_in(fields, BODY_FRAME(n), n * n, body->frame);
    copy_in(fields, BODY_SPIN(n), planes_of(n), body->spin);
    real largest[2] = {0, 0};
    for (uint32_t i = 0; i < n; i++) {
        put(fields, BODY_PUSH(n) + i,
            body->push[i] / body->mass +
                body->settings.gravity_scale * gravity_on(batch->world, i));
        largest[1] = real_max(largest[1], real_min(largest[0], body->moments[i]));
        largest[0] = real_max(largest[0], body->moments[i]);
    }
    real *traits = batch->traits + (size_t)slot * TRAITS;
    traits[TRAIT_LIGHTNESS] = traits[TRAIT_PILE] = 1 / body->mass;
    traits[TRAIT_GYRATION] = (largest[0] + largest[1]) / body->mass;
    traits[TRAIT_THINNESS] = 1 / body->shape->thickness;
    traits[TRAIT_REACH] = turning_reach(body);
    traits[TRAIT_RESTITUTION] = body->settings.restitution;
    traits[TRAIT_FRICTION] = body->settings.friction;
    const double *origin = batch->world->bodies->bodies[body->root]->position;
    for (uint32_t i = 0; i < n; i++) {
        put(fields, BODY_PLACE(n) + i, (real)(body->position[i] - origin[i]));
        if (batch->positions)
            batch->positions[(size_t)slot * n + i] = body->position[i];
    }
}

static void pack_bodies(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    const body_batch *batch = context;
    (void)worker;
    for (uint32_t slot = begin * BLOCK; slot < end * BLOCK; slot++)
        WITH_N(batch->job.n, pack_body, batch, slot);
}

static uint32_t row_count_of(uint32_t n, link_kind kind) {
    return kind == LINK_POINT ? n : joint_rows(n);
}

static void pack_joint(uint32_t n, const twill_joint *joint, real *fields) {
    const twill_joint_settings *settings = &joint->settings;
    put(fields, JOINT_BREAKS(n), settings->break_force);
    put(fields, JOINT_BREAKS(n) + 1, settings->break_torque);
    for (uint32_t side = 0; side < 2; side++)
        copy_in(fields, JOINT_ANCHORS(n) + side * n, n, joint->anchors[side]);
    for (uint32_t r = 0; r < row_count_of(n, (link_kind)joint->type); r++)
        put(fields, JOINT_ROW(n, r) + ROW_FORCE, joint->multipliers[r]);
    if (joint->type == TWILL_JOINT_POINT)
        return;
    const bool hinge = joint->type == TWILL_JOINT_HINGE;
    put(fields, JOINT_FREE(n), (real)joint->free_axes);
    put(fields, JOINT_BOUNDS(n),
        clamp(hinge ? settings->min_angle : settings->min_distance, -NO_BOUND, NO_BOUND));
    put(fields, JOINT_BOUNDS(n) + 1,
        clamp(hinge ? settings->max_angle : settings->max_distance, -NO_BOUND, NO_BOUND));
    put(fields, JOINT_MOTOR(n), settings->motor_speed);
    put(fields, JOINT_MOTOR(n) + 1, real_min(settings->max_motor_torque, TWILL_MAX_FORCE));
    put(fields, JOINT_ANGLE(n), joint->angle);
    for (uint32_t side = 0; side < 2; side++)
        copy_in(fields, JOINT_AXES(n) + side * n * n, n * n, joint->axes[side]);
}

/* The joint that is some lanes on, or NULL. */
FORCE_INLINE twill_joint *joint_ahead(const body_batch *batch, uint32_t b, uint32_t lane) {
    b += (lane + AHEAD) / BLOCK;
    return b < batch->job.link_blocks && batch->links[b].kind != LINK_TOUCH
               ? batch->links[b].sources[(lane + AHEAD) % BLOCK]
               : NULL;
}

/* What lasts for as long as the layout. */
static void fill_links(const body_batch *batch, uint32_t b) {
    const uint32_t n = batch->job.n;
    link_block *block = &batch->links[b];
    const bool touches = block->kind == LINK_TOUCH;
    memset(block->fields, 0,
           sizeof(real) * BLOCK * (touches ? TOUCH_NORMAL : link_fields(n, block)));
    for (uint32_t l = 0; l < BLOCK; l++) {
        for (uint32_t side = 0; side < 2; side++) {
            const uint32_t slot = block->slots[side][l];
            const uint32_t home = slot / BLOCK;
            put(block->fields + l, LINK_COLOURS + side,
                slot == batch->job.world_slot ? -1 : (real)batch->colours[home]);
        }
        if (touches) {
            put(block->fields + l, TOUCH_COUNT, block->counts[l]);
        } else if (l < block->live) {
            prefetch(joint_ahead(batch, b, l), sizeof(twill_joint) + sizeof(double) * n +
                                                   sizeof(real) * 2 * (n + joint_rows(n)));
            pack_joint(n, block->sources[l], block->fields + l);
        }
    }
}

static void open_manifolds(const body_batch *batch, link_block *block) {
    for (uint32_t l = 0; l < block->live; l++) {
        const real *own = batch->traits + (size_t)block->slots[0][l] * TRAITS;
        real friction = batch->traits[(size_t)block->slots[1][l] * TRAITS + TRAIT_FRICTION];
        if (block->slots[1][l] == batch->job.world_slot) {
            const body_contact *contact = contact_of_reals(block->sources[l]);
            friction = collider_of(contact)->friction;
            block->moving |= (uint32_t)contact->moving << l;
        }
        put(block->fields + l, TOUCH_FRICTION, real_sqrt(friction * own[TRAIT_FRICTION]));
    }
}

static void open_joints(const body_batch *batch, const link_block *block) {
    const uint32_t n = batch->job.n;
    memset(block->fields + JOINT_IMPULSE * BLOCK, 0, sizeof(real) * BLOCK * freedoms_of(n));
    for (uint32_t l = 0; l < block->live; l++) {
        const double *a = batch->positions + (size_t)block->slots[0][l] * n;
        const double *b = batch->positions + (size_t)block->slots[1][l] * n;
        if (block->slots[1][l] == batch->job.world_slot)
            b = ((const twill_joint *)block->sources[l])->place;
        for (uint32_t i = 0; i < n; i++)
            put(block->fields + l, JOINT_OFFSET(n) + i, (real)(a[i] - b[i]));
    }
}

static void pack_links(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    const body_batch *batch = context;
    (void)worker;
    for (uint32_t b = begin; b < end; b++) {
        if (batch->fresh)
            fill_links(batch, b);
        if (batch->links[b].kind == LINK_TOUCH)
            open_manifolds(batch, &batch->links[b]);
        else
            open_joints(batch, &batch->links[b]);
    }
}

void twill_batch_pack(body_batch *batch) {
    twill_team_for(batch->crew, batch->worker, batch->block_count, GRAIN, pack_bodies, batch);
    twill_team_for(batch->crew, batch->worker, batch->job.link_blocks, 4 * GRAIN, pack_links,
                   batch);
    batch->fresh = false;
}

FORCE_INLINE void unpack_body(uint32_t n, const body_batch *batch, uint32_t slot) {
    twill_body *body = batch->bodies[slot];
    real *fields = body_fields(n, &batch->job, slot);
    for (uint32_t i = 0; i < n; i++) {
        body->position[i] += get(fields, BODY_TRAVEL(n) + i);
        put(fields, BODY_TRAVEL(n) + i, 0);
    }
    body->fall = get(fields, BODY_FALL);
    copy_out(fields, BODY_ROTOR(n), rotor_size(n) + freedoms_of(n), body->rotor);
    copy_out(fields, BODY_FRAME(n), n * n, body->frame);
    copy_out(fields, BODY_SPIN(n), planes_of(n), body->spin);
}

void twill_batch_unpack_body(const body_batch *batch, uint32_t slot) {
    WITH_N(batch->job.n, unpack_body, batch, slot);
}

/* The lanes are left with what they would be packed with. */
FORCE_INLINE void unpack_joint(uint32_t n, const body_batch *batch, const link_block *block,
                               uint32_t lane, real per_second) {
    twill_joint *joint = block->sources[lane];
    real *fields = block->fields + lane;
    real *multipliers = joint_state(n, joint);
    real *wrench = multipliers + joint_rows(n);
    for (uint32_t r = 0; r < row_count_of(n, block->kind); r++) {
        multipliers[r] = if_finite(get(fields, JOINT_ROW(n, r) + ROW_FORCE));
        put(fields, JOINT_ROW(n, r) + ROW_FORCE, multipliers[r]);
    }
    for (uint32_t i = 0; i < freedoms_of(n); i++)
        wrench[i] = (batch->opens_step ? 0 : wrench[i]) +
                    if_finite(get(fields, JOINT_IMPULSE + i) * per_second);
    if (block->kind == LINK_HINGE)
        joint->angle = get(fields, JOINT_ANGLE(n));
    if (get(fields, JOINT_BROKE(n)) > 0) {
        const twill_world *world = batch->world;
        joint->broken = true;
        joint->broken_at = world->time + get(fields, JOINT_BROKE(n));
        joint->broken_step = world->step_count + 1;
        shared_store(&world->bodies->work->broke, 1);
    }
}

static void unpack_joints(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    const body_batch *batch = context;
    const uint32_t n = batch->job.n;
    const real per_second = 1 / batch->world->bodies->work->dt;
    (void)worker;
    for (uint32_t b = begin; b < end; b++) {
        const link_block *block = &batch->links[b];
        for (uint32_t l = 0; block->kind != LINK_TOUCH && l < block->live; l++) {
            twill_joint *soon = joint_ahead(batch, b, l);
            prefetch(soon ? joint_state(n, soon) : NULL, 2 * 64);
            WITH_N(n, unpack_joint, batch, block, l, per_second);
        }
    }
}

static void unpack_bodies(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    const body_batch *batch = context;
    (void)worker;
    for (uint32_t slot = begin * BLOCK; slot < end * BLOCK; slot++) {
        if (slot + AHEAD < end * BLOCK)
            prefetch(batch->bodies[slot + AHEAD], moving_bytes(batch->job.n));
        if (batch->bodies[slot])
            twill_batch_unpack_body(batch, slot);
    }
}

void twill_batch_unpack(body_batch *batch) {
    twill_team_for(batch->crew, batch->worker, batch->job.link_blocks, GRAIN, unpack_joints, batch);
    twill_team_for(batch->crew, batch->worker, batch->block_count, GRAIN, unpack_bodies, batch);
}
