/* The levels' kernels on particles, one particle at a time. */
#include "kernels/reference/level_lane.h"

#include "kernels/reference/visit.h"

static vec3 force_on(const cloth_job *job, vec3 own, uint32_t b, uint32_t l) {
    (void)own;
    return twill_reference_balance(job, b, l).force;
}

#include "kernels/wide/level_search.h"
#include "kernels/wide/level_system.h"

void twill_reference_levels(level_kernels *table) {
    fill_system_kernels(table);
    fill_search_kernels(table);
    twill_reference_level_groups(table);
}
