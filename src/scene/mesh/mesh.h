/* A triangle mesh, in its file's vertex order. */
#ifndef SCENE_MESH_H
#define SCENE_MESH_H

#include "scene/base/text.h"
#include "scene/base/vector.h"

#include <twill/twill.h>

/* A run of triangles, up to the next part's first, and the names that the file gives it. */
typedef struct mesh_part {
    uint32_t first_triangle;
    const char *object, *group, *material; /* "" for none */
    uint32_t first_vertex, vertex_count;   /* that are its alone, in a file with nodes */
    uint32_t file_mesh, file_primitive;    /* where a glTF file has it */
} mesh_part;

typedef struct mesh {
    const char *name;
    float *positions;
    float *rest; /* a skinned mesh's bind pose, if `positions` is another shape; or NULL */
    uint32_t vertex_count;
    uint32_t *triangles;
    uint32_t triangle_count;
    uint32_t *lines; /* of a rope, which has no triangles: how many vertices each has; or NULL */
    uint32_t line_count;
    float *uvs;   /* six for each triangle, or NULL */
    float *paint; /* the red of each vertex's colour, 0 to 1, or NULL */
    mesh_part *parts;
    uint32_t part_count;
    twill_stitch *stitches;
    uint32_t stitch_count;
    const struct rig *rig; /* what animates it, or NULL */
    uint32_t influences;   /* joints for each vertex, with a rig: a multiple of 4 */
    uint32_t *joints;
    float *weights;
    const char *gltf_path;   /* of the glTF file that has its materials, or NULL */
    const char **side_files; /* that file's buffers and images */
    uint32_t side_file_count;
} mesh;

static inline const float *rest_positions(const mesh *shape) {
    return shape->rest ? shape->rest : shape->positions;
}

/* What to take from a file that holds nodes and animations. */
typedef struct mesh_request {
    const char *path;
    const char *const *nodes;   /* ends with NULL; NULL for all */
    const char *const *without; /* ends with NULL; NULL for none */
    const char *animation;      /* or NULL */
    bool may_be_empty;
} mesh_request;

/* Reads any format, by its extension. A failure names the file. */
bool mesh_load(pool *memory, const mesh_request *request, mesh *out);
const char *mesh_formats(void);

/* Changes `text` as it reads. A failure names the line. */
bool obj_parse(pool *memory, bytes text, mesh *out);

/* Splits a polygon, which may be concave, into count - 2 triangles of its corners' numbers. */
bool polygon_split(context *ctx, const float *positions, const uint32_t *vertices, uint32_t count,
                   uint32_t *corners);

/* A flat grid from `corner`. Vertex (i, j) is j * columns + i, and the UVs are in metres. */
mesh *mesh_grid(pool *memory, uint32_t columns, uint32_t rows, vec3 corner, vec3 width,
                vec3 length);

/* Rings about the origin in y = 0. Ring k has 6k vertices. */
mesh *mesh_disc(pool *memory, double radius, uint32_t rings);

/* Twice the area of a triangle, along its normal. */
static inline vec3 area_vector(const float *positions, const uint32_t *triangle) {
    vec3 a = load3(positions, triangle[0]);
    return cross(sub(load3(positions, triangle[1]), a), sub(load3(positions, triangle[2]), a));
}

bool part_is_named(const mesh_part *part, const char *name);

/* The centre of the area, or of a rope's length. */
vec3 mesh_centre(const mesh *shape, const float *positions);

#endif
