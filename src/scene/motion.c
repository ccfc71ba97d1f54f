#include "scene/motion.h"

static bool turns(const key *k) {
    return !is_zero(k->rotate.v);
}

/* A key that does not turn has no use for its pivot, so it takes its neighbour's. */
static key between(const key *a, const key *b, double time) {
    double t = (time - a->time) / (b->time - a->time);
    key mixed = {time, NO_TURN, {0, 0, 0}, lerp(a->translate, b->translate, t)};
    if (turns(a) || turns(b)) {
        bool same = is_zero(sub(a->rotate.v, b->rotate.v)) && a->rotate.w == b->rotate.w;
        mixed.rotate = same ? a->rotate : slerp(a->rotate, b->rotate, t);
        mixed.pivot = lerp((turns(a) ? a : b)->pivot, (turns(b) ? b : a)->pivot, t);
    }
    return mixed;
}

static uint32_t keys_passed(motion path, double time) {
    uint32_t passed = 0;
    for (uint32_t end = path.count; passed < end;) {
        uint32_t half = passed + (end - passed) / 2;
        if (path.keys[half].time <= time) {
            passed = half + 1;
        } else {
            end = half;
        }
    }
    return passed;
}

static key key_at(motion path, double time) {
    uint32_t passed = keys_passed(path, time);
    if (passed == 0) {
        return path.keys[0];
    }
    const key *last = &path.keys[passed - 1];
    return passed == path.count || last->time == time ? *last : between(last, last + 1, time);
}

static rigid pose_of(key k) {
    return (rigid){k.rotate, add(k.translate, sub(k.pivot, rotate(k.rotate, k.pivot)))};
}

rigid motion_at(motion path, double time) {
    return path.count > 0 ? pose_of(key_at(path, time)) : NO_MOVE;
}

rigid motion_jump(motion path, double from, double to) {
    rigid change = NO_MOVE;
    for (uint32_t i = keys_passed(path, from), end = keys_passed(path, to); i + 1 < end; i++) {
        const key *k = &path.keys[i];
        if (k[0].time == k[1].time) {
            rigid jump = rigid_compose(pose_of(k[1]), rigid_inverse(pose_of(k[0])));
            change = rigid_compose(jump, change);
        }
    }
    return change;
}

bool motion_rests(motion path, double from, double to) {
    return same_rigid(motion_at(path, from), motion_at(path, to));
}

vec3 motion_pivot(motion path) {
    for (uint32_t i = 0; i < path.count; i++) {
        if (turns(&path.keys[i])) {
            return path.keys[i].pivot;
        }
    }
    return (vec3){0, 0, 0};
}

twill_transform transform_of(rigid now, vec3 origin) {
    twill_transform out = {.rotation[3] = (float)now.rotation.w};
    store3(out.rotation, 0, now.rotation.v);
    store3(out.translation, 0, transform(now, origin));
    return out;
}
