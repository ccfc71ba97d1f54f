/* Many cloths of one pattern, which come and go. */
#include "support/sample.h"

static swatch first, second;

static void place_both(twill_world *alone, twill_world *crowded, twill_pattern *pattern) {
    assert_done(twill_cloth_create(alone, pattern, NULL, &first.cloth, NULL));
    assert_done(twill_cloth_create(crowded, pattern, NULL, &second.cloth, NULL));
    swatch_pin(&first, 0, 2);
    swatch_pin(&second, 0, 2);
}

static void a_cloth_moves_the_same_whoever_comes_and_goes(void **state) {
    (void)state;
    swatch_level(&first, 7, 0.5, 0.1);
    twill_pattern *pattern = sample_bake(sample_def(&first));
    twill_world *alone = swatch_world(DOWN);
    twill_world *crowded = swatch_world(DOWN);
    twill_cloth *others[8] = {NULL};
    twill_cloth_settings settings = first.settings;
    swatch_collider(alone, swatch_shape(TWILL_SHAPE_PLANE));
    swatch_collider(crowded, swatch_shape(TWILL_SHAPE_PLANE));
    assert_done(twill_cloth_create(crowded, pattern, NULL, &others[0], NULL));
    place_both(alone, crowded, pattern);
    uint64_t seed = 5;
    for (uint32_t frame = 0; frame < 30; frame++) {
        twill_cloth **slot = &others[(uint32_t)(7.9 * fabs(swatch_random(&seed)))];
        twill_cloth_destroy(*slot);
        *slot = NULL;
        settings.quality = (twill_quality)(frame % 3);
        if (frame % 4)
            assert_done(twill_cloth_create(crowded, pattern, &settings, slot, NULL));
        swatch_run(alone, 1);
        swatch_run(crowded, 1);
        assert_between(sample_distance(&first, &second), 0, 0);
    }
    assert_true(swatch_health(&second).contacts > 0);
    twill_pattern_destroy(pattern);
    twill_world_destroy(alone);
    twill_world_destroy(crowded);
}

enum {
    CAPES = 40,
    CAPE_SIDE = 12
};

static twill_world *world_with_post(uint32_t threads) {
    twill_world_def def;
    twill_world_defaults(&def, sizeof def);
    def.threads = threads;
    twill_world *world = NULL;
    assert_done(twill_world_create(&def, &world, NULL));
    swatch_collider(world, swatch_capsule(V3(0, -0.3, 0.6), V3(1, -0.3, 0.6), 0.2));
    return world;
}

static twill_cloth *add_cape(twill_world *world, twill_pattern *const patterns[2], uint32_t k) {
    twill_cloth_settings settings = first.settings;
    settings.quality = (twill_quality)(k % 2);
    settings.tethers = k % 7 == 0;
    assert_done(twill_cloth_create(world, patterns[k / 3 % 2], &settings, &first.cloth, NULL));
    swatch_throw(&first, V3(0.02 * k, -1, 0));
    return first.cloth;
}

/* Vertex 20 is pinned after the last step, so it has borne nothing. */
static void read_cape(twill_cloth *cloth, swatch *into, float forces[4][3]) {
    const uint32_t pins[4] = {0, 1, CAPE_SIDE - 1, 20};
    into->cloth = cloth;
    swatch_pin(into, 20, 1);
    assert_done(twill_cloth_get_pin_forces(cloth, pins, forces[0], 0, 4, NULL));
    assert_true(forces[0][1] != 0 && forces[3][1] == 0);
}

/* A crowd of this size is stepped in its workers' memory. */
static void each_of_a_crowd_moves_and_pulls_as_it_would_alone(void **state) {
    (void)state;
    const uint32_t corners[] = {0, 1, CAPE_SIDE - 1};
    twill_pattern *patterns[2];
    for (uint32_t woven = 0; woven < 2; woven++) {
        sample_level(&first, CAPE_SIDE);
        sample_roughen(&first, CAPE_SIDE, woven);
        first.fabric.shear = woven ? 30 : 0;
        twill_pattern_def def = sample_def(&first);
        def.clamped = corners;
        def.clamped_count = COUNT_OF(corners);
        patterns[woven] = sample_bake(def);
    }
    second = first;
    twill_world *crowded = world_with_post(2);
    twill_cloth *capes[CAPES];
    for (uint32_t k = 0; k < CAPES; k++)
        capes[k] = add_cape(crowded, patterns, k);
    swatch_run(crowded, 12);
    for (uint32_t k = 0; k < CAPES; k++) {
        twill_world *alone = world_with_post(1);
        float forces[2][4][3];
        add_cape(alone, patterns, k);
        swatch_run(alone, 12);
        read_cape(first.cloth, &first, forces[0]);
        read_cape(capes[k], &second, forces[1]);
        assert_between(sample_distance(&first, &second), 0, 0);
        assert_memory_equal(forces[0], forces[1], sizeof forces[0]);
        twill_world_destroy(alone);
    }
    twill_world_destroy(crowded);
    twill_pattern_destroy(patterns[0]);
    twill_pattern_destroy(patterns[1]);
}

