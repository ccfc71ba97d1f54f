/* A mesh collider that joints deform. Contact sees it as any other deforming mesh. */
#ifndef TWILL_COLLIDE_SKIN_H
#define TWILL_COLLIDE_SKIN_H

#include "collide/collider.h"

typedef struct collider_skin {
    skin_block *blocks; /* the vertices, in order */
    record *joints;     /* three rows for each */
    uint32_t joint_count;
} collider_skin;

/* Checks and keeps the skin of a definition, if it has one. The collider has its shape. */
twill_status twill_collider_take_skin(twill_collider *collider, const twill_collider_def *def,
                                      twill_error *error);

/* Checks the matrices, and skins the mesh into points[1]. */
twill_status twill_collider_pose_skin(twill_collider *collider, const float *matrices,
                                      uint32_t joint_count, twill_error *error);

#endif
