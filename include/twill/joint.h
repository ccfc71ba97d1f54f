/* Joints between rigid bodies. See body.h for vectors and bivectors, and twill.h for the rules that
 * all calls share. */
#ifndef TWILL_JOINT_H
#define TWILL_JOINT_H

#include "body.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct twill_joint twill_joint;

#define TWILL_MAX_BODY_JOINTS 4194304U /* in one world */

/* Each with what it leaves free. */
typedef enum twill_joint_type {
    TWILL_JOINT_POINT = 0,    /* every turn about `anchor` */
    TWILL_JOINT_DISTANCE = 1, /* all but the distance from `anchor` to `anchor_b` */
    TWILL_JOINT_FIXED = 2,    /* nothing */
    TWILL_JOINT_HINGE = 3,    /* a's turn against b, from the first of two `axes` to the second */
    TWILL_JOINT_SUBSPACE = 4  /* sliding along `axes`, and turning in the planes that they span */
} twill_joint_type;

/* What can change between steps. A joint keeps the forces that it has built up. */
typedef struct twill_joint_settings {
    size_t size;
    float min_distance, max_distance; /* m, of a distance joint; under 0, that at the start [-1] */
    float min_angle, max_angle;       /* rad from the start, of a hinge [-infinity, infinity] */
    float motor_speed;                /* rad/s, of a hinge [0] */
    float max_motor_torque;           /* N m; 0 turns the motor off [0] */

    /* It breaks for good when the size of its force over a substep passes the first, or that of its
     * torque about the anchor passes the second. A motor's torque does not count. */
    float break_force;  /* N [infinity] */
    float break_torque; /* N m [infinity] */
} twill_joint_settings;

/* Points and directions are the world's, with the bodies where they are now. */
typedef struct twill_joint_def {
    size_t size;
    twill_joint_type type;
    uint32_t axis_count; /* 2 for a hinge, and 1 to n for a subspace */
    twill_body *a;
    twill_body *b;     /* NULL for the world. Two bodies that share a joint do not touch */
    float anchor[6];   /* m */
    float anchor_b[6]; /* m, a distance joint's end on b */
    float axes[36];    /* perpendicular directions of any length but 0, n numbers each, packed */
    float
        hinge_axis[3]; /* in 3D, in place of a hinge's `axes`: it turns about this, right-handed */
    uint8_t unused[4];
    const twill_joint_settings *settings; /* [NULL, for the defaults] */
} twill_joint_def;

TWILL_API void twill_joint_settings_defaults(twill_joint_settings *settings, size_t size);
TWILL_API void twill_joint_defaults(twill_joint_def *def, size_t size);
TWILL_API twill_status twill_joint_create(twill_world *world, const twill_joint_def *def,
                                          twill_joint **joint, twill_error *error);
TWILL_API void twill_joint_destroy(twill_joint *joint);

/* As twill_cloth_set_user. */
TWILL_API void twill_joint_set_user(twill_joint *joint, void *user);
TWILL_API void *twill_joint_user(const twill_joint *joint);

TWILL_API twill_status twill_joint_get_settings(const twill_joint *joint,
                                                twill_joint_settings *settings, twill_error *error);
TWILL_API twill_status twill_joint_set_settings(twill_joint *joint,
                                                const twill_joint_settings *settings,
                                                twill_error *error);

typedef struct twill_joint_state {
    size_t size;
    double broken_at; /* s on the world's clock, if it is broken */
    float force[6];   /* N on a, as a mean over the last step */
    float torque[15]; /* N m on a about the anchor, likewise, with the motor's */
    float angle;      /* rad, a hinge's from the start, through any number of turns */
    float distance;   /* m between its anchors on a and on b */
    bool broken;
    uint8_t unused[3];
} twill_joint_state;

TWILL_API twill_status twill_joint_get_state(const twill_joint *joint, twill_joint_state *state,
                                             twill_error *error);

/* As twill_world_body_count and twill_world_body. */
TWILL_API uint32_t twill_world_joint_count(const twill_world *world);
TWILL_API twill_joint *twill_world_joint(const twill_world *world, uint32_t index);

/* Writes how many joints broke in the last step to `count`, and up to `capacity` of them to
 * `joints`. A broken joint holds nothing, and stays until it is destroyed. */
TWILL_API twill_status twill_world_get_broken_joints(const twill_world *world, twill_joint **joints,
                                                     uint32_t capacity, uint32_t *count,
                                                     twill_error *error);

#ifdef __cplusplus
}
#endif

#endif
