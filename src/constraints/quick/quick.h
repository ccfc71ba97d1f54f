/* What a step and the public calls ask of quick contact, beside its rows. */
#ifndef TWILL_CONSTRAINTS_QUICK_QUICK_H
#define TWILL_CONSTRAINTS_QUICK_QUICK_H

#include "base/stream.h"
#include "model/island.h"

/* Makes what a cloth with these settings needs, so that its first step costs no more than another.
 * Gives false when memory runs out. */
bool twill_quick_reserve(twill_cloth *cloth, const twill_cloth_settings *settings);

/* Wakes cloths that a changed collider may touch. The colliders' paths are known. */
void twill_quick_begin_step(twill_world *world);

/* Raises a quick cloth's own budget to what contact needs, and caps its sweeps. */
budget twill_quick_budget(const island *isle, const twill_cloth *cloth, budget own);

/* Rows of the cloth in its last substep. */
uint32_t twill_quick_row_count(const twill_cloth *cloth);

/* Whether any of those is on a collider. */
bool twill_quick_meets_colliders(const twill_cloth *cloth);

/* Adds to the colliders' forces, after exact contact has. Reports contacts that did not fit. */
twill_status twill_quick_end_step(twill_world *world, twill_error *error);

/* Adds to the figures and warnings of exact contact. */
void twill_quick_health(const twill_cloth *cloth, twill_health *health);

/* Adds the cloth's to the `found` contacts of twill_world_get_contacts, and gives the new count. */
uint32_t twill_quick_contacts(twill_cloth *cloth, twill_contact *contacts, size_t contact_size,
                              uint32_t capacity, uint32_t found);

/* Outside the world's and its cloths' heaps. */
size_t twill_quick_bytes(const twill_world *world);

/* Forgets all that is kept of a cloth's contacts, as after a jump. */
void twill_quick_start_afresh(twill_cloth *cloth);

/* Before a body leaves the world's list. It is a collider's index, or CLOTH_BODY with a cloth's. */
void twill_quick_forget_body(twill_world *world, uint32_t body);

/* Before the cloth's heap is released. */
void twill_quick_release(twill_cloth *cloth);

/* What outlasts a step, for a snapshot's cache. */
void twill_quick_transfer(twill_world *world, stream *s);

#endif
