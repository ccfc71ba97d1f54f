/* Saved worlds and saved patterns. */
#include "base/hash.h"
#include "support/quilt.h"
#include "support/wardrobe.h"

#include <stdlib.h>
#include <string.h>

static swatch sheet;

static wardrobe opened(twill_isa isa, uint32_t frame) {
    wardrobe w = wardrobe_defaults();
    w.def.isa = isa;
    wardrobe_open(&w);
    wardrobe_play(&w, frame);
    return w;
}

static void restore(twill_world *world, saved snapshot) {
    if (twill_world_restore(world, snapshot.bytes, snapshot.size, &refusal) != TWILL_OK)
        fail_msg("%s", refusal.message);
}

/* Otherwise the tests below would show nothing about contact or the levels. */
static void the_wardrobe_uses_what_it_claims_to(void **state) {
    (void)state;
    wardrobe w = opened(TWILL_ISA_AUTO, 5);
    for (uint32_t k = 0; k < CURTAIN; k++) {
        sheet.cloth = w.cloths[k];
        const twill_health health = swatch_health(&sheet);
        assert_true(k == SLEEVE ? health.multilevel : health.contacts > 0);
        assert_int_equal(health.recoveries, 0);
    }
    wardrobe_close(&w);
}

static void a_world_resumes_from_any_frame_on_any_kernel(void **state) {
    (void)state;
    twill_isa isas[8];
    const uint32_t isa_count = twill_isa_list(isas, COUNT_OF(isas));
    const uint64_t unbroken = wardrobe_outcome(wardrobe_defaults());
    wardrobe first = opened(TWILL_ISA_AUTO, 0);
    for (uint32_t frame = 0; frame < WARDROBE_FRAMES; frame++) {
        wardrobe_play(&first, frame);
        const saved snapshot = save_world(first.world);

        /* The world that takes it is new, or has been through every other frame in turn. */
        for (uint32_t past = 0; past <= WARDROBE_FRAMES; past += 1 + (past + frame) % 5) {
            wardrobe second = opened(isas[(frame + past) % isa_count], past);
            restore(second.world, snapshot);
            assert_int_equal(state_of(second.world), state_of(first.world));
            assert_true(twill_world_time(second.world) == twill_world_time(first.world));
            wardrobe_play(&second, WARDROBE_FRAMES);
            assert_int_equal(state_of(second.world), unbroken);
            wardrobe_close(&second);
        }
        free(snapshot.bytes);
    }
    wardrobe_close(&first);
}

static void what_was_asked_of_the_next_step_is_saved_too(void **state) {
    (void)state;
    sample_upright(&sheet, 4);
    twill_world *world = sample_start(&sheet, DOWN, 1);
    const saved before = save_world(world);
    assert_done(
        twill_cloth_move_pins(sheet.cloth, (uint32_t[]){0}, (float[]){0, 0.01F, 0}, 0, 1, NULL));
    const saved asked = save_world(world);
    restore(world, before);
    swatch_run(world, 1);
    assert_at(swatch_at(&sheet, 0), NOTHING, 0);
    restore(world, asked);
    swatch_run(world, 1);
    assert_at(swatch_at(&sheet, 0), V3(0, 0.01, 0), 1e-7);
    free(before.bytes);
    free(asked.bytes);
    twill_world_destroy(world);
}

static void a_restored_world_reports_what_the_saved_one_did(void **state) {
    (void)state;
    wardrobe first = opened(TWILL_ISA_AUTO, 5);
    wardrobe second = opened(TWILL_ISA_SCALAR, 0);
    const saved snapshot = save_world(first.world);
    restore(second.world, snapshot);
    for (uint32_t k = 0; k < CURTAIN; k++) {
        sheet.cloth = first.cloths[k];
        const twill_health a = swatch_health(&sheet);
        sheet.cloth = second.cloths[k];
        const twill_health b = swatch_health(&sheet);
        assert_true(a.substeps == b.substeps && a.iterations == b.iterations &&
                    a.multilevel == b.multilevel && a.residual == b.residual &&
                    a.contacts == b.contacts && a.penetration == b.penetration &&
                    a.warnings == b.warnings);
    }
    float forces[2][3];
    assert_done(twill_collider_get_force(first.ground, forces[0], NULL, NULL));
    assert_done(twill_collider_get_force(second.ground, forces[1], NULL, NULL));
    assert_memory_equal(forces[0], forces[1], sizeof forces[0]);
    free(snapshot.bytes);
    wardrobe_close(&first);
    wardrobe_close(&second);
}

/* Restores into `world`, or loads a pattern if that is NULL. The copy lets a sanitizer see a read
 * past the end. */
