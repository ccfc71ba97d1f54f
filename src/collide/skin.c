#include "collide/skin.h"

#include "base/error.h"

static real total_weight(const twill_collider_def *def, uint32_t vertex) {
    const float *weights = def->weights + 4 * (size_t)vertex;
    return (real)weights[0] + weights[1] + weights[2] + weights[3];
}

static twill_status check_skin(const twill_collider *collider, const twill_collider_def *def,
                               twill_error *error) {
    const uint32_t count = def->vertex_count;
    if (def->shape != TWILL_SHAPE_MESH)
        return REFUSE(error, "joints are given, but only a mesh can be skinned");
    REQUIRE(def->joints);
    REQUIRE(def->weights);
    TRY(twill_check_joints(def->joints, def->weights, count, def->joint_count, error));
    if (def->bind_positions)
        TRY(twill_check_vectors("bind_positions", def->bind_positions, def->position_stride, count,
                                error));
    for (size_t i = 0; i < 3 * (size_t)collider->triangle_count; i++)
        if (!(total_weight(def, collider->triangles[i]) > NO_LENGTH))
            return REFUSE(error, "weights of vertex %u are all 0", collider->triangles[i]);
    return TWILL_OK;
}

twill_status twill_collider_take_skin(twill_collider *collider, const twill_collider_def *def,
                                      twill_error *error) {
    if (!def->joints && !def->weights && def->joint_count == 0)
        return TWILL_OK;
    TRY(check_skin(collider, def, error));
    collider_skin *skin = TAKE(&collider->heap, collider_skin, 1);
    skin_block *blocks = TAKE(&collider->heap, skin_block, blocks_for(def->vertex_count));
    record *joints = TAKE(&collider->heap, record, 3 * (size_t)def->joint_count);
    if (!skin || !blocks || !joints)
        return NO_MEMORY(error, "a collider's skin");
    const float *bind = def->bind_positions ? def->bind_positions : def->positions;
    for (uint32_t v = 0; v < def->vertex_count; v++) {
        skin_block *block = &blocks[v / BLOCK];
        const real total = real_max(total_weight(def, v), NO_LENGTH);
        for (uint32_t k = 0; k < 4; k++) {
            block->joints[k][v % BLOCK] = ref_of(3 * def->joints[4 * (size_t)v + k]);
            block->weights[k][v % BLOCK] = def->weights[4 * (size_t)v + k] / total;
        }
        block_set(&block->position, v % BLOCK, strided_get(bind, def->position_stride, v));
    }
    *skin = (collider_skin){blocks, joints, def->joint_count};
    collider->skin = skin;
    return TWILL_OK;
}

twill_status twill_collider_pose_skin(twill_collider *collider, const float *matrices,
                                      uint32_t joint_count, twill_error *error) {
    const collider_skin *skin = collider->skin;
    const uint32_t count = collider->patchwork.vertex_count;
    REQUIRE(matrices);
    if (!skin)
        return REFUSE(error, "collider has no skin; give it joints and weights when it is created");
    if (joint_count != skin->joint_count)
        return REFUSE(error, "joint_count is %u, and the skin has %u", joint_count,
                      skin->joint_count);
    TRY(twill_check_ranges("matrices", matrices, 16 * joint_count, -TWILL_MAX_COORDINATE,
                           TWILL_MAX_COORDINATE, error));
    for (uint32_t row = 0; row < 3 * joint_count; row++) {
        const float *first = matrices + 16 * (size_t)(row / 3) + row % 3;
        skin->joints[row] = (record){first[0], first[4], first[8], first[12]};
    }

    /* Large matrices could take a vertex further than any that a host may give. */
    const vec3 far = {TWILL_MAX_COORDINATE, TWILL_MAX_COORDINATE, TWILL_MAX_COORDINATE};
    for (uint32_t b = 0; b < blocks_for(count); b++) {
        vec3_block positions;
        vec3_block normals;
        const skin_job job = {skin->blocks + b, skin->joints, &positions, &normals};
        collider->world->kernels.cloth.skin(&job, 0, 1);
        for (uint32_t l = 0; l < BLOCK && b * BLOCK + l < count; l++)
            collider->points[1][b * BLOCK + l] = record_of(
                vec3_max(vec3_min(block_get(&positions, l), far), vec3_scale(-1, far)), 0);
    }
    collider->deforming = memcmp((void *)collider->points[0], (void *)collider->points[1],
                                 count * sizeof(record)) != 0;
    return TWILL_OK;
}
