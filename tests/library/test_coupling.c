/* Cloth and rigid bodies in the same sweeps, and casts at bodies. */
#include "support/ledger.h"
#include "support/rigid.h"
#include "support/sample.h"

#include <stdio.h>
#include <stdlib.h>

static swatch sheet;

/* A square of 1 m and 0.2 kg at y = 0, pinned all round. */
static void stretch_sheet(twill_world *world, uint32_t side, twill_contact_kind contact) {
    swatch_level(&sheet, side, 1, 0);
    sheet.fabric.density = 0.2F;
    sheet.settings.linear_damping = 2;
    sheet.settings.contact = contact;
    sheet.settings.sleep = true;
    swatch_place(world, &sheet);
    for (uint32_t v = 0; v < side * side; v++)
        if (v % side == 0 || v % side == side - 1 || v < side || v >= side * (side - 1))
            swatch_pin(&sheet, v, 1);
}

static twill_body *add_damped(twill_world *world, sketch s, float mass) {
    s.mass = mass;
    s.settings.linear_damping = s.settings.angular_damping = 4;
    return rigid_add(world, s);
}

static void a_sheet_bears_a_body_of_any_mass(void **state) {
    (void)state;
    const float masses[] = {0.002F, 0.2F, 20};
    for (uint32_t k = 0; k < 6; k++) {
        twill_world *world = swatch_world(DOWN);
        stretch_sheet(world, 14, k == 1 ? TWILL_CONTACT_QUICK : TWILL_CONTACT_EXACT);
        const sketch shape =
            k < 3 ? rigid_ball(0.1F, VN(0, 0.11F)) : rigid_cube(0.2F, VN(0, 0.11F));
        const twill_body *body = add_damped(world, shape, masses[k % 3]);
        swatch_run(world, 180);
        assert_between(rigid_state(body).position[1], 0.03, 0.101);
        assert_near(rigid_state(body).velocity[1], 0, 0.005);
        assert_between(rigid_fastest(world), 0, k < 3 ? 0.05 : 0.005); /* a ball may still roll */
        assert_between(swatch_health(&sheet).mean_strain, 0, 0.01);
        twill_world_destroy(world);
    }
}

static void the_contacts_with_a_ball_bear_its_weight(void **state) {
    (void)state;
    twill_world *world = swatch_world(DOWN);
    stretch_sheet(world, 14, TWILL_CONTACT_EXACT);
    const twill_body *ball = add_damped(world, rigid_ball(0.1F, VN(0, 0.11F)), 0.5F);
    swatch_run(world, 120);
    twill_contact contacts[64];
    uint32_t count = 0;
    double weight = 0;
    assert_done(twill_world_get_contacts(world, contacts, sizeof *contacts, 64, &count, NULL));
    assert_between(count, 1, 64);
    for (const twill_contact *c = contacts; c < contacts + count; c++) {
        const vec3 at = strided_get(c->position, 0, 0);
        assert_true(c->body == ball && c->cloth == sheet.cloth && !c->collider && !c->other_cloth);
        assert_at(vec3_step(at, REAL(-0.1), strided_get(c->normal, 0, 0)),
                  strided_get(rigid_state(ball).position, 0, 0), 0.002);
        assert_at(swatch_at(&sheet, c->vertex), at, 0.06);
        weight -= c->force[1];
    }
    assert_close(weight, 0.5 * G, 0.05);
    assert_int_equal(swatch_health(&sheet).contacts, count);
    assert_between(swatch_health(&sheet).penetration, 1e-7, 0.001);
    twill_world_destroy(world);
}

