/* A tree of nodes, one animation of it, and the joints that a mesh hangs from. */
#ifndef SCENE_RIG_H
#define SCENE_RIG_H

#include "scene/mesh/mesh.h"

/* The images of the three axes and of the origin. */
typedef struct affine {
    vec3 x, y, z, origin;
} affine;

#define NO_CHANGE ((affine){{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, 0}})

typedef struct rig_sample {
    double time;
    quat value; /* a translation or a scale is in `v` */
} rig_sample;

typedef struct rig_track {
    rig_sample *samples;
    uint32_t count; /* 0 leaves the node's own value */
} rig_track;

typedef struct rig_node {
    uint32_t parent; /* an earlier node; the root is its own */
    affine local;
    rig_track translation, rotation, scale;
} rig_node;

typedef struct rig_joint {
    uint32_t node;
    affine bind;   /* from the bound positions to the node's space */
    uint32_t skin; /* joints that were bound together are neighbours, and share this number */
} rig_joint;

typedef struct rig {
    rig_node *nodes;
    uint32_t node_count;
    rig_joint *joints;
    uint32_t joint_count;
    float *bound_positions; /* of each vertex, before any joint moves it */
    double duration;        /* s */
    bool repeats;           /* or its last pose is held */
    affine *placed;         /* room for each node's transform */
    affine *skinning;       /* room for each joint's */
} rig;

static inline vec3 affine_direction(affine m, vec3 d) {
    return add(add(mul(m.x, d.x), mul(m.y, d.y)), mul(m.z, d.z));
}

static inline vec3 affine_point(affine m, vec3 p) {
    return add(affine_direction(m, p), m.origin);
}

/* b, then a. */
affine affine_compose(affine a, affine b);

/* Splits off the scale along each axis. Shear is lost. */
rigid affine_split(affine m, vec3 *scale);

/* Fills `placed` and `skinning` for a time. */
void rig_pose(const rig *skeleton, double time);

/* Where a vertex is, after rig_pose. */
vec3 rig_vertex(const mesh *shape, size_t vertex);

/* Sets the mesh's `rest`, after rig_pose for the pose that its `positions` are in. */
void rig_find_rest(pool *memory, mesh *shape);

#endif
