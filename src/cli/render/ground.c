#include "cli/render/ground.h"

enum {
    SKY_STEP = 12 /* samples from one value of the sky's light to the next */
};

static size_t sky_columns(const ground *plane) {
    return plane->eye.width / SKY_STEP + 2;
}

/* A round size, of which a few cells span the scene. */
static void lay_grid(ground *plane, const camera *view) {
    double spacing = pow(10, floor(log10(view->radius) + 0.1));
    spacing /= spacing > 0.4 * view->radius ? 2 : 1;
    vec3 toward = view->eye.toward;
    vec3 axis = across(plane->normal);
    for (int k = 0; k < 2; k++) {
        double slant = dot(axis, toward) / dot(plane->normal, toward);
        double pixel = norm(sub(axis, mul(plane->normal, slant))) / view->eye.scale;
        plane->axes[k] = mul(axis, 1 / spacing);
        plane->line_half[k] = pixel / spacing;
        axis = cross(plane->normal, axis);
    }
}

void ground_prepare(pool *memory, ground *plane, const camera *view, const lens *samples,
                    const lighting *lights) {
    plane->eye = *samples;
    vec3 on = project(samples, plane->point);
    double facing = dot(plane->normal, samples->toward);
    plane->slope.x = -dot(plane->normal, samples->right) / facing;
    plane->slope.y = -dot(plane->normal, samples->down) / facing;
    plane->slope.z = on.z - plane->slope.x * on.x - plane->slope.y * on.y;
    lay_grid(plane, view);

    size_t columns = sky_columns(plane);
    size_t rows = samples->height / SKY_STEP + 2;
    GROW(memory, plane->sky, columns * rows);
    for (size_t j = 0; j < rows; j++) {
        for (size_t i = 0; i < columns; i++) {
            double x = (double)i * SKY_STEP;
            double y = (double)j * SKY_STEP;
            vec3 position = unproject(samples, (vec3){x, y, ground_height(plane, x, y)});
            spot at = {position, plane->normal, plane->normal};
            plane->sky[j * columns + i] = (float)sky_reaching(lights, &at, true);
        }
    }
}

static double sky_at(const ground *plane, vec3 at) {
    double x = at.x / SKY_STEP;
    double y = at.y / SKY_STEP;
    const float *above = &plane->sky[(size_t)(int)y * sky_columns(plane) + (size_t)(int)x];
    const float *below = above + sky_columns(plane);
    double upper = above[0] + (above[1] - above[0]) * (x - (int)x);
    double lower = below[0] + (below[1] - below[0]) * (x - (int)x);
    return upper + (lower - upper) * (y - (int)y);
}

static double grid_cover(const ground *plane, vec3 position) {
    double cover = 0;
    for (int k = 0; k < 2; k++) {
        double cells = dot(sub(position, plane->point), plane->axes[k]);
        cover = greater(1 - fabs(cells - floor(cells + 0.5)) / plane->line_half[k], cover);
    }
    return cover;
}

vec3 ground_shade(const ground *plane, const lighting *lights, vec3 at) {
    spot place = {unproject(&plane->eye, at), plane->normal, plane->normal};
    double light = 0.25 + 0.25 * sun_reaching(lights, &place) + 0.5 * sky_at(plane, at);
    if (!plane->solid) {
        return mul(BACKDROP, 0.3 + 0.7 * light);
    }
    double sunward = greater(dot(plane->normal, lights->sun.eye.toward), 0);
    return mul(BACKDROP,
               light * (0.8 + 0.2 * sunward) * (1 - 0.14 * grid_cover(plane, place.position)));
}
