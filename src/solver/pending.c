/* Calls whose features are not built yet refuse by name. */
#include "solver/pending.h"
#include "base/error.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"

twill_status twill_pattern_save(const twill_pattern *pattern, void *buffer, size_t capacity,
                                size_t *bytes, twill_error *error) {
    return FAIL(error, TWILL_UNSUPPORTED, "twill_pattern_save is not built yet");
}

twill_status twill_pattern_load(const void *buffer, size_t bytes, const twill_allocator *allocator,
                                twill_pattern **pattern, twill_error *error) {
    return FAIL(error, TWILL_UNSUPPORTED, "twill_pattern_load is not built yet");
}

twill_status twill_world_save(const twill_world *world, void *buffer, size_t capacity,
                              size_t *bytes, twill_error *error) {
    return FAIL(error, TWILL_UNSUPPORTED, "twill_world_save is not built yet");
}

twill_status twill_world_restore(twill_world *world, const void *buffer, size_t bytes,
                                 twill_error *error) {
    return FAIL(error, TWILL_UNSUPPORTED, "twill_world_restore is not built yet");
}

void twill_leash_defaults(twill_leash_def *def, size_t size) {}

twill_status twill_cloth_set_leash(twill_cloth *cloth, const twill_leash_def *def,
                                   twill_error *error) {
    return FAIL(error, TWILL_UNSUPPORTED, "twill_cloth_set_leash is not built yet");
}

twill_status twill_cloth_set_pose(twill_cloth *cloth, const float *positions,
                                  size_t position_stride, const float *normals,
                                  size_t normal_stride, twill_error *error) {
    return FAIL(error, TWILL_UNSUPPORTED, "twill_cloth_set_pose is not built yet");
}

twill_status twill_cloth_set_skin(twill_cloth *cloth, const uint32_t *joints, const float *weights,
                                  uint32_t joint_count, twill_error *error) {
    return FAIL(error, TWILL_UNSUPPORTED, "twill_cloth_set_skin is not built yet");
}

twill_status twill_cloth_set_joints(twill_cloth *cloth, const float *matrices, uint32_t joint_count,
                                    twill_error *error) {
    return FAIL(error, TWILL_UNSUPPORTED, "twill_cloth_set_joints is not built yet");
}

twill_status twill_binding_create(twill_pattern *pattern, const float *positions,
                                  size_t position_stride, const float *normals,
                                  size_t normal_stride, uint32_t vertex_count,
                                  twill_binding **binding, twill_error *error) {
    return FAIL(error, TWILL_UNSUPPORTED, "twill_binding_create is not built yet");
}

void twill_binding_destroy(twill_binding *binding) {}

twill_status twill_binding_apply(const twill_binding *binding, twill_cloth *cloth, float *positions,
                                 size_t position_stride, float *normals, size_t normal_stride,
                                 twill_error *error) {
    return FAIL(error, TWILL_UNSUPPORTED, "twill_binding_apply is not built yet");
}

#if !HAS_CONTACT
void twill_collider_defaults(twill_collider_def *def, size_t size) {}

twill_status twill_collider_create(twill_world *world, const twill_collider_def *def,
                                   twill_collider **collider, twill_error *error) {
    return FAIL(error, TWILL_UNSUPPORTED, "twill_collider_create is not built yet");
}

void twill_collider_destroy(twill_collider *collider) {}

twill_status twill_collider_move(twill_collider *collider, const twill_transform *transform,
                                 twill_error *error) {
    return FAIL(error, TWILL_UNSUPPORTED, "twill_collider_move is not built yet");
}

twill_status twill_collider_teleport(twill_collider *collider, const twill_transform *transform,
                                     twill_error *error) {
    return FAIL(error, TWILL_UNSUPPORTED, "twill_collider_teleport is not built yet");
}

twill_status twill_collider_deform(twill_collider *collider, const float *positions, size_t stride,
                                   twill_error *error) {
    return FAIL(error, TWILL_UNSUPPORTED, "twill_collider_deform is not built yet");
}

twill_status twill_collider_set_layers(twill_collider *collider, uint32_t layers,
                                       twill_error *error) {
    return FAIL(error, TWILL_UNSUPPORTED, "twill_collider_set_layers is not built yet");
}

twill_status twill_collider_get_force(const twill_collider *collider, float force[3],
                                      float torque[3], twill_error *error) {
    return FAIL(error, TWILL_UNSUPPORTED, "twill_collider_get_force is not built yet");
}

twill_status twill_world_get_contacts(const twill_world *world, twill_contact *contacts,
                                      size_t contact_size, uint32_t capacity, uint32_t *count,
                                      twill_error *error) {
    return FAIL(error, TWILL_UNSUPPORTED, "twill_world_get_contacts is not built yet");
}
#endif
