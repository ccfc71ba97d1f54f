/* Level of detail: cloth that only follows its pose, and the ways into that and out of it. */
#include "constraints/leash.h"
#include "step/step.h"

static void keep_past(twill_cloth *cloth) {
    cloth_past *past = &cloth->past;
    past->showing = false;
    past->known = cloth->settings.interpolate;
    if (past->known)
        memcpy(past->start, cloth->particles.start, padded_count(cloth->pattern) * sizeof(record));
}

static vec3 coming_move(const twill_cloth *cloth, uint32_t b, uint32_t l) {
    const moving_spheres *pose = &cloth->job.leashes;
    return vec3_sub(block_get(&pose->goals[b], l), block_get(&pose->now[b].center, l));
}

/* Pops are not watched for while cloth follows its pose. So it waits for two steps that agree,
 * rather than set off at the speed of a jump. */
static bool pose_is_steady(const twill_cloth *cloth, real dt) {
    const real distance = cloth->settings.pop_distance;
    const real turn = cloth->settings.pop_angle * cloth->pattern->size / 2;
    const real least = distance > 0 && turn > 0 ? real_min(distance, turn) : distance + turn;
    const real limit = least * real_max(dt / cloth->world->tuning->pops.usual_step, 1);
    for (uint32_t b = 0; limit > 0 && b < cloth->pattern->block_count; b++)
        for (uint32_t l = 0; l < cloth->pattern->layout.plans[b].live; l++) {
            const vec3 last = block_get(&cloth->particles.motion[b].velocity, l);
            if (vec3_length(vec3_step(coming_move(cloth, b, l), -dt, last)) > limit)
                return false;
        }
    return true;
}

/* The cloth and its frame start as if they had always moved as they will in this step. */
static void set_off(twill_cloth *cloth, real dt) {
    cloth_frame *frame = &cloth->frame;
    for (uint32_t b = 0; b < cloth->pattern->block_count; b++)
        for (uint32_t l = 0; l < cloth->pattern->layout.plans[b].live; l++)
            block_set(&cloth->particles.motion[b].velocity, l,
                      vec3_scale(1 / dt, coming_move(cloth, b, l)));
    if (frame->known) {
        const quat back = quat_mul(frame->now.turn, quat_inverse(frame->goal.turn));
        frame->before =
            (rigid){place_add(frame->now.origin, place_sub(frame->now.origin, frame->goal.origin)),
                    quat_unit(quat_mul(back, frame->now.turn))};
        frame->before_dt = dt;
    }
    twill_stop_following(cloth);
    cloth->track = (track){.unknown = 1};
}

static void follow(twill_cloth *cloth, real dt) {
    const twill_world *world = cloth->world;
    cloth->job.controls.rate = 1 / dt;
    world->kernels.cloth.take_pose(twill_cloth_job(cloth), 0, cloth->pattern->block_count);
    cloth->pose.was_reset = false;
    cloth->pace.center = record_xyz(cloth->particles.start[0]);
    if (cloth->frame.known)
        advance_frame(&cloth->frame, dt);
    cloth->pace.rest_time = cloth->settings.sleep ? cloth->pace.rest_time + dt : 0;
    cloth->asleep = cloth->pace.rest_time >= world->tuning->sleep_time + dt;
}

static void choose_detail(twill_cloth *cloth, real dt) {
    cloth_pose *pose = &cloth->pose;
    const bool reeling = twill_leash_is_reeling(cloth);
    const bool posed = cloth->settings.leash_scale == 0 &&
                       (pose->following || !reeling || cloth->settings.reel_speed == 0);
    if (posed && !pose->following)
        twill_start_following(cloth);
    else if (!posed && pose->following && !pose->was_reset && pose_is_steady(cloth, dt))
        set_off(cloth, dt);
    if (pose->following && !cloth->asleep)
        follow(cloth, dt);
    else if (reeling && !pose->following)
        twill_cloth_wake(cloth);
}

void twill_choose_details(twill_world *world, real dt) {
    for (uint32_t k = 0; k < world->cloth_count; k++) {
        twill_cloth *cloth = world->cloths[k];
        keep_past(cloth);
        if (cloth->job.leashes.now && !cloth->settings.paused)
            choose_detail(cloth, dt);
    }
}
