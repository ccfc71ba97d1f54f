/* One sun and a sky, each with shadow maps. The sky's shadows are what show the depth of a fold. */
#ifndef CLI_LIGHT_H
#define CLI_LIGHT_H

#include "cli/render/camera.h"

typedef struct lighting {
    raster sun;
    raster *sky;
    uint32_t sky_count;
} lighting;

typedef struct spot {
    vec3 position;
    vec3 normal; /* smooth, and on the viewer's side */
    vec3 facet;  /* the triangle's own normal on that side */
} spot;

lighting lighting_create(pool *memory, const camera *view, uint32_t sky_count);

/* Draws the shadow maps of the stage about `centre`. */
void lighting_cast(lighting *lights, const stage *set, vec3 centre, vec3 *scratch);

/* The share of the sun's and of the sky's light that reaches a spot, 0 to 1. */
double sun_reaching(const lighting *lights, const spot *at);

/* `steep` discounts low light, whose long shadows would streak a floor. */
double sky_reaching(const lighting *lights, const spot *at, bool steep);

#endif
