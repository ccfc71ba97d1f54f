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
           RESERVE(own, pose->backstop_depths, blocks) && RESERVE(own, pose->made_pins, blocks);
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
    for (uint32_t b = 0; cloth->job.leashes.now && b < cloth->pattern->block_count; b++) {
        for (uint32_t l = 0; cloth->job.backstops.now && l < BLOCK; l++)
            aim_backstop(cloth, b, l);
        for (uint32_t l = 0; l < cloth->pattern->layout.plans[b].live; l++)
            if (pose->leashes.now[b].radius[l] == 0)
                block_set(&cloth->job.pin_goals[b], l, block_get(&pose->leashes.goals[b], l));
    }
}

bool twill_leash_keeps_pin(twill_cloth *cloth, uint32_t particle, bool pinned) {
    const sphere_block *leashes = cloth->job.leashes.now;
    if (!leashes || leashes[particle / BLOCK].radius[particle % BLOCK] != 0)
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
