/* The levels' kernels on groups, in lanes. A screw of floats fills 256 bits and no more. */
#if TWILL_LANES > 256 && !defined(TWILL_DOUBLE)
#undef TWILL_LANES
#define TWILL_LANES 256
#endif

#include "kernels/lanes/lanes.h"

#include "kernels/wide/level_groups.h"

void WIDE(_level_groups)(level_kernels *table) {
    fill_group_kernels(table);
}
