/* The layout that the kernels of rigid bodies work on, in n dimensions and k planes.
 *
 * A *link* is a manifold or a joint. Bodies and links lie in blocks, field by field, and a field is
 * BLOCK reals. What is fetched by index lies in *records*: an item's reals, padded to fours. */
#ifndef TWILL_KERNELS_BODY_LAYOUT_H
#define TWILL_KERNELS_BODY_LAYOUT_H

#include "kernels/body_groups.h"
#include "kernels/body_kernels.h"
#include "kernels/prefetch.h"

enum {
    MOST_N = 6,
    MOST_PLANES = 15,
    MOST_FREEDOMS = 21,
    MOST_ROTOR = 32,
    MOST_TRIANGLE = 231,
    MOST_WRENCH = 256
};

FORCE_INLINE uint32_t planes_of(uint32_t n) {
    return n * (n - 1) / 2;
}

/* n + k */
FORCE_INLINE uint32_t freedoms_of(uint32_t n) {
    return n * (n + 1) / 2;
}

FORCE_INLINE uint32_t rotor_size(uint32_t n) {
    return 1U << n >> 1;
}

/* Of the plane of axes i < j. */
FORCE_INLINE uint32_t plane_index(uint32_t n, uint32_t i, uint32_t j) {
    return i * (2 * n - i - 3) / 2 + j - 1;
}

/* A symmetric matrix is its lower triangle, by rows. triangle_at(size, 0) is its length. */
FORCE_INLINE uint32_t triangle_at(uint32_t row, uint32_t column) {
    return row >= column ? row * (row + 1) / 2 + column : column * (column + 1) / 2 + row;
}

/* A force and a torque, and then their stiffness. */
FORCE_INLINE uint32_t wrench_reals(uint32_t n) {
    return freedoms_of(n) + triangle_at(freedoms_of(n), 0);
}

FORCE_INLINE uint32_t padded(uint32_t reals) {
    return (reals + 3) / 4 * 4;
}

/* Whole registers, at any width. */
FORCE_INLINE uint32_t wrench_stride(uint32_t n) {
    return blocks_for(wrench_reals(n)) * BLOCK;
}

/* n along its directions, k in its planes, and a hinge's limit. The first plane has the motor. */
FORCE_INLINE uint32_t joint_rows(uint32_t n) {
    return freedoms_of(n) + 1;
}

/* A body's fields. */
#define BODY_MASS 0U
#define BODY_DAMPING 1U /* linear, then angular */
#define BODY_FALL 3U
#define BODY_SHARE 4U /* of its turn that it makes: see coast() */
#define BODY_MOMENTS 5U
#define BODY_ROTOR(n) (BODY_MOMENTS + (n))
#define BODY_VELOCITY(n) (BODY_ROTOR(n) + rotor_size(n))
#define BODY_MOMENTUM(n) (BODY_VELOCITY(n) + (n))
#define BODY_PUSH(n) (BODY_MOMENTUM(n) + planes_of(n)) /* an acceleration, and a torque */
#define BODY_FRAME(n) (BODY_PUSH(n) + freedoms_of(n))
#define BODY_SPIN(n) (BODY_FRAME(n) + (n) * (n))
#define BODY_TRAVEL(n) (BODY_SPIN(n) + planes_of(n)) /* m since it was last written back */
#define BODY_PLACE(n) (BODY_TRAVEL(n) + (n))         /* m from the origin of its island */
#define BODY_INERTIA(n) (BODY_PLACE(n) + (n))        /* on the world's axes, over h^2 */
#define BODY_FIELDS(n) (BODY_INERTIA(n) + triangle_at(planes_of(n), 0))

/* A body's record of traits. The world's are 0. */
enum {
    TRAIT_LIGHTNESS, /* 1 / mass */
    TRAIT_PILE,      /* 1 / the mass of its pile's heaviest column */
    TRAIT_GYRATION,  /* m^2: its largest inertia over its mass */
    TRAIT_THINNESS,  /* 1 / its thickness */
    TRAIT_REACH,     /* m by which a turn of 1 rad can close a gap */
    TRAIT_RESTITUTION,
    TRAIT_FRICTION,
    TRAITS = 8
};

