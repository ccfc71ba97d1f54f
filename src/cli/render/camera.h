/* Frames the stage over all the poses that a picture will show. */
#ifndef CLI_CAMERA_H
#define CLI_CAMERA_H

#include "cli/render/raster.h"

typedef struct camera {
    lens eye; /* for a stage whose focus is zero */
    vec3 up;
    bounds *seen;  /* each surface, along the lens's axes and from the focus */
    double lowest; /* along `up`, of any surface */
    double radius; /* m, of a ball about the lens's centre that holds what is framed */
} camera;

camera camera_create(pool *memory, const stage *set, uint32_t width, uint32_t height);

/* Call it with the stage in each pose, and then camera_fit. */
void camera_watch(camera *view, const stage *set);
void camera_fit(camera *view, const stage *set);

/* The lens for the stage's present pose. */
lens camera_lens(const camera *view, const stage *set);

#endif
