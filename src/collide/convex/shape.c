/* Checks and builds a body's parts, and sums their mass. */
#include "collide/convex/shape.h"

#include "base/error.h"
#include "collide/convex/convex.h"
#include "collide/convex/wrap.h"

#define LEAST_SIZE 1e-6F /* m */
#define PI 3.14159265358979323846

/* Integrals of 1, x and x x over a part, about its own origin. */
typedef struct integrals {
    double volume, first[MOST_AXES], second[MOST_AXES * MOST_AXES];
} integrals;

static double ball_volume(uint32_t n, double radius) {
    double volume = n % 2 ? 2 * radius : 1;
    for (uint32_t k = n % 2 + 2; k <= n; k += 2)
        volume *= 2 * PI * radius * radius / k;
    return volume;
}

/* A cylinder and two half balls. A sphere has no cylinder. */
static void integrate_round(uint32_t n, const shape_part *p, integrals *sums) {
    const double r = p->radius;
    const double half = real_sqrt(dot(n, p->half, p->half));
    const double section = ball_volume(n - 1, r);
    const double tube = 2 * half * section;
    const double ball = ball_volume(n, r);
    const double across = r * r * (tube / (n + 1) + ball / (n + 2));
    const double along = half * half * (tube / 3 + ball) + 4 * half * section * r * r / (n + 1) +
                         ball * r * r / (n + 2);
    sums->volume = tube + ball;
    for (uint32_t i = 0; i < n; i++) {
        for (uint32_t j = 0; j < n && half > 0; j++)
            sums->second[i * n + j] = (along - across) * (p->half[i] / half) * (p->half[j] / half);
        sums->second[i * n + i] += across;
    }
}

/* Each cell makes a simplex with the origin. */
static void integrate_hull(uint32_t n, const polytope *hull, integrals *sums) {
    for (uint32_t c = 0; c < hull->cell_count; c++) {
        double rows[MOST_AXES * MOST_AXES] = {0};
        double spoiled[MOST_AXES * MOST_AXES];
        double total[MOST_AXES] = {0};
        for (uint32_t k = 0; k < n; k++) {
            EACH_AXIS(i)
            total[i] += rows[k * n + i] = hull->corners[hull->cells[c * n + k] * n + i];
        }
        memcpy(spoiled, rows, sizeof rows);
        double volume = twill_determinant(n, spoiled);
        for (uint32_t k = 2; k <= n; k++)
            volume /= k;
        sums->volume += volume;
        for (uint32_t i = 0; i < n; i++) {
            sums->first[i] += volume * total[i] / (n + 1);
            for (uint32_t j = 0; j < n; j++) {
                double sum = total[i] * total[j];
                for (uint32_t k = 0; k < n; k++)
                    sum += rows[k * n + i] * rows[k * n + j];
                sums->second[i * n + j] += volume * sum / ((n + 1) * (n + 2));
            }
        }
    }
}

static integrals integrate(uint32_t n, const shape_part *p) {
    integrals sums = {0};
    if (p->kind == PART_HULL) {
        integrate_hull(n, p->hull, &sums);
    } else if (p->kind == PART_BOX) {
        sums.volume = 1;
        for (uint32_t i = 0; i < n; i++)
            sums.volume *= 2.0 * p->half[i];
        for (uint32_t i = 0; i < n; i++)
            sums.second[i * n + i] = sums.volume * p->half[i] * p->half[i] / 3;
    } else if (p->kind != PART_PLANE) {
        integrate_round(n, p, &sums);
    }
    return sums;
}

/* Adds a part, about the point `from` of the shape's space. */
static void add_mass(uint32_t n, const shape_part *p, const real *from, shape_mass *mass) {
    const integrals own = integrate(n, p);
    double first[MOST_AXES] = {0};
    for (uint32_t k = 0; k < n * n; k++)
        first[k / n] += p->turn[k] * own.first[k % n];
    mass->volume += own.volume;
    for (uint32_t i = 0; i < n; i++) {
        const double x = (double)p->at[i] - from[i];
        mass->center[i] += first[i] + own.volume * x;
        for (uint32_t j = 0; j < n; j++) {
            const double y = (double)p->at[j] - from[j];
            double sum = own.volume * x * y + first[i] * y + x * first[j];
            for (uint32_t k = 0; k < n * n; k++)
                sum += p->turn[i * n + k / n] * own.second[k] * p->turn[j * n + k % n];
            mass->moments[i * n + j] += sum;
        }
    }
}

