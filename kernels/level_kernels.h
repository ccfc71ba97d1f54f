/* The multilevel pass: a cloth's forces as a linear system, and that system on rigid groups.
 *
 * Kernels on particles have a particle in each lane. Kernels on groups have the six numbers of one
 * group in their lanes, because coarse levels are too small to fill lanes colour by colour. */
#ifndef TWILL_KERNELS_LEVEL_KERNELS_H
#define TWILL_KERNELS_LEVEL_KERNELS_H

#include "kernels/cloth_kernels.h"

#define NO_GROUP UINT32_MAX

/* A shift and a turn about a group's centre, or a force and a torque. Each w is 0. */
typedef struct screw {
    record linear, angular;
} screw;

/* The load that it takes to hold one group for each of the six unit moves of another. */
typedef struct screw_matrix {
    screw columns[6];
} screw_matrix;

/* Groups are numbered by colour. Their members are particles on the first level, and on any other
 * the groups of the level below. */
typedef struct group_level {
    uint32_t count;
    uint32_t colour_count, *colour_ends;
    uint32_t *member_starts, *members;
    record *arms;                  /* for each member: from its group's centre; w is 1 if free */
    uint32_t *link_starts, *links; /* the groups that each is coupled to, in rising order */
    uint32_t *own_links;           /* the link of each to itself */
    uint32_t *link_sums;           /* for each link, the one of the next level that it adds to */
    screw_matrix *couplings;       /* for each link */
    screw_matrix *inverses;        /* of each group's own coupling */
    record *centers;
    screw *loads, *moves;
    screw *unmet; /* the part of the loads that the moves do not meet */
} group_level;

/* An edge, or one side of a woven corner. A move of the other end against the particle pulls it by
 * this matrix times that move. */
typedef struct tie_slot {
    record_ref other[BLOCK];
    vec3_block columns[3];
} tie_slot;

typedef struct symmetric_block {
    vec3_block diagonal, mixed; /* xx yy zz; xy xz yz */
} symmetric_block;

/* A block of particles in the linear system. Vectors are 0 where a particle is not free. */
typedef struct system_block {
    span ties;
    uint32_t unused[14];     /* keeps what follows on cache lines */
    symmetric_block ground;  /* N/m against a move of all together: inertia and contact */
    symmetric_block whole;   /* N/m against a move of this particle alone */
    symmetric_block factors; /* of `whole`, as L D L^T: the inverse of D, and L */
    real free[BLOCK];        /* 1, or 0 where it is pinned, padding, or pressed on a limit */
    vec3_block force;        /* that `move` leaves unbalanced */
    vec3_block move;
    vec3_block heading, heading_load; /* the last direction of search, and the matrix times it */
    vec3_block trial_load;            /* the matrix times the trial move */
} system_block;

/* What kernels add up, by block and by lane so that the order of the sum is fixed. */
enum {
    SUM_WORK,    /* trial . force */
    SUM_ENERGY,  /* trial . trial_load */
    SUM_OVERLAP, /* trial . heading_load */
    SEARCH_SUMS,
    SUM_MASS = 0, /* these are weighted by inertia */
    SUM_ARM = 1,
    SUM_SQUARES = 4,
    SUM_PRODUCTS = 7,
    SUM_SHIFT = 10,
    SUM_TURN = 13,
    DRIFT_SUMS = 16
};

typedef struct level_sums {
    real of[DRIFT_SUMS][BLOCK];
} level_sums;

/* The sweeps' penalty is a ratio to a particle's m/h^2. The levels add these to that. */
typedef struct level_firmness {
    real bending; /* times its bending stiffness */
    real tension; /* times the largest tension over length of its rows */
    real least;   /* N/m */
} level_firmness;

typedef struct level_job {
    const cloth_job *cloth;
    system_block *system;
    tie_slot *ties;
    ref_block *groups;               /* each particle's, in the first level's moves */
    ref_block *tie_sums, *wing_sums; /* the first level's link that each adds to, or NO_GROUP */
    record *trial;                   /* a move for each particle, and a spare record of zeros */
    record *unmet[2];                /* for each particle: a force, and its torque on its group */
    level_sums *sums;                /* for each block */
    group_level *levels;
    uint32_t depth; /* the level that a kernel on groups works on */

    level_firmness firmness;
    real on_limit;   /* a particle within this share of a limit's squared radius is on it */
    real rounding;   /* the share added to a particle's stiffness, lest groups' sums cancel */
    real regularity; /* the share of its trace that is added to a matrix before it is inverted */
    real boost;      /* times the moves that a level hands down */
    real retain, stride; /* heading becomes trial + retain heading; `move` gains stride of it */
    vec3 center, shift, turn; /* for `measure_drift` and `move_rigidly` */
} level_job;

typedef void level_kernel(const level_job *job, uint32_t begin, uint32_t end);

typedef struct level_kernels {
    /* Over blocks of particles. */
    level_kernel *weigh;         /* lowers the w of `start`, from which rows take their penalty */
    level_kernel *linearise;     /* the system at `points`, with no move; takes the loads */
    level_kernel *list_unmet;    /* what the trial move leaves of the force */
    level_kernel *follow_groups; /* adds the first level's moves to the trial */
    level_kernel *relax;         /* blocks of one colour: improves the trial */
    level_kernel *try_move;      /* trial_load, and the sums of the search */
    level_kernel *advance;       /* takes a stride, and clears the trial */
    level_kernel *apply_move;    /* adds `stride` times the move to `points` */
    level_kernel *measure_slope; /* the work of the force at `points` along the move */
    level_kernel *measure_drift; /* the sums of the drift of `points` from coasting */
    level_kernel *move_rigidly;

    /* Over groups. */
    level_kernel *place_groups;  /* centres and arms */
    level_kernel *couple_groups; /* couplings and inverses, from the level below */
    level_kernel *load_groups;   /* loads from what is unmet below, and no moves */
    level_kernel *relax_groups;  /* groups of one colour: improves their moves */
    level_kernel *list_unmet_groups;
    level_kernel *lead_groups; /* adds their moves to those of the level below */
} level_kernels;

void twill_reference_levels(level_kernels *table);
void twill_reference_level_groups(level_kernels *table);

#ifdef TWILL_WIDE
void WIDE(_levels)(level_kernels *table);
void WIDE(_level_groups)(level_kernels *table);
#endif

#endif
