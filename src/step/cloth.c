/* What a cloth does once in a step, before and after the substeps, and their constants. */
#include "constraints/tether.h"
#include "multilevel/levels.h"
#include "step/step.h"

#include "constraints/contact/contact.h"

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

    job->pushes = pattern->layout.air || job->host_forces ? cloth->pushes : NULL;
    if (pattern->layout.air) {
        const float *own = cloth->settings.wind;
        job->step.wind = vec3_add(isle->world->wind, (vec3){own[0], own[1], own[2]});
        twill_run_on_particles(isle, cloth, kernels->list_velocities);
        twill_run_kernel(isle, cloth, kernels->face_air, 0, blocks_for(pattern->triangle_count));
    }
    if (job->pushes)
        twill_run_on_particles(isle, cloth, kernels->sum_pushes);
}

static void clear_chords(const twill_cloth *cloth) {
    for (uint32_t b = 0; b < cloth->pattern->block_count; b++) {
        const block_plan *plan = &cloth->job.layout.plans[b];
        memset(cloth->job.rows + plan->edges.first + plan->edges.count, 0,
               plan->chords * sizeof(row_state));
    }
}

/* On fabric that stretches, chords stand in for the share of its stiffness that the sweeps cannot
 * reach. That is right only on average, so `accurate` does without them. */
static void plan_chords(const island *isle, twill_cloth *cloth) {
    const row_tuning *rows = twill_row_tuning(cloth);
    const real speed = cloth->pattern->scales.stretch_speed;
    substep *s = &cloth->job.step;
    bool on = true;
    s->chord_give = 1;
    if (speed > 0) {
        const real reach =
            (real)isle->budget.iterations * cloth->pattern->edge / (isle->dt * speed);
        s->chord_give += rows->solver_modulus * reach * reach;
        on = cloth->settings.quality != TWILL_QUALITY_ACCURATE &&
             rows->least_chord_share * s->chord_give < 1;
    }
    on = on && !cloth->levels.mesh;
    if (s->chords && !on)
        clear_chords(cloth);
    s->chords = on;
    s->chord_slack = rows->chord_slack;
    s->strand_lead = rows->strand_lead;
    s->strand_gain = rows->strand_gain;
    s->strand_tautness = rows->strand_tautness;
    s->strand_give = rows->strand_give;
}

static void plan_damping(const island *isle, twill_cloth *cloth) {
    const row_tuning *rows = twill_row_tuning(cloth);
    const pattern_scales *scales = &cloth->pattern->scales;
    substep *s = &cloth->job.step;
    s->decay = 1 / (1 + cloth->settings.linear_damping * isle->dt);
    s->viscosity = scales->damping * rows->damping_time *
                   real_sqrt(scales->bending_length / STANDARD_GRAVITY) / isle->dt;

    /* A row that forgives most of its error feels a dashpot that many times over. */
    s->undamped = scales->stretch_speed > 0 ? 1 / (1 + (1 - s->forgiveness) * s->viscosity) : 1;
    const quat turn = quat_unit((quat){vec3_scale(isle->dt / 2, cloth->pace.spin), 1});
    s->turn =
        mat3_of_columns(quat_rotate(turn, (vec3){1, 0, 0}), quat_rotate(turn, (vec3){0, 1, 0}),
                        quat_rotate(turn, (vec3){0, 0, 1}));
}

/* A substep much shorter than usual must not remove the usual error in its short time, and the one
 * after it must not take its brief forces for lasting ones. Either would throw the cloth. */
