/* Bodies that cloth may meet are solved in that cloth's sweeps. Its island is their host, or the
 * first of the islands that they join. `first` is such an island, and each call does nothing if it
 * hosts no body. */
#ifndef TWILL_BODIES_HOSTS_H
#define TWILL_BODIES_HOSTS_H

#include "model/coupling.h"

/* Before the bodies search: wakes what rested on cloth or under a body that has been woken. */
void twill_wake_coupled(const twill_world *world);

/* After the islands of cloth and of bodies are formed. `reach_of` gives a box of the world around
 * all that a cloth can reach in the step. */
void twill_host_bodies(twill_world *world, real dt, box (*reach_of)(const twill_cloth *, real));

bool twill_guests_sleep(const island *first);

/* Before the cloths' budgets: wakes the bodies, and says what they will bear. */
void twill_guests_open_step(island *first);

/* The larger of the cloths' budget and what the bodies need. */
budget twill_guests_budget(const island *first, budget cloths);

/* After the cloths' prediction; before each of their sweeps; and after the last. */
void twill_guests_begin_substep(const island *first);
void twill_guests_sweep(const island *first);
void twill_guests_end_substep(const island *first);

void twill_guests_close_step(const island *first);

/* Puts them to sleep if all have been still for long enough, and says whether they had. */
bool twill_guests_doze(const island *first);

/* ---- Between the files that implement the above. ---- */

typedef struct body_guests {
    struct body_batch *batch;
    twill_body **bodies;
    uint32_t count;
    real *loads;
    bool ready;
} body_guests;

static inline body_guests *guests_of(const island *first) {
    body_guests *guests = first->memory->guests;
    return guests && guests->count > 0 ? guests : NULL;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): `cloth` is a name */
#define EACH_JOINED_CLOTH(cloth, first)                                                            \
    for (const island *joined = (first); joined; joined = joined->next)                            \
        for (twill_cloth *const *at = joined->cloths, *cloth = NULL;                               \
             at < joined->cloths + joined->cloth_count && (cloth = *at); at++)
/* NOLINTEND(bugprone-macro-parentheses) */

static inline bool is_coupled(const twill_cloth *cloth) {
    return cloth->coupling && cloth->coupling->near_count > 0;
}

static inline vec3 vector_at(const real *v) {
    return (vec3){v[0], v[1], v[2]};
}

static inline vec3 axial_of(const real *bivector) {
    return (vec3){bivector[2], -bivector[1], bivector[0]};
}

static inline place centre_of_body(const twill_body *body) {
    return (place){body->position[0], body->position[1], body->position[2]};
}

static inline bool is_tied_to_world(const twill_body *body) {
    for (const twill_joint *joint = body->joints; joint; joint = next_joint(joint, body))
        if (!joint->broken && !joint->bodies[1])
            return true;
    return false;
}

/* Replaces the cloth's rows that touch, and starts them and its pins. False if memory ran out. */
bool twill_find_body_rows(const island *first, twill_cloth *cloth);

#endif
