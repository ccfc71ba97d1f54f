/* A Newton step on one rigid move of whole cloths. Their own rows do no work in it, however firm
 * they are, so only inertia, pins and loads count. */
#ifndef TWILL_CONSTRAINTS_WHOLE_H
#define TWILL_CONSTRAINTS_WHOLE_H

#include "model/island.h"

/* Start it at 0. The unknowns are a shift, and then a turn about the pivot. */
typedef struct whole_system {
    bool started;
    place pivot;
    double spread;       /* the inertia times its squared arms */
    double matrix[6][6]; /* the lower half */
    double values[6];    /* force and torque, and then the answer */
} whole_system;

void twill_add_to_whole(whole_system *system, twill_cloth *cloth);

/* `arm` is from the pivot. */
void twill_add_spring_to_whole(whole_system *system, vec3 arm, vec3 force, mat3 stiffness);

/* Gives false if there is no finite answer. */
bool twill_solve_whole(whole_system *system);

/* Moves the cloth's free points, and changes its loads to suit. */
void twill_move_whole(const island *isle, const whole_system *system, twill_cloth *cloth);

#endif
