/* Counts edges that pass through triangles, by brute force in double. It shares no code with the
 * library. */
#ifndef TWILL_TESTS_CROSSINGS_H
#define TWILL_TESTS_CROSSINGS_H

#include <stdint.h>

typedef struct posed_mesh {
    const float *positions; /* three for each vertex */
    const uint32_t *triangles;
    uint32_t triangle_count;
} posed_mesh;

/* Sides of the first mesh's triangles through the second's; an inner edge counts twice. If the two
 * have the same positions array, pairs with a common vertex are left out. */
uint32_t count_crossings(posed_mesh sides, posed_mesh faces);

#endif
