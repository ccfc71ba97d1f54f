/* Quickhull, on points that are shaken a little so that none lies in the plane of others. */
#include "collide/convex/wrap.h"

#include "base/error.h"
#include "base/sort.h"
#include "base/tuning.h"

#include <string.h>

#define INSIDE UINT32_MAX

typedef struct wrapper {
    heap *scratch;
    uint32_t n, count;
    double *points;   /* shaken */
    uint32_t *owners; /* for each point, a cell that it is above, or INSIDE */
    double *heights;  /* above that */
    wrapping *made;
    cell *seen;      /* the cells that the newest corner is above */
    keyed *ridges;   /* theirs, and room to sort them */
    uint32_t *fresh; /* the cells that took their place */
    uint32_t fresh_count;
} wrapper;

static uint64_t scrambled(uint64_t x) {
    x = (x + 1) * 0x9E3779B97F4A7C15ULL;
    x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9ULL;
    x = (x ^ x >> 27) * 0x94D049BB133111EBULL;
    return x ^ x >> 31;
}

double twill_determinant(uint32_t n, double *rows) {
    double product = 1;
    for (uint32_t k = 0; k < n; k++) {
        uint32_t best = k;
        for (uint32_t r = k + 1; r < n; r++)
            best = fabs(rows[r * n + k]) > fabs(rows[best * n + k]) ? r : best;
        for (uint32_t c = k; c < n; c++) {
            const double held = rows[k * n + c];
            rows[k * n + c] = rows[best * n + c];
            rows[best * n + c] = held;
        }
        product *= best == k ? rows[k * n + k] : -rows[k * n + k];
        for (uint32_t r = k + 1; r < n && product != 0; r++)
            for (uint32_t c = k + 1; c < n; c++)
                rows[r * n + c] -= rows[r * n + k] / rows[k * n + k] * rows[k * n + c];
    }
    return product;
}

double twill_straighten(uint32_t n, const double *rows, uint32_t count, double *v) {
    /* The second pass takes what rounding left of the first. */
    for (uint32_t k = 0; count > 0 && k < 2 * count; k++) {
        const double *row = rows + (size_t)(k % count) * n;
        const double along = wide_dot(n, row, v);
        for (uint32_t i = 0; i < n; i++)
            v[i] -= along * row[i];
    }
    const double length = sqrt(wide_dot(n, v, v));
    for (uint32_t i = 0; i < n && length > 0; i++)
        v[i] /= length;
    return length;
}

static const double *point_of(const wrapper *w, uint32_t point) {
    return w->points + (size_t)point * w->n;
}

static void difference(uint32_t n, const double *a, const double *b, double *out) {
    for (uint32_t i = 0; i < n; i++)
        out[i] = a[i] - b[i];
}

/* Each corner is the point farthest from the span of those before. */
static void find_simplex(const wrapper *w, uint32_t *corners) {
    const uint32_t n = w->n;
    double rows[MOST_AXES * MOST_AXES] = {0};
    for (uint32_t known = 0; known <= n; known++) {
        const uint32_t spanned = known ? known - 1 : 0;
        const double *base = point_of(w, corners[0]);
        double farthest = 0;
        for (uint32_t p = 0; p < w->count; p++) {
            double v[MOST_AXES] = {0};
            difference(n, point_of(w, p), base, v);
            const double length = twill_straighten(n, rows, spanned, v);
            if (length > farthest) {
                farthest = length;
                corners[known] = p;
                memcpy(rows + (size_t)spanned * n, v, n * sizeof *v);
            }
        }
        w->made->size = known == 1 ? farthest : w->made->size;
        w->made->width = farthest;
    }
}

static void fit_plane(const wrapper *w, cell *c) {
    const uint32_t n = w->n;
    const double *base = point_of(w, c->corners[0]);
    double rows[MOST_AXES * MOST_AXES] = {0};
    c->area = 1;
    for (uint32_t k = 0; k + 1 < n; k++) {
        difference(n, point_of(w, c->corners[k + 1]), base, rows + (size_t)k * n);
        c->area *= twill_straighten(n, rows, k, rows + (size_t)k * n) / w->made->size;
    }
    c->area += 1e-300;
    difference(n, base, w->made->inside, c->normal);
    twill_straighten(n, rows, n - 1, c->normal);
    c->offset = wide_dot(n, c->normal, base);
}

static double height(const wrapper *w, const cell *c, uint32_t point) {
    return wide_dot(w->n, c->normal, point_of(w, point)) - c->offset;
}

/* Gives a point to the fresh cell that it is highest above. */
static void assign(const wrapper *w, uint32_t point) {
    w->owners[point] = INSIDE;
    w->heights[point] = CONVEX(standing) * w->made->size;
    for (uint32_t k = 0; k < w->fresh_count; k++) {
        const double above = height(w, &w->made->cells[w->fresh[k]], point);
        if (above > w->heights[point]) {
            w->owners[point] = w->fresh[k];
            w->heights[point] = above;
        }
    }
}

