#include "cli/render/raster.h"

/* The first pixel whose centre is at or past `at`, kept within 0 to `size`. */
static uint32_t first_pixel(double at, uint32_t size) {
    double shifted = clamp(at - 0.5, 0, size);
    uint32_t whole = (uint32_t)shifted;
    return whole + (whole < shifted);
}

static void order_by_y(vec3 *a, vec3 *b) {
    if (b->y < a->y) {
        vec3 swapped = *a;
        *a = *b;
        *b = swapped;
    }
}

/* Two triangles that share an edge compute the same value here, so no crack opens. */
static double edge_x(vec3 top, vec3 bottom, double y) {
    return top.x + (bottom.x - top.x) * (y - top.y) / (bottom.y - top.y);
}

static void draw_triangle(raster *target, vec3 a, vec3 b, vec3 c, hit which) {
    order_by_y(&a, &b);
    order_by_y(&b, &c);
    order_by_y(&a, &b);
    uint32_t width = target->eye.width;
    uint32_t row = first_pixel(a.y, target->eye.height);
    uint32_t end_row = first_pixel(c.y, target->eye.height);
    vec3 normal = cross(sub(b, a), sub(c, a));
    if (row >= end_row || normal.z == 0) {
        return;
    }
    double slope_x = -normal.x / normal.z;
    double slope_y = -normal.y / normal.z;
    for (; row < end_row; row++) {
        double y = row + 0.5;
        double one = edge_x(a, c, y);
        double other = y < b.y ? edge_x(a, b, y) : edge_x(b, c, y);
        size_t start = (size_t)row * width;
        uint32_t end = first_pixel(greater(one, other), width);
        double base = a.z + slope_y * (y - a.y) + slope_x * (0.5 - a.x);
        for (uint32_t x = first_pixel(lesser(one, other), width); x < end; x++) {
            float height = (float)(base + slope_x * x);
            if (height > target->heights[start + x]) {
                target->heights[start + x] = height;
                if (target->hits) {
                    target->hits[start + x] = which;
                }
            }
        }
    }
}

void raster_draw(raster *target, const stage *set, vec3 *scratch) {
    size_t pixels = (size_t)target->eye.width * target->eye.height;
    for (size_t i = 0; i < pixels; i++) {
        target->heights[i] = NOTHING;
    }
    for (uint32_t index = 0; index < set->count; index++) {
        const surface *face = &set->surfaces[index];
        for (uint32_t i = 0; i < face->vertex_count; i++) {
            scratch[i] = project(&target->eye, load3(face->positions, i));
        }
        for (uint32_t t = 0; !face->hidden && t < face->triangle_count; t++) {
            const uint32_t *v = &face->triangles[3 * (size_t)t];
            draw_triangle(target, scratch[v[0]], scratch[v[1]], scratch[v[2]], (hit){index, t});
        }
    }
}
