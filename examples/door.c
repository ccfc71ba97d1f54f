/* A motor swings a door open, as far as its hinge's limit. */
#include <twill/twill.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static twill_error error;

static void must(twill_status status) {
    if (status == TWILL_OK)
        return;
    (void)fprintf(stderr, "%s\n", error.message);
    exit(1);
}

int main(void) {
    twill_world_def def;
    twill_world *world = NULL;
    twill_world_defaults(&def, sizeof def);
    must(twill_world_create(&def, &world, &error));

    twill_part slab;
    twill_part_defaults(&slab, sizeof slab);
    slab.shape = TWILL_SHAPE_BOX;
    memcpy(slab.half_size, (float[3]){0.4F, 1, 0.02F}, 3 * sizeof(float));
    twill_body_def body;
    twill_body_defaults(&body, sizeof body);
    body.parts = &slab;
    body.part_count = 1;
    body.mass = 20;
    twill_body *door = NULL;
    must(twill_body_create(world, &body, &door, &error));

    twill_joint_settings drive;
    twill_joint_settings_defaults(&drive, sizeof drive);
    drive.max_angle = 1.5F;
    drive.motor_speed = 1;
    drive.max_motor_torque = 30;
    twill_joint_def joint;
    twill_joint_defaults(&joint, sizeof joint);
    joint.type = TWILL_JOINT_HINGE;
    joint.a = door;
    joint.anchor[0] = -0.4F;
    joint.hinge_axis[1] = 1;
    joint.settings = &drive;
    twill_joint *hinge = NULL;
    must(twill_joint_create(world, &joint, &hinge, &error));

    for (int frame = 0; frame < 180; frame++)
        must(twill_world_step(world, 1.0F / 60, &error));
    twill_joint_state state = {.size = sizeof state};
    must(twill_joint_get_state(hinge, &state, &error));
    printf("The door is open by %.2f rad, and its hinge bears %.0f N.\n", state.angle,
           state.force[1]);
    twill_world_destroy(world);
    return state.angle > 1.49F && state.angle < 1.51F ? 0 : 1;
}
