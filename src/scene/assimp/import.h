/* Between the files that turn Assimp's scene into a mesh. */
#ifndef SCENE_IMPORT_H
#define SCENE_IMPORT_H

#include "scene/base/json.h"
#include "scene/mesh/rig.h"

#include <assimp/scene.h>

typedef struct import {
    context *ctx;
    pool *memory;
    pool scratch;
    const struct aiScene *file;
    const struct aiNode **nodes; /* in the rig's order */
    json_t *node_numbers;        /* by name */
    rig *skeleton;
} import;

/* NULL after a failure. Release it with aiReleaseImport. */
const struct aiScene *import_file(context *ctx, const char *path);

/* Fills `nodes`, `node_numbers` and the skeleton's nodes. */
bool import_nodes(import *in);
bool import_find_node(const import *in, const char *name, uint32_t *index);
bool import_animation(import *in, const char *name);
affine affine_of(const struct aiMatrix4x4 *m);

#endif