static void plan_history(const island *isle, twill_cloth *cloth) {
    const row_tuning *rows = twill_row_tuning(cloth);
    cloth_pace *pace = &cloth->pace;
    substep *s = &cloth->job.step;
    const real ratio = pace->last_dt > 0 ? isle->dt / pace->last_dt : 1;
    const real trusted = real_min(rows->longest_ratio / ratio, 1);
    pace->usual_dt = isle->dt + rows->forgiveness * real_max(pace->usual_dt - isle->dt, 0);
    pace->last_dt = isle->dt;
    s->dt = isle->dt;
    s->dt_ratio = trusted * trusted * ratio;

    /* Sweeps that are far too few let forces lag, which history would turn into more motion. */
    const real starved = pace->error / rows->starved_strain;
    s->history = rows->history / (1 + starved * starved);
    s->retention = trusted * rows->retention;
    s->forgiveness = 1 - (1 - rows->forgiveness) * (isle->dt / pace->usual_dt);
    s->stitch_forgiveness = 1 - (1 - rows->stitch_forgiveness) * (isle->dt / pace->usual_dt);
    s->slack_share =
        1 - (1 - twill_contact_slack_share(isle, rows->slack_share)) * (isle->dt / pace->usual_dt);
}

/* Sweeps that start from coasting and do not converge act as extra gravity. Starting from the last
 * correction cures that, but delays forces, which only many sweeps or damping can bear. Damping
 * also needs it, since it stiffens the bending that the sweeps must settle. */
static void plan_first_guess(const island *isle, twill_cloth *cloth) {
    const row_tuning *rows = twill_row_tuning(cloth);
    const quality_tuning *quality = quality_of(cloth);
    const real iterations = (real)isle->budget.iterations;
    substep *s = &cloth->job.step;
    s->warm_start = rows->warm_start;
    s->rest_speed = twill_contact_rest_speed(isle, cloth);
    if (cloth->levels.mesh)
        return;
    if (iterations >= quality->least_iterations)
        s->warm_start = real_max(quality->warm_start, s->warm_start);
    const real flex = cloth->pattern->scales.flex * (1 - s->history) * isle->dt;
    const real undamped = flex * flex / (rows->settled_bending * iterations);
    const real unsettled = undamped * s->viscosity;

    /* The delay is `unsettled` substeps, and must stay shorter than the damping's own time. */
    const real borne = real_min(real_max(2 - 2 * undamped, 0), 1);
    s->warm_start += (1 - s->warm_start) * borne * unsettled / (1 + unsettled);
}

void twill_plan_substep(const island *isle, twill_cloth *cloth) {
    const row_tuning *rows = twill_row_tuning(cloth);
    const twill_pattern *pattern = cloth->pattern;
    const real iterations = (real)isle->budget.iterations;
    const real left = (real)(isle->budget.substeps - isle->substep);
    substep *s = &cloth->job.step;
    plan_history(isle, cloth);
    plan_damping(isle, cloth);
    plan_first_guess(isle, cloth);
    plan_chords(isle, cloth);
    s->remaining = (left - 1) / left;
    s->gravity = isle->world->gravity;
    s->penalty = rows->penalty * real_max(iterations, rows->fewest_iterations);
    s->chord_penalty = rows->chord_penalty * s->penalty;
    s->yarn_penalty = rows->yarn_penalty * s->penalty;
    s->stitch_penalty = rows->stitch_penalty * s->penalty;
    s->shear_penalty = rows->shear_penalty * s->penalty;
    s->tension_penalty = rows->tension_penalty;
    s->yarn_tension_penalty = rows->yarn_tension_penalty;
    s->most_penalty = rows->most_penalty;
    s->gain = rows->gain;
    s->least_force =
        rows->least_acceleration * pattern->info.mass / (real)pattern->info.particle_count;
    s->relaxation = iterations > 1 ? rows->relaxation : 1;
    s->trust = rows->trust;
    s->touched_substeps = rows->leash_substeps;
    s->sewing = pattern->scales.sewing_speed * isle->dt;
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
    twill_adapt_budget(isle, cloth);
    if (!motion.finite || cloth->pace.error - cloth->pace.error != 0) {
        recover(cloth);
        return;
    }
    cloth->pace.spin = motion.spin;
    cloth->pace.center = motion.center;
    const bool slow = cloth->settings.sleep && motion.fastest < isle->world->tuning->sleep_speed;
    cloth->pace.rest_time = slow ? cloth->pace.rest_time + isle->step_dt : 0;
}
