/* Saving and restoring a world. The order of the calls below is the format. */
#include "base/error.h"
#include "base/stream.h"
#include "base/system.h"
#include "constraints/contact/contact.h"
#include "constraints/leash.h"
#include "constraints/tether.h"
#include "multilevel/levels.h"
#include "store/store.h"

static const format snapshot_format = {"snapshot", "TWILLSNP", 1};

static void transfer_count(stream *s, uint32_t *count) {
    twill_stream_indices(s, count, 1, STREAM_ANY);
}

static void need(stream *s, bool reserved) {
    if (!reserved)
        twill_stream_fail(s, TWILL_OUT_OF_MEMORY, "needs more memory than there is");
}

static void transfer_setting_fields(void *object, stream *s) {
    twill_cloth_settings *settings = object;
    settings->quality =
        (twill_quality)twill_stream_value(s, (uint32_t)settings->quality, TWILL_QUALITY_ACCURATE);
    settings->multilevel = (twill_multilevel)twill_stream_value(s, (uint32_t)settings->multilevel,
                                                                TWILL_MULTILEVEL_ON);
    transfer_count(s, &settings->substeps);
    transfer_count(s, &settings->iterations);
    transfer_count(s, &settings->layers);
    twill_stream_floats(s, &settings->linear_damping, 1);
    twill_stream_floats(s, &settings->linear_inertia, 1);
    twill_stream_floats(s, &settings->angular_inertia, 1);
    twill_stream_floats(s, settings->wind, 3);
    twill_stream_flag(s, &settings->tethers);
    twill_stream_flag(s, &settings->self_contact);
    twill_stream_flag(s, &settings->sleep);
    twill_stream_flag(s, &settings->paused);
}

static void transfer_settings(stream *s, twill_cloth *cloth) {
    twill_cloth_settings settings = cloth->settings;
    twill_stream_ahead(s, transfer_setting_fields, &settings);
    if (s->mode == STREAM_CHECK && twill_check_settings(&settings, NULL) != TWILL_OK)
        twill_stream_fail(s, TWILL_BAD_DATA, "has settings that cannot be right");
    if (s->mode == STREAM_CHECK)
        need(s, twill_cloth_reserve_for(cloth, &settings));
    if (s->mode == STREAM_READ)
        cloth->settings = settings;
}

static void transfer_rows(stream *s, const twill_pattern *pattern, cloth_job *job) {
    const size_t face_blocks = pattern->layout.weave ? blocks_for(pattern->triangle_count) : 0;
    twill_stream_flag(s, &job->step.chords);
    STREAM_ITEMS(s, job->rows, pattern->layout.row_slots);
    STREAM_ITEMS(s, job->weave_multipliers, face_blocks);
    STREAM_ITEMS(s, job->weave_stiffness, face_blocks * BLOCK);
    STREAM_ITEMS(s, job->weave_bias, face_blocks * BLOCK);
    STREAM_ITEMS(s, job->stitch_states, blocks_for(pattern->stitch_count));
    twill_stream_indices(s, job->clamps, pattern->block_count, STREAM_ANY);
}

static void transfer_forces(stream *s, twill_cloth *cloth) {
    const bool forced = twill_stream_value(s, cloth->job.host_forces != NULL, 1) != 0;
    if (forced && s->mode == STREAM_CHECK)
        need(s, twill_cloth_reserve_forces(cloth));
    if (forced)
        STREAM_ITEMS(s, cloth->forces, cloth->pattern->block_count);
    if (s->mode == STREAM_READ)
        cloth->job.host_forces = forced ? cloth->forces : NULL;
}

static void transfer_leash(stream *s, twill_cloth *cloth) {
    const uint32_t blocks = cloth->pattern->block_count;
    cloth_pose *pose = &cloth->pose;
    const bool leashed = twill_stream_value(s, cloth->job.leashes.now != NULL, 1) != 0;
    const bool backstopped = twill_stream_value(s, cloth->job.backstops.now != NULL, leashed) != 0;
    if (leashed && s->mode == STREAM_CHECK)
        need(s, twill_reserve_leash(cloth));
    if (leashed) {
        STREAM_ITEMS(s, pose->leashes.now, blocks);
        STREAM_ITEMS(s, pose->leashes.goals, blocks);
        STREAM_ITEMS(s, pose->normals, blocks);
        twill_stream_indices(s, pose->made_pins, blocks, 1U << BLOCK);
    }
    if (backstopped) {
        STREAM_ITEMS(s, pose->backstops.now, blocks);
        STREAM_ITEMS(s, pose->backstops.goals, blocks);
        STREAM_ITEMS(s, pose->backstop_depths, blocks);
    }
    if (s->mode != STREAM_READ)
        return;
    if (!leashed && pose->made_pins)
        memset(pose->made_pins, 0, blocks * sizeof *pose->made_pins);
    cloth->job.leashes = leashed ? pose->leashes : (moving_spheres){0};
    cloth->job.backstops = backstopped ? pose->backstops : (moving_spheres){0};
}

