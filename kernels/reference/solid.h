/* The way out of a convex solid, for both kinds of contact. */
#ifndef TWILL_KERNELS_REFERENCE_SOLID_H
#define TWILL_KERNELS_REFERENCE_SOLID_H

#include "kernels/contact_kernels.h"

/* The signed distance from the face that the point is farthest out of. */
static inline real leave_faces(const solid *shape, vec3 point, vec3 *normal) {
    real distance = 0;
    for (uint32_t f = 0; f < shape->face_count; f++) {
        vec3 outward = record_xyz(shape->faces[f]);
        real out = vec3_dot(outward, point) + (vec3_dot(outward, shape->shift) - shape->faces[f].w);
        if (f == 0 || distance < out) {
            distance = out;
            *normal = outward;
        }
    }
    return distance;
}

/* The signed distance from the nearest of the spheres that make up the capsule. */
static inline real leave_capsule(const solid *shape, vec3 point, vec3 *normal) {
    vec3 from_end = vec3_sub(point, shape->end);
    real along = vec3_dot(from_end, shape->axis);
    if (shape->lean != 0)
        along += shape->lean * vec3_length(vec3_step(from_end, -along, shape->axis));
    along = real_min(real_max(along, 0), shape->length);
    vec3 out = vec3_step(from_end, -along, shape->axis);
    real length = vec3_length(out);
    *normal = 0 < length ? vec3_scale(1 / length, out) : shape->sideways;
    return length - (shape->radius + shape->taper * along);
}

static inline real leave(const solid *shape, vec3 point, vec3 *normal) {
    return shape->face_count ? leave_faces(shape, point, normal)
                             : leave_capsule(shape, point, normal);
}

#endif
