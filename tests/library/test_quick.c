/* Quick contact against theory: gaps, friction and weight, on every shape and on cloth. */
#include "support/swatch.h"

#include <string.h>

static swatch cloth, ground;

enum {
    ON_PLANE,
    ON_BOX,
    ON_HULL,
    ON_MESH,
    ON_QUICK_CLOTH,
    ON_EXACT_CLOTH,
    GROUNDS
};

#define CELL 0.03
#define MESH_GAP (0.001 + 0.3 * CELL * sqrt(2))

static void make_quick(swatch *s, bool self_contact) {
    s->settings.contact = TWILL_CONTACT_QUICK;
    s->settings.self_contact = self_contact;
}

/* Its top is at y = 0. NULL for cloth. */
static twill_collider *add_ground(twill_world *world, uint32_t kind) {
    static float corners[8][3];
    twill_collider_def def = swatch_shape(TWILL_SHAPE_PLANE);
    swatch_lay(&ground, 71, 15, V3(-0.21, 0, -0.21), V3(2.1, 0, 0), V3(0, 0, 0.42));
    for (uint32_t i = 0; i < 8; i++)
        memcpy(corners[i], (float[]){i & 1 ? 3 : -3, i & 2 ? -1 : 0, i & 4 ? 3 : -3},
               sizeof *corners);
    if (kind >= ON_QUICK_CLOTH) {
        ground.settings.self_contact = true;
        ground.settings.contact =
            kind == ON_QUICK_CLOTH ? TWILL_CONTACT_QUICK : TWILL_CONTACT_EXACT;
        swatch_place(world, &ground);
        swatch_pin(&ground, 0, ground.vertex_count);
        return NULL;
    }
    if (kind == ON_BOX)
        def = swatch_box(V3(0, -1, 0), V3(3, 1, 3));
    if (kind == ON_MESH)
        def = swatch_as_mesh(&ground);
    if (kind == ON_HULL) {
        def.shape = TWILL_SHAPE_HULL;
        def.positions = corners[0];
        def.vertex_count = 8;
    }
    return swatch_collider(world, def);
}

/* The cloth has 0.9 and the ground 0.4, so the pair has 0.6. */
static twill_world *slope(uint32_t kind, double angle, twill_collider **collider) {
    twill_world *world = swatch_world(V3(9.81 * sin(angle), -9.81 * cos(angle), 0));
    twill_collider *made = add_ground(world, kind);
    swatch_level(&cloth, 7, 6 * CELL,
                 kind >= ON_QUICK_CLOTH ? 0.027
                 : kind == ON_MESH      ? MESH_GAP
                                        : 0.001);
    cloth.fabric.friction = 0.9F;
    make_quick(&cloth, kind >= ON_QUICK_CLOTH);
    swatch_place(world, &cloth);
    if (collider)
        *collider = made;
    return world;
}

static void cloth_rests_at_the_stated_gap(void **state) {
    (void)state;
    for (uint32_t kind = 0; kind < GROUNDS; kind++) {
        twill_world *world = slope(kind, 0, NULL);
        swatch_throw(&cloth, V3(0, -3, 0));
        swatch_run(world, 90);
        const double cell = CELL * sqrt(sqrt(2));
        const double gap = kind == ON_MESH ? MESH_GAP : 0.001;
        assert_between(swatch_lowest(&cloth), kind >= ON_QUICK_CLOTH ? 0.5 * cell : 0.95 * gap, 1);
        assert_between(swatch_highest(&cloth), 0,
                       kind >= ON_QUICK_CLOTH ? 0.77 * cell : 1.05 * gap);
        assert_between(swatch_health(&cloth).max_speed, 0, 0.002);
        twill_world_destroy(world);
    }
}

static void nothing_creeps_below_the_angle(void **state) {
    (void)state;
    for (uint32_t kind = 0; kind < GROUNDS; kind++) {
        twill_world *world = slope(kind, atan(0.6) - (kind >= ON_QUICK_CLOTH ? 0.15 : 0.04), NULL);
        swatch_run(world, 60);
        const real start = swatch_center(&cloth).x;
        swatch_run(world, 120);
        const double most = kind >= ON_QUICK_CLOTH ? 2e-3 : 1e-4;
        assert_between(swatch_center(&cloth).x - start, -most, most);
        twill_world_destroy(world);
    }
}

