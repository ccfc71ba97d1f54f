/* Coulomb's law, on colliders and on cloth. */
#include "support/swatch.h"

static swatch cloth, ground;

enum {
    ON_PLANE,
    ON_MESH,
    ON_CLOTH,
    GROUNDS
};

/* The cloth has 0.9 and the ground 0.4, so the pair has 0.6. */
static twill_world *slope(uint32_t kind, double angle) {
    twill_world *world = swatch_world(V3(9.81 * sin(angle), -9.81 * cos(angle), 0));
    swatch_lay(&ground, 60, 12, V3(-0.2, 0, -0.2), V3(2, 0, 0), V3(0, 0, 0.4));
    swatch_level(&cloth, 7, 0.17, kind == ON_CLOTH ? 0.002 : 0.001);
    cloth.fabric.friction = 0.9F;
    ground.settings.self_contact = cloth.settings.self_contact = kind == ON_CLOTH;
    if (kind == ON_CLOTH) {
        swatch_place(world, &ground);
        swatch_pin(&ground, 0, ground.vertex_count);
    } else {
        swatch_collider(world, kind == ON_MESH ? swatch_as_mesh(&ground)
                                               : swatch_shape(TWILL_SHAPE_PLANE));
    }
    swatch_place(world, &cloth);
    return world;
}

static void nothing_creeps_below_the_angle(void **state) {
    (void)state;
    for (uint32_t kind = 0; kind < GROUNDS; kind++) {
        twill_world *world = slope(kind, atan(0.6) - 0.04);
        swatch_run(world, 30);
        real start = swatch_center(&cloth).x;
        swatch_run(world, 120);
        assert_between(start, -1e-4, 3e-3);
        assert_between(swatch_center(&cloth).x - start, -1e-4, 1e-4);
        twill_world_destroy(world);
    }
}

static void above_the_angle_it_slides_as_theory_says(void **state) {
    (void)state;
    for (uint32_t kind = 0; kind < GROUNDS; kind++) {
        double angle = atan(0.6) + 0.15;
        twill_world *world = slope(kind, angle);
        real at[3];
        for (uint32_t i = 0; i < 3; i++) {
            swatch_run(world, 20);
            at[i] = swatch_center(&cloth).x;
        }
        double theory = 9.81 * (sin(angle) - 0.6 * cos(angle));
        assert_between((at[2] - 2 * at[1] + at[0]) * 9 / theory, 0.95, 1.05);
        twill_world_destroy(world);
    }
}

/* With a friction of 0.3, the capstan law lets a strip go once 32% of it hangs over an edge. The
 * rows are askew, since a whole row that lies along the edge can still catch. */
static void a_strip_slides_over_an_edge_only_if_enough_hangs(void **state) {
    (void)state;
    for (uint32_t round = 0; round < 6; round++) {
        const bool slides = round % 2;
        const double lying = 0.6 * (slides ? 0.43 : 0.82);
        twill_world *world = swatch_world(V3(0, -9.81, 0));
        twill_collider_def table = swatch_box(V3(-0.5, -0.5, 0), V3(0.5, 0.5, 0.5));
        table.friction = 0.3F;
        swatch_collider(world, table);
        swatch_lay(&cloth, 6, 26 + 3 * (round / 2), V3(-lying, 0.002, 0), V3(0.02, 0, 0.1),
                   V3(0.6, 0, 0));
        cloth.fabric.friction = 0.3F;
        cloth.fabric.bend[0] = cloth.fabric.bend[1] = 1e-6F;
        cloth.settings.linear_damping = 2;
        swatch_place(world, &cloth);
        swatch_pin(&cloth, 0, 6);
        swatch_run(world, 150);
        assert_done(twill_cloth_unpin(cloth.cloth, (const uint32_t[]){0, 1, 2, 3, 4, 5}, 6, NULL));
        swatch_run(world, 120);
        if (slides)
            assert_between(swatch_highest(&cloth), -20, -0.01);
        else
            assert_between(swatch_at(&cloth, 0).x + (real)lying, -0.002, 0.02); /* a cell */
        twill_world_destroy(world);
    }
}

