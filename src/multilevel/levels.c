/* The levels' part in a substep. */
#include "multilevel/levels.h"

#include "base/error.h"
#include "constraints/contact/rows.h"
#include "constraints/quick/state.h"
#include "constraints/rows.h"
#include "multilevel/mesh.h"
#include "multilevel/stack.h"

static bool touching(const island *isle) {
    const island_contact *rows = contact_of(isle);
    return rows && rows->row_count > 0;
}

/* Plies share their contacts, so they share the levels across them: on if any asks for that, and
 * otherwise off if any refuses them or has its substeps set. */
static twill_multilevel stack_setting(const island *isle) {
    twill_multilevel setting = TWILL_MULTILEVEL_AUTO;
    for (uint32_t k = 0; k < isle->cloth_count; k++) {
        const twill_cloth_settings *settings = &isle->cloths[k]->settings;
        if (settings->multilevel == TWILL_MULTILEVEL_ON)
            return TWILL_MULTILEVEL_ON;
        if (settings->multilevel == TWILL_MULTILEVEL_OFF || settings->substeps > 0)
            setting = TWILL_MULTILEVEL_OFF;
    }
    return setting;
}

static void correct_stack(const island *isle) {
    const twill_multilevel setting = stack_setting(isle);
    if (setting == TWILL_MULTILEVEL_OFF || (isle->iteration > 0 && isle->memory->shallow))
        return;
    twill_phase_begin(isle, TWILL_PHASE_LEVELS);
    cloth_levels *first = &isle->cloths[0]->levels;
    arena *room = &isle->memory->stack;
    twill_arena_rewind(room);
    stack found;
    const bool any = twill_find_stack(isle, room, &found);
    const bool asked = setting == TWILL_MULTILEVEL_ON;
    const bool solved = any &&
                        (asked || (real)found.buried > LEVELS(deep_share) * (real)found.joined) &&
                        twill_solve_stack(isle, room, &found);
    isle->memory->shallow = any && !asked && found.buried == 0;
    first->starved = first->starved || room->failed;
    for (uint32_t k = 0; solved && k < isle->cloth_count; k++)
        isle->cloths[k]->levels.used = true;
    twill_phase_end(isle, TWILL_PHASE_LEVELS);
}

static void correct_mesh(const island *isle, twill_cloth *cloth) {
    if (cloth->levels.mesh)
        twill_newton_step(isle, cloth);
    for (uint32_t b = 0; b < cloth->pattern->block_count; b++)
        clear_loads(&cloth->particles, b);
}

static bool stack_precedes(const island *isle, uint32_t iteration) {
    return isle->self_contact && touching(isle) &&
           (iteration == 0 || iteration == isle->budget.iterations / 2);
}

static bool any_on_mesh(const island *isle) {
    for (uint32_t k = 0; k < isle->cloth_count; k++)
        if (isle->cloths[k]->levels.mesh)
            return true;
    return false;
}

/* A firm row's force means little until a Newton step has balanced it, so its multiplier moves only
 * once for each, after the last sweep that follows it. */
bool twill_levels_allow_update(const island *isle) {
    return !any_on_mesh(isle) || newton_precedes(isle, isle->iteration + 1);
}

void twill_levels_correct(const island *isle) {
    const island exact = exact_part(isle);
    if (stack_precedes(isle, isle->iteration))
        correct_stack(&exact);
    if (any_on_mesh(isle) && newton_precedes(isle, isle->iteration)) {
        twill_contact_rows.load(&exact);
        twill_quick_rows.load(isle);
        twill_body_rows.load(isle);
        twill_attachment_rows.load(isle);
        twill_each_cloth(isle, TWILL_PHASE_LEVELS, correct_mesh);
    }
}

static bool moves_at_once(const twill_cloth *cloth) {
    return cloth->levels.mesh || cloth->settings.pressure > 0 ||
           (cloth->pattern->rope && cloth->levels.survey.burden > 0);
}

static void mark_all_touched(twill_cloth *cloth) {
    if (!cloth || !moves_at_once(cloth) || cloth->levels.pushed)
        return;
    cloth->levels.pushed = true;
    for (uint32_t p = 0; p < padded_count(cloth->pattern); p++)
        mark_touched(cloth, p);
}

/* A Newton step carries a push through the whole cloth at once, so all of it must forget its
 * history, or it would bounce. */
static void spread_pushes(const island *isle) {
    const island_contact *rows = contact_of(isle);
    for (uint32_t row = 0; row < rows->row_count; row++)
        if (rows->blocks[row / BLOCK].pressing >> row % BLOCK & 1) {
            mark_all_touched(rows->pairs[row]->cloth);
            mark_all_touched(rows->pairs[row]->other);
        }
}

void twill_levels_end_substep(const island *isle) {
    bool any = false;
    for (uint32_t k = 0; k < isle->cloth_count; k++) {
        twill_cloth *cloth = isle->cloths[k];
        cloth->levels.pushed = false;
        if (cloth->supported && (!cloth->levels.mesh || takes_part(cloth)))
            mark_all_touched(cloth);
        any = any || moves_at_once(cloth);
    }
    if (any && touching(isle))
        spread_pushes(isle);
}

twill_status twill_levels_end_step(const twill_world *world, twill_error *error) {
    bool starved = false;
    for (uint32_t k = 0; k < world->cloth_count; k++) {
        starved = starved || world->cloths[k]->levels.starved;
        world->cloths[k]->levels.starved = false;
    }
    return starved ? NO_MEMORY(error, "the levels, so the step went without them") : TWILL_OK;
}

void twill_levels_transfer(twill_world *world, stream *s) {
    for (uint32_t k = 0; k < world->cloth_count; k++) {
        twill_stream_flag(s, &world->cloths[k]->levels.used);
        twill_stream_flag(s, &world->cloths[k]->levels.mesh);
    }
}
