/* What a step asks of contact, beside its rows, in the order in which it asks. */
#ifndef TWILL_CONSTRAINTS_CONTACT_CONTACT_H
#define TWILL_CONSTRAINTS_CONTACT_CONTACT_H

#include "base/stream.h"
#include "model/island.h"

/* Bakes the patches and takes the memory that the cloth will need in a world with or without
 * colliders, so that its first step does not. It changes no state. False when memory runs out. */
bool twill_contact_bake(twill_cloth *cloth, bool colliders);

/* Lets go of the patches, for a cloth that never joins its world. */
void twill_contact_release(twill_cloth *cloth);

/* Readies the colliders' motion, and wakes cloths that a changed collider may touch. */
void twill_contact_begin_step(twill_world *world, team *crew, real dt);

/* Whether a collider that enters a box of the world moves or appears in this step. */
bool twill_change_is_near(const twill_cloth *cloth, box bounds);

/* About how far, in m, the colliders that enter a box of the world move in this step. */
real twill_collider_travel(const twill_cloth *cloth, box bounds);

/* The least budget at which contact holds at this quality; 0 and 0 if nothing can be touched. */
budget twill_contact_budget(const island *isle, twill_quality quality);

/* Sums forces on colliders. Reports contacts that did not fit. */
twill_status twill_contact_end_step(twill_world *world, twill_error *error);

/* Sets penetration, contacts, guarded_moves and crossings, and adds contact's warnings. */
void twill_contact_health(const twill_cloth *cloth, twill_health *health);

/* Rows in the last substep, over the whole world, and bytes outside its own and its cloths' heaps.
 */
uint64_t twill_contact_count(const twill_world *world);
size_t twill_contact_bytes(const twill_world *world);

/* Before the cloth leaves the world's list, and before the world's heap is released. */
void twill_contact_forget_cloth(twill_cloth *cloth);
void twill_contact_forget_world(twill_world *world);

/* Forgets all that is cached of a cloth's contacts, as after a jump. */
void twill_contact_start_afresh(twill_cloth *cloth);

/* All contact state, for a snapshot's cache. The cloths and colliders come earlier. */
void twill_contact_transfer(twill_world *world, stream *s);

#endif
