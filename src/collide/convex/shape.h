/* The shape of a rigid body in n dimensions: one or more convex parts.
 *
 * A vector is n reals. A turn is n x n reals by rows, and takes the inner space to the outer. */
#ifndef TWILL_COLLIDE_CONVEX_SHAPE_H
#define TWILL_COLLIDE_CONVEX_SHAPE_H

#include "base/memory.h"
#include "kernels/real.h"

enum {
    MOST_AXES = 6,
    MOST_PARTS = 256,
    MOST_HULL_POINTS = 65536, /* that are given */
    MOST_HULL_CORNERS = 1024, /* of those, that stand out */
    MOST_HULL_CELLS = 16384   /* simplices of its surface */
};

typedef enum part_kind {
    PART_SPHERE,
    PART_CAPSULE,
    PART_BOX,
    PART_HULL,
    PART_PLANE /* a half space, for what never moves by itself; it must be the only part */
} part_kind;

/* A part as the host gives it. Only the fields of its kind are read. */
typedef struct part_def {
    part_kind kind;
    float radius;           /* sphere, capsule */
    const float *a, *b;     /* capsule */
    const float *half_size; /* box */
    const float *normal;    /* plane, through `position`; of any length */
    const float *points;    /* hull */
    size_t point_stride;    /* bytes; 0 for n floats */
    uint32_t point_count;
    const float *position; /* of the part's space in the shape's; NULL for none */
    const real *turn;      /* likewise; the caller has checked that it is a rotation */
} part_def;

/* A polytope about a point inside it. Facet f has corners members[starts[f]] to
 * members[starts[f + 1] - 1], which in 3D run around it in order. Its sides are listed
 * likewise: planes that stand upright on its rim. */
typedef struct polytope {
    uint32_t corner_count, facet_count, cell_count;
    real *corners; /* n each */
    real *planes;  /* n + 1 for each facet: the outward normal, and the offset along it */
    real *sides;   /* n + 1 each, likewise */
    uint32_t *starts, *side_starts;
    uint16_t *members;
    uint32_t *masks; /* for each member, which of its facet's first 32 sides it lies on */
    uint16_t *cells; /* n corners each: simplices that tile the surface, all turning one way */
} polytope;

/* A core, and all that is within `radius` of it. It lies about its own origin. */
typedef struct shape_part {
    part_kind kind;
    bool plain;           /* its space is the shape's */
    real radius;          /* m; 0 for a box or a hull */
    real taper;           /* m: a collider's capsule is wider by |taper| + taper at +half, and by
                                      |taper| - taper at -half */
    real reach;           /* m from its origin to its farthest point */
    real half[MOST_AXES]; /* a box's half size, the end of a capsule's core, or a plane's normal */
    real at[MOST_AXES];
    real *turn; /* not read if it is plain */
    const polytope *hull;
} shape_part;

typedef struct body_shape {
    uint32_t n, part_count;
    shape_part *parts;
    real reach;     /* m from its origin to its farthest point; 0 for a plane */
    real thickness; /* m, the radius of a ball that fits in its thinnest part */
} body_shape;

/* Of a solid of density 1. Where parts overlap, each counts. */
typedef struct shape_mass {
    double volume;
    double center[MOST_AXES];
    double moments[MOST_AXES * MOST_AXES]; /* n x n: the mean of x_i x_j, about `center` */
} shape_mass;

/* Checks the parts, naming the field at fault, and builds them in `from`. What a failed build took
 * stays in `from`. A plane has no volume. */
twill_status twill_shape_build(heap *from, uint32_t n, const part_def *parts, uint32_t count,
                               body_shape *made, shape_mass *mass, twill_error *error);

/* The same, with the parts in `room`, which is zeroed and has this many bytes for each. */
twill_status twill_shape_build_in(void *room, heap *from, uint32_t n, const part_def *parts,
                                  uint32_t count, body_shape *made, shape_mass *mass,
                                  twill_error *error);

static inline size_t part_bytes(uint32_t n) {
    return sizeof(shape_part) + sizeof(real) * n * n;
}

/* The hull of `count` points, which it spoils. Its origin lies at `middle` among them. */
twill_status twill_polytope_build(heap *from, uint32_t n, double *points, uint32_t count,
                                  polytope *made, double *middle, twill_error *error);

/* Sets `plain` and the reaches and thickness, from the parts' geometry. */
void twill_shape_measure(body_shape *shape);
real twill_part_thickness(uint32_t n, const shape_part *p);

/* Of n rows of n, which it spoils. */
double twill_determinant(uint32_t n, double *rows);

/* Gives the shape a new space, such as its principal frame. `center` and `axes` take the new space
 * to the old one. `axes` may be NULL. */
void twill_shape_reframe(body_shape *shape, const double *center, const real *axes);

/* A shape somewhere in the world. */
typedef struct placed_shape {
    const body_shape *shape;
    const double *at;
    const real *turn;
} placed_shape;

/* The box around it on the world's axes, measured from `at`. Not for a plane. */
void twill_shape_bounds(const body_shape *shape, const real *turn, real *low, real *high);

/* Where a ball of `radius`, which may be 0, first meets it on a ray. `direction` has length 1, and
 * `distance` comes in as the farthest that counts. A ray that starts inside hits at 0. */
typedef struct shape_hit {
    real distance;
    real normal[MOST_AXES];
    uint32_t part;
} shape_hit;

bool twill_shape_cast(const placed_shape *target, const double *from, const real *direction,
                      real radius, shape_hit *hit);

#endif
