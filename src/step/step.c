/* The whole step. Read it from the end: the world, an island, a substep, a sweep. */
#include "step/step.h"

#include "bodies/bodies.h"
#include "bodies/hosts.h"
#include "constraints/attachment.h"
#include "constraints/contact/contact.h"
#include "constraints/leash.h"
#include "constraints/pressure.h"
#include "constraints/quick/quick.h"
#include "constraints/rope.h"
#include "constraints/rows.h"
#include "multilevel/levels.h"

static void begin_rows(const island *isle, twill_cloth *cloth) {
    const cloth_kernels *kernels = &isle->world->kernels.cloth;
    if (cloth->job.layout.weave)
        twill_run_kernel(isle, cloth, kernels->begin_weave, 0,
                         blocks_for(cloth->pattern->triangle_count));
    twill_run_on_particles(isle, cloth, kernels->begin_rows);
}

/* Rows expect their lengths to go on changing. With no last substep, the velocities tell how. */
static void recall_rows(const island *isle, twill_cloth *cloth) {
    record *start = cloth->particles.start;
    for (uint32_t p = 0; p < padded_count(cloth->pattern); p++) {
        const vec3 velocity = block_get(&cloth->particles.motion[p / BLOCK].velocity, p % BLOCK);
        cloth->particles.points[p] =
            record_of(vec3_step(record_xyz(start[p]), -isle->dt, velocity), 0);
    }
    cloth->particles.start = cloth->particles.points;
    begin_rows(isle, cloth);
    cloth->particles.start = start;
}

static void begin_substep(const island *isle, twill_cloth *cloth) {
    const cloth_kernels *kernels = &isle->world->kernels.cloth;
    const cloth_job *job = &cloth->job;
    const bool cold = cloth->pace.last_dt == 0;
    twill_plan_substep(isle, cloth);
    if (cold && !cloth->pattern->rope)
        recall_rows(isle, cloth);
    twill_run_on_particles(isle, cloth, kernels->predict);
    if (job->step.chords && job->layout.strands.block_count > 0) {
        twill_run_kernel(isle, cloth, kernels->solve_strands, 0, job->layout.strands.block_count);
        twill_run_on_particles(isle, cloth, copy_chords);
    }
    if (!cloth->pattern->rope) {
        begin_rows(isle, cloth);
        twill_sum_bending(isle, cloth);
    }
    if (cloth->pose.reeling)
        twill_reel_leash(isle, cloth);
    if (job->tethers || job->leashes.now)
        twill_run_on_particles(isle, cloth, kernels->move_spheres);
    if (job->controls.frequencies)
        twill_run_on_particles(isle, cloth, kernels->pull);
    cloth->supported = twill_leash_acts(cloth);
}

static void visit_colours(const island *isle, twill_cloth *cloth) {
    const twill_pattern *pattern = cloth->pattern;
    if (is_inflated(cloth) && !twill_carry_inflated(isle, cloth))
        return;
    if (!is_inflated(cloth) && isle->iteration > 0 && isle->iteration % 2 == 0 &&
        twill_wings_lag(isle, cloth))
        twill_sum_bending(isle, cloth);
    for (uint32_t c = 0, first = 0; c < pattern->info.colour_count;
         first = pattern->colour_ends[c++])
        twill_run_kernel(isle, cloth, isle->world->kernels.cloth.visit, first,
                         pattern->colour_ends[c] - first);
}

static void sweep(const island *isle, twill_cloth *cloth) {
    const twill_pattern *pattern = cloth->pattern;
    const uint8_t *loaded = cloth->particles.loaded;
    for (uint32_t b = 0; loaded && !cloth->supported && b < pattern->block_count; b++)
        cloth->supported = loaded[b] & LOADED_BY_CONTACT;
    if (pattern->rope)
        twill_solve_rope(isle, cloth);
    else
        visit_colours(isle, cloth);
    isle->world->profiles[isle->worker].visits += pattern->info.particle_count;
}

/* Rows cannot change a cloth's momentum, nor that about its only pin, so any change is an error of
 * the sweeps. One rigid visit to the whole cloth undoes it. */
