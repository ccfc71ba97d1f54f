/* The kernels that step one cloth, and all that they read and write. */
#ifndef TWILL_KERNELS_CLOTH_KERNELS_H
#define TWILL_KERNELS_CLOTH_KERNELS_H

#include "kernels/layout.h"
#include "kernels/particles.h"

/* Added to a squared length before it is inverted. A row of no length then has no direction and
 * adds nothing, and any other length is unchanged. */
#define NO_LENGTH REAL(1e-20)

/* At length l, a row's force over its length is stiffness l^2 - bias. It is set again in each
 * substep, and the two copies of a row always agree. */
typedef struct row_state {
    real stiffness[BLOCK], bias[BLOCK];
} row_state;

/* For each four lanes of a block, the slots up to the last row of a free particle. The rest need no
 * sweep, and many strands can end at one pin. */
typedef struct swept_slots {
    uint32_t of[BLOCK / 4];
} swept_slots;

/* What elimination along a strand leaves for the way back. That leaves the chord's row_state in
 * the last two. */
typedef struct strand_work {
    real ratio[BLOCK], value[BLOCK], scale[BLOCK], stiffness[BLOCK], target[BLOCK];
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
    vec3_block travel, glide;            /* see measure_drift */
    real energy[BLOCK];                  /* v.v */
    real fastest[BLOCK];                 /* the largest squared speed, not a sum */
} moments;

/* The constants of the strands in one substep. */
typedef struct strand_rule {
    real lead;         /* the share of the last correction that they expect again */
    real trust;        /* the share of its last tension that means anything now */
    real retention;    /* the share of its tension that a chord starts from */
    real forgiveness;  /* the share of its starting error that it may keep */
    real slack;        /* one with no tension that is shorter than this share of its limit is off */
    real tautness;     /* a particle's sideways stiffness over its two chords' tensions */
    real give;         /* see strand_give() */
    real penalty;      /* a chord's stiffness over its ends' m/h^2, */
    real taut_penalty; /* and the least, over its tension */
    real reached; /* 1/s^2; times `saturation`, the share of a fabric's modulus that edges have */
} strand_rule;

/* A squared speed that is still far from subnormal. */
#define NEGLIGIBLE (NO_LENGTH * REAL(1e-10))

/* The constants of one substep. docs/method.md derives them. */
typedef struct substep {
    real dt;
    real history;   /* the share of the last substep that prediction carries on */
    real dt_ratio;  /* this substep over the last */
    real fall;      /* the share of gravity and air in the first guess */
    bool apart;     /* whether `loose` gives that share instead */
    real decay;     /* of velocity, by linear damping */
    real remaining; /* the share of the way to its goal that a pin has left afterwards */
    vec3 gravity, wind;
    real penalty;     /* 1/s^2: a row's most stiffness, over its ends' reduced mass */
    real slack_share; /* of its stiffness, for an edge that is too short */
    real crush;       /* of the shear's stiffness, for a yarn that is too short */
    real trend;       /* the share of a row's last change of length that is expected again */
    real caution;     /* the share of its rows' stiffness that a visit is told of */
    real viscosity;   /* damping's time constant over dt */
    mat3 turn;        /* the cloth's mean rotation */
    bool chords;      /* whether they are on */
    strand_rule strands;
    real sewing;         /* m by which a stitch closes */
    real stitch_penalty; /* 1/s^2 */
    real stitch_forgiveness, stitch_retention;
    real least_speed;      /* m/s; a slower particle stops, for its speed is only rounding */
    real least_force;      /* N; a smaller multiplier becomes 0 before it can be subnormal */
    real touched_substeps; /* for a particle that meets its leash or its backstop */
    real pressure;         /* Pa */
} substep;

/* What the kernels on a cloth as one body are given for one call. */
typedef struct rigid_terms {
    mat3 carry_velocity, carry_position; /* for `carry` */
    vec3 carry_offset;
    vec3 pivot;       /* that moments and turns are about */
    vec3 shift, turn; /* for `move_rigidly` */
    bool held;        /* at the pivot, for `measure_drift` */
    moments *moments;
} rigid_terms;

