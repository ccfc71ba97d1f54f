/* Which islands of cloth host which bodies, and what those ask of a step. */
#include "bodies/hosts.h"

#include "bodies/state.h"

/* Whatever strikes a body can throw it at twice its own speed, as with cloth. */
static box body_reach(const twill_body *body, real dt) {
    const real thrown =
        2 * dt * norm_n(3, body->velocity) +
        dt * dt * (vec3_length(body->world->gravity) + norm_n(3, body->push) / body->mass);
    return box_grow(box_at(place_sub(centre_of_body(body), (place){0, 0, 0})),
                    body->shape->reach + thrown);
}

static bool list_near(twill_cloth *cloth, real dt, box reach) {
    const world_bodies *all = cloth->world->bodies;
    uint8_t *pinned = all->work->marks;
    memset(pinned, 0, all->body_count);
    for (uint32_t k = 0; cloth->coupling && k < cloth->coupling->pin_count; k++)
        pinned[cloth->coupling->rows[k].body->index] = true;
    for (uint32_t k = 0; k < all->body_count; k++) {
        twill_body *body = all->bodies[k];
        if (!pinned[k] && !(body->settings.layers & cloth->settings.layers &&
                            boxes_overlap(reach, body_reach(body, dt))))
            continue;
        if (!twill_reserve_coupling(cloth))
            return false;
        /* NOLINTNEXTLINE(bugprone-sizeof-expression): it is an array of pointers */
        if (!RESERVE(&cloth->heap, cloth->coupling->near, cloth->coupling->near_count + 1))
            return false;
        cloth->coupling->near[cloth->coupling->near_count++] = body;
    }
    return true;
}

/* Gives the first of the two chains, with the other at its end. */
static island *join_chains(twill_world *world, island *a, island *b) {
    if (a == b)
        return a;
    island *first = a < b ? a : b;
    island *second = a < b ? b : a;
    island *last = first;
    while (last->next)
        last = last->next;
    last->next = second;
    second->led = true;
    for (uint32_t k = 0; k < world->bodies->body_count; k++)
        if (world->bodies->bodies[k]->host == second)
            world->bodies->bodies[k]->host = first;
    return first;
}

/* For now only the root of each island of bodies names its host. */
static void claim_near(twill_world *world, island *first) {
    island *leader = first;
    const island *end = first;
    while (end->next)
        end = end->next;
    for (const island *isle = first;; isle = isle->next) {
        for (uint32_t i = 0; i < isle->cloth_count; i++) {
            const cloth_coupling *c = isle->cloths[i]->coupling;
            for (uint32_t k = 0; c && k < c->near_count; k++) {
                twill_body *root = world->bodies->bodies[c->near[k]->root];
                leader = root->host ? join_chains(world, root->host, leader) : leader;
                root->host = leader;
            }
        }
        if (isle == end)
            return;
    }
}

static bool admit(twill_body *body) {
    island_memory *memory = body->host->memory;
    if (!RESERVE(&memory->heap, memory->guests, 1))
        return false;
    body_guests *guests = memory->guests;
    if (!guests->batch)
        guests->batch = twill_batch_create(&memory->heap, body->world);
    /* NOLINTNEXTLINE(bugprone-sizeof-expression): it is an array of pointers */
    if (!guests->batch || !RESERVE(&memory->heap, guests->bodies, guests->count + 1) ||
        !RESERVE(&memory->heap, guests->loads, (size_t)(guests->count + 1) * wrench_reals(3)))
        return false;
    guests->bodies[guests->count++] = body;
    return true;
}

/* One side of a row may have been moved out of reach while the other sleeps. */
static void wake_across_rows(twill_cloth *cloth) {
    const cloth_coupling *c = cloth->coupling;
    for (uint32_t k = c ? c->pin_count : 0; c && k < c->row_count; k++) {
        twill_body *body = c->rows[k].body;
        if (cloth->asleep && !body->asleep)
            twill_cloth_wake(cloth);
        if (body->asleep && (!cloth->asleep || is_left_out(cloth)))
            twill_body_disturb(body);
    }
}

static void part_all(const twill_world *world) {
    for (uint32_t k = 0; k < world->cloth_count; k++)
        if (world->cloths[k]->coupling)
            world->cloths[k]->coupling->near_count = 0;
    for (uint32_t i = 0; i < world->island_count; i++)
        if (world->islands[i].memory->guests)
            world->islands[i].memory->guests->count = 0;
    for (uint32_t k = 0; k < body_count_of(world); k++)
        world->bodies->bodies[k]->host = NULL;
}

void twill_wake_coupled(const twill_world *world) {
    for (uint32_t k = 0; world->bodies && k < world->cloth_count; k++)
        wake_across_rows(world->cloths[k]);
}

void twill_host_bodies(twill_world *world, real dt, box (*reach_of)(const twill_cloth *, real)) {
    const world_bodies *all = world->bodies;
    if (!all || world->cloth_count == 0)
        return;
    part_all(world);
    bool room = true;
    for (uint32_t k = 0; k < world->cloth_count; k++) {
        twill_cloth *cloth = world->cloths[k];
        if (all->body_count > 0 && !is_left_out(cloth))
            room &= list_near(cloth, dt, reach_of(cloth, dt));
        if (cloth->coupling && !is_coupled(cloth)) {
            cloth->coupling->row_count = cloth->coupling->pin_count;
            cloth->coupling->borne = 0;
        }
    }
    for (uint32_t i = 0; i < world->island_count; i++)
        if (!world->islands[i].led)
            claim_near(world, &world->islands[i]);
    for (uint32_t k = 0; room && k < all->body_count; k++) {
        twill_body *body = all->bodies[k];
        body->host = all->bodies[body->root]->host;
        room = !body->host || admit(body);
    }
    if (!room) {
        part_all(world);
        all->work->starved = true;
    }
}

