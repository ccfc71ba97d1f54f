/* The bodies' part in a world's step. */
#ifndef TWILL_BODIES_BODIES_H
#define TWILL_BODIES_BODIES_H

#include "bodies/batch.h"

/* Makes room for this many bodies. False if memory ran out. */
bool twill_bodies_reserve(twill_world *world, uint32_t count);

/* Finds the contacts, wakes what they reach, sets each body's `root`, and clears its `host`. */
void twill_bodies_begin_step(twill_world *world, real dt, team *crew, uint32_t worker);

/* Steps the bodies that are awake and have no host. */
void twill_bodies_step_free(twill_world *world, real dt, team *crew, uint32_t worker);

/* After every batch: forces on colliders, events and sleep. */
twill_status twill_bodies_end_step(twill_world *world, real dt, twill_error *error);

/* Whether there is enough to do to wake the workers for. */
bool twill_bodies_are_busy(const twill_world *world);

#endif
