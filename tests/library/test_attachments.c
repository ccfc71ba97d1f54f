/* Attachments and the forces on pins, against the balance of forces, momentum and energy. */
#include "support/cord.h"

#include <stdlib.h>

static swatch upper, lower, rope;

static real gap_between(swatch *a, uint32_t vertex, swatch *b, uint32_t other) {
    return vec3_length(vec3_sub(swatch_at(a, vertex), swatch_at(b, other)));
}

static void pins_bear_the_weight_however_it_is_held(void **state) {
    (void)state;
    for (uint32_t k = 0; k < 4; k++) {
        twill_world *world = swatch_world(DOWN);
        sample_upright(&upper, 11);
        if (k == 1)
            assert_done(twill_fabric_preset(&upper.fabric, "denim", NULL));
        upper.settings.tethers = k == 2;
        upper.settings.linear_damping = 8;
        swatch_place(world, &upper);
        swatch_pin(&upper, 0, 11);
        cord_load(&upper, 115, k >= 2 ? 2.0F : 0);
        assert_at(cord_pin_force(&upper, 0, 11), NOTHING, 0);
        swatch_run(world, 150);
        const double weight = (upper.fabric.density + (k >= 2 ? 2.0 : 0)) * GRAVITY;
        assert_at(cord_pin_force(&upper, 0, 11), V3(0, -weight, 0), 0.02 * weight);
        assert_at(cord_pin_force(&upper, 11, 110), NOTHING, 0);
        twill_world_destroy(world);
    }
}

/* The lower cloth hangs by its top corners from the upper's bottom ones. */
static void hang_pair(twill_world *world, float length, uint32_t contact) {
    swatch *both[] = {&upper, &lower};
    for (uint32_t k = 0; k < 2; k++) {
        swatch_lay(both[k], 7, 7, V3(0, -0.55 * k, 0), V3(0.5, 0, 0), V3(0, -0.5, 0));
        both[k]->settings.linear_damping = 6;
        both[k]->settings.self_contact = contact >> k & 1;
        both[k]->settings.contact = (twill_contact_kind)(contact >> 2);
        swatch_place(world, both[k]);
    }
    swatch_pin(&upper, 0, 7);
    const twill_attachment rows[] = {{{{42}, {1}}, {{0}, {1}}, length},
                                     {{{48}, {1}}, {{6}, {1}}, length}};
    assert_done(twill_cloth_attach(upper.cloth, lower.cloth, rows, 2, NULL));
}

static void one_cloth_hangs_from_another(void **state) {
    (void)state;
    const uint32_t contacts[] = {0, 1, 2, 3, 7};
    for (uint32_t k = 0; k < 2 * COUNT_OF(contacts); k++) {
        const float length = k % 2 ? 0.2F : 0;
        twill_world *world = swatch_world(DOWN);
        hang_pair(world, length, contacts[k / 2]);
        swatch_run(world, 120);
        assert_near(gap_between(&upper, 42, &lower, 0), length, contacts[k / 2] == 3 ? 4e-3 : 2e-4);
        if (contacts[k / 2] != 3 || length > 0) /* hems that exact contact keeps apart stay astir */
            assert_close(cord_pin_force(&upper, 0, 7).y, -2 * 0.2 * 0.25 * GRAVITY, 0.05);
        twill_world_destroy(world);
    }
}

static void a_free_pair_shares_its_momentum_and_falls_freely(void **state) {
    (void)state;
    twill_world *world = swatch_world(DOWN);
    swatch_level(&upper, 7, 0.5, 0);
    swatch_place(world, &upper);
    cord_lay(world, &rope, 11, V3(-0.25, 0, 0), V3(-1.25, 0, 0));
    const twill_attachment row = {{{0}, {1}}, {{14, 21, 28}, {0.2F, 0.6F, 0.2F}}, 0};
    assert_done(twill_cloth_attach(rope.cloth, upper.cloth, &row, 1, NULL));
    swatch_throw(&rope, V3(-1, 0, 0));
    swatch_run(world, 30);
    const vec3 own = sample_add_up(&upper, 0).momentum;
    assert_at(vec3_add(own, sample_add_up(&rope, 0).momentum), V3(-0.05, -0.05 * GRAVITY, 0), 1e-3);
    assert_between(own.x, -0.05, -0.02);
    twill_world_destroy(world);
}

static void a_weight_on_joined_ropes_gains_no_energy(void **state) {
    (void)state;
    const float masses[] = {0.1F, 2, 50};
    for (uint32_t k = 0; k < COUNT_OF(masses); k++) {
        twill_world *world = swatch_world(DOWN);
        cord_lay(world, &upper, 11, NOTHING, V3(0.4, -0.3, 0));
        cord_lay(world, &lower, 11, V3(0.4, -0.3, 0), V3(0.8, -0.6, 0));
        swatch_pin(&upper, 0, 1);
        cord_load(&lower, 10, masses[k]);
        cord_attach(&upper, 10, &lower, 0, 0);
        const double start =
            sample_add_up(&upper, GRAVITY).energy + sample_add_up(&lower, GRAVITY).energy;
        for (uint32_t step = 0; step < 600; step++) {
            swatch_run(world, 1);
            const double now =
                sample_add_up(&upper, GRAVITY).energy + sample_add_up(&lower, GRAVITY).energy;
            assert_between((now - start) / (masses[k] * GRAVITY), -0.3, 0.02);
            assert_between(gap_between(&upper, 10, &lower, 0), 0, 0.005);
        }
        twill_world_destroy(world);
    }
}

