#include "support/rigid.h"

#include <string.h>

twill_world *rigid_world(uint32_t n, const float *gravity) {
    twill_world_def def;
    twill_world *world = NULL;
    twill_world_defaults(&def, sizeof def);
    def.dimensions = n;
    assert_done(twill_world_create(&def, &world, NULL));
    assert_done(twill_world_set_gravity_n(world, gravity, NULL));
    return world;
}

twill_collider *rigid_floor(twill_world *world, float friction) {
    twill_collider_def def = swatch_shape(TWILL_SHAPE_PLANE);
    def.friction = friction;
    return swatch_collider(world, def);
}

twill_world *rigid_floored(uint32_t n, float friction) {
    twill_world *world = rigid_world(n, VN(0, -(float)G));
    rigid_floor(world, friction);
    return world;
}

sketch rigid_ball(float radius, const float *at) {
    sketch s = {.mass = 1};
    twill_part_defaults(&s.part, sizeof s.part);
    twill_body_state_defaults(&s.state, sizeof s.state);
    twill_body_settings_defaults(&s.settings, sizeof s.settings);
    s.part.radius = radius;
    memcpy(s.state.position, at, sizeof s.state.position);
    return s;
}

sketch rigid_slab(float side, uint32_t axis, float length, const float *at) {
    sketch s = rigid_ball(0, at);
    s.part.shape = TWILL_SHAPE_BOX;
    for (uint32_t i = 0; i < 6; i++)
        s.part.half_size[i] = (i == axis ? length : side) / 2;
    return s;
}

sketch rigid_cube(float side, const float *at) {
    return rigid_slab(side, 0, side, at);
}

void rigid_turn(sketch *s, uint32_t n, uint32_t i, uint32_t j, double angle) {
    float *r = s->state.rotation;
    if (rigid_length(r, n) == 0)
        for (uint32_t k = 0; k < n; k++)
            r[k * n + k] = 1;
    for (uint32_t k = 0; k < n; k++) {
        const double upper = r[i * n + k];
        r[i * n + k] = (float)(cos(angle) * upper - sin(angle) * r[j * n + k]);
        r[j * n + k] = (float)(sin(angle) * upper + cos(angle) * r[j * n + k]);
    }
}

twill_body *rigid_add(twill_world *world, sketch s) {
    const twill_body_def def = {sizeof def, &s.part, 1, s.mass, 1000, &s.state, &s.settings};
    twill_body *body = NULL;
    twill_error error;
    if (twill_body_create(world, &def, &body, &error) != TWILL_OK)
        fail_msg("%s", error.message);
    return body;
}

twill_body_state rigid_state(const twill_body *body) {
    twill_body_state state = {.size = sizeof state};
    assert_done(twill_body_get_state(body, &state, NULL));
    return state;
}

twill_body_info rigid_info(const twill_body *body) {
    twill_body_info info = {.size = sizeof info};
    assert_done(twill_body_get_info(body, &info, NULL));
    return info;
}

double rigid_length(const float *vector, uint32_t count) {
    double sum = 0;
    for (uint32_t i = 0; i < count; i++)
        sum += (double)vector[i] * vector[i];
    return sqrt(sum);
}

double rigid_fastest(const twill_world *world) {
    double most = 0;
    for (uint32_t k = 0; k < twill_world_body_count(world); k++) {
        const twill_body_state state = rigid_state(twill_world_body(world, k));
        const double speed = rigid_length(state.velocity, 6);
        most = speed <= most ? most : speed;
    }
    return most;
}

double rigid_energy(const twill_world *world, double gravity) {
    double sum = 0;
    for (uint32_t k = 0; k < twill_world_body_count(world); k++) {
        const twill_body_info info = rigid_info(twill_world_body(world, k));
        const twill_body_state state = rigid_state(twill_world_body(world, k));
        sum += info.kinetic_energy + gravity * info.mass * state.position[1];
    }
    return sum;
}

