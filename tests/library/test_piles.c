/* Stacks, columns and heaps come to rest, and only walls take their momentum. */
#include "support/rigid.h"

/* Cubes, each a little off the one below. The last has the mass `top`. */
static void check_stack(uint32_t n, uint32_t count, float side, float top) {
    twill_world *world = rigid_floored(n, 0.6F);
    const twill_body *last = NULL;
    uint64_t seed = n;
    for (uint32_t k = 0; k < count; k++) {
        sketch s = rigid_cube(side, VN(0));
        for (uint32_t i = 0; i < n; i++)
            s.state.position[i] = side * (float)(i == 1 ? k + 0.5 : 0.02 * swatch_random(&seed));
        s.mass = k + 1 == count ? top : 1;
        last = rigid_add(world, s);
    }
    twill_body_state moved = rigid_state(last);
    swatch_run(world, 300);
    for (uint32_t i = 0; i < n; i++)
        moved.position[i] -= rigid_state(last).position[i];
    assert_between(rigid_length(moved.position, n) / ((float)count * side), 0, 0.005);
    assert_between(rigid_fastest(world), 0, 0.005);
    twill_world_destroy(world);
}

static void stacks_stand(void **state) {
    (void)state;
    check_stack(2, 20, 1, 1);
    check_stack(3, 20, 1, 1);
    check_stack(4, 10, 1, 1);
    check_stack(3, 8, 0.04F, 1);
}

static void light_cubes_bear_a_heavy_one(void **state) {
    (void)state;
    for (uint32_t n = 2; n <= 5; n++)
        check_stack(n, 3, 1, 1000);
}

enum {
    BALLS = 128
};

static twill_body *add_column(twill_world *world, float speed) {
    twill_body *top = NULL;
    for (uint32_t k = 0; k < BALLS; k++) {
        sketch s = rigid_ball(0.05F, VN(0, (float)(0.1 * k + 0.05)));
        s.settings.friction = 0;
        s.state.velocity[1] = -speed;
        top = rigid_add(world, s);
    }
    return top;
}

static void the_floor_alone_stops_a_column(void **state) {
    (void)state;
    twill_world *world = rigid_world(3, VN(0, -(float)G));
    const twill_collider *floor = rigid_floor(world, 0);
    const twill_body *top = add_column(world, 1);
    double lowest = 13;
    double impulse = 0;
    for (uint32_t step = 0; step < 120; step++) {
        float force[3];
        swatch_run(world, 1);
        assert_done(twill_collider_get_force(floor, force, NULL, NULL));
        impulse -= force[1] / 60 + BALLS * G / 60;
        lowest = fmin(lowest, rigid_state(top).position[1]);
    }
    assert_between((12.75 - lowest) / 12.8, 0, 0.008);
    assert_between(rigid_fastest(world), 0, 0.005);
    assert_between(impulse / BALLS, 0.995, 1.005);
    twill_world_destroy(world);
}

static void a_free_block_takes_a_columns_momentum(void **state) {
    (void)state;
    twill_world *world = rigid_world(3, VN(0));
    sketch block = rigid_cube(1, VN(0, -0.5F));
    block.mass = 3 * BALLS;
    add_column(world, 1);
    const twill_body *struck = rigid_add(world, block);
    float momentum[21];
    swatch_run(world, 60);
    rigid_momentum(world, momentum);
    assert_between(-momentum[1] / BALLS, 0.9999, 1.0001);
    assert_between(-rigid_state(struck).velocity[1], 0.24, 0.4);
    twill_world_destroy(world);
}

static void a_ball_rebounds_from_a_column(void **state) {
    (void)state;
    twill_world *world = rigid_floored(3, 0);
    sketch s = rigid_ball(0.05F, VN(0, 14.1F));
    s.settings.restitution = 0.8F;
    add_column(world, 0);
    const twill_body *ball = rigid_add(world, s);
    double down = 0;
    double up = 0;
    for (uint32_t step = 0; step < 50; step++) {
        swatch_run(world, 1);
        down = fmax(down, -rigid_state(ball).velocity[1]);
        up = fmax(up, rigid_state(ball).velocity[1]);
    }
    assert_between(up / down, 0.65, 0.82);
    twill_world_destroy(world);
}

