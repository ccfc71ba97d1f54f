/* Ropes and balls, for the tests. Each lies in a swatch, so the calls on those serve. */
#ifndef TWILL_TESTS_CORD_H
#define TWILL_TESTS_CORD_H

#include "support/sample.h"

/* Starts a swatch with no vertices, and adds a straight line of them to one. */
void cord_start(swatch *s);
void cord_extend(swatch *s, uint32_t count, vec3 from, vec3 to);

/* A definition of one line through all of its vertices, with the default figures. */
twill_rope_def cord_def(const swatch *s);
void cord_place(twill_world *world, swatch *s, twill_rope_def def);

/* Makes a straight rope with the default figures. */
void cord_lay(twill_world *world, swatch *s, uint32_t count, vec3 from, vec3 to);

/* A closed ball of hard, limp cloth. `rings` is 3 or more. */
void cord_ball(swatch *s, uint32_t rings, double radius, vec3 center);
double cord_volume(swatch *s);

void cord_load(const swatch *s, uint32_t vertex, float mass);
vec3 cord_pin_force(const swatch *s, uint32_t first, uint32_t count);
void cord_attach(const swatch *a, uint32_t vertex, const swatch *b, uint32_t other, float length);

/* Builds a scene in the world that it is given. */
typedef void cord_scene(twill_world *world);

/* Every kernel, and several threads, must give the reference's bits, and so must a world that has
 * gone back to a snapshot. */
void cord_check_repeats(cord_scene *build, uint32_t steps);

#endif
