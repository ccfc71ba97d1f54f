/* What the host can read about contact after a step. */
#include "constraints/contact/contact.h"

#include "api/sized.h"
#include "constraints/contact/state.h"
#include "constraints/quick/quick.h"
#include "model/coupling.h"

static bool pressed(const cached_contact *m) {
    return vec3_dot(m->force, m->normal) > 0;
}

/* Between steps, a cloth's rows with bodies are its pins and then those that pressed. */
static uint32_t body_touch_count(const twill_cloth *cloth) {
    return cloth->coupling ? cloth->coupling->row_count - cloth->coupling->pin_count : 0;
}

static const body_row *body_touch(const twill_cloth *cloth, uint32_t index) {
    return &cloth->coupling->rows[cloth->coupling->pin_count + index];
}

void twill_contact_health(const twill_cloth *cloth, twill_health *health) {
    const cloth_contact *c = cloth->contact;
    real deepest = c ? c->penetration : 0;
    for (uint32_t k = 0; k < body_touch_count(cloth); k++)
        deepest = real_max(body_touch(cloth, k)->depth, deepest);
    health->contacts = (c ? c->pressed_count : 0) + body_touch_count(cloth);
    health->penetration = (float)deepest;
    if (!c)
        return;
    health->guarded_moves = c->guarded_moves;
    health->crossings = c->first_crossings > c->crossings ? c->first_crossings : c->crossings;
    health->warnings |= c->crossings ? (uint32_t)TWILL_WARNING_CROSSED : 0;
    health->pierced = c->pierced;
    health->warnings |= c->pierced ? (uint32_t)TWILL_WARNING_PIERCED : 0;
    health->warnings |= c->capped ? (uint32_t)TWILL_WARNING_CAPPED : 0;
    health->warnings |= c->crowded ? (uint32_t)TWILL_WARNING_CROWDED : 0;
}

uint64_t twill_contact_count(const twill_world *world) {
    uint64_t count = 0;
    for (uint32_t i = 0; i < world->cloth_count; i++)
        count += world->cloths[i]->contact ? world->cloths[i]->contact->row_count : 0;
    for (uint32_t i = 0; i < world->cloth_count; i++)
        count += twill_quick_row_count(world->cloths[i]) + body_touch_count(world->cloths[i]);
    return count;
}

size_t twill_contact_bytes(const twill_world *world) {
    size_t bytes = 0;
    for (uint32_t i = 0; world->contact && i < world->contact->collider_count; i++)
        bytes += world->contact->colliders[i]->heap.bytes;
    return bytes;
}

static twill_contact describe(twill_cloth *cloth, const cached_contact *m) {
    twill_contact contact = {.cloth = cloth, .vertex = cloth->pattern->vertex_of[m->particle]};
    if (m->body & CLOTH_BODY)
        contact.other_cloth = cloth->world->cloths[m->body & ~CLOTH_BODY];
    else
        contact.collider = cloth->world->contact->colliders[m->body];
    strided_set(contact.position, 0, 0, m->position);
    strided_set(contact.normal, 0, 0, m->normal);
    strided_set(contact.force, 0, 0, m->force);
    return contact;
}

static twill_contact describe_touch(twill_cloth *cloth, const body_row *row) {
    twill_contact contact = {
        .cloth = cloth, .vertex = cloth->pattern->vertex_of[row->nearest], .body = row->body};
    strided_set(contact.position, 0, 0, row->position);
    strided_set(contact.normal, 0, 0, row->normal);
    strided_set(contact.force, 0, 0, row->force);
    return contact;
}

twill_status twill_world_get_contacts(const twill_world *world, twill_contact *contacts,
                                      size_t contact_size, uint32_t capacity, uint32_t *count,
                                      twill_error *error) {
    REQUIRE(world);
    REQUIRE(count);
    if (capacity > 0) {
        REQUIRE(contacts);
        TRY(twill_check_size("contact_size", contact_size, LEAST_SIZE(*contacts), sizeof *contacts,
                             error));
    }
    uint32_t found = 0;
    for (uint32_t i = 0; i < world->cloth_count; i++) {
        const cloth_contact *c = world->cloths[i]->contact;
        for (uint32_t n = 0; c && n < c->cache_count; n++) {
            if (!pressed(&c->cache[n]))
                continue;
            if (found < capacity) {
                const twill_contact whole = describe(world->cloths[i], &c->cache[n]);
                memcpy((char *)contacts + found * contact_size, &whole, contact_size);
            }
            found++;
        }
    }
    for (uint32_t i = 0; i < world->cloth_count; i++)
        found = twill_quick_contacts(world->cloths[i], contacts, contact_size, capacity, found);
    for (uint32_t i = 0; i < world->cloth_count; i++)
        for (uint32_t k = 0; k < body_touch_count(world->cloths[i]); k++)
            if (found++ < capacity) {
                const twill_contact whole =
                    describe_touch(world->cloths[i], body_touch(world->cloths[i], k));
                memcpy((char *)contacts + (found - 1) * contact_size, &whole, contact_size);
            }
    *count = found;
    return TWILL_OK;
}
