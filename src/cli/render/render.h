/* Shaded pictures of a stage. */
#ifndef CLI_RENDER_H
#define CLI_RENDER_H

#include "cli/render/ground.h"

typedef struct renderer {
    pool *memory;
    const camera *view;
    lighting lights;
    raster samples;
    uint32_t fineness; /* samples along each side of a pixel */
    vec3 *scratch;
    ground *grounds;
    uint32_t ground_count;
    uint8_t *pixels; /* red, green and blue, in rows from the top */
} renderer;

/* The camera must be fitted. A still gets more care than each frame of a film. */
renderer renderer_create(pool *memory, const camera *view, bool still);
void render(renderer *r, const stage *set);

#endif
