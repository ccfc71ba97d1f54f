/* A rope as triangles to look at. */
#ifndef CLI_TUBE_H
#define CLI_TUBE_H

#include "scene/scene.h"

/* A closed tube around each of a rope's lines. */
mesh *tube_create(pool *memory, const mesh *rope, double radius);

/* Writes the tubes' vertices for the rope's `points`. */
void tube_pose(const mesh *rope, double radius, const float *points, float *positions);

#endif
