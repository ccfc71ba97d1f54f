/* Builds a binary glTF file: its JSON in memory, and its buffer in the output's spool. */
#ifndef CLI_GLTF_H
#define CLI_GLTF_H

#include "cli/output/output.h"

#include <jansson.h>

typedef struct gltf {
    output *out;
    json_t *root;
    uint64_t buffer_size;
    bool failed; /* a write did; the failure's text says which */
} gltf;

enum {
    GLTF_NONE = -1,
    GLTF_SHORT = 5123,
    GLTF_INDEX = 5125,
    GLTF_FLOAT = 5126,
    GLTF_VERTEX_DATA = 34962,
    GLTF_TRIANGLE_DATA = 34963
};

typedef struct gltf_array {
    const void *data; /* 32-bit words; two shorts to a word */
    size_t count;     /* of elements */
    uint32_t width;   /* components in each: 1, 2, 3, 4 or 16 */
    int component;
    int target;  /* or 0 */
    bool ranged; /* give the least and most of each component */
} gltf_array;

/* Takes `item` into the top-level list of that name, and returns its index. */
int gltf_add(gltf *g, const char *list, json_t *item);
json_t *gltf_item(const gltf *g, const char *list, int index);

/* Each writes the data and returns the index of what describes it. */
int gltf_view(gltf *g, const void *words, size_t count, int target);
int gltf_accessor(gltf *g, gltf_array array);
int gltf_positions(gltf *g, const float *positions, size_t count);
int gltf_directions(gltf *g, const float *directions, size_t count);

/* Adds a node under node 0, which turns the scene upright. */
int gltf_child(gltf *g, json_t *node);

/* Adds a mesh of one primitive, with these attributes and the surface's triangles and colour. */
int gltf_mesh(gltf *g, const surface *face, json_t *attributes);

/* Animates a node's property with the values of one accessor at the times of another. */
void gltf_channel(gltf *g, int node, const char *property, int times, int values);

/* glTF wants a unit normal at every vertex, even one that is in no triangle. */
void gltf_fill_normals(surface *face);

/* Adds the colliders but for planes, at `count` frames from `first_frame`. */
void gltf_colliders(gltf *g, const stage *set, double first_frame, uint32_t count, int times);

bool gltf_write(gltf *g);

#endif
