/* A Newton step on a whole cloth: conjugate gradients, with a cycle through the levels for each
 * direction of search. */
#include "levels/state.h"

/* Blocks of particles, or groups, in a few microseconds of work. */
enum {
    PARTICLE_GRAIN = 16,
    GROUP_GRAIN = 64
};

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

void twill_run_on_particles(const island *isle, twill_cloth *cloth, level_kernel *kernel) {
    twill_cloth_job(cloth);
    run(isle, &cloth->levels->job, kernel, 0, cloth->pattern->block_count, PARTICLE_GRAIN);
}

static void run_on_groups(const island *isle, level_job *job, uint32_t depth,
                          level_kernel *kernel) {
    job->depth = depth;
    run(isle, job, kernel, 0, job->levels[depth].count, GROUP_GRAIN);
}

static void run_colours(const island *isle, const level_job *job, level_kernel *kernel,
                        const uint32_t *ends, uint32_t count, uint32_t grain, bool backward) {
    for (uint32_t k = 0; k < count; k++) {
        const uint32_t colour = backward ? count - 1 - k : k;
        run(isle, job, kernel, colour > 0 ? ends[colour - 1] : 0, ends[colour], grain);
    }
}

static void relax_particles(const island *isle, const twill_cloth *cloth, bool backward) {
    run_colours(isle, &cloth->levels->job, isle->world->kernels.levels.relax,
                cloth->pattern->colour_ends, cloth->pattern->info.colour_count, PARTICLE_GRAIN,
                backward);
}

static void relax_groups(const island *isle, level_job *job, uint32_t depth, bool backward) {
    const group_level *at = &job->levels[depth];
    job->depth = depth;
    run_colours(isle, job, isle->world->kernels.levels.relax_groups, at->colour_ends,
                at->colour_count, GROUP_GRAIN, backward);
}

static void solve_level(const island *isle, cloth_levels *levels, uint32_t depth) {
    const level_kernels *kernels = &isle->world->kernels.levels;
    level_job *job = &levels->job;
    run_on_groups(isle, job, depth, kernels->load_groups);
    if (depth + 1 == levels->level_count) {
        relax_groups(isle, job, depth, false);
        return;
    }
    if (LEVELS(gpre))
        relax_groups(isle, job, depth, false);
    for (uint32_t visit = 0; visit < LEVELS(visits); visit++) {
        if (LEVELS(gpre) || visit)
            run_on_groups(isle, job, depth, kernels->list_unmet_groups);
        solve_level(isle, levels, depth + 1);
        job->boost = depth + 2 == levels->level_count ? 1 : LEVELS(boost);
        run_on_groups(isle, job, depth + 1, kernels->lead_groups);
        for (uint32_t k = 0; k < LEVELS(post); k++)
            relax_groups(isle, job, depth, true);
    }
}

static void cycle(const island *isle, twill_cloth *cloth) {
    const level_kernels *kernels = &isle->world->kernels.levels;
    if (LEVELS(pre))
        relax_particles(isle, cloth, false);
    twill_run_on_particles(isle, cloth, kernels->list_unmet);
    solve_level(isle, cloth->levels, 0);
    cloth->levels->job.boost = LEVELS(fine_boost);
    twill_run_on_particles(isle, cloth, kernels->follow_groups);
    relax_particles(isle, cloth, true);
}

void twill_total_sums(const twill_cloth *cloth, uint32_t count, real *totals) {
    for (uint32_t k = 0; k < count; k++) {
        real_block by_lane = {{0}};
        for (uint32_t b = 0; b < cloth->pattern->block_count; b++)
            for (uint32_t l = 0; l < BLOCK; l++)
                by_lane.of[l] += cloth->levels->job.sums[b].of[k][l];
        totals[k] = 0;
        for (uint32_t l = 0; l < BLOCK; l++)
            totals[k] += by_lane.of[l];
    }
}

/* Gives twice the energy that the move releases. */
static real search(const island *isle, twill_cloth *cloth, uint32_t cycles) {
    const level_kernels *kernels = &isle->world->kernels.levels;
    level_job *job = &cloth->levels->job;
    real released = 0;
    real heading_energy = 0;
    for (uint32_t k = 0; k < cycles; k++) {
        real sums[SEARCH_SUMS];
        cycle(isle, cloth);
        twill_run_on_particles(isle, cloth, kernels->try_move);
        twill_total_sums(cloth, SEARCH_SUMS, sums);
        job->retain = k > 0 ? -sums[SUM_OVERLAP] / heading_energy : 0;
        heading_energy = sums[SUM_ENERGY] + job->retain * sums[SUM_OVERLAP];
        if (!(heading_energy > NO_LENGTH))
            break;
        job->stride = sums[SUM_WORK] / heading_energy;
        const real gain = job->stride * sums[SUM_WORK];
        if (gain - gain != 0)
            break;
        twill_run_on_particles(isle, cloth, kernels->advance);
        released += gain;
    }
    return released;
}

void twill_newton_step(const island *isle, twill_cloth *cloth, uint32_t cycles) {
    const level_kernels *kernels = &isle->world->kernels.levels;
    level_job *job = &cloth->levels->job;
    twill_run_on_particles(isle, cloth, kernels->linearise);
    for (uint32_t depth = 0; depth < cloth->levels->level_count; depth++) {
        run_on_groups(isle, job, depth, kernels->place_groups);
        run_on_groups(isle, job, depth, kernels->couple_groups);
    }
    const real released = search(isle, cloth, cycles);
    if (!(released > 0))
        return;
    job->stride = 1;
    twill_run_on_particles(isle, cloth, kernels->apply_move);
}
