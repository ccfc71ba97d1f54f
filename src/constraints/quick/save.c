/* Quick contact's part of a snapshot's cache. */
#include "constraints/quick/state.h"

static void need(stream *s, bool reserved) {
    if (!reserved)
        twill_stream_fail(s, TWILL_OUT_OF_MEMORY, "needs more memory for its contacts");
}

static uint32_t collider_count(const twill_world *world) {
    return world->contact ? world->contact->collider_count : 0;
}

static void transfer_contact(stream *s, const twill_world *world, quick_contact *c) {
    twill_stream_reals(s, c, offsetof(quick_contact, lane) / sizeof(real));
    twill_stream_indices(s, &c->lane, 1, BLOCK);
    uint32_t body = c->body;
    if (twill_stream_value(s, (body & CLOTH_BODY) != 0, 1)) {
        body = twill_stream_value(s, body & ~CLOTH_BODY, world->cloth_count - 1);
        twill_stream_indices(s, &c->other, 1, padded_count(world->cloths[body]->pattern));
        body |= CLOTH_BODY;
    } else {
        twill_stream_indices(s, &body, 1, collider_count(world));
    }
    if (s->mode == STREAM_READ)
        c->body = body;
}

static void transfer_cluster(stream *s, twill_cloth *cloth, cluster *own) {
    twill_stream_flag(s, &own->suspect);
    twill_stream_indices(s, &own->doubted, 1, ALL_LANES + 1);
    for (uint32_t first = 0; first < BLOCK; first += 4) {
        uint32_t four = 0;
        for (uint32_t l = 0; l < 4; l++)
            four |= (uint32_t)(own->ways[first + l] - INT8_MIN) << 8 * l;
        four = twill_stream_value(s, four, UINT32_MAX);
        for (uint32_t l = 0; s->mode == STREAM_READ && l < 4; l++)
            own->ways[first + l] = (int16_t)((int32_t)(four >> 8 * l & UINT8_MAX) + INT8_MIN);
    }
    const uint32_t count =
        twill_stream_count(s, own->contact_count, MOST_ROWS, offsetof(quick_contact, other));
    if (s->mode == STREAM_CHECK && count > 0)
        need(s, RESERVE(&cloth->heap, own->contacts, count));
    if (s->mode == STREAM_READ)
        own->contact_count = count;
    quick_contact unread = {0};
    for (uint32_t i = 0; i < count && s->status == TWILL_OK; i++)
        transfer_contact(s, cloth->world, s->mode == STREAM_CHECK ? &unread : &own->contacts[i]);
}

static void transfer_reactions(stream *s, twill_cloth *cloth) {
    cloth_quick *q = cloth->quick;
    const uint32_t colliders = collider_count(cloth->world);
    const uint32_t count = twill_stream_value(s, q->reaction_count, colliders);
    if (s->mode == STREAM_CHECK && count > 0)
        need(s, RESERVE(&cloth->heap, q->reactions, count));
    if (s->mode == STREAM_READ)
        q->reaction_count = count;
    for (uint32_t i = 0; i < count && s->status == TWILL_OK; i++) {
        STREAM_ITEMS(s, &q->reactions[i].force, 1);
        STREAM_ITEMS(s, &q->reactions[i].torque, 1);
        twill_stream_indices(s, &q->reactions[i].collider, 1, colliders);
    }
}

/* A cloth that has no state is saved like one whose state is to be started afresh. */
static void transfer_cloth(stream *s, twill_cloth *cloth) {
    const bool stepped = twill_stream_value(s, is_current(cloth), 1) != 0;
    if (s->mode == STREAM_READ)
        twill_quick_start_afresh(cloth);
    if (stepped && s->mode == STREAM_CHECK)
        need(s, twill_quick_state(cloth));
    if (!stepped || s->status != TWILL_OK)
        return;
    cloth_quick *q = cloth->quick;
    if (s->mode == STREAM_READ)
        q->stepped = true;
    quick_figures *figures = &q->figures;
    uint32_t *counts[] = {&figures->rows,      &figures->pressed,
                          &figures->crossings, &figures->first_crossings,
                          &figures->pierced,   &figures->capped};
    for (size_t i = 0; i < sizeof counts / sizeof *counts; i++)
        twill_stream_indices(s, counts[i], 1, STREAM_ANY);
    STREAM_ITEMS(s, &figures->penetration, 1);
    STREAM_ITEMS(s, &q->threaded_time, 1);
    for (uint32_t i = 0; i < q->shared->count; i++)
        transfer_cluster(s, cloth, &q->clusters[i]);
    transfer_reactions(s, cloth);
}

void twill_quick_transfer(twill_world *world, stream *s) {
    for (uint32_t k = 0; k < world->cloth_count; k++)
        transfer_cloth(s, world->cloths[k]);
}
