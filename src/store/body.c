/* The sections of bodies and joints. In the durable ones, the order of the calls is the format, and
 * nothing depends on which principal axes a body was given. */
#include "model/body.h"
#include "collide/convex/shape.h"
#include "store/snapshot.h"

/* Unlike twill_stream_floats, it passes infinities. */
static void transfer_setting(stream *s, float *value) {
    uint32_t bits = 0;
    memcpy(&bits, value, sizeof bits);
    twill_stream_indices(s, &bits, 1, STREAM_ANY);
    memcpy(value, &bits, sizeof bits);
}

static void refuse_unless(stream *s, bool good, const char *problem) {
    if (!good)
        twill_stream_fail(s, TWILL_BAD_DATA, problem);
}

void twill_transfer_space(stream *s, twill_world *world) {
    const budget own = world->body_budget;
    section space;
    budget saved = {0, 0};
    if (twill_stream_open(s, "SPAC", world->dimensions != 3 || own.substeps || own.iterations,
                          &space)) {
        twill_stream_match(s, world->dimensions, "has another number of dimensions");
        STREAM_ITEMS(s, world->higher_gravity, 3);
        saved.substeps = twill_stream_value(s, own.substeps, TWILL_MAX_SUBSTEPS);
        saved.iterations = twill_stream_value(s, own.iterations, TWILL_MAX_ITERATIONS);
        twill_stream_close(s, &space);
    } else {
        refuse_unless(s, world->dimensions == 3, "has another number of dimensions");
    }
    if (s->mode == STREAM_READ)
        world->body_budget = saved;
}

typedef struct saved_body {
    uint32_t n, part_count;
    double mass, spread; /* kg, and the sum of its second moments */
    twill_body_settings settings;
    double position[MOST_N], rotation[MOST_N * MOST_N];
    real motion[2 * MOST_FREEDOMS]; /* its velocity, momentum and push */
    real rest_time;
    bool asleep;
} saved_body;

static void transfer_body_fields(void *object, stream *s) {
    saved_body *b = object;
    twill_stream_indices(s, &b->part_count, 1, STREAM_ANY);
    twill_stream_doubles(s, &b->mass, 1);
    twill_stream_doubles(s, &b->spread, 1);
    transfer_setting(s, &b->settings.friction);
    transfer_setting(s, &b->settings.restitution);
    transfer_setting(s, &b->settings.linear_damping);
    transfer_setting(s, &b->settings.angular_damping);
    transfer_setting(s, &b->settings.gravity_scale);
    twill_stream_indices(s, &b->settings.layers, 1, STREAM_ANY);
    twill_stream_flag(s, &b->settings.sleep);
    twill_stream_flag(s, &b->settings.events);
    twill_stream_doubles(s, b->position, b->n);
    twill_stream_doubles(s, b->rotation, (size_t)b->n * b->n);
    STREAM_ITEMS(s, b->motion, 2 * freedoms_of(b->n));
    STREAM_ITEMS(s, &b->rest_time, 1);
    twill_stream_flag(s, &b->asleep);
}

static bool is_near(double value, double wanted) {
    return fabs(value - wanted) <= 1e-3 * wanted;
}

static bool can_be_right(const saved_body *b) {
    bool good = twill_check_body_settings(&b->settings, NULL) == TWILL_OK;
    for (uint32_t i = 0; i < b->n; i++) {
        double squared = 0;
        for (uint32_t j = 0; j < b->n; j++)
            squared += b->rotation[i * b->n + j] * b->rotation[i * b->n + j];
        good &= is_near(squared, 1) && fabs(b->position[i]) < 1e30 &&
                real_abs(b->motion[i]) <= TWILL_MAX_SPEED;
    }
    return good;
}