static twill_status read_back(twill_world *world, const uint8_t *bytes, size_t size) {
    uint8_t *copy = malloc(size + !size);
    twill_pattern *pattern = NULL;
    memcpy(copy, bytes, size);
    const twill_status status = world ? twill_world_restore(world, copy, size, &refusal)
                                      : twill_pattern_load(copy, size, NULL, &pattern, &refusal);
    free(copy);
    assert_null(pattern);
    return status;
}

static void check_damage(twill_world *world, saved file) {
    for (size_t at = 0; at < file.size; at += at < 40 || at + 320 > file.size ? 1 : 293) {
        assert_fails(read_back(world, file.bytes, at), TWILL_BAD_DATA, "cut short");
        file.bytes[at] ^= (uint8_t)(1U << at % 8);
        assert_fails(read_back(world, file.bytes, file.size), TWILL_BAD_DATA,
                     at < 8    ? "not a Twill"
                     : at < 12 ? "version"
                               : "damaged");
        file.bytes[at] ^= (uint8_t)(1U << at % 8);
    }
}

static void cut_or_damaged_bytes_are_refused_and_change_nothing(void **state) {
    (void)state;
    wardrobe w = opened(TWILL_ISA_AUTO, 3);
    const saved snapshot = save_world(w.world);
    const saved pattern = save_pattern(w.patterns[SLEEVE]);
    wardrobe_play(&w, 5);
    check_damage(w.world, snapshot);
    check_damage(NULL, pattern);
    assert_fails(read_back(w.world, pattern.bytes, pattern.size), TWILL_BAD_DATA,
                 "not a Twill snapshot");
    assert_fails(read_back(NULL, snapshot.bytes, snapshot.size), TWILL_BAD_DATA,
                 "not a Twill pattern");
    wardrobe_play(&w, WARDROBE_FRAMES);
    assert_int_equal(state_of(w.world), wardrobe_outcome(wardrobe_defaults()));
    free(snapshot.bytes);
    free(pattern.bytes);
    wardrobe_close(&w);
}

static twill_world *small_scene(uint32_t side, float bend, double radius) {
    sample_level(&sheet, side);
    sheet.fabric.bend[0] = sheet.fabric.bend[1] = bend;
    twill_world *world = sample_start(&sheet, DOWN, 2);
    if (radius > 0)
        swatch_collider(world, swatch_capsule(V3(0, -1, 0), V3(1, -1, 0), radius));
    return world;
}

static void a_snapshot_of_another_scene_is_refused(void **state) {
    (void)state;
    twill_world *world = small_scene(4, 1e-5F, 0.1);
    swatch_run(world, 2);
    const saved snapshot = save_world(world);
    const struct {
        twill_world *world;
        const char *words;
    } others[] = {{small_scene(5, 1e-5F, 0.1), "another pattern"},
                  {small_scene(4, 2e-5F, 0.1), "another pattern"},
                  {small_scene(4, 1e-5F, 0.2), "another shape"},
                  {small_scene(4, 1e-5F, 0), "number of colliders"},
                  {swatch_world(DOWN), "number of cloths"}};
    for (uint32_t k = 0; k < COUNT_OF(others); k++) {
        const uint64_t before = state_of(others[k].world);
        assert_fails(read_back(others[k].world, snapshot.bytes, snapshot.size), TWILL_BAD_DATA,
                     others[k].words);
        assert_int_equal(state_of(others[k].world), before);
        twill_world_destroy(others[k].world);
    }
    free(snapshot.bytes);
    twill_world_destroy(world);
}

static void a_buffer_that_is_too_small_is_left_alone(void **state) {
    (void)state;
    wardrobe w = opened(TWILL_ISA_AUTO, 1);
    uint8_t buffer[64] = {0};
    const uint8_t zeros[sizeof buffer] = {0};
    size_t bytes = 0;
    assert_refused(twill_world_save(w.world, buffer, sizeof buffer, &bytes, &refusal), "capacity");
    assert_refused(twill_pattern_save(w.patterns[CAPE], buffer, sizeof buffer, &bytes, &refusal),
                   "capacity");
    assert_memory_equal(buffer, zeros, sizeof buffer);
    wardrobe_close(&w);
}

static void a_loaded_pattern_is_the_baked_one(void **state) {
    (void)state;
    wardrobe baked = opened(TWILL_ISA_AUTO, WARDROBE_FRAMES);
    wardrobe loaded = wardrobe_defaults();
    for (uint32_t k = 0; k < WARDROBE_PATTERNS; k++) {
        const saved file = save_pattern(baked.patterns[k]);
        assert_done(twill_pattern_load(file.bytes, file.size, NULL, &loaded.patterns[k], NULL));
        twill_pattern_info infos[2] = {{.size = sizeof *infos}, {.size = sizeof *infos}};
        assert_done(twill_pattern_get_info(baked.patterns[k], &infos[0], NULL));
        assert_done(twill_pattern_get_info(loaded.patterns[k], &infos[1], NULL));
        assert_memory_equal(&infos[0], &infos[1],
                            offsetof(twill_pattern_info, mass) + sizeof(float));
        free(file.bytes);
    }
    assert_int_equal(wardrobe_outcome(loaded), state_of(baked.world));
    wardrobe_close(&baked);
}

