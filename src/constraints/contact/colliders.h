/* What contact does once in a step, apart from its rows. */
#ifndef TWILL_CONSTRAINTS_CONTACT_COLLIDERS_H
#define TWILL_CONSTRAINTS_CONTACT_COLLIDERS_H

#include "constraints/contact/state.h"
#include "constraints/quick/quick.h"

/* Fits the world's tree around the colliders' paths. There is at least one. */
void twill_fit_colliders(twill_world *world, team *crew);

/* Whether a collider that has changed may touch a cloth that sleeps. */
bool twill_is_disturbed(const twill_cloth *cloth);

/* m/s, at which a rigid collider with edges, that the cloth does not touch yet, may strike it in
 * this step. */
real twill_striking_speed(const island *isle, const twill_cloth *cloth);

drive twill_drive_of(const twill_cloth *cloth);

/* After a step, puts a collider where it was going. */
void twill_end_collider_step(twill_collider *c);

/* After the last substep, sets the cloth's `closing` for the next budget. */
void twill_note_violence(const island *isle, const twill_cloth *cloth);

static inline bool can_touch(const twill_cloth *cloth) {
    const world_contact *w = cloth->world->contact;
    return !is_quick(cloth) &&
           (cloth->settings.self_contact || (w && w->layers & cloth->settings.layers));
}

#endif
