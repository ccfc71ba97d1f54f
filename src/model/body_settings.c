/* The checks of a body's and a joint's settings, which the calls and the snapshots share. */
#include "base/error.h"
#include "model/body.h"

#define MOST_SETTING 1e6F

twill_status twill_check_body_settings(const twill_body_settings *own, twill_error *error) {
    TRY(twill_check_range("friction", own->friction, 0, MOST_SETTING, error));
    TRY(twill_check_range("restitution", own->restitution, 0, 1, error));
    TRY(twill_check_range("linear_damping", own->linear_damping, 0, MOST_SETTING, error));
    TRY(twill_check_range("angular_damping", own->angular_damping, 0, MOST_SETTING, error));
    return twill_check_range("gravity_scale", own->gravity_scale, -MOST_SETTING, MOST_SETTING,
                             error);
}

static twill_status take_distances(real rest, twill_joint_settings *own, twill_error *error) {
    TRY(twill_check_range("min_distance", own->min_distance, -ENDLESS, TWILL_MAX_COORDINATE,
                          error));
    TRY(twill_check_range("max_distance", own->max_distance, -ENDLESS, ENDLESS, error));
    if (own->min_distance < 0)
        own->min_distance =
            own->max_distance >= 0 && own->max_distance < rest ? own->max_distance : (float)rest;
    if (own->max_distance < 0)
        own->max_distance = own->min_distance > rest ? own->min_distance : (float)rest;
    if (own->min_distance > own->max_distance)
        return REFUSE(error, "min_distance is %g, which is over max_distance, %g",
                      (double)own->min_distance, (double)own->max_distance);
    if (own->max_distance == 0)
        return REFUSE(error, "max_distance is 0, which has no direction; use a point joint");
    return TWILL_OK;
}

twill_status twill_check_joint_settings(const twill_joint *joint, twill_joint_settings *own,
                                        twill_error *error) {
    if (joint->type == TWILL_JOINT_DISTANCE)
        TRY(take_distances(joint->rest_distance, own, error));
    else if (!(own->min_distance < 0 && own->max_distance < 0))
        return REFUSE(error, "min_distance or max_distance is set, but it is no distance joint");
    TRY(twill_check_range("min_angle", own->min_angle, -ENDLESS, TWILL_MAX_COORDINATE, error));
    TRY(twill_check_range("max_angle", own->max_angle, -TWILL_MAX_COORDINATE, ENDLESS, error));
    if (own->min_angle > own->max_angle)
        return REFUSE(error, "min_angle is %g, which is over max_angle, %g", (double)own->min_angle,
                      (double)own->max_angle);
    TRY(twill_check_range("motor_speed", own->motor_speed, -TWILL_MAX_SPEED, TWILL_MAX_SPEED,
                          error));
    TRY(twill_check_range("max_motor_torque", own->max_motor_torque, 0, ENDLESS, error));
    if (joint->type != TWILL_JOINT_HINGE &&
        (own->min_angle > -ENDLESS || own->max_angle < ENDLESS || own->max_motor_torque > 0))
        return REFUSE(error, "min_angle, max_angle or max_motor_torque is set, but it is no hinge");
    TRY(twill_check_range("break_force", own->break_force, 0, ENDLESS, error));
    return twill_check_range("break_torque", own->break_torque, 0, ENDLESS, error);
}
