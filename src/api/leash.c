/* The animated pose, given or skinned, and the leashes and backstops that move with it. */
#include "constraints/leash.h"
#include "api/sized.h"
#include "base/system.h"
#include "model/world.h"

void twill_leash_defaults(twill_leash_def *def, size_t size) {
    const twill_leash_def defaults = {0};
    twill_give_defaults(def, size, &defaults, sizeof defaults);
}

static void take_normals_of(twill_cloth *cloth, record *positions) {
    twill_cloth_find_normals(cloth, positions);
    for (uint32_t p = 0; p < padded_count(cloth->pattern); p++)
        twill_cloth_aim(cloth, cloth->pose.normals, p, record_xyz(cloth->particles.points[p]));
}

static void pose_as_it_is(twill_cloth *cloth) {
    take_normals_of(cloth, cloth->particles.start);
    for (uint32_t p = 0; p < padded_count(cloth->pattern); p++) {
        block_set(&cloth->pose.leashes.now[p / BLOCK].center, p % BLOCK,
                  record_xyz(cloth->particles.start[p]));
        blocks_set(cloth->pose.leashes.goals, p, record_xyz(cloth->particles.start[p]));
    }
}

/* Pins the particle or releases it, but leaves a pin that the host made. */
static void hold(twill_cloth *cloth, uint32_t p, bool held) {
    uint32_t *made = &cloth->pose.made_pins[p / BLOCK];
    const uint32_t bit = 1U << p % BLOCK;
    if (held && twill_cloth_set_pin(cloth, p, true)) {
        *made |= bit;
    } else if (!held && (*made & bit)) {
        twill_cloth_set_pin(cloth, p, false);
        *made &= ~bit;
    }
}

/* A leash that keeps its length goes on being reeled. Any other has its goal radius at once. */
static void set_lengths(twill_cloth *cloth, const twill_leash_def *def, bool replaced) {
    const cloth_pose *pose = &cloth->pose;
    for (uint32_t p = 0; p < padded_count(cloth->pattern); p++) {
        const uint32_t v = cloth->pattern->vertex_of[p];
        const uint32_t b = p / BLOCK;
        const uint32_t l = p % BLOCK;
        if (v == NONE)
            continue;
        const real backstop = def->backstop_radii ? def->backstop_radii[v] : 0;
        const real radius = def->radii ? real_min(def->radii[v], UNLIMITED) : UNLIMITED;
        if (!pose->following && (!replaced || radius != pose->radii[b].of[l]))
            pose->leashes.now[b].radius[l] = scaled_radius(cloth, radius);
        pose->radii[b].of[l] = radius;
        if (def->frequencies)
            pose->frequencies[b].of[l] = def->frequencies[v];
        pose->backstops.now[b].radius[l] = backstop;
        pose->backstop_depths[b].of[l] =
            backstop + (def->backstop_distances ? def->backstop_distances[v] : 0);
        block_set(&pose->backstops.now[b].center, l,
                  behind(pose, block_get(&pose->leashes.now[b].center, l), b, l));
        hold(cloth, p, pose->radii[b].of[l] == 0);
    }
    twill_scale_leash(cloth);
}

static void set_pull(twill_cloth *cloth, const float *frequencies) {
    bool any = false;
    for (uint32_t v = 0; frequencies && v < cloth->pattern->vertex_count; v++)
        any |= frequencies[v] > 0;
    cloth->load_changes += any || cloth->job.controls.frequencies;
    cloth->job.controls.frequencies = any ? cloth->pose.frequencies : NULL;
}

twill_status twill_cloth_set_leash(twill_cloth *cloth, const twill_leash_def *def,
                                   twill_error *error) {
    REQUIRE(cloth);
    const uint32_t count = cloth->pattern->vertex_count;
    twill_leash_def whole;
    twill_leash_defaults(&whole, sizeof whole);
    if (def) {
        TRY(TAKE_SIZED("def", def, &whole, error));
        def = &whole;
        TRY(twill_check_ranges("radii", def->radii, count, 0, INFINITY, error));
        TRY(twill_check_ranges("backstop_radii", def->backstop_radii, count, 0,
                               TWILL_MAX_COORDINATE, error));
        TRY(twill_check_ranges("backstop_distances", def->backstop_distances, count,
                               -TWILL_MAX_COORDINATE, TWILL_MAX_COORDINATE, error));
        TRY(twill_check_ranges("frequencies", def->frequencies, count, 0, TWILL_MAX_FREQUENCY,
                               error));
        if (!twill_reserve_leash(cloth) || (def->frequencies && !twill_reserve_pull(cloth)))
            return NO_MEMORY(error, "the leash");
    } else if (!cloth->job.leashes.now) {
        return TWILL_OK;
    }
    const float_mode mode = twill_enter_float_mode();
    const bool replaced = cloth->job.leashes.now != NULL;
    if (!replaced)
        pose_as_it_is(cloth);
    if (!def)
        twill_stop_following(cloth);
    cloth->pose.reeling = false;
    cloth->job.leashes = def ? cloth->pose.leashes : (moving_spheres){0};
    cloth->job.backstops = def && def->backstop_radii ? cloth->pose.backstops : (moving_spheres){0};
    set_lengths(cloth, &whole, replaced);
    set_pull(cloth, whole.frequencies);
    twill_follow_pose(cloth);
    twill_leave_float_mode(mode);
    twill_cloth_wake(cloth);
    return TWILL_OK;
}

