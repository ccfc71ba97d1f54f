/* Rigid bodies, in a world of n = 2 to 6 dimensions. See twill.h for the rules that all calls
 * share.
 *
 * A vector has n numbers. Things turn in planes, so spin and torque are bivectors, with one number
 * for each of the k = n (n - 1) / 2 pairs of axes i < j in lexicographic order: (0 1), (0 2), (1 2)
 * in 3D. A positive one turns axis i toward axis j. A rotation is n rows of n numbers, packed,
 * which take a body's own space to the world. An array in a struct has room for 6 dimensions, and
 * only its start is used.
 *
 * In 3D, quaternions and axial vectors serve too. An axial x, y, z is the bivector z, -y, x. */
#ifndef TWILL_BODY_H
#define TWILL_BODY_H

#include "collider.h"

#ifdef __cplusplus
extern "C" {
#endif

#define TWILL_MAX_DIMENSIONS 6U
#define TWILL_MAX_PLANES 15U
#define TWILL_MAX_BODIES 1048576U /* in one world */
#define TWILL_MAX_PARTS 256U      /* of one body */
#define TWILL_MIN_MASS 1e-12F     /* kg */
#define TWILL_MAX_MASS 1e15F      /* kg */
#define TWILL_MAX_SPEED 1e5F      /* m/s or rad/s, on each axis or plane */
#define TWILL_MAX_FORCE 1e18F     /* N or N m, likewise; and N s or N m s */

/* ---- Making a body --------------------------------------------------------------------------- */

/* A convex solid. Its shape is given about its own origin, and then turned and moved into the
 * body's space. */
typedef struct twill_part {
    size_t size;
    twill_shape shape;   /* a sphere, a capsule, a box or a hull [TWILL_SHAPE_SPHERE] */
    float radius;        /* m, of a sphere or a capsule */
    float half_size[6];  /* m, of a box */
    float a[6], b[6];    /* m, the centres of a capsule's ends */
    const float *points; /* m, n numbers each; a hull is the convex hull of these */
    uint32_t point_count;
    float position[6];   /* m [0] */
    float rotation[36];  /* [all 0, for none] */
    float quaternion[4]; /* x, y, z, w: in 3D, in place of `rotation` [all 0, for none] */
} twill_part;

/* Where a body is, and how it moves. */
typedef struct twill_body_state {
    size_t size;
    float position[6];  /* m, of the origin of its own space [0] */
    float rotation[36]; /* [all 0, for none] */
    float velocity[6];  /* m/s, of its centre of mass [0] */
    float spin[15];     /* rad/s, on the world's axes [0] */

    /* In 3D. Both forms are written. When they are read, one that is all 0, or is as the body
     * has it now, gives way to the other. Otherwise they must agree. */
    float quaternion[4];       /* x, y, z, w, as `rotation` */
    float angular_velocity[3]; /* rad/s, as `spin` */
} twill_body_state;

/* What can change between steps. */
typedef struct twill_body_settings {
    size_t size;
    float friction;        /* Coulomb coefficient; a pair takes the geometric mean [0.4] */
    float restitution;     /* 0 to 1; a pair takes the larger, and a collider's is 0 [0] */
    float linear_damping;  /* decay rate of velocity, 1/s [0] */
    float angular_damping; /* decay rate of spin, 1/s [0] */
    float gravity_scale;   /* [1] */
    uint32_t layers;       /* it meets whatever shares a bit with this [all] */
    bool sleep;            /* it may sleep, once it and all that it touches are still [false] */
    bool events;           /* its contacts are reported as they begin and end [false] */
    uint8_t unused[6];
} twill_body_settings;

typedef struct twill_body_def {
    size_t size;
    const twill_part *parts; /* one, or more for a compound; they lie parts[0].size bytes apart */
    uint32_t part_count;
    float mass;    /* kg; 0 takes it from `density` [0] */
    float density; /* kg for each m^n. The body is even, and an overlap counts twice [1000] */
    const twill_body_state *state;       /* [NULL, for the defaults] */
    const twill_body_settings *settings; /* [NULL, for the defaults] */
} twill_body_def;

TWILL_API void twill_part_defaults(twill_part *def, size_t size);
TWILL_API void twill_body_state_defaults(twill_body_state *state, size_t size);
TWILL_API void twill_body_settings_defaults(twill_body_settings *settings, size_t size);
TWILL_API void twill_body_defaults(twill_body_def *def, size_t size);

TWILL_API twill_status twill_body_create(twill_world *world, const twill_body_def *def,
                                         twill_body **body, twill_error *error);

/* Destroys its joints too, and frees the cloth that is pinned to it. */
TWILL_API void twill_body_destroy(twill_body *body);

/* As twill_cloth_set_user. */
TWILL_API void twill_body_set_user(twill_body *body, void *user);
TWILL_API void *twill_body_user(const twill_body *body);

/* ---- Reading and changing it ----------------------------------------------------------------- */

TWILL_API twill_status twill_body_get_state(const twill_body *body, twill_body_state *state,
                                            twill_error *error);

/* The body is there at once, and sweeps nothing on its way. */
TWILL_API twill_status twill_body_set_state(twill_body *body, const twill_body_state *state,
                                            twill_error *error);

/* A vector and a bivector. NULL leaves one as it is. */
TWILL_API twill_status twill_body_set_velocity(twill_body *body, const float *velocity,
                                               const float *spin, twill_error *error);

TWILL_API twill_status twill_body_get_settings(const twill_body *body,
                                               twill_body_settings *settings, twill_error *error);
TWILL_API twill_status twill_body_set_settings(twill_body *body,
                                               const twill_body_settings *settings,
                                               twill_error *error);

typedef struct twill_body_info {
    size_t size;
    float mass;                 /* kg */
    float center[6];            /* m, of mass, in its own space */
    float inertia[225];         /* kg m^2: k rows of k, about the centre, on its own axes */
    float angular_momentum[15]; /* kg m^2/s, about the centre, on the world's axes */
    float kinetic_energy;       /* J */
    uint32_t index;             /* its place among the world's bodies */
    bool asleep;
    uint8_t unused[7];
} twill_body_info;

TWILL_API twill_status twill_body_get_info(const twill_body *body, twill_body_info *info,
                                           twill_error *error);

/* Forces (N) and torques (N m, bivectors) add up, and act all through the next step. Impulses (N s
 * and N m s) act at once. `point` is in the world, or NULL for the centre of mass. */
TWILL_API twill_status twill_body_add_force(twill_body *body, const float *force,
                                            const float *point, twill_error *error);
TWILL_API twill_status twill_body_add_torque(twill_body *body, const float *torque,
                                             twill_error *error);
TWILL_API twill_status twill_body_add_impulse(twill_body *body, const float *impulse,
                                              const float *point, twill_error *error);
TWILL_API twill_status twill_body_add_angular_impulse(twill_body *body, const float *impulse,
                                                      twill_error *error);

/* Any change wakes a body, and so does whatever comes to touch it. */
TWILL_API void twill_body_wake(twill_body *body);

/* The body carries these vertices where they are on it now, and they pull on it. They, and the
 * triangles that they are in, do not touch it. A vertex that it already carries keeps its place. A
 * NULL body lets them go. These pins are apart from those of twill_cloth_pin. */
TWILL_API twill_status twill_cloth_pin_to_body(twill_cloth *cloth, const uint32_t *vertices,
                                               uint32_t count, twill_body *body,
                                               twill_error *error);

/* Turns an axial vector into a bivector of 3D, or back. The two may be the same array. */
TWILL_API void twill_swap_axial(const float from[3], float to[3]);

/* ---- All of a world's bodies ----------------------------------------------------------------- */

/* These give 0 or NULL for a NULL world, or an index past the last. Bodies are in the order of
 * their creation, and close up when one is destroyed. */
TWILL_API uint32_t twill_world_dimensions(const twill_world *world);
TWILL_API uint32_t twill_world_body_count(const twill_world *world);
TWILL_API twill_body *twill_world_body(const twill_world *world, uint32_t index);

/* As twill_world_set_gravity, with n numbers. */
TWILL_API twill_status twill_world_set_gravity_n(twill_world *world, const float *gravity,
                                                 twill_error *error);

/* The budget of bodies that touch no cloth; with cloth they take the larger of theirs and its. 0
 * gives the default: substeps of at most 1/120 s, and 4 iterations. */
TWILL_API twill_status twill_world_set_body_budget(twill_world *world, uint32_t substeps,
                                                   uint32_t iterations, twill_error *error);

/* Packed arrays with an item for each body, as in twill_body_state. Any may be NULL. */
typedef struct twill_body_arrays {
    size_t size;
    float *positions;   /* n each */
    float *rotations;   /* n x n each */
    float *velocities;  /* n each */
    float *spins;       /* k each */
    float *quaternions; /* 4 each, in 3D only */
    float *matrices;    /* 16 each, in 3D only: column-major 4x4, as in glTF */

    /* 2^(n-1) each: the rotor R that turns x into R x R~. Number m is the part on the product, in
     * rising order, of the axes whose bits are set in 2 m or 2 m + 1, whichever has an even count.
     * In 3D that is 1, (0 1), (0 2), (1 2). A turn by t in (0 1) is cos(t/2), -sin(t/2), 0, 0. */
    float *rotors;
} twill_body_arrays;

/* Writes `count` bodies, from the index `first`. */
TWILL_API twill_status twill_world_read_bodies(const twill_world *world, uint32_t first,
                                               uint32_t count, const twill_body_arrays *arrays,
                                               twill_error *error);

/* ---- Contacts -------------------------------------------------------------------------------- */

typedef enum twill_touch {
    TWILL_TOUCH_GOES_ON = 0,
    TWILL_TOUCH_BEGAN = 1,
    TWILL_TOUCH_ENDED = 2
} twill_touch;

/* Where a body touches another, or a collider. */
typedef struct twill_body_contact {
    twill_body *body;
    twill_body *other_body; /* one of these two is NULL */
    twill_collider *collider;
    twill_touch touch;
    float position[6]; /* m */
    float normal[6];   /* toward `body` */
    float force[6];    /* N on `body`, with friction */
    float depth;       /* m of overlap, or under 0 a gap */
    float speed;       /* m/s at which they closed, in an event that began; otherwise 0 */
} twill_body_contact;

/* Both write how many there are to `count`, and up to `capacity` of them to `contacts`, each
 * `contact_size` bytes long: pass sizeof(twill_body_contact).
 *
 * The first gives every point that pressed in the last substep. The second gives one event for each
 * pair that began or ceased to touch in the last step, if a body of it has `events` set. Its force
 * is the pair's mean over the step. What has been destroyed is in no event. */
TWILL_API twill_status twill_world_get_body_contacts(const twill_world *world,
                                                     twill_body_contact *contacts,
                                                     size_t contact_size, uint32_t capacity,
                                                     uint32_t *count, twill_error *error);
TWILL_API twill_status twill_world_get_body_events(const twill_world *world,
                                                   twill_body_contact *contacts,
                                                   size_t contact_size, uint32_t capacity,
                                                   uint32_t *count, twill_error *error);

#ifdef __cplusplus
}
#endif

#endif
