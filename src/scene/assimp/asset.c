/* The chosen nodes' meshes become one mesh, in the pose that the file stores. */
#include "scene/mesh/asset.h"

#include "scene/assimp/import.h"
#include "scene/base/limits.h"

#include <assimp/cimport.h>
#include <assimp/material.h>
#include <string.h>

bool asset_supported(void) {
    return true;
}

static bool mark_node(const import *in, const char *name, bool *marks) {
    uint32_t index;
    if (import_find_node(in, name, &index)) {
        marks[index] = true;
        return true;
    }
    char known[MESSAGE_SIZE] = "";
    for (uint32_t i = 0; i < in->skeleton->node_count; i++) {
        if (same_ignoring_case(in->nodes[i]->mName.data, name)) {
            marks[i] = true;
            return true;
        }
        if (in->nodes[i]->mNumMeshes > 0) {
            list_name(known, in->nodes[i]->mName.data);
        }
    }
    return refuse(in->ctx, "there is no node \"%.80s\"; those with a mesh are: %s", name, known);
}

/* A named node brings all that hang from it. NULL after a failure. */
static bool *mark_nodes(import *in, const char *const *names, bool all_if_unnamed) {
    bool *marks = NEW(&in->scratch, bool, in->skeleton->node_count);
    marks[0] = !names && all_if_unnamed;
    for (; names && *names; names++) {
        if (!mark_node(in, *names, marks)) {
            return NULL;
        }
    }
    for (uint32_t i = 1; i < in->skeleton->node_count; i++) {
        marks[i] |= marks[in->skeleton->nodes[i].parent];
    }
    return marks;
}

static uint32_t add_joint(import *in, uint32_t node, affine bind, uint32_t skin) {
    rig *skeleton = in->skeleton;
    GROW(in->memory, skeleton->joints, (size_t)skeleton->joint_count + 1);
    skeleton->joints[skeleton->joint_count] = (rig_joint){node, bind, skin};
    return skeleton->joint_count++;
}

/* A vertex keeps its four heaviest joints. */
static void add_weight(mesh *out, size_t vertex, uint32_t joint, float weight) {
    size_t slot = 4 * vertex;
    for (size_t k = 4 * vertex; k < 4 * vertex + 4; k++) {
        if (out->weights[k] > 0 && out->joints[k] == joint) {
            out->weights[k] += weight;
            return;
        }
        slot = out->weights[k] < out->weights[slot] ? k : slot;
    }
    if (weight > out->weights[slot]) {
        out->joints[slot] = joint;
        out->weights[slot] = weight;
    }
}

/* A vertex with no weights follows its mesh's own node. */
static bool add_skin(import *in, const struct aiMesh *piece, uint32_t node, mesh *out) {
    size_t first = out->vertex_count;
    uint32_t skin = in->skeleton->joint_count;
    for (uint32_t b = 0; b < piece->mNumBones; b++) {
        const struct aiBone *bone = piece->mBones[b];
        uint32_t bone_node;
        if (!import_find_node(in, bone->mName.data, &bone_node)) {
            return refuse(in->ctx, "the joint \"%.80s\" is not in the scene", bone->mName.data);
        }
        uint32_t joint = add_joint(in, bone_node, affine_of(&bone->mOffsetMatrix), skin);
        for (uint32_t w = 0; w < bone->mNumWeights; w++) {
            struct aiVertexWeight weight = bone->mWeights[w];
            if (weight.mVertexId < piece->mNumVertices && weight.mWeight > 0) {
                add_weight(out, first + weight.mVertexId, joint, weight.mWeight);
            }
        }
    }
    uint32_t own_joint = add_joint(in, node, NO_CHANGE, in->skeleton->joint_count);
    if (own_joint >= MAX_JOINTS) {
        return refuse(in->ctx, "there are more joints than the limit of %d", MAX_JOINTS);
    }
    for (size_t v = first; v < first + piece->mNumVertices; v++) {
        float *weights = &out->weights[4 * v];
        if (weights[0] == 0) {
            add_weight(out, v, own_joint, 1);
        }
        float sum = weights[0] + weights[1] + weights[2] + weights[3];
        for (int k = 0; k < 4; k++) {
            weights[k] /= sum;
        }
    }
    return true;
}

