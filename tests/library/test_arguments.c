/* A bad argument is refused by name, and changes nothing. */
#include "support/wardrobe.h"

#include <stdio.h>
#include <string.h>

enum {
    COUNT = 25
};

static wardrobe w;
static uint64_t state_before;
static float good[4 * COUNT], bad[4 * COUNT];
static const float bad_numbers[] = {NAN, INFINITY, -2e9F};

#define REFUSED(words, function, ...) assert_refused(function(__VA_ARGS__, &refusal), words)
#define TOO_MANY(words, function, ...)                                                             \
    assert_fails(function(__VA_ARGS__, &refusal), TWILL_LIMIT_EXCEEDED, words)

/* Tries a definition with one field changed. */
#define WITH(def, field, value, check)                                                             \
    do {                                                                                           \
        unsigned char kept[sizeof(def)];                                                           \
        memcpy(kept, &(def), sizeof kept);                                                         \
        (def).field = value;                                                                       \
        check;                                                                                     \
        memcpy(&(def), kept, sizeof kept);                                                         \
    } while (0)

static int set_up(void **unused) {
    (void)unused;
    w = wardrobe_defaults();
    wardrobe_open(&w);
    wardrobe_play(&w, 2);
    state_before = state_of(w.world);
    for (uint32_t k = 0; k < COUNT_OF(good); k++)
        good[k] = bad[k] = 0.5F;
    return 0;
}

static int tear_down(void **unused) {
    (void)unused;
    const bool unchanged = state_of(w.world) == state_before;
    wardrobe_close(&w);
    return unchanged ? 0 : -1;
}

static void of_a_world(void **state) {
    (void)state;
    twill_world *made = NULL;
    twill_world_def def = w.def;
    WITH(def, size, 8, REFUSED("def.size", twill_world_create, &def, &made));
    WITH(def, gravity[1], NAN, REFUSED("gravity", twill_world_create, &def, &made));
    WITH(def, wind[2], INFINITY, REFUSED("wind", twill_world_create, &def, &made));
    WITH(def, size, sizeof def + 8,
         REFUSED("as new as the header", twill_world_create, &def, &made));
    WITH(def, longest_step, 0, REFUSED("longest_step", twill_world_create, &def, &made));
    WITH(def, threads, 0, REFUSED("threads", twill_world_create, &def, &made));
    WITH(def, threads, TWILL_MAX_THREADS + 1, TOO_MANY("threads", twill_world_create, &def, &made));
    WITH(def, isa, (twill_isa)7, REFUSED("isa", twill_world_create, &def, &made));
    twill_isa isas[2];
    twill_isa_list(isas, 2);
    def.isa = isas[1] == TWILL_ISA_NEON ? TWILL_ISA_SSE2 : TWILL_ISA_NEON;
    assert_fails(twill_world_create(&def, &made, &refusal), TWILL_UNSUPPORTED, "cannot run");
    REFUSED("def is NULL", twill_world_create, NULL, &made);
    REFUSED("world is NULL", twill_world_create, &w.def, NULL);
    assert_null(made);

    for (uint32_t k = 0; k < COUNT_OF(bad_numbers); k++) {
        bad[2] = bad_numbers[k];
        REFUSED("dt", twill_world_step, w.world, bad[2]);
        REFUSED("gravity", twill_world_set_gravity, w.world, bad);
        REFUSED("wind", twill_world_set_wind, w.world, bad);
    }
    REFUSED("dt", twill_world_step, w.world, -1e-9F);
    REFUSED("dt", twill_world_step, w.world, 2 * TWILL_MAX_STEP);
    REFUSED("wind is NULL", twill_world_set_wind, w.world, NULL);
    REFUSED("bytes is NULL", twill_world_save, w.world, NULL, 0, NULL);
    REFUSED("buffer is NULL", twill_world_restore, w.world, NULL, 100);
    REFUSED("profile.size", twill_world_get_profile, w.world, &(twill_profile){0});
    assert_done(twill_world_step(w.world, 0, NULL));
}

