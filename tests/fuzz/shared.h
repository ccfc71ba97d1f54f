/* Turns a fuzzer's bytes into meshes, worlds and edits. */
#ifndef TESTS_FUZZ_SHARED_H
#define TESTS_FUZZ_SHARED_H

#include "fuzz.h"

#include <twill/twill.h>

enum {
    MOST_VERTICES = 48,
    MOST_TRIANGLES = 96
};

/* Gives zeros once it is used up, and zeros choose what is plain. */
typedef struct source {
    const uint8_t *data;
    size_t size;
} source;

uint32_t take(source *from, uint32_t choices);

/* Mostly near `usual`; now and then zero, negative, tiny, huge or not finite. */
float take_number(source *from, float usual);
void take_vector(source *from, float size, float out[3]);

/* NULL if the library refuses it. */
twill_pattern *take_pattern(source *from);

typedef struct stage {
    twill_pattern *pattern;
    twill_world *world;
    twill_cloth *cloths[2];
    twill_collider *colliders[3];
    uint32_t vertex_count;
} stage;

stage take_stage(source *from, twill_pattern *pattern, twill_isa isa);

/* Makes a few calls that change the stage, and takes a step. Positions must stay finite. */
void take_frame(source *from, const stage *set);

typedef struct saved {
    uint8_t *bytes; /* from malloc, of exactly this size */
    size_t size;
} saved;

/* One of the quilts that release 1.0 stored: its "pattern" or its "snapshot". */
typedef struct stored_quilt {
    const char *stem;
    uint32_t seed, side;
} stored_quilt;

enum {
    OLD_QUILTS = 3
};
extern const stored_quilt old_quilts[OLD_QUILTS];
saved read_stored(const stored_quilt *stored, const char *kind);

/* Overwrites, drops or repeats parts, and mostly mends the checksum so that the rest is read. */
void take_damage(source *from, saved *file);

/* A few fixed recipes that use many features, for the loaders' targets to start from. */
source recipe(uint32_t index);

#endif