#define FULL_TURN REAL(6.283185307179586)

/* What the kernels of a game's controls are given. */
typedef struct control_terms {
    const real_block *frequencies; /* Hz, of the pull to the pose; or NULL */
    const real_block *goal_radii;  /* m, that the leashes are reeled to */
    real_block *excess;            /* m, the most in each lane by which one is too long */
    real kept;                     /* the share of that which this substep leaves */
    real reel;                     /* m by which one that is too short grows in it */
    real slack;                    /* m, from where on one that grows takes its goal at once */
    bool in_wake;                  /* whether the frame passes its limits in this step */
    mat3 wake_position;            /* the air then has the velocity wake_position x + wake_offset */
    vec3 wake_offset;
    real rate; /* 1/s, for `take_pose` */
    const record *past;
    record *shown;
    real moment;
} control_terms;

typedef struct cloth_job {
    substep step;
    rigid_terms whole;
    control_terms controls;
    layout layout;
    const stitch_block *stitches;
    record_ref spare; /* the record that padding names */

    /* The cloth's state. */
    particles particles;
    real_block *inverse_masses; /* 0 where pinned or padding */
    swept_slots *swept;
    vec3_block *pin_goals; /* where the pinned ones end the step */
    const vec3_block *host_forces;
    moving_spheres leashes, backstops;
    real_block *old_squares; /* for each slot of edges: (length / rest)^2 one substep ago */
    vec3_block *old_values;  /* for each woven triangle: U.U, V.V and U.V then */
    real_block *tensions;    /* for each strand slot: its chord's force over its length */
    stitch_state *stitch_states;
    uint32_t *clamps; /* for each block, moves that were clamped */

    /* What each step or substep makes again. */
    row_state *rows;
    vec3_block *bend_forces; /* the part of bending that no row carries */
    sum_block *pushes;       /* the outside force is xyz - w velocity; or NULL */
    sphere_block *tethers;   /* or NULL */
    ref_block *tether_pins;
    real_block *loose;   /* 1 in a piece that has no pin; NULL for cloth in one piece */
    real_block *outward; /* 1 in a piece that is wound outward, or else -1; NULL until inflated */
    real_block *edge_errors, *yarn_errors; /* sums of the strain that the fabric does not explain */

    /* Scratch, of which each line shares its memory with the others. A block of zeros follows the
     * triangles'. The strands' guesses are where they expect the particles to end the substep. */
    struct {
        record *guesses;
        strand_work *work;
    } strands;
    vec3_block *side_pulls;
    record *faces;
} cloth_job;

/* A block's row slots that are in use. */
static inline span rows_of(const cloth_job *job, uint32_t block) {
    const block_plan *plan = &job->layout.plans[block];
    return (span){plan->edges.first, plan->edges.count + (job->step.chords ? plan->chords : 0)};
}

/* Those that the free particles in some of its lanes need. */
FORCE_INLINE span swept_rows(const cloth_job *job, uint32_t block, uint32_t lane, uint32_t width) {
    const uint32_t *counts = job->swept[block].of + lane / 4;
    const span edges = job->layout.plans[block].edges;
    uint32_t most = counts[0];
    for (uint32_t k = 1; k < width / 4; k++)
        most = counts[k] > most ? counts[k] : most;
    return (span){edges.first, job->step.chords || most < edges.count ? most : edges.count};
}

/* Brings the strands' results to the rows of some blocks of particles. If the strands wrote there,
 * two workers would share every cache line. */
static inline void copy_chords(const cloth_job *job, uint32_t begin, uint32_t end) {
    const strand_table *strands = &job->layout.strands;
    const chord_copy *last = strands->copies + strands->copy_starts[end];
    const real *work = (const real *)job->strands.work;
    real *rows = (real *)job->rows;
    for (const chord_copy *c = strands->copies + strands->copy_starts[begin]; c != last; c++) {
        const real stiffness = work[c->work];
        const real bias = work[c->work + BLOCK];
        rows[c->row] = stiffness;
        rows[c->row + BLOCK] = bias;
    }
}

