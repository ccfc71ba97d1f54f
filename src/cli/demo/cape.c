/* A figure of capsules breaks into a run along z, and stops. Its cape hangs from its chest bone. */
#include "cli/demo/demo.h"

enum {
    FRAMES = 300,
    COLUMNS = 32,
    ROWS = 32
};

static const double top_speed = 4.2;    /* m/s */
static const double stride_rate = 1.45; /* strides in a second */

/* A bone swings about x at its joint, by lean + swing * sin(stride + lag), in turns. */
typedef struct bone {
    int parent; /* an earlier bone; the first is its own */
    vec3 joint, end;
    double radius, end_radius;
    double lean, swing, lag;
} bone;

enum {
    CHEST = 1,
    TRUNK_BONES = 4,
    SIDE_BONES = 6,
    BONES = TRUNK_BONES + 2 * SIDE_BONES
};

/* The trunk, then the left side. The right mirrors it, half a stride later. */
static const bone half_figure[TRUNK_BONES + SIDE_BONES] = {
    {0, {-0.06, 0.95, 0}, {0.06, 0.95, 0}, 0.105, 0.105, 0, 0, 0},
    {0, {0, 1.02, 0}, {0, 1.32, 0}, 0.11, 0.125, 0.035, 0, 0},
    {1, {0, 1.42, 0}, {0, 1.56, 0.01}, 0.045, 0.045, 0, 0, 0},
    {2, {0, 1.62, 0.025}, {0, 1.67, 0.015}, 0.085, 0.095, -0.005, 0, 0},
    {1, {0.03, 1.39, 0}, {0.17, 1.385, 0}, 0.07, 0.06, 0, 0, 0},
    {4, {0.19, 1.37, 0.005}, {0.22, 1.11, 0.02}, 0.048, 0.04, 0.005, -0.1, 0},
    {5, {0.22, 1.11, 0.02}, {0.21, 0.85, 0.07}, 0.04, 0.034, -0.21, -0.04, 0},
    {0, {0.09, 0.91, 0}, {0.1, 0.5, 0.01}, 0.08, 0.058, -0.04, 0.11, 0},
    {7, {0.1, 0.5, 0.01}, {0.1, 0.08, 0}, 0.056, 0.04, 0.16, 0.12, -0.22},
    {8, {0.1, 0.05, -0.01}, {0.1, 0.036, 0.14}, 0.048, 0.034, 0.02, 0.04, -0.05}};

static bone bone_at(int index) {
    if (index < TRUNK_BONES + SIDE_BONES) {
        return half_figure[index];
    }
    bone b = half_figure[index - SIDE_BONES];
    b.parent += b.parent >= TRUNK_BONES ? SIDE_BONES : 0;
    b.joint.x = -b.joint.x;
    b.end.x = -b.end.x;
    b.lag += 0.5;
    return b;
}

/* `effort` goes from 0, standing, to 1 at a full run. */
static void pose_figure(double effort, double stride, double distance, rigid *poses) {
    rigid root = {turn_about((vec3){0, 1, 0}, 0.015 * effort * sin_turns(stride)),
                  {0, -0.03 * effort * (0.8 + cos_turns(2 * stride)), distance}};
    for (int i = 0; i < BONES; i++) {
        bone b = bone_at(i);
        rigid parent = i ? poses[b.parent] : root;
        double angle = effort * (b.lean + b.swing * sin_turns(stride + b.lag));
        quat turn = compose(parent.rotation, turn_about((vec3){1, 0, 0}, angle));
        poses[i] = (rigid){turn, sub(transform(parent, b.joint), rotate(turn, b.joint))};
    }
}

static void add_figure(scene *s) {
    for (int i = 0; i < BONES; i++) {
        bone b = bone_at(i);
        scene_collider *capsule = scene_add_collider(s, TWILL_SHAPE_CAPSULE);
        capsule->a = b.joint;
        capsule->b = b.end;
        capsule->radius = b.radius;
        capsule->radius_b = b.end_radius;
        capsule->friction = 0.1;
        capsule->path = key_each_frame(s);
    }
    double distance = 0;
    for (uint32_t frame = 0; frame <= s->frames; frame++) {
        double time = frame / s->fps;
        double effort = ease(time, 0.3, 1.2) - ease(time, 3.3, 4.1);
        rigid poses[BONES];
        distance += effort * top_speed / s->fps;
        pose_figure(effort, time * stride_rate, distance, poses);
        for (int i = 0; i < BONES; i++) {
            vec3 joint = bone_at(i).joint;
            s->colliders[i].path.keys[frame] =
                (key){time, poses[i].rotation, joint, sub(transform(poses[i], joint), joint)};
        }
    }
}

/* Round the back of the neck, out over the shoulders, and down in shallow pleats. */
static mesh *cape_mesh(scene *s) {
    mesh *shape =
        mesh_grid(&s->memory, COLUMNS, ROWS, (vec3){0}, (vec3){0.9, 0, 0}, (vec3){0, 0, 1.1});
    shape->name = "cape";
    for (uint32_t v = 0; v < shape->vertex_count; v++) {
        uint32_t row = v / COLUMNS;
        double down = row / (ROWS - 1.0);
        double over = 1 - (1 - lesser(down / 0.16, 1)) * (1 - lesser(down / 0.16, 1));
        double turns = (v % COLUMNS / (COLUMNS - 1.0) - 0.5) * (0.5 - 0.14 * over);
        double pleat = 1 + 0.07 * down * cos_turns(13 * turns);
        double wide = (0.11 + 0.17 * over + 0.17 * down) * pleat;
        double deep = (0.075 + 0.085 * over + 0.17 * down) * pleat;
        double height = 1.485 - 1.1 * down + 0.08 * over;
        store3(shape->positions, v,
               (vec3){-wide * sin_turns(turns), height, -deep * cos_turns(turns)});
    }
    return shape;
}

bool demo_cape(scene *s, void *user) {
    (void)user;
    s->frames = FRAMES;
    s->view = (scene_view){.azimuth = 118, .elevation = 14, .follow = true};
    add_figure(s);
    motion chest = s->colliders[CHEST].path;
    scene_add_collider(s, TWILL_SHAPE_PLANE);

    scene_cloth *cape = scene_add_cloth(s, cape_mesh(s));
    cape->warp = (vec3){0, 1, 0};
    cape->settings.tethers = true;
    cape->root = chest;
    scene_add_pins(s, cape, select_range(s, 0, COLUMNS));
    cape->leash.radii = NEW(&s->memory, float, cape->source.shape->vertex_count);
    for (uint32_t v = 0; v < COLUMNS * ROWS; v++) { /* tight at the shoulders, loose at the hem */
        uint32_t row = v / COLUMNS;
        double down = row / (ROWS - 1.0);
        cape->leash.radii[v] = (float)(0.01 + 1.5 * down * ease(down, 0, 0.4));
    }
    return true;
}