static void of_a_pattern(void **state) {
    (void)state;
    static swatch s;
    sample_level(&s, 5);
    twill_pattern *made = NULL;
    twill_pattern_def def = sample_def(&s);
#define BAKE(words) REFUSED(words, twill_pattern_create, &def, &made)
    bad[3 * 24] = NAN;
    WITH(def, size, 0, BAKE("def.size"));
    WITH(def, positions, NULL, BAKE("positions is NULL"));
    WITH(def, positions, bad, BAKE("positions[24]"));
    WITH(def, positions, good, BAKE("none with an area"));
    WITH(def, position_stride, 8, BAKE("stride of positions"));
    WITH(def, vertex_count, 24, BAKE("is 24; it must be below 24"));
    WITH(def, triangles, NULL, BAKE("triangles is NULL"));
    WITH(def, triangle_count, 0, BAKE("triangle_count"));
    WITH(def, fabric_count, 0, BAKE("fabric_count"));
    WITH(def, triangle_fabrics, s.triangles, BAKE("triangle_fabrics[1]"));
    WITH(def, grain, (twill_grain)3, BAKE("grain"));
    WITH(def, grain, TWILL_GRAIN_FLAT, BAKE("uvs is NULL"));
    WITH(def, warp[0], 0, BAKE("warp"));
    WITH(def, clamped_count, 1, BAKE("clamped is NULL"));
    WITH(def, sewing_speed, -1, BAKE("sewing_speed"));
    s.stitches[0] = (twill_stitch){0, 1, 25, 0};
    WITH(def, stitch_count, 1, BAKE("stitches[0]"));
    s.stitches[0] = (twill_stitch){0, 1, 2, NAN};
    WITH(def, stitch_count, 1, BAKE("stitches[0].t"));
    WITH(def, vertex_count, TWILL_MAX_VERTICES + 1,
         TOO_MANY("vertex_count", twill_pattern_create, &def, &made));
    WITH(def, triangle_count, UINT32_MAX,
         TOO_MANY("triangle_count", twill_pattern_create, &def, &made));
    REFUSED("buffer is NULL", twill_pattern_load, NULL, 100, NULL, &made);
    REFUSED("info.size", twill_pattern_get_info, w.patterns[CAPE], &(twill_pattern_info){0});
    assert_null(made);
}

static void of_settings(void **state) {
    (void)state;
    twill_cloth *cloth = w.cloths[CAPE];
    twill_cloth_settings s;
    twill_cloth_defaults(&s, sizeof s);
#define SET(words) REFUSED(words, twill_cloth_set_settings, cloth, &s)
    WITH(s, size, sizeof s + 8, SET("settings.size"));
    WITH(s, quality, (twill_quality)4, SET("quality"));
    WITH(s, multilevel, (twill_multilevel)3, SET("multilevel"));
    WITH(s, linear_damping, -1, SET("linear_damping"));
    WITH(s, linear_inertia, NAN, SET("linear_inertia"));
    WITH(s, angular_inertia, 1.5F, SET("angular_inertia"));
    WITH(s, wind[1], NAN, SET("wind"));
    WITH(s, substeps, UINT32_MAX, TOO_MANY("substeps", twill_cloth_set_settings, cloth, &s));
    s.iterations = TWILL_MAX_ITERATIONS + 1;
    TOO_MANY("iterations", twill_cloth_create, w.world, w.patterns[CAPE], &s, &cloth);
    REFUSED("pattern is NULL", twill_cloth_create, w.world, NULL, NULL, &cloth);
    assert_ptr_equal(cloth, w.cloths[CAPE]);
}

