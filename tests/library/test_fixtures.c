/* Files that a release wrote must open whole, whatever the solver has become. They are never
 * written again: see tests/fixtures/README.md. */
#include "store/source.h"
#include "support/ledger.h"
#include "support/quilt.h"
#include "support/wardrobe.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    SAVED_FRAME = 5,
    MOST_BYTES = 1 << 20
};

static const char *const pattern_paths[WARDROBE_PATTERNS] = {
    FIXTURES "/v1/cape.pattern", FIXTURES "/v1/sleeve.pattern", FIXTURES "/v1/ply.pattern"};
static const char snapshot_path[] = FIXTURES "/v1/wardrobe.snapshot";

static saved read_file(const char *path) {
    static uint8_t bytes[MOST_BYTES];
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    const saved found = {bytes, fread(bytes, 1, sizeof bytes, file)};
    fclose(file);
    return found;
}

static void assert_read(twill_status status) {
    if (status != TWILL_OK)
        fail_msg("%s", refusal.message);
}

/* The solver may have changed since, so the cloth is only near to where it would be now. The
 * sleeve's stitch buckles a free corner, which may go either way. */
static void assert_alike(const wardrobe *a, const wardrobe *b) {
    static swatch first = {.vertex_count = 25};
    static swatch second = {.vertex_count = 25};
    for (uint32_t k = 0; k < CURTAIN; k++) {
        first.cloth = a->cloths[k];
        second.cloth = b->cloths[k];
        if (k == SLEEVE)
            assert_at(swatch_center(&first), swatch_center(&second), 0.01);
        else
            assert_between(sample_distance(&first, &second), 0, 0.02);
    }
}

static void check_wardrobe(bool loaded) {
    wardrobe old = wardrobe_defaults();
    for (uint32_t k = 0; loaded && k < WARDROBE_PATTERNS; k++) {
        const saved file = read_file(pattern_paths[k]);
        assert_read(twill_pattern_load(file.bytes, file.size, NULL, &old.patterns[k], &refusal));
    }
    wardrobe_open(&old);
    const saved snapshot = read_file(snapshot_path);
    assert_read(twill_world_restore(old.world, snapshot.bytes, snapshot.size, &refusal));
    assert_int_equal(twill_world_step_count(old.world), SAVED_FRAME);
    assert_near(twill_world_time(old.world), 2 * 0.02 + 3 * 0.015, 1e-7);

    wardrobe fresh = wardrobe_defaults();
    wardrobe_open(&fresh);
    for (uint32_t frame = SAVED_FRAME; frame <= SAVED_FRAME + 3; frame++) {
        wardrobe_play(&old, frame);
        wardrobe_play(&fresh, frame);
        assert_alike(&old, &fresh);
    }
    wardrobe_close(&old);
    wardrobe_close(&fresh);
}

static void the_wardrobe_goes_on(void **state) {
    (void)state;
    check_wardrobe(true);
    if (twill_precision() == 32) /* in double, the wardrobe is laid out with other roundings */
        check_wardrobe(false);
}

typedef struct stored_quilt {
    const char *stem;
    uint32_t seed, side;
} stored_quilt;

static const stored_quilt quilts[] = {
    {"v1/quilt3", 3, 7}, {"v1/quilt25", 25, 6}, {"v1/double_quilt12", 12, 6},
    {"v2/quilt3", 3, 7}, {"v2/quilt25", 25, 6}, {"v2/double_quilt12", 12, 6},
};

static quilt q;
static quilt_facts facts;

static saved read_part(const stored_quilt *stored, const char *kind) {
    char path[512];
    snprintf(path, sizeof path, FIXTURES "/%s.%s", stored->stem, kind);
    return read_file(path);
}

static twill_pattern *load(saved file) {
    twill_pattern *pattern = NULL;
    assert_read(twill_pattern_load(file.bytes, file.size, NULL, &pattern, &refusal));
    return pattern;
}

static void assert_all_near(float (*found)[3], const uint8_t *stored, double tolerance) {
    for (uint32_t v = 0; v < q.def.vertex_count; v++) {
        float expected[3];
        memcpy(expected, stored + v * sizeof expected, sizeof expected);
        assert_at(strided_get(found[0], 0, v), strided_get(expected, 0, 0), tolerance);
    }
}

