/* What the public calls need of a cloth in the caller's own terms. */
#ifndef TWILL_API_GIVEN_H
#define TWILL_API_GIVEN_H

#include "base/error.h"
#include "model/world.h"

/* The mesh as it was given. A pattern keeps that packed, so a cloth unpacks it when first asked. */
typedef struct given_mesh {
    uint32_t triangle_count;
    uint32_t *triangles;
    uint32_t *sources; /* the caller's number for each triangle of the pattern */
    float *uvs;        /* or NULL */
} given_mesh;

/* Fills in `cloth->given`, if it is missing. */
twill_status twill_unpack_mesh(twill_cloth *cloth, twill_error *error);

/* A twill_spot, in particles. The weights sum to 1. */
typedef struct cloth_spot {
    uint32_t particles[3];
    real weights[3];
} cloth_spot;

twill_status twill_take_spot(const char *name, const twill_cloth *cloth, const twill_spot *spot,
                             cloth_spot *taken, twill_error *error);

/* The same as twill_check_stride, for four floats. */
twill_status twill_check_wide_stride(const char *name, const void *array, size_t stride,
                                     twill_error *error);

static inline float *wide_item(float *array, size_t stride, uint32_t index) {
    return (float *)((char *)array + (stride ? stride : 4 * sizeof(float)) * index);
}

static inline void put_wide_item(float *array, size_t stride, uint32_t index, vec3 xyz, real w) {
    float *item = wide_item(array, stride, index);
    strided_set(item, 0, 0, xyz);
    item[3] = (float)w;
}

/* A point that is measured from `origin`, in the world. */
static inline vec3 in_world(place origin, vec3 point) {
    return place_sub(place_add(origin, point), (place){0, 0, 0});
}

/* Of unit length, as `direction` is. */
static inline vec3 any_across(vec3 direction) {
    const vec3 other = real_abs(direction.x) < REAL(0.5) ? (vec3){1, 0, 0} : (vec3){0, 1, 0};
    return vec3_unit(vec3_cross(direction, other));
}

/* The direction of `along` that is across a unit normal, or any such if it has none. */
static inline vec3 tangent_across(vec3 normal, vec3 along) {
    const vec3 tangent = vec3_unit(vec3_step(along, -vec3_dot(along, normal), normal));
    return vec3_dot(tangent, tangent) > 0 ? tangent : any_across(normal);
}

#endif
