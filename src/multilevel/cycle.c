#include "multilevel/cycle.h"

/* Blocks of particles or rows, or groups, in a few microseconds of work. */
enum {
    BLOCK_GRAIN = 16,
    GROUP_GRAIN = 64
};

static ref_block *find_sums(arena *from, const level_layout *shape, const link_table *table) {
    ref_block *sums = CARVE(from, ref_block, table->slot_count);
    for (uint32_t p = 0; sums && p < shape->block_count * BLOCK; p++) {
        const span slots = table->spans[p / BLOCK];
        const uint32_t group = shape->group_of[p];
        for (uint32_t k = 0; group != NO_GROUP && k < slots.count; k++) {
            const uint32_t other = index_of(table->refs[slots.first + k].of[p % BLOCK]);
            if (other < shape->block_count * BLOCK)
                sums[slots.first + k].of[p % BLOCK] =
                    link_between(shape->levels, group, shape->group_of[other]);
        }
    }
    return sums;
}

/* A particle that is in no group names the first, and has no arm to follow it with. */
static ref_block *find_moves(arena *from, const level_layout *shape) {
    ref_block *moves = CARVE(from, ref_block, shape->block_count);
    for (uint32_t p = 0; moves && p < shape->block_count * BLOCK; p++)
        if (shape->group_of[p] != NO_GROUP)
            moves[p / BLOCK].of[p % BLOCK] = ref_of(2 * shape->group_of[p]);
    return moves;
}

level_job *twill_make_level_job(arena *from, const level_layout *shape) {
    const size_t count = (size_t)shape->block_count * BLOCK;
    const size_t row_blocks = blocks_for(shape->row_count);
    level_job *job = CARVE(from, level_job, 1);
    group_level *levels = CARVE(from, group_level, shape->level_count);
    if (from->failed)
        return NULL;
    *job = (level_job){.layout = shape,
                       .levels = levels,
                       .on_limit = LEVELS(on_limit),
                       .rounding = LEVELS(rounding),
                       .regularity = LEVELS(regularity),
                       .caution = LEVELS(caution)};
    job->system = CARVE(from, system_block, shape->block_count);
    job->ties = CARVE(from, tie_slot, shape->ties.slot_count);
    job->rows = CARVE(from, loose_state, row_blocks);
    job->row_forces = CARVE(from, record, row_blocks * BLOCK + 1);
    job->trial = CARVE(from, record, count + 1);
    job->unmet[0] = CARVE(from, record, count);
    job->unmet[1] = CARVE(from, record, count);
    job->sums = CARVE(from, level_sums, shape->block_count);
    job->group_moves = find_moves(from, shape);
    job->tie_sums = find_sums(from, shape, &shape->ties);
    job->wing_sums = find_sums(from, shape, &shape->wings);
    for (uint32_t depth = 0; depth < shape->level_count; depth++) {
        group_level *at = &levels[depth];
        const uint32_t groups = shape->levels[depth].count;
        at->shape = shape->levels[depth];
        at->arms = CARVE(from, record, depth > 0 ? at[-1].shape.count : count + 1);
        at->centers = CARVE(from, record, groups);
        at->couplings = CARVE(from, screw_matrix, at->shape.link_starts[groups]);
        at->inverses = CARVE(from, screw_matrix, groups);
        at->loads = CARVE(from, screw, groups);
        at->moves = CARVE(from, screw, groups);
        at->unmet = CARVE(from, screw, groups);
    }
    return from->failed ? NULL : job;
}

typedef struct level_call {
    level_kernel *kernel;
    const level_job *job;
    uint32_t first;
} level_call;

static void call_level_kernel(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    const level_call *call = context;
    (void)worker;
    call->kernel(call->job, call->first + begin, call->first + end);
}

static void run(const island *isle, const level_job *job, level_kernel *kernel, uint32_t first,
                uint32_t end, uint32_t grain) {
    level_call call = {kernel, job, first};
    twill_team_for(isle->crew, isle->worker, end - first, grain, call_level_kernel, &call);
}

void twill_run_on_blocks(const island *isle, const level_job *job, level_kernel *kernel,
                         uint32_t first, uint32_t end) {
    run(isle, job, kernel, first, end, BLOCK_GRAIN);
}

void twill_run_on_system(const island *isle, const level_job *job, level_kernel *kernel) {
    twill_run_on_blocks(isle, job, kernel, 0, job->layout->block_count);
}

void twill_run_on_cloth(const island *isle, level_job *job, level_kernel *kernel,
                        twill_cloth *cloth, uint32_t first_block) {
    job->cloth = twill_cloth_job(cloth);
    job->first_block = first_block;
    twill_run_on_blocks(isle, job, kernel, 0, cloth->pattern->block_count);
}

