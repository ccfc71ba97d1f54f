#include "cli/render/tube.h"

/* A line has a ring for each of its points, and then its two tips. */
enum {
    SIDES = 8
};

static vec3 heading(const float *points, uint32_t first, uint32_t count, uint32_t i) {
    vec3 along =
        sub(load3(points, first + i + (i + 1 < count)), load3(points, first + i - (i > 0)));
    return is_zero(along) ? (vec3){1, 0, 0} : unit(along);
}

/* Each ring is the last one, laid across the line, so that the tube does not twist. */
void tube_pose(const mesh *rope, double radius, const float *points, float *positions) {
    size_t at = 0;
    for (uint32_t k = 0, first = 0; k < rope->line_count; first += rope->lines[k++]) {
        const uint32_t count = rope->lines[k];
        vec3 east = across(heading(rope->positions, first, count, 0));
        for (uint32_t i = 0; i < count; i++) {
            vec3 along = heading(points, first, count, i);
            east = sub(east, mul(along, dot(east, along)));
            east = norm(east) > 1e-3 ? unit(east) : across(along);
            for (uint32_t side = 0; side < SIDES; side++) {
                double turns = (double)side / SIDES;
                vec3 out =
                    add(mul(east, cos_turns(turns)), mul(cross(along, east), sin_turns(turns)));
                store3(positions, at++, add(load3(points, first + i), mul(out, radius)));
            }
        }
        for (uint32_t end = 0; end < 2; end++) {
            vec3 out =
                mul(heading(points, first, count, end * (count - 1)), end ? radius : -radius);
            store3(positions, at++, add(load3(points, first + end * (count - 1)), out));
        }
    }
}

static void add_triangle(mesh *tube, uint32_t a, uint32_t b, uint32_t c) {
    uint32_t *corners = tube->triangles + 3 * (size_t)tube->triangle_count++;
    corners[0] = a;
    corners[1] = b;
    corners[2] = c;
}

mesh *tube_create(pool *memory, const mesh *rope, double radius) {
    mesh *tube = NEW(memory, mesh, 1);
    tube->name = rope->name;
    tube->triangles = NEW(memory, uint32_t, (size_t)6 * SIDES * rope->vertex_count);
    for (uint32_t k = 0; k < rope->line_count; k++) {
        const uint32_t first = tube->vertex_count;
        const uint32_t tips = first + SIDES * rope->lines[k];
        for (uint32_t v = first; v < tips; v++) {
            uint32_t next = v - (v - first) % SIDES + (v - first + 1) % SIDES;
            if (v < first + SIDES) {
                add_triangle(tube, tips, next, v);
            }
            add_triangle(tube, v, next, v + SIDES < tips ? next + SIDES : tips + 1);
            if (v + SIDES < tips) {
                add_triangle(tube, v, next + SIDES, v + SIDES);
            }
        }
        tube->vertex_count = tips + 2;
    }
    tube->positions = NEW(memory, float, 3 * (size_t)tube->vertex_count);
    tube_pose(rope, radius, rope->positions, tube->positions);
    return tube;
}
