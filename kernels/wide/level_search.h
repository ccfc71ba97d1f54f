/* The search for the move that balances the linear system, by conjugate gradients. The including
 * file has chosen the lanes. */
#ifndef TWILL_KERNELS_WIDE_LEVEL_SEARCH_H
#define TWILL_KERNELS_WIDE_LEVEL_SEARCH_H

#include "kernels/wide/level_parts.h"

/* The matrix times the trial move. It is taken from differences between neighbours: stiff cloth has
 * ties a million times its inertia, whose products with whole moves would drown it. */
FORCE_INLINE vec3_lanes trial_load_at(const level_job *job, vec3_lanes own, uint32_t b,
                                      uint32_t l) {
    const system_block *block = &job->system[b];
    const link_table *wings = &job->cloth->layout.wings;
    const span reach = wings->spans[b];
    vec3_lanes pull = zeros3();
    for (uint32_t slot = reach.first; slot < reach.first + reach.count; slot++)
        pull = step3(pull, load(wings->weights[slot].of + l),
                     sub3(fetch(job->trial, wings->refs[slot].of + l).xyz, own));
    pull = scale3(splat(1 + job->cloth->step.viscosity), pull);
    const tie_slot *ties = job->ties + block->ties.first;
    for (const tie_slot *tie = ties; tie < ties + block->ties.count; tie++) {
        vec3_lanes d = sub3(fetch(job->trial, tie->other + l).xyz, own);
        vec3_lanes part = scale3(d.x, load3(&tie->columns[0], l));
        part = step3(part, d.y, load3(&tie->columns[1], l));
        pull = add3(pull, step3(part, d.z, load3(&tie->columns[2], l)));
    }
    vec3_lanes m = load3(&block->ground.mixed, l);
    vec3_lanes mixed = {add(mul(m.x, own.y), mul(m.y, own.z)),
                        add(mul(m.x, own.x), mul(m.z, own.z)),
                        add(mul(m.y, own.x), mul(m.z, own.y))};
    vec3_lanes held = add3(times3(load3(&block->ground.diagonal, l), own), mixed);
    return keep3(free_lanes(block, l), sub3(held, pull));
}

static void list_unmet(const level_job *job, uint32_t begin, uint32_t end) {
    EACH_LANE_GROUP(b, l, begin, end) {
        vec3_lanes own = records_at(job->trial, b, l).xyz;
        vec3_lanes unmet = sub3(load3(&job->system[b].force, l), trial_load_at(job, own, b, l));
        set_records(job->unmet[0], b, l, unmet, zeros());
        set_records(job->unmet[1], b, l, cross3(records_at(job->levels->arms, b, l).xyz, unmet),
                    zeros());
    }
}

static void follow_groups(const level_job *job, uint32_t begin, uint32_t end) {
    const record *moves = &job->levels->moves->linear;
    EACH_LANE_GROUP(b, l, begin, end) {
        record_lanes arm = records_at(job->levels->arms, b, l);
        vec3_lanes move = add3(fetch(moves, job->groups[b].of + l).xyz,
                               cross3(fetch(moves + 1, job->groups[b].of + l).xyz, arm.xyz));
        vec3_lanes own = records_at(job->trial, b, l).xyz;
        set_records(job->trial, b, l, step3(own, mul(splat(job->boost), arm.w), move), zeros());
    }
}

static void relax(const level_job *job, uint32_t begin, uint32_t end) {
    EACH_LANE_GROUP(b, l, begin, end) {
        const system_block *block = &job->system[b];
        vec3_lanes own = records_at(job->trial, b, l).xyz;
        vec3_lanes f = sub3(load3(&block->force, l), trial_load_at(job, own, b, l));
        vec3_lanes over = load3(&block->factors.diagonal, l);
        vec3_lanes lower = load3(&block->factors.mixed, l);
        lanes fy = sub(f.y, mul(lower.x, f.x));
        lanes z = mul(sub(sub(f.z, mul(lower.y, f.x)), mul(lower.z, fy)), over.z);
        lanes y = sub(mul(fy, over.y), mul(lower.z, z));
        lanes x = sub(sub(mul(f.x, over.x), mul(lower.x, y)), mul(lower.y, z));
        set_records(job->trial, b, l, add3(own, (vec3_lanes){x, y, z}), zeros());
    }
}

static void try_move(const level_job *job, uint32_t begin, uint32_t end) {
    EACH_LANE_GROUP(b, l, begin, end) {
        system_block *block = &job->system[b];
        vec3_lanes own = records_at(job->trial, b, l).xyz;
        vec3_lanes needed = trial_load_at(job, own, b, l);
        store3(&block->trial_load, l, needed);
        store(job->sums[b].of[SUM_WORK] + l, dot3(own, load3(&block->force, l)));
        store(job->sums[b].of[SUM_ENERGY] + l, dot3(own, needed));
        store(job->sums[b].of[SUM_OVERLAP] + l, dot3(own, load3(&block->heading_load, l)));
    }
}

static void advance(const level_job *job, uint32_t begin, uint32_t end) {
    const lanes retain = splat(job->retain);
    EACH_LANE_GROUP(b, l, begin, end) {
        system_block *block = &job->system[b];
        vec3_lanes heading =
            step3(records_at(job->trial, b, l).xyz, retain, load3(&block->heading, l));
        vec3_lanes needed =
            step3(load3(&block->trial_load, l), retain, load3(&block->heading_load, l));
        store3(&block->heading, l, heading);
        store3(&block->heading_load, l, needed);
        store3(&block->move, l, step3(load3(&block->move, l), splat(job->stride), heading));
        store3(&block->force, l, step3(load3(&block->force, l), splat(-job->stride), needed));
        set_records(job->trial, b, l, zeros3(), zeros());
    }
}

static void fill_search_kernels(level_kernels *table) {
    table->list_unmet = list_unmet;
    table->follow_groups = follow_groups;
    table->relax = relax;
    table->try_move = try_move;
    table->advance = advance;
}

#endif
