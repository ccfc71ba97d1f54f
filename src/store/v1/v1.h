/* Reads the files of release 1.0, which were dumps of its inner structs. This folder holds its own
 * copy of all that they depend on, and gives only what is durable, in the caller's terms. */
#ifndef TWILL_STORE_V1_V1_H
#define TWILL_STORE_V1_V1_H

#include "base/memory.h"

/* A file whose wrapping has been checked: the bytes between its head and its checksum. */
typedef struct v1_file {
    const uint8_t *bytes;
    size_t size;
    uint32_t bits;       /* in a real */
    twill_status status; /* of reading it */
    const char *problem; /* ends the sentence "the snapshot ..." */
} v1_file;

/* How release 1.0 laid a pattern out. A pattern from its file keeps this, since snapshots
 * depend on it, and the definition that is recovered may differ from the first in its last bits. */
typedef struct v1_order {
    uint64_t fingerprint;
    uint32_t block_count, row_slots, weave_blocks;
    uint32_t grain_fallbacks; /* which the UVs that are made for it cannot show */
    uint32_t *particle_of;    /* for each vertex; UINT32_MAX if it is unused */
    double *masses;           /* kg, of each vertex's particle */
} v1_order;

/* A definition that bakes into what a file held. Its positions are packed, and it has fabrics. */
typedef struct v1_pattern {
    twill_pattern_def def;
    v1_order order;
} v1_pattern;

/* `pattern->def` comes with its defaults, and `fabric` has those of a fabric. The arrays are taken
 * from `scratch`. */
void twill_v1_read_pattern(v1_file *file, const twill_fabric *fabric, heap *scratch,
                           v1_pattern *pattern);

/* What a snapshot needs to know of the world that takes it. */
typedef struct v1_collider {
    uint64_t hashes[2];    /* of its shape, in float and in double; 0 matches any */
    uint32_t vertex_count; /* of a mesh; 0 for any other shape */
} v1_collider;

typedef struct v1_scene {
    uint32_t cloth_count, collider_count;
    const v1_pattern **cloths; /* an order with no particles is worked out from the definition */
    const v1_collider *colliders;
} v1_scene;

/* For a definition that has been checked. */
v1_collider twill_v1_describe_collider(const twill_collider_def *def);

/* Gives the durable sections of version 2, in the file's precision, taken from `scratch`. */
const uint8_t *twill_v1_read_snapshot(v1_file *file, const v1_scene *scene, heap *scratch,
                                      size_t *size);

#endif
