#include "scene/base/context.h"
#include "scene/mesh/asset.h"

bool asset_supported(void) {
    return false;
}

bool asset_load(pool *memory, const mesh_request *request, mesh *out) {
    (void)request;
    (void)out;
    return refuse(
        memory->ctx,
        "this build reads only OBJ: install Assimp and build again for glTF, FBX and PLY");
}
