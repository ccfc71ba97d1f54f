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

/* Gives `cloth` the place, speed, pose and frame of `from`, whose pattern is a finer or coarser
 * mesh of the same garment. Give it the next step's pose, pins and frame after this call. `binding`
 * ties its pattern's vertices to the pattern of `from`; with NULL, one is made for the call. */
TWILL_API twill_status twill_cloth_take_motion(twill_cloth *cloth, twill_cloth *from,
                                               const twill_binding *binding, twill_error *error);

/* A figure of the fabric. */
typedef enum twill_paint {
    TWILL_PAINT_DENSITY = 0,
    TWILL_PAINT_STRETCH = 1, /* and shear. What is hard stays hard */
    TWILL_PAINT_BEND = 2,
    TWILL_PAINT_FRICTION = 3,
    TWILL_PAINT_DRAG = 4,
    TWILL_PAINT_LIFT = 5
} twill_paint;

/* The largest factor. The least is 0, but its inverse for density and stretch. */
#define TWILL_MAX_FACTOR 1000.0F

/* Multiplies a figure of this cloth's fabrics, in place of the last call for that figure. `count`
 * is 1 for one factor, the pattern's vertex count for a factor at each, or 0 to remove them. */
TWILL_API twill_status twill_cloth_paint(twill_cloth *cloth, twill_paint kind, const float *factors,
                                         uint32_t count, twill_error *error);

/* A mask for every vertex. Of the colliders that the cloth meets, a vertex and its triangles pass
 * through those that share no bit with it. NULL gives every vertex every bit. */
TWILL_API twill_status twill_cloth_set_vertex_layers(twill_cloth *cloth, const uint32_t *layers,
                                                     twill_error *error);

#ifdef __cplusplus
}
#endif

#endif
