/* A blow at a point of a cloth. */
#include "api/given.h"
#include "base/system.h"

static void push(twill_cloth *cloth, uint32_t p, real share, vec3 impulse) {
    vec3_block *velocities = &cloth->particles.motion[p / BLOCK].velocity;
    const real scale = share * cloth->job.inverse_masses[p / BLOCK].of[p % BLOCK];
    block_set(velocities, p % BLOCK, vec3_step(block_get(velocities, p % BLOCK), scale, impulse));
}

/* kg: a particle's mass, fading smoothly to nothing at the radius. */
static real nearness(const twill_cloth *cloth, uint32_t p, vec3 center, real radius) {
    const vec3 arm = vec3_sub(record_xyz(cloth->particles.start[p]), center);
    const real left = real_max(1 - vec3_dot(arm, arm) / (radius * radius + NO_LENGTH), 0);
    return left * left * cloth->particles.masses[p];
}

static void strike(twill_cloth *cloth, const cloth_spot *spot, vec3 impulse, real radius) {
    const uint32_t count = radius > 0 ? padded_count(cloth->pattern) : 0;
    vec3 center = {0, 0, 0};
    real own = 0;
    for (uint32_t k = 0; k < 3; k++) {
        const uint32_t p = spot->particles[k];
        center = vec3_step(center, spot->weights[k], record_xyz(cloth->particles.start[p]));
        own += spot->weights[k] * cloth->particles.masses[p];
    }
    double near = 0;
    for (uint32_t p = 0; p < count; p++)
        near += nearness(cloth, p, center, radius);

    /* The spot's own vertices make up for a radius that holds less than one particle's mass. */
    const real total = real_max((real)near, own);
    for (uint32_t p = 0; p < count; p++)
        push(cloth, p, nearness(cloth, p, center, radius) / total, impulse);
    for (uint32_t k = 0; k < 3; k++)
        push(cloth, spot->particles[k], spot->weights[k] * (1 - (real)near / total), impulse);
}

twill_status twill_cloth_apply_impulse(twill_cloth *cloth, const twill_spot *spot,
                                       const float impulse[3], float radius, twill_error *error) {
    REQUIRE(cloth);
    REQUIRE(spot);
    cloth_spot taken;
    TRY(twill_check_vector("impulse", impulse, error));
    TRY(twill_check_range("radius", radius, 0, TWILL_MAX_COORDINATE, error));
    const float_mode mode = twill_enter_float_mode();
    const twill_status status = twill_take_spot("spot", cloth, spot, &taken, error);
    if (status == TWILL_OK && (impulse[0] != 0 || impulse[1] != 0 || impulse[2] != 0)) {
        strike(cloth, &taken, strided_get(impulse, 0, 0), radius);
        cloth->pace.spin = twill_cloth_motion(cloth).spin;
        cloth->pace.last_dt = 0;
        twill_cloth_wake(cloth);
    }
    twill_leave_float_mode(mode);
    return status;
}