static uint64_t long_at(const uint8_t *at) {
    return load_word(at) | (uint64_t)load_word(at + 4) << 32;
}

static void mend_checksum(saved file) {
    const uint64_t hash = twill_hash(HASH_START, file.bytes, file.size - 8);
    memcpy(file.bytes + file.size - 8, &hash, 8);
}

/* Where the contents of the first outer section with this tag start. */
static size_t find_section(saved file, const char *tag) {
    size_t at = 24;
    for (; memcmp(file.bytes + at, tag, 4) != 0; at += 12 + (size_t)long_at(file.bytes + at + 4))
        assert_true(at + 20 < file.size);
    return at + 12;
}

/* As another solver would have left it: with another stamp, and a cache that means nothing here. */
static void make_stale(saved file) {
    const size_t cache = find_section(file, "CACH");
    file.bytes[find_section(file, "STMP")]++;
    memset(file.bytes + cache, 0xFF, file.size - 8 - cache);
    mend_checksum(file);
}

static void a_stale_cache_is_not_read_and_nothing_durable_is_lost(void **state) {
    (void)state;
    for (uint32_t frame = 1; frame < WARDROBE_FRAMES; frame++) {
        wardrobe first = opened(TWILL_ISA_AUTO, frame);
        const saved snapshot = save_world(first.world);
        const size_t start = find_section(snapshot, "WRLD");
        make_stale(snapshot);
        uint64_t outcomes[2];
        for (uint32_t k = 0; k < 2; k++) {
            wardrobe second = opened(TWILL_ISA_AUTO, k * WARDROBE_FRAMES);
            restore(second.world, snapshot);
            const saved again = save_world(second.world);
            assert_memory_equal(again.bytes + start, snapshot.bytes + start,
                                find_section(snapshot, "CACH") - 12 - start);
            wardrobe_play(&second, WARDROBE_FRAMES);
            outcomes[k] = twill_world_hash(second.world);
            free(again.bytes);
            wardrobe_close(&second);
        }
        assert_int_equal(outcomes[0], outcomes[1]);
        free(snapshot.bytes);
        wardrobe_close(&first);
    }
}

static void a_sleeper_that_lost_its_contacts_still_falls_when_the_floor_goes(void **state) {
    (void)state;
    swatch_level(&sheet, 4, 0.2, 0.002);
    sheet.settings.sleep = true;
    twill_world *world = sample_start(&sheet, DOWN, 0);
    twill_collider *ground = swatch_collider(world, swatch_shape(TWILL_SHAPE_PLANE));
    swatch_run(world, 60);
    const saved snapshot = save_world(world);
    make_stale(snapshot);
    restore(world, snapshot);
    swatch_run(world, 1);
    assert_true(twill_cloth_asleep(sheet.cloth));
    twill_collider_destroy(ground);
    swatch_run(world, 10);
    assert_between(swatch_highest(&sheet), -1, -0.1);
    free(snapshot.bytes);
    twill_world_destroy(world);
}

static void a_section_from_a_later_release_is_refused(void **state) {
    (void)state;
    wardrobe w = opened(TWILL_ISA_AUTO, 2);
    const saved snapshot = save_world(w.world);
    memcpy(snapshot.bytes + find_section(snapshot, "CACH") - 12, "NEXT", 4);
    mend_checksum(snapshot);
    assert_fails(read_back(w.world, snapshot.bytes, snapshot.size), TWILL_BAD_DATA,
                 "later release");
    free(snapshot.bytes);
    wardrobe_close(&w);
}

static void a_pattern_gives_back_every_bit_of_its_source(void **state) {
    (void)state;
    static quilt q;
    for (uint32_t seed = 0; seed < 24; seed++) {
        quilt_cut(&q, seed, 5 + seed);
        q.positions[7][0] = seed % 2 ? -0.0F : 1e-12F;
        twill_pattern *patterns[2] = {sample_bake(q.def)};
        const saved file = save_pattern(patterns[0]);
        assert_memory_equal(file.bytes + find_section(file, "VERT") + 4, q.positions,
                            q.def.vertex_count * sizeof *q.positions);
        assert_done(twill_pattern_load(file.bytes, file.size, NULL, &patterns[1], NULL));
        uint64_t states[2];
        for (int k = 0; k < 2; k++) {
            assert_true(quilt_open(&q, patterns[k]) && quilt_play(&q));
            states[k] = state_of(q.world);
            twill_world_destroy(q.world);
            twill_pattern_destroy(patterns[k]);
        }
        assert_int_equal(states[0], states[1]);
        free(file.bytes);
    }
}