static void a_paused_cloth_goes_on_from_where_it_stopped(void **state) {
    (void)state;
    sample_level(&first, 6);
    twill_pattern *pattern = sample_bake(sample_def(&first));
    twill_world *unbroken = swatch_world(DOWN);
    twill_world *paused = swatch_world(DOWN);
    second.settings = first.settings;
    place_both(unbroken, paused, pattern);
    swatch_run(unbroken, 20);
    for (uint32_t turn = 0; turn < 3; turn++) {
        second.settings.paused = turn == 1;
        sample_update(&second);
        swatch_run(paused, 10);
    }
    assert_between(sample_distance(&first, &second), 0, 0);
    twill_pattern_destroy(pattern);
    twill_world_destroy(unbroken);
    twill_world_destroy(paused);
}

static void a_paused_cloth_touches_nothing(void **state) {
    (void)state;
    twill_world *world = swatch_world(DOWN);
    twill_collider *floor = swatch_collider(world, swatch_box(V3(0, -1, 0), V3(1, 1, 1)));
    swatch_level(&first, 5, 0.3, 0.001);
    swatch_level(&second, 4, 0.2, 0.003);
    first.settings.self_contact = second.settings.self_contact = true;
    first.settings.sleep = second.settings.sleep = true;
    swatch_place(world, &first);
    swatch_place(world, &second);
    swatch_run(world, 50);
    assert_true(twill_cloth_asleep(second.cloth));
    first.settings.paused = true;
    sample_update(&first);
    swatch_run(world, 20);
    assert_near(swatch_highest(&second), 0.001, 2e-4);
    assert_int_equal(swatch_health(&first).contacts, 0);
    float force[3];
    assert_done(twill_collider_get_force(floor, force, NULL, NULL));
    assert_close(force[1], -0.2 * 0.2 * 0.2 * GRAVITY, 0.02);
    twill_world_destroy(world);
}

static void a_contact_leads_to_the_hosts_own_objects(void **state) {
    (void)state;
    swatch_level(&first, 3, 0.2, 0.001);
    twill_world *world = sample_start(&first, DOWN, 0);
    twill_collider *floor = swatch_collider(world, swatch_shape(TWILL_SHAPE_PLANE));
    assert_null(twill_cloth_user(first.cloth));
    twill_cloth_set_user(first.cloth, &first);
    twill_collider_set_user(floor, &second);
    swatch_run(world, 5);
    twill_contact contact = {0};
    uint32_t count = 0;
    assert_done(twill_world_get_contacts(world, &contact, sizeof contact, 1, &count, NULL));
    assert_ptr_equal(twill_cloth_user(contact.cloth), &first);
    assert_ptr_equal(twill_collider_user(contact.collider), &second);
    assert_null(twill_cloth_user(contact.other_cloth));
    twill_world_destroy(world);
}

static void bounds_are_those_of_the_positions(void **state) {
    (void)state;
    swatch_lay(&first, 5, 7, V3(30, 20, 10), V3(1, 0.2, 0), V3(0, 0, -1));
    twill_world *world = sample_start(&first, DOWN, 1);
    swatch_run(world, 20);
    vec3 least = swatch_at(&first, 0);
    vec3 most = least;
    for (uint32_t v = 0; v < first.vertex_count; v++) {
        least = vec3_min(least, swatch_at(&first, v));
        most = vec3_max(most, swatch_at(&first, v));
    }
    float bounds[6];
    assert_done(twill_cloth_get_bounds(first.cloth, bounds, bounds + 3, NULL));
    assert_at(strided_get(bounds, 0, 0), least, 0);
    assert_at(strided_get(bounds, 0, 1), most, 0);
    twill_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cloth_moves_the_same_whoever_comes_and_goes),
        cmocka_unit_test(each_of_a_crowd_moves_and_pulls_as_it_would_alone),
        cmocka_unit_test(a_paused_cloth_goes_on_from_where_it_stopped),
        cmocka_unit_test(a_paused_cloth_touches_nothing),
        cmocka_unit_test(a_contact_leads_to_the_hosts_own_objects),
        cmocka_unit_test(bounds_are_those_of_the_positions),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
