/* Local damping for a cloth that has no frame: against the rigid motion that fits what holds it. */
#include "step/step.h"

/* The series of e^-x, inverted, so that it falls to 0. Once in a step, this share gives the true
 * decay and the true speed of a damped fall, whatever the substeps are. */
real twill_kept_by_damping(const twill_cloth *cloth, real dt) {
    const real x = real_min(cloth->settings.local_damping * dt, REAL(1e6));
    return 1 / (1 + x * (1 + x * (REAL(0.5) + x / 6)));
}

/* Sums over the pins or the pose, measured from the first. */
typedef struct anchor_sums {
    real count;
    vec3 first;
    vec3 position, velocity, momentum, squares, products;
} anchor_sums;

static void add_anchor(anchor_sums *sums, vec3 at, vec3 velocity) {
    sums->first = sums->count > 0 ? sums->first : at;
    const vec3 x = vec3_sub(at, sums->first);
    sums->count++;
    sums->position = vec3_add(sums->position, x);
    sums->velocity = vec3_add(sums->velocity, velocity);
    sums->momentum = vec3_add(sums->momentum, vec3_cross(x, velocity));
    sums->squares = vec3_add(sums->squares, (vec3){x.x * x.x, x.y * x.y, x.z * x.z});
    sums->products = vec3_add(sums->products, (vec3){x.x * x.y, x.x * x.z, x.y * x.z});
}

/* A pin's velocity between two steps is the mean of its velocities in them. */
static void add_pins(anchor_sums *sums, const twill_cloth *cloth, real dt) {
    for (uint32_t b = 0; b < cloth->pattern->block_count; b++)
        for (uint32_t l = 0; l < cloth->pattern->layout.plans[b].live; l++) {
            if (!is_pinned(cloth, b * BLOCK + l))
                continue;
            const vec3 at = record_xyz(cloth->particles.start[b * BLOCK + l]);
            const vec3 both = vec3_step(block_get(&cloth->particles.motion[b].velocity, l), 1 / dt,
                                        vec3_sub(block_get(&cloth->job.pin_goals[b], l), at));
            add_anchor(sums, at, vec3_scale(REAL(0.5), both));
        }
}

static void add_pose(anchor_sums *sums, const twill_cloth *cloth, real dt) {
    const moving_spheres *pose = &cloth->job.leashes;
    for (uint32_t b = 0; b < cloth->pattern->block_count; b++)
        for (uint32_t l = 0; l < cloth->pattern->layout.plans[b].live; l++) {
            const vec3 at = block_get(&pose->now[b].center, l);
            const vec3 move = vec3_sub(block_get(&pose->goals[b], l), at);
            add_anchor(sums, at, vec3_scale(1 / dt, move));
        }
}

static cloth_motion fit_anchors(const twill_cloth *cloth, const anchor_sums *sums) {
    const real share = 1 / sums->count;
    const real arm = cloth->world->tuning->least_arm * cloth->pattern->size;
    const vec3 c = vec3_scale(share, sums->position);
    const vec3 velocity = vec3_scale(share, sums->velocity);
    const vec3 squares = {arm * arm - c.x * c.x, arm * arm - c.y * c.y, arm * arm - c.z * c.z};
    const vec3 products = {-c.x * c.y, -c.x * c.z, -c.y * c.z};
    return (cloth_motion){
        .center = vec3_add(sums->first, c),
        .velocity = velocity,
        .spin = twill_spin_of(vec3_step(vec3_cross(velocity, c), share, sums->momentum),
                              vec3_step(squares, share, sums->squares),
                              vec3_step(products, share, sums->products))};
}

bool twill_damp_without_frame(twill_cloth *cloth, real dt) {
    const real kept = twill_kept_by_damping(cloth, dt);
    if (!(kept < 1))
        return false;
    anchor_sums sums = {.count = 0};
    add_pins(&sums, cloth, dt);
    if (sums.count == 0 && cloth->job.leashes.now)
        add_pose(&sums, cloth, dt);
    const cloth_motion still =
        sums.count > 0 ? fit_anchors(cloth, &sums) : twill_cloth_motion(cloth);
    const vec3 w = vec3_scale(1 - kept, still.spin);
    rigid_terms *terms = &cloth->job.whole;
    terms->carry_velocity = (mat3){{kept, 0, 0}, {0, kept, 0}, {0, 0, kept}};
    terms->carry_position = (mat3){{0, -w.z, w.y}, {w.z, 0, -w.x}, {-w.y, w.x, 0}};
    terms->carry_offset = vec3_step(vec3_cross(still.center, w), 1 - kept, still.velocity);
    return true;
}
