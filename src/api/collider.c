/* The public calls on colliders. */
#include "api/sized.h"
#include "base/system.h"
#include "collide/convex/touch.h"
#include "collide/skin.h"
#include "constraints/contact/contact.h"
#include "constraints/contact/state.h"
#include "constraints/quick/quick.h"
#include "model/body.h"
#include "store/store.h"

#include <string.h>

#define MOST_FRICTION 1e6F

void twill_collider_defaults(twill_collider_def *def, size_t size) {
    const twill_collider_def defaults = {.normal = {0, 1, 0},
                                         .transform = {.rotation = {0, 0, 0, 1}},
                                         .friction = 0.4F,
                                         .layers = UINT32_MAX,
                                         .pop_distance = 0.5F,
                                         .pop_angle = 0.7F};
    twill_give_defaults(def, size, &defaults, sizeof defaults);
}

static bool make_room(twill_world *world) {
    if (!twill_contact_of_world(world))
        return false;
    world_contact *w = world->contact;
    /* NOLINTNEXTLINE(bugprone-sizeof-expression): it is an array of pointers */
    return RESERVE(&world->heap, w->colliders, w->collider_count + 1) &&
           RESERVE(&world->heap, w->order, w->collider_count + 1) &&
           twill_tree_reserve(&world->heap, &w->tree, w->collider_count + 1);
}

static twill_status build(twill_collider *c, const twill_collider_def *def, twill_error *error) {
    TRY(twill_check_range("friction", def->friction, 0, MOST_FRICTION, error));
    TRY(twill_check_range("pop_distance", def->pop_distance, 0, TWILL_MAX_COORDINATE, error));
    TRY(twill_check_range("pop_angle", def->pop_angle, 0, TWILL_MAX_COORDINATE, error));
    TRY(twill_check_transform("transform", &def->transform, error));
    TRY(c->world->dimensions == 3 ? twill_collider_shape(c, def, error)
                                  : twill_collider_shape_n(c, def, error));
    TRY(twill_collider_take_skin(c, def, error));
    if (!twill_identify_collider(c, def) || !make_room(c->world))
        return NO_MEMORY(error, "a collider");
    c->friction = def->friction;
    c->layers = def->layers;
    c->pop_distance = def->pop_distance;
    c->pop_angle = def->pop_angle;
    c->track.unknown = 1;
    c->poses[0] = c->poses[1] = rigid_of(&def->transform);
    c->fresh = true;
    c->id = ++c->world->last_id;
    world_contact *w = c->world->contact;
    c->index = w->collider_count++;
    w->colliders[c->index] = c;
    w->order_age = NONE;
    return TWILL_OK;
}

twill_status twill_collider_create(twill_world *world, const twill_collider_def *def,
                                   twill_collider **collider, twill_error *error) {
    REQUIRE(world);
    REQUIRE(collider);
    twill_collider_def whole;
    twill_collider_defaults(&whole, sizeof whole);
    TRY(TAKE_SIZED("def", def, &whole, error));
    const bool first = !world->contact || world->contact->collider_count == 0;
    for (uint32_t k = 0; first && k < world->cloth_count; k++)
        if (!twill_contact_bake(world->cloths[k], true))
            return NO_MEMORY(error, "a cloth's contact");
    heap own = twill_heap(&world->heap.allocator, &world->allocator_lock);
    twill_collider *c = TAKE(&own, twill_collider, 1);
    if (!c)
        return NO_MEMORY(error, "a collider");
    c->heap = own;
    c->world = world;
    float_mode mode = twill_enter_float_mode();
    twill_status status = build(c, &whole, error);
    twill_leave_float_mode(mode);
    if (status == TWILL_OK)
        *collider = c;
    else
        twill_heap_release(&c->heap);
    return status;
}

/* A collider that goes away wakes those that touch it, which these cannot tell. */
static void wake_unsure_sleepers(const twill_world *world) {
    for (uint32_t k = 0; k < world->cloth_count; k++)
        if (world->cloths[k]->support_unknown)
            twill_cloth_wake(world->cloths[k]);
}

