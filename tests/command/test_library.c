/* The scene library, as a host sees it. */
#include <twill/scene.h>

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#define SCENE_FILE FOLDER "version_1/scene.json"
#define MESH_FILE FOLDER "version_1/m.obj"
#define OK(call) assert_int_equal(call, TWILL_OK)

static const char sheet[] =
    "{\"frames\": 5, \"cloths\": [{\"grid\": {\"columns\": 3, \"rows\": 2}, "
    "\"fabric\": {}}], \"colliders\": [{\"type\": \"plane\", \"point\": [0, -9, 0]}]}";

static twill_scene_def def_of(const char *path, const char *text) {
    twill_scene_def def;
    twill_scene_defaults(&def, sizeof def);
    def.path = path;
    def.text = text;
    return def;
}

static twill_scene *load(twill_scene_def def) {
    twill_scene *scene = NULL;
    twill_scene_error error;
    if (twill_scene_load(&def, &scene, &error) != TWILL_OK) {
        fail_msg("%s", error.message);
    }
    return scene;
}

static twill_scene_info info_of(const twill_scene *scene) {
    twill_scene_info info = {.size = sizeof info};
    OK(twill_scene_get_info(scene, &info, NULL));
    return info;
}

static void a_scene_from_text_falls_with_its_overrides(void **state) {
    (void)state;
    twill_fabric fabric = {.size = sizeof fabric};
    OK(twill_fabric_parse(&fabric, "density=0.5", NULL));
    twill_scene_def def = def_of(NULL, sheet);
    def.fps = 20;
    def.substeps = 50;
    def.fabric = &fabric;
    twill_scene *scene = load(def);
    OK(twill_scene_step(scene, 10, NULL));
    twill_scene_info info = info_of(scene);
    assert_true(info.time == 0.5 && info.frames == 5 && info.steps_taken == 10);
    assert_true(info.hash == twill_world_hash(twill_scene_world(scene)));

    twill_mesh_data data = {.size = sizeof data};
    OK(twill_scene_get_mesh(scene, 0, &data, NULL));
    assert_true(data.vertex_count == 6 && data.triangle_count == 4);
    float positions[6][4];
    OK(twill_scene_get_positions(scene, 0, positions[0], sizeof positions[0], NULL));
    assert_true(fabs(positions[5][1] + 9.81 / 8) < 0.005);

    twill_pattern_info pattern = {.size = sizeof pattern};
    OK(twill_pattern_get_info(twill_scene_pattern(scene, 0), &pattern, NULL));
    assert_true(fabs(pattern.mass - 0.5) < 1e-6);
    assert_true(twill_scene_cloth(scene, 0) && !twill_scene_cloth(scene, 1));
    assert_true(twill_scene_collider(scene, 0) && !twill_scene_collider(scene, 1));
    assert_int_equal(twill_scene_get_positions(scene, 1, positions[0], 0, NULL),
                     TWILL_INVALID_ARGUMENT);
    twill_scene_destroy(scene);
}

static void a_bare_mesh_is_its_file(void **state) {
    (void)state;
    twill_mesh_def mesh_def;
    twill_mesh_defaults(&mesh_def, sizeof mesh_def);
    mesh_def.path = MESH_FILE;
    twill_mesh *mesh = NULL;
    twill_mesh_data data = {.size = sizeof data};
    OK(twill_mesh_load(&mesh_def, &mesh, NULL));
    OK(twill_mesh_get_data(mesh, &data, NULL));
    assert_string_equal(data.name, "m");

    twill_bare_mesh bare;
    twill_bare_mesh_defaults(&bare, sizeof bare);
    bare.scale = 2;
    bare.floor = -5;
    twill_scene_def def = def_of(MESH_FILE, NULL);
    def.bare = &bare;
    twill_scene *scene = load(def);
    float positions[3 * 64];
    assert_in_range(data.vertex_count, 3, 64);
    OK(twill_scene_get_positions(scene, 0, positions, 0, NULL));
    for (uint32_t i = 0; i < 3 * data.vertex_count; i++) {
        assert_true(fabsf(positions[i] - 2 * data.positions[i]) < 1e-6F);
    }
    assert_int_equal(info_of(scene).collider_count, 1);
    twill_scene_destroy(scene);
    twill_mesh_destroy(mesh);
}

static void refused(twill_scene_def def, twill_status status, const char *cause) {
    twill_scene *scene = NULL;
    twill_scene_error error;
    assert_int_equal(twill_scene_load(&def, &scene, &error), status);
    assert_int_equal(twill_scene_load(&def, &scene, NULL), status);
    assert_true(!scene && error.status == status);
    if (!strstr(error.message, cause)) {
        fail_msg("\"%s\" lacks \"%s\"", error.message, cause);
    }
}

