/* Where a cloth is as a whole: its origin, and rigid moves of all that it holds. */
#include "model/cloth.h"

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

void twill_cloth_displace(twill_cloth *cloth, rigid by) {
    cloth->origin = moved_place(by, cloth->origin);
    map_positions(cloth, by.turn, (vec3){0, 0, 0});
    turn_motion(cloth, by.turn);
    move_rigid(by, &cloth->placement);
    if (cloth->frame.known) {
        move_rigid(by, &cloth->frame.before);
        move_rigid(by, &cloth->frame.now);
        move_rigid(by, &cloth->frame.goal);
    }
}
