#include "multilevel/mesh.h"

#include "bake/groups.h"
#include "multilevel/levels.h"

#include <float.h>

bool twill_reserve_mesh_job(twill_cloth *cloth) {
    if (cloth->levels.job)
        return true;
    arena own = {.from = &cloth->heap};
    level_layout *shape = CARVE(&own, level_layout, 1);
    if (shape)
        *shape = cloth->pattern->levels;
    cloth->levels.shape = shape;
    if (shape && twill_lay_out_ties(&own, cloth->pattern, &shape->ties))
        cloth->levels.job = twill_make_level_job(&own, shape);
    if (!cloth->levels.job)
        twill_arena_release(&own);
    return cloth->levels.job != NULL;
}

/* 1/h^2, which makes a mass a stiffness. */
static real inertia_rate(const twill_cloth *cloth) {
    const real h = (1 - cloth->job.step.history) * cloth->job.step.dt;
    return 1 / (h * h);
}

/* Sweeps bear only a penalty near each particle's own inertia. That is too soft to hold a load, or
 * to keep stiff cloth from shrinking as it bends. With the levels it can be as firm as those need.
 */
real twill_levels_weigh(const island *isle, twill_cloth *cloth) {
    const load_survey *survey = &cloth->levels.survey;
    cloth->levels.carried_mass = 0;
    if (!cloth->levels.mesh)
        return 0;
    const real reached = real_min(survey->flex * isle->dt * survey->share, survey->mass);
    cloth->levels.carried_mass =
        LEVELS(contact_flex) * reached + LEVELS(contact_burden) * (survey->burden + survey->borne);
    const real burden = survey->burden + isle->world->tuning->coupling.firmness * survey->borne;
    const real load = slenderness(cloth->pattern) * burden / survey->share;
    return LEVELS(burden) * load * inertia_rate(cloth) +
           LEVELS(bending) * survey->flex * survey->flex;
}

/* Makes loose rows of the stitches, with their present forces or with none. */
static void list_stitches(const twill_cloth *cloth, bool pulling) {
    const level_job *job = cloth->levels.job;
    for (uint32_t row = 0; row < job->layout->row_count; row++) {
        const stitch_state *from = &cloth->job.stitch_states[row / 3 / BLOCK];
        const vec3 axis = block_get(&job->layout->rows[row / BLOCK].normal, row % BLOCK);
        loose_state *to = &job->rows[row / BLOCK];
        to->stiffness[row % BLOCK] = from->stiffness[row / 3 % BLOCK];
        to->push[row % BLOCK] =
            pulling ? vec3_dot(axis, block_get(&from->force, row / 3 % BLOCK)) : 0;
    }
}

static void linearise(const island *isle, twill_cloth *cloth) {
    const kernel_table *kernels = &isle->world->kernels;
    const twill_pattern *pattern = cloth->pattern;
    level_job *job = cloth->levels.job;
    cloth->levels.shape->wings = cloth->job.layout.wings; /* as they are painted */
    job->points = cloth->particles.points;
    job->bend_scale = 1 + cloth->job.step.viscosity;
    job->least_push = -FLT_MAX;

    /* The system has the true bending, so the force must be the true one too. */
    if (isle->iteration > 0)
        twill_sum_bending(isle, cloth);
    memset(job->trial, 0, padded_count(pattern) * sizeof(record));
    if (pattern->stitch_count > 0) {
        twill_run_kernel(isle, cloth, kernels->cloth.pull_stitches, 0,
                         blocks_for(pattern->stitch_count));
        list_stitches(cloth, true);
        twill_bound_rows(job, 3);
        twill_press_rows(isle, job);
    }
    twill_run_on_cloth(isle, job, kernels->levels.linearise, cloth, 0);
    list_stitches(cloth, false);
    for (uint32_t b = 0; b < pattern->block_count; b++)
        clear_loads(&cloth->particles, b);
}

static void relax_particles(const island *isle, const twill_cloth *cloth, bool backward) {
    const uint32_t *ends = cloth->pattern->colour_ends;
    const uint32_t colours = cloth->pattern->info.colour_count;
    twill_press_rows(isle, cloth->levels.job);
    for (uint32_t k = 0; k < colours; k++) {
        const uint32_t colour = backward ? colours - 1 - k : k;
        twill_relax_blocks(isle, cloth->levels.job, colour > 0 ? ends[colour - 1] : 0,
                           ends[colour]);
    }
    twill_press_rows(isle, cloth->levels.job);
}

/* Twice the energy of moving all of the cloth by a share of gravity's drop in a substep. */
static real worth_of_move(const island *isle, const twill_cloth *cloth, real share) {
    const real rate = inertia_rate(cloth);
    const real move = share * vec3_length(isle->world->gravity) / rate;
    return cloth->levels.survey.mass * rate * move * move;
}

/* Conjugate gradients, with a cycle through the levels for each direction of search. Every stride
 * lowers the system's energy, however poor its direction is. */
static void search(const island *isle, const twill_cloth *cloth) {
    const level_kernels *kernels = &isle->world->kernels.levels;
    level_job *job = cloth->levels.job;
    const real negligible = worth_of_move(isle, cloth, LEVELS(accuracy));
    const real unsettled = worth_of_move(isle, cloth, LEVELS(unsettled));
    const uint32_t cycles = newton_cycles(cloth, isle->dt);
    const bool laden = cloth->levels.survey.burden + cloth->levels.survey.borne > 0;
    const uint32_t spare = laden ? (uint32_t)LEVELS(spare_cycles) : 0;
    real heading_energy = 0;
    for (uint32_t k = 0; k < cycles + spare; k++) {
        real sums[SEARCH_SUMS];
        relax_particles(isle, cloth, false);
        twill_cycle_levels(isle, job, (cycle_form){LEVELS(mesh_visits), LEVELS(mesh_boost)});
        relax_particles(isle, cloth, true);
        twill_run_on_system(isle, job, kernels->try_move);
        twill_total_sums(job, SEARCH_SUMS, sums);
        job->retain = k > 0 ? -sums[SUM_OVERLAP] / heading_energy : 0;
        heading_energy = sums[SUM_ENERGY] + job->retain * sums[SUM_OVERLAP];
        if (!(heading_energy > FLT_MIN))
            return;
        job->stride = sums[SUM_WORK] / heading_energy;
        const real released = job->stride * sums[SUM_WORK];
        if (!(released < FLT_MAX))
            return;
        twill_run_on_system(isle, job, kernels->advance);
        if (released < (k + 1 < cycles ? negligible : unsettled))
            return;
    }
}

/* The groups' matrices only steer the search, so one set serves several short ones. */
void twill_newton_step(const island *isle, twill_cloth *cloth) {
    const uint32_t step = newtons_by(isle, isle->iteration) - 1;
    const uint32_t sharing = LEVELS(cycles_per_coupling) / newton_cycles(cloth, isle->dt);
    linearise(isle, cloth);
    twill_place_levels(isle, cloth->levels.job, sharing == 0 || step % sharing == 0);
    search(isle, cloth);
    twill_run_on_cloth(isle, cloth->levels.job, isle->world->kernels.levels.apply_move, cloth, 0);
}