void twill_transfer_body(stream *s, twill_body *body) {
    const uint32_t n = body->world->dimensions;
    const size_t motion_bytes = sizeof(real) * 2 * freedoms_of(n);
    saved_body own = {.n = n,
                      .part_count = body->shape->part_count,
                      .mass = body->mass,
                      .settings = body->settings,
                      .rest_time = body->rest_time,
                      .asleep = body->asleep};
    own_pose pose = {0};
    twill_body_own_pose(body, &pose);
    for (uint32_t i = 0; i < n; i++)
        own.spread += body->moments[i];
    memcpy(own.position, body->position, n * sizeof(double));
    memcpy(own.rotation, pose.rotation, sizeof own.rotation);
    memcpy(own.motion, body->velocity, motion_bytes);
    saved_body saved = own;
    twill_stream_ahead(s, transfer_body_fields, &saved);
    if (s->mode == STREAM_CHECK) {
        refuse_unless(s,
                      saved.part_count == own.part_count && is_near(saved.mass, own.mass) &&
                          is_near(saved.spread, own.spread),
                      "has a body of another shape or mass");
        refuse_unless(s, can_be_right(&saved), "has a body that cannot be right");
    }
    if (s->mode != STREAM_READ)
        return;
    body->settings = saved.settings;
    body->rest_time = saved.rest_time;
    body->asleep = saved.asleep;
    memcpy(body->position, saved.position, n * sizeof(double));
    memcpy(body->velocity, saved.motion, motion_bytes);
    twill_body_set_own_rotation(body, saved.rotation);
}

/* A point or a direction in a body's principal frame, saved in the host's own space. */
static void transfer_fixed(stream *s, uint32_t n, const twill_body *body, bool is_point,
                           real *vector) {
    double own[MOST_N] = {0};
    for (uint32_t i = 0; i < n; i++) {
        own[i] = !body ? vector[i] : is_point ? body->center[i] : 0;
        for (uint32_t j = 0; body && j < n; j++)
            own[i] += (double)body->axes[i * n + j] * vector[j];
    }
    twill_stream_doubles(s, own, n);
    for (uint32_t j = 0; s->mode == STREAM_READ && j < n; j++) {
        double sum = body ? 0 : own[j];
        for (uint32_t i = 0; body && i < n; i++)
            sum += body->axes[i * n + j] * (own[i] - (is_point ? body->center[i] : 0));
        vector[j] = (real)sum;
    }
}

static void transfer_joint_settings(void *object, stream *s) {
    twill_joint_settings *own = object;
    float *const fields[] = {&own->min_distance, &own->max_distance, &own->min_angle,
                             &own->max_angle,    &own->motor_speed,  &own->max_motor_torque,
                             &own->break_force,  &own->break_torque};
    for (size_t k = 0; k < sizeof fields / sizeof *fields; k++)
        transfer_setting(s, fields[k]);
}

/* Its anchors are saved, since one that is made again may find its bodies elsewhere. */
void twill_transfer_joint(stream *s, twill_joint *joint, bool by_id) {
    const uint32_t n = joint->world->dimensions;
    twill_stream_match(s, joint->type, "has a joint of another type");
    twill_stream_match(s, joint->free_axes, "has a joint with another number of axes");
    for (uint32_t side = 0; side < 2; side++) {
        const twill_body *body = joint->bodies[side];
        const uint64_t names[2] = {body ? body->index + 1 : 0, body ? body->id : 0};
        for (uint32_t k = 0; k < 2; k++)
            refuse_unless(s, twill_stream_short(s, names[k]) == names[k] || k != by_id,
                          "has a joint between other bodies");
        transfer_fixed(s, n, body, true, joint->anchors[side]);
        for (uint32_t i = 0; joint->type >= TWILL_JOINT_FIXED && i < n; i++)
            transfer_fixed(s, n, body, false, joint->axes[side] + i * n);
    }
    twill_joint_settings settings = joint->settings;
    twill_stream_ahead(s, transfer_joint_settings, &settings);
    if (s->mode == STREAM_CHECK)
        refuse_unless(s, twill_check_joint_settings(joint, &settings, NULL) == TWILL_OK,
                      "has settings that cannot be right");
    twill_stream_doubles(s, joint->place, n);
    STREAM_ITEMS(s, &joint->rest_distance, 1);
    STREAM_ITEMS(s, &joint->angle, 1);
    STREAM_ITEMS(s, joint->wrench, freedoms_of(n));
    twill_stream_flag(s, &joint->broken);
    twill_stream_doubles(s, &joint->broken_at, 1);
    const uint64_t broken_step = twill_stream_short(s, joint->broken_step);
    if (s->mode == STREAM_READ) {
        joint->settings = settings;
        joint->broken_step = broken_step;
    }
}

