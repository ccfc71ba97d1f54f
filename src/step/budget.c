/* How many substeps and iterations a quality takes. Substeps follow from the pattern and the step,
 * since they decide how true motion and bending are. The rows' penalty follows the strain, and the
 * iterations are what that penalty needs. */
#include "constraints/contact/contact.h"
#include "constraints/quick/quick.h"
#include "constraints/rope.h"
#include "multilevel/levels.h"
#include "step/step.h"

/* Shares of itself by which the penalty can rise in its `rise_time`. */
enum {
    MOST_RISE = 3
};

static uint32_t larger_count(uint32_t a, uint32_t b) {
    return a > b ? a : b;
}

/* A penalty that rises under a load lifts it, and so adds energy. What a burden will need is
 * therefore there from the start, and so is the most on one pin, whose few rows bear it all. */
static real wanted_penalty(const island *isle, const twill_cloth *cloth) {
    const quality_tuning *quality = quality_of(cloth);
    const pattern_scales *scales = &cloth->scales;
    const real most = penalty_for(isle, quality->most_iterations, 1 / quality->rate);
    const real first = cloth->levels.survey.pin_count == 1 && !cloth->settings.tethers
                           ? most
                           : penalty_for(isle, quality->iterations, 1 / quality->rate);
    const real woven = isle->world->tuning->pace.woven * scales->flex * scales->flex;
    const real loaded =
        cloth->levels.mesh ? 0 : penalty_for(isle, twill_load_sweeps(isle, cloth), isle->step_dt);
    return real_max(
        real_max(cloth->pace.penalty > 0 ? cloth->pace.penalty : first, real_min(loaded, most)),
        real_min(woven, scales->shear_penalty));
}

static uint32_t own_substeps(const island *isle, const twill_cloth *cloth) {
    const uint32_t own = twill_own_substeps(isle, cloth);
    if (cloth->levels.mesh || cloth->settings.iterations || is_quick(cloth))
        return own;
    const pace_tuning *table = &isle->world->tuning->pace;
    const real most = real_max(table->sweeps * quality_of(cloth)->least_iterations,
                               cloth->supported ? table->touched_sweeps : 0);
    const real needed =
        real_sqrt(wanted_penalty(isle, cloth) / penalty_for(isle, most, isle->step_dt));
    return larger_count(own, whole_count(needed, TWILL_MAX_SUBSTEPS));
}

static uint32_t own_iterations(const island *isle, const twill_cloth *cloth, real dt) {
    if (cloth->pattern->rope)
        return twill_rope_budget(isle, cloth).iterations;
    const quality_tuning *quality = quality_of(cloth);
    const real needed = real_sqrt(wanted_penalty(isle, cloth) / penalty_for(isle, 1, dt));
    const real sewn =
        cloth->pattern->stitch_count > 0 ? isle->world->tuning->rows.stitch_iterations : 0;
    const real least =
        real_max(real_max(sewn, quality->least_iterations), twill_least_iterations(cloth));
    return whole_count(real_max(real_min(needed, quality->most_iterations), least),
                       TWILL_MAX_ITERATIONS);
}

/* Sweeps that contact adds only converge the cloth, and do not stiffen it. Stiffened at once,
 * strained cloth would jump. */
real twill_choose_penalty(const island *isle, const twill_cloth *cloth) {
    const real set = (real)cloth->settings.iterations;
    const real free = penalty_for(isle, set > 0 ? set : quality_of(cloth)->least_iterations,
                                  cloth->pace.usual_dt);
    const real most = penalty_for(isle, (real)isle->budget.iterations, isle->dt);
    const real chosen =
        real_min(set > 0 ? free : real_max(wanted_penalty(isle, cloth), free), most);
    const real last = cloth->pace.used_penalty;
    const real growth = 1 + MOST_RISE * isle->dt / isle->world->tuning->pace.rise_time;
    return last > 0 ? real_min(chosen, growth * last) : chosen;
}

