/* The multilevel pass: the forces on particles as a linear system, and that system on rigid groups.
 * docs/multilevel.md gives the method.
 *
 * Kernels on particles have a particle in each lane. Kernels on groups have the six numbers of one
 * group in their lanes, because coarse levels are too small to fill lanes colour by colour. */
#ifndef TWILL_KERNELS_LEVEL_KERNELS_H
#define TWILL_KERNELS_LEVEL_KERNELS_H

#include "kernels/cloth_kernels.h"
#include "kernels/level_layout.h"

/* A shift and a turn about a group's centre, or a force and a torque. Each w is 0. */
typedef struct screw {
    record linear, angular;
} screw;

/* The load that it takes to hold one group for each of the six unit moves of another. */
typedef struct screw_matrix {
    screw columns[6];
} screw_matrix;

typedef struct group_level {
    level_shape shape;
    record *arms; /* for each of the level below: from its group's centre; w is 1 if it is free */
    record *centers;
    screw_matrix *couplings; /* for each link */
    screw_matrix *inverses;  /* of each group's coupling to itself */
    screw *loads, *moves;
    screw *unmet; /* the part of the loads that the moves do not meet */
} group_level;

/* A move of a tie's far end against the particle pulls it by this matrix times that move. */
typedef struct tie_slot {
    vec3_block columns[3];
} tie_slot;

typedef struct symmetric_block {
    vec3_block diagonal, mixed; /* xx yy zz; xy xz yz */
} symmetric_block;

/* A block of particles in the linear system. Vectors are 0 where a particle is not free. */
typedef struct system_block {
    symmetric_block ground;  /* N/m against a move of all together: inertia and contact */
    symmetric_block whole;   /* that, with its ties and wings: against a move of it alone */
    symmetric_block factors; /* of `whole` plus `bound`, as L D L^T: the inverse of D, and L */
    real bound[BLOCK];       /* N/m, the most that loose rows resist when all their ends move */
    real free[BLOCK];        /* 1, or 0 where it is pinned, padding, or pressed on a limit */
    vec3_block force;        /* that `move` leaves unbalanced */
    vec3_block move;
    vec3_block heading, heading_load; /* the last direction of search, and the matrix times it */
    vec3_block trial_load;            /* the matrix times the trial move */
} system_block;

/* A loose row's force is push - stiffness (gap + its value), or `least_push` if that is more. */
typedef struct loose_state {
    real push[BLOCK], gap[BLOCK], stiffness[BLOCK];
} loose_state;

/* What kernels add up, by block and by lane so that the order of the sum is fixed. */
enum {
    SUM_WORK,    /* trial . force */
    SUM_ENERGY,  /* trial . trial_load */
    SUM_OVERLAP, /* trial . heading_load */
    SEARCH_SUMS
};

typedef struct level_sums {
    real of[SEARCH_SUMS][BLOCK];
} level_sums;

typedef struct level_job {
    const level_layout *layout;
    const record *points; /* where the particles are, all measured from one origin */
    system_block *system;
    tie_slot *ties;
    loose_state *rows;
    record *row_forces; /* for each loose row, and a spare record of zeros */
    record *trial;      /* a move for each particle, and a spare record of zeros */
    record *unmet[2];   /* for each particle: a force, and its torque on its group */
    level_sums *sums;   /* for each block */
    group_level *levels;
    ref_block *group_moves;          /* for each particle: its group's move, among records */
    ref_block *tie_sums, *wing_sums; /* the first level's link that each adds to */
    uint32_t depth;                  /* the level that a kernel on groups works on */

    const cloth_job *cloth; /* for the kernels on a cloth's blocks */
    uint32_t first_block;   /* that cloth's, in the system */
    const record *shifts;   /* in a stack, what `level_guess` adds to each coasting move */
    const record *normals;  /* in a stack, of each particle's chief row; w is 1 if it has any */

    real bend_scale; /* times the wings' weights */
    real on_limit;   /* a particle within this share of a limit's squared radius is on it */
    real rounding;   /* the share added to a particle's stiffness, lest groups' sums cancel */
    real regularity; /* the share of its trace that is added to a matrix before it is inverted */
    real caution;    /* times the stiffness of the rows that a stack's system leaves out */
    real boost;      /* times the moves that a level hands down */
    real least_push; /* N */
    bool keep_push;  /* whether `press_rows` makes each force its row's multiplier */
    real retain, stride; /* heading becomes trial + retain heading; move gains stride of it */
    vec3 down;           /* the direction of gravity, or 0 */
} level_job;

typedef void level_kernel(const level_job *job, uint32_t begin, uint32_t end);

typedef struct level_kernels {
    /* Over a cloth's blocks. */
    level_kernel *linearise;       /* the mesh's system at `points`, with the loads, and no move */
    level_kernel *linearise_stack; /* a stack's, of inertia alone, less `row_forces` */
    level_kernel *level_guess;     /* in a stack, replaces the part of the guess across gravity */
    level_kernel *apply_move;      /* adds `move` to `points` */

    /* Over blocks of loose rows: their forces at the trial move, which the kernels below use. */
    level_kernel *press_rows;

    /* Over the system's blocks. */
    level_kernel *list_unmet;    /* what the trial move leaves of the force */
    level_kernel *follow_groups; /* adds the first level's moves to the trial */
    level_kernel *relax;         /* blocks of one colour: a better trial, to unmet[0] */
    level_kernel *try_move;      /* trial_load, and the sums of the search */
    level_kernel *advance;       /* takes a stride, and clears the trial */

    /* Over groups. The first four work on a record at a time, and every table has the same. */
    level_kernel *place_groups;  /* centres and arms */
    level_kernel *invert_groups; /* inverses */
    level_kernel *load_groups;   /* loads from what is unmet below, and no moves */
    level_kernel *lead_groups;   /* adds their moves to those of the level below */
    level_kernel *couple_groups; /* couplings, from the level below */
    level_kernel *relax_groups;  /* groups of one colour: improves their moves */
    level_kernel *list_unmet_groups;
} level_kernels;

/* The force, times `own`, and the torque about a group's centre, of a unit force along each axis at
 * the end of `arm`. */
static inline void levers_of(record arm, real own, screw levers[3]) {
    levers[0] = (screw){{own, 0, 0, 0}, {0, arm.z, -arm.y, 0}};
    levers[1] = (screw){{0, own, 0, 0}, {-arm.z, 0, arm.x, 0}};
    levers[2] = (screw){{0, 0, own, 0}, {arm.y, -arm.x, 0, 0}};
}

#define DECLARE_LEVEL_KERNELS(name)                                                                \
    void name(_level_cloth)(level_kernels * table);                                                \
    void name(_level_search)(level_kernels * table);                                               \
    void name(_level_groups)(level_kernels * table)

DECLARE_LEVEL_KERNELS(REFERENCE);
#ifdef TWILL_WIDE
DECLARE_LEVEL_KERNELS(WIDE);
#endif

#endif
