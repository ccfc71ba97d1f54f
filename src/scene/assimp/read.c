/* FBX and PLY, which Assimp reads. */
#include "scene/base/json.h"
#include "scene/mesh/assembly.h"

#include <assimp/cimport.h>
#include <assimp/config.h>
#include <assimp/material.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <string.h>

typedef struct import {
    assembly *a;
    const struct aiScene *file;
    const struct aiNode **nodes; /* in the rig's order */
    json_t *node_numbers;        /* by name, which is how Assimp refers to a node */
} import;

static void release_file(void *file) {
    aiReleaseImport(file);
}

static bool open_file(import *in) {
    const char *path = in->a->request->path;
    struct aiPropertyStore *settings = aiCreatePropertyStore();
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_FBX_PRESERVE_PIVOTS, 0);
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, 1);
    /* Only FBX's units are converted. Anything more would renumber the vertices. */
    unsigned steps = has_extension(path, ".fbx") ? aiProcess_GlobalScale : 0;
    in->file = aiImportFileExWithProperties(path, steps, NULL, settings);
    aiReleasePropertyStore(settings);
    if (!pool_hold(&in->a->scratch, (void *)in->file, release_file)) {
        return strstr(aiGetErrorString(), "bad_alloc")
                   ? lacks_memory(in->a->ctx)
                   : refuse(in->a->ctx, "cannot read it: %s", aiGetErrorString());
    }
    return in->file->mRootNode || refuse(in->a->ctx, "it has no scene");
}

static affine affine_of(const struct aiMatrix4x4 *m) {
    return (affine){
        {m->a1, m->b1, m->c1}, {m->a2, m->b2, m->c2}, {m->a3, m->b3, m->c3}, {m->a4, m->b4, m->c4}};
}

static bool add_node(import *in, const struct aiNode *node, uint32_t parent) {
    size_t index = in->a->skeleton->node_count;
    in->nodes = pool_grow(&in->a->scratch, (void *)in->nodes, index + 1, sizeof(struct aiNode *));
    in->nodes[index] = node;
    if (!json_object_get(in->node_numbers, node->mName.data)) {
        set_member(in->a->ctx, in->node_numbers, node->mName.data, json_integer((json_int_t)index));
    }
    return assembly_add_node(in->a, rig_node_of(parent, affine_of(&node->mTransformation)),
                             node->mName.data, node->mNumMeshes > 0);
}

static bool add_nodes(import *in) {
    in->node_numbers = hold_json(&in->a->scratch, json_object());
    bool ok = add_node(in, in->file->mRootNode, 0);
    for (uint32_t i = 0; ok && i < in->a->skeleton->node_count; i++) {
        for (uint32_t k = 0; ok && k < in->nodes[i]->mNumChildren; k++) {
            ok = add_node(in, in->nodes[i]->mChildren[k], i);
        }
    }
    return ok;
}

static bool find_node(const import *in, const char *name, uint32_t *index) {
    json_t *number = json_object_get(in->node_numbers, name);
    *index = (uint32_t)json_integer_value(number);
    return number != NULL;
}

static rig_track vector_track(pool *memory, const struct aiVectorKey *keys, uint32_t count,
                              double rate) {
    double *times = NEW(memory, double, count);
    float *values = NEW(memory, float, 3 * (size_t)count);
    for (uint32_t i = 0; i < count; i++) {
        times[i] = keys[i].mTime / rate;
        store3(values, i, (vec3){keys[i].mValue.x, keys[i].mValue.y, keys[i].mValue.z});
    }
    return (rig_track){times, values, count, 3, KEYS_LINEAR};
}

static rig_track rotation_track(pool *memory, const struct aiQuatKey *keys, uint32_t count,
                                double rate) {
    double *times = NEW(memory, double, count);
    float *values = NEW(memory, float, 4 * (size_t)count);
    for (size_t i = 0; i < count; i++) {
        struct aiQuaternion q = keys[i].mValue;
        times[i] = keys[i].mTime / rate;
        memcpy(values + 4 * i, (float[]){q.x, q.y, q.z, q.w}, 4 * sizeof(float));
    }
    return (rig_track){times, values, count, 4, KEYS_LINEAR};
}

static bool add_animation(import *in) {
    assembly *a = in->a;
    const char **names = NEW(&a->scratch, const char *, in->file->mNumAnimations);
    for (uint32_t i = 0; i < in->file->mNumAnimations; i++) {
        names[i] = in->file->mAnimations[i]->mName.data;
    }
    uint32_t index = 0;
    if (!assembly_find_animation(a, names, in->file->mNumAnimations, &index)) {
        return false;
    }
    const struct aiAnimation *animation = in->file->mAnimations[index];
    /* 25 is Assimp's own rate for a file that gives none. */
    double rate = animation->mTicksPerSecond > 0 ? animation->mTicksPerSecond : 25;
    for (uint32_t i = 0; i < animation->mNumChannels; i++) {
        const struct aiNodeAnim *c = animation->mChannels[i];
        if (c && find_node(in, c->mNodeName.data, &index)) {
            rig_track *tracks = a->skeleton->nodes[index].tracks;
            tracks[TRANSLATION] =
                vector_track(a->memory, c->mPositionKeys, c->mNumPositionKeys, rate);
            tracks[ROTATION] =
                rotation_track(a->memory, c->mRotationKeys, c->mNumRotationKeys, rate);
            tracks[SCALE] = vector_track(a->memory, c->mScalingKeys, c->mNumScalingKeys, rate);
        }
    }
    return true;
}