bool twill_guests_sleep(const island *first) {
    const body_guests *guests = guests_of(first);
    for (uint32_t k = 0; guests && k < guests->count; k++)
        if (!guests->bodies[k]->asleep)
            return false;
    return true;
}

/* Whether something but bodies holds the cloth up, or more than one body does. */
static bool can_bear(const twill_cloth *cloth) {
    const cloth_coupling *c = cloth->coupling;
    for (uint32_t k = 1; k < c->pin_count; k++)
        if (c->rows[k].body != c->rows[0].body)
            return true;
    for (uint32_t p = 0; p < padded_count(cloth->pattern); p++)
        if (cloth->pattern->vertex_of[p] != NONE && is_pinned(cloth, p))
            return true;
    return cloth->attached.first != 0;
}

static bool is_grounded(const twill_body *body) {
    const body_contact *contact = contact_at(body, 0);
    return (contact && collider_of(contact) && has_touched(3, contact)) || is_tied_to_world(body);
}

/* Cloth that grew stiff under a load would throw it, so it is made ready for what may land on it.
 * The force that it has met covers all that this cannot foresee. */
static void foresee_load(const island *first, twill_cloth *cloth) {
    cloth_coupling *c = cloth->coupling;
    real coming = 0;
    for (uint32_t k = 0; k < c->near_count; k++)
        coming += is_grounded(c->near[k]) ? 0 : c->near[k]->mass;
    vec3 force = {0, 0, 0};
    for (uint32_t k = 0; k < c->row_count; k++)
        force = vec3_add(force, c->rows[k].force);
    real most = 0;
    for (uint32_t k = 0; k < guests_of(first)->count; k++)
        most += guests_of(first)->bodies[k]->mass;
    const vec3 down = vec3_unit(first->world->gravity);
    const real met = real_min(vec3_dot(force, down) / STANDARD_GRAVITY, most);
    const real left = c->borne / (1 + first->step_dt / first->world->tuning->coupling.easing_time);
    c->borne = real_max(real_max(can_bear(cloth) ? coming : 0, met), left);
    c->borne = c->borne > cloth->pattern->info.mass * CONVEX(rounding) ? c->borne : 0;
}

void twill_guests_open_step(island *first) {
    body_guests *guests = guests_of(first);
    if (!guests)
        return;
    for (uint32_t k = 0; k < guests->count; k++) {
        twill_body *body = guests->bodies[k];
        for (twill_joint *j = body->joints; j && body->asleep; j = next_joint(j, body))
            memset(j->wrench, 0, freedoms_of(3) * sizeof(real));
        body->asleep = false;
        body->load = guests->loads + (size_t)k * wrench_reals(3);
    }
    guests->ready = twill_batch_begin_step(guests->batch, guests->bodies, guests->count, false, 0,
                                           first->crew, first->worker);
    first->memory->starved |= !guests->ready;
    EACH_JOINED_CLOTH(cloth, first) {
        if (is_coupled(cloth) && guests->ready)
            foresee_load(first, cloth);
        else if (cloth->coupling)
            cloth->coupling->near_count = 0;
    }
}

static uint32_t larger_count(uint32_t a, uint32_t b) {
    return a > b ? a : b;
}

/* A body should not pass many cells of the cloth in a substep. The host's own figures stand. */
budget twill_guests_budget(const island *first, budget cloths) {
    if (!guests_of(first))
        return cloths;
    const coupling_tuning *table = &first->world->tuning->coupling;
    budget own = twill_body_budget(first->world, first->step_dt);
    EACH_JOINED_CLOTH(cloth, first) {
        const cloth_coupling *c = cloth->coupling;
        const vec3 velocity = block_get(&cloth->particles.motion[0].velocity, 0);
        real speed = 0;
        for (uint32_t k = 0; c && k < c->near_count; k++)
            speed =
                real_max(vec3_length(vec3_sub(vector_at(c->near[k]->velocity), velocity)), speed);
        const real rate = real_min(speed / (table->cells * cloth->pattern->edge), table->most_rate);
        if (!cloth->settings.substeps)
            own.substeps =
                larger_count(own.substeps, whole_count(rate * first->step_dt, TWILL_MAX_SUBSTEPS));
        if (!cloth->settings.iterations)
            own.iterations = larger_count(own.iterations, table->iterations);
    }
    return (budget){larger_count(cloths.substeps, own.substeps),
                    larger_count(cloths.iterations, own.iterations)};
}

void twill_guests_close_step(const island *first) {
    const body_guests *guests = guests_of(first);
    if (!guests)
        return;
    twill_batch_end_step(guests->batch);
    for (uint32_t k = 0; k < guests->count; k++)
        guests->bodies[k]->load = NULL;
}

bool twill_guests_doze(const island *first) {
    const body_guests *guests = guests_of(first);
    for (uint32_t k = 0; guests && k < guests->count; k++)
        if (guests->bodies[k]->rest_time < first->world->tuning->bodies.sleep_time)
            return false;
    for (uint32_t k = 0; guests && k < guests->count; k++) {
        twill_body *body = guests->bodies[k];
        body->asleep = true;
        memset(body->velocity, 0, freedoms_of(3) * sizeof(real));
        twill_body_refresh(body);
    }
    return true;
}
