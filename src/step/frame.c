/* Carries a cloth along with its character's root. */
#include "step/step.h"

/* One step of the frame, and the step before it. */
typedef struct frame_motion {
    quat ahead, back;    /* the turns from now to the goal, and from now to before */
    real rate, old_rate; /* 1/s */
    vec3 velocity, old_velocity;
    real linear, angular; /* the shares that the cloth is carried by */
} frame_motion;

/* The new velocity of a particle that lies `arm` from the frame's origin. It gains what the frame's
 * own point there gains, and its velocity relative to that point turns with the frame. */
static vec3 carried(const frame_motion *m, vec3 arm, vec3 velocity, bool with_origin) {
    const vec3 swing = vec3_scale(m->rate, vec3_sub(quat_rotate(m->ahead, arm), arm));
    const vec3 old_swing = vec3_scale(m->old_rate, vec3_sub(arm, quat_rotate(m->back, arm)));
    vec3 relative = vec3_sub(velocity, old_swing);
    if (with_origin) {
        relative = vec3_sub(relative, m->old_velocity);
        velocity = vec3_step(velocity, m->linear, vec3_sub(m->velocity, m->old_velocity));
    }
    const vec3 turning = vec3_sub(quat_rotate(m->ahead, relative), relative);
    return vec3_step(velocity, m->angular, vec3_add(vec3_sub(swing, old_swing), turning));
}

bool twill_follow_frame(twill_cloth *cloth, real dt) {
    cloth_frame *frame = &cloth->frame;
    if (!frame->known)
        return false;
    const real old_rate = frame->before_dt > 0 ? 1 / frame->before_dt : 0;
    const frame_motion m = {
        .ahead = quat_mul(frame->goal.turn, quat_inverse(frame->now.turn)),
        .back = quat_mul(frame->before.turn, quat_inverse(frame->now.turn)),
        .rate = 1 / dt,
        .old_rate = old_rate,
        .velocity = vec3_scale(1 / dt, place_sub(frame->goal.origin, frame->now.origin)),
        .old_velocity = vec3_scale(old_rate, place_sub(frame->now.origin, frame->before.origin)),
        .linear = 1 - (real)cloth->settings.linear_inertia,
        .angular = 1 - (real)cloth->settings.angular_inertia,
    };
    const vec3 none = {0, 0, 0};
    const vec3 x = {1, 0, 0};
    const vec3 y = {0, 1, 0};
    const vec3 z = {0, 0, 1};
    cloth_job *job = &cloth->job;
    job->whole.carry_offset = carried(&m, place_sub(cloth->origin, frame->now.origin), none, true);
    job->whole.carry_position = mat3_of_columns(
        carried(&m, x, none, false), carried(&m, y, none, false), carried(&m, z, none, false));
    job->whole.carry_velocity = mat3_of_columns(
        carried(&m, none, x, false), carried(&m, none, y, false), carried(&m, none, z, false));

    const bool moving =
        !same_pose(&frame->now, &frame->goal) || !same_pose(&frame->before, &frame->now);
    *frame = (cloth_frame){frame->now, frame->goal, frame->goal, dt, true};
    return moving && (m.linear > 0 || m.angular > 0);
}
