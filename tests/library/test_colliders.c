/* Cloth on each kind of collider. */
#include "support/swatch.h"

#include "base/error.h"
#include "collide/hull.h"

#include <string.h>

#define DOWN V3(0, -9.81, 0)
#define STILL V3(0, 0, 0)
#define SKIN 0.001 /* m, half of the default thickness */

static swatch cloth, other, mesh;

static const float slab_corners[] = {-1, 0,     -1, 1,  0,     -1, -1, 0,      1,
                                     1,  0,     1,  -1, -0.1F, -1, 1,  -0.1F,  -1,
                                     -1, -0.1F, 1,  1,  -0.1F, 1,  0,  -0.05F, 0};

/* Each has a flat top at y = 0. */
static twill_collider_def flat_shape(uint32_t which) {
    twill_collider_def def = swatch_shape(which == 0 ? TWILL_SHAPE_PLANE : TWILL_SHAPE_HULL);
    def.positions = slab_corners;
    def.vertex_count = 9;
    swatch_level(&mesh, which == 3 ? 2 : 30, which == 3 ? 2 : 0.5, 0);
    return which < 2    ? def
           : which == 2 ? swatch_box(V3(0, -0.002, 0), V3(1, 0.002, 1))
                        : swatch_as_mesh(&mesh);
}

static twill_collider *drop_on(twill_world *world, uint32_t shape, double speed) {
    twill_collider *floor = swatch_collider(world, flat_shape(shape));
    swatch_level(&cloth, 7, 0.3, 0.05);
    swatch_place(world, &cloth);
    swatch_throw(&cloth, V3(0, -speed, 0));
    return floor;
}

static void cloth_lands_without_a_bounce_and_rests_on_its_face(void **state) {
    (void)state;
    for (uint32_t i = 0; i < 10; i++) {
        twill_world *world = swatch_world(DOWN);
        twill_collider *floor = drop_on(world, i / 2, i % 2 ? 8 : 0);
        for (uint32_t step = 0; step < 50; step++) {
            swatch_run(world, 1);
            assert_between(swatch_lowest(&cloth), 0, 0.05);
        }
        assert_between(swatch_lowest(&cloth), 0.9 * SKIN, 1.1 * SKIN);
        assert_between(swatch_highest(&cloth), 0.9 * SKIN, 1.1 * SKIN);
        float force[3];
        assert_done(twill_collider_get_force(floor, force, NULL, NULL));
        assert_between(force[1] / (-0.2 * 0.09 * 9.81), 0.98, 1.02);
        twill_world_destroy(world);
    }
}

/* At the most it would go 5 m past in a step. */
static void fast_cloth_does_not_tunnel(void **state) {
    (void)state;
    for (uint32_t i = 0; i < 25; i++) {
        twill_world *world = swatch_world(DOWN);
        drop_on(world, i / 5, 60.0 * (i % 5 + 1));
        for (uint32_t step = 0; step < 2; step++) {
            swatch_run(world, 1);
            assert_between(swatch_lowest(&cloth), 0, 0.2);
        }
        twill_world_destroy(world);
    }
}

static void cloth_keeps_clear_of_a_tapered_capsule(void **state) {
    (void)state;
    twill_world *world = swatch_world(DOWN);
    twill_collider_def def = swatch_capsule(V3(-0.2, 0, 0), V3(0.2, 0, 0), 0.05);
    def.radius_b = 0.12F;
    def.friction = 2;
    swatch_collider(world, def);
    swatch_level(&cloth, 20, 0.5, 0.13);
    swatch_place(world, &cloth);
    swatch_run(world, 60);
    double least = 1;
    swatch_mesh(&cloth);
    for (uint32_t i = 0; i < cloth.vertex_count; i++) {
        for (uint32_t n = 0; n <= 400; n++) {
            vec3 out = vec3_sub(strided_get(cloth.positions, 0, i), V3(n / 1000.0 - 0.2, 0, 0));
            least = fmin(least, vec3_length(out) - (0.05 + 0.07 * n / 400));
        }
    }
    assert_between(least, 0.5 * SKIN, 1.1 * SKIN);
    twill_world_destroy(world);
}