static void transfer_skin(stream *s, twill_cloth *cloth) {
    const uint32_t joints = twill_stream_value(s, cloth->pose.joint_count, TWILL_MAX_JOINTS);
    if (joints > 0 && s->mode == STREAM_CHECK)
        need(s, twill_reserve_skin(cloth, joints));
    for (uint32_t b = 0; joints > 0 && s->status == TWILL_OK && b < cloth->pattern->block_count;
         b++) {
        skin_block *skin = &cloth->pose.skin[b];
        twill_stream_indices(s, (record_ref *)skin->joints, 4 * (size_t)BLOCK,
                             ref_of(3 * (joints - 1)) + 1);
        STREAM_ITEMS(s, &skin->weights, 1);
        STREAM_ITEMS(s, &skin->position, 1);
        STREAM_ITEMS(s, &skin->normal, 1);
    }
    if (s->mode == STREAM_READ)
        cloth->pose.joint_count = joints;
}

static void transfer_frame(stream *s, cloth_frame *frame) {
    if (!twill_stream_flag(s, &frame->known))
        return;
    twill_stream_rigid(s, &frame->before);
    twill_stream_rigid(s, &frame->now);
    twill_stream_rigid(s, &frame->goal);
    STREAM_ITEMS(s, &frame->before_dt, 1);
}

static void transfer_cloth(stream *s, twill_cloth *cloth) {
    const twill_pattern *pattern = cloth->pattern;
    twill_stream_match(s, pattern->fingerprint, "has a cloth of another pattern");
    transfer_settings(s, cloth);
    twill_stream_doubles(s, (double *)&cloth->origin, 3);
    twill_stream_rigid(s, &cloth->placement);
    STREAM_ITEMS(s, cloth->particles.start, padded_count(pattern));
    STREAM_ITEMS(s, cloth->particles.motion, pattern->block_count);
    STREAM_ITEMS(s, cloth->particles.masses, padded_count(pattern));
    STREAM_ITEMS(s, cloth->job.inverse_masses, pattern->block_count);
    STREAM_ITEMS(s, cloth->job.pin_goals, pattern->block_count);
    transfer_rows(s, pattern, &cloth->job);
    transfer_forces(s, cloth);
    transfer_leash(s, cloth);
    transfer_skin(s, cloth);
    transfer_frame(s, &cloth->frame);
    STREAM_ITEMS(s, &cloth->pace, 1);
    transfer_count(s, &cloth->budget.substeps);
    transfer_count(s, &cloth->budget.iterations);
    transfer_count(s, &cloth->jumps);
    transfer_count(s, &cloth->recoveries);
    twill_stream_flag(s, &cloth->recovered);
    twill_stream_flag(s, &cloth->asleep);
    if (s->mode == STREAM_READ)
        cloth->load_changes++;
}

static void transfer_world(void *object, stream *s) {
    twill_world *world = object;
    uint32_t steps[2] = {(uint32_t)world->step_count, (uint32_t)(world->step_count >> 32)};
    twill_stream_match(s, world->cloth_count, "has another number of cloths");
    twill_stream_indices(s, steps, 2, STREAM_ANY);
    if (s->mode == STREAM_READ)
        world->step_count = (uint64_t)steps[1] << 32 | steps[0];
    twill_stream_doubles(s, &world->time, 1);
    STREAM_ITEMS(s, &world->gravity, 1);
    STREAM_ITEMS(s, &world->wind, 1);
    for (uint32_t k = 0; k < world->cloth_count; k++)
        transfer_cloth(s, world->cloths[k]);
    twill_contact_transfer(world, s);
    twill_levels_transfer(world, s);
}

twill_status twill_write_snapshot(const twill_world *world, void *buffer, size_t capacity,
                                  size_t *bytes, twill_error *error) {
    return twill_stream_save(&snapshot_format, transfer_world, (void *)world, buffer, capacity,
                             bytes, error);
}

twill_status twill_read_snapshot(twill_world *world, const void *buffer, size_t bytes,
                                 twill_error *error) {
    const float_mode mode = twill_enter_float_mode();
    const twill_status status =
        twill_stream_load(&snapshot_format, transfer_world, world, true, buffer, bytes, error);
    twill_leave_float_mode(mode);
    return status;
}
