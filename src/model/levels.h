/* What the levels keep in a cloth. Only two flags of it are state, and no step depends on them. */
#ifndef TWILL_MODEL_LEVELS_H
#define TWILL_MODEL_LEVELS_H

#include "base/arena.h"
#include "base/tuning.h"
#include "kernels/level_kernels.h"

/* What a cloth's pins and masses mean for the levels. */
typedef struct load_survey {
    uint32_t made_at;        /* the cloth's count of load changes */
    uint32_t pin_count, pin; /* `pin` is one of them, or NONE */
    real mass;               /* kg, of its free particles */
    real burden;             /* kg of that, beyond what they would weigh in its lightest fabric */
    real borne;              /* kg of rigid bodies that it may have to bear in this step */
    real heaviest;           /* kg, of one free particle */
    real flex;  /* 1/s, the root of their bending stiffness over the rest of their mass */
    real share; /* kg, one particle's part of that rest */
} load_survey;

typedef struct cloth_levels {
    /* In this step, or between steps in the last. */
    bool used; /* in any way */
    bool mesh; /* whether Newton steps on its mesh are taken */

    bool starved; /* of memory, in this step */
    bool pushed;  /* by a contact, in this substep */
    /* kg that a row on a collider stops beside its own particle: as much of the cloth as its
     * bending reaches in a substep, and its burden. */
    real carried_mass;
    load_survey survey;
    level_job *job;      /* of its mesh; NULL until it is first needed */
    level_layout *shape; /* of that job */
} cloth_levels;

#endif
