#include "cli/render/render.h"

enum {
    MOST_GROUNDS = 16,
    MOST_SAMPLES = 9
};

/* A smooth normal this far from its triangle's, as a cosine, is across a crease. */
static const double crease = 0.8;

renderer renderer_create(pool *memory, const camera *view, bool still) {
    size_t pixels = (size_t)view->eye.width * view->eye.height;
    uint32_t fineness = still && pixels <= 1 << 21 ? 3 : 2;
    size_t samples = pixels * fineness * fineness;
    return (renderer){
        .memory = memory,
        .view = view,
        .lights = lighting_create(memory, view, still ? 64 : 20),
        .samples = {.heights = NEW(memory, float, samples), .hits = NEW(memory, hit, samples)},
        .fineness = fineness,
        .grounds = NEW(memory, ground, MOST_GROUNDS),
        .pixels = NEW(memory, uint8_t, 3 * pixels)};
}

static void add_ground(renderer *r, vec3 point, vec3 normal, bool solid) {
    ground *plane = &r->grounds[r->ground_count++];
    *plane = (ground){.point = point, .normal = normal, .solid = solid, .sky = plane->sky};
    ground_prepare(r->memory, plane, r->view, &r->samples.eye, &r->lights);
}

/* Planes seen from behind are left out, so that a wall does not hide the scene. */
static void lay_grounds(renderer *r, const stage *set) {
    const camera *view = r->view;
    r->ground_count = 0;
    for (uint32_t i = 0; i < set->s->collider_count && r->ground_count < MOST_GROUNDS; i++) {
        const scene_collider *c = &set->s->colliders[i];
        rigid now = motion_at(c->path, set->time);
        vec3 normal = rotate(now.rotation, unit(c->normal));
        if (c->shape == TWILL_SHAPE_PLANE && !set->surfaces[set->s->cloth_count + i].hidden &&
            dot(normal, view->eye.toward) > 0.01) {
            double off = set->s->dimensions == 4 ? c->higher_center[0] - set->s->slice_w : 0;
            vec3 shift = mul(unit(c->normal), off * c->higher_normal[0] / norm(c->normal));
            add_ground(r, transform(now, add(c->center, shift)), normal, true);
        }
    }
    if (r->ground_count == 0 && dot(view->up, view->eye.toward) > 0.01) {
        vec3 below = mul(view->up, view->lowest - 0.12 * view->radius);
        add_ground(r, below, view->up, false);
    }
}

static vec3 smooth_normal(const surface *face, const uint32_t *corners, vec3 position, vec3 facet) {
    vec3 sum = {0, 0, 0};
    for (int k = 0; k < 3; k++) {
        vec3 b = sub(load3(face->positions, corners[(k + 1) % 3]), position);
        vec3 c = sub(load3(face->positions, corners[(k + 2) % 3]), position);
        vec3 normal = load3(face->normals, corners[k]);
        bool sharp = dot(normal, facet) < (face->creased ? crease : 0);
        sum = add(sum, mul(sharp ? facet : normal, greater(dot(cross(b, c), facet), 0)));
    }
    return is_zero(sum) ? facet : unit(sum);
}

static vec3 shade_surface(const renderer *r, const surface *face, uint32_t triangle,
                          vec3 position) {
    vec3 toward = r->view->eye.toward;
    const uint32_t *corners = &face->triangles[3 * (size_t)triangle];
    vec3 facet = unit(area_vector(face->positions, corners));
    double side = dot(facet, toward) < 0 ? -1 : 1;
    spot at = {position, mul(smooth_normal(face, corners, position, facet), side),
               mul(facet, side)};
    double sunward = greater(dot(at.normal, r->lights.sun.eye.toward), 0);
    double sun = sunward > 0 ? sunward * sun_reaching(&r->lights, &at) : 0;
    double sky = sky_reaching(&r->lights, &at, false) * (0.8 + 0.2 * dot(at.normal, r->view->up));
    double headlight = greater(dot(at.normal, toward), 0);
    double light = 0.04 + 0.62 * sun + sky * (0.36 + 0.26 * headlight) + 0.08 * headlight;
    return mul(side > 0 ? face->front : face->back, light);
}

/* What one sample sees. */
typedef struct sight {
    uint32_t thing; /* a surface; then the grounds; then the backdrop */
    uint32_t triangle;
    vec3 at; /* on the raster */
} sight;

static sight look(const renderer *r, const stage *set, uint32_t x, uint32_t y) {
    const lens *eye = &r->samples.eye;
    size_t index = (size_t)y * eye->width + x;
    sight seen = {UINT32_MAX, 0, {x + 0.5, y + 0.5, r->samples.heights[index]}};
    if (seen.at.z > NOTHING) {
        seen.thing = r->samples.hits[index].surface;
        seen.triangle = r->samples.hits[index].triangle;
    }
    for (uint32_t i = 0; i < r->ground_count; i++) {
        double height = ground_height(&r->grounds[i], seen.at.x, seen.at.y);
        if (height - 1 > seen.at.z) { /* cloth that lies on the plane wins */
            seen.thing = set->count + i;
            seen.at.z = height;
        }
    }
    return seen;
}

static vec3 shade(const renderer *r, const stage *set, sight seen) {
    if (seen.thing == UINT32_MAX) {
        return BACKDROP;
    }
    if (seen.thing >= set->count) {
        return ground_shade(&r->grounds[seen.thing - set->count], &r->lights, seen.at);
    }
    return shade_surface(r, &set->surfaces[seen.thing], seen.triangle,
                         unproject(&r->samples.eye, seen.at));
}

/* Samples that see the same thing at about the same height share one shading. */
static vec3 pixel_color(const renderer *r, const stage *set, uint32_t x, uint32_t y) {
    uint32_t n = r->fineness;
    sight shaded[MOST_SAMPLES];
    vec3 colors[MOST_SAMPLES];
    uint32_t count = 0;
    vec3 sum = {0, 0, 0};
    for (uint32_t k = 0; k < n * n; k++) {
        sight seen = look(r, set, x * n + k % n, y * n + k / n);
        uint32_t i = 0;
        while (i < count &&
               (shaded[i].thing != seen.thing ||
                (seen.thing < set->count && fabs(shaded[i].at.z - seen.at.z) > 2 * n))) {
            i++;
        }
        if (i == count) {
            shaded[count] = seen;
            colors[count++] = shade(r, set, seen);
        }
        sum = add(sum, colors[i]);
    }
    return mul(sum, 1.0 / (n * n));
}

static uint8_t encode(double linear) {
    return (uint8_t)(255 * sqrt(clamp(linear, 0, 1)) + 0.5);
}

void render(renderer *r, const stage *set) {
    for (uint32_t i = 0; i < set->count; i++) {
        GROW(r->memory, r->scratch, (size_t)set->surfaces[i].vertex_count + 1);
    }
    lens eye = camera_lens(r->view, set);
    r->samples.eye = eye;
    r->samples.eye.scale *= r->fineness;
    r->samples.eye.width *= r->fineness;
    r->samples.eye.height *= r->fineness;
    raster_draw(&r->samples, set, r->scratch);
    lighting_cast(&r->lights, set, eye.centre, r->scratch);
    lay_grounds(r, set);
    uint8_t *out = r->pixels;
    for (uint32_t y = 0; y < eye.height; y++) {
        for (uint32_t x = 0; x < eye.width; x++) {
            vec3 color = pixel_color(r, set, x, y);
            *out++ = encode(color.x);
            *out++ = encode(color.y);
            *out++ = encode(color.z);
        }
    }
}
