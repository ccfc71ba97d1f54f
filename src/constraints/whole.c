#include "constraints/whole.h"

#include <float.h>

static mat3 matrix_of(const particle_load *load) {
    const record d = load->diagonal;
    const record m = load->mixed;
    return (mat3){{d.x, m.x, m.y}, {m.x, d.y, m.z}, {m.y, m.z, d.z}};
}

static double dot(vec3 a, vec3 b) {
    return (double)a.x * b.x + (double)a.y * b.y + (double)a.z * b.z;
}

void twill_add_spring_to_whole(whole_system *system, vec3 arm, vec3 force, mat3 stiffness) {
    const vec3 moves[6] = {{1, 0, 0},          {0, 1, 0},          {0, 0, 1},
                           {0, -arm.z, arm.y}, {arm.z, 0, -arm.x}, {-arm.y, arm.x, 0}};
    for (int i = 0; i < 6; i++) {
        const vec3 m = moves[i];
        const double met[3] = {dot(stiffness.x, m), dot(stiffness.y, m), dot(stiffness.z, m)};
        system->values[i] += dot(m, force);
        for (int j = 0; j <= i; j++)
            system->matrix[i][j] += met[0] * moves[j].x + met[1] * moves[j].y + met[2] * moves[j].z;
    }
}

static void add_lane(whole_system *system, const moments *sums, uint32_t l) {
    const vec3 x = block_get(&sums->position, l);
    const vec3 d = block_get(&sums->squares, l);
    const vec3 o = block_get(&sums->products, l);
    const vec3 f = block_get(&sums->velocity, l);
    const vec3 t = block_get(&sums->spin, l);
    const real m = sums->mass[l];
    system->spread += d.x + d.y + d.z;
    const real values[6] = {f.x, f.y, f.z, t.x, t.y, t.z};
    const real matrix[6][6] = {{m},
                               {0, m},
                               {0, 0, m},
                               {0, -x.z, x.y, d.y + d.z},
                               {x.z, 0, -x.x, -o.x, d.x + d.z},
                               {-x.y, x.x, 0, -o.y, -o.z, d.x + d.y}};
    for (int i = 0; i < 6; i++) {
        system->values[i] += values[i];
        for (int j = 0; j <= i; j++)
            system->matrix[i][j] += matrix[i][j];
    }
}

/* Whether a block's loads come from outside the cloth. */
static bool is_pushed(const particles *p, uint32_t block) {
    return p->loaded && p->loaded[block] & (LOADED_BY_CONTACT | LOADED_BY_ATTACHMENT);
}

void twill_add_to_whole(whole_system *system, twill_cloth *cloth) {
    const particles *all = &cloth->particles;
    if (!system->started)
        system->pivot = place_add(cloth->origin, cloth->pace.center);
    system->started = true;
    moments sums = {0};
    cloth_job *job = twill_cloth_job(cloth);
    const vec3 pivot = job->whole.pivot = place_sub(system->pivot, cloth->origin);
    job->whole.moments = &sums;
    job->whole.held = true;
    cloth->world->kernels.cloth.measure_drift(job, 0, cloth->pattern->block_count);
    job->whole.moments = NULL;
    for (uint32_t l = 0; l < BLOCK; l++)
        add_lane(system, &sums, l);

    const real pin = twill_tuning.pressure.pin_stiffness * (real)system->matrix[0][0];
    for (uint32_t b = 0; b < cloth->pattern->block_count; b++) {
        if (!is_pushed(all, b) && cloth->levels.survey.pin_count == 0)
            continue;
        for (uint32_t p = b * BLOCK; p < b * BLOCK + job->layout.plans[b].live; p++) {
            const vec3 arm = vec3_sub(record_xyz(all->points[p]), pivot);
            if (is_pinned(cloth, p))
                twill_add_spring_to_whole(system, arm, (vec3){0, 0, 0},
                                          (mat3){{pin, 0, 0}, {0, pin, 0}, {0, 0, pin}});
            else if (is_pushed(all, b) &&
                     vec3_dot(record_xyz(all->loads[p].diagonal), (vec3){1, 1, 1}) > 0)
                twill_add_spring_to_whole(system, arm, record_xyz(all->loads[p].force),
                                          matrix_of(&all->loads[p]));
        }
    }
}

/* A little is added to the inertia of turning, so that a line has an answer too. */
bool twill_solve_whole(whole_system *system) {
    double(*m)[6] = system->matrix;
    double *x = system->values;
    const double least = 1e-6 * system->spread;
    for (int j = 0; j < 6; j++) {
        m[j][j] += j >= 3 ? least : 0;
        if (!(m[j][j] > 0))
            return false;
        for (int i = j + 1; i < 6; i++) {
            const double ratio = m[i][j] / m[j][j];
            for (int k = j + 1; k <= i; k++)
                m[i][k] -= ratio * m[k][j];
            x[i] -= ratio * x[j];
        }
    }
    double size = 0;
    for (int j = 6; j-- > 0;) {
        for (int i = j + 1; i < 6; i++)
            x[j] -= m[i][j] * x[i];
        x[j] /= m[j][j];
        size += x[j] * x[j];
    }
    return size < FLT_MAX;
}

void twill_move_whole(const island *isle, const whole_system *system, twill_cloth *cloth) {
    const double *x = system->values;
    const particles *all = &cloth->particles;
    rigid_terms *move = &cloth->job.whole;
    move->pivot = place_sub(system->pivot, cloth->origin);
    move->shift = (vec3){(real)x[0], (real)x[1], (real)x[2]};
    move->turn = (vec3){(real)x[3], (real)x[4], (real)x[5]};
    for (uint32_t b = 0; b < cloth->pattern->block_count; b++)
        for (uint32_t p = b * BLOCK; is_pushed(all, b) && p < (b + 1) * BLOCK; p++) {
            const vec3 arm = vec3_sub(record_xyz(all->points[p]), move->pivot);
            const vec3 spent = mat3_apply(matrix_of(&all->loads[p]),
                                          vec3_add(move->shift, vec3_cross(move->turn, arm)));
            all->loads[p].force = record_of(vec3_sub(record_xyz(all->loads[p].force), spent), 0);
        }
    twill_run_on_particles(isle, cloth, isle->world->kernels.cloth.move_rigidly);
}
