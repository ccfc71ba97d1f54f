/* Where a cloth has no contact with itself, so that its seams can close. */
#ifndef TWILL_CONSTRAINTS_CONTACT_SEAMS_H
#define TWILL_CONSTRAINTS_CONTACT_SEAMS_H

#include "constraints/contact/state.h"

/* Lists a sewn pattern's stitches and panels. Gives false when memory runs out. */
bool twill_list_seams(heap *from, pattern_contact *shared);

/* At the start of a step, finds the panels that are still to be drawn together. Says whether there
 * are any. */
bool twill_find_open_seams(const twill_cloth *cloth);

static inline bool is_stitched(const pattern_contact *shared, uint32_t particle) {
    return shared->sewn_starts && shared->sewn_starts[particle] < shared->sewn_starts[particle + 1];
}

/* Whether one particle is stitched and the other rests near it, or near one that it is sewn to. */
bool twill_are_sewn(const pattern_contact *shared, uint32_t a, uint32_t b);

enum {
    MOST_SEWN = 64
};

/* Lists those that a stitched particle is sewn to, and itself. Says how many there are. */
uint32_t twill_list_sewn(const pattern_contact *shared, uint32_t particle,
                         uint32_t list[MOST_SEWN]);

/* Whether the first `own` particles and the rest are an open seam and one of its panels. */
bool twill_is_let_through(const twill_cloth *cloth, const uint32_t *ends, uint32_t own,
                          uint32_t count);

/* Lists the exclusions, once the seams are listed. Gives false when memory runs out. */
bool twill_list_exclusions(heap *from, const contact_kernels *kernels, pattern_contact *shared);

#endif
