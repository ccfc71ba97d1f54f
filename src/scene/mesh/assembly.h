/* Makes one mesh of a file's nodes and their pieces, whatever the format. A reader calls these in
 * the order that they are declared. */
#ifndef SCENE_ASSEMBLY_H
#define SCENE_ASSEMBLY_H

#include "scene/mesh/rig.h"

typedef struct assembly_node {
    const char *name;
    bool has_mesh;
    bool chosen; /* set by assembly_choose */
    uint32_t depth;
} assembly_node;

typedef struct assembly {
    context *ctx;
    pool *memory; /* for what outlasts the reading */
    pool scratch;
    const mesh_request *request;
    mesh *out;
    rig *skeleton;
    assembly_node *nodes; /* beside the skeleton's */
} assembly;

/* A mesh of the file, on one node. */
typedef struct piece {
    uint32_t node;
    const char *name, *material;
    uint32_t file_mesh, file_primitive;
    uint32_t vertex_count, triangle_count;
    const float *positions;
    const float *uvs;   /* two for each vertex, with v up; or NULL */
    const float *paint; /* one for each vertex, or NULL */
    const uint32_t *triangles;
    bool mirrored; /* its winding is to be turned round */
} piece;

typedef bool asset_reader(assembly *a);
asset_reader read_gltf, read_with_assimp;

/* Runs a reader, first in a child process if the context asks for that. */
bool asset_load(pool *memory, asset_reader *read, const mesh_request *request, mesh *out);
bool survives_reading(assembly *a, asset_reader *read);

/* Nodes come level by level from the root. `name` must last as long as the assembly. */
bool assembly_add_node(assembly *a, rig_node node, const char *name, bool has_mesh);

/* Marks the nodes that the request names, and places every node as the file stores it. */
bool assembly_choose(assembly *a);

/* Finds the request's animation among `count` names, of which any may be empty. */
bool assembly_find_animation(assembly *a, const char *const *names, uint32_t count,
                             uint32_t *index);

/* Joints that were bound together are added in a row, with the index of the first as `skin`. */
bool assembly_add_joint(assembly *a, rig_joint joint);

/* Adds the vertices with no weights yet, and gives the number of the first. */
bool assembly_add_piece(assembly *a, const piece *p, uint32_t *first);

/* A vertex keeps its heaviest joints, as many as the mesh's `influences`. */
void assembly_add_weight(assembly *a, size_t vertex, uint32_t joint, float weight);

/* Scales the newest piece's weights to sum to 1. A vertex with none follows the piece's node. */
bool assembly_end_piece(assembly *a, const piece *p);

#endif
