/* Joins a hull's simplices into facets, and finds the rim of each. */
#include "base/error.h"
#include "base/sort.h"
#include "base/tuning.h"
#include "collide/convex/wrap.h"

#include <float.h>
#include <string.h>

typedef struct joiner {
    heap *from, *scratch;
    uint32_t n;
    wrapping wrap;
    polytope *made;
    double *corners, *normals; /* the corners', and the facets' */
    uint8_t *on;               /* a row of bits for each corner: the facets that it lies on */
    size_t row;                /* bytes */
    uint32_t *degrees;         /* how many those are */
    keyed *order;              /* room to sort the cells, or the corners */
} joiner;

static const double *corner_of(const joiner *j, uint32_t corner) {
    return j->corners + (size_t)corner * j->n;
}

static bool lies_on(const joiner *j, uint32_t corner, uint32_t facet) {
    return j->on[corner * j->row + facet / 8] >> facet % 8 & 1;
}

/* Keeps the order of numbers that are not negative. */
static uint64_t key_of(double value) {
    uint64_t key = 0;
    memcpy(&key, &value, sizeof key);
    return key;
}

static bool list_corners(joiner *j, const double *points, uint32_t count, double *middle) {
    const uint32_t n = j->n;
    polytope *made = j->made;
    uint16_t *numbers = TAKE(j->scratch, uint16_t, count); /* from 1 */
    j->corners = TAKE(j->scratch, double, (size_t)MOST_HULL_CORNERS *n);
    made->cell_count = j->wrap.cell_count;
    made->cells = TAKE(j->from, uint16_t, (size_t)made->cell_count * n);
    if (!numbers || !j->corners || !made->cells)
        return false;
    for (uint32_t k = 0; k < made->cell_count * n; k++) {
        const uint32_t point = j->wrap.cells[k / n].corners[k % n];
        if (!numbers[point]) {
            memcpy(j->corners + (size_t)made->corner_count * n, points + (size_t)point * n,
                   n * sizeof *points);
            numbers[point] = (uint16_t)++made->corner_count;
        }
        made->cells[k] = (uint16_t)(numbers[point] - 1);
    }
    made->corners = TAKE(j->from, real, (size_t)made->corner_count * n);
    for (uint32_t k = 0; k < made->corner_count * n; k++)
        middle[k % n] += j->corners[k] / made->corner_count;
    for (uint32_t k = 0; made->corners && k < made->corner_count * n; k++) {
        j->corners[k] -= middle[k % n];
        made->corners[k] = (real)j->corners[k];
    }
    return made->corners != NULL;
}

static bool is_covered(const joiner *j, const uint16_t *corners) {
    for (size_t at = 0; at * 8 < j->made->facet_count; at++) {
        uint32_t shared = 255;
        for (uint32_t k = 0; k < j->n && shared; k++)
            shared &= j->on[corners[k] * j->row + at];
        if (shared)
            return true;
    }
    return false;
}

/* The normal comes from the corners as they were given, unless the cell is a sliver. */
static void add_facet(const joiner *j, uint32_t index, double near) {
    const uint32_t n = j->n;
    const uint32_t facet = j->made->facet_count++;
    const uint16_t *own = j->made->cells + (size_t)index * n;
    double *normal = j->normals + (size_t)facet * n;
    double rows[MOST_AXES * MOST_AXES] = {0};
    uint32_t spanned = 0;
    for (uint32_t k = 1; k < n; k++) {
        for (uint32_t i = 0; i < n; i++)
            rows[spanned * n + i] = corner_of(j, own[k])[i] - corner_of(j, own[0])[i];
        spanned += twill_straighten(n, rows, spanned, rows + (size_t)spanned * n) > near;
    }
    memcpy(normal, j->wrap.cells[index].normal, n * sizeof *normal);
    twill_straighten(n, rows, spanned, normal);
    const double level = wide_dot(n, normal, corner_of(j, own[0]));
    for (uint32_t c = 0; c < j->made->corner_count; c++) {
        if (wide_dot(n, normal, corner_of(j, c)) >= level - near) {
            j->on[c * j->row + facet / 8] |= (uint8_t)(1U << facet % 8);
            j->degrees[c]++;
        }
    }
}

/* The largest cell that no facet covers starts the next. */
static bool find_facets(joiner *j) {
    const uint32_t cells = j->made->cell_count;
    j->row = (cells + 7) / 8;
    j->on = TAKE(j->scratch, uint8_t, j->row * j->made->corner_count);
    j->degrees = TAKE(j->scratch, uint32_t, j->made->corner_count);
    j->normals = TAKE(j->scratch, double, (size_t)cells * j->n);
    j->order = TAKE(j->scratch, keyed, 2 * ((size_t)cells + j->made->corner_count));
    if (j->scratch->failed)
        return false;
    for (uint32_t c = 0; c < cells; c++)
        j->order[c] = (keyed){~key_of(j->wrap.cells[c].area), c, 0};
    twill_sort(j->order, j->order + cells, cells);
    const double near = CONVEX(coplanar) * j->wrap.width + CONVEX(standing) * j->wrap.size;
    for (uint32_t c = 0; c < cells; c++)
        if (!is_covered(j, j->made->cells + (size_t)j->order[c].item * j->n))
            add_facet(j, j->order[c].item, near);
    return true;
}

