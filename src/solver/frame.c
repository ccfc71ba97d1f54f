/* Where a cloth is as a whole: its origin, teleports, and the frame that carries it. */
#include "base/error.h"
#include "base/system.h"
#include "solver/world.h"

static void map_block(vec3_block *block, quat turn, vec3 shift) {
    for (uint32_t l = 0; l < BLOCK; l++)
        block_set(block, l, vec3_add(quat_rotate(turn, block_get(block, l)), shift));
}

static void map_spheres(const moving_spheres *spheres, uint32_t b, quat turn, vec3 shift) {
    if (spheres->now) {
        map_block(&spheres->now[b].center, turn, shift);
        map_block(&spheres->goals[b], turn, shift);
    }
}

/* Applies x -> turn x + shift to all that is measured from the origin. */
static void map_positions(twill_cloth *cloth, quat turn, vec3 shift) {
    const twill_pattern *pattern = cloth->pattern;
    cloth->pace.center = vec3_add(quat_rotate(turn, cloth->pace.center), shift);
    for (uint32_t b = 0; b < pattern->block_count; b++) {
        for (uint32_t l = 0; l < pattern->layout.plans[b].live; l++) {
            record *at = &cloth->particles.start[b * BLOCK + l];
            vec3_block *goals = &cloth->job.pin_goals[b];
            *at = record_of(vec3_add(quat_rotate(turn, record_xyz(*at)), shift), at->w);
            block_set(goals, l, vec3_add(quat_rotate(turn, block_get(goals, l)), shift));
        }
        map_spheres(&cloth->job.leashes, b, turn, shift);
        map_spheres(&cloth->job.backstops, b, turn, shift);
    }
}

void twill_cloth_move_origin(twill_cloth *cloth, vec3 toward) {
    if (!(vec3_length(toward) > 2 * cloth->pattern->size))
        return;
    const vec3 step =
        place_sub(twill_round_origin(place_of(toward), cloth->pattern->size), (place){0, 0, 0});
    map_positions(cloth, (quat){.w = 1}, vec3_scale(-1, step));
    cloth->origin = place_add(cloth->origin, step);
}

/* quat_rotate in double, since the place may be far from the world's origin. */
static place moved_place(rigid change, place p) {
    const double q[4] = {change.turn.v.x, change.turn.v.y, change.turn.v.z, change.turn.w};
    const double scale = 2 / (q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3]);
    const place t = {scale * (q[1] * p.z - q[2] * p.y), scale * (q[2] * p.x - q[0] * p.z),
                     scale * (q[0] * p.y - q[1] * p.x)};
    return (place){change.origin.x + (p.x + q[3] * t.x + (q[1] * t.z - q[2] * t.y)),
                   change.origin.y + (p.y + q[3] * t.y + (q[2] * t.x - q[0] * t.z)),
                   change.origin.z + (p.z + q[3] * t.z + (q[0] * t.y - q[1] * t.x))};
}

static void move_rigid(rigid change, rigid *pose) {
    *pose =
        (rigid){moved_place(change, pose->origin), quat_unit(quat_mul(change.turn, pose->turn))};
}

static void turn_motion(twill_cloth *cloth, quat turn) {
    const vec3 none = {0, 0, 0};
    for (uint32_t b = 0; b < cloth->pattern->block_count; b++) {
        motion_block *motion = &cloth->particles.motion[b];
        map_block(&motion->velocity, turn, none);
        map_block(&motion->carry, turn, none);
        map_block(&motion->lag, turn, none);
        map_block(&motion->kick, turn, none);
        if (cloth->job.leashes.now)
            map_block(&cloth->pose.normals[b], turn, none);
    }
    for (uint32_t b = 0; b < blocks_for(cloth->pattern->stitch_count); b++)
        map_block(&cloth->job.stitch_states[b].multiplier, turn, none);
    cloth->pace.spin = quat_rotate(turn, cloth->pace.spin);
}

void twill_cloth_stop(twill_cloth *cloth) {
    memset(cloth->particles.motion, 0, cloth->pattern->block_count * sizeof(motion_block));
    twill_cloth_forget_forces(cloth);
    cloth->frame.before_dt = 0;
}

twill_status twill_cloth_teleport(twill_cloth *cloth, const twill_transform *change,
                                  bool keep_motion, twill_error *error) {
    REQUIRE(cloth);
    TRY(twill_check_transform("change", change, error));
    const float_mode mode = twill_enter_float_mode();
    const rigid by = rigid_of(change);
    cloth->origin = moved_place(by, cloth->origin);
    map_positions(cloth, by.turn, (vec3){0, 0, 0});
    turn_motion(cloth, by.turn);
    move_rigid(by, &cloth->placement);
    if (cloth->frame.known) {
        move_rigid(by, &cloth->frame.before);
        move_rigid(by, &cloth->frame.now);
        move_rigid(by, &cloth->frame.goal);
    }
    twill_leave_float_mode(mode);
    if (!keep_motion)
        twill_cloth_stop(cloth);
    cloth->jumps++;
    twill_cloth_wake(cloth);
    return TWILL_OK;
}

static bool same_pose(const rigid *a, const rigid *b) {
    return a->origin.x == b->origin.x && a->origin.y == b->origin.y && a->origin.z == b->origin.z &&
           a->turn.v.x == b->turn.v.x && a->turn.v.y == b->turn.v.y && a->turn.v.z == b->turn.v.z &&
           a->turn.w == b->turn.w;
}

twill_status twill_cloth_move_frame(twill_cloth *cloth, const twill_transform *frame,
                                    twill_error *error) {
    REQUIRE(cloth);
    TRY(twill_check_transform("frame", frame, error));
    const float_mode mode = twill_enter_float_mode();
    const rigid goal = rigid_of(frame);
    twill_leave_float_mode(mode);
    if (!cloth->frame.known)
        cloth->frame = (cloth_frame){.before = goal, .now = goal, .known = true};
    cloth->frame.goal = goal;
    if (!same_pose(&cloth->frame.now, &goal))
        twill_cloth_wake(cloth);
    return TWILL_OK;
}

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
    job->carry_offset = carried(&m, place_sub(cloth->origin, frame->now.origin), none, true);
    job->carry_position = mat3_of_columns(carried(&m, x, none, false), carried(&m, y, none, false),
                                          carried(&m, z, none, false));
    job->carry_velocity = mat3_of_columns(carried(&m, none, x, false), carried(&m, none, y, false),
                                          carried(&m, none, z, false));

    const bool moving =
        !same_pose(&frame->now, &frame->goal) || !same_pose(&frame->before, &frame->now);
    *frame = (cloth_frame){frame->now, frame->goal, frame->goal, dt, true};
    return moving && (m.linear > 0 || m.angular > 0);
}
