/* Quick contact when it is forced: it gives way, comes right, and keeps to its caps. */
#include "support/ledger.h"
#include "support/swatch.h"

#include <stdlib.h>
#include <string.h>

static swatch cloth, other, body;

static void hang(twill_world *world, swatch *s) {
    s->settings.contact = TWILL_CONTACT_QUICK;
    s->settings.self_contact = true;
    s->settings.linear_damping = 1;
    swatch_place(world, s);
}

static posed_mesh body_mesh(void) {
    return (posed_mesh){body.positions, body.triangles, body.triangle_count};
}

static uint32_t crossings_between(swatch *a, swatch *b) {
    return count_crossings(swatch_mesh(a), swatch_mesh(b)) +
           count_crossings(swatch_mesh(b), swatch_mesh(a));
}

/* Bends the cloth, but not its rest shape, toward -z around a point. */
static void dent(swatch *s, vec3 at, double width, double depth) {
    for (uint32_t i = 0; i < s->vertex_count; i++) {
        float *p = s->positions + 3 * (size_t)i;
        p[2] -=
            (float)(depth * exp(-(pow(p[0] - at.x, 2) + pow(p[1] - at.y, 2)) / (width * width)));
    }
}

/* Gravity presses the front curtain on the other, so only contact can part them. */
static void a_dent_through_another_ply_comes_out(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (uint32_t round = 0; round < 6; round++) {
        twill_world *world = swatch_world(V3(0, -9.81, -2));
        swatch_lay(&other, 15, 15, V3(-0.3, 0, 0), V3(0.6, 0, 0), V3(0, -0.6, 0));
        swatch_lay(&cloth, 13, 13, V3(-0.22, 0, 0.025), V3(0.44, 0, 0), V3(0, -0.44, 0));
        const double across = 0.22 * swatch_random(&seed);
        hang(world, &other);
        hang(world, &cloth);
        dent(&cloth, V3(across, -0.32 + 0.12 * swatch_random(&seed), 0), 0.09, 0.05);
        assert_done(twill_cloth_set_positions(cloth.cloth, cloth.positions, 0, NULL));
        swatch_pin(&other, 0, other.vertex_count);
        swatch_pin(&cloth, 0, 13);
        assert_true(crossings_between(&cloth, &other) > 0);
        swatch_run(world, 1);
        assert_true(swatch_health(&cloth).warnings & TWILL_WARNING_CROSSED);
        swatch_run(world, 60);
        assert_int_equal(crossings_between(&cloth, &other), 0);
        assert_false(swatch_health(&cloth).warnings & TWILL_WARNING_CROSSED);
        assert_between(swatch_center(&cloth).z, 0.01, 0.06);
        twill_world_destroy(world);
    }
}

/* The larger sheet's outside is +z. Most of the smaller starts on the side where its order, if it
 * has one, does not put it. */
static void a_stated_order_outweighs_the_larger_part(void **state) {
    (void)state;
    for (uint32_t order = 0; order < 3; order++) {
        twill_world *world = swatch_world(V3(0, 0, 0));
        swatch_lay(&other, 17, 17, V3(-0.32, 0.32, 0), V3(0.64, 0, 0), V3(0, -0.64, 0));
        swatch_lay(&cloth, 8, 8, V3(-0.15, 0.14, order == 1 ? -0.02 : 0.02), V3(0.28, 0, 0),
                   V3(0, -0.28, order == 1 ? 0.08 : -0.08));
        other.settings.layer_order = 2;
        cloth.settings.layer_order = order == 2 ? 3 : order;
        hang(world, &other);
        hang(world, &cloth);
        swatch_pin(&other, 0, other.vertex_count);
        swatch_run(world, 90);
        assert_int_equal(crossings_between(&cloth, &other), 0);
        assert_true((swatch_center(&cloth).z > 0) == (order == 2));
        twill_world_destroy(world);
    }
}

