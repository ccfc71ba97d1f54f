/* What quick contact keeps for a pattern and for a cloth.
 *
 * Only each cluster's contacts, the reactions and the figures of health last from step to step, and
 * snapshots hold them. Everything else is made again in each step. */
#ifndef TWILL_CONSTRAINTS_QUICK_STATE_H
#define TWILL_CONSTRAINTS_QUICK_STATE_H

#include "constraints/contact/state.h"
#include "constraints/quick/quick.h"

/* The caps that bound the work of a substep. docs/quick.md lists them for the host. */
enum {
    TOUCHES = 3,             /* rows of one particle on colliders */
    MOST_COLLIDERS = 32,     /* that one cluster is tried against */
    MOST_NODES = 256,        /* of a mesh's tree, that one cluster opens */
    MOST_CLUSTERS = 64,      /* that one cluster is tried against */
    MOST_PAIRS = 16 * BLOCK, /* rows of one cluster on cloth */
    MOST_CROSSINGS = BLOCK,  /* that one cluster finds, and works on, in a step */
    MOST_AUDITS = 4,         /* particles of one cluster whose winding number a step finds */
    WIDEST_FAN = 2 * RING,   /* triangles that are looked at around one particle */
    MOST_PINS = 48,          /* that say where threaded cloth would hang */
    MOST_ROWS = TOUCHES * BLOCK + MOST_PAIRS + MOST_CROSSINGS
};

/* The particles of a later cluster, or the same, that are too near in the cloth to meet. */
typedef struct cluster_mask {
    uint16_t allowed[BLOCK]; /* as in cluster_pair */
    uint32_t cluster;
} cluster_mask;

typedef struct cluster_fabric {
    real skin[BLOCK]; /* m, half the thickness */
    real friction[BLOCK];
} cluster_fabric;

/* A pattern's clusters, which its cloths in one world share. */
typedef struct clustering {
    const twill_pattern *pattern;
    heap heap;
    uint32_t users;
    uint32_t count;
    real reach;   /* m, the farthest that a particle looks for a collider */
    real outward; /* 1 if its triangles face away from its middle, or else -1 */
    cluster_layout *layouts;
    cluster_fabric *fabrics;
    patch_refs *refs;  /* the same particles, for each block of clusters */
    uint32_t *slot_of; /* for each particle: BLOCK times its cluster, plus its lane */
    cluster_mask *masks;
    uint32_t *mask_starts; /* for each cluster, and one more */
    adjacency fans;        /* the triangles at each particle */
} clustering;

/* NULL when memory runs out. */
clustering *twill_make_clusters(twill_world *world, const twill_pattern *pattern);

/* Whether two particles are too near in the cloth to meet. */
bool twill_are_neighbours(const clustering *shared, uint32_t a, uint32_t b);

/* A row that pressed in the last substep. */
typedef struct quick_contact {
    vec3 normal, force;
    real lasting; /* the share of the force that was not an impact */
    real gap;     /* m, at which it rests */
    real lack;    /* m, by which it ended inside that */
    uint32_t lane, body;
    uint32_t other; /* a particle of that body, if it is cloth */
} quick_contact;

/* What a row joins, beside what the kernels read. */
typedef struct row_ends {
    particle_load *loads[2]; /* the second is NULL on a collider */
    real gap, target;        /* m along the normal: at rest, and as this substep aims */
    uint32_t lane, body, other;
} row_ends;

typedef struct row_group {
    quick_block lanes;
    row_ends ends[BLOCK];
    uint32_t pressing;
} row_group;

/* A collider's surface beside a particle, in the cloth's space. */
typedef struct touch {
    vec3 normal;
    vec3 move;     /* of the surface, in a substep */
    vec3 from;     /* where the particle starts */
    real distance; /* m at the start; below 0 inside */
    real urgency;  /* the lesser of that and the distance at the predicted end */
    uint32_t collider;
} touch;

/* An edge through a triangle. */
typedef struct crossing {
    twill_cloth *cloths[2]; /* of the edge and of the triangle */
    uint32_t ends[2];
    uint32_t triangle;
    uint32_t mover; /* the end that is on the wrong side, or NONE if neither is known to be */
    real side;      /* 1 if that end belongs in front of the triangle, or else -1 */
} crossing;

/* Each is worked on by one worker at a time. */
typedef struct cluster {
    cluster_pose pose;
    touch *touches; /* TOUCHES for each lane; NULL until it first nears a collider */
    uint8_t touch_counts[BLOCK];
    uint32_t touching; /* lanes */
    real bulges[BLOCK];
    uint32_t pierced;     /* lanes with an edge that a limb goes through */
    int16_t ways[BLOCK];  /* for the next substep; see surfaces.c */
    uint32_t doubted;     /* lanes that may be inside a mesh, whatever its nearest surface says */
    uint32_t asked, held; /* lanes that this step audited, and those that were inside */
    uint32_t audits_left;
    real widest; /* of the pose's */
    row_group *groups;
    uint32_t row_count, group_capacity;
    quick_contact *contacts;
    uint32_t contact_count, contact_capacity;
    crossing *crossings; /* MOST_CROSSINGS, or NULL */
    uint32_t crossing_count;
    uint32_t inside; /* particles that count as pierced, in this substep */
    real depth;      /* m, the deepest of them */
    bool capped;     /* in this substep */
    bool calm;       /* it has hardly moved in this step, and is not crossed */
    bool suspect;    /* one of its edges crossed in the last step */
    bool starved;    /* of memory, in this step */
} cluster;

