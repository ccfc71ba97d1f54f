/* The arithmetic of contact: bounding, culling, closest approach, and rows.
 *
 * A patch is a few neighbouring triangles with at most BLOCK vertices. Whatever comes in twos is at
 * the start and at the end of a substep, and moves in a straight line between them. Sets of lanes
 * are bit masks. */
#ifndef TWILL_KERNELS_CONTACT_KERNELS_H
#define TWILL_KERNELS_CONTACT_KERNELS_H

#include "kernels/particles.h"

#define ALL_LANES 0xFFFFU
#define PATCH_TRIANGLES 12U /* so many neighbours nearly always have 16 vertices or fewer */

typedef struct box {
    vec3 low, high;
} box;

typedef struct box_block {
    vec3_block low, high;
} box_block;

/* The vertices of BLOCK patches, by slot and then by patch. */
typedef struct patch_refs {
    record_ref slots[BLOCK][BLOCK];
} patch_refs;

/* The triangles of BLOCK patches. A patch that has fewer repeats some. */
typedef struct triangle_refs {
    record_ref corners[PATCH_TRIANGLES][3][BLOCK];
} triangle_refs;

/* Gives turn (from + time (to - from)) + shift. */
typedef struct point_source {
    const record *from;
    const record *to; /* NULL leaves out the blend */
    real time;
    const vec3 *turn; /* three rows, or NULL for none */
    vec3 shift;
} point_source;

/* A patch's vertices, stored both to be read in order and to be fetched. */
typedef struct patch_pose {
    record points[2][BLOCK];
    vec3_block at[2];
} patch_pose;

/* A prism's limits. The first three are beyond its sides. The last two are off its face: as far as
 * a vertex reaches, and as far as an edge does, which is no farther. */
enum {
    FACE = 3,
    CLOSE_FACE = 4,
    PRISM_LIMITS = 5
};

/* Around each triangle of a patch, the space that is within reach of it. The axes stay fixed and
 * the limits move, so whatever is beyond one limit at both times is beyond it throughout. */
typedef struct prism_block {
    vec3_block axes[4]; /* outward from each side in the triangle's plane, then its normal */
    real high[PRISM_LIMITS][2][BLOCK]; /* beyond this, nothing is within reach of the triangle */
    real low[PRISM_LIMITS][2]
            [BLOCK];   /* below this, nothing is within reach of that side, or of the face */
    real plane[BLOCK]; /* the triangle along its normal, at the start */
    box_block boxes[2];
} prism_block;

/* The vertices of another patch that stay beyond each limit of one prism. */
typedef struct prism_sides {
    uint32_t above[PRISM_LIMITS], below[PRISM_LIMITS];
    uint32_t front; /* those that start in front of the triangle */
} prism_sides;

/* A vertex and a triangle, or two edges: references to patch_pose.points[0] in a table of poses. */
typedef struct pair_block {
    record_ref points[4][BLOCK];
} pair_block;

/* A pair is followed along its path until it hits, which is where its distance falls to `stop`, or
 * to a little under its starting distance if that is less. */
typedef struct approach_rule {
    real stop;      /* m */
    real give;      /* the share of the starting distance, or for a solid of `stop`, that may go */
    real overshoot; /* each advance aims past the hit by this share of it, or of what may go */
    real reach;     /* m; a pair that ends nearer than this is found too. 0 finds only hits */
    uint32_t advances; /* a pair that is not decided after so many counts as a hit */
    real still; /* m; a pair whose points move less against each other is taken at the start */
    real safe;  /* m; a pair that may come nearer than this on its way is marked tight */
} approach_rule;

/* Pairs where they hit, or else at the end. Only lanes that were found hold anything. */
typedef struct approach_block {
    real weights[4][BLOCK]; /* positive on the first feature, negative on the second */
    vec3_block normal;      /* toward the first */
    vec3_block slip;        /* how far its point moves against the other's in the substep */
    real height[BLOCK];     /* of that point along the normal, at the start */
    real distance[BLOCK];   /* of the features at the start */
    real order[BLOCK];      /* the time of a hit less 1, or else the distance at the end */
    uint32_t interior;      /* lanes where the closest points are not on a feature's border */
    uint32_t tight;         /* of all lanes, found or not */
} approach_block;

/* A convex solid: the intersection of half spaces, or without any, a tapered capsule. */
typedef struct solid {
    const record *faces; /* outward normals; w is the face's offset along its normal */
    uint32_t face_count;
    vec3 shift;     /* added to points before they are compared with the faces */
    vec3 end, axis; /* the centre of one end, and the unit direction to the other */
    real length;    /* m between the centres */
    real radius;    /* m at `end` */
    real taper;     /* the radius gained for each metre along the axis */
    real lean;      /* how far the nearest centre moves along the axis for each metre away */
    vec3 sideways;  /* the way out for a point that lies on the axis */
} solid;

/* Each row keeps normal . (sum of weight * point + offset) from going below 0, and resists the
 * rest of that vector by friction. Forces are on the ends of positive weight. */
