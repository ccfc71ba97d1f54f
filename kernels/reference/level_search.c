/* The particles' part in the search for the move that balances a linear system. */
#include "kernels/reference/level_parts.h"

static void press_rows(const level_job *job, uint32_t begin, uint32_t end) {
    EACH_ITEM(b, l, begin, end) {
        const loose_block *rows = &job->layout->rows[b];
        loose_state *state = &job->rows[b];
        vec3 moved = {0, 0, 0};
        for (int e = 0; e < LOOSE_ENDS; e++)
            moved = vec3_step(moved, rows->weights[e][l],
                              record_xyz(job->trial[index_of(rows->ends[e][l])]));
        vec3 normal = block_get(&rows->normal, l);
        real resistance = state->stiffness[l] * (state->gap[l] + vec3_dot(normal, moved));
        if (job->keep_push)
            state->push[l] = real_max(state->push[l] - resistance, job->least_push);
        real push = real_max(state->push[l] - resistance, job->least_push);
        job->row_forces[b * BLOCK + l] = record_of(vec3_scale(push, normal), 0);
    }
}

static vec3 trial_offset(const level_job *job, const link_table *links, uint32_t slot, uint32_t l,
                         vec3 own) {
    return vec3_sub(record_xyz(job->trial[index_of(links->refs[slot].of[l])]), own);
}

/* The matrix times the trial move. It is taken from differences between neighbours: stiff cloth has
 * ties a million times its inertia, whose products with whole moves would drown it. */
static vec3 trial_load_at(const level_job *job, vec3 own, uint32_t b, uint32_t l) {
    const system_block *block = &job->system[b];
    const link_table *wings = &job->layout->wings;
    const link_table *ties = &job->layout->ties;
    vec3 pull = {0, 0, 0};
    for (uint32_t k = 0, slot = wings->spans[b].first; k < wings->spans[b].count; k++, slot++)
        pull = vec3_step(pull, wings->weights[slot].of[l], trial_offset(job, wings, slot, l, own));
    pull = vec3_step(loose_force(job, b, l), job->bend_scale, pull);
    for (uint32_t k = 0, slot = ties->spans[b].first; k < ties->spans[b].count; k++, slot++) {
        const vec3_block *columns = job->ties[slot].columns;
        vec3 d = trial_offset(job, ties, slot, l, own);
        vec3 part = vec3_scale(d.x, block_get(&columns[0], l));
        part = vec3_step(part, d.y, block_get(&columns[1], l));
        pull = vec3_add(pull, vec3_step(part, d.z, block_get(&columns[2], l)));
    }
    vec3 held = symmetric_apply(block_get(&block->ground.diagonal, l),
                                block_get(&block->ground.mixed, l), own);
    return vec3_if(block->free[l] > 0, vec3_sub(held, pull));
}

static vec3 unmet_at(const level_job *job, vec3 own, uint32_t b, uint32_t l) {
    return vec3_sub(block_get(&job->system[b].force, l), trial_load_at(job, own, b, l));
}

static void list_unmet(const level_job *job, uint32_t begin, uint32_t end) {
    EACH_ITEM(b, l, begin, end) {
        const uint32_t p = b * BLOCK + l;
        vec3 unmet = unmet_at(job, record_xyz(job->trial[p]), b, l);
        job->unmet[0][p] = record_of(unmet, 0);
        job->unmet[1][p] = record_of(vec3_cross(record_xyz(job->levels->arms[p]), unmet), 0);
    }
}

static void follow_groups(const level_job *job, uint32_t begin, uint32_t end) {
    EACH_ITEM(b, l, begin, end) {
        const uint32_t p = b * BLOCK + l;
        const screw *group = &job->levels->moves[index_of(job->group_moves[b].of[l]) / 2];
        record arm = job->levels->arms[p];
        vec3 move = vec3_add(record_xyz(group->linear),
                             vec3_cross(record_xyz(group->angular), record_xyz(arm)));
        job->trial[p] =
            record_of(vec3_step(record_xyz(job->trial[p]), job->boost * arm.w, move), 0);
    }
}

static void relax(const level_job *job, uint32_t begin, uint32_t end) {
    EACH_ITEM(b, l, begin, end) {
        vec3 own = record_xyz(job->trial[b * BLOCK + l]);
        vec3 f = unmet_at(job, own, b, l);
        vec3 over = block_get(&job->system[b].factors.diagonal, l);
        vec3 lower = block_get(&job->system[b].factors.mixed, l);
        real fy = f.y - lower.x * f.x;
        real z = (f.z - lower.y * f.x - lower.z * fy) * over.z;
        real y = fy * over.y - lower.z * z;
        real x = f.x * over.x - lower.x * y - lower.y * z;
        job->unmet[0][b * BLOCK + l] = record_of(vec3_add(own, (vec3){x, y, z}), 0);
    }
}

static void try_move(const level_job *job, uint32_t begin, uint32_t end) {
    EACH_ITEM(b, l, begin, end) {
        system_block *block = &job->system[b];
        vec3 own = record_xyz(job->trial[b * BLOCK + l]);
        vec3 needed = trial_load_at(job, own, b, l);
        block_set(&block->trial_load, l, needed);
        job->sums[b].of[SUM_WORK][l] = vec3_dot(own, block_get(&block->force, l));
        job->sums[b].of[SUM_ENERGY][l] = vec3_dot(own, needed);
        job->sums[b].of[SUM_OVERLAP][l] = vec3_dot(own, block_get(&block->heading_load, l));
    }
}

static void advance(const level_job *job, uint32_t begin, uint32_t end) {
    EACH_ITEM(b, l, begin, end) {
        system_block *block = &job->system[b];
        vec3 heading = vec3_step(record_xyz(job->trial[b * BLOCK + l]), job->retain,
                                 block_get(&block->heading, l));
        vec3 needed = vec3_step(block_get(&block->trial_load, l), job->retain,
                                block_get(&block->heading_load, l));
        block_set(&block->heading, l, heading);
        block_set(&block->heading_load, l, needed);
        block_set(&block->move, l, vec3_step(block_get(&block->move, l), job->stride, heading));
        block_set(&block->force, l, vec3_step(block_get(&block->force, l), -job->stride, needed));
        job->trial[b * BLOCK + l] = (record){0, 0, 0, 0};
    }
}

void twill_reference_level_search(level_kernels *table) {
    table->press_rows = press_rows;
    table->list_unmet = list_unmet;
    table->follow_groups = follow_groups;
    table->relax = relax;
    table->try_move = try_move;
    table->advance = advance;
}