static void take_vertices(pool *scratch, const struct aiMesh *from, piece *p) {
    size_t count = from->mNumVertices;
    float *positions = NEW(scratch, float, 3 * count);
    float *uvs = from->mTextureCoords[0] ? NEW(scratch, float, 2 * count) : NULL;
    float *paint = from->mColors[0] ? NEW(scratch, float, count) : NULL;
    for (size_t v = 0; v < count; v++) {
        store3(positions, v,
               (vec3){from->mVertices[v].x, from->mVertices[v].y, from->mVertices[v].z});
        if (uvs) {
            uvs[2 * v] = from->mTextureCoords[0][v].x;
            uvs[2 * v + 1] = from->mTextureCoords[0][v].y;
        }
        if (paint) {
            paint[v] = from->mColors[0][v].r;
        }
    }
    p->vertex_count = from->mNumVertices;
    p->positions = positions;
    p->uvs = uvs;
    p->paint = paint;
}

/* Points and lines are left out. */
static bool take_faces(pool *scratch, const struct aiMesh *from, piece *p) {
    uint32_t *triangles = NULL;
    for (const struct aiFace *f = from->mFaces; f < from->mFaces + from->mNumFaces; f++) {
        if (f->mNumIndices < 3) {
            continue;
        }
        for (uint32_t k = 0; k < f->mNumIndices; k++) {
            if (f->mIndices[k] >= from->mNumVertices) {
                return refuse(scratch->ctx, "a face uses vertex %u, but there are %u",
                              f->mIndices[k], from->mNumVertices);
            }
        }
        size_t first = 3 * (size_t)p->triangle_count;
        p->triangle_count += f->mNumIndices - 2;
        p->triangles = GROW(scratch, triangles, 3 * (size_t)p->triangle_count);
        if (!polygon_split(scratch->ctx, p->positions, f->mIndices, f->mNumIndices,
                           triangles + first)) {
            return false;
        }
        for (size_t k = first; k < 3 * (size_t)p->triangle_count; k++) {
            triangles[k] = f->mIndices[triangles[k]];
        }
    }
    return true;
}

static bool add_skin(import *in, const struct aiMesh *from, uint32_t first_vertex) {
    uint32_t skin = in->a->skeleton->joint_count;
    for (uint32_t b = 0; b < from->mNumBones; b++) {
        const struct aiBone *bone = from->mBones[b];
        uint32_t node;
        if (!find_node(in, bone->mName.data, &node)) {
            return refuse(in->a->ctx, "the joint \"%.80s\" is not in the scene", bone->mName.data);
        }
        if (!assembly_add_joint(in->a, (rig_joint){node, affine_of(&bone->mOffsetMatrix), skin})) {
            return false;
        }
        for (uint32_t w = 0; w < bone->mNumWeights; w++) {
            struct aiVertexWeight weight = bone->mWeights[w];
            if (weight.mVertexId < from->mNumVertices && weight.mWeight > 0) {
                assembly_add_weight(in->a, (size_t)first_vertex + weight.mVertexId, skin + b,
                                    weight.mWeight);
            }
        }
    }
    return true;
}

/* A mesh that the file names but does not hold is left out. */
static bool add_piece(import *in, uint32_t node, uint32_t index) {
    const struct aiMesh *from = index < in->file->mNumMeshes ? in->file->mMeshes[index] : NULL;
    if (!from || !from->mVertices || !from->mFaces) {
        return true;
    }
    struct aiString material = {0};
    if (from->mMaterialIndex < in->file->mNumMaterials) {
        (void)aiGetMaterialString(in->file->mMaterials[from->mMaterialIndex], AI_MATKEY_NAME,
                                  &material);
    }
    pool scratch = pool_in(in->a->ctx);
    piece p = {.node = node, .name = from->mName.data, .material = material.data};
    uint32_t first;
    take_vertices(&scratch, from, &p);
    bool ok = take_faces(&scratch, from, &p) && assembly_add_piece(in->a, &p, &first) &&
              add_skin(in, from, first) && assembly_end_piece(in->a, &p);
    pool_free(&scratch);
    return ok || refuse_in(in->a->ctx, "%.80s", in->a->nodes[node].name);
}

bool read_with_assimp(assembly *a) {
import in = {.a = a };
    bool ok = open_file(&in) && add_nodes(&in) && assembly_choose(a) &&
              (!a->request->animation || add_animation(&in));
    for (uint32_t n = 0; ok && n < a->skeleton->node_count; n++) {
        for (uint32_t k = 0; ok && a->nodes[n].chosen && k < in.nodes[n]->mNumMeshes; k++) {
            ok = add_piece(&in, n, in.nodes[n]->mMeshes[k]);
        }
    }
    return ok;
}
