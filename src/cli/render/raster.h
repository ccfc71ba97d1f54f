/* Parallel projections of the stage: the camera's, and each light's. */
#ifndef CLI_RASTER_H
#define CLI_RASTER_H

#include "cli/render/surface.h"

typedef struct lens {
    vec3 centre;              /* seen in the middle */
    vec3 right, down, toward; /* unit axes; `toward` points at the viewer */
    double scale;             /* pixels in a metre */
    uint32_t width, height;
} lens;

typedef struct hit {
    uint32_t surface, triangle;
} hit;

#define NOTHING (-3e38F)

typedef struct raster {
    lens eye;
    float *heights; /* toward the viewer, in pixels; NOTHING where nothing is */
    hit *hits;      /* or NULL */
} raster;

/* x and y on the picture, and height toward the viewer, all in pixels. */
static inline vec3 project(const lens *eye, vec3 point) {
    vec3 p = mul(sub(point, eye->centre), eye->scale);
    return (vec3){dot(p, eye->right) + eye->width / 2.0, dot(p, eye->down) + eye->height / 2.0,
                  dot(p, eye->toward)};
}

static inline vec3 unproject(const lens *eye, vec3 p) {
    vec3 flat =
        add(mul(eye->right, p.x - eye->width / 2.0), mul(eye->down, p.y - eye->height / 2.0));
    return add(eye->centre, mul(add(flat, mul(eye->toward, p.z)), 1 / eye->scale));
}

/* `scratch` has room for the vertices of the largest surface. */
void raster_draw(raster *target, const stage *set, vec3 *scratch);

#endif
