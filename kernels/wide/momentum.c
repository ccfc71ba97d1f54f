/* A cloth as one rigid body. */
#include "kernels/wide/wide.h"

FORCE_INLINE void accumulate(vec3_block *sum, uint32_t l, vec3_lanes term) {
    store3(sum, l, add3(load3(sum, l), term));
}

FORCE_INLINE void add_moments(moments *sums, uint32_t l, lanes mass, vec3_lanes x, vec3_lanes v) {
    const vec3_lanes mx = scale3(mass, x);
    const lanes squared = keep(less(zeros(), mass), dot3(v, v));
    store(sums->mass + l, add(load(sums->mass + l), mass));
    store(sums->fastest + l, larger(squared, load(sums->fastest + l)));
    store(sums->energy + l, add(load(sums->energy + l), mul(mass, squared)));
    accumulate(&sums->position, l, mx);
    accumulate(&sums->velocity, l, scale3(mass, v));
    accumulate(&sums->spin, l, cross3(mx, v));
    accumulate(&sums->squares, l, (vec3_lanes){mul(mx.x, x.x), mul(mx.y, x.y), mul(mx.z, x.z)});
    accumulate(&sums->products, l, (vec3_lanes){mul(mx.x, x.y), mul(mx.x, x.z), mul(mx.y, x.z)});
}

static void measure(const cloth_job *job, uint32_t begin, uint32_t end) {
    EACH_PART(b, l, begin, end) {
        add_moments(job->whole.moments, l, load(job->particles.masses + item_at(b, l)),
                    sub3(load_own(job->particles.start, b, l).xyz, splat3(job->whole.pivot)),
                    load3(&job->particles.motion[b].velocity, l));
    }
}

static void measure_drift(const cloth_job *job, uint32_t begin, uint32_t end) {
    moments *sums = job->whole.moments;
    EACH_PART(b, l, begin, end) {
        const aim_block *aim = &job->particles.aims[b];
        const motion_block *motion = &job->particles.motion[b];
        const lanes inertia = load(aim->inertia + l);
        const vec3_lanes own = load_own(job->particles.points, b, l).xyz;
        const vec3_lanes arm = sub3(own, splat3(job->whole.pivot));
        add_moments(sums, l, inertia, arm, sub3(load3(&aim->coast, l), own));
        if (job->whole.held || job->controls.frequencies)
            continue;
        const lanes share = choose(less(zeros(), load(motion->touched + l)), splat(1),
                                   splat(1 - job->step.history));
        const lanes weight = mul(inertia, mul(share, splat(job->step.dt)));
        const vec3_lanes travel = sub3(load_own(job->particles.start, b, l).xyz, own);
        const vec3_lanes glide = scale3(weight, load3(&motion->velocity, l));
        const vec3_lanes kick = scale3(weight, load3(&motion->kick, l));
        accumulate(&sums->spin, l, sub3(cross3(travel, sub3(glide, kick)), cross3(arm, kick)));
        accumulate(&sums->travel, l, scale3(inertia, travel));
        accumulate(&sums->glide, l, glide);
    }
}

static void move_rigidly(const cloth_job *job, uint32_t begin, uint32_t end) {
    record *points = job->particles.points;
    EACH_PART(b, l, begin, end) {
        const record_lanes own = load_own(points, b, l);
        const vec3_lanes move =
            add3(splat3(job->whole.shift),
                 cross3(splat3(job->whole.turn), sub3(own.xyz, splat3(job->whole.pivot))));
        store_records(points + item_at(b, l),
                      choose3(less(zeros(), own.w), add3(own.xyz, move), own.xyz), own.w);
    }
}

void WIDE(_momentum)(cloth_kernels *table) {
    table->measure = measure;
    table->measure_drift = measure_drift;
    table->move_rigidly = move_rigidly;
}
