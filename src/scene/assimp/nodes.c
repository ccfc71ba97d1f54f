/* The node tree and one animation of it. */
#include "scene/assimp/import.h"
#include "scene/base/limits.h"

#include <string.h>

/* An animation repeats if its last pose is this near its first: each node's place, as a share of
 * the tree's size, and each node's axes. Otherwise it would jump, so its last pose is held. */
static const double loop_distance = 0.05;
static const double loop_turn = 0.35;

affine affine_of(const struct aiMatrix4x4 *m) {
    return (affine){
        {m->a1, m->b1, m->c1}, {m->a2, m->b2, m->c2}, {m->a3, m->b3, m->c3}, {m->a4, m->b4, m->c4}};
}

static void add_node(import *in, const struct aiNode *node, uint32_t parent) {
    rig *skeleton = in->skeleton;
    size_t index = skeleton->node_count++;
    GROW(in->memory, skeleton->nodes, index + 1);
    in->nodes = pool_grow(&in->scratch, (void *)in->nodes, index + 1, sizeof(struct aiNode *));
    skeleton->nodes[index] =
        (rig_node){.parent = parent, .local = affine_of(&node->mTransformation)};
    in->nodes[index] = node;
    if (!json_object_get(in->node_numbers, node->mName.data)) {
        set_member(in->ctx, in->node_numbers, node->mName.data, json_integer((json_int_t)index));
    }
}

/* Level by level, so that each node follows its parent. */
bool import_nodes(import *in) {
    rig *skeleton = in->skeleton;
    if (!in->file->mRootNode) {
        return refuse(in->ctx, "it has no scene");
    }
    add_node(in, in->file->mRootNode, 0);
    for (uint32_t i = 0, depth = 0; i < skeleton->node_count; depth++) {
        if (depth == MAX_NODE_NESTING) {
            return refuse(in->ctx, "its nodes nest deeper than the limit of %d", MAX_NODE_NESTING);
        }
        for (uint32_t level_end = skeleton->node_count; i < level_end; i++) {
            for (uint32_t k = 0; k < in->nodes[i]->mNumChildren; k++) {
                add_node(in, in->nodes[i]->mChildren[k], i);
            }
        }
    }
    skeleton->placed = NEW(in->memory, affine, skeleton->node_count);
    return true;
}

bool import_find_node(const import *in, const char *name, uint32_t *index) {
    json_t *number = json_object_get(in->node_numbers, name);
    *index = (uint32_t)json_integer_value(number);
    return number != NULL;
}

/* An exact match is best. FBX writes "Armature|Run" for the action "Run". */
static int likeness(const char *found, const char *wanted) {
    if (!strcmp(found, wanted)) {
        return 3;
    }
    const char *bar = strrchr(found, '|');
    return same_ignoring_case(found, wanted) ? 2 : bar && same_ignoring_case(bar + 1, wanted);
}

static const struct aiAnimation *find_animation(context *ctx, const struct aiScene *file,
                                                const char *name) {
    const struct aiAnimation *best = NULL;
    int best_likeness = 0;
    char known[MESSAGE_SIZE] = "";
    for (uint32_t i = 0; i < file->mNumAnimations; i++) {
        const struct aiAnimation *animation = file->mAnimations[i];
        char unnamed[32];
        (void)snprintf(unnamed, sizeof unnamed, "%u", i);
        const char *found = animation->mName.data[0] ? animation->mName.data : unnamed;
        if (likeness(found, name) > best_likeness) {
            best = animation;
            best_likeness = likeness(found, name);
        }
        list_name(known, found);
    }
    if (!best) {
        set_failure(ctx, "there is no animation \"%.80s\"; it has: %s", name,
                    known[0] ? known : "none");
    }
    return best;
}

static rig_track vector_track(pool *memory, const struct aiVectorKey *keys, uint32_t count) {
    rig_track track = {NEW(memory, rig_sample, count), count};
    for (uint32_t i = 0; i < count; i++) {
        struct aiVector3D v = keys[i].mValue;
        track.samples[i] = (rig_sample){keys[i].mTime, {{v.x, v.y, v.z}, 0}};
    }
    return track;
}

static rig_track rotation_track(pool *memory, const struct aiQuatKey *keys, uint32_t count) {
    rig_track track = {NEW(memory, rig_sample, count), count};
    for (uint32_t i = 0; i < count; i++) {
        struct aiQuaternion q = keys[i].mValue;
        track.samples[i] = (rig_sample){keys[i].mTime, {{q.x, q.y, q.z}, q.w}};
    }
    return track;
}

/* Turns ticks into seconds from the first key of any track that moves. */
static bool set_times(context *ctx, rig *skeleton, double ticks_per_second) {
    double first = HUGE_VAL;
    double last = -HUGE_VAL;
    bool finite = true;
    for (int pass = 0; pass < 2; pass++) {
        for (uint32_t n = 0; n < 3 * skeleton->node_count; n++) {
            const rig_node *node = &skeleton->nodes[n / 3];
            rig_track track = (rig_track[]){node->translation, node->rotation, node->scale}[n % 3];
            for (uint32_t i = 0; track.count > 1 && i < track.count; i++) {
                rig_sample *sample = &track.samples[i];
                finite = finite && isfinite(sample->time + norm(sample->value.v) + sample->value.w);
                if (pass == 0) {
                    first = lesser(first, sample->time);
                    last = greater(last, sample->time);
                } else {
                    sample->time = (sample->time - first) / ticks_per_second;
                }
            }
        }
    }
    skeleton->duration = greater(0, (last - first) / ticks_per_second);
    return finite || refuse(ctx, "its animation holds a value that is not finite");
}

static bool ends_as_it_starts(import *in) {
    const rig *skeleton = in->skeleton;
    affine *start = NEW(&in->scratch, affine, skeleton->node_count);
    bounds tree = EMPTY_BOUNDS;
    rig_pose(skeleton, 0);
    for (uint32_t i = 0; i < skeleton->node_count; i++) {
        start[i] = skeleton->placed[i];
        include_point(&tree, start[i].origin);
    }
    rig_pose(skeleton, skeleton->duration);
    for (uint32_t i = 0; i < skeleton->node_count; i++) {
        affine a = start[i];
        affine b = skeleton->placed[i];
        if (norm(sub(a.origin, b.origin)) > loop_distance * norm(sub(tree.high, tree.low)) ||
            norm(sub(unit(a.x), unit(b.x))) + norm(sub(unit(a.y), unit(b.y))) > loop_turn) {
            return false;
        }
    }
    return true;
}

bool import_animation(import *in, const char *name) {
    const struct aiAnimation *animation = find_animation(in->ctx, in->file, name);
    if (!animation) {
        return false;
    }
    for (uint32_t i = 0; i < animation->mNumChannels; i++) {
        const struct aiNodeAnim *channel = animation->mChannels[i];
        uint32_t index;
        if (channel && import_find_node(in, channel->mNodeName.data, &index)) {
            rig_node *node = &in->skeleton->nodes[index];
            node->translation =
                vector_track(in->memory, channel->mPositionKeys, channel->mNumPositionKeys);
            node->rotation =
                rotation_track(in->memory, channel->mRotationKeys, channel->mNumRotationKeys);
            node->scale = vector_track(in->memory, channel->mScalingKeys, channel->mNumScalingKeys);
        }
    }
    /* 25 is Assimp's own rate for a file that gives none. */
    if (!set_times(in->ctx, in->skeleton,
                   animation->mTicksPerSecond > 0 ? animation->mTicksPerSecond : 25)) {
        return false;
    }
    in->skeleton->repeats = ends_as_it_starts(in);
    return true;
}
