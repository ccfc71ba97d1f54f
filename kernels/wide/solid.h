/* The way out of a convex solid, for both kinds of contact. */
#ifndef TWILL_KERNELS_WIDE_SOLID_H
#define TWILL_KERNELS_WIDE_SOLID_H

#include "kernels/lanes/lanes.h"

#include "kernels/contact_kernels.h"

FORCE_INLINE lanes leave_face(const solid *shape, uint32_t f, vec3_lanes point) {
    vec3 outward = record_xyz(shape->faces[f]);
    return add(dot3(splat3(outward), point),
               splat(vec3_dot(outward, shape->shift) - shape->faces[f].w));
}

FORCE_INLINE lanes leave_faces(const solid *shape, vec3_lanes point, vec3_lanes *normal) {
    lanes distance = leave_face(shape, 0, point);
    *normal = splat3(record_xyz(shape->faces[0]));
    for (uint32_t f = 1; f < shape->face_count; f++) {
        lanes out = leave_face(shape, f, point);
        mask farther = less(distance, out);
        distance = choose(farther, out, distance);
        *normal = choose3(farther, splat3(record_xyz(shape->faces[f])), *normal);
    }
    return distance;
}

FORCE_INLINE lanes leave_capsule(const solid *shape, vec3_lanes point, vec3_lanes *normal) {
    vec3_lanes axis = splat3(shape->axis);
    vec3_lanes from_end = sub3(point, splat3(shape->end));
    lanes along = dot3(from_end, axis);
    if (shape->lean != 0)
        along = add(along, mul(splat(shape->lean), length3(step3(from_end, neg(along), axis))));
    along = smaller(larger(along, zeros()), splat(shape->length));
    vec3_lanes out = step3(from_end, neg(along), axis);
    lanes length = length3(out);
    *normal = choose3(less(zeros(), length), scale3(quot(splat(1), length), out),
                      splat3(shape->sideways));
    return sub(length, add(splat(shape->radius), mul(splat(shape->taper), along)));
}

FORCE_INLINE lanes leave(const solid *shape, vec3_lanes point, vec3_lanes *normal) {
    return shape->face_count ? leave_faces(shape, point, normal)
                             : leave_capsule(shape, point, normal);
}

#endif
