/* A scene's rigid bodies and joints. */
#ifndef SCENE_BODIES_H
#define SCENE_BODIES_H

#include "scene/base/vector.h"
#include "twill/twill.h"

#define NO_BODY UINT32_MAX

/* By twill_joint_type. It ends with NULL. */
extern const char *const joint_names[];

typedef struct scene_body {
    twill_part *parts;
    uint32_t part_count;
    float mass, density;
    twill_body_state state;
    twill_body_settings settings;
    vec3 color; /* as a cloth's */
} scene_body;

typedef struct scene_joint {
    twill_joint_def def; /* but for its pointers */
    twill_joint_settings settings;
    uint32_t a, b;
} scene_joint;

static inline uint32_t planes_in(uint32_t dimensions) {
    return dimensions * (dimensions - 1) / 2;
}

#endif
