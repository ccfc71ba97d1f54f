#include "scene/mesh/mesh.h"

#include "scene/base/context.h"
#include "scene/base/file.h"
#include "scene/base/limits.h"
#include "scene/mesh/assembly.h"

#include <string.h>

const char *mesh_formats(void) {
#ifdef TWILL_HAS_ASSIMP
    return ".obj .glb .gltf .fbx .ply";
#else
    return ".obj .glb .gltf";
#endif
}

static bool load_obj(pool *memory, const mesh_request *request, mesh *out) {
    if (request->nodes || request->without || request->animation) {
        return refuse(memory->ctx, "%s: an OBJ file has no nodes or animations", request->path);
    }
    pool scratch = pool_in(memory->ctx);
    bytes text;
    bool ok = file_read(&scratch, request->path, MAX_MESH_BYTES, &text) &&
              ((text_decode(&scratch, &text) && obj_parse(memory, text, out)) ||
               refuse_in(memory->ctx, "%s", request->path));
    pool_free(&scratch);
    return ok;
}

static const char *stem(pool *memory, const char *path) {
    const char *slash = strrchr(path, '/');
    char *name = pool_text(memory, slash ? slash + 1 : path);
    char *dot = strrchr(name, '.');
    if (dot) {
        *dot = 0;
    }
    return name;
}

bool mesh_load(pool *memory, const mesh_request *request, mesh *out) {
    const char *path = request->path;
    bool one_node = request->nodes && request->nodes[0] && !request->nodes[1];
    *out = (mesh){.name = one_node ? pool_text(memory, request->nodes[0]) : stem(memory, path)};
    if (has_extension(path, ".obj")) {
        return load_obj(memory, request, out);
    }
    if (!file_check(memory->ctx, path, MAX_MESH_BYTES)) {
        return false;
    }
    if (has_extension(path, ".glb") || has_extension(path, ".gltf")) {
        return asset_load(memory, read_gltf, request, out) || refuse_in(memory->ctx, "%s", path);
    }
    if (has_extension(path, ".fbx") || has_extension(path, ".ply")) {
#ifdef TWILL_HAS_ASSIMP
        return asset_load(memory, read_with_assimp, request, out) ||
               refuse_in(memory->ctx, "%s", path);
#else
        return refuse(memory->ctx, "%s: install Assimp and build again to read FBX and PLY", path);
#endif
    }
    return refuse(memory->ctx, "%s: a mesh's name must end in one of: %s", path, mesh_formats());
}

bool part_is_named(const mesh_part *part, const char *name) {
    return name[0] && (!strcmp(part->object, name) || !strcmp(part->group, name) ||
                       !strcmp(part->material, name));
}

vec3 mesh_centre(const mesh *shape, const float *positions) {
    vec3 moment = {0, 0, 0};
    double total = 0;
    for (size_t t = 0; t < shape->triangle_count; t++) {
        const uint32_t *corners = &shape->triangles[3 * t];
        double area = norm(area_vector(positions, corners));
        for (size_t k = 0; k < 3; k++) {
            moment = add(moment, mul(load3(positions, corners[k]), area));
        }
        total += 3 * area;
    }
    for (uint32_t k = 0, first = 0; k < shape->line_count; first += shape->lines[k++]) {
        for (uint32_t v = first + 1; v < first + shape->lines[k]; v++) {
            double length = norm(sub(load3(positions, v), load3(positions, v - 1)));
            moment = add(moment, mul(add(load3(positions, v), load3(positions, v - 1)), length));
            total += 2 * length;
        }
    }
    return total > 0 ? mul(moment, 1 / total) : moment;
}