static bool add_faces(import *in, const struct aiMesh *piece, mesh *out) {
    const float *positions = in->skeleton->bound_positions + 3 * (size_t)out->vertex_count;
    for (const struct aiFace *f = piece->mFaces; f < piece->mFaces + piece->mNumFaces; f++) {
        if (f->mNumIndices < 3) {
            continue;
        }
        for (uint32_t k = 0; k < f->mNumIndices; k++) {
            if (f->mIndices[k] >= piece->mNumVertices) {
                return refuse(in->ctx, "a face uses vertex %u, but there are %u", f->mIndices[k],
                              piece->mNumVertices);
            }
        }
        size_t first = 3 * (size_t)out->triangle_count;
        if (!polygon_split(in->ctx, positions, f->mIndices, f->mNumIndices,
                           out->triangles + first)) {
            return false;
        }
        out->triangle_count += f->mNumIndices - 2;
        for (size_t k = first; k < 3 * (size_t)out->triangle_count; k++) {
            uint32_t vertex = f->mIndices[out->triangles[k]];
            out->triangles[k] = out->vertex_count + vertex;
            if (piece->mTextureCoords[0]) {
                out->uvs[2 * k] = piece->mTextureCoords[0][vertex].x;
                out->uvs[2 * k + 1] = piece->mTextureCoords[0][vertex].y;
            }
        }
    }
    return true;
}

static void add_part(import *in, const struct aiMesh *piece, uint32_t node, mesh *out) {
    struct aiString material = {0};
    if (piece->mMaterialIndex < in->file->mNumMaterials) {
        (void)aiGetMaterialString(in->file->mMaterials[piece->mMaterialIndex], AI_MATKEY_NAME,
                                  &material);
    }
    GROW(in->memory, out->parts, (size_t)out->part_count + 1);
    out->parts[out->part_count++] =
        (mesh_part){out->triangle_count, pool_text(in->memory, in->nodes[node]->mName.data),
                    pool_text(in->memory, piece->mName.data), pool_text(in->memory, material.data)};
}

static bool add_piece(import *in, const struct aiMesh *piece, uint32_t node, mesh *out) {
    for (uint32_t v = 0; v < piece->mNumVertices; v++) {
        struct aiVector3D p = piece->mVertices[v];
        store3(in->skeleton->bound_positions, out->vertex_count + v, (vec3){p.x, p.y, p.z});
        if (out->paint) {
            out->paint[out->vertex_count + v] =
                piece->mColors[0] ? (float)clamp(piece->mColors[0][v].r, 0, 1) : 1;
        }
    }
    add_part(in, piece, node, out);
    bool ok = add_skin(in, piece, node, out) && add_faces(in, piece, out);
    out->vertex_count += piece->mNumVertices;
    return ok || refuse_in(in->ctx, "%.80s", in->nodes[node]->mName.data);
}

/* Points and lines are left out, and so is a mesh that the file names but does not hold. */
static const struct aiMesh *piece_of(const import *in, uint32_t node, uint32_t k) {
    uint32_t index = in->nodes[node]->mMeshes[k];
    const struct aiMesh *piece = index < in->file->mNumMeshes ? in->file->mMeshes[index] : NULL;
    return piece && piece->mVertices && piece->mFaces ? piece : NULL;
}

