/* Between the files that turn Assimp's scene into a mesh. */
#ifndef CLI_IMPORT_H
#define CLI_IMPORT_H

#include "base/message.h"
#include "mesh/rig.h"

#include <assimp/scene.h>
#include <jansson.h>

typedef struct import {
    pool *memory;
    pool scratch;
    const struct aiScene *file;
    const struct aiNode **nodes; /* in the rig's order */
    json_t *node_numbers;        /* by name */
    rig *skeleton;
} import;

/* NULL after a failure. Release it with aiReleaseImport. */
const struct aiScene *import_file(const char *path);

/* Fills `nodes`, `node_numbers` and the skeleton's nodes. */
bool import_nodes(import *in);
bool import_find_node(const import *in, const char *name, uint32_t *index);
bool import_animation(import *in, const char *name);
affine affine_of(const struct aiMatrix4x4 *m);

#endif
