/* What the files of this folder share. None of it is state. */
#ifndef TWILL_BODIES_STATE_H
#define TWILL_BODIES_STATE_H

#include "base/arena.h"
#include "bodies/batch.h"
#include "collide/convex/broad.h"
#include "collide/convex/shape.h"

#include <string.h>

/* Calls a FORCE_INLINE function whose first argument is n, with n fixed if it is 3. */
#define WITH_N(n, function, ...) ((n) == 3 ? function(3, __VA_ARGS__) : function(n, __VA_ARGS__))

struct body_batch {
    twill_world *world;
    arena memory;  /* the layout */
    arena scratch; /* what the layout is worked out with, and then in its place the lanes */
    size_t lane_bytes;
    const body_kernels *kernels;
    team *crew;
    uint32_t worker;
    bool laid_out, ready, opens_step;
    uint32_t iteration;
    body_job job;

    /* Bodies lie by colour, and each colour starts a block. */
    twill_body **bodies; /* for each slot; NULL where it is empty */
    uint32_t block_count, colour_count;
    uint32_t *colours;       /* of each block */
    uint32_t *colour_blocks; /* where each colour starts, and the last ends */
    real *traits;
    double *positions; /* n for each slot when it was packed; NULL with no joints */

    /* Links are numbered by block and lane. The loads come after them, as links to the world. */
    link_block *links;
    uint32_t link_count, load_count;
    bool fresh;      /* the links have not been packed yet */
    real *loaded_at; /* each loaded body's change when its load was set */

    /* The blocks that have a side of each colour, and then those that have the world. */
    uint32_t *list_starts, *lists;

    body_groups groups;
    uint32_t *piles; /* of each slot, from 1; or 0 */
    uint32_t pile_count;
    struct pile_size *pile_sizes;
};

/* Items by which a pass over objects asks for them early. */
enum {
    AHEAD = 8
};

/* Up to the end of its state. */
FORCE_INLINE size_t moving_bytes(uint32_t n) {
    return sizeof(twill_body) + sizeof(double) * 2 * n +
           sizeof(real) * (body_state_reals(n) + n * n + planes_of(n));
}

/* With its first part. */
FORCE_INLINE void prefetch_body(uint32_t n, const twill_body *body) {
    prefetch(body, moving_bytes(n) + sizeof(real) * (n * n + n) + sizeof(body_shape) +
                       sizeof(shape_part));
}

static inline uint32_t link_fields(uint32_t n, const link_block *block) {
    return block->kind == LINK_TOUCH   ? TOUCH_FIELDS(n) + block->points * SPOT_FIELDS(n)
           : block->kind == LINK_POINT ? JOINT_ROW(n, n)
                                       : JOINT_FIELDS(n);
}

static inline const body_contact *contact_of_reals(const void *data) {
    return (const void *)((const char *)data - offsetof(body_contact, data));
}

static inline uint32_t slot_count(const body_batch *batch) {
    return batch->block_count * BLOCK;
}

/* layout.c: colours the bodies, and gives each body and link its lane. */
bool twill_batch_lay_out(body_batch *batch, twill_body *const *bodies, uint32_t count);

/* pack.c: copies into the lanes, and back. */
void twill_batch_pack(body_batch *batch);
void twill_batch_unpack(body_batch *batch);
void twill_batch_unpack_body(const body_batch *batch, uint32_t slot);

/* piles.c: finds the islands and the piles, and matches the groups, from each link's edge. */
bool twill_batch_group(body_batch *batch, pile_edge *edges);

/* Sets each body's TRAIT_PILE, once the bodies are packed. */
void twill_batch_weigh_piles(const body_batch *batch);

/* A pair that touched, in the order of the manifolds. */
typedef struct touching_pair {
    uint64_t key;
    twill_body_contact summary;
} touching_pair;

typedef struct search_scratch {
    uint8_t *contacts;
    size_t room;
    bool starved;
    char apart[104]; /* from the next worker's */
} search_scratch;

typedef struct body_work {
    real dt, last_part; /* s: of the world's step, and of the time since the last search */
    real searched_at;   /* s into the step */
    bool watched;       /* some body wants events */
    bool starved;       /* of memory, in this step */
    bool reformed;      /* the islands were, since the free bodies were laid out */
    shared_u32 broke;   /* a joint has, in this step or the last */
    body_batch *free_batch;
    uint32_t chosen_count;

    /* For each body. */
    real *boxes, *margins;
    real *turnings; /* m by which its turn can close a gap */
    uint32_t *roots;
    uint8_t *marks;
    double *origins; /* n each: where it was at the last search */
    twill_body **chosen;

    box *collider_boxes; /* around each that is still, in 3D */
    broad_phase broad;
    search_scratch *scratch; /* for each worker */
    touching_pair *touching[2];
    uint32_t touching_count[2];
} body_work;

/* search.c: finds the manifolds for the time from `start` to `end`, in s since the step began. */
void twill_bodies_search(twill_world *world, real start, real end, team *crew, uint32_t worker);

/* The place of a body's manifold in their order. */
uint32_t twill_contact_key(const body_contact *contact);

/* backstop.c: notes where the bodies are at a search, and then keeps their moves out of colliders.
 */
void twill_backstop_begin(const twill_world *world, real start);
void twill_backstop_end(const twill_world *world);

/* events.c: notes what touches, and then adds an event for each pair that has changed since. */
void twill_events_begin(twill_world *world);
void twill_events_end(twill_world *world);

FORCE_INLINE real dot_n(uint32_t n, const real *a, const real *b) {
    real sum = 0;
    for (uint32_t i = 0; i < n; i++)
        sum += a[i] * b[i];
    return sum;
}

FORCE_INLINE real norm_n(uint32_t n, const real *a) {
    return real_sqrt(dot_n(n, a, a));
}

/* m that a point of its surface moves, other than along that surface, for a turn of 1 rad. */
static inline real turning_reach(const twill_body *body) {
    const body_shape *shape = body->shape;
    return shape->part_count == 1 ? shape->reach - shape->parts[0].radius : shape->reach;
}

/* m, of the thinner of the two. */
static inline real pair_thickness(const twill_body *a, const twill_body *b) {
    return b ? real_min(a->shape->thickness, b->shape->thickness) : a->shape->thickness;
}

/* Counts become starts: each entry ends as the sum of those up to and including it. */
static inline void sum_counts(uint32_t *counts, uint32_t length) {
    for (uint32_t k = 1; k < length; k++)
        counts[k] += counts[k - 1];
}

/* Lists each node's edges as body_job does. Edges to the world count for their side a. */
bool twill_list_sides(arena *memory, const pile_edge *edges, uint32_t count, uint32_t node_count,
                      uint32_t **starts, uint32_t **sides);

#endif
