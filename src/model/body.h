/* Rigid bodies, their contacts and their joints, in n dimensions and k planes. docs/rotations.md
 * has the algebra. A body's own frame here is its principal one, about its centre of mass. */
#ifndef TWILL_MODEL_BODY_H
#define TWILL_MODEL_BODY_H

#include "kernels/body_layout.h"
#include "model/world.h"

/* A manifold. The body of the lower index holds it, and is its side a. Its vectors are on the
 * world's axes. `data` has the normal, toward a; the mean force on a in the last step, and its
 * torque about a's centre; and the points, as POINT_* lays them out. */
typedef struct body_contact {
    twill_body *other; /* one of these two is NULL */
    twill_collider *collider;
    uint16_t part_a, part_b;
    uint16_t count;          /* of points */
    bool touching;           /* at some time in the last step */
    real radius_a, radius_b; /* m from a point's core to the surface */
    real drift;              /* m that the pair has moved since this was found */
    real closing;            /* m/s, the most in the last step; only events read it */
    real data[];
} body_contact;

/* Of `data`. */
static inline uint32_t contact_reals(uint32_t n, uint32_t points) {
    return n + freedoms_of(n) + points * POINT_REALS(n);
}

static inline uint32_t contact_bytes(uint32_t n, uint32_t points) {
    return (uint32_t)(sizeof(body_contact) + contact_reals(n, points) * sizeof(real) + 7) / 8 * 8;
}

static inline real *contact_point(body_contact *contact, uint32_t n, uint32_t point) {
    return contact->data + contact_reals(n, point);
}

struct twill_body {
    heap heap; /* it lies in this, with its shape and its contacts */
    twill_world *world;
    void *user;
    uint64_t id;
    uint32_t index; /* in the world's list */

    /* What it was made with. */
    struct body_shape *shape;
    real mass;
    real *moments;  /* n: the integral of each squared coordinate over the mass, kg m^2 */
    real *axes;     /* n x n: takes the principal frame to the host's own space */
    double *center; /* n: of mass, in the host's own space */
    twill_body_settings settings;

    /* State. `rotor`, `velocity`, `momentum` and `push` are one run of body_state_reals(n). */
    double *position; /* n */
    real *rotor;      /* 2^(n-1) */
    real *velocity;   /* n */
    real *momentum;   /* k: angular, about the centre, on the world's axes */
    real *push;       /* n + k: the host's force and torque for the next step */
    real fall;        /* the share of its free acceleration that it had in the last substep */
    real rest_time;   /* s for which it has been still */
    bool asleep;
    bool jumped;       /* it was placed or changed, so its manifolds must be found again */
    uint8_t *contacts; /* by collider and then by other body, each in the world's order */
    uint32_t contact_bytes;
    struct twill_joint *joints; /* the first of its list */

    /* These follow from the state, and twill_body_refresh sets them. */
    real *frame; /* n x n */
    real *spin;  /* k */

    /* Of the step in progress. */
    uint32_t root;       /* the lowest index among the bodies that contacts and joints lead to */
    uint32_t slot;       /* in its batch */
    struct island *host; /* the cloths in whose sweeps it is solved, or NULL */
    real *load;          /* from cloth, or NULL: see bodies/batch.h */
};

static inline uint32_t body_state_reals(uint32_t n) {
    return rotor_size(n) + 2 * freedoms_of(n);
}

/* The manifold that starts `at` bytes into those of a body, or NULL at their end. */
static inline body_contact *contact_at(const twill_body *body, size_t at) {
    return at < body->contact_bytes ? (body_contact *)(void *)(body->contacts + at) : NULL;
}

static inline body_contact *next_contact(const twill_body *body, uint32_t n,
                                         const body_contact *contact) {
    const size_t at = (size_t)((const uint8_t *)contact - body->contacts);
    return contact_at(body, at + contact_bytes(n, contact->count));
}

