/* Shapes, their mass and where they touch, in 2 to 6 dimensions. */
#include "collide/convex/broad.h"
#include "collide/convex/touch.h"
#include "model/world.h"
#include "support/sample.h"

#include <string.h>

#define PI 3.14159265358979323846

static heap memory;
static uint64_t seed;

/* The hull of `points`, grown by `radius`, as it was given and as it was built. */
typedef struct solid_sample {
    uint32_t n, count;
    float points[64 * 6], radius;
    body_shape shape;
    shape_mass mass;
    double at[6];
    real turn[36];
} solid_sample;

static void random_turn(uint32_t n, real *turn, double most) {
    for (uint32_t k = 0; k < n * n; k++)
        turn[k] = (real)(k / n == k % n);
    for (uint32_t k = 0; k < n * n; k++) {
        const double angle = most * swatch_random(&seed);
        for (uint32_t c = 0; c < n && k / n < k % n; c++) {
            const double x = turn[k / n * n + c];
            const double y = turn[k % n * n + c];
            turn[k / n * n + c] = (real)(cos(angle) * x - sin(angle) * y);
            turn[k % n * n + c] = (real)(sin(angle) * x + cos(angle) * y);
        }
    }
}

static void build(solid_sample *s, const part_def *parts, uint32_t count) {
    assert_done(twill_shape_build(&memory, s->n, parts, count, &s->shape, &s->mass, NULL));
    random_turn(s->n, s->turn, 0);
}

static void make_box(solid_sample *s, uint32_t n, const float *half, bool as_hull) {
    *s = (solid_sample){.n = n, .count = 1U << n};
    for (uint32_t k = 0; k < n << n; k++)
        s->points[k] = k / n >> k % n & 1 ? half[k % n] : -half[k % n];
    build(s,
          &(part_def){.kind = as_hull ? PART_HULL : PART_BOX,
                      .half_size = half,
                      .points = s->points,
                      .point_count = s->count},
          1);
}

static void make_random(solid_sample *s, uint32_t n, part_kind kind) {
    float half[6];
    for (uint32_t i = 0; i < n; i++)
        half[i] = (float)(0.6 + 0.4 * swatch_random(&seed));
    if (kind == PART_BOX) {
        make_box(s, n, half, false);
        return;
    }
    *s =
        (solid_sample){.n = n, .count = kind == PART_HULL ? 2 * n + 4 : 1 + (kind == PART_CAPSULE)};
    s->radius = kind == PART_HULL ? 0 : half[0] / 2;
    for (uint32_t k = 0; k < s->count * n && kind != PART_SPHERE; k++)
        s->points[k] = (float)swatch_random(&seed);
    build(s,
          &(part_def){.kind = kind,
                      .radius = s->radius,
                      .a = s->points,
                      .b = s->points + n,
                      .points = s->points,
                      .point_count = s->count},
          1);
}

/* The most of sign (direction . x) over the solid. */
static double extent(const solid_sample *s, double sign, const real *direction) {
    double most = -1e30;
    for (uint32_t p = 0; p < s->count; p++) {
        double sum = 0;
        for (uint32_t i = 0; i < s->n; i++) {
            double x = s->at[i];
            for (uint32_t j = 0; j < s->n; j++)
                x += s->turn[i * s->n + j] * s->points[p * s->n + j];
            sum += sign * direction[i] * x;
        }
        most = fmax(most, sum);
    }
    return most + s->radius;
}

/* A lower bound on how far a point, measured from the solid's origin, is outside it. */
static double outside(const solid_sample *s, const real *arm) {
    double most = -1e30;
    for (uint32_t k = 0; k < 20; k++) {
        real turn[36];
        random_turn(s->n, turn, PI);
        double along = 0;
        for (uint32_t i = 0; i < s->n; i++)
            along += turn[i] * (s->at[i] + arm[i]);
        most = fmax(most, along - extent(s, 1, turn));
    }
    return most;
}

static manifold found[64];
static uint32_t found_count;

static void note(void *context, const manifold *touch) {
    (void)context;
    assert_true(found_count < COUNT_OF(found));
    found[found_count++] = *touch;
}

static placed_shape placed(const solid_sample *s) {
    return (placed_shape){&s->shape, s->at, s->turn};
}

static double least_found(void) {
    double least = 1e30;
    for (uint32_t m = 0; m < found_count; m++)
        for (uint32_t p = 0; p < found[m].count; p++)
            least = fmin(least, found[m].points[p].gap);
    return least;
}

static double touch(const solid_sample *a, const solid_sample *b, double margin,
                    const real *travel) {
    const placed_shape first = placed(a);
    const placed_shape second = placed(b);
    found_count = 0;
    twill_shapes_touch(&first, &second,
                       &(touch_query){(real)margin, travel, NULL, note, NULL, false});
    return least_found();
}

