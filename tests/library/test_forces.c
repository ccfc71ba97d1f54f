/* A visit's force against differences of energies that are written out here from the fabric's
 * figures, its matrix against differences of that force, and its solve against a known answer. */
#include "kernels/reference/visit.h"
#include "model/world.h"
#include "support/sample.h"

enum {
    SIDE = 6,
    COUNT = SIDE * SIDE
};

typedef double pose[COUNT][3];

static swatch s;
static pose rest, now;

static double dot(const double *a, const double *b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static double distance(pose x, uint32_t a, uint32_t b) {
    return hypot(hypot(x[a][0] - x[b][0], x[a][1] - x[b][1]), x[a][2] - x[b][2]);
}

/* The sheet rests in the plane y = 0. */
static double signed_area(uint32_t a, uint32_t b, uint32_t c) {
    return ((rest[b][0] - rest[a][0]) * (rest[c][2] - rest[a][2]) -
            (rest[c][0] - rest[a][0]) * (rest[b][2] - rest[a][2])) /
           2;
}

/* How the present position changes along the rest shape's x and z, on one triangle. */
static void gradients(const uint32_t *t, double u[3], double v[3]) {
    const double doubled = 2 * signed_area(t[0], t[1], t[2]);
    for (int c = 0; c < 3; c++) {
        u[c] = v[c] = 0;
        for (int k = 0; k < 3; k++) {
            const double *next = rest[t[(k + 1) % 3]];
            const double *last = rest[t[(k + 2) % 3]];
            u[c] += now[t[k]][c] * (next[2] - last[2]) / doubled;
            v[c] += now[t[k]][c] * (last[0] - next[0]) / doubled;
        }
    }
}

static double spring_energy(const uint32_t *t) {
    double sum = 0;
    for (int k = 0; k < 3; k++)
        sum +=
            pow(distance(now, t[k], t[(k + 1) % 3]) / distance(rest, t[k], t[(k + 1) % 3]) - 1, 2);
    return s.fabric.stretch[0] * fabs(signed_area(t[0], t[1], t[2])) * sum / 2;
}

static double woven_energy(const uint32_t *t) {
    double u[3];
    double v[3];
    gradients(t, u, v);
    return fabs(signed_area(t[0], t[1], t[2])) / 2 *
           (s.fabric.stretch[0] * pow(sqrt(dot(u, u)) - 1, 2) +
            s.fabric.stretch[1] * pow(sqrt(dot(v, v)) - 1, 2) + s.fabric.shear * pow(dot(u, v), 2));
}

/* Half of each hinge's. A small angle is the jump in the slope of y. */
static double hinge_energy(const uint32_t *t) {
    double sum = 0;
    for (const uint32_t *other = s.triangles; other < s.triangles + 3 * (size_t)s.triangle_count;
         other += 3) {
        uint32_t shared[3];
        uint32_t count = 0;
        for (int k = 0; k < 9; k++)
            if (t[k / 3] == other[k % 3])
                shared[count++] = t[k / 3];
        if (count != 2)
            continue;
        double u[2][3];
        double v[2][3];
        gradients(t, u[0], v[0]);
        gradients(other, u[1], v[1]);
        const double angle = hypot(u[0][1] - u[1][1], v[0][1] - v[1][1]);
        const double area =
            fabs(signed_area(t[0], t[1], t[2])) + fabs(signed_area(other[0], other[1], other[2]));
        sum += pow(distance(rest, shared[0], shared[1]) * angle, 2) / (4 * area);
    }
    return twill_tuning.bake.hinge_scale * s.fabric.bend[0] * sum;
}

static void lay_sheet(void) {
    sample_level(&s, SIDE);
    sample_roughen(&s, SIDE, 5);
    s.fabric.bend[0] = s.fabric.bend[1] = 0;
}

/* Starts the rows in a stretched and shaken pose, with no inertia and with a penalty so high that
 * only the fabric's own stiffness is left. */
static twill_world *start_rows(double stretch, double shake) {
    twill_world *world = sample_start(&s, NOTHING, 0);
    uint64_t seed = 9;
    for (uint32_t k = 0; k < 3 * COUNT; k++) {
        rest[k / 3][k % 3] = s.positions[k];
        const double noise = stretch > 1 || k % 3 == 1 ? shake * swatch_random(&seed) : 0;
        s.positions[k] = (float)(stretch * s.positions[k] + noise);
        now[k / 3][k % 3] = s.positions[k];
    }
    assert_done(twill_cloth_set_positions(s.cloth, s.positions, 0, NULL));
    const twill_pattern *pattern = s.cloth->pattern;
    cloth_job *job = twill_cloth_job(s.cloth);
    job->step = (substep){.penalty = REAL(1e12), .slack_share = 1};
    for (uint32_t p = 0; p < padded_count(pattern); p++) {
        job->particles.start[p].w = 1;
        job->particles.points[p] = job->particles.start[p];
    }
    if (pattern->layout.weave)
        world->kernels.cloth.begin_weave(job, 0, blocks_for(pattern->triangle_count));
    world->kernels.cloth.begin_rows(job, 0, pattern->block_count);
    world->kernels.cloth.sum_bending(job, 0, pattern->block_count);
    return world;
}

static balance balance_at(uint32_t vertex, vec3 move) {
    const uint32_t p = s.cloth->pattern->particle_of[vertex];
    const cloth_job *job = &s.cloth->job;
    job->particles.points[p] = record_of(vec3_add(record_xyz(job->particles.start[p]), move), 1);
    const balance sum = twill_reference_balance(job, p / BLOCK, p % BLOCK);
    job->particles.points[p] = job->particles.start[p];
    return sum;
}

static void check_forces(double (*energy)(const uint32_t *), double least) {
    const double nudge = 1e-6;
    double largest = 0;
    double worst = 0;
    for (uint32_t vertex = 0; vertex < COUNT; vertex++) {
        double force[3] = {0, 0, 0};
        for (int k = 0; k < 6; k++) {
            const double move = k % 2 ? nudge : -nudge;
            now[vertex][k / 2] += move;
            for (size_t t = 0; t < s.triangle_count; t++)
                force[k / 2] -= energy(s.triangles + 3 * t) / (2 * move);
            now[vertex][k / 2] -= move;
        }
        const vec3 expected = V3(force[0], force[1], force[2]);
        largest = fmax(largest, vec3_length(expected));
        worst = fmax(worst, vec3_length(vec3_sub(balance_at(vertex, NOTHING).force, expected)));
    }
    assert_between(largest, least, HUGE_VAL);
    assert_between(worst / largest, 0, 1e-3);
}

static void edges_pull_as_their_energy_says(void **state) {
    (void)state;
    lay_sheet();
    s.fabric.stretch[0] = s.fabric.stretch[1] = 500;
    twill_world *world = start_rows(1.15, 0.005);
    check_forces(spring_energy, 10);
    twill_world_destroy(world);
}

static void yarns_and_shear_pull_as_their_energy_says(void **state) {
    (void)state;
    lay_sheet();
    s.fabric.stretch[0] = 500;
    s.fabric.stretch[1] = 200;
    s.fabric.shear = 300;
    twill_world *world = start_rows(1.15, 0.005);
    check_forces(woven_energy, 10);
    twill_world_destroy(world);
}

static void hinges_push_as_their_energy_says(void **state) {
    (void)state;
    lay_sheet();
    s.fabric.stretch[0] = s.fabric.stretch[1] = 1e-6F;
    s.fabric.bend[0] = s.fabric.bend[1] = 1;
    twill_world *world = start_rows(1, 0.005);
    check_forces(hinge_energy, 1);
    twill_world_destroy(world);
}

static void in_tension_the_matrix_is_the_slope_of_the_force(void **state) {
    (void)state;
    lay_sheet();
    s.fabric.stretch[0] = s.fabric.stretch[1] = 500;
    s.fabric.bend[0] = s.fabric.bend[1] = 0.01F; /* so that every row's pull stays positive */
    twill_world *world = start_rows(1.15, 0.005);
    uint64_t seed = 3;
    for (uint32_t vertex = 0; vertex < COUNT; vertex++) {
        vec3 move = V3(1e-3, 0, 0);
        move.y = (real)(2e-3 * swatch_random(&seed));
        move.z = (real)(2e-3 * swatch_random(&seed));
        balance sum = balance_at(vertex, NOTHING);
        sum.force = vec3_scale(REAL(0.5), vec3_sub(balance_at(vertex, vec3_scale(-1, move)).force,
                                                   balance_at(vertex, move).force));
        assert_at(solve_ldlt(&sum, 0), move, 1e-5);
    }
    twill_world_destroy(world);
}

static vec3 solve_by_cofactors(const balance *b) {
    const vec3 x = {b->diagonal.x + b->uniform, b->mixed.x, b->mixed.y};
    const vec3 y = {b->mixed.x, b->diagonal.y + b->uniform, b->mixed.z};
    const vec3 z = {b->mixed.y, b->mixed.z, b->diagonal.z + b->uniform};
    const mat3 cofactors = {vec3_cross(y, z), vec3_cross(z, x), vec3_cross(x, y)};
    return vec3_scale(1 / vec3_dot(x, cofactors.x), mat3_apply(cofactors, b->force));
}

/* With unit inertia and one row of stiffness k along n, a force across n is its own answer. */
static void the_solve_bears_a_very_stiff_row_where_cofactors_fail(void **state) {
    (void)state;
    const bool wide = sizeof(real) == sizeof(double);
    const real condition = wide ? REAL(1e9) : REAL(2e4);
    uint64_t seed = 1;
    real worst_by_cofactors = 0;
    for (int round = 0; round < 1000; round++) {
        vec3 n = V3(swatch_random(&seed), 0, 0);
        n.y = (real)swatch_random(&seed);
        n.z = (real)swatch_random(&seed);
        n = vec3_unit(n);
        const vec3 k = vec3_scale(condition, n);
        const balance b = {vec3_unit(vec3_cross(n, V3(0.3, -0.5, 0.8))),
                           1,
                           {k.x * n.x, k.y * n.y, k.z * n.z},
                           {k.x * n.y, k.x * n.z, k.y * n.z}};
        assert_at(solve_ldlt(&b, 1), b.force, wide ? 1e-6 : 1e-2);
        worst_by_cofactors =
            real_max(vec3_length(vec3_sub(solve_by_cofactors(&b), b.force)), worst_by_cofactors);
    }
    assert_true(worst_by_cofactors > 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(edges_pull_as_their_energy_says),
        cmocka_unit_test(yarns_and_shear_pull_as_their_energy_says),
        cmocka_unit_test(hinges_push_as_their_energy_says),
        cmocka_unit_test(in_tension_the_matrix_is_the_slope_of_the_force),
        cmocka_unit_test(the_solve_bears_a_very_stiff_row_where_cofactors_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
