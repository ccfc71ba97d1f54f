/* Worlds and steps. See twill.h for the rules that all calls share. */
#ifndef TWILL_WORLD_H
#define TWILL_WORLD_H

#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct twill_world_def {
    size_t size;
    float gravity[3]; /* m/s^2 [0, -9.81, 0] */
    float wind[3];    /* m/s [0, 0, 0] */
    twill_isa isa;    /* [TWILL_ISA_AUTO] */
    uint32_t threads; /* workers in a step, counting the caller's thread [1] */
    twill_jobs jobs;  /* left empty, Twill starts threads - 1 threads of its own */
    twill_allocator allocator;
    twill_profiler profiler;
    bool timing;        /* time each phase for twill_world_get_profile [false] */
    uint8_t unused[7];  /* padding in release 1.0, so it is never read */
    float longest_step; /* s; no more of a step is simulated [0.25] */

    /* Cloth needs 3 dimensions. In 2, gravity[2] is not used. */
    uint32_t dimensions;     /* 2 to 6; 0 is taken as 3 [3] */
    float higher_gravity[3]; /* m/s^2 on axes 3 to 5 [0, 0, 0] */
} twill_world_def;

TWILL_API void twill_world_defaults(twill_world_def *def, size_t size);
TWILL_API twill_status twill_world_create(const twill_world_def *def, twill_world **world,
                                          twill_error *error);

/* Destroys its cloths, colliders, bodies and joints too. */
TWILL_API void twill_world_destroy(twill_world *world);

/* Advances by `dt` seconds, which may differ from step to step. A step under TWILL_MIN_STEP does
 * nothing, and what was asked of the next step still waits. One over `longest_step` is cut short:
 * the clock takes all of it, cloth is carried to its pins, and TWILL_WARNING_CUT_SHORT says so.
 *
 * If contacts pass TWILL_MAX_CONTACTS, or memory for them runs out, the step is still taken with
 * those that fit, and returns TWILL_LIMIT_EXCEEDED or TWILL_OUT_OF_MEMORY. */
TWILL_API twill_status twill_world_step(twill_world *world, float dt, twill_error *error);

/* In m/s^2 and m/s. Only a fabric with drag or lift feels wind. */
TWILL_API twill_status twill_world_set_gravity(twill_world *world, const float gravity[3],
                                               twill_error *error);
TWILL_API twill_status twill_world_set_wind(twill_world *world, const float wind[3],
                                            twill_error *error);

/* The kernel in use. These four give 0 for a NULL world. */
TWILL_API twill_isa twill_world_isa(const twill_world *world);

/* Seconds stepped so far, and the number of steps. */
TWILL_API double twill_world_time(const twill_world *world);
TWILL_API uint64_t twill_world_step_count(const twill_world *world);

/* A hash of every cloth's and body's positions and velocities, to compare runs. */
TWILL_API uint64_t twill_world_hash(const twill_world *world);

#ifdef __cplusplus
}
#endif

#endif