static void triangles_do_not_cut_into_a_ball(void **state) {
    (void)state;
    twill_world *world = swatch_world(DOWN);
    twill_collider_def def = swatch_shape(TWILL_SHAPE_SPHERE);
    def.radius = 0.15F;
    swatch_collider(world, def);
    swatch_level(&cloth, 16, 0.5, 0.16);
    cloth.fabric.thickness = 0.0002F;
    swatch_place(world, &cloth);
    swatch_run(world, 60);
    swatch_ball(&mesh, 8, 0.15);
    assert_int_equal(count_crossings(swatch_mesh(&cloth), swatch_mesh(&mesh)), 0);
    assert_between(swatch_highest(&cloth), 0.15, 0.16);
    twill_world_destroy(world);
}

/* Each is thinner than the cloth's cells, and lies between its vertices. */
static twill_collider_def thin_shape(uint32_t which) {
    swatch_lay(&mesh, 2, 2, V3(0, 0, -1), V3(0, -1, 0), V3(0, 0, 2));
    const twill_collider_def shapes[] = {swatch_capsule(V3(0, -0.001, -1), V3(0, -0.001, 1), 0.001),
                                         swatch_box(V3(0, -0.002, 0), V3(0.002, 0.002, 1)),
                                         swatch_as_mesh(&mesh)};
    return shapes[which];
}

static void a_thin_collider_does_not_slip_between_vertices(void **state) {
    (void)state;
    for (uint32_t i = 0; i < 6; i++) {
        twill_world *world = swatch_world(DOWN);
        swatch_collider(world, thin_shape(i / 2));
        swatch_level(&cloth, 10, 0.6, 0.02);
        cloth.fabric.friction = 2;
        cloth.settings.linear_damping = 2;
        swatch_place(world, &cloth);
        swatch_throw(&cloth, V3(0, i % 2 ? -5 : 0, 0));
        swatch_run(world, 60);
        assert_between(swatch_highest(&cloth), 0, 0.06);
        twill_world_destroy(world);
    }
}

static void a_small_fast_ball_is_caught(void **state) {
    (void)state;
    for (uint32_t i = 0; i < 2; i++) {
        twill_world *world = swatch_world(STILL);
        twill_collider_def def = i ? swatch_ball(&mesh, 2, 0.01) : swatch_shape(TWILL_SHAPE_SPHERE);
        def.radius = 0.01F;
        def.friction = 2;
        def.transform = swatch_shift(V3(0.013, -0.05, 0.004));
        twill_collider *ball = swatch_collider(world, def);
        swatch_level(&cloth, 8, 0.5, 0);
        swatch_place(world, &cloth);
        for (uint32_t step = 1; step <= 6; step++) {
            swatch_move(ball, V3(0.013, 0.1 * step - 0.05, 0.004));
            swatch_run(world, 1);
        }
        assert_between(swatch_highest(&cloth), 0.555, 1);
        twill_world_destroy(world);
    }
}

static void cloth_that_starts_inside_is_eased_out(void **state) {
    (void)state;
    for (uint32_t i = 0; i < 4; i++) {
        twill_world *world = swatch_world(DOWN);
        twill_collider_def def = i < 2    ? flat_shape(i)
                                 : i == 2 ? swatch_shape(TWILL_SHAPE_SPHERE)
                                          : swatch_ball(&mesh, 8, 0.5);
        def.radius = 0.5F;
        def.transform = swatch_shift(V3(0, i < 2 ? 0 : -0.5, 0));
        swatch_collider(world, def);
        swatch_level(&cloth, 6, 0.08, -0.03);
        swatch_place(world, &cloth);
        for (uint32_t step = 0; step < 60; step++) {
            swatch_run(world, 1);
            assert_between(swatch_highest(&cloth), -0.03, 0.01);
        }
        assert_between(swatch_highest(&cloth), 0, 0.003);
        assert_between(swatch_lowest(&cloth), -0.012, 0.003);
        twill_world_destroy(world);
    }
}

static void a_mesh_that_faces_inward_holds_cloth_in(void **state) {
    (void)state;
    twill_world *world = swatch_world(DOWN);
    swatch_collider(world, swatch_ball(&mesh, 8, -0.3));
    swatch_level(&cloth, 8, 0.2, 0);
    swatch_place(world, &cloth);
    swatch_run(world, 60);
    assert_between(swatch_lowest(&cloth), -0.3, -0.27);
    twill_world_destroy(world);
}

