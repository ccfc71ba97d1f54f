/* Contact's part of a snapshot's cache. */
#include "constraints/contact/contact.h"

#include "constraints/contact/state.h"

#include <string.h>

static void transfer_count(stream *s, uint32_t *field) {
    twill_stream_indices(s, field, 1, STREAM_ANY);
}

static uint32_t collider_count(const twill_world *world) {
    return world->contact ? world->contact->collider_count : 0;
}

static void lack_memory(stream *s) {
    twill_stream_fail(s, TWILL_OUT_OF_MEMORY, "needs more memory for its contacts");
}

static bool has_state(stream *s, twill_cloth *cloth) {
    if (!twill_contact_of_cloth(cloth))
        lack_memory(s);
    return s->status == TWILL_OK;
}

static uint32_t feature_count(const twill_cloth *cloth) {
    return patchwork_of(cloth)->patch_count * FEATURES;
}

static void transfer_cached(stream *s, const twill_cloth *cloth, cached_contact *m) {
    const twill_world *world = cloth->world;
    twill_stream_reals(s, m, offsetof(cached_contact, feature) / sizeof(real));
    twill_stream_indices(s, &m->feature, 1, feature_count(cloth));
    uint32_t kind = twill_stream_value(s, (m->body & CLOTH_BODY) != 0, 1) ? CLOTH_BODY : 0;
    uint32_t index = m->body & ~CLOTH_BODY;
    twill_stream_indices(s, &index, 1, kind ? world->cloth_count : collider_count(world));
    if (s->mode == STREAM_READ)
        m->body = kind | index;
    transfer_count(s, &m->other_feature);
    twill_stream_indices(s, &m->particle, 1, padded_count(cloth->pattern));
}

static void transfer_cache(stream *s, twill_cloth *cloth) {
    cloth_contact *c = cloth->contact;
    uint32_t count =
        twill_stream_count(s, c->cache_count, TWILL_MAX_CONTACTS, offsetof(cached_contact, next));
    if (s->mode == STREAM_CHECK && !RESERVE(&cloth->heap, c->cache, count))
        lack_memory(s);
    if (s->mode == STREAM_READ) {
        twill_unlink_cache(c);
        c->cache_count = count;
    }
    cached_contact unread = {0};
    for (uint32_t i = 0; i < count && s->status == TWILL_OK; i++)
        transfer_cached(s, cloth, s->mode == STREAM_CHECK ? &unread : &c->cache[i]);
    if (s->mode == STREAM_READ)
        twill_link_cache(c);
}

/* An index that steers what follows. */
static uint32_t transfer_index(stream *s, uint32_t *index, uint32_t count) {
    uint32_t value = twill_stream_value(s, *index, count - 1);
    if (s->mode == STREAM_READ)
        *index = value;
    return value;
}

static void transfer_kept_pair(stream *s, const twill_cloth *cloth, kept_pair *t) {
    twill_stream_reals(s, t, offsetof(kept_pair, feature) / sizeof(real));
    twill_stream_flag(s, &t->interior);
    uint32_t index = t->body & ~CLOTH_BODY;
    twill_cloth *other = cloth->world->cloths[transfer_index(s, &index, cloth->world->cloth_count)];
    if (s->mode == STREAM_READ)
        t->body = CLOTH_BODY | index;
    if (!has_state(s, other))
        return;
    uint32_t own = corner_count(transfer_index(s, &t->feature, feature_count(cloth)));
    transfer_index(s, &t->other_feature, feature_count(other));
    twill_stream_indices(s, t->particles, own, padded_count(cloth->pattern));
    twill_stream_indices(s, t->particles + own, 4 - own, padded_count(other->pattern));
}

static void transfer_kept_pairs(stream *s, twill_cloth *cloth) {
    cloth_contact *c = cloth->contact;
    uint32_t count =
        twill_stream_count(s, c->kept_count, TWILL_MAX_CONTACTS, offsetof(kept_pair, interior));
    if (s->mode == STREAM_CHECK && !RESERVE(&cloth->heap, c->kept, count))
        lack_memory(s);
    if (s->mode == STREAM_READ)
        c->kept_count = count;
    kept_pair unread = {0};
    for (uint32_t i = 0; i < count && s->status == TWILL_OK; i++)
        transfer_kept_pair(s, cloth, s->mode == STREAM_CHECK ? &unread : &c->kept[i]);
    STREAM_ITEMS(s, c->travel, patchwork_of(cloth)->patch_count);
}

static void transfer_reactions(stream *s, twill_cloth *cloth) {
    cloth_contact *c = cloth->contact;
    uint32_t colliders = collider_count(cloth->world);
    uint32_t count = twill_stream_value(s, c->reaction_count, colliders);
    if (s->mode == STREAM_CHECK && !RESERVE(&cloth->heap, c->reactions, count))
        lack_memory(s);
    if (s->mode == STREAM_READ)
        c->reaction_count = count;
    for (uint32_t i = 0; i < count && s->status == TWILL_OK; i++) {
        STREAM_ITEMS(s, &c->reactions[i].force, 1);
        STREAM_ITEMS(s, &c->reactions[i].torque, 1);
        twill_stream_indices(s, &c->reactions[i].collider, 1, colliders);
    }
}

static void transfer_marks(stream *s, const twill_cloth *cloth) {
    cloth_contact *c = cloth->contact;
    const uint32_t marked = twill_stream_value(s, c->marked, UINT16_MAX);
    for (uint32_t p = 0; marked && p < padded_count(cloth->pattern); p += 2) {
        const uint32_t two =
            twill_stream_value(s, c->marks[p] | (uint32_t)c->marks[p + 1] << 16, UINT32_MAX);
        for (uint32_t k = 0; s->mode == STREAM_READ && k < 2; k++)
            set_marks(cloth, p + k, two >> 16 * k & UINT16_MAX);
    }
    if (s->mode == STREAM_READ)
        c->marked |= (uint16_t)marked;
}

/* A cloth that has no contact state is saved like one whose state is to be started afresh. */
static void transfer_cloth(stream *s, twill_cloth *cloth) {
    cloth_contact *c = cloth->contact;
    bool stepped = twill_stream_value(s, c && c->stepped, 1);
    if (s->mode == STREAM_READ && c) {
        twill_start_afresh(c);
        c->stepped = stepped;
        c->jumps = cloth->jumps;
    }
    if (!stepped || !has_state(s, cloth))
        return;
    c = cloth->contact;
    twill_stream_indices(s, &c->jumps, 1, STREAM_ANY); /* health shows it until the next step */
    bool *flags[] = {&c->fresh, &c->surveyed, &c->forced, &c->capped, &c->near, &c->crowded};
    for (size_t i = 0; i < sizeof flags / sizeof *flags; i++)
        twill_stream_flag(s, flags[i]);
    uint32_t *counts[] = {&c->layers,        &c->first_crossings, &c->guarded_moves, &c->row_count,
                          &c->pressed_count, &c->crossings,       &c->pierced};
    for (size_t i = 0; i < sizeof counts / sizeof *counts; i++)
        transfer_count(s, counts[i]);
    STREAM_ITEMS(s, &c->penetration, 1);
    STREAM_ITEMS(s, &c->closing, 1);
    transfer_cache(s, cloth);
    transfer_kept_pairs(s, cloth);
    transfer_reactions(s, cloth);
    transfer_marks(s, cloth);
}

void twill_contact_transfer(twill_world *world, stream *s) {
    for (uint32_t i = 0; i < world->cloth_count; i++)
        transfer_cloth(s, world->cloths[i]);
}
