/* What contact keeps for a world, a cloth and an island.
 *
 * A cloth's state outlasts a step, and save.c holds all of it. The rest of a cloth's record, and
 * all of an island's, is scratch that each step or substep makes again. */
#ifndef TWILL_CONSTRAINTS_CONTACT_STATE_H
#define TWILL_CONSTRAINTS_CONTACT_STATE_H

#include "base/tuning.h"
#include "collide/collider.h"
#include "model/island.h"

/* A body is a collider's index, or this bit with a cloth's. */
#define CLOTH_BODY 0x80000000U

/* In place of the other feature: a vertex meets a solid, or is inside a collider. */
#define ON_SOLID 0xFFFFFFFEU
#define INSIDE 0xFFFFFFFDU

/* Why a search must look at a patch. This matters to cloth and to open meshes. The bits below it
 * are slots that have moved so much that it matters to colliders with an inside too; cloth that
 * only sinks into one is brought out again. */
#define DIRTY (ALL_LANES + 1)

/* What is amiss at a particle. */
enum {
    SLIPS = 1,     /* the cloth there is so stretched that it has no friction */
    RELEASED = 2,  /* so stretched that colliders let it go */
    TORN_FREE = 4, /* and so stretched that cloth does too */
    SUSPECT = 8,   /* it may be inside a collider */
    THREADED = 16, /* a collider goes right through the cloth there */
    FORWARD = 32,  /* it is to leave the collider along its normal */
    BACKWARD = 64, /* or against it */
    CROSSED = 128, /* it is, or may be, at a crossing with cloth */
    THROUGH = 256  /* and on the wrong side of that cloth */
};

/* A feature of a cloth that is near a feature of some body. The first `own` particles are that
 * cloth's, and have positive weights. The rest are the other cloth's, or a collider's vertices. */
typedef struct contact_pair {
    twill_cloth *cloth;
    twill_cloth *other; /* NULL on a collider */
    uint32_t feature, body, other_feature;
    uint32_t particles[4];
    real weights[4];
    vec3 normal, slip; /* as in approach_block */
    real height, distance, order;
    real skin; /* m, the part of the gap that is the cloth's thickness */
    real core; /* m, the part that is a round collider's radius */
    real friction;
    uint32_t cached; /* of the last substep, or NONE */
    uint32_t group;  /* pairs with one number compete for rows */
    uint8_t own;
    bool interior, nearest;
    bool untangling; /* it draws cloth back through something, softly and with no friction */
} contact_pair;

typedef struct pair_list {
    contact_pair *items;
    uint32_t count, capacity;
} pair_list;

/* Of the pairs of one group: the nearest, and the nearest from another side. Each may be NULL. */
typedef struct rivalry {
    const contact_pair *winners[2];
} rivalry;

/* A contact that pressed in the last substep, or a vertex that was inside a collider. */
typedef struct cached_contact {
    vec3 normal, force, anchor;
    vec3 position; /* in the world */
    real lasting;  /* the share of the force that was not an impact */
    uint32_t feature, body, other_feature;
    uint32_t particle; /* the nearest */
    uint32_t next;     /* of the same feature, or NONE */
} cached_contact;

/* A pair between two patches of cloth that may not be searched in the next substep. */
typedef struct kept_pair {
    vec3 normal;
    real weights[4];
    real skin, friction;
    uint32_t feature, body, other_feature;
    uint32_t particles[4];
    bool interior;
} kept_pair;

/* A cloth's mean force and torque on one collider in its last step. */
typedef struct reaction {
    vec3 force, torque;
    uint32_t collider;
} reaction;

/* A body that a cloth is near in this substep. They meet in the body's own space, less `base`, so
 * that the cloth's coordinates stay small. */
typedef struct body_pair {
    const twill_collider *collider; /* or NULL */
    twill_cloth *other;             /* or NULL */
    uint32_t body;
    vec3 base;
    vec3 drift; /* of the cloth's origin during the substep */
    vec3 turns[2][3];
    bool turned;
    real times[2]; /* shares of the step */
    box bounds[2]; /* within reach of the body, in the cloth's space */
    solid solid;
    approach_rule solid_rule, vertex_rule, edge_rule;
    real reaches[PRISM_LIMITS]; /* m, beyond which features are culled */
} body_pair;

/* What one block of a cloth's patches found. Each is filled by one worker. */
typedef struct chunk {
    twill_cloth *cloth;
    uint32_t block;
    pair_list pairs;
    /* Vertices on cloth, which other chunks may have found too. The last chunk also gets the pairs
     * that carry over. */
    pair_list vertex_pairs;
    bool capped;  /* whether a patch was near more than it may meet */
    bool entered; /* whether any pair leads out of a collider */
    twill_status trouble;
} chunk;

/* The rows' ends in one range of one cloth's particles. Each is loaded by one worker. */
typedef struct bucket {
    twill_cloth *cloth;
    contact_ends *ends;
    uint32_t count, capacity;
} bucket;

/* A pair that came too near on its way. */
typedef struct hit {
    contact_pair pair;
    real offset; /* m; it is clear when this and its point along its normal add up to 0 */
} hit;