/* Neither sheet's crossed edges cut a piece off it. */
static void sheets_that_are_slotted_together_part(void **state) {
    (void)state;
    twill_world *world = swatch_world(V3(0, 0, 0));
    swatch_lay(&cloth, 11, 11, V3(-0.2, 0, -0.3), V3(0.4, 0, 0), V3(0, 0, 0.4));
    swatch_lay(&other, 11, 11, V3(0.013, -0.21, -0.05), V3(0, 0.4, 0), V3(0, 0, 0.4));
    hang(world, &cloth);
    hang(world, &other);
    assert_true(crossings_between(&cloth, &other) > 0);
    swatch_run(world, 90);
    assert_int_equal(crossings_between(&cloth, &other), 0);
    twill_world_destroy(world);
}

/* The limb is level, so the curtain would hang on it for ever. Its tip is in front. */
static void cloth_comes_off_a_limb_that_is_through_it(void **state) {
    (void)state;
    for (uint32_t round = 0; round < 4; round++) {
        const float radius = round & 1 ? 0.06F : 0.03F;
        twill_world *world = swatch_world(V3(0, -9.81, 0));
        twill_collider_def def = swatch_ball(&body, 8, 1);
        for (uint32_t i = 0; i < body.vertex_count; i++) {
            float *p = body.positions + 3 * (size_t)i;
            const float along = radius * p[2] + (p[2] > 0.01F ? 0.06F : -0.5F);
            memcpy(p, (float[]){0.01F + radius * p[0], radius * p[1] - 0.55F, along},
                   3 * sizeof *p);
        }
        if (round & 2)
            def = swatch_capsule(V3(0.01, -0.55, -0.5), V3(0.01, -0.55, 0.06), radius);
        swatch_collider(world, def);
        swatch_lay(&cloth, 17, 19, V3(-0.3, 0, 0), V3(0.6, 0, 0), V3(0, -0.8, 0));
        hang(world, &cloth);
        swatch_pin(&cloth, 0, 17);
        assert_true(count_crossings(swatch_mesh(&cloth), body_mesh()) > 0);
        for (uint32_t step = 0; step < 180; step++) {
            swatch_run(world, 1);
            assert_between(swatch_health(&cloth).max_strain, 0, 1);
            assert_true(step > 0 || swatch_health(&cloth).warnings & TWILL_WARNING_PIERCED);
        }
        assert_int_equal(swatch_health(&cloth).pierced, 0);
        assert_int_equal(count_crossings(swatch_mesh(&cloth), body_mesh()), 0);
        twill_world_destroy(world);
    }
}

static void a_ball_that_is_driven_through_taut_cloth_does_not_tear_it(void **state) {
    (void)state;
    twill_world *world = swatch_world(V3(0, 0, 0));
    twill_collider *ball = swatch_collider(world, swatch_ball(&body, 4, 0.08));
    swatch_level(&cloth, 15, 0.5, 0.12);
    hang(world, &cloth);
    swatch_pin(&cloth, 0, 15);
    swatch_pin(&cloth, 14 * 15, 15);
    for (uint32_t step = 1; step <= 120; step++) {
        swatch_move(ball, V3(0, 0.02 * step, 0));
        swatch_run(world, 1);
        assert_between(swatch_health(&cloth).max_strain, 0, 1.5);
    }
    assert_between(swatch_health(&cloth).max_strain, 0, 0.05);
    twill_world_destroy(world);
}

/* The nearest surface is the small ball's, which the cloth is outside of. */
static void cloth_deep_in_overlapping_parts_comes_out(void **state) {
    (void)state;
    twill_world *world = swatch_world(V3(0, 0, 0));
    swatch_ball(&other, 4, 0.1);
    swatch_ball(&body, 4, 0.25);
    for (uint32_t i = 0; i < 3 * other.triangle_count; i++)
        body.triangles[3 * body.triangle_count + i] = body.vertex_count + other.triangles[i];
    memcpy(body.positions + 3 * (size_t)body.vertex_count, other.positions,
           3 * sizeof(float) * other.vertex_count);
    body.vertex_count += other.vertex_count;
    body.triangle_count += other.triangle_count;
    swatch_collider(world, swatch_as_mesh(&body));
    swatch_level(&cloth, 5, 0.1, 0.12);
    hang(world, &cloth);
    swatch_run(world, 90);
    for (uint32_t v = 0; v < cloth.vertex_count; v++)
        assert_between(vec3_length(swatch_at(&cloth, v)), 0.24, 2);
    twill_world_destroy(world);
}

