/* Motion that is handed between a coarse and a fine mesh of one garment. */
#include "support/sample.h"

enum {
    COARSE = 7,
    FINE = 16
};

static swatch meshes[2], rests[2], unbroken;
static float values[3 * SWATCH_MOST];

static twill_world *lay_both(vec3 gravity) {
    twill_world *world = swatch_world(gravity);
    for (uint32_t k = 0; k < 2; k++) {
        sample_level(&meshes[k], k ? FINE : COARSE);
        rests[k] = meshes[k];
        swatch_place(world, &meshes[k]);
    }
    return world;
}

static vec3 rest_of(uint32_t k, uint32_t v) {
    return strided_get(rests[k].positions, 0, v);
}

static void hand_over(uint32_t to) {
    assert_done(twill_cloth_take_motion(meshes[to].cloth, meshes[!to].cloth, NULL, NULL));
    for (uint32_t k = 0; k < 2; k++) {
        meshes[k].settings.paused = k != to;
        sample_update(&meshes[k]);
    }
}

static void rigid_motion_is_handed_over_exactly(void **state) {
    (void)state;
    const twill_transform far = sample_transform(V3(0.6, 0, 0.8), 2, V3(40, -7, 3));
    const vec3 spin = V3(1, -2, 3);
    for (uint32_t to = 0; to < 2; to++) {
        twill_world *world = lay_both(NOTHING);
        swatch *from = &meshes[!to];
        assert_done(twill_cloth_teleport(from->cloth, &far, false, NULL));
        for (uint32_t v = 0; v < from->vertex_count; v++)
            strided_set(values, 0, v, vec3_cross(spin, swatch_at(from, v)));
        assert_done(twill_cloth_set_velocities(from->cloth, values, 0, NULL));
        hand_over(to);
        for (uint32_t v = 0; v < meshes[to].vertex_count; v++) {
            const vec3 at = sample_apply(far, rest_of(to, v));
            assert_at(swatch_at(&meshes[to], v), at, 2e-5);
            assert_at(sample_velocity(&meshes[to], v), vec3_cross(spin, at), 2e-4);
        }
        twill_world_destroy(world);
    }
}

static void leash(const swatch *s, uint32_t side, float radius) {
    for (uint32_t v = 0; v < s->vertex_count; v++)
        values[v] = v < side ? 0 : radius;
    const twill_leash_def def = {.size = sizeof def, .radii = values};
    assert_done(twill_cloth_set_leash(s->cloth, &def, NULL));
}

static void animate(const swatch *s, uint32_t k, uint32_t frame) {
    const double time = frame / 60.0;
    const twill_transform at =
        sample_transform(V3(0, 1, 0), time * time, V3(4 * time * time, 0, 0));
    for (uint32_t v = 0; v < s->vertex_count; v++)
        strided_set(values, 0, v, sample_apply(at, rest_of(k, v)));
    assert_done(twill_cloth_set_pose(s->cloth, values, 0, NULL, 0, NULL));
    assert_done(twill_cloth_move_frame(s->cloth, &at, NULL));
}

/* A cape swings down from a runner who speeds up and turns. One that changes its mesh on the way
 * goes on as one that does not. */
