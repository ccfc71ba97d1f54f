/* Changes to a cloth while it runs: its level of detail, its fabric, and what each vertex meets.
 * See twill.h for the rules that all calls share. */
#ifndef TWILL_CONTROLS_H
#define TWILL_CONTROLS_H

#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Puts the cloth and its pins at once on the pose that was last given, as for a cut. It follows the
 * pose through the next step, and then sets off at the pose's speed. It needs a leash. */
TWILL_API twill_status twill_cloth_reset(twill_cloth *cloth, twill_error *error);

/* Has positions, normals, tangents, bounds, bindings and casts read the cloth as it was at a moment
 * of the last step, from 0 at its start to 1 at its end. That holds until the cloth is stepped,
 * placed or restored, and changes no motion. The cloth needs `interpolate` in its settings. */
TWILL_API twill_status twill_cloth_set_moment(twill_cloth *cloth, float moment, twill_error *error);

#ifdef __cplusplus
}
#endif

#endif
