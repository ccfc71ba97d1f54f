/* What a rope does in place of a cloth's rows and sweeps. */
#ifndef TWILL_CONSTRAINTS_ROPE_H
#define TWILL_CONSTRAINTS_ROPE_H

#include "bake/rope.h"
#include "model/island.h"

/* Makes a new rope's own state. Gives false when memory runs out. */
bool twill_reserve_rope(twill_cloth *cloth);

/* The substeps and the Newton steps that it asks for, apart from contact and its settings. */
budget twill_rope_budget(const island *isle, const twill_cloth *cloth);

/* kg that a row on one particle must stop beside the particle itself, since the whole line moves at
 * once. It is 0 for a mesh. */
real twill_rope_carries(const island *isle, const twill_cloth *cloth, uint32_t particle,
                        bool on_collider);

/* Once in a step, adds the air to its `pushes`. */
void twill_blow_on_rope(twill_cloth *cloth);

/* One Newton step on every line. It takes and clears the loads. */
void twill_solve_rope(const island *isle, twill_cloth *cloth);

/* N, of tension and bending, on one particle between steps. */
vec3 twill_rope_force(const twill_cloth *cloth, uint32_t particle);

/* Between the segments at a particle of each of two ropes, as the substep starts. */
typedef struct rope_gap {
    vec3 normal;  /* toward the first */
    real centers; /* m between their middle lines */
} rope_gap;

rope_gap twill_rope_gap(const twill_cloth *cloth, uint32_t p, const twill_cloth *other, uint32_t q);

#endif