void twill_relax_blocks(const island *isle, const level_job *job, uint32_t first, uint32_t end) {
    twill_run_on_blocks(isle, job, isle->world->kernels.levels.relax, first, end);
    memcpy(job->trial + (size_t)first * BLOCK, job->unmet[0] + (size_t)first * BLOCK,
           (size_t)(end - first) * BLOCK * sizeof(record));
}

void twill_press_rows(const island *isle, const level_job *job) {
    twill_run_on_blocks(isle, job, isle->world->kernels.levels.press_rows, 0,
                        blocks_for(job->layout->row_count));
}

/* All of a row's ends move at once, so each meets the row's stiffness for all their weights. */
void twill_bound_rows(const level_job *job, uint32_t step) {
    const level_layout *shape = job->layout;
    for (uint32_t b = 0; b < shape->block_count; b++)
        memset(job->system[b].bound, 0, sizeof job->system[b].bound);
    for (uint32_t row = 0; row < shape->row_count; row += step) {
        const loose_block *rows = &shape->rows[row / BLOCK];
        const uint32_t l = row % BLOCK;
        real spread = 0;
        for (int e = 0; e < LOOSE_ENDS; e++)
            spread += real_abs(rows->weights[e][l]);
        for (int e = 0; e < LOOSE_ENDS; e++) {
            const uint32_t p = index_of(rows->ends[e][l]);
            job->system[p / BLOCK].bound[p % BLOCK] +=
                job->rows[row / BLOCK].stiffness[l] * spread * real_abs(rows->weights[e][l]);
        }
    }
}

static void run_on_groups(const island *isle, level_job *job, uint32_t depth,
                          level_kernel *kernel) {
    job->depth = depth;
    run(isle, job, kernel, 0, job->levels[depth].shape.count, GROUP_GRAIN);
}

void twill_place_levels(const island *isle, level_job *job, bool couple) {
    const level_kernels *kernels = &isle->world->kernels.levels;
    for (uint32_t depth = 0; depth < job->layout->level_count; depth++) {
        run_on_groups(isle, job, depth, kernels->place_groups);
        if (couple) {
            run_on_groups(isle, job, depth, kernels->couple_groups);
            run_on_groups(isle, job, depth, kernels->invert_groups);
        }
    }
}

static void relax_groups(const island *isle, level_job *job, uint32_t depth, bool backward) {
    const level_shape *shape = &job->levels[depth].shape;
    job->depth = depth;
    for (uint32_t k = 0; k < shape->colour_count; k++) {
        const uint32_t colour = backward ? shape->colour_count - 1 - k : k;
        run(isle, job, isle->world->kernels.levels.relax_groups,
            colour > 0 ? shape->colour_ends[colour - 1] : 0, shape->colour_ends[colour],
            GROUP_GRAIN);
    }
}

/* The last level has each piece whole, so its answer is exact: it needs one visit, and no boost. */
/* NOLINTNEXTLINE(misc-no-recursion): it goes no deeper than MOST_LEVELS */
static void solve_level(const island *isle, level_job *job, uint32_t depth, cycle_form form) {
    const level_kernels *kernels = &isle->world->kernels.levels;
    const uint32_t above = job->layout->level_count - 1 - depth;
    const uint32_t visits = above > 1 ? form.visits : above;
    run_on_groups(isle, job, depth, kernels->load_groups);
    relax_groups(isle, job, depth, false);
    for (uint32_t visit = 0; visit < visits; visit++) {
        run_on_groups(isle, job, depth, kernels->list_unmet_groups);
        solve_level(isle, job, depth + 1, form);
        job->boost = above > 1 ? form.boost : 1;
        run_on_groups(isle, job, depth + 1, kernels->lead_groups);
        relax_groups(isle, job, depth, true);
    }
}

void twill_cycle_levels(const island *isle, level_job *job, cycle_form form) {
    const level_kernels *kernels = &isle->world->kernels.levels;
    twill_run_on_system(isle, job, kernels->list_unmet);
    solve_level(isle, job, 0, form);
    job->boost = form.boost;
    twill_run_on_system(isle, job, kernels->follow_groups);
}

void twill_total_sums(const level_job *job, uint32_t count, real *totals) {
    for (uint32_t k = 0; k < count; k++) {
        real_block by_lane = {{0}};
        for (uint32_t b = 0; b < job->layout->block_count; b++)
            for (uint32_t l = 0; l < BLOCK; l++)
                by_lane.of[l] += job->sums[b].of[k][l];
        totals[k] = 0;
        for (uint32_t l = 0; l < BLOCK; l++)
            totals[k] += by_lane.of[l];
    }
}
