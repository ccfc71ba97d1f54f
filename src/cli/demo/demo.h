/* Scenes that `twill demo` builds from nothing. */
#ifndef CLI_DEMO_H
#define CLI_DEMO_H

#include "scene/api/api.h"

scene_builder demo_outfit, demo_cape, demo_skirt;

/* Goes smoothly from 0 at `start` to 1 at `end`. */
static inline double ease(double time, double start, double end) {
    double t = clamp((time - start) / (end - start), 0, 1);
    return t * t * (3 - 2 * t);
}

/* A path with a key for each frame, to be filled in. */
static inline motion key_each_frame(scene *s) {
    return (motion){NEW(&s->memory, key, s->frames + 1), s->frames + 1};
}

#endif
