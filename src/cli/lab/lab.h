/* The textile lab's rigs. */
#ifndef CLI_LAB_H
#define CLI_LAB_H

#include "cli/commands.h"

typedef struct lab {
    options flags;
    twill_fabric fabric;
    uint32_t cells;
    void (*set_up)(struct lab *bench);
    scene *s;
    twill_scene *loaded;
    double figures[2]; /* a strip's length or pull, for the warp and the weft */
} lab;

/* Each has lab_settle set up and run its specimens, and prints what it measures. */
bool lab_drape(lab *bench);
bool lab_cantilever(lab *bench);
bool lab_tension(lab *bench);

/* A specimen of the fabric, whose motion decays at `damping` in 1/s. */
scene_cloth *lab_specimen(lab *bench, const mesh *shape, vec3 warp, double damping);

/* Runs the scene that `set_up` makes in `s`, and reads the positions. */
bool lab_settle(lab *bench, void (*set_up)(lab *bench));

/* The tip of a level strip that is clamped at one end and bends under its own weight, for `load` =
 * weight per area * length^3 / bending stiffness. */
double elastica_drop_over_reach(double load);

/* The load that gives this droop. */
double elastica_load(double drop_over_reach);

/* The lobes of an outline, from its radius at points in order round it. A lobe must stand out from
 * its neighbouring hollows by `least`. */
uint32_t count_folds(const double *radii, uint32_t count, double least);

#endif
