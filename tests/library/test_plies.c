/* Cloth on cloth. */
#include "support/swatch.h"

#include "base/error.h"

#define DOWN V3(0, -9.81, 0)
#define STILL V3(0, 0, 0)

static swatch cloths[6];

static void place_touching(twill_world *world, swatch *s) {
    s->settings.self_contact = true;
    swatch_place(world, s);
}

static void assert_nothing_crosses(uint32_t count) {
    for (uint32_t i = 0; i < count * count; i++)
        assert_int_equal(
            count_crossings(swatch_mesh(&cloths[i / count]), swatch_mesh(&cloths[i % count])), 0);
}

static vec3 random_direction(uint64_t *seed) {
    vec3 v;
    v.x = (real)swatch_random(seed);
    v.y = (real)swatch_random(seed);
    v.z = (real)swatch_random(seed);
    return vec3_unit(v);
}

static void random_drops_never_cross(void **state) {
    (void)state;
    for (uint64_t round = 0; round < 6; round++) {
        uint64_t seed = round;
        twill_world *world = swatch_world(DOWN);
        swatch_collider(world, swatch_shape(TWILL_SHAPE_PLANE));
        for (uint32_t i = 0; i < 2; i++) {
            vec3 across = vec3_scale(REAL(0.3), random_direction(&seed));
            vec3 along =
                vec3_scale(REAL(0.3), vec3_unit(vec3_cross(across, random_direction(&seed))));
            vec3 corner = vec3_step(V3(0, 0.25 + 0.45 * i, 0), -0.5F, vec3_add(across, along));
            swatch_lay(&cloths[i], 12, 12, corner, across, along);
            cloths[i].fabric.thickness = (float)(0.0031 + 0.003 * swatch_random(&seed));
            cloths[i].fabric.bend[0] = cloths[i].fabric.bend[1] = 1e-6F;
            cloths[i].settings.quality = round % 2 ? TWILL_QUALITY_FAST : TWILL_QUALITY_DEFAULT;
            place_touching(world, &cloths[i]);
            swatch_throw(&cloths[i], V3(0, -2.0 * (double)round * i, 0));
        }
        for (uint32_t step = 0; step < 45; step++) {
            swatch_run(world, 1);
            assert_nothing_crosses(2);
        }
        assert_between(swatch_highest(&cloths[1]), 0, 0.15);
        twill_world_destroy(world);
    }
}

/* It falls edge first, so it buckles into creases as small as its cells. */
static void a_pile_of_thin_cloth_neither_crosses_nor_snags(void **state) {
    (void)state;
    for (uint64_t round = 0; round < 3; round++) {
        uint64_t seed = round;
        uint32_t side = 14 + 2 * (uint32_t)round;
        twill_world *world = swatch_world(DOWN);
        swatch_collider(world, swatch_shape(TWILL_SHAPE_PLANE));
        swatch_lay(cloths, side, side, V3(0, 0.05, 0), V3(0.5, 0, 0), V3(0, 0.5, 0));
        for (size_t i = 0; i < cloths->vertex_count; i++)
            cloths->positions[3 * i + 2] = (float)(0.01 * sin(21.0 * cloths->positions[3 * i + 1]) +
                                                   0.001 * swatch_random(&seed));
        cloths->fabric.thickness = 0.0002F;
        place_touching(world, cloths);
        for (uint32_t step = 0; step < 70; step++) {
            swatch_run(world, 1);
            assert_nothing_crosses(1);
        }
        assert_between(swatch_health(cloths).mean_strain, 0, 0.005);
        twill_world_destroy(world);
    }
}

/* One that is all but still is not searched in every substep, so its moves must add up. */
static void a_ply_that_creeps_up_to_another_is_stopped(void **state) {
    (void)state;
    twill_world *world = swatch_world(STILL);
    for (uint32_t i = 0; i < 2; i++) {
        swatch_level(&cloths[i], 8 + i, i ? 0.2 : 0.3, 0.01 * i);
        place_touching(world, &cloths[i]);
    }
    swatch_pin(&cloths[0], 0, 64);
    swatch_throw(&cloths[1], V3(0, -0.006, 0));
    swatch_run(world, 120);
    assert_between(swatch_lowest(&cloths[1]), 0.0018, 0.003);
    twill_world_destroy(world);
}

static void a_hard_hit_takes_more_substeps_and_the_guard_is_counted(void **state) {
    (void)state;
    twill_world *world = swatch_world(STILL);
    for (uint32_t i = 0; i < 2; i++) {
        swatch_level(&cloths[i], 12 + i, i ? 0.2 : 0.3, 0.1 * i);
        place_touching(world, &cloths[i]);
    }
    swatch_pin(&cloths[0], 0, 144);
    swatch_throw(&cloths[1], V3(0, -40, 0));
    swatch_run(world, 1);
    twill_health hit = swatch_health(&cloths[1]);
    assert_true(hit.guarded_moves + swatch_health(&cloths[0]).guarded_moves > 0);
    swatch_run(world, 1);
    assert_true(swatch_health(&cloths[1]).substeps > hit.substeps);
    assert_between(swatch_lowest(&cloths[1]), 0, 1);
    twill_world_destroy(world);
}