static void start_cells(wrapper *w, const uint32_t *corners) {
    const uint32_t n = w->n;
    for (uint32_t k = 0; k <= n; k++)
        for (uint32_t i = 0; i < n; i++)
            w->made->inside[i] += point_of(w, corners[k])[i] / (n + 1);
    for (uint32_t left_out = 0; left_out <= n; left_out++) {
        cell *c = &w->made->cells[left_out];
        double rows[MOST_AXES * MOST_AXES] = {0};
        for (uint32_t k = 0; k < n; k++) {
            c->corners[k] = corners[k + (k >= left_out)];
            difference(n, point_of(w, c->corners[k]), w->made->inside, rows + (size_t)k * n);
        }
        if (twill_determinant(n, rows) < 0) {
            const uint32_t held = c->corners[0];
            c->corners[0] = c->corners[1];
            c->corners[1] = held;
        }
        fit_plane(w, c);
        w->fresh[left_out] = left_out;
    }
    w->made->cell_count = w->fresh_count = n + 1;
    for (uint32_t p = 0; p < w->count; p++)
        assign(w, p);
}

/* Frees the cells that `apex` is above, and lists their ridges in order. Gives how many. */
static uint32_t remove_seen(wrapper *w, uint32_t apex) {
    const uint32_t n = w->n;
    uint32_t seen = 0;
    for (cell *c = w->made->cells; c < w->made->cells + w->made->cell_count; c++) {
        if (!(c->area > 0 && height(w, c, apex) > 0))
            continue;
        if (!RESERVE(w->scratch, w->seen, seen + 1) ||
            !RESERVE(w->scratch, w->ridges, 2 * (size_t)n * (seen + 1)))
            return 0;
        uint64_t whole = 0;
        for (uint32_t k = 0; k < n; k++)
            whole += scrambled(c->corners[k]);
        for (uint32_t k = 0; k < n; k++)
            w->ridges[seen * n + k] = (keyed){whole - scrambled(c->corners[k]), seen, k};
        w->seen[seen++] = *c;
        c->area = 0;
    }
    twill_sort(w->ridges, w->ridges + (size_t)seen * n, (size_t)seen * n);
    return seen * n;
}

/* A ridge that only one of the seen cells has is on the horizon. False if there is no room. */
static bool raise_to(wrapper *w, uint32_t apex) {
    wrapping *made = w->made;
    const uint32_t ridges = remove_seen(w, apex);
    const uint32_t orphan = INSIDE - 1;
    for (uint32_t p = 0; p < w->count; p++)
        if (w->owners[p] != INSIDE && made->cells[w->owners[p]].area == 0)
            w->owners[p] = orphan;
    w->fresh_count = 0;
    for (uint32_t r = 0, slot = 0; r < ridges; r++) {
        if (r + 1 < ridges && w->ridges[r + 1].key == w->ridges[r].key) {
            r++;
            continue;
        }
        while (slot < made->cell_count && made->cells[slot].area > 0)
            slot++;
        if (slot == MOST_HULL_CELLS || !RESERVE(w->scratch, made->cells, slot + 1) ||
            !RESERVE(w->scratch, w->fresh, w->fresh_count + 1))
            return false;
        made->cell_count += slot == made->cell_count;
        made->cells[slot] = w->seen[w->ridges[r].item];
        made->cells[slot].corners[w->ridges[r].extra] = apex;
        fit_plane(w, &made->cells[slot]);
        w->fresh[w->fresh_count++] = slot;
    }
    w->owners[apex] = INSIDE;
    for (uint32_t p = 0; p < w->count; p++)
        if (w->owners[p] == orphan)
            assign(w, p);
    return !w->scratch->failed;
}

static twill_status grow(wrapper *w, twill_error *error) {
    for (uint32_t corners = w->n + 1;; corners++) {
        uint32_t apex = INSIDE;
        for (uint32_t p = 0; p < w->count; p++)
            if (w->owners[p] != INSIDE && (apex == INSIDE || w->heights[p] > w->heights[apex]))
                apex = p;
        if (apex == INSIDE)
            return TWILL_OK;
        if (corners == MOST_HULL_CORNERS)
            return FAIL(error, TWILL_LIMIT_EXCEEDED, "points has more than %d corners, the limit",
                        MOST_HULL_CORNERS);
        if (!raise_to(w, apex))
            return w->scratch->failed
                       ? NO_MEMORY(error, "a hull")
                       : FAIL(error, TWILL_LIMIT_EXCEEDED,
                              "points has a hull of more than %d simplices, the limit",
                              MOST_HULL_CELLS);
    }
}

twill_status twill_wrap(heap *scratch, uint32_t n, const double *points, uint32_t count,
                        wrapping *made, twill_error *error) {
    *made = (wrapping){.cells = TAKE(scratch, cell, n + 1)};
    wrapper w = {.scratch = scratch, .n = n, .count = count, .made = made};
    w.points = TAKE(scratch, double, (size_t)count *n);
    w.owners = TAKE(scratch, uint32_t, count);
    w.heights = TAKE(scratch, double, count);
    w.fresh = TAKE(scratch, uint32_t, n + 1);
    if (scratch->failed)
        return NO_MEMORY(error, "a hull");
    memcpy(w.points, points, (size_t)count * n * sizeof *points);
    uint32_t corners[MOST_AXES + 1] = {0};
    find_simplex(&w, corners);
    if (!(made->width > CONVEX(flattest) * made->size))
        return REFUSE(error, "points lie flat in %u dimensions, so their hull has no inside", n);
    for (size_t i = 0; i < (size_t)count * n; i++)
        w.points[i] += CONVEX(joggle) * made->size * ((double)(scrambled(i) >> 11) * 0x1p-53 - 0.5);
    start_cells(&w, corners);
    TRY(grow(&w, error));
    uint32_t kept = 0;
    for (uint32_t c = 0; c < made->cell_count; c++)
        if (made->cells[c].area > 0)
            made->cells[kept++] = made->cells[c];
    made->cell_count = kept;
    return TWILL_OK;
}
