/* The kernels that step one cloth, and all that they read and write. */
#ifndef TWILL_KERNELS_CLOTH_KERNELS_H
#define TWILL_KERNELS_CLOTH_KERNELS_H

#include "kernels/layout.h"
#include "kernels/particles.h"

/* Added to a squared length before it is inverted. A row of no length then has no direction and
 * adds nothing, and any other length is unchanged. */
#define NO_LENGTH REAL(1e-20)

/* At length l, a row's force over its length is stiffness l^2 - bias. The multiplier is a force
 * over a length too. The two copies of a row always agree. */
typedef struct row_state {
    real multiplier[BLOCK], stiffness[BLOCK], bias[BLOCK];
} row_state;

/* What elimination along a strand leaves for the way back. */
typedef struct strand_work {
    real ratio[BLOCK], value[BLOCK], scale[BLOCK], share[BLOCK], multiplier[BLOCK], bias[BLOCK];
} strand_work;

typedef struct sum_block {
    vec3_block xyz;
    real w[BLOCK];
} sum_block;

typedef struct sphere_block {
    vec3_block center;
    real radius[BLOCK];
} sphere_block;

/* Spheres whose centres travel in a line during the step. */
typedef struct moving_spheres {
    sphere_block *now; /* NULL for none */
    vec3_block *goals;
} moving_spheres;

/* Stitch rows hold the weighted sum of three particles at `gap`, which shrinks to nothing. */
typedef struct stitch_block {
    record_ref ends[3][BLOCK];
    real weights[3][BLOCK];
} stitch_block;

typedef struct stitch_state {
    vec3_block multiplier, gap, force;
    real stiffness[BLOCK];
} stitch_state;

/* Rows x, y, z of a 3x3 matrix. */
typedef struct mat3 {
    vec3 x, y, z;
} mat3;

static inline mat3 mat3_of_columns(vec3 x, vec3 y, vec3 z) {
    return (mat3){{x.x, y.x, z.x}, {x.y, y.y, z.y}, {x.z, y.z, z.z}};
}

static inline vec3 mat3_apply(mat3 m, vec3 v) {
    return (vec3){vec3_dot(m.x, v), vec3_dot(m.y, v), vec3_dot(m.z, v)};
}

/* Sums over the particles, weighted by mass, with a separate sum for each lane of a block. */
typedef struct moments {
    real mass[BLOCK];
    vec3_block position, velocity, spin; /* x, v, x cross v */
    vec3_block squares, products;        /* xx yy zz; xy xz yz */
    real fastest[BLOCK];                 /* the largest squared speed, not a sum */
} moments;

/* The constants of one substep. docs/method.md derives them. */
typedef struct substep {
    real dt;
    real history;    /* the share of the last substep that prediction carries on */
    real dt_ratio;   /* this substep over the last */
    real warm_start; /* the share of the last correction that the first guess repeats */
    real rest_speed; /* m/s; below it, that share rises to 1 at rest */
    real decay;      /* of velocity, by linear damping */
    real remaining;  /* the share of the way to its goal that a pin has left afterwards */
    vec3 gravity, wind;
    real penalty, chord_penalty, yarn_penalty, shear_penalty; /* over a row's own m/h^2 */
    real tension_penalty, yarn_tension_penalty; /* the least, over a row's multiplier */
    real most_penalty;                          /* over what it would be without them */
    real retention;       /* the share of a multiplier that the next substep starts from */
    real forgiveness;     /* the share of its starting error that a row may keep */
    real slack_share;     /* of that forgiveness, for an edge that is too short */
    real gain;            /* of a multiplier's update */
    real least_force;     /* N; a smaller multiplier becomes 0 before it can be subnormal */
    real relaxation;      /* of a visit's move */
    real trust;           /* the longest move, over a particle's reach */
    real viscosity;       /* damping's time constant over dt, for bending */
    real undamped;        /* a row's spring over its spring and dashpot; 1 if all are hard */
    real chord_slack;     /* a chord that is shorter than this share of its limit is off */
    real chord_give;      /* times a chord's compliance */
    real strand_lead;     /* the share of the last correction that strands expect again */
    real strand_gain;     /* the share of a strand's solution that is used */
    real strand_tautness; /* a particle's sideways stiffness over its two chords' multipliers */
    real strand_give;     /* see strand_give() */
    real sewing;          /* m by which a stitch closes */
    real stitch_penalty, stitch_forgiveness;
    real touched_substeps; /* for a particle that meets its leash or its backstop */
    mat3 turn;             /* the cloth's mean rotation */
    bool chords;           /* whether they are on */
} substep;

