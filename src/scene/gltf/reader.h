/* Between the files that turn a glTF document into a mesh. */
#ifndef SCENE_GLTF_READER_H
#define SCENE_GLTF_READER_H

#include "scene/gltf/document.h"
#include "scene/mesh/assembly.h"

typedef struct gltf_reader {
    context *ctx;
    assembly *a;
    document *doc;
    const json_t **nodes;   /* in the rig's order; NULL for a root that the file does not have */
    uint32_t *rig_numbers;  /* of each of the file's nodes, plus 1; 0 for one outside the scene */
    uint32_t *first_joints; /* of each of the file's skins, plus 1; 0 until it is used */
} gltf_reader;

/* read_gltf, for a document that is open. */
bool read_document(assembly *a, document *doc);

bool read_gltf_nodes(gltf_reader *r);
bool read_gltf_animation(gltf_reader *r);
bool read_gltf_pieces(gltf_reader *r);

/* An item's name, or else its place, such as "nodes[3]". */
const char *name_or_place(pool *memory, const json_t *item, const char *list, const json_t *index);

/* Of sixteen numbers, column by column. */
#define AFFINE_IN(m)                                                                               \
    ((affine){{(m)[0], (m)[1], (m)[2]},                                                            \
              {(m)[4], (m)[5], (m)[6]},                                                            \
              {(m)[8], (m)[9], (m)[10]},                                                           \
              {(m)[12], (m)[13], (m)[14]}})

#endif
