/* How cloth gives way when it is forced, and comes right afterwards. None of it needs to know how
 * the cloth came to be where it is, though it uses that where it can. */
#ifndef TWILL_CONSTRAINTS_CONTACT_RECOVERY_H
#define TWILL_CONSTRAINTS_CONTACT_RECOVERY_H

#include "constraints/contact/state.h"

/* Gives false when memory runs out. */
bool twill_list_stretch_scales(heap *from, pattern_contact *shared);

/* Whether moving a particle from `points` would stretch an edge further, to where it gets `mark`.
 */
bool twill_would_tear(const twill_cloth *cloth, uint32_t particle, vec3 to, uint32_t mark);

/* Before the search, marks the particles that slip or are released. Cloth that nothing drives never
 * passes through cloth, and is not released while it is stretched by its own speed. */
void twill_mark_overstretched(const island *isle, const twill_cloth *cloth);

/* After the search, gives one way out to each region of the cloth that a collider has entered. */
void twill_choose_ways_out(const island *isle, twill_cloth *cloth);

/* Whether a pair on a collider, with a threaded particle, would hold that back. */
bool twill_bars_way_out(const contact_pair *t);

/* Before the search, finds where cloth crosses cloth, and makes the pairs that undo that. */
void twill_find_crossings(const island *isle);

/* Marks the crossings in the island's chunks, and makes those pairs. */
void twill_untangle(const island *isle);

/* Whether a pair's two sides have particles on the two sides of one crossing. */
bool twill_is_tangled(const island_contact *rows, const contact_pair *t);

/* For `outward`, in the pattern's record. */
real twill_outward_side(const twill_pattern *pattern);

#endif
