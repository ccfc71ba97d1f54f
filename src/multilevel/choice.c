/* Which cloths use the levels of their mesh in a step. Costs are counted in sweeps. */
#include "constraints/rope.h"
#include "model/coupling.h"
#include "model/paint.h"
#include "multilevel/levels.h"
#include "multilevel/mesh.h"

/* kg, of the whole cloth if all its fabrics were as light as the lightest. */
static real lightest_mass(const twill_cloth *cloth) {
    const twill_pattern *pattern = cloth->pattern;
    real density = pattern->fabrics[0].density;
    for (uint32_t k = 1; k < pattern->fabric_count; k++)
        density = real_min(pattern->fabrics[k].density, density);
    real least = TWILL_MAX_FACTOR;
    for (uint32_t p = 0; p < padded_count(pattern); p++)
        if (pattern->vertex_of[p] != NONE)
            least = real_min(factor_at(cloth, TWILL_PAINT_DENSITY, p), least);
    density *= least;
    return density * pattern->edge * pattern->edge * (real)pattern->triangle_count / 2;
}

/* N/m, the sum of a particle's bending weights. */
static real bending_stiffness(const layout *shape, uint32_t p) {
    const block_plan *plan = &shape->plans[p / BLOCK];
    const span wings = shape->wings.spans[p / BLOCK];
    real sum = 0;
    for (uint32_t k = 0; k < plan->edges.count; k++)
        sum += shape->bends[plan->first_edge + k].of[p % BLOCK];
    for (uint32_t k = 0; k < wings.count; k++)
        sum += shape->wings.weights[wings.first + k].of[p % BLOCK];
    return real_max(sum, 0);
}

static void find_loose_pieces(const twill_cloth *cloth) {
    const twill_pattern *pattern = cloth->pattern;
    real *loose = (real *)cloth->job.loose;
    for (uint32_t p = 0; p < padded_count(pattern); p++)
        loose[p] = 1;
    for (uint32_t p = 0; p < padded_count(pattern); p++)
        if (pattern->vertex_of[p] != NONE && (is_pinned(cloth, p) || is_pulled(cloth, p)))
            loose[pattern->piece_of[p]] = 0;
    for (uint32_t p = 0; p < padded_count(pattern); p++)
        loose[p] = loose[pattern->piece_of[p]];
}

static void survey_loads(twill_cloth *cloth) {
    const twill_pattern *pattern = cloth->pattern;
    load_survey *survey = &cloth->levels.survey;
    if (survey->made_at == cloth->load_changes)
        return;
    *survey = (load_survey){.made_at = cloth->load_changes, .pin = NONE};
    if (cloth->job.loose)
        find_loose_pieces(cloth);
    double bend = 0;
    double fabric = 0;
    double added = 0;
    uint32_t count = 0;
    for (uint32_t p = 0; p < padded_count(pattern); p++) {
        if (is_pinned(cloth, p)) {
            survey->pin_count += pattern->rest[p].w > 0;
            survey->pin = pattern->rest[p].w > 0 ? p : survey->pin;
            continue;
        }
        bend += bending_stiffness(&cloth->job.layout, p);
        fabric += fabric_mass(cloth, p);
        added += real_max(cloth->particles.masses[p] - fabric_mass(cloth, p), 0);
        survey->heaviest = real_max(cloth->particles.masses[p], survey->heaviest);
        count++;
    }
    const bool uneven = pattern->fabric_count > 1 || twill_paint_varies(cloth, TWILL_PAINT_DENSITY);
    const real light = uneven ? real_min((real)fabric, lightest_mass(cloth)) : (real)fabric;
    survey->burden = (real)added + ((real)fabric - light);
    survey->mass = light + survey->burden;
    survey->flex = light > 0 && bend > 0 ? real_sqrt((real)bend / light) : 0;
    survey->share = count > 0 ? light / (real)count : 0;
}

/* Limp cloth that carries nothing and hangs from nothing leaves a Newton step nothing to do. With
 * one iteration a single step would have to be exact, and firm rows would gain energy. */
static bool has_work(const island *isle, const twill_cloth *cloth) {
    const load_survey *survey = &cloth->levels.survey;
    const real dt = isle->step_dt / (real)(cloth->settings.substeps ? cloth->settings.substeps : 1);
    return survey->share > 0 && cloth->settings.iterations != 1 &&
           (survey->pin_count > 0 || survey->burden + survey->borne > 0 ||
            survey->flex * dt > LEVELS(least_flex));
}

real twill_load_sweeps(const island *isle, const twill_cloth *cloth) {
    const load_survey *survey = &cloth->levels.survey;
    /* Under a heavy body, sweeps alone do not come to rest however many they are. */
    if (survey->borne > isle->world->tuning->coupling.heavy_share * survey->mass &&
        !cloth->pattern->rope)
        return (real)TWILL_MAX_SUBSTEPS * TWILL_MAX_ITERATIONS;
    if (!(survey->burden > 0) || cloth->settings.tethers || cloth->pattern->rope ||
        !(survey->pin_count > 0 || cloth->contact || cloth->quick))
        return 0;
    const real pull = survey->heaviest / survey->share * vec3_length(isle->world->gravity);
    const real give = quality_of(cloth)->strain * cloth->pattern->size;
    return LEVELS(load_sweeps) * isle->step_dt * real_sqrt(pull / give);
}

