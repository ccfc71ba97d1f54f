/* Every shape and every joint, falling on a floor, in 3 dimensions and in 4; and some that
 * fall on cloth. */
#include "stage.h"

#include <string.h>

enum {
    COUNT = 24
};

static twill_body *add_body(stage *on, twill_world *world, uint32_t k, float at[6]) {
    const uint32_t n = twill_world_dimensions(world);
    const uint32_t cell[6] = {k % 2, k / 4, k / 2 % 2};
    float corners[40];
    twill_part part;
    twill_body_state state;
    twill_body_settings settings;
    twill_part_defaults(&part, sizeof part);
    twill_body_state_defaults(&state, sizeof state);
    twill_body_settings_defaults(&settings, sizeof settings);
    part.shape = (twill_shape)(TWILL_SHAPE_SPHERE + (k + cell[1]) % 4);
    part.radius = part.b[0] = 0.04F;
    part.points = corners;
    part.point_count = 10;
    for (uint32_t i = 0; i < 10 * n; i++)
        corners[i] = 0.06F * noise(on);
    for (uint32_t i = 0; i < n; i++) {
        part.half_size[i] = 0.04F + 0.01F * noise(on);
        at[i] = state.position[i] = 0.13F * (float)cell[i] + 0.07F + 0.005F * noise(on);
        state.spin[i] = 3 * noise(on);
    }
    settings.restitution = k % 3 == 0 ? 0.5F : 0;
    const twill_body_def def = {sizeof def, &part, 1, 1 + noise(on) / 2, 0, &state, &settings};
    twill_body *body = NULL;
    check(on, twill_body_create(world, &def, &body, &on->error));
    return body;
}

static void add_joint(stage *on, twill_world *world, uint32_t k, const float at[6]) {
    twill_joint_def def;
    twill_joint_settings settings;
    twill_joint *joint = NULL;
    twill_joint_defaults(&def, sizeof def);
    twill_joint_settings_defaults(&settings, sizeof settings);
    def.type = (twill_joint_type)(k / 4 % 5);
    def.a = twill_world_body(world, k);
    def.b = twill_world_body(world, k - 1);
    def.axis_count = def.type >= TWILL_JOINT_HINGE ? 2 : 0;
    def.axes[0] = def.axes[twill_world_dimensions(world) + 1] = 1;
    def.settings = &settings;
    memcpy(def.anchor, at, sizeof def.anchor);
    memcpy(def.anchor_b, at, sizeof def.anchor_b);
    def.anchor_b[0] -= 0.1F;
    if (def.type == TWILL_JOINT_HINGE) {
        settings.max_angle = settings.max_motor_torque = 0.1F;
        settings.motor_speed = 2;
    }
    if (k > 20)
        settings.break_force = 20;
    check(on, twill_joint_create(world, &def, &joint, &on->error));
}

static void drop(stage *on, twill_world *world, int frames) {
    const twill_collider_def floor = collider_def(TWILL_SHAPE_PLANE);
    twill_collider *collider = NULL;
    check(on, twill_collider_create(world, &floor, &collider, &on->error));
    for (uint32_t k = 0; k < COUNT; k++) {
        float at[6] = {0};
        if (add_body(on, world, k, at) && k % 4 == 1)
            add_joint(on, world, k, at);
    }
    for (int frame = 0; frame < frames; frame++) {
        check(on, twill_world_step(world, 1.0F / 60, &on->error));
        const uint64_t hash = twill_world_hash(world);
        mix(on, &hash, sizeof hash);
    }
}

void play_bodies(stage *on) {
    twill_world_def def;
    twill_world *higher = NULL;
    drop(on, on->world, 40);
    twill_world_defaults(&def, sizeof def);
    def.isa = twill_world_isa(on->world);
    def.dimensions = 4;
    check(on, twill_world_create(&def, &higher, &on->error));
    drop(on, higher, 20);
    twill_world_destroy(higher);
}

/* A sheet hangs from one edge and from a body, and every shape falls on it. */
void play_coupling(stage *on) {
    twill_body *bodies[5] = {NULL};
    lay_sheet(on, 7, 7, 0.04F, 0);
    twill_cloth *cloth = add_cloth(on, 7);
    for (uint32_t k = 0; k < 5; k++)
        bodies[k] = add_body(on, on->world, k, (float[6]){0});
    check(on, twill_cloth_pin(cloth, (const uint32_t[]){42, 48}, 2, &on->error));
    check(on, twill_cloth_pin_to_body(cloth, &(uint32_t){45}, 1, bodies[2], &on->error));
    run(on, 12);
    twill_contact contact = {0};
    uint32_t count = 0;
    check(on, twill_world_get_contacts(on->world, &contact, sizeof contact, 1, &count, &on->error));
    require(on, contact.body != NULL, "no body touches the sheet");
    mix(on, contact.force, sizeof contact.force);
}
