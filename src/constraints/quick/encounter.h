/* The search for the surfaces of colliders that are beside a cluster's particles. */
#ifndef TWILL_CONSTRAINTS_QUICK_ENCOUNTER_H
#define TWILL_CONSTRAINTS_QUICK_ENCOUNTER_H

#include "constraints/quick/state.h"

/* One cluster against one collider. */
typedef struct encounter {
    twill_cloth *cloth;
    cluster *own;
    const nearby *near;
    const kernel_table *kernels;
    probe from;
    box sweep[2]; /* around the probe */
} encounter;

/* Keeps a lane's most urgent surfaces that face different ways. The arguments are in the collider's
 * space, and `move` is what its deforming adds. */
void twill_offer_touch(const encounter *e, uint32_t lane, vec3 normal, real distance, vec3 move);

/* Offers each particle the nearest of a mesh's surfaces. */
void twill_touch_mesh(const encounter *e);

/* Asks of a few particles whether they are inside a mesh, which its nearest surface does not tell
 * where parts overlap, or from deep inside. Those that are hold their way out for the step. */
void twill_audit_mesh(encounter *e, uint64_t turn);

#endif
