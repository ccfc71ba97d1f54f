/* Cloth on a character: its moving frame, its limits, its skin and its render mesh. */
#include "kernels/reference/reference.h"

static void carry(const cloth_job *job, uint32_t begin, uint32_t end) {
    EACH_ITEM(b, l, begin, end) {
        vec3_block *velocities = &job->particles.motion[b].velocity;
        vec3 position = record_xyz(job->particles.start[b * BLOCK + l]);
        vec3 linear = vec3_add(mat3_apply(job->whole.carry_velocity, block_get(velocities, l)),
                               mat3_apply(job->whole.carry_position, position));
        block_set(velocities, l, vec3_add(linear, job->whole.carry_offset));
    }
}

/* Moves a sphere, and marks its particle as touched if it would coast to the wrong side. */
static void approach(const cloth_job *job, const moving_spheres *spheres, bool inside, uint32_t b,
                     uint32_t l) {
    if (!spheres->now)
        return;
    sphere_block *now = &spheres->now[b];
    vec3 goal = block_get(&spheres->goals[b], l);
    vec3 center = vec3_step(goal, job->step.remaining, vec3_sub(block_get(&now->center, l), goal));
    block_set(&now->center, l, center);
    vec3 arm = vec3_sub(block_get(&job->particles.aims[b].coast, l), center);
    real excess = vec3_dot(arm, arm) - now->radius[l] * now->radius[l];
    if (inside ? 0 < excess : excess < 0)
        job->particles.motion[b].touched[l] = job->step.touched_substeps;
}

static void move_spheres(const cloth_job *job, uint32_t begin, uint32_t end) {
    EACH_ITEM(b, l, begin, end) {
        approach(job, &job->leashes, true, b, l);
        approach(job, &job->backstops, false, b, l);
        if (job->tethers) {
            record pin = job->particles.points[index_of(job->tether_pins[b].of[l])];
            block_set(&job->tethers[b].center, l, record_xyz(pin));
        }
    }
}

static void skin(const skin_job *job, uint32_t begin, uint32_t end) {
    EACH_ITEM(b, l, begin, end) {
        const skin_block *block = &job->skin[b];
        real position[3];
        real normal[3];
        for (uint32_t axis = 0; axis < 3; axis++) {
            record row = {0, 0, 0, 0};
            for (int k = 0; k < 4; k++) {
                record joint = job->joints[index_of(block->joints[k][l]) + axis];
                real weight = block->weights[k][l];
                row = record_of(vec3_step(record_xyz(row), weight, record_xyz(joint)),
                                row.w + weight * joint.w);
            }
            position[axis] = vec3_dot(record_xyz(row), block_get(&block->position, l)) + row.w;
            normal[axis] = vec3_dot(record_xyz(row), block_get(&block->normal, l));
        }
        block_set(&job->positions[b], l, (vec3){position[0], position[1], position[2]});
        block_set(&job->normals[b], l, vec3_unit((vec3){normal[0], normal[1], normal[2]}));
    }
}

static vec3 in_frame(vec3 parts, vec3 d0, vec3 d1, vec3 up) {
    return vec3_step(vec3_step(vec3_scale(parts.x, d0), parts.y, d1), parts.z, up);
}

static void follow(const follow_job *job, const bound_block *bound, vec3_block *position,
                   vec3_block *normal) {
    for (uint32_t l = 0; l < BLOCK; l++) {
        vec3 p[3];
        vec3 up = {0, 0, 0};
        for (int k = 0; k < 3; k++) {
            uint32_t corner = index_of(bound->corners[k][l]);
            p[k] = record_xyz(job->points[corner]);
            up = vec3_step(up, bound->weights[k][l], record_xyz(job->normals[corner]));
        }
        up = vec3_unit(up);
        vec3 d0 = vec3_sub(p[1], p[0]);
        vec3 d1 = vec3_sub(p[2], p[0]);
        block_set(position, l,
                  vec3_add(p[0], in_frame(block_get(&bound->position, l), d0, d1, up)));
        block_set(normal, l, vec3_unit(in_frame(block_get(&bound->normal, l), d0, d1, up)));
        if (job->bound_tangent)
            block_set(job->tangent, l,
                      vec3_unit(in_frame(block_get(job->bound_tangent, l), d0, d1, up)));
    }
}

void twill_reference_character(cloth_kernels *table) {
    table->carry = carry;
    table->move_spheres = move_spheres;
    table->skin = skin;
    table->follow = follow;
}