/* What decides a zone's move. The later overrules the earlier. */
typedef enum zone_lead {
    LED_BY_NOTHING,
    LED_BY_COLLIDER,
    LED_BY_PINS
} zone_lead;

/* A particle that the guard has joined to an impact zone. */
typedef struct member {
    twill_cloth *cloth;
    uint32_t particle;
    uint32_t parent;
    vec3 was;  /* before the last move of the zones */
    vec3 move; /* this and the rest are of the whole zone, at its root */
    real mass;
    zone_lead lead;
    bool changed;
} member;

/* What the host does to cloth in a step. The later includes the earlier. */
typedef enum drive {
    LEFT_ALONE,
    CARRIED, /* pins move as one, or there is a leash */
    SQUEEZED /* pins move against each other, or a collider that is near moves */
} drive;

/* An island's rows in this substep. Row i is lane i % BLOCK of block i / BLOCK, and was made from
 * pairs[i]. Rows number the island's particles in one sequence, cloth after cloth. */
typedef struct island_contact {
    uint32_t row_count, row_capacity;
    uint32_t load_count; /* times that they were loaded, for sweeps and for the levels */
    bool update_due;     /* of the multipliers, at the next load */
    contact_block *blocks;
    const contact_pair **pairs;
    uint32_t particle_count;
    record *joined; /* every cloth's points, if there are several cloths */

    bool active;   /* whether anything can be touched in this step */
    box_tree tree; /* around its cloths, if they meet each other */
    sited *order;  /* the cloth of each leaf */
    chunk *chunks;
    uint32_t chunk_count;
    rivalry *rivals;  /* for each particle */
    record *expected; /* likewise, the points before the sweeps */
    bucket *buckets;
    uint32_t bucket_count;
    uint32_t bucket_size; /* particles */
    real closing[2];      /* sums of the squares and cubes of the speeds at which plies met */
    pair_list untangling; /* between cloths */
    uint32_t *sets;       /* for each particle; scratch for disjoint sets */
    uint64_t *tangles;    /* a hash set of the pairs of particles on the two sides of a crossing */
    uint32_t tangle_mask; /* its size, less 1 */
    arena room;           /* scratch for crossings */
    drive drive;
    bool jammed; /* the guard has needed zones in this step */
    hit *hits;
    uint32_t hit_count;
    member *members;
    uint32_t member_count;
    uint32_t *member_of; /* for each particle, 1 more than its member; or 0 */
    twill_status trouble;
} island_contact;

/* What an edge's stretch is measured by. */
typedef struct stretch_scale {
    real slip_length; /* m, beyond which its ends have no friction */
    real unit;        /* m, the stretch at which colliders release them */
} stretch_scale;

/* For each slot of one patch, the slots of another whose features its own never meet. */
typedef struct exclusion {
    uint32_t patch; /* the other */
    uint16_t slots[BLOCK];
    real
        smooth; /* they cannot meet while the squared diagonal around their normals is under this */
} exclusion;

/* A pattern's patches, which its cloths in one world share. */
typedef struct pattern_contact {
    struct pattern_contact *next;
    const twill_pattern *pattern;
    uint32_t users;
    patchwork patchwork;
    triangle_refs *corners; /* for each block of patches; NULL until there is self contact */
    adjacency rings;        /* the neighbours of each particle */
    adjacency fans;         /* the triangles at each vertex */
    exclusion *exclusions;  /* by patch, and then by the other; made with the corners */
    uint32_t *exclusion_starts;
    stretch_scale *stretch_scales; /* for each item of the rings */
    real outward;   /* 1 if its triangles face away from its middle, or it is flat; else -1 */
    real thickness; /* m, the largest */
    uint32_t *sewn, *sewn_starts; /* the particles that each is stitched to; or NULL */
    uint32_t *panel_of;           /* for each particle; NULL without stitches */
    uint32_t panel_count;
} pattern_contact;

