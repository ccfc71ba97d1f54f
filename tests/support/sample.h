/* More of what tests do with a swatch: rough meshes, patterns, measurements and refusals. */
#ifndef TWILL_TESTS_SAMPLE_H
#define TWILL_TESTS_SAMPLE_H

#include "base/error.h"
#include "kernels/kernels.h"
#include "support/swatch.h"

#define GRAVITY 9.81
#define DOWN V3(0, -GRAVITY, 0)
#define NOTHING V3(0, 0, 0)

#define COUNT_OF(array) ((uint32_t)(sizeof(array) / sizeof *(array)))

#define assert_near(value, expected, tolerance)                                                    \
    assert_between(value, (expected) - (tolerance), (expected) + (tolerance))

/* Within a share of the expected value. */
#define assert_close(value, expected, share)                                                       \
    assert_near(value, expected, (share)*fabs((double)(expected)))
#define assert_at(point, expected, tolerance)                                                      \
    assert_between(vec3_length(vec3_sub(point, expected)), 0, tolerance)

/* `call` passes &refusal as its error. It must fail with that status, and say `words`. */
extern twill_error refusal;
#define assert_fails(call, status, words) sample_check_refusal(call, status, words, __LINE__)
#define assert_refused(call, words) assert_fails(call, TWILL_INVALID_ARGUMENT, words)
void sample_check_refusal(twill_status status, twill_status expected, const char *words, int line);

/* A square of 1 m that hangs from the x axis, where its first `side` vertices lie. */
void sample_upright(swatch *s, uint32_t side);

/* A level square of 1 m whose first `side` vertices lie on the x axis. */
void sample_level(swatch *s, uint32_t side);

/* Moves the inner vertices of one rectangle by up to a quarter of a cell, in its plane. */
void sample_roughen(swatch *s, uint32_t columns, uint64_t seed);

twill_pattern_def sample_def(const swatch *s);
twill_pattern *sample_bake(twill_pattern_def def);
twill_pattern_info sample_info(twill_pattern_def def);

/* Makes the swatch's cloth from any definition. */
void sample_place(twill_world *world, swatch *s, twill_pattern_def def);

/* Makes a world for the swatch alone, and pins its first `pins` vertices. */
twill_world *sample_start(swatch *s, vec3 gravity, uint32_t pins);

/* Gives the cloth the swatch's settings again. */
void sample_update(const swatch *s);

vec3 sample_velocity(const swatch *s, uint32_t vertex);

/* Angular momentum is about the centre of mass, and energy counts height from y = 0. */
typedef struct sample_totals {
    vec3 momentum, spin;
    double mass, energy;
} sample_totals;

sample_totals sample_add_up(swatch *s, double gravity);

/* The farthest that a vertex of one is from the same vertex of the other. */
real sample_distance(swatch *a, swatch *b);

/* The largest stretch of an edge of `now` over its length in `rest`, less 1. */
real sample_stretch(swatch *now, const swatch *rest);

/* A turn about a unit axis, then a shift. */
twill_transform sample_transform(vec3 axis, double angle, vec3 shift);
vec3 sample_apply(twill_transform by, vec3 point);

typedef struct saved {
    uint8_t *bytes;
    size_t size;
} saved;

/* The caller frees `bytes`. */
saved save_world(const twill_world *world);
saved save_pattern(const twill_pattern *pattern);

/* Of a snapshot, so of the whole state and not only the motion. */
uint64_t state_of(const twill_world *world);

/* The reference first, then every width that runs here, and 16 emulated lanes. */
typedef struct kernel_list {
    kernel_table tables[5];
    uint32_t count;
} kernel_list;

kernel_list sample_kernels(void);

#endif
