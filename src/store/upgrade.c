/* Describes a world to the reader of release 1.0's snapshots. */
#include "base/error.h"
#include "base/sort.h"
#include "store/snapshot.h"
#include "store/source.h"
#include "store/store.h"

static twill_status unpack(const twill_pattern *pattern, heap *scratch, v1_pattern **unpacked,
                           twill_error *error) {
    if (pattern->rope)
        return FAIL(error, TWILL_BAD_DATA, "the snapshot is of release 1.0, which had no ropes");
    size_t size = 0;
    TRY(twill_write_pattern(pattern, NULL, 0, &size, error));
    uint8_t *file = TAKE(scratch, uint8_t, size);
    *unpacked = TAKE(scratch, v1_pattern, 1);
    if (scratch->failed)
        return NO_MEMORY(error, "the snapshot");
    (*unpacked)->def.allocator = scratch->allocator;
    TRY(twill_write_pattern(pattern, file, size, &size, error));
    return twill_unpack_source(file, size, scratch, *unpacked, &(line_list){0}, error);
}

/* Cloths of one source share what is unpacked. */
static twill_status unpack_patterns(const twill_world *world, heap *scratch,
                                    const v1_pattern **patterns, twill_error *error) {
    const uint32_t count = world->cloth_count;
    keyed *order = TAKE(scratch, keyed, 2 * (size_t)count);
    if (!order)
        return NO_MEMORY(error, "the snapshot");
    for (uint32_t k = 0; k < count; k++)
        order[k] = (keyed){world->cloths[k]->pattern->source->hash, k, 0};
    twill_sort(order, order + count, count);
    v1_pattern *unpacked = NULL;
    for (uint32_t k = 0; k < count; k++) {
        if (k == 0 || order[k].key != order[k - 1].key)
            TRY(unpack(world->cloths[order[k].item]->pattern, scratch, &unpacked, error));
        patterns[order[k].item] = unpacked;
    }
    return TWILL_OK;
}

twill_status twill_upgrade_snapshot(const twill_world *world, heap *scratch, contents *file,
                                    twill_error *error) {
    v1_collider *colliders = TAKE(scratch, v1_collider, count_colliders(world));
    const v1_scene scene = {world->cloth_count, count_colliders(world),
                            TAKE(scratch, const v1_pattern *, world->cloth_count), colliders};
    if (scratch->failed)
        return NO_MEMORY(error, "the snapshot");
    TRY(unpack_patterns(world, scratch, scene.cloths, error));
    for (uint32_t k = 0; k < scene.collider_count; k++)
        colliders[k] = world->contact->colliders[k]->identity->old;
    v1_file old = {file->bytes, file->size, file->bits, TWILL_OK, NULL};
    file->bytes = twill_v1_read_snapshot(&old, &scene, scratch, &file->size);
    return old.status == TWILL_OK ? TWILL_OK
                                  : FAIL(error, old.status, "the snapshot %s", old.problem);
}
