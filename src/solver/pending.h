/* Lets the solver build with or without contact and the levels. */
#ifndef TWILL_SOLVER_PENDING_H
#define TWILL_SOLVER_PENDING_H

#include "solver/island.h"

#if HAS_CONTACT
#include "collide/collide.h"
#else
#define twill_contact_begin_step(...) (void)0
#define twill_contact_budget(...)                                                                  \
    (budget) {                                                                                     \
        0, 0                                                                                       \
    }
#define twill_contact_begin_substep(...) (void)0
#define twill_contact_load(...) (void)0
#define twill_contact_end_substep(...) (void)0
#define twill_contact_end_step(world, error) ((void)(error), TWILL_OK)
#define twill_contact_health(...) (void)0
#define twill_contact_count(...) 0
#define twill_contact_bytes(...) 0
#define twill_contact_forget_cloth(...) (void)0
#define twill_contact_forget_world(...) (void)0
#define twill_contact_transfer(...) (void)0
#endif

#if HAS_LEVELS
#include "levels/levels.h"
#else
#define twill_levels_begin_step(...) (void)0
#define twill_levels_begin_substep(...) (void)0
#define twill_levels_correct(...) (void)0
#define twill_levels_end_substep(...) (void)0
#define twill_levels_used(...) false
#define twill_levels_transfer(...) (void)0
#endif

#endif
