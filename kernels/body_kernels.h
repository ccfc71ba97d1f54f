/* The kernels of rigid bodies. body_layout.h has what they work on. */
#ifndef TWILL_KERNELS_BODY_KERNELS_H
#define TWILL_KERNELS_BODY_KERNELS_H

#include "kernels/real.h"

typedef struct body_job body_job;
struct body_groups;

/* src/base/body_tuning.inc gives each value with its reason. */
typedef struct body_rule {
    real retention, recovery, recovery_speed;
    real touch_penalty, joint_penalty, load_penalty, most_load, pile_penalty;
    real near, slow_speed, bounce_speed, sway;
    real least_passes, passes, most_turn, most_gain, thin_share, least_pivot, most_speed;
} body_rule;

typedef void body_group_kernel(const body_job *job, const struct body_groups *groups);

/* Each takes a body_job, and the blocks `begin` to `end`, of bodies or of links. `visit` counts
 * them from its colour's first. They are in the form that a team runs, and have no use for
 * `worker`. */
typedef void body_kernel(void *job, uint32_t begin, uint32_t end, uint32_t worker);

typedef struct body_kernels {
    body_kernel *predict; /* bodies coast, and take their first guess */
    body_kernel *start;   /* links set their errors and penalties */
    body_kernel *weigh;   /* links give a wrench and its stiffness */
    body_kernel *visit;   /* bodies sum those, and move */
    body_kernel *update;  /* links move their multipliers, and give both wrenches */
    body_kernel *resist;  /* bodies give the force of their inertia, and their links', about their
                             island's origin */
    body_kernel *spread;  /* bodies take their groups' moves */
    body_kernel *settle;  /* links take the substep's outcome */
    body_kernel *finish;  /* bodies move */

    body_group_kernel *assemble; /* groups take their masses, and the stiffness of WEIGH_PILES */

    /* These leave the moves of the finest groups, or of the islands, in place of the residuals. */
    body_group_kernel *piles;   /* each level is visited, on residuals that have the links */
    body_group_kernel *islands; /* each island is, on those without, and its walls' wrenches */
} body_kernels;

void twill_reference_bodies(body_kernels *table);
void twill_reference_bodies_3d(body_kernels *table);

#ifdef WIDE
void WIDE(_bodies)(body_kernels *table);
void WIDE(_bodies_3d)(body_kernels *table);
#endif

#endif
