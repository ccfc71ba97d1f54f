/* What joins some particles, and the levels of rigid groups that they are gathered into. A pattern
 * has this for its mesh. A stack of plies gets its own, from its contacts, during the step. */
#ifndef TWILL_KERNELS_LEVEL_LAYOUT_H
#define TWILL_KERNELS_LEVEL_LAYOUT_H

#include "kernels/layout.h"

#define NO_GROUP UINT32_MAX

enum {
    MOST_LEVELS = 16,
    LOOSE_ENDS = 4
};

/* Rows that are not in the colouring: contacts, or the three axes of each stitch. A row's value is
 * normal . (sum of weight * move). An end or a row that is not used has no weight. */
typedef struct loose_block {
    record_ref ends[LOOSE_ENDS][BLOCK];
    real weights[LOOSE_ENDS][BLOCK];
    vec3_block normal;
} loose_block;

/* Groups are numbered by colour. Their members are particles on the first level, and on any other
 * the groups of the level below. */
typedef struct level_shape {
    uint32_t count;
    uint32_t colour_count, *colour_ends;
    uint32_t *member_starts, *members;
    uint32_t *link_starts, *links; /* the groups that each is coupled to, itself too, rising */
    uint32_t *link_sums;           /* for each link, the one of the next level that it adds to */
} level_shape;

typedef struct level_layout {
    uint32_t block_count; /* of particles */
    link_table ties;      /* the far end of each edge */
    link_table wings;
    loose_block *rows;
    uint32_t row_count;
    link_table row_ends; /* each particle's loose rows; padding names the one past their blocks */

    uint32_t *group_of; /* each particle's on the first level, or NO_GROUP */
    uint32_t level_count;
    level_shape levels[MOST_LEVELS];
} level_layout;

static inline uint32_t link_between(const level_shape *level, uint32_t group, uint32_t other) {
    uint32_t low = level->link_starts[group];
    for (uint32_t count = level->link_starts[group + 1] - low; count > 1; count -= count / 2)
        low += level->links[low + count / 2] <= other ? count / 2 : 0;
    return low;
}

#endif
