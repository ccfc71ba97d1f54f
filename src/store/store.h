/* Saved patterns and snapshots. The arguments are those of the public calls. */
#ifndef TWILL_STORE_STORE_H
#define TWILL_STORE_STORE_H

#include "twill/twill.h"

twill_status twill_write_pattern(const twill_pattern *pattern, void *buffer, size_t capacity,
                                 size_t *bytes, twill_error *error);
twill_status twill_read_pattern(const void *buffer, size_t bytes, const twill_allocator *allocator,
                                twill_pattern **pattern, twill_error *error);
twill_status twill_write_snapshot(const twill_world *world, void *buffer, size_t capacity,
                                  size_t *bytes, twill_error *error);
twill_status twill_read_snapshot(twill_world *world, const void *buffer, size_t bytes,
                                 twill_error *error);

#endif