typedef struct cloth_job {
    substep step;
    layout layout;
    particles particles;
    record_ref spare;           /* the record that padding names */
    real_block *inverse_masses; /* 0 where pinned or padding */
    vec3_block *pin_goals;      /* where the pinned ones end the step */
    row_state *rows;
    /* A row is updated from where its ends lie between two sweeps. The end that is visited second
     * sees that just after its move, and the other just before its move in the next sweep. So a
     * visit can update rows to later blocks first, and rows to earlier ones last. */
    bool update_later, update_earlier;
    record *guesses; /* where strands expect the particles to end the substep; w as in `points` */
    strand_work *strand_work; /* for each strand slot */
    /* A triangle's warp, weft and shear are x, y and z. Its crush stiffness is the stiffness's w. A
     * block of zeros follows the last triangle's records. */
    vec3_block *weave_multipliers;
    record *weave_stiffness, *weave_bias;
    real_block *edge_errors, *yarn_errors; /* sums of the strain that no multiplier explains */
    uint32_t *clamps;                      /* for each block, moves that were clamped */
    record *faces;                         /* scratch for each triangle, and one block of zeros */
    sum_block *pushes;                     /* the outside force is xyz - w velocity; or NULL */
    const vec3_block *host_forces;
    vec3_block *bend_forces; /* the constant part of bending; or NULL */
    sphere_block *tethers;   /* or NULL */
    ref_block *tether_pins;
    moving_spheres leashes, backstops;
    const stitch_block *stitches;
    stitch_state *stitch_states;
    moments *moments;
    mat3 carry_velocity, carry_position; /* for `carry` */
    vec3 carry_offset;
} cloth_job;

/* A block's row slots that are in use. */
typedef struct row_range {
    uint32_t first, first_chord, end;
} row_range;

static inline row_range rows_of(const cloth_job *job, uint32_t block) {
    const block_plan *plan = &job->layout.plans[block];
    const uint32_t first_chord = plan->edges.first + plan->edges.count;
    return (row_range){plan->edges.first, first_chord,
                       first_chord + (job->step.chords ? plan->chords : 0)};
}

/* What scales the diagonal of a strand's system. Without it, a straight strand between two pins
 * could have any tension. */
static inline real strand_give(const substep *s, span slots) {
    return 1 + s->strand_give / ((real)slots.count * (real)slots.count);
}

/* Four joints for each particle. A joint is three records: the rows of its matrix. */
typedef struct skin_block {
    record_ref joints[4][BLOCK];
    real weights[4][BLOCK];
    vec3_block position, normal;
} skin_block;

typedef struct skin_job {
    const skin_block *skin;
    const record *joints;
    vec3_block *positions, *normals;
} skin_job;

/* A render vertex in the frame of a triangle: two edges, and the smooth normal at `weights`. */
typedef struct bound_block {
    record_ref corners[3][BLOCK];
    real weights[3][BLOCK];
    vec3_block position, normal;
} bound_block;

typedef struct follow_job {
    const record *points, *normals;
} follow_job;

/* Runs over blocks `begin` to `end`: of particles, unless the entry says otherwise. */
typedef void cloth_kernel(const cloth_job *job, uint32_t begin, uint32_t end);

typedef struct cloth_kernels {
    /* Once in a step. */
    cloth_kernel *carry;           /* velocity = carry_velocity v + carry_position x + offset */
    cloth_kernel *list_velocities; /* copies them to `points` */
    cloth_kernel *face_air;        /* triangles: air's force and its slope, to `faces` */
    cloth_kernel *sum_pushes;      /* air from `faces`, and the host's forces */
    cloth_kernel *measure;         /* adds to `moments`, so it cannot be shared among workers */

    /* Once in a substep. */
    cloth_kernel *predict;
    cloth_kernel *begin_rows;
    cloth_kernel *solve_strands;  /* strands */
    cloth_kernel *begin_weave;    /* triangles */
    cloth_kernel *begin_stitches; /* stitches */
    cloth_kernel *face_normals;   /* triangles: unit normals at `points`, to `faces` */
    cloth_kernel *sum_bending;    /* rest curvature and damping, to `bend_forces` */
    cloth_kernel *move_spheres;
    cloth_kernel *finish;

    /* Once in a sweep. */
    cloth_kernel *pull_stitches;   /* stitches: their forces */
    cloth_kernel *visit;           /* blocks of one colour */
    cloth_kernel *update_rows;     /* all at once, where the visits do not */
    cloth_kernel *update_weave;    /* triangles */
    cloth_kernel *update_stitches; /* stitches */

    /* Outside the step. */
    cloth_kernel *face_areas;  /* triangles: area vectors at `start`, to `faces` */
    cloth_kernel *sum_normals; /* unit normals from `faces`, to `points` */
    void (*skin)(const skin_job *job, uint32_t begin, uint32_t end);
    void (*follow)(const follow_job *job, const bound_block *bound, vec3_block *position,
                   vec3_block *normal);
} cloth_kernels;

/* Each file of kernels fills in its own entries. */
#define DECLARE_CLOTH_KERNELS(name)                                                                \
    void name(_motion)(cloth_kernels * table);                                                     \
    void name(_rows)(cloth_kernels * table);                                                       \
    void name(_strands)(cloth_kernels * table);                                                    \
    void name(_weave)(cloth_kernels * table);                                                      \
    void name(_visit)(cloth_kernels * table);                                                      \
    void name(_surface)(cloth_kernels * table);                                                    \
    void name(_stitches)(cloth_kernels * table);                                                   \
    void name(_character)(cloth_kernels * table)

#define REFERENCE(suffix) twill_reference##suffix
DECLARE_CLOTH_KERNELS(REFERENCE);
#ifdef TWILL_WIDE
DECLARE_CLOTH_KERNELS(WIDE);
#endif

#endif
