/* A body's life and its settings. */
#include "api/body_input.h"
#include "bodies/bodies.h"
#include "collide/convex/shape.h"
#include "model/coupling.h"

#include <stdio.h>

void twill_part_defaults(twill_part *def, size_t size) {
    const twill_part defaults = {.shape = TWILL_SHAPE_SPHERE};
    twill_give_defaults(def, size, &defaults, sizeof defaults);
}

void twill_body_state_defaults(twill_body_state *state, size_t size) {
    const twill_body_state defaults = {0};
    twill_give_defaults(state, size, &defaults, sizeof defaults);
}

void twill_body_settings_defaults(twill_body_settings *settings, size_t size) {
    const twill_body_settings defaults = {
        .friction = 0.4F, .gravity_scale = 1, .layers = UINT32_MAX};
    twill_give_defaults(settings, size, &defaults, sizeof defaults);
}

void twill_body_defaults(twill_body_def *def, size_t size) {
    const twill_body_def defaults = {.density = 1000};
    twill_give_defaults(def, size, &defaults, sizeof defaults);
}

static twill_status take_settings(const twill_body_settings *given, twill_body_settings *own,
                                  twill_error *error) {
    TRY(TAKE_SIZED("settings", given, own, error));
    memset(own->unused, 0, sizeof own->unused);
    return twill_check_body_settings(own, error);
}

/* What a part_def points to. */
typedef struct part_room {
    twill_part given;
    real turn[MOST_N * MOST_N];
} part_room;

static twill_status take_part(const twill_world *world, const twill_body_def *def, uint32_t index,
                              part_room *room, part_def *taken, twill_error *error) {
    const uint32_t n = world->dimensions;
    const twill_part *given = (const void *)((const char *)def->parts + index * def->parts->size);
    twill_part *own = &room->given;
    char name[32];
    (void)snprintf(name, sizeof name, "parts[%u]", index);
    twill_part_defaults(own, sizeof *own);
    TRY(TAKE_SIZED(name, given, own, error));
    if (own->shape < TWILL_SHAPE_SPHERE || own->shape > TWILL_SHAPE_HULL)
        return REFUSE(error, "%s.shape is %d; it must be a sphere, a capsule, a box or a hull",
                      name, (int)own->shape);
    double rotation[MOST_N * MOST_N] = {0};
    TRY(twill_take_rotation(world, name, own->rotation, own->quaternion, rotation, error));
    bool turned = false;
    for (uint32_t i = 0; i < n * n; i++) {
        room->turn[i] = (real)rotation[i];
        turned |= rotation[i] != (i % (n + 1) == 0);
    }
    static const part_kind kinds[] = {PART_SPHERE, PART_CAPSULE, PART_BOX, PART_HULL};
    *taken = (part_def){.kind = kinds[own->shape - TWILL_SHAPE_SPHERE],
                        .radius = own->radius,
                        .a = own->a,
                        .b = own->b,
                        .half_size = own->half_size,
                        .points = own->points,
                        .point_count = own->point_count,
                        .position = twill_all_zero(own->position, n) ? NULL : own->position,
                        .turn = turned ? room->turn : NULL};
    return TWILL_OK;
}

static twill_status build_shape(twill_body *body, const twill_body_def *def, shape_mass *even,
                                twill_error *error) {
    part_room *rooms = TAKE(&body->heap, part_room, def->part_count);
    part_def *parts = TAKE(&body->heap, part_def, def->part_count);
    if (body->heap.failed)
        return NO_MEMORY(error, "a body");
    for (uint32_t k = 0; k < def->part_count; k++)
        TRY(take_part(body->world, def, k, &rooms[k], &parts[k], error));
    TRY(twill_shape_build_in(body->shape + 1, &body->heap, body->world->dimensions, parts,
                             def->part_count, body->shape, even, error));
    twill_heap_give_back(&body->heap, rooms);
    twill_heap_give_back(&body->heap, parts);
    return TWILL_OK;
}

