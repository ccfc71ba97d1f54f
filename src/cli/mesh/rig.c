#include "mesh/rig.h"

affine affine_compose(affine a, affine b) {
    return (affine){affine_direction(a, b.x), affine_direction(a, b.y), affine_direction(a, b.z),
                    affine_point(a, b.origin)};
}

/* Each candidate is the quaternion times one of its own parts. The longest has the least error. */
static quat rotation_of(vec3 x, vec3 y, vec3 z) {
    const quat candidates[4] = {{{1 + x.x - y.y - z.z, x.y + y.x, z.x + x.z}, y.z - z.y},
                                {{x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y}, z.x - x.z},
                                {{z.x + x.z, y.z + z.y, 1 - x.x - y.y + z.z}, x.y - y.x},
                                {{y.z - z.y, z.x - x.z, x.y - y.x}, 1 + x.x + y.y + z.z}};
    quat best = {{0, 0, 0}, 0};
    for (int i = 0; i < 4; i++) {
        quat q = candidates[i];
        if (dot(q.v, q.v) + q.w * q.w > dot(best.v, best.v) + best.w * best.w) {
            best = q;
        }
    }
    return quat_unit(best);
}

rigid affine_split(affine m, vec3 *scale) {
    double hand = dot(cross(m.x, m.y), m.z) < 0 ? -1 : 1;
    *scale = (vec3){hand * norm(m.x), norm(m.y), norm(m.z)};
    return (rigid){rotation_of(mul(unit(m.x), hand), unit(m.y), unit(m.z)), m.origin};
}

/* Finds the samples on each side of `time`, and returns how far it is between them. */
static double bracket(rig_track track, double time, quat *before, quat *after) {
    uint32_t low = 0;
    uint32_t high = track.count - 1;
    while (high - low > 1) {
        uint32_t half = low + (high - low) / 2;
        *(track.samples[half].time <= time ? &low : &high) = half;
    }
    *before = track.samples[low].value;
    *after = track.samples[high].value;
    double span = track.samples[high].time - track.samples[low].time;
    return span > 0 ? clamp((time - track.samples[low].time) / span, 0, 1) : 0;
}

static vec3 vector_at(rig_track track, double time, vec3 otherwise) {
    if (track.count == 0) {
        return otherwise;
    }
    quat before;
    quat after;
    double t = bracket(track, time, &before, &after);
    return lerp(before.v, after.v, t);
}

static affine local_at(const rig_node *node, double time) {
    if (!node->translation.count && !node->rotation.count && !node->scale.count) {
        return node->local;
    }
    vec3 scale;
    quat q = affine_split(node->local, &scale).rotation;
    if (node->rotation.count) {
        quat after;
        double t = bracket(node->rotation, time, &q, &after);
        q = slerp(quat_unit(q), quat_unit(after), t);
    }
    scale = vector_at(node->scale, time, scale);
    return (affine){rotate(q, (vec3){scale.x, 0, 0}), rotate(q, (vec3){0, scale.y, 0}),
                    rotate(q, (vec3){0, 0, scale.z}),
                    vector_at(node->translation, time, node->local.origin)};
}

void rig_pose(const rig *skeleton, double time) {
    time = skeleton->repeats && skeleton->duration > 0 ? fmod(time, skeleton->duration) : time;
    for (uint32_t i = 0; i < skeleton->node_count; i++) {
        const rig_node *node = &skeleton->nodes[i];
        affine local = local_at(node, time);
        skeleton->placed[i] = i ? affine_compose(skeleton->placed[node->parent], local) : local;
    }
    for (uint32_t i = 0; i < skeleton->joint_count; i++) {
        const rig_joint *joint = &skeleton->joints[i];
        skeleton->skinning[i] = affine_compose(skeleton->placed[joint->node], joint->bind);
    }
}

vec3 rig_vertex(const mesh *shape, size_t vertex) {
    vec3 bound = load3(shape->rig->bound_positions, vertex);
    vec3 sum = {0, 0, 0};
    for (size_t k = 4 * vertex; k < 4 * vertex + 4; k++) {
        vec3 moved = affine_point(shape->rig->skinning[shape->joints[k]], bound);
        sum = add(sum, mul(moved, shape->weights[k]));
    }
    return sum;
}
