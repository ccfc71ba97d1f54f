/* What a game does to cloth beside physics: the pull to its pose, its level of detail, and what is
 * read between steps. */
#include "kernels/reference/reference.h"

static void leave_wake(const cloth_job *job, uint32_t begin, uint32_t end) {
    const control_terms *c = &job->controls;
    EACH_ITEM(b, l, begin, end) {
        record *velocity = &job->particles.points[b * BLOCK + l];
        const vec3 at = record_xyz(job->particles.start[b * BLOCK + l]);
        const vec3 wake = vec3_add(mat3_apply(c->wake_position, at), c->wake_offset);
        *velocity = record_of(vec3_sub(record_xyz(*velocity), wake), 0);
    }
}

/* By how much a leash is too long, once its slack is taken up. */
static real excess_of(const cloth_job *job, uint32_t b, uint32_t l) {
    const sphere_block *leash = &job->leashes.now[b];
    const vec3 arm =
        vec3_sub(record_xyz(job->particles.start[b * BLOCK + l]), block_get(&leash->center, l));
    return real_min(leash->radius[l], vec3_length(arm)) - job->controls.goal_radii[b].of[l];
}

static void measure_reel(const cloth_job *job, uint32_t begin, uint32_t end) {
    real *most = job->controls.excess->of;
    EACH_ITEM(b, l, begin, end) {
        most[l] = real_max(excess_of(job, b, l), most[l]);
    }
}

/* Leashes that shorten all keep the same share of their excess. A blend of two shapes stretches no
 * edge more than they do, so they need not fight the fabric. */
static void reel(const cloth_job *job, uint32_t begin, uint32_t end) {
    const control_terms *c = &job->controls;
    EACH_ITEM(b, l, begin, end) {
        real *radius = &job->leashes.now[b].radius[l];
        const real goal = c->goal_radii[b].of[l];
        const real shorter = goal + c->kept * real_max(excess_of(job, b, l), 0);
        const real longer = *radius + c->reel;
        *radius = goal < *radius ? shorter : longer < real_min(goal, c->slack) ? longer : goal;
    }
}

/* Inertia is a spring to the coasting position, so it and the pull add up to one spring. That makes
 * the pull implicit, and free in the sweeps. The motion is moved along with that spring's end. */
static void pull(const cloth_job *job, uint32_t begin, uint32_t end) {
    const real over_dt = 1 / job->step.dt;
    const real over_h = 1 / ((1 - job->step.history) * job->step.dt);
    EACH_ITEM(b, l, begin, end) {
        aim_block *aim = &job->particles.aims[b];
        motion_block *motion = &job->particles.motion[b];
        const bool free = 0 < aim->inertia[l];
        const real rate = FULL_TURN * job->controls.frequencies[b].of[l];
        const real stiffness = free ? job->particles.masses[b * BLOCK + l] * (rate * rate) : 0;
        aim->inertia[l] += stiffness;
        const real w = free ? 1 / aim->inertia[l] : 0;
        const vec3 coast = block_get(&aim->coast, l);
        const vec3 shift =
            vec3_scale(stiffness * w, vec3_sub(block_get(&job->leashes.now[b].center, l), coast));
        block_set(&aim->coast, l, vec3_add(coast, shift));
        block_set(&motion->lag, l, vec3_step(block_get(&motion->lag, l), over_dt, shift));
        block_set(&motion->velocity, l, vec3_step(block_get(&motion->velocity, l), over_h, shift));
        block_set(&motion->kick, l, vec3_step(block_get(&motion->kick, l), over_h, shift));
        job->particles.points[b * BLOCK + l].w = w;
    }
}

static void take_pose(const cloth_job *job, uint32_t begin, uint32_t end) {
    const vec3 none = {0, 0, 0};
    EACH_ITEM(b, l, begin, end) {
        const bool live = 0 < job->particles.masses[b * BLOCK + l];
        vec3_block *center = &job->leashes.now[b].center;
        const vec3 goal = block_get(&job->leashes.goals[b], l);
        const vec3 velocity = vec3_scale(job->controls.rate, vec3_sub(goal, block_get(center, l)));
        block_set(&job->particles.motion[b].velocity, l, live ? velocity : none);
        block_set(center, l, goal);
        job->particles.start[b * BLOCK + l] = record_of(live ? goal : none, 0);
    }
}

static void show_moment(const cloth_job *job, uint32_t begin, uint32_t end) {
    const control_terms *c = &job->controls;
    for (uint32_t p = begin * BLOCK; p < end * BLOCK; p++) {
        const vec3 past = record_xyz(c->past[p]);
        c->shown[p] = record_of(
            vec3_step(past, c->moment, vec3_sub(record_xyz(job->particles.start[p]), past)), 0);
    }
}

void twill_reference_controls(cloth_kernels *table) {
    table->leave_wake = leave_wake;
    table->measure_reel = measure_reel;
    table->reel = reel;
    table->pull = pull;
    table->take_pose = take_pose;
    table->show_moment = show_moment;
}
