/* Finds what an island's cloths come near, between `start` and `points`. */
#ifndef TWILL_CONSTRAINTS_CONTACT_SEARCH_H
#define TWILL_CONSTRAINTS_CONTACT_SEARCH_H

#include "constraints/contact/state.h"
#include "kernels/prefetch.h"

#include <string.h>

typedef enum search_goal {
    FIND_ROWS,     /* what is within reach, thinned to a few for each feature */
    FIND_HITS,     /* what comes too near */
    FIND_CROSSINGS /* edges that pass through triangles at the start */
} search_goal;

typedef struct search {
    const island *isle;
    search_goal goal;
    bool colliders, cloths; /* the bodies that count */
    bool only_dirty;        /* looks only at pairs with a dirty patch */
} search;

/* Fills the island's chunks. The start trees must be fitted. */
void twill_search(const search *s);

/* Lists the bodies that each cloth may meet. Says whether there are any. */
bool twill_list_body_pairs(const search *s);

/* Marks dirty the slots of the cloth's moved particles, and clears those. Says whether there were
 * any. */
bool twill_mark_moved_dirty(const twill_cloth *cloth);

static inline void clear_dirty(const twill_cloth *cloth) {
    memset(cloth->contact->dirty, 0, patchwork_of(cloth)->patch_count * sizeof(uint32_t));
}

/* ---- One patch and one body ------------------------------------------------------------------ */

enum {
    HELD_POSES = 12
};

/* One of the patch's features, with a set of those of a held patch. */
typedef struct candidate_set {
    uint64_t others;
    uint32_t own, pose;
} candidate_set;

typedef struct candidate_list {
    candidate_set items[HELD_POSES * 3 * PATCH_TRIANGLES];
    uint32_t count;
} candidate_list;

/* A block of pairs. The kernels' first feature is the vertex, or the patch's own edge. */
typedef struct pair_queue {
    pair_block pairs;
    uint8_t poses[BLOCK], own[BLOCK], others[BLOCK];
} pair_queue;

typedef struct vertex_queue {
    record_ref refs[BLOCK];
    uint32_t features[BLOCK];
    uint32_t count;
} vertex_queue;

/* The nearest triangle so far that a vertex lies over. */
typedef struct facing {
    vec3 normal;
    real order;
} facing;

typedef struct narrow_phase {
    patch_pose poses[HELD_POSES]; /* the patch's own, then those of the other body */
    prism_block prisms;
    candidate_list waiting[3]; /* by the corners of the own feature, less 1 */
    vertex_queue vertices;     /* for a solid */
    const patch *held_patches[HELD_POSES];
    facing faces[HELD_POSES][BLOCK]; /* for each vertex in `faced` */
    uint32_t faced[HELD_POSES];
    uint32_t held[HELD_POSES];
    uint32_t held_count;
    const search *search;
    const contact_kernels *kernels;
    chunk *chunk;
    const body_pair *body_pair;
    const patchwork *other_patchwork;
    point_source own_sources[2], other_sources[2];
    const patch *patch;
    uint32_t index;     /* of the patch */
    uint32_t triangles; /* those of its own that count */
    bool posed, prisms_made;
    uint32_t pierced;                        /* triangles that the collider goes through */
    contact_pair piercings[PATCH_TRIANGLES]; /* for each, where it goes deepest */
    real piercing_counts[PATCH_TRIANGLES];
    uint32_t inside;  /* slots that are inside the collider */
    uint32_t passing; /* and those that pass through it, by their own layers */
} narrow_phase;

/* Meets the features of one patch of the other body. `sweep` is its box where they meet. `x` may be
 * NULL. */
void twill_meet_patch(narrow_phase *e, uint32_t other, const box sweep[2], const exclusion *x);
void twill_flush_pairs(narrow_phase *e);

/* The patch's vertices meet a solid, by the next flush at the latest. */
void twill_queue_vertices(narrow_phase *e);
void twill_flush_vertices(narrow_phase *e);

/* Each adds pairs to the chunk. */
void twill_add_pairs(narrow_phase *e, const pair_queue *queue, const approach_block *found,
                     uint32_t lanes);
void twill_add_inside_pairs(narrow_phase *e);
void twill_add_piercings(narrow_phase *e);

/* Notes it if an edge of the patch that is being met starts through one of the own triangles. */
void twill_try_crossing(narrow_phase *e, uint32_t triangle, uint32_t edge);

/* If a vertex starts inside a mesh, makes the pair that leads it out. */
bool twill_lead_out(narrow_phase *e, uint32_t slot, contact_pair *t);

static inline void start_collider_pair(twill_cloth *cloth, uint32_t feature, uint32_t body,
                                       contact_pair *t) {
    static const contact_pair blank = {.weights = {1}, .cached = NONE};
    *t = blank;
    t->cloth = cloth;
    t->feature = feature;
    t->body = body;
    t->own = (uint8_t)corner_count(feature);
}

static inline void set_collider_gap(contact_pair *t, const twill_collider *collider) {
    const twill_pattern *pattern = t->cloth->pattern;
    t->skin = thickness_at(pattern, t->particles[0]) / 2 * (t->own > 1 ? TUNED(edge_gap) : 1);
    t->friction = real_sqrt(friction_at(t->cloth, t->particles[0]) * collider->friction);
    t->core = 0;
}

/* A pair of one of the patch's features and the collider, with its gap and friction. */
void twill_start_collider_pair(const narrow_phase *e, uint32_t feature, contact_pair *t);

/* The end of a list with room for `count` more, or NULL. */
static inline contact_pair *room_for(narrow_phase *e, pair_list *list, uint32_t count) {
    chunk *part = e->chunk;
    if (list->count + count > list->capacity &&
        !twill_pairs_reserve(&e->search->isle->memory->heap, list, count, &part->trouble))
        return NULL;
    return list->items + list->count;
}

static inline void leave_pair_space(const body_pair *m, contact_pair *t) {
    if (m->turned) {
        t->normal = columns_times(m->turns[1], t->normal);
        t->slip = columns_times(m->turns[1], t->slip);
    }
}

/* Thins and completes the pairs that the encounter's pairs added, from `first` on. */
void twill_complete_pairs(narrow_phase *e, uint32_t first);

/* Enters the pairs from `first` on for one of their group's two places. The first place must be
 * decided before the second. */
void twill_rank_pairs(const pair_list *list, uint32_t first, uint32_t rank, rivalry *groups);

/* Keeps, of the pairs from `first` on, the winners and those that are remembered. */
void twill_keep_winners(pair_list *list, uint32_t first, const rivalry *groups);

void twill_pose_own_patch(narrow_phase *e);

#endif
