/* The substeps and sweeps that contact asks for. Violent contact takes more substeps. */
#include "constraints/contact/colliders.h"
#include "constraints/contact/contact.h"

/* s, the step that the tables of budgets are for. */
#define TABLE_STEP REAL(1.0 / 60)

/* m/s, of the pins against each other. Pins that twist or fold a cloth drive it into itself. */
static real pin_speed(const island *isle, const twill_cloth *cloth) {
    if (!isle->self_contact)
        return 0;
    const box moves = twill_pin_moves(cloth);
    return vec3_length(vec3_sub(moves.high, moves.low)) / isle->step_dt;
}

/* Substeps in a second that keep things from meeting too fast for the cloth's cells. */
static real impact_rate(const island *isle) {
    real rate = 0;
    for (uint32_t i = 0; i < isle->cloth_count; i++) {
        const twill_cloth *cloth = isle->cloths[i];
        if (!cloth->contact)
            continue;
        const real driven = real_max(twill_striking_speed(isle, cloth), pin_speed(isle, cloth));
        rate = real_max(real_max(cloth->contact->closing, TUNED(driven_weight) * driven) /
                            cloth->pattern->edge,
                        rate);
    }
    return rate / TUNED(closing_step);
}

/* The mean of the speeds, weighed by their squares. A step that needed impact zones asks for one
 * more substep than it had. */
void twill_note_violence(const island *isle, const twill_cloth *cloth) {
    const island_contact *rows = contact_of(isle);
    const real one_more = (real)(isle->budget.substeps + 1) / isle->step_dt;
    const real jammed = rows->jammed ? TUNED(closing_step) * cloth->pattern->edge * one_more : 0;
    const real now = rows->closing[0] > 0 ? rows->closing[1] / rows->closing[0] : 0;
    const real left = rows->drive == LEFT_ALONE
                          ? 0
                          : cloth->contact->closing / (1 + isle->step_dt / TUNED(calming_time));
    cloth->contact->closing = real_min(real_max(real_max(now, jammed), left), TWILL_MAX_COORDINATE);
}

budget twill_contact_budget(const island *isle, twill_quality quality) {
    const cloth_contact *c = isle->cloths[0]->contact;
    if (!c || !can_touch(isle->cloths[0]))
        return (budget){0, 0};
    const real rate = impact_rate(isle);
    if (!(isle->self_contact || c->near || c->fresh || rate * TABLE_STEP > 1))
        return (budget){0, 0};
    budget least = isle->self_contact ? TUNED(on_cloth)[quality] : TUNED(on_colliders)[quality];
    real calm = (real)least.substeps;
    budget most = TUNED(on_impact)[quality];
    most.substeps *= isle->self_contact ? 1 : 2; /* for they cost far less */
    real wanted = real_min(rate * TABLE_STEP, (real)most.substeps);
    if (wanted > calm)
        least.iterations =
            (uint32_t)real_max((real)least.iterations * calm / wanted, (real)most.iterations);
    real substeps = real_max(wanted, calm) * isle->step_dt / TABLE_STEP;
    least.substeps = (uint32_t)real_min(real_max(substeps + REAL(0.75), 1), TWILL_MAX_SUBSTEPS);
    return least;
}
