#include "scene/mesh/rig.h"

#include <string.h>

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
    double hand = affine_mirrors(m) ? -1 : 1;
    *scale = (vec3){hand * norm(m.x), norm(m.y), norm(m.z)};
    return (rigid){rotation_of(mul(unit(m.x), hand), unit(m.y), unit(m.z)), m.origin};
}

affine affine_of_parts(vec3 translation, quat rotation, vec3 scale) {
    return (affine){rotate(rotation, (vec3){scale.x, 0, 0}),
                    rotate(rotation, (vec3){0, scale.y, 0}),
                    rotate(rotation, (vec3){0, 0, scale.z}), translation};
}

rig_node rig_node_of(uint32_t parent, affine local) {
    rig_node node = {.parent = parent, .local = local};
    node.rotation = affine_split(local, &node.scale).rotation;
    return node;
}

static vec3 vector_at(const rig_track *track, double time, vec3 otherwise) {
    double v[3] = {otherwise.x, otherwise.y, otherwise.z};
    if (track->count > 0) {
        track_numbers(track, time, v);
    }
    return (vec3){v[0], v[1], v[2]};
}

static affine local_at(const rig_node *node, double time) {
    const rig_track *tracks = node->tracks;
    if (!tracks[TRANSLATION].count && !tracks[ROTATION].count && !tracks[SCALE].count) {
        return node->local;
    }
    return affine_of_parts(vector_at(&tracks[TRANSLATION], time, node->local.origin),
                           tracks[ROTATION].count ? track_rotation(&tracks[ROTATION], time)
                                                  : node->rotation,
                           vector_at(&tracks[SCALE], time, node->scale));
}

void rig_blend(const rig_morph *morph, const rig_node *node, float *positions) {
    memmove(positions, morph->base, 3 * (size_t)morph->vertex_count * sizeof(float));
    for (uint32_t t = 0; t < node->target_count; t++) {
        const float *shift = node->weights[t] != 0 ? morph->shifts[t] : NULL;
        for (size_t k = 0; shift && k < 3 * (size_t)morph->vertex_count; k++) {
            positions[k] = (float)(positions[k] + node->weights[t] * shift[k]);
        }
    }
    for (uint32_t v = 0; v < morph->vertex_count; v++) {
        store3(positions, v, affine_point(morph->place, load3(positions, v)));
    }
}

void rig_pose(const rig *skeleton, double time) {
    time = skeleton->repeats && skeleton->duration > 0 ? fmod(time, skeleton->duration) : time;
    time += skeleton->start;
    for (uint32_t i = 0; i < skeleton->node_count; i++) {
        const rig_node *node = &skeleton->nodes[i];
        affine local = skeleton->playing ? local_at(node, time) : node->local;
        skeleton->placed[i] = i ? affine_compose(skeleton->placed[node->parent], local) : local;
        if (skeleton->playing && node->tracks[WEIGHTS].count > 0) {
            track_numbers(&node->tracks[WEIGHTS], time, node->weights);
        } else if (node->target_count > 0) {
            memcpy(node->weights, node->own_weights, node->target_count * sizeof(double));
        }
    }
    for (uint32_t i = 0; i < skeleton->morph_count; i++) {
        const rig_morph *morph = &skeleton->morphs[i];
        rig_blend(morph, &skeleton->nodes[morph->node],
                  skeleton->bound_positions + 3 * (size_t)morph->first_vertex);
    }
    for (uint32_t i = 0; i < skeleton->joint_count; i++) {
        const rig_joint *joint = &skeleton->joints[i];
        skeleton->skinning[i] = affine_compose(skeleton->placed[joint->node], joint->bind);
    }
}

vec3 rig_vertex(const mesh *shape, size_t vertex) {
    vec3 bound = load3(shape->rig->bound_positions, vertex);
    vec3 sum = {0, 0, 0};
    for (size_t k = shape->influences * vertex; k < shape->influences * (vertex + 1); k++) {
        vec3 moved = affine_point(shape->rig->skinning[shape->joints[k]], bound);
        sum = add(sum, mul(moved, shape->weights[k]));
    }
    return sum;
}

/* An animation repeats if its last pose is this near its first: each node's place, as a share of
 * the tree's size; its axes; and its scale and morph weights. Otherwise it would jump, so its last
 * pose is held. */
static const double loop_distance = 0.05;
static const double loop_turn = 0.35;
static const double loop_share = 0.1;

static bool same_length(vec3 a, vec3 b) {
    return fabs(norm(a) - norm(b)) <= loop_share * greater(norm(a), norm(b));
}

static bool weights_return(pool *scratch, const rig *skeleton, const rig_node *node) {
    const rig_track *track = &node->tracks[WEIGHTS];
    if (track->count == 0) {
        return true;
    }
    double *first = NEW(scratch, double, track->width);
    track_numbers(track, skeleton->start, first);
    bool same = true;
    for (uint32_t t = 0; t < track->width; t++) {
        same = same && fabs(first[t] - node->weights[t]) <= loop_share;
    }
    return same;
}

/* It judges every node, so that a garment and its body from one file agree. */
static bool ends_as_it_starts(pool *scratch, const rig *skeleton) {
    affine *start = NEW(scratch, affine, skeleton->node_count);
    bounds tree = EMPTY_BOUNDS;
    rig_pose(skeleton, 0);
    for (uint32_t i = 0; i < skeleton->node_count; i++) {
        start[i] = skeleton->placed[i];
        include_point(&tree, start[i].origin);
    }
    rig_pose(skeleton, skeleton->duration);
    bool same = true;
    for (uint32_t i = 0; same && i < skeleton->node_count; i++) {
        affine a = start[i];
        affine b = skeleton->placed[i];
        same = norm(sub(a.origin, b.origin)) <= loop_distance * norm(sub(tree.high, tree.low)) &&
               norm(sub(unit(a.x), unit(b.x))) + norm(sub(unit(a.y), unit(b.y))) <= loop_turn &&
               same_length(a.x, b.x) && same_length(a.y, b.y) && same_length(a.z, b.z) &&
               weights_return(scratch, skeleton, &skeleton->nodes[i]);
    }
    return same;
}

bool rig_start_playing(context *ctx, rig *skeleton) {
    double first = HUGE_VAL;
    double last = -HUGE_VAL;
    for (size_t k = 0; k < TRACKS * (size_t)skeleton->node_count; k++) {
        const rig_track *track = &skeleton->nodes[k / TRACKS].tracks[k % TRACKS];
        if (!track_is_finite(track)) {
            return refuse(ctx, "its animation holds a value that is not finite");
        }
        if (track->count > 1) {
            first = lesser(first, track->times[0]);
            last = greater(last, track->times[track->count - 1]);
        }
    }
    skeleton->start = first <= last ? first : 0;
    skeleton->duration = greater(0, last - first);
    skeleton->playing = true;
    pool scratch = pool_in(ctx);
    skeleton->repeats = ends_as_it_starts(&scratch, skeleton);
    pool_free(&scratch);
    return true;
}