/* Every particle is near every other, and inside forty balls. */
static void a_knot_of_cloth_keeps_to_the_caps(void **state) {
    (void)state;
    uint64_t seed = 2;
    twill_world *world = swatch_world(V3(0, -9.81, 0));
    for (uint32_t i = 0; i < 40; i++)
        swatch_collider(world,
                        swatch_capsule(V3(0.01 * sin(i), 0, 0), V3(0, 0.01 * cos(i), 0), 0.05));
    swatch_level(&cloth, 32, 1, 0);
    hang(world, &cloth);
    for (uint32_t i = 0; i < 3 * cloth.vertex_count; i++)
        cloth.positions[i] = (float)(0.02 * swatch_random(&seed));
    assert_done(twill_cloth_set_positions(cloth.cloth, cloth.positions, 0, NULL));
    uint64_t most = 0;
    for (uint32_t step = 0; step < 4; step++) {
        twill_profile profile = {.size = sizeof profile};
        swatch_run(world, 1);
        assert_done(twill_world_get_profile(world, &profile, NULL));
        assert_true(step > 0 || swatch_health(&cloth).warnings & TWILL_WARNING_CAPPED);
        most = profile.contacts > most ? profile.contacts : most;
        assert_between(profile.visits, 0, 1024 * 3 * 12);
    }
    assert_between(most, 8 * 1024, 20 * 1024);
    assert_int_equal(swatch_health(&cloth).recoveries, 0);
    twill_world_destroy(world);
}

/* Crossed sheets, one quick and one exact, on a skinned ball and a pole. Calls may fail. */
typedef struct show {
    twill_world *world;
    twill_collider *ball;
    twill_cloth *cloths[2];
} show;

static twill_status open_show(show *s, twill_isa isa, uint32_t threads, ledger *accounts) {
    static uint32_t joints[4 * SWATCH_MOST];
    static float weights[4 * SWATCH_MOST];
    twill_world_def def;
    twill_world_defaults(&def, sizeof def);
    def.isa = isa;
    def.threads = threads;
    def.allocator = ledger_allocator(accounts);
    *s = (show){0};
    twill_status status = twill_world_create(&def, &s->world, NULL);
    twill_collider_def ball = swatch_ball(&body, 4, 0.1);
    const twill_collider_def pole = swatch_capsule(V3(0.15, -1, 0.1), V3(0.15, 0.2, 0.1), 0.03);
    for (uint32_t i = 0; i < body.vertex_count; i++)
        weights[4 * (size_t)i] = 1;
    ball.joints = joints;
    ball.weights = weights;
    ball.joint_count = 1;
    twill_collider *unused = NULL;
    status = status ? status : twill_collider_create(s->world, &ball, &s->ball, NULL);
    status = status ? status : twill_collider_create(s->world, &pole, &unused, NULL);
    for (uint32_t k = 0; k < 2 && !status; k++) {
        const uint32_t side = accounts->first_refused ? 6 : 26 - 10 * k;
        twill_pattern_def mesh;
        twill_pattern *pattern = NULL;
        twill_pattern_defaults(&mesh, sizeof mesh);
        swatch_lay(&cloth, side, side, V3(-0.25, 0.11 + 0.05 * k, -0.25),
                   V3(0.5, k ? -0.06 : 0.02, 0), V3(0, 0, 0.5));
        mesh.positions = cloth.positions;
        mesh.vertex_count = cloth.vertex_count;
        mesh.triangles = cloth.triangles;
        mesh.triangle_count = cloth.triangle_count;
        assert_done(twill_pattern_create(&mesh, &pattern, NULL));
        cloth.settings.self_contact = true;
        cloth.settings.contact = k ? TWILL_CONTACT_EXACT : TWILL_CONTACT_QUICK;
        status = twill_cloth_create(s->world, pattern, &cloth.settings, &s->cloths[k], NULL);
        twill_pattern_destroy(pattern);
    }
    return status;
}

