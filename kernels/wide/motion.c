/* The start and the end of a substep. */
#include "kernels/wide/wide.h"

FORCE_INLINE vec3_lanes first_guess(const substep *s, vec3_lanes kick, vec3_lanes falling,
                                    mask touched) {
    if (!any(touched))
        return falling;
    const lanes cut =
        quot(splat(vec3_length(s->gravity) * s->dt), root(add(dot3(kick, kick), splat(NO_LENGTH))));
    return choose3(touched,
                   step3(splat3(vec3_scale(s->dt, s->gravity)), smaller(cut, splat(1)), kick),
                   falling);
}

/* Overwrites what was predicted for the lanes that are not free. */
static void predict_pinned(const cloth_job *job, uint32_t b, uint32_t l) {
    const substep *s = &job->step;
    motion_block *motion = &job->particles.motion[b];
    aim_block *aim = &job->particles.aims[b];
    mask free = less(zeros(), load(job->inverse_masses[b].of + l));
    vec3_lanes start = load_own(job->particles.start, b, l).xyz;
    vec3_lanes goal = load3(&job->pin_goals[b], l);
    vec3_lanes coast = step3(goal, splat(s->remaining), sub3(start, goal));
    vec3_lanes velocity = scale3(splat(1 / s->dt), sub3(coast, start));
    store3(&motion->velocity, l, choose3(free, load3(&motion->velocity, l), velocity));
    store3(&motion->lag, l, choose3(free, load3(&motion->lag, l), velocity));
    store3(&motion->kick, l, keep3(free, load3(&motion->kick, l)));
    store3(&motion->carry, l, keep3(free, load3(&motion->carry, l)));
    store3(&aim->coast, l, choose3(free, load3(&aim->coast, l), coast));
    record_lanes guess = load_own(job->particles.points, b, l);
    store_records(job->particles.points + item_at(b, l), choose3(free, guess.xyz, coast), guess.w);
    if (s->chords)
        store_records(job->strands.guesses + item_at(b, l),
                      choose3(free, load_own(job->strands.guesses, b, l).xyz, coast), guess.w);
}

FORCE_INLINE void predict_free(const cloth_job *job, const substep *s, uint32_t b, uint32_t l) {
    motion_block *motion = &job->particles.motion[b];
    lanes dt = splat(s->dt);
    mask touched = less(zeros(), load(motion->touched + l));
    lanes history = choose(touched, zeros(), splat(s->history));
    lanes h = mul(sub(splat(1), history), dt);
    lanes inverse_mass = load(job->inverse_masses[b].of + l);
    vec3_lanes velocity = scale3(splat(s->decay), load3(&motion->velocity, l));

    vec3_lanes outside = splat3(vec3_scale(s->dt, s->gravity));
    if (job->pushes) {
        lanes slope = load(job->pushes[b].w + l);
        vec3_lanes force = sub3(load3(&job->pushes[b].xyz, l), scale3(slope, velocity));
        lanes yield = quot(splat(1), add(splat(1), mul(slope, mul(dt, inverse_mass))));
        outside = scale3(yield, step3(outside, mul(dt, inverse_mass), force));
        inverse_mass = mul(inverse_mass, yield);
    }

    vec3_lanes kick = scale3(splat(s->dt_ratio), load3(&motion->kick, l));
    vec3_lanes kept_kick = scale3(history, kick);
    store3(&motion->kick, l, kept_kick);
    vec3_lanes coasting = add3(velocity, add3(kept_kick, outside));
    store3(&motion->velocity, l, coasting);
    vec3_lanes before = step3(velocity, splat(s->dt_ratio), load3(&motion->lag, l));
    vec3_lanes mean = step3(coasting, history, sub3(before, coasting));
    store3(&motion->lag, l, mean);

    vec3_lanes start = load_own(job->particles.start, b, l).xyz;
    vec3_lanes move = step3(load3(&motion->carry, l), dt, mean);
    vec3_lanes coast = add3(start, move);
    store3(&motion->carry, l, sub3(move, sub3(coast, start)));

    lanes w = mul(mul(h, h), inverse_mass);
    store3(&job->particles.aims[b].coast, l, coast);
    store(job->particles.aims[b].inertia + l, inverse_or_zero(w));
    store_records(job->particles.start + item_at(b, l), start, load(job->inverse_masses[b].of + l));
    const lanes reach = mul(mul(h, h), splat(1 / s->dt));
    const lanes fall = s->apart ? load(job->loose[b].of + l) : splat(s->fall);
    const vec3_lanes falling =
        scale3(fall, job->host_forces ? splat3(vec3_scale(s->dt, s->gravity)) : outside);
    const vec3_lanes drift = sub3(coast, scale3(reach, outside));
    store_records(job->particles.points + item_at(b, l),
                  step3(drift, reach, first_guess(s, kick, falling, touched)), w);
    if (s->chords)
        store_records(job->strands.guesses + item_at(b, l),
                      step3(coast, mul(splat(s->strands.lead), reach), kick), w);
}

static void predict(const cloth_job *job, uint32_t begin, uint32_t end) {
    const substep s = job->step;
    EACH_PART(b, l, begin, end) {
        predict_free(job, &s, b, l);
        if (any(less_equal(load(job->inverse_masses[b].of + l), zeros())))
            predict_pinned(job, b, l);
    }
}

FORCE_INLINE vec3_lanes unless_under(real squared, vec3_lanes v) {
    return keep3(less(splat(squared), dot3(v, v)), v);
}

static void finish(const cloth_job *job, uint32_t begin, uint32_t end) {
    const lanes over_dt = splat(1 / job->step.dt);
    const lanes over_h = splat(1 / ((1 - job->step.history) * job->step.dt));
    EACH_PART(b, l, begin, end) {
        motion_block *motion = &job->particles.motion[b];
        vec3_lanes correction = sub3(load_own(job->particles.points, b, l).xyz,
                                     load3(&job->particles.aims[b].coast, l));
        vec3_lanes coasting = load3(&motion->velocity, l);
        vec3_lanes mean = step3(load3(&motion->lag, l), over_dt, correction);
        lanes touched = load(motion->touched + l);
        vec3_lanes velocity =
            choose3(less(zeros(), touched), mean, step3(coasting, over_h, correction));
        vec3_lanes kick = add3(load3(&motion->kick, l), sub3(velocity, coasting));
        store3(&motion->velocity, l,
               unless_under(job->step.least_speed * job->step.least_speed, velocity));
        store3(&motion->lag, l, unless_under(NEGLIGIBLE, sub3(mean, velocity)));
        store3(&motion->kick, l, unless_under(NEGLIGIBLE, kick));
        store(motion->touched + l, larger(sub(touched, splat(1)), zeros()));
    }
}

void WIDE(_motion)(cloth_kernels *table) {
    table->predict = predict;
    table->finish = finish;
}
