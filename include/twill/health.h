/* Health, warnings and the profile. See twill.h for the rules that all calls share. */
#ifndef TWILL_HEALTH_H
#define TWILL_HEALTH_H

#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum twill_warning {
    TWILL_WARNING_STRETCHED = 1,       /* the budget is too small for the quality's strain */
    TWILL_WARNING_UNRESOLVED = 2,      /* the substep is too long for the fabric's stiffness */
    TWILL_WARNING_RECOVERED = 4,       /* the last step was not finite, and was undone */
    TWILL_WARNING_CROSSED = 8,         /* the cloth passes through itself or another */
    TWILL_WARNING_CROWDED = 16,        /* plies started closer than their thickness */
    TWILL_WARNING_CUT_SHORT = 32,      /* the step was longer than the world simulates */
    TWILL_WARNING_PIERCED = 64,        /* the cloth is inside a collider, or one goes through it */
    TWILL_WARNING_OVERSTRETCHED = 128, /* an edge is half as long again as its fabric allows */
    TWILL_WARNING_CAPPED = 256, /* contact reached its cap on a step's work, and left some out */
    TWILL_WARNING_GAINING = 512 /* nothing drives the cloth, yet it keeps gaining energy */
} twill_warning;

/* One cloth after the last step. */
typedef struct twill_health {
    size_t size;
    uint32_t substeps, iterations; /* that the step used; the most, where they varied */
    bool multilevel;               /* whether it used the levels */
    bool asleep;
    float mean_strain, max_strain; /* tensile, of edges or a woven fabric's yarns; 0.01 is 1% */
    float residual;                /* the part of mean_strain that the fabric does not explain */
    float mean_speed, max_speed;   /* m/s */
    float penetration;             /* m, the deepest that a contact is inside its gap */
    float seam_gap;                /* m, the widest stitch */
    uint32_t clamped_moves;        /* that were cut to an edge's length: a sign of a violent step */
    uint32_t contacts;             /* that pressed in the last substep */
    uint32_t guarded_moves;        /* that were shortened so that cloth does not cross */
    uint32_t crossings;            /* edges through a triangle, now or when self contact began */
    uint32_t recoveries;           /* steps undone since the cloth was created */
    uint32_t warnings;             /* twill_warning bits */
    size_t bytes;                  /* without the pattern */
    uint32_t pops;                 /* times that it was carried along, since it was created */
    float skipped_time;            /* s by which the step was cut short */
    uint32_t pierced;     /* vertices inside a collider, and triangles that one goes through */
    float kinetic_energy; /* J */
} twill_health;

TWILL_API twill_status twill_cloth_get_health(const twill_cloth *cloth, twill_health *health,
                                              twill_error *error);

/* Says what one warning means for this cloth now, with its figures and what to change. The text is
 * cut to `capacity`, and is empty if the warning is not raised. 256 bytes always suffice. */
TWILL_API twill_status twill_cloth_explain(const twill_cloth *cloth, twill_warning warning,
                                           char *text, size_t capacity, twill_error *error);

typedef enum twill_phase {
    TWILL_PHASE_PREPARE = 0, /* budgets, poses, the good state */
    TWILL_PHASE_PREDICT = 1, /* rows' start, coasting, air */
    TWILL_PHASE_BROAD = 2,   /* finding pairs */
    TWILL_PHASE_NARROW = 3,  /* making contact rows */
    TWILL_PHASE_CONTACT = 4, /* solving them */
    TWILL_PHASE_LEVELS = 5,
    TWILL_PHASE_SWEEP = 6,
    TWILL_PHASE_GUARD = 7, /* stopping crossings */
    TWILL_PHASE_FINISH = 8 /* velocities */
} twill_phase;

/* NULL past the last phase. */
TWILL_API const char *twill_phase_name(twill_phase phase);

/* The last step. Times are 0 unless the world was created with `timing`. */
typedef struct twill_profile {
    size_t size;
    double step_seconds;
    double phase_seconds[16]; /* by twill_phase; cloths that ran side by side add up */
    uint32_t phase_calls[16];
    uint32_t cloths, sleeping_cloths; /* or paused, or only following their pose */
    uint32_t colours;                 /* the most in any cloth */
    float lane_occupancy;             /* 0 to 1 */
    uint64_t particles, rows;
    uint64_t contacts; /* rows in the last substep, pressed or not */
    uint64_t visits;   /* particles times substeps times iterations */
    size_t bytes;      /* that the world holds, without patterns */
} twill_profile;

TWILL_API twill_status twill_world_get_profile(const twill_world *world, twill_profile *profile,
                                               twill_error *error);

#ifdef __cplusplus
}
#endif

#endif
