/* Stitches: rows that hold a particle on a point of an edge. */
#include "constraints/rows.h"

/* The levels load the rows inside a phase of their own, so these passes mark none. */
static void on_sewn_cloths(const island *isle, cloth_work *work) {
    for (uint32_t k = 0; k < isle->cloth_count; k++)
        if (isle->cloths[k]->pattern->stitch_count > 0)
            work(isle, isle->cloths[k]);
}

static void begin_cloth(const island *isle, twill_cloth *cloth) {
    twill_run_kernel(isle, cloth, isle->world->kernels.cloth.begin_stitches, 0,
                     blocks_for(cloth->pattern->stitch_count));
}

/* All of a stitch's ends move at once, so each meets twice its own stiffness. */
static void load_cloth(const island *isle, twill_cloth *cloth) {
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
            p->loaded[particle / BLOCK] |= LOADED_WITHIN;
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

static void update_cloth(const island *isle, twill_cloth *cloth) {
    twill_run_kernel(isle, cloth, isle->world->kernels.cloth.update_stitches, 0,
                     blocks_for(cloth->pattern->stitch_count));
}

static void end_cloth(const island *isle, twill_cloth *cloth) {
    const row_tuning *rows = &isle->world->tuning->rows;
    for (uint32_t pass = 0; (real)pass < rows->stitch_passes; pass++)
        draw_stitches(cloth, rows->stitch_reach * cloth->pattern->edge);
}

static void begin(const island *isle) {
    on_sewn_cloths(isle, begin_cloth);
}

static void load(const island *isle) {
    on_sewn_cloths(isle, load_cloth);
}

static void update(const island *isle) {
    on_sewn_cloths(isle, update_cloth);
}

static void end(const island *isle) {
    on_sewn_cloths(isle, end_cloth);
}

static void save(twill_world *world, stream *s) {
    for (uint32_t k = 0; k < world->cloth_count; k++) {
        const twill_cloth *cloth = world->cloths[k];
        STREAM_ITEMS(s, cloth->job.stitch_states, blocks_for(cloth->pattern->stitch_count));
    }
}

const row_kind twill_stitch_rows = {begin, load, update, end, save};