typedef struct cloth_contact {
    pattern_contact *shared;

    /* State. */
    cached_contact *cache;
    uint32_t cache_count, cache_capacity;
    uint32_t *first_cached; /* for each feature */
    bool inside;            /* whether any cached contact is */
    kept_pair *kept;
    uint32_t kept_count, kept_capacity;
    real *travel; /* m, for each patch; see travel.h */
    real closing; /* m/s, at which it has met things of late */
    reaction *reactions;
    uint32_t reaction_count;
    uint16_t *marks;  /* for each particle */
    uint16_t marked;  /* all that any may have */
    uint32_t pierced; /* vertices in a collider, and triangles that one goes through */
    uint32_t jumps;   /* the cloth's count when it last stepped */
    uint32_t layers;  /* and its layers then */
    bool stepped;     /* since it last started afresh */
    bool capped;      /* a search in the last step was cut short */
    bool forced;      /* it may be crossed anywhere, so all of it is to be searched */
    bool fresh;       /* it is new or has jumped, so it may be deep inside anything */
    bool surveyed;    /* whether its crossings are known */
    bool near;        /* to a collider that needs substeps, in the last substep */
    bool crowded;
    uint32_t crossings, first_crossings, guarded_moves, row_count, pressed_count;
    real penetration;

    /* Scratch. */
    bool sewing;       /* whether any seam between panels is open */
    uint64_t *open_to; /* for each panel, a bit for each that it has an open seam with */
    box_tree trees[2];
    box_block *normals; /* around each patch's, during self contact */
    real *turns;        /* for each patch, the diagonal of that box, up to 1 */
    bool bounded;       /* trees[0] is around the cloth as it sleeps */
    body_pair *body_pairs;
    uint32_t body_pair_count;
    uint32_t *found;      /* bodies, while its body pairs are listed */
    chunk *chunks;        /* its part of the island's */
    record *expected;     /* likewise */
    uint16_t *moved;      /* for each block of particles, those that the guard must look at again */
    uint8_t *pressed;     /* for each patch, whether it owns a cached contact */
    uint32_t *dirty;      /* for each patch */
    real deviation_limit; /* m */
    uint32_t first;       /* its first particle and its first bucket in the island */
    uint32_t first_triangle, first_bucket;
} cloth_contact;

typedef struct world_contact {
    twill_collider **colliders;
    uint32_t collider_count;
    uint32_t layers;    /* that any collider has */
    bool changing;      /* whether any moves or deforms */
    bool striking;      /* whether any that has edges moves as a rigid body */
    box_tree tree;      /* around the colliders' whole paths in this step */
    sited *order;       /* the collider of each leaf */
    uint32_t order_age; /* steps */
    pattern_contact *patterns;
} world_contact;

/* Each makes what is missing, and says whether it is all there. */
bool twill_contact_of_world(twill_world *world);
bool twill_contact_of_cloth(twill_cloth *cloth);

void twill_start_afresh(cloth_contact *c);

/* Takes those marks from every particle. */
void twill_clear_marks(const twill_cloth *cloth, uint32_t marks);

/* Rebuilds `first_cached` and `inside`, or empties them. */
void twill_link_cache(cloth_contact *c);
void twill_unlink_cache(cloth_contact *c);

/* Drops what every cloth remembers of a body, waking those that touched it. With `removed`, the
 * bodies after it move down by one. */
void twill_forget_body(twill_world *world, uint32_t body, bool removed);

/* Room for `more` pairs at the end of a list. Records a failure in `trouble`. */
bool twill_pairs_reserve(heap *from, pair_list *list, uint32_t more, twill_status *trouble);

static inline island_contact *contact_of(const island *isle) {
    island_contact *rows = isle->memory->contact;
    return rows && rows->active ? rows : NULL;
}

static inline const patchwork *patchwork_of(const twill_cloth *cloth) {
    return &cloth->contact->shared->patchwork;
}

/* The ends of a pair that are particles. */
static inline uint32_t end_count(const contact_pair *t) {
    return t->other ? 4 : t->own;
}

static inline twill_cloth *cloth_at(const contact_pair *t, uint32_t end) {
    return end < t->own ? t->cloth : t->other;
}

/* Whether neither side of a pair between plies is at a crease. */
static inline bool lies_flat(const contact_pair *t) {
    return real_max(t->cloth->contact->turns[t->feature / FEATURES],
                    t->other->contact->turns[t->other_feature / FEATURES]) < TUNED(flat_turn);
}

static inline uint32_t find_cached(const cloth_contact *c, uint32_t feature, uint32_t body,
                                   uint32_t other_feature) {
    uint32_t at = c->first_cached[feature];
    while (at != NONE && (c->cache[at].body != body || c->cache[at].other_feature != other_feature))
        at = c->cache[at].next;
    return at;
}

static inline void set_marks(const twill_cloth *cloth, uint32_t particle, uint32_t marks) {
    cloth->contact->marks[particle] |= (uint16_t)marks;
    cloth->contact->marked |= (uint16_t)marks;
}

/* All the marks of a pair's particles. */
static inline uint32_t pair_marks(const contact_pair *t) {
    if (!t->cloth->contact->marked && !(t->other && t->other->contact->marked))
        return 0;
    uint32_t marks = 0;
    for (uint32_t e = 0; e < end_count(t); e++)
        marks |= cloth_at(t, e)->contact->marks[t->particles[e]];
    return marks;
}

static inline vec3 start_point(const twill_cloth *cloth, uint32_t particle) {
    return record_xyz(cloth->particles.start[particle]);
}

/* Twice its area long, at the start of the substep. */
static inline vec3 triangle_normal(const twill_cloth *cloth, uint32_t triangle) {
    const uint32_t *corners = cloth->pattern->triangles[triangle];
    const vec3 first = start_point(cloth, corners[0]);
    return vec3_cross(vec3_sub(start_point(cloth, corners[1]), first),
                      vec3_sub(start_point(cloth, corners[2]), first));
}

static inline real thickness_at(const twill_pattern *pattern, uint32_t particle) {
    return real_max(particle_fabric(pattern, particle)->thickness,
                    TUNED(least_thickness) * pattern->edge);
}

#endif
