/* The figure as a game has it: a skinned mesh, in closed parts that overlap. */
#include "cli/demo/figure.h"
#include "scene/mesh/rig.h"

/* A part is a row of ellipses with round ends. Each follows a bone, and by `share` its parent. */
typedef struct ring {
    vec3 centre;
    double wide, deep;
    int owner;
    double share;
} ring;

enum {
    AROUND = 14,
    CAP_RINGS = 3,
    MOST_RINGS = 8,
    TRUNK_PARTS = 2
};

/* The torso and the head; then the left arm, leg and foot. */
static const ring parts[][MOST_RINGS + 1] = {{{{0, 0.91, -0.005}, 0.155, 0.1, PELVIS, 0},
                                              {{0, 0.97, 0}, 0.143, 0.097, PELVIS, 0},
                                              {{0, 1.04, 0}, 0.118, 0.085, PELVIS, 0},
                                              {{0, 1.11, 0}, 0.116, 0.085, CHEST, 0.4},
                                              {{0, 1.2, 0.005}, 0.135, 0.1, CHEST, 0},
                                              {{0, 1.29, 0.008}, 0.152, 0.108, CHEST, 0},
                                              {{0, 1.375, 0}, 0.175, 0.08, CHEST, 0}},
                                             {{{0, 1.42, 0}, 0.048, 0.048, NECK, 0},
                                              {{0, 1.52, 0.008}, 0.042, 0.044, NECK, 0},
                                              {{0, 1.555, 0.025}, 0.058, 0.072, HEAD, 0},
                                              {{0, 1.6, 0.025}, 0.074, 0.088, HEAD, 0},
                                              {{0, 1.66, 0.018}, 0.08, 0.094, HEAD, 0}},
                                             {{{0.18, 1.37, 0.005}, 0.05, 0.05, UPPER_ARM, 0.3},
                                              {{0.205, 1.27, 0.01}, 0.043, 0.046, UPPER_ARM, 0},
                                              {{0.23, 1.16, 0.018}, 0.036, 0.038, UPPER_ARM, 0},
                                              {{0.24, 1.11, 0.02}, 0.034, 0.038, FOREARM, 0.5},
                                              {{0.255, 1.05, 0.03}, 0.036, 0.038, FOREARM, 0},
                                              {{0.295, 0.91, 0.06}, 0.024, 0.027, FOREARM, 0},
                                              {{0.31, 0.86, 0.07}, 0.026, 0.038, FOREARM, 0}},
                                             {{{0.075, 0.9, 0}, 0.078, 0.085, THIGH, 0.5},
                                              {{0.088, 0.78, 0.003}, 0.075, 0.08, THIGH, 0},
                                              {{0.098, 0.58, 0.008}, 0.056, 0.058, THIGH, 0},
                                              {{0.1, 0.5, 0.01}, 0.05, 0.056, SHIN, 0.5},
                                              {{0.1, 0.42, 0.002}, 0.051, 0.056, SHIN, 0},
                                              {{0.1, 0.33, -0.003}, 0.052, 0.058, SHIN, 0},
                                              {{0.1, 0.14, 0}, 0.032, 0.036, SHIN, 0},
                                              {{0.1, 0.07, 0}, 0.032, 0.036, SHIN, 0}},
                                             {{{0.1, 0.048, -0.01}, 0.038, 0.044, FOOT, 0},
                                              {{0.1, 0.04, 0.07}, 0.044, 0.037, FOOT, 0},
                                              {{0.1, 0.028, 0.15}, 0.04, 0.025, FOOT, 0}}};

/* Ring `row` of a part, counting those of its two caps. The outermost are single points. */
static ring ring_at(const ring *part, int count, vec3 along, int row) {
    int inner = (int)clamp(row - CAP_RINGS, 0, count - 1);
    double turns = 0.25 * (row - CAP_RINGS - inner) / CAP_RINGS;
    double shrink = fabs(turns) < 0.25 ? cos_turns(turns) : 0;
    ring r = part[inner];
    r.centre = add(r.centre, mul(along, lesser(r.wide, r.deep) * sin_turns(turns)));
    r.wide *= shrink;
    r.deep *= shrink;
    return r;
}

