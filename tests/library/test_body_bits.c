/* Bodies give the same bits on every kernel and thread count, and across a snapshot. */
#include "model/body.h"
#include "support/rigid.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static twill_world *jumbled(uint32_t n, uint32_t count, twill_isa isa, uint32_t threads) {
    twill_world_def def;
    twill_world *world = NULL;
    twill_world_defaults(&def, sizeof def);
    def.dimensions = n;
    def.isa = isa;
    def.threads = threads;
    assert_done(twill_world_create(&def, &world, NULL));
    rigid_floor(world, 0.5F);
    rigid_jumble(world, count, n);
    return world;
}

static uint64_t hash_at_end(twill_world *world, uint32_t steps) {
    swatch_run(world, steps);
    const uint64_t hash = twill_world_hash(world);
    twill_world_destroy(world);
    return hash;
}

static void every_kernel_gives_the_references_bits(void **state) {
    (void)state;
    twill_isa isas[8];
    const uint32_t count = twill_isa_list(isas, 8);
    for (uint32_t n = 2; n <= 6; n++) {
        const uint32_t bodies = n < 5 ? 36 : 12;
        const uint32_t steps = n < 5 ? 30 : 12;
        const uint64_t wanted = hash_at_end(jumbled(n, bodies, TWILL_ISA_SCALAR, 1), steps);
        for (uint32_t k = 1; k < count; k++)
            assert_int_equal(hash_at_end(jumbled(n, bodies, isas[k], 1), steps), wanted);
    }
}

/* The kernels for any n must not differ from those that have n fixed. */
static void one_source_serves_three_dimensions(void **state) {
    (void)state;
    twill_world *general = jumbled(3, 36, TWILL_ISA_AUTO, 1);
    general->kernels.bodies_3d = general->kernels.bodies;
    assert_int_equal(hash_at_end(general, 30), hash_at_end(jumbled(3, 36, TWILL_ISA_AUTO, 1), 30));
}

static void threads_change_no_bit(void **state) {
    (void)state;
    assert_int_equal(hash_at_end(jumbled(3, 300, TWILL_ISA_AUTO, 3), 30),
                     hash_at_end(jumbled(3, 300, TWILL_ISA_AUTO, 1), 30));
}

/* One of the changes that a host can make between steps. */
static void meddle(twill_world *world, uint32_t step) {
    twill_body *body = twill_world_body(world, 13 + step % 7);
    twill_joint *joint = twill_world_joint(world, 3);
    twill_body_state moved = rigid_state(body);
    twill_joint_settings drive = {.size = sizeof drive};
    twill_body_settings own = {.size = sizeof own};
    assert_done(twill_joint_get_settings(joint, &drive, NULL));
    assert_done(twill_body_get_settings(body, &own, NULL));
    drive.motor_speed = -drive.motor_speed;
    own.friction /= 2;
    own.sleep = true;
    moved.position[1] += 1e-4F;
    if (step % 6 == 0)
        assert_done(twill_joint_set_settings(joint, &drive, NULL));
    else if (step % 6 == 1)
        assert_done(twill_body_set_settings(body, &own, NULL));
    else if (step % 6 == 2)
        assert_done(twill_body_set_state(body, &moved, NULL));
    else if (step % 6 == 3)
        rigid_join(world, rigid_link(3, TWILL_JOINT_POINT, body, NULL, moved.position));
    else if (step % 6 == 4)
        assert_done(twill_body_add_force(body, VN(0.1F), NULL, NULL));
    else
        twill_body_destroy(twill_world_body(world, twill_world_body_count(world) - 1));
}

/* With no layers, nothing but joints and the host changes the links. */
static void a_layout_that_is_kept_changes_no_bit(void **state) {
    (void)state;
    for (uint32_t layers = 0; layers < 2; layers++) {
        twill_world *worlds[2];
        for (uint32_t afresh = 0; afresh < 2; afresh++) {
            twill_world *world = worlds[afresh] = jumbled(3, 24, TWILL_ISA_AUTO, 1);
            for (uint32_t k = 0; k < 24; k++)
                twill_world_body(world, k)->settings.layers = layers;
            for (uint32_t step = 0; step < 240; step++) {
                if (step > 120 && step % 7 == 0)
                    meddle(world, step / 7);
                world->bodies->relinked |= afresh;
                swatch_run(world, 1);
            }
        }
        assert_int_equal(hash_at_end(worlds[0], 0), hash_at_end(worlds[1], 0));
    }
}

typedef struct saved {
    uint8_t *bytes;
    size_t size;
} saved;

static saved save(const twill_world *world) {
    saved file = {0};
    assert_done(twill_world_save(world, NULL, 0, &file.size, NULL));
    file.bytes = malloc(file.size);
    assert_done(twill_world_save(world, file.bytes, file.size, &file.size, NULL));
    return file;
}

static void a_snapshot_goes_on_to_the_bit(void **state) {
    (void)state;
    for (uint32_t n = 2; n <= 4; n++) {
        twill_world *first = jumbled(n, 36, TWILL_ISA_AUTO, 1);
        twill_world *second = jumbled(n, 36, TWILL_ISA_AUTO, 1);
        assert_done(twill_world_set_body_budget(first, 3, 3, NULL));
        swatch_run(first, 25);
        assert_done(twill_body_add_force(twill_world_body(first, 20), VN(9, 9), VN(0), NULL));
        const saved file = save(first);
        assert_done(twill_world_restore(second, file.bytes, file.size, NULL));
        const saved again = save(second);
        assert_int_equal(again.size, file.size);
        assert_memory_equal(again.bytes, file.bytes, file.size);
        assert_true(rigid_joint_state(twill_world_joint(second, 5)).broken);
        assert_int_equal(hash_at_end(second, 10), hash_at_end(first, 10));
        free(file.bytes);
        free(again.bytes);
    }
}

