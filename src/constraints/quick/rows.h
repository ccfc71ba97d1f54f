/* The rows of quick contact: how they start, load the particles, and end. */
#ifndef TWILL_CONSTRAINTS_QUICK_ROWS_H
#define TWILL_CONSTRAINTS_QUICK_ROWS_H

#include "constraints/quick/state.h"

/* A cluster's contacts of the last substep, listed by lane. */
typedef struct contact_index {
    uint16_t first[BLOCK], next[MOST_ROWS]; /* 1 more than a contact's place; 0 ends a list */
} contact_index;

void twill_index_contacts(const cluster *own, contact_index *index);

typedef struct row_plan {
    twill_cloth *other; /* NULL on a collider */
    uint32_t lane, body, other_particle;
    vec3 normal;
    vec3 move;        /* of a collider's surface, in this substep */
    real height, gap; /* m along the normal: at the start, and at rest */
    real firmness;    /* 1, or less where the row gives way */
    real friction;
    real push;                 /* N, that it starts with if it has no `last` */
    const quick_contact *last; /* what it goes on from, or NULL */
} row_plan;

/* A row that starts inside its gap is eased out. Outside a collider there is no hurry, and the gap
 * changes with the nearest surface, which would keep the cloth astir. */
static inline real aimed_height(const island *isle, const row_plan *plan) {
    const real lack = plan->gap - plan->height;
    const real speed =
        QUICK(ease_speed) * (!plan->other && plan->height > 0 ? QUICK(ease_share) : 1);
    return lack > 0 ? plan->height + real_min(QUICK(ease_share) * lack, speed * isle->dt)
                    : plan->gap;
}

/* A row that finds no memory is left out. */
void twill_add_row(const island *isle, twill_cloth *cloth, uint32_t index, const row_plan *plan);

/* How firmly contact holds a particle with this `stretch` of its pose: 1 down to 0. */
static inline real firmness_at(real stretch) {
    if (!(stretch > QUICK(give_way) * QUICK(give_way)))
        return 1;
    const real left =
        real_max(QUICK(let_go) - real_sqrt(stretch), 0) / (QUICK(let_go) - QUICK(give_way));
    return left * left;
}

/* Before a sweep. */
void twill_load_quick_rows(const island *isle, twill_cloth *cloth);

/* After the last: keeps the contacts, and then sums what they say for the whole cloth. */
void twill_finish_quick_rows(const island *isle, twill_cloth *cloth, uint32_t index);
void twill_settle_quick_rows(const island *isle, twill_cloth *cloth);

#endif
