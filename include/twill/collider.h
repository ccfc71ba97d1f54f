/* Colliders and contacts. See twill.h for the rules that all calls share. */
#ifndef TWILL_COLLIDER_H
#define TWILL_COLLIDER_H

#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum twill_shape {
    TWILL_SHAPE_PLANE = 0,   /* center, normal */
    TWILL_SHAPE_SPHERE = 1,  /* center, radius */
    TWILL_SHAPE_CAPSULE = 2, /* a, b, radius, radius_b */
    TWILL_SHAPE_BOX = 3,     /* center, half_size */
    TWILL_SHAPE_HULL = 4,    /* the convex hull of positions */
    TWILL_SHAPE_MESH = 5     /* positions and triangles, open or closed */
} twill_shape;

/* The shape is given in the collider's own space, which `transform` takes to the world. */
typedef struct twill_collider_def {
    size_t size;
    twill_shape shape;
    float center[3];        /* m; for a plane, any point on it */
    float normal[3];        /* [0, 1, 0] */
    float a[3], b[3];       /* m, the centres of a capsule's ends */
    float radius;           /* m; a capsule's at a */
    float radius_b;         /* m, a tapered capsule's at b; 0 for the same as at a */
    float half_size[3];     /* m */
    const float *positions; /* m */
    size_t position_stride;
    uint32_t vertex_count;
    const uint32_t *triangles; /* three vertices each */
    uint32_t triangle_count;
    twill_transform transform; /* [none] */
    float friction;            /* Coulomb coefficient [0.4] */
    uint32_t layers;           /* it meets cloths that share a bit with this [all] */

    /* A mesh with `joints` is skinned, and follows twill_collider_set_joints. */
    const uint32_t *joints; /* four for each vertex [NULL] */
    const float *weights;   /* four for each vertex; they are scaled to sum to 1 */
    uint32_t joint_count;
    const float *bind_positions; /* m, with position_stride; NULL if `positions` is the bind pose */

    /* As in twill_cloth_settings. A collider that pops arrives at once, and sweeps nothing. */
    float pop_distance; /* m [0.5] */
    float pop_angle;    /* rad [0.7] */

    /* A world of other than 3 dimensions takes planes, spheres and boxes. These continue their
     * vectors on axes 3 to 5, and in 2D axis 2 is not used. A transform acts on axes 0 to 2. */
    float higher_center[3], higher_normal[3], higher_half_size[3];
    uint32_t unused;
} twill_collider_def;

TWILL_API void twill_collider_defaults(twill_collider_def *def, size_t size);
TWILL_API twill_status twill_collider_create(twill_world *world, const twill_collider_def *def,
                                             twill_collider **collider, twill_error *error);
TWILL_API void twill_collider_destroy(twill_collider *collider);

/* As twill_cloth_set_user. */
TWILL_API void twill_collider_set_user(twill_collider *collider, void *user);
TWILL_API void *twill_collider_user(const twill_collider *collider);

/* The collider travels smoothly to this transform during the next step. */
TWILL_API twill_status twill_collider_move(twill_collider *collider,
                                           const twill_transform *transform, twill_error *error);

/* The collider is there at once, and sweeps nothing on its way. */
TWILL_API twill_status twill_collider_teleport(twill_collider *collider,
                                               const twill_transform *transform,
                                               twill_error *error);

/* A mesh's vertices, in its own space, travel to these positions during the next step. */
TWILL_API twill_status twill_collider_deform(twill_collider *collider, const float *positions,
                                             size_t stride, twill_error *error);

/* Deforms a skinned mesh. Each joint has a column-major 4x4 matrix, as in glTF, that takes the bind
 * pose to the collider's own space at the end of the next step. */
TWILL_API twill_status twill_collider_set_joints(twill_collider *collider, const float *matrices,
                                                 uint32_t joint_count, twill_error *error);

/* Teleports it to the transform, the positions or the joints that it was last given. */
TWILL_API twill_status twill_collider_snap(twill_collider *collider, twill_error *error);
TWILL_API twill_status twill_collider_set_layers(twill_collider *collider, uint32_t layers,
                                                 twill_error *error);

/* What cloth and bodies put on the collider, as a mean over the last step: N, and N m about the
 * origin of the collider's space. Either may be NULL. */
TWILL_API twill_status twill_collider_get_force(const twill_collider *collider, float force[3],
                                                float torque[3], twill_error *error);

/* A contact that pressed in the last substep. */
typedef struct twill_contact {
    twill_cloth *cloth;
    twill_collider *collider; /* what it touches: a collider, */
    twill_cloth *other_cloth; /* or a cloth, which may be the same one */
    uint32_t vertex;          /* the cloth's vertex nearest to the contact */
    float position[3];        /* m */
    float normal[3];          /* toward the cloth */
    float force[3];           /* N on the cloth, with friction */
    twill_body *body;         /* what it touches, if that is neither a collider nor a cloth */
} twill_contact;

/* Writes how many contacts there are to `count`, and up to `capacity` of them to `contacts`, each
 * `contact_size` bytes long: pass sizeof(twill_contact). */
TWILL_API twill_status twill_world_get_contacts(const twill_world *world, twill_contact *contacts,
                                                size_t contact_size, uint32_t capacity,
                                                uint32_t *count, twill_error *error);

#ifdef __cplusplus
}
#endif

#endif