static void nothing_passes_through_a_ball_that_swells_and_sways(void **state) {
    (void)state;
    for (uint32_t substeps = 0; substeps < 4; substeps += 3) {
        twill_world *world = swatch_world(DOWN);
        twill_collider_def def = swatch_ball(&mesh, 8, 0.1);
        def.friction = 2;
        twill_collider *ball = swatch_collider(world, def);
        swatch_level(&cloth, 16, 0.6, 0.11);
        cloth.settings.substeps = substeps;
        swatch_place(world, &cloth);
        for (uint32_t step = 1; step <= 60; step++) {
            swatch_ball(&mesh, 8, 0.1 + 0.001 * step);
            for (uint32_t i = 0; i < mesh.vertex_count; i++)
                mesh.positions[3 * i] += (float)(0.05 * (1 - cos(step / 8.0)));
            assert_done(twill_collider_deform(ball, mesh.positions, 0, NULL));
            swatch_run(world, 1);
            assert_int_equal(count_crossings(swatch_mesh(&cloth), swatch_mesh(&mesh)), 0);
        }
        assert_between(swatch_highest(&cloth), 0.159, 0.175);
        twill_world_destroy(world);
    }
}

static void contact_is_as_exact_far_from_the_origin(void **state) {
    (void)state;
    twill_world *world = swatch_world(V3(2, -9.81, 0));
    swatch_collider(world, swatch_shape(TWILL_SHAPE_PLANE));
    swatch_level(&cloth, 7, 0.3, 0.01);
    swatch_place(world, &cloth);
    twill_transform far_away = swatch_shift(V3(50000, 0, 0));
    assert_done(twill_cloth_teleport(cloth.cloth, &far_away, false, NULL));
    swatch_run(world, 60);
    assert_between(swatch_health(&cloth).max_speed, 0, 1e-3);
    assert_between(swatch_lowest(&cloth), 0.9 * SKIN, 1.1 * SKIN);
    twill_world_destroy(world);
}

static void layers_choose_and_colliders_come_and_go(void **state) {
    (void)state;
    twill_world *world = swatch_world(DOWN);
    twill_collider *shelves[300];
    for (uint32_t i = 0; i < 300; i++) {
        twill_collider_def def = swatch_box(V3(0, -0.02 * i - 0.005, 0), V3(1, 0.005, 1));
        def.layers = i == 0 ? 1 : 3;
        shelves[i] = swatch_collider(world, def);
    }
    swatch_level(&cloth, 4, 0.1, 0.005);
    swatch_place(world, &cloth);
    other = cloth;
    other.settings.layers = 2;
    swatch_place(world, &other);
    swatch_run(world, 20);
    assert_between(swatch_lowest(&cloth), 0, 0.002);
    assert_between(swatch_lowest(&other), -0.02, -0.018);
    twill_collider_destroy(shelves[0]);
    assert_done(twill_collider_set_layers(shelves[1], 1, NULL));
    swatch_run(world, 20);
    assert_between(swatch_lowest(&cloth), -0.02, -0.018);
    assert_between(swatch_lowest(&other), -0.04, -0.038);
    twill_world_destroy(world);
}

static void a_teleported_collider_sweeps_nothing(void **state) {
    (void)state;
    twill_world *world = swatch_world(STILL);
    twill_collider *board = swatch_collider(world, swatch_box(V3(0, -0.1, 0), V3(1, 0.01, 1)));
    swatch_level(&cloth, 4, 0.1, 0);
    swatch_place(world, &cloth);
    swatch_run(world, 2);
    twill_transform above = swatch_shift(V3(0, 0.2, 0));
    assert_done(twill_collider_teleport(board, &above, NULL));
    swatch_run(world, 2);
    assert_between(swatch_center(&cloth).y, -1e-6, 1e-6);
    swatch_move(board, STILL);
    swatch_run(world, 1);
    assert_between(swatch_highest(&cloth), -0.115, -0.11);
    twill_world_destroy(world);
}