/* Ellipsoids make a ply rough, so it slides more slowly, and is tried on a steeper slope. */
static void above_the_angle_it_slides_as_theory_says(void **state) {
    (void)state;
    for (uint32_t kind = 0; kind < GROUNDS; kind++) {
        const bool rough = kind >= ON_QUICK_CLOTH;
        const double angle = atan(0.6) + (rough ? 0.5 : 0.15);
        twill_world *world = slope(kind, angle, NULL);
        real at[3];
        for (uint32_t i = 0; i < 3; i++) {
            swatch_run(world, 12);
            at[i] = swatch_center(&cloth).x;
        }
        const double theory = 9.81 * (sin(angle) - 0.6 * cos(angle));
        assert_between((at[2] - 2 * at[1] + at[0]) * 25 / theory, rough ? 0.2 : 0.95,
                       rough ? 1.1 : 1.05);
        twill_world_destroy(world);
    }
}

static void the_ground_bears_the_weight(void **state) {
    (void)state;
    static twill_contact contacts[SWATCH_MOST];
    const double weight = 0.2 * 36 * CELL * CELL * 9.81;
    for (uint32_t kind = 0; kind < GROUNDS; kind++) {
        twill_collider *collider = NULL;
        twill_world *world = slope(kind, 0.2, &collider);
        swatch_run(world, 90);
        uint32_t count = 0;
        assert_done(
            twill_world_get_contacts(world, contacts, sizeof *contacts, SWATCH_MOST, &count, NULL));
        double upward = 0;
        for (uint32_t i = 0; i < count; i++) {
            assert_ptr_equal(contacts[i].collider, collider);
            assert_between(contacts[i].position[1], -1e-5, collider ? 1e-5 : 0.014);
            upward += contacts[i].force[1] * (contacts[i].cloth == cloth.cloth ? 1.0 : -1.0);
        }
        assert_int_equal(swatch_health(&cloth).contacts, count);
        assert_between(upward / (weight * cos(0.2)), 0.97, 1.03);
        float force[3];
        float torque[3];
        if (collider) {
            const vec3 center = swatch_center(&cloth);
            assert_done(twill_collider_get_force(collider, force, torque, NULL));
            assert_between(force[0] / (weight * sin(0.2)), 0.98, 1.02);
            assert_between(force[1] / (weight * cos(0.2)), -1.02, -0.98);
            assert_between(torque[2] - center.x * force[1], -1e-3 * weight, 1e-3 * weight);
        }
        twill_world_destroy(world);
    }
}

static void a_stiff_card_that_takes_the_levels_lands_and_rests(void **state) {
    (void)state;
    twill_world *world = swatch_world(V3(0, -9.81, 0));
    add_ground(world, ON_PLANE);
    swatch_level(&cloth, 13, 0.2, 0.05);
    cloth.fabric.bend[0] = cloth.fabric.bend[1] = 0.01F;
    cloth.settings.multilevel = TWILL_MULTILEVEL_ON;
    make_quick(&cloth, false);
    swatch_place(world, &cloth);
    swatch_run(world, 45);
    assert_true(swatch_health(&cloth).multilevel);
    assert_between(swatch_lowest(&cloth), 0.0008, 0.0012);
    assert_between(swatch_highest(&cloth), 0.0008, 0.0012);
    assert_between(swatch_health(&cloth).max_speed, 0, 0.004);
    twill_world_destroy(world);
}

