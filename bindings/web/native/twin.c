/* Plays a scene on the native library's 128-bit kernel, for the package's tests and benchmark. It
 * reads the floats that bench/native.ts writes, and prints the world's hash and the processor time
 * of its steps. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <twill/twill.h>

enum {
    MOST_VERTICES = 1 << 14,
    MOST_CAPSULES = 16
};

static twill_error error;
static twill_cloth *cloth;
static twill_collider *capsules[MOST_CAPSULES];
static uint32_t pins[MOST_VERTICES], pin_count, capsule_count;
static float points[3 * MOST_VERTICES];

static void require(bool holds, const char *complaint) {
    if (holds)
        return;
    fprintf(stderr, "%s\n", complaint);
    exit(1);
}

static void check(twill_status status) {
    require(status == TWILL_OK, error.message);
}

static void read_floats(float *to, uint32_t count) {
    require(fread(to, sizeof *to, count, stdin) == count, "the scene is cut short");
}

static uint32_t read_count(uint32_t most) {
    float count = 0;
    read_floats(&count, 1);
    require(count >= 0 && count <= (float)most, "the scene is too large");
    return (uint32_t)count;
}

static uint32_t read_vertices(uint32_t *to, uint32_t most) {
    const uint32_t count = read_count(most);
    for (uint32_t i = 0; i < count; i++)
        to[i] = read_count(MOST_VERTICES);
    return count;
}

static void read_cloth(twill_world *world) {
    static uint32_t triangles[6 * MOST_VERTICES];
    twill_cloth_settings settings;
    twill_cloth_defaults(&settings, sizeof settings);
    settings.quality = (twill_quality)read_count(TWILL_QUALITY_ACCURATE);
    settings.self_contact = read_count(1);
    twill_pattern_def def;
    twill_pattern_defaults(&def, sizeof def);
    def.positions = points;
    def.vertex_count = read_count(MOST_VERTICES);
    read_floats(points, 3 * def.vertex_count);
    def.triangles = triangles;
    def.triangle_count = read_vertices(triangles, 6 * MOST_VERTICES) / 3;
    pin_count = read_vertices(pins, MOST_VERTICES);
    def.clamped = pins;
    def.clamped_count = pin_count;
    twill_pattern *pattern = NULL;
    check(twill_pattern_create(&def, &pattern, &error));
    check(twill_cloth_create(world, pattern, &settings, &cloth, &error));
    twill_pattern_destroy(pattern);
}

static void read_capsules(twill_world *world) {
    capsule_count = read_count(MOST_CAPSULES);
    for (uint32_t i = 0; i < capsule_count; i++) {
        twill_collider_def def;
        twill_collider_defaults(&def, sizeof def);
        def.shape = TWILL_SHAPE_CAPSULE;
        read_floats(&def.radius, 1);
        read_floats(&def.b[1], 1);
        def.a[1] = -def.b[1];
        read_floats(def.transform.translation, 3);
        read_floats(def.transform.rotation, 4);
        check(twill_collider_create(world, &def, &capsules[i], &error));
    }
}

static void read_moves(void) {
    read_floats(points, 3 * pin_count);
    check(twill_cloth_move_pins(cloth, pins, points, 0, pin_count, &error));
    for (uint32_t i = 0; i < capsule_count; i++) {
        twill_transform place;
        read_floats(place.translation, 3);
        read_floats(place.rotation, 4);
        check(twill_collider_move(capsules[i], &place, &error));
    }
}

static void read_boxes(twill_world *world, uint32_t count) {
    const uint32_t n = twill_world_dimensions(world);
    twill_collider_def floor;
    twill_collider_defaults(&floor, sizeof floor);
    twill_collider *collider = NULL;
    check(twill_collider_create(world, &floor, &collider, &error));
    const uint32_t substeps = read_count(1000), iterations = read_count(1000);
    check(twill_world_set_body_budget(world, substeps, iterations, &error));
    for (uint32_t i = 0; i < count; i++) {
        twill_part part;
        twill_body_state state;
        twill_body_def def;
        twill_part_defaults(&part, sizeof part);
        twill_body_state_defaults(&state, sizeof state);
        twill_body_defaults(&def, sizeof def);
        part.shape = TWILL_SHAPE_BOX;
        read_floats(part.half_size, n);
        read_floats(state.position, n);
        read_floats(state.spin, n * (n - 1) / 2);
        def.parts = &part;
        def.part_count = 1;
        def.state = &state;
        twill_body *body = NULL;
        check(twill_body_create(world, &def, &body, &error));
    }
}

int main(void) {
    twill_isa isas[8];
    twill_isa_list(isas, 8);
    twill_world_def def;
    twill_world_defaults(&def, sizeof def);
    def.isa = isas[1];
    def.dimensions = read_count(TWILL_MAX_DIMENSIONS);
    twill_world *world = NULL;
    check(twill_world_create(&def, &world, &error));
    const uint32_t boxes = read_count(TWILL_MAX_BODIES);
    if (boxes) {
        read_boxes(world, boxes);
    } else {
        read_cloth(world);
        read_capsules(world);
    }

    const uint32_t frames = read_count(100000);
    printf("%s", twill_isa_name(def.isa));
    for (uint32_t frame = 0; frame < frames; frame++) {
        if (cloth)
            read_moves();
        const clock_t start = clock();
        check(twill_world_step(world, 1.0F / 60, &error));
        printf(" %.6f", (double)(clock() - start) / CLOCKS_PER_SEC);
    }
    printf(" %016" PRIx64 "\n", twill_world_hash(world));
    twill_world_destroy(world);
    return 0;
}
