/* Cloth that is forced gives way, comes right, and says so meanwhile. */
#include "support/swatch.h"

#include "base/error.h"
#include "collide/collider.h"

#include <string.h>

#define DOWN V3(0, -9.81, 0)
#define STILL V3(0, 0, 0)

static swatch cloth, other, mesh, ball;

/* A curtain 0.4 m square in z = 0, pinned along its top at y = 0. */
static void hang(twill_world *world) {
    swatch_lay(&cloth, 15, 15, V3(-0.2, 0, 0), V3(0.4, 0, 0), V3(0, -0.4, 0));
    cloth.settings.linear_damping = 2;
    swatch_place(world, &cloth);
    swatch_pin(&cloth, 0, 15);
}

static void assert_says(twill_warning warning, const char *words) {
    char text[256];
    assert_done(twill_cloth_explain(cloth.cloth, warning, text, sizeof text, NULL));
    if (!strstr(text, words) || strstr(text, "e+"))
        fail_msg("\"%s\" does not plainly say \"%s\"", text, words);
}

/* Two balls that overlap, as one mesh. Each lacks a triangle. */
static void overlapping_parts_have_one_inside(void **state) {
    (void)state;
    swatch_ball(&ball, 8, 0.1);
    mesh.vertex_count = mesh.triangle_count = 0;
    for (uint32_t part = 0; part < 2; part++) {
        for (uint32_t i = 0; i < ball.vertex_count; i++)
            strided_set(mesh.positions, 0, mesh.vertex_count + i,
                        vec3_add(strided_get(ball.positions, 0, i), V3(0.12 * part, 0, 0)));
        for (uint32_t i = 3; i < 3 * ball.triangle_count; i++)
            mesh.triangles[3 * mesh.triangle_count + i - 3] = mesh.vertex_count + ball.triangles[i];
        mesh.vertex_count += ball.vertex_count;
        mesh.triangle_count += ball.triangle_count - 1;
    }
    twill_world *world = swatch_world(STILL);
    const twill_collider *both = swatch_collider(world, swatch_as_mesh(&mesh));
    assert_true(has_inside(both));
    uint64_t seed = 1;
    for (uint32_t i = 0; i < 2000; i++) {
        /* On a lattice, so that many rays run through edges and vertices. */
        vec3 at;
        at.x = (real)(0.01 * floor(6 + 17 * swatch_random(&seed)));
        at.y = (real)(0.01 * floor(11 * swatch_random(&seed)));
        at.z = (real)(0.01 * floor(11 * swatch_random(&seed)));
        const double out = fmin(vec3_length(at), vec3_length(vec3_sub(at, V3(0.12, 0, 0)))) - 0.1;
        way_out way;
        if (fabs(out) > 0.003)
            assert_int_equal(twill_collider_holds(both, 0, at, &way), out < 0);
    }
    twill_world_destroy(world);
}

/* No vertex is inside the thinnest. */
static void a_rod_through_a_curtain_is_reported_and_shed(void **state) {
    (void)state;
    for (uint32_t i = 0; i < 3; i++) {
        twill_world *world = swatch_world(DOWN);
        hang(world);
        const vec3 from = V3(0.01, -0.17, -0.08);
        const vec3 to = V3(0.01, -0.25, 0.08);
        swatch_collider(world, i == 2 ? swatch_box(V3(0.01, -0.21, 0), V3(0.03, 0.03, 0.08))
                                      : swatch_capsule(from, to, i ? 0.02 : 0.002));
        swatch_run(world, 1);
        assert_true(swatch_health(&cloth).pierced > 0);
        assert_says(TWILL_WARNING_PIERCED, "through a collider");
        swatch_run(world, 120);
        const twill_health health = swatch_health(&cloth);
        assert_int_equal(health.pierced + (health.warnings & TWILL_WARNING_PIERCED), 0);
        assert_between(health.max_strain, 0, 0.1);
        /* Past one end or the other. */
        assert_between(fabs(swatch_at(&cloth, 8 * 15 + 7).z), 0.06, 0.15);
        twill_world_destroy(world);
    }
}

/* The curtain is pinned at both ends, so it cannot get out of the way. */
static void a_ball_that_is_forced_through_tears_nothing(void **state) {
    (void)state;
    for (uint32_t i = 0; i < 2; i++) {
        twill_world *world = swatch_world(DOWN);
        hang(world);
        swatch_pin(&cloth, 210, 15);
        twill_collider_def def = i ? swatch_ball(&mesh, 4, 0.04) : swatch_shape(TWILL_SHAPE_SPHERE);
        def.radius = 0.04F;
        def.transform = swatch_shift(V3(0, -0.2, -0.05));
        twill_collider *fist = swatch_collider(world, def);
        bool warned = false;
        for (uint32_t step = 1; step <= 90; step++) {
            swatch_move(fist, V3(0, -0.2, 0.02 * step - 0.05));
            swatch_run(world, 1);
            const twill_health health = swatch_health(&cloth);
            assert_between(health.max_strain, 0, 1.6);
            if (health.warnings & TWILL_WARNING_OVERSTRETCHED)
                assert_says(TWILL_WARNING_OVERSTRETCHED, "times its rest length");
            warned |= (health.warnings & TWILL_WARNING_OVERSTRETCHED) != 0;
        }
        assert_true(warned);
        swatch_run(world, 60);
        assert_between(swatch_health(&cloth).max_strain, 0, 0.05);
        twill_world_destroy(world);
    }
}