/* A collider near a cloth, over the substeps that one search serves. */
typedef struct nearby {
    const twill_collider *collider;
    box bounds;       /* around its path, in the cloth's space */
    vec3 turns[2][3]; /* the rows that take the cloth's space to its own */
    vec3 shifts[2];   /* from its origin to the cloth's */
    vec3 drift;       /* of its origin */
    real times[2];    /* shares of the step */
    bool turned, turning;
} nearby;

enum {
    TANGLED = 1,  /* a particle is part of a crossing that cuts nothing off */
    MISPLACED = 2 /* it is on the wrong side of some cloth */
};

/* For health. */
typedef struct quick_figures {
    uint32_t rows, pressed;              /* in the last substep */
    uint32_t crossings, first_crossings; /* before the last step, and before the first */
    uint32_t pierced; /* particles in a collider, or beside one that goes through */
    uint32_t capped;  /* 1 if the last step left something out */
    real penetration; /* m */
} quick_figures;

typedef struct cloth_quick {
    clustering *shared;
    cluster *clusters;
    reaction *reactions;
    uint32_t reaction_count;
    uint32_t jumps; /* the cloth's count when it last stepped */
    bool stepped;   /* since it last started afresh */
    quick_figures figures;

    bool bounded; /* trees[0] is around it as it sleeps */

    box_tree trees[2];                   /* around the clusters */
    real widest;                         /* of theirs */
    record *surfaces;                    /* for each particle, as find_bulges takes them */
    int16_t *ways;                       /* for each particle */
    bool threaded;                       /* whether any has a way */
    real threaded_time;                  /* s for which some have had one */
    uint32_t pins[MOST_PINS], pin_count; /* listed while it is threaded */
    uint32_t stride;                     /* substeps that a search for colliders serves */
    bool searching;                      /* for colliders, in this substep */
    nearby *colliders;
    uint32_t collider_count;
    twill_cloth **partners; /* itself and later cloths of its island that it may meet */
    uint32_t partner_count;
    uint8_t *marks, *cuts; /* for each particle: the bits above, and its ring's cut edges */
    uint32_t *regions, *region_sizes;
    bool marked;     /* whether any particle is */
    bool update_due; /* of the multipliers, at the next load */
    bool active;     /* in this step */
    bool starved;
} cloth_quick;

/* Whether what it keeps is of where the cloth is now. */
static inline bool is_current(const twill_cloth *cloth) {
    return cloth->quick && cloth->quick->stepped && cloth->quick->jumps == cloth->jumps;
}

static inline bool takes_part(const twill_cloth *cloth) {
    return cloth->quick && cloth->quick->active;
}

static inline uint32_t live_lanes(const clustering *shared, uint32_t cluster_index) {
    const uint32_t left = shared->pattern->info.particle_count - cluster_index * BLOCK;
    return left < BLOCK ? first_bits(left) : ALL_LANES;
}

static inline uint32_t particle_at(const twill_cloth *cloth, uint32_t cluster_index,
                                   uint32_t lane) {
    return index_of(cloth->quick->shared->layouts[cluster_index].own[lane]);
}

static inline real friction_in(const twill_cloth *cloth, uint32_t cluster_index, uint32_t lane) {
    const real own = cloth->quick->shared->fabrics[cluster_index].friction[lane];
    const real *factors = cloth->paint.factors[TWILL_PAINT_FRICTION];
    return factors ? own * factors[particle_at(cloth, cluster_index, lane)] : own;
}

static inline touch *touches_of(const cluster *own, uint32_t lane) {
    return own->touches + (size_t)TOUCHES * lane;
}

static inline vec3 start_of(const twill_cloth *cloth, uint32_t particle) {
    return record_xyz(cloth->particles.start[particle]);
}

/* Makes the cloth's state if it is missing, and says whether it is all there. */
bool twill_quick_state(twill_cloth *cloth);

/* Does some work on each of a cloth's clusters, on the island's workers. */
typedef void cluster_work(const island *isle, twill_cloth *cloth, uint32_t index);
void twill_each_cluster(const island *isle, twill_cloth *cloth, cluster_work *work);

/* The stages of a substep's search, in order. quick.c runs them. */
void twill_list_colliders(const island *isle, twill_cloth *cloth);
void twill_touch_colliders(const island *isle, twill_cloth *cloth, uint32_t index);
void twill_add_collider_rows(const island *isle, twill_cloth *cloth, uint32_t index);
void twill_pass_on_ways(const island *isle, twill_cloth *cloth);
void twill_list_partners(const island *isle, uint32_t place_in_island);
void twill_add_ply_rows(const island *isle, twill_cloth *cloth, uint32_t index);
void twill_find_quick_crossings(const island *isle, twill_cloth *cloth, uint32_t index);
void twill_choose_sides(const island *isle);
void twill_add_untangling_rows(const island *isle);

#endif