void twill_collider_destroy(twill_collider *collider) {
    if (!collider)
        return;
    world_contact *w = collider->world->contact;
    twill_forget_body(collider->world, collider->index, true);
    twill_quick_forget_body(collider->world, collider->index);
    wake_unsure_sleepers(collider->world);
    twill_bodies_drop_contacts(collider->world, NULL, collider);
    w->collider_count--;
    for (uint32_t i = collider->index; i < w->collider_count; i++) {
        w->colliders[i] = w->colliders[i + 1];
        w->colliders[i]->index = i;
    }
    w->order_age = NONE;
    twill_heap_release(&collider->heap);
}

void twill_collider_set_user(twill_collider *collider, void *user) {
    if (collider)
        collider->user = user;
}

void *twill_collider_user(const twill_collider *collider) {
    return collider ? collider->user : NULL;
}

twill_status twill_collider_move(twill_collider *collider, const twill_transform *transform,
                                 twill_error *error) {
    REQUIRE(collider);
    float_mode mode = twill_enter_float_mode();
    twill_status status = twill_check_transform("transform", transform, error);
    if (status == TWILL_OK)
        collider->poses[1] = rigid_of(transform);
    twill_leave_float_mode(mode);
    return status;
}

twill_status twill_collider_teleport(twill_collider *collider, const twill_transform *transform,
                                     twill_error *error) {
    TRY(twill_collider_move(collider, transform, error));
    collider->poses[0] = collider->poses[1];
    collider->fresh = true;
    collider->track.unknown = 1;
    return TWILL_OK;
}

twill_status twill_collider_snap(twill_collider *collider, twill_error *error) {
    REQUIRE(collider);
    float_mode mode = twill_enter_float_mode();
    twill_collider_arrive(collider);
    twill_leave_float_mode(mode);
    collider->track.unknown = 1;
    return TWILL_OK;
}

twill_status twill_collider_deform(twill_collider *collider, const float *positions, size_t stride,
                                   twill_error *error) {
    REQUIRE(collider);
    if (collider->shape != TWILL_SHAPE_MESH)
        return REFUSE(error, "collider is not a mesh, so it cannot deform");
    uint32_t count = collider->patchwork.vertex_count;
    TRY(twill_check_vectors("positions", positions, stride, count, error));
    float_mode mode = twill_enter_float_mode();
    for (uint32_t i = 0; i < count; i++)
        collider->points[1][i] = record_of(strided_get(positions, stride, i), 0);
    twill_leave_float_mode(mode);
    collider->deforming = memcmp((void *)collider->points[0], (void *)collider->points[1],
                                 count * sizeof(record)) != 0;
    return TWILL_OK;
}

twill_status twill_collider_set_joints(twill_collider *collider, const float *matrices,
                                       uint32_t joint_count, twill_error *error) {
    REQUIRE(collider);
    float_mode mode = twill_enter_float_mode();
    twill_status status = twill_collider_pose_skin(collider, matrices, joint_count, error);
    twill_leave_float_mode(mode);
    return status;
}

twill_status twill_collider_set_layers(twill_collider *collider, uint32_t layers,
                                       twill_error *error) {
    REQUIRE(collider);
    if (layers != collider->layers)
        wake_unsure_sleepers(collider->world);
    collider->fresh |= layers != collider->layers;
    collider->layers = layers;
    return TWILL_OK;
}

twill_status twill_collider_get_force(const twill_collider *collider, float force[3],
                                      float torque[3], twill_error *error) {
    REQUIRE(collider);
    const uint32_t n = collider->world->dimensions;
    const real *pushed = collider->body_force;
    const real *turned = collider->body_torque;
    const vec3 axial = {n > 2 ? turned[plane_index(n, 1, 2)] : 0, -turned[1], turned[0]};
    if (force)
        strided_set(force, 0, 0,
                    vec3_add(collider->force, (vec3){pushed[0], pushed[1], pushed[2]}));
    if (torque)
        strided_set(torque, 0, 0, vec3_add(collider->torque, axial));
    return TWILL_OK;
}
