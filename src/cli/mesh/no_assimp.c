#include "base/message.h"
#include "mesh/asset.h"

bool asset_supported(void) {
    return false;
}

bool asset_load(pool *memory, const mesh_request *request, mesh *out) {
    (void)memory;
    (void)request;
    (void)out;
    return fail("this build reads only OBJ: install Assimp and build again for glTF, FBX and PLY");
}
