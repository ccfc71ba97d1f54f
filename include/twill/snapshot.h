/* Snapshots, and the ids of objects. See twill.h for the rules that all calls share. */
#ifndef TWILL_SNAPSHOT_H
#define TWILL_SNAPSHOT_H

#include "joint.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Writes the byte count to `bytes`, and a snapshot to `buffer` unless that is NULL. It holds all
 * that changes: motion, multipliers, contacts, pins, settings and the colliders' poses. */
TWILL_API twill_status twill_world_save(const twill_world *world, void *buffer, size_t capacity,
                                        size_t *bytes, twill_error *error);

/* The world must hold cloths of the same patterns, colliders and bodies of the same shapes, and
 * joints of the same types as the saved one, created in the same order. Its kernel, thread count
 * and ids may differ. A snapshot of another release or precision loses only multipliers and
 * contacts, which start afresh. */
TWILL_API twill_status twill_world_restore(twill_world *world, const void *buffer, size_t bytes,
                                           twill_error *error);

/* A number that no other object of its world has; 0 for NULL. A new object gets one
 * above all that the world has seen. No restore changes it. */
TWILL_API uint64_t twill_cloth_id(const twill_cloth *cloth);
TWILL_API uint64_t twill_collider_id(const twill_collider *collider);
TWILL_API uint64_t twill_body_id(const twill_body *body);
TWILL_API uint64_t twill_joint_id(const twill_joint *joint);

/* Gives an object an id of the host's, or the one that it had before it was destroyed. */
TWILL_API twill_status twill_cloth_set_id(twill_cloth *cloth, uint64_t id, twill_error *error);
TWILL_API twill_status twill_collider_set_id(twill_collider *collider, uint64_t id,
                                             twill_error *error);
TWILL_API twill_status twill_body_set_id(twill_body *body, uint64_t id, twill_error *error);
TWILL_API twill_status twill_joint_set_id(twill_joint *joint, uint64_t id, twill_error *error);

/* Writes how many objects a snapshot holds to `count`, and up to `capacity` of their ids to `ids`:
 * the cloths' first, and then those of the colliders, the bodies and the joints. */
TWILL_API twill_status twill_snapshot_get_ids(const void *buffer, size_t bytes, uint64_t *ids,
                                              uint32_t capacity, uint32_t *count,
                                              twill_error *error);

/* Restores across a spawn or a removal: each object takes the state that was saved under its id, in
 * whatever order it was created. One that the snapshot lacks stays where it is, and one that the
 * world lacks is passed over. In either case, multipliers and contacts start afresh. So for the
 * bits of never having stopped, first destroy the former and create the latter. */
TWILL_API twill_status twill_world_restore_by_id(twill_world *world, const void *buffer,
                                                 size_t bytes, twill_error *error);

#ifdef __cplusplus
}
#endif

#endif
