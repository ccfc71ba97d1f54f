/* The arithmetic of quick contact. docs/quick.md has the method.
 *
 * A cluster is BLOCK particles that lie together in the cloth. Whatever comes in twos is at the
 * start of a substep and at its predicted end. Sets of lanes are bit masks. */
#ifndef TWILL_KERNELS_QUICK_KERNELS_H
#define TWILL_KERNELS_QUICK_KERNELS_H

#include "kernels/cloth_kernels.h"
#include "kernels/contact_kernels.h"

enum {
    RING = 8,         /* neighbours of a particle that give it its shape */
    NEAR_PATCHES = 4, /* of a mesh, that a particle is tried against */
    SYMMETRIC = 6     /* numbers in a symmetric matrix: xx, yy, zz, xy, xz, yz */
};

/* What a pattern says of a cluster. Spare lanes repeat the first, and a spare place in a ring names
 * the particle itself. */
typedef struct cluster_layout {
    record_ref own[BLOCK];
    record_ref ring[RING][BLOCK];
    real over_rests[RING][BLOCK]; /* 1/m^2, of each edge; 0 for a spare */
    real share[BLOCK];            /* of each edge in the particle's ellipsoid */
    real plump[BLOCK];            /* m^2, that the ellipsoid has on every axis */
    real longest[BLOCK];          /* m, the longest side of its triangles at rest */
} cluster_layout;

/* Two particles touch where d' (A + B)^-1 d = 1, for their offset d and their shapes A and B. */
typedef struct cluster_pose {
    vec3_block at[2];
    real shape[SYMMETRIC][BLOCK]; /* m^2 */
    real widest[BLOCK];           /* m^2, about the shape's largest eigenvalue */
    real stretch[BLOCK];          /* the largest square of an edge over its rest length */
} cluster_pose;

/* Particle `lane` of one cluster, near particle `other` of another. */
typedef struct near_pair {
    vec3 normal;  /* toward the first, where they first touch or come nearest */
    real gap;     /* m along it, at which they touch */
    real overlap; /* d' (A + B)^-1 d at the start */
    uint32_t lane, other;
} near_pair;

/* One cluster against another. */
typedef struct cluster_pair {
    const cluster_pose *own, *other;
    vec3 shift;              /* takes the other's positions to the first's space */
    box sweep[2];            /* around the first, grown by the reach of any pair */
    const uint16_t *allowed; /* for each of the other's lanes, the first's that may meet it */
    real margin;             /* pairs count where d' (A + B)^-1 d is under this */
} cluster_pair;

/* A cluster in a collider's space. */
typedef struct probe {
    vec3_block at[2];
    real reach[BLOCK]; /* m^2; below 0 in a lane that does not look */
} probe;

/* The patches whose boxes are nearest to each particle, the nearest first. */
typedef struct patch_ranks {
    real scores[NEAR_PATCHES][BLOCK];  /* m^2 */
    real patches[NEAR_PATCHES][BLOCK]; /* numbers; -1 for none */
    real limits[BLOCK];                /* a patch with a higher score is not worth trying */
    real tie_break; /* the share of a score that is the distance to the box's centre */
} patch_ranks;

/* One block of a mesh's tree. */
typedef struct box_view {
    const box_block *ends[2]; /* at the start and the end of the step */
    real times[2];            /* shares of the step */
    uint32_t first;           /* the number of its first box */
} box_view;

/* A patch's triangles at one time. */
typedef struct patch_view {
    const record *ends[2];
    real time;
    const record_ref *vertices;  /* BLOCK */
    const uint8_t (*corners)[3]; /* BLOCK, each a place in `vertices`, used or not */
    uint32_t triangle_count;
} patch_view;

/* The point of a patch that is nearest to a particle. */
typedef struct patch_foot {
    vec3 apart;  /* from it to the particle */
    vec3 facing; /* its triangle's unit normal */
    real v, w;   /* the weights of the second and third corner */
    real score;  /* m^2: the distance, and a little more beside a triangle than over it */
    uint32_t triangle;
} patch_foot;

/* Each row keeps normal . (first end - second end + offset) from going below 0, and resists the
 * rest of that vector by friction. Forces are on the first end. */
typedef struct quick_block {
    const record *ends[2][BLOCK];
    vec3_block normal, offset;
    vec3_block grip;       /* N, the multiplier of friction */
    real push[BLOCK];      /* N, the multiplier along the normal */
    real stiffness[BLOCK]; /* N/m along the normal; 0 for a row that is off */
    real traction[BLOCK];  /* N/m across it */
    real friction[BLOCK];
    real caution[BLOCK]; /* how many times its stiffness a visit is told of */
    real gap[BLOCK];     /* m above the target, when it was last pressed */
    record forces[BLOCK], diagonals[BLOCK], mixed[BLOCK]; /* a particle_load, where it presses */
} quick_block;

typedef struct quick_kernels {
    void (*pose_cluster)(const cluster_layout *cluster, const record *start, const record *end,
                         cluster_pose *pose);

    /* Writes up to `room` pairs, by the other's lane and then the first's, and gives their count.
     */
    uint32_t (*meet_clusters)(const cluster_pair *pair, near_pair *found, uint32_t room);

    /* Signed distances and normals at the start. Gives the lanes that may come within reach. */
    uint32_t (*touch_solid)(const probe *from, const solid *shape, real distances[BLOCK],
                            vec3_block *normals);

    /* Those of `boxes` that some particle reaches, and that could be among its nearest. With
     * `leaves`, it ranks them. */
    uint32_t (*rank_boxes)(const probe *from, const box_view *view, uint32_t boxes, bool leaves,
                           patch_ranks *ranks);

    /* Takes a patch out of the ranks, and gives the lanes that had it under their limits. */
    uint32_t (*take_patch)(patch_ranks *ranks, real number);

    /* Fills the feet of `lanes`. */
    void (*find_feet)(const probe *from, const patch_view *view, uint32_t lanes, real tie_break,
                      patch_foot feet[BLOCK]);

    /* How far a collider may rise under each particle's edges. `surfaces` holds, for every
     * particle, the normal of the nearest collider and the clearance from it. Gives the
     * lanes with an edge that is in a collider, and whose ends' normals lean apart by a sine of
     * `steep`. */
    uint32_t (*find_bulges)(const cluster_layout *cluster, const record *start,
                            const record *surfaces, real steep, real bulges[BLOCK]);

    /* Moves the multipliers of the first `count` rows by `rate`, and then writes the gaps and the
     * loads. Gives the rows that press. */
    uint32_t (*press_rows)(quick_block *rows, uint32_t count, real rate);
} quick_kernels;

/* Each file of kernels fills in its own entries. */
#define DECLARE_QUICK_KERNELS(name)                                                                \
    void name(_quick_plies)(quick_kernels * table);                                                \
    void name(_quick_colliders)(quick_kernels * table);                                            \
    void name(_quick_rows)(quick_kernels * table)

DECLARE_QUICK_KERNELS(REFERENCE);
#ifdef TWILL_WIDE
DECLARE_QUICK_KERNELS(WIDE);
#endif

#endif
