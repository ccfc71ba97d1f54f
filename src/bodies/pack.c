/* Copies bodies, manifolds and joints into a batch's lanes, and back. */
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
        fetch_body(n, batch->bodies[slot + AHEAD]);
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
    batch->traits[slot * TRAITS + TRAIT_REACH] = body->shape->reach;
    batch->traits[slot * TRAITS + TRAIT_LIGHTNESS] = 1 / body->mass;
    batch->traits[slot * TRAITS + TRAIT_GYRATION] = (largest[0] + largest[1]) / body->mass;
}

/* Whether some point touches and is slow, as start_touch will judge each of them. */
FORCE_INLINE bool is_firm(uint32_t n, const body_rule *rule, const twill_body *a,
                          body_contact *contact, real near) {
    const twill_body *b = contact->other;
    for (uint32_t p = 0; p < contact->count; p++) {
        const real *point = contact_point(contact, n, p);
        if (point[POINT_REBOUND] > 0 ||
            !(point[POINT_GAP] < near || dot_n(n, point + POINT_FORCE(n), contact->data) > 0))
            continue;
        real swung[2][MOST_N];
        real squared = 0;
        swing(n, a->spin, point + POINT_ARM_A, swung[0]);
        swing(n, b->spin, point + POINT_ARM_B(n), swung[1]);
        for (uint32_t i = 0; i < n; i++) {
            const real speed = a->velocity[i] - b->velocity[i] + (swung[0][i] - swung[1][i]);
            squared += speed * speed;
        }
        if (squared < rule->slow_speed * rule->slow_speed)
            return true;
    }
    return false;
}

FORCE_INLINE void pack_contact(uint32_t n, const body_batch *batch, uint32_t link, real *fields) {
    body_contact *contact = batch->sources[link].contact;
    const twill_body *a = batch->bodies[batch->groups.edges[link].a];
    const twill_body *b = contact->other;
    const real near = batch->world->tuning->bodies.near * pair_thickness(a, b);
    const real friction = b ? b->settings.friction : contact->collider->friction;
    put(fields, TOUCH_COUNT(n), (real)contact->count);
    put(fields, TOUCH_RADII(n), contact->radius_a);
    put(fields, TOUCH_RADII(n) + 1, contact->radius_b);
    put(fields, TOUCH_FRICTION(n), real_sqrt(friction * a->settings.friction));
    put(fields, TOUCH_RESTITUTION(n),
        real_max(a->settings.restitution, b ? b->settings.restitution : 0));
    put(fields, TOUCH_NEAR(n), near);
    put(fields, TOUCH_CLOSING(n), -1);
    copy_in(fields, TOUCH_NORMAL(n), n, contact->data);
    for (uint32_t p = 0; p < contact->count; p++)
        copy_in(fields, TOUCH_FIELDS(n) + p * POINT_FIELDS(n), POINT_REALS(n),
                contact_point(contact, n, p));
    batch->groups.edges[link].firm = b && is_firm(n, &batch->job.rule, a, contact, near);
}