static twill_status check_vector(uint32_t n, const char *name, const float *vector,
                                 twill_error *error) {
    if (!vector)
        return REFUSE(error, "%s is NULL", name);
    return twill_check_ranges(name, vector, n, -TWILL_MAX_COORDINATE, TWILL_MAX_COORDINATE, error);
}

static twill_status make_hull(heap *from, uint32_t n, const part_def *def, shape_part *p,
                              double *middle, twill_error *error) {
    if (def->point_count <= n)
        return REFUSE(error, "points has %u points; a hull in %u dimensions needs %u or more",
                      def->point_count, n, n + 1);
    if (def->point_count > MOST_HULL_POINTS)
        return FAIL(error, TWILL_LIMIT_EXCEEDED, "points has %u points; the limit is %d",
                    def->point_count, MOST_HULL_POINTS);
    TRY(check_vector(n, "points", def->points, error));
    polytope *hull = TAKE(from, polytope, 1);
    double *points = TAKE(from, double, (size_t)def->point_count *n);
    if (!hull || !points)
        return NO_MEMORY(error, "a hull");
    const size_t stride = def->point_stride ? def->point_stride : n * sizeof(float);
    for (uint32_t k = 0; k < def->point_count; k++) {
        const float *point = (const float *)((const char *)def->points + k * stride);
        EACH_AXIS(i) {
            if (!(fabsf(point[i]) <= TWILL_MAX_COORDINATE))
                return REFUSE(error, "points[%u] has %g; it must be within %g", k, (double)point[i],
                              (double)TWILL_MAX_COORDINATE);
            points[k * n + i] = point[i];
        }
    }
    p->hull = hull;
    const twill_status status =
        twill_polytope_build(from, n, points, def->point_count, hull, middle, error);
    twill_heap_give_back(from, points);
    if (status == TWILL_OK && !(twill_part_thickness(n, p) >= LEAST_SIZE / 2))
        return REFUSE(error, "points span less than %g m", (double)LEAST_SIZE);
    return status;
}

/* `middle` is where the part's origin lies in the space that it was given in. */
static twill_status make_core(heap *from, uint32_t n, const part_def *def, shape_part *p,
                              double *middle, twill_error *error) {
    switch (def->kind) {
    case PART_CAPSULE:
        TRY(check_vector(n, "a", def->a, error));
        TRY(check_vector(n, "b", def->b, error));
        EACH_AXIS(i) {
            middle[i] = ((double)def->a[i] + def->b[i]) / 2;
            p->half[i] = (real)(def->b[i] - middle[i]);
        }
        if (!(dot(n, p->half, p->half) > REAL(1e-20))) {
            p->kind = PART_SPHERE;
            memset(p->half, 0, sizeof p->half);
        }
        /* fall through */
    case PART_SPHERE:
        p->radius = def->radius;
        return twill_check_range("radius", def->radius, LEAST_SIZE, TWILL_MAX_COORDINATE, error);
    case PART_BOX:
        TRY(check_vector(n, "half_size", def->half_size, error));
        EACH_AXIS(i) p->half[i] = def->half_size[i];
        return twill_check_ranges("half_size", def->half_size, n, LEAST_SIZE, TWILL_MAX_COORDINATE,
                                  error);
    case PART_HULL:
        return make_hull(from, n, def, p, middle, error);
    case PART_PLANE:
        TRY(check_vector(n, "normal", def->normal, error));
        EACH_AXIS(i) p->half[i] = def->normal[i];
        return normalise(n, p->half) > 0 ? TWILL_OK : REFUSE(error, "normal has no length");
    }
    return REFUSE(error, "shape is %d, which a body cannot have", (int)def->kind);
}

static twill_status make_part(heap *from, uint32_t n, const part_def *def, shape_part *p,
                              twill_error *error) {
    double middle[MOST_AXES] = {0};
    p->kind = def->kind;
    if (def->position)
        TRY(check_vector(n, "position", def->position, error));
    TRY(make_core(from, n, def, p, middle, error));
    EACH_AXIS(i) {
        double at = def->position ? def->position[i] : 0;
        EACH_AXIS(j) {
            p->turn[i * n + j] = def->turn ? def->turn[i * n + j] : (real)(i == j);
            at += p->turn[i * n + j] * middle[j];
        }
        p->at[i] = (real)at;
    }
    return TWILL_OK;
}