/* The ball is smaller than a cell, and aims at the middle of one. */
static void a_small_fast_ball_does_not_get_through(void **state) {
    (void)state;
    for (uint32_t k = 0; k < 3; k++) {
        twill_world *world = swatch_world(NOTHING);
        stretch_sheet(world, 11, TWILL_CONTACT_EXACT);
        sketch ball = rigid_ball(0.02F, VN(0.03F, 0.5F, 0.06F));
        ball.mass = k == 2 ? 0.5F : 0.02F;
        ball.state.velocity[1] = k == 1 ? -40 : -8;
        const twill_body *body = rigid_add(world, ball);
        for (uint32_t step = 0; step < 20; step++) {
            swatch_run(world, 1);
            assert_between(rigid_state(body).position[1], -0.5, 20);
        }
        assert_between(rigid_state(body).velocity[1], -0.01, -ball.state.velocity[1]);
        twill_world_destroy(world);
    }
}

static void a_ball_and_a_free_sheet_share_their_momentum(void **state) {
    (void)state;
    for (uint32_t k = 0; k < 3; k++) {
        twill_world *world = swatch_world(NOTHING);
        swatch_level(&sheet, 15, 1, 0);
        sheet.fabric.density = 0.2F;
        sheet.fabric.drag = sheet.fabric.lift = 0;
        swatch_place(world, &sheet);
        sketch ball = rigid_ball(0.1F, VN(0.1F, 0.2F));
        ball.mass = k == 0 ? 0.02F : k == 1 ? 0.2F : 5;
        ball.state.velocity[1] = -4;
        const twill_body *body = rigid_add(world, ball);
        swatch_run(world, 25);
        const double taken = sample_add_up(&sheet, 0).momentum.y;
        assert_close(taken + ball.mass * rigid_state(body).velocity[1], -4 * ball.mass, 0.03);
        assert_between(-taken, 2 * ball.mass * 0.2 / (ball.mass + 0.2), 8 * 0.2);
        twill_world_destroy(world);
    }
}

/* Friction is 0.25, so the box holds on a slope of 0.15 and slides on one of 0.5. */
static void a_box_sticks_and_slides_on_cloth(void **state) {
    (void)state;
    for (uint32_t k = 0; k < 2; k++) {
        const double slope = k ? 0.5 : 0.15;
        twill_world *world = swatch_world(V3(slope * G, -G, 0));
        swatch_level(&sheet, 21, 1, 0);
        sheet.fabric.friction = 0.25F;
        swatch_place(world, &sheet);
        swatch_pin(&sheet, 0, sheet.vertex_count);
        sketch slab = rigid_slab(0.2F, 1, 0.04F, VN(-0.3F, 0.0205F));
        slab.settings.friction = 0.25F;
        const twill_body *body = rigid_add(world, slab);
        swatch_run(world, 30);
        assert_near(rigid_state(body).velocity[0], k * 0.25 * G / 2, k ? 0.1 : 0.002);
        assert_near(rigid_state(body).position[1], 0.02, 0.002);
        twill_world_destroy(world);
    }
}

static void a_weight_on_a_rope_is_a_pendulum(void **state) {
    (void)state;
    float points[3 * 11] = {0};
    for (size_t k = 0; k < 11; k++) {
        points[3 * k] = (float)(0.1 * (double)k * sin(0.2));
        points[3 * k + 1] = (float)(-0.1 * (double)k * cos(0.2));
    }
    twill_rope_def def;
    twill_rope_defaults(&def, sizeof def);
    def.positions = points;
    def.vertex_count = 11;
    twill_pattern *pattern = NULL;
    twill_cloth *rope = NULL;
    twill_world *world = swatch_world(DOWN);
    assert_done(twill_pattern_create_rope(&def, &pattern, NULL));
    assert_done(twill_cloth_create(world, pattern, NULL, &rope, NULL));
    sketch ball = rigid_ball(0.05F, VN(points[30], points[31]));
    ball.mass = 5;
    twill_body *body = rigid_add(world, ball);
    assert_done(twill_cloth_pin(rope, &(uint32_t){0}, 1, NULL));
    assert_done(twill_cloth_pin_to_body(rope, &(uint32_t){10}, 1, body, NULL));
    swatch_run(world, 60); /* half a period */
    assert_near(rigid_state(body).position[0], -sin(0.2), 0.03);
    assert_near(rigid_length(rigid_state(body).position, 3), 1, 0.005);
    assert_done(twill_cloth_pin_to_body(rope, &(uint32_t){10}, 1, NULL, NULL));
    swatch_run(world, 30);
    assert_true(rigid_state(body).position[1] < -1.5);
    twill_world_destroy(world);
    twill_pattern_destroy(pattern);
}

