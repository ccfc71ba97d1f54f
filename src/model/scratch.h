/* The arrays of a cloth that each step makes again. */
#ifndef TWILL_MODEL_SCRATCH_H
#define TWILL_MODEL_SCRATCH_H

#include "bake/pattern.h"

typedef struct cloth_scratch {
    row_state *rows; /* those of padding must be 0 */
    vec3_block *bend_forces;
    aim_block *aims;
    record *good;
    record *shared; /* by the strands and the triangles */
} cloth_scratch;

/* Makes them large enough for a pattern. False when memory runs out. */
bool twill_scratch_reserve(heap *from, cloth_scratch *scratch, const twill_pattern *pattern);

/* Readies them for a pattern after they have served another. */
void twill_scratch_clear(const cloth_scratch *scratch, const twill_pattern *pattern);

/* Points the cloth's job at them. */
void twill_scratch_use(const cloth_scratch *scratch, twill_cloth *cloth);

#endif
