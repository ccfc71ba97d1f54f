/* Cloth on a character. */
#include "kernels/wide/wide.h"

static void carry(const cloth_job *job, uint32_t begin, uint32_t end) {
    EACH_PART(b, l, begin, end) {
        vec3_block *velocities = &job->particles.motion[b].velocity;
        vec3_lanes linear =
            add3(apply3(&job->whole.carry_velocity, load3(velocities, l)),
                 apply3(&job->whole.carry_position, load_own(job->particles.start, b, l).xyz));
        store3(velocities, l, add3(linear, splat3(job->whole.carry_offset)));
    }
}

FORCE_INLINE void approach(const cloth_job *job, const moving_spheres *spheres, bool inside,
                           uint32_t b, uint32_t l) {
    if (!spheres->now)
        return;
    sphere_block *now = &spheres->now[b];
    vec3_lanes goal = load3(&spheres->goals[b], l);
    vec3_lanes center = step3(goal, splat(job->step.remaining), sub3(load3(&now->center, l), goal));
    store3(&now->center, l, center);
    vec3_lanes arm = sub3(load3(&job->particles.aims[b].coast, l), center);
    lanes radius = load(now->radius + l);
    lanes excess = sub(dot3(arm, arm), mul(radius, radius));
    real *touched = job->particles.motion[b].touched + l;
    store(touched, choose(inside ? less(zeros(), excess) : less(excess, zeros()),
                          splat(job->step.touched_substeps), load(touched)));
}

static void move_spheres(const cloth_job *job, uint32_t begin, uint32_t end) {
    EACH_PART(b, l, begin, end) {
        approach(job, &job->leashes, true, b, l);
        approach(job, &job->backstops, false, b, l);
        if (job->tethers)
            store3(&job->tethers[b].center, l,
                   fetch(job->particles.points, job->tether_pins[b].of + l).xyz);
    }
}

static void skin(const skin_job *job, uint32_t begin, uint32_t end) {
    EACH_PART(b, l, begin, end) {
        const skin_block *block = &job->skin[b];
        lanes position[3];
        lanes normal[3];
        for (uint32_t axis = 0; axis < 3; axis++) {
            record_lanes row = {zeros3(), zeros()};
            for (int k = 0; k < 4; k++) {
                record_lanes joint = fetch(job->joints + axis, block->joints[k] + l);
                lanes weight = load(block->weights[k] + l);
                row.xyz = step3(row.xyz, weight, joint.xyz);
                row.w = add(row.w, mul(weight, joint.w));
            }
            position[axis] = add(dot3(row.xyz, load3(&block->position, l)), row.w);
            normal[axis] = dot3(row.xyz, load3(&block->normal, l));
        }
        store3(&job->positions[b], l, (vec3_lanes){position[0], position[1], position[2]});
        store3(&job->normals[b], l, unit3((vec3_lanes){normal[0], normal[1], normal[2]}));
    }
}

FORCE_INLINE vec3_lanes in_frame(vec3_lanes parts, vec3_lanes d0, vec3_lanes d1, vec3_lanes up) {
    return step3(step3(scale3(parts.x, d0), parts.y, d1), parts.z, up);
}

static void follow(const follow_job *job, const bound_block *bound, vec3_block *position,
                   vec3_block *normal) {
    for (uint32_t l = 0; l < BLOCK; l += LANES) {
        vec3_lanes p[3];
        vec3_lanes up = zeros3();
        for (int k = 0; k < 3; k++) {
            p[k] = fetch(job->points, bound->corners[k] + l).xyz;
            up = step3(up, load(bound->weights[k] + l),
                       fetch(job->normals, bound->corners[k] + l).xyz);
        }
        up = unit3(up);
        vec3_lanes d0 = sub3(p[1], p[0]);
        vec3_lanes d1 = sub3(p[2], p[0]);
        store3(position, l, add3(p[0], in_frame(load3(&bound->position, l), d0, d1, up)));
        store3(normal, l, unit3(in_frame(load3(&bound->normal, l), d0, d1, up)));
        if (job->bound_tangent)
            store3(job->tangent, l, unit3(in_frame(load3(job->bound_tangent, l), d0, d1, up)));
    }
}

void WIDE(_character)(cloth_kernels *table) {
    table->carry = carry;
    table->move_spheres = move_spheres;
    table->skin = skin;
    table->follow = follow;
}
