/* Where a cloth has no contact with itself, so that its seams can close. */
#ifndef TWILL_CONSTRAINTS_CONTACT_SEAMS_H
#define TWILL_CONSTRAINTS_CONTACT_SEAMS_H

#include "constraints/contact/state.h"

/* Lists a sewn pattern's stitches and panels. Gives false when memory runs out. */
bool twill_list_seams(heap *from, pattern_contact *shared);

/* At the start of a step, finds the panels that are still to be drawn together. Says whether there
 * are any. */
bool twill_find_open_seams(const twill_cloth *cloth);

/* Whether the first `own` particles and the rest are neighbours at a stitch, or are an open seam
 * and one of its panels. */
bool twill_sewn_together(const twill_cloth *cloth, const uint32_t *ends, uint32_t own,
                         uint32_t count);

#endif
