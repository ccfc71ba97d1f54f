#include "demo/demo.h"

#include "base/message.h"
#include "commands.h"

/* A flared skirt whose waist twirls and stops. It needs no collider. */
static void demo_skirt(scene *s) {
    enum {
        AROUND = 96,
        DOWN = 24
    };
    mesh *shape =
        mesh_grid(&s->memory, AROUND + 1, DOWN, (vec3){0}, (vec3){2, 0, 0}, (vec3){0, 0, 0.65});
    shape->name = "skirt";
    for (uint32_t v = 0; v < shape->vertex_count; v++) {
        uint32_t row = v / (AROUND + 1);
        double down = row / (DOWN - 1.0);
        double turns = (double)(v % (AROUND + 1) % AROUND) / AROUND; /* the seam is welded */
        double radius = 0.13 + 0.5 * down;
        double wave = 0.012 * down * sin_turns(12 * turns); /* tells the folds where to form */
        store3(
            shape->positions, v,
            (vec3){radius * sin_turns(turns), 1 - 0.42 * down + wave, radius * cos_turns(turns)});
    }
    s->frames = 240;
    scene_cloth *skirt = scene_add_cloth(s, shape);
    skirt->warp = (vec3){0, 1, 0};
    pin_group *waist = scene_add_pins(s, skirt, select_range(s, 0, AROUND + 1));
    waist->path = key_each_frame(s);
    for (uint32_t frame = 0; frame <= s->frames; frame++) {
        double time = frame / s->fps;
        waist->path.keys[frame] =
            (key){.time = time, .rotate = turn_about((vec3){0, 1, 0}, 2 * ease(time, 0.5, 3))};
    }
}

outcome command_demo(const options *given) {
    static const char *const names[] = {"skirt", "cape", NULL};
    static void (*const builders[])(scene *) = {demo_skirt, demo_cape};
    uint32_t choice = 0;
    if (given->argument && !choose(given->argument, names, &choice)) {
        failure_prefix("demo");
        return WRONG_CALL;
    }
    options flags = *given;
    if (flags.output_count == 0 && !flags.report && !flags.profile && !flags.trace) {
        flags.outputs[flags.output_count++] = "demo.gif";
    }
    scene s;
    scene_init(&s, "demo");
    builders[choice](&s);
    bool ok = run_scene(&flags, &s);
    pool_free(&s.memory);
    return ok ? DONE : FAILED;
}
