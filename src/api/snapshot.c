/* The public calls on snapshots. */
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
    return twill_read_snapshot(world, buffer, bytes, error);
}