/* Gives its bytes. `contact` is NULL under STREAM_CHECK. */
static uint32_t transfer_contact(stream *s, const twill_body *body, body_contact *contact) {
    const twill_world *world = body->world;
    const uint32_t n = world->dimensions;
    const uint32_t colliders = count_colliders(world);
    body_contact head = {0};
    if (s->mode == STREAM_WRITE)
        head = *contact;
    const uint32_t own = !head.partner ? 0
                         : head.walled ? collider_of(&head)->index
                                       : colliders + other_of(&head)->index;
    const uint32_t partner = twill_stream_value(s, own, colliders + body_count_of(world) - 1);
    head.walled = partner < colliders;
    head.part_a = (uint16_t)twill_stream_value(s, head.part_a, UINT16_MAX);
    head.part_b = (uint16_t)twill_stream_value(s, head.part_b, UINT16_MAX);
    head.count = (uint8_t)twill_stream_value(s, head.count, rotor_size(n));
    refuse_unless(s, head.count > 0 && (partner < colliders || partner - colliders > body->index),
                  "has a contact that cannot be right");
    head.moving = twill_stream_value(s, head.moving, head.walled) != 0;
    head.firm = twill_stream_value(s, head.firm, !head.walled) != 0;
    if (s->mode == STREAM_READ) {
        head.partner = head.walled ? (void *)world->contact->colliders[partner]
                                   : world->bodies->bodies[partner - colliders];
        *contact = head;
    }
    twill_stream_reals(s, contact ? contact->data : NULL, contact_reals(n, &head, head.count));
    return contact_bytes(n, &head);
}

static void transfer_contacts(stream *s, twill_body *body) {
    uint32_t count = 0;
    uint32_t bytes = 0;
    EACH_CONTACT(body, body->world->dimensions, contact)
        count++;
    const body_contact largest = {.count = MOST_ROTOR, .moving = true};
    count = twill_stream_count(s, count, UINT32_MAX / contact_bytes(MOST_N, &largest), 16);
    for (uint32_t k = 0; k < count && s->status == TWILL_OK; k++)
        bytes += transfer_contact(
            s, body,
            s->mode == STREAM_CHECK ? NULL : (body_contact *)(void *)(body->contacts + bytes));
    if (s->mode != STREAM_WRITE)
        body->world->bodies->relinked = true;
    if (s->mode == STREAM_CHECK && s->status == TWILL_OK && bytes > 0)
        twill_stream_need(s, RESERVE(&body->heap, body->contacts, bytes));
    if (s->mode == STREAM_READ)
        body->contact_bytes = bytes;
}

void twill_transfer_body_cache(stream *s, twill_world *world) {
    const uint32_t n = world->dimensions;
    if (body_count_of(world) == 0)
        return;
    for (uint32_t k = 0; k < world->bodies->body_count; k++) {
        twill_body *body = world->bodies->bodies[k];
        STREAM_ITEMS(s, body->rotor, rotor_size(n));
        STREAM_ITEMS(s, &body->fall, 1);
        twill_stream_flag(s, &body->jumped);
        transfer_contacts(s, body);
        if (s->mode == STREAM_READ)
            twill_body_refresh(body);
    }
    for (uint32_t k = 0; k < world->bodies->joint_count; k++) {
        twill_joint *joint = world->bodies->joints[k];
        for (uint32_t side = 0; side < 2; side++) {
            STREAM_ITEMS(s, joint->anchors[side], n);
            STREAM_ITEMS(s, joint->axes[side], joint->type >= TWILL_JOINT_FIXED ? n * n : 0);
        }
        STREAM_ITEMS(s, joint->multipliers, joint_rows(n));
    }
    for (uint32_t k = 0; k < count_colliders(world); k++) {
        STREAM_ITEMS(s, world->contact->colliders[k]->body_force, n);
        STREAM_ITEMS(s, world->contact->colliders[k]->body_torque, planes_of(n));
    }
    if (s->mode == STREAM_READ)
        world->bodies->event_count = 0;
}

void twill_start_bodies_cold(twill_world *world) {
    if (!world->bodies)
        return;
    world->bodies->event_count = 0;
    world->bodies->relinked = true;
    for (uint32_t k = 0; k < world->bodies->body_count; k++) {
        twill_body *body = world->bodies->bodies[k];
        body->contact_bytes = 0;
        body->fall = 1;
        body->jumped = true;
    }
    for (uint32_t k = 0; k < world->bodies->joint_count; k++)
        memset(world->bodies->joints[k]->multipliers, 0,
               joint_rows(world->dimensions) * sizeof(real));
}
