#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>

void twill_describe(twill_error *error, twill_status status, const char *format, ...) {
    if (!error)
        return;
    va_list arguments;
    va_start(arguments, format);
    error->status = status;
    (void)vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
}

twill_status twill_check_range(const char *name, float value, float least, float most,
                               twill_error *error) {
    if (value >= least && value <= most)
        return TWILL_OK;
    return REFUSE(error, "%s is %g; it must be from %g to %g", name, (double)value, (double)least,
                  (double)most);
}

twill_status twill_check_stride(const char *name, const void *array, size_t stride,
                                twill_error *error) {
    if (!array)
        return REFUSE(error, "%s is NULL", name);
    if (stride != 0 && (stride < 3 * sizeof(float) || stride % sizeof(float) != 0))
        return REFUSE(error,
                      "the stride of %s is %llu; it must be 0, or a multiple of 4 from 12 up", name,
                      (unsigned long long)stride);
    return TWILL_OK;
}

static bool within_bounds(vec3 v) {
    const real most = TWILL_MAX_COORDINATE;
    return real_abs(v.x) <= most && real_abs(v.y) <= most && real_abs(v.z) <= most;
}

static twill_status refuse_vector(const char *name, vec3 v, twill_error *error) {
    return REFUSE(error, "%s is (%g, %g, %g); each part must be a number within %g", name,
                  (double)v.x, (double)v.y, (double)v.z, (double)TWILL_MAX_COORDINATE);
}

twill_status twill_check_vector(const char *name, const float vector[3], twill_error *error) {
    TRY(twill_check_stride(name, vector, 0, error));
    vec3 v = strided_get(vector, 0, 0);
    return within_bounds(v) ? TWILL_OK : refuse_vector(name, v, error);
}

twill_status twill_check_vectors(const char *name, const float *array, size_t stride,
                                 uint32_t count, twill_error *error) {
    if (count > 0)
        TRY(twill_check_stride(name, array, stride, error));
    for (uint32_t i = 0; i < count; i++) {
        vec3 v = strided_get(array, stride, i);
        if (!within_bounds(v)) {
            char item[64];
            (void)snprintf(item, sizeof item, "%s[%u]", name, i);
            return refuse_vector(item, v, error);
        }
    }
    return TWILL_OK;
}

twill_status twill_check_indices(const char *name, const uint32_t *indices, size_t count,
                                 uint32_t limit, twill_error *error) {
    if (count > 0 && !indices)
        return REFUSE(error, "%s is NULL", name);
    for (size_t i = 0; i < count; i++)
        if (indices[i] >= limit)
            return REFUSE(error, "%s[%llu] is %u; it must be below %u", name, (unsigned long long)i,
                          indices[i], limit);
    return TWILL_OK;
}

twill_status twill_check_transform(const char *name, const twill_transform *transform,
                                   twill_error *error) {
    if (!transform)
        return REFUSE(error, "%s is NULL", name);
    char item[64];
    (void)snprintf(item, sizeof item, "%s.translation", name);
    TRY(twill_check_vector(item, transform->translation, error));
    const float *q = transform->rotation;
    float squared = q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3];
    if (!(squared > 1e-30F && squared < 1e30F))
        return REFUSE(error, "%s.rotation is (%g, %g, %g, %g); it must be finite and not 0", name,
                      (double)q[0], (double)q[1], (double)q[2], (double)q[3]);
    return TWILL_OK;
}

twill_status twill_check_ranges(const char *name, const float *values, uint32_t count, float least,
                                float most, twill_error *error) {
    for (uint32_t v = 0; values && v < count; v++)
        if (!(values[v] >= least && values[v] <= most))
            return REFUSE(error, "%s[%u] is %g; it must be from %g to %g", name, v,
                          (double)values[v], (double)least, (double)most);
    return TWILL_OK;
}

twill_status twill_check_joints(const uint32_t *joints, const float *weights, uint32_t count,
                                uint32_t joint_count, twill_error *error) {
    REQUIRE(weights);
    if (joint_count == 0)
        return REFUSE(error, "joint_count is 0; it must be at least 1");
    if (joint_count > TWILL_MAX_JOINTS)
        return FAIL(error, TWILL_LIMIT_EXCEEDED, "joint_count is %u; the limit is %u", joint_count,
                    TWILL_MAX_JOINTS);
    TRY(twill_check_indices("joints", joints, 4 * (size_t)count, joint_count, error));
    return twill_check_ranges("weights", weights, 4 * count, 0, TWILL_MAX_COORDINATE, error);
}