static void a_swing_goes_on_through_a_change_of_mesh(void **state) {
    (void)state;
    twill_world *world = lay_both(DOWN);
    unbroken = rests[1];
    swatch_place(world, &unbroken);
    swatch *const all[] = {&meshes[0], &meshes[1], &unbroken};
    for (uint32_t k = 0; k < 3; k++) {
        all[k]->settings.linear_inertia = all[k]->settings.angular_inertia = 0.2F;
        all[k]->settings.local_damping = 3;
        sample_update(all[k]);
        leash(all[k], k ? FINE : COARSE, 2);
    }
    uint32_t shown = 0;
    for (uint32_t frame = 0; frame < 80; frame++) {
        if (frame % 20 == 0)
            hand_over(shown = !shown);
        animate(&meshes[shown], shown, frame);
        animate(&unbroken, 1, frame);
        swatch_run(world, 1);
        const uint32_t corner = meshes[shown].vertex_count - 1;
        assert_at(swatch_at(&meshes[shown], corner), swatch_at(&unbroken, FINE * FINE - 1), 0.08);
        assert_at(sample_velocity(&meshes[shown], corner),
                  sample_velocity(&unbroken, FINE * FINE - 1), 1);
        assert_between(sample_stretch(&meshes[shown], &rests[shown]), -1, 0.05);
    }
    assert_int_equal(swatch_health(&meshes[0]).pops + swatch_health(&meshes[1]).pops, 0);
    twill_world_destroy(world);
}

/* The fine one hangs free, and the coarse one is to follow its pose; and then the other way. */
static void a_shorter_leash_is_reeled_in(void **state) {
    (void)state;
    twill_world *world = lay_both(DOWN);
    meshes[0].settings.leash_scale = 0;
    meshes[1].settings.local_damping = 4;
    for (uint32_t k = 0; k < 2; k++) {
        sample_update(&meshes[k]);
        leash(&meshes[k], k ? FINE : COARSE, 0.5F);
    }
    swatch_run(world, 60);
    for (uint32_t to = 0; to < 2; to++) {
        swatch *s = &meshes[to];
        hand_over(to);
        for (uint32_t frame = 0; frame < 40; frame++) {
            const real before = swatch_lowest(s);
            swatch_run(world, 1);
            assert_near(swatch_lowest(s), before, 0.03);
        }
        assert_near(swatch_lowest(s), to ? -0.44 : 0, to ? 0.03 : 1e-5);
    }
    twill_world_destroy(world);
}

static void a_binding_that_is_kept_gives_the_same_and_must_fit(void **state) {
    (void)state;
    twill_world *world = lay_both(DOWN);
    twill_pattern *coarse = sample_bake(sample_def(&rests[0]));
    twill_binding *binding = NULL;
    twill_cloth *fine = meshes[1].cloth;
    assert_done(
        twill_binding_create(coarse, rests[1].positions, 0, NULL, 0, FINE * FINE, &binding, NULL));
    assert_refused(twill_cloth_take_motion(fine, meshes[0].cloth, binding, &refusal), "pattern");
    assert_refused(twill_cloth_take_motion(fine, fine, NULL, &refusal), "same");
    assert_refused(twill_cloth_take_motion(fine, NULL, NULL, &refusal), "from");
    assert_refused(twill_cloth_take_motion(NULL, fine, NULL, &refusal), "cloth");
    twill_cloth *other = meshes[0].cloth;
    assert_done(twill_cloth_create(world, coarse, NULL, &meshes[0].cloth, NULL));
    assert_refused(twill_cloth_take_motion(other, meshes[0].cloth, binding, &refusal), "vertices");
    swatch_pin(&meshes[0], 0, 1);
    swatch_run(world, 20);
    unbroken = rests[1];
    swatch_place(world, &unbroken);
    assert_done(twill_cloth_take_motion(fine, meshes[0].cloth, binding, NULL));
    assert_done(twill_cloth_take_motion(unbroken.cloth, meshes[0].cloth, NULL, NULL));
    assert_between(sample_distance(&meshes[1], &unbroken), 0, 1e-6);
    assert_at(swatch_at(&unbroken, FINE - 1), swatch_at(&meshes[0], COARSE - 1), 1e-6);
    twill_binding_destroy(binding);
    twill_pattern_destroy(coarse);
    twill_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rigid_motion_is_handed_over_exactly),
        cmocka_unit_test(a_swing_goes_on_through_a_change_of_mesh),
        cmocka_unit_test(a_shorter_leash_is_reeled_in),
        cmocka_unit_test(a_binding_that_is_kept_gives_the_same_and_must_fit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
