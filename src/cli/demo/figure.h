/* The figure that the demos dress. It breaks into a run along z, and stops. */
#ifndef CLI_FIGURE_H
#define CLI_FIGURE_H

#include "cli/demo/demo.h"

/* A bone swings about x at its joint, by lean + swing * sin(stride + lag), in turns. */
typedef struct bone {
    int parent; /* an earlier bone; the first is its own */
    vec3 joint, end;
    double radius, end_radius;
    double lean, swing, lag;
} bone;

/* The trunk, then the left side. The right side's are SIDE_BONES further on. */
enum {
    PELVIS,
    CHEST,
    NECK,
    HEAD,
    SHOULDER,
    UPPER_ARM,
    FOREARM,
    THIGH,
    SHIN,
    FOOT,
    TRUNK_BONES = SHOULDER,
    SIDE_BONES = FOOT + 1 - TRUNK_BONES,
    BONES = TRUNK_BONES + 2 * SIDE_BONES
};

bone bone_at(int index);

/* Sets the scene's length, and gives each bone a key for every frame. */
void figure_run(scene *s, motion paths[BONES]);

/* A mannequin that is skinned to those bones. */
const mesh *figure_mesh(scene *s, const motion paths[BONES]);

/* A cape that hangs from the chest. */
scene_cloth *figure_cape(scene *s, motion chest, uint32_t columns, uint32_t rows);

#endif
