/* What the host can read about quick contact after a step. */
#include "base/error.h"
#include "constraints/quick/state.h"

void twill_quick_health(const twill_cloth *cloth, twill_health *health) {
    if (!is_current(cloth))
        return;
    const quick_figures *figures = &cloth->quick->figures;
    const uint32_t crossings = figures->first_crossings > figures->crossings
                                   ? figures->first_crossings
                                   : figures->crossings;
    health->contacts += figures->pressed;
    health->penetration = (float)real_max(figures->penetration, health->penetration);
    health->crossings += crossings;
    health->pierced += figures->pierced;
    health->warnings |= figures->pierced ? (uint32_t)TWILL_WARNING_PIERCED : 0;
    health->warnings |= figures->capped ? (uint32_t)TWILL_WARNING_CAPPED : 0;
    health->warnings |= figures->crossings ? (uint32_t)TWILL_WARNING_CROSSED : 0;
}

/* A pattern's clusters are counted with the first cloth that has them. */
size_t twill_quick_bytes(const twill_world *world) {
    size_t bytes = 0;
    for (uint32_t k = 0; k < world->cloth_count; k++) {
        const cloth_quick *q = world->cloths[k]->quick;
        uint32_t first = 0;
        while (q &&
               !(world->cloths[first]->quick && world->cloths[first]->quick->shared == q->shared))
            first++;
        bytes += q && first == k ? q->shared->heap.bytes : 0;
    }
    return bytes;
}

static twill_contact describe(twill_cloth *cloth, uint32_t particle, const quick_contact *c) {
    twill_contact contact = {.cloth = cloth, .vertex = cloth->pattern->vertex_of[particle]};
    const bool on_cloth = (c->body & CLOTH_BODY) != 0;
    if (on_cloth)
        contact.other_cloth = cloth->world->cloths[c->body & ~CLOTH_BODY];
    else
        contact.collider = cloth->world->contact->colliders[c->body];
    const real height = (c->gap - c->lack) / (on_cloth ? REAL(2) : 1);
    const vec3 point = vec3_step(start_of(cloth, particle), -height, c->normal);
    strided_set(contact.position, 0, 0,
                place_sub(place_add(cloth->origin, point), (place){0, 0, 0}));
    strided_set(contact.normal, 0, 0, c->normal);
    strided_set(contact.force, 0, 0, c->force);
    return contact;
}

uint32_t twill_quick_contacts(twill_cloth *cloth, twill_contact *contacts, size_t contact_size,
                              uint32_t capacity, uint32_t found) {
    const cloth_quick *q = cloth->quick;
    for (uint32_t i = 0; is_current(cloth) && i < q->shared->count; i++)
        for (uint32_t n = 0; n < q->clusters[i].contact_count; n++) {
            const quick_contact *c = &q->clusters[i].contacts[n];
            if (!(vec3_dot(c->force, c->normal) > 0))
                continue;
            if (found < capacity) {
                const twill_contact whole = describe(cloth, particle_at(cloth, i, c->lane), c);
                memcpy((char *)contacts + found * contact_size, &whole, contact_size);
            }
            found++;
        }
    return found;
}