static void force_torque_and_contacts_balance_the_weight(void **state) {
    (void)state;
    twill_world *world = swatch_world(DOWN);
    twill_collider_def def = swatch_box(V3(0, -0.1, 0), V3(2, 0.1, 2));
    def.transform = swatch_shift(V3(-0.5, 0, 0.25));
    twill_collider *table = swatch_collider(world, def);
    swatch_level(&cloth, 6, 0.5, SKIN);
    swatch_place(world, &cloth);
    swatch_run(world, 40);
    const double weight = 0.2 * 0.25 * 9.81;
    float force[3];
    float torque[3];
    assert_done(twill_collider_get_force(table, force, torque, NULL));
    assert_between(force[1] / weight, -1.01, -0.99);
    assert_between(torque[2] / weight, -0.505, -0.495);
    assert_between(torque[0] / weight, -0.255, -0.245);

    twill_contact contacts[40];
    uint32_t count = 0;
    assert_done(twill_world_get_contacts(world, NULL, 0, 0, &count, NULL));
    assert_int_equal(count, 36);
    assert_int_equal(swatch_health(&cloth).contacts, 36);
    assert_done(twill_world_get_contacts(world, contacts, sizeof *contacts, 40, &count, NULL));
    double sum = 0;
    for (const twill_contact *c = contacts; c < contacts + count; c++) {
        assert_true(c->cloth == cloth.cloth && c->collider == table && !c->other_cloth);
        vec3 above = vec3_sub(swatch_at(&cloth, c->vertex), strided_get(c->position, 0, 0));
        assert_between(vec3_length(vec3_sub(above, V3(0, SKIN, 0))), 0, 1e-5);
        assert_between(c->normal[1], 0.999, 1.001);
        sum += c->force[1];
    }
    assert_between(sum / weight, 0.99, 1.01);
    twill_collider_destroy(table);
    assert_done(twill_world_get_contacts(world, contacts, sizeof *contacts, 40, &count, NULL));
    assert_int_equal(count, 0);
    twill_world_destroy(world);
}

static void a_collider_wakes_the_cloth_that_it_reaches(void **state) {
    (void)state;
    twill_world *world = swatch_world(DOWN);
    twill_collider *floor = swatch_collider(world, swatch_shape(TWILL_SHAPE_PLANE));
    twill_collider *broom = swatch_collider(world, swatch_box(V3(-1, 0, 0), V3(0.1, 0.1, 1)));
    swatch_level(&cloth, 5, 0.2, SKIN);
    cloth.settings.sleep = true;
    swatch_place(world, &cloth);
    swatch_run(world, 120);
    swatch_move(broom, V3(0.7, 0, 0));
    swatch_run(world, 1);
    assert_true(swatch_health(&cloth).asleep);
    float force[3];
    assert_done(twill_collider_get_force(floor, force, NULL, NULL));
    assert_between(force[1] / (-0.2 * 0.04 * 9.81), 0.98, 1.02);
    swatch_move(broom, V3(0.81, 0, 0));
    swatch_run(world, 1);
    assert_between(swatch_at(&cloth, 0).x, -0.09, -0.08);
    swatch_run(world, 240);
    assert_true(swatch_health(&cloth).asleep);
    twill_collider_destroy(floor);
    swatch_run(world, 10);
    assert_between(swatch_lowest(&cloth), -1, -0.1);
    twill_world_destroy(world);
}

static void assert_refused(twill_world *world, twill_collider_def def, const char *cause) {
    twill_error error;
    twill_collider *collider = NULL;
    assert_int_equal(twill_collider_create(world, &def, &collider, &error), TWILL_INVALID_ARGUMENT);
    assert_null(collider);
    if (!strstr(error.message, cause))
        fail_msg("\"%s\" does not say \"%s\"", error.message, cause);
}

