/* A cloth as one rigid body: the sums that describe its motion, and a move of all of it. */
#include "kernels/reference/reference.h"

static void accumulate(vec3_block *sum, uint32_t l, vec3 term) {
    block_set(sum, l, vec3_add(block_get(sum, l), term));
}

static void add_moments(moments *sums, uint32_t l, real mass, vec3 x, vec3 v) {
    const vec3 mx = vec3_scale(mass, x);
    const real squared = mass > 0 ? vec3_dot(v, v) : 0;
    sums->mass[l] += mass;
    sums->fastest[l] = real_max(squared, sums->fastest[l]);
    sums->energy[l] += mass * squared;
    accumulate(&sums->position, l, mx);
    accumulate(&sums->velocity, l, vec3_scale(mass, v));
    accumulate(&sums->spin, l, vec3_cross(mx, v));
    accumulate(&sums->squares, l, (vec3){mx.x * x.x, mx.y * x.y, mx.z * x.z});
    accumulate(&sums->products, l, (vec3){mx.x * x.y, mx.x * x.z, mx.y * x.z});
}

static void measure(const cloth_job *job, uint32_t begin, uint32_t end) {
    EACH_ITEM(b, l, begin, end) {
        add_moments(job->whole.moments, l, job->particles.masses[b * BLOCK + l],
                    vec3_sub(record_xyz(job->particles.start[b * BLOCK + l]), job->whole.pivot),
                    block_get(&job->particles.motion[b].velocity, l));
    }
}

/* A particle's velocity will be its coasting one, `glide` over h, less `back` over h. Outside
 * forces alone would give it the coasting one less what its history adds, and they act at `start`.
 * So for free cloth the sum of `spin` is all the angular momentum that the substep has lost, times
 * h, the integrator's own error too. About a pin it is the sweeps' error alone, since a torque that
 * acted at `start` would drive a swing. So it is under a pull, which is in the history. */
static void measure_drift(const cloth_job *job, uint32_t begin, uint32_t end) {
    moments *sums = job->whole.moments;
    EACH_ITEM(b, l, begin, end) {
        const aim_block *aim = &job->particles.aims[b];
        const motion_block *motion = &job->particles.motion[b];
        const vec3 own = record_xyz(job->particles.points[b * BLOCK + l]);
        const vec3 arm = vec3_sub(own, job->whole.pivot);
        add_moments(sums, l, aim->inertia[l], arm, vec3_sub(block_get(&aim->coast, l), own));
        if (job->whole.held || job->controls.frequencies)
            continue;
        const real weight =
            aim->inertia[l] * ((motion->touched[l] > 0 ? 1 : 1 - job->step.history) * job->step.dt);
        const vec3 travel = vec3_sub(record_xyz(job->particles.start[b * BLOCK + l]), own);
        const vec3 glide = vec3_scale(weight, block_get(&motion->velocity, l));
        const vec3 kick = vec3_scale(weight, block_get(&motion->kick, l));
        accumulate(&sums->spin, l,
                   vec3_sub(vec3_cross(travel, vec3_sub(glide, kick)), vec3_cross(arm, kick)));
        accumulate(&sums->travel, l, vec3_scale(aim->inertia[l], travel));
        accumulate(&sums->glide, l, glide);
    }
}

static void move_rigidly(const cloth_job *job, uint32_t begin, uint32_t end) {
    EACH_ITEM(b, l, begin, end) {
        record *point = &job->particles.points[b * BLOCK + l];
        const vec3 arm = vec3_sub(record_xyz(*point), job->whole.pivot);
        const vec3 move = vec3_add(job->whole.shift, vec3_cross(job->whole.turn, arm));
        if (point->w > 0)
            *point = record_of(vec3_add(record_xyz(*point), move), point->w);
    }
}

void twill_reference_momentum(cloth_kernels *table) {
    table->measure = measure;
    table->measure_drift = measure_drift;
    table->move_rigidly = move_rigidly;
}
