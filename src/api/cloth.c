/* A cloth's life and its settings. */
#include "api/sized.h"
#include "base/system.h"
#include "constraints/contact/contact.h"
#include "constraints/contact/state.h"
#include "constraints/leash.h"
#include "constraints/pressure.h"
#include "constraints/quick/state.h"
#include "constraints/rope.h"
#include "constraints/tether.h"
#include "model/attachment.h"
#include "model/coupling.h"
#include "step/step.h"

void twill_cloth_defaults(twill_cloth_settings *settings, size_t size) {
    const twill_cloth_settings defaults = {.quality = TWILL_QUALITY_DEFAULT,
                                           .linear_inertia = 1,
                                           .angular_inertia = 1,
                                           .layers = UINT32_MAX,
                                           .pop_distance = 0.15F,
                                           .pop_angle = 0.35F,
                                           .leash_scale = 1,
                                           .reel_speed = 1};
    twill_give_defaults(settings, size, &defaults, sizeof defaults);
}

static void take_optional_state(twill_cloth *cloth) {
    const twill_pattern *pattern = cloth->pattern;
    const uint32_t face_blocks = blocks_for(pattern->triangle_count);
    cloth_job *job = &cloth->job;
    heap *own = &cloth->heap;
    if (pattern->layout.weave) {
        job->yarn_errors = TAKE(own, real_block, face_blocks);
        job->old_values = TAKE(own, vec3_block, face_blocks);
    }
    if (pattern->piece_of)
        job->loose = TAKE(own, real_block, pattern->block_count);
    if (pattern->layout.air)
        cloth->pushes = TAKE(own, sum_block, pattern->block_count);
    if (pattern->stitch_count > 0) {
        job->stitch_states = TAKE(own, stitch_state, blocks_for(pattern->stitch_count));
        twill_cloth_reserve_loads(cloth);
    }
}

static bool take_state(twill_cloth *cloth) {
    const twill_pattern *pattern = cloth->pattern;
    const uint32_t blocks = pattern->block_count;
    const uint32_t count = padded_count(pattern);
    cloth_job *job = &cloth->job;
    heap *own = &cloth->heap;
    cloth->particles.start = TAKE(own, record, count + 1);
    cloth->particles.points = TAKE(own, record, count + 1);
    cloth->particles.motion = TAKE(own, motion_block, blocks);
    cloth->particles.masses = TAKE(own, real, count);
    job->inverse_masses = TAKE(own, real_block, blocks);
    cloth->pins = TAKE(own, uint16_t, blocks);
    job->swept = TAKE(own, swept_slots, blocks);
    job->pin_goals = TAKE(own, vec3_block, blocks);
    job->old_squares = TAKE(own, real_block, pattern->layout.edge_slots);
    job->tensions = TAKE(own, real_block, pattern->layout.strands.slot_count);
    job->edge_errors = TAKE(own, real_block, blocks);
    job->clamps = TAKE(own, uint32_t, blocks);
    if (twill_scratch_reserve(own, &cloth->scratch, pattern))
        twill_scratch_use(&cloth->scratch, cloth);
    take_optional_state(cloth);
    return !own->failed && (!pattern->rope || twill_reserve_rope(cloth));
}

static void start_at_rest(twill_cloth *cloth) {
    const twill_pattern *pattern = cloth->pattern;
    const uint32_t count = padded_count(pattern);
    cloth_job *job = &cloth->job;
    job->layout = pattern->layout;
    cloth->scales = pattern->scales;
    job->stitches = pattern->stitch_blocks;
    job->spare = ref_of(count);
    cloth->origin = pattern->origin;
    cloth->placement = (rigid){pattern->origin, {.w = 1}};
    for (uint32_t p = 0; p < count; p++) {
        const record rest = pattern->rest[p];
        cloth->particles.start[p] = record_of(record_xyz(rest), 0);
        cloth->particles.masses[p] = rest.w;
        job->inverse_masses[p / BLOCK].of[p % BLOCK] = rest.w > 0 ? 1 / rest.w : 0;
        blocks_set(job->pin_goals, p, record_xyz(rest));
        if (p % 4 == 0)
            twill_cloth_count_swept(cloth, p);
    }
    for (uint32_t k = 0; k < pattern->clamped_count; k++)
        twill_cloth_load_particle(cloth, pattern->clamped[k], true);
}

