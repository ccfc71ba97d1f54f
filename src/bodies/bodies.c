/* The bodies' part in a world's step: searches, islands, sleep, and forces on colliders. */
#include "bodies/bodies.h"

#include "base/error.h"
#include "base/sets.h"
#include "bodies/state.h"
#include "collide/convex/touch.h"
#include "constraints/contact/state.h"

enum {
    WORTH_SHARING = 256, /* bodies */
    REBUILD_STEPS = 32   /* between rebuilds of a 6D rotor, whose top grade the polish cannot see */
};

bool twill_bodies_reserve(twill_world *world, uint32_t count) {
    heap *own = &world->heap;
    if (!RESERVE(own, world->bodies, 1) || !RESERVE(own, world->bodies->work, 1))
        return false;
    body_work *work = world->bodies->work;
    if (!work->free_batch)
        work->free_batch = twill_batch_create(own, world);
    /* NOLINTBEGIN(bugprone-sizeof-expression): two are arrays of pointers */
    return work->free_batch && RESERVE(own, work->scratch, world->threads) &&
           RESERVE(own, world->bodies->bodies, count) && RESERVE(own, work->chosen, count) &&
           RESERVE(own, work->boxes, (size_t)count * 2 * world->dimensions) &&
           RESERVE(own, work->margins, count) && RESERVE(own, work->turnings, count) &&
           RESERVE(own, work->roots, count) && RESERVE(own, work->marks, count) &&
           RESERVE(own, work->origins, (size_t)count * world->dimensions);
    /* NOLINTEND(bugprone-sizeof-expression) */
}

bool twill_bodies_are_busy(const twill_world *world) {
    uint32_t awake = 0;
    for (uint32_t k = 0; world->crew && k < body_count_of(world) && awake < WORTH_SHARING; k++)
        awake += !world->bodies->bodies[k]->asleep;
    return awake >= WORTH_SHARING;
}

static void find_roots(twill_world *world) {
    world_bodies *all = world->bodies;
    uint32_t *roots = all->work->roots;
    all->relinked = false;
    all->work->reformed = true;
    shared_store(&all->work->broke, 0);
    for (uint32_t k = 0; k < all->body_count; k++)
        roots[k] = k;
    for (uint32_t k = 0; k < all->body_count; k++) {
        if (k + AHEAD < all->body_count)
            prefetch(all->bodies[k + AHEAD]->contacts, all->bodies[k + AHEAD]->contact_bytes);
        EACH_CONTACT(all->bodies[k], world->dimensions, contact)
            if (other_of(contact))
                join_sets(roots, k, other_of(contact)->index);
    }
    for (uint32_t k = 0; k < all->joint_count; k++) {
        const twill_joint *joint = all->joints[k];
        if (k + 2 * AHEAD < all->joint_count)
            prefetch(all->joints[k + 2 * AHEAD], sizeof *joint);
        if (joint->broken && joint->broken_step == world->step_count)
            memset(joint->wrench, 0, freedoms_of(world->dimensions) * sizeof(real));
        if (joint->broken && joint->broken_step > world->step_count)
            shared_store(&all->work->broke, 1);
        if (joint->bodies[1] && !joint->broken)
            join_sets(roots, joint->bodies[0]->index, joint->bodies[1]->index);
    }
    for (uint32_t k = 0; k < all->body_count; k++)
        all->bodies[k]->root = set_of(roots, k);
}

/* Sets each body's root, and wakes every island in which one is awake. */
static void form_islands(twill_world *world) {
    const world_bodies *all = world->bodies;
    uint8_t *awake = all->work->marks;
    if (all->relinked || shared_load(&all->work->broke))
        find_roots(world);
    memset(awake, 0, all->body_count);
    bool some_sleep = false;
    for (uint32_t k = 0; k < all->body_count; k++) {
        awake[all->bodies[k]->root] |= !all->bodies[k]->asleep;
        some_sleep |= all->bodies[k]->asleep;
    }
    for (uint32_t k = 0; some_sleep && k < all->body_count; k++)
        all->bodies[k]->asleep = !awake[all->bodies[k]->root];
}

