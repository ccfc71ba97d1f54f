/* The limits of scenes and meshes, beside those of twill.h. docs/limits.md lists them all. */
#ifndef SCENE_LIMITS_H
#define SCENE_LIMITS_H

#define MIN_FPS 0.001

enum {
    MAX_SCENE_BYTES = 32 << 20,
    MAX_MESH_BYTES = 1 << 30,
    MAX_SCENE_NESTING = 32,
    MAX_SCENE_VALUES = 1 << 21,
    MAX_NODE_NESTING = 512,
    MAX_GLTF_NUMBERS = 1 << 29,
    MAX_INFLUENCES = 32,
    MAX_FRAMES = 1000000,
    MAX_JOINTS = 65535,
    MAX_FPS = 100000,
    MAX_CLOTHS = 10000,
    MAX_COLLIDERS = 30000,
    MAX_BODIES = 200000,
    MAX_BODY_JOINTS = 200000,
    MAX_SCENE_VERTICES = 1 << 24,
    MAX_CONCAVE_CORNERS = 1024,
    MAX_PANELS = 256,
    MIN_PICTURE_SIDE = 16,
    MAX_PICTURE_SIDE = 4096
};

#endif
