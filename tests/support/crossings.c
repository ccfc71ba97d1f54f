#include "support/crossings.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdlib.h>

typedef struct extent {
    float low[3], high[3];
} extent;

static const float *corner(posed_mesh mesh, uint32_t triangle, uint32_t k) {
    return mesh.positions + 3 * (size_t)mesh.triangles[3 * triangle + k % 3];
}

/* Six times the signed volume. */
static double volume(const float *a, const float *b, const float *c, const float *d) {
    double sum = 0;
    for (int k = 0; k < 3; k++) {
        int i = (k + 1) % 3;
        int j = (k + 2) % 3;
        sum += ((double)d[k] - a[k]) * (((double)b[i] - a[i]) * ((double)c[j] - a[j]) -
                                        ((double)b[j] - a[j]) * ((double)c[i] - a[i]));
    }
    return sum;
}

static bool pierces(const float *from, const float *to, const float *const t[3]) {
    const double flat = 1e-14; /* m^3; what rounding gives points that lie in one plane */
    double before = volume(t[0], t[1], t[2], from);
    double after = volume(t[0], t[1], t[2], to);
    if (!((before > flat && after < -flat) || (before < -flat && after > flat)))
        return false;
    int left = 0;
    int right = 0;
    for (int k = 0; k < 3; k++) {
        double turn = volume(from, to, t[k], t[(k + 1) % 3]);
        left += turn >= 0;
        right += turn <= 0;
    }
    return left == 3 || right == 3;
}

static extent extent_of(posed_mesh mesh, uint32_t triangle) {
    extent e;
    for (uint32_t i = 0; i < 9; i++) {
        float value = corner(mesh, triangle, i / 3)[i % 3];
        e.low[i % 3] = i < 3 || value < e.low[i % 3] ? value : e.low[i % 3];
        e.high[i % 3] = i < 3 || value > e.high[i % 3] ? value : e.high[i % 3];
    }
    return e;
}

static bool apart(const extent *a, const extent *b) {
    for (int k = 0; k < 3; k++)
        if (a->low[k] > b->high[k] || b->low[k] > a->high[k])
            return true;
    return false;
}

static uint32_t sides_through(posed_mesh sides, uint32_t s, const float *const t[3]) {
    uint32_t count = 0;
    for (uint32_t k = 0; k < 3; k++) {
        const float *from = corner(sides, s, k);
        const float *to = corner(sides, s, k + 1);
        bool joined = false;
        for (int c = 0; c < 3; c++)
            joined |= t[c] == from || t[c] == to;
        count += !joined && pierces(from, to, t);
    }
    return count;
}

uint32_t count_crossings(posed_mesh sides, posed_mesh faces) {
    extent *extents = malloc(faces.triangle_count * sizeof *extents);
    if (!extents)
        return UINT32_MAX;
    for (uint32_t f = 0; f < faces.triangle_count; f++)
        extents[f] = extent_of(faces, f);
    uint32_t count = 0;
    for (uint32_t s = 0; s < sides.triangle_count; s++) {
        extent own = extent_of(sides, s);
        for (uint32_t f = 0; f < faces.triangle_count; f++) {
            if (apart(&own, &extents[f]))
                continue;
            const float *const t[3] = {corner(faces, f, 0), corner(faces, f, 1),
                                       corner(faces, f, 2)};
            count += sides_through(sides, s, t);
        }
    }
    free(extents);
    return count;
}
