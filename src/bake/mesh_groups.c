/* A pattern's levels. They follow from its mesh alone, so pins and masses can change freely. */
#include "bake/groups.h"
#include "bake/pattern.h"
#include "base/tuning.h"

bool twill_lay_out_ties(arena *own, const twill_pattern *pattern, link_table *ties) {
    const layout *shape = &pattern->layout;
    if (!twill_no_links(own, pattern->block_count, ties))
        return false;
    for (uint32_t b = 0; b < pattern->block_count; b++) {
        const block_plan *plan = &shape->plans[b];
        ties->spans[b] = (span){ties->slot_count, plan->edges.count};
        ties->slot_count += ties->spans[b].count;
    }
    ref_block *tie = ties->refs = CARVE(own, ref_block, ties->slot_count);
    for (uint32_t b = 0; tie && b < pattern->block_count; b++) {
        const block_plan *plan = &shape->plans[b];
        for (uint32_t k = 0; k < plan->edges.count; k++)
            memcpy(tie++, shape->others[plan->edges.first + k].of, sizeof *tie);
    }
    return ties->refs != NULL;
}

/* Stitch k is rows 3k to 3k + 2, along x, y and z. */
static bool lay_out_stitches(arena *own, const twill_pattern *pattern, level_layout *shape) {
    shape->row_count = 3 * pattern->stitch_count;
    shape->rows = CARVE(own, loose_block, blocks_for(shape->row_count));
    for (uint32_t row = 0; shape->rows && row < shape->row_count; row++) {
        const stitch_block *from = &pattern->stitch_blocks[row / 3 / BLOCK];
        loose_block *to = &shape->rows[row / BLOCK];
        for (int e = 0; e < 3; e++) {
            to->ends[e][row % BLOCK] = from->ends[e][row / 3 % BLOCK];
            to->weights[e][row % BLOCK] = from->weights[e][row / 3 % BLOCK];
        }
        block_set(&to->normal, row % BLOCK,
                  (vec3){(real)(row % 3 == 0), (real)(row % 3 == 1), (real)(row % 3 == 2)});
    }
    return shape->rows != NULL;
}

void twill_bake_levels(twill_pattern *pattern) {
    arena own = {.from = &pattern->heap};
    arena scratch = own;
    level_layout *shape = &pattern->levels;
    *shape = (level_layout){.block_count = pattern->block_count, .wings = pattern->layout.wings};
    const bool built =
        twill_lay_out_ties(&scratch, pattern, &shape->ties) &&
        lay_out_stitches(&own, pattern, shape) && twill_list_row_ends(&own, &scratch, shape) &&
        twill_build_groups(&own, &scratch, pattern->rest, LEVELS(mesh_rounds), shape);
    shape->ties = (link_table){0};
    twill_arena_release(&scratch);
    pattern->heap.failed = pattern->heap.failed || !built;
}