FORCE_INLINE void pack_joint(uint32_t n, const twill_joint *joint, real *fields) {
    const twill_joint_settings *settings = &joint->settings;
    const double *b = joint->bodies[1] ? joint->bodies[1]->position : joint->place;
    put(fields, JOINT_BREAKS(n), settings->break_force);
    put(fields, JOINT_BREAKS(n) + 1, settings->break_torque);
    for (uint32_t i = 0; i < n; i++)
        put(fields, JOINT_OFFSET(n) + i, (real)(joint->bodies[0]->position[i] - b[i]));
    for (uint32_t side = 0; side < 2; side++)
        copy_in(fields, JOINT_ANCHORS(n) + side * n, n, joint->anchors[side]);
    for (uint32_t r = 0; r < joint_rows(n); r++)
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

FORCE_INLINE void fetch_link(uint32_t n, const body_batch *batch, uint32_t link) {
    if (link >= batch->link_blocks * BLOCK)
        return;
    const link_block *block = &batch->links[link / BLOCK];
    if (block->kind == LINK_TOUCH)
        fetch(batch->sources[link].contact, contact_bytes(n, block->points));
    else
        fetch(batch->sources[link].joint,
              sizeof(twill_joint) + sizeof(double) * n + sizeof(real) * 2 * (n + joint_rows(n)));
}

FORCE_INLINE void pack_links(uint32_t n, const body_batch *batch, uint32_t b) {
    link_block *block = &batch->links[b];
    memset(block->fields, 0, sizeof(real) * BLOCK * link_fields(n, block));
    for (uint32_t l = 0; l < BLOCK; l++) {
        const uint32_t link = b * BLOCK + l;
        fetch_link(n, batch, link + AHEAD);
        for (uint32_t side = 0; side < 2; side++) {
            const uint32_t slot = side ? batch->groups.edges[link].b : batch->groups.edges[link].a;
            block->slots[side][l] = slot == NONE ? batch->job.world_slot : slot;
            put(block->fields + l, LINK_COLOURS + side,
                slot == NONE ? -1 : (real)batch->colours[slot]);
        }
        if (l < block->live && block->kind == LINK_TOUCH)
            pack_contact(n, batch, link, block->fields + l);
        else if (l < block->live)
            pack_joint(n, batch->sources[link].joint, block->fields + l);
    }
}

/* The blocks of bodies, and then those of links. */
static void pack_blocks(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    const body_batch *batch = context;
    (void)worker;
    for (uint32_t b = begin; b < end; b++)
        if (b < batch->block_count)
            for (uint32_t l = 0; l < BLOCK; l++)
                WITH_N(batch->job.n, pack_body, batch, b * BLOCK + l);
        else
            WITH_N(batch->job.n, pack_links, batch, b - batch->block_count);
}

void twill_batch_pack(body_batch *batch) {
    twill_team_for(batch->crew, batch->worker, batch->block_count + batch->link_blocks, GRAIN,
                   pack_blocks, batch);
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

FORCE_INLINE void unpack_contact(uint32_t n, const body_batch *batch, uint32_t link,
                                 const real *fields) {
    body_contact *contact = batch->sources[link].contact;
    real moved[MOST_N] = {0};
    for (uint32_t side = 0; side < 1U + (contact->other != NULL); side++) {
        const uint32_t slot = side ? batch->groups.edges[link].b : batch->groups.edges[link].a;
        const real *body = body_fields(n, &batch->job, slot);
        contact->drift += get(body, BODY_TURNED) * batch->traits[slot * TRAITS + TRAIT_REACH];
        for (uint32_t i = 0; i < n; i++)
            moved[i] = get(body, BODY_TRAVEL(n) + i) - moved[i];
    }
    contact->drift += norm_n(n, moved);
    contact->touching = get(fields, TOUCH_CLOSING(n)) >= 0;
    contact->closing = real_max(get(fields, TOUCH_CLOSING(n)), 0);
    for (uint32_t i = 0; i < freedoms_of(n); i++)
        contact->data[n + i] = if_finite(get(fields, LINK_IMPULSE + i) * (1 / batch->elapsed));
    for (uint32_t p = 0; p < contact->count; p++)
        copy_out(fields, TOUCH_FIELDS(n) + p * POINT_FIELDS(n), POINT_REALS(n),
                 contact_point(contact, n, p));
}

FORCE_INLINE void unpack_joint(uint32_t n, const body_batch *batch, twill_joint *joint,
                               const real *fields) {
    const twill_world *world = batch->world;
    for (uint32_t r = 0; r < joint_rows(n); r++)
        joint->multipliers[r] = if_finite(get(fields, JOINT_ROW(n, r) + ROW_FORCE));
    for (uint32_t i = 0; i < freedoms_of(n); i++)
        joint->wrench[i] = (batch->opens_step ? 0 : joint->wrench[i]) +
                           if_finite(get(fields, LINK_IMPULSE + i) * (1 / world->bodies->work->dt));
    if (joint->type == TWILL_JOINT_HINGE)
        joint->angle = get(fields, JOINT_ANGLE(n));
    if (get(fields, JOINT_BROKE(n)) > 0) {
        joint->broken = true;
        joint->broken_at = world->time + get(fields, JOINT_BROKE(n));
        joint->broken_step = world->step_count + 1;
    }
}

FORCE_INLINE void unpack_block(uint32_t n, const body_batch *batch, uint32_t b) {
    const link_block *block = &batch->links[b];
    for (uint32_t l = 0; l < block->live; l++) {
        fetch_link(n, batch, b * BLOCK + l + AHEAD);
        if (block->kind == LINK_TOUCH)
            unpack_contact(n, batch, b * BLOCK + l, block->fields + l);
        else
            unpack_joint(n, batch, batch->sources[b * BLOCK + l].joint, block->fields + l);
    }
}

static void unpack_links(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    const body_batch *batch = context;
    (void)worker;
    for (uint32_t b = begin; b < end; b++)
        WITH_N(batch->job.n, unpack_block, batch, b);
}

static void unpack_bodies(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    const body_batch *batch = context;
    (void)worker;
    for (uint32_t slot = begin * BLOCK; slot < end * BLOCK; slot++) {
        if (slot + AHEAD < end * BLOCK)
            fetch_body(batch->job.n, batch->bodies[slot + AHEAD]);
        if (batch->bodies[slot])
            twill_batch_unpack_body(batch, slot);
    }
}

void twill_batch_unpack(body_batch *batch) {
    twill_team_for(batch->crew, batch->worker, batch->link_blocks, GRAIN, unpack_links, batch);
    twill_team_for(batch->crew, batch->worker, batch->block_count, GRAIN, unpack_bodies, batch);
}
