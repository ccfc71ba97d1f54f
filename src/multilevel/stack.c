/* Solves a stack's rows again, with inertia and nothing else, and with a penalty that the sweeps
 * could not bear. Each cycle moves the rows' own multipliers, which never go below 0. */
#include "multilevel/stack.h"

#include "bake/groups.h"
#include "constraints/contact/rows.h"
#include "constraints/rows.h"

/* A pinned end stays where it is, so it counts only in the gap. */
static bool lay_out(const island_contact *rows, arena *from, stack *s) {
    level_layout *shape = &s->layout;
    shape->rows = CARVE(from, loose_block, blocks_for(shape->row_count));
    for (uint32_t k = 0; shape->rows && k < shape->row_count; k++) {
        const uint32_t row = s->sources[k];
        const contact_pair *t = rows->pairs[row];
        loose_block *to = &shape->rows[k / BLOCK];
        for (uint32_t e = 0; e < end_count(t); e++) {
            const record_ref end = rows->blocks[row / BLOCK].points[e][row % BLOCK];
            to->ends[e][k % BLOCK] = end;
            to->weights[e][k % BLOCK] = s->normals[index_of(end)].w > 0 ? t->weights[e] : 0;
        }
        block_set(&to->normal, k % BLOCK, t->normal);
    }
    for (uint32_t p = 0; p < rows->particle_count; p++)
        s->places[p].w = s->normals[p].w > 0 ? s->places[p].w : 0;
    if (!twill_no_links(from, shape->block_count, &shape->wings))
        return false;
    /* A kernel offsets these by 0, which is undefined for NULL. */
    shape->wings.refs = CARVE(from, ref_block, 1);
    shape->wings.weights = CARVE(from, real_block, 1);
    return shape->rows && shape->wings.refs && shape->wings.weights &&
           twill_no_links(from, shape->block_count, &shape->ties) &&
           twill_list_row_ends(from, from, shape) &&
           twill_build_groups(from, from, s->places, LEVELS(stack_rounds), shape);
}

/* Copies the rows as the sweeps have them. */
static void copy_rows(const island_contact *rows, const stack *s, const level_job *job) {
    for (uint32_t k = 0; k < s->layout.row_count; k++) {
        const uint32_t row = s->sources[k];
        const contact_block *from = &rows->blocks[row / BLOCK];
        loose_state *to = &job->rows[k / BLOCK];
        to->gap[k % BLOCK] = s->gaps[row];
        to->push[k % BLOCK] = from->normal_force[row % BLOCK];
        to->stiffness[k % BLOCK] = from->stiffness[row % BLOCK];
    }
}

/* A row's penalty is a ratio to the inertia of its lightest end. */
static void stiffen_rows(const stack *s, const level_job *job) {
    const real ratio = LEVELS(stack_penalty) * (real)s->plies;
    for (uint32_t k = 0; k < s->layout.row_count; k++) {
        const loose_block *rows = &s->layout.rows[k / BLOCK];
        real lightest = 0;
        for (int e = 0; e < LOOSE_ENDS; e++) {
            const real inertia = s->places[index_of(rows->ends[e][k % BLOCK])].w;
            if (rows->weights[e][k % BLOCK] != 0)
                lightest = lightest > 0 ? real_min(inertia, lightest) : inertia;
        }
        job->rows[k / BLOCK].stiffness[k % BLOCK] = ratio * lightest;
    }
    twill_bound_rows(job, 1);
}

/* A row that starts inside its gap is eased out. Solved exactly, the speeds of all the plies would
 * add up and throw the top one, so here they share one speed among them. */
static void slow_easing(const island *isle, const stack *s, const level_job *job) {
    const island_contact *rows = contact_of(isle);
    const real most = LEVELS(ease_speed) * isle->dt / (real)s->plies;
    for (uint32_t k = 0; k < s->layout.row_count; k++) {
        const real eased = -rows->blocks[s->sources[k] / BLOCK].clearance[s->sources[k] % BLOCK];
        job->rows[k / BLOCK].gap[k % BLOCK] += real_max(eased - most, 0);
    }
}

static void run_on_cloths(const island *isle, level_job *job, level_kernel *kernel) {
    for (uint32_t k = 0; k < isle->cloth_count; k++)
        twill_run_on_cloth(isle, job, kernel, isle->cloths[k],
                           isle->cloths[k]->contact->first / BLOCK);
}