/* What scales the diagonal of a strand's system. Without it, a straight strand between two pins
 * could have any tension. */
static inline real strand_give(const substep *s, span slots) {
    return 1 + s->strands.give / ((real)slots.count * (real)slots.count);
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
    const vec3_block *bound_tangent; /* in the same frames; or NULL */
    vec3_block *tangent;
} follow_job;

/* Runs over blocks `begin` to `end`: of particles, unless the entry says otherwise. */
typedef void cloth_kernel(const cloth_job *job, uint32_t begin, uint32_t end);

typedef struct cloth_kernels {
    /* Once in a step. */
    cloth_kernel *carry;           /* velocity = carry_velocity v + carry_position x + offset */
    cloth_kernel *list_velocities; /* copies them to `points` */
    cloth_kernel *leave_wake;      /* takes the wake's velocity from those */
    cloth_kernel *take_pose;       /* puts the cloth on the leashes' goals, with their velocity */
    cloth_kernel *face_air;        /* triangles: air's force and its slope, to `faces` */
    cloth_kernel *sum_pushes;      /* air from `faces`, and the host's forces */
    cloth_kernel *measure;         /* adds to `moments`, so it cannot be shared among workers */

    /* Once in a substep. */
    cloth_kernel *predict;
    cloth_kernel *solve_strands;  /* strands */
    cloth_kernel *begin_weave;    /* triangles: what they pull on their sides, to `side_pulls` */
    cloth_kernel *begin_rows;     /* edges */
    cloth_kernel *face_normals;   /* triangles: unit normals at `points`, to `faces` */
    cloth_kernel *sum_bending;    /* at `points`, to `bend_forces` */
    cloth_kernel *add_pressure;   /* adds to those, from the area vectors in `faces` */
    cloth_kernel *begin_stitches; /* stitches */
    cloth_kernel *measure_reel;   /* to `excess`, so it cannot be shared among workers */
    cloth_kernel *reel;
    cloth_kernel *move_spheres;
    cloth_kernel *pull;
    cloth_kernel *measure_drift; /* as `measure`, by inertia, of the way from `points` to `coast` */
    cloth_kernel *move_rigidly;  /* adds shift + turn x point to the free `points` */
    cloth_kernel *finish;

    /* Once in a sweep. */
    cloth_kernel *pull_stitches;   /* stitches: their forces */
    cloth_kernel *visit;           /* blocks of one colour */
    cloth_kernel *update_stitches; /* stitches */

    /* Outside the step. */
    cloth_kernel *face_areas;  /* triangles: area vectors at `start`, to `faces` */
    cloth_kernel *sum_normals; /* unit normals from `faces`, to `points` */
    cloth_kernel *show_moment; /* `shown`, between `past` and `start` */
    void (*skin)(const skin_job *job, uint32_t begin, uint32_t end);
    void (*follow)(const follow_job *job, const bound_block *bound, vec3_block *position,
                   vec3_block *normal);
} cloth_kernels;

/* Each file of kernels fills in its own entries. */
#define DECLARE_CLOTH_KERNELS(name)                                                                \
    void name(_motion)(cloth_kernels * table);                                                     \
    void name(_momentum)(cloth_kernels * table);                                                   \
    void name(_rows)(cloth_kernels * table);                                                       \
    void name(_strands)(cloth_kernels * table);                                                    \
    void name(_weave)(cloth_kernels * table);                                                      \
    void name(_visit)(cloth_kernels * table);                                                      \
    void name(_surface)(cloth_kernels * table);                                                    \
    void name(_stitches)(cloth_kernels * table);                                                   \
    void name(_controls)(cloth_kernels * table);                                                   \
    void name(_character)(cloth_kernels * table)

#define REFERENCE(suffix) twill_reference##suffix
DECLARE_CLOTH_KERNELS(REFERENCE);
#ifdef TWILL_WIDE
DECLARE_CLOTH_KERNELS(WIDE);
#endif

#endif
