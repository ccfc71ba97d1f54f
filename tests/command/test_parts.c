#include "cli/base/message.h"
#include "cli/lab/lab.h"
#include "cli/render/palette.h"
#include "cli/render/surface.h"
#include "cli/verify.h"
#include "scene/mesh/rig.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#undef fail /* cmocka has its own */
#include <cmocka.h>

static vec3 random_vector(uint32_t *seed) {
    *seed += 3;
    return (vec3){scatter(*seed), scatter(*seed + 1), scatter(*seed + 2)};
}

static void sines_match_libm(void **state) {
    (void)state;
    for (uint32_t i = 0; i < 1000; i++) {
        double turns = 5 * scatter(i);
        assert_true(fabs(sin_turns(turns) - sin(2 * PI * turns)) < 1e-13);
        assert_true(fabs(cos_turns(turns) - cos(2 * PI * turns)) < 1e-13);
    }
}

static void slerp_turns_at_a_steady_rate(void **state) {
    (void)state;
    for (uint32_t seed = 0; seed < 3000;) {
        vec3 axis = unit(random_vector(&seed));
        vec3 r = random_vector(&seed);
        double t = fabs(r.z);
        quat mixed = slerp(turn_about(axis, r.x), turn_about(axis, r.x + 0.49 * r.y), t);
        quat wanted = turn_about(axis, r.x + 0.49 * r.y * t);
        assert_true(norm(sub(rotate(mixed, across(axis)), rotate(wanted, across(axis)))) < 1e-9);
    }
}

static void a_split_transform_rebuilds_it(void **state) {
    (void)state;
    for (uint32_t seed = 0; seed < 3000;) {
        quat q = turn_about(unit(random_vector(&seed)), scatter(seed + 9999));
        vec3 size = random_vector(&seed); /* a negative side mirrors it */
        affine m = {rotate(q, (vec3){size.x, 0, 0}), rotate(q, (vec3){0, size.y, 0}),
                    rotate(q, (vec3){0, 0, size.z}), random_vector(&seed)};
        vec3 scale;
        rigid pose = affine_split(m, &scale);
        vec3 rebuilt = transform(pose, (vec3){scale.x, 2 * scale.y, 3 * scale.z});
        assert_true(norm(sub(rebuilt, affine_point(m, (vec3){1, 2, 3}))) < 1e-12);
    }
}

/* Triangles that all face one way and add up to the outline's area cannot overlap or spill. */
static void check_tiling(const float *positions, uint32_t count, vec3 normal) {
    uint32_t vertices[64];
    uint32_t corners[3 * 64];
    double area = 0;
    for (uint32_t i = 0; i < count; i++) {
        vertices[i] = i;
        area += dot(cross(load3(positions, i), load3(positions, (i + 1) % count)), normal);
    }
    assert_true(polygon_split(command_context(), positions, vertices, count, corners));
    for (size_t t = 0; t + 2 < count; t++) {
        double piece = dot(area_vector(positions, &corners[3 * t]), normal);
        assert_true(piece > 0);
        area -= piece;
    }
    assert_true(fabs(area) < 1e-5);
}

static void polygons_are_tiled(void **state) {
    (void)state;
    float positions[3 * 64];
    for (uint32_t seed = 0, round = 0; round < 300; round++) {
        uint32_t count = 4 + round % 60;
        vec3 normal = unit(random_vector(&seed));
        for (uint32_t i = 0; i < count; i++) {
            vec3 spoke = rotate(turn_about(normal, (double)i / count), across(normal));
            store3(positions, i, mul(spoke, 1 + 0.8 * scatter(seed++)));
        }
        check_tiling(positions, count, normal);
    }
    const float with_straight_corners[] = {0, 0, 0, 1, 0, 0, 2, 0, 0, 2, 1, 0, 2, 2, 0, 0, 2, 0};
    check_tiling(with_straight_corners, 6, (vec3){0, 0, 1});
    const float comb[] = {0, 0, 0, 3, 0, 0, 3, 2, 0, 2, 2, 0, 2, 1, 0, 1, 1, 0, 1, 2, 0, 0, 2, 0};
    check_tiling(comb, 8, (vec3){0, 0, 1});
}

