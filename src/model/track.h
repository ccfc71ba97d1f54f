/* How pins, a pose or a collider have been moving, which tells a pop from a fast motion. */
#ifndef TWILL_MODEL_TRACK_H
#define TWILL_MODEL_TRACK_H

#include "base/rigid.h"

/* Over one step. */
typedef struct movement {
    vec3 velocity; /* m/s, the mean */
    vec3 spin;     /* rad/s */
    real speed;    /* m/s, of the mean, or of a deforming mesh's fastest vertex */
} movement;

typedef struct track {
    movement last;
    movement calm; /* the last that was no pop */
    real unknown;  /* 1 if neither is known, so that the next step is no pop */
} track;

static inline void turn_track(track *t, quat turn) {
    movement *const both[] = {&t->last, &t->calm};
    for (int k = 0; k < 2; k++) {
        both[k]->velocity = quat_rotate(turn, both[k]->velocity);
        both[k]->spin = quat_rotate(turn, both[k]->spin);
    }
}

#endif
