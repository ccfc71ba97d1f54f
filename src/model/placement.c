/* Where a cloth is as a whole: its origin, and rigid moves of all that it holds. */
#include "model/cloth.h"

static void map_lanes(vec3_block *block, uint32_t count, quat turn, vec3 shift) {
    for (uint32_t l = 0; l < count; l++)
        block_set(block, l, vec3_add(quat_rotate(turn, block_get(block, l)), shift));
}

static void map_block(vec3_block *block, quat turn, vec3 shift) {
    map_lanes(block, BLOCK, turn, shift);
}

static void map_record(record *at, quat turn, vec3 shift) {
    *at = record_of(vec3_add(quat_rotate(turn, record_xyz(*at)), shift), at->w);
}

/* Each applies x -> turn x + shift to what is measured from the origin: to where things are now, or
 * to where the host wants them at the end of the next step. Padding stays at 0, as it is after a
 * restore. */
static void map_positions(twill_cloth *cloth, quat turn, vec3 shift) {
    const twill_pattern *pattern = cloth->pattern;
    cloth->past.showing = false;
    cloth->pace.center = vec3_add(quat_rotate(turn, cloth->pace.center), shift);
    for (uint32_t b = 0; b < pattern->block_count; b++) {
        const uint32_t live = pattern->layout.plans[b].live;
        for (uint32_t l = 0; l < live; l++) {
            map_record(&cloth->particles.start[b * BLOCK + l], turn, shift);
            if (cloth->past.known)
                map_record(&cloth->past.start[b * BLOCK + l], turn, shift);
        }
        if (cloth->job.leashes.now)
            map_lanes(&cloth->job.leashes.now[b].center, live, turn, shift);
        if (cloth->job.backstops.now)
            map_lanes(&cloth->job.backstops.now[b].center, live, turn, shift);
    }
}

static void map_goals(twill_cloth *cloth, quat turn, vec3 shift) {
    for (uint32_t b = 0; b < cloth->pattern->block_count; b++) {
        const uint32_t live = cloth->pattern->layout.plans[b].live;
        map_lanes(&cloth->job.pin_goals[b], live, turn, shift);
        if (cloth->job.leashes.now)
            map_lanes(&cloth->job.leashes.goals[b], live, turn, shift);
        if (cloth->job.backstops.now)
            map_lanes(&cloth->job.backstops.goals[b], live, turn, shift);
    }
}

void twill_cloth_move_origin(twill_cloth *cloth, vec3 toward) {
    if (!(vec3_length(toward) > 2 * cloth->pattern->size))
        return;
    const vec3 step =
        place_sub(twill_round_origin(place_of(toward), cloth->pattern->size), (place){0, 0, 0});
    map_positions(cloth, (quat){.w = 1}, vec3_scale(-1, step));
    map_goals(cloth, (quat){.w = 1}, vec3_scale(-1, step));
    cloth->origin = place_add(cloth->origin, step);
}

static void turn_motion(twill_cloth *cloth, quat turn) {
    const vec3 none = {0, 0, 0};
    for (uint32_t b = 0; b < cloth->pattern->block_count; b++) {
        motion_block *motion = &cloth->particles.motion[b];
        map_block(&motion->velocity, turn, none);
        map_block(&motion->carry, turn, none);
        map_block(&motion->lag, turn, none);
        map_block(&motion->kick, turn, none);
    }
    for (uint32_t b = 0; b < blocks_for(cloth->pattern->stitch_count); b++)
        map_block(&cloth->job.stitch_states[b].multiplier, turn, none);
    cloth->pace.spin = quat_rotate(turn, cloth->pace.spin);
    turn_track(&cloth->track, turn);
}

static void move_state(twill_cloth *cloth, rigid by) {
    cloth->origin = moved_place(by, cloth->origin);
    map_positions(cloth, by.turn, (vec3){0, 0, 0});
    turn_motion(cloth, by.turn);
    cloth->placement = moved_pose(by, cloth->placement);
}

void twill_cloth_displace(twill_cloth *cloth, rigid by) {
    cloth_frame *frame = &cloth->frame;
    move_state(cloth, by);
    map_goals(cloth, by.turn, (vec3){0, 0, 0});
    for (uint32_t b = 0; cloth->job.leashes.now && b < cloth->pattern->block_count; b++)
        map_block(&cloth->pose.normals[b], by.turn, (vec3){0, 0, 0});
    if (frame->known) {
        frame->before = moved_pose(by, frame->before);
        frame->now = moved_pose(by, frame->now);
        frame->goal = moved_pose(by, frame->goal);
    }
}

/* How far a frame has to go, counting its turn at the cloth's own size. */
static real way_to_go(const twill_cloth *cloth, rigid from) {
    const rigid goal = cloth->frame.goal;
    return vec3_length(place_sub(goal.origin, from.origin)) +
           cloth->pattern->size * vec3_length(quat_mul(goal.turn, quat_inverse(from.turn)).v);
}

void twill_cloth_carry(twill_cloth *cloth, rigid by) {
    cloth_frame *frame = &cloth->frame;
    const place old_origin = cloth->origin;
    move_state(cloth, by);
    map_goals(cloth, (quat){.w = 1}, place_sub(old_origin, cloth->origin));
    if (frame->known &&
        way_to_go(cloth, moved_pose(by, frame->now)) < way_to_go(cloth, frame->now)) {
        frame->before = moved_pose(by, frame->before);
        frame->now = moved_pose(by, frame->now);
    }
}