/* Contact has no restitution, so the middle of a plate that lands on an edge only ever sinks. */
static void a_plate_that_lands_on_its_edge_does_not_bounce(void **state) {
    (void)state;
    static const float rigidities[] = {0.3F, 3, 100};
    for (uint32_t k = 0; k < 3; k++) {
        twill_world *world = swatch_world(V3(0, -9.81, 0));
        add_ground(world, ON_PLANE);
        swatch_lay(&cloth, 20, 20, V3(0, 0.3, 0), V3(0.4, 0, 0), V3(0, 0.19, 0.35));
        cloth.fabric.density = 1;
        cloth.fabric.bend[0] = cloth.fabric.bend[1] = rigidities[k];
        make_quick(&cloth, false);
        swatch_place(world, &cloth);
        real lowest = 1;
        for (uint32_t step = 0; step < 40; step++) {
            swatch_run(world, 1);
            lowest = real_min(swatch_center(&cloth).y, lowest);
            assert_between(swatch_center(&cloth).y - lowest, 0, 0.001);
        }
        assert_true(swatch_health(&cloth).multilevel);
        assert_between(swatch_highest(&cloth), 0.0005, 0.0015);
        twill_world_destroy(world);
    }
}

/* The tube's seam is sewn shut around a bar. */
static void a_seam_closes_and_holds(void **state) {
    (void)state;
    twill_world *world = swatch_world(V3(0, -9.81, 0));
    swatch_collider(world, swatch_capsule(V3(0, 0, -1), V3(0, 0, 1), 0.04));
    swatch_lay(&cloth, 21, 9, V3(-0.25, 0.05, -0.1), V3(0.5, 0, 0), V3(0, 0, 0.2));
    make_quick(&cloth, true);
    cloth.settings.linear_damping = 2;
    for (uint32_t row = 0; row < 9; row++)
        cloth.stitches[cloth.stitch_count++] =
            (twill_stitch){21 * row, 21 * row + 20, 21 * row + 20, 0};
    swatch_place(world, &cloth);
    swatch_run(world, 150);
    assert_between(swatch_health(&cloth).seam_gap, 0, 0.002);
    assert_between(swatch_highest(&cloth), 0.04, 0.06);
    assert_between(swatch_health(&cloth).max_strain, 0, 0.05);
    twill_world_destroy(world);
}

static void a_turning_table_carries_cloth_round(void **state) {
    (void)state;
    twill_world *world = swatch_world(V3(0, -9.81, 0));
    twill_collider *table = swatch_collider(world, swatch_box(V3(0, -0.1, 0), V3(1, 0.1, 1)));
    swatch_lay(&cloth, 5, 5, V3(0.2, 0.001, -0.05), V3(0.1, 0, 0), V3(0, 0, 0.1));
    make_quick(&cloth, false);
    cloth.settings.substeps = 4;
    swatch_place(world, &cloth);
    for (uint32_t step = 1; step <= 120; step++) {
        const double half = acos(0) / 2 * step * step / (120 * 120);
        const twill_transform turn = {{0, 0, 0}, {0, (float)sin(half), 0, (float)cos(half)}};
        assert_done(twill_collider_move(table, &turn, NULL));
        swatch_run(world, 1);
    }
    assert_between(vec3_length(vec3_sub(swatch_center(&cloth), V3(0, 0.001, -0.25))), 0, 0.002);
    twill_world_destroy(world);
}

/* Each is thinner than a cell, or has corners, and only vertices meet it. */
static void no_edge_cuts_into_a_ball_a_bar_or_a_box(void **state) {
    (void)state;
    for (uint32_t kind = 0; kind < 3; kind++) {
        twill_world *world = swatch_world(V3(0, -9.81, 0));
        twill_collider_def def = swatch_shape(TWILL_SHAPE_SPHERE);
        def.radius = 0.05F;
        swatch_ball(&ground, 8, 1);
        for (uint32_t i = 0; i < 3 * ground.vertex_count; i++) {
            const float along = ground.positions[i];
            ground.positions[i] = kind == 0   ? 0.05F * along
                                  : kind == 1 ? (i % 3 ? 0.008F : 0.5F) * along
                                              : fmaxf(fminf(along, 0.07F), -0.07F);
        }
        def = kind == 0   ? def
              : kind == 1 ? swatch_capsule(V3(-0.5, 0, 0), V3(0.5, 0, 0), 0.008)
                          : swatch_box(V3(0, 0, 0), V3(0.07, 0.07, 0.07));
        def.friction = 1;
        swatch_collider(world, def);
        swatch_level(&cloth, 14, 0.4, 0.12);
        make_quick(&cloth, false);
        cloth.settings.linear_damping = 2;
        swatch_place(world, &cloth);
        swatch_run(world, 120);
        assert_between(swatch_highest(&cloth), 0, 0.1);
        assert_int_equal(
            count_crossings(swatch_mesh(&cloth), (posed_mesh){ground.positions, ground.triangles,
                                                              ground.triangle_count}),
            0);
        twill_world_destroy(world);
    }
}