/* The bad entry is the last, so a call that wrote as it checked would leave a trace. */
static void of_a_cloth(void **state) {
    (void)state;
    twill_cloth *cloth = w.cloths[SLEEVE];
    const uint32_t pins[] = {0, 1};
    const uint32_t beyond[] = {7, COUNT};
    for (uint32_t k = 0; k < COUNT_OF(bad_numbers); k++) {
        bad[3 * COUNT - 1] = bad_numbers[k];
        REFUSED("positions[24]", twill_cloth_set_positions, cloth, bad, 0);
        REFUSED("velocities[24]", twill_cloth_set_velocities, cloth, bad, 0);
        REFUSED("forces[24]", twill_cloth_set_forces, cloth, bad, 0);
        REFUSED("positions[1]", twill_cloth_move_pins, cloth, pins, bad + 3 * (COUNT - 2), 0, 2);
        REFUSED("masses[1]", twill_cloth_set_masses, cloth, pins, bad + 3 * COUNT - 2, 2);
        const twill_transform far = {{0, bad_numbers[k], 0}, {0, 0, 0, 1}};
        REFUSED("change.translation", twill_cloth_teleport, cloth, &far, false);
        REFUSED("frame.translation", twill_cloth_move_frame, cloth, &far);
    }
    const twill_transform no_turn = {{1, 0, 0}, {0, 0, 0, 0}};
    REFUSED("change.rotation", twill_cloth_teleport, cloth, &no_turn, false);
    REFUSED("vertices[1]", twill_cloth_pin, cloth, beyond, 2);
    REFUSED("vertices[1]", twill_cloth_unpin, cloth, ((uint32_t[]){0, UINT32_MAX}), 2);
    REFUSED("vertices[1]", twill_cloth_set_masses, cloth, beyond, good, 2);
    REFUSED("not pinned", twill_cloth_move_pins, cloth, ((uint32_t[]){0, 12}), good, 0, 2);
    REFUSED("vertices is NULL", twill_cloth_pin, cloth, NULL, 1);
    REFUSED("masses is NULL", twill_cloth_set_masses, cloth, pins, NULL, 1);
    REFUSED("stride", twill_cloth_get_positions, cloth, good, 14);
    REFUSED("normals is NULL", twill_cloth_get_normals, cloth, NULL, 0);
    REFUSED("high is NULL", twill_cloth_get_bounds, cloth, good, NULL);
    REFUSED("health.size", twill_cloth_get_health, cloth, &(twill_health){0});
    char text[8];
    REFUSED("warning", twill_cloth_explain, cloth, (twill_warning)3, text, sizeof text);
    assert_done(twill_cloth_pin(cloth, NULL, 0, NULL));
}

static void of_a_leash_a_skin_and_a_binding(void **state) {
    (void)state;
    twill_cloth *cape = w.cloths[CAPE];
    twill_leash_def def = {
        .size = sizeof def, .radii = good, .backstop_radii = good, .backstop_distances = good};
    uint32_t joints[4 * COUNT] = {[4 * COUNT - 1] = 2};
    twill_binding *made = NULL;
    bad[COUNT - 1] = NAN;
#define LEASH(words) REFUSED(words, twill_cloth_set_leash, cape, &def)
    WITH(def, size, 0, LEASH("def.size"));
    WITH(def, radii, bad, LEASH("radii[24]"));
    WITH(def, backstop_radii, bad, LEASH("backstop_radii[24]"));
    WITH(def, backstop_distances, bad, LEASH("backstop_distances[24]"));
    REFUSED("positions[8]", twill_cloth_set_pose, cape, bad, 0, NULL, 0);
    REFUSED("normals[8]", twill_cloth_set_pose, cape, good, 0, bad, 0);
    REFUSED("no leash", twill_cloth_set_pose, w.cloths[PLY], good, 0, NULL, 0);
    REFUSED("joints[99]", twill_cloth_set_skin, cape, joints, good, 2);
    REFUSED("weights[24]", twill_cloth_set_skin, cape, joints, bad, 3);
    REFUSED("all 0", twill_cloth_set_skin, cape, joints, (float[4 * COUNT]){1}, 3);
    TOO_MANY("joint_count", twill_cloth_set_skin, cape, joints, good, TWILL_MAX_JOINTS + 1);
    REFUSED("matrices[24]", twill_cloth_set_joints, cape, bad, 2);
    REFUSED("the skin has 2", twill_cloth_set_joints, cape, good, 3);
    REFUSED("positions[8]", twill_binding_create, w.patterns[CAPE], bad, 0, NULL, 0, 9, &made);
    REFUSED("not of the pattern", twill_binding_apply, w.binding, w.cloths[PLY], good, 0, NULL, 0);
    assert_null(made);
}

