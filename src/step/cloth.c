/* What a cloth does once in a step, before and after the substeps, and their constants. */
#include "constraints/pressure.h"
#include "constraints/rope.h"
#include "constraints/tether.h"
#include "multilevel/levels.h"
#include "step/step.h"

void twill_begin_cloth_step(const island *isle, twill_cloth *cloth) {
    const cloth_kernels *kernels = &isle->world->kernels.cloth;
    const twill_pattern *pattern = cloth->pattern;
    const uint32_t blocks = pattern->block_count;
    cloth_job *job = &cloth->job;
    cloth->recovered = false;
    memcpy(cloth->good, cloth->particles.start, padded_count(pattern) * sizeof(record));
    memset(job->clamps, 0, blocks * sizeof *job->clamps);
    twill_update_tethers(cloth);
    if (twill_follow_frame(cloth, isle->step_dt))
        twill_run_on_particles(isle, cloth, kernels->carry);
    if (is_inflated(cloth) && twill_resist_rolling(cloth, isle->step_dt))
        twill_run_on_particles(isle, cloth, kernels->carry);

    const bool blown = pattern->rope && pattern->fabrics->drag > 0;
    job->pushes = pattern->layout.air || blown || job->host_forces ? cloth->pushes : NULL;
    if (pattern->layout.air) {
        const float *own = cloth->settings.wind;
        job->step.wind = vec3_add(isle->world->wind, (vec3){own[0], own[1], own[2]});
        twill_run_on_particles(isle, cloth, kernels->list_velocities);
        if (job->controls.in_wake)
            twill_run_on_particles(isle, cloth, kernels->leave_wake);
        twill_run_kernel(isle, cloth, kernels->face_air, 0, blocks_for(pattern->triangle_count));
    }
    if (job->pushes)
        twill_run_on_particles(isle, cloth, kernels->sum_pushes);
    if (blown)
        twill_blow_on_rope(cloth);
}

/* Of the mass of a cloth that takes Newton steps; or 0. */
static real burden_share(const twill_cloth *cloth) {
    return cloth->levels.mesh ? cloth->levels.survey.burden / cloth->levels.survey.mass : 0;
}

/* Touched particles take backward Euler, whose sweeps converge as BDF2's do in a longer substep. */
static real felt_substep(const island *isle, const twill_cloth *cloth) {
    return cloth->supported ? isle->dt / (1 - BDF2_HISTORY) : isle->dt;
}

/* A substep much shorter than usual must not remove the usual error in its short time, and the one
 * after it must not take its brief forces for lasting ones. Either would throw the cloth. Gives the
 * substep over the usual one. */
static real plan_history(const island *isle, twill_cloth *cloth) {
    const row_tuning *rows = &isle->world->tuning->rows;
    cloth_pace *pace = &cloth->pace;
    substep *s = &cloth->job.step;
    const real ratio = pace->last_dt > 0 ? isle->dt / pace->last_dt : 1;
    const real trusted = real_min(rows->longest_ratio / ratio, 1);
    const real lasting = rows->usual_time / (rows->usual_time + isle->dt);
    s->dt = isle->dt;
    /* History would turn what starved sweeps leave into more motion. Under a burden the rows are
     * far stiffer than the cloth is heavy, and need more damping where they go slack. */
    const real starved = pace->error / rows->starved_strain;
    const real history = BDF2_HISTORY - LEVELS(lost_history) * burden_share(cloth);
    const load_survey *survey = &cloth->levels.survey;
    const real loaded = survey->burden > 0 ? survey->burden / survey->mass : 0;
    s->history = pace->last_dt > 0 ? history / (1 + starved * starved) : 0;
    s->dt_ratio = trusted * trusted * ratio;
    s->trend = rows->trend * (1 - (1 - rows->trend) * loaded) * s->dt_ratio;
    s->stitch_retention = trusted * rows->stitch_retention;
    s->strands = isle->world->tuning->strands;
    s->strands.trust = trusted * trusted;
    const real felt = felt_substep(isle, cloth);
    pace->usual_dt = felt + lasting * real_max(pace->usual_dt - felt, 0);
    pace->last_dt = isle->dt;
    return felt / pace->usual_dt;
}

static void plan_damping(const island *isle, twill_cloth *cloth) {
    const pattern_scales *scales = &cloth->scales;
    substep *s = &cloth->job.step;
    s->decay = 1 / (1 + cloth->settings.linear_damping * isle->dt);
    s->viscosity = scales->damping * isle->world->tuning->rows.damping_time *
                   real_sqrt(scales->bending_length / STANDARD_GRAVITY) / isle->dt;
    const quat turn = quat_unit((quat){vec3_scale(isle->dt / 2, cloth->pace.spin), 1});
    s->turn =
        mat3_of_columns(quat_rotate(turn, (vec3){1, 0, 0}), quat_rotate(turn, (vec3){0, 1, 0}),
                        quat_rotate(turn, (vec3){0, 0, 1}));
}

/* The rows' stiffness, and the over-relaxation that suits it. After a Newton step the sweeps only
 * smooth, which they do best with none. */