static void pads_hold_a_towel_and_let_it_go(void **state) {
    (void)state;
    twill_world *world = swatch_world(STILL);
    swatch_lay(&cloth, 15, 15, V3(-0.2, 0, 0), V3(0.4, 0, 0), V3(0, -0.4, 0));
    swatch_place(world, &cloth);
    twill_collider *pads[2];
    for (uint32_t k = 0; k < 2; k++)
        pads[k] = swatch_collider(
            world, swatch_box(V3(0.003, -0.03, k ? 0.0105 : -0.0105), V3(0.015, 0.015, 0.005)));
    for (uint32_t step = 1; step <= 95; step++) {
        const double shut = 0.005 * fmin(step / 10.0, 1);
        const double lift = step > 20 ? 0.15 * (1 - cos((step - 20) / 8.0)) : 0;
        for (uint32_t k = 0; k < 2; k++)
            swatch_move(pads[k], V3(0, lift, k ? -shut : shut));
        if (step == 12) /* Its weight keeps it from flopping over the pads. */
            assert_done(twill_world_set_gravity(world, (const float[]){0, -9.81F, 0}, NULL));
        swatch_run(world, 1);
        assert_between(swatch_at(&cloth, 22).y - lift, -0.4 / 14 - 0.002, -0.4 / 14 + 0.002);
    }
    const real held = swatch_at(&cloth, 22).y;
    for (uint32_t k = 0; k < 2; k++)
        swatch_move(pads[k], V3(0, held + 0.4 / 14, 0));
    swatch_run(world, 1);
    swatch_run(world, 10);
    assert_between(swatch_at(&cloth, 22).y - held, -0.25, -0.1);
    twill_world_destroy(world);
}

/* The flat cloth is 2 mm thick, and the ball's gap for bent cloth would be 3.5 mm. */
static void a_ball_leaves_a_clearance_open(void **state) {
    (void)state;
    twill_world *world = swatch_world(DOWN);
    swatch_collider(world, swatch_shape(TWILL_SHAPE_PLANE));
    twill_collider_def def = swatch_shape(TWILL_SHAPE_SPHERE);
    def.radius = 0.05F;
    def.center[1] = 0.0525F;
    twill_collider *above = swatch_collider(world, def);
    swatch_level(&cloth, 11, 0.21, 0.001);
    swatch_place(world, &cloth);
    for (uint32_t step = 1; step <= 30; step++) {
        swatch_move(above, V3(0.002 * step, 0, 0.001 * step));
        swatch_run(world, 1);
    }
    assert_between(swatch_center(&cloth).x, -2e-4, 2e-4);
    twill_world_destroy(world);
}

/* The second sheet slopes through the first, with two thirds of it above. */
static void lay_crossed(twill_world *world, uint32_t first_order, uint32_t second_order) {
    swatch_lay(&cloth, 13, 13, V3(-0.15, 0, -0.15), V3(0.3, 0, 0), V3(0, 0, 0.3));
    swatch_lay(&other, 9, 9, V3(-0.1, -0.011, -0.11), V3(0.2, 0.03, 0), V3(0, 0, 0.2));
    cloth.settings.layer_order = first_order;
    other.settings.layer_order = second_order;
    for (uint32_t k = 0; k < 2; k++) {
        swatch *s = k ? &other : &cloth;
        s->settings.self_contact = true;
        s->settings.linear_damping = 10;
        swatch_place(world, s);
    }
}

static void the_smaller_part_goes_back_unless_the_host_states_an_order(void **state) {
    (void)state;
    static const uint32_t orders[3][2] = {{0, 0}, {1, 2}, {2, 1}};
    for (uint32_t i = 0; i < 3; i++) {
        twill_world *world = swatch_world(STILL);
        lay_crossed(world, orders[i][0], orders[i][1]);
        swatch_run(world, 60);
        assert_int_equal(count_crossings(swatch_mesh(&cloth), swatch_mesh(&other)), 0);
        assert_int_equal(count_crossings(swatch_mesh(&other), swatch_mesh(&cloth)), 0);
        assert_int_equal(swatch_center(&other).y > swatch_center(&cloth).y, i < 2);
        twill_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(overlapping_parts_have_one_inside),
        cmocka_unit_test(a_rod_through_a_curtain_is_reported_and_shed),
        cmocka_unit_test(a_ball_that_is_forced_through_tears_nothing),
        cmocka_unit_test(pads_hold_a_towel_and_let_it_go),
        cmocka_unit_test(a_ball_leaves_a_clearance_open),
        cmocka_unit_test(the_smaller_part_goes_back_unless_the_host_states_an_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
