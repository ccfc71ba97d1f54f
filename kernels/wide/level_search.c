/* The particles' part in the search for the move that balances a linear system, in lanes. */
#include "kernels/wide/level_parts.h"

static void press_rows(const level_job *job, uint32_t begin, uint32_t end) {
    const lanes least = splat(job->least_push);
    EACH_PART(b, l, begin, end) {
        const loose_block *rows = &job->layout->rows[b];
        loose_state *state = &job->rows[b];
        vec3_lanes moved = zeros3();
        for (int e = 0; e < LOOSE_ENDS; e++)
            moved =
                step3(moved, load(rows->weights[e] + l), fetch(job->trial, rows->ends[e] + l).xyz);
        vec3_lanes normal = load3(&rows->normal, l);
        lanes resistance =
            mul(load(state->stiffness + l), add(load(state->gap + l), dot3(normal, moved)));
        if (job->keep_push)
            store(state->push + l, larger(sub(load(state->push + l), resistance), least));
        lanes push = larger(sub(load(state->push + l), resistance), least);
        store_own(job->row_forces, b, l, scale3(push, normal), zeros());
    }
}

FORCE_INLINE vec3_lanes trial_load_at(const level_job *job, vec3_lanes own, uint32_t b,
                                      uint32_t l) {
    const system_block *block = &job->system[b];
    const link_table *ties = &job->layout->ties;
    const span slots = ties->spans[b];
    vec3_lanes pull = step3(loose_force(job, b, l), splat(job->bend_scale),
                            wing_force(&job->layout->wings, job->trial, own, b, l, false));
    for (uint32_t slot = slots.first; slot < slots.first + slots.count; slot++) {
        const vec3_block *columns = job->ties[slot].columns;
        vec3_lanes d = sub3(fetch(job->trial, ties->refs[slot].of + l).xyz, own);
        vec3_lanes part = scale3(d.x, load3(&columns[0], l));
        part = step3(part, d.y, load3(&columns[1], l));
        pull = add3(pull, step3(part, d.z, load3(&columns[2], l)));
    }
    vec3_lanes held =
        symmetric_apply(load3(&block->ground.diagonal, l), load3(&block->ground.mixed, l), own);
    return keep3(less(zeros(), load(block->free + l)), sub3(held, pull));
}

FORCE_INLINE vec3_lanes unmet_at(const level_job *job, vec3_lanes own, uint32_t b, uint32_t l) {
    return sub3(load3(&job->system[b].force, l), trial_load_at(job, own, b, l));
}

static void list_unmet(const level_job *job, uint32_t begin, uint32_t end) {
    EACH_PART(b, l, begin, end) {
        vec3_lanes unmet = unmet_at(job, load_own(job->trial, b, l).xyz, b, l);
        vec3_lanes torque = cross3(load_own(job->levels->arms, b, l).xyz, unmet);
        store_own(job->unmet[0], b, l, unmet, zeros());
        store_own(job->unmet[1], b, l, torque, zeros());
    }
}

static void follow_groups(const level_job *job, uint32_t begin, uint32_t end) {
    const record *moves = (const record *)job->levels->moves;
    EACH_PART(b, l, begin, end) {
        const record_ref *groups = job->group_moves[b].of + l;
        record_lanes arm = load_own(job->levels->arms, b, l);
        vec3_lanes move =
            add3(fetch(moves, groups).xyz, cross3(fetch(moves + 1, groups).xyz, arm.xyz));
        vec3_lanes own = load_own(job->trial, b, l).xyz;
        store_own(job->trial, b, l, step3(own, mul(splat(job->boost), arm.w), move), zeros());
    }
}

static void relax(const level_job *job, uint32_t begin, uint32_t end) {
    EACH_PART(b, l, begin, end) {
        vec3_lanes own = load_own(job->trial, b, l).xyz;
        vec3_lanes f = unmet_at(job, own, b, l);
        vec3_lanes over = load3(&job->system[b].factors.diagonal, l);
        vec3_lanes lower = load3(&job->system[b].factors.mixed, l);
        lanes fy = sub(f.y, mul(lower.x, f.x));
        lanes z = mul(sub(sub(f.z, mul(lower.y, f.x)), mul(lower.z, fy)), over.z);
        lanes y = sub(mul(fy, over.y), mul(lower.z, z));
        lanes x = sub(sub(mul(f.x, over.x), mul(lower.x, y)), mul(lower.y, z));
        store_own(job->unmet[0], b, l, add3(own, (vec3_lanes){x, y, z}), zeros());
    }
}

static void try_move(const level_job *job, uint32_t begin, uint32_t end) {
    EACH_PART(b, l, begin, end) {
        system_block *block = &job->system[b];
        vec3_lanes own = load_own(job->trial, b, l).xyz;
        vec3_lanes needed = trial_load_at(job, own, b, l);
        store3(&block->trial_load, l, needed);
        store(job->sums[b].of[SUM_WORK] + l, dot3(own, load3(&block->force, l)));
        store(job->sums[b].of[SUM_ENERGY] + l, dot3(own, needed));
        store(job->sums[b].of[SUM_OVERLAP] + l, dot3(own, load3(&block->heading_load, l)));
    }
}

static void advance(const level_job *job, uint32_t begin, uint32_t end) {
    const lanes retain = splat(job->retain);
    EACH_PART(b, l, begin, end) {
        system_block *block = &job->system[b];
        vec3_lanes heading =
            step3(load_own(job->trial, b, l).xyz, retain, load3(&block->heading, l));
        vec3_lanes needed =
            step3(load3(&block->trial_load, l), retain, load3(&block->heading_load, l));
        store3(&block->heading, l, heading);
        store3(&block->heading_load, l, needed);
        store3(&block->move, l, step3(load3(&block->move, l), splat(job->stride), heading));
        store3(&block->force, l, step3(load3(&block->force, l), splat(-job->stride), needed));
        store_own(job->trial, b, l, zeros3(), zeros());
    }
}

void WIDE(_level_search)(level_kernels *table) {
    table->press_rows = press_rows;
    table->list_unmet = list_unmet;
    table->follow_groups = follow_groups;
    table->relax = relax;
    table->try_move = try_move;
    table->advance = advance;
}