static void plan_rows(const island *isle, twill_cloth *cloth) {
    const row_tuning *rows = &isle->world->tuning->rows;
    substep *s = &cloth->job.step;
    s->penalty = twill_choose_penalty(isle, cloth);
    const real needed = real_sqrt(s->penalty / penalty_for(isle, 1, felt_substep(isle, cloth)));
    s->caution = cloth->levels.mesh
                     ? 1
                     : (1 + real_min(rows->caution / needed + rows->least_caution, 1)) / 2;
    const real h = (1 - BDF2_HISTORY) * isle->dt;
    const real firm = twill_levels_weigh(isle, cloth);
    cloth->pace.used_penalty = s->penalty += firm;
    s->stitch_penalty = rows->stitch_penalty * ((real)isle->budget.iterations / (h * h) + firm);
    s->slack_share = rows->slack_share;
    const real buckled = rows->buckling * cloth->scales.flex * cloth->scales.flex;
    const real shear = cloth->scales.shear_penalty;
    /* Cloth of a few cells has no folds to lock, and a cell that collapsed would show. */
    const real cell = cloth->pattern->edge / cloth->pattern->size;
    s->crush = real_min(shear > 0 ? real_max(buckled / shear, cell * cell) : 1, rows->crush);
}

/* Chords are off where the edges have all of the fabric's stiffness, or a Newton step does their
 * work. */
static void plan_strands(const island *isle, twill_cloth *cloth, real brevity) {
    const real h = (1 - BDF2_HISTORY) * isle->dt;
    const real speed = cloth->scales.stretch_speed;
    const real edge = cloth->pattern->edge;
    substep *s = &cloth->job.step;
    s->strands.forgiveness = 1 - (1 - s->strands.forgiveness) * brevity;
    s->strands.penalty *= s->penalty * h * h;
    s->strands.reached *= s->penalty;
    s->chords =
        !cloth->levels.mesh && (speed == 0 || s->strands.reached * edge * edge < speed * speed);
    if (!s->chords)
        memset(cloth->job.tensions, 0, cloth->job.layout.strands.slot_count * sizeof(real_block));
}

/* Cloth that nothing holds up falls. So does a burden on the levels, or a Newton step's first
 * tension would hold it back by more on its way down than on its way up. */
static real fall_share(const twill_cloth *cloth) {
    if (cloth->supported || cloth->job.controls.frequencies)
        return 0;
    if (cloth->attached.first && cloth->attached.held)
        return burden_share(cloth);
    return cloth->levels.survey.pin_count == 0 ? 1 : burden_share(cloth);
}

void twill_plan_substep(const island *isle, twill_cloth *cloth) {
    const row_tuning *rows = &isle->world->tuning->rows;
    const twill_pattern *pattern = cloth->pattern;
    const real left = (real)(isle->budget.substeps - isle->substep);
    const real brevity = plan_history(isle, cloth);
    substep *s = &cloth->job.step;
    plan_damping(isle, cloth);
    plan_rows(isle, cloth);
    plan_strands(isle, cloth, brevity);
    s->remaining = (left - 1) / left;
    s->gravity = isle->world->gravity;
    s->fall = fall_share(cloth);
    s->apart = cloth->job.loose && !cloth->attached.first && !cloth->supported && s->fall == 0;
    s->stitch_forgiveness = rows->stitch_time / (rows->stitch_time + isle->dt);
    s->least_force =
        rows->least_acceleration * pattern->info.mass / (real)pattern->info.particle_count;
    s->least_speed = rows->least_speed * pattern->size;
    s->touched_substeps = rows->leash_substeps;
    s->sewing = pattern->scales.sewing_speed * isle->dt;
    if (is_inflated(cloth))
        twill_plan_pressure(isle, cloth);
}

bool twill_wings_lag(const island *isle, const twill_cloth *cloth) {
    const real flex = cloth->scales.flex * isle->dt;
    return !cloth->levels.mesh &&
           (1 + cloth->job.step.viscosity) * flex * flex > isle->world->tuning->rows.stiff_wings;
}

static void recover(twill_cloth *cloth) {
    memcpy(cloth->particles.start, cloth->good, padded_count(cloth->pattern) * sizeof(record));
    twill_cloth_stop(cloth);
    cloth->recovered = true;
    cloth->recoveries++;
}

void twill_end_cloth_step(const island *isle, twill_cloth *cloth) {
    const cloth_motion motion = twill_cloth_motion(cloth);
    cloth->budget = isle->budget;
    cloth->solved = true;
    twill_adapt_budget(isle, cloth);
    if (!motion.finite || cloth->pace.error - cloth->pace.error != 0) {
        recover(cloth);
        return;
    }
    twill_watch_energy(isle, cloth, &motion);
    cloth->pace.spin = motion.spin;
    cloth->pace.center = motion.center;
    const bool slow = cloth->settings.sleep && motion.fastest < isle->world->tuning->sleep_speed;
    cloth->pace.rest_time = slow ? cloth->pace.rest_time + isle->step_dt : 0;
}