static void a_bin_bears_a_heap(void **state) {
    (void)state;
    twill_world *world = rigid_world(3, VN(0, -(float)G));
    twill_collider *walls[5] = {rigid_floor(world, 0.6F)};
    for (uint32_t k = 0; k < 4; k++) {
        twill_collider_def def = swatch_shape(TWILL_SHAPE_PLANE);
        def.normal[1] = 0;
        def.normal[k & 2] = k % 2 ? -1 : 1;
        def.center[k & 2] = k % 2 ? 0.8F : 0;
        walls[k + 1] = swatch_collider(world, def);
    }
    rigid_jumble(world, 240, 3);
    swatch_run(world, 300);
    double share = 0;
    double weight = 0;
    double speeds = 0;
    for (uint32_t k = 0; k < 240; k++) {
        const twill_body_state now = rigid_state(twill_world_body(world, k));
        weight += G * rigid_info(twill_world_body(world, k)).mass;
        speeds += rigid_length(now.velocity, 3);
        assert_true(now.position[1] > 0.025);
    }
    for (uint32_t k = 0; k < 5; k++) {
        float force[3];
        assert_done(twill_collider_get_force(walls[k], force, NULL, NULL));
        share -= force[1] / weight;
    }
    assert_between(share, 0.98, 1.02);
    assert_between(speeds / 240, 0, 0.003);
    twill_world_destroy(world);
}

/* Its centre is 0.1 m past the edge of a slab of 200 cubes. */
static void a_cube_topples_from_a_wide_pile_much_as_from_a_wall(void **state) {
    (void)state;
    double turned[2];
    for (uint32_t piled = 0; piled < 2; piled++) {
        twill_world *world = rigid_floored(3, 0.4F);
        for (uint32_t k = 0; piled && k < 200; k++) {
            const uint32_t cell[2] = {k / 100, k / 10 % 10};
            rigid_add(world,
                      rigid_cube(1, VN(-(float)(k % 10), 0.5F + (float)cell[0], (float)cell[1])));
        }
        if (!piled)
            swatch_collider(world, swatch_box(V3(0, 1, 0), V3(0.5, 1, 0.5)));
        const twill_body *cube = rigid_add(world, rigid_cube(1, VN(0.6F, 2.5F)));
        swatch_run(world, 30);
        turned[piled] = -rigid_state(cube).spin[0];
        twill_world_destroy(world);
    }
    assert_between(turned[1] / turned[0], 0.7, 1.05);
}

/* Each pair of cubes is a group of the finest level, and the rows between the pairs come to act
 * within a substep. A level whose matrices lacked those would overshoot by more at each sweep. */
static void groups_that_collide_gain_no_energy(void **state) {
    (void)state;
    for (uint64_t trial = 1; trial <= 8; trial++) {
        twill_world *world = rigid_floored(3, 0.5F);
        uint64_t seed = trial;
        double height = 0.05;
        assert_done(twill_world_set_body_budget(world, 0, 16, NULL));
        for (uint32_t k = 0; k < 12; k++) {
            const uint32_t pair = k / 2;
            height += k > 0 && k % 2 == 0 ? 0.01 * (1 + swatch_random(&seed)) : 0;
            sketch s = rigid_cube(0.1F, VN((float)(0.002 * swatch_random(&seed)), (float)height));
            s.state.velocity[1] = -(float)pair;
            rigid_add(world, s);
            height += 0.1;
        }
        const double energy = rigid_energy(world, G);
        for (uint32_t step = 0; step < 15; step++) {
            swatch_run(world, 1);
            assert_between(rigid_energy(world, G), 0, energy);
        }
        twill_world_destroy(world);
    }
}

static void boxes_that_meet_edge_to_edge_still_push(void **state) {
    (void)state;
    for (uint32_t k = 0; k < 3; k++) {
        twill_world *world = rigid_world(3, VN(0));
        const float speed = k == 0 ? 0.05F : k == 1 ? 0.4F : 5;
        const twill_body *struck = rigid_add(world, rigid_cube(1, VN(0)));
        sketch s = rigid_cube(1, VN(1, 1));
        s.state.velocity[0] = s.state.velocity[1] = -speed;
        rigid_add(world, s);
        swatch_run(world, 10);
        assert_between(rigid_length(rigid_state(struck).velocity, 3) / speed, 0.2, 1);
        twill_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stacks_stand),
        cmocka_unit_test(light_cubes_bear_a_heavy_one),
        cmocka_unit_test(the_floor_alone_stops_a_column),
        cmocka_unit_test(a_free_block_takes_a_columns_momentum),
        cmocka_unit_test(a_ball_rebounds_from_a_column),
        cmocka_unit_test(a_cube_topples_from_a_wide_pile_much_as_from_a_wall),
        cmocka_unit_test(groups_that_collide_gain_no_energy),
        cmocka_unit_test(boxes_that_meet_edge_to_edge_still_push),
        cmocka_unit_test(a_bin_bears_a_heap),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