/* The ends come nearer as it winds up, as they would in the hand. */
static void a_ribbon_twisted_ten_turns_never_crosses(void **state) {
    (void)state;
    twill_world *world = swatch_world(STILL);
    swatch *ribbon = cloths;
    swatch_lay(ribbon, 6, 100, V3(-0.025, 0, 0), V3(0.05, 0, 0), V3(0, 0, 1));
    ribbon->fabric.stretch[0] = ribbon->fabric.stretch[1] = 200;
    place_touching(world, ribbon);
    swatch_pin(ribbon, 0, 6);
    swatch_pin(ribbon, 594, 6);
    const uint32_t end[6] = {594, 595, 596, 597, 598, 599};
    for (uint32_t step = 1; step <= 240; step++) {
        double angle = 20 * acos(-1) * step / 240;
        float goals[18];
        for (uint32_t i = 0; i < 6; i++)
            strided_set(goals, 0, i,
                        V3((0.01 * i - 0.025) * cos(angle), (0.01 * i - 0.025) * sin(angle),
                           1 - 0.0003 * step));
        assert_done(twill_cloth_move_pins(ribbon->cloth, end, goals, 0, 6, NULL));
        swatch_run(world, 1);
        if (step % 4 == 0)
            assert_nothing_crosses(1);
    }
    assert_true(swatch_health(ribbon).contacts > 50);
    twill_world_destroy(world);
}

static void a_fast_hit_on_a_hanging_sheet_never_crosses(void **state) {
    (void)state;
    for (uint32_t speed = 5; speed <= 125; speed *= 5) {
        twill_world *world = swatch_world(DOWN);
        swatch_lay(&cloths[0], 14, 14, V3(-0.3, 0.3, 0), V3(0.6, 0, 0), V3(0, -0.6, 0));
        place_touching(world, &cloths[0]);
        swatch_pin(&cloths[0], 0, 14);
        swatch_lay(&cloths[1], 7, 7, V3(-0.08, -0.1, -0.15), V3(0.2, 0.02, 0.05), V3(0, 0.2, 0.03));
        place_touching(world, &cloths[1]);
        swatch_throw(&cloths[1], V3(0, 0, speed));
        real farthest = 0;
        for (uint32_t step = 0; step < 15; step++) {
            swatch_run(world, 1);
            assert_nothing_crosses(2);
            farthest = real_max(farthest, swatch_center(&cloths[0]).z);
        }
        assert_between(farthest, 0.03, 0.6);
        twill_world_destroy(world);
    }
}

static void a_stack_rests_at_its_thickness(void **state) {
    (void)state;
    twill_world *world = swatch_world(DOWN);
    twill_collider *floor = swatch_collider(world, swatch_shape(TWILL_SHAPE_PLANE));
    for (uint32_t i = 0; i < 6; i++) {
        swatch_level(&cloths[i], 6 + i % 3, 0.2, 0.01 + 0.004 * i);
        place_touching(world, &cloths[i]);
    }
    swatch_run(world, 60);
    for (uint32_t i = 0; i < 6; i++) {
        assert_between(swatch_center(&cloths[i]).y / (0.001 + 0.002 * i), 0.95, 1.05);
        assert_between(swatch_health(&cloths[i]).max_speed, 0, 0.003);
    }
    float force[3];
    assert_done(twill_collider_get_force(floor, force, NULL, NULL));
    assert_between(force[1] / (-6 * 0.2 * 0.04 * 9.81), 0.97, 1.03);
    twill_cloth_destroy(cloths[2].cloth);
    swatch_run(world, 30);
    assert_between(swatch_center(&cloths[5]).y, 0.0085, 0.0095);
    twill_world_destroy(world);
}

/* Where one ply overhangs another, a few rows bear many particles. */
static void coarse_squares_that_lie_askew_come_to_rest(void **state) {
    (void)state;
    for (uint32_t side = 8; side <= 11; side++) {
        twill_world *world = swatch_world(DOWN);
        swatch_collider(world, swatch_shape(TWILL_SHAPE_PLANE));
        for (uint32_t i = 0; i < 3; i++) {
            const double turn = 0.35 * i;
            swatch_lay(&cloths[i], side, side, V3(0.02 * i, 0.02 + 0.02 * i, 0),
                       V3(0.3 * cos(turn), 0, -0.3 * sin(turn)),
                       V3(0.3 * sin(turn), 0, 0.3 * cos(turn)));
            assert_done(twill_fabric_preset(&cloths[i].fabric, "cotton", NULL));
            place_touching(world, &cloths[i]);
        }
        swatch_run(world, 360);
        for (uint32_t step = 0; step < 20; step++) {
            swatch_run(world, 1);
            assert_between(swatch_health(&cloths[2]).max_speed, 0, 0.004);
        }
        twill_world_destroy(world);
    }
}

