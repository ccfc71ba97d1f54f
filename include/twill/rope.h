/* Ropes, straps and hair. See twill.h for the rules that all calls share. */
#ifndef TWILL_ROPE_H
#define TWILL_ROPE_H

#include "fabric.h"

#ifdef __cplusplus
extern "C" {
#endif

/* One or more lines of vertices, of one material. A segment's rest length is the one that it starts
 * with, and a line with `bend` wants to be straight. */
typedef struct twill_rope_def {
    size_t size;
    const float *positions; /* m, one line after another */
    size_t position_stride;
    const uint32_t *lines;   /* how many vertices each has, 2 or more; NULL for one line of all */
    const uint32_t *clamped; /* vertices that start pinned; two neighbours make a clamp */
    uint32_t vertex_count, line_count, clamped_count;
    float density;             /* kg/m [0.05] */
    float radius;              /* m [0.004] */
    float stretch;             /* N, force over strain [TWILL_HARD] */
    float bend;                /* N m^2, moment over curvature [0] */
    float friction;            /* as a fabric's [0.4] */
    float damping;             /* of bending, 0 to 1, as a fabric's [0] */
    float drag;                /* air coefficient across it; a cylinder has about 1.2 [0] */
    twill_allocator allocator; /* must outlive the pattern */
} twill_rope_def;

TWILL_API void twill_rope_defaults(twill_rope_def *def, size_t size);

/* A rope is a pattern with no triangles, and twill_cloth_create makes its instances. */
TWILL_API twill_status twill_pattern_create_rope(const twill_rope_def *def, twill_pattern **pattern,
                                                 twill_error *error);

/* For a chain of bones. Writes a quaternion x, y, z, w for every vertex of a rope: the rotation
 * that takes its segment from the pattern to the world, with no twist against the one before. A
 * line's last vertex has its last segment's. `root` is that rotation for whatever the lines start
 * from, or NULL for none. A stride of 0 means 16 bytes. */
TWILL_API twill_status twill_cloth_get_rotations(const twill_cloth *cloth, const float root[4],
                                                 float *rotations, size_t stride,
                                                 twill_error *error);

#ifdef __cplusplus
}
#endif

#endif
