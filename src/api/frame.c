/* The calls that move a cloth as a whole: teleports, and the frame that carries it. */
#include "base/error.h"
#include "base/system.h"
#include "model/world.h"

twill_status twill_cloth_teleport(twill_cloth *cloth, const twill_transform *change,
                                  bool keep_motion, twill_error *error) {
    REQUIRE(cloth);
    TRY(twill_check_transform("change", change, error));
    const float_mode mode = twill_enter_float_mode();
    twill_cloth_displace(cloth, rigid_of(change));
    twill_leave_float_mode(mode);
    if (!keep_motion)
        twill_cloth_stop(cloth);
    cloth->jumps++;
    twill_cloth_wake(cloth);
    return TWILL_OK;
}

twill_status twill_cloth_move_frame(twill_cloth *cloth, const twill_transform *frame,
                                    twill_error *error) {
    REQUIRE(cloth);
    TRY(twill_check_transform("frame", frame, error));
    const float_mode mode = twill_enter_float_mode();
    const rigid goal = rigid_of(frame);
    twill_leave_float_mode(mode);
    if (!cloth->frame.known)
        cloth->frame = (cloth_frame){.before = goal, .now = goal, .known = true};
    cloth->frame.goal = goal;
    if (!same_pose(&cloth->frame.now, &goal))
        twill_cloth_wake(cloth);
    return TWILL_OK;
}