/* The pin and the vertex with no leash go exactly where they were sent. The rest starts with cold
 * multipliers, on another solver, and may be a part of its 20 mm move off. */
static void check_state(const stored_quilt *stored) {
    twill_cloth_settings settings = {.size = sizeof settings};
    assert_done(twill_cloth_get_settings(q.cloth, &settings, NULL));
    assert_true(settings.quality == TWILL_QUALITY_STIFF && settings.linear_damping == 2 &&
                settings.linear_inertia == 0.5F && settings.layers == 6);
    assert_int_equal(twill_world_step_count(q.world), QUILT_STEPS);
    assert_true(quilt_observe(&q, &facts));
    const saved file = read_part(stored, "facts");
    const size_t bytes = q.def.vertex_count * sizeof *facts.next;
    assert_int_equal(file.size, 3 * bytes);
    assert_all_near(facts.positions, file.bytes, 3e-7);
    assert_all_near(facts.velocities, file.bytes + bytes, 1e-6);
    assert_all_near(facts.next, file.bytes + 2 * bytes, 0.006);
    for (uint32_t v = 0; v <= 3; v += 3)
        assert_near(facts.next[v][1], q.positions[v][1] + 0.001 * (QUILT_STEPS + 1), 1e-6);
}

static void a_snapshot_opens_on_a_baked_a_loaded_and_a_resaved_pattern(void **state) {
    (void)state;
    for (const stored_quilt *stored = quilts; stored != quilts + COUNT_OF(quilts); stored++) {
        quilt_cut(&q, stored->seed, stored->side);
        twill_pattern *patterns[3] = {sample_bake(q.def), load(read_part(stored, "pattern"))};
        const saved again = save_pattern(patterns[1]);
        patterns[2] = load(again);
        free(again.bytes);
        for (uint32_t k = 0; k < 3; k++) {
            assert_true(quilt_open(&q, patterns[k]));
            const saved snapshot = read_part(stored, "snapshot");
            assert_read(twill_world_restore(q.world, snapshot.bytes, snapshot.size, &refusal));
            check_state(stored);
            twill_world_destroy(q.world);
            twill_pattern_destroy(patterns[k]);
        }
    }
}

static bool has_corner(const twill_pattern_def *def, uint32_t t, const float at[3]) {
    bool found = false;
    for (uint32_t k = 0; k < 3; k++)
        found |= vec3_length(vec3_sub(strided_get(def->positions, 0, def->triangles[3 * t + k]),
                                      strided_get(at, 0, 0))) < 1e-6;
    return found;
}

/* The length that the warp has along x on a triangle, up to its sign. */
static double warp_along_x(const twill_pattern_def *def, uint32_t t) {
    const float *uv = def->uvs + 6 * (size_t)t;
    const vec3 origin = strided_get(def->positions, 0, def->triangles[3 * t]);
    const vec3 a = vec3_sub(strided_get(def->positions, 0, def->triangles[3 * t + 1]), origin);
    const vec3 b = vec3_sub(strided_get(def->positions, 0, def->triangles[3 * t + 2]), origin);
    return fabs(vec3_unit(vec3_step(vec3_scale(uv[5] - uv[1], a), uv[1] - uv[3], b)).x);
}

