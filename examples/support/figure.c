#include "figure.h"

#include <math.h>
#include <string.h>

#define TURN 6.2831853F
#define STRIDES_PER_SECOND 1.4F
#define RUNNING_SPEED 3.0F /* m/s, reached after one second */

/* A bone turns about the x axis through `a`, by bend + swing sin(stride + phase). */
typedef struct figure_bone {
    uint32_t parent;
    float a[3], b[3], radius;
    float bend, swing, phase; /* radians, radians and turns */
} figure_bone;

static const figure_bone bones[FIGURE_BONES] = {
    {0, {0, 1.18F, 0}, {0, 1.36F, 0}, 0.13F, 0.15F, 0, 0},                    /* chest */
    {0, {-0.07F, 0.98F, 0}, {0.07F, 0.98F, 0}, 0.13F, 0, 0, 0},               /* hips */
    {1, {-0.09F, 0.92F, 0}, {-0.09F, 0.52F, 0}, 0.08F, -0.35F, 0.6F, 0},      /* thighs */
    {1, {0.09F, 0.92F, 0}, {0.09F, 0.52F, 0}, 0.08F, -0.35F, 0.6F, 0.5F},     /**/
    {2, {-0.09F, 0.52F, 0}, {-0.09F, 0.1F, 0}, 0.055F, 0.7F, 0.6F, -0.2F},    /* shins */
    {3, {0.09F, 0.52F, 0}, {0.09F, 0.1F, 0}, 0.055F, 0.7F, 0.6F, 0.3F},       /**/
    {4, {-0.09F, 0.06F, 0}, {-0.09F, 0.05F, 0.15F}, 0.045F, 0, 0.2F, 0},      /* feet */
    {5, {0.09F, 0.06F, 0}, {0.09F, 0.05F, 0.15F}, 0.045F, 0, 0.2F, 0.5F},     /**/
    {0, {-0.21F, 1.42F, 0}, {-0.24F, 1.15F, 0}, 0.05F, -0.1F, 0.5F, 0.5F},    /* upper arms */
    {0, {0.21F, 1.42F, 0}, {0.24F, 1.15F, 0}, 0.05F, -0.1F, 0.5F, 0},         /**/
    {8, {-0.24F, 1.15F, 0}, {-0.24F, 0.9F, 0}, 0.04F, -1.4F, 0.15F, 0.5F},    /* forearms */
    {9, {0.24F, 1.15F, 0}, {0.24F, 0.9F, 0}, 0.04F, -1.4F, 0.15F, 0},         /**/
    {0, {0, 1.02F, 0}, {0, 1.18F, 0}, 0.12F, 0, 0, 0},                        /* belly */
    {0, {-0.18F, 1.43F, 0}, {0.18F, 1.43F, 0}, 0.06F, 0, 0, 0},               /* shoulders */
    {0, {0, 1.45F, 0}, {0, 1.56F, 0}, 0.05F, 0, 0, 0},                        /* neck */
    {14, {0, 1.64F, 0.01F}, {0, 1.69F, 0.01F}, 0.095F, -0.1F, 0.03F, 0.25F}}; /* head */

void figure_capsule(uint32_t bone, twill_collider_def *def) {
    def->shape = TWILL_SHAPE_CAPSULE;
    memcpy(def->a, bones[bone].a, sizeof def->a);
    memcpy(def->b, bones[bone].b, sizeof def->b);
    def->radius = bones[bone].radius;
}

void figure_pose(float time, twill_transform pose[FIGURE_BONES]) {
    const float t = fminf(time, 1);
    const float effort = t * t * (3 - 2 * t);
    const float distance = RUNNING_SPEED * (t * t * t * (1 - t / 2) + (time - t));
    const float stride = TURN * STRIDES_PER_SECOND * time;
    const float root[3] = {0.02F * effort * sinf(stride), 0.025F * effort * sinf(2 * stride),
                           distance};
    float angles[FIGURE_BONES];
    for (uint32_t i = 0; i < FIGURE_BONES; i++) {
        const figure_bone *bone = &bones[i];
        const float before = i == FIGURE_CHEST ? 0 : angles[bone->parent];
        const float *shift = i == FIGURE_CHEST ? root : pose[bone->parent].translation;
        angles[i] =
            before + effort * (bone->bend + bone->swing * sinf(stride + TURN * bone->phase));

        /* The shift that leaves the pivot where the parent puts it. */
        const float c = cosf(before) - cosf(angles[i]), s = sinf(before) - sinf(angles[i]);
        pose[i] = (twill_transform){{shift[0], shift[1] + c * bone->a[1] - s * bone->a[2],
                                     shift[2] + s * bone->a[1] + c * bone->a[2]},
                                    {sinf(angles[i] / 2), 0, 0, cosf(angles[i] / 2)}};
    }
}

void figure_matrix(const twill_transform *transform, float matrix[16]) {
    const float *q = transform->rotation, *t = transform->translation;
    const float x = q[0], y = q[1], z = q[2], w = q[3];
    const float columns[4][4] = {
        {1 - 2 * (y * y + z * z), 2 * (x * y + z * w), 2 * (x * z - y * w), 0},
        {2 * (x * y - z * w), 1 - 2 * (x * x + z * z), 2 * (y * z + x * w), 0},
        {2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y), 0},
        {t[0], t[1], t[2], 1}};
    memcpy(matrix, columns, sizeof columns);
}

void figure_cape(float u, float v, float point[3]) {
    const float angle = 2.2F * (u - 0.5F);
    point[0] = (0.22F + 0.22F * v) * sinf(angle);
    point[1] = 1.5F - 0.9F * v;
    point[2] = -0.02F - (0.14F + 0.14F * v) * cosf(angle);
}
