/* Carries a cloth along with its character's root, and damps it against that.
 *
 * Each rule changes a velocity once in a step, by an affine function of it and of the position. So
 * all of them together are one call of `carry`. */
#include "step/step.h"

/* One step of a frame, and the step before it. */
typedef struct frame_motion {
    quat ahead, back; /* the turns from now to the goal, and from now to before */
    vec3 velocity, old_velocity;
} frame_motion;

typedef struct frame_rule {
    frame_motion whole, felt; /* the frame's motion, and that within the cloth's limits */
    bool limited;             /* whether they differ */
    real rate, old_rate;      /* 1/s */
    real linear, angular;     /* the shares of the felt motion that the cloth is carried by */
    real kept;                /* the share of its velocity that local damping leaves */
    real lost;                /* and that which linear damping will take */
} frame_rule;

/* A place `arm` from the frame's origin. The matrices are found without the origin's own motion. */
typedef struct frame_point {
    vec3 arm;
    bool with_origin;
} frame_point;

static const vec3 none = {0, 0, 0};

static vec3 swing_of(const frame_rule *r, const frame_motion *m, frame_point at) {
    return vec3_scale(r->rate, vec3_sub(quat_rotate(m->ahead, at.arm), at.arm));
}

static vec3 old_swing_of(const frame_rule *r, const frame_motion *m, frame_point at) {
    return vec3_scale(r->old_rate, vec3_sub(at.arm, quat_rotate(m->back, at.arm)));
}

static vec3 velocity_of(const frame_rule *r, const frame_motion *m, frame_point at) {
    return vec3_add(swing_of(r, m, at), at.with_origin ? m->velocity : none);
}

static vec3 old_velocity_of(const frame_rule *r, const frame_motion *m, frame_point at) {
    return vec3_add(old_swing_of(r, m, at), at.with_origin ? m->old_velocity : none);
}

/* A particle gains what the frame's own point gains, and its velocity relative to that point turns
 * with the frame. */
static vec3 carried(const frame_rule *r, frame_point at, vec3 velocity) {
    const frame_motion *m = &r->felt;
    const vec3 old_swing = old_swing_of(r, m, at);
    vec3 relative = vec3_sub(velocity, old_swing);
    if (at.with_origin) {
        relative = vec3_sub(relative, m->old_velocity);
        velocity = vec3_step(velocity, r->linear, vec3_sub(m->velocity, m->old_velocity));
    }
    const vec3 turning = vec3_sub(quat_rotate(m->ahead, relative), relative);
    return vec3_step(velocity, r->angular,
                     vec3_add(vec3_sub(swing_of(r, m, at), old_swing), turning));
}

/* Cloth that keeps up with the frame is now halfway from the last step's mean velocity to this
 * one's, but for the share that it has still to be carried by. */
static vec3 damped(const frame_rule *r, frame_point at, vec3 velocity) {
    const frame_motion *m = &r->felt;
    vec3 still = vec3_step(old_velocity_of(r, m, at), (1 - r->angular) / 2,
                           vec3_sub(swing_of(r, m, at), old_swing_of(r, m, at)));
    if (at.with_origin)
        still = vec3_step(still, (1 - r->linear) / 2, vec3_sub(m->velocity, m->old_velocity));
    return vec3_step(still, r->kept, vec3_sub(velocity, still));
}

/* The velocity that the limits hide. */
static vec3 wake_at(const frame_rule *r, frame_point at) {
    return vec3_sub(velocity_of(r, &r->whole, at), velocity_of(r, &r->felt, at));
}

/* Beyond the limits, the cloth moves against its frame as it would against the felt one. */
static vec3 changed(const frame_rule *r, frame_point at, vec3 velocity) {
    if (r->limited)
        velocity = vec3_add(old_velocity_of(r, &r->felt, at),
                            quat_rotate(quat_mul(r->felt.back, quat_inverse(r->whole.back)),
                                        vec3_sub(velocity, old_velocity_of(r, &r->whole, at))));
    velocity = carried(r, at, r->kept < 1 ? damped(r, at, velocity) : velocity);
    if (!r->limited)
        return velocity;
    const vec3 relative = quat_rotate(quat_mul(r->whole.ahead, quat_inverse(r->felt.ahead)),
                                      vec3_sub(velocity, velocity_of(r, &r->felt, at)));
    return vec3_step(vec3_add(velocity_of(r, &r->whole, at), relative), r->lost, wake_at(r, at));
}

