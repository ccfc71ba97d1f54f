/* Leashes, poses, frames and render meshes. See twill.h for the rules that all calls share. */
#ifndef TWILL_CHARACTER_H
#define TWILL_CHARACTER_H

#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Limits on each vertex around its place in the pose, which is where the animation would put it.
 * Each array has a float for every vertex. */
typedef struct twill_leash_def {
    size_t size;
    const float *radii; /* m; 0 pins the vertex to it, and INFINITY or NULL leaves it free */
    const float *backstop_radii;     /* m, of a sphere that it stays out of; 0 or NULL for none */
    const float *backstop_distances; /* m back along the normal to its surface; NULL for 0 */
    const float *frequencies; /* Hz, of a spring on its own mass to the pose; 0 or NULL for none */
} twill_leash_def;

TWILL_API void twill_leash_defaults(twill_leash_def *def, size_t size);

/* Until a pose or joints are given, the pose is where the cloth is now. NULL removes the leash.
 * A leash that is replaced or removed releases the pins that it made. */
TWILL_API twill_status twill_cloth_set_leash(twill_cloth *cloth, const twill_leash_def *def,
                                             twill_error *error);

/* The pose at the end of the next step. With NULL for `normals`, backstops use the normals of the
 * posed mesh. The cloth needs a leash. */
TWILL_API twill_status twill_cloth_set_pose(twill_cloth *cloth, const float *positions,
                                            size_t position_stride, const float *normals,
                                            size_t normal_stride, twill_error *error);

/* Four joints and four weights for every vertex, given once. Weights are scaled to sum to 1. */
TWILL_API twill_status twill_cloth_set_skin(twill_cloth *cloth, const uint32_t *joints,
                                            const float *weights, uint32_t joint_count,
                                            twill_error *error);

/* Sets the pose by skinning. Each joint has a column-major 4x4 matrix, as in glTF, that takes the
 * pattern's positions to the world at the end of the next step. It needs a leash and a skin. */
TWILL_API twill_status twill_cloth_set_joints(twill_cloth *cloth, const float *matrices,
                                              uint32_t joint_count, twill_error *error);

/* Where the character's root is at the end of the next step. With the inertia settings below 1,
 * the cloth is carried along with it. The first call only says where the root is now. */
TWILL_API twill_status twill_cloth_move_frame(twill_cloth *cloth, const twill_transform *frame,
                                              twill_error *error);

/* Applies `change` at once to the cloth, its pins, its pose and its frame: a point x of the world
 * goes to rotation x + translation. The cloth keeps its motion, turned with it, or starts from
 * rest. */
TWILL_API twill_status twill_cloth_teleport(twill_cloth *cloth, const twill_transform *change,
                                            bool keep_motion, twill_error *error);

/* Ties each vertex of a finer render mesh to the nearest point of the pattern. `normals` may be
 * NULL. The binding uses the pattern's allocator, and serves every cloth of that pattern. */
TWILL_API twill_status twill_binding_create(twill_pattern *pattern, const float *positions,
                                            size_t position_stride, const float *normals,
                                            size_t normal_stride, uint32_t vertex_count,
                                            twill_binding **binding, twill_error *error);
TWILL_API void twill_binding_destroy(twill_binding *binding);

/* Writes the render mesh as it follows the cloth. `normals` may be NULL. */
TWILL_API twill_status twill_binding_apply(const twill_binding *binding, twill_cloth *cloth,
                                           float *positions, size_t position_stride, float *normals,
                                           size_t normal_stride, twill_error *error);

#ifdef __cplusplus
}
#endif

#endif
