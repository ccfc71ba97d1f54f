/* Quickhull, on points that are rounded to a grid so that every test of a side is exact. */
#include "collide/hull.h"

#include "bake/pattern.h"
#include "kernels/boxes.h"

/* Steps along each axis of the bounding box. A determinant of three differences fits in 63 bits. */
#define GRID 1048575.0

typedef struct whole3 {
    int64_t x, y, z;
} whole3;

typedef struct facet {
    uint32_t corners[3];
    uint32_t across[3]; /* the facet beyond the side from each corner to the next */
    whole3 normal;
    uint32_t outside; /* the first of a chain of points that are above it */
    bool gone;
} facet;

typedef struct wrapper {
    heap scratch;
    vec3 size; /* of the bounding box */
    whole3 *points;
    uint32_t *next;     /* each point's successor in its chain */
    uint32_t *starting; /* the newest facet whose first corner is each point */
    facet *facets;
    uint32_t facet_count;
    uint32_t *seen; /* the facets that the new point is above */
} wrapper;

static whole3 whole_sub(whole3 a, whole3 b) {
    return (whole3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static int64_t whole_dot(whole3 a, whole3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static whole3 normal_of(const wrapper *w, uint32_t a, uint32_t b, uint32_t c) {
    whole3 u = whole_sub(w->points[b], w->points[a]);
    whole3 v = whole_sub(w->points[c], w->points[a]);
    return (whole3){u.y * v.z - u.z * v.y, u.z * v.x - u.x * v.z, u.x * v.y - u.y * v.x};
}

static int64_t height(const wrapper *w, const facet *f, uint32_t point) {
    return whole_dot(f->normal, whole_sub(w->points[point], w->points[f->corners[0]]));
}

static int64_t on_grid(real value, real low, real high) {
    return high > low ? (int64_t)(((double)value - low) / ((double)high - low) * GRID + 0.5) : 0;
}

static void round_points(wrapper *w, const record *points, uint32_t count) {
    box b = box_at(record_xyz(points[0]));
    for (uint32_t i = 1; i < count; i++)
        b = box_with(b, record_xyz(points[i]));
    w->size = vec3_sub(b.high, b.low);
    for (uint32_t i = 0; i < count; i++)
        w->points[i] = (whole3){on_grid(points[i].x, b.low.x, b.high.x),
                                on_grid(points[i].y, b.low.y, b.high.y),
                                on_grid(points[i].z, b.low.z, b.high.z)};
}

static int64_t whole_abs(int64_t a) {
    return a < 0 ? -a : a;
}

/* The length, area or volume that `point` spans with the first `known` corners, to some scale. */
static int64_t spanned(const wrapper *w, const uint32_t corners[4], uint32_t known,
                       uint32_t point) {
    whole3 to = whole_sub(w->points[point], w->points[corners[0]]);
    if (known == 1)
        return whole_dot(to, to);
    whole3 n = normal_of(w, corners[0], corners[1], known == 2 ? point : corners[2]);
    return known == 2 ? whole_abs(n.x) + whole_abs(n.y) + whole_abs(n.z)
                      : whole_abs(whole_dot(n, to));
}

static bool find_tetrahedron(const wrapper *w, uint32_t count, uint32_t corners[4]) {
    int64_t spans[4] = {0};
    for (uint32_t known = 1; known < 4; known++) {
        for (uint32_t i = 0; i < count; i++) {
            int64_t size = spanned(w, corners, known, i);
            if (size > spans[known]) {
                spans[known] = size;
                corners[known] = i;
            }
        }
    }
    /* Points of a slanted plane are a step or two off it after rounding. */
    return spans[3] > 4 * spans[2];
}

static bool add_facet(wrapper *w, uint32_t a, uint32_t b, uint32_t c) {
    if (!RESERVE(&w->scratch, w->facets, w->facet_count + 1))
        return false;
    w->facets[w->facet_count++] = (facet){{a, b, c}, {0}, normal_of(w, a, b, c), NONE, false};
    return true;
}

/* Chains a point to a facet from `first` on that it is above, if there is one. */
static void assign(const wrapper *w, uint32_t point, uint32_t first) {
    for (facet *f = w->facets + first; f < w->facets + w->facet_count; f++) {
        if (!f->gone && height(w, f, point) > 0) {
            w->next[point] = f->outside;
            f->outside = point;
            return;
        }
    }
}

/* Lists the facets that are joined to `first` and that `apex` is above, and marks them gone. */
static uint32_t remove_seen(const wrapper *w, uint32_t first, uint32_t apex) {
    uint32_t count = 1;
    w->seen[0] = first;
    w->facets[first].gone = true;
    for (uint32_t i = 0; i < 3 * count; i++) {
        uint32_t beyond = w->facets[w->seen[i / 3]].across[i % 3];
        if (!w->facets[beyond].gone && height(w, &w->facets[beyond], apex) > 0) {
            w->facets[beyond].gone = true;
            w->seen[count++] = beyond;
        }
    }
    return count;
}

/* Replaces what `apex` is above with a fan of facets from it to the horizon. */
static bool raise_to(wrapper *w, uint32_t from, uint32_t apex) {
    if (!RESERVE(&w->scratch, w->seen, w->facet_count))
        return false;
    uint32_t seen = remove_seen(w, from, apex);
    uint32_t first = w->facet_count;
    for (uint32_t i = 0; i < 3 * seen; i++) {
        facet old = w->facets[w->seen[i / 3]];
        uint32_t beyond = old.across[i % 3];
        if (w->facets[beyond].gone)
            continue;
        uint32_t to = old.corners[(i + 1) % 3];
        if (!add_facet(w, old.corners[i % 3], to, apex))
            return false;
        uint32_t made = w->starting[old.corners[i % 3]] = w->facet_count - 1;
        w->facets[made].across[0] = beyond;
        for (uint32_t k = 0; k < 3; k++)
            if (w->facets[beyond].corners[k] == to)
                w->facets[beyond].across[k] = made;
    }
    for (uint32_t f = first; f < w->facet_count; f++) {
        w->facets[f].across[1] = w->starting[w->facets[f].corners[1]];
        w->facets[w->facets[f].across[1]].across[2] = f;
    }
    for (uint32_t i = 0; i < seen; i++) {
        for (uint32_t point = w->facets[w->seen[i]].outside, next = 0; point != NONE;
             point = next) {
            next = w->next[point];
            assign(w, point, first);
        }
    }
    return true;
}

/* Starts from a triangle with two sides, so that the fourth corner is added like any other. */
static bool wrap(wrapper *w, uint32_t count, const uint32_t c[4]) {
    if (!add_facet(w, c[0], c[1], c[2]) || !add_facet(w, c[0], c[2], c[1]))
        return false;
    for (uint32_t k = 0; k < 3; k++)
        w->facets[0].across[k] = 1;
    if (!raise_to(w, height(w, w->facets, c[3]) < 0, c[3]))
        return false;
    for (uint32_t i = 0; i < count; i++)
        assign(w, i, 0);
    for (uint32_t f = 0; f < w->facet_count; f++) {
        const facet *base = &w->facets[f];
        if (base->gone || base->outside == NONE)
            continue;
        uint32_t apex = base->outside;
        for (uint32_t point = apex; point != NONE; point = w->next[point])
            apex = height(w, base, point) > height(w, base, apex) ? point : apex;
        if (!raise_to(w, f, apex))
            return false;
    }
    return true;
}

/* The normal comes from the grid, where the hull is convex even at its slivers. */
static void add_face(const wrapper *w, const record *points, uint32_t index, hull *made) {
    const facet *f = &w->facets[index];
    for (uint32_t k = 0; k < 3; k++) {
        const facet *beyond = &w->facets[f->across[k]];
        bool flat = f->across[k] < index;
        for (uint32_t c = 0; c < 3; c++)
            flat = flat && height(w, f, beyond->corners[c]) == 0;
        if (flat)
            return;
    }
    place n = {(double)f->normal.x / w->size.x, (double)f->normal.y / w->size.y,
               (double)f->normal.z / w->size.z};
    double length = sqrt(n.x * n.x + n.y * n.y + n.z * n.z);
    vec3 normal = {(real)(n.x / length), (real)(n.y / length), (real)(n.z / length)};
    made->faces[made->face_count++] =
        record_of(normal, vec3_dot(normal, record_xyz(points[f->corners[0]])));
}

static bool collect(const wrapper *w, heap *from, const record *points, hull *made) {
    uint32_t count = 0;
    for (uint32_t f = 0; f < w->facet_count; f++)
        count += !w->facets[f].gone;
    *made = (hull){TAKE(from, uint32_t, 3 * count), count, TAKE(from, record, count), 0};
    if (!made->triangles || !made->faces)
        return false;
    for (uint32_t f = 0, at = 0; f < w->facet_count; f++)
        for (uint32_t k = 0; k < 3 && !w->facets[f].gone; k++)
            made->triangles[at++] = w->facets[f].corners[k];
    for (uint32_t f = 0; f < w->facet_count; f++)
        if (!w->facets[f].gone)
            add_face(w, points, f, made);
    return true;
}

twill_status twill_hull_build(heap *from, const record *points, uint32_t count, hull *made) {
    wrapper w = {.scratch = twill_heap(&from->allocator, from->lock)};
    w.points = TAKE(&w.scratch, whole3, count);
    w.next = TAKE(&w.scratch, uint32_t, count);
    w.starting = TAKE(&w.scratch, uint32_t, count);
    twill_status status = TWILL_OUT_OF_MEMORY;
    if (!w.scratch.failed) {
        uint32_t corners[4] = {0};
        round_points(&w, points, count);
        if (!find_tetrahedron(&w, count, corners))
            status = TWILL_INVALID_ARGUMENT;
        else if (wrap(&w, count, corners) && collect(&w, from, points, made))
            status = TWILL_OK;
    }
    twill_heap_release(&w.scratch);
    return status;
}
