/* The figure's bones, and its run. */
#include "cli/demo/figure.h"

enum {
    FRAMES = 300
};

static const double top_speed = 4.2;    /* m/s */
static const double stride_rate = 1.45; /* strides in a second */

/* The right side mirrors the left, half a stride later. */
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

bone bone_at(int index) {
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

void figure_run(scene *s, motion paths[BONES]) {
    s->frames = FRAMES;
    for (int i = 0; i < BONES; i++) {
        paths[i] = key_each_frame(s);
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
            paths[i].keys[frame] =
                (key){time, poses[i].rotation, joint, sub(transform(poses[i], joint), joint)};
        }
    }
}
