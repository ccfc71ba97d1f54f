/* How many substeps and iterations a quality takes. Substeps follow from the pattern and the step,
 * since they decide how true motion and bending are. Iterations follow the strain. */
#include "constraints/contact/contact.h"
#include "constraints/quick/quick.h"
#include "multilevel/levels.h"
#include "step/step.h"

static uint32_t larger_count(uint32_t a, uint32_t b) {
    return a > b ? a : b;
}

static budget own_budget(const island *isle, const twill_cloth *cloth) {
    const quality_tuning *quality = quality_of(cloth);
    const real iterations =
        cloth->pace.iterations > 0 ? cloth->pace.iterations : quality->iterations;
    const real sewn =
        cloth->pattern->stitch_count > 0 ? isle->world->tuning->rows.stitch_iterations : 0;
    const real least = real_max(sewn, twill_least_iterations(cloth));
    return (budget){twill_own_substeps(isle, cloth),
                    whole_count(real_max(iterations, least), TWILL_MAX_ITERATIONS)};
}

budget twill_choose_budget(const island *isle) {
    const island exact = exact_part(isle);
    budget chosen = {1, 1};
    budget contact[QUALITY_COUNT] = {{0, 0}};
    bool asked[QUALITY_COUNT] = {false};
    for (uint32_t k = 0; k < isle->cloth_count; k++) {
        const twill_cloth_settings *settings = &isle->cloths[k]->settings;
        if (!asked[settings->quality])
            contact[settings->quality] = twill_contact_budget(&exact, settings->quality);
        asked[settings->quality] = true;
        budget own = own_budget(isle, isle->cloths[k]);
        if (is_quick(isle->cloths[k]))
            own = twill_quick_budget(isle, isle->cloths[k], own);
        own.substeps = larger_count(own.substeps, contact[settings->quality].substeps);
        own.iterations = larger_count(own.iterations, contact[settings->quality].iterations);
        chosen.substeps =
            larger_count(chosen.substeps, settings->substeps ? settings->substeps : own.substeps);
        chosen.iterations = larger_count(
            chosen.iterations, settings->iterations ? settings->iterations : own.iterations);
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

/* Strain falls about as the square of the iterations, but only over a few steps. So they rise while
 * it is high and growing, and fall only after it has been low for a while. */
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
    const bool falling = error < table->falling * pace->error;
    pace->error = error;

    real iterations = pace->iterations > 0 ? pace->iterations : quality->iterations;
    const real fewer =
        real_max(real_min(iterations - 1, table->easing * iterations), quality->least_iterations);
    const real excess = expected / (table->raise_at * quality->strain);
    const bool easy =
        expected * iterations * iterations < table->lower_at * quality->strain * fewer * fewer;
    pace->ease_time = easy ? pace->ease_time + isle->step_dt : 0;
    if (excess > 1 && !falling) {
        iterations = real_min(iterations * real_sqrt(excess), quality->most_iterations);
    } else if (pace->ease_time > table->patience) {
        iterations = fewer;
        pace->ease_time = 0;
    }
    pace->iterations = (real)whole_count(iterations, TWILL_MAX_ITERATIONS);
}
