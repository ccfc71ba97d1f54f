/* Rectangles of cloth and simple colliders, for the tests of contact. A call that fails ends the
 * test. */
#ifndef TWILL_TESTS_SWATCH_H
#define TWILL_TESTS_SWATCH_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "kernels/real.h"
#include "support/crossings.h"
#include "twill/twill.h"

#define SWATCH_MOST 1200 /* vertices */
#define SWATCH_STEP (1.0F / 60)
#define V3(x, y, z) ((vec3){(real)(x), (real)(y), (real)(z)})

#define assert_done(call) assert_int_equal(call, TWILL_OK)
#define assert_between(value, least, most)                                                         \
    swatch_check_range(#value, (double)(value), (double)(least), (double)(most), __LINE__)
void swatch_check_range(const char *name, double value, double least, double most, int line);

/* Vertex j * columns + i is i columns across and j rows along. */
typedef struct swatch {
    twill_fabric fabric;
    twill_cloth_settings settings;
    twill_cloth *cloth;
    uint32_t vertex_count, triangle_count, stitch_count;
    float positions[3 * SWATCH_MOST];
    uint32_t triangles[6 * SWATCH_MOST];
    twill_stitch stitches[64];
} swatch;

/* Starts a swatch with the default fabric and settings, and adds another rectangle to one. */
void swatch_lay(swatch *s, uint32_t columns, uint32_t rows, vec3 corner, vec3 across, vec3 along);
void swatch_extend(swatch *s, uint32_t columns, uint32_t rows, vec3 corner, vec3 across,
                   vec3 along);

/* A level square that is centred on the y axis. */
void swatch_level(swatch *s, uint32_t side, double size, double height);

/* Makes the cloth. */
void swatch_place(twill_world *world, swatch *s);
void swatch_pin(const swatch *s, uint32_t first, uint32_t count);
void swatch_throw(const swatch *s, vec3 velocity);

/* Each reads the cloth into `positions` first. */
vec3 swatch_at(swatch *s, uint32_t vertex);
vec3 swatch_center(swatch *s);
real swatch_lowest(swatch *s);
real swatch_highest(swatch *s);
posed_mesh swatch_mesh(swatch *s);
twill_health swatch_health(const swatch *s);

twill_world *swatch_world(vec3 gravity);
void swatch_run(twill_world *world, uint32_t steps);

twill_collider_def swatch_shape(twill_shape shape);
twill_collider_def swatch_box(vec3 center, vec3 half_size);
twill_collider_def swatch_capsule(vec3 a, vec3 b, double radius);

/* A closed ball of 12 cells^2 triangles, whose arrays lie in `mesh`. `cells` is 2, 4 or 8. */
twill_collider_def swatch_ball(swatch *mesh, uint32_t cells, double radius);

/* The rectangles of `mesh`, as a collider. */
twill_collider_def swatch_as_mesh(const swatch *mesh);

twill_collider *swatch_collider(twill_world *world, twill_collider_def def);
twill_transform swatch_shift(vec3 by);
void swatch_move(twill_collider *collider, vec3 to);

/* From -1 to 1. */
double swatch_random(uint64_t *seed);

#endif
