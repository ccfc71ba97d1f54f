/* Any bytes give a sound scene or a message. Meshes come from the fixture's folder alone. */
#include "cli/base/message.h"
#include "fuzz.h"
#include "scene/base/limits.h"
#include "scene/play/simulation.h"

#include <string.h>

static void check_motion(motion path) {
    for (int step = -1; step < 4; step++) {
        rigid now = motion_at(path, 0.37 * step);
        REQUIRE(isfinite(norm(now.translation)));
        REQUIRE(isfinite(norm(motion_jump(path, 0.37 * step, 2).translation)));
        REQUIRE(fabs(norm(rotate(now.rotation, (vec3){0, 0, 1})) - 1) < 1e-6);
    }
}

static void check_vertices(vertex_list list, const mesh *shape) {
    for (uint32_t i = 0; i < list.count; i++) {
        REQUIRE(list.items[i] < shape->vertex_count);
    }
}

static void check_scene(const scene *s) {
    REQUIRE(s->cloth_count + s->body_count > 0 && s->fps > 0);
    for (uint32_t at = 0; at < s->cloth_count; at++) {
        const scene_cloth *cloth = &s->cloths[at];
        for (uint32_t g = 0; g < cloth->pin_count; g++) {
            check_vertices(cloth->pins[g].vertices, cloth->source.shape);
            check_motion(cloth->pins[g].path);
        }
        for (uint32_t g = 0; g < cloth->mass_count; g++) {
            check_vertices(cloth->masses[g].vertices, cloth->source.shape);
        }
        for (uint32_t g = 0; g < cloth->force_count; g++) {
            check_vertices(cloth->forces[g].vertices, cloth->source.shape);
        }
        check_motion(cloth->leash.path);
        check_motion(cloth->root);
    }
    for (uint32_t i = 0; i < s->collider_count; i++) {
        REQUIRE((s->colliders[i].shape >= TWILL_SHAPE_HULL) == !!s->colliders[i].source.shape);
        check_motion(s->colliders[i].path);
    }
}

/* The library judges shapes and joints, so a few bodies are built, stepped and drawn too. */
static void play_bodies(scene *s) {
    if (s->cloth_count > 0 || s->body_count > 20 || s->collider_count > 20) {
        return;
    }
    twill_world_def def;
    twill_world_defaults(&def, sizeof def);
    s->substeps = s->iterations = 2;
    simulation sim;
    bool ok = simulation_start(&sim, s, def) && simulation_step(&sim) && simulation_step(&sim) &&
              simulation_read(&sim);
    for (size_t k = 0; ok && k < pose_floats(&sim); k++) {
        REQUIRE(isfinite(sim.positions[k]));
    }
    for (uint32_t i = 0, count = 0; ok && i < s->body_count; i++) {
        (void)twill_body_get_triangles(sim.bodies[i], NULL, NULL, NULL, 0, &count, NULL);
    }
    REQUIRE(ok || failure_text()[0]);
    simulation_stop(&sim);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    /* With no slash, spelled out or escaped, a scene cannot name a file outside the folder. */
    if (memchr(data, '/', size) || memchr(data, '\\', size)) {
        return 0;
    }
    scene s;
    scene_init(&s, command_context(), FIXTURE_FOLDER "/scene.json");
    s.vertex_total = MAX_SCENE_VERTICES - 5000; /* keeps each run short, and reaches that limit */
    failure_set("%s", "");
    if (scene_parse(&s, (bytes){memcpy(NEW(&s.memory, char, size + 1), data, size), size})) {
        check_scene(&s);
        play_bodies(&s);
    } else {
        REQUIRE(failure_text()[0]);
    }
    pool_free(&s.memory);
    return 0;
}
