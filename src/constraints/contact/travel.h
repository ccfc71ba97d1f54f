/* How far each patch has moved since it was last searched for rows.
 *
 * That search proved every pair that it left out to be a safe gap apart. Until two patches have
 * used up that gap between them, they need neither a new search nor the guard, and their pairs
 * carry over from the last substep. */
#ifndef TWILL_CONSTRAINTS_CONTACT_TRAVEL_H
#define TWILL_CONSTRAINTS_CONTACT_TRAVEL_H

#include "constraints/contact/state.h"

/* Marks dirty the patches that this substep searches against cloth. Says whether any are left out.
 */
bool twill_mark_travelled(const island *isle);

/* Adds to a list the last substep's pairs of vertices, or of edges, between patches that are not
 * dirty. */
void twill_carry_pairs(const island *isle, uint32_t own, pair_list *list);

/* Records the rows between cloths for the next substep. */
void twill_keep_pairs(const island *isle);

/* After the sweeps, marks dirty the patches that the guard must look at. Says whether there are
 * any. */
bool twill_mark_unproven(const twill_cloth *cloth);

/* The patch is to be guarded, and then searched again. */
static inline void distrust(const twill_cloth *cloth, uint32_t index) {
    cloth->contact->travel[index] = TWILL_MAX_COORDINATE;
}

void twill_distrust_dirty(const twill_cloth *cloth);

#endif
