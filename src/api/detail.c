/* A reset onto the pose, and reading a cloth between two steps. */
#include "base/error.h"
#include "base/system.h"
#include "constraints/leash.h"
#include "model/world.h"

twill_status twill_cloth_reset(twill_cloth *cloth, twill_error *error) {
    REQUIRE(cloth);
    if (!cloth->job.leashes.now)
        return REFUSE(error,
                      "cloth has no leash, and so no pose; call twill_cloth_set_leash first");
    const float_mode mode = twill_enter_float_mode();
    twill_start_following(cloth);
    cloth->job.controls.rate = 0;
    cloth->world->kernels.cloth.take_pose(twill_cloth_job(cloth), 0, cloth->pattern->block_count);
    twill_leave_float_mode(mode);
    for (uint32_t p = 0; p < padded_count(cloth->pattern); p++)
        blocks_set(cloth->job.pin_goals, p, record_xyz(cloth->particles.start[p]));
    cloth->pose.was_reset = true;
    forget_past(cloth);
    return TWILL_OK;
}

twill_status twill_cloth_set_moment(twill_cloth *cloth, float moment, twill_error *error) {
    REQUIRE(cloth);
    TRY(twill_check_range("moment", moment, 0, 1, error));
    if (!cloth->settings.interpolate)
        return REFUSE(error, "cloth keeps no earlier moment; set interpolate in its settings");
    cloth_past *past = &cloth->past;
    past->showing = past->known && moment < 1;
    if (!past->showing)
        return TWILL_OK;
    cloth->job.controls.past = past->start;
    cloth->job.controls.shown = past->shown;
    cloth->job.controls.moment = moment;
    const float_mode mode = twill_enter_float_mode();
    cloth->world->kernels.cloth.show_moment(twill_cloth_job(cloth), 0, cloth->pattern->block_count);
    twill_leave_float_mode(mode);
    return TWILL_OK;
}
