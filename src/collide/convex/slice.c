/* The cut or the shadow of a convex part is convex. A polytope's is the hull of its cut edges or
 * its corners. A round part's is a globe, each of whose vertices is the farthest along its normal.
 */
#include "collide/convex/slice.h"

#include "base/error.h"
#include "collide/convex/convex.h"

typedef struct slicer {
    heap *scratch;
    uint32_t n, detail;
    convex solid; /* measured from the shape's origin, as `w` is */
    double origin[3];
    real w;
    triangle_sink *sink;
    double *points;
    uint32_t point_count;
} slicer;

typedef struct surface_point {
    vec3 at, normal;
} surface_point;

static vec3 first_three(const real *v) {
    return (vec3){v[0], v[1], v[2]};
}

static void add_triangle(const slicer *s, surface_point a, surface_point b, surface_point c) {
    triangle_sink *sink = s->sink;
    const surface_point corners[3] = {a, b, c};
    for (uint32_t k = 0; k < 3 && sink->count < sink->capacity; k++) {
        const vec3 at = corners[k].at;
        const size_t first = 9 * (size_t)sink->count + 3 * (size_t)k;
        if (sink->positions) {
            sink->positions[first] = (float)(s->origin[0] + at.x);
            sink->positions[first + 1] = (float)(s->origin[1] + at.y);
            sink->positions[first + 2] = (float)(s->origin[2] + at.z);
        }
        if (sink->normals)
            strided_set(sink->normals + first, 0, 0, corners[k].normal);
    }
    sink->count++;
}

/* The cosine and the sine, as x and y, of nearly that many quarter turns over `detail`. */
static vec3 circle_point(uint32_t steps, uint32_t detail) {
    const real share = (real)(steps % detail) / (real)detail;
    const real t = share * (REAL(0.76) + REAL(0.24) * share); /* about the half angle's tangent */
    vec3 point = {(1 - t * t) / (1 + t * t), 2 * t / (1 + t * t), 0};
    for (uint32_t quarter = 0; quarter < steps / detail % 4; quarter++)
        point = (vec3){-point.y, point.x, 0};
    return point;
}

/* The cut of a capsule is a row of balls. This is the farthest of them along a normal. `side`
 * decides between its ends where they tie. */
static surface_point round_point(const slicer *s, const real *half, vec3 normal, real side) {
    const real radius = s->solid.part->radius;
    const real off = s->n == 4 ? s->solid.at[3] - s->w : 0;
    const real rise = s->n == 4 ? half[3] : 0;
    const real along = vec3_dot(normal, first_three(half));
    real t = side;
    if (real_abs(rise) > CONVEX(flattest) * radius) {
        const real best = radius * along / real_sqrt(rise * rise + along * along);
        t = real_min(real_max(((rise < 0 ? -best : best) - off) / rise, -1), 1);
    }
    const real left = radius * radius - (off + t * rise) * (off + t * rise);
    const vec3 centre = vec3_step(first_three(s->solid.at), t, first_three(half));
    return (surface_point){vec3_step(centre, real_sqrt(real_max(left, 0)), normal), normal};
}

static void slice_round(const slicer *s) {
    const shape_part *p = s->solid.part;
    real half[MOST_AXES] = {0};
    turn_by(s->n, s->solid.turn, p->half, half);
    if (s->n == 4 && !(real_abs(s->solid.at[3] - s->w) - real_abs(half[3]) < p->radius))
        return;
    vec3 pole = vec3_unit(first_three(half));
    pole = vec3_dot(pole, pole) > REAL(0.5) ? pole : (vec3){0, 1, 0};
    const vec3 east = vec3_unit(
        vec3_cross(pole, real_abs(pole.x) < REAL(0.7) ? (vec3){1, 0, 0} : (vec3){0, 1, 0}));
    const vec3 north = vec3_cross(pole, east);
    /* A capsule has two rings at its equator, one for each end. */
    const uint32_t extra = p->kind == PART_CAPSULE;
    const uint32_t bands = 2 * s->detail + extra;
    for (uint32_t k = 0; k < bands * 4 * s->detail; k++) {
        const uint32_t band = k / (4 * s->detail);
        surface_point quad[4];
        for (uint32_t c = 0; c < 4; c++) {
            const uint32_t ring = band + c / 2;
            const bool low = ring > s->detail;
            const vec3 polar = circle_point(ring - low * extra, s->detail);
            const vec3 around = circle_point(k + c % 2, s->detail);
            const vec3 level = vec3_step(vec3_scale(around.x, east), around.y, north);
            quad[c] = round_point(s, half, vec3_step(vec3_scale(polar.x, pole), polar.y, level),
                                  low ? -1 : 1);
        }
        if (band > 0)
            add_triangle(s, quad[0], quad[2], quad[1]);
        if (band + 1 < bands)
            add_triangle(s, quad[1], quad[2], quad[3]);
    }
}

