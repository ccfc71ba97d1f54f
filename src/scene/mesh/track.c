#include "scene/mesh/track.h"

/* A key's time is a float, so one that is meant for a frame may lie just after it. */
static const double rounding = 2e-7;

typedef struct interval {
    const float *before, *after; /* the keys' values */
    double share, length;
} interval;

static size_t key_size(const rig_track *track) {
    return (size_t)track->width * (track->kind == KEYS_CUBIC ? 3 : 1);
}

static interval bracket(const rig_track *track, double time) {
    time += track->kind == KEYS_STEP ? rounding * (1 + fabs(time)) : 0;
    uint32_t low = 0;
    uint32_t high = track->count - 1;
    while (high - low > 1) {
        uint32_t half = low + (high - low) / 2;
        *(track->times[half] <= time ? &low : &high) = half;
    }
    double length = track->times[high] - track->times[low];
    double share = time >= track->times[high];
    if (track->kind != KEYS_STEP && length > 0) {
        share = clamp((time - track->times[low]) / length, 0, 1);
    }
    const float *first = track->values + (track->kind == KEYS_CUBIC ? track->width : 0);
    return (interval){first + low * key_size(track), first + high * key_size(track), share, length};
}

void track_numbers(const rig_track *track, double time, double *numbers) {
    interval at = bracket(track, time);
    double t = at.share;
    for (size_t k = 0; k < track->width; k++) {
        double a = at.before[k];
        double b = at.after[k];
        if (track->kind == KEYS_CUBIC) {
            double leaving = (at.before + track->width)[k];
            double arriving = (at.after - track->width)[k];
            numbers[k] = a + (b - a) * t * t * (3 - 2 * t) +
                         at.length * t * (1 - t) * ((1 - t) * leaving - t * arriving);
        } else {
            numbers[k] = a + (b - a) * t;
        }
    }
}

static quat rotation_in(const float *q) {
    return quat_unit((quat){load3(q, 0), q[3]});
}

quat track_rotation(const rig_track *track, double time) {
    if (track->kind == KEYS_LINEAR) {
        interval at = bracket(track, time);
        return slerp(rotation_in(at.before), rotation_in(at.after), at.share);
    }
    double q[4] = {0};
    track_numbers(track, time, q);
    return quat_unit((quat){{q[0], q[1], q[2]}, q[3]});
}

bool track_is_finite(const rig_track *track) {
    double sum = 0;
    for (size_t i = 0; i < track->count; i++) {
        sum += track->times[i];
    }
    for (size_t i = 0; i < track->count * key_size(track); i++) {
        sum += track->values[i];
    }
    return isfinite(sum);
}
