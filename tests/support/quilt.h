/* Seeded, untidy meshes of several fabrics, and a world for each. tests/fixtures holds some of
 * them, so what a seed gives must never change. Only the calls of release 1.0 are used, so that any
 * release can write them. */
#ifndef TWILL_TESTS_QUILT_H
#define TWILL_TESTS_QUILT_H

#include "twill/twill.h"

enum {
    QUILT_VERTICES = 2048,
    QUILT_FABRICS = 4,
    QUILT_STEPS = 3
};

typedef struct quilt {
    twill_pattern_def def;
    twill_fabric fabrics[QUILT_FABRICS];
    float positions[QUILT_VERTICES][3], uvs[2 * QUILT_VERTICES][3][2];
    uint32_t triangles[2 * QUILT_VERTICES][3], triangle_fabrics[2 * QUILT_VERTICES];
    uint32_t clamped[QUILT_VERTICES];
    twill_stitch stitches[20];
    twill_world *world;
    twill_cloth *cloth;
    twill_collider *colliders[TWILL_SHAPE_MESH + 1];
} quilt;

/* `side` is from 5 to 40. */
void quilt_cut(quilt *q, uint32_t seed, uint32_t side);

/* Makes what a host would make again before it restores: a cloth, and a collider of each shape. */
bool quilt_open(quilt *q, twill_pattern *pattern);

/* Gives the cloth every kind of state, takes QUILT_STEPS, and asks for the moves of one more. */
bool quilt_play(const quilt *q);

/* What a host can read of the cloth, now and after one more step. */
typedef struct quilt_facts {
    float positions[QUILT_VERTICES][3], velocities[QUILT_VERTICES][3], next[QUILT_VERTICES][3];
} quilt_facts;

bool quilt_observe(const quilt *q, quilt_facts *facts);

#endif
