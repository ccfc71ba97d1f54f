#include "cli/render/light.h"

static raster shadow_map(pool *memory, vec3 toward, double radius, uint32_t side) {
    vec3 right = across(toward);
    lens eye = {{0, 0, 0}, right, cross(right, toward), toward, side / (2.1 * radius), side, side};
    return (raster){eye, NEW(memory, float, (size_t)side *side), NULL};
}

lighting lighting_create(pool *memory, const camera *view, uint32_t sky_count) {
    const lens *eye = &view->eye;
    vec3 up = view->up;
    vec3 level = cross(eye->right, up);
    double above = dot(eye->toward, up) < -0.2 ? -1 : 1; /* a view from below is lit from below */
    vec3 sun = unit(add(add(mul(up, 1.0 * above), mul(eye->right, -0.62)), mul(level, 0.5)));
    uint32_t side = (uint32_t)clamp(2 * view->radius * eye->scale, 256, 2048);
    lighting lights = {shadow_map(memory, sun, view->radius, side), NEW(memory, raster, sky_count),
                       sky_count};
    /* A golden spiral spreads them evenly, from overhead down to the horizon. */
    for (uint32_t i = 0; i < sky_count; i++) {
        double height = 1 - (i + 0.5) / sky_count;
        double turns = 0.381966 * (sky_count - 1 - i);
        vec3 out = add(mul(level, cos_turns(turns)), mul(eye->right, sin_turns(turns)));
        vec3 toward = add(mul(up, height * above), mul(out, sqrt(1 - height * height)));
        lights.sky[i] = shadow_map(memory, toward, view->radius, side / 6);
    }
    return lights;
}

void lighting_cast(lighting *lights, const stage *set, vec3 centre, vec3 *scratch) {
    for (uint32_t i = 0; i <= lights->sky_count; i++) {
        raster *map = i < lights->sky_count ? &lights->sky[i] : &lights->sun;
        map->eye.centre = centre;
        raster_draw(map, set, scratch);
    }
}

/* The lit share of a square of `taps` - 1 texels about a spot. The spot is lifted off its surface,
 * by about as much as the square is wide, so that the surface does not shadow itself. */
static inline double lit_share(const raster *map, const spot *at, int taps) {
    double lift = 0.75 * taps / map->eye.scale;
    vec3 p = project(&map->eye, add(at->position, mul(at->facet, lift)));
    double left = p.x - taps / 2.0 + 0.5;
    double top = p.y - taps / 2.0 + 0.5;
    double last = map->eye.width - (double)taps;
    if (!(left >= 0.5 && top >= 0.5 && left < last && top < last)) {
        return 1;
    }
    size_t column = (size_t)(int)(left - 0.5);
    size_t row = (size_t)(int)(top - 0.5);
    float part_x = (float)(left - 0.5 - (double)column);
    float part_y = (float)(top - 0.5 - (double)row);
    float height = (float)p.z + 0.5F;
    float sum = 0;
    for (int j = 0; j < taps; j++) {
        const float *texels = &map->heights[(row + (size_t)j) * map->eye.width + column];
        float across_row = 0;
        for (int i = 0; i < taps; i++) {
            float weight = (i == 0 ? 1 - part_x : 1) * (i == taps - 1 ? part_x : 1);
            across_row += weight * (float)(texels[i] <= height);
        }
        sum += across_row * (j == 0 ? 1 - part_y : 1) * (j == taps - 1 ? part_y : 1);
    }
    return sum / (float)((taps - 1) * (taps - 1));
}

double sun_reaching(const lighting *lights, const spot *at) {
    return lit_share(&lights->sun, at, 5);
}

double sky_reaching(const lighting *lights, const spot *at, bool steep) {
    double open = 0.5; /* keeps the ratio steady on a face that sees little sky */
    double all = 0.5;
    for (const raster *map = lights->sky; map < lights->sky + lights->sky_count; map++) {
        double weight = dot(at->normal, map->eye.toward);
        weight = steep ? 1.5 * (weight - 0.4) : weight;
        if (weight > 0) {
            open += weight * lit_share(map, at, 2);
            all += weight;
        }
    }
    return open / all;
}