static void they_sleep_and_wake_together(void **state) {
    (void)state;
    twill_world *world = swatch_world(DOWN);
    stretch_sheet(world, 10, TWILL_CONTACT_EXACT);
    sketch cube = rigid_cube(0.3F, VN(0, 0.15F));
    cube.settings.sleep = true;
    twill_body *body = add_damped(world, cube, 0.3F);
    swatch_run(world, 300);
    assert_true(rigid_info(body).asleep && swatch_health(&sheet).asleep);
    assert_done(twill_body_add_impulse(body, VN(0, -0.1F), NULL, NULL));
    swatch_run(world, 1);
    assert_false(swatch_health(&sheet).asleep);
    swatch_run(world, 300);
    assert_true(rigid_info(body).asleep);
    twill_body_state lifted = rigid_state(body);
    lifted.position[1] += 1;
    assert_done(twill_body_set_state(body, &lifted, NULL));
    swatch_run(world, 1);
    assert_false(swatch_health(&sheet).asleep);
    swatch_run(world, 400);
    assert_true(rigid_info(body).asleep);
    twill_cloth_destroy(sheet.cloth);
    swatch_run(world, 30);
    assert_true(rigid_state(body).position[1] < -0.2);
    twill_world_destroy(world);
}

/* A sheet with one edge on a bar, and a ball that lands in it. */
static twill_body *hang_from_bar(twill_world *world) {
    swatch_level(&sheet, 9, 1, 0);
    swatch_place(world, &sheet);
    swatch_pin(&sheet, 72, 9);
    twill_body *bar = rigid_add(world, rigid_slab(0.02F, 0, 1.1F, VN(0, 0, -0.5F)));
    sketch ball = rigid_ball(0.1F, VN(0, 0.1F, 0.2F));
    ball.state.velocity[1] = -1;
    rigid_add(world, ball);
    return bar;
}

static const uint32_t hem[9] = {8, 7, 6, 5, 4, 3, 2, 1, 0};

static void pins_and_rows_come_back_from_a_snapshot(void **state) {
    (void)state;
    twill_world *other = swatch_world(DOWN);
    hang_from_bar(other);
    twill_world *world = swatch_world(DOWN);
    twill_body *bar = hang_from_bar(world);
    assert_done(twill_cloth_pin_to_body(sheet.cloth, hem, 9, bar, NULL));
    swatch_run(world, 10);
    const saved then = save_world(world);
    swatch_run(world, 15);
    const uint64_t expected = state_of(world);
    assert_at(swatch_at(&sheet, 4), strided_get(rigid_state(bar).position, 0, 0), 1e-3);
    assert_done(twill_cloth_pin_to_body(sheet.cloth, hem, 5, NULL, NULL));
    for (uint32_t k = 0; k < 2; k++) {
        assert_done(twill_world_restore(k ? other : world, then.bytes, then.size, NULL));
        swatch_run(k ? other : world, 15);
        assert_int_equal(state_of(k ? other : world), expected);
    }
    assert_refused(
        twill_cloth_pin_to_body(sheet.cloth, hem, 9, twill_world_body(other, 0), &refusal),
        "another world");
    assert_refused(twill_cloth_pin_to_body(sheet.cloth, &(uint32_t){81}, 1, bar, &refusal),
                   "vertices");
    twill_body_destroy(bar);
    swatch_run(world, 5);
    assert_int_equal(swatch_health(&sheet).recoveries, 0);
    free(then.bytes);
    twill_world_destroy(world);
    twill_world_destroy(other);
}