/* The reals of a manifold, which outlast the step. `start` and `settle` reach them where they lie.
 * Its points on b are those on a, all shifted by one vector. */
#define MANIFOLD_NORMAL 0U                          /* toward a */
#define MANIFOLD_SHIFT(n) (n)                       /* an arm of b's, less that of a's */
#define MANIFOLD_RADII(n) (MANIFOLD_SHIFT(n) + (n)) /* m from each core to its surface */
#define MANIFOLD_DRIFT(n)                                                                          \
    (MANIFOLD_RADII(n) + 2) /* m that the pair has moved since it was found                        \
                             */
#define MANIFOLD_CLOSING(n)                                                                        \
    (MANIFOLD_DRIFT(n) + 1) /* m/s, the most in the last step; under 0 if it did not touch */
#define MANIFOLD_WRENCH(n)                                                                         \
    (MANIFOLD_CLOSING(n) + 1) /* the mean on a in the last step, about its centre */
#define MANIFOLD_REALS(n) (MANIFOLD_WRENCH(n) + freedoms_of(n))

/* Those of each of its points follow. On a collider that moves, each ends with n more: the
 * velocity of the surface. */
#define POINT_REBOUND 0U /* m/s at which it is to part in the next substep */
#define POINT_ARM 1U     /* from a's centre to its surface */
#define POINT_FORCE(n) (POINT_ARM + (n))
/* m: along the normal its gap, and across it how far it is from where friction took hold. */
#define POINT_OFFSET(n) (POINT_FORCE(n) + (n))
#define POINT_REALS(n) (POINT_OFFSET(n) + (n))

enum {
    MOST_KEPT = 2 * MOST_N + 4 + MOST_FREEDOMS /* reals of a manifold or of a point */
};

/* Every link's first fields are the colours of a and b. */
#define LINK_COLOURS 0U
#define LINK_FIELDS 2U

/* A manifold's: only what the sweeps need. Its points' follow. */
#define TOUCH_COUNT LINK_FIELDS
#define TOUCH_FRICTION (TOUCH_COUNT + 1)
#define TOUCH_NORMAL (TOUCH_FRICTION + 1)
#define TOUCH_SHIFT(n) (TOUCH_NORMAL + (n))
#define TOUCH_FIELDS(n) (TOUCH_SHIFT(n) + (n))

#define SPOT_PENALTY 0U /* negated for a slow point that touches */
#define SPOT_ARM 1U
#define SPOT_FORCE(n) (SPOT_ARM + (n))
#define SPOT_ERROR(n) (SPOT_FORCE(n) + (n)) /* of its n rows, if both bodies coast */
#define SPOT_FIELDS(n) (SPOT_ERROR(n) + (n))

/* A joint's. A point joint's end after its first n rows. */
#define JOINT_IMPULSE LINK_FIELDS                        /* n + k on a, about the anchor */
#define JOINT_BREAKS(n) (JOINT_IMPULSE + freedoms_of(n)) /* the force and the torque */
#define JOINT_BROKE(n) (JOINT_BREAKS(n) + 2)             /* s into the step; 0 while it holds */
#define JOINT_OFFSET(n) (JOINT_BROKE(n) + 1)             /* a's centre from b's */
#define JOINT_ANCHORS(n) (JOINT_OFFSET(n) + (n))
#define JOINT_ARMS(n) (JOINT_ANCHORS(n) + 2 * (n))
#define JOINT_SWAY(n) (JOINT_ARMS(n) + 2 * (n)) /* G of a and of b, and of a distance's turn */
#define JOINT_ROWS(n) (JOINT_SWAY(n) + 3)
#define JOINT_ROW(n, row) (JOINT_ROWS(n) + 3 * (row))
#define ROW_FORCE 0U
#define ROW_PENALTY 1U
#define ROW_ERROR 2U
#define JOINT_FREE(n) JOINT_ROW(n, joint_rows(n))
#define JOINT_BOUNDS(n) (JOINT_FREE(n) + 1)  /* of the distance or the angle */
#define JOINT_MOTOR(n) (JOINT_BOUNDS(n) + 2) /* its speed and its most torque */
#define JOINT_ANGLE(n) (JOINT_MOTOR(n) + 2)
#define JOINT_UPPER(n) (JOINT_ANGLE(n) + 1) /* the error against the upper bound */
#define JOINT_AXES(n) (JOINT_UPPER(n) + 1)
#define JOINT_DIRECTIONS(n) (JOINT_AXES(n) + 2 * (n) * (n))
#define JOINT_PLANES(n) (JOINT_DIRECTIONS(n) + (n) * (n))
#define JOINT_FIELDS(n) (JOINT_PLANES(n) + planes_of(n) * planes_of(n))

