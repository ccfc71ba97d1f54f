/* The rigid groups of a batch of bodies: its islands, and the levels of its piles. What is in
 * doubles is measured from the origin of its island, so a group's matrix is its members' sum. */
#ifndef TWILL_KERNELS_BODY_GROUPS_H
#define TWILL_KERNELS_BODY_GROUPS_H

#include "kernels/real.h"

#define NO_NODE UINT32_MAX

/* Two nodes that rows join. `b` is NO_NODE for the world, and `a` too in an empty lane. */
typedef struct pile_edge {
    uint32_t a, b;
    bool firm;            /* a slow contact is among the rows */
    uint8_t kind, points; /* of a link */
} pile_edge;

typedef struct pile_level {
    struct pile_level *finer, *coarser; /* the finest lies on the bodies and their links */
    uint32_t node_count, edge_count;
    pile_edge *edges;
    uint32_t *parents;        /* for each finer node, its group or NO_NODE */
    uint32_t *targets;        /* for each finer edge, the matrix that it adds to or NO_NODE */
    uint32_t *starts, *sides; /* as in body_job */
    double *matrices;         /* a triangle for each node, and then for each edge */
    double *residuals, *moves;
} pile_level;

typedef struct body_groups {
    uint32_t edge_count; /* lanes of links, and then loads */

    /* Islands of more than one body. */
    uint32_t island_count, wall_count;
    uint32_t *islands; /* of each slot, or NO_NODE */
    uint32_t *walls;   /* their links to the world */
    double *masses;    /* a triangle for each island */
    double *wrenches;  /* wrench_reals for each island */

    pile_level *finest; /* NULL with no piles */
} body_groups;

#endif
