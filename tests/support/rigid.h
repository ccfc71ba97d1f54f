/* Rigid bodies in any dimension, for tests. A call that fails ends the test. */
#ifndef TWILL_TESTS_RIGID_H
#define TWILL_TESTS_RIGID_H

#include "support/swatch.h"

#include <math.h>

#define G 9.81
#define VN(...) ((const float[36]){__VA_ARGS__}) /* the rest are 0 */

/* A body before it is made. */
typedef struct sketch {
    twill_part part;
    twill_body_state state;
    twill_body_settings settings;
    float mass;
} sketch;

twill_world *rigid_world(uint32_t n, const float *gravity);

/* With gravity, and a floor at 0 on axis 1. */
twill_world *rigid_floored(uint32_t n, float friction);
twill_collider *rigid_floor(twill_world *world, float friction);

/* Each has a mass of 1 kg. A slab is `side` across, but for the one axis. */
sketch rigid_ball(float radius, const float *at);
sketch rigid_cube(float side, const float *at);
sketch rigid_slab(float side, uint32_t axis, float length, const float *at);

/* Turns it in the plane (i j), about the world's axes. */
void rigid_turn(sketch *s, uint32_t n, uint32_t i, uint32_t j, double angle);
twill_body *rigid_add(twill_world *world, sketch s);

twill_body_state rigid_state(const twill_body *body);
twill_body_info rigid_info(const twill_body *body);
double rigid_length(const float *vector, uint32_t count);

/* Of all the bodies: the most speed, the energy with that of their height, and the momentum, which
 * is n numbers and then the angular one about the origin. */
double rigid_fastest(const twill_world *world);
double rigid_energy(const twill_world *world, double gravity);
void rigid_momentum(const twill_world *world, float momentum[21]);

/* A joint before it is made. A hinge turns in the plane (0 1). */
typedef struct joint_sketch {
    twill_joint_def def;
    twill_joint_settings settings;
} joint_sketch;

joint_sketch rigid_link(uint32_t n, twill_joint_type type, twill_body *a, twill_body *b,
                        const float *anchor);
twill_joint *rigid_join(twill_world *world, joint_sketch s);
twill_joint_state rigid_joint_state(const twill_joint *joint);

/* Every shape, about to fall on the floor, and every kind of joint among the first of them. */
void rigid_jumble(twill_world *world, uint32_t count, uint64_t seed);

#endif
