/* Refusals, and the checks of arguments that many calls share. */
#ifndef TWILL_BASE_ERROR_H
#define TWILL_BASE_ERROR_H

#include "kernels/real.h"
#include "twill/twill.h"

#if defined(__GNUC__) && !defined(_WIN32)
#define PRINTF_LIKE(text, first) __attribute__((format(printf, text, first)))
#else
#define PRINTF_LIKE(text, first)
#endif

void twill_describe(twill_error *error, twill_status status, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* Fills `error` and gives `status`. */
#define FAIL(error, status, ...) (twill_describe(error, status, __VA_ARGS__), status)
#define REFUSE(error, ...) FAIL(error, TWILL_INVALID_ARGUMENT, __VA_ARGS__)
#define NO_MEMORY(error, what) FAIL(error, TWILL_OUT_OF_MEMORY, "out of memory for %s", what)

/* Returns from the calling function unless `call` gives TWILL_OK. */
#define TRY(call)                                                                                  \
    do {                                                                                           \
        twill_status tried = (call);                                                               \
        if (tried != TWILL_OK)                                                                     \
            return tried;                                                                          \
    } while (0)

/* Refuses a NULL argument by its name. The calling function has an `error`. */
#define REQUIRE(pointer)                                                                           \
    do {                                                                                           \
        if (!(pointer))                                                                            \
            return REFUSE(error, "%s is NULL", #pointer);                                          \
    } while (0)

/* The caller's strided array of three floats each. */
static inline vec3 strided_get(const float *array, size_t stride, uint32_t index) {
    const float *v = (const float *)((const char *)array + (stride ? stride : 12) * index);
    return (vec3){v[0], v[1], v[2]};
}

static inline void strided_set(float *array, size_t stride, uint32_t index, vec3 value) {
    float *v = (float *)((char *)array + (stride ? stride : 12) * index);
    v[0] = (float)value.x;
    v[1] = (float)value.y;
    v[2] = (float)value.z;
}

/* Each names `name` in its message. Vectors must be within TWILL_MAX_COORDINATE. */
twill_status twill_check_range(const char *name, float value, float least, float most,
                               twill_error *error);
twill_status twill_check_ranges(const char *name, const float *values, uint32_t count, float least,
                                float most, twill_error *error);
twill_status twill_check_stride(const char *name, const void *array, size_t stride,
                                twill_error *error);
twill_status twill_check_vector(const char *name, const float vector[3], twill_error *error);
twill_status twill_check_vectors(const char *name, const float *array, size_t stride,
                                 uint32_t count, twill_error *error);
twill_status twill_check_indices(const char *name, const uint32_t *indices, size_t count,
                                 uint32_t limit, twill_error *error);
twill_status twill_check_transform(const char *name, const twill_transform *transform,
                                   twill_error *error);

/* Four joints and four weights for each of `count` vertices. */
twill_status twill_check_joints(const uint32_t *joints, const float *weights, uint32_t count,
                                uint32_t joint_count, twill_error *error);

#endif