/* NOLINTBEGIN(bugprone-macro-parentheses): `contact` is a name */
#define EACH_CONTACT(body, n, contact)                                                             \
    for (body_contact *contact = contact_at(body, 0); contact;                                     \
         contact = next_contact(body, n, contact))
/* NOLINTEND(bugprone-macro-parentheses) */

struct twill_joint {
    twill_world *world;
    void *user;
    uint64_t id;
    uint32_t index; /* in the world's list */
    twill_joint_type type;
    uint32_t free_axes;            /* its first axes, among which it can turn */
    twill_body *bodies[2];         /* a, and b or NULL */
    struct twill_joint *next[2];   /* in each one's list */
    twill_joint_settings settings; /* with the distances filled in */
    real rest_distance;            /* m, at the start */

    /* Each end is in its body's frame. The world's end is at `place`, on the world's axes. */
    double *place;    /* n */
    real *anchors[2]; /* n each */
    real *axes[2];    /* n x n each, an axis to a row */

    /* State. `multipliers` and `wrench` are one run. */
    real *multipliers; /* joint_rows(n) */
    real *wrench;      /* n + k: the mean force and torque on a in the last step */
    real angle;        /* rad */
    bool broken;
    double broken_at;     /* s */
    uint64_t broken_step; /* the world's step count after the step in which it broke */
};

static inline twill_joint *next_joint(const twill_joint *joint, const twill_body *body) {
    return joint->next[joint->bodies[1] == body];
}

/* It exists from a world's first body on, and lies in the world's heap. */
typedef struct world_bodies {
    twill_body **bodies;
    twill_joint **joints;
    uint32_t body_count, joint_count;
    twill_body_contact *events; /* of the last step */
    uint32_t event_count;
    struct body_work *work; /* belongs to src/bodies, and holds no state */
} world_bodies;

static inline uint32_t body_count_of(const twill_world *world) {
    return world->bodies ? world->bodies->body_count : 0;
}

static inline uint32_t joint_count_of(const twill_world *world) {
    return world->bodies ? world->bodies->joint_count : 0;
}

static inline void wake_body(twill_body *body) {
    body->asleep = false;
    body->rest_time = 0;
}

/* Sets `frame` and `spin` from the rotor and the momentum. */
void twill_body_refresh(twill_body *body);

/* Sets the rotor, and then the above, from a frame that is a rotation to within rounding. */
void twill_body_set_frame(twill_body *body, const double *frame);

/* Sets the momentum, and then the above, from a spin. */
void twill_body_set_spin(twill_body *body, const real *spin);

/* The rotor of a frame, by Givens turns. False if the frame mirrors. */
bool twill_rotor_of(uint32_t n, const double *frame, real *rotor);

/* Makes n x n second moments diagonal, by Jacobi's turns. The columns of `axes` get the principal
 * axes. False if the moments were diagonal already. */
bool twill_find_principal_axes(uint32_t n, double *second, real *axes);

void twill_wake_bodies(twill_world *world);

#define ENDLESS ((float)HUGE_VAL)

/* The second also fills in the distances that are left to the joint. */
twill_status twill_check_body_settings(const twill_body_settings *own, twill_error *error);
twill_status twill_check_joint_settings(const twill_joint *joint, twill_joint_settings *own,
                                        twill_error *error);

/* Puts a joint at the head of its bodies' lists, which therefore run from the newest. */
void twill_link_joint(twill_joint *joint);

/* From the host's own space to the world. */
typedef struct own_pose {
    double origin[MOST_N], rotation[MOST_N * MOST_N];
} own_pose;

void twill_body_own_pose(const twill_body *body, own_pose *pose);

/* Sets the rotor, the frame and the spin from such a rotation. */
void twill_body_set_own_rotation(twill_body *body, const double *rotation);

/* Wakes a body, and those of the manifolds that it holds. Its others wake in the next step. */
void twill_body_disturb(twill_body *body);

/* Drops the manifolds with a body or a collider that is going, and wakes what they held. */
void twill_bodies_drop_contacts(twill_world *world, const twill_body *body,
                                const twill_collider *collider);

#endif
