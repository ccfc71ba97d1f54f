/* Vectors, bivectors and rotors in n dimensions, on `lanes` of any width. It holds no tolerance.
 * The sections are those of docs/rotations.md. No output may be one of the inputs. */
#ifndef TWILL_KERNELS_BODIES_ALGEBRA_H
#define TWILL_KERNELS_BODIES_ALGEBRA_H

#include "kernels/bodies/loops.h"

#include <float.h>

/* a + b c */
FORCE_INLINE lanes add_mul(lanes a, lanes b, lanes c) {
    return add(a, mul(b, c));
}

FORCE_INLINE lanes add_or_sub(bool minus, lanes a, lanes b) {
    return minus ? sub(a, b) : add(a, b);
}

/* 1 / a for a positive number that has one, and otherwise 0. */
FORCE_INLINE lanes reciprocal(lanes a) {
    return keep(less(splat(FLT_MIN), a), quot(splat(1), larger(a, splat(FLT_MIN))));
}

ALGEBRA lanes dot(uint32_t count, const lanes *a, const lanes *b) {
    lanes sum = mul(a[0], b[0]);
    EACH(i, count - 1)
        sum = add_mul(sum, a[i + 1], b[i + 1]);
    return sum;
}

ALGEBRA lanes norm(uint32_t count, const lanes *a) {
    return root(dot(count, a, a));
}

/* ---- Bivectors ------------------------------------------------------------------------------- */

ALGEBRA void wedge(uint32_t n, const lanes *a, const lanes *b, lanes *out) {
    EACH_PLANE(i, j, n)
        out[plane_index(n, i, j)] = sub(mul(a[i], b[j]), mul(a[j], b[i]));
}

/* Row i and column j, not i, of the bivector's antisymmetric matrix. */
ALGEBRA lanes entry(uint32_t n, const lanes *w, uint32_t i, uint32_t j) {
    return i > j ? w[plane_index(n, j, i)] : neg(w[plane_index(n, i, j)]);
}

/* W r: the velocity of the arm r under the spin w. */
ALGEBRA void swing(uint32_t n, const lanes *w, const lanes *r, lanes *out) {
    EACH(i, n) {
        const uint32_t first = i == 0;
        out[i] = mul(entry(n, w, i, first), r[first]);
        EACH(j, n)
            if (j > first && j != i)
                out[i] = add_or_sub(i < j, out[i],
                                    mul(w[plane_index(n, i < j ? i : j, i < j ? j : i)], r[j]));
    }
}

/* W r + W W r / 2: how the arm r moves in the turn w, to second order. */
ALGEBRA void arc(uint32_t n, const lanes *w, const lanes *r, lanes *out) {
    lanes half_way[MOST_N];
    swing(n, w, r, half_way);
    EACH(i, n)
        half_way[i] = add_mul(r[i], splat(REAL(0.5)), half_way[i]);
    swing(n, w, half_way, out);
}

/* Times this, an arc is that of Cayley's map in one plane, and never lengthens an arm. */
ALGEBRA lanes bend_of(uint32_t n, const lanes *w) {
    return quot(splat(1), add_mul(splat(1), splat(REAL(0.25)), dot(planes_of(n), w, w)));
}

/* F W F', or with `back`, F' W F. */
ALGEBRA void turn_bivector(uint32_t n, const lanes *frame, bool back, const lanes *w, lanes *out) {
    lanes rows[MOST_N][MOST_N];
    lanes swung[MOST_N];
    EACH(i, n)
        EACH(j, n)
            rows[i][j] = frame[back ? j * n + i : i * n + j];
    EACH(i, n - 1) {
        swing(n, w, rows[i], swung);
        EACH(j, n)
            if (i < j)
                out[plane_index(n, i, j)] = dot(n, rows[j], swung);
    }
}

ALGEBRA void turn_vector(uint32_t n, const lanes *frame, const lanes *a, lanes *out) {
    EACH(i, n)
        out[i] = dot(n, frame + i * n, a);
}

/* A Q - Q A, and A Q A. */
ALGEBRA void commute(uint32_t n, const lanes *a, const lanes *q, lanes *commutator,
                     lanes *sandwich) {
    lanes columns[MOST_N][MOST_N]; /* of Q A */
    lanes own[MOST_N];
    lanes swung[MOST_N];
    EACH(j, n) {
        EACH(i, n)
            own[i] = i == j ? zeros() : entry(n, a, i, j);
        swing(n, q, own, columns[j]);
    }
    EACH(i, n - 1) {
        swing(n, a, columns[i], swung);
        EACH(j, n)
            if (i < j) {
                commutator[plane_index(n, i, j)] = sub(columns[j][i], columns[i][j]);
                sandwich[plane_index(n, i, j)] = swung[j];
            }
    }
}