static vec3 coasting_move(const twill_cloth *cloth, uint32_t p) {
    return vec3_sub(block_get(&cloth->particles.aims[p / BLOCK].coast, p % BLOCK),
                    record_xyz(cloth->particles.start[p]));
}

/* The sweeps settle friction through only a few plies, so a tall stack would lean ever further.
 * Their first guess is therefore that a column which sticks together moves as one, with its
 * momentum. Friction's rows still decide whether it does. */
static void level_guess(const island *isle, stack *s, level_job *job) {
    record *shifts = job->unmet[0];
    record *columns = job->unmet[1];
    for (uint32_t k = 0; k < isle->cloth_count; k++) {
        const twill_cloth *cloth = isle->cloths[k];
        for (uint32_t p = 0, at = cloth->contact->first; p < padded_count(cloth->pattern);
             p++, at++) {
            record *sum = &columns[s->feet[at]];
            shifts[at] = record_of(coasting_move(cloth, p), 0);
            *sum = record_of(vec3_step(record_xyz(*sum), s->places[at].w, record_xyz(shifts[at])),
                             sum->w + s->places[at].w);
        }
    }
    for (uint32_t p = 0; p < s->layout.block_count * BLOCK; p++) {
        const record sum = columns[s->feet[p]];
        const vec3 mean = vec3_scale(sum.w > 0 ? 1 / sum.w : 0, record_xyz(sum));
        shifts[p] = record_of(vec3_sub(mean, record_xyz(shifts[p])), 0);
    }
    job->shifts = shifts;
    job->down = vec3_unit(isle->world->gravity);
    run_on_cloths(isle, job, isle->world->kernels.levels.level_guess);
    twill_measure_gaps(isle, s->gaps);
}

static void linearise(const island *isle, stack *s, level_job *job) {
    const level_kernels *kernels = &isle->world->kernels.levels;
    job->points = s->places;
    job->normals = s->normals;
    if (isle->iteration == 0)
        level_guess(isle, s, job);
    copy_rows(contact_of(isle), s, job);
    twill_press_rows(isle, job);
    stiffen_rows(s, job);
    slow_easing(isle, s, job);
    twill_load_rows(isle, true);
    twill_stitch_rows.load(isle);
    run_on_cloths(isle, job, kernels->linearise_stack);
    for (uint32_t k = 0; k < isle->cloth_count; k++)
        for (uint32_t b = 0; b < isle->cloths[k]->pattern->block_count; b++)
            clear_loads(&isle->cloths[k]->particles, b);
}

/* The levels' matrix has every row in it, pressed or not, so no move that it gives goes too far. */
static void iterate(const island *isle, level_job *job, uint32_t cycles) {
    twill_press_rows(isle, job);
    for (uint32_t k = 0; k < cycles; k++) {
        twill_cycle_levels(isle, job, (cycle_form){LEVELS(stack_visits), LEVELS(stack_boost)});
        job->keep_push = false;
        twill_press_rows(isle, job);
        twill_relax_blocks(isle, job, 0, job->layout->block_count);
        job->keep_push = true;
        twill_press_rows(isle, job);
    }
}

bool twill_solve_stack(const island *isle, arena *from, stack *found) {
    const level_kernels *kernels = &isle->world->kernels.levels;
    const island_contact *rows = contact_of(isle);
    level_job *job = lay_out(rows, from, found) ? twill_make_level_job(from, &found->layout) : NULL;
    if (!job)
        return false;
    linearise(isle, found, job);
    twill_place_levels(isle, job, true);
    const real cycles = LEVELS(least_stack_cycles) + LEVELS(ply_cycles) * (real)found->plies;
    iterate(isle, job,
            count_near(cycles * (1 + LEVELS(overlap_cycles) * real_min(found->overlap, 1)),
                       LEVELS(most_stack_cycles)));
    job->stride = 1;
    twill_run_on_system(isle, job, kernels->advance);
    run_on_cloths(isle, job, kernels->apply_move);
    for (uint32_t k = 0; k < found->layout.row_count; k++)
        rows->blocks[found->sources[k] / BLOCK].normal_force[found->sources[k] % BLOCK] =
            job->rows[k / BLOCK].push[k % BLOCK];
    return true;
}