/* A long step is taken in parts, each with a search of its own. */
static uint32_t part_count(const twill_world *world, real dt) {
    return whole_count(dt * world->tuning->bodies.search_rate,
                       twill_body_budget(world, dt).substeps);
}

static uint32_t substeps_before(const twill_world *world, real dt, uint32_t piece, uint32_t parts) {
    return twill_body_budget(world, dt).substeps * piece / parts;
}

static real time_of(const twill_world *world, real dt, uint32_t piece, uint32_t parts) {
    return dt * ((real)substeps_before(world, dt, piece, parts) /
                 (real)twill_body_budget(world, dt).substeps);
}

static void find_contacts(twill_world *world, real start, real end, team *crew, uint32_t worker) {
    twill_events_begin(world);
    twill_backstop_begin(world, start);
    twill_bodies_search(world, start, end, crew, worker);
    form_islands(world);
}

void twill_bodies_begin_step(twill_world *world, real dt, team *crew, uint32_t worker) {
    world_bodies *all = world->bodies;
    if (!all || !all->work)
        return;
    all->event_count = 0;
    all->work->dt = all->work->last_part = dt;
    for (uint32_t k = 0; world->contact && k < world->contact->collider_count; k++) {
        twill_collider *collider = world->contact->colliders[k];
        memset(collider->body_force, 0, sizeof collider->body_force);
        memset(collider->body_torque, 0, sizeof collider->body_torque);
        all->work->starved |= all->body_count > 0 && !twill_collider_admit_bodies(collider);
    }
    if (all->body_count == 0)
        return;
    const uint32_t parts = world->cloth_count > 0 ? 1 : part_count(world, dt);
    find_contacts(world, 0, time_of(world, dt, 1, parts), crew, worker);
    for (uint32_t k = 0; k < all->body_count; k++)
        all->bodies[k]->host = NULL;
}

/* Adds a manifold's reaction, for this share of the step. */
static void load_collider(uint32_t n, const twill_body *body, const body_contact *contact,
                          real share) {
    twill_collider *collider = collider_of(contact);
    const real *wrench = contact->data + MANIFOLD_WRENCH(n);
    const place from = collider->poses[1].origin;
    const double origin[MOST_N] = {from.x, from.y, from.z};
    for (uint32_t i = 0; i < n; i++) {
        collider->body_force[i] -= share * wrench[i];
        for (uint32_t j = i + 1; j < n; j++)
            collider->body_torque[plane_index(n, i, j)] -=
                share * (wrench[n + plane_index(n, i, j)] +
                         (real)(body->position[i] - origin[i]) * wrench[j] -
                         (real)(body->position[j] - origin[j]) * wrench[i]);
    }
}

static void end_part(twill_world *world) {
    const world_bodies *all = world->bodies;
    for (uint32_t k = 0; k < all->body_count; k++)
        EACH_CONTACT(all->bodies[k], world->dimensions, contact) {
            if (!collider_of(contact))
                break;
            load_collider(world->dimensions, all->bodies[k], contact,
                          all->work->last_part / all->work->dt);
        }
    twill_backstop_end(world);
    twill_events_end(world);
}

