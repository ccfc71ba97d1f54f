/* The start and the end of a substep: BDF2, or backward Euler. */
#include "kernels/cloth_kernels.h"

/* A touched particle takes backward Euler, which has no history. */
static real history_of(const substep *s, real touched) {
    return touched > 0 ? 0 : s->history;
}

static void predict_pinned(const cloth_job *job, uint32_t b, uint32_t l) {
    const substep *s = &job->step;
    motion_block *motion = &job->particles.motion[b];
    record *start = &job->particles.start[b * BLOCK + l];
    vec3 goal = block_get(&job->pin_goals[b], l);
    vec3 coast = vec3_step(goal, s->remaining, vec3_sub(record_xyz(*start), goal));
    vec3 velocity = vec3_scale(1 / s->dt, vec3_sub(coast, record_xyz(*start)));
    block_set(&motion->velocity, l, velocity);
    block_set(&motion->lag, l, velocity);
    block_set(&motion->kick, l, (vec3){0, 0, 0});
    block_set(&motion->carry, l, (vec3){0, 0, 0});
    block_set(&job->particles.aims[b].coast, l, coast);
    job->particles.aims[b].inertia[l] = 0;
    start->w = 0;
    job->particles.points[b * BLOCK + l] = record_of(coast, 0);
    if (s->chords)
        job->strands.guesses[b * BLOCK + l] = record_of(coast, 0);
}

/* The sweeps start where the particle would drift with no force, so a state of rest is their fixed
 * point however few they are. What they leave undone then acts as more inertia, and never as a
 * force. This gives the change of velocity that is guessed beyond that.
 *
 * That is `falling` for cloth that nothing holds up. A touched particle
 * repeats its last correction, which backward Euler can bear and friction needs. That may have been
 * an impact, so it is cut to what would hold the particle up. */
static vec3 first_guess(const substep *s, vec3 kick, vec3 falling, real touched) {
    if (!(touched > 0))
        return falling;
    const real cut = vec3_length(s->gravity) * s->dt / real_sqrt(vec3_dot(kick, kick) + NO_LENGTH);
    return vec3_step(vec3_scale(s->dt, s->gravity), real_min(cut, 1), kick);
}

static void predict_free(const cloth_job *job, uint32_t b, uint32_t l) {
    const substep *s = &job->step;
    motion_block *motion = &job->particles.motion[b];
    record *start = &job->particles.start[b * BLOCK + l];
    real history = history_of(s, motion->touched[l]);
    real h = (1 - history) * s->dt;
    real inverse_mass = job->inverse_masses[b].of[l];
    vec3 velocity = vec3_scale(s->decay, block_get(&motion->velocity, l));

    vec3 outside = vec3_scale(s->dt, s->gravity);
    if (job->pushes) {
        /* Drag is implicit, which is the same as more inertia. */
        real slope = job->pushes[b].w[l];
        vec3 force = vec3_sub(block_get(&job->pushes[b].xyz, l), vec3_scale(slope, velocity));
        real yield = 1 / (1 + slope * (s->dt * inverse_mass));
        outside = vec3_scale(yield, vec3_step(outside, s->dt * inverse_mass, force));
        inverse_mass = inverse_mass * yield;
    }

    vec3 kick = vec3_scale(s->dt_ratio, block_get(&motion->kick, l));
    vec3 kept_kick = vec3_scale(history, kick);
    vec3 coasting = vec3_add(velocity, vec3_add(kept_kick, outside));
    vec3 before = vec3_step(velocity, s->dt_ratio, block_get(&motion->lag, l));
    vec3 mean = vec3_step(coasting, history, vec3_sub(before, coasting));

    /* Kahan's sum: a move that is too small for the position waits in the carry. */
    vec3 move = vec3_step(block_get(&motion->carry, l), s->dt, mean);
    vec3 coast = vec3_add(record_xyz(*start), move);
    block_set(&motion->carry, l, vec3_sub(move, vec3_sub(coast, record_xyz(*start))));

    block_set(&motion->velocity, l, coasting);
    block_set(&motion->lag, l, mean);
    block_set(&motion->kick, l, kept_kick);
    const real w = h * h * inverse_mass;
    const real reach = h * h * (1 / s->dt);
    const vec3 drift = vec3_sub(coast, vec3_scale(reach, outside));

    /* A host's force on a light particle would put it far from where the cloth lets it go. */
    const vec3 falling = vec3_scale(s->apart ? job->loose[b].of[l] : s->fall,
                                    job->host_forces ? vec3_scale(s->dt, s->gravity) : outside);
    start->w = job->inverse_masses[b].of[l];
    block_set(&job->particles.aims[b].coast, l, coast);
    job->particles.aims[b].inertia[l] = 1 / w;
    job->particles.points[b * BLOCK + l] =
        record_of(vec3_step(drift, reach, first_guess(s, kick, falling, motion->touched[l])), w);
    if (s->chords)
        job->strands.guesses[b * BLOCK + l] =
            record_of(vec3_step(coast, s->strands.lead * reach, kick), w);
}

/* Leaves the coasting velocity in `velocity` and the coasting mean velocity in `lag`. */
static void predict(const cloth_job *job, uint32_t begin, uint32_t end) {
    for (uint32_t b = begin; b < end; b++)
        for (uint32_t l = 0; l < BLOCK; l++) {
            if (job->inverse_masses[b].of[l] > 0)
                predict_free(job, b, l);
            else
                predict_pinned(job, b, l);
        }
}

/* History that decays freely would end in subnormal numbers, which are slow. */
static vec3 unless_under(real squared, vec3 v) {
    return squared < vec3_dot(v, v) ? v : (vec3){0, 0, 0};
}

static void finish(const cloth_job *job, uint32_t begin, uint32_t end) {
    const substep *s = &job->step;
    for (uint32_t b = begin; b < end; b++)
        for (uint32_t l = 0; l < BLOCK; l++) {
            motion_block *motion = &job->particles.motion[b];
            vec3 correction = vec3_sub(record_xyz(job->particles.points[b * BLOCK + l]),
                                       block_get(&job->particles.aims[b].coast, l));
            vec3 coasting = block_get(&motion->velocity, l);
            vec3 mean = vec3_step(block_get(&motion->lag, l), 1 / s->dt, correction);
            vec3 velocity = motion->touched[l] > 0
                                ? mean
                                : vec3_step(coasting, 1 / ((1 - s->history) * s->dt), correction);
            vec3 kick = vec3_add(block_get(&motion->kick, l), vec3_sub(velocity, coasting));
            block_set(&motion->velocity, l,
                      unless_under(s->least_speed * s->least_speed, velocity));
            block_set(&motion->lag, l, unless_under(NEGLIGIBLE, vec3_sub(mean, velocity)));
            block_set(&motion->kick, l, unless_under(NEGLIGIBLE, kick));
            motion->touched[l] = real_max(motion->touched[l] - 1, 0);
        }
}

void twill_reference_motion(cloth_kernels *table) {
    table->predict = predict;
    table->finish = finish;
}