static twill_status check_leashed(const twill_cloth *cloth, twill_error *error) {
    REQUIRE(cloth);
    if (!cloth->job.leashes.now)
        return REFUSE(error, "cloth has no leash to pose; call twill_cloth_set_leash first");
    return TWILL_OK;
}

twill_status twill_cloth_set_pose(twill_cloth *cloth, const float *positions,
                                  size_t position_stride, const float *normals,
                                  size_t normal_stride, twill_error *error) {
    TRY(check_leashed(cloth, error));
    const twill_pattern *pattern = cloth->pattern;
    TRY(twill_check_vectors("positions", positions, position_stride, pattern->vertex_count, error));
    if (normals)
        TRY(twill_check_vectors("normals", normals, normal_stride, pattern->vertex_count, error));
    const float_mode mode = twill_enter_float_mode();
    for (uint32_t p = 0; p < padded_count(pattern); p++) {
        const uint32_t v = pattern->vertex_of[p];
        if (v == NONE)
            continue;
        const vec3 goal =
            place_sub(place_of(strided_get(positions, position_stride, v)), cloth->origin);
        twill_cloth_aim(cloth, cloth->pose.leashes.goals, p, goal);
        cloth->good[p] = record_of(goal, 0);
        if (normals)
            twill_cloth_aim(cloth, cloth->pose.normals, p,
                            vec3_unit(strided_get(normals, normal_stride, v)));
    }
    if (!normals && cloth->job.backstops.now)
        take_normals_of(cloth, cloth->good);
    twill_follow_pose(cloth);
    twill_leave_float_mode(mode);
    return TWILL_OK;
}

static twill_status check_skin(const twill_cloth *cloth, const uint32_t *joints,
                               const float *weights, uint32_t joint_count, twill_error *error) {
    REQUIRE(cloth);
    const uint32_t count = cloth->pattern->vertex_count;
    TRY(twill_check_joints(joints, weights, count, joint_count, error));
    for (uint32_t v = 0; v < count; v++) {
        const float *own = weights + 4 * (size_t)v;
        if (cloth->pattern->particle_of[v] != NONE && !(own[0] + own[1] + own[2] + own[3] > 1e-20F))
            return REFUSE(error, "weights of vertex %u are all 0", v);
    }
    return TWILL_OK;
}

twill_status twill_cloth_set_skin(twill_cloth *cloth, const uint32_t *joints, const float *weights,
                                  uint32_t joint_count, twill_error *error) {
    TRY(check_skin(cloth, joints, weights, joint_count, error));
    if (!twill_reserve_skin(cloth, joint_count))
        return NO_MEMORY(error, "the skin");
    const twill_pattern *pattern = cloth->pattern;
    const float_mode mode = twill_enter_float_mode();
    for (uint32_t p = 0; p < padded_count(pattern); p++) {
        if (pattern->vertex_of[p] == NONE)
            continue;
        skin_block *skin = &cloth->pose.skin[p / BLOCK];
        const size_t first = 4 * (size_t)pattern->vertex_of[p];
        const real total =
            (real)weights[first] + weights[first + 1] + weights[first + 2] + weights[first + 3];
        for (uint32_t k = 0; k < 4; k++) {
            skin->joints[k][p % BLOCK] = ref_of(3 * joints[first + k]);
            skin->weights[k][p % BLOCK] = weights[first + k] / total;
        }
    }
    twill_bind_skin(cloth);
    twill_leave_float_mode(mode);
    cloth->pose.joint_count = joint_count;
    return TWILL_OK;
}

/* One row of a joint's matrix, made to take the pattern's origin to the cloth's. */
static record joint_row(const twill_cloth *cloth, const float *matrix, uint32_t axis) {
    const place from = cloth->pattern->origin;
    const double to[3] = {cloth->origin.x, cloth->origin.y, cloth->origin.z};
    const float *row = matrix + axis;
    const double shift = row[0] * from.x + row[4] * from.y + row[8] * from.z + (row[12] - to[axis]);
    return (record){row[0], row[4], row[8], (real)shift};
}

twill_status twill_cloth_set_joints(twill_cloth *cloth, const float *matrices, uint32_t joint_count,
                                    twill_error *error) {
    TRY(check_leashed(cloth, error));
    REQUIRE(matrices);
    cloth_pose *pose = &cloth->pose;
    if (pose->joint_count == 0)
        return REFUSE(error, "cloth has no skin; call twill_cloth_set_skin first");
    if (joint_count != pose->joint_count)
        return REFUSE(error, "joint_count is %u, and the skin has %u", joint_count,
                      pose->joint_count);
    TRY(twill_check_ranges("matrices", matrices, 16 * joint_count, -TWILL_MAX_COORDINATE,
                           TWILL_MAX_COORDINATE, error));
    const float_mode mode = twill_enter_float_mode();
    const size_t pose_bytes = cloth->pattern->block_count * sizeof(vec3_block);
    for (uint32_t row = 0; row < 3 * joint_count; row++)
        pose->joints[row] = joint_row(cloth, matrices + 16 * (size_t)(row / 3), row % 3);
    const skin_job job = {pose->skin, pose->joints, pose->leashes.goals, pose->normals};
    const void *old_pose = memcpy(cloth->good, pose->leashes.goals, pose_bytes);
    cloth->world->kernels.cloth.skin(&job, 0, cloth->pattern->block_count);
    if (memcmp(old_pose, (const void *)pose->leashes.goals, pose_bytes) != 0)
        twill_cloth_wake(cloth);
    twill_follow_pose(cloth);
    twill_leave_float_mode(mode);
    return TWILL_OK;
}