static void visit_rigidly(const island *isle, twill_cloth *cloth) {
    const load_survey *survey = &cloth->levels.survey;
    if (cloth->supported || survey->pin_count > 1 || cloth->attached.first)
        return;
    const cloth_motion drift = twill_cloth_drift(cloth, survey->pin);
    if (!drift.finite)
        return;
    cloth->job.whole.pivot = drift.center;
    cloth->job.whole.shift = drift.velocity;
    cloth->job.whole.turn = drift.spin;
    twill_run_on_particles(isle, cloth, isle->world->kernels.cloth.move_rigidly);
}

static void end_substep(const island *isle, twill_cloth *cloth) {
    twill_run_on_particles(isle, cloth, isle->world->kernels.cloth.finish);
    record *old = cloth->particles.start;
    cloth->particles.start = cloth->particles.points;
    cloth->particles.points = old;
}

/* An island, and those that step with it. */
#define EACH_JOINED(isle, first) for (island * (isle) = (first); (isle); (isle) = (isle)->next)

static void open_substep(const island *isle) {
    twill_each_cloth(isle, TWILL_PHASE_PREDICT, begin_substep);
    for (const row_kind *const *kind = twill_row_kinds; *kind; kind++)
        if ((*kind)->begin)
            (*kind)->begin(isle);
}

static void take_sweep(const island *isle) {
    twill_levels_correct(isle);
    for (const row_kind *const *kind = twill_row_kinds; *kind; kind++)
        if ((*kind)->load)
            (*kind)->load(isle);
    twill_each_cloth(isle, TWILL_PHASE_SWEEP, sweep);
    for (const row_kind *const *kind = twill_row_kinds; *kind; kind++)
        if ((*kind)->update && twill_levels_allow_update(isle))
            (*kind)->update(isle);
}

static void close_substep(const island *isle) {
    const row_kind *const *kind = twill_row_kinds;
    twill_each_cloth(isle, TWILL_PHASE_FINISH, visit_rigidly);
    twill_levels_end_substep(isle);
    while (*kind)
        kind++;
    while (kind-- != twill_row_kinds)
        if ((*kind)->end)
            (*kind)->end(isle);
    twill_each_cloth(isle, TWILL_PHASE_FINISH, end_substep);
}

static void take_substep(island *first, uint32_t index) {
    const bool attached = first->world->attachment_count > 0;
    if (attached)
        twill_survey_attachments(first);
    EACH_JOINED(isle, first) {
        isle->substep = index;
        open_substep(isle);
    }
    if (attached)
        twill_begin_attachments(first);
    twill_guests_begin_substep(first);
    for (uint32_t iteration = 0; iteration < first->budget.iterations; iteration++) {
        bool update = attached;
        twill_guests_sweep(first);
        EACH_JOINED(isle, first) {
            isle->iteration = iteration;
            take_sweep(isle);
            update = update && twill_levels_allow_update(isle);
        }
        if (update)
            twill_update_attachments(first);
    }
    twill_guests_end_substep(first);
    if (attached)
        twill_end_attachments(first);
    EACH_JOINED(isle, first) {
        isle->iteration = isle->budget.iterations;
        close_substep(isle);
    }
}

static bool all_asleep(island *first) {
    EACH_JOINED(isle, first) {
        for (uint32_t k = 0; k < isle->cloth_count; k++)
            if (!isle->cloths[k]->asleep)
                return false;
    }
    return twill_guests_sleep(first);
}

/* Cloths that can touch, or are attached, sleep together or not at all. */
static void consider_sleep(island *first) {
    EACH_JOINED(isle, first) {
        for (uint32_t k = 0; k < isle->cloth_count; k++)
            if (isle->cloths[k]->pace.rest_time < isle->world->tuning->sleep_time)
                return;
    }
    if (!twill_guests_doze(first))
        return;
    EACH_JOINED(isle, first) {
        for (uint32_t k = 0; k < isle->cloth_count; k++) {
            twill_cloth *cloth = isle->cloths[k];
            cloth->asleep = true;
            for (uint32_t b = 0; b < cloth->pattern->block_count; b++)
                memset(&cloth->particles.motion[b].velocity, 0, sizeof(vec3_block));
        }
    }
}

