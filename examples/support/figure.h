/* A figure of capsules that starts from rest and runs along +z. It stands in for an engine's
 * animation system. */
#ifndef EXAMPLES_FIGURE_H
#define EXAMPLES_FIGURE_H

#include <twill/twill.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    FIGURE_CHEST = 0,
    FIGURE_TRUNK_AND_LEGS = 6, /* the first bones, which are enough for a distant figure */
    FIGURE_BONES = 16
};

/* Sets the shape of a bone's collider, in the standing pose. */
void figure_capsule(uint32_t bone, twill_collider_def *def);

/* For each bone, the transform from the standing pose to its pose at `time`. */
void figure_pose(float time, twill_transform pose[FIGURE_BONES]);

/* A transform as a column-major joint matrix. */
void figure_matrix(const twill_transform *transform, float matrix[16]);

/* A point of a cape that fits the standing figure: u runs across it and v down, from 0 to 1. */
void figure_cape(float u, float v, float point[3]);

#ifdef __cplusplus
}
#endif

#endif
