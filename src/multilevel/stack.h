/* The levels across contacts, which carry the weight of a stack of plies down to what it lies on.
 */
#ifndef TWILL_MULTILEVEL_STACK_H
#define TWILL_MULTILEVEL_STACK_H

#include "multilevel/cycle.h"

/* The contacts of an island that are joined. It lasts until the next is found. Particles are
 * numbered as contact numbers them. */
typedef struct stack {
    level_layout layout;
    record *places;    /* measured from the first cloth's origin; w is m/h^2 */
    record *normals;   /* as in level_job */
    uint32_t *sources; /* for each loose row, its row of contact */
    real *gaps;        /* for each row of contact, m above its target */
    real overlap;      /* the deepest, over the gap of its row */
    uint32_t *feet;    /* for each particle, the lowest that it is stuck to, or itself */
    uint32_t plies;    /* the most that lie on each other */
    uint32_t joined;   /* particles */
    uint32_t buried;   /* those with more plies under them than the sweeps reach through */
} stack;

/* Each gives false if there is nothing to do, or sets `failed` on the arena too if memory runs
 * out. */

/* Picks the rows. */
bool twill_find_stack(const island *isle, arena *from, stack *found);

/* Moves the stack's points, and the multipliers of its rows along their normals. */
bool twill_solve_stack(const island *isle, arena *from, stack *found);

#endif
