/* Contact in an engine: threads, kernels, snapshots and the host's memory. */
#include "support/swatch.h"

#include "constraints/contact/state.h"
#include "support/ledger.h"

static swatch cloths[3], mesh;

typedef struct scene {
    twill_world *world;
    twill_collider *ball, *rail;
} scene;

static twill_world *world_of(twill_isa isa, uint32_t threads, ledger *l) {
    twill_world_def def;
    twill_world_defaults(&def, sizeof def);
    def.isa = isa;
    def.threads = threads;
    if (l)
        def.allocator = ledger_allocator(l);
    twill_world *world = NULL;
    assert_done(twill_world_create(&def, &world, NULL));
    return world;
}

/* Two cloths that touch and one that does not, over every kind of row. One starts crossed. */
static void add_cloths(twill_world *world, uint32_t side) {
    for (uint32_t i = 0; i < 3; i++) {
        swatch_level(&cloths[i], side - i, 0.5, 0.11 + 0.01 * i);
        if (i == 1)
            swatch_extend(&cloths[i], 3, 3, V3(0.1, 0.115, 0.1), V3(0.1, 0.02, 0), V3(0, 0, 0.1));
        cloths[i].settings.self_contact = i < 2;
        swatch_place(world, &cloths[i]);
    }
}

static twill_collider_def collider_def(uint32_t which) {
    twill_collider_def def = which == 0   ? swatch_ball(&mesh, 4, 0.1)
                             : which == 1 ? swatch_capsule(V3(0.2, 0, -1), V3(0.2, 0, 1), 0.003)
                             : which == 2 ? swatch_box(V3(0, -0.2, 0), V3(1, 0.1, 1))
                                          : swatch_ball(&mesh, 2, 0.05);
    if (which == 3) {
        def.shape = TWILL_SHAPE_HULL;
        def.transform = swatch_shift(V3(-0.2, 0, 0));
    }
    return def;
}

static scene make_scene(twill_isa isa, uint32_t threads) {
    scene s = {world_of(isa, threads, NULL), NULL, NULL};
    add_cloths(s.world, 24);
    s.ball = swatch_collider(s.world, collider_def(0));
    s.rail = swatch_collider(s.world, collider_def(1));
    swatch_collider(s.world, collider_def(2));
    swatch_collider(s.world, collider_def(3));
    return s;
}

static void animate(const scene *s, uint32_t step) {
    twill_transform turn = {{0, 0.001F * (float)step, 0}, {0, 0.01F * (float)step, 0, 1}};
    assert_done(twill_collider_move(s->rail, &turn, NULL));
    swatch_ball(&mesh, 4, 0.1 + 0.0005 * step);
    assert_done(twill_collider_deform(s->ball, mesh.positions, 0, NULL));
}

static uint64_t play(const scene *s, uint32_t first, uint32_t last) {
    for (uint32_t step = first; step < last; step++) {
        swatch_run(s->world, 1);
        animate(s, step);
    }
    float force[3];
    assert_done(twill_collider_get_force(s->ball, force, NULL, NULL));
    assert_true(force[1] < 0);
    return twill_world_hash(s->world) ^ (uint64_t)(-1e12 * force[1]);
}

static void any_kernel_and_thread_count_give_the_same_bits(void **state) {
    (void)state;
    twill_isa isas[8];
    uint32_t count = twill_isa_list(isas, 8);
    uint64_t first = 0;
    for (uint32_t i = 0; i <= count; i++) {
        scene s = make_scene(i < count ? isas[i] : TWILL_ISA_AUTO, 1 + i);
        uint64_t hash = play(&s, 0, 16);
        first = i ? first : hash;
        assert_int_equal(hash, first);
        twill_world_destroy(s.world);
    }
}

static void a_restored_run_has_the_bits_of_an_unbroken_one(void **state) {
    (void)state;
    scene s = make_scene(TWILL_ISA_AUTO, 1);
    play(&s, 0, 12);
    size_t bytes = 0;
    assert_done(twill_world_save(s.world, NULL, 0, &bytes, NULL));
    void *saved = test_malloc(bytes);
    assert_done(twill_world_save(s.world, saved, bytes, &bytes, NULL));
    uint64_t unbroken = play(&s, 12, 18);
    for (uint32_t anew = 0; anew < 2; anew++) {
        assert_done(twill_world_restore(s.world, saved, bytes, NULL));
        assert_int_equal(play(&s, 12, 18), unbroken);
        twill_world_destroy(s.world);
        s = make_scene(TWILL_ISA_AUTO, 2);
    }
    twill_collider_destroy(s.rail);
    assert_int_equal(twill_world_restore(s.world, saved, bytes, NULL), TWILL_BAD_DATA);
    twill_world_destroy(s.world);
    test_free(saved);
}