/* ---- Rotors ---------------------------------------------------------------------------------- */

/* A blade is a set of axes, as bits. A rotor has the even ones, and blade b is its number b / 2. */
FORCE_INLINE bool is_odd(uint32_t blade) {
    return 0x6996966996696996ULL >> blade & 1;
}

FORCE_INLINE uint32_t blade_of(uint32_t number) {
    return number << 1 | is_odd(number);
}

/* Whether the product of blades a and b is minus the blade a ^ b. */
FORCE_INLINE bool flips(uint32_t a, uint32_t b) {
    a >>= 1;
    a ^= a >> 1;
    a ^= a >> 2;
    a ^= a >> 4;
    return is_odd(a & b);
}

/* a b, or with `reversed`, the reverse of a times b. */
ALGEBRA void rotor_product(uint32_t n, const lanes *a, bool reversed, const lanes *b, lanes *out) {
    EACH(q, rotor_size(n))
        out[q] = mul(a[0], b[q]);
    EACH(p, rotor_size(n))
        EACH(q, rotor_size(n))
            if (p > 0) {
                const bool minus = flips(blade_of(p), blade_of(q)) !=
                                   (reversed && flips(blade_of(p), blade_of(p)));
                out[p ^ q] = add_or_sub(minus, out[p ^ q], mul(a[p], b[q]));
            }
}

/* 1 + B + B^B / 2 + B^B^B / 6 for B = -w / 2: Cayley's map, but for its length. */
ALGEBRA void cayley(uint32_t n, const lanes *w, lanes *out) {
    out[0] = splat(1);
    EACH(p, rotor_size(n))
        if (p > 0) {
            const uint32_t blade = blade_of(p);
            out[p] = zeros();
            EACH_PLANE(i, j, n) {
                const uint32_t plane = 1U << i | 1U << j;
                if ((blade & ((2U << i) - 1)) == 1U << i && blade >> j & 1)
                    out[p] = add_or_sub(!flips(plane, blade ^ plane), out[p],
                                        mul(w[plane_index(n, i, j)], out[(blade ^ plane) >> 1]));
            }
            out[p] = mul(splat(REAL(0.5)), out[p]);
        }
}

/* Turns a rotor by w, on the world's axes, and keeps it a true rotation. */
ALGEBRA void turn_rotor(uint32_t n, const lanes *w, const lanes *rotor, lanes *out) {
    lanes turn[MOST_ROTOR];
    lanes turned[MOST_ROTOR];
    cayley(n, w, turn);
    rotor_product(n, turn, false, rotor, turned);
    const lanes scale = quot(splat(1), norm(rotor_size(n), turned));
    EACH(p, rotor_size(n))
        out[p] = turned[p] = mul(scale, turned[p]);
    if (n < 4)
        return;
    rotor_product(n, turned, true, turned, turn);
    EACH(p, rotor_size(n))
        turn[p] = mul(splat(REAL(0.5)), sub(splat(p == 0 ? 3 : 0), turn[p]));
    rotor_product(n, turned, false, turn, out);
}

/* Column j is R e_j R~. */
ALGEBRA void frame_of(uint32_t n, const lanes *rotor, lanes *frame) {
    EACH(i, n)
        EACH(j, n) {
            const uint32_t both_axes = 1U << i ^ 1U << j;
            lanes sum = zeros();
            EACH(p, rotor_size(n)) {
                const uint32_t blade = blade_of(p);
                sum = add_or_sub(flips(1U << i, blade) != flips(blade ^ 1U << i, 1U << j), sum,
                                 mul(rotor[p], rotor[(blade ^ both_axes) >> 1]));
            }
            frame[i * n + j] = sum;
        }
}

/* ---- Inertia --------------------------------------------------------------------------------- */

/* Adds the inertia of the second moments `s`, a triangle, to the k x k part of `matrix` that starts
 * at row and column `first`. */