static twill_status play(const show *s, uint32_t steps) {
    twill_status worst = TWILL_OK;
    for (uint32_t step = 0; step < steps; step++) {
        const float lift = 0.003F * (float)twill_world_step_count(s->world);
        const float matrix[16] = {[0] = 1, [5] = 1, [10] = 1, [13] = lift, [15] = 1};
        assert_done(twill_collider_set_joints(s->ball, matrix, 1, NULL));
        const twill_status status = twill_world_step(s->world, SWATCH_STEP, NULL);
        worst = status ? status : worst;
    }
    return worst;
}

static void a_snapshot_goes_on_to_the_same_bits_on_any_kernel_and_threads(void **state) {
    (void)state;
    for (uint32_t at = 1; at < 14; at += 4) {
        ledger accounts = {0};
        ledger second_accounts = {0};
        show first;
        show second;
        size_t bytes = 0;
        assert_done(open_show(&first, TWILL_ISA_AUTO, 1, &accounts));
        assert_done(
            open_show(&second, at == 5 ? TWILL_ISA_SCALAR : TWILL_ISA_AUTO, 3, &second_accounts));
        assert_done(play(&first, at));
        assert_done(play(&second, 2));
        assert_done(twill_world_save(first.world, NULL, 0, &bytes, NULL));
        void *saved = malloc(bytes);
        assert_done(twill_world_save(first.world, saved, bytes, &bytes, NULL));
        assert_done(twill_world_restore(second.world, saved, bytes, NULL));
        free(saved);
        assert_done(play(&first, 4));
        assert_done(play(&second, 4));
        assert_int_equal(twill_world_hash(first.world), twill_world_hash(second.world));
        twill_cloth_destroy(first.cloths[at % 8 == 1]);
        assert_done(play(&first, 1));
        twill_profile profile = {.size = sizeof profile};
        assert_done(twill_world_get_profile(first.world, &profile, NULL));
        assert_int_equal(profile.bytes, accounts.live_bytes);
        twill_world_destroy(first.world);
        twill_world_destroy(second.world);
    }
}

static void any_allocation_may_fail(void **state) {
    (void)state;
    for (uint32_t refused = 1;; refused++) {
        ledger accounts = {.first_refused = refused, .last_refused = refused};
        show s;
        twill_status status = open_show(&s, TWILL_ISA_AUTO, 1, &accounts);
        if (status == TWILL_OK) {
            status = play(&s, 3);
            accounts.first_refused = accounts.last_refused = 0;
            const uint32_t requests = accounts.requests;
            assert_done(play(&s, 1));
            accounts.requests = requests;
        }
        twill_world_destroy(s.world);
        assert_int_equal(accounts.live_bytes, 0);
        assert_true(status == TWILL_OK || status == TWILL_OUT_OF_MEMORY);
        if (accounts.requests < refused) {
            assert_done(status);
            break;
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_dent_through_another_ply_comes_out),
        cmocka_unit_test(a_stated_order_outweighs_the_larger_part),
        cmocka_unit_test(sheets_that_are_slotted_together_part),
        cmocka_unit_test(cloth_comes_off_a_limb_that_is_through_it),
        cmocka_unit_test(a_ball_that_is_driven_through_taut_cloth_does_not_tear_it),
        cmocka_unit_test(cloth_deep_in_overlapping_parts_comes_out),
        cmocka_unit_test(a_knot_of_cloth_keeps_to_the_caps),
        cmocka_unit_test(a_snapshot_goes_on_to_the_same_bits_on_any_kernel_and_threads),
        cmocka_unit_test(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
