/* A pattern of lines. It has no triangles, its particles are its vertices in their order, and its
 * layout has only edges. Its fabric's figures are for each metre, and its thickness is a diameter.
 */
#ifndef TWILL_BAKE_ROPE_H
#define TWILL_BAKE_ROPE_H

#include "bake/pattern.h"
#include "kernels/rope_kernels.h"

typedef struct rope_layout {
    uint32_t line_count, slot_count, segment_count;
    span *spans; /* for each block of lines, the longest first */
    rope_slot *slots;
    uint32_t *places;   /* for each particle: BLOCK times its slot, plus its lane */
    uint32_t *segments; /* as triangles whose last two corners are one, padded to whole blocks */
    real compliance;    /* 1/N */
} rope_layout;

/* How many vertices each line has. A mesh has no lines. */
typedef struct line_list {
    const uint32_t *counts;
    uint32_t count;
} line_list;

/* As twill_bake. `def` has one fabric, and neither triangles nor stitches. */
twill_status twill_bake_rope(const twill_pattern_def *def, line_list lines, twill_pattern **pattern,
                             twill_error *error);

static inline const rope_slot *rope_slot_of(const rope_layout *rope, uint32_t particle) {
    return &rope->slots[rope->places[particle] / BLOCK];
}

/* m, of the segment before a particle or of the one after it; 0 past the end of its line. */
static inline real rope_rest(const rope_layout *rope, uint32_t particle, bool after) {
    return rope_slot_of(rope, particle)[after].rest[rope->places[particle] % BLOCK];
}

/* m; 0 for a mesh. */
static inline real rope_radius(const twill_pattern *pattern) {
    return pattern->rope ? pattern->fabrics->thickness / 2 : 0;
}

#endif