static void ids_are_unique_and_never_come_back_by_themselves(void **state) {
    (void)state;
    twill_world *world = small_scene(4, 1e-5F, 0);
    twill_collider *crate = swatch_collider(world, swatch_box(NOTHING, V3(1, 1, 1)));
    assert_true(twill_cloth_id(sheet.cloth) == 1 && twill_collider_id(crate) == 2);
    assert_refused(twill_cloth_set_id(sheet.cloth, 2, &refusal), "another cloth or collider");
    assert_refused(twill_collider_set_id(crate, 0, &refusal), "id is 0");
    assert_refused(twill_collider_set_id(crate, UINT64_MAX, &refusal), "id is");
    assert_done(twill_collider_set_id(crate, 70, NULL));
    twill_collider_destroy(crate);
    assert_int_equal(twill_collider_id(swatch_collider(world, swatch_box(NOTHING, V3(1, 1, 1)))),
                     71);
    twill_world_destroy(world);
}

static void a_restore_by_id_passes_over_what_came_or_went(void **state) {
    (void)state;
    static swatch spawned;
    wardrobe w = opened(TWILL_ISA_AUTO, 4);
    const saved snapshot = save_world(w.world);
    sheet.cloth = w.cloths[TOP_PLY];
    sheet.vertex_count = 25;
    const vec3 saved_center = swatch_center(&sheet);
    wardrobe_play(&w, WARDROBE_FRAMES);
    twill_cloth_destroy(w.cloths[PLY]);
    twill_collider_destroy(w.arm);
    swatch_level(&spawned, 4, 0.2, 5);
    swatch_place(w.world, &spawned);
    swatch_run(w.world, 5);
    const vec3 spawned_center = swatch_center(&spawned);

    /* A refusal must leave even the order of the objects. */
    const uint64_t own = twill_cloth_id(spawned.cloth);
    uint64_t ids[6];
    uint32_t count = 0;
    assert_done(
        twill_snapshot_get_ids(snapshot.bytes, snapshot.size, ids, COUNT_OF(ids), &count, NULL));
    assert_int_equal(count, 6);
    for (uint32_t k = PLY; k <= 4; k += 2) {
        assert_done(twill_cloth_set_id(spawned.cloth, ids[k], NULL));
        const uint64_t before = state_of(w.world);
        assert_fails(twill_world_restore_by_id(w.world, snapshot.bytes, snapshot.size, &refusal),
                     TWILL_BAD_DATA, k == PLY ? "another pattern" : "the id that a cloth has");
        assert_int_equal(state_of(w.world), before);
    }
    assert_done(twill_cloth_set_id(spawned.cloth, own, NULL));

    assert_done(twill_world_restore_by_id(w.world, snapshot.bytes, snapshot.size, NULL));
    assert_int_equal(twill_world_step_count(w.world), 4);
    assert_at(swatch_center(&sheet), saved_center, 0);
    assert_at(swatch_center(&spawned), spawned_center, 0);
    swatch_run(w.world, 10);
    assert_between(swatch_lowest(&sheet), 0, 0.01);
    free(snapshot.bytes);
    wardrobe_close(&w);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_wardrobe_uses_what_it_claims_to),
        cmocka_unit_test(a_world_resumes_from_any_frame_on_any_kernel),
        cmocka_unit_test(what_was_asked_of_the_next_step_is_saved_too),
        cmocka_unit_test(a_restored_world_reports_what_the_saved_one_did),
        cmocka_unit_test(cut_or_damaged_bytes_are_refused_and_change_nothing),
        cmocka_unit_test(a_snapshot_of_another_scene_is_refused),
        cmocka_unit_test(a_buffer_that_is_too_small_is_left_alone),
        cmocka_unit_test(a_loaded_pattern_is_the_baked_one),
        cmocka_unit_test(a_stale_cache_is_not_read_and_nothing_durable_is_lost),
        cmocka_unit_test(a_sleeper_that_lost_its_contacts_still_falls_when_the_floor_goes),
        cmocka_unit_test(a_section_from_a_later_release_is_refused),
        cmocka_unit_test(a_pattern_gives_back_every_bit_of_its_source),
        cmocka_unit_test(ids_are_unique_and_never_come_back_by_themselves),
        cmocka_unit_test(a_restore_by_id_passes_over_what_came_or_went),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
