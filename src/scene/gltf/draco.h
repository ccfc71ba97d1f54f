/* Draco's decoder, for C. */
#ifndef SCENE_DRACO_H
#define SCENE_DRACO_H

#include "scene/base/names.h"

#include <twill/twill.h>

#ifdef __cplusplus
extern "C" {
#endif

struct draco_mesh;

/* TWILL_OK, TWILL_BAD_DATA or TWILL_OUT_OF_MEMORY. */
twill_status draco_decode(const char *data, size_t size, struct draco_mesh **out,
                          uint32_t *vertex_count);
void draco_release(void *decoded);

uint32_t draco_triangle_count(const struct draco_mesh *decoded);
void draco_triangles(const struct draco_mesh *decoded, uint32_t *triangles);

/* Writes `width` numbers for each vertex, as they are stored, and whether those were integers.
 * False if it has no such attribute. */
bool draco_attribute(struct draco_mesh *decoded, uint32_t id, uint32_t width, float *values,
                     bool *integers);

#ifdef __cplusplus
}
#endif

#endif