void rigid_momentum(const twill_world *world, float momentum[21]) {
    const uint32_t n = twill_world_dimensions(world);
    double sums[21] = {0};
    for (uint32_t k = 0; k < twill_world_body_count(world); k++) {
        const twill_body_info info = rigid_info(twill_world_body(world, k));
        const twill_body_state s = rigid_state(twill_world_body(world, k));
        for (uint32_t i = 0, p = 0; i < n; i++) {
            sums[i] += (double)info.mass * s.velocity[i];
            for (uint32_t j = i + 1; j < n; j++, p++)
                sums[n + p] +=
                    info.angular_momentum[p] + info.mass * ((double)s.position[i] * s.velocity[j] -
                                                            (double)s.position[j] * s.velocity[i]);
        }
    }
    for (uint32_t i = 0; i < 21; i++)
        momentum[i] = (float)sums[i];
}

joint_sketch rigid_link(uint32_t n, twill_joint_type type, twill_body *a, twill_body *b,
                        const float *anchor) {
    joint_sketch s;
    twill_joint_defaults(&s.def, sizeof s.def);
    twill_joint_settings_defaults(&s.settings, sizeof s.settings);
    s.def.type = type;
    s.def.a = a;
    s.def.b = b;
    memcpy(s.def.anchor, anchor, sizeof s.def.anchor);
    s.def.axis_count = type == TWILL_JOINT_HINGE ? 2 : type == TWILL_JOINT_SUBSPACE;
    for (uint32_t k = 0; k < s.def.axis_count; k++)
        s.def.axes[k * n + k] = 1;
    return s;
}

twill_joint *rigid_join(twill_world *world, joint_sketch s) {
    twill_joint *joint = NULL;
    twill_error error;
    s.def.settings = &s.settings;
    if (twill_joint_create(world, &s.def, &joint, &error) != TWILL_OK)
        fail_msg("%s", error.message);
    return joint;
}

twill_joint_state rigid_joint_state(const twill_joint *joint) {
    twill_joint_state state = {.size = sizeof state};
    assert_done(twill_joint_get_state(joint, &state, NULL));
    return state;
}

static sketch any_shape(uint32_t n, uint32_t kind, const float *at, float *corners) {
    sketch s = kind == 1 ? rigid_slab(0.1F, 1, 0.06F, at) : rigid_ball(0.05F, at);
    if (kind == 2) {
        s.part.shape = TWILL_SHAPE_CAPSULE;
        s.part.radius = s.part.b[0] = 0.03F;
        s.part.a[0] = -0.03F;
    } else if (kind == 3) {
        s.part.shape = TWILL_SHAPE_HULL;
        s.part.points = corners;
        s.part.point_count = 2 * n;
        for (uint32_t i = 0; i < 2 * n * n; i++)
            corners[i] = i / n % n != i % n ? 0 : i < n * n ? 0.07F : -0.06F;
    }
    return s;
}

void rigid_jumble(twill_world *world, uint32_t count, uint64_t seed) {
    const uint32_t n = twill_world_dimensions(world);
    const uint32_t layer = n == 2 ? 4 : 16;
    twill_body *last = NULL;
    for (uint32_t k = 0; k < count; k++) {
        const uint32_t cell[3] = {k % 4, k / layer, k % layer / 4};
        float at[6] = {0};
        float corners[72];
        for (uint32_t i = 0; i < n; i++)
            at[i] = (float)(0.005 * swatch_random(&seed) + (i < 3 ? 0.2 * cell[i] + 0.1 : 0));
        sketch s = any_shape(n, (k + cell[1]) % 4, at, corners);
        rigid_turn(&s, n, 0, 1, 3 * swatch_random(&seed));
        rigid_turn(&s, n, n - 2, n - 1, 3 * swatch_random(&seed));
        s.mass = (float)(1 + 0.7 * swatch_random(&seed));
        s.settings.restitution = k % 5 == 0 ? 0.5F : 0;
        s.settings.angular_damping = 1;
        twill_body *body = rigid_add(world, s);
        if (k < 12 && k % 2 == 1) {
            joint_sketch link = rigid_link(n, (twill_joint_type)(k / 2 % 5), body, last, at);
            memcpy(link.def.anchor_b, rigid_state(last).position, sizeof link.def.anchor_b);
            link.settings.break_force = k == 11 ? 5 : INFINITY;
            if (link.def.type == TWILL_JOINT_HINGE) {
                link.settings.motor_speed = link.settings.max_angle = 1;
                link.settings.max_motor_torque = 0.05F;
            }
            rigid_join(world, link);
        }
        last = body;
    }
}
