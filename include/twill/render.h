/* What a renderer needs beside positions and normals. See twill.h for the rules that all calls
 * share. A tangent is four floats, as in glTF: a unit vector along u, and the sign w for which
 * w (normal x tangent) runs along v. Its stride of 0 means 16 bytes. */
#ifndef TWILL_RENDER_H
#define TWILL_RENDER_H

#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Writes a tangent for every vertex, from the pattern's UVs, which it must have. */
TWILL_API twill_status twill_cloth_get_tangents(twill_cloth *cloth, float *tangents, size_t stride,
                                                twill_error *error);

/* The vertices of a render mesh. */
typedef struct twill_render_mesh {
    size_t size;
    float *positions; /* m */
    size_t position_stride;
    float *normals; /* or NULL */
    size_t normal_stride;
    float *tangents; /* or NULL */
    size_t tangent_stride;
} twill_render_mesh;

/* As twill_binding_create, with tangents too; `rest` is only read. `blends` is NULL, or has for
 * each vertex the share from 0 to 1 in which it follows the cloth and not its own skinning. */
TWILL_API twill_status twill_binding_create_mesh(twill_pattern *pattern,
                                                 const twill_render_mesh *rest, const float *blends,
                                                 uint32_t vertex_count, twill_binding **binding,
                                                 twill_error *error);

/* `mesh` holds the render mesh as the host has skinned it. Each vertex is moved toward the cloth by
 * its blend times `share`, from 0 to 1. Where that makes 1, the vertex is written and not read. */
TWILL_API twill_status twill_binding_blend(const twill_binding *binding, twill_cloth *cloth,
                                           float share, const twill_render_mesh *mesh,
                                           twill_error *error);

/* Each is a bit. The comments say what a line joins, and what its `value` is. */
typedef enum twill_line_kind {
    TWILL_LINE_EDGE = 1,      /* the ends of an edge or a rope's segment; its strain */
    TWILL_LINE_STITCH = 2,    /* the ends of a stitch or an attachment; m by which it is open */
    TWILL_LINE_CONTACT = 4,   /* a contact, and a point an edge's length along its normal; N */
    TWILL_LINE_LEASH = 8,     /* a vertex and its place in the pose; the radius in m */
    TWILL_LINE_BACKSTOP = 16, /* that place and its backstop's surface; the radius in m */
    TWILL_LINE_TETHER = 32,   /* a vertex and its pin; the tether's length in m */
    TWILL_LINE_COLLIDER = 64, /* two points of a collider's outline; 0 */
    TWILL_LINE_ALL = 127
} twill_line_kind;

typedef struct twill_line {
    float from[3], to[3]; /* m */
    uint32_t kind;        /* one twill_line_kind */
    float value;
} twill_line;

/* For debugging. Writes up to `capacity` lines of the `kinds` whose bits are set, and how many
 * there are to `count`. `lines` may be NULL if `capacity` is 0. */
TWILL_API twill_status twill_world_get_lines(twill_world *world, uint32_t kinds, twill_line *lines,
                                             uint32_t capacity, uint32_t *count,
                                             twill_error *error);

#ifdef __cplusplus
}
#endif

#endif