static void mixed_winding_follows_the_majority(void **state) {
    (void)state;
    pool memory = pool_in(command_context());
    mesh *disc = mesh_disc(&memory, 1, 6);
    for (size_t t = 0; t < disc->triangle_count; t += 3) {
        uint32_t swapped = disc->triangles[3 * t];
        disc->triangles[3 * t] = disc->triangles[3 * t + 1];
        disc->triangles[3 * t + 1] = swapped;
    }
    surface face = {.vertex_count = disc->vertex_count,
                    .triangle_count = disc->triangle_count,
                    .positions = disc->positions};
    surface_connect(&memory, &face, disc->triangles);
    double area = 0;
    for (size_t t = 0; t < face.triangle_count; t++) {
        area += area_vector(face.positions, &face.triangles[3 * t]).y / 2;
    }
    assert_true(fabs(area - 18 * sin(2 * PI / 36)) < 1e-6); /* a regular polygon of 36 sides */
    pool_free(&memory);
}

static void a_palette_keeps_ramps_close(void **state) {
    (void)state;
    uint8_t pixels[3 * 512];
    uint8_t indices[512];
    for (int i = 0; i < 512; i++) {
        pixels[3 * i] = (uint8_t)(i % 256);
        pixels[3 * i + 1] = (uint8_t)(i < 256 ? i : i % 256 / 3);
        pixels[3 * i + 2] = (uint8_t)(i < 256 ? i : 0);
    }
    pool memory = pool_in(command_context());
    palette table = palette_create(&memory);
    palette_learn(&table, pixels, 512);
    palette_choose(&table);
    palette_map(&table, pixels, 512, indices);
    for (int i = 0; i < 3 * 512; i++) {
        assert_in_range(table.colors[3 * indices[i / 3] + i % 3] - pixels[i] + 4, 0, 8);
    }
    pool_free(&memory);
}

static void the_elastica_meets_known_answers(void **state) {
    (void)state;
    /* Beam theory for a light load: the tip drops by load / 8. */
    assert_true(fabs(elastica_drop_over_reach(0.01) / (0.01 / 8) - 1) < 1e-4);
    /* From SciPy's solve_bvp on the same equation, to a tolerance of 1e-8. */
    const double answers[][2] = {{2, 0.24667321}, {8, 0.88433027}, {50, 3.70556099}};
    for (int i = 0; i < 3; i++) {
        assert_true(fabs(elastica_drop_over_reach(answers[i][0]) / answers[i][1] - 1) < 1e-4);
        assert_true(fabs(elastica_load(answers[i][1]) / answers[i][0] - 1) < 1e-4);
    }
}

static void folds_are_counted_and_ripples_are_not(void **state) {
    (void)state;
    double radii[360];
    for (uint32_t folds = 0; folds < 12; folds++) {
        for (uint32_t i = 0; i < 360; i++) {
            radii[i] = 0.12 + 0.02 * sin_turns(folds * (i + 17) / 360.0) + 0.001 * scatter(i);
        }
        assert_int_equal(count_folds(radii, 360, 0.003), folds);
    }
}

static void verify_names_the_first_difference(void **state) {
    (void)state;
    twill_scene *runs[2];
    twill_scene_def def;
    twill_scene_defaults(&def, sizeof def);
    def.path = verify_case_name(0);
    for (int i = 0; i < 2; i++) {
        assert_int_equal(scene_build(&def, verify_case_build, &(uint32_t){0}, &runs[i], NULL),
                         TWILL_OK);
        assert_true(twill_scene_step(runs[i], 1, NULL) == TWILL_OK && read_positions(runs[i]));
    }
    assert_true(verify_agreement(&runs[0]->sim, &runs[1]->sim));
    float *positions = runs[1]->sim.positions;
    positions[3 * 41 + 1] = nextafterf(positions[3 * 41 + 1], 1);
    positions[3 * 99] = 0;
    assert_false(verify_agreement(&runs[0]->sim, &runs[1]->sim));
    assert_non_null(strstr(failure_text(), "frame 1, cloth 0, vertex 41: its y"));
    twill_scene_destroy(runs[0]);
    twill_scene_destroy(runs[1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(sines_match_libm),
                                       cmocka_unit_test(slerp_turns_at_a_steady_rate),
                                       cmocka_unit_test(a_split_transform_rebuilds_it),
                                       cmocka_unit_test(polygons_are_tiled),
                                       cmocka_unit_test(mixed_winding_follows_the_majority),
                                       cmocka_unit_test(a_palette_keeps_ramps_close),
                                       cmocka_unit_test(the_elastica_meets_known_answers),
                                       cmocka_unit_test(folds_are_counted_and_ripples_are_not),
                                       cmocka_unit_test(verify_names_the_first_difference)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