twill_status twill_cloth_create(twill_world *world, twill_pattern *pattern,
                                const twill_cloth_settings *settings, twill_cloth **cloth,
                                twill_error *error) {
    REQUIRE(world);
    REQUIRE(pattern);
    REQUIRE(cloth);
    if (world->dimensions != 3)
        return REFUSE(error, "cloth needs 3 dimensions, and the world has %u", world->dimensions);
    twill_cloth_settings chosen;
    twill_cloth_defaults(&chosen, sizeof chosen);
    if (settings)
        TRY(TAKE_SIZED("settings", settings, &chosen, error));
    TRY(twill_check_settings(&chosen, error));
    TRY(twill_check_pressure(pattern, &chosen, error));
    if (!twill_heap_reserve(&world->heap, &world->cloths, world->cloth_count + 1,
                            sizeof(twill_cloth *)) ||
        !twill_reserve_islands(world, world->cloth_count + 1))
        return NO_MEMORY(error, "the cloth");
    heap own = twill_heap(&world->heap.allocator, &world->allocator_lock);
    twill_cloth *made = TAKE(&own, twill_cloth, 1);
    if (!made)
        return NO_MEMORY(error, "the cloth");
    *made = (twill_cloth){.heap = own,
                          .world = world,
                          .pattern = pattern,
                          .index = world->cloth_count,
                          .settings = chosen,
                          .load_changes = 1};
    if (!take_state(made) || !twill_cloth_reserve_for(made, &chosen) ||
        !twill_contact_bake(made, world->contact && world->contact->collider_count > 0) ||
        !twill_quick_reserve(made, &chosen)) {
        twill_contact_release(made);
        twill_heap_release(&made->heap);
        return NO_MEMORY(error, "the cloth");
    }
    const float_mode mode = twill_enter_float_mode();
    start_at_rest(made);
    twill_leave_float_mode(mode);
    twill_pattern_hold(pattern);
    made->id = ++world->last_id;
    world->cloths[world->cloth_count++] = *cloth = made;
    return TWILL_OK;
}

void twill_cloth_destroy(twill_cloth *cloth) {
    if (!cloth)
        return;
    twill_world *world = cloth->world;
    if (cloth->attached.first) {
        twill_part_cloths(cloth, NULL);
        twill_relist_attachments(world, 0);
    }
    twill_uncouple_cloth(cloth);
    twill_contact_forget_cloth(cloth);
    twill_quick_release(cloth);
    twill_quick_forget_body(world, CLOTH_BODY | cloth->index);
    twill_cloth_wake_others(cloth);
    world->cloth_count--;
    for (uint32_t k = cloth->index; k < world->cloth_count; k++) {
        world->cloths[k] = world->cloths[k + 1];
        world->cloths[k]->index = k;
    }
    twill_pattern_destroy(cloth->pattern);
    twill_heap_release(&cloth->heap);
}

twill_status twill_cloth_set_settings(twill_cloth *cloth, const twill_cloth_settings *settings,
                                      twill_error *error) {
    REQUIRE(cloth);
    twill_cloth_settings whole = cloth->settings;
    TRY(TAKE_SIZED("settings", settings, &whole, error));
    settings = &whole;
    TRY(twill_check_settings(settings, error));
    if (!cloth->job.outward)
        TRY(twill_check_pressure(cloth->pattern, settings, error));
    if (twill_same_settings(settings, &cloth->settings))
        return TWILL_OK;
    if (!twill_cloth_reserve_for(cloth, settings) || !twill_quick_reserve(cloth, settings))
        return NO_MEMORY(error, "the settings");
    if (settings->quality < cloth->settings.quality)
        cloth->pace.penalty = cloth->pace.lasting = 0;
    if (settings->paused != cloth->settings.paused || settings->contact != cloth->settings.contact)
        cloth->jumps++;
    if (settings->paused || !settings->self_contact)
        twill_cloth_wake_others(cloth);
    if (!settings->interpolate)
        forget_past(cloth);
    const bool rescaled = settings->leash_scale != cloth->settings.leash_scale;
    cloth->settings = *settings;
    if (rescaled) {
        const float_mode mode = twill_enter_float_mode();
        twill_scale_leash(cloth);
        twill_leave_float_mode(mode);
    }
    twill_cloth_wake(cloth);
    return TWILL_OK;
}

twill_status twill_cloth_get_settings(const twill_cloth *cloth, twill_cloth_settings *settings,
                                      twill_error *error) {
    REQUIRE(cloth);
    TRY(CHECK_SIZED("settings", settings, error));
    twill_give_sized(settings, &cloth->settings);
    return TWILL_OK;
}

void twill_cloth_set_user(twill_cloth *cloth, void *user) {
    if (cloth)
        cloth->user = user;
}

void *twill_cloth_user(const twill_cloth *cloth) {
    return cloth ? cloth->user : NULL;
}

bool twill_cloth_asleep(const twill_cloth *cloth) {
    return cloth && cloth->asleep;
}