static void failures_come_back_with_their_cause(void **state) {
    (void)state;
    refused(def_of("gone.json", NULL), TWILL_BAD_DATA, "gone.json: cannot read it");
    refused(def_of("a.json", "{\"cloths\": [{\"colour\": 1}]}"), TWILL_BAD_DATA, "render_mesh");
    refused(def_of(NULL, NULL), TWILL_INVALID_ARGUMENT, "path");
    twill_scene_def def = def_of(NULL, sheet);
    def.fps = NAN;
    refused(def, TWILL_INVALID_ARGUMENT, "def.fps");
    def.fps = 0;
    def.quality = 99;
    refused(def, TWILL_INVALID_ARGUMENT, "quality");
    def.size = 0;
    refused(def, TWILL_INVALID_ARGUMENT, "def.size");
}

static void count_warning(void *count, const char *text) {
    *(int *)count += strstr(text, "millimetres") != NULL;
}

static void warnings_belong_to_their_scene(void **state) {
    (void)state;
    int count = 0;
    twill_scene_def def =
        def_of(NULL, "{\"cloths\": [{\"grid\": {\"u\": [900, 0, 0], \"v\": [0, 0, 900]}}]}");
    def.on_warning = count_warning;
    def.user = &count;
    twill_scene *huge = load(def);
    twill_scene *sound = load(def_of(NULL, sheet));
    assert_int_equal(count, 1);
    assert_non_null(strstr(twill_scene_warning(huge, 0), "900 m across"));
    assert_true(!twill_scene_warning(huge, 1) && !twill_scene_warning(sound, 0));
    twill_scene_destroy(huge);
    twill_scene_destroy(sound);
}

static void a_shorter_struct_keeps_the_later_defaults(void **state) {
    (void)state;
    twill_scene_def def;
    memset(&def, 0x55, sizeof def);
    twill_scene_defaults(&def, offsetof(twill_scene_def, frames));
    def.text = sheet;
    twill_scene *scene = load(def);
    twill_scene_info info = {.size = offsetof(twill_scene_info, time), .time = -1};
    OK(twill_scene_get_info(scene, &info, NULL));
    assert_true(info.frames == 5 && info.time == -1);
    twill_scene_destroy(scene);
}

static void a_restore_goes_on_or_changes_nothing(void **state) {
    (void)state;
    twill_scene_def def = def_of(SCENE_FILE, NULL);
    twill_scene *scene = load(def);
    def.fps = 2 * info_of(scene).fps;
    twill_scene *faster = load(def);
    static char snapshot[1 << 20];
    size_t size = 0;
    OK(twill_scene_step(scene, 3, NULL));
    OK(twill_world_save(twill_scene_world(scene), snapshot, sizeof snapshot, &size, NULL));
    OK(twill_scene_step(scene, 3, NULL));
    uint64_t hash = info_of(scene).hash;
    OK(twill_scene_restore(scene, snapshot, size, NULL));
    OK(twill_scene_step(scene, 3, NULL));
    assert_true(info_of(scene).hash == hash);

    hash = info_of(faster).hash;
    assert_int_equal(twill_scene_restore(faster, snapshot, size, NULL), TWILL_BAD_DATA);
    assert_true(info_of(faster).hash == hash && info_of(faster).time == 0);
    twill_scene_destroy(scene);
    twill_scene_destroy(faster);
}

typedef struct budget {
    long calls_left;
    size_t held;
} budget;

static void *allocate(void *user, size_t bytes, size_t alignment) {
    budget *left = user;
    if (left->calls_left-- <= 0) {
        return NULL;
    }
    left->held += bytes;
    return aligned_alloc(alignment, (bytes / alignment + 1) * alignment);
}

static void release(void *user, void *memory, size_t bytes) {
    ((budget *)user)->held -= bytes;
    free(memory);
}

/* Each allocation in turn is the first to fail. */
static void starve(const char *path, const twill_bare_mesh *bare) {
    twill_status status = TWILL_OUT_OF_MEMORY;
    long calls = 0;
    for (; status == TWILL_OUT_OF_MEMORY; calls++) {
        budget left = {calls, 0};
        twill_world_def world;
        twill_world_defaults(&world, sizeof world);
        world.allocator = (twill_allocator){allocate, release, &left};
        twill_scene_def def = def_of(path, NULL);
        def.world = &world;
        def.bare = bare;
        twill_scene *scene = NULL;
        status = twill_scene_load(&def, &scene, NULL);
        assert_true((status == TWILL_OK) == (scene != NULL));
        twill_scene_destroy(scene);
        assert_int_equal(left.held, 0);
    }
    assert_int_equal(status, TWILL_OK);
    assert_true(calls > 20);
}

static void running_out_of_memory_frees_all(void **state) {
    (void)state;
    starve(SCENE_FILE, NULL);
    twill_bare_mesh bare;
    twill_bare_mesh_defaults(&bare, sizeof bare);
    bare.animation = "Move";
    starve(FOLDER "../fuzz/corpus/gltf/everything.glb", &bare);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_scene_from_text_falls_with_its_overrides),
                                       cmocka_unit_test(a_bare_mesh_is_its_file),
                                       cmocka_unit_test(failures_come_back_with_their_cause),
                                       cmocka_unit_test(warnings_belong_to_their_scene),
                                       cmocka_unit_test(a_shorter_struct_keeps_the_later_defaults),
                                       cmocka_unit_test(a_restore_goes_on_or_changes_nothing),
                                       cmocka_unit_test(running_out_of_memory_frees_all)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