uint32_t twill_own_substeps(const island *isle, const twill_cloth *cloth) {
    const quality_tuning *quality = quality_of(cloth);
    const twill_pattern *pattern = cloth->pattern;
    const real fall = real_sqrt(STANDARD_GRAVITY * pattern->size) / pattern->edge;
    const real flex = cloth->levels.mesh ? 0 : cloth->scales.flex;
    const real least = twill_rate_share(cloth) * real_max(quality->fall * fall, quality->rate);
    const real rate = real_min(real_max(least, quality->flex * flex),
                               isle->world->tuning->pace.most_rate * quality->rate);
    const uint32_t set = cloth->settings.substeps;
    if (pattern->rope && !set)
        return twill_rope_budget(isle, cloth).substeps;
    return set ? set : whole_count(rate * isle->step_dt, TWILL_MAX_SUBSTEPS);
}

/* Of the island's step, as its cloths are now set. The iterations that follow the strain and the
 * contact are left out, lest the choice swing to and fro with them. */
static real island_cost(const island *isle) {
    real substeps = 1;
    real iterations = 1;
    real most_iterations = 1;
    real for_loads = 0;
    for (uint32_t k = 0; k < isle->cloth_count; k++) {
        const twill_cloth *cloth = isle->cloths[k];
        const uint32_t set = cloth->settings.iterations;
        substeps = real_max((real)twill_own_substeps(isle, cloth), substeps);
        const real own =
            real_max(quality_of(cloth)->least_iterations, twill_least_iterations(cloth));
        iterations = real_max(set ? (real)set : own, iterations);
        most_iterations = real_max(quality_of(cloth)->most_iterations, most_iterations);
        if (!cloth->levels.mesh && cloth->settings.substeps == 0)
            for_loads = real_max(twill_load_sweeps(isle, cloth), for_loads);
    }
    if (for_loads > substeps * most_iterations)
        return UNLIMITED;
    const real sweeps = real_max(substeps * (iterations + LEVELS(substep_cost)), for_loads);
    const uint32_t newtons = newton_count(count_near(iterations, TWILL_MAX_ITERATIONS));
    real cost = 0;
    for (uint32_t k = 0; k < isle->cloth_count; k++) {
        const twill_cloth *cloth = isle->cloths[k];
        const real most = (real)newton_cycles(cloth, isle->step_dt / substeps);
        const real cycles = 1 + LEVELS(cycle_share) * (most - 1);
        const real newton = LEVELS(newton_cost) + LEVELS(cycle_cost) * cycles;
        cost += (real)cloth->pattern->block_count *
                (sweeps + (cloth->levels.mesh ? substeps * (real)newtons * newton : 0));
    }
    return cost;
}

/* Where the host has set the substeps, there are none to replace. */
static bool is_left_to_choose(const twill_cloth *cloth) {
    return cloth->settings.multilevel == TWILL_MULTILEVEL_AUTO && cloth->settings.substeps == 0 &&
           !cloth->pattern->rope;
}

/* Tries the levels on each cloth that asks for more work without them, and keeps all or none. */
static void choose(const island *isle) {
    const real without = island_cost(isle);
    bool tried = false;
    for (uint32_t k = 0; k < isle->cloth_count; k++) {
        twill_cloth *cloth = isle->cloths[k];
        if (!is_left_to_choose(cloth) || !has_work(isle, cloth))
            continue;
        const uint32_t plain = twill_own_substeps(isle, cloth);
        const quality_tuning *quality = quality_of(cloth);
        const bool stiff = quality->flex * cloth->scales.flex > quality->rate;
        const bool laden = twill_load_sweeps(isle, cloth) > (real)plain * quality->least_iterations;
        /* A Newton step is blind to these, and the kinks that they then leave throw stiff cloth. */
        const bool limited = cloth->job.leashes.now || cloth->settings.tethers;
        cloth->levels.mesh = laden || (stiff && !limited);
        tried = tried || cloth->levels.mesh;
    }
    const bool dearer = tried && island_cost(isle) >= without;
    for (uint32_t k = 0; dearer && k < isle->cloth_count; k++)
        if (is_left_to_choose(isle->cloths[k]))
            isle->cloths[k]->levels.mesh = false;
}

void twill_levels_begin_step(const island *isle) {
    for (uint32_t k = 0; k < isle->cloth_count; k++) {
        twill_cloth *cloth = isle->cloths[k];
        survey_loads(cloth);
        cloth->levels.survey.borne = borne_by(cloth);
        cloth->levels.used =
            cloth->settings.multilevel == TWILL_MULTILEVEL_ON && !cloth->pattern->rope;
        cloth->levels.mesh = cloth->levels.used && has_work(isle, cloth);
    }
    choose(isle);
    for (uint32_t k = 0; k < isle->cloth_count; k++) {
        twill_cloth *cloth = isle->cloths[k];
        cloth_levels *levels = &cloth->levels;
        levels->used = levels->used || levels->mesh;
        if (levels->used && !twill_reserve_mesh_job(cloth)) {
            levels->starved = true;
            levels->used = levels->mesh = false;
        }
    }
}
