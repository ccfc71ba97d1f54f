/* Builds the levels of rigid groups: once for a pattern's mesh, and in the step for a stack. */
#ifndef TWILL_BAKE_GROUPS_H
#define TWILL_BAKE_GROUPS_H

#include "base/arena.h"
#include "kernels/level_layout.h"

/* Each takes what it makes from `own`, and gives false when memory runs out. */

/* A table with no links in it. */
bool twill_no_links(arena *own, uint32_t block_count, link_table *table);

/* Makes `row_ends` from the loose rows. */
bool twill_list_row_ends(arena *own, arena *scratch, level_layout *shape);

/* Makes the levels from the ties, wings and row ends. `places` has each particle's position, and a
 * weight in w; one of no weight joins no group. The first level takes `first_rounds` rounds of
 * matching in pairs. */
bool twill_build_groups(arena *own, arena *scratch, const record *places, uint32_t first_rounds,
                        level_layout *shape);

bool twill_lay_out_ties(arena *own, const twill_pattern *pattern, link_table *ties);

/* Gives a pattern its `levels`, but for their ties, which are large and seldom needed. Sets
 * `failed` on its heap when memory runs out. */
void twill_bake_levels(twill_pattern *pattern);

#endif
