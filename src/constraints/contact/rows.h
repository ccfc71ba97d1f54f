/* An island's contact rows through one substep, and the guard that follows them. */
#ifndef TWILL_CONSTRAINTS_CONTACT_ROWS_H
#define TWILL_CONSTRAINTS_CONTACT_ROWS_H

#include "constraints/contact/state.h"

/* Makes rows of the pairs in the island's chunks. */
void twill_start_rows(const island *isle);

void twill_load_rows(const island *isle, bool first_sweep);

/* Writes how far each row is above its target, and gives the deepest overlap. */
real twill_measure_gaps(const island *isle, real *gaps);

void twill_finish_rows(const island *isle);

/* Replaces the cloths' cached contacts, and marks the particles that were pushed. */
void twill_cache_rows(const island *isle);

/* Moves a pair's particles along its normal so that it opens by `distance`, each by its weight
 * over its mass. Says whether they can move. */
bool twill_open_pair(const island *isle, const contact_pair *t, real distance);

/* Marks dirty the patches that may have passed through something since `start`. Says whether any
 * are. */
bool twill_needs_guard(const island *isle);

/* Changes `points` so that none has. Its searches replace the rows' pairs. */
void twill_guard(const island *isle);

/* The distance that a row aims for. A pair that starts inside its gap is eased out. */
static inline real row_target(const contact_pair *t, real dt) {
    real gap = t->skin + t->core;
    if (t->distance >= gap)
        return gap;
    const real depth = gap - t->distance;
    const real resting = t->other && !t->untangling ? real_min(depth, TUNED(still) * t->skin) : 0;
    return t->distance +
           real_min(TUNED(ply_recall) * resting + TUNED(rows).recall * (depth - resting),
                    TUNED(ease_speed) * dt);
}

/* The distance that a pair is put back to after the sweeps. */
static inline real guarded_gap(const contact_pair *t) {
    return real_min(t->distance, t->core + 2 * TUNED(guard_stop) * t->skin);
}

static inline void mark_touched(const twill_cloth *cloth, uint32_t particle) {
    cloth->particles.motion[particle / BLOCK].touched[particle % BLOCK] = TUNED(touched_substeps);
}

static inline void mark_moved(const twill_cloth *cloth, uint32_t particle) {
    cloth->contact->moved[particle / BLOCK] |= (uint16_t)(1U << particle % BLOCK);
}

/* The next substep looks for a crossing there. */
static inline void let_through(const contact_pair *t) {
    for (uint32_t e = 0; e < end_count(t); e++)
        set_marks(cloth_at(t, e), t->particles[e], t->other ? CROSSED : SUSPECT);
}

/* The weighted sum of a pair's first `ends` points. */
static inline vec3 pair_point(const contact_pair *t, uint32_t ends) {
    vec3 sum = {0, 0, 0};
    for (uint32_t e = 0; e < ends; e++)
        sum = vec3_step(sum, t->weights[e],
                        record_xyz(cloth_at(t, e)->particles.points[t->particles[e]]));
    return sum;
}

#endif
