/* Wrenches and stiffnesses of rigid groups, in doubles, taken from one centre to another:
 * "Groups" in docs/rotations.md. `r` is the body's centre, from the group's. */
#ifndef TWILL_KERNELS_BODIES_SPATIAL_H
#define TWILL_KERNELS_BODIES_SPATIAL_H

#include "kernels/bodies/loops.h"

/* Adds a body's force and torque to a group's. */
ALGEBRA void gather_wrench(uint32_t n, const double *r, const real *own, double *sum) {
    EACH(i, n)
        sum[i] += own[i];
    EACH_PLANE(i, j, n)
        sum[n + plane_index(n, i, j)] +=
            own[n + plane_index(n, i, j)] + (r[i] * own[j] - r[j] * own[i]);
}

/* Adds a body's stiffness, as the group meets it. */
ALGEBRA void gather_stiffness(uint32_t n, const double *r, const real *own, double *sum) {
    EACH(i, triangle_at(n, 0))
        sum[i] += own[i];
    EACH_PLANE(i, j, n) {
        const uint32_t p = n + plane_index(n, i, j);
        double row[MOST_N];
        EACH(m, n) {
            row[m] = own[triangle_at(p, m)] +
                     (r[i] * own[triangle_at(j, m)] - r[j] * own[triangle_at(i, m)]);
            sum[triangle_at(p, m)] += row[m];
        }
        EACH_PLANE(u, v, n) {
            const uint32_t q = n + plane_index(n, u, v);
            if (q <= p)
                sum[triangle_at(p, q)] +=
                    own[triangle_at(p, q)] +
                    (r[i] * own[triangle_at(q, j)] - r[j] * own[triangle_at(q, i)]) +
                    (r[u] * row[v] - r[v] * row[u]);
        }
    }
}

/* The same for a mass, with an inertia whose entries lie BLOCK apart. */
ALGEBRA void gather_mass(uint32_t n, const double *r, double mass, const real *inertia,
                         double *sum) {
    double moment[MOST_N];
    EACH(i, n) {
        moment[i] = mass * r[i];
        sum[triangle_at(i, i)] += mass;
    }
    EACH_PLANE(i, j, n) {
        const uint32_t p = plane_index(n, i, j);
        sum[triangle_at(n + p, j)] += moment[i];
        sum[triangle_at(n + p, i)] -= moment[j];
        EACH_PLANE(u, v, n) {
            const uint32_t q = plane_index(n, u, v);
            if (q > p)
                continue;
            double own = inertia[triangle_at(p, q) * BLOCK];
            if (v == j || v == i)
                own += r[u] * (v == j ? moment[i] : -moment[j]);
            if (u == j || u == i)
                own -= r[v] * (u == j ? moment[i] : -moment[j]);
            sum[triangle_at(n + p, n + q)] += own;
        }
    }
}

/* Adds a symmetric matrix times a vector. */
ALGEBRA void add_product(uint32_t count, const double *matrix, const double *a, double *sum) {
    EACH(i, count) {
        double row = matrix[triangle_at(i, 0)] * a[0];
        EACH(j, count - 1)
            row += matrix[triangle_at(i, j + 1)] * a[j + 1];
        sum[i] += row;
    }
}

/* L D L' in place, with 1 / D on the diagonal. A mode with no positive pivot is left alone. */
ALGEBRA void factor(uint32_t count, double *matrix) {
    EACH(i, count) {
        double *row = matrix + triangle_at(i, 0);
        EACH(j, i)
            EACH(m, j)
                row[j] -= row[m] * matrix[triangle_at(j, m)];
        EACH(j, i) {
            const double scaled = row[j] * matrix[triangle_at(j, j)];
            row[i] -= scaled * row[j];
            row[j] = scaled;
        }
        row[i] = row[i] > 0 ? 1 / row[i] : 0;
    }
}

ALGEBRA void substitute(uint32_t count, const double *factors, double *x) {
    EACH(i, count)
        EACH(j, i)
            x[i] -= factors[triangle_at(i, j)] * x[j];
    EACH(back, count) {
        const uint32_t i = count - 1 - back;
        x[i] *= factors[triangle_at(i, i)];
        EACH(j, back)
            x[i] -= factors[triangle_at(i + 1 + j, i)] * x[i + 1 + j];
    }
}

#endif
