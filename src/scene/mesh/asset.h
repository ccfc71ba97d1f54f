/* glTF, FBX and PLY, in a build that has Assimp. */
#ifndef SCENE_ASSET_H
#define SCENE_ASSET_H

#include "scene/mesh/mesh.h"

bool asset_supported(void);
bool asset_load(pool *memory, const mesh_request *request, mesh *out);

#endif