static twill_status take_mass(twill_body *body, const twill_body_def *def, shape_mass *even,
                              twill_error *error) {
    const uint32_t n = body->world->dimensions;
    const double mass = def->mass != 0 ? def->mass : def->density * even->volume;
    if (def->mass != 0)
        TRY(twill_check_range("mass", def->mass, TWILL_MIN_MASS, TWILL_MAX_MASS, error));
    else if (!(mass >= TWILL_MIN_MASS && mass <= TWILL_MAX_MASS))
        return REFUSE(error, "density is %g, which gives a mass of %g; that must be from %g to %g",
                      (double)def->density, mass, (double)TWILL_MIN_MASS, (double)TWILL_MAX_MASS);
    const bool turned = twill_find_principal_axes(n, even->moments, body->axes);
    body->mass = (real)mass;
    for (uint32_t i = 0; i < n; i++) {
        body->moments[i] = (real)(mass * even->moments[i * n + i]);
        body->center[i] = even->center[i];
    }
    twill_shape_reframe(body->shape, body->center, turned ? body->axes : NULL);
    return TWILL_OK;
}

/* One piece of memory holds a body, its arrays and its parts. */
static twill_body *allocate(twill_world *world, uint32_t part_count) {
    const uint32_t n = world->dimensions;
    const size_t reals = (body_state_reals(n) + 2 * n * n + planes_of(n) + n + 1) / 2 * 2;
    heap own = twill_heap(&world->heap.allocator, &world->allocator_lock);
    twill_body *body = twill_heap_take(&own, 1,
                                       sizeof *body + sizeof(body_shape) + sizeof(double) * 2 * n +
                                           reals * sizeof(real) + part_count * part_bytes(n));
    if (!body)
        return NULL;
    body->heap = own;
    body->world = world;
    body->position = (double *)(void *)(body + 1);
    body->center = body->position + n;
    body->rotor = (real *)(void *)(body->center + n);
    body->velocity = body->rotor + rotor_size(n);
    body->momentum = body->velocity + n;
    body->push = body->momentum + planes_of(n);
    body->frame = body->push + freedoms_of(n);
    body->spin = body->frame + n * n;
    body->moments = body->spin + planes_of(n);
    body->axes = body->moments + n;
    body->shape = (body_shape *)(void *)(body->rotor + reals);
    return body;
}

static twill_status build(twill_body *body, const twill_body_def *def, twill_error *error) {
    twill_world *world = body->world;
    twill_body_state state;
    shape_mass even;
    twill_body_settings_defaults(&body->settings, sizeof body->settings);
    twill_body_state_defaults(&state, sizeof state);
    if (def->settings)
        TRY(take_settings(def->settings, &body->settings, error));
    if (def->state)
        TRY(TAKE_SIZED("state", def->state, &state, error));
    TRY(build_shape(body, def, &even, error));
    TRY(take_mass(body, def, &even, error));
    TRY(twill_take_body_state(body, &state, false, error));
    if (!twill_bodies_reserve(world, body_count_of(world) + 1))
        return NO_MEMORY(error, "a body");
    world->bodies->relinked = true;
    body->fall = 1;
    body->id = ++world->last_id;
    body->root = body->index = world->bodies->body_count++;
    world->bodies->bodies[body->index] = body;
    return TWILL_OK;
}

twill_status twill_body_create(twill_world *world, const twill_body_def *def, twill_body **body,
                               twill_error *error) {
    REQUIRE(world);
    REQUIRE(body);
    twill_body_def whole;
    twill_body_defaults(&whole, sizeof whole);
    TRY(TAKE_SIZED("def", def, &whole, error));
    if (body_count_of(world) == TWILL_MAX_BODIES)
        return FAIL(error, TWILL_LIMIT_EXCEEDED, "the world has %u bodies, which is the limit",
                    TWILL_MAX_BODIES);
    def = &whole;
    REQUIRE(def->parts);
    if (def->part_count == 0)
        return REFUSE(error, "part_count is 0; a body needs at least one part");
    if (def->part_count > TWILL_MAX_PARTS)
        return FAIL(error, TWILL_LIMIT_EXCEEDED, "part_count is %u; the limit is %u",
                    def->part_count, TWILL_MAX_PARTS);
    twill_body *made = allocate(world, def->part_count);
    if (!made)
        return NO_MEMORY(error, "a body");
    const float_mode mode = twill_enter_float_mode();
    const twill_status status = build(made, def, error);
    twill_leave_float_mode(mode);
    if (status == TWILL_OK)
        *body = made;
    else
        twill_heap_release(&made->heap);
    return status;
}