/* Release 1.0 stored neither the triangles' fabrics nor their UVs. */
static void each_triangle_gets_its_fabric_and_its_grain_back(void **state) {
    (void)state;
    for (const stored_quilt *stored = quilts; stored != quilts + COUNT_OF(quilts); stored++) {
        quilt_cut(&q, stored->seed, stored->side);
        const saved file = read_part(stored, "pattern");
        heap scratch = twill_heap(NULL, NULL);
        v1_pattern found = {0};
        assert_read(twill_unpack_source(file.bytes, file.size, &scratch, &found, &(line_list){0},
                                        &refusal));
        const twill_pattern_def *def = &found.def;
        assert_int_equal(def->triangle_count, q.def.triangle_count);
        for (uint32_t given = 0; given < 2 * (stored->side - 1) * (stored->side - 1); given++) {
            const uint32_t *corners = q.triangles[given];
            const twill_fabric *fabric = &q.fabrics[q.triangle_fabrics[given]];
            uint32_t t = 0;
            while (!has_corner(def, t, q.positions[corners[0]]) ||
                   !has_corner(def, t, q.positions[corners[1]]) ||
                   !has_corner(def, t, q.positions[corners[2]]))
                assert_true(++t < def->triangle_count);
            if (corners[1] >= q.def.clamped_count) /* a clamped triangle has no bending to show */
                assert_memory_equal(&def->fabrics[def->triangle_fabrics[t]], fabric,
                                    offsetof(twill_fabric, unused));
            if (fabric->shear > 0 && q.def.grain != TWILL_GRAIN_DIRECTION)
                assert_near(warp_along_x(def, t), warp_along_x(&q.def, given), 1e-4);
        }
        twill_heap_release(&scratch);
    }
}

static void an_old_snapshot_of_another_scene_is_refused(void **state) {
    (void)state;
    for (uint32_t fault = 0; fault < 3; fault++) {
        quilt_cut(&q, quilts->seed, quilts->side);
        q.positions[8][1] += fault == 0 ? 0.001F : 0;
        twill_pattern *pattern = sample_bake(q.def);
        assert_true(quilt_open(&q, pattern));
        if (fault > 0)
            twill_collider_destroy(q.colliders[TWILL_SHAPE_SPHERE]);
        if (fault > 1)
            swatch_collider(q.world, swatch_box(NOTHING, V3(1, 1, 1)));
        const uint64_t before = state_of(q.world);
        const saved file = read_part(quilts, "snapshot");
        assert_fails(twill_world_restore(q.world, file.bytes, file.size, &refusal), TWILL_BAD_DATA,
                     fault == 0   ? "another pattern"
                     : fault == 1 ? "number of colliders"
                                  : "another shape");
        assert_fails(twill_world_restore_by_id(q.world, file.bytes, file.size, &refusal),
                     TWILL_BAD_DATA, "no ids");
        assert_int_equal(state_of(q.world), before);
        twill_world_destroy(q.world);
        twill_pattern_destroy(pattern);
    }
}

static void each_allocation_for_an_old_file_may_fail(void **state) {
    (void)state;
    ledger accounts;
    const twill_allocator allocator = ledger_allocator(&accounts);
    twill_status status = TWILL_OUT_OF_MEMORY;
    saved file = read_part(quilts, "pattern");
    for (uint32_t k = 1; status != TWILL_OK; k++) {
        twill_pattern *pattern = NULL;
        accounts = (ledger){.first_refused = k, .last_refused = k};
        status = twill_pattern_load(file.bytes, file.size, &allocator, &pattern, &refusal);
        assert_int_equal(status, accounts.requests >= k ? TWILL_OUT_OF_MEMORY : TWILL_OK);
        twill_pattern_destroy(pattern);
        assert_int_equal(accounts.live_bytes, 0);
    }
    file = read_file(snapshot_path);
    wardrobe w = wardrobe_defaults();
    accounts = (ledger){0};
    w.def.allocator = allocator;
    wardrobe_open(&w);
    const uint64_t before = state_of(w.world);
    for (uint32_t k = 1; twill_precision() == 32 && twill_world_step_count(w.world) == 0; k++) {
        assert_int_equal(state_of(w.world), before);
        accounts.first_refused = accounts.last_refused = accounts.requests + k;
        status = twill_world_restore(w.world, file.bytes, file.size, &refusal);
        assert_int_equal(status, accounts.requests >= accounts.first_refused ? TWILL_OUT_OF_MEMORY
                                                                             : TWILL_OK);
    }
    wardrobe_close(&w);
    assert_int_equal(accounts.live_bytes, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_wardrobe_goes_on),
        cmocka_unit_test(a_snapshot_opens_on_a_baked_a_loaded_and_a_resaved_pattern),
        cmocka_unit_test(each_triangle_gets_its_fabric_and_its_grain_back),
        cmocka_unit_test(an_old_snapshot_of_another_scene_is_refused),
        cmocka_unit_test(each_allocation_for_an_old_file_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
