/* The substeps of one island, in order. */
#include "solver/island.h"

#include "collide/collide.h"
#include "levels/levels.h"

static void begin_substep(const island *isle, twill_cloth *cloth) {
    const cloth_kernels *kernels = &isle->world->kernels.cloth;
    const twill_pattern *pattern = cloth->pattern;
    const cloth_job *job = &cloth->job;
    const uint32_t face_blocks = blocks_for(pattern->triangle_count);
    twill_plan_substep(isle, cloth);
    twill_run_on_particles(isle, cloth, kernels->predict);
    twill_levels_weigh(isle, cloth);
    twill_run_on_particles(isle, cloth, kernels->begin_rows);
    if (job->step.chords)
        twill_run_kernel(isle, cloth, kernels->solve_strands, 0, job->layout.strands.block_count);
    if (job->layout.weave)
        twill_run_kernel(isle, cloth, kernels->begin_weave, 0, face_blocks);
    twill_run_kernel(isle, cloth, kernels->begin_stitches, 0, blocks_for(pattern->stitch_count));
    if (job->layout.curls.spans)
        twill_run_kernel(isle, cloth, kernels->face_normals, 0, face_blocks);
    if (job->bend_forces)
        twill_run_on_particles(isle, cloth, kernels->sum_bending);
    if (job->tethers || job->leashes.now)
        twill_run_on_particles(isle, cloth, kernels->move_spheres);
}

/* All of a stitch's ends move at once, so each meets twice its own stiffness. */
void twill_load_stitches(const island *isle, twill_cloth *cloth) {
    const particles *p = &cloth->particles;
    twill_run_kernel(isle, cloth, isle->world->kernels.cloth.pull_stitches, 0,
                     blocks_for(cloth->pattern->stitch_count));
    for (uint32_t k = 0; k < cloth->pattern->stitch_count; k++) {
        const stitch_block *block = &cloth->job.stitches[k / BLOCK];
        const stitch_state *state = &cloth->job.stitch_states[k / BLOCK];
        for (int e = 0; e < 3; e++) {
            const uint32_t particle = index_of(block->ends[e][k % BLOCK]);
            const real weight = block->weights[e][k % BLOCK];
            const real stiffness = 2 * real_abs(weight) * state->stiffness[k % BLOCK];
            particle_load *load = &p->loads[particle];
            load->force = record_of(
                vec3_step(record_xyz(load->force), weight, block_get(&state->force, k % BLOCK)), 0);
            load->diagonal =
                record_of(vec3_step(record_xyz(load->diagonal), stiffness, (vec3){1, 1, 1}), 0);
            p->loaded[particle / BLOCK] = 1;
        }
    }
}

/* A row's force is bounded, so under tension a seam would stay ajar. After the sweeps, a stitch
 * that is nearly shut is drawn to its gap, and the cloth beside it takes the strain. That is
 * a push like contact's: with a memory of it, a taut seam would flutter. A Newton step needs all of
 * the cloth to keep its history, or none. */
static void draw_stitches(twill_cloth *cloth, real reach) {
    record *points = cloth->particles.points;
    for (uint32_t k = 0; k < cloth->pattern->stitch_count; k++) {
        const stitch_block *block = &cloth->job.stitches[k / BLOCK];
        const uint32_t l = k % BLOCK;
        const vec3 gap = block_get(&cloth->job.stitch_states[k / BLOCK].gap, l);
        vec3 lack = gap;
        real w = 0;
        for (int e = 0; e < 3; e++) {
            const record end = points[index_of(block->ends[e][l])];
            lack = vec3_step(lack, -block->weights[e][l], record_xyz(end));
            w += block->weights[e][l] * block->weights[e][l] * end.w;
        }
        if (!(w > 0 && vec3_length(gap) < reach))
            continue;
        for (int e = 0; e < 3; e++) {
            const uint32_t particle = index_of(block->ends[e][l]);
            record *end = &points[particle];
            if (block->weights[e][l] != 0 && !cloth->levels.mesh)
                cloth->particles.motion[particle / BLOCK].touched[particle % BLOCK] =
                    cloth->job.step.touched_substeps;
            *end = record_of(vec3_step(record_xyz(*end), block->weights[e][l] * end->w / w, lack),
                             end->w);
        }
    }
}