void twill_body_destroy(twill_body *body) {
    if (!body)
        return;
    world_bodies *all = body->world->bodies;
    while (body->joints)
        twill_joint_destroy(body->joints);
    twill_uncouple_body(body);
    twill_body_disturb(body);
    twill_bodies_drop_contacts(body->world, body, NULL);
    all->body_count--;
    for (uint32_t k = body->index; k < all->body_count; k++) {
        all->bodies[k] = all->bodies[k + 1];
        all->bodies[k]->index = k;
    }
    twill_heap_release(&body->heap);
}

void twill_body_set_user(twill_body *body, void *user) {
    if (body)
        body->user = user;
}

void *twill_body_user(const twill_body *body) {
    return body ? body->user : NULL;
}

twill_status twill_body_get_settings(const twill_body *body, twill_body_settings *settings,
                                     twill_error *error) {
    REQUIRE(body);
    TRY(CHECK_SIZED("settings", settings, error));
    twill_give_sized(settings, &body->settings);
    return TWILL_OK;
}

twill_status twill_body_set_settings(twill_body *body, const twill_body_settings *settings,
                                     twill_error *error) {
    REQUIRE(body);
    twill_body_settings chosen = body->settings;
    TRY(take_settings(settings, &chosen, error));
    /* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison,cert-*): the same bits are meant */
    if (memcmp(&chosen, &body->settings, sizeof chosen) != 0)
        twill_body_disturb(body);
    body->jumped |= chosen.layers != body->settings.layers;
    body->settings = chosen;
    return TWILL_OK;
}

void twill_body_wake(twill_body *body) {
    if (body)
        twill_body_disturb(body);
}

uint32_t twill_world_dimensions(const twill_world *world) {
    return world ? world->dimensions : 0;
}

uint32_t twill_world_body_count(const twill_world *world) {
    return world ? body_count_of(world) : 0;
}

twill_body *twill_world_body(const twill_world *world, uint32_t index) {
    return index < twill_world_body_count(world) ? world->bodies->bodies[index] : NULL;
}

twill_status twill_world_set_gravity_n(twill_world *world, const float *gravity,
                                       twill_error *error) {
    REQUIRE(world);
    const uint32_t n = world->dimensions;
    float all[MOST_N] = {0};
    TRY(twill_check_numbers("gravity", gravity, n, TWILL_MAX_COORDINATE, error));
    memcpy(all, gravity, n * sizeof(float));
    const float_mode mode = twill_enter_float_mode();
    for (uint32_t i = 3; i < n; i++) {
        if (world->higher_gravity[i - 3] != all[i])
            twill_wake_bodies(world);
        world->higher_gravity[i - 3] = all[i];
    }
    twill_leave_float_mode(mode);
    return twill_world_set_gravity(world, all, error);
}

twill_status twill_world_set_body_budget(twill_world *world, uint32_t substeps, uint32_t iterations,
                                         twill_error *error) {
    REQUIRE(world);
    if (substeps > TWILL_MAX_SUBSTEPS)
        return FAIL(error, TWILL_LIMIT_EXCEEDED, "substeps is %u; the limit is %u", substeps,
                    TWILL_MAX_SUBSTEPS);
    if (iterations > TWILL_MAX_ITERATIONS)
        return FAIL(error, TWILL_LIMIT_EXCEEDED, "iterations is %u; the limit is %u", iterations,
                    TWILL_MAX_ITERATIONS);
    world->body_budget = (budget){substeps, iterations};
    return TWILL_OK;
}
