/* Cloths that take their substeps together. Those that can touch each other in a step form one
 * island, and every other cloth is an island alone. Islands run side by side, so they write to
 * nothing shared. */
#ifndef TWILL_MODEL_ISLAND_H
#define TWILL_MODEL_ISLAND_H

#include "model/world.h"
#include "parallel/team.h"

/* What an island works in. It is kept from step to step, but holds no state. */
typedef struct island_memory {
    heap heap;
    struct island_contact *contact; /* NULL until something can be touched */
    bool starved;                   /* of memory for contact, in this step */
    arena stack;                    /* for the levels */
    bool shallow;          /* they found plies at the start of this substep, and none too deep */
    cloth_scratch scratch; /* that a worker lends to small cloths */
    particle_load *loads;  /* likewise. They are all 0 between sweeps, as a cloth's own are */
    const twill_pattern *served; /* by that, last in this step; or NULL */
    struct body_guests *guests;  /* the rigid bodies in its sweeps; NULL until it has had one */
} island_memory;

typedef struct island {
    island_memory *memory;
    twill_world *world;
    twill_cloth *
        *cloths; /* those with exact contact and then the quick, each in the world's order */
    uint32_t cloth_count;
    bool self_contact;
    team *crew; /* NULL where this island has one worker to itself */
    uint32_t worker;
    budget budget;
    real step_dt;                /* s, of the whole step */
    real dt;                     /* s, of one substep */
    uint32_t substep, iteration; /* from 0 */

    /* Islands that attachments join take every sweep in turn, and the first leads them. */
    struct island *next;
    bool led;
} island;

/* The island as exact contact sees it: without the quick cloths, unless it has no others. */
static inline island exact_part(const island *isle) {
    island part = *isle;
    while (!is_quick(part.cloths[0]) && is_quick(part.cloths[part.cloth_count - 1]))
        part.cloth_count--;
    return part;
}

static inline uint32_t whole_count(real wanted, uint32_t most) {
    /* Just over a whole number is rounding, as in 1/60 s at 120 a second. */
    const real rounded = wanted + REAL(0.99);
    return !(rounded < (real)most) ? most : rounded < 1 ? 1 : (uint32_t)rounded;
}

/* Marks a phase for the profile and the host's profiler. Phases do not nest. */
void twill_phase_begin(const island *isle, twill_phase phase);
void twill_phase_end(const island *isle, twill_phase phase);

/* Runs a kernel of one of its cloths over `count` blocks from `first`, on the island's workers. */
void twill_run_kernel(const island *isle, twill_cloth *cloth, cloth_kernel *kernel, uint32_t first,
                      uint32_t count);

/* The same, over all of its blocks of particles. */
void twill_run_on_particles(const island *isle, twill_cloth *cloth, cloth_kernel *kernel);

/* Sets the part of a cloth's bending that no row carries, and its gas's push, at its `points`. */
void twill_sum_bending(const island *isle, twill_cloth *cloth);

/* Does some work on every cloth. Many run side by side; a few take the workers in turn. */
typedef void cloth_work(const island *isle, twill_cloth *cloth);
void twill_each_cloth(const island *isle, twill_phase phase, cloth_work *work);

#endif