/* The first colour has no rows to earlier blocks, and the last has none to later ones. */
static void visit_colours(const island *isle, twill_cloth *cloth, bool updating) {
    const twill_pattern *pattern = cloth->pattern;
    const uint32_t colours = pattern->info.colour_count;
    const bool half_done = isle->iteration > 0 && cloth->job.update_earlier;
    for (uint32_t c = 0, first = 0; c < colours; first = pattern->colour_ends[c++]) {
        cloth->job.update_later = half_done && c + 1 < colours;
        cloth->job.update_earlier = updating && c > 0;
        twill_run_kernel(isle, cloth, isle->world->kernels.cloth.visit, first,
                         pattern->colour_ends[c] - first);
    }
    isle->world->profiles[isle->worker].visits += pattern->info.particle_count;
}

static void sweep(const island *isle, twill_cloth *cloth) {
    const cloth_kernels *kernels = &isle->world->kernels.cloth;
    const twill_pattern *pattern = cloth->pattern;
    const bool last = isle->iteration + 1 == isle->budget.iterations;

    /* The last update waits for the next substep, which measures every row anyway. */
    const bool updates = !last && cloth->job.step.gain != 0;
    const bool apart = updates && twill_levels_intervene(isle, cloth);
    twill_load_stitches(isle, cloth);
    visit_colours(isle, cloth, updates && !apart);
    twill_run_kernel(isle, cloth, kernels->update_stitches, 0, blocks_for(pattern->stitch_count));

    const row_tuning *rows = &isle->world->tuning->rows;
    for (uint32_t pass = 0; last && (real)pass < rows->stitch_passes; pass++)
        draw_stitches(cloth, rows->stitch_reach * pattern->edge);
    if (apart)
        twill_run_on_particles(isle, cloth, kernels->update_rows);
    if (updates && pattern->layout.weave)
        twill_run_kernel(isle, cloth, kernels->update_weave, 0,
                         blocks_for(pattern->triangle_count));
}

static void end_substep(const island *isle, twill_cloth *cloth) {
    twill_run_on_particles(isle, cloth, isle->world->kernels.cloth.finish);
    record *old = cloth->particles.start;
    cloth->particles.start = cloth->particles.points;
    cloth->particles.points = old;
}

static void take_substep(island *isle) {
    twill_each_cloth(isle, TWILL_PHASE_PREDICT, begin_substep);
    twill_contact_begin_substep(isle);
    for (isle->iteration = 0; isle->iteration < isle->budget.iterations; isle->iteration++) {
        const bool updates = twill_levels_correct(isle);
        twill_contact_load(isle, updates ? isle->iteration : 0);
        twill_each_cloth(isle, TWILL_PHASE_SWEEP, sweep);
    }
    twill_levels_end_substep(isle);
    twill_contact_end_substep(isle);
    twill_each_cloth(isle, TWILL_PHASE_FINISH, end_substep);
}

static bool all_asleep(const island *isle) {
    for (uint32_t k = 0; k < isle->cloth_count; k++)
        if (!isle->cloths[k]->asleep)
            return false;
    return true;
}

/* Cloths that can touch sleep together or not at all. */
static void consider_sleep(const island *isle) {
    for (uint32_t k = 0; k < isle->cloth_count; k++)
        if (isle->cloths[k]->pace.rest_time < isle->world->tuning->sleep_time)
            return;
    for (uint32_t k = 0; k < isle->cloth_count; k++) {
        twill_cloth *cloth = isle->cloths[k];
        cloth->asleep = true;
        for (uint32_t b = 0; b < cloth->pattern->block_count; b++)
            memset(&cloth->particles.motion[b].velocity, 0, sizeof(vec3_block));
    }
}

void twill_step_island(island *isle) {
    if (all_asleep(isle))
        return;
    for (uint32_t k = 0; k < isle->cloth_count; k++)
        if (isle->cloths[k]->asleep)
            twill_cloth_wake(isle->cloths[k]);
    twill_each_cloth(isle, TWILL_PHASE_PREPARE, twill_begin_cloth_step);
    twill_levels_begin_step(isle);
    isle->budget = twill_choose_budget(isle);
    isle->dt = isle->step_dt / (real)isle->budget.substeps;
    for (isle->substep = 0; isle->substep < isle->budget.substeps; isle->substep++)
        take_substep(isle);
    twill_each_cloth(isle, TWILL_PHASE_FINISH, twill_end_cloth_step);
    consider_sleep(isle);
}