static void a_body_and_its_joint_come_back_by_their_ids(void **state) {
    (void)state;
    twill_world *world = jumbled(3, 20, TWILL_ISA_AUTO, 1);
    twill_body *bob = rigid_add(world, rigid_slab(0.1F, 0, 0.3F, VN(0.3F, 0.7F)));
    twill_joint *hinge = rigid_join(
        world, rigid_link(3, TWILL_JOINT_HINGE, bob, twill_world_body(world, 17), VN(0.3F, 0.5F)));
    const uint64_t ids[2] = {twill_body_id(bob), twill_joint_id(hinge)};
    rigid_add(world, rigid_ball(0.1F, VN(0.3F, 1)));
    swatch_run(world, 20);
    const saved file = save(world);
    swatch_run(world, 10);
    const uint64_t wanted = twill_world_hash(world);

    twill_error error;
    twill_body_destroy(bob);
    assert_int_equal(twill_world_restore(world, file.bytes, file.size, &error), TWILL_BAD_DATA);
    assert_non_null(strstr(error.message, "another shape or mass"));
    bob = rigid_add(world, rigid_slab(0.1F, 0, 0.3F, VN(5, 5)));
    hinge = rigid_join(world,
                       rigid_link(3, TWILL_JOINT_HINGE, bob, twill_world_body(world, 17), VN(0)));
    assert_done(twill_body_set_id(bob, ids[0], NULL));
    assert_done(twill_joint_set_id(hinge, ids[1], NULL));
    assert_done(twill_world_restore_by_id(world, file.bytes, file.size, NULL));
    assert_int_equal(hash_at_end(world, 10), wanted);
    free(file.bytes);
}

/* With a body more, the cache is of no use, as it is not in another release. */
static void the_durable_sections_hold_a_pose_and_its_joints(void **state) {
    (void)state;
    twill_world *first = jumbled(3, 12, TWILL_ISA_AUTO, 1);
    twill_world *second = jumbled(3, 12, TWILL_ISA_AUTO, 1);
    rigid_add(second, rigid_ball(1, VN(9, 9)));
    swatch_run(first, 20);
    const saved file = save(first);
    assert_done(twill_world_restore_by_id(second, file.bytes, file.size, NULL));
    for (uint32_t k = 0; k < 12; k++) {
        const twill_body_state a = rigid_state(twill_world_body(first, k));
        const twill_body_state b = rigid_state(twill_world_body(second, k));
        for (uint32_t i = 0; i < 9; i++) {
            assert_between(a.rotation[i] - b.rotation[i], -1e-5, 1e-5);
            assert_between(a.position[i % 3] - b.position[i % 3], -1e-6, 1e-6);
            assert_between(a.spin[i % 3] - b.spin[i % 3], -1e-4, 1e-4);
        }
        assert_between(rigid_joint_state(twill_world_joint(first, k / 2)).distance -
                           rigid_joint_state(twill_world_joint(second, k / 2)).distance,
                       -1e-5, 1e-5);
    }
    twill_world *flat = jumbled(2, 12, TWILL_ISA_AUTO, 1);
    twill_error error;
    assert_int_equal(twill_world_restore(flat, file.bytes, file.size, &error), TWILL_BAD_DATA);
    assert_non_null(strstr(error.message, "dimensions"));
    twill_world_destroy(flat);
    twill_world_destroy(first);
    twill_world_destroy(second);
    free(file.bytes);
}

static void a_stored_snapshot_opens(void **state) {
    (void)state;
    static uint8_t bytes[1 << 16];
    FILE *file = fopen(FIXTURES "/v2/jumble.snapshot", "rb");
    assert_non_null(file);
    const size_t size = fread(bytes, 1, sizeof bytes, file);
    assert_int_equal(fclose(file), 0);
    twill_world *world = jumbled(3, 12, TWILL_ISA_AUTO, 1);
    assert_done(twill_world_restore(world, bytes, size, NULL));
    const twill_body_state now = rigid_state(twill_world_body(world, 7));
    assert_between(now.position[1] - 0.038179, -1e-5, 1e-5);
    assert_between(now.rotation[1] - 0.713079, -1e-5, 1e-5);
    assert_between(now.spin[2] - 0.000266, -1e-4, 1e-4);
    assert_between(rigid_joint_state(twill_world_joint(world, 3)).angle - 0.394905, -1e-4, 1e-4);
    assert_true(rigid_joint_state(twill_world_joint(world, 5)).broken);
    swatch_run(world, 10);
    assert_between(rigid_joint_state(twill_world_joint(world, 3)).distance, 0, 1e-3);
    twill_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kernel_gives_the_references_bits),
        cmocka_unit_test(one_source_serves_three_dimensions),
        cmocka_unit_test(a_stored_snapshot_opens),
        cmocka_unit_test(threads_change_no_bit),
        cmocka_unit_test(a_layout_that_is_kept_changes_no_bit),
        cmocka_unit_test(a_snapshot_goes_on_to_the_bit),
        cmocka_unit_test(a_body_and_its_joint_come_back_by_their_ids),
        cmocka_unit_test(the_durable_sections_hold_a_pose_and_its_joints),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