static double touch_collider(const solid_sample *a, twill_collider *b, double margin,
                             const real *travel) {
    const placed_shape first = placed(a);
    found_count = 0;
    assert_true(twill_collider_admit_bodies(b));
    twill_collider_touch(&first, b, 0, 1,
                         &(touch_query){(real)margin, travel, NULL, note, NULL, false});
    return least_found();
}

static void a_hull_of_a_box_is_that_box(void **state) {
    (void)state;
    const float half[6] = {0.5F, 0.01F, 1, 0.3F, 2, 0.7F};
    for (uint32_t n = 2; n <= 6; n++) {
        solid_sample cube;
        solid_sample hull;
        make_box(&cube, n, half, false);
        make_box(&hull, n, half, true);
        assert_int_equal(hull.shape.parts[0].hull->facet_count, 2 * n);
        assert_close(hull.mass.volume, cube.mass.volume, 1e-6);
        assert_close(hull.shape.thickness, 0.01, 1e-4);
        for (uint32_t k = 0; k < n * n; k++)
            assert_near(hull.mass.moments[k], (k / n == k % n) * half[k % n] * half[k % n] / 3,
                        1e-6);
    }
    /* Points in the midst of faces and edges, and each of them twice. */
    float grid[250 * 3];
    for (uint32_t k = 0; k < 750; k++)
        grid[k] = (float)(k / 3 / (k % 3 == 0 ? 1 : k % 3 == 1 ? 5 : 25) % 5);
    solid_sample s = {.n = 3};
    build(&s, &(part_def){.kind = PART_HULL, .points = grid, .point_count = 250}, 1);
    assert_close(s.mass.volume, 64, 1e-6);
    assert_near(s.mass.center[1], 2, 1e-6);
    assert_int_equal(s.shape.parts[0].hull->starts[6], 24);
}

/* A capsule and a ball apart from it, against a count of random points. */
static void a_compound_has_the_mass_of_its_points(void **state) {
    (void)state;
    const float a[6] = {-0.3F, -0.4F};
    const float b[6] = {0.3F, -0.4F};
    const float at[6] = {0.2F, 0.55F};
    const part_def parts[2] = {{.kind = PART_CAPSULE, .a = a, .b = b, .radius = 0.5F},
                               {.kind = PART_SPHERE, .radius = 0.45F, .position = at}};
    for (uint32_t n = 2; n <= 6; n++) {
        solid_sample s = {.n = n};
        build(&s, parts, 2);
        double count = 0;
        double sums[4] = {0};
        for (uint32_t k = 0; k < 400000; k++) {
            const double x = swatch_random(&seed);
            const double y = swatch_random(&seed);
            double rest = 0;
            for (uint32_t i = 2; i < n; i++)
                rest += pow(swatch_random(&seed) / 2, 2);
            if (pow(fmax(fabs(x) - 0.3, 0), 2) + pow(y + 0.4, 2) + rest > 0.25 &&
                pow(x - 0.2, 2) + pow(y - 0.55, 2) + rest > 0.45 * 0.45)
                continue;
            count++;
            sums[0] += y;
            sums[1] += pow(x - s.mass.center[0], 2);
            sums[2] += pow(y - s.mass.center[1], 2);
            sums[3] += (x - s.mass.center[0]) * (y - s.mass.center[1]);
        }
        assert_close(s.mass.volume, count / 100000, 0.02);
        assert_near(s.mass.center[1], sums[0] / count, 0.01);
        assert_close(s.mass.moments[0], sums[1] / count, 0.03);
        assert_close(s.mass.moments[n + 1], sums[2] / count, 0.03);
        assert_near(s.mass.moments[1], sums[3] / count, 0.003);
    }
}

/* The normal's plane bounds the distance from below, and the two points bound it from above. */
static void any_two_parts_give_their_distance_and_their_depth(void **state) {
    (void)state;
    for (uint32_t trial = 0; trial < 1600; trial++) {
        const uint32_t n = trial < 1000 ? 3 : 2 + trial % 5;
        solid_sample a;
        solid_sample b;
        make_random(&a, n, (part_kind)(trial % 4));
        make_random(&b, n, (part_kind)(trial / 4 % 4));
        random_turn(n, a.turn, trial % 3 ? PI : 0.01);
        random_turn(n, b.turn, trial % 3 ? PI : 0);
        a.at[trial % n] = 6;
        for (uint32_t stage = 0; stage < 3; stage++) {
            const double gap = touch(&a, &b, 10, NULL);
            assert_int_equal(found_count, 1);
            const manifold *m = found;
            assert_in_range(m->count, 1, 1U << n >> 1);
            assert_near(gap, -extent(&a, -1, m->normal) - extent(&b, 1, m->normal), 0.005);
            if (stage > 0)
                assert_between(gap, stage == 1 ? 0.015 : -0.025, 0.025);
            /* A facet clips a little wide, and that grows at a sharp corner. */
            for (uint32_t p = 0; p < m->count; p++) {
                assert_between(outside(&a, m->points[p].arm_a), -10, n == 3 ? 0.02 : 0.1);
                assert_between(outside(&b, m->points[p].arm_b), -10, n == 3 ? 0.02 : 0.1);
            }
            for (uint32_t i = 0; i < n; i++)
                a.at[i] -= (gap + (stage ? 0.02 : -0.02)) * m->normal[i];
        }
    }
}

