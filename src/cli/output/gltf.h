/* Builds a binary glTF file: its JSON in memory, and its buffer in the output's spool. */
#ifndef CLI_GLTF_H
#define CLI_GLTF_H

#include "cli/output/output.h"
#include "scene/gltf/document.h"

/* An input that materials come from. */
typedef struct gltf_source {
    struct gltf_source *next;
    document doc;
    json_t *copied; /* the output's index, by a key such as "images 3" */
} gltf_source;

typedef struct gltf {
    output *out;
    json_t *root;
    uint64_t buffer_size;
    bool failed;   /* a write did; the failure's text says which */
    context *told; /* of warnings */
    gltf_source *sources;
    uint32_t depth; /* of the value being copied from one */
    struct gltf_bodies *bodies;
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
int gltf_bytes(gltf *g, bytes data);

/* Adds a node under node 0, which turns the scene upright. */
int gltf_child(gltf *g, json_t *node);

/* An input, which is opened once. NULL after a failure. */
document *gltf_input(gltf *g, const char *path);

/* Copies a material of an open input, with its textures. GLTF_NONE if it cannot. */
int gltf_copy_material(gltf *g, const char *path, const json_t *index, bool two_sided);

/* Some of a surface's vertices and triangles, as one primitive. */
typedef struct slice {
    uint32_t first_vertex, vertex_count, first_triangle, triangle_count;
    json_t *primitive, *attributes;
} slice;

typedef struct sliced {
    slice *slices;
    uint32_t count;
} sliced;

typedef struct looks {
    bool cloth;     /* it is seen from both sides, and is smooth */
    bool materials; /* keep the input's */
    bool colors;    /* and its vertex colours */
} looks;

/* Writes the triangles, materials and UVs. `shape` is the mesh that the surface shows, or NULL. */
sliced gltf_slices(gltf *g, surface *face, const mesh *shape, looks style);

/* Writes a slice's share of `values`, which has `width` floats for each of the surface's vertices.
 */
void gltf_attribute(gltf *g, const slice *s, json_t *attributes, const char *name,
                    const float *values, uint32_t width);
void gltf_add_target(slice *s, json_t *target);

/* Adds a mesh of the slices, with some of their morph targets. */
int gltf_mesh(gltf *g, const char *name, sliced cut, uint32_t first_target, uint32_t target_count);

/* Animates a node's property with the values of one accessor at the times of another. */
void gltf_channel(gltf *g, int node, const char *property, int times, int values, bool stepped);

/* glTF wants a unit normal at every vertex, even one that is in no triangle. */
void gltf_fill_normals(surface *face);

/* `count` frames from `first_frame`. */
typedef struct timeline {
    const scene *s;
    double first_frame;
    uint32_t count;
    int times; /* the accessor */
} timeline;

/* Sets a node's property, and animates it if its `width` values change from frame to frame. */
void gltf_property(gltf *g, int node, const char *name, const float *values, uint32_t width,
                   const timeline *line);

/* Shows a node between two times, or from the first on if it `stays`. */
void gltf_show_during(gltf *g, int node, float from, float until, bool stays);

/* Adds the colliders but for planes. */
void gltf_colliders(gltf *g, const stage *set, const timeline *line);

/* As an output's own three stages. */
bool gltf_begin_bodies(gltf *g, const scene *s);
bool gltf_sample_bodies(gltf *g, stage *set, const simulation *sim);
bool gltf_finish_bodies(gltf *g, const simulation *sim, const timeline *line);

bool gltf_write(gltf *g);

#endif
