/* Keys that move a thing from where it starts. */
#ifndef SCENE_MOTION_H
#define SCENE_MOTION_H

#include "scene/base/vector.h"

#include <twill/twill.h>

typedef struct key {
    double time;
    quat rotate;
    vec3 pivot, translate;
} key;

typedef struct motion {
    key *keys; /* in order of time */
    uint32_t count;
} motion;

/* Steady between keys, and held outside them. */
rigid motion_at(motion path, double time);
bool motion_rests(motion path, double from, double to);

/* Two keys at one time are a jump. This is the change that those after `from`, up to `to`, make. */
rigid motion_jump(motion path, double from, double to);

/* The pivot of the first key that turns, or zero. */
vec3 motion_pivot(motion path);

/* The transform of a space that starts with its origin at `origin`. */
twill_transform transform_of(rigid now, vec3 origin);

#endif