/* The file holds the world above, ten steps after its hem was pinned. */
static void stored_pins_open(void **state) {
    (void)state;
    static uint8_t bytes[1 << 16];
    FILE *file = fopen(FIXTURES "/v2/body_pins.snapshot", "rb");
    assert_non_null(file);
    const size_t size = fread(bytes, 1, sizeof bytes, file);
    assert_int_equal(fclose(file), 0);
    twill_world *world = swatch_world(DOWN);
    const twill_body *bar = hang_from_bar(world);
    assert_done(twill_world_restore(world, bytes, size, NULL));
    assert_int_equal(twill_world_step_count(world), 10);
    swatch_run(world, 30);
    assert_at(swatch_at(&sheet, 4), strided_get(rigid_state(bar).position, 0, 0), 1e-3);
    twill_world_destroy(world);
}

static void a_lack_of_memory_is_reported_and_leaks_nothing(void **state) {
    (void)state;
    for (uint32_t spare = 1, done = 0; !done; spare++) {
        ledger accounts = {0};
        twill_world_def def;
        twill_world_defaults(&def, sizeof def);
        def.allocator = ledger_allocator(&accounts);
        twill_world *world = NULL;
        assert_done(twill_world_create(&def, &world, NULL));
        twill_body *bar = hang_from_bar(world);
        accounts.first_refused = accounts.last_refused = accounts.requests + spare;
        twill_status status = twill_cloth_pin_to_body(sheet.cloth, hem, 9, bar, NULL);
        for (uint32_t step = 0; step < 2; step++) {
            const twill_status own = twill_world_step(world, SWATCH_STEP, NULL);
            status = status ? status : own;
        }
        done = accounts.requests < accounts.first_refused;
        assert_true(status == TWILL_OK || (!done && status == TWILL_OUT_OF_MEMORY));
        assert_between(rigid_fastest(world), 0, 5);
        twill_world_destroy(world);
        assert_int_equal(accounts.live_bytes, 0);
    }
}

static void a_cast_finds_the_first_body_in_every_dimension(void **state) {
    (void)state;
    for (uint32_t n = 2; n <= 6; n++) {
        twill_world *world = rigid_world(n, VN(0));
        sketch cube = rigid_cube(2, VN(10));
        rigid_turn(&cube, n, 0, n - 1, atan(1));
        const twill_body *far = rigid_add(world, cube);
        const twill_body *near = rigid_add(world, rigid_ball(1, VN(5, 0.6F)));
        twill_body_cast cast;
        twill_body_cast_defaults(&cast, sizeof cast);
        twill_body_hit hit = {.size = sizeof hit};
        assert_done(twill_world_cast_bodies(world, &cast, &hit, NULL));
        assert_ptr_equal(hit.body, near);
        assert_near(hit.distance, 4.2, 1e-4);
        assert_near(hit.normal[1], -0.6, 1e-4);
        cast.ignored = near;
        cast.radius = 0.5F;
        assert_done(twill_world_cast_bodies(world, &cast, &hit, NULL));
        assert_ptr_equal(hit.body, far);
        assert_near(hit.point[0], 10 - sqrt(2), 1e-4);
        cast.distance = 8;
        assert_done(twill_world_cast_bodies(world, &cast, &hit, NULL));
        assert_null(hit.body);
        cast.direction[0] = 0;
        assert_refused(twill_world_cast_bodies(world, &cast, &hit, &refusal), "direction");
        twill_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sheet_bears_a_body_of_any_mass),
        cmocka_unit_test(the_contacts_with_a_ball_bear_its_weight),
        cmocka_unit_test(a_small_fast_ball_does_not_get_through),
        cmocka_unit_test(a_ball_and_a_free_sheet_share_their_momentum),
        cmocka_unit_test(a_box_sticks_and_slides_on_cloth),
        cmocka_unit_test(a_weight_on_a_rope_is_a_pendulum),
        cmocka_unit_test(they_sleep_and_wake_together),
        cmocka_unit_test(pins_and_rows_come_back_from_a_snapshot),
        cmocka_unit_test(stored_pins_open),
        cmocka_unit_test(a_lack_of_memory_is_reported_and_leaks_nothing),
        cmocka_unit_test(a_cast_finds_the_first_body_in_every_dimension),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
