/* A convex polygon becomes a fan. Any other has its ears clipped. */
#include "scene/base/context.h"
#include "scene/base/limits.h"
#include "scene/mesh/mesh.h"

#include <string.h>

typedef struct outline {
    const float *positions;
    const uint32_t *vertices;
    vec3 normal;
} outline;

static vec3 corner_at(const outline *polygon, uint32_t corner) {
    return load3(polygon->positions, polygon->vertices[corner]);
}

/* The sine of the turn to the left at b, on the way from a to c. */
static double turn(const outline *polygon, uint32_t a, uint32_t b, uint32_t c) {
    vec3 at = corner_at(polygon, b);
    vec3 in = sub(at, corner_at(polygon, a));
    vec3 out = sub(corner_at(polygon, c), at);
    double lengths = sqrt(dot(in, in) * dot(out, out));
    return lengths > 0 ? dot(cross(in, out), polygon->normal) / lengths : 0;
}

/* Corners that a file puts on one line are off it by their rounding. */
static const double straight = 1e-4;

static bool is_ear(const outline *polygon, const uint32_t *left, uint32_t count,
                   const uint32_t ear[3]) {
    if (turn(polygon, ear[0], ear[1], ear[2]) <= straight) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        bool inside = true;
        for (int k = 0; inside && k < 3; k++) {
            inside = !is_zero(sub(corner_at(polygon, left[i]), corner_at(polygon, ear[k]))) &&
                     turn(polygon, ear[k], ear[(k + 1) % 3], left[i]) >= -straight;
        }
        if (inside) {
            return false;
        }
    }
    return true;
}

/* An outline that crosses itself may have no ear, and one built to be slow may hide each behind
 * many false ones. When the tries run out, corners are clipped in order. */
static void clip_ears(const outline *polygon, uint32_t count, uint32_t *corners) {
    uint32_t left[MAX_CONCAVE_CORNERS];
    for (uint32_t i = 0; i < count; i++) {
        left[i] = i;
    }
    uint32_t convex_tries = 16 * count;
    for (uint32_t at = 1, misses = 0; count >= 3; at %= count) {
        const uint32_t ear[3] = {left[(at + count - 1) % count], left[at], left[(at + 1) % count]};
        if (count > 3 && misses < count && convex_tries > 0 && !is_ear(polygon, left, count, ear)) {
            convex_tries -= turn(polygon, ear[0], ear[1], ear[2]) > straight;
            misses++;
            at++;
            continue;
        }
        memcpy(corners, ear, sizeof ear);
        corners += 3;
        count--;
        memmove(left + at, left + at + 1, (count - at) * sizeof *left);
        misses = 0;
    }
}

static double least_turn(outline *polygon, uint32_t count) {
    for (uint32_t i = 2; i < count; i++) {
        const uint32_t *v = polygon->vertices;
        polygon->normal = add(polygon->normal,
                              area_vector(polygon->positions, (uint32_t[]){v[0], v[i - 1], v[i]}));
    }
    polygon->normal = unit(polygon->normal);
    double least = 1;
    for (uint32_t i = 0; i < count; i++) {
        least = lesser(least, turn(polygon, i, (i + 1) % count, (i + 2) % count));
    }
    return least;
}

bool polygon_split(context *ctx, const float *positions, const uint32_t *vertices, uint32_t count,
                   uint32_t *corners) {
    outline polygon = {positions, vertices, {0, 0, 0}};
    double least = count > 3 ? least_turn(&polygon, count) : 1;
    if (least <= straight && count <= MAX_CONCAVE_CORNERS) {
        clip_ears(&polygon, count, corners);
        return true;
    }
    if (least < -straight) {
        return refuse(ctx, "a concave face has %u corners, and the limit is %d", count,
                      MAX_CONCAVE_CORNERS);
    }
    for (uint32_t i = 2; i < count; i++, corners += 3) {
        corners[0] = 0;
        corners[1] = i - 1;
        corners[2] = i;
    }
    return true;
}