real twill_part_thickness(uint32_t n, const shape_part *p) {
    real least = p->kind == PART_SPHERE || p->kind == PART_CAPSULE ? p->radius : FAR;
    for (uint32_t i = 0; p->kind == PART_BOX && i < n; i++)
        least = real_min(least, p->half[i]);
    for (uint32_t f = 0; p->kind == PART_HULL && f < p->hull->facet_count; f++)
        least = real_min(least, p->hull->planes[f * (n + 1) + n]);
    return least;
}

void twill_shape_measure(body_shape *shape) {
    const uint32_t n = shape->n;
    shape->reach = 0;
    shape->thickness = FAR;
    for (shape_part *p = shape->parts; p < shape->parts + shape->part_count; p++) {
        real farthest = dot(n, p->half, p->half);
        for (size_t c = 0; p->kind == PART_HULL && c < p->hull->corner_count; c++)
            farthest =
                real_max(farthest, dot(n, p->hull->corners + c * n, p->hull->corners + c * n));
        p->reach =
            p->kind == PART_PLANE ? FAR : real_sqrt(farthest) + p->radius + 2 * real_abs(p->taper);
        p->plain = dot(n, p->at, p->at) == 0;
        for (uint32_t k = 0; k < n; k++) {
            EACH_AXIS(i) p->plain &= p->turn[k * n + i] == (real)(k == i);
        }
        if (p->kind != PART_PLANE)
            shape->reach = real_max(shape->reach, real_sqrt(dot(n, p->at, p->at)) + p->reach);
        shape->thickness = real_min(shape->thickness, twill_part_thickness(n, p));
    }
}

twill_status twill_shape_build(heap *from, uint32_t n, const part_def *parts, uint32_t count,
                               body_shape *made, shape_mass *mass, twill_error *error) {
    if (count == 0)
        return REFUSE(error, "part_count is 0; a body needs a part");
    if (count > MOST_PARTS)
        return FAIL(error, TWILL_LIMIT_EXCEEDED, "part_count is %u; the limit is %d", count,
                    MOST_PARTS);
    void *room = twill_heap_take(from, count, part_bytes(n));
    if (!room)
        return NO_MEMORY(error, "a shape");
    return twill_shape_build_in(room, from, n, parts, count, made, mass, error);
}

twill_status twill_shape_build_in(void *room, heap *from, uint32_t n, const part_def *parts,
                                  uint32_t count, body_shape *made, shape_mass *mass,
                                  twill_error *error) {
    *made = (body_shape){.n = n, .part_count = count, .parts = room};
    *mass = (shape_mass){0};
    for (uint32_t k = 0; k < count; k++) {
        made->parts[k].turn = (real *)(void *)(made->parts + count) + (size_t)k * n * n;
        twill_error cause;
        const twill_status status = make_part(from, n, &parts[k], &made->parts[k], &cause);
        if (status != TWILL_OK)
            return count == 1 ? FAIL(error, status, "%s", cause.message)
                              : FAIL(error, status, "parts[%u]: %s", k, cause.message);
        add_mass(n, &made->parts[k], made->parts[0].at, mass);
    }
    twill_shape_measure(made);
    if (mass->volume > 0) {
        EACH_AXIS(i) mass->center[i] /= mass->volume;
        for (uint32_t k = 0; k < n * n; k++)
            mass->moments[k] =
                mass->moments[k] / mass->volume - mass->center[k / n] * mass->center[k % n];
        EACH_AXIS(i) mass->center[i] += made->parts[0].at[i];
    }
    return TWILL_OK;
}

void twill_shape_reframe(body_shape *shape, const double *center, const real *axes) {
    const uint32_t n = shape->n;
    for (shape_part *p = shape->parts; p < shape->parts + shape->part_count; p++) {
        EACH_AXIS(i) p->at[i] = (real)(p->at[i] - center[i]);
        if (!axes)
            continue;
        const shape_part old = *p;
        real turn[MOST_AXES * MOST_AXES];
        memcpy(turn, p->turn, sizeof(real) * n * n);
        turn_back(n, axes, old.at, p->at);
        for (uint32_t k = 0; k < n * n; k++) {
            p->turn[k] = 0;
            EACH_AXIS(i) p->turn[k] += axes[i * n + k / n] * turn[i * n + k % n];
        }
    }
    twill_shape_measure(shape);
}
