/* Saved patterns and snapshots. The arguments are those of the public calls. */
#ifndef TWILL_STORE_STORE_H
#define TWILL_STORE_STORE_H

#include "bake/rope.h"
#include "twill/twill.h"

/* Bakes a definition, and gives the pattern its source. */
twill_status twill_make_pattern(const twill_pattern_def *def, line_list lines,
                                twill_pattern **pattern, twill_error *error);
twill_status twill_write_pattern(const twill_pattern *pattern, void *buffer, size_t capacity,
                                 size_t *bytes, twill_error *error);

/* `defaults` has the allocator, and whatever an older file lacks. */
twill_status twill_read_pattern(const void *buffer, size_t bytes, const twill_pattern_def *defaults,
                                twill_pattern **pattern, twill_error *error);

/* Makes room for one kind of paint. Gives false when memory runs out. */
bool twill_reserve_any_paint(twill_cloth *cloth, twill_paint kind, bool varies);

/* Notes what snapshots know a new collider by. Gives false when memory runs out. */
bool twill_identify_collider(twill_collider *collider, const twill_collider_def *def);

twill_status twill_write_snapshot(const twill_world *world, void *buffer, size_t capacity,
                                  size_t *bytes, twill_error *error);
twill_status twill_read_snapshot(twill_world *world, const void *buffer, size_t bytes, bool by_id,
                                 twill_error *error);
twill_status twill_read_snapshot_ids(const void *buffer, size_t bytes, uint64_t *ids,
                                     uint32_t capacity, uint32_t *count, twill_error *error);

#endif
