/* The levels' kernels on groups, one number at a time. */
#include "kernels/reference/level_lane.h"

#include "kernels/wide/level_groups.h"

void twill_reference_level_groups(level_kernels *table) {
    fill_group_kernels(table);
}
