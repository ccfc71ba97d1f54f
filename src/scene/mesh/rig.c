#include "scene/mesh/rig.h"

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

static affine affine_inverse(affine m) {
    double share = 1 / dot(m.x, cross(m.y, m.z));
    vec3 a = mul(cross(m.y, m.z), share);
    vec3 b = mul(cross(m.z, m.x), share);
    vec3 c = mul(cross(m.x, m.y), share);
    affine back = {{a.x, b.x, c.x}, {a.y, b.y, c.y}, {a.z, b.z, c.z}, {0, 0, 0}};
    back.origin = mul(affine_direction(back, m.origin), -1);
    return back;
}

/* In the bind pose all of a skin's joints have one transform. It is taken from the joint nearest
 * the root, which has the file's units and axes, or from a joint that an earlier skin has placed,
 * so that the seams between skins stay closed. */
static void pose_as_bound(context *ctx, const rig *skeleton) {
    pool scratch = pool_in(ctx);
    bool *settled = NEW(&scratch, bool, skeleton->node_count);
    const rig_joint *joints = skeleton->joints;
    for (uint32_t first = 0, end = 0; first < skeleton->joint_count; first = end) {
        rig_joint anchor = joints[first];
        for (; end < skeleton->joint_count && joints[end].skin == anchor.skin; end++) {
            uint32_t node = joints[end].node;
            if (settled[node] == settled[anchor.node] ? node < anchor.node : settled[node]) {
                anchor = joints[end];
            }
        }
        affine whole = affine_compose(skeleton->placed[anchor.node], anchor.bind);
        for (uint32_t i = first; i < end; i++) {
            skeleton->skinning[i] = whole;
            if (!settled[joints[i].node]) {
                skeleton->placed[joints[i].node] =
                    affine_compose(whole, affine_inverse(joints[i].bind));
                settled[joints[i].node] = true;
            }
        }
    }
    pool_free(&scratch);
}

/* Files round their matrices, so a pose this near the bind pose in every edge's length is it. */
static const double same_length = 1e-3;

void rig_find_rest(pool *memory, mesh *shape) {
    float *rest = NEW(memory, float, 3 * (size_t)shape->vertex_count);
    pose_as_bound(memory->ctx, shape->rig);
    for (uint32_t v = 0; v < shape->vertex_count; v++) {
        vec3 p = rig_vertex(shape, v);
        if (!(norm(p) <= TWILL_MAX_COORDINATE)) {
            return; /* a bind matrix with no inverse has no bind pose */
        }
        store3(rest, v, p);
    }
    for (size_t k = 0; k < 3 * (size_t)shape->triangle_count && !shape->rest; k++) {
        uint32_t a = shape->triangles[k];
        uint32_t b = shape->triangles[k % 3 == 2 ? k - 2 : k + 1];
        double bound = norm(sub(load3(rest, a), load3(rest, b)));
        double posed = norm(sub(load3(shape->positions, a), load3(shape->positions, b)));
        shape->rest = fabs(posed - bound) > same_length * bound ? rest : NULL;
    }
}
