/* A world's step: sorts its cloths into islands, and shares those among the workers. */
#include "base/error.h"
#include "base/system.h"
#include "collide/collide.h"
#include "levels/levels.h"
#include "solver/island.h"

/* Blocks below which waking the workers, or splitting one cloth among them, costs more than it
 * saves. The bits do not depend on it. */
enum {
    WORTH_SHARING = 48
};

typedef struct step_plan {
    twill_world *world;
    team *crew;
    real dt;
    uint32_t touching, large, small; /* how many cloths of each kind, in that order in `sorted` */
} step_plan;

typedef enum cloth_kind {
    TOUCHING,
    LARGE,
    SMALL
} cloth_kind;

static uint32_t gather(const step_plan *plan, cloth_kind kind, uint64_t total, uint32_t first) {
    const twill_world *world = plan->world;
    uint32_t count = 0;
    for (uint32_t k = 0; k < world->cloth_count; k++) {
        twill_cloth *cloth = world->cloths[k];
        const uint64_t blocks = cloth->pattern->block_count;
        const bool large = blocks >= WORTH_SHARING && blocks * world->threads > total;
        const cloth_kind own = cloth->settings.self_contact ? TOUCHING : large ? LARGE : SMALL;
        if (kind == own && !cloth->settings.paused)
            world->sorted[first + count++] = cloth;
    }
    return count;
}

static void run_island(const step_plan *plan, uint32_t first, uint32_t count, team *crew,
                       uint32_t worker) {
    twill_cloth **cloths = plan->world->sorted + first;
    island isle = {.world = plan->world,
                   .cloths = cloths,
                   .cloth_count = count,
                   .self_contact = first < plan->touching,
                   .crew = crew,
                   .worker = worker,
                   .step_dt = plan->dt};
    twill_step_island(&isle);
}

static void run_small(void *context, uint32_t begin, uint32_t end, uint32_t worker) {
    const step_plan *plan = context;
    for (uint32_t k = begin; k < end; k++)
        run_island(plan, plan->touching + plan->large + k, 1, NULL, worker);
}

static void lead_step(void *context, uint32_t worker) {
    step_plan *plan = context;
    twill_world *world = plan->world;
    const island whole = {.world = world, .worker = worker};
    twill_phase_begin(&whole, TWILL_PHASE_PREPARE);
    for (uint32_t k = 0; k < world->cloth_count; k++)
        if (!world->cloths[k]->settings.paused)
            twill_cloth_move_origin(world->cloths[k], world->cloths[k]->pace.center);
    twill_contact_begin_step(world, plan->crew, plan->dt);
    twill_phase_end(&whole, TWILL_PHASE_PREPARE);
    if (plan->touching > 0)
        run_island(plan, 0, plan->touching, plan->crew, worker);
    for (uint32_t k = 0; k < plan->large; k++)
        run_island(plan, plan->touching + k, 1, plan->crew, worker);
    twill_team_each(plan->crew, worker, plan->small, run_small, plan);
}

static twill_status take_step(twill_world *world, real dt, twill_error *error) {
    uint64_t total = 0;
    for (uint32_t k = 0; k < world->cloth_count; k++)
        total += is_idle(world->cloths[k]) ? 0 : world->cloths[k]->pattern->block_count;
    step_plan plan = {
        .world = world, .crew = total >= WORTH_SHARING ? world->crew : NULL, .dt = dt};
    plan.touching = gather(&plan, TOUCHING, total, 0);
    plan.large = gather(&plan, LARGE, total, plan.touching);
    plan.small = gather(&plan, SMALL, total, plan.touching + plan.large);
    if (plan.crew)
        twill_team_run(plan.crew, lead_step, &plan);
    else
        lead_step(&plan, 0);
    const twill_status levels = twill_levels_end_step(world, error);
    const twill_status contact = twill_contact_end_step(world, error);
    return contact != TWILL_OK ? contact : levels;
}

twill_status twill_world_step(twill_world *world, float dt, twill_error *error) {
    REQUIRE(world);
    TRY(twill_check_range("dt", dt, 0, TWILL_MAX_STEP, error));
    if (dt < TWILL_MIN_STEP)
        return TWILL_OK;
    const double began = world->timing ? twill_clock() : 0;
    memset(world->profiles, 0, world->threads * sizeof *world->profiles);
    const float_mode mode = twill_enter_float_mode();
    const twill_status status = take_step(world, dt, error);
    world->time += dt;
    world->step_count++;
    twill_leave_float_mode(mode);
    world->step_seconds = world->timing ? twill_clock() - began : 0;
    return status;
}