/* At rest, most touches come from the snapshot and not from a search. */
static void plies_at_rest_resume_with_the_same_bits(void **state) {
    (void)state;
    uint64_t hashes[2];
    uint8_t *saved = NULL;
    size_t bytes = 0;
    for (uint32_t run = 0; run < 2; run++) {
        twill_world *world = world_of(TWILL_ISA_AUTO, 1 + run, NULL);
        swatch_collider(world, swatch_shape(TWILL_SHAPE_PLANE));
        for (uint32_t i = 0; i < 3; i++) {
            swatch_level(&cloths[i], 16 + i, 0.3, 0.001 + 0.0021 * i);
            cloths[i].settings.self_contact = true;
            swatch_place(world, &cloths[i]);
        }
        if (run == 0) {
            swatch_run(world, 20);
            assert_true(cloths[0].cloth->contact->kept_count > 100);
            assert_done(twill_world_save(world, NULL, 0, &bytes, NULL));
            saved = test_malloc(bytes);
            assert_done(twill_world_save(world, saved, bytes, &bytes, NULL));
        } else {
            assert_done(twill_world_restore(world, saved, bytes, NULL));
        }
        swatch_run(world, 10);
        hashes[run] = twill_world_hash(world);
        twill_world_destroy(world);
    }
    test_free(saved);
    assert_int_equal(hashes[0], hashes[1]);
}

static void a_steady_step_allocates_nothing(void **state) {
    (void)state;
    ledger l = {0};
    twill_world *world = world_of(TWILL_ISA_AUTO, 2, &l);
    add_cloths(world, 10);
    for (uint32_t i = 0; i < 3; i++) {
        cloths[i].settings.linear_damping = 5; /* so that it is steady soon */
        assert_done(twill_cloth_set_settings(cloths[i].cloth, &cloths[i].settings, NULL));
    }
    for (uint32_t i = 0; i < 4; i++)
        swatch_collider(world, collider_def(i));

    /* A heap that still creeps can fill a buffer at any time, so this waits for a quiet second. */
    uint32_t calls = 0;
    for (uint32_t second = 0; second < 12 && calls != l.requests; second++) {
        calls = l.requests;
        swatch_run(world, 60);
    }
    assert_int_equal(l.requests, calls);
    twill_world_destroy(world);
    assert_int_equal(l.live_bytes, 0);
}

/* Says whether any call ran out of memory. */
static bool run_short_of_memory(uint32_t failing) {
    ledger l = {0};
    twill_world *world = world_of(TWILL_ISA_AUTO, 1, &l);
    add_cloths(world, 5);
    l.first_refused = l.last_refused = l.requests + failing;
    uint32_t refusals = 0;
    for (uint32_t i = 0; i < 4 + 8; i++) {
        twill_collider_def def = collider_def(i % 4);
        twill_collider *collider = NULL;
        twill_status status = i < 4 ? twill_collider_create(world, &def, &collider, NULL)
                                    : twill_world_step(world, SWATCH_STEP, NULL);
        assert_true(status == TWILL_OK || (status == TWILL_OUT_OF_MEMORY && !collider));
        refusals += status != TWILL_OK;
    }
    assert_int_equal(refusals, l.requests >= l.first_refused);
    assert_between(swatch_lowest(cloths), -0.1, 0.2);
    twill_world_destroy(world);
    assert_int_equal(l.live_bytes, 0);
    return refusals > 0;
}

static void each_failed_allocation_is_reported_and_leaks_nothing(void **state) {
    (void)state;
    uint32_t failing = 1;
    while (run_short_of_memory(failing))
        failing++;
    assert_true(failing > 50);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_kernel_and_thread_count_give_the_same_bits),
        cmocka_unit_test(a_restored_run_has_the_bits_of_an_unbroken_one),
        cmocka_unit_test(plies_at_rest_resume_with_the_same_bits),
        cmocka_unit_test(a_steady_step_allocates_nothing),
        cmocka_unit_test(each_failed_allocation_is_reported_and_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