static void a_bad_collider_is_refused_with_its_cause(void **state) {
    (void)state;
    twill_world *world = swatch_world(DOWN);
    assert_refused(world, swatch_capsule(STILL, DOWN, -1), "radius");
    assert_refused(world, swatch_capsule(STILL, V3(0, NAN, 0), 1), "b is");
    assert_refused(world, swatch_box(STILL, V3(1, -1, 1)), "half_size");
    assert_refused(world, swatch_shape((twill_shape)6), "shape");
    assert_refused(world, swatch_shape(TWILL_SHAPE_HULL), "vertex_count");
    twill_collider_def def = swatch_shape(TWILL_SHAPE_PLANE);
    def.normal[1] = 0;
    assert_refused(world, def, "normal");
    swatch_lay(&mesh, 3, 3, STILL, V3(1, 0.3, 0.1), V3(0.2, 0.7, 1));
    def = swatch_as_mesh(&mesh);
    def.shape = TWILL_SHAPE_HULL;
    assert_refused(world, def, "one plane");
    def.friction = -1;
    assert_refused(world, def, "friction");
    twill_collider *sheet = swatch_collider(world, swatch_as_mesh(&mesh));
    mesh.triangles[4] = 9;
    assert_refused(world, swatch_as_mesh(&mesh), "triangles[4]");
    mesh.positions[7] = INFINITY;
    assert_refused(world, swatch_as_mesh(&mesh), "positions[2]");
    assert_int_equal(twill_collider_deform(sheet, mesh.positions, 0, NULL), TWILL_INVALID_ARGUMENT);
    twill_transform none = {{0, 0, 0}, {0, 0, 0, 0}};
    assert_int_equal(twill_collider_move(sheet, &none, NULL), TWILL_INVALID_ARGUMENT);
    twill_collider *floor = swatch_collider(world, swatch_shape(TWILL_SHAPE_PLANE));
    assert_int_equal(twill_collider_deform(floor, slab_corners, 0, NULL), TWILL_INVALID_ARGUMENT);
    swatch_run(world, 1);
    twill_world_destroy(world);
}

/* On a coarse lattice, many points coincide, line up or share a face. */
static void a_hull_holds_its_points_and_is_closed(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (uint32_t round = 0; round < 60; round++) {
        record points[200];
        for (uint32_t i = 0; i < 600; i++) {
            double value = swatch_random(&seed);
            ((real *)&points[i / 3])[i % 3] = (real)(round % 2 ? value : floor(value * 2));
        }
        heap all = twill_heap(NULL, NULL);
        hull made;
        assert_done(twill_hull_build(&all, points, 20 + 3 * round, &made));
        for (const record *f = made.faces; f < made.faces + made.face_count; f++)
            for (uint32_t i = 0; i < 20 + 3 * round; i++)
                assert_between(vec3_dot(record_xyz(*f), record_xyz(points[i])) - f->w, -10, 1e-4);
        vec3 area = STILL;
        for (const uint32_t *t = made.triangles; t < made.triangles + 3 * made.triangle_count;
             t += 3)
            for (uint32_t k = 0; k < 3; k++)
                area = vec3_add(
                    area, vec3_cross(record_xyz(points[t[k]]), record_xyz(points[t[(k + 1) % 3]])));
        assert_between(vec3_length(area), 0, 1e-4);
        assert_true(made.face_count >= 4);
        twill_heap_release(&all);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cloth_lands_without_a_bounce_and_rests_on_its_face),
        cmocka_unit_test(fast_cloth_does_not_tunnel),
        cmocka_unit_test(cloth_keeps_clear_of_a_tapered_capsule),
        cmocka_unit_test(triangles_do_not_cut_into_a_ball),
        cmocka_unit_test(a_thin_collider_does_not_slip_between_vertices),
        cmocka_unit_test(a_small_fast_ball_is_caught),
        cmocka_unit_test(cloth_that_starts_inside_is_eased_out),
        cmocka_unit_test(a_mesh_that_faces_inward_holds_cloth_in),
        cmocka_unit_test(nothing_passes_through_a_ball_that_swells_and_sways),
        cmocka_unit_test(contact_is_as_exact_far_from_the_origin),
        cmocka_unit_test(layers_choose_and_colliders_come_and_go),
        cmocka_unit_test(a_teleported_collider_sweeps_nothing),
        cmocka_unit_test(force_torque_and_contacts_balance_the_weight),
        cmocka_unit_test(a_collider_wakes_the_cloth_that_it_reaches),
        cmocka_unit_test(a_bad_collider_is_refused_with_its_cause),
        cmocka_unit_test(a_hull_holds_its_points_and_is_closed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
