/* The forces on pins, read from the rows that the last substep left. */
#include "base/error.h"
#include "base/system.h"
#include "constraints/rope.h"
#include "model/attachment.h"

/* Of the fabric and its gas. */
static vec3 fabric_force(const twill_cloth *cloth, uint32_t p) {
    if (cloth->pattern->rope)
        return twill_rope_force(cloth, p);
    const cloth_job *job = &cloth->job;
    const record *points = cloth->particles.start;
    const span rows = rows_of(job, p / BLOCK);
    vec3 force = blocks_get(job->bend_forces, p);
    for (uint32_t slot = rows.first; slot < rows.first + rows.count; slot++) {
        const record_ref other = job->layout.others[slot].of[p % BLOCK];
        if (other == job->spare)
            continue;
        const row_state *row = &job->rows[slot];
        const vec3 d = vec3_sub(record_xyz(points[index_of(other)]), record_xyz(points[p]));
        force =
            vec3_step(force, row->stiffness[p % BLOCK] * vec3_dot(d, d) - row->bias[p % BLOCK], d);
    }
    return force;
}

static void add_to(record *sums, record_ref particle, real weight, vec3 force) {
    record *sum = &sums[index_of(particle)];
    *sum = record_of(vec3_step(record_xyz(*sum), weight, force), 0);
}

static void add_joins(const twill_cloth *cloth, record *sums) {
    const cloth_job *job = &cloth->job;
    for (uint32_t row = 0; row < cloth->pattern->stitch_count; row++)
        for (uint32_t k = 0; k < 3; k++)
            add_to(sums, job->stitches[row / BLOCK].ends[k][row % BLOCK],
                   job->stitches[row / BLOCK].weights[k][row % BLOCK],
                   block_get(&job->stitch_states[row / BLOCK].multiplier, row % BLOCK));
    EACH_SET_OF(set, cloth) {
        const uint32_t side = side_of(set, cloth);
        for (uint32_t row = 0; row < set->count; row++)
            for (uint32_t k = 0; k < 3; k++) {
                const attachment_block *b = &set->blocks[row / BLOCK];
                add_to(sums, b->corners[side][k][row % BLOCK],
                       (side ? 1 : REAL(-1)) * b->weights[side][k][row % BLOCK],
                       block_get(&b->multiplier, row % BLOCK));
            }
    }
}

/* A tether is no row. It bears whatever is left over on a particle at its end. */
static void add_tethers(const twill_cloth *cloth, record *sums) {
    const cloth_job *job = &cloth->job;
    const record *points = cloth->particles.start;
    for (uint32_t p = 0; job->tethers && p < padded_count(cloth->pattern); p++) {
        const aim_block *aim = &cloth->particles.aims[p / BLOCK];
        const sphere_block *limit = &job->tethers[p / BLOCK];
        const vec3 arm = vec3_sub(record_xyz(points[p]), block_get(&limit->center, p % BLOCK));
        if (is_pinned(cloth, p) ||
            vec3_length(arm) < (1 - LEVELS(on_limit)) * limit->radius[p % BLOCK])
            continue;
        const vec3 lag = vec3_sub(block_get(&aim->coast, p % BLOCK), record_xyz(points[p]));
        const vec3 left = vec3_step(vec3_add(fabric_force(cloth, p), record_xyz(sums[p])),
                                    aim->inertia[p % BLOCK], lag);
        add_to(sums, job->tether_pins[p / BLOCK].of[p % BLOCK],
               real_max(vec3_dot(left, vec3_unit(arm)), 0), vec3_unit(arm));
    }
}

static vec3 force_on(const twill_cloth *cloth, const record *sums, uint32_t p) {
    vec3 force = vec3_step(vec3_add(fabric_force(cloth, p), record_xyz(sums[p])),
                           cloth->particles.masses[p], cloth->job.step.gravity);
    if (!cloth->job.pushes)
        return force;
    const sum_block *push = &cloth->job.pushes[p / BLOCK];
    return vec3_step(vec3_add(force, block_get(&push->xyz, p % BLOCK)), -push->w[p % BLOCK],
                     block_get(&cloth->particles.motion[p / BLOCK].velocity, p % BLOCK));
}

twill_status twill_cloth_get_pin_forces(twill_cloth *cloth, const uint32_t *vertices, float *forces,
                                        size_t stride, uint32_t count, twill_error *error) {
    REQUIRE(cloth);
    TRY(twill_check_indices("vertices", vertices, count, cloth->pattern->vertex_count, error));
    if (count > 0)
        TRY(twill_check_stride("forces", forces, stride, error));
    const bool known = cloth->solved && !is_left_out(cloth);
    const float_mode mode = twill_enter_float_mode();
    record *sums = memset(cloth->good, 0, padded_count(cloth->pattern) * sizeof(record));
    if (known) {
        add_joins(cloth, sums);
        add_tethers(cloth, sums);
    }
    for (uint32_t k = 0; k < count; k++) {
        const uint32_t p = cloth->pattern->particle_of[vertices[k]];
        /* A step leaves w at 0 on its pins. */
        const bool held =
            known && p != NONE && is_pinned(cloth, p) && cloth->particles.start[p].w == 0;
        strided_set(forces, stride, k, held ? force_on(cloth, sums, p) : (vec3){0, 0, 0});
    }
    twill_leave_float_mode(mode);
    return TWILL_OK;
}
