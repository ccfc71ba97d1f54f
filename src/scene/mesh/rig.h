/* A tree of nodes, one animation of it, and the joints that a mesh hangs from. */
#ifndef SCENE_RIG_H
#define SCENE_RIG_H

#include "scene/mesh/mesh.h"
#include "scene/mesh/track.h"

/* The images of the three axes and of the origin. */
typedef struct affine {
    vec3 x, y, z, origin;
} affine;

#define NO_CHANGE ((affine){{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, 0}})

enum {
    TRANSLATION,
    ROTATION,
    SCALE,
    WEIGHTS,
    TRACKS
};

typedef struct rig_node {
    uint32_t parent; /* an earlier node; the root is its own */
    affine local;
    quat rotation; /* of `local`, for an animation that sets only its other parts */
    vec3 scale;
    uint32_t target_count; /* of its mesh's morph targets */
    const double *own_weights;
    double *weights; /* room for those of the pose */
    rig_track tracks[TRACKS];
} rig_node;

/* A run of vertices whose morph targets are animated. */
typedef struct rig_morph {
    uint32_t node, first_vertex, vertex_count;
    const float *base;
    const float *const *shifts; /* for each of the node's targets; NULL for one that moves none */
    affine place;               /* from those to the bound positions */
} rig_morph;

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
    rig_morph *morphs;
    uint32_t morph_count;
    float *bound_positions; /* of each vertex, morphed, before any joint moves it */
    bool playing;           /* or it keeps the pose that the file stores */
    double start, duration; /* s, of the keys */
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

/* Sixteen floats, column by column. */
static inline void store_matrix(float *matrix, affine m) {
    const vec3 columns[] = {m.x, m.y, m.z, m.origin};
    for (size_t k = 0; k < 4; k++) {
        store3(matrix + 4 * k, 0, columns[k]);
        matrix[4 * k + 3] = (float)(k == 3);
    }
}

/* b, then a. */
affine affine_compose(affine a, affine b);

affine affine_of_parts(vec3 translation, quat rotation, vec3 scale);

static inline bool affine_mirrors(affine m) {
    return dot(cross(m.x, m.y), m.z) < 0;
}

/* Splits off the scale along each axis. Shear is lost. */
rigid affine_split(affine m, vec3 *scale);

rig_node rig_node_of(uint32_t parent, affine local);

/* From now on rig_pose follows the tracks, with time 0 at their first key. */
bool rig_start_playing(context *ctx, rig *skeleton);

/* Writes a morph's vertices at its node's present weights. `positions` may be its base. */
void rig_blend(const rig_morph *morph, const rig_node *node, float *positions);

/* Fills `placed`, `skinning`, the weights and the morphed positions for a time. */
void rig_pose(const rig *skeleton, double time);

/* Where a vertex is, after rig_pose. */
vec3 rig_vertex(const mesh *shape, size_t vertex);

/* Sets the mesh's `rest`, after rig_pose for the pose that its `positions` are in. */
void rig_find_rest(pool *memory, mesh *shape);

#endif