static void a_cube_rests_on_all_its_corners(void **state) {
    (void)state;
    const float half[6] = {1, 1, 1, 1, 1, 1};
    for (uint32_t trial = 0; trial < 20; trial++) {
        const uint32_t n = 2 + trial % 5;
        solid_sample a;
        solid_sample b;
        make_box(&a, n, half, trial / 5 % 2);
        make_box(&b, n, half, trial / 10);
        for (uint32_t i = 0; i < n; i++)
            a.at[i] = i == 1 ? 1.999 : 0.2;
        assert_near(touch(&a, &b, 0.01, NULL), -0.001, 1e-5);
        assert_near(found[0].normal[1], 1, 1e-6);
        assert_int_equal(found[0].count, 1U << n >> 1);
        for (uint32_t k = 0; k < found[0].count * n; k++)
            assert_between(fabs(found[0].points[k / n].arm_a[k % n]), 0.79, 1.001);
    }
}

static void a_fast_part_meets_what_is_on_its_way_and_nothing_else(void **state) {
    (void)state;
    const real travel[3] = {20, 0, 0};
    for (uint32_t trial = 0; trial < 400; trial++) {
        solid_sample a;
        solid_sample b;
        make_random(&a, 3, (part_kind)(trial % 4));
        make_random(&b, 3, (part_kind)(trial / 4 % 4));
        random_turn(3, a.turn, PI);
        a.at[1] = 2.5 * swatch_random(&seed);
        double nearest = 1e30;
        for (uint32_t k = 0; k < 120; k++) {
            a.at[0] = 0.05 * k - 3;
            nearest = fmin(nearest, touch(&a, &b, 10, NULL));
        }
        a.at[0] = -10;
        const double gap = touch(&a, &b, 0.1, travel);
        const bool stopped = found_count > 0 && gap + 20 * found[0].normal[0] < -1e-3;
        if (fabs(nearest) > 0.03)
            assert_int_equal(stopped, nearest < 0);
    }
}

static void a_flat_mesh_has_no_seams_and_no_holes(void **state) {
    (void)state;
    static swatch ground;
    twill_world *world = swatch_world(DOWN);
    swatch_level(&ground, 21, 12, 0);
    twill_collider *mesh = swatch_collider(world, swatch_as_mesh(&ground));
    const real up[3] = {0, 1, 0};
    for (uint32_t trial = 0; trial < 400; trial++) {
        solid_sample a;
        make_random(&a, 3, (part_kind)(trial % 4));
        random_turn(3, a.turn, trial % 3 ? PI : 0);
        a.at[0] = 3 * swatch_random(&seed);
        a.at[2] = 3 * swatch_random(&seed);
        a.at[1] = extent(&a, -1, up) - 0.003;
        assert_near(touch_collider(&a, mesh, 0.03, (const real[]){REAL(0.05), 0, 0}), -0.003,
                    0.002);
        for (uint32_t m = 0; m < found_count; m++)
            assert_between(found[m].normal[1], 0.9999, 1.0001);
        a.at[1] += 30;
        assert_near(touch_collider(&a, mesh, 0.03, (const real[]){0, -100, 0}), 30, 0.05);
    }
    twill_world_destroy(world);
}