/* In 3D, by a measure that rises with the angle about their middle. */
static void order_members(const joiner *j, const double *normal, uint16_t *members,
                          uint32_t count) {
    double middle[3] = {0};
    double u[3];
    for (uint32_t k = 0; k < 3 * count; k++)
        middle[k % 3] += corner_of(j, members[k / 3])[k % 3] / count;
    for (uint32_t i = 0; i < 3; i++)
        u[i] = corner_of(j, members[0])[i] - middle[i];
    const double v[3] = {normal[1] * u[2] - normal[2] * u[1], normal[2] * u[0] - normal[0] * u[2],
                         normal[0] * u[1] - normal[1] * u[0]};
    for (uint32_t k = 0; k < count; k++) {
        const double x = wide_dot(3, u, corner_of(j, members[k])) - wide_dot(3, u, middle);
        const double y = wide_dot(3, v, corner_of(j, members[k])) - wide_dot(3, v, middle);
        const double share = x / (fabs(x) + fabs(y) + DBL_MIN);
        j->order[k] = (keyed){key_of(y < 0 ? 3 + share : 1 - share), members[k], 0};
    }
    twill_sort(j->order, j->order + count, count);
    for (uint32_t k = 0; k < count; k++)
        members[k] = (uint16_t)j->order[k].item;
}

/* The plane with this normal that has all the members on it or below it. */
static void put_plane(const joiner *j, const double *normal, uint32_t facet, real *plane) {
    double offset = -DBL_MAX;
    for (uint32_t m = j->made->starts[facet]; m < j->made->starts[facet + 1]; m++) {
        const double along = wide_dot(j->n, normal, corner_of(j, j->made->members[m]));
        offset = along > offset ? along : offset;
    }
    for (uint32_t i = 0; i < j->n; i++)
        plane[i] = (real)normal[i];
    plane[j->n] = (real)offset;
}

/* A point on fewer than n facets is in the midst of a face, and is left out if it can be. */
static bool list_members(const joiner *j, uint32_t facet) {
    polytope *made = j->made;
    const uint32_t first = made->starts[facet];
    uint32_t count = 0;
    for (uint32_t least = j->n; count < j->n && least > 0; least--) {
        count = 0;
        for (uint32_t c = 0; c < made->corner_count; c++) {
            if (!lies_on(j, c, facet) || j->degrees[c] < least)
                continue;
            if (!RESERVE(j->from, made->members, first + count + 1))
                return false;
            made->members[first + count++] = (uint16_t)c;
        }
    }
    made->starts[facet + 1] = first + count;
    const double *normal = j->normals + (size_t)facet * j->n;
    if (j->n == 3)
        order_members(j, normal, made->members + first, count);
    put_plane(j, normal, facet, made->planes + (size_t)facet * (j->n + 1));
    return RESERVE(j->from, made->masks, first + count);
}

/* A side stands where another facet shares n - 1 corners. `shared` comes and goes as zeros. */
static bool list_sides(const joiner *j, uint32_t facet, uint16_t *shared) {
    const uint32_t n = j->n;
    polytope *made = j->made;
    const uint32_t first = made->side_starts[facet];
    uint32_t count = 0;
    for (uint32_t m = made->starts[facet]; m < made->starts[facet + 1]; m++)
        for (uint32_t at = 0; at * 8 < made->facet_count; at++)
            for (uint32_t bits = j->on[made->members[m] * j->row + at], f = at * 8; bits; bits /= 2)
                shared[f++] += bits & 1;
    for (uint32_t other = 0; other < made->facet_count; shared[other++] = 0) {
        if (other == facet || shared[other] < n - 1)
            continue;
        double side[MOST_AXES];
        memcpy(side, j->normals + (size_t)other * n, n * sizeof *side);
        if (!(twill_straighten(n, j->normals + (size_t)facet * n, 1, side) > CONVEX(standing)))
            continue;
        if (!RESERVE(j->from, made->sides, (size_t)(first + count + 1) * (n + 1)))
            return false;
        put_plane(j, side, facet, made->sides + (size_t)(first + count) * (n + 1));
        for (uint32_t m = made->starts[facet]; count < 32 && m < made->starts[facet + 1]; m++)
            made->masks[m] |= (uint32_t)lies_on(j, made->members[m], other) << count;
        count++;
    }
    made->side_starts[facet + 1] = first + count;
    return true;
}

static bool join(joiner *j, const double *points, uint32_t count, double *middle) {
    polytope *made = j->made;
    if (!list_corners(j, points, count, middle) || !find_facets(j))
        return false;
    made->planes = TAKE(j->from, real, (size_t)made->facet_count * (j->n + 1));
    made->starts = TAKE(j->from, uint32_t, made->facet_count + 1);
    made->side_starts = TAKE(j->from, uint32_t, made->facet_count + 1);
    uint16_t *shared = TAKE(j->scratch, uint16_t, made->facet_count);
    bool room = made->planes && made->starts && made->side_starts && shared;
    for (uint32_t f = 0; room && f < made->facet_count; f++)
        room = list_members(j, f) && list_sides(j, f, shared);
    return room;
}

twill_status twill_polytope_build(heap *from, uint32_t n, double *points, uint32_t count,
                                  polytope *made, double *middle, twill_error *error) {
    heap scratch = twill_heap(&from->allocator, from->lock);
    joiner j = {.from = from, .scratch = &scratch, .n = n, .made = made};
    *made = (polytope){0};
    double first[MOST_AXES] = {0};
    memcpy(first, points, n * sizeof *first);
    memset(middle, 0, n * sizeof *middle);
    for (size_t k = 0; k < (size_t)count * n; k++)
        points[k] -= first[k % n];
    twill_status status = twill_wrap(&scratch, n, points, count, &j.wrap, error);
    if (status == TWILL_OK && !join(&j, points, count, middle))
        status = NO_MEMORY(error, "a hull");
    for (uint32_t i = 0; i < n; i++)
        middle[i] += first[i];
    twill_heap_release(&scratch);
    return status;
}