static void add_vertex(pool *memory, mesh *body, vec3 at, int owner, double share) {
    size_t v = body->vertex_count++;
    GROW(memory, body->positions, 3 * v + 3);
    GROW(memory, body->joints, 4 * v + 4);
    GROW(memory, body->weights, 4 * v + 4);
    store3(body->positions, v, at);
    for (size_t k = 0; k < 4; k++) {
        body->joints[4 * v + k] = (uint32_t)(k == 1 ? bone_at(owner).parent : owner);
        body->weights[4 * v + k] = (float)(k == 0 ? 1 - share : k == 1 ? share : 0);
    }
}

/* One with two corners at a pole has no area. */
static void add_triangle(pool *memory, mesh *body, uint32_t a, uint32_t b, uint32_t c) {
    if (a != b && b != c && c != a) {
        size_t first = 3 * (size_t)body->triangle_count++;
        GROW(memory, body->triangles, first + 3);
        body->triangles[first] = a;
        body->triangles[first + 1] = b;
        body->triangles[first + 2] = c;
    }
}

static void add_part(pool *memory, mesh *body, const ring *part, bool right) {
    int count = 0;
    while (part[count].wide > 0) {
        count++;
    }
    vec3 along = unit(sub(part[count - 1].centre, part[0].centre));
    vec3 side = across(along);
    vec3 front = cross(along, side);
    uint32_t last_first = 0;
    uint32_t last_size = 0;
    for (int row = 0; row < count + 2 * CAP_RINGS; row++) {
        ring r = ring_at(part, count, along, row);
        uint32_t first = body->vertex_count;
        uint32_t size = r.wide > 0 ? AROUND : 1;
        for (uint32_t i = 0; i < size; i++) {
            double turns =
                (right ? -1.0 : 1.0) * i / AROUND; /* so that a mirror keeps the winding */
            vec3 at = add(r.centre, add(mul(side, r.wide * cos_turns(turns)),
                                        mul(front, r.deep * sin_turns(turns))));
            at.x = right ? -at.x : at.x;
            add_vertex(memory, body, at, r.owner + (right ? SIDE_BONES : 0), r.share);
        }
        for (uint32_t i = 0; last_size > 0 && i < AROUND; i++) {
            uint32_t corner = last_first + i % last_size;
            uint32_t opposite = first + (i + 1) % size;
            add_triangle(memory, body, corner, last_first + (i + 1) % last_size, opposite);
            add_triangle(memory, body, corner, opposite, first + i % size);
        }
        last_first = first;
        last_size = size;
    }
}

/* Each bone's keys already take the bind pose to the world, so all hang from a still root. */
static rig_node node_of(pool *memory, motion path) {
    double *times = NEW(memory, double, path.count);
    float *places = NEW(memory, float, 3 * (size_t)path.count);
    float *turns = NEW(memory, float, 4 * (size_t)path.count);
    for (size_t k = 0; k < path.count; k++) {
        times[k] = path.keys[k].time;
        rigid pose = motion_at(path, times[k]);
        store3(places, k, pose.translation);
        store3(turns + 4 * k, 0, pose.rotation.v);
        turns[4 * k + 3] = (float)pose.rotation.w;
    }
    rig_node node = rig_node_of(0, NO_CHANGE);
    node.tracks[TRANSLATION] = (rig_track){times, places, path.count, 3, KEYS_LINEAR};
    node.tracks[ROTATION] = (rig_track){times, turns, path.count, 4, KEYS_LINEAR};
    return node;
}

const mesh *figure_mesh(scene *s, const motion paths[BONES]) {
    pool *memory = &s->memory;
    mesh *body = NEW(memory, mesh, 1);
    *body = (mesh){.name = "figure", .influences = 4};
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) {
        add_part(memory, body, parts[i], false);
        if (i >= TRUNK_PARTS) {
            add_part(memory, body, parts[i], true);
        }
    }
    rig *skeleton = NEW(memory, rig, 1);
    *skeleton = (rig){.nodes = NEW(memory, rig_node, BONES + 1),
                      .node_count = BONES + 1,
                      .joints = NEW(memory, rig_joint, BONES),
                      .joint_count = BONES,
                      .bound_positions = body->positions,
                      .playing = true,
                      .placed = NEW(memory, affine, BONES + 1),
                      .skinning = NEW(memory, affine, BONES)};
    skeleton->nodes[0] = rig_node_of(0, NO_CHANGE);
    for (uint32_t i = 0; i < BONES; i++) {
        skeleton->nodes[i + 1] = node_of(memory, paths[i]);
        skeleton->joints[i] = (rig_joint){i + 1, NO_CHANGE, 0};
    }
    body->rig = skeleton;
    return body;
}