static void corner_of(const slicer *s, uint32_t corner, real *out) {
    const uint32_t n = s->n;
    const shape_part *p = s->solid.part;
    real own[MOST_AXES] = {0};
    EACH_AXIS(i)
    own[i] = p->hull           ? p->hull->corners[corner * n + i]
             : corner >> i & 1 ? p->half[i]
                               : -p->half[i];
    to_world(n, &s->solid, own, out);
}

static void add_point(slicer *s, const real *point) {
    if (!RESERVE(s->scratch, s->points, 3 * (size_t)s->point_count + 3))
        return;
    for (uint32_t i = 0; i < 3; i++)
        s->points[3 * (size_t)s->point_count + i] = point[i];
    s->point_count++;
}

static void cut_edge(slicer *s, uint32_t first, uint32_t second) {
    real a[MOST_AXES] = {0};
    real b[MOST_AXES] = {0};
    corner_of(s, first, a);
    corner_of(s, second, b);
    if (a[3] == b[3] || real_min(a[3], b[3]) > s->w || real_max(a[3], b[3]) < s->w)
        return;
    const real share = (s->w - a[3]) / (b[3] - a[3]);
    for (uint32_t i = 0; i < 3; i++)
        a[i] += share * (b[i] - a[i]);
    add_point(s, a);
}

static void list_points(slicer *s) {
    const polytope *hull = s->solid.part->hull;
    s->point_count = 0;
    for (uint32_t c = 0; c < (hull ? hull->corner_count : 1U << s->n); c++) {
        real point[MOST_AXES] = {0};
        corner_of(s, c, point);
        for (uint32_t side = 0; s->n != 4 && side <= (s->n == 2); side++) {
            if (s->n == 2)
                point[2] = REAL(side ? -1 : 1) * twill_part_thickness(2, s->solid.part);
            add_point(s, point);
        }
        for (uint32_t i = 0; s->n == 4 && !hull && i < 4; i++)
            if (!(c >> i & 1))
                cut_edge(s, c, c | 1U << i);
    }
    for (uint32_t k = 0; s->n == 4 && hull && k < 4 * hull->cell_count; k++)
        for (uint32_t other = k + 1; other % 4 != 0; other++)
            cut_edge(s, hull->cells[k], hull->cells[other]);
}

/* A cell takes the normal of the facet that it lies in, since it may be a sliver. */
static void add_cells(const slicer *s, const polytope *hull, vec3 middle) {
    for (size_t c = 0; c < hull->cell_count; c++) {
        surface_point corners[3];
        real centre[3] = {0};
        for (size_t k = 0; k < 3; k++) {
            const real *corner = hull->corners + 3 * (size_t)hull->cells[3 * c + k];
            corners[k].at = vec3_add(middle, first_three(corner));
            step(3, centre, REAL(1.0 / 3), corner, centre);
        }
        const real *best = hull->planes;
        for (const real *p = best; p < hull->planes + 4 * (size_t)hull->facet_count; p += 4)
            best = dot(3, p, centre) - p[3] > dot(3, best, centre) - best[3] ? p : best;
        corners[0].normal = corners[1].normal = corners[2].normal = first_three(best);
        add_triangle(s, corners[0], corners[1], corners[2]);
    }
}

static twill_status slice_polytope(slicer *s, twill_error *error) {
    list_points(s);
    if (s->scratch->failed)
        return NO_MEMORY(error, "a slice");
    if (s->point_count < 4)
        return TWILL_OK;
    polytope hull;
    double middle[3];
    twill_error cause;
    const twill_status status =
        twill_polytope_build(s->scratch, 3, s->points, s->point_count, &hull, middle, &cause);
    if (status == TWILL_OK)
        add_cells(s, &hull, (vec3){(real)middle[0], (real)middle[1], (real)middle[2]});
    /* A cut that only grazes the part is flat, and shows nothing. */
    return status == TWILL_OK || status == TWILL_INVALID_ARGUMENT
               ? TWILL_OK
               : FAIL(error, status, "the slice: %s", cause.message);
}

twill_status twill_shape_slice(heap *scratch, const placed_shape *placed, double w, uint32_t detail,
                               triangle_sink *sink, twill_error *error) {
    const uint32_t n = placed->shape->n;
    const real none[MOST_AXES] = {0};
    slicer s = {.scratch = scratch, .n = n, .detail = detail, .sink = sink};
    memcpy(s.origin, placed->at, (n < 3 ? n : 3) * sizeof(double));
    s.w = n == 4 ? (real)(w - placed->at[3]) : 0;
    for (uint32_t k = 0; k < placed->shape->part_count; k++) {
        const shape_part *p = &placed->shape->parts[k];
        place_part(n, p, none, placed->turn, &s.solid);
        if (p->kind == PART_BOX || p->kind == PART_HULL)
            TRY(slice_polytope(&s, error));
        else
            slice_round(&s);
    }
    return TWILL_OK;
}