static void take_part(twill_world *world, real start, uint32_t substeps, team *crew,
                      uint32_t worker) {
    const world_bodies *all = world->bodies;
    const island whole = {.world = world, .worker = worker};
    body_work *work = all->work;
    const budget wanted = twill_body_budget(world, work->dt);
    uint32_t count = 0;
    bool unchanged = !work->reformed;
    for (uint32_t k = 0; k < all->body_count; k++)
        if (!all->bodies[k]->asleep && !all->bodies[k]->host) {
            unchanged &= work->chosen[count] == all->bodies[k];
            work->chosen[count++] = all->bodies[k];
        }
    unchanged &= count == work->chosen_count;
    work->chosen_count = count;
    work->reformed = false;
    if (count == 0)
        return;
    twill_phase_begin(&whole, TWILL_PHASE_PREPARE);
    work->starved |= !twill_batch_begin_step(work->free_batch, work->chosen, count, unchanged,
                                             start, crew, worker);
    twill_phase_end(&whole, TWILL_PHASE_PREPARE);
    twill_phase_begin(&whole, TWILL_PHASE_SWEEP);
    for (uint32_t s = 0; s < substeps; s++) {
        twill_batch_begin_substep(work->free_batch, work->dt / (real)wanted.substeps);
        for (uint32_t i = 0; i < wanted.iterations; i++)
            twill_batch_sweep(work->free_batch);
        twill_batch_end_substep(work->free_batch);
    }
    twill_phase_end(&whole, TWILL_PHASE_SWEEP);
    twill_phase_begin(&whole, TWILL_PHASE_FINISH);
    twill_batch_end_step(work->free_batch);
    twill_phase_end(&whole, TWILL_PHASE_FINISH);
}

void twill_bodies_step_free(twill_world *world, real dt, team *crew, uint32_t worker) {
    if (body_count_of(world) == 0)
        return;
    uint32_t parts = part_count(world, dt);
    for (uint32_t k = 0; parts > 1 && k < world->bodies->body_count; k++)
        if (world->bodies->bodies[k]->host)
            parts = 1;
    for (uint32_t piece = 0; piece < parts; piece++) {
        const real start = time_of(world, dt, piece, parts);
        const real end = time_of(world, dt, piece + 1, parts);
        if (piece > 0) {
            end_part(world);
            find_contacts(world, start, end, crew, worker);
        }
        world->bodies->work->last_part = end - start;
        take_part(world, start,
                  substeps_before(world, dt, piece + 1, parts) -
                      substeps_before(world, dt, piece, parts),
                  crew, worker);
    }
}

/* An island sleeps when all of it has been still for a while. */
static void consider_sleep(twill_world *world, real dt) {
    const world_bodies *all = world->bodies;
    const body_tuning *table = &world->tuning->bodies;
    const uint32_t n = world->dimensions;
    uint8_t *restless = all->work->marks;
    memset(restless, 0, all->body_count);
    for (uint32_t k = 0; k < all->body_count; k++) {
        twill_body *body = all->bodies[k];
        const bool still =
            body->settings.sleep &&
            norm_n(n, body->velocity) + body->shape->reach * norm_n(planes_of(n), body->spin) <
                table->sleep_speed;
        body->rest_time = still ? real_min(body->rest_time + dt, table->sleep_time) : 0;
        restless[body->root] |= body->rest_time < table->sleep_time || body->host;
    }
    for (uint32_t k = 0; k < all->body_count; k++) {
        twill_body *body = all->bodies[k];
        if (body->asleep || restless[body->root])
            continue;
        body->asleep = true;
        memset(body->velocity, 0, freedoms_of(n) * sizeof(real));
        twill_body_refresh(body);
    }
}

static void rebuild_rotor(twill_body *body) {
    double frame[MOST_N * MOST_N];
    for (uint32_t i = 0; i < MOST_N * MOST_N; i++)
        frame[i] = body->frame[i];
    twill_body_set_frame(body, frame);
}

twill_status twill_bodies_end_step(twill_world *world, real dt, twill_error *error) {
    if (body_count_of(world) == 0)
        return TWILL_OK;
    const world_bodies *all = world->bodies;
    end_part(world);
    consider_sleep(world, dt);
    for (uint32_t k = 0; k < all->body_count; k++) {
        twill_body *body = all->bodies[k];
        memset(body->push, 0, freedoms_of(world->dimensions) * sizeof(real));
        if (world->dimensions == MOST_N && !body->asleep &&
            world->step_count % REBUILD_STEPS == REBUILD_STEPS - 1)
            rebuild_rotor(body);
    }
    const bool starved = all->work->starved;
    all->work->starved = false;
    return starved ? NO_MEMORY(error, "bodies, so some contacts or moves were left out") : TWILL_OK;
}