ALGEBRA void add_inertia(uint32_t n, const lanes *s, uint32_t first, lanes *matrix) {
    EACH_PLANE(i, j, n) {
        const uint32_t row = first + plane_index(n, i, j);
        lanes *own = &matrix[triangle_at(row, row)];
        *own = add(*own, add(s[triangle_at(i, i)], s[triangle_at(j, j)]));
        EACH(m, j) {
            if (m == i)
                continue;
            /* The earlier planes that share an axis with this one. */
            if (m < i) {
                own = &matrix[triangle_at(row, first + plane_index(n, m, j))];
                *own = add(*own, s[triangle_at(i, m)]);
            }
            own = &matrix[triangle_at(row, first + plane_index(n, m < i ? m : i, m < i ? i : m))];
            *own = add_or_sub(m < i, *own, s[triangle_at(j, m)]);
        }
    }
}

/* The spin that has this momentum, both on the world's axes. `squares` are the principal moments.
 */
ALGEBRA void spin_of(uint32_t n, const lanes *frame, const lanes *squares, const lanes *momentum,
                     lanes *spin) {
    lanes own[MOST_PLANES];
    turn_bivector(n, frame, true, momentum, own);
    EACH_PLANE(i, j, n)
        own[plane_index(n, i, j)] = quot(own[plane_index(n, i, j)], add(squares[i], squares[j]));
    turn_bivector(n, frame, false, own, spin);
}

/* ---- Rows ------------------------------------------------------------------------------------ */

/* Adds `stiffness` J J' to the part of `matrix` that starts at row and column `first`. */
ALGEBRA void add_row(uint32_t count, const lanes *j, lanes stiffness, uint32_t first,
                     lanes *matrix) {
    EACH(row, count) {
        const lanes scaled = mul(stiffness, j[row]);
        EACH(column, row + 1) {
            lanes *own = &matrix[triangle_at(first + row, first + column)];
            *own = add_mul(*own, scaled, j[column]);
        }
    }
}

/* The row J = (d, r ^ d), for a direction and an arm. */
ALGEBRA void add_pull(uint32_t n, const lanes *d, const lanes *r, lanes stiffness, lanes *matrix) {
    lanes j[MOST_FREEDOMS];
    EACH(i, n)
        j[i] = d[i];
    wedge(n, r, d, j + n);
    add_row(freedoms_of(n), j, stiffness, 0, matrix);
}

/* The sum of those rows over n perpendicular directions, which is the inertia of a point mass. */
ALGEBRA void add_pin(uint32_t n, const lanes *r, lanes stiffness, lanes *matrix) {
    lanes first[MOST_N];
    lanes second[MOST_FREEDOMS];
    EACH(i, n) {
        matrix[triangle_at(i, i)] = add(matrix[triangle_at(i, i)], stiffness);
        first[i] = mul(stiffness, r[i]);
        EACH(j, i + 1)
            second[triangle_at(i, j)] = mul(first[i], r[j]);
    }
    EACH_PLANE(i, j, n) {
        const uint32_t row = triangle_at(n + plane_index(n, i, j), 0);
        matrix[row + j] = add(matrix[row + j], first[i]);
        matrix[row + i] = sub(matrix[row + i], first[j]);
    }
    add_inertia(n, second, n, matrix);
}

/* Adds a force at an arm to a force and a torque. */
ALGEBRA void add_force(uint32_t n, const lanes *force, const lanes *r, lanes *wrench) {
    lanes torque[MOST_PLANES];
    wedge(n, r, force, torque);
    EACH(i, n)
        wrench[i] = add(wrench[i], force[i]);
    EACH(p, planes_of(n))
        wrench[n + p] = add(wrench[n + p], torque[p]);
}

/* A symmetric matrix times a vector. */
ALGEBRA void apply(uint32_t count, const lanes *matrix, const lanes *a, lanes *out) {
    EACH(i, count) {
        out[i] = mul(matrix[triangle_at(i, 0)], a[0]);
        EACH(j, count - 1)
            out[i] = add_mul(out[i], matrix[triangle_at(i, j + 1)], a[j + 1]);
    }
}

/* The angle of the point (c, s), from -pi to pi. It is halved three times for the series. */
ALGEBRA lanes angle_of(lanes c, lanes s) {
    const mask behind = less(c, zeros());
    lanes x = magnitude(c);
    EACH(k, 3)
        x = add(x, root(add_mul(mul(x, x), s, s)));
    const lanes t = mul(s, reciprocal(x));
    lanes series = zeros();
    EACH(k, 10)
        series = sub(splat(1 / (real)(19 - 2 * k)), mul(mul(t, t), series));
    const lanes angle = mul(splat(8), mul(t, series));
    const lanes half_turn = splat(REAL(3.14159265358979323846));
    return choose(behind, sub(choose(less(s, zeros()), neg(half_turn), half_turn), angle), angle);
}

#endif
