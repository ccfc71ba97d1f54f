/* Contacts that begin and end, from the pairs that touch before a search and after the sweeps. */
#include "bodies/state.h"

/* The position, normal and depth are those of the pair's deepest point. */
static void add_manifold(uint32_t n, const twill_body *body, body_contact *contact,
                         twill_body_contact *summary) {
    summary->speed = (float)real_max(summary->speed, contact->data[MANIFOLD_CLOSING(n)]);
    for (uint32_t i = 0; i < n; i++)
        summary->force[i] += (float)contact->data[MANIFOLD_WRENCH(n) + i];
    for (uint32_t p = 0; p < contact->count; p++) {
        const real *point = contact_point(contact, n, p);
        if (-point_gap(n, contact, point) <= summary->depth)
            continue;
        summary->depth = (float)-point_gap(n, contact, point);
        for (uint32_t i = 0; i < n; i++) {
            summary->position[i] = (float)(body->position[i] + point[POINT_ARM + i]);
            summary->normal[i] = (float)contact->data[i];
        }
    }
}

static void list_touching(twill_world *world, uint32_t which) {
    const world_bodies *all = world->bodies;
    body_work *work = all->work;
    uint32_t count = 0;
    for (uint32_t k = 0; work->watched && k < all->body_count; k++) {
        twill_body *body = all->bodies[k];
        EACH_CONTACT(body, world->dimensions, contact) {
            if (!has_touched(world->dimensions, contact) ||
                !(body->settings.events ||
                  (other_of(contact) && other_of(contact)->settings.events)))
                continue;
            const uint64_t key = (uint64_t)k << 32 | twill_contact_key(contact);
            if (count == 0 || work->touching[which][count - 1].key != key) {
                if (!RESERVE(&world->heap, work->touching[which], count + 1)) {
                    work->starved = true;
                    break;
                }
                work->touching[which][count++] =
                    (touching_pair){key,
                                    {body, other_of(contact), collider_of(contact),
                                     .depth = -TWILL_MAX_COORDINATE}};
            }
            add_manifold(world->dimensions, body, contact,
                         &work->touching[which][count - 1].summary);
        }
    }
    work->touching_count[which] = count;
}

void twill_events_begin(twill_world *world) {
    const world_bodies *all = world->bodies;
    all->work->watched = false;
    for (uint32_t k = 0; k < all->body_count; k++)
        all->work->watched |= all->bodies[k]->settings.events;
    list_touching(world, 0);
}

static void add_event(twill_world *world, const touching_pair *pair, twill_touch touch) {
    world_bodies *all = world->bodies;
    if (!RESERVE(&world->heap, all->events, all->event_count + 1)) {
        all->work->starved = true;
        return;
    }
    twill_body_contact *event = &all->events[all->event_count++];
    *event = pair->summary;
    event->touch = touch;
    if (touch == TWILL_TOUCH_ENDED) {
        event->speed = 0;
        memset(event->force, 0, sizeof event->force);
    }
}

void twill_events_end(twill_world *world) {
    const body_work *work = world->bodies->work;
    list_touching(world, 1);
    for (uint32_t i = 0, j = 0; i < work->touching_count[0] || j < work->touching_count[1];) {
        const uint64_t before = i < work->touching_count[0] ? work->touching[0][i].key : UINT64_MAX;
        const uint64_t after = j < work->touching_count[1] ? work->touching[1][j].key : UINT64_MAX;
        if (before < after)
            add_event(world, &work->touching[0][i], TWILL_TOUCH_ENDED);
        if (after < before)
            add_event(world, &work->touching[1][j], TWILL_TOUCH_BEGAN);
        i += before <= after;
        j += after <= before;
    }
}
