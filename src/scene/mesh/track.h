/* The keys of one property in an animation, joined as Appendix C of glTF 2.0 says. */
#ifndef SCENE_TRACK_H
#define SCENE_TRACK_H

#include "scene/base/vector.h"

typedef enum key_kind {
    KEYS_LINEAR,
    KEYS_STEP,
    KEYS_CUBIC /* each key is three values: the tangent before it, itself, the tangent after */
} key_kind;

typedef struct rig_track {
    const double *times; /* s, in order */
    const float *values;
    uint32_t count; /* 0 leaves the node's own value */
    uint32_t width; /* numbers in a value */
    key_kind kind;
} rig_track;

/* Outside its keys a track holds the nearest. Each needs a track that has keys. */
void track_numbers(const rig_track *track, double time, double *numbers);
quat track_rotation(const rig_track *track, double time);

bool track_is_finite(const rig_track *track);

#endif
