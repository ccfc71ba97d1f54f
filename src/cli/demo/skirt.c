/* A flared skirt on a dress form, which twirls and stops. */
#include "cli/demo/demo.h"

enum {
    FRAMES = 270,
    AROUND = 80,
    DOWN = 20
};

static const double waist_height = 1; /* m */
static const double waist_radius = 0.125;

static void add_form(scene *s, motion twirl) {
    static const struct {
        vec3 a, b;
        double radius, radius_b;
    } parts[] = {{{0, 0, 0}, {0, 0.9, 0}, 0.015, 0.015},
                 {{0, 0.84, 0}, {0, 0.98, 0}, 0.16, 0.12},
                 {{0, 1, 0}, {0, 1.25, 0}, 0.112, 0.12},
                 {{0, 1.26, 0}, {0.13, 1.32, 0}, 0.118, 0.055},
                 {{0, 1.26, 0}, {-0.13, 1.32, 0}, 0.118, 0.055},
                 {{0, 1.35, 0}, {0, 1.46, 0}, 0.05, 0.04}};
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) {
        scene_collider *part = scene_add_collider(s, TWILL_SHAPE_CAPSULE);
        part->a = parts[i].a;
        part->b = parts[i].b;
        part->radius = parts[i].radius;
        part->radius_b = parts[i].radius_b;
        part->path = twirl;
    }
    scene_add_collider(s, TWILL_SHAPE_PLANE);
}

/* The last column lies on the first, and is welded to it. */
static mesh *skirt_mesh(scene *s) {
    mesh *shape =
        mesh_grid(&s->memory, AROUND + 1, DOWN, (vec3){0}, (vec3){2, 0, 0}, (vec3){0, 0, 0.6});
    shape->name = "skirt";
    for (uint32_t v = 0; v < shape->vertex_count; v++) {
        uint32_t row = v / (AROUND + 1);
        double down = row / (DOWN - 1.0);
        double turns = (double)(v % (AROUND + 1) % AROUND) / AROUND;
        double radius = waist_radius + 0.4 * down;
        double wave = 0.015 * down * sin_turns(10 * turns); /* tells the folds where to form */
        store3(shape->positions, v,
               (vec3){radius * sin_turns(turns), waist_height - 0.45 * down + wave,
                      radius * cos_turns(turns)});
    }
    return shape;
}

bool demo_skirt(scene *s, void *user) {
    (void)user;
    s->frames = FRAMES;
    s->view.elevation = 16;
    motion twirl = key_each_frame(s);
    for (uint32_t frame = 0; frame <= s->frames; frame++) {
        double time = frame / s->fps;
        twirl.keys[frame] =
            (key){.time = time, .rotate = turn_about((vec3){0, 1, 0}, 2.5 * ease(time, 0.4, 3.6))};
    }
    add_form(s, twirl);

    scene_cloth *skirt = scene_add_cloth(s, skirt_mesh(s));
    (void)twill_fabric_preset(&skirt->fabric, "wool", NULL);
    skirt->warp = (vec3){0, 1, 0};
    skirt->color = (vec3){0.2, 0.5, 0.52};
    skirt->settings.self_contact = true;
    skirt->root = twirl;
    scene_add_pins(s, skirt, select_range(s, 0, AROUND + 1));
    return true;
}
