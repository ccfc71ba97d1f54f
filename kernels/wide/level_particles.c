/* The levels' kernels on particles, in lanes. */
#include "kernels/wide/balance.h"

FORCE_INLINE vec3_lanes force_on(const cloth_job *job, vec3_lanes own, uint32_t b, uint32_t l) {
    return balance_of(job, own, b, l).force;
}

#include "kernels/wide/level_search.h"
#include "kernels/wide/level_system.h"

void WIDE(_levels)(level_kernels *table) {
    fill_system_kernels(table);
    fill_search_kernels(table);
    WIDE(_level_groups)(table);
}
