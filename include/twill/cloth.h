/* Cloths: settings, vertices and pins. See twill.h for the rules that all calls share. */
#ifndef TWILL_CLOTH_H
#define TWILL_CLOTH_H

#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum twill_quality {
    TWILL_QUALITY_FAST = 0,    /* stable and plausible: under 5% mean strain */
    TWILL_QUALITY_DEFAULT = 1, /* under 1% mean strain, and contact that holds */
    TWILL_QUALITY_STIFF = 2,   /* under 0.1% mean strain */
    TWILL_QUALITY_ACCURATE = 3 /* that, with converged motion and bending */
} twill_quality;

typedef enum twill_multilevel {
    TWILL_MULTILEVEL_AUTO = 0, /* where it costs less than the substeps that it replaces */
    TWILL_MULTILEVEL_OFF = 1,
    TWILL_MULTILEVEL_ON = 2
} twill_multilevel;

/* docs/contact.md and docs/quick.md say what each promises. */
typedef enum twill_contact_kind {
    TWILL_CONTACT_EXACT = 0, /* cloth that starts clear, and is not forced, never crosses */
    TWILL_CONTACT_QUICK = 1  /* it may cross for a moment and recovers, at a bounded cost */
} twill_contact_kind;

/* Any of these can change between steps. */
typedef struct twill_cloth_settings {
    size_t size;
    twill_quality quality;       /* [TWILL_QUALITY_DEFAULT] */
    uint32_t substeps;           /* in a step; 0 leaves it to the quality [0] */
    uint32_t iterations;         /* sweeps in a substep; 0 leaves it to the quality [0] */
    twill_multilevel multilevel; /* [TWILL_MULTILEVEL_AUTO] */
    float linear_damping;        /* 1/s, decay of all velocity, to settle a pose [0] */
    float linear_inertia;        /* share of its frame's acceleration that it feels, 0 to 1 [1] */
    float angular_inertia;       /* the same for the frame's turning [1] */
    float wind[3];               /* m/s, added to the world's [0, 0, 0] */
    uint32_t layers;             /* it meets colliders that share a bit with this [all] */
    bool tethers; /* keep each vertex within its distance along the cloth from the pins [false] */
    bool self_contact; /* meet itself, and other cloths that have this and share a layer [false] */
    bool sleep;        /* stop simulating at rest, until something changes [false] */
    bool paused;       /* leave it out of steps: it keeps its motion, and touches nothing [false] */
    twill_contact_kind contact; /* two cloths meet quickly if either does [TWILL_CONTACT_EXACT] */

    /* If its pins, or else its pose, go this much farther in a step than in the last, the cloth is
     * carried along as by a teleport. The limits grow in steps over 1/60 s. 0 turns one off. */
    float pop_distance; /* m [0.15] */
    float pop_angle;    /* rad [0.35] */

    uint32_t layer_order; /* of two cloths that cross, the higher goes outside; 0 is neither [0] */

    bool interpolate; /* keep each step's start, for twill_cloth_set_moment [false] */

    /* 1/s, decay of velocity against its frame; without one, against its pins, or else its pose, or
     * else its own rigid motion [0] */
    float local_damping;

    /* The cloth, and the air around it, are carried along with whatever its frame does beyond
     * these. 0 is no limit. */
    float speed_limit; /* m/s [0] */
    float spin_limit;  /* rad/s [0] */

    /* Multiplies every radius of its leash. At 0 the cloth is reeled in, and from then on only
     * follows its pose, pins too: it touches nothing, and costs almost nothing. */
    float leash_scale; /* [1] */
    float reel_speed;  /* m/s at which the radii follow a change of that; 0 is at once [1] */

    float pressure; /* Pa over the outside's, in a closed mesh; at most 1e7 [0] */
} twill_cloth_settings;

TWILL_API void twill_cloth_defaults(twill_cloth_settings *settings, size_t size);

/* The cloth starts at rest in the pattern's pose. `settings` may be NULL. */
TWILL_API twill_status twill_cloth_create(twill_world *world, twill_pattern *pattern,
                                          const twill_cloth_settings *settings, twill_cloth **cloth,
                                          twill_error *error);
TWILL_API void twill_cloth_destroy(twill_cloth *cloth);
TWILL_API twill_status twill_cloth_set_settings(twill_cloth *cloth,
                                                const twill_cloth_settings *settings,
                                                twill_error *error);
TWILL_API twill_status twill_cloth_get_settings(const twill_cloth *cloth,
                                                twill_cloth_settings *settings, twill_error *error);

/* A pointer of the host's, to find its own object from a contact. Snapshots leave it alone. */
TWILL_API void twill_cloth_set_user(twill_cloth *cloth, void *user);
TWILL_API void *twill_cloth_user(const twill_cloth *cloth);

/* Whether it is asleep now. Unlike twill_cloth_get_health, this costs nothing. */
TWILL_API bool twill_cloth_asleep(const twill_cloth *cloth);

/* The corners, in m, of the box around every vertex that is in a triangle. */
TWILL_API twill_status twill_cloth_get_bounds(const twill_cloth *cloth, float low[3], float high[3],
                                              twill_error *error);

/* Each writes three floats for every vertex of the pattern's mesh: m, m/s, and normals of unit
 * length that follow the winding of most of the triangles. An unused vertex's normal is 0. */
TWILL_API twill_status twill_cloth_get_positions(const twill_cloth *cloth, float *positions,
                                                 size_t stride, twill_error *error);
TWILL_API twill_status twill_cloth_get_velocities(const twill_cloth *cloth, float *velocities,
                                                  size_t stride, twill_error *error);
TWILL_API twill_status twill_cloth_get_normals(twill_cloth *cloth, float *normals, size_t stride,
                                               twill_error *error);

/* Each reads three floats for every vertex. Of welded vertices, the first counts. New positions
 * move the pins too, and leave the velocities and the rest shape as they were. */
TWILL_API twill_status twill_cloth_set_positions(twill_cloth *cloth, const float *positions,
                                                 size_t stride, twill_error *error);
TWILL_API twill_status twill_cloth_set_velocities(twill_cloth *cloth, const float *velocities,
                                                  size_t stride, twill_error *error);

/* A force in N on every vertex, until the next call; welded vertices add theirs. NULL clears it. */
TWILL_API twill_status twill_cloth_set_forces(twill_cloth *cloth, const float *forces,
                                              size_t stride, twill_error *error);

/* Sets the mass in kg that each of `vertices` carries beside its share of the fabric. */
TWILL_API twill_status twill_cloth_set_masses(twill_cloth *cloth, const uint32_t *vertices,
                                              const float *masses, uint32_t count,
                                              twill_error *error);

/* A pinned vertex stays where it is until it is moved. A released one keeps its velocity. A vertex
 * with a leash of 0 stays on its pose either way. */
TWILL_API twill_status twill_cloth_pin(twill_cloth *cloth, const uint32_t *vertices, uint32_t count,
                                       twill_error *error);
TWILL_API twill_status twill_cloth_unpin(twill_cloth *cloth, const uint32_t *vertices,
                                         uint32_t count, twill_error *error);

/* Pinned vertex vertices[i] travels to position i during the next step. */
TWILL_API twill_status twill_cloth_move_pins(twill_cloth *cloth, const uint32_t *vertices,
                                             const float *positions, size_t stride, uint32_t count,
                                             twill_error *error);

#ifdef __cplusplus
}
#endif

#endif
