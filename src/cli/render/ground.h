/* The planes behind the stage. They fill most of a picture, so what varies slowly on them is worked
 * out once for each frame. */
#ifndef CLI_GROUND_H
#define CLI_GROUND_H

#include "cli/render/light.h"

#define BACKDROP ((vec3){0.90, 0.89, 0.87})

typedef struct ground {
    vec3 point, normal;
    bool solid;   /* a plane collider, drawn with a grid; otherwise it only catches shadows */
    lens eye;     /* of the samples */
    vec3 slope;   /* its height there is slope.x * x + slope.y * y + slope.z */
    vec3 axes[2]; /* of the grid, in cells for each metre */
    double line_half[2]; /* half the width of a line, in cells */
    float *sky;          /* the sky's light, every few samples */
} ground;

/* Takes a ground with `point`, `normal` and `solid`, and any `sky` from an earlier frame. */
void ground_prepare(pool *memory, ground *plane, const camera *view, const lens *samples,
                    const lighting *lights);

static inline double ground_height(const ground *plane, double x, double y) {
    return plane->slope.x * x + plane->slope.y * y + plane->slope.z;
}

/* `at` is on the samples' raster. */
vec3 ground_shade(const ground *plane, const lighting *lights, vec3 at);

#endif
