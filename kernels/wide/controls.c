/* What a game does to cloth beside physics. */
#include "kernels/wide/wide.h"

static void leave_wake(const cloth_job *job, uint32_t begin, uint32_t end) {
    const control_terms *c = &job->controls;
    EACH_PART(b, l, begin, end) {
        const vec3_lanes at = load_own(job->particles.start, b, l).xyz;
        const vec3_lanes wake = add3(apply3(&c->wake_position, at), splat3(c->wake_offset));
        store_records(job->particles.points + item_at(b, l),
                      sub3(load_own(job->particles.points, b, l).xyz, wake), zeros());
    }
}

FORCE_INLINE lanes excess_of(const cloth_job *job, uint32_t b, uint32_t l) {
    const sphere_block *leash = &job->leashes.now[b];
    const vec3_lanes arm = sub3(load_own(job->particles.start, b, l).xyz, load3(&leash->center, l));
    return sub(smaller(load(leash->radius + l), length3(arm)),
               load(job->controls.goal_radii[b].of + l));
}

static void measure_reel(const cloth_job *job, uint32_t begin, uint32_t end) {
    real *most = job->controls.excess->of;
    EACH_PART(b, l, begin, end) {
        store(most + l, larger(excess_of(job, b, l), load(most + l)));
    }
}

static void reel(const cloth_job *job, uint32_t begin, uint32_t end) {
    const control_terms *c = &job->controls;
    EACH_PART(b, l, begin, end) {
        real *radii = job->leashes.now[b].radius + l;
        const lanes radius = load(radii);
        const lanes goal = load(c->goal_radii[b].of + l);
        const lanes shorter = add(goal, mul(splat(c->kept), larger(excess_of(job, b, l), zeros())));
        const lanes longer = add(radius, splat(c->reel));
        store(radii, choose(less(goal, radius), shorter,
                            choose(less(longer, smaller(goal, splat(c->slack))), longer, goal)));
    }
}

static void pull(const cloth_job *job, uint32_t begin, uint32_t end) {
    const lanes over_dt = splat(1 / job->step.dt);
    const lanes over_h = splat(1 / ((1 - job->step.history) * job->step.dt));
    EACH_PART(b, l, begin, end) {
        aim_block *aim = &job->particles.aims[b];
        motion_block *motion = &job->particles.motion[b];
        const mask free = less(zeros(), load(aim->inertia + l));
        const lanes rate = mul(splat(FULL_TURN), load(job->controls.frequencies[b].of + l));
        const lanes stiffness =
            keep(free, mul(load(job->particles.masses + item_at(b, l)), mul(rate, rate)));
        const lanes inertia = add(load(aim->inertia + l), stiffness);
        const lanes w = inverse_or_zero(inertia);
        const vec3_lanes coast = load3(&aim->coast, l);
        const vec3_lanes shift =
            scale3(mul(stiffness, w), sub3(load3(&job->leashes.now[b].center, l), coast));
        store(aim->inertia + l, inertia);
        store3(&aim->coast, l, add3(coast, shift));
        store3(&motion->lag, l, step3(load3(&motion->lag, l), over_dt, shift));
        store3(&motion->velocity, l, step3(load3(&motion->velocity, l), over_h, shift));
        store3(&motion->kick, l, step3(load3(&motion->kick, l), over_h, shift));
        store_records(job->particles.points + item_at(b, l),
                      load_own(job->particles.points, b, l).xyz, w);
    }
}

static void take_pose(const cloth_job *job, uint32_t begin, uint32_t end) {
    const lanes rate = splat(job->controls.rate);
    EACH_PART(b, l, begin, end) {
        const mask live = less(zeros(), load(job->particles.masses + item_at(b, l)));
        vec3_block *center = &job->leashes.now[b].center;
        const vec3_lanes goal = load3(&job->leashes.goals[b], l);
        store3(&job->particles.motion[b].velocity, l,
               keep3(live, scale3(rate, sub3(goal, load3(center, l)))));
        store3(center, l, goal);
        store_records(job->particles.start + item_at(b, l), keep3(live, goal), zeros());
    }
}

static void show_moment(const cloth_job *job, uint32_t begin, uint32_t end) {
    const control_terms *c = &job->controls;
    EACH_PART(b, l, begin, end) {
        const vec3_lanes past = load_own(c->past, b, l).xyz;
        const vec3_lanes move = sub3(load_own(job->particles.start, b, l).xyz, past);
        store_records(c->shown + item_at(b, l), step3(past, splat(c->moment), move), zeros());
    }
}

void WIDE(_controls)(cloth_kernels *table) {
    table->leave_wake = leave_wake;
    table->measure_reel = measure_reel;
    table->reel = reel;
    table->pull = pull;
    table->take_pose = take_pose;
    table->show_moment = show_moment;
}