static bool make_room(import *in, const bool *chosen, mesh *out) {
    uint64_t vertices = 0;
    uint64_t triangles = 0;
    bool has_uvs = false;
    bool has_paint = false;
    for (uint32_t n = 0; n < in->skeleton->node_count; n++) {
        for (uint32_t k = 0; chosen[n] && k < in->nodes[n]->mNumMeshes; k++) {
            const struct aiMesh *piece = piece_of(in, n, k);
            for (uint32_t f = 0; piece && f < piece->mNumFaces; f++) {
                triangles += (uint64_t)greater(piece->mFaces[f].mNumIndices, 2) - 2;
            }
            vertices += piece ? piece->mNumVertices : 0;
            has_uvs |= piece && piece->mTextureCoords[0];
            has_paint |= piece && piece->mColors[0];
            if (vertices > TWILL_MAX_VERTICES || triangles > TWILL_MAX_TRIANGLES) {
                return refuse(in->ctx, "it is past the limit of %u vertices or %u triangles",
                              TWILL_MAX_VERTICES, TWILL_MAX_TRIANGLES);
            }
        }
    }
    in->skeleton->bound_positions = NEW(in->memory, float, 3 * vertices);
    out->positions = NEW(in->memory, float, 3 * vertices);
    out->joints = NEW(in->memory, uint32_t, 4 * vertices);
    out->weights = NEW(in->memory, float, 4 * vertices);
    out->triangles = NEW(in->memory, uint32_t, 3 * triangles);
    out->uvs = has_uvs ? NEW(in->memory, float, 6 * triangles) : NULL;
    out->paint = has_paint ? NEW(in->memory, float, vertices) : NULL;
    return true;
}

static bool take_stored_pose(import *in, mesh *out) {
    in->skeleton->skinning = NEW(in->memory, affine, in->skeleton->joint_count);
    out->rig = in->skeleton;
    rig_pose(in->skeleton, 0);
    for (uint32_t v = 0; v < out->vertex_count; v++) {
        vec3 p = rig_vertex(out, v);
        if (!(norm(p) <= TWILL_MAX_COORDINATE)) {
            return refuse(in->ctx, "vertex %u is not finite, or is over %g from zero", v,
                          (double)TWILL_MAX_COORDINATE);
        }
        store3(out->positions, v, p);
    }
    rig_find_rest(in->memory, out);
    return true;
}

static bool gather(import *in, const mesh_request *request, mesh *out) {
    bool *chosen = mark_nodes(in, request->nodes, true);
    const bool *left_out = chosen ? mark_nodes(in, request->without, false) : NULL;
    if (!left_out) {
        return false;
    }
    for (uint32_t n = 0; n < in->skeleton->node_count; n++) {
        chosen[n] = chosen[n] && !left_out[n];
    }
    if (!make_room(in, chosen, out)) {
        return false;
    }
    for (uint32_t n = 0; n < in->skeleton->node_count; n++) {
        for (uint32_t k = 0; chosen[n] && k < in->nodes[n]->mNumMeshes; k++) {
            const struct aiMesh *piece = piece_of(in, n, k);
            if (piece && !add_piece(in, piece, n, out)) {
                return false;
            }
        }
    }
    return out->triangle_count > 0 || request->may_be_empty ||
           refuse(in->ctx, "%s no faces",
                  request->nodes || request->without ? "the nodes have" : "it has");
}

static void release_file(void *file) {
    aiReleaseImport(file);
}

bool asset_load(pool *memory, const mesh_request *request, mesh *out) {
import in = {.ctx = memory->ctx, .memory = memory, .scratch = pool_in(memory->ctx) };
    in.file = pool_hold(&in.scratch, (void *)import_file(in.ctx, request->path), release_file);
    if (!in.file) {
        return false;
    }
    in.node_numbers = hold_json(&in.scratch, json_object());
    in.skeleton = NEW(memory, rig, 1);
    bool ok = import_nodes(&in) && gather(&in, request, out) && take_stored_pose(&in, out) &&
              (!request->animation || import_animation(&in, request->animation));
    out->rig = request->animation ? in.skeleton : NULL;
    pool_free(&in.scratch);
    return ok;
}