/* What one cloth takes, given what it asks for itself and what exact contact does. */
static budget with_contact(const island *isle, const twill_cloth *cloth, budget own,
                           const budget *contact) {
    const twill_cloth_settings *settings = &cloth->settings;
    if (is_quick(cloth))
        own = twill_quick_budget(isle, cloth, own);
    contact += settings->quality;
    return (budget){settings->substeps ? settings->substeps
                                       : larger_count(own.substeps, contact->substeps),
                    settings->iterations ? settings->iterations
                                         : larger_count(own.iterations, contact->iterations)};
}

budget twill_choose_budget(const island *isle) {
    const island exact = exact_part(isle);
    budget chosen = {1, 1};
    budget contact[QUALITY_COUNT] = {{0, 0}};
    bool asked[QUALITY_COUNT] = {false};
    for (uint32_t k = 0; k < isle->cloth_count; k++) {
        const twill_cloth *cloth = isle->cloths[k];
        const twill_quality quality = cloth->settings.quality;
        if (!asked[quality])
            contact[quality] = twill_contact_budget(&exact, quality);
        asked[quality] = true;
        const budget own = {own_substeps(isle, cloth), 1};
        chosen.substeps =
            larger_count(with_contact(isle, cloth, own, contact).substeps, chosen.substeps);
    }
    const real dt = isle->step_dt / (real)chosen.substeps;
    for (uint32_t k = 0; k < isle->cloth_count; k++) {
        const twill_cloth *cloth = isle->cloths[k];
        const budget own = {chosen.substeps, own_iterations(isle, cloth, dt)};
        chosen.iterations =
            larger_count(with_contact(isle, cloth, own, contact).iterations, chosen.iterations);
    }
    return chosen;
}

static real sum_of(const real_block *blocks, uint32_t count) {
    real_block sums = {{0}};
    for (uint32_t b = 0; blocks && b < count; b++)
        for (uint32_t l = 0; l < BLOCK; l++)
            sums.of[l] += blocks[b].of[l];
    real sum = 0;
    for (uint32_t l = 0; l < BLOCK; l++)
        sum += sums.of[l];
    return sum;
}

static real share_of(const island *isle, real time) {
    return real_min(isle->step_dt / time, 1);
}

/* Strain falls as the penalty rises. After a brief peak the penalty falls as fast as it rose. What
 * is needed for longer, or again and again, falls slowly, for a penalty that followed each bounce
 * would pump it. */
void twill_adapt_budget(const island *isle, twill_cloth *cloth) {
    const pace_tuning *table = &isle->world->tuning->pace;
    const quality_tuning *quality = quality_of(cloth);
    const twill_pattern *pattern = cloth->pattern;
    cloth_pace *pace = &cloth->pace;
    const real error = (sum_of(cloth->job.edge_errors, pattern->block_count) +
                        sum_of(cloth->job.yarn_errors, blocks_for(pattern->triangle_count))) /
                       (real)pattern->scales.strain_rows;
    const real expected =
        error + table->foresight * real_max(error - pace->error, 0) / isle->step_dt;
    const real excess = real_min(expected / (table->aim * quality->strain), 1 + MOST_RISE);
    const real rise = real_max(excess - 1, 0) * share_of(isle, table->rise_time);
    const real ease = real_max(table->band - excess, 0) * share_of(isle, table->ease_time);
    const real drop = real_max(table->band - 2 * excess, 0) * share_of(isle, table->rise_time);
    const real least = penalty_for(isle, quality->least_iterations, 1 / quality->rate);
    const real most = penalty_for(isle, quality->most_iterations, 1 / quality->rate);
    const real wanted = wanted_penalty(isle, cloth);
    const real lasting = pace->lasting > 0 ? pace->lasting : wanted;
    const real used = rise > 0 && !cloth->levels.mesh ? pace->used_penalty : 0;
    const real next = (1 + rise - real_max(ease, drop)) * real_max(wanted, used);
    const real kept =
        real_max(real_min(next - lasting, lasting), 0) * share_of(isle, table->peak_time);
    pace->lasting = real_max(real_min((1 - ease) * lasting + kept, most), least);
    pace->penalty = real_max(real_min(next, most), pace->lasting);
    pace->error = error;
}