/* Each says whether it had to. A limit of 0 is none. */
static bool limit_speed(vec3 *velocity, real most) {
    const real speed = vec3_length(*velocity);
    if (!(most > 0 && speed > most))
        return false;
    *velocity = vec3_scale(most / speed, *velocity);
    return true;
}

/* It works on the tangent of a quarter of the angle, which needs no call of libm. */
static bool limit_turn(quat *turn, real most) {
    const real quarter = real_min(most / 4, 1);
    const real tangent = quarter * (15 - quarter * quarter) / (15 - 6 * quarter * quarter);
    vec3 t = vec3_scale((turn->w < 0 ? REAL(-1) : 1) / (1 + real_abs(turn->w)), turn->v);
    if (!limit_speed(&t, tangent))
        return false;
    *turn = quat_unit((quat){vec3_scale(2, t), 1 - tangent * tangent});
    return true;
}

static frame_rule rule_for(const twill_cloth *cloth, real dt) {
    const cloth_frame *frame = &cloth->frame;
    const twill_cloth_settings *settings = &cloth->settings;
    frame_rule r = {.rate = 1 / dt,
                    .old_rate = frame->before_dt > 0 ? 1 / frame->before_dt : 0,
                    .linear = 1 - (real)settings->linear_inertia,
                    .angular = 1 - (real)settings->angular_inertia,
                    .kept = twill_kept_by_damping(cloth, dt),
                    .lost = settings->linear_damping * dt};
    r.felt = r.whole =
        (frame_motion){quat_mul(frame->goal.turn, quat_inverse(frame->now.turn)),
                       quat_mul(frame->before.turn, quat_inverse(frame->now.turn)),
                       vec3_scale(r.rate, place_sub(frame->goal.origin, frame->now.origin)),
                       vec3_scale(r.old_rate, place_sub(frame->now.origin, frame->before.origin))};
    r.limited = limit_speed(&r.felt.velocity, settings->speed_limit);
    r.limited |= limit_speed(&r.felt.old_velocity, settings->speed_limit);
    r.limited |= limit_turn(&r.felt.ahead, settings->spin_limit * dt);
    r.limited |= limit_turn(&r.felt.back, settings->spin_limit * frame->before_dt);
    return r;
}

bool twill_follow_frame(twill_cloth *cloth, real dt) {
    cloth_frame *frame = &cloth->frame;
    cloth_job *job = &cloth->job;
    job->controls.in_wake = false;
    if (!frame->known)
        return twill_damp_without_frame(cloth, dt);
    const frame_rule r = rule_for(cloth, dt);
    const frame_point origin = {place_sub(cloth->origin, frame->now.origin), true};
    const frame_point nowhere = {none, false};
    const frame_point x = {{1, 0, 0}, false};
    const frame_point y = {{0, 1, 0}, false};
    const frame_point z = {{0, 0, 1}, false};
    job->whole.carry_offset = changed(&r, origin, none);
    job->whole.carry_position =
        mat3_of_columns(changed(&r, x, none), changed(&r, y, none), changed(&r, z, none));
    job->whole.carry_velocity = mat3_of_columns(
        changed(&r, nowhere, x.arm), changed(&r, nowhere, y.arm), changed(&r, nowhere, z.arm));
    if (r.limited) {
        job->controls.in_wake = true;
        job->controls.wake_offset = wake_at(&r, origin);
        job->controls.wake_position =
            mat3_of_columns(wake_at(&r, x), wake_at(&r, y), wake_at(&r, z));
    }

    const bool moving =
        !same_pose(&frame->now, &frame->goal) || !same_pose(&frame->before, &frame->now);
    advance_frame(frame, dt);
    return r.kept < 1 || r.limited || (moving && (r.linear > 0 || r.angular > 0));
}
