/* glTF, FBX and PLY, in a build that has Assimp. */
#ifndef CLI_ASSET_H
#define CLI_ASSET_H

#include "mesh/mesh.h"

bool asset_supported(void);
bool asset_load(pool *memory, const mesh_request *request, mesh *out);

#endif
