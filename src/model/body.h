/* Rigid bodies, their contacts and their joints, in n dimensions and k planes. docs/rotations.md
 * has the algebra. A body's own frame here is its principal one, about its centre of mass. */
#ifndef TWILL_MODEL_BODY_H
#define TWILL_MODEL_BODY_H

#include "kernels/body_layout.h"
#include "model/world.h"

/* A manifold. The body of the lower index holds it, and is its side a. Its vectors are on the
 * world's axes. A batch's layout depends on no part of it but this head. */
typedef struct body_contact {
    void *partner;
    uint16_t part_a, part_b;
    uint8_t count; /* of points */
    bool walled;   /* its partner is a collider, and not a body */
    bool moving;   /* its points have the collider's velocity */
    bool firm;     /* at the last search, some point touched the other body and was slow */
    real data[];   /* as MANIFOLD_* and POINT_* lay it out */
} body_contact;

/* One of these two is NULL. */
static inline twill_body *other_of(const body_contact *contact) {
    return contact->walled ? NULL : contact->partner;
}

static inline twill_collider *collider_of(const body_contact *contact) {
    return contact->walled ? contact->partner : NULL;
}

/* Of `data`, up to a point. */
static inline uint32_t contact_reals(uint32_t n, const body_contact *contact, uint32_t points) {
    return MANIFOLD_REALS(n) + points * (POINT_REALS(n) + (contact->moving ? n : 0));
}

static inline uint32_t contact_bytes(uint32_t n, const body_contact *contact) {
    const size_t reals = contact_reals(n, contact, contact->count);
    return (uint32_t)(sizeof(body_contact) + reals * sizeof(real) + 7) / 8 * 8;
}

static inline real *contact_point(body_contact *contact, uint32_t n, uint32_t point) {
    return contact->data + contact_reals(n, contact, point);
}

/* m, below 0 for an overlap. */
static inline real point_gap(uint32_t n, const body_contact *contact, const real *point) {
    real gap = 0;
    for (uint32_t i = 0; i < n; i++)
        gap += point[POINT_OFFSET(n) + i] * contact->data[MANIFOLD_NORMAL + i];
    return gap;
}

/* At some time in the last step. */
static inline bool has_touched(uint32_t n, const body_contact *contact) {
    return contact->data[MANIFOLD_CLOSING(n)] >= 0;
}

/* What most passes over the bodies read is in its first 64 bytes. */
struct twill_body {
    uint8_t *contacts; /* state: by collider and then by other body, each in the world's order */
    uint32_t contact_bytes;
    uint32_t index;      /* in the world's list */
    uint32_t root;       /* the lowest index among the bodies that contacts and joints lead to */
    uint32_t slot;       /* in its batch */
    struct island *host; /* the cloths in whose sweeps it is solved in this step, or NULL */
    real *load;          /* from cloth, or NULL: see bodies/batch.h */
    struct twill_joint *joints; /* the first of its list */
    real rest_time;             /* state: s for which it has been still */
    real fall; /* state: the share of its free acceleration that it had in the last substep */
    real mass;
    bool asleep; /* state */
    bool jumped; /* state: it was placed or changed, so its manifolds must be found again */

    twill_body_settings settings;
    struct body_shape *shape;

    /* State. `rotor`, `velocity`, `momentum` and `push` are one run of body_state_reals(n). */
    double *position; /* n */
    real *rotor;      /* 2^(n-1) */
    real *velocity;   /* n */
    real *momentum;   /* k: angular, about the centre, on the world's axes */
    real *push;       /* n + k: the host's force and torque for the next step */

    /* These follow from the state, and twill_body_refresh sets them. */
    real *frame; /* n x n */
    real *spin;  /* k */

    /* What it was made with. */
    real *moments;  /* n: the integral of each squared coordinate over the mass, kg m^2 */
    real *axes;     /* n x n: takes the principal frame to the host's own space */
    double *center; /* n: of mass, in the host's own space */

    heap heap; /* it lies in this, with its shape and its contacts */
    twill_world *world;
    void *user;
    uint64_t id;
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
    return contact_at(body, at + contact_bytes(n, contact));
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

/* Its `multipliers`, found without reading it. */
static inline real *joint_state(uint32_t n, twill_joint *joint) {
    return (real *)(void *)((double *)(void *)(joint + 1) + n) + 2 * (size_t)n;
}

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

    /* Since the islands were last formed, a body or a joint has come or gone, a joint has been set,
     * or the head of a manifold has changed. Until then, the islands and the layout are kept. */
    bool relinked;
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
