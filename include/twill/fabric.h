/* Fabrics, presets and laboratory reports. See twill.h for the rules that all calls share. */
#ifndef TWILL_FABRIC_H
#define TWILL_FABRIC_H

#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif

/* As a stretch stiffness: the fabric does not stretch. */
#define TWILL_HARD 3.402823466e38F

/* Pairs are warp, then weft. An isotropic fabric needs both the same. */
typedef struct twill_fabric {
    size_t size;
    float density;    /* kg/m^2 [0.2] */
    float stretch[2]; /* N/m, force per width over strain [TWILL_HARD] */
    float shear;      /* N/m, force per width over shear angle. Above 0 the fabric is woven [0] */
    float bend[2];    /* N m, moment per width over curvature, as a cantilever gives it [1e-5] */
    float thickness;  /* m [0.002] */
    float friction;   /* Coulomb coefficient; a pair uses the geometric mean of its two [0.4] */
    float damping;    /* internal, 0 to 1; it never slows rigid motion [0] */
    float drag;       /* air coefficient along the relative wind [0] */
    float lift;       /* air coefficient across it [0] */
    uint32_t unused;  /* padding in release 1.0, so it is never read */
} twill_fabric;

TWILL_API void twill_fabric_defaults(twill_fabric *fabric, size_t size);

/* The name of preset `index`, or NULL past the last. */
TWILL_API const char *twill_fabric_preset_name(uint32_t index);

/* Overwrites a fabric whose `size` is set. Letter case does not matter. */
TWILL_API twill_status twill_fabric_preset(twill_fabric *fabric, const char *name,
                                           twill_error *error);

/* A FAST report, in the units that it is printed in. */
typedef struct twill_fast_report {
    size_t size;
    float weight;         /* W, g/m^2 */
    float extension[2];   /* E100: % at 100 gf/cm, warp and weft */
    float bending[2];     /* B: uN m, warp and weft */
    float shear_rigidity; /* G: N/m */
    float thickness;      /* T2: mm; 0 leaves the fabric's own */
} twill_fast_report;

/* A KES-F report, in the units that it is printed in. */
typedef struct twill_kes_report {
    size_t size;
    float weight;         /* W, mg/cm^2 */
    float extension[2];   /* EMT: % at 500 gf/cm, warp and weft */
    float bending[2];     /* B: gf cm^2/cm, warp and weft */
    float shear_rigidity; /* G: gf/(cm degree) */
    float thickness;      /* T0: mm; 0 leaves the fabric's own */
    float friction;       /* MIU; 0 leaves the fabric's own */
} twill_kes_report;

/* Set what the report measures in a fabric that is already filled, and leave the rest. */
TWILL_API twill_status twill_fabric_from_fast(twill_fabric *fabric, const twill_fast_report *report,
                                              twill_error *error);
TWILL_API twill_status twill_fabric_from_kes(twill_fabric *fabric, const twill_kes_report *report,
                                             twill_error *error);

#ifdef __cplusplus
}
#endif

#endif