/* The first five are twill_joint_type's. */
typedef enum link_kind {
    LINK_POINT,
    LINK_DISTANCE,
    LINK_FIXED,
    LINK_HINGE,
    LINK_SUBSPACE,
    LINK_TOUCH,
    LINK_KINDS
} link_kind;

typedef struct link_block {
    real *fields;
    void *sources[BLOCK];     /* a manifold's reals, or a joint */
    uint32_t slots[2][BLOCK]; /* of a and b; the world has the one after the bodies' */
    uint8_t counts[BLOCK];    /* of points */
    link_kind kind;
    uint32_t live;   /* lanes */
    uint32_t points; /* the most of any lane */
    uint32_t moving; /* a bit for each lane whose collider moves */
} link_block;

/* What `weigh` does, beside a colour, for which it gives the wrench on the side of that colour. */
#define WEIGH_SIDE_A 0xFFFFFFFFU /* the same for side a */
#define WEIGH_PILES 0xFFFFFFFEU  /* and with the most stiffness that each row can have */

struct body_job {
    uint32_t n;
    body_rule rule;
    real dt, time; /* s: of the substep, and of the step at its end */
    real elapsed;  /* s from the batch's start to the substep's end */
    uint32_t world_slot;

    real *bodies;
    const uint8_t *live;     /* lanes of each block of bodies */
    const link_block *links; /* and after them the loads, as links to the world with no fields */
    uint32_t link_blocks;

    /* Body s has sides[starts[s]] to sides[starts[s + 1] - 1]: twice a link's number, plus 1 on b.
     */
    const uint32_t *starts, *sides;

    /* Records for each body. A move is n + k reals. */
    const real *traits;
    real *kicks;     /* n: what its free acceleration adds to the substep's move */
    real *coasts;    /* its move with no rows */
    real *changes;   /* what the rows add to that */
    real *residuals; /* the force and torque that `resist` finds */
    real *frames;    /* two records of n x n: now, and after coasting. NULL with no joints */

    /* A record of wrench_stride for each link. After `update` it has the wrench on a, and then a
     * record with that on b, and no stiffness. */
    real *wrenches;

    /* With one worker, such a record for each body of the colour in hand; otherwise NULL. Links
     * then add to these and to the residuals, in the order of `sides`, which gives the same bits
     * from less memory, and `wrenches` has room for just one block. */
    real *sums;

    /* The arguments of the next call. */
    const uint32_t *blocks;                 /* that `weigh` takes */
    uint32_t colour, first_slot;            /* of that colour */
    bool moves_multipliers, gives_wrenches; /* for `update` */
    const uint32_t *nodes; /* for `spread`: each body's group, which is under `node_count` if any */
    uint32_t node_count;
    bool adds_links; /* for `resist` */
};

FORCE_INLINE real *wrench_of(uint32_t n, const body_job *job, uint32_t link) {
    return job->wrenches + (size_t)(job->sums ? link % BLOCK : link) * wrench_stride(n);
}

FORCE_INLINE uint32_t side_a_of(const body_job *job, uint32_t link) {
    return job->links[link / BLOCK].slots[0][link % BLOCK];
}

FORCE_INLINE real *body_fields(uint32_t n, const body_job *job, uint32_t slot) {
    return job->bodies + (size_t)(slot / BLOCK) * BODY_FIELDS(n) * BLOCK + slot % BLOCK;
}

#endif