static void plies_that_meet_keep_their_momentum(void **state) {
    (void)state;
    twill_world *world = swatch_world(V3(0, 0, 0));
    swatch *both[2] = {&cloth, &ground};
    for (uint32_t k = 0; k < 2; k++) {
        swatch_level(both[k], 9, 0.24, 0.1 * k);
        make_quick(both[k], true);
        swatch_place(world, both[k]);
    }
    swatch_throw(&cloth, V3(0, 4, 0));
    swatch_run(world, 15);
    assert_between(swatch_center(&ground).y - swatch_center(&cloth).y, 0.01, 0.3);
    assert_between((swatch_center(&ground).y + swatch_center(&cloth).y) / 2, 0.05 + 0.45,
                   0.05 + 0.55);
    twill_world_destroy(world);
}

static void it_sleeps_until_a_collider_comes_or_goes(void **state) {
    (void)state;
    twill_collider *floor = NULL;
    twill_world *world = slope(ON_BOX, 0, &floor);
    twill_collider *bar = swatch_collider(world, swatch_capsule(V3(1, 0, -1), V3(1, 0, 1), 0.02));
    cloth.settings.sleep = true;
    assert_done(twill_cloth_set_settings(cloth.cloth, &cloth.settings, NULL));
    swatch_run(world, 60);
    swatch_move(bar, V3(-0.3, 0, 0));
    swatch_run(world, 1);
    float force[3];
    assert_done(twill_collider_get_force(floor, force, NULL, NULL));
    assert_true(twill_cloth_asleep(cloth.cloth) && force[1] < 0);
    swatch_move(bar, V3(-0.6, 0, 0));
    swatch_run(world, 1);
    swatch_move(bar, V3(-0.885, 0, 0));
    swatch_run(world, 1);
    assert_false(twill_cloth_asleep(cloth.cloth));
    twill_collider_destroy(bar);
    swatch_run(world, 180);
    assert_true(twill_cloth_asleep(cloth.cloth));
    twill_collider_destroy(floor);
    swatch_run(world, 10);
    assert_between(swatch_highest(&cloth), -1, -0.1);
    twill_world_destroy(world);
}

static void a_flap_that_swings_on_to_a_floor_lies_on_it(void **state) {
    (void)state;
    for (uint32_t round = 1; round <= 8; round++) {
        twill_world *world = swatch_world(V3(0, -9.81, 0));
        swatch_collider(world, swatch_shape(TWILL_SHAPE_PLANE));
        swatch_level(&cloth, 11, 0.5, 0.101);
        cloth.fabric.friction = 0.4F * (float)round;
        cloth.settings.linear_damping = 3;
        make_quick(&cloth, false);
        swatch_place(world, &cloth);
        swatch_pin(&cloth, 0, 77);
        swatch_run(world, 60);
        assert_between(swatch_lowest(&cloth), 0.0008, 0.0012);
        twill_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cloth_rests_at_the_stated_gap),
        cmocka_unit_test(nothing_creeps_below_the_angle),
        cmocka_unit_test(above_the_angle_it_slides_as_theory_says),
        cmocka_unit_test(the_ground_bears_the_weight),
        cmocka_unit_test(a_stiff_card_that_takes_the_levels_lands_and_rests),
        cmocka_unit_test(a_plate_that_lands_on_its_edge_does_not_bounce),
        cmocka_unit_test(a_seam_closes_and_holds),
        cmocka_unit_test(a_turning_table_carries_cloth_round),
        cmocka_unit_test(no_edge_cuts_into_a_ball_a_bar_or_a_box),
        cmocka_unit_test(plies_that_meet_keep_their_momentum),
        cmocka_unit_test(a_flap_that_swings_on_to_a_floor_lies_on_it),
        cmocka_unit_test(it_sleeps_until_a_collider_comes_or_goes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
