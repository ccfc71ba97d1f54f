/* Patterns: meshes that are baked once. See twill.h for the rules that all calls share. */
#ifndef TWILL_PATTERN_H
#define TWILL_PATTERN_H

#include "fabric.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Where a woven fabric's warp direction comes from. */
typedef enum twill_grain {
    TWILL_GRAIN_UV = 0,        /* the u axis; `warp` where UVs are missing or useless */
    TWILL_GRAIN_DIRECTION = 1, /* `warp`, projected on each triangle */
    TWILL_GRAIN_FLAT = 2       /* the u axis of UVs in metres, which are also the rest shape */
} twill_grain;

/* Sews `vertex` to the point (1 - t) a + t b. */
typedef struct twill_stitch {
    uint32_t vertex, a, b;
    float t; /* 0 to 1 */
} twill_stitch;

typedef struct twill_pattern_def {
    size_t size;
    const float *positions; /* m; the start pose and the rest shape */
    size_t position_stride;
    uint32_t vertex_count;
    const uint32_t *triangles; /* three vertices each, in any winding */
    uint32_t triangle_count;
    const twill_fabric *fabrics;      /* an array, all of one `size`; NULL for the default */
    uint32_t fabric_count;            /* [1] */
    const uint32_t *triangle_fabrics; /* an index for each triangle; NULL for the first fabric */
    twill_grain grain;                /* [TWILL_GRAIN_UV] */
    float warp[3];                    /* [1, 0, 0] */
    const float *uvs;                 /* u, v for each corner: six for each triangle; or NULL */
    const uint32_t *clamped; /* vertices that start pinned, and hold bending as a clamp does */
    uint32_t clamped_count;
    const twill_stitch *stitches;
    uint32_t stitch_count;
    float sewing_speed;        /* m/s at which stitches close [0.5] */
    bool weld;                 /* join vertices that lie at one point [true] */
    twill_allocator allocator; /* must outlive the pattern */
} twill_pattern_def;

typedef struct twill_pattern_info {
    size_t size;
    uint32_t vertex_count;       /* the caller's */
    uint32_t particle_count;     /* after welding, without unused vertices */
    uint32_t welded_vertices;    /* joined to an earlier vertex */
    uint32_t unused_vertices;    /* in no triangle that was kept; they stay where they start */
    uint32_t triangle_count;     /* kept */
    uint32_t dropped_triangles;  /* degenerate or repeated */
    uint32_t non_manifold_edges; /* with more than two triangles */
    uint32_t grain_fallbacks;    /* woven triangles whose UVs were given but useless */
    uint32_t row_count;          /* stretch, bend and stitch rows */
    uint32_t colour_count;
    float lane_occupancy; /* the share of the lanes' work that is not padding, 0 to 1 */
    float area;           /* m^2 */
    float mass;           /* kg */
    size_t bytes;
} twill_pattern_info;

TWILL_API void twill_pattern_defaults(twill_pattern_def *def, size_t size);
TWILL_API twill_status twill_pattern_create(const twill_pattern_def *def, twill_pattern **pattern,
                                            twill_error *error);

/* Gives up the caller's hold. The memory goes when the last cloth that uses it does. Like every
 * destroy function, it accepts NULL. */
TWILL_API void twill_pattern_destroy(twill_pattern *pattern);
TWILL_API twill_status twill_pattern_get_info(const twill_pattern *pattern,
                                              twill_pattern_info *info, twill_error *error);

/* Writes the byte count to `bytes`, and the pattern to `buffer` unless that is NULL. */
TWILL_API twill_status twill_pattern_save(const twill_pattern *pattern, void *buffer,
                                          size_t capacity, size_t *bytes, twill_error *error);

/* Reads the file of any release up to this one, and bakes it again. `allocator` may be NULL. */
TWILL_API twill_status twill_pattern_load(const void *buffer, size_t bytes,
                                          const twill_allocator *allocator, twill_pattern **pattern,
                                          twill_error *error);

#ifdef __cplusplus
}
#endif

#endif