static void every_kind_of_collider_is_met_where_it_is(void **state) {
    (void)state;
    static swatch ball;
    twill_world *world = swatch_world(DOWN);
    twill_collider_def defs[6] = {swatch_shape(TWILL_SHAPE_PLANE), swatch_shape(TWILL_SHAPE_SPHERE),
                                  swatch_capsule(V3(0, -3, 0), V3(0, 0, 0), 0.5),
                                  swatch_box(NOTHING, V3(2, 1, 2)), swatch_ball(&ball, 4, 1)};
    defs[0].center[1] = defs[1].radius = defs[2].radius_b = 1;
    defs[5] = defs[4];
    defs[5].shape = TWILL_SHAPE_HULL;
    for (uint32_t k = 0; k < 6; k++) {
        twill_collider *c = swatch_collider(world, defs[k]);
        solid_sample a;
        make_box(&a, 3, (const float[]){0.2F, 0.1F, 0.2F}, false);
        a.at[1] = 1.6;
        assert_true(touch_collider(&a, c, 0.01, NULL) > 1);
        swatch_move(c, V3(0, 2, 0));
        assert_true(
            twill_collider_near(c, (const double[]){0, 1.5, 0}, (const double[]){0, 1.7, 0}));
        assert_near(touch_collider(&a, c, 0.01, NULL), 0.5, 1e-3);
        assert_near(found[0].points[0].moves[1], 2, 1e-5);
        a.at[1] = 0.6;
        swatch_move(c, NOTHING);
        assert_between(touch_collider(&a, c, 0.01, NULL), -0.6, -0.45);
        assert_true(found[0].normal[1] > 0.7);
    }
    twill_world_destroy(world);
}

static void a_cast_stops_where_a_ball_would_touch(void **state) {
    (void)state;
    for (uint32_t trial = 0; trial < 200; trial++) {
        const uint32_t n = 2 + trial % 5;
        solid_sample s;
        solid_sample ball = {.n = n};
        make_random(&s, n, (part_kind)(trial % 4));
        build(&ball, &(part_def){.kind = PART_SPHERE, .radius = 0.1F}, 1);
        real way[36];
        random_turn(n, way, PI);
        for (uint32_t i = 0; i < n; i++)
            ball.at[i] = s.mass.center[i] - 50.0 * way[i];
        const placed_shape target = placed(&s);
        const double radius = trial % 3 ? 0.1 : 0;
        shape_hit hit = {.distance = 40};
        assert_false(twill_shape_cast(&target, ball.at, way, (real)radius, &hit));
        hit.distance = 100;
        assert_true(twill_shape_cast(&target, ball.at, way, (real)radius, &hit));
        double along = 0;
        for (uint32_t i = 0; i < n; i++) {
            ball.at[i] += hit.distance * way[i];
            along += hit.normal[i] * ball.at[i];
        }
        assert_near(along - radius, extent(&s, 1, hit.normal), 1e-3);
        assert_near(touch(&ball, &s, 1, NULL), radius - 0.1, 3e-3);
    }
}

static void the_broad_phase_finds_every_overlap_in_order(void **state) {
    (void)state;
    static real boxes[300 * 12];
    twill_world *world = swatch_world(DOWN);
    broad_phase broad = {0};
    for (uint32_t n = 2; n <= 6; n++) {
        for (uint32_t k = 0; k < 300 * n; k++) {
            real *low = &boxes[k / n * 2 * n + k % n];
            *low = (real)swatch_random(&seed);
            low[n] = *low + (real)(k < n ? 2 : k / n % 7 == n ? -0.01 : 0.1 * n);
        }
        assert_true(
            twill_broad_search(&memory, &broad, n, boxes, 300, &world->kernels.contact, NULL, 0));
        uint32_t count = 0;
        for (uint32_t k = 0; k < 300 * 300; k++) {
            const real *a = boxes + (size_t)k / 300 * 2 * n;
            const real *b = boxes + (size_t)k % 300 * 2 * n;
            bool overlap = a < b;
            for (uint32_t i = 0; i < n; i++)
                overlap &= a[i] <= b[n + i] && b[i] <= a[n + i];
            overlap &= a[0] <= a[n] && b[0] <= b[n];
            if (k % 300 == 0)
                assert_int_equal(broad.starts[k / 300], count);
            if (overlap)
                assert_int_equal(broad.partners[count], k % 300);
            count += overlap;
        }
        assert_int_equal(broad.starts[300], count);
    }
    twill_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_hull_of_a_box_is_that_box),
        cmocka_unit_test(a_compound_has_the_mass_of_its_points),
        cmocka_unit_test(any_two_parts_give_their_distance_and_their_depth),
        cmocka_unit_test(a_cube_rests_on_all_its_corners),
        cmocka_unit_test(a_fast_part_meets_what_is_on_its_way_and_nothing_else),
        cmocka_unit_test(a_flat_mesh_has_no_seams_and_no_holes),
        cmocka_unit_test(every_kind_of_collider_is_met_where_it_is),
        cmocka_unit_test(a_cast_stops_where_a_ball_would_touch),
        cmocka_unit_test(the_broad_phase_finds_every_overlap_in_order),
    };
    memory = twill_heap(NULL, NULL);
    seed = 1;
    const int failures = cmocka_run_group_tests(tests, NULL, NULL);
    twill_heap_release(&memory);
    return failures;
}
