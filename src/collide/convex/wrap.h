/* The surface of the convex hull of points in n dimensions, as simplices. */
#ifndef TWILL_COLLIDE_CONVEX_WRAP_H
#define TWILL_COLLIDE_CONVEX_WRAP_H

#include "collide/convex/shape.h"

typedef struct cell {
    uint32_t
        corners[MOST_AXES]; /* points, in an order whose determinant about `inside` is over 0 */
    double normal[MOST_AXES], offset;
    double area; /* to some scale; 0 for a slot that is free */
} cell;

typedef struct wrapping {
    cell *cells;
    uint32_t cell_count;
    double inside[MOST_AXES];
    double size, width; /* m, about the greatest and the least across it */
} wrapping;

static inline double wide_dot(uint32_t n, const double *a, const double *b) {
    double sum = 0;
    for (uint32_t i = 0; i < n; i++)
        sum += a[i] * b[i];
    return sum;
}

/* Takes from `v` its parts along `count` unit rows, scales it to length 1, and gives the length. */
double twill_straighten(uint32_t n, const double *rows, uint32_t count, double *v);

/* Everything that it takes stays in `scratch`. */
twill_status twill_wrap(heap *scratch, uint32_t n, const double *points, uint32_t count,
                        wrapping *made, twill_error *error);

#endif
