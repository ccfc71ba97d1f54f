/* Leashes and backstops: spheres that move with the pose, which a visit projects on. */
#include "constraints/leash.h"

#include "model/world.h"

bool twill_reserve_leash(twill_cloth *cloth) {
    const uint32_t blocks = cloth->pattern->block_count;
    cloth_pose *pose = &cloth->pose;
    heap *own = &cloth->heap;
    return RESERVE(own, pose->leashes.now, blocks) && RESERVE(own, pose->leashes.goals, blocks) &&
           RESERVE(own, pose->backstops.now, blocks) &&
           RESERVE(own, pose->backstops.goals, blocks) && RESERVE(own, pose->normals, blocks) &&
           RESERVE(own, pose->backstop_depths, blocks) && RESERVE(own, pose->made_pins, blocks) &&
           RESERVE(own, pose->radii, blocks) && RESERVE(own, pose->goal_radii, blocks);
}

bool twill_reserve_pull(twill_cloth *cloth) {
    return RESERVE(&cloth->heap, cloth->pose.frequencies, cloth->pattern->block_count);
}

bool twill_reserve_skin(twill_cloth *cloth, uint32_t joint_count) {
    return RESERVE(&cloth->heap, cloth->pose.skin, cloth->pattern->block_count) &&
           RESERVE(&cloth->heap, cloth->pose.joints, 3 * (size_t)joint_count);
}

void twill_bind_skin(twill_cloth *cloth) {
    const twill_pattern *pattern = cloth->pattern;
    twill_cloth_find_normals(cloth, pattern->rest);
    for (uint32_t p = 0; p < padded_count(pattern); p++) {
        if (pattern->vertex_of[p] == NONE)
            continue;
        skin_block *skin = &cloth->pose.skin[p / BLOCK];
        block_set(&skin->position, p % BLOCK, record_xyz(pattern->rest[p]));
        block_set(&skin->normal, p % BLOCK, record_xyz(cloth->particles.points[p]));
    }
}

static void aim_backstop(const twill_cloth *cloth, uint32_t b, uint32_t l) {
    const cloth_pose *pose = &cloth->pose;
    const real depth = pose->backstop_depths[b].of[l];
    const vec3 anchor = block_get(&pose->leashes.now[b].center, l);
    vec3_block *center = &pose->backstops.now[b].center;
    const real along =
        vec3_dot(vec3_sub(anchor, block_get(center, l)), block_get(&pose->normals[b], l));
    if (along * depth < cloth->world->tuning->rows.backstop_turn * depth * depth)
        block_set(center, l, behind(pose, anchor, b, l));
    block_set(&pose->backstops.goals[b], l,
              behind(pose, block_get(&pose->leashes.goals[b], l), b, l));
}

void twill_follow_pose(twill_cloth *cloth) {
    const cloth_pose *pose = &cloth->pose;
    if (!cloth->job.leashes.now || pose->following)
        return;
    for (uint32_t b = 0; b < cloth->pattern->block_count; b++) {
        for (uint32_t l = 0; cloth->job.backstops.now && l < BLOCK; l++)
            aim_backstop(cloth, b, l);
        for (uint32_t l = 0; l < cloth->pattern->layout.plans[b].live; l++)
            if (pose->radii[b].of[l] == 0)
                block_set(&cloth->job.pin_goals[b], l, block_get(&pose->leashes.goals[b], l));
    }
}

bool twill_leash_keeps_pin(twill_cloth *cloth, uint32_t particle, bool pinned) {
    if (!cloth->job.leashes.now || cloth->pose.radii[particle / BLOCK].of[particle % BLOCK] != 0)
        return false;
    uint32_t *made = &cloth->pose.made_pins[particle / BLOCK];
    const uint32_t bit = 1U << particle % BLOCK;
    *made = pinned ? *made & ~bit : *made | bit;
    return true;
}

bool twill_leash_acts(const twill_cloth *cloth) {
    for (uint32_t b = 0; cloth->job.leashes.now && b < cloth->pattern->block_count; b++)
        for (uint32_t l = 0; l < cloth->pattern->layout.plans[b].live; l++)
            if (cloth->particles.motion[b].touched[l] > 0)
                return true;
    return false;
}

void twill_scale_leash(twill_cloth *cloth) {
    cloth_pose *pose = &cloth->pose;
    if (!cloth->job.leashes.now)
        return;
    for (uint32_t b = 0; b < cloth->pattern->block_count; b++)
        for (uint32_t l = 0; l < BLOCK; l++)
            pose->goal_radii[b].of[l] = scaled_radius(cloth, pose->radii[b].of[l]);
    pose->reeling = true;
}

bool twill_leash_is_reeling(twill_cloth *cloth) {
    cloth_pose *pose = &cloth->pose;
    for (uint32_t b = 0; pose->reeling && b < cloth->pattern->block_count; b++)
        for (uint32_t l = 0; l < BLOCK; l++)
            if (pose->leashes.now[b].radius[l] != pose->goal_radii[b].of[l])
                return true;
    pose->reeling = false;
    return false;
}

void twill_reel_leash(const island *isle, twill_cloth *cloth) {
    control_terms *terms = &cloth->job.controls;
    const real speed = cloth->settings.reel_speed;
    terms->goal_radii = cloth->pose.goal_radii;
    terms->reel = speed > 0 ? speed * isle->dt : UNLIMITED;
    terms->slack = isle->world->tuning->slack_leash * cloth->pattern->size;
    real_block excess = {{0}};
    terms->excess = &excess;
    isle->world->kernels.cloth.measure_reel(twill_cloth_job(cloth), 0, cloth->pattern->block_count);
    terms->excess = NULL;
    real most = 0;
    for (uint32_t l = 0; l < BLOCK; l++)
        most = real_max(excess.of[l], most);
    terms->kept = most > terms->reel ? 1 - terms->reel / most : 0;
    twill_run_on_particles(isle, cloth, isle->world->kernels.cloth.reel);
}

void twill_start_following(twill_cloth *cloth) {
    cloth_pose *pose = &cloth->pose;
    for (uint32_t b = 0; b < cloth->pattern->block_count; b++)
        memset(pose->leashes.now[b].radius, 0, sizeof pose->leashes.now[b].radius);
    pose->following = pose->reeling = true;
    cloth->supported = cloth->recovered = false;
    cloth->budget = (budget){0, 0};
    twill_cloth_forget_forces(cloth);
    twill_cloth_wake_others(cloth);
    twill_cloth_wake(cloth);
}

void twill_stop_following(twill_cloth *cloth) {
    cloth_pose *pose = &cloth->pose;
    if (!pose->following)
        return;
    pose->following = pose->was_reset = false;
    for (uint32_t b = 0; cloth->job.backstops.now && b < cloth->pattern->block_count; b++)
        for (uint32_t l = 0; l < BLOCK; l++)
            block_set(&pose->backstops.now[b].center, l,
                      behind(pose, block_get(&pose->leashes.now[b].center, l), b, l));
    twill_follow_pose(cloth);
    cloth->jumps++;
    twill_cloth_wake(cloth);
}
