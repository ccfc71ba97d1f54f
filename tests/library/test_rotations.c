/* The algebra of docs/rotations.md against plain matrices, on random inputs in each dimension. */
#include "model/body.h"
#include "support/rigid.h"

#include "kernels/lanes/lanes1.h"

#include "kernels/bodies/algebra.h"

#define TRIALS for (uint32_t trial = 0, n = 2; trial < 100; n = 2 + ++trial % 5)
#define assert_near(a, b) assert_between((double)(a) - (b), -2e-5, 2e-5)

typedef struct square {
    double at[MOST_N][MOST_N];
} square;

static uint64_t seed = 7;

static void fill(real *values, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        values[i] = (real)swatch_random(&seed);
}

/* `diagonal` plus `scale` times the matrix that turns axis i toward axis j. */
static square of_bivector(uint32_t n, const real *w, double scale, double diagonal) {
    square m = {0};
    for (uint32_t i = 0, p = 0; i < n; i++) {
        m.at[i][i] = diagonal;
        for (uint32_t j = i + 1; j < n; j++, p++)
            m.at[i][j] = -(m.at[j][i] = scale * w[p]);
    }
    return m;
}

static square of_frame(uint32_t n, const real *frame, bool transposed) {
    square m = {0};
    for (uint32_t i = 0; i < n * n; i++)
        m.at[transposed ? i % n : i / n][transposed ? i / n : i % n] = frame[i];
    return m;
}

static square times(square a, square b) {
    square m = {0};
    for (uint32_t i = 0; i < 216; i++)
        m.at[i / 36][i / 6 % 6] += a.at[i / 36][i % 6] * b.at[i % 6][i / 6 % 6];
    return m;
}

static void assert_same(square a, square b) {
    for (uint32_t i = 0; i < 36; i++)
        assert_near(a.at[i / 6][i % 6], b.at[i / 6][i % 6]);
}

static void any_rotation(uint32_t n, real *rotor, real *frame) {
    real w[MOST_PLANES];
    real first[MOST_ROTOR];
    fill(w, MOST_PLANES);
    turn_rotor(n, w, (const real[MOST_ROTOR]){1}, first);
    EACH(p, MOST_PLANES)
        w[p] = (real)(4 * swatch_random(&seed));
    turn_rotor(n, w, first, rotor);
    frame_of(n, rotor, frame);
}

static void a_turn_is_cayleys_map(void **state) {
    (void)state;
    TRIALS {
        real w[MOST_PLANES];
        real rotors[2][MOST_ROTOR] = {{0}};
        real frames[2][36] = {{0}};
        fill(w, MOST_PLANES);
        any_rotation(n, rotors[0], frames[0]);
        turn_rotor(n, w, rotors[0], rotors[1]);
        frame_of(n, rotors[1], frames[1]);
        assert_same(times(of_bivector(n, w, -0.5, 1), of_frame(n, frames[1], false)),
                    times(of_bivector(n, w, 0.5, 1), of_frame(n, frames[0], false)));
        assert_same(times(of_frame(n, frames[1], true), of_frame(n, frames[1], false)),
                    of_bivector(n, w, 0, 1));
    }
}

static void a_frame_gives_back_its_rotor(void **state) {
    (void)state;
    TRIALS {
        real rotors[2][MOST_ROTOR] = {{0}};
        real frame[36] = {0};
        double wide[36];
        any_rotation(n, rotors[0], frame);
        EACH(i, 36)
            wide[i] = frame[i];
        assert_true(twill_rotor_of(n, wide, rotors[1]));
        assert_near(real_abs(dot(MOST_ROTOR, rotors[0], rotors[1])), 1);
        EACH(i, n)
            wide[i] = -wide[i];
        assert_false(twill_rotor_of(n, wide, rotors[1]));
    }
}

/* (1 + e (0 1 2 3)) R has length 1 to first order, and is no rotation. */
static void the_polish_mends_what_a_norm_cannot(void **state) {
    (void)state;
    const real off[MOST_ROTOR] = {[0] = 1, [7] = REAL(1e-3)};
    real mended[MOST_ROTOR] = {0};
    turn_rotor(4, (const real[MOST_PLANES]){0}, off, mended);
    assert_between(mended[7], -1e-6, 1e-6);
}

static void bivectors_turn_as_their_matrices(void **state) {
    (void)state;
    TRIALS {
        real w[MOST_PLANES];
        real turned[MOST_PLANES] = {0};
        real rotor[MOST_ROTOR] = {0};
        real frame[36] = {0};
        const bool back = trial % 2;
        fill(w, MOST_PLANES);
        any_rotation(n, rotor, frame);
        turn_bivector(n, frame, back, w, turned);
        assert_same(of_bivector(n, turned, 1, 0),
                    times(times(of_frame(n, frame, back), of_bivector(n, w, 1, 0)),
                          of_frame(n, frame, !back)));
    }
}

/* A point mass at r, under a move (v, w), has the momenta p = v + W r and r ^ p. */
static void inertia_gives_a_point_masss_momenta(void **state) {
    (void)state;
    TRIALS {
        real r[MOST_N];
        real move[MOST_FREEDOMS];
        real matrix[MOST_TRIANGLE] = {0};
        real got[MOST_FREEDOMS] = {0};
        double p[MOST_N] = {0};
        fill(r, MOST_N);
        fill(move, MOST_FREEDOMS);
        add_pin(n, r, 1, matrix);
        apply(freedoms_of(n), matrix, move, got);
        const square w = of_bivector(n, move + n, 1, 0);
        EACH(i, n) {
            p[i] = move[i];
            EACH(j, n)
                p[i] += w.at[i][j] * r[j];
            assert_near(got[i], p[i]);
        }
        EACH_PLANE(i, j, n)
            assert_near(got[n + plane_index(n, i, j)], r[i] * p[j] - r[j] * p[i]);
    }
}

static void principal_axes_rebuild_their_moments(void **state) {
    (void)state;
    TRIALS {
        real any[36];
        real axes[36] = {0};
        double second[36] = {0};
        fill(any, 36);
        const square given = times(of_frame(n, any, true), of_frame(n, any, false));
        square diagonal = {0};
        EACH(i, n * n)
            second[i] = given.at[i / n][i % n];
        assert_true(twill_find_principal_axes(n, second, axes));
        EACH(i, n)
            diagonal.at[i][i] = second[i * n + i];
        assert_same(given,
                    times(times(of_frame(n, axes, false), diagonal), of_frame(n, axes, true)));
    }
}

static void the_angle_is_atan2(void **state) {
    (void)state;
    for (uint32_t trial = 0; trial < 1000; trial++) {
        real point[2];
        fill(point, 2);
        assert_between(angle_of(point[0], point[1]) - atan2(point[1], point[0]), -1e-6, 1e-6);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_turn_is_cayleys_map),
        cmocka_unit_test(a_frame_gives_back_its_rotor),
        cmocka_unit_test(the_polish_mends_what_a_norm_cannot),
        cmocka_unit_test(bivectors_turn_as_their_matrices),
        cmocka_unit_test(inertia_gives_a_point_masss_momenta),
        cmocka_unit_test(principal_axes_rebuild_their_moments),
        cmocka_unit_test(the_angle_is_atan2),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