static void a_paused_cloth_holds_and_one_that_is_gone_lets_go(void **state) {
    (void)state;
    for (uint32_t destroyed = 0; destroyed < 2; destroyed++) {
        twill_world *world = swatch_world(DOWN);
        hang_pair(world, 0, 0);
        upper.settings.paused = lower.settings.sleep = true;
        sample_update(&upper);
        sample_update(&lower);
        swatch_run(world, 180);
        assert_at(swatch_at(&lower, 0), V3(0, -0.5, 0), 1e-3);
        assert_true(twill_cloth_asleep(lower.cloth));
        if (destroyed)
            twill_cloth_destroy(upper.cloth);
        else
            assert_done(twill_cloth_attach(lower.cloth, upper.cloth, NULL, 0, NULL));
        swatch_run(world, 30);
        assert_between(swatch_at(&lower, 0).y, -1.2, -0.9);
        twill_world_destroy(world);
    }
}

/* More rows than fill a block, of which some are slack. */
static void fringe(twill_world *world) {
    twill_attachment rows[21];
    hang_pair(world, 0.01F, 3);
    cord_lay(world, &rope, 21, V3(0, -1.07, 0), V3(0.5, -1.07, 0.05));
    for (uint32_t k = 0; k < 21; k++)
        rows[k] = (twill_attachment){
            {{k}, {1}}, {{42 + k / 4, 43 + k / 4}, {0.7F, 0.3F}}, 0.02F * (float)(k % 5)};
    assert_done(twill_cloth_attach(rope.cloth, lower.cloth, rows, 21, NULL));
}

static void they_repeat_to_the_bit(void **state) {
    (void)state;
    cord_check_repeats(fringe, 6);
}

static uint32_t count_rows(twill_world *world) {
    uint32_t count = 0;
    assert_done(twill_world_get_lines(world, TWILL_LINE_STITCH, NULL, 0, &count, NULL));
    return count;
}

static void a_snapshot_brings_them_back(void **state) {
    (void)state;
    twill_world *world = swatch_world(DOWN);
    fringe(world);
    swatch_run(world, 3);
    const saved file = save_world(world);
    const uint64_t before = state_of(world);
    assert_done(twill_cloth_attach(lower.cloth, rope.cloth, NULL, 0, NULL));
    cord_attach(&rope, 0, &upper, 3, 1);
    assert_int_equal(count_rows(world), 3);
    assert_done(twill_world_restore(world, file.bytes, file.size, NULL));
    assert_int_equal(count_rows(world), 23);
    assert_int_equal(state_of(world), before);

    /* By id, what holds a newer cloth stays, and what held a lost one is left out. */
    twill_cloth_destroy(rope.cloth);
    cord_lay(world, &rope, 3, NOTHING, V3(1, 0, 0));
    cord_attach(&rope, 0, &upper, 3, 1);
    assert_done(twill_world_restore_by_id(world, file.bytes, file.size, NULL));
    assert_int_equal(count_rows(world), 3);
    free(file.bytes);
    twill_world_destroy(world);
}

static void bad_ones_are_refused(void **state) {
    (void)state;
    twill_world *world = swatch_world(DOWN);
    hang_pair(world, 0, 0);
    const uint64_t before = state_of(world);
    twill_attachment rows[] = {{{{0}, {1}}, {{0}, {1}}, 0}, {{{0}, {1}}, {{49}, {1}}, 0}};
    assert_refused(twill_cloth_attach(upper.cloth, lower.cloth, rows, 2, &refusal),
                   "attachments[1].other_spot.vertices[0]");
    assert_refused(twill_cloth_attach(upper.cloth, upper.cloth, rows, 1, &refusal), "itself");
    rows[0].length = NAN;
    assert_refused(twill_cloth_attach(upper.cloth, lower.cloth, rows, 1, &refusal), "length");
    assert_int_equal(state_of(world), before);
    twill_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pins_bear_the_weight_however_it_is_held),
        cmocka_unit_test(one_cloth_hangs_from_another),
        cmocka_unit_test(a_free_pair_shares_its_momentum_and_falls_freely),
        cmocka_unit_test(a_weight_on_joined_ropes_gains_no_energy),
        cmocka_unit_test(a_paused_cloth_holds_and_one_that_is_gone_lets_go),
        cmocka_unit_test(they_repeat_to_the_bit),
        cmocka_unit_test(a_snapshot_brings_them_back),
        cmocka_unit_test(bad_ones_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
