/* The update of an edge's or a chord's multiplier, which the visit makes as well as update_rows. */
#ifndef TWILL_KERNELS_WIDE_ROWS_H
#define TWILL_KERNELS_WIDE_ROWS_H

#include "kernels/wide/multiplier.h"

FORCE_INLINE row_lanes load_row(const row_state *state, uint32_t l) {
    return (row_lanes){load(state->multiplier + l), load(state->stiffness + l),
                       load(state->bias + l)};
}

FORCE_INLINE lanes row_compliance(const substep *s, const real_block *compliances, uint32_t slot,
                                  uint32_t l, bool chord, bool elastic) {
    if (!elastic)
        return zeros();
    lanes compliance = load(compliances[slot].of + l);
    return chord ? mul(splat(s->chord_give), compliance) : compliance;
}

/* Updates the rows in the lanes that are `due`, from their squared lengths. */
FORCE_INLINE row_lanes update_row(const substep *s, row_state *state, uint32_t l, lanes squared,
                                  lanes compliance, mask due, bool elastic) {
    row_lanes r = load_row(state, l);
    lanes multiplier = choose(due, larger(moved_multiplier(s, r, squared), zeros()), r.multiplier);
    r = with_multiplier(s, r, multiplier, compliance, add(squared, squared), elastic);
    store(state->multiplier + l, r.multiplier);
    store(state->bias + l, r.bias);
    return r;
}

/* Which of a slot's rows lead to a block before b, or to one after it. None leads to b itself, so
 * its middle divides them, however a large reference rounds. */
FORCE_INLINE mask leads_to(const row_slot *slot, uint32_t b, uint32_t l, bool later) {
    const lanes others = load_refs(slot->other + l);
    const lanes middle = splat((real)ref_of(b * BLOCK + BLOCK / 2));
    return later ? less(middle, others) : less(others, middle);
}

#endif
