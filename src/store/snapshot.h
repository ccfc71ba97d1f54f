/* The parts of a snapshot. */
#ifndef TWILL_STORE_SNAPSHOT_H
#define TWILL_STORE_SNAPSHOT_H

#include "constraints/contact/state.h"
#include "model/body.h"
#include "store/file.h"
#include "store/v1/v1.h"

typedef struct collider_identity {
    uint64_t hash; /* of its shape, as the caller gave it */
    v1_collider old;
} collider_identity;

static inline uint32_t count_colliders(const twill_world *world) {
    return world->contact ? world->contact->collider_count : 0;
}

/* What has an id, in the order of a file. */
typedef enum object_kind {
    OBJECT_CLOTH,
    OBJECT_COLLIDER,
    OBJECT_BODY,
    OBJECT_JOINT,
    OBJECT_KINDS
} object_kind;

const char *twill_object_tag(object_kind kind);
uint32_t twill_object_count(const twill_world *world, object_kind kind);
uint64_t twill_object_id(const twill_world *world, object_kind kind, uint32_t index);

/* The durable sections of one object. They are in the caller's terms, and released formats: add to
 * them only by a new section or at the end of one. */
void twill_transfer_cloth(stream *s, twill_cloth *cloth);
void twill_transfer_collider(stream *s, twill_collider *collider);
void twill_transfer_body(stream *s, twill_body *body);
void twill_transfer_joint(stream *s, twill_joint *joint, bool by_id);

/* The world's dimensions, and what goes with them. */
void twill_transfer_space(stream *s, twill_world *world);

/* Of all that decides what the cache means: the solver's source, its precision and the patterns. */
uint64_t twill_cache_stamp(const twill_world *world);

/* What the solver carries from step to step beyond the durable sections, in any form. */
void twill_transfer_cache(stream *s, twill_world *world);
void twill_transfer_body_cache(stream *s, twill_world *world);

/* Instead of that, after the durable sections have been read. */
void twill_start_cold(twill_world *world);
void twill_start_bodies_cold(twill_world *world);

/* Replaces a file of version 1 by its durable sections, taken from `scratch`. */
twill_status twill_upgrade_snapshot(const twill_world *world, heap *scratch, contents *file,
                                    twill_error *error);

/* Calls `found` with the id of each object, in the order of the file. */
typedef struct id_walk {
    void (*found)(void *context, stream *s, uint64_t id, object_kind kind);
    void *context;
} id_walk;
void twill_walk_ids(void *walk, stream *s);

/* The world's objects in an order. */
typedef struct object_order {
    void **of[OBJECT_KINDS];
} object_order;

/* Finds the order in which the objects that the file names come first, as they do in it. */
twill_status twill_match_ids(const twill_world *world, const contents *file, heap *scratch,
                             object_order *order, twill_error *error);

/* Gives the world that order, and leaves its old one in `order`. */
void twill_swap_order(twill_world *world, const object_order *order);

/* The pins of the first `named` cloths on bodies, after the objects; and their part of the cache.
 */
void twill_transfer_body_pins(stream *s, twill_world *world, uint32_t named, bool by_id);
void twill_transfer_coupling_cache(stream *s, twill_world *world);
void twill_start_coupling_cold(const twill_cloth *cloth);

/* Reading replaces those between the first `named` cloths, and leaves the others. */
void twill_transfer_attachments(stream *s, twill_world *world, uint32_t named, bool by_id);

#endif