static void a_turning_table_carries_cloth_round(void **state) {
    (void)state;
    twill_world *world = swatch_world(V3(0, -9.81, 0));
    twill_collider *table = swatch_collider(world, swatch_box(V3(0, -0.1, 0), V3(1, 0.1, 1)));
    swatch_lay(&cloth, 5, 5, V3(0.2, 0.001, -0.05), V3(0.1, 0, 0), V3(0, 0, 0.1));
    swatch_place(world, &cloth);
    for (uint32_t step = 1; step <= 120; step++) {
        double half = acos(0) / 2 * step * step / (120 * 120);
        twill_transform turn = {{0, 0, 0}, {0, (float)sin(half), 0, (float)cos(half)}};
        assert_done(twill_collider_move(table, &turn, NULL));
        swatch_run(world, 1);
    }
    assert_between(vec3_length(vec3_sub(swatch_center(&cloth), V3(0, 0.001, -0.25))), 0, 5e-4);
    twill_world_destroy(world);
}

static void move_jaws(twill_collider *const jaws[2], double opening, double height) {
    swatch_move(jaws[0], V3(0, height + opening / 2, 0));
    swatch_move(jaws[1], V3(0, height - opening / 2, 0));
}

/* The jaws are 4 cm square, and close to 2 mm on a corner of a 4 mm towel. */
static void two_boxes_lift_a_towel_by_its_corner_and_drop_it(void **state) {
    (void)state;
    twill_world *world = swatch_world(V3(0, -9.81, 0));
    twill_collider_def def = swatch_shape(TWILL_SHAPE_PLANE);
    def.center[1] = -0.002F;
    swatch_collider(world, def);
    twill_collider *jaws[2];
    for (uint32_t i = 0; i < 2; i++) {
        def = swatch_box(V3(0.01, i ? -0.005 : 0.005, 0.01), V3(0.02, 0.005, 0.02));
        def.friction = 0.8F;
        def.transform = swatch_shift(V3(0, i ? -0.005 : 0.005, 0));
        jaws[i] = swatch_collider(world, def);
    }
    swatch_lay(&cloth, 24, 17, V3(0, 0, 0), V3(0.5, 0, 0), V3(0, 0, 0.35));
    cloth.fabric.density = 0.45F;
    cloth.fabric.thickness = 0.004F;
    cloth.fabric.friction = 0.8F;
    swatch_place(world, &cloth);
    for (uint32_t step = 1; step <= 20; step++) {
        move_jaws(jaws, 0.01 - 0.0004 * step, 0);
        swatch_run(world, 1);
    }
    vec3 held = swatch_at(&cloth, 0);
    for (uint32_t step = 1; step <= 300; step++) {
        double height = step < 120 ? 0.4 * (1 - cos(acos(-1) * step / 120)) : 0.8;
        move_jaws(jaws, 0.002, height);
        swatch_run(world, 1);
        assert_between(
            vec3_length(vec3_sub(swatch_at(&cloth, 0), vec3_add(held, V3(0, height, 0)))), 0, 1e-3);
    }
    assert_between(swatch_lowest(&cloth), 0.1, 0.3);
    for (uint32_t step = 1; step <= 90; step++) {
        move_jaws(jaws, 0.002 + 0.0003 * step, 0.8);
        swatch_run(world, 1);
    }
    assert_between(swatch_highest(&cloth), 0, 0.3);
    twill_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nothing_creeps_below_the_angle),
        cmocka_unit_test(above_the_angle_it_slides_as_theory_says),
        cmocka_unit_test(a_strip_slides_over_an_edge_only_if_enough_hangs),
        cmocka_unit_test(a_turning_table_carries_cloth_round),
        cmocka_unit_test(two_boxes_lift_a_towel_by_its_corner_and_drop_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
