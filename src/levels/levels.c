#include "levels/levels.h"

#include "collide/collide.h"
#include "collide/state.h"
#include "kernels/reference/visit.h"
#include "levels/state.h"

bool twill_levels_used(const twill_cloth *cloth) {
    return cloth->levels && cloth->levels->used;
}

static void survey(const twill_cloth *cloth) {
    cloth_levels *levels = cloth->levels;
    if (levels->surveyed_at == cloth->load_changes)
        return;
    levels->surveyed_at = cloth->load_changes;
    levels->pinned = false;
    levels->burden = 0;
    for (uint32_t p = 0; p < padded_count(cloth->pattern); p++) {
        const real fabric = cloth->pattern->rest[p].w;
        if (is_pinned(cloth, p))
            levels->pinned = levels->pinned || fabric > 0;
        else
            levels->burden += cloth->particles.masses[p] - fabric;
    }
}

void twill_levels_begin_step(island *isle) {
    for (uint32_t k = 0; k < isle->cloth_count; k++) {
        twill_cloth *cloth = isle->cloths[k];
        const bool wanted = cloth->settings.multilevel == TWILL_MULTILEVEL_ON;
        if (wanted && !cloth->levels)
            twill_build_levels(cloth);
        if (cloth->levels) {
            cloth->levels->used = wanted;
            survey(cloth);
        }
    }
    isle->budget = twill_choose_budget(isle);
}

void twill_levels_plan(twill_cloth *cloth) {
    if (!twill_levels_used(cloth))
        return;
    substep *s = &cloth->job.step;
    s->retention = LEVELS(retention);
    s->forgiveness = LEVELS(forgiveness);
    s->gain = LEVELS(gain);
    s->warm_start = LEVELS(warm);
    s->penalty *= LEVELS(penalty);
}

void twill_levels_weigh(const island *isle, twill_cloth *cloth) {
    if (!twill_levels_used(cloth))
        return;
    const substep *s = &cloth->job.step;
    const real h = (1 - s->history) * s->dt;
    const real scale = 2 / s->penalty;
    cloth->levels->job.firmness =
        (level_firmness){scale * LEVELS(bending), scale * LEVELS(tension),
                         scale * LEVELS(burden) * cloth->levels->burden / (h * h)};
    twill_run_on_particles(isle, cloth, isle->world->kernels.levels.weigh);
}

void twill_levels_begin_substep(const island *isle) {
    (void)isle;
}

static bool touching(const island *isle) {
    const island_contact *rows = contact_of(isle);
    return rows && rows->row_count > 0;
}

void twill_levels_correct(const island *isle) {
    const uint32_t spacing = LEVELS(spacing);
    bool any = false;
    for (uint32_t k = 0; k < isle->cloth_count; k++)
        if (twill_levels_used(isle->cloths[k])) {
            any = true;
            isle->cloths[k]->job.step.gain = (isle->iteration + 1) % spacing ? 0 : LEVELS(gain);
        }
    if (!any || isle->iteration % spacing)
        return;
    twill_contact_load(isle, 0);
    twill_phase_begin(isle, TWILL_PHASE_LEVELS);
    for (uint32_t k = 0; k < isle->cloth_count; k++) {
        twill_cloth *cloth = isle->cloths[k];
        if (twill_levels_used(cloth)) {
            twill_load_stitches(isle, cloth);
            if (cloth->job.layout.curls.spans && isle->iteration > 0 && LEVELS(normals)) {
                twill_run_kernel(isle, cloth, isle->world->kernels.cloth.face_normals, 0,
                                 blocks_for(cloth->pattern->triangle_count));
                twill_run_kernel(isle, cloth, isle->world->kernels.cloth.sum_bending, 0,
                                 cloth->pattern->block_count);
            }
            twill_newton_step(isle, cloth, LEVELS(cycles));
        }
        for (uint32_t b = 0; b < cloth->pattern->block_count; b++)
            clear_loads(&cloth->particles, b);
    }
    twill_phase_end(isle, TWILL_PHASE_LEVELS);
}

static vec3 mean_of(const real *sums, int first) {
    return vec3_scale(1 / sums[SUM_MASS], (vec3){sums[first], sums[first + 1], sums[first + 2]});
}

/* Rows cannot change the momentum of free cloth, so whatever rigid motion separates it from
 * coasting is an error of the iteration. */
static void restore_momentum(const island *isle, twill_cloth *cloth) {
    level_job *job = &cloth->levels->job;
    real sums[DRIFT_SUMS];
    job->center = cloth->pace.center;
    twill_run_on_particles(isle, cloth, isle->world->kernels.levels.measure_drift);
    twill_total_sums(cloth, DRIFT_SUMS, sums);
    const vec3 c = mean_of(sums, SUM_ARM);
    const vec3 squares =
        vec3_sub(mean_of(sums, SUM_SQUARES), (vec3){c.x * c.x, c.y * c.y, c.z * c.z});
    const real trace = squares.x + squares.y + squares.z;
    if (!(trace > NO_LENGTH))
        return;
    job->center = vec3_add(job->center, c);
    job->shift = mean_of(sums, SUM_SHIFT);
    const balance body = {
        .force = vec3_sub(mean_of(sums, SUM_TURN), vec3_cross(c, job->shift)),
        .uniform = trace,
        .diagonal = vec3_scale(-1, squares),
        .mixed = vec3_sub((vec3){c.x * c.y, c.x * c.z, c.y * c.z}, mean_of(sums, SUM_PRODUCTS))};
    job->turn = solve_ldlt(&body, LEVELS(regularity) * trace);
    twill_run_on_particles(isle, cloth, isle->world->kernels.levels.move_rigidly);
}

void twill_levels_end_substep(const island *isle) {
    for (uint32_t k = 0; k < isle->cloth_count; k++) {
        twill_cloth *cloth = isle->cloths[k];
        if (twill_levels_used(cloth) && !cloth->levels->pinned && !cloth->job.leashes.now &&
            !touching(isle))
            restore_momentum(isle, cloth);
    }
}

void twill_levels_transfer(twill_world *world, stream *s) {
    (void)world;
    (void)s;
}