typedef struct contact_block {
    record_ref points[4][BLOCK];
    real weights[4][BLOCK]; /* 0 for an end or a row that is not used */
    vec3_block normal;
    vec3_block offset;        /* m; before start_contacts, the slip so far */
    vec3_block tangent_force; /* N, the multiplier of friction; before, the last whole force */
    vec3_block anchor;        /* m, that a stuck row has slipped since it stuck */
    vec3_block total;         /* N, the sum of the forces of all sweeps */
    real normal_force[BLOCK]; /* N, the multiplier along the normal */
    real stiffness[BLOCK];    /* N/m; before, as a ratio to the row's own mass over h^2 */
    real friction[BLOCK];
    real spread[BLOCK];    /* the sum of the free ends' unsigned weights; before, N/m to add */
    real clearance[BLOCK]; /* m above the target: at the start, and after finish_contacts */
    uint64_t moving;       /* the ends that have a weight and are free: bit BLOCK end + lane */
    uint32_t ends;         /* the most that any row has */
    uint32_t pressing;     /* lanes with a force or a multiplier */
    uint32_t between_plies, flat; /* for the levels: lanes on cloth, and of those, at no crease */
    uint32_t unused[10];          /* keeps the blocks of an array on cache lines */
    /* The parts of a particle_load, in the pressing lanes, for a weight of 1. */
    record forces[BLOCK], diagonals[BLOCK], mixed[BLOCK];
} contact_block;

typedef struct contact_rule {
    real keep;       /* the share of a force that the next substep starts with */
    real rate;       /* the share of the way to the force that a multiplier goes after a sweep */
    real recall;     /* the share of the anchor that one substep takes back */
    real least_give; /* a row gives at least this share of what its lightest particle does */
    real most_firm;  /* the most stiffness that may be added to a row, over its own */
} contact_rule;

/* The ends of one block's rows that lie in one range of particles, as in `moving`. */
typedef struct contact_ends {
    uint64_t ends;
    uint32_t block;
} contact_ends;

typedef struct contact_kernels {
    void (*bound_patches)(const record *points, const patch_refs *refs, box_block *boxes);

    /* Boxes around unit vectors, of which a triangle's normal is a positive sum at any time. */
    void (*bound_normals)(const record *start, const record *end, const triangle_refs *refs,
                          box_block *boxes);

    /* The boxes that may meet the moving box `sweep`. With `times`, the boxes are blended to those
     * two shares of their way. */
    uint32_t (*overlap)(const box_block *start, const box_block *end, const real *times,
                        const box sweep[2]);

    void (*pose_patch)(const point_source sources[2], const record_ref refs[BLOCK],
                       patch_pose *pose);

    /* `corners` holds three rows of BLOCK references into the pose. `reaches` holds a row of
     * distances for each limit. */
    void (*make_prisms)(const patch_pose *pose, const record_ref *corners, const real *reaches,
                        prism_block *prisms);

    /* The prisms that may meet the moving box `sweep`. */
    uint32_t (*overlap_prisms)(const prism_block *prisms, const box sweep[2]);

    /* Gives those of `triangles` that `other` may come near, and fills their `sides`. */
    uint32_t (*cull)(const prism_block *prisms, uint32_t triangles, const patch_pose *other,
                     prism_sides sides[BLOCK]);

    /* Each gives the lanes that it found, of the first `count`. */
    uint32_t (*approach_triangles)(const patch_pose *poses, const pair_block *pairs, uint32_t count,
                                   const approach_rule *rule, approach_block *found);
    uint32_t (*approach_edges)(const patch_pose *poses, const pair_block *pairs, uint32_t count,
                               const approach_rule *rule, approach_block *found);
    uint32_t (*approach_solid)(const patch_pose *pose, const solid *shape, uint32_t count,
                               const approach_rule *rule, approach_block *found);

    /* For each patch, the longest move of any of its vertices. */
    void (*measure_patches)(const record *from, const record *to, const patch_refs *refs,
                            real farthest[BLOCK]);

    void (*start_contacts)(contact_block *blocks, uint32_t count, const record *points,
                           const contact_rule *rule);

    /* Moves the multipliers by `rate`, and then writes `pressing` and the loads. */
    void (*press_contacts)(contact_block *blocks, uint32_t count, const record *points, real rate);

    /* Adds pressing rows to the loads of a cloth whose particles the rows number from `first`. */
    void (*load_contacts)(const contact_block *blocks, const contact_ends *ends, uint32_t count,
                          uint32_t first, const particles *cloth);

    /* The last move of the multipliers. Writes `pressing`, `clearance` and `anchor`. */
    void (*finish_contacts)(contact_block *blocks, uint32_t count, const record *points,
                            const contact_rule *rule);
} contact_kernels;

void twill_reference_contact(contact_kernels *table);
void twill_reference_contact_search(contact_kernels *table);
void twill_reference_contact_approach(contact_kernels *table);

#ifdef TWILL_WIDE
void WIDE(_contact)(contact_kernels *table);
void WIDE(_contact_search)(contact_kernels *table);
void WIDE(_contact_approach)(contact_kernels *table);
#endif

#endif