/* Gives the budget that it asks for. */
static budget open_step(const island *isle) {
    for (uint32_t k = 0; k < isle->cloth_count; k++)
        if (isle->cloths[k]->asleep)
            twill_cloth_wake(isle->cloths[k]);
    twill_each_cloth(isle, TWILL_PHASE_PREPARE, twill_begin_cloth_step);
    twill_levels_begin_step(isle);
    return twill_choose_budget(isle);
}

static void step_island(island *first) {
    if (all_asleep(first))
        return;
    twill_guests_open_step(first);
    budget most = {0, 0};
    EACH_JOINED(isle, first) {
        const budget own = open_step(isle);
        most.substeps = own.substeps > most.substeps ? own.substeps : most.substeps;
        most.iterations = own.iterations > most.iterations ? own.iterations : most.iterations;
    }
    most = twill_guests_budget(first, most);
    EACH_JOINED(isle, first) {
        isle->budget = most;
        isle->dt = isle->step_dt / (real)most.substeps;
    }
    for (uint32_t index = 0; index < most.substeps; index++)
        take_substep(first, index);
    EACH_JOINED(isle, first) {
        isle->substep = most.substeps;
        twill_each_cloth(isle, TWILL_PHASE_FINISH, twill_end_cloth_step);
    }
    twill_guests_close_step(first);
    consider_sleep(first);
}

typedef struct step_plan {
    twill_world *world;
    team *crew;
    real dt;
    uint32_t large; /* islands that take all the workers in turn; they come first */
    bool lending;
} step_plan;

static void run_island(const step_plan *plan, uint32_t index, team *crew, uint32_t worker) {
    island *first = plan->world->schedule[index];
    if (first->led)
        return;
    EACH_JOINED(isle, first) {
        isle->crew = crew;
        isle->worker = worker;
        isle->step_dt = plan->dt;
    }
    if (plan->lending && !crew)
        twill_step_on_loan(first, step_island);
    else
        step_island(first);
}

static void run_small(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    const step_plan *plan = context;
    for (uint32_t k = begin; k < end; k++)
        run_island(plan, plan->large + k, NULL, worker);
}

static void lead_step(void *context, uint32_t worker) {
    step_plan *plan = context;
    twill_world *world = plan->world;
    const island whole = {.world = world, .worker = worker};
    twill_phase_begin(&whole, TWILL_PHASE_PREPARE);
    twill_choose_details(world, plan->dt);
    twill_carry_pops(world, plan->dt);
    for (uint32_t k = 0; k < world->cloth_count; k++)
        if (!world->cloths[k]->settings.paused)
            twill_cloth_move_origin(world->cloths[k], world->cloths[k]->pace.center);
    twill_contact_begin_step(world, plan->crew, plan->dt);
    twill_quick_begin_step(world);
    twill_form_islands(world, plan->dt);
    twill_phase_end(&whole, TWILL_PHASE_PREPARE);
    twill_wake_coupled(world);
    twill_bodies_begin_step(world, plan->dt, plan->crew, worker);
    twill_host_bodies(world, plan->dt, twill_cloth_reach);
    plan->large = twill_schedule_islands(world);
    plan->lending = twill_begin_lending(world);
    for (uint32_t k = 0; k < plan->large; k++)
        run_island(plan, k, plan->crew, worker);
    twill_team_each(plan->crew, worker, world->island_count - plan->large, run_small, plan);
    twill_bodies_step_free(world, plan->dt, plan->crew, worker);
}

twill_status twill_take_step(twill_world *world, real dt, twill_error *error) {
    step_plan plan = {.world = world, .crew = twill_crew_for_step(world), .dt = dt};
    if (!plan.crew && twill_bodies_are_busy(world))
        plan.crew = world->crew;
    if (plan.crew)
        twill_team_run(plan.crew, lead_step, &plan);
    else
        lead_step(&plan, 0);
    const twill_status bodies = twill_bodies_end_step(world, dt, error);
    const twill_status levels = twill_levels_end_step(world, error);
    const twill_status contact = twill_contact_end_step(world, error);
    const twill_status quick = twill_quick_end_step(world, error);
    return quick != TWILL_OK     ? quick
           : contact != TWILL_OK ? contact
           : levels != TWILL_OK  ? levels
                                 : bodies;
}
