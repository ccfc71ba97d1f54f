/* The rows between a cloth and rigid bodies. docs/coupling.md has the method. */
#ifndef TWILL_MODEL_COUPLING_H
#define TWILL_MODEL_COUPLING_H

#include "model/body.h"
#include "model/island.h"

/* It holds a point of the cloth on a point of a body, or outside it. Its error is the weighted move
 * of its particles since the substep began, plus `offset`, less `moved`. Forces are on the cloth.
 */
typedef struct body_row {
    /* State. */
    twill_body *body;
    uint32_t feature; /* a particle, or their padded count and then a triangle or a segment */
    uint32_t part;    /* NONE for a pin */
    real weights[3];
    vec3 force; /* N, the multiplier */
    vec3 held;  /* m: a pin's place in its body's frame, or how far a stuck row has slipped */

    uint32_t particles[3], ends;
    uint32_t next; /* of the same feature, or NONE */
    vec3 normal;   /* toward the cloth */
    vec3 arm;      /* from the body's centre */
    vec3 offset, moved;
    real stiffness, friction;
    real leeway; /* m by which its error may fall below 0 before it is put back */

    /* For the host to read, with the normal, once a row that touches has been finished. */
    vec3 position;    /* of the cloth's point, in the world */
    real depth;       /* m inside its gap */
    uint32_t nearest; /* particle */
} body_row;

typedef struct cloth_coupling {
    /* State. Pins are in the order of their particles, and come before the rows that touch. */
    body_row *rows;
    uint32_t pin_count, row_count;
    real borne;     /* kg of bodies that it has borne of late */
    uint32_t jumps; /* the cloth's count when the rows were made */

    /* Scratch. */
    twill_body **near; /* what it may meet in this step, or is pinned to, in the world's order */
    uint32_t near_count;
    body_row *old;          /* the last substep's rows that touched */
    uint32_t *first;        /* for each feature, of those, or NONE */
    twill_body **pinned_to; /* for each particle */
    uint32_t *seen;         /* for each particle, the last search that tried it */
    struct box_tree *tree;  /* around its triangles or segments */
} cloth_coupling;

/* What a row does now. Its stiffness is `along` on its normal, and `across` in the other ways. */
typedef struct row_push {
    vec3 force, error;
    real along, across;
} row_push;

static inline vec3 row_error_of(const twill_cloth *cloth, const body_row *row) {
    vec3 error = vec3_sub(row->offset, row->moved);
    for (uint32_t e = 0; e < row->ends; e++) {
        const uint32_t p = row->particles[e];
        error = vec3_step(error, row->weights[e],
                          vec3_sub(record_xyz(cloth->particles.points[p]),
                                   record_xyz(cloth->particles.start[p])));
    }
    return error;
}

/* A row keeps its stiffness for as long as it has a multiplier, as contact's do. */
static inline row_push push_of(const twill_cloth *cloth, const body_row *row) {
    const real k = row->stiffness;
    const vec3 error = row_error_of(cloth, row);
    const vec3 wanted = vec3_step(row->force, -k, error);
    if (row->part == NONE)
        return (row_push){wanted, error, k, k};
    const real pressure = vec3_dot(wanted, row->normal);
    if (!(pressure > 0))
        return (row_push){{0, 0, 0}, error, vec3_dot(row->force, row->normal) > 0 ? k : 0, 0};
    const vec3 drag = vec3_step(wanted, -pressure, row->normal);
    const real most = row->friction * pressure;
    const real size = vec3_length(drag);
    const real hold = most < size ? most / size : most > 0 ? 1 : 0;
    return (row_push){vec3_step(vec3_scale(hold, drag), pressure, row->normal), error, k, k * hold};
}

static inline real borne_by(const twill_cloth *cloth) {
    return cloth->coupling ? cloth->coupling->borne : 0;
}

/* Gives the cloth all that it needs, but for room for rows. False if memory ran out. */
bool twill_reserve_coupling(twill_cloth *cloth);

/* Sets `pinned_to` from the pins. */
void twill_index_body_pins(const twill_cloth *cloth);

/* Before a body goes: drops every cloth's rows with it, and wakes those that had any. */
void twill_uncouple_body(const twill_body *body);

/* Before a cloth goes: wakes the bodies that it bears. */
void twill_uncouple_cloth(const twill_cloth *cloth);

#endif
