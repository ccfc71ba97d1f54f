/* The public calls on snapshots, and on the ids that those know objects by. */
#include "store/snapshot.h"
#include "base/error.h"
#include "store/store.h"

twill_status twill_world_save(const twill_world *world, void *buffer, size_t capacity,
                              size_t *bytes, twill_error *error) {
    REQUIRE(world);
    return twill_write_snapshot(world, buffer, capacity, bytes, error);
}

twill_status twill_world_restore(twill_world *world, const void *buffer, size_t bytes,
                                 twill_error *error) {
    REQUIRE(world);
    return twill_read_snapshot(world, buffer, bytes, false, error);
}

twill_status twill_world_restore_by_id(twill_world *world, const void *buffer, size_t bytes,
                                       twill_error *error) {
    REQUIRE(world);
    return twill_read_snapshot(world, buffer, bytes, true, error);
}

twill_status twill_snapshot_get_ids(const void *buffer, size_t bytes, uint64_t *ids,
                                    uint32_t capacity, uint32_t *count, twill_error *error) {
    REQUIRE(count);
    if (capacity > 0)
        REQUIRE(ids);
    return twill_read_snapshot_ids(buffer, bytes, ids, capacity, count, error);
}

static twill_status check_unused(const twill_world *world, uint64_t id, twill_error *error) {
    for (object_kind kind = OBJECT_CLOTH; kind < OBJECT_KINDS; kind++)
        for (uint32_t k = 0; k < twill_object_count(world, kind); k++)
            if (twill_object_id(world, kind, k) == id)
                return REFUSE(error, "id is %llu, which another %s has", (unsigned long long)id,
                              kind < OBJECT_BODY ? "cloth or collider" : "body or joint");
    return TWILL_OK;
}

static twill_status set_id(twill_world *world, uint64_t *own, uint64_t id, twill_error *error) {
    if (id == 0 || (id > INT64_MAX && id > world->last_id))
        return REFUSE(error, "id is %llu; it must be from 1 to 2^63 - 1", (unsigned long long)id);
    if (id != *own && id <= world->last_id)
        TRY(check_unused(world, id, error));
    *own = id;
    world->last_id = id > world->last_id ? id : world->last_id;
    return TWILL_OK;
}

uint64_t twill_cloth_id(const twill_cloth *cloth) {
    return cloth ? cloth->id : 0;
}

uint64_t twill_collider_id(const twill_collider *collider) {
    return collider ? collider->id : 0;
}

twill_status twill_cloth_set_id(twill_cloth *cloth, uint64_t id, twill_error *error) {
    REQUIRE(cloth);
    return set_id(cloth->world, &cloth->id, id, error);
}

twill_status twill_collider_set_id(twill_collider *collider, uint64_t id, twill_error *error) {
    REQUIRE(collider);
    return set_id(collider->world, &collider->id, id, error);
}

uint64_t twill_body_id(const twill_body *body) {
    return body ? body->id : 0;
}

twill_status twill_body_set_id(twill_body *body, uint64_t id, twill_error *error) {
    REQUIRE(body);
    return set_id(body->world, &body->id, id, error);
}

uint64_t twill_joint_id(const twill_joint *joint) {
    return joint ? joint->id : 0;
}

twill_status twill_joint_set_id(twill_joint *joint, uint64_t id, twill_error *error) {
    REQUIRE(joint);
    return set_id(joint->world, &joint->id, id, error);
}