static void plies_that_fly_together_are_not_slowed(void **state) {
    (void)state;
    twill_world *world = swatch_world(STILL);
    for (uint32_t i = 0; i < 2; i++) {
        swatch_level(&cloths[i], 8 + i, 0.2, 0.002 * i);
        place_touching(world, &cloths[i]);
        swatch_throw(&cloths[i], V3(30, 40, 0));
    }
    swatch_run(world, 30);
    for (uint32_t i = 0; i < 2; i++) {
        assert_between(vec3_length(vec3_sub(swatch_center(&cloths[i]), V3(15, 20, 0))), 0, 0.01);
        assert_int_equal(swatch_health(&cloths[i]).guarded_moves, 0);
    }
    twill_world_destroy(world);
}

static void cloths_on_other_layers_pass(void **state) {
    (void)state;
    twill_world *world = swatch_world(DOWN);
    for (uint32_t i = 0; i < 3; i++) {
        swatch_level(&cloths[i], 5, i ? 0.2 : 0.4, 0.02 * i);
        cloths[i].settings.layers = i == 1 ? 2 : 1;
        place_touching(world, &cloths[i]);
    }
    swatch_pin(&cloths[0], 0, 25);
    swatch_run(world, 20);
    assert_between(swatch_highest(&cloths[1]), -1, -0.4);
    assert_between(swatch_lowest(&cloths[2]), 0.0018, 0.0022);
    twill_contact contact;
    uint32_t count = 0;
    assert_done(twill_world_get_contacts(world, &contact, sizeof contact, 1, &count, NULL));
    assert_true(count > 0 && !contact.collider && contact.other_cloth != contact.cloth);
    assert_true(contact.other_cloth == cloths[0].cloth || contact.other_cloth == cloths[2].cloth);
    twill_world_destroy(world);
}

static void a_crossed_start_is_reported_and_comes_apart_calmly(void **state) {
    (void)state;
    twill_world *world = swatch_world(STILL);
    swatch_level(cloths, 9, 0.3, 0);
    swatch_extend(cloths, 8, 8, V3(-0.1, -0.04, -0.11), V3(0.2, 0.09, 0), V3(0, 0, 0.2));
    cloths->settings.linear_damping = 5;
    place_touching(world, cloths);
    swatch_run(world, 1);
    const twill_health first = swatch_health(cloths);
    assert_true(first.crossings > 0 && first.warnings & TWILL_WARNING_CROSSED);
    for (uint32_t step = 0; step < 150; step++) {
        swatch_run(world, 1);
        assert_between(swatch_health(cloths).mean_speed, 0, 0.3);
    }
    assert_nothing_crosses(1);
    assert_int_equal(swatch_health(cloths).warnings & TWILL_WARNING_CROSSED, 0);
    assert_between(swatch_health(cloths).max_speed, 0, 0.01);
    twill_world_destroy(world);
}

static void a_crowded_start_is_calm_and_reported(void **state) {
    (void)state;
    twill_world *world = swatch_world(DOWN);
    swatch_collider(world, swatch_shape(TWILL_SHAPE_PLANE));
    for (uint32_t i = 0; i < 3; i++) {
        swatch_level(&cloths[i], 6 + i, 0.2, 0.001 + 0.0002 * i);
        place_touching(world, &cloths[i]);
    }
    for (uint32_t step = 0; step < 60; step++) {
        swatch_run(world, 1);
        assert_between(swatch_highest(&cloths[2]), 0.001, 0.008);
    }
    assert_int_equal(swatch_health(&cloths[2]).warnings, TWILL_WARNING_CROWDED);
    assert_between(swatch_center(&cloths[2]).y, 0.0047, 0.0053);
    twill_world_destroy(world);
}

static void cloth_thicker_than_its_cells_lies_flat(void **state) {
    (void)state;
    twill_world *world = swatch_world(STILL);
    swatch_level(cloths, 12, 0.1, 0);
    cloths->fabric.thickness = 0.02F;
    place_touching(world, cloths);
    swatch_run(world, 10);
    twill_health health = swatch_health(cloths);
    assert_int_equal(health.contacts + health.warnings, 0);
    assert_between(health.max_speed, 0, 1e-4);
    twill_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_drops_never_cross),
        cmocka_unit_test(a_pile_of_thin_cloth_neither_crosses_nor_snags),
        cmocka_unit_test(a_ply_that_creeps_up_to_another_is_stopped),
        cmocka_unit_test(a_hard_hit_takes_more_substeps_and_the_guard_is_counted),
        cmocka_unit_test(a_ribbon_twisted_ten_turns_never_crosses),
        cmocka_unit_test(a_fast_hit_on_a_hanging_sheet_never_crosses),
        cmocka_unit_test(a_stack_rests_at_its_thickness),
        cmocka_unit_test(coarse_squares_that_lie_askew_come_to_rest),
        cmocka_unit_test(plies_that_fly_together_are_not_slowed),
        cmocka_unit_test(cloths_on_other_layers_pass),
        cmocka_unit_test(a_crossed_start_is_reported_and_comes_apart_calmly),
        cmocka_unit_test(a_crowded_start_is_calm_and_reported),
        cmocka_unit_test(cloth_thicker_than_its_cells_lies_flat),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
