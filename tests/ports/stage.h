/* What a scene is built on. A scene's inputs must be the same bits everywhere, so they are made
 * with + - * / alone: libm differs between platforms. */
#ifndef PORTS_STAGE_H
#define PORTS_STAGE_H

#include <twill/twill.h>

enum {
    STAGE_VERTICES = 96 * 96
};

typedef struct mesh {
    uint32_t vertex_count, triangle_count;
    float points[STAGE_VERTICES][3];
    uint32_t triangles[2 * STAGE_VERTICES][3];
} mesh;

/* After a call fails the stage keeps the first message, and the scene's hash means nothing. */
typedef struct stage {
    twill_world *world;
    uint64_t hash;
    twill_error error, first_error;
    uint32_t random;
    mesh shape;
    twill_fabric fabrics[2];
    twill_pattern_def pattern;
    twill_cloth_settings settings;
} stage;

typedef struct scene {
    const char *name;
    void (*play)(stage *on);
} scene;

void play_bodies(stage *on);
void play_coupling(stage *on);

extern const scene scenes[];
extern const uint32_t scene_count;

void stage_open(stage *on, twill_isa isa, uint32_t threads);
void stage_close(stage *on);

void check(stage *on, twill_status status);
void require(stage *on, bool holds, const char *complaint);
void mix(stage *on, const void *bytes, size_t count);

/* From -1 to 1. */
float noise(stage *on);

/* Makes `shape` a level, irregular sheet with a corner at (0, height, 0), and points `pattern` at
 * it. Its first `columns` vertices are the edge at z = 0. */
void lay_sheet(stage *on, uint32_t columns, uint32_t rows, float cell, float height);

/* Adds a cloth from `pattern` and `settings`, with its first `pins` vertices pinned. */
twill_cloth *add_cloth(stage *on, uint32_t pins);

twill_collider_def collider_def(twill_shape shape);
twill_collider *add_collider(stage *on, const twill_collider_def *def);

/* 0, 1, 2 and so on. */
const uint32_t *first_vertices(void);

/* Steps by 1/60 s, and mixes the world's hash in after each frame. */
void run(stage *on, int frames);

#endif