static void null_handles(void **state) {
    (void)state;
    size_t bytes = 0;
    const twill_transform none = swatch_shift(NOTHING);
    const twill_status statuses[] = {
        twill_world_step(NULL, 1, NULL),
        twill_world_set_gravity(NULL, good, NULL),
        twill_world_set_wind(NULL, good, NULL),
        twill_world_save(NULL, NULL, 0, &bytes, NULL),
        twill_world_restore(NULL, good, 8, NULL),
        twill_world_get_profile(NULL, NULL, NULL),
        twill_pattern_create(NULL, NULL, NULL),
        twill_pattern_get_info(NULL, NULL, NULL),
        twill_pattern_save(NULL, NULL, 0, &bytes, NULL),
        twill_pattern_load(good, 8, NULL, NULL, NULL),
        twill_fabric_preset(NULL, "silk", NULL),
        twill_fabric_from_fast(NULL, NULL, NULL),
        twill_fabric_from_kes(NULL, NULL, NULL),
        twill_cloth_create(NULL, NULL, NULL, NULL, NULL),
        twill_cloth_set_settings(NULL, NULL, NULL),
        twill_cloth_get_settings(NULL, NULL, NULL),
        twill_cloth_get_positions(NULL, good, 0, NULL),
        twill_cloth_get_velocities(NULL, good, 0, NULL),
        twill_cloth_get_normals(NULL, good, 0, NULL),
        twill_cloth_get_bounds(NULL, good, good, NULL),
        twill_cloth_set_positions(NULL, good, 0, NULL),
        twill_cloth_set_velocities(NULL, good, 0, NULL),
        twill_cloth_set_forces(NULL, NULL, 0, NULL),
        twill_cloth_set_masses(NULL, NULL, NULL, 0, NULL),
        twill_cloth_pin(NULL, NULL, 0, NULL),
        twill_cloth_unpin(NULL, NULL, 0, NULL),
        twill_cloth_move_pins(NULL, NULL, NULL, 0, 0, NULL),
        twill_cloth_set_leash(NULL, NULL, NULL),
        twill_cloth_set_pose(NULL, good, 0, NULL, 0, NULL),
        twill_cloth_set_skin(NULL, NULL, good, 1, NULL),
        twill_cloth_set_joints(NULL, good, 1, NULL),
        twill_cloth_move_frame(NULL, &none, NULL),
        twill_cloth_teleport(NULL, &none, true, NULL),
        twill_cloth_get_health(NULL, NULL, NULL),
        twill_cloth_explain(NULL, TWILL_WARNING_CROSSED, (char[4]){0}, 4, NULL),
        twill_binding_create(NULL, good, 0, NULL, 0, 1, NULL, NULL),
        twill_binding_apply(NULL, NULL, good, 0, NULL, 0, NULL)};
    for (uint32_t k = 0; k < COUNT_OF(statuses); k++)
        assert_int_equal(statuses[k], TWILL_INVALID_ARGUMENT);
    twill_world_destroy(NULL);
    twill_pattern_destroy(NULL);
    twill_cloth_destroy(NULL);
    twill_binding_destroy(NULL);
    twill_collider_destroy(NULL);
}

static void the_version_is_the_headers(void **state) {
    (void)state;
    char version[32];
    snprintf(version, sizeof version, "%d.%d.%d", TWILL_VERSION_MAJOR, TWILL_VERSION_MINOR,
             TWILL_VERSION_PATCH);
    assert_string_equal(twill_version(), version);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(of_a_world, set_up, tear_down),
        cmocka_unit_test_setup_teardown(of_a_pattern, set_up, tear_down),
        cmocka_unit_test_setup_teardown(of_settings, set_up, tear_down),
        cmocka_unit_test_setup_teardown(of_a_cloth, set_up, tear_down),
        cmocka_unit_test_setup_teardown(of_a_leash_a_skin_and_a_binding, set_up, tear_down),
        cmocka_unit_test(null_handles),
        cmocka_unit_test(the_version_is_the_headers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
